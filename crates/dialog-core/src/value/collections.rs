//! Lists and records. A copy shares its values with the original until one of the two is changed.
//!
//! Each keeps count of its size and depth as it changes, so that a limit is checked without a walk through it.

use std::{fmt, sync::Arc};

use ecow::EcoString;
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::{Value, Words};
use crate::sparse_vec::SparseVec;

/// Values in order. A copy that gains, loses or changes an item still shares the others, so that rollback points cost
/// the same however long their lists are.
///
/// ```
/// use dialog_core::Value;
///
/// let bag = Value::from(vec!["rope".into(), "lamp".into()]);
/// assert_eq!(bag.as_list().map(|list| list.len()), Some(2));
/// assert_eq!(bag.to_string(), "rope, lamp");
/// ```
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(from = "StoredList", into = "StoredList")]
pub struct List(Arc<Items>);

#[derive(Clone, Default)]
struct Items {
    slots: SparseVec<Value>,
    len: usize,
    measure: Measure,
}

/// Values by name, in the order in which the names were added. That order makes no difference to equality.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredRecord", into = "StoredRecord")]
pub struct Record(Arc<(Fields, Measure)>);

type Fields = IndexMap<EcoString, Value, foldhash::fast::RandomState>;

/// The total size and the greatest depth of some values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Measure {
    pub size: usize,
    pub depth: usize,
}

impl Measure {
    fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut measure = Self::default();
        for value in values {
            measure.add(value);
        }
        measure
    }

    fn add(&mut self, value: &Value) {
        self.size = self.size.saturating_add(value.size());
        self.depth = self.depth.max(value.depth());
    }

    /// Takes out a value that measured `gone`, and that is not among those `left`.
    fn remove<'a>(&mut self, gone: Self, left: impl IntoIterator<Item = &'a Value>) {
        self.size -= gone.size;
        if gone.depth < self.depth {
            return;
        }
        let mut deepest = 0;
        for value in left {
            deepest = deepest.max(value.depth());
            if deepest == self.depth {
                break;
            }
        }
        self.depth = deepest;
    }
}

/// What a field's name adds to the size of its record.
fn size_of_name(name: &str) -> usize {
    name.len() / 100
}

impl List {
    /// How many items it has.
    pub fn len(&self) -> usize {
        self.0.len
    }

    /// Whether it has no item.
    pub fn is_empty(&self) -> bool {
        self.0.len == 0
    }

    /// The item at a position, counted from 0.
    pub fn get(&self, position: usize) -> Option<&Value> {
        self.0.slots.get(position).filter(|_| position < self.0.len)
    }

    /// Its items, in order.
    pub fn iter(&self) -> impl Iterator<Item = &Value> + Clone {
        self.0.slots.first_slots(self.0.len)
    }

    /// A copy of each item.
    pub fn to_vec(&self) -> Vec<Value> {
        self.iter().cloned().collect()
    }

    pub(super) fn measure(&self) -> Measure {
        self.0.measure
    }

    pub(crate) fn push(&mut self, item: Value) {
        let Items { slots, len, measure } = Arc::make_mut(&mut self.0);
        measure.add(&item);
        *slots.get_mut(*len) = item;
        *len += 1;
    }

    /// Takes out the item at a position, if there is one.
    pub(crate) fn remove(&mut self, position: usize) {
        if position + 1 == self.len() {
            let Items { slots, len, measure } = Arc::make_mut(&mut self.0);
            *len -= 1;
            let gone = Measure::of([&std::mem::take(slots.get_mut(position))]);
            measure.remove(gone, slots.first_slots(*len));
        } else if position < self.len() {
            self.change(|items| drop(items.remove(position)));
        }
    }

    /// Changes the item at a position, if there is one.
    pub(crate) fn change_item<T>(
        &mut self,
        position: usize,
        change: impl FnOnce(&mut Value) -> T,
    ) -> Option<T> {
        self.get(position)?;
        let Items { slots, len, measure } = Arc::make_mut(&mut self.0);
        let item = slots.get_mut(position);
        let gone = Measure::of([&*item]);
        let result = change(item);
        measure.add(item);
        // The item itself is looked at first, since it is nearly always as deep as it was.
        measure.remove(gone, slots.get(position).into_iter().chain(slots.first_slots(*len)));
        Some(result)
    }

    /// Changes it in any way, and stores it anew.
    pub(crate) fn change(&mut self, change: impl FnOnce(&mut Vec<Value>)) {
        let mut items = self.to_vec();
        change(&mut items);
        *self = items.into();
    }

    /// Its items as they print, with a separator between them.
    pub(crate) fn join(&self, separator: &Words) -> Words {
        let mut joined = Words::default();
        for (index, item) in self.iter().enumerate() {
            if index > 0 {
                joined.append(separator);
            }
            joined.append(&item.clone().into_words());
        }
        joined
    }

    pub(super) fn equals(&self, other: &Self) -> bool {
        self.len() == other.len() && self.iter().zip(other.iter()).all(|(own, other)| own.equals(other))
    }
}

impl PartialEq for List {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.len() == other.len() && self.iter().eq(other.iter()))
    }
}

impl fmt::Debug for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl From<Vec<Value>> for List {
    fn from(items: Vec<Value>) -> Self {
        items.into_iter().collect()
    }
}

