//! The range of a number's values that later conditions can tell apart.
//!
//! Before `<<if $trust gte 3>>`, the window of `$trust` is from 2 to 3: 0 plays as 2 does, and 9 as 3 does. Before
//! a `<<set $trust += 1>>` above that, it is from 1 to 2. If that stands in a loop, it is all up to 3.

use dialog_core::{number, story::Operator};

/// Bounds past this are taken as infinite, so that those within it are exact as floats.
pub(crate) const FAR: f64 = 1e15;

/// The least and the most that a number can be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub least: f64,
    pub most: f64,
}

impl Bounds {
    pub(crate) const ANY: Self = Self { least: f64::NEG_INFINITY, most: f64::INFINITY };
    pub(crate) const COUNT: Self = Self { least: 0.0, most: f64::INFINITY };
    pub(crate) const ZERO: Self = Self::exactly(0.0);

    pub(crate) const fn exactly(value: f64) -> Self {
        Self { least: value, most: value }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.least.is_finite() && self.most.is_finite()
    }

    /// How far from 0 it can be.
    pub(crate) fn magnitude(self) -> f64 {
        self.least.abs().max(self.most.abs())
    }

    pub(crate) fn negated(self) -> Self {
        Self { least: -self.most, most: -self.least }
    }

    pub(crate) fn plus(self, other: Self) -> Self {
        // `max` and `min` pass over the NaN that opposite infinities would give.
        Self {
            least: number::add(self.least, other.least).max(f64::NEG_INFINITY),
            most: number::add(self.most, other.most).min(f64::INFINITY),
        }
    }

    /// The narrowest that hold both.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.max(other.most) }
    }

    /// Those that are in both. If there are none, the least is above the most.
    pub(crate) fn within(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// The bounds of the smaller of two numbers.
    pub(crate) fn min(self, other: Self) -> Self {
        Self { least: self.least.min(other.least), most: self.most.min(other.most) }
    }

    /// The bounds of the larger.
    pub(crate) fn max(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    pub(crate) fn has(self, number: f64) -> bool {
        self.least <= number && number <= self.most
    }

    /// Widened to whole numbers, which rounding can reach but never cross.
    pub(crate) fn whole(self) -> Self {
        Self { least: self.least.floor(), most: self.most.ceil() }
    }
}

/// All values up to `low` lead to the same play, and so do all from `high` on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Window {
    pub low: i64,
    pub high: i64,
}

impl Window {
    /// Nothing depends on the value.
    pub(crate) const NONE: Self = Self { low: i64::MAX, high: i64::MIN };
    /// Every value counts.
    pub(crate) const ALL: Self = Self { low: i64::MIN, high: i64::MAX };

    fn new(low: f64, high: f64) -> Self {
        Self {
            low: if low.abs() < FAR { low as i64 } else { i64::MIN },
            high: if high.abs() < FAR { high as i64 } else { i64::MAX },
        }
    }

    /// What `value OPERATOR other` tells apart.
    pub(crate) fn compared(operator: Operator, other: Bounds) -> Self {
        let least = number::shown(other.least);
        let most = number::shown(other.most);
        match operator {
            Operator::Less | Operator::GreaterOrEqual => Self::new(least.ceil() - 1.0, most.ceil()),
            Operator::Greater | Operator::LessOrEqual => Self::new(least.floor(), most.floor() + 1.0),
            Operator::Equal | Operator::NotEqual => Self::new(least.ceil() - 1.0, most.floor() + 1.0),
            Operator::Add
            | Operator::Subtract
            | Operator::Multiply
            | Operator::Divide
            | Operator::Remainder
            | Operator::And
            | Operator::Or => Self::ALL,
        }
    }

    pub(crate) fn is_none(self) -> bool {
        self == Self::NONE
    }

    /// The narrowest that holds both.
    pub(crate) fn hull(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }

    /// The window before a whole-numbered `shift` is added once.
    pub(crate) fn before(self, shift: Bounds) -> Self {
        if self.is_none() {
            return self;
        }
        Self::new(as_float(self.low) - shift.most, as_float(self.high) - shift.least)
    }

    /// The window before `shift` is added any number of times. A number that only grows stays past `high`, but
    /// may climb from any depth to `low`.
    pub(crate) fn before_many(self, shift: Bounds) -> Self {
        self.before(Bounds {
            least: if shift.least < 0.0 { f64::NEG_INFINITY } else { 0.0 },
            most: if shift.most > 0.0 { f64::INFINITY } else { 0.0 },
        })
    }

    /// The value that stands for all that lead to the same play as this one.
    pub(crate) fn clamp(self, value: f64) -> f64 {
        // Adding 0 makes one value of 0 and -0.
        value.max(as_float(self.low)).min(as_float(self.high)) + 0.0
    }
}

/// An end of a window, which is infinite if it is far.
fn as_float(end: i64) -> f64 {
    if end.unsigned_abs() < FAR as u64 { end as f64 } else { end as f64 * f64::INFINITY }
}
