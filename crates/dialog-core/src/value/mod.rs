//! What a variable or an expression holds.

mod collections;
mod flags;
mod plain;
mod words;

use std::fmt::{self, Write};

use ecow::EcoString;
use serde::{Deserialize, Serialize};

pub(crate) use self::words::Quotation;
pub use self::{
    collections::{List, Record},
    flags::{Flag, Flags},
    plain::PlainValue,
    words::Words,
};
use crate::{catalog::Language, locale::Locale, number};

/// What stands between the items of a list when it is shown.
pub(crate) const SEPARATOR: &str = ", ";

/// A boolean, a number, a text, or a collection of values.
///
/// With serde, a collection is tagged with its kind, as saves need. [`PlainValue`] is the form that people write.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged, expecting = "true, false, a number, a text, a list or a record")]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number. See [`number`] for its arithmetic.
    Number(f64),
    /// A text.
    Text(Words),
    /// Values in order.
    List(List),
    /// Values by name.
    Record(Record),
    /// A number with 32 bits, which stays a float even when it is whole. Its [`Type`] is that of any number.
    Float(#[serde(with = "tagged_float")] f32),
    /// A set of named flags.
    Flags(Flags),
}

/// Stores a float with a tag, which tells it from any other number.
mod tagged_float {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(rename_all = "lowercase")]
    enum Stored {
        Float(f32),
    }

    pub(super) fn serialize<S: Serializer>(float: &f32, serializer: S) -> Result<S::Ok, S::Error> {
        Stored::Float(*float).serialize(serializer)
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f32, D::Error> {
        let Stored::Float(float) = Stored::deserialize(deserializer)?;
        Ok(float)
    }
}

/// Who a value is shown to.
#[derive(Clone, Copy)]
pub(crate) struct Reader<'a> {
    pub language: &'a Language,
    /// Gives a quotation in that language, if it has been translated.
    pub translate: &'a dyn Fn(&Quotation) -> Option<String>,
}

impl<'a> Reader<'a> {
    /// One who sees each quotation as it is written.
    pub(crate) fn of(language: &'a Language) -> Self {
        Self { language, translate: &|_| None }
    }
}

// Each change after a rollback point copies some variables, most of them numbers and flags. With the other kinds out
// of line, that takes two tests rather than a jump through a table.
impl Clone for Value {
    #[inline]
    fn clone(&self) -> Self {
        #[inline(never)]
        fn shared(value: &Value) -> Value {
            match value {
                Value::Text(words) => Value::Text(words.clone()),
                Value::List(list) => Value::List(list.clone()),
                Value::Record(record) => Value::Record(record.clone()),
                Value::Float(float) => Value::Float(*float),
                Value::Flags(flags) => Value::Flags(flags.clone()),
                Value::Bool(_) | Value::Number(_) => value.clone(),
            }
        }
        match *self {
            Self::Bool(flag) => Self::Bool(flag),
            Self::Number(number) => Self::Number(number),
            _ => shared(self),
        }
    }
}

/// The kind of a [`Value`]. Each variable keeps to one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "lowercase")]
pub enum Type {
    /// `true` or `false`.
    #[serde(alias = "boolean")]
    Bool,
    /// A number.
    Number,
    /// A text.
    #[serde(alias = "string")]
    Text,
    /// Values in order.
    List,
    /// Values by name.
    Record,
    /// Any of the others. Which one is known only as the story plays.
    Any,
    /// A set of named flags.
    #[serde(skip_deserializing)]
    Flags,
}

impl Type {
    /// What a variable of this type holds until it is set.
    pub fn blank(self) -> Value {
        match self {
            Self::Bool | Self::Any => Value::Bool(false),
            Self::Number => Value::Number(0.0),
            Self::Text => Value::Text(Words::default()),
            Self::List => Value::List(List::default()),
            Self::Record => Value::Record(Record::default()),
            Self::Flags => Value::Flags(Flags::default()),
        }
    }

    /// Whether a variable of this type can hold a value.
    #[inline]
    pub fn accepts(self, value: &Value) -> bool {
        self == value.kind() || self == Self::Any
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Text => "text",
            Self::List => "a list",
            Self::Record => "a record",
            Self::Any => "any value",
            Self::Flags => "items of a `LIST`",
        })
    }
}

impl Value {
    /// Its kind.
    pub fn kind(&self) -> Type {
        match self {
            Self::Bool(_) => Type::Bool,
            Self::Number(_) | Self::Float(_) => Type::Number,
            Self::Flags(_) => Type::Flags,
            Self::Text(_) => Type::Text,
            Self::List(_) => Type::List,
            Self::Record(_) => Type::Record,
        }
    }

    /// Whether it passes a condition: it is not `false`, 0 or empty.
    pub fn is_true(&self) -> bool {
        match self {
            Self::Bool(value) => *value,
            Self::Number(value) => *value != 0.0,
            Self::Text(value) => !value.is_empty(),
            Self::List(list) => !list.is_empty(),
            Self::Record(record) => !record.is_empty(),
            Self::Float(value) => *value != 0.0,
            Self::Flags(flags) => !flags.is_empty(),
        }
    }

