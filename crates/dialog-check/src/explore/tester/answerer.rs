//! Stands in for the player, the dice and the game through one playthrough: by its plan, and otherwise by its habit.

use dialog_core::{
    Host, Menu, Type, Value,
    program::{OpId, VariableId},
};
use fastrand::Rng;
use foldhash::HashMap;

use super::{
    habit::{Habit, Offer},
    plan::{Answer, Planned, Question},
};
use crate::explore::{
    analysis::{Analysis, Slot},
    route::Step,
    samples::{Receiver, Samples, plain},
};

/// For how many draws good or bad luck lasts. If it lasted, rolling until a six would seem an endless loop.
const LUCKY_ROLLS: usize = 2_000;

/// What outlasts a playthrough.
pub(super) struct Experience {
    pub random: Rng,
    samples: Samples,
    /// By op: how often its option has been picked.
    picks: Vec<u32>,
}

pub(super) struct Answerer<'a> {
    analysis: &'a Analysis<'a>,
    experience: &'a mut Experience,
    planned: Planned<'a>,
    habit: Habit,
    /// The answers given, as a plan that would give them again.
    pub answers: Vec<Answer>,
    /// The same, as a route has them.
    pub steps: Vec<Step>,
    /// The ops that have run since this was last emptied.
    pub traced: Vec<OpId>,
    /// The latest op to run.
    pub op: OpId,
    /// By the op at which a menu waits: how many answers had been given when play first came to it.
    pub arrivals: HashMap<OpId, usize>,
    /// By an offer's id.
    picks: HashMap<i64, u32>,
    /// How often play has come back to a menu with no plan for it, since it last reached something new.
    pub returns: usize,
    rolls: usize,
}

impl Experience {
    pub(super) fn new(analysis: &Analysis, seed: u64) -> Self {
        let picks = vec![0; analysis.flow.ops.len()];
        Self { random: Rng::with_seed(seed), samples: Samples::new(analysis), picks }
    }
}

impl<'a> Answerer<'a> {
    pub(super) fn new(
        analysis: &'a Analysis,
        experience: &'a mut Experience,
        plan: &'a [Answer],
        habit: Habit,
    ) -> Self {
        Self {
            analysis,
            experience,
            planned: Planned::new(plan),
            habit,
            answers: Vec::with_capacity(plan.len()),
            steps: Vec::with_capacity(plan.len()),
            traced: Vec::new(),
            op: OpId::default(),
            arrivals: HashMap::default(),
            picks: HashMap::default(),
            returns: 0,
            rolls: 0,
        }
    }

    /// Whether it has gone round for so long that it is taken never to end.
    pub(super) fn is_going_in_circles(&self) -> bool {
        self.returns > self.habit.patience
    }

    /// Answers a question with one of so many ways.
    pub(super) fn one_of(&mut self, question: Question, ways: usize) -> usize {
        if ways <= 1 {
            return 0;
        }
        let planned = self.planned.take(question).and_then(|answer| usize::try_from(answer.value?).ok());
        let way = planned.filter(|&way| way < ways).unwrap_or_else(|| self.experience.random.usize(..ways));
        self.answers.push(Answer { question, value: Some(way as i64) });
        way
    }

    /// The position of the option to pick at the menu that waits at an op.
    pub(super) fn pick(&mut self, at: OpId, menu: &Menu) -> Option<usize> {
        let offers = self.offers(menu);
        let question = Question::Menu(at);
        let is_return = *self.arrivals.entry(at).or_insert(self.answers.len()) < self.answers.len();
        let planned = self.planned.take(question);
        self.returns += usize::from(is_return && planned.is_none());

        let wanted = planned.and_then(|answer| answer.value);
        let habit = if self.returns > self.habit.patience / 2 { Habit::LEAVING } else { self.habit };
        let offer = match offers.iter().find(|offer| Some(offer.id) == wanted) {
            Some(&offer) => offer,
            None if offers.is_empty() => return None,
            None => habit.pick(&offers, &mut self.experience.random),
        };
        *self.picks.entry(offer.id).or_default() += 1;
        let picks_ever = &mut self.experience.picks[offer.id as u32 as usize];
        *picks_ever = picks_ever.saturating_add(1);
        self.answers.push(Answer { question, value: Some(offer.id) });
        self.steps.push(Step::Choose(offer.position));
        Some(offer.position)
    }

    /// What the player types at the prompt in hand.
    pub(super) fn type_text(&mut self) -> String {
        let text = self.unknown(Type::Text).to_string();
        self.steps.push(Step::Type(Box::new(text.clone())));
        text
    }

    /// What the game puts in one of its variables, unless it leaves the declared value there.
    pub(super) fn hosted_value(&mut self, variable: VariableId) -> Option<Value> {
        let kind = self.analysis.program.variable_info(variable).kind;
        let values =
            self.experience.samples.values(self.analysis, Receiver::Slot(Slot::variable(variable)), kind);
        values.get(self.one_of(Question::Hosted(variable), values.len() + 1)).cloned()
    }

    /// An offer's id has its op in the low half. The high half tells apart the options that a loop makes of one op.
    fn offers(&self, menu: &Menu) -> Vec<Offer> {
        let mut offers = Vec::new();
        let mut earlier_id = None;
        for (position, option) in menu.options().enumerate() {
            let Some(op) = option.label.op() else { continue };
            let id = match earlier_id {
                Some(earlier) if earlier as u32 as usize == op.index() => earlier + (1 << 32),
                _ => op.index() as i64,
            };
            earlier_id = Some(id);
            if option.enabled {
                let picks = self.picks.get(&id).copied().unwrap_or(0);
                offers.push(Offer { id, position, picks, picks_ever: self.experience.picks[op.index()] });
            }
        }
        offers
    }

    /// What the host or the player gives the op in hand.
    fn unknown(&mut self, kind: Type) -> Value {
        if !self.analysis.outside_reads(self.op).is_unknown {
            return plain(kind);
        }
        let values = self.experience.samples.values(self.analysis, Receiver::Op(self.op), kind);
        values[self.one_of(Question::Sample(self.op), values.len())].clone()
    }

    /// An outcome for a draw that makes a difference.
    fn telling_roll(&mut self, low: i64, high: i64) -> i64 {
        let question = Question::Roll(self.op);
        let planned = self.planned.take(question).and_then(|answer| answer.value);
        let window = self.analysis.outside_reads(self.op).draws;
        let random = &mut self.experience.random;
        self.rolls += 1;
        let roll = match planned {
            Some(roll) => roll.clamp(low, high),
            None if self.rolls > LUCKY_ROLLS => random.i64(low..=high),
            // One in a million comes up soon among the outcomes that conditions tell apart.
            None if random.u8(..4) == 0 => {
                self.habit.roll(window.low.clamp(low, high), window.high.clamp(low, high), random)
            }
            None => self.habit.roll(low, high, random),
        };
        self.answers.push(Answer { question, value: Some(roll) });
        roll
    }
}

impl Host for Answerer<'_> {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        // Play goes as it does in a game that leaves the function to the script.
        if self.analysis.may_lack_function(self.op, function) {
            return None;
        }
        let value = self.unknown(*self.analysis.functions.get(function)?);
        self.steps.push(Step::Return(Box::new((function.into(), value.clone()))));
        Some(Ok(value))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        let is_telling = !self.analysis.outside_reads(self.op).draws.is_none();
        let roll = if is_telling { self.telling_roll(low, high) } else { low };
        self.steps.push(Step::Roll(roll));
        Some(roll)
    }

    #[inline]
    fn trace(&mut self, op: OpId) {
        self.op = op;
        self.traced.push(op);
    }
}
