//! Where play can go, judged by the script alone: every condition may hold, and may not.

use dialog_core::{
    Declarations, Story,
    story::{Choice, ExprKind, Node, NodeKind, Rounds, Statement, StatementKind, Stop, Way},
};
use foldhash::HashMap;

use crate::{
    digraph::Digraph,
    exits::{ExitKind, Exits},
    sentences::is_joint,
};

/// The tag of a node that the game starts by name.
pub(crate) const ENTRY_TAG: &str = "entry";
/// Passages with one of these tags need no way in: the game starts them, or they are the writer's notes.
const SELF_STANDING_TAGS: [&str; 2] = [ENTRY_TAG, "Twine.private"];

/// How the nodes of a story lead to one another. A node is known by its position in the story.
pub(crate) struct NodeFlow<'a> {
    pub nodes: &'a [Node],
    pub start: Option<usize>,
    pub exits: Exits<'a>,
    by_name: HashMap<&'a str, usize>,
    /// Whether a header or footer may give every passage a way on.
    margins_lead_on: bool,
    /// Leads from each node to those that lead to it.
    sources: Digraph,
    is_reached: Vec<bool>,
    /// Whether a node can run with no caller to return to.
    is_outermost: Vec<bool>,
    /// Whether an `<<end>>` can come before a call of the node returns.
    may_end: Vec<bool>,
    /// Whether an include of the node can lend a link or jump away.
    may_lead_on: Vec<bool>,
}

/// A way from one node to another.
struct Exit<'a> {
    from: u32,
    to: u32,
    kind: ExitKind<'a>,
}

impl<'a> NodeFlow<'a> {
    pub(crate) fn new(story: &'a Story, declarations: &Declarations) -> Self {
        let nodes = story.nodes.as_slice();
        let count = nodes.len();
        let by_name: HashMap<_, _> =
            nodes.iter().enumerate().rev().map(|(index, node)| (node.name.as_str(), index)).collect();
        let start = story.start_node().and_then(|node| by_name.get(node.name.as_str()).copied());

        let finder = Exits::new(story, declarations);
        let mut exits = Vec::new();
        let mut with_end = Vec::new();
        for (from, node) in (0..).zip(nodes) {
            node.walk(|statement| {
                finder.each(from as usize, statement, |kind, name| {
                    if let Some(&to) = by_name.get(name) {
                        exits.push(Exit { from, to: to as u32, kind });
                    }
                });
                if matches!(statement.kind, StatementKind::End) {
                    with_end.push(from);
                }
            });
        }
        let edges = |is_kept: fn(ExitKind) -> bool| -> Vec<_> {
            exits.iter().filter(|exit| is_kept(exit.kind)).map(|exit| (exit.from, exit.to)).collect()
        };
        let all = edges(|_| true);
        let gotos = edges(|kind| kind == ExitKind::Goto);
        let includes = edges(|kind| kind == ExitKind::Include);

        let first = start.map(|start| start as u32);
        let is_margin = |node: &Node| matches!(node.kind, NodeKind::Header | NodeKind::Footer);
        let margins = (0..count as u32).filter(|&node| is_margin(&nodes[node as usize]));
        let standing_alone = (0..).zip(nodes).filter(|(_, node)| stands_alone(node)).map(|(index, _)| index);
        let is_reached = Digraph::new(count, all.iter().copied()).reach(standing_alone.chain(first));

        let runs_uncalled =
            Digraph::new(count, gotos.iter().chain(&includes).copied()).reach(margins.clone().chain(first));
        let mut is_outermost: Vec<_> = (0..count).map(|node| Some(node) == start).collect();
        for &(from, to) in &gotos {
            is_outermost[to as usize] |= runs_uncalled[from as usize];
        }

        let sources = Digraph::reversed(count, &all);
        let may_end = sources.reach(with_end);
        let may_lead_on = Digraph::reversed(count, &includes).reach(gotos.iter().map(|&(from, _)| from));
        let margins_lead_on = margins.into_iter().any(|margin| may_lead_on[margin as usize]);
        Self {
            nodes,
            start,
            exits: finder,
            margins_lead_on,
            by_name,
            sources,
            is_reached,
            is_outermost,
            may_end,
            may_lead_on,
        }
    }

