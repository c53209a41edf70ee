//! The trees of today's nodes, with what was split off or extracted from them put back in its place.
//!
//! If `Inn` once had three lines, and now calls a new node `Bar` that has the second, then its tree has all three.
//! The second is reached by a [`Hop`], from which the call stack of a save is rebuilt.

use foldhash::{HashMap, HashSet};

use super::forest::{Forest, has_content};
use crate::program::{
    NodeId, OpId, Program,
    fingerprint::{self, Kind},
    outline::{DEEPEST, Step},
};

/// How many nodes are read to judge whether one is a part of another.
const NODES_TO_JUDGE: usize = 64;

pub(super) struct Today<'a> {
    program: &'a Program,
    pub forest: Forest<'a>,
    /// For each entry of the forest.
    pub origins: Vec<Origin>,
    pub hops: Vec<Hop>,
}

/// Where an entry is in the program.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub step: Step,
    /// The innermost hop on the way to it.
    pub hop: Option<usize>,
}

/// A goto, call or include that leads to a part of an old node.
#[derive(Clone, Copy)]
pub(super) struct Hop {
    pub op: OpId,
    pub part: NodeId,
    /// The hop on the way to this one.
    pub outer: Option<usize>,
    /// The entry that the part's steps are directly inside.
    pub parent: usize,
    /// The first of those steps.
    pub first: usize,
}

/// The steps that a node had and no longer has itself, which are sought in the new nodes that it leads to.
struct Lost<'a> {
    counts: HashMap<u32, usize>,
    is_new: &'a dyn Fn(NodeId) -> bool,
    /// The parts that have been put back although they have no steps but jumps to others.
    passed_through: HashSet<NodeId>,
}

impl<'a> Today<'a> {
    pub(super) fn new(program: &'a Program) -> Self {
        Self { program, forest: Forest::default(), origins: Vec::new(), hops: Vec::new() }
    }

    /// Adds the tree of a node that had steps with the `old` fingerprints, and returns its root.
    pub(super) fn add(&mut self, node: NodeId, old: &[u32], is_new: &dyn Fn(NodeId) -> bool) -> usize {
        let program = self.program;
        let mut lost = Lost { counts: HashMap::default(), is_new, passed_through: HashSet::default() };
        for &fingerprint in old {
            *lost.counts.entry(fingerprint).or_default() += 1;
        }
        lost.found_in(program, node);

        let entry = program.entry(node);
        let end = program.end_of(node);
        let root = self.forest.open(Kind::Return as u32, "", None);
        let step = Step { fingerprint: Kind::Return as u32, end: 0, op: entry, body: entry, after: end };
        self.origins.push(Origin { step, hop: None });
        self.add_steps(node, 0..program.outline(node).len(), root, None, &mut lost, 0);
        self.forest.close(root);
        root
    }

    fn add_steps(
        &mut self,
        node: NodeId,
        steps: std::ops::Range<usize>,
        parent: usize,
        hop: Option<usize>,
        lost: &mut Lost<'_>,
        depth: usize,
    ) {
        let program = self.program;
        let outline = program.outline(node);
        let mut number = steps.start;
        while number < steps.end {
            let step = outline[number];
            let op = program.op(step.op);
            let target = op
                .target()
                .filter(|&target| depth < DEEPEST && target != node && (op.is_goto() || op.is_call()));
            if let Some(part) = target.filter(|&target| {
                (lost.is_new)(target) && self.may_hop(step.op, target) && lost.take_part(program, target)
            }) {
                self.hops.push(Hop { op: step.op, part, outer: hop, parent, first: self.origins.len() });
                let inner = Some(self.hops.len() - 1);
                self.add_steps(part, 0..program.outline(part).len(), parent, inner, lost, depth + 1);
            } else {
                let entry =
                    self.forest.open(step.fingerprint, program.words_of(outline, number), Some(parent));
                self.origins.push(Origin { step, hop });
                self.add_steps(node, number + 1..step.end, entry, hop, lost, depth + 1);
                self.forest.close(entry);
            }
            number = step.end;
        }
    }

    /// Several gotos in one node that lead to the same part are where its ways join, which is after the last.
    fn may_hop(&self, jump: OpId, part: NodeId) -> bool {
        let program = self.program;
        let end = program.end_of(program.node_of(jump));
        let is_later_goto = |other| jump < other && other < end && program.op(other).is_goto();
        !program.op(jump).is_goto() || !program.jumps_to(part).any(is_later_goto)
    }

    /// The ops that lead from a tree's node through a hop, outermost first.
    pub(super) fn path(&self, hop: Option<usize>) -> Vec<OpId> {
        let inward = std::iter::successors(hop, |&hop| self.hops[hop].outer);
        let mut ops: Vec<_> = inward.map(|hop| self.hops[hop].op).collect();
        ops.reverse();
        ops
    }

    /// The node that an entry is written in.
    pub(super) fn node_of(&self, entry: usize) -> NodeId {
        self.program.node_of(self.origins[entry].step.op)
    }
}

impl Lost<'_> {
    /// Strikes a node's own steps off the list, and returns how many were on it.
    fn found_in(&mut self, program: &Program, node: NodeId) -> usize {
        let mut found = 0;
        for step in program.outline(node) {
            if let Some(count @ 1..) = self.counts.get_mut(&step.fingerprint) {
                *count -= 1;
                found += 1;
            }
        }
        found
    }

    /// Whether a new node is a part of the old one: a third of it is lost steps. If so, they are found.
    fn take_part(&mut self, program: &Program, node: NodeId) -> bool {
        if self.passed_through.contains(&node) {
            return false;
        }
        if self.share_in(program, node, &mut HashSet::default()).is_none() {
            return false;
        }
        if self.found_in(program, node) == 0 {
            self.passed_through.insert(node);
        }
        true
    }

    /// How many lost steps a node has with the parts that it leads to, and how many steps in all. `None` unless
    /// that is a third.
    fn share_in(
        &self,
        program: &Program,
        node: NodeId,
        read: &mut HashSet<NodeId>,
    ) -> Option<(usize, usize)> {
        if read.len() >= NODES_TO_JUDGE || !read.insert(node) {
            return None;
        }
        let mut lost = 0;
        let mut all = 0;
        for step in program.outline(node).iter().filter(|step| has_content(step.fingerprint)) {
            if self.counts.get(&step.fingerprint).is_some_and(|&count| count > 0) {
                lost += 1;
                all += 1;
                continue;
            }
            let next = program.op(step.op).target().filter(|&next| (self.is_new)(next));
            match next.and_then(|next| self.share_in(program, next, read)) {
                Some((lost_there, all_there)) => {
                    lost += lost_there;
                    all += all_there;
                }
                // A jump may be an old one whose target has another name.
                None => all += usize::from(!fingerprint::is_jump(step.fingerprint)),
            }
        }
        (lost > 0 && lost * 3 >= all).then_some((lost, all))
    }
}
