//! Warns of a change to a loop's variable, which is a copy of an item and not the item itself.

use dialog_core::{
    Diagnostic, Diagnostics, Format, Span, Story,
    story::{Expr, ExprKind, Rounds, Statement, StatementKind, Variable},
};

pub(super) fn check(story: &Story, found: &mut Diagnostics) {
    // In SugarCube it is an error.
    for node in
        story.nodes.iter().filter(|node| Format::of_language(node.language) != Some(Format::SugarCube))
    {
        node.walk(|statement| {
            if let StatementKind::Loop(rounds) = &statement.kind
                && let Rounds::Each { value: Some(value), of, .. } = &rounds.rounds
                && let Some(span) = lost_change(value, &rounds.body)
            {
                let message = format!("`{value}` is a copy, so this does not change `{of}`");
                let help =
                    format!("change the item itself: `<<for _i, {value} range {of}>>`, and then `{of}[_i]`");
                found.push(Diagnostic::warning("changed-copy", &node.source, span, message).help(help));
            }
        });
    }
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
