//! The methods of lists, with those that texts and records share.

use super::texts;
use crate::{
    number,
    program::{Change, Query},
    run::{
        Fault, Host,
        members::{member, position},
        operands::{self, Args, room_for, room_for_text, wrong_type},
        step::Machine,
    },
    value::{List, Type, Value, Words},
};

impl<H: Host + ?Sized> Machine<'_, H> {
    pub(super) fn query(&mut self, query: Query, args: Args<'_>) -> Result<Value, Fault> {
        let subject = args.value(0);
        Ok(match query {
            Query::Includes => self.includes(subject, args.value(1))?.into(),
            Query::IncludesAny | Query::IncludesAll => {
                let sought = flattened(args.others())?;
                let mut found = 0;
                for value in &sought {
                    found += usize::from(self.includes(subject, value)?);
                }
                (if query == Query::IncludesAny { found > 0 } else { found == sought.len() }).into()
            }
            Query::IndexOf => self.index_of(subject, args.value(1))?.map_or(-1.0, |at| at as f64).into(),
            Query::Count => (self.count_in(subject, args.value(1))? as f64).into(),
            Query::Join => {
                self.spend_steps(subject.size())?;
                let list = operands::list(subject)?;
                let separator =
                    args.0.get(1).map_or(Ok(Words::from(",")), |it| operands::words(it).cloned())?;
                room_for_text(separator.len().saturating_mul(list.len().saturating_sub(1)))?;
                Value::Text(list.join(&separator))
            }
            Query::First => self.one_of(subject, |_, _| 0)?,
            Query::Last => self.one_of(subject, |_, length| length - 1)?,
            Query::Random => self.one_of(subject, Self::pick)?,
            Query::Slice => {
                self.spend_on(subject)?;
                slice(subject, args.number_or(1, 0.0)?, args.number_or(2, f64::MAX)?)?
            }
            Query::Concat => {
                operands::list(subject)?;
                let joined = flattened(args.0)?.into();
                self.spend_on(&joined)?;
                joined
            }
            Query::Values if subject.as_list().is_some() => subject.clone(),
            Query::Keys | Query::Values => {
                let listed = if query == Query::Keys { keys(subject)? } else { values(subject)? };
                self.spend_on(&listed)?;
                listed
            }
            Query::Clone => subject.clone(),
        })
    }

    fn includes(&mut self, holder: &Value, sought: &Value) -> Result<bool, Fault> {
        match holder {
            Value::Record(record) => Ok(record.get(&sought.printed()).is_some()),
            _ => Ok(self.index_of(holder, sought)?.is_some()),
        }
    }

    fn index_of(&mut self, sequence: &Value, sought: &Value) -> Result<Option<usize>, Fault> {
        self.spend_on(sequence)?;
        match sequence {
            Value::Text(text) => Ok(text.find(&*sought.printed()).map(|at| text[..at].chars().count())),
            _ => Ok(operands::list(sequence)?.iter().position(|item| item.equals(sought))),
        }
    }

    fn count_in(&mut self, sequence: &Value, sought: &Value) -> Result<usize, Fault> {
        self.spend_on(sequence)?;
        match sequence {
            Value::Text(text) => Ok(text.matches(&*sought.printed()).filter(|it| !it.is_empty()).count()),
            _ => Ok(operands::list(sequence)?.iter().filter(|item| item.equals(sought)).count()),
        }
    }

    /// The item or letter at the position that `choose` gives for the length.
    fn one_of(&mut self, sequence: &Value, choose: fn(&mut Self, u32) -> u32) -> Result<Value, Fault> {
        if sequence.as_text().is_some() {
            self.spend_on(sequence)?;
        }
        let length = length(sequence)?;
        if length == 0 {
            return Err(Fault::NothingToTake);
        }
        member(sequence, &choose(self, length as u32).into(), false)?.ok_or(Fault::NothingToTake)
    }

    /// Changes a list in place. After a fault it is as it was.
    pub(in crate::run) fn change(
        &mut self,
        change: Change,
        subject: &mut Value,
        args: &[Value],
    ) -> Result<(), Fault> {
        if change == Change::Delete {
            return self.delete(subject, args);
        }
        if !matches!(change, Change::Push | Change::Pop) {
            self.spend_on(subject)?;
        }
        let list = match subject {
            Value::List(list) => list,
            Value::Record(record) if change == Change::Sort => {
                let mut fields: Vec<_> = record.iter().map(|(name, value)| (name, value.clone())).collect();
                fields.sort_by_key(|&(name, _)| name);
                *record = fields.into_iter().collect();
                return Ok(());
            }
            _ => return Err(wrong_type(Type::List, subject)),
        };
        match change {
            Change::Push | Change::PushUnique => self.push_all(list, args, change == Change::PushUnique)?,
            Change::Unshift => list.change(|items| drop(items.splice(..0, args.iter().cloned()))),
            Change::Pop => list.remove(list.len().saturating_sub(1)),
            Change::Shift => list.remove(0),
            Change::Pluck => list.remove(self.pick(list.len() as u32) as usize),
            Change::DeleteAt => list.remove(position(Args(args).value(0), false, list.len())?),
            Change::Splice => {
                let start = clamped(Args(args).number_or(0, 0.0)?, list.len());
                let end = start.saturating_add(Args(args).number_or(1, 0.0)? as usize).min(list.len());
                list.change(|items| drop(items.drain(start..end)));
            }
            Change::Shuffle => list.change(|items| {
                for last in (1..items.len()).rev() {
                    items.swap(last, self.pick(last as u32 + 1) as usize);
                }
            }),
            Change::Sort => sort(list)?,
            Change::Reverse => list.change(|items| items.reverse()),
            Change::Delete => {}
        }
        Ok(())
    }

    fn push_all(&mut self, list: &mut List, values: &[Value], only_new: bool) -> Result<(), Fault> {
        if only_new {
            self.spend_steps(values.len() * (list.len() + values.len()) / 32)?;
        }
        for value in values {
            if !only_new || !list.iter().any(|item| item.equals(value)) {
                list.push(value.clone());
            }
        }
        Ok(())
    }

    /// Takes each copy of these values out of a list, or the fields of these names out of a record.
    pub(in crate::run) fn delete(&mut self, subject: &mut Value, values: &[Value]) -> Result<(), Fault> {
        self.spend_steps(subject.size().saturating_mul(values.len()) / 32)?;
        match subject {
            Value::List(list) => {
                list.change(|items| items.retain(|item| !values.iter().any(|it| it.equals(item))))
            }
            Value::Record(record) => {
                for name in values {
                    record.remove(&name.printed());
                }
            }
            Value::Bool(_) | Value::Number(_) | Value::Float(_) | Value::Flags(_) | Value::Text(_) => {
                return Err(wrong_type(Type::List, subject));
            }
        }
        Ok(())
    }
}

