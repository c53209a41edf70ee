//! Where play can go from each op, whatever the state.

use dialog_core::{
    Program,
    program::{Instr, NodeId, Op, OpId},
    story::{DivertKind, Way},
};

use crate::digraph::Digraph;

pub(crate) struct OpFlow {
    /// Every op's address, by index.
    pub ops: Vec<OpId>,
    nodes: Vec<NodeId>,
    /// A vertex for each op, then one for each node's links. A link's body follows the end of the node, not the
    /// link, since what lies between them runs first. A call leads both into its node and past it.
    pub graph: Digraph,
    /// By op: whether it can run while another node waits for it to return, while options wait, or before the story starts.
    pub is_called: Vec<bool>,
    /// By op: whether it can run more than once.
    pub repeats: Vec<bool>,
    /// Leads from each node to those that include it.
    includers: Digraph,
    /// The same, and from each widget to those that call it.
    hosts: Digraph,
    /// By node: whether it, or one that it calls or includes, asks for `previous()`.
    pub asks_previous: Vec<bool>,
    /// Whether any does.
    pub has_previous: bool,
    /// Whether a tunnel can return to another place than where it was entered.
    pub has_onward: bool,
}

impl OpFlow {
    pub(crate) fn new(program: &Program) -> Self {
        let nodes: Vec<_> = program.nodes().collect();
        let ops: Vec<_> = program.op_ids().collect();
        let mut edges = Edges {
            program,
            ops: Vec::new(),
            includes: Vec::new(),
            calls: Vec::new(),
            rejoins: Vec::new(),
            with_options_waiting: Vec::new(),
        };
        for &node in &nodes {
            edges.add_node(node);
        }
        let includers = Digraph::reversed(nodes.len(), &edges.includes);
        // Such a link may have been lent to any node that includes its own.
        for &rejoin in &edges.rejoins {
            for home in includers.nearest_first([program.node_of(rejoin).index() as u32]) {
                edges.ops.push((vertex(rejoin), vertex(program.end_of(nodes[home as usize]))));
            }
        }
        let graph = Digraph::new(ops.len() + nodes.len(), edges.ops.iter().copied());

        let calls_widget = |&(_, to): &(u32, u32)| !program.node_kind(nodes[to as usize]).is_place();
        let hosting: Vec<_> =
            edges.calls.iter().copied().filter(calls_widget).chain(edges.includes.iter().copied()).collect();
        let hosts = Digraph::reversed(nodes.len(), &hosting);
        let asking = ops.iter().filter(|&&op| program.instrs(op).any(|instr| instr == Instr::Previous));
        let asks_previous = Digraph::reversed(nodes.len(), &[&edges.calls[..], &edges.includes].concat())
            .reach(asking.map(|&op| program.node_of(op).index() as u32));

        let called =
            program.init_nodes().iter().chain(edges.calls.iter().map(|&(_, to)| &nodes[to as usize]));
        let entries =
            called.map(|&node| program.entry(node)).chain(edges.with_options_waiting.iter().copied());
        let mut is_called = graph.reach(entries.map(vertex));
        // A `goto` in an included node leaves the includer too, so what it leads to is not waited for.
        for &node in &nodes {
            if !includers.successors(node.index() as u32).is_empty() {
                for op in program.node_ops(node) {
                    is_called[op.index()] = true;
                }
            }
        }

        let mut repeats = is_called.clone();
        graph.components(0..graph.len() as u32, |members| {
            let is_loop = members.len() > 1;
            for &member in members {
                repeats[member as usize] |= is_loop;
            }
        });
        Self {
            ops,
            nodes,
            graph,
            is_called,
            repeats,
            includers,
            hosts,
            has_onward: program.ops().iter().any(|op| op.divert_kind() == Some(DivertKind::Onward)),
            has_previous: asks_previous.contains(&true),
            asks_previous,
        }
    }

    /// Whether something includes the node.
    pub(crate) fn is_included(&self, node: NodeId) -> bool {
        !self.includers.successors(node.index() as u32).is_empty()
    }

