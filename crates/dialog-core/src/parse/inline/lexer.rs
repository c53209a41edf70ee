//! Splits text into tokens, a line at a time. Its sibling modules read each kind of markup.

use super::{
    Kind, Neighbours, Token, comments::Closers, harlowe::Hook, joins::Joins, named_hooks::Brackets,
    styles::Delimiters,
};
use crate::parse::{Reporter, Syntax, expr::ExprParser, scan};

/// Where the text stands, which decides what may be in it.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::parse) enum Setting {
    Passage,
    /// The label in `[[…]]`.
    Label,
    /// A label or prompt that is written in quotes.
    Quoted,
    PluralCase,
}

/// A method that reads one kind of markup returns `Option<()>`: `Some` once it has consumed the markup, and `None` if
/// what stands there is not its kind.
pub(in crate::parse) struct Lexer<'s, 'r> {
    pub(super) whole: &'s str,
    pub(super) rest: &'s str,
    pub report: &'r mut Reporter<'s>,
    pub neighbours: &'r dyn Neighbours,
    pub(super) syntax: Syntax,
    pub(super) setting: Setting,
    pub(super) tokens: Vec<Token<'s>>,
    pub(super) delimiters: Delimiters,
    pub(super) hooks: Vec<Hook<'s>>,
    pub(super) brackets: Option<Brackets>,
    pub(super) closers: Closers,
    pub(super) joins: Joins,
    /// The indentation of the line being read.
    pub(super) indentation: &'s str,
    /// How much text was left where a Harlowe macro's parentheses last went too deep.
    pub(super) overflowed_at: Option<usize>,
    /// Names of macros that were not ours, whose closing tags need no report of their own.
    pub(super) commands: foldhash::HashSet<&'s str>,
}

/// The bytes at which something other than text may start.
const SPECIAL: [bool; 256] = {
    let bytes = b"\n\\[]<$_/'*@&({}%\"`~^|";
    let mut table = [false; 256];
    let mut index = 0;
    while index < bytes.len() {
        table[bytes[index] as usize] = true;
        index += 1;
    }
    table
};

fn next_special(bytes: &[u8]) -> Option<usize> {
    let is_special = |byte: &u8| SPECIAL[usize::from(*byte)];
    // Testing eight bytes with one branch is twice as quick, and most of a script is plain words.
    let has_special = |chunk: &[u8; 8]| chunk.iter().fold(false, |any, byte| any | is_special(byte));
    let (chunks, _) = bytes.as_chunks::<8>();
    let plain = 8 * chunks.iter().take_while(|chunk| !has_special(chunk)).count();
    bytes[plain..].iter().position(is_special).map(|at| plain + at)
}

impl<'s, 'r> Lexer<'s, 'r> {
    pub(in crate::parse) fn new(
        text: &'s str,
        syntax: Syntax,
        setting: Setting,
        report: &'r mut Reporter<'s>,
    ) -> Self {
        Self {
            whole: text,
            rest: text,
            report,
            neighbours: &(),
            syntax,
            setting,
            tokens: Vec::new(),
            delimiters: Delimiters::default(),
            hooks: Vec::new(),
            brackets: None,
            closers: Closers::default(),
            joins: Joins::default(),
            indentation: "",
            overflowed_at: None,
            commands: foldhash::HashSet::default(),
        }
    }

    /// Reads the next line into `tokens`, which is empty, and returns its indentation.
    pub(in crate::parse) fn line(&mut self, tokens: &mut Vec<Token<'s>>) -> Option<&'s str> {
        if self.rest.is_empty() {
            self.close_hooks();
            return None;
        }
        std::mem::swap(&mut self.tokens, tokens);
        let start = self.rest;
        if !start.as_bytes()[0].is_ascii_graphic() {
            self.rest = start.trim_start_matches(|c: char| c.is_whitespace() && c != '\n');
        }
        self.indentation = scan::consumed(start, self.rest);
        if self.rest.starts_with('\n') {
            self.end_paragraph();
        }
        if self.syntax.is_twine() {
            self.layout();
        }
        self.joins.start_line(self.rest);
        while let Some(line_end) = self.until_line_end() {
            if !self.join_next_line(line_end) {
                break;
            }
        }
        std::mem::swap(&mut self.tokens, tokens);
        Some(self.indentation)
    }

    /// Reads everything as one text, in which a line end is a line break.
    pub(in crate::parse) fn all(mut self) -> Vec<Token<'s>> {
        while !self.rest.is_empty() {
            if let Some(line_end) = self.until_line_end() {
                self.tokens.push(Kind::Text.at(line_end));
            }
        }
        self.close_hooks();
        super::pair(&mut self.tokens, self.report);
        self.tokens
    }

    /// Reads a label, a prompt or a case of a plural.
    pub(super) fn nested(&mut self, text: &'s str, setting: Setting) -> Vec<Token<'s>> {
        let tokens = Lexer::new(text, self.syntax, setting, self.report).all();
        for token in tokens.iter().filter(|token| token.has_logic()) {
            self.report.error(
                "syntax",
                token.written,
                "this macro cannot stand inside a label",
                "move it out of the label",
            );
        }
        tokens
    }

    fn until_line_end(&mut self) -> Option<&'s str> {
        let mut text = self.rest;
        loop {
            let plain = next_special(self.rest.as_bytes());
            self.rest = &self.rest[plain.unwrap_or(self.rest.len())..];
            let before = scan::consumed(text, self.rest);
            let count = self.tokens.len();
            if self.joins.is_on() {
                self.push_collapsed(before);
            } else if !before.is_empty() {
                self.tokens.push(Kind::Text.at(before));
            }
            if plain.is_none() || self.rest.starts_with('\n') {
                let (line_end, rest) = self.rest.split_at_checked(1)?;
                self.rest = rest;
                return Some(line_end);
            }
            let start = self.rest;
            if self.special().is_some() {
                text = self.rest;
            } else {
                self.tokens.truncate(count);
                self.rest = &start[1..];
            }
        }
    }

