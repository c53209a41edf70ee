//! What is left of a catalog in a pack.

use std::borrow::Cow;

use foldhash::HashSet;

use super::{PoEntry, PoFile, PoKey, PoStatus, notes};
use crate::{catalog::listed, messages::Message};

/// The texts that a game's scripts hold today, by which the entry of a line that was cut is known.
pub(crate) struct Uses<'a> {
    texts: HashSet<Cow<'a, str>>,
    scripts: HashSet<&'a str>,
}

impl<'a> Uses<'a> {
    pub(crate) fn new(messages: &'a [Message<'_>], scripts: impl Iterator<Item = &'a str>) -> Self {
        let texts = messages.iter().map(|message| listed(&message.text.key)).collect();
        Self { texts, scripts: scripts.collect() }
    }

    /// Whether a script has this text. If so, the notes and references of its entry decide nothing.
    pub(crate) fn has(&self, key: &PoKey) -> bool {
        self.texts.contains(key.text.as_str())
    }

    /// An entry that was not made for these scripts alone may be for a text in the game's code.
    fn was_cut(&self, entry: &PoEntry) -> bool {
        if entry.references.is_empty() || self.has(&entry.key) || notes::is_label(entry) {
            return false;
        }
        let files: Vec<&str> =
            entry.references.iter().flat_map(|line| notes::referenced_files(line)).collect();
        !files.is_empty() && files.iter().all(|file| self.scripts.contains(file))
    }
}

impl PoFile {
    /// Drops all that play does not read: the header, comments, earlier wordings, unfinished translations, and the
    /// entries of lines that were cut.
    pub(crate) fn drop_notes(&mut self, uses: &Uses<'_>) {
        let mut entries = std::mem::take(&mut self.entries);
        entries.retain(|entry| entry.status() == PoStatus::Translated && !uses.was_cut(entry));
        for entry in &mut entries {
            let PoEntry { key, translations, .. } = std::mem::take(entry);
            *entry = PoEntry { key, translations, ..PoEntry::default() };
        }
        *self = Self { entries, ..Self::default() };
        self.complete_header(None);
    }
}
