//! Plays every way on from every state with the real runner, and merges the states that play alike.
//!
//! Each state kept is one that play really arrives at, so whatever is found comes with a route that replays.

mod chooser;
mod frontier;
mod key;
mod record;
mod value_counts;

use std::{collections::hash_map::Entry, sync::Arc};

use dialog_core::{
    Event, Host, Program, RunError, Runner, Type,
    program::{NodeId, OpId},
    run::Fault,
};
use foldhash::HashMap;

use self::{
    chooser::Chooser,
    frontier::{Frontier, Pending},
    key::{Digest, Hasher, Key, halves},
    record::Position,
    value_counts::ValueCounts,
};
pub(super) use self::{
    chooser::scattered,
    record::{GapKind, Record, StateId},
};
use super::{
    analysis::{Analysis, Slot},
    budget::Budget,
    findings::{Findings, Suspect},
    report::Gap,
    route::{SEED, Step},
    samples::Receiver,
};

/// After so many steps with no fork, a jump backwards makes a state, so that a loop of lines meets itself.
const LOOP_STEPS: usize = 32;
/// After so many, one op in [`MEETING_POINTS`] does, so that routes which join do not each play a long scene.
const SCENE_STEPS: usize = 256;
const MEETING_POINTS: usize = 64;
/// The most ways on from one state, for each of its options.
const WAYS: usize = 1 << 16;

/// What one step of the runner comes to. A player can quit after any that is not `Nothing`.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Outcome {
    Nothing,
    /// The runner holds a fragment, to join more to it. It judged that by its own dice, which a search overrules:
    /// in a real game with the search's draws, the line may end here. So this counts as shown, as a line does.
    HeldFragment,
    Line,
    Command,
    /// A menu or a prompt.
    Question,
    End,
}

pub(super) struct Search<'p> {
    pub record: Record,
    pub value_counts: ValueCounts,
    chooser: Chooser<'p>,
    hasher: Hasher,
    known: HashMap<Key, StateId>,
    frontier: Frontier,
    starts: Vec<NodeId>,
    /// How many states it had when it was last [`run`](Self::run).
    states_before: usize,
    /// Whether a player may quit between any two ops, and not only while something is shown.
    pub quits_anywhere: bool,
}

impl<'p> Search<'p> {
    pub(super) fn new(program: &'p Arc<Program>, starts: &[NodeId]) -> Self {
        let analysis = Analysis::new(program);
        let mut this = Self {
            record: Record::new(program),
            value_counts: ValueCounts::new(&analysis),
            chooser: Chooser::new(analysis),
            hasher: Hasher::default(),
            known: HashMap::default(),
            frontier: Frontier::new(program.ops().len() + 1),
            starts: starts.to_vec(),
            states_before: 0,
            quits_anywhere: false,
        };
        if !starts.is_empty() {
            this.add_new_game(&Runner::idle(program.clone()), 0);
        }
        this
    }

