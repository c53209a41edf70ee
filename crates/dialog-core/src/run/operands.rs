//! Takes values as the types that an operation needs, and holds results to the limits.
//!
//! The compiler has ruled out most of these faults. It cannot for a variable that may hold any value.

use super::Fault;
use crate::{
    limits,
    value::{List, Type, Value, Words},
};

#[cold]
pub(super) fn wrong_type(wanted: Type, value: &Value) -> Fault {
    Fault::WrongType { wanted, found: value.kind() }
}

#[inline]
pub(super) fn number(value: &Value) -> Result<f64, Fault> {
    value.as_number().ok_or_else(|| wrong_type(Type::Number, value))
}

pub(super) fn words(value: &Value) -> Result<&Words, Fault> {
    let Value::Text(words) = value else { return Err(wrong_type(Type::Text, value)) };
    Ok(words)
}

pub(super) fn list(value: &Value) -> Result<&List, Fault> {
    value.as_list().ok_or_else(|| wrong_type(Type::List, value))
}

/// The arguments of a function. A pack's code may have fewer than the function takes.
#[derive(Clone, Copy)]
pub(super) struct Args<'a>(pub &'a [Value]);

impl<'a> Args<'a> {
    pub(super) fn value(self, position: usize) -> &'a Value {
        self.0.get(position).unwrap_or(&Value::Bool(false))
    }

    pub(super) fn number(self, position: usize) -> Result<f64, Fault> {
        number(self.value(position))
    }

    /// A number that may be left out.
    pub(super) fn number_or(self, position: usize, default: f64) -> Result<f64, Fault> {
        self.0.get(position).map_or(Ok(default), number)
    }

    pub(super) fn text(self, position: usize) -> Result<&'a str, Fault> {
        Ok(words(self.value(position))?)
    }

    /// Those after the first.
    pub(super) fn others(self) -> &'a [Value] {
        self.0.get(1..).unwrap_or_default()
    }
}

#[inline]
pub(super) fn finite(number: f64) -> Result<Value, Fault> {
    if number.is_finite() {
        Ok(Value::Number(number))
    } else if number.is_nan() {
        Err(Fault::NoResult)
    } else {
        Err(Fault::NumberTooLarge)
    }
}

/// Fails if a text of so many bytes would be too long.
pub(super) fn room_for_text(bytes: usize) -> Result<(), Fault> {
    if bytes > limits::STRING_BYTES { Err(Fault::TextTooLong) } else { Ok(()) }
}

/// Fails if a collection with this [size](Value::size) and depth would be past the limits.
pub(super) fn room_for(size: usize, depth: usize) -> Result<(), Fault> {
    // Its size counts the collection itself.
    if size > limits::COLLECTION_SIZE + 1 {
        return Err(Fault::CollectionTooLarge);
    }
    if depth > limits::COLLECTION_DEPTH { Err(Fault::CollectionTooDeep) } else { Ok(()) }
}

pub(super) fn within_limits(value: &Value) -> Result<(), Fault> {
    match value {
        Value::Text(text) => room_for_text(text.len()),
        Value::List(_) | Value::Record(_) => room_for(value.size(), value.depth()),
        Value::Bool(_) | Value::Number(_) | Value::Float(_) | Value::Flags(_) => Ok(()),
    }
}
