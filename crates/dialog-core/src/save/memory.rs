//! What a save remembers of the story that it was made in, so that it can be compared with a later one.
//!
//! The more depends on a node, the more is kept of it:
//!
//! | Node | Kept |
//! | --- | --- |
//! | Any | Hashes of its name and content |
//! | Visited | Its name, count and [`Sketch`] |
//! | Play is inside it, it has marks, or `visited()` counts it | Its [`Outline`] |

use std::collections::BTreeMap;

use ecow::EcoString;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::position::Spot;
use crate::{
    program::{
        NodeId, OpId, Program,
        fingerprint::{self, Kind},
        outline::{DEEPEST, can_nest},
        sketch::Sketch,
    },
    run::state::Store,
};

/// How many of the ways into a node are remembered.
const WAYS_IN: usize = 4;
/// Stands for the way into the node where the story starts.
pub(super) const START: u32 = Kind::Gather as u32;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Memory {
    /// See [`Program::node_list`].
    #[serde(with = "serde_bytes")]
    pub node_list: Vec<u8>,
    /// The name, count and sketch of each visited node.
    pub visited: Vec<(EcoString, u32, Sketch)>,
    pub outlines: Vec<Outline>,
    /// The name of each list of flags, and those of its flags.
    pub flag_lists: Vec<(EcoString, Vec<EcoString>)>,
}

/// A node's steps, as fingerprints.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Outline {
    pub name: EcoString,
    pub hash: u64,
    /// For each step, four bytes of fingerprint and, if it can have steps inside it, four of their number.
    #[serde(with = "serde_bytes")]
    steps: Vec<u8>,
    /// See [`way_in`].
    pub ways_in: Vec<u32>,
    /// The number of each step that has a mark, and the mark.
    pub marks: Vec<(u32, u32)>,
    /// The words of those steps, and of those that play is at or inside. They tell a rewording from a new text.
    pub words: Vec<(u32, EcoString)>,
    /// The steps that play is at whose words stood elsewhere in the story too.
    pub repeated: Vec<u32>,
}

impl Outline {
    fn new(program: &Program, node: NodeId) -> Self {
        let outline = program.outline(node);
        let mut steps = Vec::with_capacity(outline.len() * 6);
        for (number, step) in outline.iter().enumerate() {
            steps.extend(step.fingerprint.to_le_bytes());
            if can_nest(step.fingerprint) {
                steps.extend(((step.end - number - 1) as u32).to_le_bytes());
            }
        }
        let start = (program.start() == Some(node)).then_some(START);
        let ways_in = program.jumps_to(node).take(WAYS_IN).filter_map(|jump| way_in(program, jump));
        Self {
            name: program.node_name(node).into(),
            hash: program.node_hash(node),
            steps,
            ways_in: start.into_iter().chain(ways_in).collect(),
            ..Self::default()
        }
    }

    /// The outline of a node with all that a save made anywhere in it could know.
    pub(super) fn whole(program: &Program, node: NodeId) -> Self {
        let steps = program.outline(node);
        let mut outline = Self::new(program, node);
        for (number, step) in steps.iter().enumerate() {
            outline.words.push((number as u32, program.words_of(steps, number).into()));
            if program.only_op_like(step.fingerprint).is_none() {
                outline.repeated.push(number as u32);
            }
        }
        outline
    }

    /// Each step's fingerprint, and the number of the first step after those inside it. A save comes from
    /// outside, so steps are held within their parents and to a depth that is safe to walk.
    pub(super) fn steps(&self) -> Vec<(u32, usize)> {
        let mut numbers = self.steps.as_chunks::<4>().0.iter().map(|bytes| u32::from_le_bytes(*bytes));
        let mut steps = Vec::new();
        let mut open_ends = Vec::<usize>::new();
        while let Some(fingerprint) = numbers.next() {
            let next = steps.len() + 1;
            while open_ends.pop_if(|end| *end < next).is_some() {}
            let inside = if can_nest(fingerprint) { numbers.next().unwrap_or(0) } else { 0 };
            let room =
                if open_ends.len() > DEEPEST + 1 { next } else { *open_ends.last().unwrap_or(&usize::MAX) };
            let end = next.saturating_add(inside as usize).min(room);
            steps.push((fingerprint, end));
            open_ends.push(end);
        }
        let count = steps.len();
        for (_, end) in &mut steps {
            *end = count.min(*end);
        }
        steps
    }
}

