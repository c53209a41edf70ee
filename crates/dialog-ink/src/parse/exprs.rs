//! Reads expressions.

use dialog_core::limits;
use winnow::{
    ascii::space0,
    combinator::{alt, delimited, separated},
};

use super::{Mistake, Parser, Reading, pieces::Setting, tokens};
use crate::syntax::{Expr, ExprKind, Infix};

impl<'s> Parser<'s> {
    /// Reads an expression, and the space after it.
    pub(super) fn expr(&mut self) -> Reading<'s, Expr<'s>> {
        self.nested(|parser| parser.chain(0))
    }

    /// Reads a value, and each operator after it that binds more tightly than `floor`.
    fn chain(&mut self, floor: u8) -> Reading<'s, Expr<'s>> {
        self.skip_space();
        let start = self.input;
        let first = self.operand()?;
        let mut rest = Vec::new();
        let mut list_operators = 0;
        loop {
            self.skip_space();
            let before = self.input;
            let Some((operator, precedence)) = self.take(tokens::infix).filter(|&(_, it)| it > floor) else {
                self.input = before;
                break;
            };
            // Each of these wraps all that is before it.
            list_operators += usize::from(!matches!(operator, Infix::Plain(_)));
            if list_operators > limits::NESTING / 16 {
                return Err(
                    self.mistake("this has too many list operators in a row", "put a part of it in a `temp`")
                );
            }
            rest.push((operator, self.chain(precedence)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        Ok(Expr { written: self.since(start).trim_end(), kind: ExprKind::Chain(Box::new(first), rest) })
    }

    fn operand(&mut self) -> Reading<'s, Expr<'s>> {
        self.skip_space();
        let start = self.input;
        let kind = if self.eat("->") {
            self.skip_space();
            let target = self.take(tokens::path);
            ExprKind::Target(
                target.ok_or_else(|| self.mistake("this arrow needs the name of a knot", "write one"))?,
            )
        } else if self.eat("-") {
            ExprKind::Negate(Box::new(self.nested(Self::operand)?))
        } else if self.take(alt(("!", tokens::keyword("not")))).is_some() {
            ExprKind::Not(Box::new(self.nested(Self::operand)?))
        } else if start.starts_with('(') {
            self.parentheses()?
        } else if self.eat("\"") {
            let pieces = self.nested(|parser| parser.pieces_and_diverts(Setting::String))?;
            let help = "add `\"` at its end; inside it, write `\\\"`, `\\|` or `\\}` to show those signs";
            if !self.eat("\"") {
                return Err(self.mistake("this string is not closed", help));
            }
            ExprKind::String(pieces)
        } else {
            self.word_or_number()?
        };
        Ok(Expr { written: self.since(start), kind })
    }

    fn parentheses(&mut self) -> Reading<'s, ExprKind<'s>> {
        let names = separated(0.., tokens::path, (space0, ',', space0));
        let start = self.input;
        let list: Option<Vec<_>> = self.take(delimited(('(', space0), names, (space0, ')')));
        if let Some(items) = list.filter(|items| !items.iter().any(|item| matches!(item.0, "true" | "false")))
        {
            return Ok(ExprKind::List(items));
        }
        self.input = start;
        self.eat("(");
        let inner = self.expr()?;
        self.expect(")", "a `)` or an operator should stand here", "close each `(` with a `)`")?;
        Ok(inner.kind)
    }

    fn word_or_number(&mut self) -> Reading<'s, ExprKind<'s>> {
        let start = self.input;
        if let Some((name, _)) = self.take((tokens::name, space0)).filter(|_| self.input.starts_with('(')) {
            return Ok(ExprKind::Call(name, self.arguments()?));
        }
        self.input = start;
        if let Some(word) = self.take(alt((tokens::keyword("true"), tokens::keyword("false")))) {
            return Ok(ExprKind::Bool(word == "true"));
        }
        if let Some(path) = self.take(tokens::path) {
            return Ok(ExprKind::Name(path));
        }
        let Some(digits) = self.take(tokens::number) else {
            return Err(
                self.mistake("a value should stand here", "write a number, a \"string\", a name or a call")
            );
        };
        let number = if digits.contains('.') {
            digits.parse().ok().filter(|float: &f32| float.is_finite()).map(ExprKind::Float)
        } else {
            digits.parse().ok().map(|whole: u32| ExprKind::Whole(whole.into()))
        };
        number.ok_or(Mistake {
            at: digits,
            message: "this number is too large",
            help: "ink's numbers have 32 bits",
        })
    }

    /// Reads `(a, b)`.
    pub(super) fn arguments(&mut self) -> Reading<'s, Vec<Expr<'s>>> {
        self.eat("(");
        let mut args = Vec::new();
        while self.take((space0, ')')).is_none() {
            args.push(self.expr()?);
            if !self.eat(",") && !self.input.starts_with(')') {
                return Err(
                    self.mistake("a `,` or a `)` should stand here", "close the arguments with a `)`")
                );
            }
        }
        Ok(args)
    }
}
