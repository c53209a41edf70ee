//! Short ways to write the statements and expressions that lowering makes.

use dialog_core::{
    Span,
    program::{Function, TextMethod},
    story::{
        Branch, Destination, Divert, DivertKind, Expr, ExprKind, Operator, Statement, StatementKind, Target,
        VISITED, Variable,
    },
};
use ecow::eco_format;

/// A story-wide variable that no script can name.
pub(super) fn hidden_global(name: impl std::fmt::Display) -> Variable {
    Variable::global(eco_format!("#{name}"))
}

pub(super) fn read(variable: &Variable) -> Expr {
    variable.clone().into()
}

pub(super) fn equals(left: Expr, right: impl Into<dialog_core::Value>) -> Expr {
    left.then(Operator::Equal, Expr::literal(right))
}

pub(super) fn either(condition: Expr, then: Expr, otherwise: Expr) -> Expr {
    ExprKind::Conditional(Box::new([condition, then, otherwise])).into()
}

pub(super) fn visits(place: &str) -> Expr {
    Expr::call(VISITED, vec![Expr::literal(place)])
}

/// A value as it prints.
pub(super) fn as_text(value: Expr) -> Expr {
    Expr::builtin(Function::Text(TextMethod::ToString), vec![value])
}

pub(super) fn set(variable: &Variable, value: Expr, span: Span) -> Statement {
    StatementKind::set(variable.clone(), value).at(span)
}

pub(super) fn push(list: &Variable, item: Expr, span: Span) -> Statement {
    StatementKind::evaluate(read(list).method("push", vec![item])).at(span)
}

pub(super) fn leave_with(value: Expr, span: Span) -> Statement {
    StatementKind::LeaveWith { value: Box::new(value) }.at(span)
}

pub(super) fn only_if(condition: Expr, body: Vec<Statement>, span: Span) -> Statement {
    StatementKind::only_if(condition, body).at(span)
}

pub(super) fn if_else(
    condition: Expr,
    then: Vec<Statement>,
    otherwise: Vec<Statement>,
    span: Span,
) -> Statement {
    let branches =
        vec![Branch { condition: Some(condition), body: then }, Branch { condition: None, body: otherwise }];
    StatementKind::If { branches }.at(span)
}

/// A divert that counts no visit, and passes nothing.
pub(super) fn divert(kind: DivertKind, to: Target) -> Divert {
    Divert { kind, to: Destination::Named(to), args: Vec::new(), counts: false, result: None }
}

/// A jump to a hidden label, or to the top of a file.
pub(super) fn jump(to: &str, span: Span) -> Statement {
    StatementKind::Divert(Box::new(divert(DivertKind::Jump, Target::new(to)))).at(span)
}

pub(super) fn call_hidden(node: &str, args: Vec<Expr>, result: Option<&Variable>, span: Span) -> Statement {
    let call = Divert { args, result: result.cloned(), ..divert(DivertKind::Call, Target::new(node)) };
    StatementKind::Divert(Box::new(call)).at(span)
}
