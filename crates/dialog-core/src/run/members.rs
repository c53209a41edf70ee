//! Reads and changes the parts of a value: the items of a list, the fields of a record, the letters of a text.

use super::{
    Fault, Host,
    operands::{Args, number, room_for, wrong_type},
    step::Machine,
};
use crate::{
    program::{Change, Edit, Function, Scope, VariableId},
    value::{Type, Value},
};

/// The way from a variable to one of its parts.
#[derive(Clone, Copy)]
pub(super) struct Path<'a> {
    pub keys: &'a [Value],
    pub from_one: bool,
}

/// The member that a key names. Only a record can lack one without a fault.
pub(super) fn member(whole: &Value, key: &Value, from_one: bool) -> Result<Option<Value>, Fault> {
    let wants_length = key.as_text() == Some("length");
    Ok(match whole {
        Value::Record(record) => record.get(&key.printed()).cloned(),
        Value::List(list) if wants_length => Some((list.len() as f64).into()),
        Value::List(list) => list.get(position(key, from_one, list.len())?).cloned(),
        Value::Text(text) if wants_length => Some((text.chars().count() as f64).into()),
        Value::Text(text) => text.chars().nth(position(key, from_one, text.chars().count())?).map(letter),
        Value::Bool(_) | Value::Number(_) | Value::Float(_) | Value::Flags(_) => {
            return Err(wrong_type(if key.as_text().is_some() { Type::Record } else { Type::List }, whole));
        }
    })
}

pub(super) fn letter(letter: char) -> Value {
    ecow::EcoString::from(letter).into()
}

/// The position, from 0, that a key names among `length` items.
pub(super) fn position(key: &Value, from_one: bool, length: usize) -> Result<usize, Fault> {
    let written = match key.as_text() {
        Some("last") if from_one => -1.0,
        Some(name) => name.parse().map_err(|_| Fault::NoSuchField(name.into()))?,
        None => number(key)?,
    };
    let position = match from_one {
        true if written < 0.0 => length as f64 + written,
        true => written - 1.0,
        false => written,
    };
    if position < 0.0 || position >= length as f64 || position.fract() != 0.0 {
        return Err(Fault::NoSuchPosition { position: written, length });
    }
    Ok(position as usize)
}

impl<H: Host + ?Sized> Machine<'_, H> {
    /// A variable's value after an edit. It is taken out of the variable, so that a list with no other holder is not
    /// copied, and the `Set` that follows stores it again. After a fault, the variable is as it was.
    pub(super) fn changed(
        &mut self,
        id: VariableId,
        path: Path<'_>,
        edit: Edit,
        args: Args<'_>,
    ) -> Result<Value, Fault> {
        let mut whole = self.read(id);
        let is_taken = self.program.tables.variables[id.index()].scope != Scope::Persistent;
        if is_taken {
            self.write(id, Value::default());
        }
        let result = self.edit(&mut whole, path, edit, args);
        if is_taken && result.is_err() {
            self.write(id, whole.clone());
        }
        result.map(|()| whole)
    }

    fn edit(&mut self, whole: &mut Value, path: Path<'_>, edit: Edit, args: Args<'_>) -> Result<(), Fault> {
        let new = match edit {
            Edit::Store => args.value(0).clone(),
            Edit::Operate(operator) => {
                let right = args.value(0).clone();
                // A variable that can have any type is false until it is set.
                let is_unset = path.keys.is_empty() && *whole == Value::Bool(false);
                let left =
                    part_at(whole, path)?.filter(|_| !is_unset).unwrap_or_else(|| right.kind().blank());
                self.binary(operator, left, right)?
            }
            Edit::Apply(Function::Change(change)) => {
                if matches!(change, Change::Push | Change::PushUnique | Change::Unshift) {
                    let size: usize = args.0.iter().map(Value::size).sum();
                    let depth = args.0.iter().map(Value::depth).max().unwrap_or(0);
                    room_for(whole.size() + size, path.keys.len() + 1 + depth)?;
                }
                return self.change_part(whole, path, &mut |this, part| this.change(change, part, args.0));
            }
            // The compiler makes no such edit.
            Edit::Apply(_) => return Ok(()),
        };
        // A path that cannot be read may yet be stored to, as the position after a list's last item can.
        let old_size = part_at(whole, path).ok().flatten().map_or(0, |old| old.size());
        room_for((whole.size() + new.size()).saturating_sub(old_size), path.keys.len() + new.depth())?;
        self.change_part(whole, path, &mut |_, part| {
            *part = new.clone();
            Ok(())
        })
    }

    /// Follows a path and calls `change` at its end. What is missing on the way is added.
    fn change_part(
        &mut self,
        whole: &mut Value,
        path: Path<'_>,
        change: &mut dyn FnMut(&mut Self, &mut Value) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        self.spend_on_copy(whole)?;
        let Some((key, keys)) = path.keys.split_first() else { return change(self, whole) };
        let mut change_inner = |part: &mut Value| self.change_part(part, Path { keys, ..path }, change);
        let missing = || if keys.is_empty() { Type::List.blank() } else { Type::Record.blank() };
        match whole {
            Value::Record(record) => {
                let name = key.printed();
                if let Some(result) = record.change_field(&name, &mut change_inner) {
                    return result;
                }
                let mut part = missing();
                change_inner(&mut part)?;
                record.insert(&name, part);
            }
            Value::List(list)
                if keys.is_empty() && !path.from_one && key.as_number() == Some(list.len() as f64) =>
            {
                let mut part = missing();
                change_inner(&mut part)?;
                list.push(part);
            }
            Value::List(list) => {
                list.change_item(position(key, path.from_one, list.len())?, change_inner).transpose()?;
            }
            Value::Bool(_) | Value::Number(_) | Value::Float(_) | Value::Flags(_) | Value::Text(_) => {
                return Err(wrong_type(Type::List, whole));
            }
        }
        Ok(())
    }
}

/// The part at the end of a path, unless a record on the way lacks a field.
fn part_at(whole: &Value, path: Path<'_>) -> Result<Option<Value>, Fault> {
    let mut part = whole.clone();
    for key in path.keys {
        let Some(inner) = member(&part, key, path.from_one)? else { return Ok(None) };
        part = inner;
    }
    Ok(Some(part))
}
