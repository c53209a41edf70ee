//! Makes a new plan by changing one that came near.

use std::rc::Rc;

use fastrand::Rng;
use foldhash::HashSet;

use super::plan::{Answer, Plan, Question};

/// No plan grows longer.
const LONGEST: usize = 50_000;

/// How some playthrough got to an op.
#[derive(Clone)]
pub(super) struct Way {
    pub plan: Rc<Plan>,
    /// How many of its answers came before the op ran.
    pub answers: usize,
}

/// `movers` are the ways to the ops that change what the plan's goal reads.
pub(super) fn vary(plan: &[Answer], movers: &[Way], random: &mut Rng) -> Vec<Answer> {
    let mut variation = Variation { plan: plan.to_vec(), random };
    loop {
        match variation.random.choice(movers) {
            Some(way) if variation.random.bool() => variation.steer(way),
            _ => variation.change_blindly(),
        }
        // Two times in three, one change is all.
        if variation.random.u8(..3) > 0 {
            break;
        }
    }
    variation.plan.truncate(LONGEST);
    variation.plan
}

struct Variation<'r> {
    plan: Vec<Answer>,
    random: &'r mut Rng,
}

impl Variation<'_> {
    /// Does more or less of what leads to an op. Which of those helps, the distance will tell.
    fn steer(&mut self, way: &Way) {
        let theirs = &way.plan.answers;
        let lead = &theirs[..way.answers.min(theirs.len())];
        // The dice between an option and the op are seldom the reason for it.
        let last_pick = lead.iter().rposition(|answer| matches!(answer.question, Question::Menu(_)));
        let Some(last) = last_pick.filter(|_| self.random.u8(..4) > 0).or(lead.len().checked_sub(1)) else {
            return;
        };
        match self.random.u8(..8) {
            0..=2 => self.give_instead(lead[last]),
            3 => self.avoid(lead[last]),
            4 => self.begin_with(lead),
            // The option may be in a room off the plan's path, so the way in and out comes with it.
            _ => {
                let first = last.saturating_sub(self.random.usize(..3));
                let end = (last + 1 + self.random.usize(..3)).min(theirs.len());
                self.insert(&theirs[first..end]);
            }
        }
    }

    fn change_blindly(&mut self) {
        let Some(at) = self.random.choice(0..self.plan.len()) else { return };
        let answer = self.plan[at];
        match self.random.u8(..11) {
            0..=3 => self.change(at),
            4 => self.give_instead(answer),
            5 => self.avoid(answer),
            6 => {
                let other = self.position_of(answer.question).unwrap_or(at);
                self.plan.swap(at, other);
            }
            7 => {
                let end = (at + self.few()).min(self.plan.len());
                self.plan.drain(at..end);
            }
            8 => {
                let end = (at + self.few()).min(self.plan.len());
                let times = self.few();
                let again = self.plan[at..end].repeat(times);
                self.plan.splice(at..at, again);
            }
            // What takes thousands of rounds is reached by doubling.
            9 => {
                let again = self.plan[at..self.random.usize(at..self.plan.len())].to_vec();
                self.plan.splice(at..at, again);
            }
            _ => self.plan.truncate(at),
        }
    }

    /// Moves a roll up or down by a step of any size, and leaves any other answer to the habit.
    fn change(&mut self, at: usize) {
        let step = 1_i64 << self.random.u32(..32) >> self.random.u32(..16);
        let step = if self.random.bool() { step.max(1) } else { -step.max(1) };
        let answer = &mut self.plan[at];
        answer.value = match answer.question {
            Question::Roll(_) if self.random.u8(..4) > 0 => {
                answer.value.map(|roll| roll.saturating_add(step))
            }
            _ => None,
        };
    }

    /// Gives an answer in place of a few others to its question.
    fn give_instead(&mut self, answer: Answer) {
        for _ in 0..self.few() {
            match self.position_of(answer.question) {
                Some(at) => self.plan[at] = answer,
                None => self.plan.push(answer),
            }
        }
    }

    /// Leaves an answer to the habit, a few of the times that it is given.
    fn avoid(&mut self, answer: Answer) {
        let positions: Vec<_> = (0..self.plan.len()).filter(|&at| self.plan[at] == answer).collect();
        let count = self.few();
        for at in self.random.choose_multiple(positions, count) {
            self.plan[at].value = None;
        }
    }

    /// Adds some answers a few times over, where the first one's question is asked anyway.
    fn insert(&mut self, answers: &[Answer]) {
        let at = answers.first().and_then(|first| self.position_of(first.question)).unwrap_or(0);
        let added = answers.repeat(self.few());
        self.plan.splice(at..at, added);
    }

    /// Goes another playthrough's way, and then on as planned.
    fn begin_with(&mut self, lead: &[Answer]) {
        let lead = &lead[self.random.usize(..=lead.len()).saturating_sub(lead.len() / 2)..];
        let answered: HashSet<_> = lead.iter().map(|answer| answer.question).collect();
        self.plan.retain(|answer| !answered.contains(&answer.question));
        self.plan.splice(..0, lead.iter().copied());
    }

    /// Where one of a question's answers is.
    fn position_of(&mut self, question: Question) -> Option<usize> {
        let count = self.plan.iter().filter(|answer| answer.question == question).count();
        let wanted = self.random.choice(0..count)?;
        (0..self.plan.len()).filter(|&at| self.plan[at].question == question).nth(wanted)
    }

    /// 1 half the time, 2 a quarter of the time, then 4, 8 and so on.
    fn few(&mut self) -> usize {
        1 << self.random.u32(..).trailing_zeros().min(6)
    }
}
