//! Reads a line that has an include, a widget or a loop among its words, which is shown as one line with all of it.
//!
//! ```text
//! You see <<include "Cat">> here.
//!
//! Break   Glue   "You see"   Glue   Include   Glue   "here."   Glue   Unglue
//! ```
//!
//! The first and the last of those keep the glue from taking the lines above and below.

use std::mem;

use super::body::{Body, cuts};
use crate::{
    parse::inline::{Kind, Token},
    source::Span,
    story::{Glue, StatementKind, Way},
    text::{Edges, Mark},
};

impl<'s> Body<'s, '_> {
    /// Adds the line, and empties `tokens`.
    pub(super) fn sentence(&mut self, tokens: &mut Vec<Token<'s>>) {
        let Some(first) = tokens.first() else { return };
        let last = tokens.last().unwrap_or(first);
        let start = self.lexer.report.span(first.written);
        let end = self.lexer.report.span(last.written);
        let carried_to_next_line = self.carried_after(tokens);
        // Every style goes on from one piece to the next.
        for token in tokens.iter_mut() {
            if let Kind::Open { lasting, .. } = &mut token.kind {
                *lasting = true;
            }
        }
        self.blocks.push(StatementKind::Break.at(start));
        self.sentence_parts(mem::take(tokens), false);
        self.blocks.push(StatementKind::Unglue.at(end));
        self.carried = carried_to_next_line;
    }

    fn carried_after(&mut self, tokens: &[Token<'s>]) -> Vec<Mark> {
        let before = self.carried.clone();
        for token in tokens {
            self.carry(token);
        }
        mem::replace(&mut self.carried, before)
    }

    /// Reads the whole sentence, or a branch of an `if` in it. Words that follow an include are `resuming`.
    fn sentence_parts(&mut self, tokens: Vec<Token<'s>>, mut resuming: bool) {
        let mut words = Vec::new();
        for token in tokens {
            if !has_include(&token) && !cuts(&token) {
                words.push(token);
                continue;
            }
            let span = self.lexer.report.span(token.written);
            self.glued_words(&mut words, resuming, span);
            let speaking = self.speaking;
            self.unfold(token, move |body, branch| {
                body.speaking = speaking;
                body.sentence_parts(branch, resuming);
            });
            self.speaking = speaking;
            resuming = true;
        }
        if let Some(last) = words.last() {
            let span = self.lexer.report.span(last.written);
            self.glued_words(&mut words, resuming, span);
        }
    }

    /// Adds the words between two includes, with glue on both sides.
    fn glued_words(&mut self, words: &mut Vec<Token<'s>>, resumes: bool, span: Span) {
        let edges = Edges::of(&words.iter().map(shown_words).collect::<String>());
        // A piece with no words of its own may be passed over, so the glue has to have its space.
        let may_be_empty =
            !words.iter().any(|it| matches!(it.kind, Kind::Text | Kind::Literal(_)) && it.shows());
        let glue = |edge: Option<char>, resumes| {
            StatementKind::Glue(Glue { space: may_be_empty && edge.is_some(), resumes })
        };
        if words.iter().any(Token::shows) {
            self.blocks.push(glue(edges.before, resumes).at(span));
            self.speech(words, Some(edges));
        } else {
            self.only_logic(words);
        }
        self.blocks.push(glue(edges.after, false).at(span));
    }
}

pub(super) fn has_include(token: &Token<'_>) -> bool {
    token.any(&|it| matches!(&it.kind, Kind::Do(statement) if statement.way() == Some(Way::Include)))
}

/// What a token shows. A letter stands for a value or an `if`, since any space in those is found when they are drawn.
fn shown_words<'t>(token: &'t Token<'_>) -> &'t str {
    match &token.kind {
        Kind::Text => token.written,
        Kind::Literal(words) => words,
        Kind::Space => " ",
        _ if token.shows() => "x",
        _ => "",
    }
}
