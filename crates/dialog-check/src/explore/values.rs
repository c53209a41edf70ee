//! What a search needs to know of one value: its hash, and whether it looks as if it has no end.

use dialog_core::Value;
use foldhash::HashSet;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use super::analysis::{Slot, Window};

/// A text in a collection that is longer than this is likely to be growing.
const LONG_TEXT: usize = 200;

#[inline]
pub(super) fn hash(slot: Slot, value: &Value, window: Window) -> u128 {
    if window.is_none() {
        return 0;
    }
    let bits = match value {
        // No number has these bits, so a variable that holds either type tells them apart.
        Value::Bool(value) => u64::MAX - u64::from(*value),
        Value::Number(value) => window.clamp(*value).to_bits(),
        Value::Text(_) | Value::List(_) | Value::Record(_) | Value::Float(_) | Value::Flags(_) => {
            return xxh3_128_with_seed(&whole_hash(value).to_le_bytes(), slot.0.into());
        }
    };
    xxh3_128(&(u128::from(slot.0) << 64 | u128::from(bits)).to_le_bytes())
}

fn whole_hash(value: &Value) -> u128 {
    if let Value::Text(text) = value {
        return xxh3_128(text.as_bytes());
    }
    let mut bytes = Vec::new();
    write(value, &mut bytes);
    xxh3_128_with_seed(&bytes, 1)
}

/// The order of a record's fields counts, since a loop goes through them in it.
fn write(value: &Value, bytes: &mut Vec<u8>) {
    let write_text = |text: &str, bytes: &mut Vec<u8>| {
        bytes.extend(text.len().to_le_bytes());
        bytes.extend(text.as_bytes());
    };
    bytes.push(value.kind() as u8);
    match value {
        Value::Bool(value) => bytes.push((*value).into()),
        // Adding 0 makes one value of 0 and -0.
        Value::Number(number) => bytes.extend((number + 0.0).to_le_bytes()),
        // Its type is that of any number, and no number has these first bytes.
        Value::Float(float) => {
            bytes.extend([[0xff; 4], [0xff; 4], (float + 0.0).to_le_bytes()].as_flattened())
        }
        Value::Flags(flags) => {
            bytes.extend(flags.as_slice().len().to_le_bytes());
            let names = flags.as_slice().iter().flat_map(|flag| [flag.list.clone(), flag.name.clone()]);
            for name in names.chain(flags.lists()) {
                write_text(&name, bytes);
            }
        }
        Value::Text(text) => write_text(text, bytes),
        Value::List(list) => {
            bytes.extend(list.len().to_le_bytes());
            for item in list.iter() {
                write(item, bytes);
            }
        }
        Value::Record(record) => {
            bytes.extend(record.len().to_le_bytes());
            for (name, field) in record.iter() {
                write_text(name, bytes);
                write(field, bytes);
            }
        }
    }
}

/// Whether two values are alike in all that a story can tell.
pub(super) fn is_same(one: &Value, other: &Value) -> bool {
    one == other && (matches!(one, Value::Bool(_) | Value::Number(_)) || whole_hash(one) == whole_hash(other))
}

/// How far it is from what a story could write out. A number's is its distance from 0, and a collection's that of
/// its largest. A text's is infinite, and so is that of a list which holds one item twice: only repeats let a list
/// of the story's own values grow without end.
pub(super) fn magnitude(value: &Value) -> f64 {
    let inside = |value: &Value| match value {
        Value::Text(text) if text.len() <= LONG_TEXT => 0.0,
        other => magnitude(other),
    };
    match value {
        Value::Bool(_) | Value::Flags(_) => 0.0,
        Value::Float(float) => float.abs().into(),
        Value::Number(number) => number.abs(),
        Value::Text(_) => f64::INFINITY,
        Value::List(list) if list.iter().map(whole_hash).collect::<HashSet<_>>().len() < list.len() => {
            f64::INFINITY
        }
        Value::List(list) => list.iter().map(inside).fold(0.0, f64::max),
        Value::Record(record) => record.iter().map(|(_, field)| inside(field)).fold(0.0, f64::max),
    }
}