fn length(sequence: &Value) -> Result<usize, Fault> {
    match sequence {
        Value::Text(text) => Ok(text.chars().count()),
        _ => Ok(operands::list(sequence)?.len()),
    }
}

/// The values, with the items of each list in its place.
fn flattened(values: &[Value]) -> Result<Vec<Value>, Fault> {
    let mut items = Vec::new();
    for value in values {
        match value {
            Value::List(list) => items.extend(list.iter().cloned()),
            single => items.push(single.clone()),
        }
        room_for(1 + items.len(), 1)?;
    }
    Ok(items)
}

/// The nearest position that is within a length. A negative one counts from the end.
fn clamped(position: f64, length: usize) -> usize {
    ((if position < 0.0 { length as f64 + position } else { position }) as usize).min(length)
}

fn slice(sequence: &Value, start: f64, end: f64) -> Result<Value, Fault> {
    let length = length(sequence)?;
    let start = clamped(start, length);
    let end = clamped(end, length).max(start);
    match sequence {
        Value::Text(text) => Ok(texts::letters_between(text, start, end)),
        _ => Ok(Value::List(operands::list(sequence)?.iter().take(end).skip(start).cloned().collect())),
    }
}

fn keys(subject: &Value) -> Result<Value, Fault> {
    let count = match subject {
        Value::Record(record) => {
            return Ok(Value::List(record.iter().map(|(name, _)| name.into()).collect()));
        }
        Value::Number(count) => count.ceil() as usize,
        _ => length(subject)?,
    };
    room_for(count.saturating_add(1), 1)?;
    Ok(Value::List((0..count as u32).map(Value::from).collect()))
}

fn values(subject: &Value) -> Result<Value, Fault> {
    match subject {
        Value::Record(record) => Ok(Value::List(record.iter().map(|(_, value)| value.clone()).collect())),
        Value::Text(text) => texts::split(text, ""),
        _ => keys(subject),
    }
}

/// Sorts a list of texts by their characters, and a list of numbers by size.
fn sort(list: &mut List) -> Result<(), Fault> {
    let kind = if list.get(0).and_then(Value::as_text).is_some() { Type::Text } else { Type::Number };
    if let Some(other) = list.iter().find(|item| item.kind() != kind) {
        return Err(wrong_type(kind, other));
    }
    let shown = |value: &Value| number::shown(value.as_number().unwrap_or_default());
    list.change(|items| {
        items.sort_by(|a, b| a.as_text().cmp(&b.as_text()).then(shown(a).total_cmp(&shown(b))))
    });
    Ok(())
}
