//! Lowers a line. As much of it as can be is one text; glue, diverts and blocks cut it into several.

use dialog_core::{
    limits,
    story::{Branch, Expr, Operator, Statement, StatementKind},
    text::{Joint, Spacing},
};

use super::{Lowerer, capture::Sink, exprs::unmarked};
use crate::syntax::{self, Body, Conditional, Piece, PieceKind};

impl<'s> Lowerer<'_, 's> {
    /// Frees the names of hidden locals. Those of a capture have to last until it is over.
    pub(super) fn begin_line(&mut self) {
        if !matches!(self.sink, Sink::Value { .. }) {
            self.locals_taken.clear();
        }
    }

    pub(super) fn plain_line(&mut self, written: &'s str, out: &mut Vec<Statement>) {
        let piece = Piece { written, kind: PieceKind::Words };
        if self.sink != Sink::Screen {
            return self.sentence(&[&piece], true, Spacing::Line, out);
        }
        let (speaker, words) = self.split_speaker(written);
        let text = self.plain_text(words, Spacing::Line);
        out.push(StatementKind::Line { speaker, text }.at(self.span(written)));
    }

    pub(super) fn line(
        &mut self,
        pieces: &[&Piece<'s>],
        written: &'s str,
        ends_line: bool,
        out: &mut Vec<Statement>,
    ) {
        // What a function shows is a value in the sentence around it. With no sentence, its lines are its own.
        let has_words = pieces.iter().any(|piece| match piece.kind {
            PieceKind::Words => !piece.is_blank(),
            PieceKind::Conditional(_) | PieceKind::Alternatives(_) => self.fits_in_text(piece),
            PieceKind::Space
            | PieceKind::Glue
            | PieceKind::Tag(_)
            | PieceKind::Value(_)
            | PieceKind::Divert(_) => false,
        });
        let fits = |this: &Self, piece: &Piece<'s>| match &piece.kind {
            PieceKind::Value(value) if !has_words => !this.output_of(value).prints,
            _ => this.fits_in_text(piece),
        };

        let mut rest = pieces;
        let mut needs_line_break = ends_line;
        while let Some(&first) = rest.first() {
            let (sentence, later) = rest.split_at(rest.iter().take_while(|piece| fits(self, piece)).count());
            if sentence.is_empty() {
                self.piece_by_itself(first, out);
                rest = &rest[1..];
                continue;
            }
            let is_first = rest.len() == pieces.len();
            if sentence.iter().all(|piece| piece.is_blank()) {
                self.joint(Joint::Space, self.span(first.written), out);
            } else if ends_line && later.is_empty() {
                self.sentence(sentence, is_first, Spacing::Line, out);
                needs_line_break = false;
            } else {
                self.sentence(sentence, is_first, Spacing::Piece, out);
            }
            rest = later;
        }
        if needs_line_break {
            self.joint(Joint::NewLine, self.span(written), out);
        }
    }

    /// Whether a piece can be a part of one text with those beside it.
    pub(super) fn fits_in_text(&self, piece: &Piece<'s>) -> bool {
        let fits = |body: &Body<'s>| matches!(body, Body::Inline(pieces) if pieces.iter().all(|it| self.fits_in_text(it)));
        match &piece.kind {
            PieceKind::Words | PieceKind::Space | PieceKind::Tag(_) => true,
            PieceKind::Glue | PieceKind::Divert(_) => false,
            PieceKind::Value(value) => !self.output_of(value).has_tags,
            PieceKind::Conditional(conditional) => conditional.branches.iter().all(|branch| {
                fits(&branch.body) && branch.test.as_ref().is_none_or(|test| !self.output_of(test).prints)
            }),
            PieceKind::Alternatives(alternatives) => alternatives.bodies.iter().all(fits),
        }
    }

    fn piece_by_itself(&mut self, piece: &Piece<'s>, out: &mut Vec<Statement>) {
        let span = self.span(piece.written);
        match &piece.kind {
            PieceKind::Glue => self.joint(Joint::Glue, span, out),
            PieceKind::Divert(divert) => self.divert(divert, piece.written, out),
            PieceKind::Conditional(conditional) => self.conditional(conditional, piece.written, out),
            PieceKind::Alternatives(alternatives) => {
                self.alternative_blocks(alternatives, piece.written, out)
            }
            PieceKind::Value(value) => {
                let result = self.expr(value, out);
                if result.word() != Some("") {
                    self.show_value(result, piece.written, out);
                }
            }
            // These always fit in a text.
            PieceKind::Words | PieceKind::Space | PieceKind::Tag(_) => {}
        }
    }

    pub(super) fn body(&mut self, body: &Body<'s>, written: &'s str) -> Vec<Statement> {
        let mut out = Vec::new();
        match body {
            Body::Inline(pieces) => self.line(&pieces.iter().collect::<Vec<_>>(), written, false, &mut out),
            Body::Block(items) => {
                self.joint(Joint::NewLine, self.span(written), &mut out);
                self.block(items, &mut out);
            }
        }
        out
    }

    fn conditional(&mut self, conditional: &Conditional<'s>, written: &'s str, out: &mut Vec<Statement>) {
        let mut subject = conditional.subject.as_ref().map(|subject| unmarked(self.expr(subject, out)));
        if let Some(subject) = &mut subject {
            self.park(subject, written, out);
        }
        // A test that needs statements has to wait for those above it to fail, so it opens an `if` inside an `else`.
        let mut groups: Vec<(Vec<Statement>, Vec<Branch>)> = Vec::new();
        for syntax::Branch { test, body } in &conditional.branches {
            let mut before = Vec::new();
            let condition =
                test.as_ref().map(|test| self.branch_condition(subject.as_ref(), test, &mut before));
            let taken = self.locals_taken.clone();
            let branch = Branch { condition, body: self.body(body, written) };
            self.locals_taken.extend(taken);
            match groups.last_mut() {
                Some((_, group)) if before.is_empty() => group.push(branch),
                _ => groups.push((before, vec![branch])),
            }
        }
        if groups.len() > limits::NESTING {
            let message = format!("more than {} conditions of this block call a function", limits::NESTING);
            return self.error("too-deep", &written[..1], message, "split it in two");
        }
        let mut otherwise = Vec::new();
        for (mut statements, mut branches) in groups.into_iter().rev() {
            if !otherwise.is_empty() {
                branches.push(Branch { condition: None, body: otherwise });
            }
            statements.push(StatementKind::If { branches }.at(self.span(written)));
            otherwise = statements;
        }
        out.append(&mut otherwise);
    }

    fn branch_condition(
        &mut self,
        subject: Option<&Expr>,
        test: &syntax::Expr<'s>,
        out: &mut Vec<Statement>,
    ) -> Expr {
        let own = unmarked(self.expr(test, out));
        match subject {
            Some(subject) => subject.clone().then(Operator::Equal, own).at(self.span(test.written)),
            None => own,
        }
    }
}