impl FromIterator<Value> for List {
    fn from_iter<I: IntoIterator<Item = Value>>(values: I) -> Self {
        let mut items = Items::default();
        for value in values {
            items.measure.add(&value);
            *items.slots.get_mut(items.len) = value;
            items.len += 1;
        }
        Self(Arc::new(items))
    }
}

impl Record {
    /// The value of a field.
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.0.get(name)
    }

    /// Each field's name and value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &Value)> {
        self.0.0.iter().map(|(name, value)| (name.as_str(), value))
    }

    /// How many fields it has.
    pub fn len(&self) -> usize {
        self.0.0.len()
    }

    /// Whether it has no field.
    pub fn is_empty(&self) -> bool {
        self.0.0.is_empty()
    }

    /// Gives a field a value, and adds the field if it is new.
    pub fn insert(&mut self, name: &str, value: Value) {
        let (fields, measure) = Arc::make_mut(&mut self.0);
        measure.add(&value);
        match fields.insert(name.into(), value) {
            Some(old) => {
                measure.remove(Measure::of([&old]), fields.get(name).into_iter().chain(fields.values()))
            }
            None => measure.size += size_of_name(name),
        }
    }

    /// Takes out a field, if it has one of this name.
    pub fn remove(&mut self, name: &str) {
        let (fields, measure) = Arc::make_mut(&mut self.0);
        if let Some(old) = fields.shift_remove(name) {
            measure.remove(Measure::of([&old]), fields.values());
            measure.size -= size_of_name(name);
        }
    }

    /// Changes a field, if it has one of this name.
    pub(crate) fn change_field<T>(&mut self, name: &str, change: impl FnOnce(&mut Value) -> T) -> Option<T> {
        let (fields, measure) = Arc::make_mut(&mut self.0);
        let value = fields.get_mut(name)?;
        let gone = Measure::of([&*value]);
        let result = change(value);
        measure.add(value);
        measure.remove(gone, fields.get(name).into_iter().chain(fields.values()));
        Some(result)
    }

    pub(super) fn measure(&self) -> Measure {
        self.0.1
    }

    /// Whether a change would have to copy it first.
    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    pub(super) fn equals(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.iter().all(|(name, own)| other.get(name).is_some_and(|other| own.equals(other)))
    }
}

impl<Name: AsRef<str>> FromIterator<(Name, Value)> for Record {
    fn from_iter<I: IntoIterator<Item = (Name, Value)>>(fields: I) -> Self {
        let mut record = Self::default();
        for (name, value) in fields {
            record.insert(name.as_ref(), value);
        }
        record
    }
}

/// A list in a save. An enum is stored with its variant's name, in any format.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredList {
    List(Vec<Value>),
}

/// A record in a save. Its fields are pairs, since not every format keeps the order of a table.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredRecord {
    Record(Vec<(EcoString, Value)>),
}

impl From<StoredList> for List {
    fn from(StoredList::List(items): StoredList) -> Self {
        items.into()
    }
}

impl From<List> for StoredList {
    fn from(list: List) -> Self {
        Self::List(list.to_vec())
    }
}

impl From<StoredRecord> for Record {
    fn from(StoredRecord::Record(fields): StoredRecord) -> Self {
        fields.into_iter().collect()
    }
}

impl From<Record> for StoredRecord {
    fn from(record: Record) -> Self {
        Self::Record(record.iter().map(|(name, value)| (name.into(), value.clone())).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn any_value(random: &mut fastrand::Rng, depth: u8) -> Value {
        match random.u8(..if depth == 0 { 2 } else { 4 }) {
            0 => 1.into(),
            1 => "x".repeat(random.usize(..300)).into(),
            2 => Value::List((0..random.u8(..3)).map(|_| any_value(random, depth - 1)).collect()),
            _ => Value::Record([("a", any_value(random, depth - 1))].into_iter().collect()),
        }
    }

    #[test]
    fn the_count_that_is_kept_is_that_of_a_fresh_copy() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut list = List::default();
        let mut record = Record::default();
        for _ in 0..2000 {
            let value = any_value(&mut random, 3);
            let position = random.usize(..3);
            let name = "n".repeat(position * 70);
            match random.u8(..4) {
                0 => {
                    list.push(value.clone());
                    record.insert(&name, value);
                }
                1 => {
                    list.change_item(position, |item| *item = value.clone());
                    record.change_field(&name, |field| *field = value);
                }
                _ => {
                    list.remove(position);
                    record.remove(&name);
                }
            }
            assert_eq!(list.measure(), List::from(list.to_vec()).measure());
            assert_eq!(record.measure(), Record::from(StoredRecord::from(record.clone())).measure());
        }
    }

    #[test]
    fn a_changed_copy_shares_nearly_all_of_a_long_list() {
        let original: List = (0..50_000).map(Value::from).collect();
        let mut copy = original.clone();
        copy.push(1.into());
        copy.change_item(7, |item| *item = 0.into());
        copy.remove(50_000);
        copy.remove(49_999);
        let moved = original.iter().zip(copy.iter()).filter(|(old, new)| !std::ptr::eq(*old, *new));
        assert!(moved.count() < 64);
        assert_eq!((original.get(7), original.len()), (Some(&7.into()), 50_000));
        assert_eq!((copy.get(7), copy.get(49_999)), (Some(&0.into()), None));
    }
}
