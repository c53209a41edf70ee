//! `<<if _args[1]>>`, with which a widget asks whether it was given an argument. One that is missing is false.

use crate::{
    story::{Expr, ExprKind, Operator, Statement, StatementKind, Variable},
    text::Part,
    value::Value,
};

/// Has the conditions of a statement itself test that an item of `args` is there, before they read it.
pub(super) fn guard_conditions(statement: &mut Statement, args: &Variable) {
    match &mut statement.kind {
        StatementKind::If { branches } => {
            for condition in branches.iter_mut().filter_map(|branch| branch.condition.as_mut()) {
                guard(condition, args);
            }
        }
        StatementKind::Line { text, .. } => {
            let Some(template) = &mut text.template else { return };
            for part in &template.parts {
                if let Part::If { arg, .. } = *part {
                    guard(&mut template.args[arg as usize].expr, args);
                }
            }
        }
        _ => {}
    }
    for expr in statement.contents_mut().exprs {
        if let ExprKind::Conditional(parts) = &mut expr.kind {
            guard(&mut parts[0], args);
        }
    }
}

fn guard(condition: &mut Expr, args: &Variable) {
    if let Some(position) = position_in(args, condition) {
        let count = Expr::from(args.clone()).member(Expr::literal("length"));
        let is_given = count.then(Operator::Greater, position.clone()).at(condition.span);
        // It may be of any type, and is as true as JavaScript takes it to be.
        let untrue = ExprKind::List(vec![Expr::literal(false), Expr::literal(0), Expr::literal("")]);
        let is_true = !Expr::from(untrue).method("includes", vec![condition.clone()]);
        *condition = is_given.then(Operator::And, is_true).at(condition.span);
    } else if joins_conditions(condition) {
        for operand in condition.operands_mut() {
            guard(operand, args);
        }
    }
}

/// The `1` of `_args[1]`.
fn position_in<'e>(args: &Variable, expr: &'e Expr) -> Option<&'e Expr> {
    let ExprKind::Member(whole, selector) = &expr.kind else { return None };
    let is_of_args = matches!(&whole.kind, ExprKind::Variable(variable) if variable.is(args));
    (is_of_args && matches!(selector.key.kind, ExprKind::Literal(Value::Number(_)))).then_some(&selector.key)
}

fn joins_conditions(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Chain(_, rest) => rest.iter().all(|(operator, _)| operator.is_logical()),
        other => matches!(other, ExprKind::Not(_)),
    }
}
