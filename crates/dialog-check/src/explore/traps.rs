//! Finds the loops that play can never leave, and a route that stops inside each.

use std::{collections::BTreeMap, sync::Arc};

use dialog_core::{
    Event, Host, Program, RunError, Runner, Type, Value, limits,
    program::{NodeId, OpId},
};
use foldhash::{HashMap, HashSet};

use super::{
    Route,
    graph::Graph,
    search::{Record, Search, StateId, plain, scatter},
};

/// How often a line of a loop is shown before its replay stops, and how often any other line is.
const ROUNDS: usize = 10;
const ROUNDS_ELSEWHERE: usize = 1000;

/// The ops of each set of states that lead only to one another, with menus and earlier states first.
///
/// A state that leads only to an error is in none: the error is the finding.
pub(super) fn loops(record: &Record) -> Vec<Vec<OpId>> {
    let is_trapped = record.never_leads_to(|state| state.is_exit || state.is_open);
    if !is_trapped.contains(&true) {
        return Vec::new();
    }
    let edges = record.edges.iter().copied().filter(|&(from, _)| is_trapped[from as usize]);
    let graph = Graph::new(is_trapped.len(), edges);
    let (mut loops, mut is_done) = (Vec::new(), vec![false; graph.len()]);
    graph.components((0..graph.len() as u32).filter(|&it| is_trapped[it as usize]), |members| {
        if !members.iter().flat_map(|&it| graph.successors(it)).any(|&it| is_done[it as usize]) {
            let stops = members.iter().filter_map(|&it| Some((record.states[it as usize].at?, it)));
            let mut stops: Vec<_> = stops.map(|((op, waits), id)| (!waits, id, op)).collect();
            stops.sort_unstable();
            loops.push(stops);
        }
        members.iter().for_each(|&it| is_done[it as usize] = true);
    });
    loops.sort_by_key(|stops| stops.first().copied());
    loops.into_iter().map(|stops| stops.into_iter().map(|(.., op)| op).collect()).collect()
}

/// The first trapped state at each loop, with one loop for each group of nodes.
pub(super) fn entrances(program: &Program, record: &Record) -> Vec<StateId> {
    let loops = loops(record);
    let mut first = HashMap::default();
    if !loops.is_empty() {
        let is_trapped = record.never_leads_to(|state| state.is_exit || state.is_open);
        for (id, state) in (0..).zip(&record.states).filter(|&(id, _)| is_trapped[id as usize]) {
            state.at.into_iter().for_each(|(op, _)| _ = first.entry(op).or_insert(StateId(id)));
        }
    }
    let mut nodes = HashSet::default();
    let entrance = |ops: Vec<OpId>| {
        let op = *ops.first().filter(|&&op| !nodes.contains(&program.node_of(op)))?;
        nodes.extend(ops.iter().map(|&op| program.node_of(op)));
        first.get(&op).copied()
    };
    loops.into_iter().filter_map(entrance).collect()
}

/// Where a replay comes to rest.
pub(super) enum Rest {
    /// At a menu, a prompt, or a line that keeps coming back.
    Stopped(Box<Runner>, OpId, Route),
    /// A loop that shows nothing is an error to the runner.
    Failed(RunError, Route),
    Ended,
}

/// Follows the route to a state, and plays on until a replay could stop.
pub(super) fn come_to_rest(
    program: &Arc<Program>,
    start: Option<NodeId>,
    search: &Search,
    state: StateId,
) -> Rest {
    let record = &search.record;
    let given = record.route(state);
    let (at, waits) = record.states[state.0 as usize].at.unwrap_or_default();
    let mut replay = Replay {
        functions: &search.analysis().functions,
        route: given.clone(),
        op: at,
        rolls: 0,
        returns: 0,
    };
    let mut runner = Runner::idle(program.clone());
    // The runner took each of these values and answers when the route was found.
    let set = |runner: &mut Runner| {
        given.variables.iter().for_each(|(name, it)| _ = runner.set_variable(name, it.clone()))
    };
    set(&mut runner);
    if let Err(error) = runner.initialise(0, &mut replay) {
        return Rest::Failed(error, given);
    }
    set(&mut runner);
    start.and_then(|node| runner.start(program.node_name(node)).ok());

    let (mut choices, mut inputs) = (given.choices.iter(), given.inputs.iter());
    let (mut lines, mut commands, mut rounds) = (0, 0, HashMap::<OpId, usize>::default());
    loop {
        let answered = match runner.next_with(&mut replay) {
            Err(error) => return Rest::Failed(error, given),
            Ok(Event::End) => return Rest::Ended,
            Ok(Event::Menu(_)) => choices.next().and_then(|&option| runner.choose(option).ok()),
            Ok(Event::Input(_)) => inputs.next().and_then(|text| runner.answer(text).ok()),
            // Only a loop around a `wait` gets this far. The last line before it is the nearest place to stop.
            Ok(Event::Command(_)) if commands > limits::SILENT_STEPS => {
                replay.route = Route { stop_after: Some(lines).filter(|&it| it > 0), ..given.clone() };
                None
            }
            Ok(Event::Command(_)) => {
                commands += 1;
                continue;
            }
            Ok(Event::Line(_)) => {
                lines += 1;
                let is_past_route = choices.len() + inputs.len() == 0
                    && replay.rolls >= given.rolls.len()
                    && replay.returns >= given.returns.len();
                let round = rounds.entry(replay.op).or_default();
                *round += usize::from(is_past_route && !waits);
                let is_in_loop = program.node_of(replay.op) == program.node_of(at);
                if *round >= if is_in_loop { ROUNDS } else { ROUNDS_ELSEWHERE } {
                    replay.route.stop_after = Some(lines);
                }
                replay.route.stop_after.is_none().then_some(())
            }
        };
        if answered.is_none() {
            return Rest::Stopped(Box::new(runner), replay.op, replay.route);
        }
        commands = 0;
    }
}

/// Gives a route's rolls and host answers, and makes up and notes any further ones.
struct Replay<'p> {
    functions: &'p BTreeMap<&'p str, Type>,
    route: Route,
    op: OpId,
    /// How many of each have been given.
    rolls: usize,
    returns: usize,
}

impl Host for Replay<'_> {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        if self.returns == self.route.returns.len() {
            self.route.returns.push((function.into(), plain(*self.functions.get(function)?)));
        }
        self.returns += 1;
        self.route.returns.get(self.returns - 1).map(|(_, value)| Ok(value.clone()))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        if self.rolls == self.route.rolls.len() {
            self.route.rolls.push(scatter(self.rolls, low, high));
        }
        self.rolls += 1;
        self.route.rolls.get(self.rolls - 1).copied()
    }

    fn trace(&mut self, op: OpId) {
        self.op = op;
    }
}
