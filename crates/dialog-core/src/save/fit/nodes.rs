//! Says which of today's nodes each node of a save has become.
//!
//! In order, an old node is: the one that it was declared to be; its namesake, if that still has some of its
//! content; the only one with just its content; the one most like it; or its namesake after all. One that
//! the writer has not named can also be the new one that stands in its place.

use foldhash::{HashMap, HashSet};

use super::{
    forest::{Overlap, has_content},
    today::Today,
};
use crate::{
    program::{
        NodeId, Program,
        fingerprint::{self, Kind},
        sketch::Sketch,
    },
    save::memory::{Memory, Outline, START, way_in},
    story::{Node, NodeKind},
};

/// Words that stand in more places than this say nothing about which node they were in.
const COMMON: usize = 32;
/// How alike a node of another name has to be, and how alike to be preferred to a namesake.
const ALIKE: f32 = 0.4;
const BETTER_THAN_NAMESAKE: f32 = 0.6;
/// What it adds to a likeness that the same words lead to a node, and that its steps are of the same kinds.
const SAME_WAY_IN: f32 = 0.3;
const SAME_SHAPE: f32 = 0.15;

pub(super) struct Nodes<'a> {
    program: &'a Program,
    /// By the hash of its name, each old node that is not simply its namesake. `None` if nothing is left of it.
    renamed: HashMap<u32, Option<NodeId>>,
    /// Today's nodes that no old node has become.
    unclaimed: HashSet<NodeId>,
    /// Today's nodes that are new or have other content than their namesakes had.
    pub changed: Vec<NodeId>,
    /// The hashes of the names of those that might as well have become another node.
    guessed: HashSet<u32>,
}

/// An old node that has not been found yet.
struct Sought<'m> {
    name_hash: u32,
    content: u32,
    namesake: Option<NodeId>,
    sketch: Option<Sketch>,
    outline: Option<&'m Outline>,
}

impl<'a> Nodes<'a> {
    pub(super) fn new(memory: &Memory, renames: &[(&str, &str)], program: &'a Program) -> Self {
        let mut nodes = Self {
            program,
            renamed: HashMap::default(),
            unclaimed: HashSet::default(),
            changed: Vec::new(),
            guessed: HashSet::default(),
        };
        if memory.node_list == program.node_list() && renames.is_empty() {
            return nodes;
        }
        let mut sought = nodes.compare_lists(memory, renames);
        nodes.keep_namesakes(&mut sought);
        nodes.pair_by_content(&mut sought);
        nodes.pair_by_likeness(&mut sought);
        for old in sought {
            let namesake = old.namesake.filter(|namesake| nodes.unclaimed.contains(namesake));
            match namesake.or_else(|| nodes.with_words_of(old.sketch.filter(|_| old.outline.is_none())?)) {
                Some(node) => nodes.pair(old.name_hash, node),
                None => {
                    nodes.renamed.insert(old.name_hash, None);
                }
            }
        }
        nodes.pair_unnamed_by_place(memory);
        nodes.pair_labels(memory);
        nodes
    }

    /// A node with no name of its own is known by its words. If all have changed, it is the new part of its
    /// parent that stands where it stood, unless several do.
    fn pair_unnamed_by_place(&mut self, memory: &Memory) {
        let program = self.program;
        let visited = memory.visited.iter().map(|(name, ..)| name);
        let mut lost = HashMap::default();
        for name in visited.chain(memory.outlines.iter().map(|outline| &outline.name)) {
            if let Some(parent) = Node::parent_of_unnamed(name).filter(|_| self.find(name).is_none()) {
                lost.insert(Kind::Goto.fingerprint(name), self.find(parent));
            }
        }
        if lost.is_empty() {
            return;
        }
        let namesakes: HashMap<u32, NodeId> = program.nodes().map(|it| (program.name_hash(it), it)).collect();
        let listed = listed_nodes(memory);
        let today: Vec<Option<NodeId>> = listed
            .iter()
            .map(|[name, _]| self.renamed.get(name).copied().unwrap_or_else(|| namesakes.get(name).copied()))
            .collect();
        for (position, &[name_hash, _]) in listed.iter().enumerate().skip(1) {
            let (Some(&Some(parent)), Some(before)) = (lost.get(&name_hash), today[position - 1]) else {
                continue;
            };
            let Some(node) = program.nodes().nth(before.index() + 1) else { continue };
            let after = program.nodes().nth(before.index() + 2);
            let is_alone = after.is_none_or(|after| !self.is_new(after) || !self.is_part_of(after, parent));
            if self.is_new(node) && self.is_part_of(node, parent) && is_alone {
                self.pair(name_hash, node);
                self.guessed.insert(name_hash);
            }
        }
    }

