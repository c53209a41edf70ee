//! Reads the parts of a line: words, glue, tags and diverts.

use winnow::{combinator::alt, token::take_till};

use super::{Parser, Reading, tokens};
use crate::syntax::{Arrow, Divert, Piece, PieceKind};

/// Where words stand, which decides what ends them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Setting {
    Line,
    /// In a choice's own line, where square brackets count too.
    Choice,
    /// Between quotes.
    String,
    /// In a translation, outside any braces.
    Translation,
}

impl Setting {
    /// Whether a character may be something other than a word's.
    fn may_end_words(self, letter: char) -> bool {
        match letter {
            '{' | '}' | '\\' => true,
            '|' | '#' | '-' | '<' | '\r' | '\n' => self != Self::Translation,
            '[' | ']' => self == Self::Choice,
            '"' => self == Self::String,
            _ => false,
        }
    }
}

impl<'s> Parser<'s> {
    /// Reads words, with their escapes.
    pub(super) fn words(&mut self, setting: Setting) -> &'s str {
        let start = self.input;
        loop {
            self.take(take_till(0.., |letter| setting.may_end_words(letter)));
            if self.eat("\\") {
                self.take(winnow::token::none_of(['\r', '\n']));
            } else if self.sees(alt(("->", "<-", "<>"))) || !(self.eat("-") || self.eat("<")) {
                return self.since(start);
            }
        }
    }

    /// Reads up to a divert, or to whatever ends words.
    pub(super) fn pieces(&mut self, setting: Setting) -> Reading<'s, Vec<Piece<'s>>> {
        let mut pieces = self.untagged_pieces(setting)?;
        while self.input.starts_with('#') {
            if setting == Setting::String {
                return Err(self.mistake("a string cannot have a tag", "write `\\#` to show the sign"));
            }
            let start = self.input;
            self.eat("#");
            self.skip_space();
            let kind = PieceKind::Tag(self.untagged_pieces(setting)?);
            pieces.push(Piece { written: self.since(start), kind });
        }
        Ok(pieces)
    }

    fn untagged_pieces(&mut self, setting: Setting) -> Reading<'s, Vec<Piece<'s>>> {
        let mut pieces = Vec::new();
        loop {
            let start = self.input;
            let kind = if !self.words(setting).is_empty() {
                PieceKind::Words
            } else if self.eat("<>") {
                PieceKind::Glue
            } else if self.input.starts_with('{') {
                self.nested(|parser| parser.braces(setting))?
            } else {
                return Ok(pieces);
            };
            pieces.push(Piece { written: self.since(start), kind });
        }
    }

    /// As [`pieces`](Self::pieces), with any diverts after them.
    pub(super) fn pieces_and_diverts(&mut self, setting: Setting) -> Reading<'s, Vec<Piece<'s>>> {
        let mut pieces = self.pieces(setting)?;
        if setting == Setting::String && self.sees(alt(("->", "<-"))) {
            return Err(self.mistake("a string cannot have a divert", "write `\\->` to show an arrow"));
        }
        let diverts = self.diverts(false)?;
        if !diverts.is_empty()
            && let Some(Piece { written, kind: PieceKind::Words }) = pieces.last()
            && !written.ends_with([' ', '\t'])
        {
            pieces.push(Piece { written: &written[written.len()..], kind: PieceKind::Space });
        }
        pieces.extend(diverts);
        Ok(pieces)
    }

    /// Reads a thread, or a row of arrows and their targets. Only a choice `may_be_bare`, with one arrow and no target.
    pub(super) fn diverts(&mut self, may_be_bare: bool) -> Reading<'s, Vec<Piece<'s>>> {
        let mut diverts = Vec::new();
        loop {
            let start = self.input;
            let arrow = alt(("->->", "->", "<-"));
            let mut kind = match self.take(arrow) {
                Some("->->") => Arrow::Onwards,
                Some("->") => Arrow::Divert,
                Some(_) => Arrow::Thread,
                None => return Ok(diverts),
            };
            self.skip_space();
            let target = self.take(tokens::path);
            self.skip_space();
            let args =
                if target.is_some() && self.input.starts_with('(') { self.arguments()? } else { Vec::new() };
            let written = self.since(start).trim_end();
            self.skip_space();
            if target.is_none() && kind != Arrow::Onwards {
                let ends_tunnel = !diverts.is_empty();
                if kind == Arrow::Divert && (ends_tunnel || may_be_bare) {
                    return Ok(diverts);
                }
                return Err(self.mistake(
                    "this arrow needs the name of a knot",
                    "write one, or `\\->` to show an arrow",
                ));
            }
            if kind == Arrow::Divert && self.input.starts_with("->") {
                kind = Arrow::Tunnel;
            }
            diverts.push(Piece { written, kind: PieceKind::Divert(Box::new(Divert { kind, target, args })) });
            if kind != Arrow::Tunnel {
                return Ok(diverts);
            }
        }
    }
}