/// The last words that a player reads before a jump, such as a link's label. They know a node whose name and
/// words have all changed.
pub(super) fn way_in(program: &Program, jump: OpId) -> Option<u32> {
    let before = &program.tables.fingerprints[program.entry(program.node_of(jump)).index()..jump.index()];
    before.iter().rev().copied().find(|&it| fingerprint::is_distinctive(it))
}

/// Collects the outlines that a save needs.
pub(super) struct Recorder<'a> {
    pub program: &'a Program,
    outlines: BTreeMap<NodeId, Outline>,
    /// The steps that play is at. Many scripts may be at one.
    positions: HashSet<(NodeId, usize)>,
}

impl<'a> Recorder<'a> {
    pub(super) fn new(program: &'a Program) -> Self {
        Self { program, outlines: BTreeMap::new(), positions: HashSet::default() }
    }

    pub(super) fn outline(&mut self, node: NodeId) -> &mut Outline {
        self.outlines.entry(node).or_insert_with(|| Outline::new(self.program, node))
    }

    /// Remembers a node that play is in, with the words of the step that it is at and of the blocks around that.
    pub(super) fn note_position(&mut self, node: NodeId, spot: Spot) {
        let program = self.program;
        let steps = program.outline(node);
        self.outline(node);
        let Some(own) = spot.step().map(|step| step as usize) else { return };
        if !self.positions.insert((node, own)) {
            return;
        }
        let is_repeated = self.copies_of(steps[own].fingerprint) > 1;
        let outline = self.outline(node);
        for (number, step) in steps.iter().enumerate().take(own + 1) {
            if step.end > own {
                outline.words.push((number as u32, program.words_of(steps, number).into()));
            }
        }
        if is_repeated {
            outline.repeated.push(own as u32);
        }
    }

    /// How many ops of the story have a fingerprint. For a few positions, a scan is quicker than making the index.
    fn copies_of(&self, fingerprint: u32) -> usize {
        if self.positions.len() > 16 {
            return self.program.ops_like(fingerprint).len();
        }
        let copies: u32 =
            self.program.tables.fingerprints.iter().map(|&it| u32::from(it == fingerprint)).sum();
        copies as usize
    }

    pub(super) fn finish(mut self, store: &Store) -> Memory {
        let program = self.program;
        let mut visited = Vec::new();
        store.visits.visit_set(|index, &count| {
            let node = NodeId::at(index);
            visited.push((program.node_name(node).into(), count, program.sketch(node)));
            if program.is_counted(node) {
                self.outline(node);
            }
        });
        let mut marked_nodes = Vec::<NodeId>::new();
        store.marks.visit_set(|op, _| {
            if marked_nodes.last().is_none_or(|&last| program.node_range(last).end <= op) {
                marked_nodes.push(program.node_of(OpId::at(op)));
            }
        });
        for node in marked_nodes {
            self.note_marks(node, store);
        }
        let flags_of = |list| program.flag_list(list).iter().map(|flag| flag.name.clone()).collect();
        Memory {
            flag_lists: program.flag_list_names().map(|list| (list.into(), flags_of(list))).collect(),
            node_list: program.node_list().to_vec(),
            visited,
            outlines: self.outlines.into_values().collect(),
        }
    }

    fn note_marks(&mut self, node: NodeId, store: &Store) {
        let program = self.program;
        let steps = program.outline(node);
        let outline = self.outline(node);
        for (number, step) in steps.iter().enumerate() {
            if !can_be_marked(step.fingerprint) {
                continue;
            }
            if let Some(&mark @ 1..) = store.marks.get(step.op.index()) {
                outline.marks.push((number as u32, mark));
                outline.words.push((number as u32, program.words_of(steps, number).into()));
            }
        }
    }
}

pub(super) fn can_be_marked(fingerprint: u32) -> bool {
    fingerprint::is_one_of(fingerprint, &[Kind::Offer, Kind::Link, Kind::Once, Kind::Vary])
}
