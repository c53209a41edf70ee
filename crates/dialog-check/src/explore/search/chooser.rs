//! Stands in for the player, the dice and the game, and gives each combination of their answers in turn.

use dialog_core::{
    Host, Type, Value,
    program::{Op, OpId, Scope},
};
use xxhash_rust::xxh3::xxh3_64;

use super::samples::{Asker, Samples, plain};
use crate::explore::{analysis::Analysis, route::Step};

/// The most outcomes of one draw that are all tried.
const OUTCOMES: i64 = 4096;
/// The most forks on one stretch. Only `StoryInit`, which cannot be paused, or a huge menu comes near it.
const FORKS: usize = 64;

/// Why some of what can follow a state was not played.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Doubt {
    Unknown,
    Draw,
    Limit,
}

pub(super) struct Chooser<'p> {
    pub analysis: Analysis<'p>,
    samples: Samples,
    /// At each fork of this stretch: the way taken, and how many there are.
    forks: Vec<(usize, usize)>,
    /// How many of them have been passed.
    pub passed: usize,
    /// The answers given on this stretch.
    pub steps: Vec<Step>,
    pub doubts: Vec<(Doubt, OpId)>,
    /// The latest op to run.
    pub op: OpId,
    /// By op: whether it ever ran.
    pub has_run: Vec<bool>,
    /// Whether `StoryInit` is running, and by op, whether it ever ran then.
    pub is_silent: bool,
    pub has_run_silently: Vec<bool>,
    /// Whether a persistent variable has been set since this was last cleared.
    pub has_kept: bool,
    /// By op: whether it sets one.
    keeps: Vec<bool>,
}

impl<'p> Chooser<'p> {
    pub(super) fn new(analysis: Analysis<'p>) -> Self {
        let program = analysis.program;
        let keeps = program.ops().iter().map(|op| match *op {
            Op::Set { variable, .. } | Op::Input { variable, .. } => {
                program.variable_info(variable).scope == Scope::Persistent
            }
            _ => false,
        });
        let (forks, passed, steps, doubts, op, is_silent, has_kept) = Default::default();
        let (samples, has_run, keeps) = (Samples::new(&analysis), vec![false; keeps.len()], keeps.collect());
        let has_run_silently = has_run.clone();
        Self {
            analysis,
            samples,
            forks,
            passed,
            steps,
            doubts,
            op,
            has_run,
            is_silent,
            has_run_silently,
            has_kept,
            keeps,
        }
    }

    /// Takes one of `count` ways.
    pub(super) fn fork(&mut self, count: usize) -> usize {
        if count <= 1 {
            return 0;
        }
        if self.passed >= FORKS {
            self.doubt(Doubt::Draw);
            return scatter(self.steps.len(), 0, count as i64 - 1) as usize;
        }
        if self.passed == self.forks.len() {
            self.forks.push((0, count));
        }
        self.passed += 1;
        self.forks[self.passed - 1].0
    }

    /// Gets ready to play the stretch again another way, as an odometer counts. False if there is none left.
    pub(super) fn turn(&mut self) -> bool {
        (self.passed, self.has_kept) = (0, false);
        self.steps.clear();
        while let Some((way, count)) = self.forks.pop() {
            if way + 1 < count {
                self.forks.push((way + 1, count));
                return true;
            }
        }
        false
    }

    /// Leaves the other ways untried.
    pub(super) fn give_up(&mut self) {
        self.forks.clear();
    }

    pub(super) fn doubt(&mut self, doubt: Doubt) {
        if self.doubts.last() != Some(&(doubt, self.op)) {
            self.doubts.push((doubt, self.op));
        }
    }

    pub(super) fn sample(&mut self, asker: Asker, kind: Type) -> Value {
        let values = self.samples.values(&self.analysis, asker, kind);
        values[self.fork(values.len())].clone()
    }

    /// What the host or the player gives the op in hand.
    pub(super) fn unknown(&mut self, kind: Type) -> Value {
        if self.analysis.chance(self.op).is_unknown {
            self.sample(Asker::Op(self.op), kind)
        } else {
            plain(kind)
        }
    }
}

impl Host for Chooser<'_> {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        let value = self.unknown(*self.analysis.functions.get(function)?);
        self.steps.push(Step::Return(Box::new((function.into(), value.clone()))));
        Some(Ok(value))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        let window = self.analysis.chance(self.op).draws;
        let (first, last) = (window.low.clamp(low, high), window.high.clamp(low, high));
        let roll = if window.is_none() {
            low
        } else if last - first < OUTCOMES {
            first + self.fork((last - first + 1) as usize) as i64
        } else {
            self.doubt(Doubt::Draw);
            let rolls = self.samples.rolls(&self.analysis, self.op, first, last);
            rolls[self.fork(rolls.len())]
        };
        self.steps.push(Step::Roll(roll));
        Some(roll)
    }

    #[inline]
    fn trace(&mut self, op: OpId) {
        self.op = op;
        self.has_run[op.index()] = true;
        self.has_run_silently[op.index()] |= self.is_silent;
        self.has_kept |= self.keeps[op.index()];
        if self.analysis.chance(op).is_unknown {
            self.doubt(Doubt::Unknown);
        }
    }
}

/// The `index`th of a fixed run of numbers that look random.
pub(crate) fn scatter(index: usize, low: i64, high: i64) -> i64 {
    low + (xxh3_64(&(index as u64).to_le_bytes()) % (high.abs_diff(low) + 1)) as i64
}
