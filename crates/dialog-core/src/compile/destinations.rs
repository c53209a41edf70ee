//! Finds the nodes that each computed name can stand for.
//!
//! The types of a story with computed names say which texts each value can be. `passage()` and `previous()` depend on
//! the ways between nodes, which computed jumps add to, so those are followed until no jump gains a node.

use std::{collections::BTreeSet, ptr};

use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use super::{
    Names,
    check::{Candidate, Inferred, possible_texts},
};
use crate::{
    names::{NameKind, composed},
    program::NodeId,
    source::Span,
    story::{NodeKind, Statement, StatementKind, Story, Way},
};

/// Where a story's jumps with computed names can lead. A node is known by its position in [`Story::nodes`].
#[derive(Clone, Debug, Default)]
pub struct Destinations {
    /// By the node and the place of a jump.
    jumps: HashMap<(usize, Span), Destination>,
}

#[derive(Clone, Debug)]
struct Destination {
    way: Way,
    nodes: Vec<usize>,
    unknown: Vec<EcoString>,
}

impl Destinations {
    pub(super) fn new(names: &Names<'_>, targets: &Targets<'_>) -> Self {
        let mut ways = None;
        let mut steps_back = HashSet::default();
        // A label stands for the node that it is in.
        let mut homes = HashMap::default();
        for (index, node) in names.story.nodes.iter().enumerate() {
            homes.extend(
                node.labels().iter().filter_map(|(label, _)| Some((names.node(&label.name)?, index))),
            );
            node.walk(|statement| {
                if matches!(&statement.kind, StatementKind::Jump(jump) if jump.undoes) {
                    steps_back.insert((index, statement.span));
                }
            });
        }
        let mut jumps = HashMap::default();
        for jump in &targets.jumps {
            let place = (jump.from.index(), jump.statement.span);
            // The types say only that a step back leads to some passage that play has left.
            let nodes = match steps_back.contains(&place) {
                true => ways.get_or_insert_with(|| Ways::new(names, &targets.jumps)).previous(jump.from),
                false => jump.nodes.clone(),
            };
            let nodes = nodes.into_iter().map(|node| *homes.get(&node).unwrap_or(&node.index())).collect();
            jumps.insert(place, Destination { way: jump.way, nodes, unknown: jump.unknown.clone() });
        }
        Self { jumps }
    }

    /// The nodes that a statement of a node can lead to, if it is a jump with a computed name.
    pub fn of(&self, node: usize, jump: &Statement) -> &[usize] {
        self.find(node, jump).map_or(&[], |destination| &destination.nodes)
    }

    /// Whether the story has no jump with a computed name.
    pub fn is_empty(&self) -> bool {
        self.jumps.is_empty()
    }

    /// The texts that are written in the story, can be that name, and are no node's.
    pub fn unknown_names(&self, node: usize, jump: &Statement) -> &[EcoString] {
        self.find(node, jump).map_or(&[], |destination| &destination.unknown)
    }

    fn find(&self, node: usize, jump: &Statement) -> Option<&Destination> {
        jump.kind.computed_name()?;
        self.jumps.get(&(node, jump.span))
    }

    /// Each node with one that it may include.
    pub(super) fn includes(&self) -> impl Iterator<Item = (usize, usize)> {
        let includes = self.jumps.iter().filter(|(_, destination)| destination.way == Way::Include);
        includes.flat_map(|(&(from, _), destination)| destination.nodes.iter().map(move |&to| (from, to)))
    }
}

/// Whether a story has any jump with a computed name.
pub(super) fn are_needed(story: &Story) -> bool {
    let mut found = false;
    for node in &story.nodes {
        node.walk(|statement| found |= statement.kind.computed_name().is_some());
    }
    found
}

/// As [`Destinations`], for the lowered story.
#[derive(Default)]
pub(super) struct Targets<'a> {
    jumps: Vec<ComputedJump<'a>>,
    /// The position of each, by the address of its statement.
    positions: HashMap<*const Statement, usize>,
}

struct ComputedJump<'a> {
    from: NodeId,
    statement: &'a Statement,
    way: Way,
    nodes: BTreeSet<NodeId>,
    /// The candidates that depend on the ways between nodes.
    relative: Vec<Candidate>,
    unknown: Vec<EcoString>,
}

impl<'a> Targets<'a> {
    pub(super) fn new(names: &Names<'a>, variables: &[Inferred]) -> Self {
        let mut targets = Self::default();
        if !names.lowered.computes_names {
            return targets;
        }
        let places = places(names);
        for (from, node) in names.each_node() {
            node.walk(|statement| {
                let (Some(name), Some(way)) = (statement.kind.computed_name(), statement.kind.way()) else {
                    return;
                };
                let mut found = ComputedJump {
                    from,
                    statement,
                    way,
                    nodes: BTreeSet::new(),
                    relative: Vec::new(),
                    unknown: Vec::new(),
                };
                for candidate in possible_texts(names, variables, from, name) {
                    found.add(candidate, &places);
                }
                targets.positions.insert(ptr::from_ref(statement), targets.jumps.len());
                targets.jumps.push(found);
            });
        }
        while targets.follow_ways(names) {}
        targets
    }

    pub(super) fn of(&self, jump: &Statement) -> Vec<NodeId> {
        self.jumps[self.positions[&ptr::from_ref(jump)]].nodes.iter().copied().collect()
    }