    /// Reads what starts at a special byte, or returns `None` if it is text after all.
    fn special(&mut self) -> Option<()> {
        let byte = self.rest.bytes().next()?;
        match byte {
            b'\\' => self.continuation().or_else(|| self.escape()),
            b'[' => self.link().or_else(|| self.tag()).or_else(|| self.open_bracket()),
            b'$' | b'_' | b'/' | b'*' | b'&' | b'~' if self.is_in_tag() => None,
            b'%' if self.setting == Setting::PluralCase => self.count(),
            b'$' if self.setting == Setting::PluralCase || self.syntax != Syntax::Markup => self.mention(),
            _ if self.syntax == Syntax::Markup => None,
            b']' => self.close_bracket(),
            b'<' => self.html_comment().or_else(|| self.sugarcube_macro()).or_else(|| self.html()),
            b'/' => self.slash_comment().or_else(|| self.delimiter()),
            b'_' if self.rest.starts_with("__") => self.delimiter(),
            b'_' if !self.previous().is_some_and(scan::is_word) => self.mention(),
            b'*' => self.delimiter(),
            b'"' if self.rest.starts_with("\"\"\"") => self.verbatim("\"\"\"", "\"\"\""),
            b'`' if self.syntax == Syntax::Harlowe => self.verbatim("`", "`"),
            b'{' if self.syntax != Syntax::Harlowe => self.verbatim("{{{", "}}}"),
            b'\'' | b'@' | b'~' | b'^' if self.rest.as_bytes().get(1) == Some(&byte) => self.delimiter(),
            b'&' => self.entity(),
            b'(' => self.harlowe_macro(),
            b'{' | b'}' if self.syntax == Syntax::Harlowe => self.brace(),
            b'|' if self.syntax == Syntax::Harlowe => self.named_hook(),
            _ => None,
        }
    }

    /// Whether it has come to the inside of a `#key:value` that ends its line. A tag has no markup.
    fn is_in_tag(&self) -> bool {
        const LONGEST: usize = 200;
        let before = scan::consumed(self.whole, self.rest).as_bytes();
        let word = before.iter().rev().take(LONGEST).take_while(|byte| !byte.is_ascii_whitespace()).count();
        let from_word = self.whole.get(before.len() - word..).unwrap_or_default();
        if self.setting != Setting::Passage || !from_word.starts_with('#') {
            return false;
        }
        let ending = scan::first_line(&from_word[..from_word.floor_char_boundary(4 * LONGEST)]);
        let tags = ending.split_once("<<").map_or(ending, |(tags, _)| tags);
        tags.split_whitespace().all(|tag| scan::last_tag(tag).is_some_and(|(before, _)| before.is_empty()))
    }

    /// Text in which nothing is markup. It ends on its own line, or else its opener is text.
    pub(super) fn verbatim(&mut self, opener: &str, closer: &str) -> Option<()> {
        let inside = self.rest.strip_prefix(opener)?;
        let stops = [opener, closer, "\n"];
        let (end, _) =
            inside.char_indices().find(|&(at, _)| stops.iter().any(|it| inside[at..].starts_with(it)))?;
        if end == 0 || !inside[end..].starts_with(closer) {
            return None;
        }
        self.emit(opener.len() + end + closer.len(), Kind::Literal(inside[..end].into()))
    }

    /// Drops everything up to a closer. Without one, it reports the opener and drops the rest.
    pub(super) fn skip_past(&mut self, opener: usize, closer: &str, what: &str) -> Option<()> {
        let (opening, inside) = self.rest.split_at(opener);
        self.rest = match inside.split_once(closer) {
            Some((dropped, after)) => {
                self.report.note(dropped);
                after
            }
            None => {
                self.report.error(
                    "unclosed",
                    opening,
                    format!("this {what} is never closed"),
                    format!("end it with `{closer}`"),
                );
                &inside[inside.len()..]
            }
        };
        Some(())
    }

    /// A parser for the inside of a macro in angle brackets, which is never Harlowe's.
    pub(super) fn code(&mut self, text: &'s str) -> ExprParser<'s, '_> {
        ExprParser::new(text, self.macro_syntax(), self.report)
    }

    pub(super) fn macro_syntax(&self) -> Syntax {
        if self.syntax == Syntax::Harlowe { Syntax::Twee } else { self.syntax }
    }

    pub(super) fn previous(&self) -> Option<char> {
        scan::consumed(self.whole, self.rest).chars().next_back()
    }

    /// Makes a token of the next `length` bytes.
    pub(super) fn emit(&mut self, length: usize, kind: Kind<'s>) -> Option<()> {
        let (written, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        self.tokens.push(kind.at(written));
        Some(())
    }

    /// Makes a token of what has been read since `start`.
    pub(super) fn emit_since(&mut self, start: &'s str, kind: Kind<'s>) -> Option<()> {
        self.tokens.push(kind.at(scan::consumed(start, self.rest)));
        Some(())
    }

    /// Reports an opener that its line does not close, and drops the rest of the line.
    pub(super) fn unclosed(&mut self, opener: usize, what: &str, closer: &str) -> Option<()> {
        let help = format!("end it with `{closer}`, or put a backslash before it to show it as text");
        self.report.error("unclosed", &self.rest[..opener], format!("this {what} is never closed"), help);
        self.rest = &self.rest[scan::first_line(self.rest).len()..];
        Some(())
    }
}
