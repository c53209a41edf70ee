//! The methods of texts. A position in a text counts characters.

use crate::{
    locale,
    program::TextMethod,
    run::{
        Fault,
        members::letter,
        operands::{Args, finite, room_for, room_for_text},
    },
    value::Value,
};

pub(super) fn compute(method: TextMethod, args: Args<'_>) -> Result<Value, Fault> {
    let text = args.text(0);
    Ok(match method {
        TextMethod::StartsWith => text?.starts_with(args.text(1)?).into(),
        TextMethod::EndsWith => text?.ends_with(args.text(1)?).into(),
        TextMethod::ToUpperCase => text?.to_uppercase().into(),
        TextMethod::ToLowerCase => text?.to_lowercase().into(),
        TextMethod::ToUpperFirst => {
            let mut letters = text?.chars();
            let first = letters.next().into_iter().flat_map(char::to_uppercase);
            first.chain(letters).collect::<String>().into()
        }
        TextMethod::Trim => text?.trim().into(),
        TextMethod::Substring => {
            let start = args.number(1)? as usize;
            let end = args.number_or(2, f64::MAX)? as usize;
            letters_between(text?, start.min(end), start.max(end))
        }
        TextMethod::CharAt if args.number(1)? < 0.0 => "".into(),
        TextMethod::CharAt => text?.chars().nth(args.number(1)? as usize).map_or_else(|| "".into(), letter),
        TextMethod::Split => split(text?, args.text(1)?)?,
        TextMethod::Replace => text?.replacen(args.text(1)?, args.text(2)?, 1).into(),
        TextMethod::ReplaceAll => {
            let text = text?;
            room_for_text(text.matches(args.text(1)?).count().saturating_mul(args.text(2)?.len()))?;
            text.replace(args.text(1)?, args.text(2)?).into()
        }
        TextMethod::Repeat => {
            let text = text?;
            let times = args.number(1)? as usize;
            room_for_text(text.len().saturating_mul(times))?;
            text.repeat(times).into()
        }
        TextMethod::PadStart => {
            let text = text?;
            let lacking = (args.number(1)? as usize).saturating_sub(text.chars().count());
            room_for_text(lacking)?;
            let filler = if args.0.len() > 2 { args.text(2)? } else { " " };
            filler.chars().cycle().take(lacking).chain(text.chars()).collect::<String>().into()
        }
        TextMethod::ToFixed => {
            locale::decimal(args.number(0)?, Some(args.number_or(1, 0.0)? as u8)).to_string().into()
        }
        TextMethod::ToString => Value::Text(args.value(0).clone().into_words()),
        TextMethod::ToNumber => to_number(args.value(0))?,
    })
}

pub(super) fn letters_between(text: &str, start: usize, end: usize) -> Value {
    text.chars().take(end).skip(start).collect::<String>().into()
}

/// The pieces between a separator. With an empty one, they are the letters.
pub(super) fn split(text: &str, separator: &str) -> Result<Value, Fault> {
    if separator.is_empty() {
        room_for(1 + text.chars().count(), 1)?;
        return Ok(Value::List(text.chars().map(letter).collect()));
    }
    room_for(1 + text.split(separator).count(), 1)?;
    Ok(Value::List(text.split(separator).map(Value::from).collect()))
}

fn to_number(value: &Value) -> Result<Value, Fault> {
    if let Value::Bool(value) = *value {
        return Ok(u32::from(value).into());
    }
    let text = value.printed();
    let read = text.trim().parse().ok().and_then(|number| finite(number).ok());
    read.ok_or_else(|| Fault::NotANumber(text.chars().take(40).collect()))
}
