//! Plays a runner on to its end, and notes what it reaches and how near it comes to each goal.

use dialog_core::{Event, Runner, program::OpId, run::Fault};

use super::{
    answerer::Answerer,
    distance::Moment,
    playthrough::{Approach, End, Playthrough, Snapshot},
};
use crate::explore::{
    analysis::Analysis,
    budget::Budget,
    findings::Findings,
    goals::{GoalId, Goals},
};

/// Beyond one for each op, so many lines and commands in a row are taken for a loop that never asks anything.
const SPARE_LINES: usize = 2_000;
/// How many steps lie between two looks at the budget, and at least between two snapshots.
const UNCHECKED_STEPS: usize = 1 << 14;
const STEPS_BETWEEN_SNAPSHOTS: usize = 1_000;
/// How many of a silent loop's draws its route keeps. It may have made a million.
const ROLLS_IN_SILENCE: usize = 1_000;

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
    snapshots: Vec<Snapshot>,
    /// How many steps of the runner the playthrough in hand has taken.
    effort: usize,
}

impl<'a> Observer<'a> {
    pub(super) fn new(analysis: &'a Analysis, goals: &'a Goals) -> Self {
        Self {
            analysis,
            goals,
            findings: Findings::new(analysis.program),
            is_measured: vec![true; goals.all.len()],
            news: Vec::new(),
            approaches: Vec::new(),
            positions: vec![None; goals.all.len()],
            snapshots: Vec::new(),
            effort: 0,
        }
    }

    /// Notes what `StoryInit` has run. A line that it passes over counts as reached.
    pub(super) fn watch_opening(&mut self, runner: &Runner, answerer: &mut Answerer) {
        for &op in &answerer.traced {
            self.findings.is_shown[op.index()] = true;
        }
        self.watch(runner, answerer);
    }

    /// Ends the playthrough in hand, and gets ready for another.
    pub(super) fn finish(&mut self, end: End, answerer: Answerer) -> Playthrough {
        for approach in &self.approaches {
            self.positions[approach.goal] = None;
        }
        Playthrough {
            end,
            // Copying a long plan is work too.
            effort: std::mem::take(&mut self.effort) + answerer.answers.len() / 8,
            answers: answerer.answers,
            steps: answerer.steps,
            news: std::mem::take(&mut self.news),
            approaches: std::mem::take(&mut self.approaches),
            snapshots: std::mem::take(&mut self.snapshots),
        }
    }

    /// It pauses at the first menu or prompt after `most_answers` have been given.
    pub(super) fn play_on(
        &mut self,
        runner: &mut Runner,
        answerer: &mut Answerer,
        most_answers: usize,
        mut budget: Budget,
    ) -> End {
        // A playthrough that is taken up again can be taken up from there once more.
        let mut next_snapshot = if runner.current().is_some() { 0 } else { STEPS_BETWEEN_SNAPSHOTS };
        let most_lines = self.analysis.flow.ops.len() + SPARE_LINES;
        let most_ops = budget.ops().saturating_add(self.analysis.flow.ops.len());
        let mut next_check = UNCHECKED_STEPS;
        let mut lines_in_a_row = 0;
        let mut steps_before_silence = answerer.steps.len();
        // How many answers had been given when play first came to the latest menu.
        let mut arrival = 0;
        loop {
            if self.effort >= next_check {
                next_check = self.effort + UNCHECKED_STEPS;
                if self.effort > most_ops || budget.spent(0).is_some() {
                    return End::OutOfBudget;
                }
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
                    if self.effort >= next_snapshot {
                        next_snapshot = self.effort + STEPS_BETWEEN_SNAPSHOTS;
                        let answers = answerer.answers.len();
                        let steps = answerer.steps.len();
                        self.snapshots.push(Snapshot { runner: runner.clone(), answers, steps });
                    }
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
        self.effort += answerer.traced.len().max(1);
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