    /// Each node with one that it may include.
    pub(super) fn includes(&self) -> Vec<(NodeId, NodeId)> {
        let includes = self.jumps.iter().filter(|jump| jump.way == Way::Include);
        includes.flat_map(|jump| jump.nodes.iter().map(|&to| (jump.from, to))).collect()
    }

    /// Adds what `passage()` and `previous()` can name, given the ways known so far. Says whether any was new.
    fn follow_ways(&mut self, names: &Names<'_>) -> bool {
        if self.jumps.iter().all(|jump| jump.relative.is_empty()) {
            return false;
        }
        let ways = Ways::new(names, &self.jumps);
        let mut known = HashMap::default();
        let mut has_grown = false;
        for jump in &mut self.jumps {
            let before = jump.nodes.len();
            for candidate in &jump.relative {
                jump.nodes.extend(&*known.entry(candidate.clone()).or_insert_with(|| match *candidate {
                    Candidate::Passage(node) => ways.on_screen([node]),
                    Candidate::Previous(node) => ways.previous(node),
                    Candidate::Written(_) | Candidate::Joined(_) | Candidate::Starting(_) => BTreeSet::new(),
                }));
            }
            has_grown |= jump.nodes.len() > before;
        }
        has_grown
    }
}

/// Each name that the runner finds a node by, sorted. An old name counts, unless a node has it now.
fn places(names: &Names<'_>) -> Vec<(EcoString, NodeId)> {
    let nodes = names.each_node().map(|(id, node)| (node.name.as_str(), id));
    let renames = names.renames.iter().filter(|it| it.kind == NameKind::Node && names.node(it.old).is_none());
    let all = nodes.chain(renames.filter_map(|rename| Some((rename.old, names.node(rename.new)?))));
    let places = all.filter(|&(_, id)| names.written(id).kind.is_place());
    let mut places: Vec<_> = places.map(|(name, id)| (composed(name).into(), id)).collect();
    places.sort_unstable();
    places
}

impl ComputedJump<'_> {
    fn add(&mut self, candidate: Candidate, places: &[(EcoString, NodeId)]) {
        let (Candidate::Written(text) | Candidate::Joined(text) | Candidate::Starting(text)) = &candidate
        else {
            return self.relative.push(candidate);
        };
        let text = composed(text);
        let from_text = &places[places.partition_point(|(name, _)| name.as_str() < &*text)..];
        let is_start = matches!(candidate, Candidate::Starting(_));
        let fits = |name: &str| if is_start { name.starts_with(&*text) } else { name == text };
        let found = &from_text[..from_text.partition_point(|(name, _)| fits(name))];
        self.nodes.extend(found.iter().map(|&(_, node)| node));
        if found.is_empty() && !text.is_empty() && matches!(candidate, Candidate::Written(_)) {
            self.unknown.push(text.into());
        }
    }
}

/// For each node, the nodes that enter it and how.
struct Ways<'n> {
    names: &'n Names<'n>,
    into: Vec<Vec<(NodeId, Way)>>,
}

impl<'n> Ways<'n> {
    fn new(names: &'n Names<'n>, computed: &[ComputedJump<'_>]) -> Self {
        let mut into = vec![Vec::new(); names.lowered.nodes.len()];
        for (from, node) in names.each_node() {
            node.walk(|statement| {
                let to = statement.target().and_then(|target| names.node(&target.node));
                if let (Some(to), Some(way)) = (to, statement.kind.way()) {
                    into[to.index()].push((from, way));
                }
            });
        }
        for jump in computed {
            for to in &jump.nodes {
                into[to.index()].push((jump.from, jump.way));
            }
        }
        Self { names, into }
    }

    /// These nodes, and all that lead to them by ways that are `followed`.
    fn upward(
        &self,
        nodes: impl IntoIterator<Item = NodeId>,
        followed: impl Fn(NodeId, Way) -> bool,
    ) -> BTreeSet<NodeId> {
        let mut found = BTreeSet::new();
        let mut pending = Vec::from_iter(nodes);
        while let Some(node) = pending.pop() {
            if found.insert(node) {
                pending
                    .extend(self.into[node.index()].iter().filter(|it| followed(node, it.1)).map(|it| it.0));
            }
        }
        found
    }

    /// The passages that may be on screen while one of these nodes runs.
    fn on_screen(&self, nodes: impl IntoIterator<Item = NodeId>) -> BTreeSet<NodeId> {
        let kind = |node: NodeId| self.names.written(node).kind;
        let mut found = self.upward(nodes, |node, way| way == Way::Include || !kind(node).is_place());
        found.retain(|&node| {
            let is_margin = matches!(kind(node), NodeKind::Header | NodeKind::Footer);
            let is_entered = || self.into[node.index()].iter().any(|&(_, way)| way != Way::Include);
            kind(node).is_place() && (!is_margin || is_entered())
        });
        found
    }

    /// The passages that `previous()` may name in a node. A call or an include has that of its caller.
    fn previous(&self, node: NodeId) -> BTreeSet<NodeId> {
        let mut found = BTreeSet::new();
        for entered in self.upward([node], |_, way| way != Way::Goto) {
            let gotos = self.into[entered.index()].iter().filter(|&&(_, way)| way == Way::Goto);
            found
                .extend(self.on_screen(gotos.map(|&(from, _)| from)).into_iter().filter(|&it| it != entered));
        }
        found
    }
}
