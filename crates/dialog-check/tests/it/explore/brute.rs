//! Plays a story in every way with no analysis at all: two states are one only if all their values are equal.

use std::{
    collections::{BTreeSet, HashMap, VecDeque},
    sync::Arc,
};

use dialog_core::{
    Event, Host, Program, RunError, Runner, Value,
    program::{Instr, NodeId, OpId},
};

#[derive(Debug, Default)]
pub(super) struct Truth {
    pub shown: BTreeSet<OpId>,
    /// How many of the lines that it met were joined from several fragments.
    pub joined: usize,
    /// By place.
    pub endings: BTreeSet<String>,
    /// By place.
    pub errors: BTreeSet<String>,
    /// Whether some state surely leads to no ending and no error.
    pub has_trap: bool,
    /// Whether it played everything, with nothing left to samples.
    pub is_exhaustive: bool,
}

/// Answers from a list, and notes how many ways each question could go.
#[derive(Default)]
struct Ways {
    taken: Vec<usize>,
    counts: Vec<usize>,
    op: OpId,
    is_sampled: bool,
}

impl Ways {
    fn pick<T: Clone>(&mut self, all: &[T]) -> T {
        self.counts.push(all.len());
        all[self.taken.get(self.counts.len() - 1).copied().unwrap_or(0)].clone()
    }

    fn sample<T: Clone>(&mut self, some: &[T]) -> T {
        self.is_sampled = true;
        self.pick(some)
    }
}

impl Host for Ways {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        Some(Ok(if function == "lucky" {
            self.sample(&[false, true]).into()
        } else {
            self.sample(&[-3, 0, 1, 2, 5]).into()
        }))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        Some(if high - low > 100 {
            self.sample(&[0, 1, 3, 77_777])
        } else {
            self.pick(&Vec::from_iter(low..=high))
        })
    }

    fn trace(&mut self, op: OpId) {
        self.op = op;
    }
}

/// What [`advance`] comes to.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    GoesOn,
    Ended,
    Failed,
}

/// Plays from a new game, and on into later ones, or else from one state to its endings.
pub(super) fn play(program: &Arc<Program>, from: Option<Runner>, has_host: bool, limit: usize) -> Truth {
    let mut truth = Truth { is_exhaustive: true, ..Truth::default() };
    let counted = counted_nodes(program);
    let mut pending =
        VecDeque::from([(0, from.is_none(), from.clone().unwrap_or_else(|| Runner::idle(program.clone())))]);
    let mut ids = HashMap::from([(String::new(), 0)]);
    let mut parents = vec![Vec::new()];
    let mut exits = Vec::new();
    while let Some((id, is_new, runner)) = pending.pop_front() {
        let mut untried = vec![Vec::new()];
        while let Some(taken) = untried.pop() {
            if id > limit {
                truth.is_exhaustive = false;
                exits.push(id);
                break;
            }
            let mut runner = runner.clone();
            let mut ways = Ways { taken, ..Ways::default() };
            let stop = advance(&mut runner, is_new, has_host, &mut ways, &mut truth);
            for (fork, &count) in ways.counts.iter().enumerate().skip(ways.taken.len()) {
                let before = ways.taken.iter().copied().chain(std::iter::repeat(0)).take(fork);
                untried.extend((1..count).map(|way| before.clone().chain([way]).collect()));
            }
            truth.is_exhaustive &= !ways.is_sampled;
            if stop != Stop::GoesOn || ways.is_sampled {
                exits.push(id);
            }
            let mut add = |key, is_new| {
                *ids.entry(key).or_insert_with(|| {
                    pending.push_back((parents.len(), is_new, runner.clone()));
                    parents.push(Vec::new());
                    parents.len() - 1
                })
            };
            if stop != Stop::Failed && from.is_none() {
                add(format!("{:?}", runner.persistent_variables()), true);
            }
            if stop == Stop::GoesOn {
                let child = add(key(&runner, &counted), false);
                parents[child].push(id);
            }
        }
    }
    let mut is_free = vec![false; parents.len()];
    while let Some(id) = exits.pop() {
        if !std::mem::replace(&mut is_free[id], true) {
            exits.extend(&parents[id]);
        }
    }
    Truth { has_trap: is_free.contains(&false), ..truth }
}

/// Answers what waits, and goes on.
fn advance(runner: &mut Runner, is_new: bool, has_host: bool, ways: &mut Ways, truth: &mut Truth) -> Stop {
    let mut begun = Ok(());
    if is_new {
        begun = runner.initialise(0, ways);
        runner.start_story();
    } else if let Some(Event::Menu(menu)) = runner.current() {
        let open: Vec<_> = (0..).zip(menu.options()).filter(|(_, it)| it.enabled).map(|it| it.0).collect();
        runner.choose(ways.pick(&open)).unwrap();
    } else if let Some(Event::Input(_)) = runner.current() {
        runner.answer(ways.sample(&["", "b", "key"])).unwrap();
    }
    if has_host {
        runner.set_variable("hosted", ways.sample(&[0, 1, 4])).unwrap();
    }
    match begun.and_then(|()| go_on(runner, ways, truth)) {
        Ok(stop) => stop,
        Err(error) => {
            truth.errors.insert(error.place.to_string());
            Stop::Failed
        }
    }
}

