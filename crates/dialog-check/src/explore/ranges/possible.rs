//! The values that something may have: a range of numbers, a few values, or any.

use dialog_core::{Type, Value};
use ecow::EcoVec;

use crate::explore::{analysis::Bounds, values::is_same};

/// How many values other than numbers are told apart.
const FEW: usize = 8;
/// The most numbers of a range that are gone through one by one.
pub(super) const MOST_LISTED: usize = 64;

#[derive(Clone, Debug)]
pub(super) enum Possible {
    Numbers(Range),
    /// With none, play never gets this far.
    Few(EcoVec<Value>),
    Anything,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Range {
    pub bounds: Bounds,
    /// Whether only the whole numbers between the bounds are meant.
    pub is_whole: bool,
}

impl Range {
    pub(super) const ANY: Self = Self { bounds: Bounds::ANY, is_whole: false };

    pub(super) const fn whole(bounds: Bounds) -> Self {
        Self { bounds, is_whole: true }
    }

    /// Fractions are computed and compared to 15 digits, so their bounds are given a little room.
    pub(super) fn padded(self) -> Bounds {
        if self.is_whole {
            return self.bounds;
        }
        let room = |end: f64| 1e-9 * (1.0 + end.abs());
        let Bounds { least, most } = self.bounds;
        Bounds { least: least - room(least), most: most + room(most) }
    }
}

impl Possible {
    pub(super) const NOTHING: Self = Self::Few(EcoVec::new());

    pub(super) fn exactly(value: Value) -> Self {
        match value {
            // Adding 0 makes one value of 0 and -0.
            Value::Number(number) => Self::Numbers(Range {
                bounds: Bounds::exactly(number + 0.0),
                is_whole: number.fract() == 0.0,
            }),
            other => Self::Few([other].into()),
        }
    }

    pub(super) fn any(kind: Type) -> Self {
        match kind {
            Type::Bool => Self::truths(true, true),
            Type::Number => Self::Numbers(Range::ANY),
            Type::Text | Type::List | Type::Record | Type::Flags | Type::Any => Self::Anything,
        }
    }

    pub(super) fn truths(may_be_true: bool, may_be_false: bool) -> Self {
        let truths = [may_be_false.then_some(false), may_be_true.then_some(true)];
        Self::Few(truths.into_iter().flatten().map(Value::Bool).collect())
    }

    pub(super) fn one_of(values: impl IntoIterator<Item = Value>) -> Self {
        let mut all = Self::NOTHING;
        for value in values {
            all = all.or(&Self::exactly(value));
        }
        all
    }

    pub(super) fn is_nothing(&self) -> bool {
        matches!(self, Self::Few(values) if values.is_empty())
    }

    pub(super) fn as_range(&self) -> Option<Range> {
        if let Self::Numbers(range) = self { Some(*range) } else { None }
    }

    /// Whether some value of it has this truth.
    pub(super) fn may_be(&self, wanted: bool) -> bool {
        match self {
            Self::Numbers(range) if wanted => range.padded() != Bounds::ZERO,
            Self::Numbers(range) => range.padded().has(0.0),
            Self::Few(values) => values.iter().any(|value| value.is_true() == wanted),
            Self::Anything => true,
        }
    }

    /// Each of its values, unless there are many.
    pub(super) fn listed(&self) -> Option<EcoVec<Value>> {
        match self {
            Self::Few(values) => Some(values.clone()),
            Self::Numbers(Range { bounds, .. }) if bounds.least == bounds.most => {
                Some([bounds.least.into()].into())
            }
            Self::Numbers(Range { bounds, is_whole: true })
                if bounds.most - bounds.least < MOST_LISTED as f64 =>
            {
                let steps = 0..=(bounds.most - bounds.least) as u32;
                Some(steps.map(|step| Value::Number(bounds.least + f64::from(step))).collect())
            }
            Self::Numbers(_) | Self::Anything => None,
        }
    }

    /// Its whole-numbered bounds, if it is a number or a truth. False counts as 0, and true as 1.
    pub(super) fn amount(&self) -> Option<Bounds> {
        match self {
            Self::Numbers(range) => Some(range.padded().whole()),
            Self::Few(values) if values.iter().all(|value| matches!(value, Value::Bool(_))) => values
                .iter()
                .map(|value| Bounds::exactly(u8::from(value.is_true()).into()))
                .reduce(Bounds::hull),
            Self::Few(_) | Self::Anything => None,
        }
    }

    /// Whether it surely has all the values of another.
    pub(super) fn has_all_of(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Anything, _) => true,
            (Self::Numbers(own), Self::Numbers(other)) => {
                own.bounds.hull(other.bounds) == own.bounds && (other.is_whole || !own.is_whole)
            }
            (Self::Few(own), Self::Few(other)) if std::ptr::eq(own.as_slice(), other.as_slice()) => true,
            (Self::Few(own), _) => other.listed().is_some_and(|values| {
                values.iter().all(|value| own.iter().any(|known| is_same(known, value)))
            }),
            (Self::Numbers(_), Self::Few(_) | Self::Anything) => other.is_nothing(),
        }
    }

    /// What has the values of both.
    pub(super) fn or(&self, other: &Self) -> Self {
        if self.has_all_of(other) {
            return self.clone();
        }
        if self.is_nothing() {
            return other.clone();
        }
        if let (Self::Numbers(own), Self::Numbers(other)) = (self, other) {
            let bounds = own.bounds.hull(other.bounds);
            return Self::Numbers(Range { bounds, is_whole: own.is_whole && other.is_whole });
        }
        let (Some(mut values), Some(others)) = (self.listed(), other.listed()) else { return Self::Anything };
        for value in others {
            if !values.iter().any(|known| is_same(known, &value)) {
                values.push(value);
            }
        }
        if values.len() > FEW { Self::Anything } else { Self::Few(values) }
    }
}
