//! Begins playthroughs with the real runner: from a new game, or from where an earlier one stood.

use std::sync::Arc;

use dialog_core::{Program, Runner, Value, program::NodeId};

use super::{
    answerer::{Answerer, Experience},
    habit::Habit,
    observer::Observer,
    plan::{Answer, Question, Resumption},
    playthrough::{End, Playthrough},
};
use crate::explore::{
    analysis::Analysis,
    budget::Budget,
    goals::Goals,
    route::{Route, Step},
};

/// How many sets of persistent variables are kept for later playthroughs to begin with.
const INHERITANCES: usize = 256;

pub(super) struct Player<'a> {
    analysis: &'a Analysis<'a>,
    idle: Runner,
    starts: &'a [NodeId],
    pub experience: Experience,
    pub observer: Observer<'a>,
    /// The persistent variables that playthroughs have left. The first has none.
    inheritances: Vec<Vec<(String, Value)>>,
}

impl<'a> Player<'a> {
    pub(super) fn new(
        program: &Arc<Program>,
        analysis: &'a Analysis,
        goals: &'a Goals,
        starts: &'a [NodeId],
        seed: u64,
    ) -> Self {
        let observer = Observer::new(analysis, goals);
        let experience = Experience::new(analysis, seed);
        Self {
            analysis,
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
        let analysis = self.analysis;
        let mut answerer = Answerer::new(analysis, &mut self.experience, plan, habit);
        let inherited = &self.inheritances[answerer.one_of(Question::Inheritance, self.inheritances.len())];
        let opening = opening(analysis, self.starts, inherited, &mut answerer);

        let mut runner = self.idle.clone();
        let begun = opening.begin(&mut runner, &mut answerer);
        self.observer.watch_opening(&runner, &mut answerer);
        let end = match begun {
            Ok(()) => self.observer.play_on(&mut runner, &mut answerer, most_answers, budget),
            Err(error) => End::Failed(error),
        };
        let played = self.observer.finish(end, answerer);
        self.bequeath(&played, &runner);
        played
    }

    /// As [`play`](Self::play), without playing again what comes before the resumption.
    pub(super) fn resume(
        &mut self,
        from: &Resumption,
        plan: &[Answer],
        habit: Habit,
        budget: Budget,
    ) -> Playthrough {
        let (given, rest) = plan.split_at(from.answers);
        let mut answerer = Answerer::new(self.analysis, &mut self.experience, rest, habit);
        answerer.answers.extend_from_slice(given);
        answerer.steps.extend_from_slice(&from.steps);
        let mut runner = from.runner.clone();
        let end = self.observer.play_on(&mut runner, &mut answerer, usize::MAX, budget);
        let played = self.observer.finish(end, answerer);
        self.bequeath(&played, &runner);
        played
    }

    fn bequeath(&mut self, played: &Playthrough, runner: &Runner) {
        if let End::Failed(_) = played.end {
            return;
        }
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
