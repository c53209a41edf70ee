//! A play-tester that needs no scripts: it plays every route through the real runner.
//!
//! ```
//! use dialog_check::explore::Explorer;
//! use dialog_core::{Declarations, parse_twee};
//!
//! let script = ":: Start\n[[Cell]] [[Free]]\n:: Cell\n[[Wait->Cell]]\n:: Free\nOut.";
//! let report = Explorer::new(parse_twee(script).compile(&Declarations::default())?).run();
//! assert!(report.is_complete());
//! assert_eq!(report.endings[0].node, "Free");
//! assert_eq!(report.traps[0].place.node, "Cell");
//! assert_eq!(report.traps[0].route.arguments(), ["--choose", "1"]);
//! # Ok::<(), dialog_core::Diagnostics>(())
//! ```
//!
//! It works in three steps.
//!
//! 1. An analysis finds, for each op, which values the rest of play can depend on.
//! 2. A search plays every option and draw, and merges the states that agree on those values. All that it finds
//!    has really happened. If it leaves nothing untried, all that it does not find is impossible.
//! 3. Otherwise the same search runs on a looser story, in which a coin decides what could not be followed. What
//!    is impossible even there is proven, and the rest stays undecided.

mod analysis;
mod loosen;
mod proof;
mod report;
mod route;
mod search;
mod starts;
mod traps;

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use dialog_core::{
    Program,
    program::{NodeId, Op, Scope},
    story::{Node, NodeKind, Way},
};
use foldhash::HashSet;

use self::{
    analysis::SlotKind,
    proof::Proof,
    search::{Budget, GapKind, Record, Search},
    starts::Starts,
    traps::ReplayEnd,
};
pub use self::{
    report::{Coverage, Ending, Gap, PlayError, Progress, Report, Trap, Unreached},
    route::Route,
};
use crate::digraph::Digraph;

/// Plays a story in every way that it can within a budget.
#[derive(Clone, Debug)]
#[must_use]
pub struct Explorer {
    program: Arc<Program>,
    starts: Starts,
    time: Duration,
    bytes: usize,
}

impl Explorer {
    /// How long it takes at most, unless told otherwise.
    pub const TIME: Duration = Duration::from_secs(20);
    /// About how many bytes it uses at most, unless told otherwise.
    pub const MEMORY: usize = 1 << 30;

    /// An explorer that begins where the story does, and at each node that the game starts by name.
    pub fn new(program: impl Into<Arc<Program>>) -> Self {
        let program: Arc<Program> = program.into();
        Self { starts: Starts::of(&program), program, time: Self::TIME, bytes: Self::MEMORY }
    }

    /// Begins at this node alone.
    pub fn start(self, node: NodeId) -> Self {
        Self { starts: Starts::only(node), ..self }
    }

    /// Stops after about this long. The last quarter is kept for proofs.
    pub fn time(self, time: Duration) -> Self {
        // A century is as good as for ever, and no clock overflows on it.
        Self { time: time.min(Duration::from_secs(100 * 365 * 24 * 3600)), ..self }
    }