/// Plays to the next event or fragment. With other dice, any fragment may be the last of its line.
fn go_on(runner: &mut Runner, ways: &mut Ways, truth: &mut Truth) -> Result<Stop, RunError> {
    let program = runner.program().clone();
    loop {
        let held_before = runner.state().held_ops().count();
        match runner.step_with(ways)? {
            Some(Event::Line(line)) => {
                truth.shown.extend(line.ops());
                truth.joined += usize::from(line.ops().count() > 1);
            }
            Some(Event::Input(prompt)) => truth.shown.extend(prompt.question.op()),
            Some(Event::Menu(menu)) => {
                truth.shown.extend(menu.options().filter(|it| it.enabled).flat_map(|it| it.label.op()));
            }
            Some(Event::Command(_)) => {}
            Some(Event::End) => {
                truth.endings.insert(program.place(ways.op).to_string());
                return Ok(Stop::Ended);
            }
            None => {
                if runner.state().held_ops().count() <= held_before {
                    continue;
                }
                truth.shown.extend(runner.state().held_ops());
            }
        }
        return Ok(Stop::GoesOn);
    }
}

/// Plays as a game does: whole lines at a time, by the runner's own dice, and on into later games from wherever
/// the player quits. It returns all that was shown.
pub(super) fn play_at_random(program: &Arc<Program>, seed: u64) -> BTreeSet<OpId> {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut runner = Runner::idle(program.clone());
    runner.define("lucky", |_| Ok(true.into()));
    runner.define("level", |_| Ok(2.into()));
    let mut shown = BTreeSet::new();
    for _ in 0..12 {
        if runner.initialise(random.u64(..), &mut ()).is_err() {
            break;
        }
        runner.start_story();
        let mut quit = runner.clone();
        for _ in 0..random.usize(1..40) {
            let Ok(event) = runner.next() else { break };
            let mut open = Vec::new();
            match event {
                Event::Line(line) => shown.extend(line.ops()),
                Event::Menu(menu) => {
                    open.extend((0..).zip(menu.options()).filter(|it| it.1.enabled).map(|it| it.0))
                }
                Event::Input(_) | Event::Command(_) | Event::End => {}
            }
            quit = runner.clone();
            if let Some(option) = random.choice(open) {
                runner.choose(option).unwrap();
            } else if let Some(Event::Input(_)) = runner.current() {
                runner.answer("b").unwrap();
            }
        }
        runner = quit;
    }
    shown
}

fn key(runner: &Runner, counted: &[NodeId]) -> String {
    let program = runner.program();
    let state = runner.state();
    let values: Vec<_> = program.variables().map(|it| runner.value_of(it.id)).collect();
    let ops = program.nodes().flat_map(|node| program.node_ops(node));
    let marks: Vec<_> = ops.map(|op| (op, state.mark(op))).filter(|it| it.1 > 0).collect();
    let visits: Vec<_> = counted.iter().map(|&node| state.visits(node)).collect();
    let frames: Vec<_> = state.frames().collect();
    let items: Vec<_> = state.items().collect();
    let on_screen: Vec<_> = match runner.current() {
        Some(Event::Menu(menu)) => menu.options().map(|it| (it.label.op(), it.enabled)).collect(),
        Some(Event::Line(line)) => line.ops().map(|op| (Some(op), true)).collect(),
        other => vec![(None, other.is_some())],
    };
    let held = (state.held_ops().collect::<Vec<_>>(), state.held_glue());
    let kept: Vec<_> = match runner.current() {
        Some(Event::Menu(menu)) => menu.kept_values().collect(),
        _ => Vec::new(),
    };
    format!(
        "{:?}",
        (values, marks, visits, frames, items, on_screen, kept, held, runner.persistent_variables())
    )
}

/// The nodes that some `visited` may count.
fn counted_nodes(program: &Program) -> Vec<NodeId> {
    let ops = program.nodes().flat_map(|node| program.node_ops(node));
    let mut counted = BTreeSet::new();
    for instr in ops.flat_map(|op| program.instrs(op)) {
        if !matches!(instr, Instr::NodeName(_)) {
            counted.extend(instr.operands().node);
        }
        if let Instr::VisitedOnScreen(_) = instr {
            counted.extend(program.nodes());
        }
    }
    counted.into_iter().collect()
}
