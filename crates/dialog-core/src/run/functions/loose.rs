//! The functions of loosely typed values, which convert their arguments to one type as ink does.
//!
//! Of a boolean, a whole number, a float and a text, each is converted to any that comes later. Flags mix only with
//! flags, and with a whole number that moves them along their lists.

use super::flags;
use crate::{
    program::{Loose, Program},
    run::{
        Fault,
        operands::{Args, finite, room_for_text, wrong_type},
        operators::{holds, of_numbers},
    },
    story::Operator,
    value::{Type, Value},
};

/// A value as arithmetic takes it.
#[derive(Clone, Copy)]
pub(super) enum Number {
    Whole(f64),
    Float(f32),
}

impl Number {
    pub(super) fn of(value: &Value) -> Result<Self, Fault> {
        match *value {
            Value::Bool(flag) => Ok(Self::Whole(u8::from(flag).into())),
            Value::Number(number) if number.fract() == 0.0 => Ok(Self::Whole(number)),
            Value::Number(number) => Ok(Self::Float(number as f32)),
            Value::Float(float) => Ok(Self::Float(float)),
            Value::Text(_) | Value::List(_) | Value::Record(_) | Value::Flags(_) => {
                Err(wrong_type(Type::Number, value))
            }
        }
    }

    fn as_float(self) -> f32 {
        match self {
            Self::Whole(whole) => whole as f32,
            Self::Float(float) => float,
        }
    }
}

pub(super) fn compute(program: &Program, function: Loose, args: Args<'_>) -> Result<Value, Fault> {
    let first = || Number::of(args.value(0));
    let second = || Number::of(args.value(1));
    match function {
        Loose::Operate(operator) => operate(program, operator, args.value(0), args.value(1)),
        Loose::Has => has(args.value(0), args.value(1)),
        Loose::Min => of_both(first()?, second()?, f64::min),
        Loose::Max => of_both(first()?, second()?, f64::max),
        Loose::Pow => float(f64::from(first()?.as_float()).powf(second()?.as_float().into()) as f32),
        Loose::Floor => rounded(first()?, f32::floor),
        Loose::Ceiling => rounded(first()?, f32::ceil),
        Loose::Int => match first()? {
            Number::Whole(whole) => finite(whole),
            Number::Float(float) => finite(float.trunc().into()),
        },
        Loose::Float => float(first()?.as_float()),
    }
}

fn operate(program: &Program, operator: Operator, left: &Value, right: &Value) -> Result<Value, Fault> {
    if operator.is_logical() {
        return of_numbers(operator, u8::from(left.is_true()).into(), u8::from(right.is_true()).into());
    }
    if left.as_text().or(right.as_text()).is_some() && left.as_flags().or(right.as_flags()).is_none() {
        return of_texts(operator, left, right);
    }
    if left.as_flags().or(right.as_flags()).is_some() {
        return flags::operate(program, operator, left, right);
    }
    match (Number::of(left)?, Number::of(right)?) {
        (Number::Whole(left), Number::Whole(right)) if operator == Operator::Divide && right != 0.0 => {
            finite((left / right).trunc())
        }
        (Number::Whole(left), Number::Whole(right)) => of_numbers(operator, left, right),
        (left, right) => of_floats(operator, left.as_float(), right.as_float()),
    }
}

fn of_floats(operator: Operator, left: f32, right: f32) -> Result<Value, Fault> {
    match operator {
        Operator::Divide | Operator::Remainder if right == 0.0 => Err(Fault::DivisionByZero),
        Operator::Add => float(left + right),
        Operator::Subtract => float(left - right),
        Operator::Multiply => float(left * right),
        Operator::Divide => float(left / right),
        Operator::Remainder => float(left % right),
        comparison => Ok(left.partial_cmp(&right).is_some_and(|order| holds(comparison, order)).into()),
    }
}

fn of_texts(operator: Operator, left: &Value, right: &Value) -> Result<Value, Fault> {
    let mut words = left.clone().into_words();
    let other = right.clone().into_words();
    match operator {
        Operator::Add => {
            room_for_text(words.len() + other.len())?;
            words.append(&other);
            Ok(Value::Text(words))
        }
        Operator::Equal => Ok((words == other).into()),
        Operator::NotEqual => Ok((words != other).into()),
        _ => Err(Fault::WrongType { wanted: Type::Number, found: Type::Text }),
    }
}

fn has(whole: &Value, part: &Value) -> Result<Value, Fault> {
    match (whole, part) {
        (Value::Flags(whole), Value::Flags(part)) => {
            Ok((!part.is_empty() && part.as_slice().iter().all(|flag| whole.contains(flag))).into())
        }
        (Value::Flags(_), other) | (other, Value::Flags(_)) => Err(wrong_type(Type::Flags, other)),
        (Value::Text(_), _) | (_, Value::Text(_)) => Ok(whole.printed().contains(&*part.printed()).into()),
        _ => Err(wrong_type(Type::Text, whole)),
    }
}

fn of_both(left: Number, right: Number, pick: fn(f64, f64) -> f64) -> Result<Value, Fault> {
    match (left, right) {
        (Number::Whole(left), Number::Whole(right)) => finite(pick(left, right)),
        _ => float(pick(left.as_float().into(), right.as_float().into()) as f32),
    }
}

fn rounded(number: Number, round: fn(f32) -> f32) -> Result<Value, Fault> {
    match number {
        Number::Whole(whole) => finite(whole),
        Number::Float(value) => float(round(value)),
    }
}

fn float(value: f32) -> Result<Value, Fault> {
    finite(value.into())?;
    Ok(Value::Float(value))
}