    /// Stops when its states take about this many bytes.
    pub fn memory(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// Plays the story.
    pub fn run(&self) -> Report {
        self.run_with(|_| {})
    }

    /// As [`run`](Self::run), and calls `progress` often.
    pub fn run_with(&self, mut progress: impl FnMut(Progress)) -> Report {
        let budget = Budget { deadline: Instant::now() + self.time, bytes: self.bytes };
        let mut search = Search::new(&self.program, &self.starts.nodes);
        let mut tell = |record: &Record, is_proving| {
            progress(Progress { states: record.states.len(), reached: record.shown, is_proving });
        };
        let for_play = Budget { deadline: budget.deadline - self.time / 4, ..budget };
        let spent = search.run(for_play, &mut |record| tell(record, false));
        search.stop();

        let mut proof = Proof::new(&self.program, &self.starts.nodes, &search);
        let left = Budget { bytes: budget.bytes.saturating_sub(search.record.bytes()), ..budget };
        proof.extend(spent.is_some(), left, &mut || tell(&search.record, true));
        let Proof { mut is_possible, traps, .. } = proof;
        let (is_untried, carries_over) = self.starts.untried(search.analysis());
        for (is_possible, is_untried) in is_possible.iter_mut().zip(is_untried) {
            *is_possible |= is_untried;
        }

        let mut report = Report {
            states: search.record.states.len(),
            gaps: self.gaps(&search, spent),
            ..Report::default()
        };
        report.gaps.extend(carries_over.map(|op| Gap::Order(self.program.place(op))));
        self.add_coverage(&mut report, &search, &is_possible);
        self.add_findings(&mut report, &mut search.record, traps);
        report
    }

    fn gaps(&self, search: &Search, spent: Option<Gap>) -> Vec<Gap> {
        let program = &self.program;
        let mut gaps = Vec::from_iter(spent);
        for slot in search.value_counts.endless() {
            match as_written(program, search.analysis().slots.kind(slot)) {
                Some(name) => gaps.push(Gap::Endless(name)),
                None if gaps.contains(&Gap::EndlessUnnamed) => {}
                None => gaps.push(Gap::EndlessUnnamed),
            }
        }
        for &(kind, op) in &search.record.gaps {
            gaps.push(match kind {
                GapKind::Unknown => Gap::Unknown(program.place(op)),
                GapKind::Draw => Gap::Draw(program.place(op)),
                GapKind::Limit => Gap::Limit(program.place(op)),
            });
        }
        gaps
    }

    fn add_coverage(&self, report: &mut Report, search: &Search, is_possible: &[bool]) {
        let program = &self.program;
        let init: HashSet<_> = program.init_nodes().iter().collect();
        let is_for_loading = nodes_for_loading(program);
        for node in program.nodes().filter(|&node| {
            !init.contains(&node) && !matches!(program.node_kind(node), NodeKind::Hidden | NodeKind::Label)
        }) {
            if is_for_loading[node.index()] && !search.has_run(program.entry(node)) {
                continue;
            }
            // A node can be entered at a label.
            report.nodes.count(program.node_ops(node).any(|op| search.has_run(op)));
            // A function's line is reached too if it is only ever shown inside another.
            let quotes = program
                .node_ops(node)
                .filter(|&op| matches!(program.op(op), Op::Quote { .. }) && search.has_run(op));
            let quoted: HashSet<_> = quotes.map(|op| program.text_of(op).map(|it| program.key(it))).collect();
            for op in program.node_ops(node).filter(|&op| program.is_seen(op)) {
                let is_option = program.op(op).operands().choice.is_some();
                let is_reached =
                    search.has_reached(op) || quoted.contains(&program.text_of(op).map(|it| program.key(it)));
                let coverage = if is_option { &mut report.options } else { &mut report.lines };
                coverage.count(is_reached);
                if !is_reached {
                    report.unreached.push(Unreached { op, is_option, is_proven: !is_possible[op.index()] });
                }
            }
        }
    }

    fn add_findings(&self, report: &mut Report, record: &mut Record, traps: Vec<ReplayEnd>) {
        let program = &self.program;
        for (node, route) in record.endings() {
            report.endings.push(Ending { node: program.node_name(node).into(), route });
        }
        for (error, route) in record.errors() {
            report.errors.push(PlayError { error, route });
        }
        let mut nodes_with_traps = HashSet::default();
        for end in traps {
            match end {
                ReplayEnd::Stopped(_, op, route) => {
                    if nodes_with_traps.insert(program.node_of(op)) {
                        report.traps.push(Trap { place: program.place(op), route });
                    }
                }
                ReplayEnd::Failed(error, route) => {
                    if record.note_error(&error) {
                        report.errors.push(PlayError { error, route });
                    }
                }
                ReplayEnd::Ended => {}
            }
        }
    }
}

/// How a script asks for a slot's value, if it can.
fn as_written(program: &Program, kind: SlotKind<'_>) -> Option<String> {
    match kind {
        SlotKind::Variable(id) => {
            let variable = program.variable_info(id);
            let sigil = if let Scope::Local(_) = variable.scope { '_' } else { '$' };
            (!variable.is_hidden()).then(|| format!("{sigil}{}", variable.name))
        }
        SlotKind::Item(name) => Some(format!("count({name:?})")),
        SlotKind::Visits(node) => {
            let name = program.node_name(node);
            Node::parent_of_unnamed(name).is_none().then(|| format!("visited({name:?})"))
        }
        SlotKind::Inventory => Some("count(…)".into()),
        SlotKind::Draw | SlotKind::Outside | SlotKind::Mark(_) => None,
    }
}

/// By node: whether it is an `onload` node, or one that those call. A playthrough that is never saved needs none.
fn nodes_for_loading(program: &Program) -> Vec<bool> {
    let mut calls = Vec::new();
    for node in program.nodes() {
        for op in program.node_ops(node) {
            if program.op(op).way() != Some(Way::Goto) {
                calls.extend(program.targets(op).map(|called| (node.index() as u32, called.index() as u32)));
            }
        }
    }
    let onload = program.onload_nodes().iter().map(|node| node.index() as u32);
    Digraph::new(program.nodes().len(), calls.into_iter()).reach(onload)
}
