//! The host's access to a story's variables, items and visit counts.

use super::{Refusal, Runner, State};
use crate::{
    limits,
    program::{Program, Scope, VariableId},
    sparse_vec::SparseVec,
    value::Value,
};

impl Runner {
    /// The value of a story-wide variable, named with or without its `$`.
    pub fn variable(&self, name: &str) -> Option<Value> {
        self.program.variable(name).map(|id| self.value_of(id))
    }

    /// The value of a variable, for a caller that has looked up its id.
    pub fn value_of(&self, id: VariableId) -> Value {
        read(&self.program, &self.state, &self.persistent, id)
    }

    /// Changes a story-wide variable. The value has to be of the variable's type.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Refusal> {
        let name = name.strip_prefix('$').unwrap_or(name);
        let id = self.program.variable(name).ok_or_else(|| Refusal::UnknownVariable(name.into()))?;
        let value = value.into();
        let kind = self.program.variable_info(id).kind;
        if !kind.accepts(&value) {
            return Err(Refusal::WrongType(name.into(), kind));
        }
        check_value(&value)?;
        self.machine(&mut ()).write(id, value);
        Ok(())
    }

    /// How many of an item the player holds.
    pub fn item_count(&self, item: &str) -> u32 {
        self.state.store.count(item)
    }

    /// Changes how many of an item the player holds.
    pub fn set_item_count(&mut self, item: &str, count: u32) {
        self.state.store.set_count(item, count);
    }

    /// How often a node has been entered.
    pub fn visits(&self, node: &str) -> u32 {
        self.program.node(node).map_or(0, |node| self.state.visits(node))
    }
}

#[inline]
pub(super) fn read(
    program: &Program,
    state: &State,
    persistent: &SparseVec<Option<Value>>,
    id: VariableId,
) -> Value {
    let variable = &program.tables.variables[id.index()];
    let value = match variable.scope {
        Scope::Story => state.store.variables.get(id.index()).and_then(Option::as_ref),
        Scope::Persistent => persistent.get(id.index()).and_then(Option::as_ref),
        Scope::Local(_) => state.cursor.frame.local(id),
    };
    value.cloned().unwrap_or_else(|| variable.kind.blank())
}

/// Holds a value from outside the story to the limits of those inside it.
pub(crate) fn check_value(value: &Value) -> Result<(), Refusal> {
    match value {
        _ if value.as_number().is_some_and(|number| !number.is_finite()) => Err(Refusal::NotFinite),
        Value::Text(text) if text.len() > limits::STRING_BYTES => Err(Refusal::TextTooLong),
        Value::List(_) | Value::Record(_) if super::operands::within_limits(value).is_err() => {
            Err(Refusal::CollectionTooLarge)
        }
        Value::List(list) => list.iter().try_for_each(check_value),
        Value::Record(record) => record.iter().try_for_each(|(_, value)| check_value(value)),
        Value::Bool(_) | Value::Number(_) | Value::Float(_) | Value::Text(_) | Value::Flags(_) => Ok(()),
    }
}
