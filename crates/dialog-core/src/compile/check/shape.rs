//! All that a value may be: its types, and for a list or a record, the same of what is in it.
//!
//! A shape only ever grows, by absorbing those of the values that are stored in it:
//!
//! | Stored in `$party` | Its shape afterwards |
//! | --- | --- |
//! | `[]` | a list of nothing yet |
//! | `.push({name: "Ann"})` | a list of records with a text `name` |
//! | `[0].hp to 3` | a list of records with a text `name` and a number `hp` |

use std::{collections::BTreeMap, rc::Rc};

use ecow::EcoString;

use super::texts::{Candidate, Texts};
use crate::value::{Type, Value};

/// How deep shapes are followed, and how many parts one store may add. Past those, a part can be anything. A
/// story that stores a list in itself would otherwise have no shape that holds it.
const DEEPEST: usize = 12;
const MOST_PARTS: usize = 200_000;

/// The default is that of no value at all.
#[derive(Clone, Debug, Default)]
pub(in crate::compile) struct Shape {
    /// Whether it may be anything, so that the other fields say nothing.
    is_unknown: bool,
    is_bool: bool,
    is_number: bool,
    pub(super) text: Option<Texts>,
    /// That of its items.
    pub(super) list: Option<Rc<Shape>>,
    pub(super) record: Option<Rc<Fields>>,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Fields {
    pub named: BTreeMap<EcoString, Field>,
    /// That of the values which are stored under computed names.
    pub others: Shape,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Field {
    pub shape: Shape,
    /// Whether a record is written with it, rather than only given it later.
    pub is_written_out: bool,
}

/// What is known of the key that picks a member.
#[derive(Clone, Debug)]
pub(super) struct Key {
    /// How it prints, if it is written out.
    pub name: Option<EcoString>,
    /// Whether it may be a position.
    pub is_position: bool,
}

impl Key {
    pub(super) fn written(key: &Value, from_one: bool) -> Self {
        let is_position = key.as_number().is_some() || (from_one && key.as_text() == Some("last"));
        Self { name: Some(key.printed()), is_position }
    }

    fn is_length(&self) -> bool {
        self.name.as_deref() == Some("length")
    }
}

impl Shape {
    /// Any value of a type.
    #[inline]
    pub(super) fn of(kind: Type) -> Self {
        let nothing = Self::default();
        match kind {
            Type::Bool => Self { is_bool: true, ..nothing },
            Type::Number => Self { is_number: true, ..nothing },
            Type::Text => Self::of_texts(Texts::ANY),
            Type::List => Self::list_of(Self::of(Type::Any)),
            Type::Record => Self::record_of(Fields { named: BTreeMap::new(), others: Self::of(Type::Any) }),
            Type::Flags | Type::Any => Self { is_unknown: true, ..nothing },
        }
    }

    pub(super) fn of_texts(texts: Texts) -> Self {
        Self { text: Some(texts), ..Self::default() }
    }

    pub(super) fn list_of(item: Self) -> Self {
        Self { list: Some(Rc::new(item)), ..Self::default() }
    }

    pub(super) fn record_of(fields: Fields) -> Self {
        Self { record: Some(Rc::new(fields)), ..Self::default() }
    }

    /// That of a variable which the game declares with this value, and may give others like it.
    pub(super) fn like(value: &Value) -> Self {
        match value {
            Value::List(items) if !items.is_empty() => {
                Self::list_of(Self::union(items.iter().map(Self::like)))
            }
            Value::Record(record) if !record.is_empty() => {
                let field = |(name, value): (&str, _)| {
                    (name.into(), Field { shape: Self::like(value), is_written_out: true })
                };
                Self::record_of(Fields { named: record.iter().map(field).collect(), others: Self::default() })
            }
            _ => Self::of(value.kind()),
        }
    }

    pub(super) fn union(shapes: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for shape in shapes {
            if all.is_empty() {
                all = shape;
            } else {
                all.absorb(&shape);
            }
        }
        all
    }

    fn kinds(&self) -> impl Iterator<Item = Type> {
        let all = [Type::Bool, Type::Number, Type::Text, Type::List, Type::Record];
        all.into_iter().filter(|&kind| self.may_be(kind))
    }

    /// Whether it is that of no value.
    pub(super) fn is_empty(&self) -> bool {
        self.kinds().next().is_none()
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.is_unknown
    }

    #[inline]
    pub(super) fn may_be(&self, kind: Type) -> bool {
        self.is_unknown
            || match kind {
                Type::Bool => self.is_bool,
                Type::Number => self.is_number,
                Type::Text => self.text.is_some(),
                Type::List => self.list.is_some(),
                Type::Record => self.record.is_some(),
                Type::Flags => false,
                Type::Any => true,
            }
    }

    /// Its one type, or [`Type::Any`].
    #[inline]
    pub(in crate::compile) fn kind(&self) -> Type {
        let mut kinds = self.kinds();
        match (kinds.next(), kinds.next()) {
            (Some(only), None) => only,
            _ => Type::Any,
        }
    }

    pub(super) fn overlaps(&self, other: &Self) -> bool {
        self.kinds().any(|kind| other.may_be(kind))
    }

