//! Warnings about single lines: their speakers, ids, glossary terms and dashes.

use std::collections::hash_map::Entry;

use dialog_core::{
    Declarations, Diagnostic, Diagnostics, Format, Source, Span, Story,
    diagnostic::Suggester,
    story::{Node, StatementKind, Text},
};
use foldhash::{HashMap, HashSet};

use super::spans::narrowed;
use crate::sentences::LaterFragments;

/// What word processors and input methods put in place of `-`.
const DASHES: [char; 8] = ['\u{2010}', '\u{2011}', '‒', '–', '—', '―', '−', '－'];

pub(super) fn check(
    story: &Story,
    declarations: &Declarations,
    later_fragments: &LaterFragments<'_>,
    found: &mut Diagnostics,
) {
    let mut lines = Lines {
        story,
        declarations,
        found,
        suggester: Suggester::default(),
        speakers: declarations.characters.keys().map(|id| id.as_str()).collect(),
        terms: story.glossary.iter().map(|term| term.name.as_str()).collect(),
        ids: HashMap::default(),
    };
    for node in &story.nodes {
        let mut turns = Turns { node, read_until: node.span.start, speakers: HashSet::default() };
        node.walk(|statement| {
            let span = statement.span;
            if let StatementKind::Line { speaker, text } = &statement.kind {
                if let Some(id) = speaker {
                    if !text.computes_speaker() {
                        lines.speaker(id, &node.source, span);
                    }
                } else if !later_fragments.contains(node, statement) {
                    lines.found.extend(turns.dash(text, span));
                }
            }
            for text in statement.texts() {
                lines.id(text, &node.source, span);
                lines.terms(text, &node.source, span);
            }
        });
    }
    for term in &story.glossary {
        lines.terms(&term.text, &term.source, (0..term.source.text().len()).into());
    }
}

struct Lines<'a> {
    story: &'a Story,
    declarations: &'a Declarations,
    found: &'a mut Diagnostics,
    suggester: Suggester,
    /// The speakers and the terms that are declared, or have been reported.
    speakers: HashSet<&'a str>,
    terms: HashSet<&'a str>,
    /// The text that first has each `#id:`, and where that is.
    ids: HashMap<&'a str, (&'a Text, &'a Source, Span)>,
}

impl<'a> Lines<'a> {
    /// A game that declares no characters has chosen to show ids as they are.
    fn speaker(&mut self, id: &'a str, source: &Source, span: Span) {
        let characters = &self.declarations.characters;
        if characters.is_empty() || !self.speakers.insert(id) {
            return;
        }
        let help = match self.suggester.nearest(id, characters.keys().map(|id| id.as_str())) {
            Some(other) => format!("did you mean `{other}`?"),
            None => format!("add `[characters.{}]` to dialog.toml", toml_key(id)),
        };
        let message = format!("`{id}` is not one of the declared characters");
        let span = narrowed(source, span, "", id);
        self.found.push(Diagnostic::warning("unknown-speaker", source, span, message).help(help));
    }

    fn id(&mut self, text: &'a Text, source: &'a Source, span: Span) {
        let Some(id) = text.id() else { return };
        match self.ids.entry(id) {
            Entry::Vacant(vacancy) => {
                vacancy.insert((text, source, span));
            }
            // A line that is said again shares its translation and its voice.
            Entry::Occupied(first) if first.get().0.key == text.key => {}
            Entry::Occupied(first) => {
                let (_, first_source, first_span) = *first.get();
                let message = format!("two lines have the id `{id}`");
                self.found.push(
                    Diagnostic::warning("duplicate-id", source, narrowed(source, span, "#id:", id), message)
                        .related(
                            first_source,
                            narrowed(first_source, first_span, "#id:", id),
                            "the first one",
                        )
                        .help("give each its own id, by which translators tell them apart"),
                );
            }
        }
    }

    fn terms(&mut self, text: &'a Text, source: &Source, span: Span) {
        for term in text.terms() {
            if !self.terms.insert(term) {
                continue;
            }
            let known = self.story.glossary.iter().map(|term| term.name.as_str());
            let help = match self.suggester.nearest(term, known) {
                Some(other) => format!("did you mean `{other}`?"),
                None => format!("explain it in `glossary/{term}.txt`"),
            };
            let message = format!("the glossary has no entry for `{term}`");
            let span = narrowed(source, span, "url=", term);
            self.found.push(Diagnostic::warning("unknown-term", source, span, message).help(help));
        }
    }
}

fn toml_key(id: &str) -> String {
    let is_bare = id.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'));
    if is_bare { id.into() } else { format!("\"{id}\"") }
}

/// The speakers that a node has named so far. They are read from its text, since an `@id` alone leaves nothing
/// in the tree.
struct Turns<'a> {
    node: &'a Node,
    read_until: u32,
    speakers: HashSet<&'a str>,
}

impl Turns<'_> {
    /// Many languages open speech with a dash, so one is suspect only where a `-` would have had a speaker.
    fn dash(&mut self, narration: &Text, span: Span) -> Option<Diagnostic> {
        let rest = narration.key.strip_prefix(DASHES)?;
        if Format::of_language(self.node.language) == Some(Format::Ezlang) {
            return None;
        }
        let dash = &narration.key[..narration.key.len() - rest.len()];
        if self.speakers_before(span) < 2
            || !rest.starts_with(|c: char| !c.is_numeric() && !DASHES.contains(&c))
        {
            return None;
        }
        let message = format!("`{dash}` is a typographic dash, so this line is narration and nobody's turn");
        let help = "if somebody says it, type a plain `-`; word processors replace it as you type";
        let source = &self.node.source;
        Some(
            Diagnostic::warning("typographic-dash", source, narrowed(source, span, "", dash), message)
                .help(help),
        )
    }

    fn speakers_before(&mut self, span: Span) -> usize {
        let unread = self.node.source.slice(Span { start: self.read_until, end: span.start });
        self.read_until = self.read_until.max(span.start);
        let named = unread.lines().filter_map(|line| line.trim_start().strip_prefix('@'));
        let ids =
            named.filter_map(|rest| rest.split(|c: char| c.is_whitespace() || "(:：@".contains(c)).next());
        self.speakers.extend(ids.filter(|id| !id.is_empty()));
        self.speakers.len()
    }
}
