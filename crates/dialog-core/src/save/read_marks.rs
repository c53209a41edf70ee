//! Which lines a player has read, over all playthroughs.

use std::sync::Arc;

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::{align, nodes::NodeFinder};
use crate::{
    Program,
    program::{NodeId, OpId, fingerprint::Kind},
};

/// The lines of one program that have been read.
#[derive(Clone, Debug)]
pub struct ReadMarks {
    program: Arc<Program>,
    /// A bit for each op.
    bits: Vec<u64>,
    count: usize,
}

/// [`ReadMarks`] in a form that outlives edits. A line stays read for as long as its words stay.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedReadMarks {
    /// Each node with a read line: its name, its hash and its number of lines.
    nodes: Vec<(EcoString, u64, u32)>,
    /// The fingerprints of those lines, four bytes each. The lowest bit, which is set in every line's
    /// fingerprint, is cleared in those not read.
    #[serde(with = "serde_bytes")]
    lines: Vec<u8>,
}

impl ReadMarks {
    /// No line read.
    pub fn new(program: Arc<Program>) -> Self {
        Self { bits: vec![0; program.ops().len().div_ceil(64)], program, count: 0 }
    }

    /// Marks the line that an op shows, and says whether it was unread.
    #[inline]
    pub fn insert(&mut self, line: OpId) -> bool {
        let is_new = !self.contains(line)
            && self.program.tables.fingerprints.get(line.index()).is_some_and(|&it| Kind::Line.has(it));
        if is_new {
            self.bits[line.index() / 64] |= 1 << (line.0 % 64);
            self.count += 1;
        }
        is_new
    }

    /// Whether the line that an op shows has been read.
    #[inline]
    pub fn contains(&self, line: OpId) -> bool {
        self.bits.get(line.index() / 64).is_some_and(|bits| bits >> (line.0 % 64) & 1 == 1)
    }

    /// How many lines have been read.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The share of the story's lines that have been read, from 0 to 1.
    pub fn completion(&self) -> f32 {
        (self.count as f32 / self.program.line_count().max(1) as f32).min(1.0)
    }

    /// The form that outlives edits.
    pub fn save(&self) -> SavedReadMarks {
        let program = &*self.program;
        let mut saved = SavedReadMarks { nodes: Vec::new(), lines: Vec::with_capacity(self.count * 4) };
        for node in program.nodes().filter(|&node| program.node_ops(node).any(|op| self.contains(op))) {
            let start = saved.lines.len();
            for (op, fingerprint) in lines(program, node) {
                saved.lines.extend_from_slice(&(fingerprint - u32::from(!self.contains(op))).to_le_bytes());
            }
            saved.nodes.push((
                program.node_name(node).into(),
                program.node_hash(node),
                (saved.lines.len() - start) as u32 / 4,
            ));
        }
        saved
    }

    /// Adds the lines that were read then and are still in the story.
    pub fn merge(&mut self, saved: &SavedReadMarks) {
        let program = self.program.clone();
        let finder = NodeFinder::new(&program);
        let mut rest = saved.lines.as_chunks::<4>().0;
        for (name, hash, count) in &saved.nodes {
            let Some((own, others)) = rest.split_at_checked(*count as usize) else { return };
            rest = others;
            let is_read = |line: &[u8; 4]| line[0] & 1 == 1;
            let then = own.iter().map(|line| u32::from_le_bytes(*line) | 1);
            let node = finder.find(name, *hash, then.clone());
            let now = || node.into_iter().flat_map(|node| lines(&program, node));
            if now().map(|(_, fingerprint)| fingerprint).eq(then.clone()) {
                now().zip(own).filter(|(_, line)| is_read(line)).for_each(|((op, _), _)| _ = self.insert(op));
                continue;
            }
            let (now, mut pairs): (Vec<_>, _) = (now().collect(), vec![None; own.len()]);
            align::pair_by_key(&mut pairs, then.clone().map(Some), now.iter().map(|line| Some(line.1)));
            for ((fingerprint, pair), _) in then.zip(pairs).zip(own).filter(|(_, line)| is_read(line)) {
                let moved = || Some(program.ops_like(fingerprint)).filter(|ops| ops.len() == 1)?.next();
                pair.map(|position| now[position].0)
                    .or_else(moved)
                    .into_iter()
                    .for_each(|op| _ = self.insert(op));
            }
        }
    }
}

fn lines(program: &Program, node: NodeId) -> impl Iterator<Item = (OpId, u32)> {
    program
        .node_ops(node)
        .zip(program.node_fingerprints(node).iter().copied())
        .filter(|&(_, it)| Kind::Line.has(it))
}
