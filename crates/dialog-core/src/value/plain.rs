//! Values as people write them in TOML or JSON.

use std::fmt;

use ecow::EcoString;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Value;

/// A [`Value`] whose serde form has no tags: a list is an array, and a record is a table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "true, false, a number, a text, a list or a table")]
#[expect(missing_docs, reason = "each is explained at `Value`")]
pub enum PlainValue {
    Bool(bool),
    Number(f64),
    Text(EcoString),
    List(Vec<PlainValue>),
    Record(IndexMap<EcoString, PlainValue>),
}

impl From<PlainValue> for Value {
    fn from(plain: PlainValue) -> Self {
        match plain {
            PlainValue::Bool(value) => value.into(),
            PlainValue::Number(number) => number.into(),
            PlainValue::Text(text) => text.into(),
            PlainValue::List(items) => Self::List(items.into_iter().map(Self::from).collect()),
            PlainValue::Record(fields) => {
                Self::Record(fields.into_iter().map(|(name, value)| (name, value.into())).collect())
            }
        }
    }
}

impl From<&Value> for PlainValue {
    fn from(value: &Value) -> Self {
        match value {
            Value::Bool(value) => Self::Bool(*value),
            Value::Number(number) => Self::Number(*number),
            Value::Float(float) => Self::Number((*float).into()),
            Value::Flags(flags) => {
                Self::List(flags.as_slice().iter().map(|it| Self::Text(it.name.clone())).collect())
            }
            Value::Text(text) => Self::Text((**text).into()),
            Value::List(list) => Self::List(list.iter().map(Self::from).collect()),
            Value::Record(record) => {
                Self::Record(record.iter().map(|(name, value)| (name.into(), value.into())).collect())
            }
        }
    }
}

/// It prints as JSON.
impl fmt::Display for PlainValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}
