//! Measures how far a condition is from holding, so that a playthrough that comes nearer can be told.
//!
//! With `$love` at 37 and `$art` at 12, `$love gte 40 and $art gte 10` is 3 and 0 away. Each part counts by its
//! logarithm, so that a purse of thousands does not drown out a flag.

use dialog_core::{
    Runner, Value,
    program::{Function, Instr, Loose},
    story::Operator,
};

use crate::explore::{analysis::Analysis, term::Term};

/// One moment of play.
pub(super) struct Moment<'a> {
    pub analysis: &'a Analysis<'a>,
    pub runner: &'a Runner,
}

impl Moment<'_> {
    /// How far a term is from having the `wanted` truth. It is 0 only if it has.
    pub(super) fn distance(&self, term: &Term, wanted: bool) -> f64 {
        let of_parts = term.parts().iter().map(|part| self.distance(part, wanted));
        match (term, wanted) {
            (Term::Not(inner), _) => self.distance(inner, !wanted),
            (Term::All(_), true) | (Term::Any(_), false) => of_parts.sum(),
            (Term::All(_), false) | (Term::Any(_), true) => of_parts.fold(f64::MAX, f64::min),
            (Term::Constant(_) | Term::Slot(_) | Term::Unknown(_) | Term::Apply(..), _) => {
                self.shortfall(term, wanted).unwrap_or(1.0).ln_1p()
            }
        }
    }

    /// How much has to change for a plain test to come out as wanted, if that can be told.
    fn shortfall(&self, term: &Term, wanted: bool) -> Option<f64> {
        if let Some((operator, left, right)) = term.as_binary()
            && let (Some(left), Some(right)) = (self.number(left), self.number(right))
            && let Some(shortfall) = of_comparison(operator, left - right, wanted)
        {
            return Some(shortfall);
        }
        let value = self.value(term)?;
        if value.is_true() == wanted {
            return Some(0.0);
        }
        if let (Term::Apply(Instr::Builtin { function: Function::Loose(Loose::Has), .. }, sets), true) =
            (term, wanted)
            && let [whole, part] = sets.as_slice()
            && let (Value::Flags(whole), Value::Flags(part)) = (self.value(whole)?, self.value(part)?)
        {
            return Some(part.as_slice().iter().filter(|flag| !whole.contains(flag)).count().max(1) as f64);
        }
        value.as_number().filter(|_| !wanted).map(f64::abs)
    }

    fn number(&self, term: &Term) -> Option<f64> {
        self.value(term)?.as_number()
    }

    /// A term's value, unless chance or the game decides it, or it fails.
    fn value(&self, term: &Term) -> Option<Value> {
        match term {
            Term::Constant(value) => Some(value.clone()),
            Term::Slot(slot) => self.analysis.slots.kind(*slot).value_in(self.runner),
            Term::Unknown(_) => None,
            Term::Not(_) | Term::All(_) | Term::Any(_) => Some((self.distance(term, true) == 0.0).into()),
            Term::Apply(Instr::Builtin { function, .. }, _) if function.rolls() => None,
            Term::Apply(instr, operands) => {
                let operands: Option<Vec<_>> = operands.iter().map(|operand| self.value(operand)).collect();
                self.runner.compute(*instr, operands?).ok()
            }
        }
    }
}

/// `lead` is the left side less the right.
fn of_comparison(operator: Operator, lead: f64, wanted: bool) -> Option<f64> {
    let to_rise_past = if lead > 0.0 { 0.0 } else { 1.0 - lead };
    let to_fall_past = if lead < 0.0 { 0.0 } else { 1.0 + lead };
    Some(match (operator, wanted) {
        (Operator::Greater, true) | (Operator::LessOrEqual, false) => to_rise_past,
        (Operator::Less, true) | (Operator::GreaterOrEqual, false) => to_fall_past,
        (Operator::GreaterOrEqual, true) | (Operator::Less, false) => (-lead).max(0.0),
        (Operator::LessOrEqual, true) | (Operator::Greater, false) => lead.max(0.0),
        (Operator::Equal, true) | (Operator::NotEqual, false) => lead.abs(),
        (Operator::NotEqual, true) | (Operator::Equal, false) => to_rise_past.min(to_fall_past),
        (
            Operator::Add | Operator::Subtract | Operator::Multiply | Operator::Divide | Operator::Remainder,
            _,
        ) => return None,
        (Operator::And | Operator::Or, _) => return None,
    })
}
