//! The functions and operators of sets of flags.

use super::loose::Number;
use crate::{
    program::{FlagFunction, Program},
    run::{
        Fault, Host,
        operands::{Args, wrong_type},
        step::Machine,
    },
    story::Operator,
    value::{Flag, Flags, Type, Value},
};

impl<H: Host + ?Sized> Machine<'_, H> {
    pub(super) fn of_flags(&mut self, function: FlagFunction, args: Args<'_>) -> Result<Value, Fault> {
        let program = self.program;
        let own = || flags(args.value(0));
        self.spend_steps(own().map_or(0, |flags| flags.as_slice().len() / 8))?;
        Ok(match function {
            FlagFunction::Named => {
                program.flags(args.0.iter().filter_map(Value::as_text)).unwrap_or_default().into()
            }
            FlagFunction::Numbered => {
                let number = whole(args.value(1))?;
                set_of(numbered(program, args.text(0)?, number))
            }
            FlagFunction::Common => {
                let other = flags(args.value(1))?;
                set_of(own()?.as_slice().iter().filter(|flag| other.contains(flag)))
            }
            FlagFunction::All => set_of(all_beside(program, own()?)),
            FlagFunction::Others => {
                let own = own()?;
                set_of(all_beside(program, own).filter(|flag| !own.contains(flag)))
            }
            FlagFunction::Lowest => set_of(own()?.as_slice().first()),
            FlagFunction::Highest => {
                let own = own()?;
                set_of(own.as_slice().iter().find(|flag| Some(flag.number) == own.highest()))
            }
            FlagFunction::Range => {
                let from = bound(args.value(1), Flags::lowest)?.unwrap_or(0.0);
                let to = bound(args.value(2), Flags::highest)?.unwrap_or(f64::MAX);
                keeping(own()?, |flag| (from..=to).contains(&flag.number.into()))
            }
            FlagFunction::Random if own()?.is_empty() => set_of(None),
            FlagFunction::Random => {
                let all = own()?.as_slice();
                set_of(all.get(self.pick(all.len() as u32) as usize))
            }
            FlagFunction::Count => (own()?.as_slice().len() as u32).into(),
            FlagFunction::Number => own()?.highest().unwrap_or(0).into(),
            FlagFunction::Replacing => match (args.value(0), args.value(1)) {
                (Value::Flags(new), Value::Flags(old)) if new.is_empty() => keeping(old, |_| false),
                (new, _) => new.clone(),
            },
        })
    }
}

/// An operator with flags on at least one side.
pub(super) fn operate(
    program: &Program,
    operator: Operator,
    left: &Value,
    right: &Value,
) -> Result<Value, Fault> {
    let left = flags(left)?;
    if let (Operator::Add | Operator::Subtract, Value::Number(steps)) = (operator, right) {
        let steps = if operator == Operator::Add { *steps } else { -steps };
        let moved = |flag: &Flag| numbered(program, &flag.list, f64::from(flag.number) + steps);
        return Ok(set_of(left.as_slice().iter().filter_map(moved)));
    }
    let right = flags(right)?;
    // An empty set is below any other, and `None` is below any number.
    Ok(match operator {
        Operator::Add => Flags::new([left.as_slice(), right.as_slice()].concat(), || left.lists()).into(),
        Operator::Subtract => keeping(left, |flag| !right.contains(flag)),
        Operator::Equal => (left.as_slice() == right.as_slice()).into(),
        Operator::NotEqual => (left.as_slice() != right.as_slice()).into(),
        Operator::Greater => (left.lowest() > right.highest()).into(),
        Operator::Less => (left.highest() < right.lowest()).into(),
        Operator::GreaterOrEqual => is_at_least(left, right).into(),
        Operator::LessOrEqual => is_at_least(right, left).into(),
        Operator::And | Operator::Or | Operator::Multiply | Operator::Divide | Operator::Remainder => {
            return Err(Fault::WrongType { wanted: Type::Number, found: Type::Flags });
        }
    })
}

fn is_at_least(flags: &Flags, other: &Flags) -> bool {
    !flags.is_empty() && flags.lowest() >= other.lowest() && flags.highest() >= other.highest()
}

fn flags(value: &Value) -> Result<&Flags, Fault> {
    value.as_flags().ok_or_else(|| wrong_type(Type::Flags, value))
}

fn whole(value: &Value) -> Result<f64, Fault> {
    Ok(match Number::of(value)? {
        Number::Whole(whole) => whole,
        Number::Float(float) => float.into(),
    })
}

/// One end of a range, given as a number or by flags.
fn bound(value: &Value, end: fn(&Flags) -> Option<i32>) -> Result<Option<f64>, Fault> {
    match value {
        Value::Flags(flags) => Ok(end(flags).map(f64::from)),
        number => whole(number).map(Some),
    }
}

fn numbered<'p>(program: &'p Program, list: &str, number: f64) -> Option<&'p Flag> {
    program.flag_list(list).iter().find(|flag| f64::from(flag.number) == number)
}

/// Every flag of the lists that a set draws on.
fn all_beside<'p>(program: &'p Program, flags: &Flags) -> impl Iterator<Item = &'p Flag> {
    flags.lists().into_iter().flat_map(|list| program.flag_list(&list))
}

fn set_of<'f>(flags: impl IntoIterator<Item = &'f Flag>) -> Value {
    Flags::new(flags.into_iter().cloned().collect(), Vec::new).into()
}

/// A part of a set, which draws on the same lists even if it is empty.
fn keeping(flags: &Flags, is_kept: impl Fn(&Flag) -> bool) -> Value {
    Flags::new(flags.as_slice().iter().filter(|flag| is_kept(flag)).cloned().collect(), || flags.lists())
        .into()
}
