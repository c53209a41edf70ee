//! A file without its comments. As in ink, those go before anything else is read, even from inside a sentence.

use std::borrow::Cow;

use dialog_core::{Diagnostic, Source, Span, story::Key};

pub(crate) struct Script<'s> {
    pub source: &'s Source,
    /// What is left. A comment that spans lines leaves its line breaks.
    pub text: Cow<'s, str>,
    /// For each comment: the offset in `text` of what follows it, and the offset of that in the source.
    resumptions: Vec<(u32, u32)>,
}

impl<'s> Script<'s> {
    pub(crate) fn new(source: &'s Source) -> Self {
        let whole = source.text();
        let comments = comments(whole);
        if comments.is_empty() {
            return Self::with_no_comments(source);
        }
        let mut text = String::with_capacity(whole.len());
        let mut resumptions = Vec::with_capacity(comments.len());
        let mut done = 0;
        for comment in comments {
            text.push_str(&whole[done..comment.start as usize]);
            text.extend(source.slice(comment).matches('\n'));
            resumptions.push((text.len() as u32, comment.end));
            done = comment.end as usize;
        }
        text.push_str(&whole[done..]);
        Self { source, text: text.into(), resumptions }
    }

    /// A text in which `//` is only two strokes.
    pub(crate) fn with_no_comments(source: &'s Source) -> Self {
        Self { source, text: source.text().into(), resumptions: Vec::new() }
    }

    /// Where a part of [`text`](Self::text) is in the source.
    pub(crate) fn span(&self, part: &str) -> Span {
        let Span { start, end } = Span::of(part, &self.text);
        let in_source = |offset: u32, comments_before: usize| match self.resumptions[..comments_before].last()
        {
            Some(&(own, theirs)) => offset - own + theirs,
            None => offset,
        };
        let start_in_source = in_source(start, self.resumptions.partition_point(|&(own, _)| own <= start));
        let end_in_source = in_source(end, self.resumptions.partition_point(|&(own, _)| own < end));
        Span { start: start_in_source, end: end_in_source.max(start_in_source) }
    }

    /// A part of the text as a catalog key, which shares the source's memory if it can.
    pub(crate) fn key(&self, part: &str) -> Key {
        let in_source = self.source.slice(self.span(part));
        if in_source.len() == part.len() { Key::within(self.source, in_source) } else { part.into() }
    }

    pub(crate) fn error(&self, code: &'static str, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(code, self.source, self.span(part), message)
    }

    pub(crate) fn warning(&self, code: &'static str, part: &str, message: impl Into<String>) -> Diagnostic {
        Diagnostic::warning(code, self.source, self.span(part), message)
    }
}

/// Each comment, with its `//`, or its `/*` and `*/`.
fn comments(text: &str) -> Vec<Span> {
    let mut found = Vec::new();
    let mut done = 0;
    for start in memchr::memchr_iter(b'/', text.as_bytes()) {
        if start < done {
            continue;
        }
        let rest = &text[start..];
        let length = if rest.starts_with("//") {
            rest.find(['\r', '\n']).unwrap_or(rest.len())
        } else if let Some(inside) = rest.strip_prefix("/*") {
            inside.find("*/").map_or(rest.len(), |end| end + 4)
        } else {
            continue;
        };
        done = start + length;
        found.push((start..done).into());
    }
    found
}

/// What only the writer reads: the insides of comments, and the rest of each `TODO` line.
pub(crate) fn notes(source: &Source) -> Vec<Span> {
    let mut notes = Vec::new();
    for comment in comments(source.text()) {
        let written = source.slice(comment);
        let closing = if written.starts_with("/*") && written[2..].ends_with("*/") { 2 } else { 0 };
        notes.push(Span { start: comment.start + 2, end: comment.end - closing });
    }
    let script = Script::new(source);
    for note in script.text.lines().filter_map(|line| line.trim_start().strip_prefix("TODO:")) {
        let span = script.span(note);
        // One with a comment inside it would overlap that.
        if span.range().len() == note.len() {
            notes.push(span);
        }
    }
    notes.sort_by_key(|note| note.start);
    notes
}
