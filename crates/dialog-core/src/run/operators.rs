//! The operators between two values.

use std::cmp::Ordering;

use super::{
    Fault, Host,
    operands::{self, finite, number, room_for_text, within_limits},
    step::Machine,
};
use crate::{
    number,
    story::Operator,
    value::{Value, Words},
};

impl<H: Host + ?Sized> Machine<'_, H> {
    #[inline]
    pub(super) fn binary(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, Fault> {
        match (left, right) {
            (Value::Number(left), Value::Number(right)) => of_numbers(operator, left, right),
            (left, right) => self.of_other_values(operator, left, right),
        }
    }

    fn of_other_values(&mut self, operator: Operator, left: Value, right: Value) -> Result<Value, Fault> {
        self.spend_on(&left)?;
        let result = match (operator, left, right) {
            (Operator::Equal, left, right) => left.equals(&right).into(),
            (Operator::NotEqual, left, right) => (!left.equals(&right)).into(),
            (Operator::And, left, right) => (left.is_true() && right.is_true()).into(),
            (Operator::Or, left, right) => (left.is_true() || right.is_true()).into(),
            (Operator::Add, left, right) if left.as_text().or(right.as_text()).is_some() => {
                self.spend_on(&right)?;
                join(&left.into_words(), &right.into_words())?
            }
            (Operator::Add, Value::List(left), right) => {
                self.spend_on(&right)?;
                Value::List(left.iter().chain(operands::list(&right)?.iter()).cloned().collect())
            }
            (Operator::Add, Value::Record(mut left), Value::Record(right)) => {
                self.spend_steps(right.len())?;
                for (name, value) in right.iter() {
                    left.insert(name, value.clone());
                }
                left.into()
            }
            (Operator::Subtract, mut left @ Value::List(_), right) => {
                self.delete(&mut left, &operands::list(&right)?.to_vec())?;
                left
            }
            (_, Value::Text(left), right) if operator.compares() => {
                holds(operator, str::cmp(&left, operands::words(&right)?)).into()
            }
            (_, left, right) => of_numbers(operator, number(&left)?, number(&right)?)?,
        };
        within_limits(&result)?;
        Ok(result)
    }
}

#[inline(always)]
pub(super) fn of_numbers(operator: Operator, left: f64, right: f64) -> Result<Value, Fault> {
    finite(match operator {
        Operator::Divide | Operator::Remainder if right == 0.0 => return Err(Fault::DivisionByZero),
        Operator::Add => number::add(left, right),
        Operator::Subtract => number::subtract(left, right),
        Operator::Multiply => number::multiply(left, right),
        Operator::Divide => number::divide(left, right),
        Operator::Remainder => number::remainder(left, right),
        Operator::And => return Ok(Value::Bool(left != 0.0 && right != 0.0)),
        Operator::Or => return Ok(Value::Bool(left != 0.0 || right != 0.0)),
        Operator::Equal
        | Operator::NotEqual
        | Operator::Less
        | Operator::LessOrEqual
        | Operator::Greater
        | Operator::GreaterOrEqual => return Ok(Value::Bool(holds(operator, number::compare(left, right)))),
    })
}

/// Whether a comparison holds for two values in this order.
#[inline]
pub(super) fn holds(comparison: Operator, order: Ordering) -> bool {
    match order {
        Ordering::Less => matches!(comparison, Operator::Less | Operator::LessOrEqual | Operator::NotEqual),
        Ordering::Equal => {
            matches!(comparison, Operator::Equal | Operator::LessOrEqual | Operator::GreaterOrEqual)
        }
        Ordering::Greater => {
            matches!(comparison, Operator::Greater | Operator::GreaterOrEqual | Operator::NotEqual)
        }
    }
}

fn join(left: &Words, right: &Words) -> Result<Value, Fault> {
    room_for_text(left.len() + right.len())?;
    let mut joined = Words::from(ecow::EcoString::with_capacity(left.len() + right.len()));
    joined.append(left);
    joined.append(right);
    Ok(Value::Text(joined))
}
