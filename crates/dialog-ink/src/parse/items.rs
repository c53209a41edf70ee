//! Reads the lines of a knot or a block: text, choices, gathers and logic.

use dialog_core::story::Operator;
use winnow::{ascii::space0, combinator::not};

use super::{Parser, Reading, pieces::Setting, tokens};
use crate::syntax::{Choice, Expr, ExprKind, Item, Logic, Piece, PieceKind};

impl<'s> Parser<'s> {
    /// Reads up to the next heading.
    pub(super) fn flow_body(&mut self) -> Vec<Item<'s>> {
        let mut items = Vec::new();
        loop {
            self.skip_space_and_lines();
            if self.input.is_empty() || self.is_at_heading() {
                return items;
            }
            if self.input.starts_with('}') {
                // ink lets this pass.
                let mistake = self.stray();
                self.found
                    .push(self.script.warning("syntax", mistake.at, mistake.message).help(mistake.help));
                self.eat("}");
            } else if self.sees(tokens::dash) {
                items.push(self.gather());
            } else {
                self.add_item(&mut items);
            }
        }
    }

    /// Reads one branch of a block in braces, up to the next dash or the closing brace.
    pub(super) fn block_body(&mut self) -> Vec<Item<'s>> {
        let mut items = Vec::new();
        loop {
            self.skip_space_and_lines();
            if self.input.is_empty()
                || self.input.starts_with('}')
                || self.sees(tokens::dash)
                || self.is_at_heading()
            {
                return items;
            }
            self.add_item(&mut items);
        }
    }

    fn add_item(&mut self, items: &mut Vec<Item<'s>>) {
        match self.item().and_then(|item| self.end_of_line().map(|()| item)) {
            Ok(item) => items.extend(item),
            Err(mistake) => self.recover(mistake),
        }
    }

    pub(super) fn end_of_line(&mut self) -> Reading<'s, ()> {
        self.skip_space();
        let closes_block = self.depth > 0 && self.input.starts_with('}');
        if closes_block || self.sees(tokens::line_end) { Ok(()) } else { Err(self.stray()) }
    }

    /// Reads one line. A declaration is no item.
    fn item(&mut self) -> Reading<'s, Option<Item<'s>>> {
        let start = self.input;
        if start.starts_with(['*', '+']) {
            return Ok(Some(Item::Choice(Box::new(self.choice()?))));
        }
        if self.eat("~") {
            let logic = Box::new(self.logic()?);
            return Ok(Some(Item::Logic { written: self.since(start).trim_end(), logic }));
        }
        if start.starts_with(['C', 'E', 'I', 'L', 'T', 'V']) {
            if self.take(tokens::keyword("TODO")).is_some() {
                self.rest_of_line();
                return Ok(None);
            }
            if self.take(tokens::keyword("INCLUDE")).is_some() {
                return self.include(start).map(Some);
            }
            if self.declaration()? {
                return Ok(None);
            }
        }
        self.line().map(Some)
    }

    fn include(&mut self, start: &'s str) -> Reading<'s, Item<'s>> {
        let path = self.rest_of_line().trim();
        if path.is_empty() {
            return Err(self.mistake(
                "`INCLUDE` needs the name of a file",
                "write, for example, `INCLUDE chapter2.ink`",
            ));
        }
        self.includes.push(path);
        Ok(Item::Include { written: self.since(start).trim_end(), position: self.includes.len() - 1 })
    }

    fn line(&mut self) -> Reading<'s, Item<'s>> {
        let start = self.input;
        let words = self.words(Setting::Line);
        if self.sees(tokens::line_end) && !words.contains('\\') {
            return Ok(Item::Words(words.trim_end()));
        }
        self.input = start;
        let mut pieces = self.pieces_and_diverts(Setting::Line)?;
        if let Some(Piece { written, kind: PieceKind::Words }) = pieces.last_mut() {
            *written = written.trim_end_matches([' ', '\t']);
        }
        pieces.pop_if(|last| last.written.is_empty());
        // A line that starts with a tag or a divert has no line break of its own.
        let ends_line = !pieces
            .first()
            .is_some_and(|first| matches!(first.kind, PieceKind::Tag(_) | PieceKind::Divert(_)));
        Ok(Item::Line { written: self.since(start).trim_end(), pieces, ends_line })
    }

    fn gather(&mut self) -> Item<'s> {
        let start = self.input;
        let depth = self.take(tokens::dashes).unwrap_or(1);
        let label = self.take(tokens::label);
        Item::Gather { written: self.since(start).trim_end(), depth, label }
    }

    fn choice(&mut self) -> Reading<'s, Choice<'s>> {
        let start = self.input;
        let is_once = start.starts_with('*');
        let depth = self.take(tokens::bullets(if is_once { '*' } else { '+' })).unwrap_or(1);
        let label = self.take(tokens::label);
        if label.is_some() {
            self.take(tokens::line_break);
        }
        self.skip_space();

        let mut conditions = Vec::new();
        while self.eat("{") {
            let help = "braces at the start of a choice are its condition; to start its text with them, put `\\ ` first";
            if self.input.starts_with(['&', '~', '|']) {
                return Err(self.mistake("alternatives cannot start a choice", help));
            }
            conditions.push(self.expr()?);
            self.expect("}", "the choice's condition should end here", help)?;
            self.take(tokens::line_break);
            self.skip_space();
        }

        let start_pieces = self.pieces(Setting::Choice)?;
        let mut only = Vec::new();
        let mut inner = Vec::new();
        if self.eat("[") {
            only = self.pieces(Setting::Choice)?;
            self.expect(
                "]",
                "the choice's `[` is not closed",
                "add `]` after the words that only the menu shows",
            )?;
            inner = self.pieces(Setting::Choice)?;
        }
        if self.input.starts_with(['[', ']']) {
            return Err(self.mistake(
                "a choice has only one pair of square brackets",
                "write `\\[` or `\\]` to show one",
            ));
        }
        let diverts = self.diverts(true)?;
        let written = self.since(start).trim_end();
        Ok(Choice { written, depth, is_once, label, conditions, start: start_pieces, only, inner, diverts })
    }

    fn logic(&mut self) -> Reading<'s, Logic<'s>> {
        self.skip_space();
        if self.take(tokens::keyword("return")).is_some() {
            let has_value = self.end_of_line().is_err();
            return Ok(Logic::Return(if has_value { Some(self.expr()?) } else { None }));
        }
        let start = self.input;
        let is_new = self.take((tokens::keyword("temp"), space0)).is_some();
        if let Some(name) = self.take(tokens::name) {
            self.skip_space();
            for (sign, operator) in [("++", Operator::Add), ("--", Operator::Subtract)] {
                if let Some(written) = self.take(sign) {
                    let value = Expr { written, kind: ExprKind::Whole(1.0) };
                    return Ok(Logic::Assign { name, is_new, operator: Some(operator), value });
                }
            }
            for (sign, operator) in
                [("+=", Some(Operator::Add)), ("-=", Some(Operator::Subtract)), ("=", None)]
            {
                if self.take((sign, not('='))).is_some() {
                    return Ok(Logic::Assign { name, is_new, operator, value: self.expr()? });
                }
            }
        }
        if is_new {
            return Err(
                self.mistake("`temp` needs a name and a value", "write, for example, `~ temp count = 0`")
            );
        }
        self.input = start;
        let mistake = self.mistake(
            "a line of logic has to set a variable, call a function or return",
            "write `~ gold = gold * 2`, `~ gold += 1`, `~ greet()` or `~ return gold`",
        );
        match self.expr() {
            Ok(call @ Expr { kind: ExprKind::Call(..), .. }) => Ok(Logic::Call(call)),
            Err(inner) if start.contains('(') && inner.at.as_ptr() != mistake.at.as_ptr() => Err(inner),
            Ok(_) | Err(_) => Err(mistake),
        }
    }
}