    /// The first other node that leads to this one.
    pub(crate) fn way_in(&self, node: usize) -> Option<&'a Node> {
        let from = self.sources.successors(node as u32).iter().find(|&&from| from as usize != node)?;
        Some(&self.nodes[*from as usize])
    }

    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    /// Whether no play gets to a node. A story whose start is missing, and the second node of a name, have
    /// errors that say more.
    pub(crate) fn is_unreachable(&self, node: usize) -> bool {
        let Node { kind, body, span, .. } = &self.nodes[node];
        // What stands above an Ezlang script's first label, or between two, is a node that nobody wrote.
        let is_filler = *kind == NodeKind::Script
            && body.iter().all(|it| {
                it.kind.is_jump() || matches!(&it.kind, StatementKind::Command { name, .. } if name == "mode")
            });
        // A knot with no lines of its own only groups its stitches.
        let is_heading =
            *kind == NodeKind::Knot && body.iter().all(|it| it.kind.is_jump() && it.span == *span);
        self.start.is_some()
            && !self.is_reached[node]
            && !is_filler
            && !is_heading
            && self.find(&self.nodes[node].name) == Some(node)
    }

    /// Whether the story can end in a node.
    pub(crate) fn is_ending(&self, node: usize) -> bool {
        let stops = [StatementKind::Leave, StatementKind::Stop { stop: Stop::Done }];
        let leaves = || self.is_outermost[node] && stops.iter().any(|stop| has(&self.nodes[node], stop));
        has(&self.nodes[node], &StatementKind::End) || leaves() || self.runs_out(node)
    }

    /// Whether play can come to the bottom of a node with no link to follow and no caller to return to.
    pub(crate) fn runs_out(&self, node: usize) -> bool {
        let body = &self.nodes[node].body;
        // Each way through a knot says how it stops.
        let is_knot = self.nodes[node].kind == NodeKind::Knot;
        if is_knot || !self.is_outermost[node] || self.margins_lead_on || leads_on(body) {
            return false;
        }
        // Two ways on that depend on conditions may cover every case between them. Only playing can tell.
        let written = body.iter().filter(|statement| !is_joint(statement));
        let mut ways_on: usize = written.rev().map_while(guarded_jumps).sum();
        let mut may_leave = false;
        self.nodes[node].walk(|statement| {
            ways_on += usize::from(matches!(&statement.kind, StatementKind::Link(link) if !link.stays));
            // A loop may make any number of them.
            if let StatementKind::Loop(rounds) = &statement.kind {
                may_leave |= matches!(rounds.rounds, Rounds::While { condition: None, .. });
                statement.walk(&mut |inner| may_leave |= inner.kind.way() == Some(Way::Goto));
            }
            self.exits.each(node, statement, |kind, name| {
                let target = self.find(name);
                may_leave |= match kind {
                    // Those have been counted.
                    ExitKind::Goto => false,
                    ExitKind::Call => target.is_none_or(|it| self.may_end[it]),
                    ExitKind::Include => target.is_none_or(|it| self.may_end[it] || self.may_lead_on[it]),
                    ExitKind::Command(_) => target.is_some(),
                };
            });
        });
        ways_on < 2 && !may_leave
    }
}

pub(crate) fn has(node: &Node, kind: &StatementKind) -> bool {
    let mut found = false;
    node.walk(|statement| found |= statement.kind == *kind);
    found
}

fn stands_alone(node: &Node) -> bool {
    node.kind.is_special()
        || node.kind == NodeKind::Conversation
        || node.tags.iter().any(|tag| SELF_STANDING_TAGS.contains(&tag.as_str()))
}

/// Whether play never goes on to the statement after this one.
pub(crate) fn always_jumps(statement: &Statement) -> bool {
    always_runs(statement, StatementKind::is_jump)
}

