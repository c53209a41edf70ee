//! Expressions and assignments, in SugarCube's spelling and Harlowe's.

mod assignments;
mod collections;
mod harlowe;
mod harlowe_data;
mod rounds;
mod tokens;

use std::{borrow::Cow, str::FromStr};

use winnow::{
    Parser,
    combinator::{alt, delimited, not},
    error::EmptyError,
    token::{one_of, take_until},
};

use self::tokens::{MINUS, digits, first_word, keyword, operator};
pub(super) use self::{
    harlowe::assign_together,
    tokens::{macro_name, variable},
};
use super::{
    Reporter,
    scan::{self, consumed, eat},
};
use crate::{
    diagnostic::Diagnostics,
    limits,
    names::composed,
    parse::Syntax,
    source::{Source, Span},
    story::{Expr, ExprKind, Operator, StatementKind, VISITED, Variable},
    value::Value,
};

const NO_CODE: &str = "there is no JavaScript; keep data in lists and records, and logic in widgets";

/// Reads the inside of one macro. Each method returns `None` once it has reported a fault.
pub(super) struct ExprParser<'s, 'r> {
    rest: &'s str,
    report: &'r mut Reporter<'s>,
    syntax: Syntax,
    /// What Harlowe's `it` stands for: the variable being set, or the left side of the latest comparison.
    it: Option<Expr>,
    /// The inputs that Harlowe's `(prompt:)`s stand for, where statements can come before the expression.
    prompts: Option<Vec<StatementKind>>,
    depth: usize,
}

impl<'s, 'r> ExprParser<'s, 'r> {
    pub(super) fn new(input: &'s str, syntax: Syntax, report: &'r mut Reporter<'s>) -> Self {
        Self { rest: input.trim(), report, syntax, it: None, prompts: None, depth: 0 }
    }

    fn is_harlowe(&self) -> bool {
        self.syntax == Syntax::Harlowe
    }

    /// The whole input as one expression.
    pub(super) fn expression(mut self) -> Expr {
        let span = self.report.span(self.rest);
        let unreadable = Expr { kind: ExprKind::Error, span };
        let Some(expr) = self.value() else { return unreadable };
        if self.expect_end() { expr } else { unreadable }
    }

    /// A slice of a source as one expression, if it is one. Nothing is reported.
    pub(super) fn trial(input: &str, syntax: Syntax, source: &Source) -> Option<Expr> {
        let mut report = Reporter::new(source);
        let expr = ExprParser::new(source.slice(report.span(input)), syntax, &mut report).expression();
        Some(expr).filter(|_| !report.diagnostics.has_errors())
    }

    /// A value with all its operators.
    fn value(&mut self) -> Option<Expr> {
        if self.is_harlowe() {
            return self.harlowe_value();
        }
        let condition = self.chain(0)?;
        if self.rest.is_empty() || self.token(('?', not(one_of(['?', '.'])))).is_none() {
            return Some(condition);
        }
        let then = self.nested(Self::value)?;
        if self.token(':').is_none() {
            self.report_expected("`:`");
            return None;
        }
        let otherwise = self.nested(Self::value)?;
        let span = condition.span.to(otherwise.span);
        Some(Expr { kind: ExprKind::Conditional(Box::new([condition, then, otherwise])), span })
    }

