//! Reads the PO format.

use ecow::EcoString;

use super::{PoEntry, PoFile, PoKey};
use crate::{
    diagnostic::Diagnostic,
    source::{Source, Span},
};

impl PoFile {
    /// Reads a PO file. The error is the first thing in it that is not PO.
    pub fn parse(source: impl Into<Source>) -> Result<Self, Diagnostic> {
        Self::parse_keeping_notes(&source.into(), &|_| true)
    }

    /// As [`parse`](Self::parse), but only some entries keep their notes and references. Those are most of what a
    /// catalog would hold in memory.
    pub(crate) fn parse_keeping_notes(
        source: &Source,
        keeps_notes: &dyn Fn(&PoKey) -> bool,
    ) -> Result<Self, Diagnostic> {
        let mut reader = Reader::new(source.text(), keeps_notes);
        if let Err(Fault { at, message, help }) = reader.read() {
            return Err(Diagnostic::error("catalog", source, Span::of(at, source.text()), message).help(help));
        }
        Ok(Self { trailer: reader.draft.comments, ..Self::assemble(source, reader.done)? })
    }
}

struct Fault<'s> {
    at: &'s str,
    message: &'static str,
    help: &'static str,
}

fn fault<'s, T>(at: &'s str, message: &'static str, help: &'static str) -> Result<T, Fault<'s>> {
    Err(Fault { at, message, help })
}

const ORDER: &str = "an entry is `msgctxt \"…\"` if it has one, then `msgid \"…\"`, then `msgstr \"…\"`";

/// The parts of an entry, in the order in which they must come.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Field {
    Context,
    Text,
    Plural,
    Translation,
}

/// A keyword whose strings are being gathered.
struct Open<'s> {
    keyword: &'s str,
    field: Field,
    is_previous: bool,
    /// The first of its strings that is not empty, or else the last.
    shown: Option<&'s str>,
}

struct Reader<'s> {
    whole: &'s str,
    keeps_notes: &'s dyn Fn(&PoKey) -> bool,
    done: Vec<PoEntry>,
    /// The entry being read.
    draft: PoEntry,
    /// Its `#.` and `#:` lines, which come before the key that says whether they are wanted.
    notes: Vec<&'s str>,
    references: Vec<&'s str>,
    /// The draft's latest field, apart from `#|` lines, and its keyword.
    reached: Option<(Field, &'s str)>,
    open: Option<Open<'s>>,
    /// The open keyword's value. An escape stands for a byte, so this is text only once it is whole.
    bytes: Vec<u8>,
}

impl<'s> Reader<'s> {
    fn new(whole: &'s str, keeps_notes: &'s dyn Fn(&PoKey) -> bool) -> Self {
        Self {
            whole,
            keeps_notes,
            done: Vec::new(),
            draft: PoEntry::default(),
            notes: Vec::new(),
            references: Vec::new(),
            reached: None,
            open: None,
            bytes: Vec::new(),
        }
    }

