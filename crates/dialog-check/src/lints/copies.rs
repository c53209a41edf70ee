//! Warns of a change to a loop's variable, which is a copy of an item and not the item itself.

use dialog_core::{
    Diagnostic, Format, Span,
    story::{Expr, ExprKind, Node, Rounds, Statement, StatementKind, Variable},
};

pub(super) fn check(node: &Node, statement: &Statement) -> Option<Diagnostic> {
    let StatementKind::Loop(rounds) = &statement.kind else { return None };
    let Rounds::Each { value: Some(value), of, .. } = &rounds.rounds else { return None };
    // There it is an error.
    if Format::of_language(node.language) == Some(Format::SugarCube) {
        return None;
    }
    let span = lost_change(value, &rounds.body)?;
    let message = format!("`{value}` is a copy, so this does not change `{of}`");
    let help = format!("change the item itself: `<<for _i, {value} range {of}>>`, and then `{of}[_i]`");
    Some(Diagnostic::warning("changed-copy", &node.source, span, message).help(help))
}

/// Where a part of the variable is changed, unless the whole is then stored or passed on.
fn lost_change(variable: &Variable, body: &[Statement]) -> Option<Span> {
    let is_whole = |expr: &Expr| matches!(&expr.kind, ExprKind::Variable(read) if read.is(variable));
    let mut change = None;
    let mut is_passed_on = false;
    for statement in body {
        statement.walk(&mut |inner| {
            if let StatementKind::Set(set) = &inner.kind
                && set.variable.is(variable)
                && !set.path.is_empty()
            {
                change.get_or_insert(set.variable.span);
            }
            inner.expressions(|expr| is_passed_on |= is_whole(expr));
            inner.terms(|term| {
                if term.changed_place().is_some_and(|(changed, _)| changed.is(variable)) {
                    change.get_or_insert(term.span);
                }
                // To read a member, or call a method, is no use of the whole.
                let mut is_subject = matches!(term.kind, ExprKind::Member(..) | ExprKind::Method(..));
                term.operands(|operand| {
                    is_passed_on |= !std::mem::take(&mut is_subject) && is_whole(operand)
                });
            });
        });
    }
    change.filter(|_| !is_passed_on)
}
