//! Reads a script into the tree of [`syntax`](crate::syntax).
//!
//! A mistake costs only its line: it is reported, and reading goes on with the next.

mod braces;
mod declarations;
mod exprs;
mod items;
mod pieces;
mod tokens;

use dialog_core::{Diagnostic, Diagnostics, limits};
use foldhash::HashSet;
use winnow::{error::EmptyError, token::take_till};

use self::pieces::Setting;
pub(crate) use self::tokens::is_name_letter;
use crate::{
    script::Script,
    syntax::{Declaration, File, Piece},
};

struct Parser<'s> {
    script: &'s Script<'s>,
    /// What has yet to be read.
    input: &'s str,
    found: Vec<Diagnostic>,
    declarations: Vec<Declaration<'s>>,
    includes: Vec<&'s str>,
    /// How many braces, brackets and operators are open.
    depth: usize,
    /// The lengths of `input` at which braces were found to hold no expression. Nested ones would be tried many times.
    not_expressions: HashSet<usize>,
}

/// Why something could not be read. Many are only tried and dropped, so this is cheap to make.
#[derive(Clone, Copy)]
struct Mistake<'s> {
    at: &'s str,
    message: &'static str,
    help: &'static str,
}

type Reading<'s, T> = Result<T, Mistake<'s>>;

pub(crate) fn file<'s>(script: &'s Script<'s>, diagnostics: &mut Diagnostics) -> File<'s> {
    let mut parser = Parser::new(script);
    let top = parser.flow_body();
    let mut flows = Vec::new();
    while !parser.input.is_empty() {
        let heading = parser.heading();
        let heading = heading.map_err(|mistake| parser.recover(mistake));
        let body = parser.flow_body();
        flows.extend(heading.ok().map(|flow| crate::syntax::Flow { body, ..flow }));
    }
    diagnostics.extend(parser.found);
    File {
        script,
        top,
        flows,
        declarations: parser.declarations,
        includes: parser.includes,
        included: Vec::new(),
    }
}

/// Reads a translation, in which only braces and backslashes mean anything.
pub(crate) fn translation<'s>(script: &'s Script<'s>) -> Result<Vec<Piece<'s>>, Diagnostic> {
    let mut parser = Parser::new(script);
    let pieces = parser.pieces(Setting::Translation).map_err(|mistake| parser.diagnostic(mistake))?;
    if !parser.input.is_empty() {
        return Err(parser.diagnostic(parser.stray()));
    }
    parser.found.pop().map_or(Ok(pieces), Err)
}

impl<'s> Parser<'s> {
    fn new(script: &'s Script<'s>) -> Self {
        Self {
            script,
            input: &script.text,
            found: Vec::new(),
            declarations: Vec::new(),
            includes: Vec::new(),
            depth: 0,
            not_expressions: HashSet::default(),
        }
    }

    /// Reads a token, if it comes next.
    fn take<T>(&mut self, mut token: impl winnow::Parser<&'s str, T, EmptyError>) -> Option<T> {
        let (rest, found) = token.parse_peek(self.input).ok()?;
        self.input = rest;
        Some(found)
    }

    /// Reads these characters, if they come next.
    fn eat(&mut self, sign: &'static str) -> bool {
        self.take(sign).is_some()
    }

    fn sees<T>(&self, mut token: impl winnow::Parser<&'s str, T, EmptyError>) -> bool {
        token.parse_peek(self.input).is_ok()
    }

    fn skip_space(&mut self) {
        self.input = self.input.trim_start_matches([' ', '\t']);
    }

    fn skip_space_and_lines(&mut self) {
        self.input = self.input.trim_start_matches([' ', '\t', '\r', '\n']);
    }

    fn rest_of_line(&mut self) -> &'s str {
        self.take(take_till(0.., ['\r', '\n'])).unwrap_or_default()
    }

    /// What has been read since `start` was the input.
    fn since(&self, start: &'s str) -> &'s str {
        &start[..start.len() - self.input.len()]
    }

    /// A mistake at the next character.
    fn mistake(&self, message: &'static str, help: &'static str) -> Mistake<'s> {
        let next = self.input.chars().next().filter(|letter| !matches!(letter, '\r' | '\n'));
        Mistake { at: &self.input[..next.map_or(0, char::len_utf8)], message, help }
    }

    fn expect(&mut self, sign: &'static str, message: &'static str, help: &'static str) -> Reading<'s, ()> {
        self.skip_space();
        if self.eat(sign) { Ok(()) } else { Err(self.mistake(message, help)) }
    }

    /// The mistake of whatever stands where a line should end.
    fn stray(&self) -> Mistake<'s> {
        match self.input.chars().next() {
            Some('}') => self.mistake("this `}` closes nothing", "remove it, or write `\\}` to show it"),
            Some('|') => self.mistake("`|` stands outside any braces", "write `\\|` to show it"),
            Some('#') => self.mistake("a tag cannot stand here", "put it before the divert"),
            _ => self.mistake("the line should end here", "put what follows on a line of its own"),
        }
    }

    /// Reads something that stands inside something else.
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Reading<'s, T>) -> Reading<'s, T> {
        // Each level here becomes up to two in the story.
        if self.depth >= limits::NESTING / 2 {
            return Err(
                self.mistake("this is nested too deep", "move a part of it into a function or a knot")
            );
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    fn diagnostic(&self, mistake: Mistake<'s>) -> Diagnostic {
        self.script.error("syntax", mistake.at, mistake.message).help(mistake.help)
    }

    /// Reports a mistake, and goes on after the line in which reading stopped.
    fn recover(&mut self, mistake: Mistake<'s>) {
        self.found.push(self.diagnostic(mistake));
        self.rest_of_line();
    }
}
