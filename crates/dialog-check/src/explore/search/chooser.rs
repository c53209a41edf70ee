//! Stands in for the player, the dice and the game, and gives each combination of their answers in turn.
//!
//! A stretch is the play from one state to the next, and a fork is a question on it with more than one answer. The
//! same stretch is played again and again: with a menu of two options and then a coin, the ways taken at its forks
//! are `0 0`, `0 1`, `1 0` and `1 1`.

use dialog_core::{
    Host, Type, Value,
    program::{OpId, Scope},
};
use xxhash_rust::xxh3::xxh3_64;

use super::record::GapKind;
use crate::explore::{
    analysis::Analysis,
    route::Step,
    samples::{Receiver, Samples, plain},
};

/// The most outcomes of one draw that are all tried.
const OUTCOMES: i64 = 4096;
/// The most forks on one stretch. Only `StoryInit`, which cannot be paused, or a huge menu comes near it.
const FORKS: usize = 64;

struct Fork {
    taken: usize,
    ways: usize,
}

pub(super) struct Chooser<'p> {
    pub analysis: Analysis<'p>,
    samples: Samples,
    /// Those of this stretch.
    forks: Vec<Fork>,
    pub forks_passed: usize,
    /// The answers given on this stretch.
    pub steps: Vec<Step>,
    /// Where something that can follow this state was not played.
    pub gaps: Vec<(GapKind, OpId)>,
    /// The latest op to run.
    pub op: OpId,
    /// How many ops have run since this was last cleared.
    pub ops_run: usize,
    /// By op: whether it ever ran.
    pub has_run: Vec<bool>,
    /// Whether `StoryInit` is running.
    pub is_silent: bool,
    /// By op: whether it ever ran then.
    pub has_run_silently: Vec<bool>,
    /// Whether a persistent variable has been set since this was last cleared.
    pub has_set_persistent: bool,
    /// By op.
    sets_persistent: Vec<bool>,
}

impl<'p> Chooser<'p> {
    pub(super) fn new(analysis: Analysis<'p>) -> Self {
        let program = analysis.program;
        let is_persistent = |variable| program.variable_info(variable).scope == Scope::Persistent;
        let sets_persistent =
            program.ops().iter().map(|op| op.operands().variable.is_some_and(is_persistent));
        Self {
            samples: Samples::new(&analysis),
            analysis,
            forks: Vec::new(),
            forks_passed: 0,
            steps: Vec::new(),
            gaps: Vec::new(),
            op: OpId::default(),
            ops_run: 0,
            has_run: vec![false; program.ops().len()],
            is_silent: false,
            has_run_silently: vec![false; program.ops().len()],
            has_set_persistent: false,
            sets_persistent: sets_persistent.collect(),
        }
    }

    /// Takes one of so many ways.
    pub(super) fn fork(&mut self, ways: usize) -> usize {
        if ways <= 1 {
            return 0;
        }
        if self.forks_passed >= FORKS {
            self.add_gap(GapKind::Draw);
            return scattered(self.steps.len(), 0, ways as i64 - 1) as usize;
        }
        if self.forks_passed == self.forks.len() {
            self.forks.push(Fork { taken: 0, ways });
        }
        self.forks_passed += 1;
        self.forks[self.forks_passed - 1].taken
    }

    /// Gets ready to play the stretch again, with the last fork that has a way left taking it. False if none has.
    pub(super) fn try_next_way(&mut self) -> bool {
        self.forks_passed = 0;
        self.has_set_persistent = false;
        self.steps.clear();
        while let Some(Fork { taken, ways }) = self.forks.pop() {
            if taken + 1 < ways {
                self.forks.push(Fork { taken: taken + 1, ways });
                return true;
            }
        }
        false
    }

    /// Leaves the other ways untried.
    pub(super) fn give_up(&mut self) {
        self.forks.clear();
    }

    pub(super) fn add_gap(&mut self, kind: GapKind) {
        if self.gaps.last() != Some(&(kind, self.op)) {
            self.gaps.push((kind, self.op));
        }
    }

    pub(super) fn sample(&mut self, receiver: Receiver, kind: Type) -> Value {
        let values = self.samples.values(&self.analysis, receiver, kind);
        values[self.fork(values.len())].clone()
    }

    /// What the host or the player gives the op in hand.
    pub(super) fn unknown(&mut self, kind: Type) -> Value {
        if self.analysis.outside_reads(self.op).is_unknown {
            self.sample(Receiver::Op(self.op), kind)
        } else {
            plain(kind)
        }
    }
}

impl Host for Chooser<'_> {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        // First, play goes as it does in a game that leaves the function to the script.
        if self.analysis.may_lack_function(self.op, function) && self.fork(2) == 0 {
            return None;
        }
        let value = self.unknown(*self.analysis.functions.get(function)?);
        self.steps.push(Step::Return(Box::new((function.into(), value.clone()))));
        Some(Ok(value))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        let window = self.analysis.outside_reads(self.op).draws;
        let first = window.low.clamp(low, high);
        let last = window.high.clamp(low, high);
        let roll = if window.is_none() {
            low
        } else if last - first < OUTCOMES {
            first + self.fork((last - first + 1) as usize) as i64
        } else {
            self.add_gap(GapKind::Draw);
            let rolls = self.samples.rolls(&self.analysis, self.op, first, last);
            rolls[self.fork(rolls.len())]
        };
        self.steps.push(Step::Roll(roll));
        Some(roll)
    }

    #[inline]
    fn trace(&mut self, op: OpId) {
        self.op = op;
        self.ops_run += 1;
        self.has_run[op.index()] = true;
        self.has_run_silently[op.index()] |= self.is_silent;
        self.has_set_persistent |= self.sets_persistent[op.index()];
        if self.analysis.outside_reads(op).is_unknown {
            self.add_gap(GapKind::Unknown);
        }
    }
}

/// The `index`th of a fixed run of numbers that look random.
pub(crate) fn scattered(index: usize, low: i64, high: i64) -> i64 {
    low + (xxh3_64(&(index as u64).to_le_bytes()) % (high.abs_diff(low) + 1)) as i64
}
