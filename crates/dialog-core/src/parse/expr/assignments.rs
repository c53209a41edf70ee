//! The inside of a `<<set>>`: `$a to 1, $b += 2; $c++`.

use winnow::{
    Parser,
    combinator::{alt, terminated},
    token::one_of,
};

use super::{
    ExprParser,
    tokens::{arithmetic, keyword},
};
use crate::{
    parse::scan,
    program::builtins::DELETE_FIELD,
    story::{Assignment, Expr, ExprKind, Operator, StatementKind},
};

impl ExprParser<'_, '_> {
    /// The whole input as assignments and calls. A variable whose value cannot be read still counts as set.
    pub(in crate::parse) fn assignments(self) -> Vec<StatementKind> {
        self.each_of(Self::assignment)
    }

    /// The inside of Harlowe's `(put: 1 into $a)`.
    pub(in crate::parse) fn puts(self) -> Vec<StatementKind> {
        self.each_of(|this, all| {
            let value = this.value()?;
            if this.token(keyword("into")).is_none() {
                this.report_expected("`into`");
                return None;
            }
            let place = this.unary()?;
            this.store(&place, None, value, all)
        })
    }

    /// The inside of an `<<unset>>`: variables, and fields to take out of their records.
    pub(in crate::parse) fn unsets(mut self) -> Option<Vec<StatementKind>> {
        let mut all = Vec::new();
        while all.is_empty() || !self.rest.trim().is_empty() {
            self.rest.trim_start().starts_with(['$', '_']).then_some(())?;
            all.push(removal(self.unary()?)?);
            self.token(',');
        }
        Some(all)
    }

    fn each_of(mut self, one: fn(&mut Self, &mut Vec<StatementKind>) -> Option<()>) -> Vec<StatementKind> {
        self.prompts = Some(Vec::new());
        let mut all = Vec::new();
        while one(&mut self, &mut all).is_some() {
            let has_separator = self.token(one_of([',', ';', '，', '；'])).is_some();
            if !has_separator || self.rest.trim().is_empty() {
                self.expect_end();
                break;
            }
        }
        all
    }

    /// Adds one assignment, or one call such as `$bag.push("map")`.
    pub(super) fn assignment(&mut self, all: &mut Vec<StatementKind>) -> Option<()> {
        if self.token(keyword("delete")).is_some() {
            let place = self.unary()?;
            all.push(removal(place.clone()).unwrap_or(StatementKind::evaluate(place)));
            return Some(());
        }
        let step_before = self.step();
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let is_call = || scan::peek(start, (scan::name, one_of(['(', '.']))).is_some();
        if !start.starts_with(['$', '_']) && !is_call() {
            self.report_expected("a variable, such as `$gold`");
            return None;
        }
        let place = self.unary()?;
        let Some((variable, _)) = place.place() else {
            all.push(StatementKind::evaluate(place));
            return Some(());
        };
        if self.is_harlowe() {
            self.it = super::harlowe::is_repeatable(&place).then(|| place.clone());
        }
        let Some((operator, value)) = self.change(&place, step_before) else {
            all.push(StatementKind::set(variable.clone(), ExprKind::Error.into()));
            return None;
        };
        self.store(&place, operator, value, all)
    }

    fn store(
        &mut self,
        place: &Expr,
        operator: Option<Operator>,
        value: Expr,
        all: &mut Vec<StatementKind>,
    ) -> Option<()> {
        let Some((variable, path)) = place.place() else {
            let at = self.report.source.slice(place.span);
            self.report.error("syntax", at, "this is not a variable", "write one such as `$gold`");
            return None;
        };
        all.extend(self.prompts.iter_mut().flat_map(std::mem::take));
        // An answer that is stored as it is needs no local of its own.
        if let (Some(StatementKind::Input(input)), ExprKind::Variable(answer)) = (all.last_mut(), &value.kind)
            && input.variable.is(answer)
            && answer.is_hidden()
            && path.is_empty()
            && operator.is_none()
        {
            input.variable = variable.clone();
            return Some(());
        }
        let path = path.into_iter().cloned().collect();
        all.push(StatementKind::Set(Box::new(Assignment {
            variable: variable.clone(),
            path,
            operator,
            value,
        })));
        Some(())
    }

    /// What follows a variable: the operator of a `+=` or its kin, and the value. `++` is `+= 1`.
    fn change(&mut self, place: &Expr, mut step: Option<Operator>) -> Option<(Option<Operator>, Expr)> {
        if step.is_none() {
            step = self.step();
        }
        if step.is_some() {
            return Some((step, Expr { span: place.span, ..Expr::literal(1) }));
        }
        let compound = terminated(arithmetic, '=').map(Some);
        let Some(operator) = self.token(alt((compound, '='.value(None), keyword("to").value(None)))) else {
            self.report_expected("`to`, `=` or `+=`");
            return None;
        };
        Some((operator, self.value()?))
    }

    fn step(&mut self) -> Option<Operator> {
        self.token(alt(("++".value(Operator::Add), "--".value(Operator::Subtract))))
    }
}

fn removal(place: Expr) -> Option<StatementKind> {
    match place.kind {
        ExprKind::Variable(variable) => Some(StatementKind::Unset { variable }),
        ExprKind::Member(whole, selector) => {
            Some(StatementKind::evaluate(whole.method(DELETE_FIELD, vec![selector.key])))
        }
        _ => None,
    }
}
