//! The text of a value.

use std::{
    ops::{Deref, Range},
    sync::Arc,
};

use ecow::EcoString;
use serde::{Deserialize, Serialize};

/// The text of a [`Value`](super::Value). It remembers which stretches came from `_("…")`, so that those alone are
/// translated when it is shown. Two are equal when their characters are.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "StoredWords", into = "StoredWords")]
pub struct Words {
    text: EcoString,
    marked: Option<Arc<Vec<Range<usize>>>>,
}

impl Words {
    /// A text that is translated when shown.
    pub(crate) fn marked(text: &str) -> Self {
        Self { text: text.into(), marked: Some(Arc::new(std::iter::once(0..text.len()).collect())) }
    }

    pub(crate) fn append(&mut self, other: &Self) {
        let shift = self.text.len();
        for range in other.marks().iter().filter(|range| !range.is_empty()) {
            Arc::make_mut(self.marked.get_or_insert_default()).push(range.start + shift..range.end + shift);
        }
        self.text.push_str(other);
    }

    pub(crate) fn into_string(self) -> EcoString {
        self.text
    }

    pub(super) fn marks(&self) -> &[Range<usize>] {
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
    Stretches { stretches: Vec<(EcoString, bool)> },
}

impl From<StoredWords> for Words {
    fn from(stored: StoredWords) -> Self {
        match stored {
            StoredWords::Plain(text) => text.into(),
            StoredWords::Stretches { stretches } => {
                stretches.into_iter().fold(Self::default(), |mut all, (text, marked)| {
                    all.append(&if marked { Self::marked(&text) } else { text.into() });
                    all
                })
            }
        }
    }
}

impl From<Words> for StoredWords {
    fn from(words: Words) -> Self {
        if words.marked.is_none() {
            return Self::Plain(words.text);
        }
        let mut stretches = Vec::new();
        let mut done = 0;
        for range in words.marks() {
            stretches.extend([(words[done..range.start].into(), false), (words[range.clone()].into(), true)]);
            done = range.end;
        }
        stretches.push((words[done..].into(), false));
        Self::Stretches { stretches }
    }
}
