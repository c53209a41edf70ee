//! Plays one whole playthrough with the real runner, and notes what it reaches and how near it comes to each goal.

use std::sync::Arc;

use dialog_core::{
    Event, Program, RunError, Runner, Value,
    program::{NodeId, OpId},
    run::Fault,
};

use super::{
    answerer::{Answerer, Experience},
    distance::Moment,
    habit::Habit,
    plan::{Answer, Question},
};
use crate::explore::{
    analysis::Analysis,
    budget::Budget,
    findings::Findings,
    goals::{GoalId, Goals},
    route::{Route, Step},
};

/// Beyond one for each op, so many lines and commands in a row are taken for a loop that never asks anything.
const SPARE_LINES: usize = 2_000;
/// How many sets of persistent variables are kept for later playthroughs to begin with.
const INHERITANCES: usize = 256;
/// How many steps lie between two looks at the budget.
const UNCHECKED_STEPS: usize = 1 << 14;
/// How many of a silent loop's draws its route keeps. It may have made a million.
const ROLLS_IN_SILENCE: usize = 1_000;

pub(super) enum End {
    /// At this op.
    Ended(OpId),
    Failed(RunError),
    /// It seemed to go round for ever. So many answers had been given when it first came to its last menu.
    Circling(usize),
    /// It was stopped as asked, and this runner waits for the next answer.
    Paused(Box<Runner>),
    OutOfBudget,
}

pub(super) struct Playthrough {
    pub end: End,
    pub answers: Vec<Answer>,
    pub steps: Vec<Step>,
    /// How many steps of the runner it took.
    pub effort: usize,
    /// The ops that no playthrough had run before, each with how many answers had been given by then.
    pub news: Vec<(OpId, usize)>,
    /// One for each measured goal whose op it ran.
    pub approaches: Vec<Approach>,
}

/// The nearest that a playthrough came to a goal.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub goal: GoalId,
    pub distance: f64,
    /// How many answers had been given by then.
    pub answers: usize,
}

pub(super) struct Player<'a> {
    idle: Runner,
    starts: &'a [NodeId],
    pub experience: Experience,
    pub observer: Observer<'a>,
    /// The persistent variables that playthroughs have left. The first has none.
    inheritances: Vec<Vec<(String, Value)>>,
}

/// Watches playthroughs.
pub(super) struct Observer<'a> {
    analysis: &'a Analysis<'a>,
    goals: &'a Goals,
    /// What this player has reached itself.
    pub findings: Findings,
    /// By goal.
    pub is_measured: Vec<bool>,
    news: Vec<(OpId, usize)>,
    approaches: Vec<Approach>,
    /// By goal: where it is in `approaches`.
    positions: Vec<Option<u32>>,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        program: &Arc<Program>,
        analysis: &'a Analysis,
        goals: &'a Goals,
        starts: &'a [NodeId],
        seed: u64,
    ) -> Self {
        let observer = Observer {
            analysis,
            goals,
            findings: Findings::new(program),
            is_measured: vec![false; goals.all.len()],
            news: Vec::new(),
            approaches: Vec::new(),
            positions: vec![None; goals.all.len()],
        };
        let experience = Experience::new(analysis, seed);
        Self {
            idle: Runner::idle(program.clone()),
            starts,
            experience,
            observer,
            inheritances: vec![Vec::new()],
        }
    }

    /// Plays by a plan, and by a habit where that has no answer. It pauses once it has given `most_answers`.
    pub(super) fn play(
        &mut self,
        plan: &[Answer],
        habit: Habit,
        most_answers: usize,
        budget: Budget,
    ) -> Playthrough {
        let analysis = self.observer.analysis;
        let mut answerer = Answerer::new(analysis, &mut self.experience, plan, habit);
        let inherited = &self.inheritances[answerer.one_of(Question::Inheritance, self.inheritances.len())];
        let opening = opening(analysis, self.starts, inherited, &mut answerer);

        let mut runner = self.idle.clone();
        let begun = opening.begin(&mut runner, &mut answerer);
        for &op in &answerer.traced {
            self.observer.findings.is_shown[op.index()] = true;
        }
        self.observer.watch(&runner, &mut answerer);
        let mut effort = 1;
        let end = match begun {
            Ok(()) => self.observer.play_on(&mut runner, &mut answerer, most_answers, budget, &mut effort),
            Err(error) => End::Failed(error),
        };

        let Answerer { answers, steps, .. } = answerer;
        if !matches!(end, End::Failed(_)) {
            self.bequeath(&runner);
        }
        let approaches = std::mem::take(&mut self.observer.approaches);
        for approach in &approaches {
            self.observer.positions[approach.goal] = None;
        }
        Playthrough { end, answers, steps, effort, news: std::mem::take(&mut self.observer.news), approaches }
    }

    fn bequeath(&mut self, runner: &Runner) {
        let left: Vec<_> =
            runner.persistent_variables().into_iter().map(|(name, value)| (name.into(), value)).collect();
        if self.inheritances.len() < INHERITANCES && !self.inheritances.contains(&left) {
            self.inheritances.push(left);
        }
    }
}

