//! What one playthrough came to.

use dialog_core::{RunError, Runner, program::OpId};

use super::plan::{Answer, Plan, Resumption};
use crate::explore::{goals::GoalId, route::Step};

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
    pub snapshots: Vec<Snapshot>,
}

/// The nearest that a playthrough came to a goal.
#[derive(Clone, Copy)]
pub(super) struct Approach {
    pub goal: GoalId,
    pub distance: f64,
    /// How many answers had been given by then.
    pub answers: usize,
}

/// A menu at which a playthrough could be taken up again.
pub(super) struct Snapshot {
    pub runner: Runner,
    /// How many answers and steps came before it.
    pub answers: usize,
    pub steps: usize,
}

impl Playthrough {
    /// A plan of its first so many answers.
    pub(super) fn plan(&self, answers: usize) -> Plan {
        let answers = &self.answers[..answers.min(self.answers.len())];
        let snapshot = self.snapshots.iter().rfind(|snapshot| snapshot.answers < answers.len());
        let resumption = snapshot.map(|snapshot| Resumption {
            runner: snapshot.runner.clone(),
            answers: snapshot.answers,
            steps: self.steps[..snapshot.steps].to_vec(),
        });
        Plan { answers: answers.to_vec(), resumption }
    }
}
