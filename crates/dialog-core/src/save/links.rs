//! Carries gathered links over edits: those that still exist stay, and those that are new join them.

use ecow::{EcoString, EcoVec};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::nodes::NodeFinder;
use crate::{
    Program, Runner, Value,
    program::{NodeId, Op, OpId, fingerprint::Kind},
    run::state::{Frame, Offer},
};

/// An option or link on offer, or any other op that shows a text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedOffer {
    pub node: EcoString,
    place: u32,
    fingerprint: u32,
    args: EcoVec<Value>,
    enabled: bool,
}

impl SavedOffer {
    pub(super) fn new(program: &Program, offer: &Offer) -> Self {
        let node = program.node_of(offer.op);
        let (place, fingerprint) = (offer.op.0 - program.entry(node).0, program.fingerprint(offer.op));
        Self {
            node: program.node_name(node).into(),
            place,
            fingerprint,
            args: offer.args.clone(),
            enabled: offer.enabled,
        }
    }

    /// The op with the same words: at its old place, else nearest to it in its node or in `home`, else the only
    /// one in the story.
    pub(super) fn restore(&self, finder: &NodeFinder<'_>, home: Option<NodeId>) -> Option<Offer> {
        let program = finder.program;
        let is_same = |op: &OpId| program.fingerprint(*op) == self.fingerprint;
        let in_node = |node: NodeId| {
            let nearest = || {
                program
                    .node_ops(node)
                    .enumerate()
                    .filter(|(_, op)| is_same(op))
                    .min_by_key(|(at, _)| at.abs_diff(self.place as usize))
            };
            program.node_ops(node).nth(self.place as usize).filter(is_same).or_else(|| Some(nearest()?.1))
        };
        let only = || Some(program.ops_like(self.fingerprint)).filter(|ops| ops.len() == 1)?.next();
        // A link that has left its node is no longer one of that node's links.
        let may_move =
            !Kind::Link.has(self.fingerprint) || home.is_none() || program.node(&self.node).is_none();
        let op = program
            .node(&self.node)
            .and_then(in_node)
            .or_else(|| in_node(home?))
            .or_else(|| only().filter(|_| may_move))?;
        program.text_of(op).map(|_| Offer { op, args: self.args.clone(), enabled: self.enabled })
    }
}

/// The fingerprints of the links that a frame has had the chance to gather.
pub(super) fn known_links(program: &Program, frame: &Frame) -> Vec<u32> {
    let home = program.node_of(frame.at);
    let (mut known, mut seen) = (Vec::new(), HashSet::default());
    let mut pending = Vec::from_iter(Some(program.entry(home).index()..frame.at.index()));
    while let Some(ops) = pending.pop() {
        for op in ops.map(OpId::at) {
            match program.op(op) {
                Op::Link { .. } => known.push(program.fingerprint(op)),
                Op::Include { node } if seen.insert(node) => pending.push(program.node_range(node)),
                _ => {}
            }
        }
    }
    known
}

/// Adds the links that now stand between the start of a frame's node and its position, were not `known`, and
/// whose conditions hold. `scratch` evaluates those, and is of no use afterwards.
pub(super) fn gather_new_links(scratch: &mut Runner, frame: &mut Frame, known: &[u32]) {
    let program = scratch.program.clone();
    let known: HashSet<u32> = known.iter().copied().collect();
    scratch.state.cursor.frame = frame.clone();
    let mut host = ();
    let mut machine = scratch.machine(&mut host);
    let mut seen = HashSet::default();
    let mut pending = vec![(program.entry(program.node_of(frame.at)), frame.at)];
    while let Some((at, end)) = pending.pop() {
        if at >= end {
            continue;
        }
        // A branch that holds the position is the branch that play took.
        let towards_end = |to: OpId| if to > at && to <= end { to } else { at.next() };
        let next = match program.op(at) {
            Op::Unless { condition, to } if !machine.value(condition).is_ok_and(|it| it.is_true()) => {
                towards_end(to)
            }
            Op::Jump { to } | Op::Menu { after: to } | Op::Once { after: to } => towards_end(to),
            Op::Link { choice, after } => {
                if !known.contains(&program.fingerprint(at))
                    && let Ok(Some(link)) = machine.offer(at, choice)
                {
                    let later = frame
                        .links
                        .iter()
                        .position(|it| it.op > at && program.node_of(it.op) == program.node_of(at));
                    frame.links.insert(later.unwrap_or(frame.links.len()), link);
                }
                towards_end(after)
            }
            _ => at.next(),
        };
        pending.push((next, end));
        if let Op::Include { node } = program.op(at)
            && seen.insert(node)
        {
            pending.push((program.entry(node), OpId::at(program.node_range(node).end - 1)));
        }
    }
}
