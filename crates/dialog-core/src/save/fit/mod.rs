//! Works out what edits have made of the nodes and steps that a save remembers.
//!
//! 1. [`nodes`] says which of today's nodes each old one is.
//! 2. For each that has changed, [`today`] builds a tree of its steps, with any parts that were split off put back.
//! 3. [`anchors`] pairs options and branches by words that stand only once. [`pairs`] pairs the other old steps with the new by their content, block by block, using [`sequence`].
//! 4. [`moves`] looks for what is left over in other blocks and nodes.
//! 5. [`pairs`] pairs the rest by place, as rewordings.
//!
//! From those pairs, [`landing`] says where play goes on, and [`counts`] carries over visits and marks.

mod anchors;
mod counts;
mod forest;
mod landing;
mod moves;
mod nodes;
mod pairs;
mod points;
mod sequence;
mod today;
mod values;

use foldhash::{HashMap, HashSet};

use self::{
    forest::{Forest, is_arm},
    moves::Clues,
    nodes::Nodes,
    pairs::{Evidence, Pair, Pairing},
    today::Today,
    values::FlagLists,
};
use super::{
    Save,
    fitter::{Counts, Fitter, Landing},
    frames::SavedFrame,
    links::SavedOffer,
    memory::{Memory, Outline},
    position::Position,
};
use crate::{
    program::{
        NodeId, OpId, Program,
        fingerprint::{self, Kind},
    },
    value::Value,
};

pub(super) struct Fitting<'a> {
    program: &'a Program,
    memory: &'a Memory,
    /// Where play stands in each node that it is inside.
    positions: Vec<&'a Position>,
    nodes: Nodes<'a>,
    flag_lists: FlagLists<'a>,
    /// By name, each node that has an outline.
    outlined: HashMap<&'a str, Outlined>,
    old: Forest<'a>,
    today: Today<'a>,
    /// For each old entry.
    pairs: Vec<Option<Pair>>,
    /// For each new entry, the old one that has become it.
    partners: Vec<Option<usize>>,
}

/// What became of a node whose outline a save has.
#[derive(Clone, Copy)]
enum Outlined {
    /// It is this node, and nothing in it has changed.
    Untouched(NodeId),
    /// It was edited or deleted. Its step number `n` is the old entry `root + 1 + n`.
    Edited { root: usize },
}

impl<'a> Fitting<'a> {
    pub(super) fn of_save(save: &'a Save, program: &'a Program) -> Self {
        let frames = save.scripts.iter().flat_map(|(_, script)| script.all_frames());
        let positions = frames.map(|frame| &frame.position).collect();
        Self::new(&save.memory, &save.node_renames(program), positions, program)
    }

    fn new(
        memory: &'a Memory,
        renames: &[(&str, &str)],
        positions: Vec<&'a Position>,
        program: &'a Program,
    ) -> Self {
        let mut fitting = Self {
            program,
            memory,
            positions,
            nodes: Nodes::new(memory, renames, program),
            flag_lists: FlagLists::new(memory, program),
            outlined: HashMap::default(),
            old: Forest::default(),
            today: Today::new(program),
            pairs: Vec::new(),
            partners: Vec::new(),
        };
        let mut edited = Vec::new();
        for outline in &memory.outlines {
            let node = fitting.nodes.find(&outline.name);
            let outlined = match node.filter(|&node| program.node_hash(node) == outline.hash) {
                Some(node) => Outlined::Untouched(node),
                None => {
                    let root = fitting.add_old_tree(outline);
                    edited.push((outline, root, node));
                    Outlined::Edited { root }
                }
            };
            fitting.outlined.insert(&outline.name, outlined);
        }
        if !edited.is_empty() {
            fitting.pair_steps(&edited);
        }
        fitting
    }

    fn add_old_tree(&mut self, outline: &'a Outline) -> usize {
        let words: HashMap<u32, &str> =
            outline.words.iter().map(|(step, words)| (*step, words.as_str())).collect();
        let root = self.old.open(Kind::Return as u32, "", None);
        // The entries that are still open, each with the number of the first step after it.
        let mut open = vec![(root, usize::MAX)];
        for (number, (fingerprint, end)) in outline.steps().into_iter().enumerate() {
            while let Some((entry, _)) = open.pop_if(|(_, end)| *end <= number) {
                self.old.close(entry);
            }
            let words = words.get(&(number as u32)).copied().unwrap_or_default();
            let parent = open.last().map(|&(parent, _)| parent);
            open.push((self.old.open(self.nodes.with_new_target(fingerprint), words, parent), end));
        }
        while let Some((entry, _)) = open.pop() {
            self.old.close(entry);
        }
        self.old.share_words(root);
        root
    }

