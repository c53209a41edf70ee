//! Lowers expressions.

use dialog_core::{
    Value,
    program::Function,
    story::{Expr, ExprKind, Operator, Variable},
};

use super::Lowerer;
use crate::{
    syntax::{self, Infix},
    texts::Meanings,
    types::{Enum, Kind},
};

impl Lowerer<'_, '_> {
    /// The value of an expression, as a variable holds it.
    pub(super) fn expr(&mut self, expr: &syntax::Expr<'_>) -> Expr {
        let span = self.span(expr.written);
        let types = self.whole.types;
        let kind = match &expr.kind {
            _ if types.is_faulty(expr.written) => ExprKind::Error,
            syntax::ExprKind::Bool(value) => ExprKind::Literal((*value).into()),
            syntax::ExprKind::Number(value) => ExprKind::Literal((*value).into()),
            syntax::ExprKind::Text(value) => ExprKind::Literal(value.clone().into()),
            syntax::ExprKind::Variable(variable) => match types.smart.get(variable.name()) {
                Some(Some(meaning)) => return self.as_if_at(span, |this| this.expr(meaning)),
                Some(None) => ExprKind::Error,
                None => ExprKind::Variable(self.variable(*variable)),
            },
            syntax::ExprKind::Case(_, case) => {
                let value = types.enum_of(expr).and_then(|enumeration| enumeration.values.get(case));
                value.cloned().map_or(ExprKind::Error, ExprKind::Literal)
            }
            syntax::ExprKind::Call(name, args) => {
                let result = self.call(name, args).at(span);
                match types.enum_of(expr).filter(|enumeration| enumeration.holds_names) {
                    Some(enumeration) => return case_names(enumeration).member(result).at(span),
                    None => return result,
                }
            }
            syntax::ExprKind::Not(inner) => ExprKind::Not(Box::new(self.expr(inner))),
            syntax::ExprKind::Negate(inner) => ExprKind::Negate(Box::new(self.expr(inner))),
            syntax::ExprKind::Chain(first, rest) => {
                let first = Box::new(self.expr(first));
                ExprKind::Chain(
                    first,
                    rest.iter().map(|(infix, it)| (operator(*infix), self.expr(it))).collect(),
                )
            }
        };
        Expr { kind, span }
    }

    pub(super) fn variable(&self, variable: syntax::Variable<'_>) -> Variable {
        Variable { span: self.span(variable.0), ..Variable::global(variable.name()) }
    }
}

impl Meanings for Lowerer<'_, '_> {
    fn raw(&mut self, expr: &syntax::Expr<'_>) -> Expr {
        let value = self.expr(expr);
        let span = value.span;
        match self.whole.types.enum_of(expr).filter(|enumeration| enumeration.holds_names) {
            Some(enumeration) => case_names(enumeration).method("indexOf", vec![value]).at(span),
            None => value,
        }
    }

    fn shown(&mut self, expr: &syntax::Expr<'_>) -> Expr {
        let value = self.raw(expr);
        let span = value.span;
        match self.whole.types.of(expr) {
            Some(Kind::Text | Kind::Enum(_)) => value,
            Some(Kind::Bool | Kind::Number) | None => {
                Expr::builtin(Function::ShortForm, vec![value]).at(span)
            }
        }
    }
}

fn operator(infix: Infix) -> Operator {
    match infix {
        Infix::Plain(operator) => operator,
        Infix::Xor => Operator::NotEqual,
    }
}

/// The list of an enum's cases, in which each is at the position that is its raw value.
fn case_names(enumeration: &Enum<'_>) -> Expr {
    Expr::literal(enumeration.cases.iter().map(|&case| Value::from(case)).collect::<Vec<_>>())
}