    fn read(&mut self) -> Result<(), Fault<'s>> {
        for line in self.whole.lines() {
            self.line(line)?;
        }
        self.finish()
    }

    fn line(&mut self, line: &'s str) -> Result<(), Fault<'s>> {
        let mut rest = line.trim();
        let mut is_obsolete = false;
        let mut is_previous = false;
        while !rest.is_empty() {
            if let Some(after) = rest.strip_prefix("#~") {
                is_obsolete = true;
                is_previous = after.starts_with('|');
                rest = after.strip_prefix('|').unwrap_or(after);
            } else if let Some(after) = rest.strip_prefix("#|") {
                is_previous = true;
                rest = after;
            } else if let Some(comment) = rest.strip_prefix('#') {
                return self.comment(comment);
            } else if rest.starts_with('"') {
                rest = self.string(rest, is_previous)?;
            } else {
                let end = rest.find(|c: char| c.is_whitespace() || c == '"').unwrap_or(rest.len());
                self.keyword(&rest[..end], is_previous)?;
                self.draft.obsolete |= is_obsolete && !is_previous;
                rest = &rest[end..];
            }
            rest = rest.trim_start();
        }
        Ok(())
    }

    fn comment(&mut self, comment: &'s str) -> Result<(), Fault<'s>> {
        self.close()?;
        self.end_entry();
        let entry = &mut self.draft;
        match comment.split_at_checked(1) {
            Some((".", note)) => self.notes.push(note.trim()),
            Some((":", places)) => self.references.push(places.trim()),
            Some((",", flags)) => {
                entry
                    .flags
                    .extend(flags.split(',').map(str::trim).filter(|it| !it.is_empty()).map(Into::into));
            }
            _ => entry.comments.push(comment.into()),
        }
        Ok(())
    }

    fn keyword(&mut self, keyword: &'s str, is_previous: bool) -> Result<(), Fault<'s>> {
        let form = keyword.strip_prefix("msgstr[").and_then(|it| it.strip_suffix(']')?.parse::<usize>().ok());
        let field = match keyword {
            "msgctxt" => Field::Context,
            "msgid" => Field::Text,
            "msgid_plural" => Field::Plural,
            _ if keyword == "msgstr" || form.is_some() => Field::Translation,
            _ => return unknown(keyword),
        };
        self.close()?;
        if is_previous || field <= Field::Text {
            self.end_entry();
        }
        let entry = &self.draft;
        let fits = match (self.reached.map(|(field, _)| field), field) {
            _ if is_previous => field != Field::Translation,
            (None, Field::Context | Field::Text) | (Some(Field::Context), Field::Text) => true,
            (Some(Field::Text), Field::Plural | Field::Translation) => form.is_none(),
            (Some(Field::Plural | Field::Translation), Field::Translation) => {
                entry.key.plural.is_some() && form == Some(entry.translations.len())
            }
            _ => false,
        };
        if !fits {
            if field <= Field::Text {
                self.finish()?;
            }
            let plural = "`msgid_plural` is followed by `msgstr[0]`, `msgstr[1]` and so on, and only it is";
            let help = if form.is_some() || self.draft.key.plural.is_some() { plural } else { ORDER };
            return fault(keyword, "this keyword is out of place", help);
        }
        if !is_previous {
            self.reached = Some((field, keyword));
        }
        self.open = Some(Open { keyword, field, is_previous, shown: None });
        Ok(())
    }

    /// Takes the string at the start of `text`, and returns what follows it.
    fn string(&mut self, text: &'s str, is_previous: bool) -> Result<&'s str, Fault<'s>> {
        let Some(open) = self.open.as_mut().filter(|open| open.is_previous == is_previous) else {
            return fault(text, "this string belongs to no keyword", ORDER);
        };
        let mut rest = &text[1..];
        loop {
            let Some(stop) = memchr::memchr2(b'"', b'\\', rest.as_bytes()) else {
                return fault(
                    text,
                    "this string is not closed",
                    "end each of its lines with a straight `\"`",
                );
            };
            self.bytes.extend_from_slice(&rest.as_bytes()[..stop]);
            rest = &rest[stop..];
            if let Some(after) = rest.strip_prefix('"') {
                if open.shown.is_none_or(|shown| shown == "\"\"") {
                    open.shown = Some(&text[..text.len() - after.len()]);
                }
                return Ok(after);
            }
            let Some((byte, after)) = escape(&rest[1..]) else {
                return fault(&rest[..1], "PO has no such escape", "write `\\\\` for a backslash");
            };
            self.bytes.push(byte);
            rest = after;
        }
    }

    /// Stores the open keyword's value.
    fn close(&mut self) -> Result<(), Fault<'s>> {
        let Some(Open { keyword, field, is_previous, shown }) = self.open.take() else { return Ok(()) };
        let Some(shown) = shown else {
            return fault(keyword, "this keyword has no string", "write one after it, if only `\"\"`");
        };
        let Ok(value) = str::from_utf8(&self.bytes).map(EcoString::from) else {
            return fault(shown, "these escapes are not UTF-8", "write the characters themselves");
        };
        self.bytes.clear();
        let entry = &mut self.draft;
        let key = if is_previous { entry.previous.get_or_insert_default() } else { &mut entry.key };
        match field {
            Field::Context => key.context = Some(value),
            // Any `#| msgid` comes first, so the place that stays is that of the real one.
            Field::Text => {
                key.text = value;
                entry.text_span = Span::of(shown, self.whole);
            }
            Field::Plural => key.plural = Some(value),
            Field::Translation => {
                if entry.translations.is_empty() {
                    entry.translation_span = Span::of(shown, self.whole);
                    // Nearly every entry has only one.
                    entry.translations.reserve_exact(1);
                }
                entry.translations.push(value);
            }
        }
        Ok(())
    }

    /// Starts a new draft if this one is whole.
    fn end_entry(&mut self) {
        let Some((Field::Translation, _)) = self.reached else { return };
        self.reached = None;
        if (self.keeps_notes)(&self.draft.key) {
            self.draft.notes = self.notes.iter().map(|&note| note.into()).collect();
            self.draft.references = self.references.iter().map(|&places| places.into()).collect();
        }
        self.notes.clear();
        self.references.clear();
        self.done.push(std::mem::take(&mut self.draft));
    }

    fn finish(&mut self) -> Result<(), Fault<'s>> {
        self.close()?;
        self.end_entry();
        match self.reached {
            Some((_, keyword)) => fault(keyword, "this entry has no `msgstr`", ORDER),
            None => Ok(()),
        }
    }
}

fn unknown<T>(word: &str) -> Result<T, Fault<'_>> {
    if ["<<<<<<<", "=======", ">>>>>>>"].iter().any(|marker| word.starts_with(marker)) {
        fault(word, "this file has a merge conflict", "keep one side, and delete the marker lines")
    } else if word.starts_with(['“', '”', '„', '«', '‘', '\'']) {
        fault(word, "this string has the wrong quotes", "PO needs a straight `\"` on each side of a text")
    } else {
        let help = "text goes between straight quotes, and a quote inside it is written `\\\"`";
        fault(word, "this is not a PO keyword", help)
    }
}

/// The byte that a C escape stands for, given what follows its backslash, and the text after it.
fn escape(text: &str) -> Option<(u8, &str)> {
    fn number(text: &str, radix: u32, most: usize) -> Option<(u8, &str)> {
        let length = text.chars().take(most).take_while(|c| c.is_digit(radix)).count();
        let byte = u8::from_str_radix(&text[..length], radix).ok().filter(|&byte| byte != 0)?;
        Some((byte, &text[length..]))
    }

    let (letter, rest) = text.split_at_checked(1)?;
    let byte = match letter {
        "a" => 0x07,
        "b" => 0x08,
        "t" => b'\t',
        "n" => b'\n',
        "v" => 0x0b,
        "f" => 0x0c,
        "r" => b'\r',
        "\"" => b'"',
        "\\" => b'\\',
        "x" => return number(rest, 16, 2),
        _ => return number(text, 8, 3),
    };
    Some((byte, rest))
}
