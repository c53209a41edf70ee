//! Gives saved records the fields that an edit has added, as a new variable is given its first value.

use crate::{program::fingerprint::of_field, value::Value};

/// Adds to `saved` each field of `first`, the variable's value in a new game, that the saved story did not know.
/// `known` has a sorted hash of each field that it did know. Such a field is missing because play took it out.
pub(super) fn add_new(saved: &mut Value, first: &Value, known: &[u32]) {
    match (saved, first) {
        (Value::Record(saved), Value::Record(first)) => {
            for (name, value) in first.iter() {
                let has_it = saved.change_field(name, |inner| add_new(inner, value, known)).is_some();
                if !has_it && known.binary_search(&of_field(name)).is_err() {
                    saved.insert(name, value.clone());
                }
            }
        }
        (Value::List(saved), Value::List(first)) => saved.change(|items| {
            for (position, item) in items.iter_mut().enumerate() {
                // Play may have moved the items, so the one in the same place serves only if it is the same one.
                let is_same = |other: &&Value| name_of(item).is_some() && name_of(other) == name_of(item);
                let mut candidates = first.get(position).into_iter().chain(first.iter().take(NEARBY));
                if let Some(twin) = candidates.find(is_same) {
                    add_new(item, twin, known);
                }
            }
        }),
        _ => {}
    }
}

/// How many items of a list are searched for one that has moved.
const NEARBY: usize = 256;

/// What a record in a list is known by: its first text.
fn name_of(item: &Value) -> Option<&str> {
    item.as_record()?.iter().find_map(|(_, value)| value.as_text())
}