/// Decides where a playthrough begins, and with which variables.
fn opening(
    analysis: &Analysis,
    starts: &[NodeId],
    inherited: &[(String, Value)],
    answerer: &mut Answerer,
) -> Route {
    let program = analysis.program;
    let start = starts[answerer.one_of(Question::Start, starts.len())];
    if Some(start) != program.start() {
        answerer.steps.push(Step::Start(Box::new(program.node_name(start).into())));
    }
    for variable in inherited {
        answerer.steps.push(Step::Set(Box::new(variable.clone())));
    }
    for &variable in &analysis.hosted {
        if let Some(value) = answerer.hosted_value(variable) {
            answerer.steps.push(Step::Set(Box::new((program.variable_info(variable).name.into(), value))));
        }
    }
    Route::of(&answerer.steps)
}

impl Observer<'_> {
    fn play_on(
        &mut self,
        runner: &mut Runner,
        answerer: &mut Answerer,
        most_answers: usize,
        mut budget: Budget,
        effort: &mut usize,
    ) -> End {
        let most_lines = self.analysis.flow.ops.len() + SPARE_LINES;
        let mut lines_in_a_row = 0;
        let mut steps_before_silence = answerer.steps.len();
        // How many answers had been given when play first came to the latest menu.
        let mut arrival = 0;
        loop {
            *effort += 1;
            if effort.is_multiple_of(UNCHECKED_STEPS) && budget.spent(0).is_some() {
                return End::OutOfBudget;
            }
            let has_event = runner.step_with(answerer).map(|event| event.is_some());
            self.watch(runner, answerer);
            match has_event {
                Ok(true) => steps_before_silence = answerer.steps.len(),
                Ok(false) => continue,
                Err(error) => {
                    if matches!(error.fault, Fault::EndlessLoop(_)) {
                        answerer.steps.truncate(steps_before_silence + ROLLS_IN_SILENCE);
                    }
                    return End::Failed(error);
                }
            }
            let event = runner.current();
            if let Some(event) = event {
                self.findings.add_event(event);
            }
            match event {
                Some(Event::End) => return End::Ended(answerer.op),
                Some(Event::Menu(_) | Event::Input(_)) if answerer.answers.len() >= most_answers => {
                    return End::Paused(Box::new(runner.clone()));
                }
                Some(Event::Menu(menu)) => {
                    let at = runner.state().frames().next().map_or(answerer.op, |frame| frame.at());
                    let picked = answerer.pick(at, &menu);
                    arrival = answerer.arrivals[&at];
                    if answerer.is_going_in_circles()
                        || picked.is_none_or(|option| runner.choose(option).is_err())
                    {
                        return End::Circling(arrival);
                    }
                    lines_in_a_row = 0;
                    continue;
                }
                // A prompt that is asked again and again counts as a line does.
                Some(Event::Input(_)) => _ = runner.answer(&answerer.type_text()),
                Some(Event::Line(_) | Event::Command(_)) | None => {}
            }
            lines_in_a_row += 1;
            if lines_in_a_row > most_lines {
                return End::Circling(arrival);
            }
        }
    }

    /// Notes the ops that have just run.
    #[inline]
    fn watch(&mut self, runner: &Runner, answerer: &mut Answerer) {
        let answers = answerer.answers.len();
        for op in answerer.traced.drain(..) {
            if !std::mem::replace(&mut self.findings.has_run[op.index()], true) {
                self.news.push((op, answers));
                answerer.returns = 0;
            }
            for goal in self.goals.at(op) {
                if self.is_measured[goal] {
                    self.measure(goal, runner, answers);
                }
            }
        }
    }

    fn measure(&mut self, goal: GoalId, runner: &Runner, answers: usize) {
        let distance =
            Moment { analysis: self.analysis, runner }.distance(&self.goals.all[goal].condition, true);
        let approach = Approach { goal, distance, answers };
        match self.positions[goal].map(|position| &mut self.approaches[position as usize]) {
            Some(nearest) if distance < nearest.distance => *nearest = approach,
            Some(_) => {}
            None => {
                self.positions[goal] = Some(self.approaches.len() as u32);
                self.approaches.push(approach);
            }
        }
    }
}