    /// The nodes that may be the passage on screen while a node runs: itself, and all that it runs as a part of.
    pub(crate) fn on_screen_with(&self, node: NodeId) -> Vec<NodeId> {
        let found = self.hosts.nearest_first([node.index() as u32]);
        found.into_iter().map(|index| self.nodes[index as usize]).collect()
    }

    /// By op: whether any path leads to it from the top of these nodes, whatever the conditions on the way.
    pub(crate) fn reachable_from(
        &self,
        program: &Program,
        nodes: impl IntoIterator<Item = NodeId>,
    ) -> Vec<bool> {
        self.graph.reach(nodes.into_iter().map(|node| vertex(program.entry(node))))
    }
}

/// The edges of an [`OpFlow`], as they are gathered.
struct Edges<'p> {
    program: &'p Program,
    ops: Vec<(u32, u32)>,
    /// From a node to one that it includes.
    includes: Vec<(u32, u32)>,
    /// The same for calls.
    calls: Vec<(u32, u32)>,
    /// The ends of the links that stay.
    rejoins: Vec<OpId>,
    /// The ops at which play may go on while options wait for it to stop.
    with_options_waiting: Vec<OpId>,
}

impl Edges<'_> {
    fn add_node(&mut self, node: NodeId) {
        let program = self.program;
        let links_of = |node: NodeId| (program.ops().len() + node.index()) as u32;
        // The bodies of the options of the menu that is being gathered.
        let mut bodies = Vec::new();
        for op in program.node_ops(node) {
            let from = vertex(op);
            match program.op(op) {
                Op::Link { choice: link, after } => {
                    self.ops.push((from, vertex(after)));
                    self.ops.push((links_of(node), vertex(program.choice(link).body)));
                    continue;
                }
                Op::Offer { choice: option } => bodies.push(vertex(program.choice(option).body)),
                Op::Menu { defers, .. } => {
                    self.ops.extend(bodies.drain(..).map(|body| (from, body)));
                    if defers && !matches!(program.op(op.next()), Op::Stop(_)) {
                        self.with_options_waiting.push(op.next());
                    } else if defers {
                        self.ops.push((from, vertex(op.next())));
                        continue;
                    }
                }
                Op::Divert { kind, .. } | Op::DivertTo { kind, .. } if kind.way() == Way::Call => {
                    self.calls.extend(
                        program.targets(op).map(|called| (node.index() as u32, called.index() as u32)),
                    );
                    // A thread or a tunnel may come back with options that it has offered.
                    if program.targets(op).any(|called| program.node_kind(called).is_place()) {
                        self.with_options_waiting.push(op.next());
                    }
                }
                Op::Rejoin => self.rejoins.push(op),
                Op::Return => self.ops.push((from, links_of(node))),
                Op::Call { .. } | Op::Enter { way: Way::Call, .. } => {
                    self.calls.extend(
                        program.targets(op).map(|called| (node.index() as u32, called.index() as u32)),
                    );
                }
                Op::Include { .. } | Op::Enter { way: Way::Include, .. } => {
                    for included in program.targets(op) {
                        self.includes.push((node.index() as u32, included.index() as u32));
                        self.ops.push((links_of(node), links_of(included)));
                    }
                }
                // These lead only to their successors.
                Op::Narrate { .. }
                | Op::Say { .. }
                | Op::Glue(_)
                | Op::Joint(_)
                | Op::Quote { .. }
                | Op::Divert { .. }
                | Op::DivertTo { .. }
                | Op::Visit { .. }
                | Op::Land { .. }
                | Op::Stop(_)
                | Op::EndTunnel
                | Op::Unglue
                | Op::Break
                | Op::Gather
                | Op::Set { .. }
                | Op::Input { .. }
                | Op::Unless { .. }
                | Op::Jump { .. }
                | Op::Once { .. }
                | Op::Vary { .. }
                | Op::Goto { .. }
                | Op::Enter { way: Way::Goto, .. }
                | Op::Items { .. }
                | Op::Command { .. }
                | Op::Leave
                | Op::End => {}
            }
            self.ops.extend(program.successors(op).map(|to| (from, vertex(to))));
        }
    }
}

fn vertex(op: OpId) -> u32 {
    op.index() as u32
}