    pub(super) fn analysis(&self) -> &Analysis<'p> {
        &self.chooser.analysis
    }

    pub(super) fn has_run(&self, op: OpId) -> bool {
        self.chooser.has_run[op.index()]
    }

    /// Whether play shows a line, or an option that can be picked. A line that `StoryInit` passes over counts too.
    pub(super) fn has_reached(&self, op: OpId) -> bool {
        self.record.findings.is_shown[op.index()] || self.chooser.has_run_silently[op.index()]
    }

    /// All that it has reached.
    pub(super) fn findings(&self) -> Findings {
        let mut findings = self.record.findings.clone();
        findings.has_run.clone_from(&self.chooser.has_run);
        for (is_shown, has_run_silently) in findings.is_shown.iter_mut().zip(&self.chooser.has_run_silently) {
            *is_shown |= has_run_silently;
        }
        findings
    }

    /// Whether a large share of its states have yet to be played on from, so that there is no end in sight.
    pub(super) fn is_spreading(&self) -> bool {
        self.frontier.len() > self.record.states.len() / 4
    }

    /// Plays until no state is left, the budget is spent or `goes_on` says no. In the last two cases it says why.
    pub(super) fn run(&mut self, mut budget: Budget, goes_on: &mut dyn FnMut(&Self) -> bool) -> Option<Gap> {
        self.states_before = self.record.states.len();
        self.chooser.ops_run = 0;
        for count in 0_usize.. {
            if count % 64 == 0 && !goes_on(self) {
                return Some(Gap::TooMany);
            }
            let Some(pending) = self.frontier.pop() else { break };
            if let Some(gap) = self.expand(&pending, &mut budget) {
                return Some(gap);
            }
        }
        None
    }

    /// Drops the states that are waiting, and all that only playing on from them needs.
    pub(super) fn stop(&mut self) {
        self.known = HashMap::default();
        self.frontier = Frontier::new(self.chooser.has_run.len() + 1);
    }

    /// Adds a state that was reached some other way.
    pub(super) fn add_root(&mut self, runner: Runner) -> Option<StateId> {
        self.hasher.seen_values.clear();
        let digest = Digest::of_persistent(self.hasher.persistent_sum(&self.chooser.analysis, &runner));
        self.add_state(None, runner, digest, false)
    }

    /// Searches on from a state that lies deeper than this search got.
    pub(super) fn search_from(&mut self, suspect: Suspect, budget: Budget) {
        self.chooser.steps = suspect.steps;
        self.add_root(suspect.runner);
        self.chooser.steps.clear();
        self.run(budget, &mut |_| true);
        self.stop();
    }

    fn expand(&mut self, from: &Pending, budget: &mut Budget) -> Option<Gap> {
        let mut options = Vec::new();
        if let Some(Event::Menu(menu)) = from.runner.current().filter(|_| !from.is_new_game) {
            options.extend(menu.options().enumerate().filter(|(_, it)| it.enabled).map(|(index, _)| index));
        }
        let mut spent = None;
        for way in 1.. {
            if let Err(error) = self.play(from, &options) {
                // These come of how far a count has run, which merged states need not share.
                if matches!(
                    error.fault,
                    Fault::NumberTooLarge
                        | Fault::TextTooLong
                        | Fault::CollectionTooLarge
                        | Fault::CollectionTooDeep
                        | Fault::EndlessLoop(_)
                ) {
                    self.chooser.add_gap(GapKind::Limit);
                }
                self.record.add_error(from.id, &self.chooser.steps, &error);
            }
            spent = self.spent(budget);
            if way >= WAYS.saturating_mul(options.len().max(1)) {
                self.chooser.add_gap(GapKind::Draw);
                self.chooser.give_up();
            } else if spent.is_some() {
                self.chooser.give_up();
            }
            if !self.chooser.try_next_way() {
                break;
            }
        }
        if self.chooser.gaps.is_empty() && spent.is_none() {
            self.record.close(from.id);
        }
        self.record.gaps.extend(self.chooser.gaps.drain(..));
        spent
    }

    fn spent(&self, budget: &mut Budget) -> Option<Gap> {
        let most_ops = budget.ops().saturating_add(self.chooser.has_run.len());
        if self.record.states.len() - self.states_before > budget.states || self.chooser.ops_run > most_ops {
            return Some(Gap::TooMany);
        }
        // A table that is nearly full is about to be copied into one twice as large.
        let is_nearly_full = self.known.len() > self.known.capacity() / 16 * 15;
        let new_table =
            if is_nearly_full { self.known.capacity() * size_of::<(Key, StateId)>() * 5 / 2 } else { 0 };
        budget.spent(new_table.max(self.record.bytes_for_traps()))
    }

    /// Plays one stretch: from a state, one way, to the next state or an end.
    fn play(&mut self, from: &Pending, options: &[usize]) -> Result<(), RunError> {
        let mut runner = from.runner.clone();
        let mut digest = from.digest;
        let mut has_new_persistent = from.has_new_persistent;
        self.hasher.seen_values.clear();
        if from.is_new_game {
            self.begin_game(&mut runner, from.runner.program())?;
        } else {
            self.answer(&mut runner, options);
        }
        let forks_before = if from.is_new_game { 0 } else { self.chooser.forks_passed };
        for steps in 1.. {
            let outcome = self.step(&mut runner)?;
            if std::mem::take(&mut self.chooser.has_set_persistent) {
                digest.persistent = self.hasher.persistent_sum(&self.chooser.analysis, &runner);
                has_new_persistent = true;
            }
            // A player who quits here keeps the persistent variables, just as one who reaches an ending does.
            if has_new_persistent && (outcome != Outcome::Nothing || self.quits_anywhere) {
                self.add_new_game(&runner, digest.persistent);
                has_new_persistent = false;
            }
            match outcome {
                Outcome::End => {
                    self.record.add_ending(from.id, &self.chooser.steps, self.chooser.op);
                    return Ok(());
                }
                Outcome::Question => break,
                Outcome::Line => {}
                Outcome::Nothing | Outcome::HeldFragment | Outcome::Command => {
                    if self.chooser.forks_passed > forks_before || self.is_state_due(&runner, steps) {
                        break;
                    }
                }
            }
        }
        if let Some(to) = self.add_state(Some(from), runner, digest, has_new_persistent) {
            self.record.edges.push((from.id.0, to.0));
        }
        Ok(())
    }

    /// Takes one step, and notes what it reaches.
    #[inline]
    fn step(&mut self, runner: &mut Runner) -> Result<Outcome, RunError> {
        if let Some(event) = runner.step_with(&mut self.chooser)? {
            self.record.findings.add_event(event);
            return Ok(match event {
                Event::Line(_) => Outcome::Line,
                Event::Command(_) => Outcome::Command,
                Event::Menu(_) | Event::Input(_) => Outcome::Question,
                Event::End => Outcome::End,
            });
        }
        let state = runner.state();
        if state.is_inside_line() && state.held_ops().next_back() == Some(self.chooser.op) {
            self.record.findings.is_shown[self.chooser.op.index()] = true;
            return Ok(Outcome::HeldFragment);
        }
        Ok(Outcome::Nothing)
    }

    /// Runs `StoryInit`, and gives the host's variables their values. Each is of the right type, so the runner
    /// refuses none.
    fn begin_game(&mut self, runner: &mut Runner, program: &Program) -> Result<(), RunError> {
        let chooser = &mut self.chooser;
        let start = self.starts[chooser.fork(self.starts.len())];
        if Some(start) != program.start() {
            chooser.steps.push(Step::Start(Box::new(program.node_name(start).into())));
        }
        for (name, value) in runner.persistent_variables() {
            chooser.steps.push(Step::Set(Box::new((name.into(), value))));
        }
        chooser.is_silent = true;
        let initialised = runner.initialise(SEED, chooser);
        chooser.is_silent = false;
        initialised?;
        for variable in chooser.analysis.hosted.clone().into_iter().map(|id| program.variable_info(id)) {
            let keeps_declared_value = chooser.fork(2) == 0;
            if !keeps_declared_value {
                let value = chooser.sample(Receiver::Slot(Slot::variable(variable.id)), variable.kind);
                runner.set_variable(variable.name, value.clone()).ok();
                chooser.steps.push(Step::Set(Box::new((variable.name.into(), value))));
            }
        }
        runner.start(program.node_name(start)).ok();
        Ok(())
    }

    /// Answers the menu or prompt that waits, if any. Each of the `options` can be picked, so none is refused.
    fn answer(&mut self, runner: &mut Runner, options: &[usize]) {
        let chooser = &mut self.chooser;
        if let Some(&option) = options.get(chooser.fork(options.len())) {
            runner.choose(option).ok();
            chooser.steps.push(Step::Choose(option));
        } else if let Some(Event::Input(prompt)) = runner.current() {
            if let Some(op) = prompt.question.op() {
                chooser.trace(op);
            }
            let text = chooser.unknown(Type::Text).to_string();
            runner.answer(&text).ok();
            chooser.steps.push(Step::Type(Box::new(text)));
        }
    }

    /// Whether a stretch with no fork should end here.
    fn is_state_due(&self, runner: &Runner, steps: usize) -> bool {
        if steps < LOOP_STEPS {
            return false;
        }
        let Some(frame) = runner.state().frames().next() else { return false };
        let has_jumped_back = frame.at() <= self.chooser.op;
        has_jumped_back || (steps >= SCENE_STEPS && frame.at().index().is_multiple_of(MEETING_POINTS))
    }

    fn add_state(
        &mut self,
        from: Option<&Pending>,
        runner: Runner,
        mut digest: Digest,
        has_new_persistent: bool,
    ) -> Option<StateId> {
        let at = runner.state().frames().next()?.at();
        let parent = from.filter(|from| !from.is_new_game).map(|from| &from.runner);
        let key = self.hasher.key(&mut self.chooser.analysis, &runner, parent, &mut digest);
        let vacancy = match self.known.entry(key) {
            Entry::Occupied(known) => return Some(*known.get()),
            Entry::Vacant(vacancy) => vacancy,
        };
        let position = Position { op: at, waits: runner.current().is_some() };
        let id = self.record.add(from.map(|from| from.id), &self.chooser.steps, Some(position));
        vacancy.insert(id);
        if self.value_counts.admit(&self.hasher.seen_values) {
            self.frontier
                .push(at.index() + 1, Pending { id, runner, digest, is_new_game: false, has_new_persistent });
        }
        Some(id)
    }

    fn add_new_game(&mut self, runner: &Runner, persistent: u128) {
        let Entry::Vacant(vacancy) = self.known.entry(halves(persistent)) else { return };
        let id = *vacancy.insert(self.record.add(None, &[], None));
        if self.value_counts.admit(&self.hasher.seen_values) {
            let pending = Pending {
                id,
                runner: runner.clone(),
                digest: Digest::of_persistent(persistent),
                is_new_game: true,
                has_new_persistent: false,
            };
            self.frontier.push(0, pending);
        }
    }
}
