//! How each node is entered, and whether the story counts that.

use super::{Instr, NodeId, OpId, Program};
use crate::story::Way;

pub(super) struct Entrances {
    /// Every goto, call and include that names its node, sorted by the node that it enters.
    jumps: Vec<(NodeId, OpId)>,
    /// By node: whether a goto or a link leads to it, or the story starts in it.
    is_jumped_to: Vec<bool>,
    /// By node: whether any expression asks how often it has been visited.
    is_counted: Vec<bool>,
}

/// The ops among sorted jumps that enter a node.
fn leading_to(jumps: &[(NodeId, OpId)], node: NodeId) -> impl ExactSizeIterator<Item = OpId> {
    let first = jumps.partition_point(|&(other, _)| other < node);
    let end = jumps.partition_point(|&(other, _)| other <= node);
    jumps[first..end].iter().map(|&(_, op)| op)
}

impl Program {
    /// The gotos, calls and includes that enter a node.
    pub(crate) fn jumps_to(&self, node: NodeId) -> impl ExactSizeIterator<Item = OpId> {
        leading_to(&self.entrances().jumps, node)
    }

    /// Whether a goto or a link leads to a node, or the story starts in it.
    pub(crate) fn is_jumped_to(&self, node: NodeId) -> bool {
        self.entrances().is_jumped_to[node.index()]
    }

    /// Whether the story asks how often a node has been visited.
    pub(crate) fn is_counted(&self, node: NodeId) -> bool {
        self.entrances().is_counted[node.index()]
    }

    /// The call or include that is the only way into a node.
    pub(crate) fn only_call(&self, node: NodeId) -> Option<OpId> {
        let mut jumps = self.jumps_to(node);
        if jumps.len() == 1 && !self.is_jumped_to(node) { jumps.next() } else { None }
    }

    fn entrances(&self) -> &Entrances {
        self.entrances.get_or_init(|| {
            let none = vec![false; self.nodes().len()];
            let mut found = Entrances { jumps: Vec::new(), is_jumped_to: none.clone(), is_counted: none };
            if let Some(start) = self.start() {
                found.is_jumped_to[start.index()] = true;
            }
            // Each include, computed or not, and each call of a widget, sorted by the node that it enters.
            let mut includes = Vec::new();
            for (at, op) in self.ops().iter().enumerate() {
                if let Some(to) = op.operands().landing {
                    found.is_jumped_to[self.node_of(to).index()] = true;
                }
                let Some(way) = op.way() else { continue };
                found.jumps.extend(op.target().map(|node| (node, OpId::at(at))));
                for node in self.targets(OpId::at(at)) {
                    found.is_jumped_to[node.index()] |= way == Way::Goto;
                    if way == Way::Include || !self.node_kind(node).is_place() {
                        includes.push((node, OpId::at(at)));
                    }
                }
            }
            includes.sort_unstable();
            found.jumps.sort_unstable();
            let mut on_screen = Vec::new();
            for instr in &self.tables.code {
                if let Some(node) = instr.operands().node {
                    found.is_counted[node.index()] = true;
                }
                if let Instr::VisitedOnScreen(node) = *instr {
                    on_screen.push(node);
                }
            }
            // Such a node counts whichever one includes it.
            let mut seen = vec![false; self.nodes().len()];
            while let Some(node) = on_screen.pop() {
                if !std::mem::replace(&mut seen[node.index()], true) {
                    found.is_counted[node.index()] = true;
                    on_screen.extend(leading_to(&includes, node).map(|op| self.node_of(op)));
                }
            }
            found
        })
    }
}
