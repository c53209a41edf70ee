//! The notes that tell a translator where a text is used, and what can be read back from them.

use ecow::{EcoString, eco_format};

use super::PoEntry;
use crate::{
    diagnostic::printable,
    locale::{Locale, PluralCategory},
    messages::{Message, MessageKind, TextPlace},
    story::Key,
};

/// How many different uses of one text are described. References list them all.
pub(super) const MOST_DESCRIBED: usize = 5;
/// How many characters of a line or a name a note quotes.
const LONGEST_QUOTE: usize = 200;

const LABEL: &str = "Label in the game's menus";

// How each of our own notes begins. Any other was written by someone, and stays.
/// These end in ` in NODE`.
const SETTING_OPENINGS: [&str; 5] =
    ["Said by ", "Narration in ", "Option in ", "Prompt in ", "Default answer in "];
/// These quote the line before.
const AFTER_OPENINGS: [&str; 2] = ["After: ", "After @"];
const OTHER_OPENINGS: [&str; 11] = [
    "A piece of: ",
    "Goes on from: ",
    "Goes on with: ",
    "Phrase in ",
    "Name of ",
    "Glossary entry for ",
    "Title of the game",
    LABEL,
    "Plural forms: ",
    "Only for this node: ",
    "Translate it as if it read: ",
];

/// Where a line or an option stands, as its notes tell it.
#[derive(Clone)]
pub(super) struct Setting {
    pub node: EcoString,
    /// The note on the line before it.
    pub after: Option<EcoString>,
}

impl Setting {
    pub(super) fn of(message: &Message<'_>) -> Option<Self> {
        Some(Self { node: node_of(message)?, after: after(message) })
    }
}

/// The name of a message's node, as notes have it.
pub(super) fn node_of(message: &Message<'_>) -> Option<EcoString> {
    if message.kind == MessageKind::Phrase {
        return None;
    }
    message.node.map(quote)
}

/// The settings that an entry's notes tell of. A catalog has no other record of the story that it was made for.
pub(super) fn settings(entry: &PoEntry) -> Vec<Setting> {
    let mut settings: Vec<Setting> = Vec::new();
    for note in &entry.notes {
        if opens_with(note, &SETTING_OPENINGS)
            && let Some((_, node)) = note.split_once(" in ")
        {
            settings.push(Setting { node: node.into(), after: None });
        } else if opens_with(note, &AFTER_OPENINGS)
            && let Some(setting) = settings.last_mut()
        {
            setting.after.get_or_insert_with(|| note.clone());
        }
    }
    settings
}

/// Whether an entry was made for a label of the game's own screens.
pub(super) fn is_label(entry: &PoEntry) -> bool {
    entry.notes.iter().any(|note| note == LABEL)
}

fn opens_with(note: &str, openings: &[&str]) -> bool {
    openings.iter().any(|opening| note.starts_with(opening))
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
    for message in uses.clone() {
        if described.len() < MOST_DESCRIBED && !described.contains(&(message.kind, message.node)) {
            described.push((message.kind, message.node));
            notes.push(describe(message));
            notes.extend(after(message));
            notes.extend(whole_line(message));
            notes.extend(neighbours(message));
        }
    }
    if entry.key.context.is_some() && uses.clone().all(|message| message.text.id().is_none()) {
        notes.push("Only for this node: left blank, it reads as the entry with no context".into());
    }
    if let Some(wording) =
        uses.take(MOST_DESCRIBED).find_map(|message| message.language?.wording_to_translate(&message.text))
    {
        notes.push(eco_format!("Translate it as if it read: {wording}"));
    }
    if let Some(locale) = locale
        && entry.key.text.contains("[plural ")
    {
        let names: Vec<_> = locale.plural_categories().into_iter().map(PluralCategory::name).collect();
        notes.push(eco_format!("Plural forms: {}", names.join(", ")));
    }
    forget_notes(entry);
    entry.notes.append(&mut notes);
}

/// Removes our own notes.
pub(super) fn forget_notes(entry: &mut PoEntry) {
    let ours = [&SETTING_OPENINGS[..], &AFTER_OPENINGS, &OTHER_OPENINGS];
    entry.notes.retain(|note| !ours.iter().any(|openings| opens_with(note, openings)));
}

fn after(message: &Message<'_>) -> Option<EcoString> {
    Some(match message.after? {
        (Some(speaker), text) => eco_format!("After @{}: {}", quote(speaker), quote(&text.key)),
        (None, text) => eco_format!("After: {}", quote(&text.key)),
    })
}

/// The line of the script that a piece of a sentence stands in.
fn whole_line(message: &Message<'_>) -> Option<EcoString> {
    let place = message.place.filter(|_| message.is_piece)?;
    let line = place.source.slice(place.source.line_span(place.line()?));
    Some(eco_format!("A piece of: {}", quote(line)))
}

/// What a line is glued to.
fn neighbours(message: &Message<'_>) -> Vec<EcoString> {
    let mut notes = Vec::new();
    let either = |keys: &[Key], unknown: &str| {
        let quotes: Vec<_> = keys.iter().map(|key| quote(key)).collect();
        if quotes.is_empty() { unknown.into() } else { quotes.join(" | ") }
    };
    if message.continues {
        notes.push(eco_format!(
            "Goes on from: {}",
            either(&message.continues_from, "the text shown before it")
        ));
    }
    if message.is_continued {
        notes.push(eco_format!("Goes on with: {}", either(&message.continued_by, "the text shown next")));
    }
    notes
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
        MessageKind::Quotation => eco_format!("Phrase in {node}, put into another text"),
        MessageKind::Name(id) => eco_format!("Name of @{id}"),
        MessageKind::Speaker => eco_format!("Name of @{}", message.text.key),
        MessageKind::Term(term) => eco_format!("Glossary entry for [url={term}]"),
        MessageKind::Title => "Title of the game".into(),
        MessageKind::Interface => LABEL.into(),
    }
}

/// A name or a line as a note holds it once the file is read again: on one line, and never empty.
fn quote(text: &str) -> EcoString {
    let line = printable(text).replace('\n', " ");
    match line.trim() {
        "" => "…".into(),
        line => match line.char_indices().nth(LONGEST_QUOTE) {
            Some((end, _)) => eco_format!("{}…", &line[..end]),
            None => line.into(),
        },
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

/// The files that a line of references names.
#[cfg(feature = "pack")]
pub(super) fn referenced_files(line: &str) -> Vec<&str> {
    let mut files = Vec::new();
    for (index, piece) in line.split(['\u{2068}', '\u{2069}']).enumerate() {
        let is_isolated = index % 2 == 1;
        if is_isolated {
            files.push(piece);
            continue;
        }
        for place in piece.split_whitespace() {
            files.push(place.rsplit_once(':').map_or(place, |(file, _)| file));
        }
    }
    files.retain(|file| !file.is_empty());
    files
}