    /// Reads something that stands one level deeper.
    #[inline]
    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth > limits::NESTING {
            self.report.too_deep(first_word(self.rest.trim_start()), "expressions are");
            return None;
        }
        self.depth += 1;
        let result = read(self);
        self.depth -= 1;
        result
    }

    /// A value with those of its operators that bind more tightly than `above`.
    fn chain(&mut self, above: u8) -> Option<Expr> {
        let first = self.unary()?;
        self.chain_from(first, above)
    }

    fn chain_from(&mut self, mut left: Expr, above: u8) -> Option<Expr> {
        let mut open_precedence = None;
        loop {
            let before = self.rest;
            if before.is_empty() {
                return Some(left);
            }
            if self.is_harlowe()
                && above < Operator::Equal.precedence()
                && let Some(membership) = self.token(harlowe_data::membership)
            {
                let right = self.chain(Operator::Less.precedence())?;
                return self.nested(|this| this.chain_from(membership.of(left, right), above));
            }
            let Some(operator) = self.token(operator).filter(|operator| operator.precedence() > above) else {
                self.rest = before;
                return Some(left);
            };
            let right = self.chain(operator.precedence())?;
            if self.is_harlowe() && operator.compares() {
                self.it = harlowe::is_repeatable(&left).then(|| left.clone());
            }
            left = match left {
                Expr { kind: ExprKind::Chain(first, mut rest), span }
                    if open_precedence == Some(operator.precedence()) =>
                {
                    let span = span.to(right.span);
                    rest.push((operator, right));
                    Expr { kind: ExprKind::Chain(first, rest), span }
                }
                left => left.then(operator, right),
            };
            open_precedence = Some(operator.precedence());
        }
    }

    fn unary(&mut self) -> Option<Expr> {
        self.skip_space();
        let start = self.rest;
        let kind = self.nested(Self::operand)?;
        self.with_members(Expr { kind, span: self.report.span(consumed(start, self.rest)) }, start)
    }

    fn operand(&mut self) -> Option<ExprKind> {
        let start = self.rest;
        if let Some(variable) = self.variable() {
            return Some(ExprKind::Variable(variable));
        }
        if self.is_harlowe()
            && let Some(key) = self.key_before_of()
        {
            return Some(harlowe_data::select(self.unary()?, key).kind);
        }
        if let Some(digits) = self.token(digits) {
            return self.number(digits);
        }
        if let Some(text) = self.token(scan::quoted) {
            return Some(ExprKind::Literal(scan::string_value(text, self.syntax).into()));
        }
        if self.token(alt(("!", keyword("not")))).is_some() {
            return self.negation(start);
        }
        if self.token(one_of(MINUS)).is_some() {
            return self.negative(start);
        }
        if let Some(name) = eat(&mut self.rest, delimited('(', macro_name, ':')) {
            return self.macro_call(name, start);
        }
        if self.token('(').is_some() {
            let inner = self.value()?;
            self.close(')', start)?;
            return Some(inner.kind);
        }
        if !self.is_harlowe() && self.token('[').is_some() {
            return Some(ExprKind::List(self.values_until(']', start)?));
        }
        if !self.is_harlowe() && self.token('{').is_some() {
            return self.record(start);
        }
        // Harlowe leaves out `it` in `$n > 1 and < 9`.
        if self.is_harlowe() && scan::peek(start, operator).is_some_and(Operator::compares) {
            return self.it(first_word(start));
        }
        if let Some(name) = self.token(scan::name) {
            return self.named(name);
        }
        if start.starts_with(['"', '\'', '“']) {
            let help = "end it with the same quote";
            self.report.error("unclosed", first_word(start), "this string is never closed", help);
        } else {
            self.report_expected("a value");
        }
        None
    }

    fn number(&mut self, digits: &'s str) -> Option<ExprKind> {
        match digits.parse::<f64>() {
            Ok(number) if number.is_finite() => Some(ExprKind::Literal(Value::Number(number))),
            _ => {
                self.report.error("syntax", digits, "this number is too large", "use a smaller one");
                None
            }
        }
    }

    /// What follows the minus sign at `start`.
    fn negative(&mut self, start: &'s str) -> Option<ExprKind> {
        if let Some(after) = start.strip_prefix("--")
            && !self.is_harlowe()
            && variable(&mut after.trim_start(), self.report).is_some()
        {
            let help = "change the variable first, as in `<<set $n -= 1>>`, and then use it";
            self.report.ambiguous(&start[..2], "`--` cannot change a variable inside an expression", help);
        }
        let inner = self.unary()?;
        if let ExprKind::Literal(Value::Number(number)) = inner.kind {
            return Some(ExprKind::Literal((-number).into()));
        }
        Some(ExprKind::Negate(Box::new(inner)))
    }

    /// The value that starts with a bare word: a keyword, or a call.
    fn named(&mut self, name: &'s str) -> Option<ExprKind> {
        match name {
            "true" => return Some(ExprKind::Literal(true.into())),
            "false" => return Some(ExprKind::Literal(false.into())),
            "visits" | "visit" if self.is_harlowe() => {
                return Some(ExprKind::Call(VISITED.into(), Vec::new()));
            }
            "it" if self.is_harlowe() => return self.it(name),
            "its" if self.is_harlowe() => {
                let it = Expr { kind: self.it(name)?, span: self.report.span(name) };
                return Some(harlowe_data::select(it, self.harlowe_key()?).kind);
            }
            "Math" | "Object" if self.rest.starts_with('.') => return self.library_member(name),
            "def" | "ndef" if let Some(test) = self.has_part() => {
                return Some(if name == "def" { test.kind } else { ExprKind::Not(Box::new(test)) });
            }
            "new" | "function" | "typeof" if !self.is_harlowe() => {
                self.report.unsupported(name, format_args!("JavaScript's `{name}`"), NO_CODE);
                return None;
            }
            "def" | "ndef" | "null" | "undefined" => {
                let help = "every variable has a value: it is false, 0 or \"\" until it is set";
                self.report.unsupported(name, format_args!("`{name}`"), help);
                return None;
            }
            _ => {}
        }
        if self.token('(').is_some() {
            return self.call(name);
        }
        if self.is_lambda(name) {
            self.report_lambda(name);
        } else if self.rest.starts_with('.') || self.rest.starts_with("=>") {
            self.report_expected("a value");
        } else {
            let help = format!("write `${name}` for a variable, or `\"{name}\"` for a text");
            self.report.error("syntax", name, format!("`{name}` is not a value"), help);
        }
        None
    }

    /// What follows the `not` at `start`. Ours takes in a comparison, and Twine's only the first value of one.
    fn negation(&mut self, start: &'s str) -> Option<ExprKind> {
        let first = self.unary()?;
        let first_span = first.span;
        let inner = self.chain_from(first, Operator::And.precedence())?;
        if self.syntax.is_twine() && inner.span != first_span && !is_compared_with_boolean(&inner, first_span)
        {
            let whole = self.report.source.slice(inner.span);
            let first = self.report.source.slice(first_span);
            let not = if start.starts_with('!') { "!" } else { "not " };
            let message = format!("Twine applies this `{}` to `{first}` alone", not.trim_end());
            self.report.ambiguous(
                consumed(start, self.rest),
                message,
                format!("to negate all of it, write `{not}({whole})`"),
            );
        }
        Some(ExprKind::Not(Box::new(inner)))
    }

    fn call(&mut self, name: &'s str) -> Option<ExprKind> {
        let mut args = self.values_until(')', name)?;
        if let ("has" | "count" | VISITED, [named]) = (name, args.as_mut_slice()) {
            compose_name(named);
        }
        match (name, args.as_slice()) {
            ("_", [Expr { kind: ExprKind::Literal(Value::Text(text)), .. }]) => {
                Some(ExprKind::Phrase((**text).into()))
            }
            ("_", _) => {
                self.report.error("syntax", name, "`_()` takes one text in quotes", "write `_(\"text\")`");
                None
            }
            _ => Some(ExprKind::Call(name.into(), args)),
        }
    }

    /// Values with commas between them, and the bracket after them.
    fn values_until(&mut self, closer: char, opening: &'s str) -> Option<Vec<Expr>> {
        let mut values = Vec::new();
        self.items_until(closer, opening, |this| {
            values.push(this.value()?);
            Some(())
        })?;
        Some(values)
    }

    fn items_until(
        &mut self,
        closer: char,
        opening: &'s str,
        mut item: impl FnMut(&mut Self) -> Option<()>,
    ) -> Option<()> {
        self.skip_space();
        while !self.rest.starts_with(closer) {
            item(self)?;
            if self.token(one_of([',', '，'])).is_none() {
                break;
            }
            self.skip_space();
        }
        self.close(closer, opening)
    }

    fn close(&mut self, closer: char, opening: &'s str) -> Option<()> {
        if self.rest.trim().is_empty() {
            let message =
                format!("this {} is never closed", if closer == ')' { "parenthesis" } else { "bracket" });
            self.report.error("unclosed", first_word(opening), message, format!("add a `{closer}`"));
            return None;
        }
        if self.token(closer).is_none() {
            self.report_expected(&format!("`{closer}`"));
            return None;
        }
        Some(())
    }

    fn variable(&mut self) -> Option<Variable> {
        self.rest = self.rest.trim_start();
        variable(&mut self.rest, self.report)
    }

    /// Says whether the input has ended, and reports what is left if it has not.
    fn expect_end(&mut self) -> bool {
        let has_ended = self.rest.trim().is_empty();
        if !has_ended {
            self.report_expected("an operator");
        }
        has_ended
    }

    fn report_expected(&mut self, what: &str) {
        let found = first_word(self.rest.trim_start());
        if found.starts_with(['.', '?']) || found.starts_with("=>") {
            self.report.unsupported(found, "JavaScript", NO_CODE);
        } else if self.is_lambda(found) {
            self.report_lambda(found);
        } else if found.is_empty() {
            self.report.error("syntax", found, format!("expected {what} here"), "finish the expression");
        } else {
            let help = match found {
                "=" | "to" => "compare with `is`; only `<<set>>` changes a variable",
                _ => "an expression looks like `$gold gte 10 and not $angry`",
            };
            self.report.error("syntax", found, format!("expected {what}, found `{found}`"), help);
        }
    }

    fn token<O>(&mut self, parser: impl Parser<&'s str, O, EmptyError>) -> Option<O> {
        self.skip_space();
        eat(&mut self.rest, parser)
    }

    /// Goes past spaces, and past JavaScript's comments.
    #[inline]
    fn skip_space(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with('/') && !self.is_harlowe() {
            let to_line_end = ("//", take_until(0.., '\n')).void();
            let enclosed = ("/*", take_until(0.., "*/"), "*/").void();
            if eat(&mut self.rest, alt((to_line_end, enclosed))).is_none() {
                return;
            }
            self.rest = self.rest.trim_start();
        }
    }
}

/// Whether it is the value at `first`, then `is true` or the like. A `not` means the same before either.
fn is_compared_with_boolean(expr: &Expr, first: Span) -> bool {
    let ExprKind::Chain(left, rest) = &expr.kind else { return false };
    let [(Operator::Equal | Operator::NotEqual, right)] = rest.as_slice() else { return false };
    left.span == first && matches!(right.kind, ExprKind::Literal(Value::Bool(_)))
}

/// Puts the name of an item or passage, if it is written out, in the form in which names are compared.
pub(super) fn compose_name(expr: &mut Expr) {
    if let Some(Cow::Owned(name)) = expr.word().map(composed) {
        expr.kind = ExprKind::Literal(name.as_str().into());
    }
}

impl FromStr for Expr {
    type Err = Diagnostics;

    fn from_str(text: &str) -> Result<Self, Diagnostics> {
        let source = Source::new("expression", text);
        let mut report = Reporter::new(&source);
        let expr = ExprParser::new(source.text(), Syntax::Twee, &mut report).expression();
        report.finish(expr).into_result()
    }
}
