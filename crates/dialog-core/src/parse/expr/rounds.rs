//! The inside of a `<<for>>`, and of Harlowe's `(for:)`.

use super::{ExprParser, tokens::keyword};
use crate::story::{Expr, ExprKind, Rounds, Statement};

impl ExprParser<'_, '_> {
    /// The whole input as the rounds of a loop.
    pub(in crate::parse) fn rounds(mut self) -> Rounds {
        let span = self.report.span(self.rest);
        let unreadable = Expr { kind: ExprKind::Error, span };
        if self.is_harlowe() {
            let is_each = self.token(keyword("each")).is_some();
            let value = self.variable();
            if let Some(word) = self.token(keyword("where")) {
                self.report_lambda(word);
                return Rounds::Each { key: None, value, of: unreadable };
            }
            let has_comma = self.token(',').is_some();
            if !is_each || value.is_none() || !has_comma || self.rest.trim().is_empty() {
                let at = self.report.source.slice(span);
                self.report.error(
                    "syntax",
                    at,
                    "this loop cannot be read",
                    "write `(for: each _item, ...$bag)[…]`",
                );
                return Rounds::Each { key: None, value, of: unreadable };
            }
            let of = self.spread_list().filter(|_| self.expect_end()).unwrap_or(unreadable);
            return Rounds::Each { key: None, value, of };
        }

        let start = self.rest;
        let mut key = None;
        let mut value = self.variable();
        if self.token(',').is_some() {
            key = value;
            value = self.variable();
        }
        if self.token(keyword("range")).is_some() {
            return Rounds::Each { key, value, of: self.expression() };
        }
        if let Some(word) = self.token(keyword("in")).or_else(|| self.token(keyword("of"))) {
            self.report.error(
                "syntax",
                word,
                format!("a loop has no `{word}`"),
                "write `<<for _item range $bag>>`",
            );
            return Rounds::Each { key, value, of: unreadable };
        }
        self.rest = start;
        if !start.contains(';') && self.variable().and_then(|_| self.token(keyword("to"))).is_some() {
            let help = "write `<<for _i to 0; _i lt 3; _i++>>`";
            self.report.error(
                "syntax",
                start,
                "a loop that counts has three parts, with `;` between them",
                help,
            );
            return Rounds::Each { key, value, of: unreadable };
        }
        self.rest = start;
        self.counting().unwrap_or(Rounds::While {
            start: Vec::new(),
            condition: Some(unreadable),
            step: Vec::new(),
        })
    }

    /// `START; CONDITION; STEP`, or only a condition. Each may be left out.
    fn counting(&mut self) -> Option<Rounds> {
        let has_parts = self.rest.contains(';');
        let start = if has_parts { self.part_of_count(true)? } else { Vec::new() };
        let is_endless = self.rest.trim_start().chars().next().is_none_or(|next| next == ';');
        let condition = if is_endless { None } else { Some(self.value()?) };
        if has_parts && self.token(';').is_none() {
            self.report_expected("`;`");
            return None;
        }
        let step = if has_parts { self.part_of_count(false)? } else { Vec::new() };
        self.expect_end().then_some(Rounds::While { start, condition, step })
    }

    /// The assignments at the start of a count, with the `;` after them, or those of its step.
    fn part_of_count(&mut self, is_start: bool) -> Option<Vec<Statement>> {
        let span = self.report.span(self.rest);
        let mut all = Vec::new();
        while self.rest.trim_start().chars().next().is_some_and(|next| next != ';') {
            self.assignment(&mut all)?;
            if self.token(',').is_none() {
                break;
            }
        }
        if is_start && self.token(';').is_none() {
            self.report_expected("`;`");
            return None;
        }
        Some(all.into_iter().map(|kind| kind.at(span)).collect())
    }
}