    /// Whether a node is an unnamed part of another, and more than a label.
    fn is_part_of(&self, node: NodeId, parent: NodeId) -> bool {
        let program = self.program;
        program.node_kind(node) == NodeKind::Conversation
            && Node::parent_of_unnamed(program.node_name(node)) == Some(program.node_name(parent))
    }

    /// A visited label that has lost its name is its namesake in what its node has become, or else the only new label
    /// that has the same words after it.
    fn pair_labels(&mut self, memory: &Memory) {
        let program = self.program;
        let is_label = |node: &NodeId| program.node_kind(*node) == NodeKind::Label;
        let mut by_content = HashMap::<u32, Vec<NodeId>>::default();
        for node in self.unclaimed.iter().copied().filter(is_label) {
            by_content.entry(program.sketch(node).content).or_default().push(node);
        }
        for (name, _, sketch) in memory.visited.iter().filter(|(name, ..)| program.node(name).is_none()) {
            let namesake = name.rsplit_once('.').and_then(|(parent, own)| {
                program.node(&format!("{}.{own}", program.node_name(self.find(parent)?)))
            });
            let alike =
                by_content.get(&sketch.content).filter(|labels| labels.len() == 1).map(|labels| labels[0]);
            if let Some(label) = namesake.filter(is_label).or(alike) {
                self.pair(Kind::Goto.fingerprint(name), label);
            }
        }
    }

    /// What the old node of this name has become.
    pub(super) fn find(&self, name: &str) -> Option<NodeId> {
        match self.renamed.get(&Kind::Goto.fingerprint(name)) {
            Some(&node) => node,
            None => self.program.node(name),
        }
    }

    /// Whether every old node is its namesake.
    pub(super) fn have_their_names(&self) -> bool {
        self.renamed.is_empty()
    }

    pub(super) fn is_guessed(&self, name: &str) -> bool {
        self.guessed.contains(&Kind::Goto.fingerprint(name))
    }

    /// Whether no old node has become this one.
    pub(super) fn is_new(&self, node: NodeId) -> bool {
        self.unclaimed.contains(&node)
    }

    /// An old step's fingerprint, as it would be with today's names for nodes.
    pub(super) fn with_new_target(&self, old: u32) -> u32 {
        match self.renamed.get(&Kind::Goto.with_hash(old)) {
            Some(&Some(node)) if Kind::Goto.has(old) => self.program.name_hash(node),
            Some(&Some(node)) if Kind::Call.has(old) => Kind::Call.with_hash(self.program.name_hash(node)),
            _ => old,
        }
    }

    fn pair(&mut self, name_hash: u32, node: NodeId) {
        self.unclaimed.remove(&node);
        if self.program.name_hash(node) != name_hash {
            self.renamed.insert(name_hash, Some(node));
        }
    }