    /// The part of it that is of one type.
    pub(super) fn only(&self, kind: Type) -> Self {
        let nothing = Self::default();
        match kind {
            _ if !self.may_be(kind) => nothing,
            Type::Any => self.clone(),
            _ if self.is_unknown => Self::of(kind),
            Type::Bool | Type::Number | Type::Flags => Self::of(kind),
            Type::Text => Self { text: self.text.clone(), ..nothing },
            Type::List => Self { list: self.list.clone(), ..nothing },
            Type::Record => Self { record: self.record.clone(), ..nothing },
        }
    }

    /// The texts that it can print as.
    pub(super) fn printed(&self) -> Texts {
        self.text.clone().filter(|_| self.kind() == Type::Text).unwrap_or(Texts::ANY)
    }

    /// That of one of its members, unless it cannot have that member.
    pub(super) fn member(&self, key: &Key) -> Option<Self> {
        if self.is_unknown {
            return Some(self.clone());
        }
        let mut found = Vec::new();
        if key.is_length() && (self.list.is_some() || self.text.is_some()) {
            found.push(Self::of(Type::Number));
        } else if key.is_position {
            found.extend(self.list.as_deref().cloned());
            found.extend(self.text.as_ref().map(|_| Self::of(Type::Text)));
        }
        if let Some(fields) = &self.record {
            match &key.name {
                Some(name) => found.extend(fields.named.get(name).map(|field| field.shape.clone())),
                None => found.push(Self::union(fields.named.values().map(|field| field.shape.clone()))),
            }
            found.extend(Some(fields.others.clone()).filter(|others| !others.is_empty()));
        }
        (!found.is_empty()).then(|| Self::union(found))
    }

    /// That of the values that a loop over it goes through.
    pub(super) fn items(&self) -> Self {
        let members = self.member(&Key { name: None, is_position: true });
        Self::union(members.into_iter().chain([self.only(Type::Number)]))
    }

    /// That of their positions or names.
    pub(super) fn keys(&self) -> Self {
        let counts = [Type::List, Type::Text, Type::Number].into_iter().any(|kind| self.may_be(kind));
        let names = match self.only(Type::Record).record {
            Some(fields) if fields.others.is_empty() => {
                Some(Texts::among(fields.named.keys().cloned().map(Candidate::Written)))
            }
            Some(_) => Some(Texts::ANY),
            None => None,
        };
        Self { is_number: counts, text: names, ..Self::default() }
    }

    /// Grows to hold another's values, and says whether it had to.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        self.absorb_at(&[], other)
    }

    /// As [`absorb`](Self::absorb), for the part of it that the keys lead to.
    pub(super) fn absorb_at(&mut self, path: &[Key], other: &Self) -> bool {
        let mut growth = Growth { parts_left: MOST_PARTS, has_grown: false };
        growth.at(self, path, other, 0);
        growth.has_grown
    }
}

/// One store's absorbing.
struct Growth {
    parts_left: usize,
    has_grown: bool,
}

impl Growth {
    fn at(&mut self, shape: &mut Shape, path: &[Key], stored: &Shape, depth: usize) {
        let Some((key, rest)) = path.split_first() else { return self.absorb(shape, stored, depth) };
        // The runner makes a record of a field that is missing on the way.
        if shape.is_empty() && !key.is_position {
            shape.record = Some(Rc::default());
        }
        if let Some(item) = shape.list.as_mut().filter(|_| key.is_position) {
            self.at(Rc::make_mut(item), rest, stored, depth + 1);
        }
        let Some(fields) = shape.record.as_mut().map(Rc::make_mut) else { return };
        match &key.name {
            Some(name) => {
                self.at(&mut fields.named.entry(name.clone()).or_default().shape, rest, stored, depth + 1)
            }
            // A change inside a field adds no field, so the record keeps its known names.
            None if !rest.is_empty() && fields.others.is_empty() && !fields.named.is_empty() => {
                for field in fields.named.values_mut() {
                    self.at(&mut field.shape, rest, stored, depth + 1);
                }
            }
            None => self.at(&mut fields.others, rest, stored, depth + 1),
        }
    }

    fn absorb(&mut self, shape: &mut Shape, other: &Shape, depth: usize) {
        if shape.is_unknown {
            return;
        }
        self.parts_left = self.parts_left.saturating_sub(1);
        if other.is_unknown || depth > DEEPEST || self.parts_left == 0 {
            *shape = Shape::of(Type::Any);
            self.has_grown = true;
            return;
        }
        self.has_grown |= other.kinds().any(|kind| !shape.may_be(kind));
        shape.is_bool |= other.is_bool;
        shape.is_number |= other.is_number;
        if let Some(texts) = &other.text {
            let blank = || if texts.is_any() { Texts::ANY } else { Texts::blank() };
            self.has_grown |= shape.text.get_or_insert_with(blank).absorb(texts);
        }
        if let Some(item) = &other.list {
            self.absorb(Rc::make_mut(shape.list.get_or_insert_default()), item, depth + 1);
        }
        if let Some(others) = &other.record {
            let own = Rc::make_mut(shape.record.get_or_insert_default());
            if !others.others.is_empty() {
                self.absorb(&mut own.others, &others.others, depth + 1);
            }
            for (name, field) in &others.named {
                self.has_grown |= !own.named.contains_key(name);
                let own = own.named.entry(name.clone()).or_default();
                own.is_written_out |= field.is_written_out;
                self.absorb(&mut own.shape, &field.shape, depth + 1);
            }
        }
    }
}
