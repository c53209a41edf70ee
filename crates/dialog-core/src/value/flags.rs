//! Sets of named, numbered flags: what ink calls a list.

use std::sync::Arc;

use ecow::EcoString;
use serde::{Deserialize, Serialize};

/// One item of a [`FlagList`](crate::story::FlagList). Flags are ordered by number, and then by list.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Flag {
    /// Its number in its list.
    pub number: i32,
    /// The list that declares it.
    pub list: EcoString,
    /// Its name.
    pub name: EcoString,
}

/// Any number of flags, from any lists. [`Program::flags`](crate::Program::flags) makes one by their names.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "StoredFlags", into = "StoredFlags")]
pub struct Flags(Arc<Contents>);

#[derive(Debug, Default, PartialEq)]
struct Contents {
    /// In order, and each once.
    flags: Vec<Flag>,
    /// Only while it has no flag: the lists that it draws on.
    lists: Vec<EcoString>,
}

impl Flags {
    /// These flags. If there are none, it remembers `lists` as those that it draws on.
    pub(crate) fn new(mut flags: Vec<Flag>, lists: impl FnOnce() -> Vec<EcoString>) -> Self {
        flags.sort_unstable();
        flags.dedup();
        let lists = if flags.is_empty() { lists() } else { Vec::new() };
        Self(Arc::new(Contents { flags, lists }))
    }

    /// Its flags, in order.
    pub fn as_slice(&self) -> &[Flag] {
        &self.0.flags
    }

    /// Whether it has no flag.
    pub fn is_empty(&self) -> bool {
        self.0.flags.is_empty()
    }

    /// Whether it has a flag.
    pub fn contains(&self, flag: &Flag) -> bool {
        self.0.flags.binary_search(flag).is_ok()
    }

    /// The names of the lists that its flags are from or, if it is empty, were from.
    pub fn lists(&self) -> Vec<EcoString> {
        let mut lists = self.0.lists.clone();
        for flag in self.as_slice() {
            if !lists.contains(&flag.list) {
                lists.push(flag.list.clone());
            }
        }
        lists
    }

    /// The lowest number in it.
    pub(crate) fn lowest(&self) -> Option<i32> {
        Some(self.as_slice().first()?.number)
    }

    /// The highest number in it.
    pub(crate) fn highest(&self) -> Option<i32> {
        Some(self.as_slice().last()?.number)
    }
}

/// [`Flags`] in a save.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredFlags {
    Flags(Vec<Flag>, Vec<EcoString>),
}

impl From<StoredFlags> for Flags {
    fn from(StoredFlags::Flags(flags, lists): StoredFlags) -> Self {
        Self::new(flags, || lists)
    }
}

impl From<Flags> for StoredFlags {
    fn from(flags: Flags) -> Self {
        Self::Flags(flags.0.flags.clone(), flags.0.lists.clone())
    }
}