    /// `edited` has the outline, the old root and today's node of each edited node.
    fn pair_steps(&mut self, edited: &[(&Outline, usize, Option<NodeId>)]) {
        let mut roots = Vec::new();
        for &(outline, old, node) in edited {
            let Some(node) = node else { continue };
            let new = self.today.add(node, &self.nodes.steps_of(outline), &|node| self.nodes.is_new(node));
            roots.push((old, Pair { new, is_sure: !self.nodes.is_guessed(&outline.name), is_moved: false }));
        }
        let outlined_entries = self.today.origins.len();
        // Steps may also have moved to a node of which the save knows only that it has changed.
        let mut in_a_tree: HashSet<NodeId> = edited.iter().filter_map(|&(.., node)| node).collect();
        in_a_tree.extend(self.today.hops.iter().map(|hop| hop.part));
        for outlined in self.outlined.values() {
            if let Outlined::Untouched(node) = outlined {
                in_a_tree.insert(*node);
            }
        }
        for &node in self.nodes.changed.iter().filter(|node| !in_a_tree.contains(node)) {
            self.today.add(node, &[], &|_| false);
        }
        let mut repeated = HashSet::default();
        for &(outline, root, _) in edited {
            repeated.extend(outline.repeated.iter().map(|&step| root + 1 + step as usize));
        }
        let has_no_twin = |old: usize| {
            !repeated.contains(&old) && self.program.only_op_like(self.old[old].fingerprint).is_some()
        };

        let is_an_arrival = |new: usize| new < outlined_entries || self.nodes.is_new(self.today.node_of(new));
        let is_shared = |new: usize| {
            self.today.origins[new]
                .hop
                .is_some_and(|hop| self.program.jumps_to(self.today.hops[hop].part).len() > 1)
        };

        let mut pairing = Pairing::new(&self.old, &self.today.forest);
        for &(old, pair) in &roots {
            pairing.pair(old, pair);
            pairing.pair_by_anchors(old, pair.new);
            pairing.pair_inside(old, Evidence::Content);
        }
        for (root, call) in self.calls_to_lost_nodes(edited) {
            if pairing.pairs[call].is_none() && self.old.inside(root).all(|old| pairing.pairs[old].is_none())
            {
                pairing.pair_inlined(root, call);
            }
        }
        pairing.pair_moved(&Clues {
            has_no_twin: &has_no_twin,
            is_an_arrival: &is_an_arrival,
            is_shared: &is_shared,
        });
        for &(_, old, _) in edited {
            pairing.pair_inside(old, Evidence::Place);
        }
        self.pairs = pairing.pairs;
        self.partners = pairing.partners;
    }

    /// The old root of each node that is gone, with each old call to it. The calls that play is inside come first.
    fn calls_to_lost_nodes(&self, edited: &[(&Outline, usize, Option<NodeId>)]) -> Vec<(usize, usize)> {
        let lost = edited.iter().filter(|(.., node)| node.is_none());
        let roots: HashMap<u32, usize> =
            lost.map(|(outline, root, _)| (Kind::Call.fingerprint(&outline.name), *root)).collect();
        let under_way =
            self.positions.iter().filter_map(|position| match self.outlined.get(position.node.as_str())? {
                Outlined::Edited { root } => self.entry(*root, position.spot.step()?),
                Outlined::Untouched(_) => None,
            });
        let calls = under_way.chain(0..self.old.entries.len());
        calls.filter_map(|call| Some((*roots.get(&self.old[call].fingerprint)?, call))).collect()
    }

    /// The old entry of a step, if its tree has one of that number.
    fn entry(&self, root: usize, step: u32) -> Option<usize> {
        self.old.inside(root).nth(step as usize)
    }

    /// Whether a paired step can have become nothing else: it and the blocks around it are sure, as far out as
    /// one that is known by words of its own.
    fn is_sure(&self, old: usize) -> bool {
        for entry in std::iter::once(old).chain(self.old.ancestors(old)) {
            let Some(pair) = self.pairs[entry] else { break };
            if !pair.is_sure {
                return false;
            }
            let is_inside = |line: usize| {
                self.pairs[line].is_some_and(|it| self.today.forest[it.new].parent == Some(pair.new))
            };
            let is_known_by_a_line = is_arm(self.old[entry].fingerprint)
                && self.old.children(entry).any(|line| is_inside(line) && self.has_its_own_words(line));
            if self.has_its_own_words(entry) || is_known_by_a_line {
                break;
            }
        }
        true
    }

    /// Whether a step has kept its words, and they stand nowhere else in the story.
    fn has_its_own_words(&self, old: usize) -> bool {
        let fingerprint = self.old[old].fingerprint;
        fingerprint::is_distinctive(fingerprint)
            && self.pairs[old].is_some_and(|pair| self.today.forest[pair.new].fingerprint == fingerprint)
            && self.program.only_op_like(fingerprint).is_some()
    }
}

impl Fitter for Fitting<'_> {
    fn node(&self, name: &str) -> Option<NodeId> {
        self.nodes.find(name)
    }

    fn renamed_value(&self, value: &Value) -> Option<Value> {
        values::renamed(value, &self.flag_lists, &self.nodes, self.program)
    }

    fn renamed_flag_list(&self, name: &str) -> Option<&str> {
        self.flag_lists.new_name(name)
    }

    fn land(&self, frame: &SavedFrame) -> Option<Landing> {
        self.landing(&frame.position)
    }

    fn offer(&self, offer: &SavedOffer, _home: NodeId) -> Option<OpId> {
        match *self.outlined.get(offer.node.as_str())? {
            Outlined::Untouched(node) => self.program.node_ops(node).nth(offer.place as usize),
            Outlined::Edited { root } => {
                let old = self.entry(root, offer.step?)?;
                let pair = self.pairs[old]?;
                let op = self.today.origins[pair.new].step.op;
                // With other words and in another block, it may be under a condition that never held.
                let parents = self.old[old].parent.and_then(|parent| self.pairs[parent]);
                let is_in_its_block =
                    parents.map(|parents| parents.new) == self.today.forest[pair.new].parent;
                (is_in_its_block || offer.is_of(self.program, op)).then_some(op)
            }
        }
    }

    fn is_new(&self, op: OpId) -> bool {
        let Some(new) = self.today.origins.iter().rposition(|origin| origin.step.op == op) else {
            return false;
        };
        self.partners[new].is_none_or(|old| self.old[old].fingerprint != self.today.forest[new].fingerprint)
    }

    fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.carry_visits(&mut counts);
        self.carry_marks(&mut counts);
        counts
    }
}
