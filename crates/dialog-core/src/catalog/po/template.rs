//! Gathers the uses of each text, and tells a translator about them.

use ecow::{EcoString, eco_format};
use foldhash::{HashMap, HashMapExt};

use super::{PoEntry, PoKey};
use crate::{Locale, Message, MessageKind, PluralCategory, TextPlace};

/// How many different uses of one text are described. References list them all.
const MOST_DESCRIBED: usize = 5;
/// How many characters of a line or a name a note quotes.
const LONGEST_QUOTE: usize = 200;

/// How each of our own notes begins. Any other was written by someone, and stays.
const OPENINGS: [&str; 13] = [
    "Said by ",
    "Narration in ",
    "Option in ",
    "Prompt in ",
    "Default answer in ",
    "Phrase in ",
    "Name of ",
    "Glossary entry for ",
    "Title of the game",
    "Label in the game's menus",
    "After: ",
    "After @",
    "Plural forms: ",
];

/// A text that needs an entry, and its uses. There is at least one.
pub(super) struct Wanted<'m, 'a> {
    pub first: &'m Message<'a>,
    others: Vec<&'m Message<'a>>,
}

/// One for each id and text, in the order first seen.
pub(super) fn gather<'m, 'a>(messages: &'m [Message<'a>]) -> Vec<Wanted<'m, 'a>> {
    let mut positions = HashMap::with_capacity(messages.len());
    let mut all: Vec<Wanted<'_, '_>> = Vec::new();
    // gettext ends a string at a NUL and a context at an EOT, so no entry can hold either.
    let fits = |text: &str| memchr::memchr2(0, 4, text.as_bytes()).is_none();
    for message in messages.iter().filter(|it| fits(&it.text.key) && it.text.id().is_none_or(fits)) {
        let position = *positions.entry((message.text.id(), message.text.key.as_str())).or_insert(all.len());
        match all.get_mut(position) {
            Some(wanted) => wanted.others.push(message),
            None => all.push(Wanted { first: message, others: Vec::new() }),
        }
    }
    all
}

impl<'m, 'a> Wanted<'m, 'a> {
    pub(super) fn uses(&self) -> impl Iterator<Item = &'m Message<'a>> + Clone {
        std::iter::once(self.first).chain(self.others.iter().copied())
    }

    pub(super) fn identity(&self) -> (Option<&'m str>, &'m str) {
        (self.first.text.id(), &self.first.text.key)
    }

    pub(super) fn key(&self) -> PoKey {
        PoKey {
            context: self.first.text.id().map(Into::into),
            text: self.first.text.key.as_str().into(),
            plural: None,
        }
    }

    /// The translation written beside the text, if every use has the same: an entry would speak for them all.
    pub(super) fn inline_translation(&self, locale: &Locale) -> Option<&'m str> {
        let first = self.first.inline_translation(locale)?;
        self.others.iter().all(|other| other.inline_translation(locale) == Some(first)).then_some(first)
    }
}

/// Replaces an entry's references and our notes on it.
pub(super) fn annotate<'m, 'a: 'm>(
    entry: &mut PoEntry,
    uses: impl Iterator<Item = &'m Message<'a>> + Clone,
    locale: Option<&Locale>,
) {
    entry.references = uses.clone().filter_map(|message| message.place.map(reference)).collect();
    entry.references.dedup();

    let mut notes = Vec::new();
    let mut described = Vec::new();
    for message in uses {
        if described.len() < MOST_DESCRIBED && !described.contains(&(message.kind, message.node)) {
            described.push((message.kind, message.node));
            notes.push(describe(message));
            notes.extend(message.after.map(|(speaker, text)| match speaker {
                Some(speaker) => eco_format!("After @{}: {}", quote(speaker), quote(&text.key)),
                None => eco_format!("After: {}", quote(&text.key)),
            }));
        }
    }
    if let Some(locale) = locale.filter(|_| entry.key.text.contains("[plural ")) {
        let names: Vec<_> = locale.plural_categories().into_iter().map(PluralCategory::name).collect();
        notes.push(eco_format!("Plural forms: {}", names.join(", ")));
    }
    forget_notes(entry);
    entry.notes.append(&mut notes);
}

/// Removes our own notes.
pub(super) fn forget_notes(entry: &mut PoEntry) {
    entry.notes.retain(|note| !OPENINGS.iter().any(|opening| note.starts_with(opening)));
}

fn describe(message: &Message<'_>) -> EcoString {
    let node = quote(message.node.unwrap_or_default());
    match message.kind {
        MessageKind::Line { speaker: Some(id), .. } => eco_format!("Said by @{} in {node}", quote(id)),
        MessageKind::Line { speaker: None, .. } => eco_format!("Narration in {node}"),
        MessageKind::Option => eco_format!("Option in {node}"),
        MessageKind::Prompt => eco_format!("Prompt in {node}"),
        MessageKind::Answer => eco_format!("Default answer in {node}"),
        MessageKind::Phrase => eco_format!("Phrase in {node}, shown as a value"),
        MessageKind::Name(id) => eco_format!("Name of @{id}"),
        MessageKind::Speaker => eco_format!("Name of @{}", message.text.key),
        MessageKind::Term(term) => eco_format!("Glossary entry for [url={term}]"),
        MessageKind::Title => "Title of the game".into(),
        MessageKind::Interface => "Label in the game's menus".into(),
    }
}

fn quote(text: &str) -> std::borrow::Cow<'_, str> {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((end, _)) => format!("{}…", &text[..end]).into(),
        None => text.into(),
    }
}

fn reference(place: TextPlace<'_>) -> EcoString {
    // Spaces separate references, so gettext sets a name that has one between isolates.
    let (open, close) = if place.file.contains(' ') { ("\u{2068}", "\u{2069}") } else { ("", "") };
    match place.line() {
        Some(line) => eco_format!("{open}{}{close}:{line}", place.file),
        None => eco_format!("{open}{}{close}", place.file),
    }
}
