//! The text of a value.

use std::{
    ops::{Deref, Range},
    sync::Arc,
};

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::Value;

/// How many quotations may stand inside one another. Any around those is not translated.
const DEEPEST_QUOTATION: usize = 12;

/// The text of a [`Value`]. It remembers which stretches came from `_("…")` or from a
/// [quotation](crate::story::StatementKind::Quote), so that those alone are translated when it is shown. Two are equal
/// when their characters are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "StoredWords", into = "StoredWords")]
pub struct Words {
    text: EcoString,
    marked: Option<Arc<Vec<Stretch>>>,
}

/// A part of some [`Words`] that is shown translated.
#[derive(Clone, Debug)]
pub(super) struct Stretch {
    pub range: Range<usize>,
    /// Without one, the words are their own catalog key.
    pub quotation: Option<Arc<Quotation>>,
}

/// A text of the story, and the values that it was drawn with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Quotation {
    pub key: EcoString,
    pub args: Vec<Value>,
    /// How many stand inside one another in it, itself included.
    depth: usize,
}

impl Words {
    /// A text that is translated when shown.
    pub(crate) fn marked(text: &str) -> Self {
        Self::stretch(text, None)
    }

    /// What the text with this key reads as, given these values.
    pub(crate) fn quoted(text: &str, key: &str, args: Vec<Value>) -> Self {
        let mut depth = 1;
        for arg in &args {
            let Value::Text(words) = arg else { continue };
            for inner in words.marks().iter().filter_map(|stretch| stretch.quotation.as_ref()) {
                depth = depth.max(inner.depth.saturating_add(1));
            }
        }
        if depth > DEEPEST_QUOTATION {
            return text.into();
        }
        Self::stretch(text, Some(Arc::new(Quotation { key: key.into(), args, depth })))
    }

    fn stretch(text: &str, quotation: Option<Arc<Quotation>>) -> Self {
        Self { text: text.into(), marked: Some(Arc::new(vec![Stretch { range: 0..text.len(), quotation }])) }
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let shift = self.text.len();
        for Stretch { range, quotation } in other.marks().iter().filter(|it| !it.range.is_empty()) {
            let moved =
                Stretch { range: range.start + shift..range.end + shift, quotation: quotation.clone() };
            Arc::make_mut(self.marked.get_or_insert_default()).push(moved);
        }
        self.text.push_str(other);
    }

    pub(crate) fn into_string(self) -> EcoString {
        self.text
    }

    pub(super) fn marks(&self) -> &[Stretch] {
        self.marked.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl Deref for Words {
    type Target = str;

    fn deref(&self) -> &str {
        &self.text
    }
}

impl PartialEq for Words {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl<T: Into<EcoString>> From<T> for Words {
    fn from(text: T) -> Self {
        Self { text: text.into(), marked: None }
    }
}

/// [`Words`] in a save: a string, or stretches that each say whether they are translated.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum StoredWords {
    Plain(EcoString),
    Stretches {
        stretches: Vec<(EcoString, bool)>,
        /// For each translated stretch in turn. It is left out if none has one.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        quotations: Vec<Option<Arc<Quotation>>>,
    },
}

impl From<StoredWords> for Words {
    fn from(stored: StoredWords) -> Self {
        let (stretches, quotations) = match stored {
            StoredWords::Plain(text) => return text.into(),
            StoredWords::Stretches { stretches, quotations } => (stretches, quotations),
        };
        let mut quotations = quotations.into_iter();
        let mut all = Self::default();
        for (text, is_marked) in stretches {
            all.append(&if is_marked {
                Self::stretch(&text, quotations.next().flatten())
            } else {
                text.into()
            });
        }
        all
    }
}

impl From<Words> for StoredWords {
    fn from(words: Words) -> Self {
        if words.marked.is_none() {
            return Self::Plain(words.text);
        }
        let mut stretches = Vec::new();
        let mut quotations = Vec::new();
        let mut done = 0;
        for Stretch { range, quotation } in words.marks() {
            stretches.extend([(words[done..range.start].into(), false), (words[range.clone()].into(), true)]);
            quotations.push(quotation.clone());
            done = range.end;
        }
        stretches.push((words[done..].into(), false));
        if quotations.iter().all(Option::is_none) {
            quotations.clear();
        }
        Self::Stretches { stretches, quotations }
    }
}