    /// Pairs the nodes that are unchanged or declared, and returns the other old ones.
    fn compare_lists<'m>(&mut self, memory: &'m Memory, renames: &[(&str, &str)]) -> Vec<Sought<'m>> {
        let program = self.program;
        let listed = listed_nodes(memory);
        let old_nodes: HashSet<[u32; 2]> = listed.iter().copied().collect();
        let mut namesakes = HashMap::default();
        let mut unchanged = HashSet::default();
        for node in program.nodes() {
            let listing = [program.name_hash(node), program.sketch(node).content];
            if old_nodes.contains(&listing) {
                unchanged.insert(listing);
            } else {
                namesakes.insert(listing[0], node);
                self.changed.push(node);
            }
        }
        self.unclaimed.extend(&self.changed);

        let declared: HashMap<u32, NodeId> = renames
            .iter()
            .filter_map(|&(old, new)| Some((Kind::Goto.fingerprint(old), program.node(new)?)))
            .collect();
        let sketches: HashMap<u32, Sketch> =
            memory.visited.iter().map(|(name, _, sketch)| (Kind::Goto.fingerprint(name), *sketch)).collect();
        let outlines: HashMap<u32, &Outline> =
            memory.outlines.iter().map(|outline| (Kind::Goto.fingerprint(&outline.name), outline)).collect();
        let mut sought = Vec::new();
        for [name_hash, content] in listed {
            if let Some(&node) = declared.get(&name_hash) {
                self.pair(name_hash, node);
            } else if !unchanged.contains(&[name_hash, content]) {
                sought.push(Sought {
                    name_hash,
                    content,
                    namesake: namesakes.get(&name_hash).copied(),
                    sketch: sketches.get(&name_hash).copied(),
                    outline: outlines.get(&name_hash).copied(),
                });
            }
        }
        sought
    }

    fn keep_namesakes(&mut self, sought: &mut Vec<Sought<'_>>) {
        let gone: HashSet<u32> = sought.iter().map(|old| old.content).collect();
        let namesakes: HashSet<NodeId> = sought.iter().filter_map(|old| old.namesake).collect();
        let mut kept = HashSet::default();
        for old in sought.iter() {
            let Some(namesake) = old.namesake.filter(|&namesake| self.is_new(namesake)) else { continue };
            let is_new = |node| self.is_new(node) && !namesakes.contains(&node);
            // Names that have changed places leave one node with just the content of another.
            let has_swapped = gone.contains(&self.program.sketch(namesake).content);
            let is_itself = match old.outline {
                Some(outline) => {
                    let old = self.steps_of(outline);
                    let (overlap, _) = self.compare(&old, namesake, &is_new);
                    overlap.count * 3 >= old.len()
                }
                None => true,
            };
            if is_itself && !has_swapped {
                kept.insert(namesake);
            }
        }
        self.unclaimed.retain(|node| !kept.contains(node));
        sought.retain(|old| old.namesake.is_none_or(|namesake| !kept.contains(&namesake)));
    }

    fn pair_by_content(&mut self, sought: &mut Vec<Sought<'_>>) {
        let mut olds = HashMap::<u32, usize>::default();
        for old in sought.iter() {
            *olds.entry(old.content).or_default() += 1;
        }
        let mut news = HashMap::<u32, Vec<NodeId>>::default();
        for &node in self.changed.iter().filter(|&&node| self.is_new(node)) {
            news.entry(self.program.sketch(node).content).or_default().push(node);
        }
        sought.retain(|old| {
            let (1, Some(&[node])) = (olds[&old.content], news.get(&old.content).map(Vec::as_slice)) else {
                return true;
            };
            // All of its content may have been extracted from a node that has a new name too, and what has no
            // words is like too much else. Where there is an outline, it can tell.
            if old.outline.is_some()
                && (self.is_led_to_by_new(node) || self.program.sketch(node).first_words == 0)
            {
                return true;
            }
            self.pair(old.name_hash, node);
            false
        });
    }

    fn is_led_to_by_new(&self, node: NodeId) -> bool {
        self.program.jumps_to(node).any(|jump| self.is_new(self.program.node_of(jump)))
    }

    fn pair_by_likeness(&mut self, sought: &mut Vec<Sought<'_>>) {
        if sought.iter().all(|old| old.outline.is_none()) {
            return;
        }
        let entered_by = self.ways_into_new_nodes();
        let mut scored = Vec::new();
        for old in sought.iter() {
            let Some(outline) = old.outline else { continue };
            let steps = self.steps_of(outline);
            let led_to: Vec<NodeId> =
                outline.ways_in.iter().filter_map(|way| entered_by.get(way)).flatten().copied().collect();
            let least = if old.namesake.is_some() { BETTER_THAN_NAMESAKE } else { ALIKE };
            for node in self.candidates(&steps, &led_to) {
                let (overlap, has_same_shape) = self.compare(&steps, node, &|node| self.is_new(node));
                let has_way_in = led_to.contains(&node);
                let likeness = overlap.share
                    + if has_way_in { SAME_WAY_IN } else { 0.0 }
                    + if has_same_shape { SAME_SHAPE } else { 0.0 };
                if likeness >= least && (overlap.has_words || has_way_in) {
                    scored.push(((likeness * 1000.0) as u32, old.name_hash, node));
                }
            }
        }
        scored.sort_unstable_by(|a, b| b.cmp(a));
        let mut found = HashMap::<u32, u32>::default();
        let mut claimed = HashMap::<NodeId, (u32, u32)>::default();
        for (likeness, name_hash, node) in scored {
            match (found.get(&name_hash), claimed.get(&node)) {
                (None, None) => {
                    found.insert(name_hash, likeness);
                    claimed.insert(node, (name_hash, likeness));
                    self.pair(name_hash, node);
                }
                (Some(&best), None) if best == likeness => {
                    self.guessed.insert(name_hash);
                }
                (None, Some(&(rival, best))) if best == likeness => self.guessed.extend([name_hash, rival]),
                _ => {}
            }
        }
        sought.retain(|old| !found.contains_key(&old.name_hash));
    }

    /// The new nodes, by the words that lead to them.
    fn ways_into_new_nodes(&self) -> HashMap<u32, Vec<NodeId>> {
        let program = self.program;
        let mut entered_by = HashMap::<u32, Vec<NodeId>>::default();
        for &node in self.changed.iter().filter(|&&node| self.is_new(node)) {
            let start = (program.start() == Some(node)).then_some(START);
            for way in program.jumps_to(node).filter_map(|jump| way_in(program, jump)).chain(start) {
                entered_by.entry(way).or_default().push(node);
            }
        }
        // A label such as "Continue" leads everywhere.
        entered_by.retain(|_, nodes| {
            nodes.dedup();
            nodes.len() <= COMMON
        });
        entered_by
    }

    /// The new nodes that have any of these words, those that lead to them, and those that are `led_to`.
    fn candidates(&self, steps: &[u32], led_to: &[NodeId]) -> Vec<NodeId> {
        let program = self.program;
        let mut nodes = led_to.to_vec();
        for &words in steps.iter().filter(|&&step| fingerprint::is_distinctive(step)) {
            let ops = program.ops_like(words);
            if ops.len() <= COMMON {
                nodes.extend(ops.map(|op| program.node_of(op)).filter(|&node| self.is_new(node)));
            }
        }
        nodes.sort_unstable();
        nodes.dedup();
        for node in nodes.clone() {
            let sources = program.jumps_to(node).take(COMMON).map(|jump| program.node_of(jump));
            nodes.extend(sources.filter(|&source| self.is_new(source)));
        }
        nodes.sort_unstable();
        nodes.dedup();
        nodes
    }

    /// The new node that has the first words of a sketch, or else its last.
    fn with_words_of(&self, sketch: Sketch) -> Option<NodeId> {
        [sketch.first_words, sketch.last_words].into_iter().find_map(|words| self.only_new_with(words))
    }

    /// The new node that shows these words, if they stand nowhere else.
    pub(super) fn only_new_with(&self, words: u32) -> Option<NodeId> {
        let op = self.program.only_op_like(words).filter(|_| fingerprint::is_distinctive(words))?;
        Some(self.program.node_of(op)).filter(|&node| self.is_new(node))
    }

    /// The fingerprints of those steps of an outline that say something.
    pub(super) fn steps_of(&self, outline: &Outline) -> Vec<u32> {
        let steps = outline.steps().into_iter().map(|(fingerprint, _)| self.with_new_target(fingerprint));
        steps.filter(|&step| has_content(step)).collect()
    }

    /// What old steps have in common with a node and its parts, and whether they are of the same kinds in turn.
    fn compare(&self, old: &[u32], node: NodeId, is_new: &dyn Fn(NodeId) -> bool) -> (Overlap, bool) {
        let mut today = Today::new(self.program);
        let root = today.add(node, old, is_new);
        let steps = today.forest.inside(root).map(|entry| today.forest[entry].fingerprint);
        let mut new: Vec<_> =
            steps.filter(|&step| has_content(step)).map(fingerprint::without_target).collect();
        let mut old: Vec<_> = old.iter().copied().map(fingerprint::without_target).collect();
        let has_same_shape =
            old.len() == new.len() && old.iter().zip(&new).all(|(&a, &b)| fingerprint::same_kind(a, b));
        old.sort_unstable();
        new.sort_unstable();
        (Overlap::of(&old, &new), has_same_shape)
    }
}

/// Every node that the story had, in order, as the hashes of its name and its content.
fn listed_nodes(memory: &Memory) -> Vec<[u32; 2]> {
    let numbers: Vec<u32> =
        memory.node_list.as_chunks::<4>().0.iter().map(|it| u32::from_le_bytes(*it)).collect();
    numbers.as_chunks::<2>().0.to_vec()
}
