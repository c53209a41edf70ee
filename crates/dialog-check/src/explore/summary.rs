//! Makes a report of the findings.

use dialog_core::{
    Program,
    program::{Op, OpId, Scope},
    story::{Node, NodeKind, Way},
};
use foldhash::HashSet;

use super::{
    analysis::SlotKind,
    findings::Findings,
    report::{Ending, Gap, Report, Trap, Unreached},
    search::{GapKind, Search},
    starts::Untried,
    traps::ReplayEnd,
};
use crate::digraph::Digraph;

/// What the work has come to.
pub(super) struct Searched {
    pub findings: Findings,
    pub traps: Vec<ReplayEnd>,
    pub gaps: Vec<Gap>,
    pub states: usize,
    pub untried: Untried,
}

pub(super) fn report(program: &Program, searched: Searched) -> Report {
    let Searched { mut findings, traps, gaps, states, untried } = searched;
    for (is_possible, is_untried) in findings.is_possible.iter_mut().zip(untried.by_op) {
        *is_possible |= is_untried;
    }
    let mut report = Report { states, gaps, ..Report::default() };
    report.gaps.extend(untried.carries_over.map(|op| Gap::Order(program.place(op))));
    add_coverage(&mut report, program, &findings);

    let mut nodes_with_traps = HashSet::default();
    for end in traps {
        match end {
            ReplayEnd::Stopped(_, op, route) => {
                if nodes_with_traps.insert(program.node_of(op)) {
                    report.traps.push(Trap { place: program.place(op), route });
                }
            }
            ReplayEnd::Failed(error, route) if !findings.has_error(&error) => {
                findings.add_error(&error, &route)
            }
            ReplayEnd::Failed(..) | ReplayEnd::Ended => {}
        }
    }
    for (op, route) in findings.endings {
        let place = program.place(op);
        report.endings.push(Ending { node: place.node.to_string(), place, route });
    }
    report.errors = findings.errors;
    report.errors.sort_by_key(|found| (found.error.place.file.clone(), found.error.place.line));
    report
}

/// Why a search has not played everything. `spent` is what stopped it early.
pub(super) fn gaps(search: &Search, spent: Option<Gap>) -> Vec<Gap> {
    let program = search.analysis().program;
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

fn add_coverage(report: &mut Report, program: &Program, findings: &Findings) {
    let init: HashSet<_> = program.init_nodes().iter().collect();
    let is_for_loading = nodes_for_loading(program);
    let has_run = |op: OpId| findings.has_run[op.index()];
    let key_of = |op| program.text_of(op).map(|text| program.key(text));
    for node in program.nodes() {
        let is_made_up = matches!(program.node_kind(node), NodeKind::Hidden | NodeKind::Label);
        if is_made_up
            || init.contains(&node)
            || (is_for_loading[node.index()] && !has_run(program.entry(node)))
        {
            continue;
        }
        // A node can be entered at a label.
        report.nodes.count(program.node_ops(node).any(has_run));
        // A function's line is reached too if it is only ever shown inside another.
        let quotes = || program.node_ops(node).filter(|&op| matches!(program.op(op), Op::Quote { .. }));
        let quoted: HashSet<_> = quotes().filter(|&op| has_run(op)).map(key_of).collect();
        let may_be_quoted: HashSet<_> =
            quotes().filter(|op| findings.is_possible[op.index()]).map(key_of).collect();
        for op in program.node_ops(node).filter(|&op| program.is_seen(op)) {
            let is_option = program.op(op).operands().choice.is_some();
            let is_reached = findings.is_shown[op.index()] || quoted.contains(&key_of(op));
            let coverage = if is_option { &mut report.options } else { &mut report.lines };
            coverage.count(is_reached);
            if !is_reached {
                let is_proven = !findings.is_possible[op.index()] && !may_be_quoted.contains(&key_of(op));
                report.unreached.push(Unreached { op, is_option, is_proven });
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
