//! The text of a file, and places in it.

use std::{
    fmt,
    ops::Range,
    sync::{Arc, OnceLock},
};

use serde::{Serialize, Serializer};

/// A named text that a parser reads and diagnostics quote. Clones share it.
///
/// Byte order marks are dropped, even those that joining files leaves in the middle, and every line end becomes
/// `\n`. So spans are the same however the file was saved.
#[derive(Clone)]
pub struct Source(Arc<Contents>);

struct Contents {
    name: String,
    text: String,
    line_starts: OnceLock<Vec<u32>>,
}

impl Source {
    /// Wraps a text. The name is what diagnostics call it.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        // A byte-order mark begins with 0xef.
        if memchr::memchr2(b'\r', 0xef, text.as_bytes()).is_some() {
            if text.contains("\u{feff}") {
                text = text.replace('\u{feff}', "");
            }
            if memchr::memchr(b'\r', text.as_bytes()).is_some() {
                text = text.replace("\r\n", "\n").replace('\r', "\n");
            }
        }
        Self(Arc::new(Contents { name: name.into(), text, line_starts: OnceLock::new() }))
    }

    /// What diagnostics call it.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The name without its folder and extension.
    pub fn stem(&self) -> &str {
        let file = self.name().rsplit(['/', '\\']).next().unwrap_or_default();
        file.rsplit_once('.').map_or(file, |(stem, _)| stem)
    }

    /// The whole text.
    pub fn text(&self) -> &str {
        &self.0.text
    }

    /// The text of a span, or nothing if the span is not in this source.
    pub fn slice(&self, span: Span) -> &str {
        self.text().get(span.range()).unwrap_or_default()
    }

    /// The offset at which each line starts.
    pub fn line_starts(&self) -> &[u32] {
        self.0.line_starts.get_or_init(|| {
            let ends = memchr::memchr_iter(b'\n', self.text().as_bytes());
            std::iter::once(0).chain(ends.map(|end| end as u32 + 1)).collect()
        })
    }

    /// The line that holds an offset, counted from 1.
    pub fn line(&self, offset: u32) -> usize {
        self.line_starts().partition_point(|&start| start <= offset)
    }

    /// The span of a line counted from 1, without its line end.
    pub fn line_span(&self, line: usize) -> Span {
        let starts = self.line_starts();
        let end = self.text().len() as u32;
        let start = starts.get(line.saturating_sub(1)).copied().unwrap_or(end);
        Span { start, end: starts.get(line.max(1)).map_or(end, |next| next - 1) }
    }

    /// The character of its line at which an offset stands, counted from 1.
    pub fn column(&self, offset: u32) -> usize {
        let start = self.line_span(self.line(offset)).start;
        self.slice(Span { start, end: offset }).chars().count() + 1
    }
}

impl From<&str> for Source {
    fn from(text: &str) -> Self {
        Self::new("script", text)
    }
}

impl From<String> for Source {
    fn from(text: String) -> Self {
        Self::new("script", text)
    }
}

impl From<&Source> for Source {
    fn from(source: &Source) -> Self {
        source.clone()
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || (self.name() == other.name() && self.text() == other.text())
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name()).finish()
    }
}

impl Serialize for Source {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A range of bytes in a [`Source`]. What is built in Rust has the default, empty span.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// The byte after the last.
    pub end: u32,
}

impl Span {
    /// The span of `part`, which is a slice of `whole`.
    pub fn of(part: &str, whole: &str) -> Self {
        let start = (part.as_ptr() as usize).saturating_sub(whole.as_ptr() as usize);
        (start..start + part.len()).into()
    }

    /// From the start of this span to the end of a later one.
    pub fn to(self, last: Self) -> Self {
        Self { start: self.start, end: last.end }
    }

    /// The span as a range to index with.
    pub fn range(self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl From<Range<usize>> for Span {
    fn from(range: Range<usize>) -> Self {
        Self { start: range.start as u32, end: range.end as u32 }
    }
}