    /// The number, if it is one.
    #[inline]
    pub fn as_number(&self) -> Option<f64> {
        match *self {
            Self::Number(number) => Some(number),
            Self::Float(float) => Some(float.into()),
            _ => None,
        }
    }

    /// The text, if it is one.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The list, if it is one.
    pub fn as_list(&self) -> Option<&List> {
        if let Self::List(list) = self { Some(list) } else { None }
    }

    /// The record, if it is one.
    pub fn as_record(&self) -> Option<&Record> {
        if let Self::Record(record) = self { Some(record) } else { None }
    }

    /// The flags, if it is a set of those.
    pub fn as_flags(&self) -> Option<&Flags> {
        if let Self::Flags(flags) = self { Some(flags) } else { None }
    }

    /// How much it counts toward [`COLLECTION_SIZE`](crate::limits::COLLECTION_SIZE) as an item of a list.
    pub fn size(&self) -> usize {
        match self {
            Self::Bool(_) | Self::Number(_) | Self::Float(_) | Self::Flags(_) => 1,
            Self::Text(text) => 1 + text.len() / 100,
            Self::List(list) => 1 + list.measure().size,
            Self::Record(record) => 1 + record.measure().size,
        }
    }

    /// How many collections stand inside one another in it.
    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::Bool(_) | Self::Number(_) | Self::Float(_) | Self::Text(_) | Self::Flags(_) => 0,
            Self::List(list) => 1 + list.measure().depth,
            Self::Record(record) => 1 + record.measure().depth,
        }
    }

    /// Whether a story takes two values for the same. Numbers that are shown alike are.
    #[inline]
    pub(crate) fn equals(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(own), Self::Number(other)) => number::compare(*own, *other).is_eq(),
            (Self::List(own), Self::List(other)) => own.equals(other),
            (Self::Record(own), Self::Record(other)) => own.equals(other),
            _ => self == other,
        }
    }

    /// Appends the value as a reader sees it, among words that are in `locale`.
    pub(crate) fn show(&self, reader: Reader<'_>, locale: &Locale, out: &mut String) {
        match self {
            Self::Text(words) => {
                let mut done = 0;
                for stretch in words.marks() {
                    let written = &words[stretch.range.clone()];
                    out.push_str(&words[done..stretch.range.start]);
                    match &stretch.quotation {
                        Some(quotation) => {
                            out.push_str((reader.translate)(quotation).as_deref().unwrap_or(written))
                        }
                        None => out.push_str(reader.language.translate(written)),
                    }
                    done = stretch.range.end;
                }
                out.push_str(&words[done..]);
            }
            Self::Number(_) | Self::Float(_) if self.as_number().is_some_and(|it| it.fract() != 0.0) => {
                out.push_str(&self.rounded().to_string().replace('.', &locale.decimal_sign()));
            }
            Self::Flags(_) => Self::Text(self.clone().into_words()).show(reader, locale, out),
            Self::List(list) => {
                for (index, item) in list.iter().enumerate() {
                    out.push_str(if index == 0 { "" } else { SEPARATOR });
                    item.show(reader, locale, out);
                }
            }
            Self::Bool(_) | Self::Number(_) | Self::Float(_) | Self::Record(_) => {
                // Writing to a `String` cannot fail.
                let _ = write!(out, "{self}");
            }
        }
    }

    /// The value as it prints.
    pub(crate) fn into_words(self) -> Words {
        match self {
            Self::Text(words) => words,
            Self::List(list) => list.join(&SEPARATOR.into()),
            Self::Flags(flags) => {
                let names = flags.as_slice().iter().map(|flag| Self::Text(Words::marked(&flag.name)));
                names.collect::<List>().join(&SEPARATOR.into())
            }
            other => Words::from(ecow::eco_format!("{}", other.rounded())),
        }
    }

    /// The value as it prints, untranslated.
    pub(crate) fn printed(&self) -> EcoString {
        self.clone().into_words().into_string()
    }

    /// The value with no more digits than a reader is shown.
    fn rounded(&self) -> Self {
        match *self {
            Self::Number(number) => Self::Number(number::shown(number)),
            _ => self.clone(),
        }
    }
}

impl Default for Value {
    fn default() -> Self {
        Self::Bool(false)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Bool(value) => value.fmt(f),
            // Integers print faster, and -0 prints as 0.
            Self::Number(value) if value == f64::from(value as i32) => (value as i32).fmt(f),
            Self::Number(value) => value.fmt(f),
            // Adding 0 makes 0 of -0.
            Self::Float(value) => (value + 0.0).fmt(f),
            Self::Flags(_) => f.write_str(&self.printed()),
            Self::Text(ref value) => f.write_str(value),
            Self::List(ref list) => f.write_str(&list.join(&SEPARATOR.into())),
            Self::Record(ref record) => {
                let fields: Vec<_> = record.iter().map(|(name, value)| format!("{name}: {value}")).collect();
                write!(f, "{{{}}}", fields.join(SEPARATOR))
            }
        }
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl From<$from> for Value {
            fn from(value: $from) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Bool, f64 => Number, i32 => Number, u32 => Number);
value_from!(&str => Text, String => Text, EcoString => Text);
value_from!(List => List, Vec<Value> => List, Record => Record, Flags => Flags);
