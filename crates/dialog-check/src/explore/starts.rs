//! The nodes at which play can begin, and what one conversation can leave behind for the next.

use dialog_core::{
    Program,
    program::{NodeId, Op, OpId},
    story::NodeKind,
};

use super::analysis::{Analysis, SlotKind};
use crate::{digraph::Digraph, flow::ENTRY_TAG};

#[derive(Clone, Debug, Default)]
pub(super) struct Starts {
    /// Each is tried on a new game.
    pub nodes: Vec<NodeId>,
    /// The nodes that the game may run at any time and any number of times. Those that take arguments cannot be tried.
    repeated: Vec<NodeId>,
}

/// What no search tries: play after an earlier conversation, and calls from the game.
pub(super) struct Untried {
    /// Whether the op may be reached in such a way.
    pub by_op: Vec<bool>,
    /// The first op at which an earlier conversation can make a difference.
    pub carries_over: Option<OpId>,
}

impl Starts {
    pub(super) fn only(node: NodeId) -> Self {
        Self { nodes: vec![node], repeated: Vec::new() }
    }

    /// The story's own start, each node that is tagged as an entry, and each conversation that those do not lead to.
    pub(super) fn of(program: &Program) -> Self {
        let is_conversation = |&node: &NodeId| program.node_kind(node) == NodeKind::Conversation;
        let mut repeated: Vec<_> =
            program.nodes().filter(|&node| program.node_tags(node).any(|tag| tag == ENTRY_TAG)).collect();
        // A conversation that is the start only for being the first is started as any other is.
        repeated.extend(
            program.start().filter(|start| is_conversation(start) && program.node_name(*start) != "Start"),
        );
        let conversations: Vec<_> = program.nodes().filter(is_conversation).collect();
        if !conversations.is_empty() {
            let known = repeated.iter().copied().chain(program.start());
            repeated.extend(without_way_in(program, known.collect(), conversations));
        }
        let can_start =
            |&node: &NodeId| program.node_kind(node).is_place() && program.parameter_count(node) == 0;
        let others =
            repeated.iter().copied().filter(|&node| Some(node) != program.start() && can_start(&node));
        Self { nodes: program.start().into_iter().chain(others).collect(), repeated }
    }

    pub(super) fn untried(&self, analysis: &Analysis) -> Untried {
        let (program, flow) = (analysis.program, &analysis.flow);
        let untried_nodes = self.repeated.iter().copied().filter(|node| !self.nodes.contains(node));
        let mut untried = flow.reachable_from(program, untried_nodes);
        if self.repeated.is_empty() {
            return Untried { by_op: untried, carries_over: None };
        }
        let of_repeated = flow.reachable_from(program, self.repeated.iter().copied());
        let of_start = flow.reachable_from(program, program.start());
        let of_either: Vec<_> = of_repeated.iter().zip(&of_start).map(|(one, other)| one | other).collect();

        let mut first = None;
        for (later, earlier) in [(&of_start, &of_repeated), (&of_repeated, &of_either)] {
            let Some(op) = first_dependence(analysis, later, earlier) else { continue };
            first.get_or_insert(op);
            for (is_untried, is_later) in untried.iter_mut().zip(later) {
                *is_untried |= is_later;
            }
        }
        Untried { by_op: untried, carries_over: first }
    }
}

/// Enough of the `conversations` to lead to all that the `known` nodes do not. Those that nothing leads to come first,
/// and then the first of each loop.
fn without_way_in(program: &Program, known: Vec<NodeId>, mut conversations: Vec<NodeId>) -> Vec<NodeId> {
    let mut edges = Vec::new();
    let mut has_way_in = vec![false; program.nodes().len()];
    for node in program.nodes() {
        for target in
            program.node_ops(node).flat_map(|op| program.targets(op)).filter(|&target| target != node)
        {
            edges.push((node.index() as u32, target.index() as u32));
            has_way_in[target.index()] = true;
        }
    }
    let graph = Digraph::new(has_way_in.len(), edges.into_iter());
    let mut is_reached = graph.reach(known.iter().map(|node| node.index() as u32));
    conversations.sort_by_key(|node| has_way_in[node.index()]);
    conversations.retain(|node| {
        let is_new = !is_reached[node.index()];
        let mut pending = vec![node.index() as u32];
        while let Some(next) = pending.pop() {
            if !std::mem::replace(&mut is_reached[next as usize], true) {
                pending.extend(graph.successors(next));
            }
        }
        is_new
    });
    conversations
}

/// The first of the `later` ops that goes by something which the `earlier` ones can have changed.
fn first_dependence(analysis: &Analysis, later: &[bool], earlier: &[bool]) -> Option<OpId> {
    let program = analysis.program;
    let mut is_written = vec![false; analysis.slots.all().count()];
    for (_, write) in analysis.effects.writes().filter(|(op, _)| earlier[op.index()]) {
        is_written[write.slot.index()] = true;
    }
    let is_changed = |slot| match analysis.slots.kind(slot) {
        SlotKind::Variable(_) if analysis.is_local(slot) => false,
        SlotKind::Variable(_) | SlotKind::Item(_) | SlotKind::Inventory => is_written[slot.index()],
        // Play passes a label without entering its node.
        SlotKind::Visits(node) if let Op::Land { to } = program.op(program.entry(node)) => {
            earlier[to.index()]
        }
        SlotKind::Visits(node) => earlier[program.entry(node).index()],
        SlotKind::Mark(op) => earlier[op.index()],
        SlotKind::Draw | SlotKind::Outside => false,
    };
    for (op, effect) in analysis.effects.iter().filter(|(op, _)| later[op.index()]) {
        let write = effect.write.as_ref().filter(|write| !analysis.overall(write.slot).is_none());
        let mut reads = effect.tests.iter().chain(write.into_iter().flat_map(|write| &write.inputs));
        if reads.any(|read| is_changed(read.slot)) {
            return Some(op);
        }
    }
    None
}