/// Whether every way through a block jumps away or gathers a link that can be followed.
fn leads_on(block: &[Statement]) -> bool {
    let is_way_on = |kind: &StatementKind| match kind {
        StatementKind::Link(link) if link.stays => leads_on(&link.body),
        StatementKind::Link(link) => link.is_always_open() || leads_back(link),
        other => other.is_jump(),
    };
    block.iter().any(|statement| always_runs(statement, is_way_on))
}

/// Whether a link goes to the passage before, which only the first passage lacks.
fn leads_back(link: &Choice) -> bool {
    let Some(StatementKind::Jump(jump)) = link.body.last().map(|last| &last.kind) else { return false };
    matches!(&jump.name.kind, ExprKind::Call(name, _) if name == "previous")
}

/// Whether every way through a statement runs one that is sought.
fn always_runs(statement: &Statement, is_sought: fn(&StatementKind) -> bool) -> bool {
    let has_one = |block: &[Statement]| block.iter().any(|it| always_runs(it, is_sought));
    match &statement.kind {
        StatementKind::If { branches } => {
            branches.iter().any(|branch| branch.condition.is_none())
                && branches.iter().all(|it| has_one(&it.body))
        }
        StatementKind::Vary { alternatives, .. } => {
            !alternatives.is_empty() && alternatives.iter().all(|body| has_one(body))
        }
        StatementKind::Menu { body } => {
            body.iter().any(|it| matches!(&it.kind, StatementKind::Option(option) if option.is_always_open()))
                && options(body).iter().all(|option| has_one(&option.body))
        }
        StatementKind::Silently { body } => has_one(body),
        // Play can go past each of these without running a body.
        StatementKind::Once { .. }
        | StatementKind::Option(_)
        | StatementKind::Link(_)
        | StatementKind::Line { .. }
        | StatementKind::Glue(_)
        | StatementKind::Offers { .. }
        | StatementKind::Quote(_)
        | StatementKind::Divert(_)
        | StatementKind::Joint { .. }
        | StatementKind::Label(_)
        | StatementKind::Visit(_)
        | StatementKind::Stop { .. }
        | StatementKind::EndTunnel
        | StatementKind::Unglue
        | StatementKind::Break
        | StatementKind::Set(_)
        | StatementKind::Unset { .. }
        | StatementKind::Input(_)
        | StatementKind::Goto(_)
        | StatementKind::Call(_)
        | StatementKind::Include(_)
        | StatementKind::Evaluate { .. }
        | StatementKind::Loop(_)
        | StatementKind::LeaveLoop
        | StatementKind::ContinueLoop
        | StatementKind::When { .. }
        | StatementKind::Jump(_)
        | StatementKind::Widget(_)
        | StatementKind::LeaveWith { .. }
        | StatementKind::Again
        | StatementKind::Leave
        | StatementKind::End
        | StatementKind::Give(_)
        | StatementKind::Take(_)
        | StatementKind::Command { .. }
        | StatementKind::FreeCommand { .. } => is_sought(&statement.kind),
    }
}

/// How many of a statement's branches or options jump away, if each of them leads on.
fn guarded_jumps(statement: &Statement) -> Option<usize> {
    let jumps = |block: &[Statement]| block.iter().any(always_jumps);
    if let StatementKind::If { branches } = &statement.kind
        && branches.iter().all(|branch| leads_on(&branch.body))
    {
        return Some(branches.iter().filter(|branch| jumps(&branch.body)).count());
    }
    let StatementKind::Menu { body } = &statement.kind else { return None };
    let options = options(body);
    let lasting = options.iter().filter(|option| !option.once && jumps(&option.body)).count();
    options.iter().all(|option| leads_on(&option.body)).then_some(lasting)
}

/// The options of a menu, those inside its `if`s included.
fn options(menu: &[Statement]) -> Vec<&Choice> {
    let mut found = Vec::new();
    for statement in menu {
        if let StatementKind::Option(option) = &statement.kind {
            found.push(&**option);
        } else {
            statement.blocks(|block| found.extend(options(block)));
        }
    }
    found
}
