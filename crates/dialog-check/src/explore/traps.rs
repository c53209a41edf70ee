//! Finds the loops that play can never leave, and a route that stops inside each.

use std::{collections::BTreeMap, sync::Arc};

use dialog_core::{
    Event, Host, Program, RunError, Runner, Type, Value, limits,
    program::{Op, OpId},
    run::Fault,
};
use foldhash::{HashMap, HashSet};

use super::{
    route::{Route, SEED},
    samples::plain,
    search::{Record, Search, StateId, scattered},
};
use crate::digraph::Digraph;

/// How often a line of a loop is shown before its replay stops, and how often any other line is.
const ROUNDS: usize = 10;
const ROUNDS_ELSEWHERE: usize = 1000;

/// The ops of each set of states that lead only to one another, with menus and earlier states first.
///
/// A state that leads only to an error is in none: the error is the finding.
pub(super) fn loops(record: &Record, is_trapped: &[bool]) -> Vec<Vec<OpId>> {
    if !is_trapped.contains(&true) {
        return Vec::new();
    }
    let edges = record.edges.iter().copied().filter(|&(from, _)| is_trapped[from as usize]);
    let graph = Digraph::new(is_trapped.len(), edges);
    let mut loops = Vec::new();
    let mut is_in_earlier_component = vec![false; graph.len()];
    graph.components((0..graph.len() as u32).filter(|&it| is_trapped[it as usize]), |members| {
        let mut successors = members.iter().flat_map(|&member| graph.successors(member));
        let leads_out = successors.any(|&next| is_in_earlier_component[next as usize]);
        let mut positions = Vec::new();
        for &member in members {
            is_in_earlier_component[member as usize] = true;
            if let Some(position) = record.states[member as usize].position {
                positions.push((!position.waits, member, position.op));
            }
        }
        if !leads_out {
            positions.sort_unstable();
            loops.push(positions);
        }
    });
    loops.sort_by_key(|positions| positions.first().copied());
    loops.into_iter().map(|positions| positions.into_iter().map(|(.., op)| op).collect()).collect()
}

/// The first trapped state at each loop, with one loop for each group of nodes.
pub(super) fn entrances(program: &Program, record: &Record) -> Vec<StateId> {
    let is_trapped = record.trapped();
    let loops = loops(record, &is_trapped);
    if loops.is_empty() {
        return Vec::new();
    }
    let mut first_trapped = HashMap::default();
    for (state, position) in record.positions().filter(|(state, _)| is_trapped[state.index()]) {
        first_trapped.entry(position.op).or_insert(state);
    }

    let mut entrances = Vec::new();
    let mut reported_nodes = HashSet::default();
    for ops in loops {
        let Some(&first) = ops.first() else { continue };
        if !reported_nodes.contains(&program.node_of(first)) {
            reported_nodes.extend(ops.iter().map(|&op| program.node_of(op)));
            entrances.extend(first_trapped.get(&first));
        }
    }
    entrances
}

/// How the replay of a route into a loop ends.
pub(super) enum ReplayEnd {
    /// At a menu, a prompt, or a line that keeps coming back.
    Stopped(Box<Runner>, OpId, Route),
    /// A loop that shows nothing is an error to the runner.
    Failed(RunError, Route),
    Ended,
}

/// Follows the route to a state, and plays on until a replay could stop.
pub(super) fn replay_to(program: &Arc<Program>, search: &Search, state: StateId) -> ReplayEnd {
    let given = search.record.route(state, &[]);
    let target = search.record.states[state.index()].position.unwrap_or_default();
    let mut host = ReplayHost {
        functions: &search.analysis().functions,
        route: given.clone(),
        op: target.op,
        rolls_given: 0,
        returns_given: 0,
    };
    let mut runner = Runner::idle(program.clone());
    if let Err(error) = given.begin(&mut runner, &mut host) {
        return ReplayEnd::Failed(error, host.route);
    }

    let mut picks = given.choices.iter();
    let mut inputs = given.inputs.iter();
    let mut lines = 0;
    let mut commands_in_a_row = 0;
    let mut rounds = HashMap::<OpId, usize>::default();
    loop {
        match runner.next_with(&mut host) {
            // A silent loop may have rolled a million dice, which no command line could hold.
            Err(error) if matches!(error.fault, Fault::EndlessLoop(_)) => {
                return ReplayEnd::Failed(error, given);
            }
            Err(error) => return ReplayEnd::Failed(error, host.route),
            Ok(Event::End) => return ReplayEnd::Ended,
            Ok(Event::Menu(_)) => {
                let Some(&option) = picks.next() else { break };
                if runner.choose(option).is_err() {
                    break;
                }
            }
            Ok(Event::Input(_)) => {
                let Some(text) = inputs.next() else { break };
                if runner.answer(text).is_err() {
                    break;
                }
            }
            // Only a loop around a `wait` gets this far. The last line before it is the nearest place to stop.
            Ok(Event::Command(_)) if commands_in_a_row > limits::SILENT_STEPS => {
                host.route = Route { stop_after: (lines > 0).then_some(lines), ..given.clone() };
                break;
            }
            Ok(Event::Command(_)) => {
                commands_in_a_row += 1;
                continue;
            }
            Ok(Event::Line(line)) => {
                lines += 1;
                // A joined line can be shown some ops after its last fragment.
                host.op = line.op().unwrap_or(host.op);
                let is_past_route = picks.len() + inputs.len() == 0 && host.has_given_all_of(&given);
                let round = rounds.entry(host.op).or_default();
                *round += usize::from(is_past_route && !target.waits);
                let is_in_loop = program.node_of(host.op) == program.node_of(target.op);
                if *round >= if is_in_loop { ROUNDS } else { ROUNDS_ELSEWHERE } {
                    host.route.stop_after = Some(lines);
                    break;
                }
            }
        }
        commands_in_a_row = 0;
    }

    let mut route = host.route;
    // The runner looks for the end of a joined line with its own dice, so they too decide how many lines there are.
    let has_glue = program.ops().iter().any(|op| matches!(op, Op::Glue(_)));
    if route.stop_after.is_some() && has_glue {
        route.seed = Some(SEED);
    }
    ReplayEnd::Stopped(Box::new(runner), host.op, route)
}

/// Gives a route's rolls and host answers, and makes up and notes any further ones.
struct ReplayHost<'p> {
    functions: &'p BTreeMap<&'p str, Type>,
    route: Route,
    /// The latest op to run.
    op: OpId,
    rolls_given: usize,
    returns_given: usize,
}

impl ReplayHost<'_> {
    fn has_given_all_of(&self, route: &Route) -> bool {
        self.rolls_given >= route.rolls.len() && self.returns_given >= route.returns.len()
    }
}

impl Host for ReplayHost<'_> {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        if self.returns_given == self.route.returns.len() {
            self.route.returns.push((function.into(), plain(*self.functions.get(function)?)));
        }
        let (_, value) = self.route.returns.get(self.returns_given)?;
        self.returns_given += 1;
        Some(Ok(value.clone()))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        if self.rolls_given == self.route.rolls.len() {
            self.route.rolls.push(scattered(self.rolls_given, low, high));
        }
        let roll = *self.route.rolls.get(self.rolls_given)?;
        self.rolls_given += 1;
        Some(roll)
    }

    fn trace(&mut self, op: OpId) {
        self.op = op;
    }
}
