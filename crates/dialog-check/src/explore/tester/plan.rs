//! The answers of one playthrough, in a form that still makes sense after some of them are changed.
//!
//! Each answer belongs to a question, such as one menu, and a question gets its own answers in turn. So another pick on
//! day 3 leaves the dice, the later days and the last chapter as they were.

use dialog_core::{
    Runner,
    program::{OpId, VariableId},
};
use foldhash::HashMap;

use crate::explore::route::Step;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// Which earlier playthrough's persistent variables does this one begin with?
    Inheritance,
    /// At which node does it begin?
    Start,
    /// Which sample does the game put in one of its variables?
    Hosted(VariableId),
    /// Which option is picked at the menu that waits at this op?
    Menu(OpId),
    /// What does a draw come to?
    Roll(OpId),
    /// Which sample does the game answer, or the player type?
    Sample(OpId),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Answer {
    pub question: Question,
    /// With none, or one that is not on offer, the playthrough's habit decides.
    pub value: Option<i64>,
}

#[derive(Default)]
pub(super) struct Plan {
    pub answers: Vec<Answer>,
    /// A late menu of a long plan. Changing only what follows it spares playing all that comes before.
    pub resumption: Option<Resumption>,
}

pub(super) struct Resumption {
    /// It waits at the menu.
    pub runner: Runner,
    /// How many of the plan's answers lead there.
    pub answers: usize,
    pub steps: Vec<Step>,
}

/// Hands out a plan's answers.
pub(super) struct Planned<'a> {
    plan: &'a [Answer],
    /// Where each question's next answer is.
    next: HashMap<Question, usize>,
    /// By answer: where the one after it is, for the same question.
    following: Vec<Option<usize>>,
}

impl<'a> Planned<'a> {
    pub(super) fn new(plan: &'a [Answer]) -> Self {
        let mut next = HashMap::default();
        let mut following = vec![None; plan.len()];
        for (position, answer) in plan.iter().enumerate().rev() {
            following[position] = next.insert(answer.question, position);
        }
        Self { plan, next, following }
    }

    pub(super) fn take(&mut self, question: Question) -> Option<Answer> {
        let position = self.next.remove(&question)?;
        self.next.extend(self.following[position].map(|following| (question, following)));
        Some(self.plan[position])
    }
}
