//! Where Harlowe's expressions differ: `and` and `or`, `it`, and the order of a `(set:)`.

use foldhash::HashSet;

use super::{ExprParser, tokens::operator};
use crate::{
    parse::scan::consumed,
    program::{Builtin, Meaning, builtins::HISTORY},
    story::{Expr, ExprKind, Operator, StatementKind, VISITED, Variable},
    value::Value,
};

/// How many terms `it` may stand for. Each use is a copy, and copies of copies would soon fill the memory.
const LONGEST_IT: usize = 32;

impl ExprParser<'_, '_> {
    /// Values joined by `and` and `or`, with the comparisons that they leave out filled in.
    ///
    /// In `$a or $b is 3 or $c`, the first comparison is `is`. The values before it are compared with its right
    /// side, and those after it with `it`: `$a is 3 or $b is 3 or $b is $c`.
    pub(super) fn harlowe_value(&mut self) -> Option<Expr> {
        // Each value follows its operator. The first has none, and is as if after an `or`.
        let mut values: Vec<(Operator, Expr)> = Vec::new();
        let mut joiner = Operator::Or;
        let mut comparison = None;
        let mut has_or = false;
        loop {
            let mut value = self.chain(Operator::And.precedence())?;
            if let Some(test) = values.last().and_then(|(_, before)| contains_too(before, &value)) {
                value = test;
            }
            match (comparison, as_comparison(&value)) {
                (None, Some((operator, right))) => {
                    comparison = Some(operator);
                    for (_, earlier) in &mut values {
                        *earlier = imply(earlier, operator, is_repeatable(right).then_some(right));
                    }
                }
                (Some(operator), None) => value = self.compare_with_it(value, operator),
                _ => {}
            }
            values.push((joiner, value));

            let before = self.rest;
            let Some(next) = self.token(operator) else { return join(values) };
            if next == Operator::And && has_or {
                has_or = false;
                let message = "Harlowe reads `a or b and c` as `(a or b) and c`";
                let help =
                    "put parentheses around the `or` and its values, or around the `and` and its values";
                self.report.ambiguous(consumed(before, self.rest).trim_start(), message, help);
            }
            has_or |= next == Operator::Or;
            joiner = next;
        }
    }

    /// What `it` stands for, where it is written at `at` or left out before it.
    pub(super) fn it(&mut self, at: &str) -> Option<ExprKind> {
        let Some(it) = &self.it else {
            let help = "name the variable; `it` repeats a plain value from earlier in the same macro";
            self.report.error("syntax", at, "it is not known what `it` stands for here", help);
            return None;
        };
        Some(it.kind.clone())
    }

    fn compare_with_it(&self, value: Expr, operator: Operator) -> Expr {
        if let Some(it) = &self.it
            && matches!(it.kind, ExprKind::Variable(_))
            && matches!(value.kind, ExprKind::Literal(Value::Number(_) | Value::Text(_)))
        {
            return Expr { span: value.span, ..it.clone().then(operator, value) };
        }
        imply(&value, operator.mirrored(), self.it.as_ref())
    }
}

/// The value, compared with `other` if it turns out not to be true or false. Where `other` cannot be repeated, the
/// value stays as it is, and the compiler refuses it unless it is true or false.
fn imply(value: &Expr, operator: Operator, other: Option<&Expr>) -> Expr {
    match other {
        Some(other) if !is_condition(value) => {
            let kind = ExprKind::Implied(Box::new(value.clone()), operator, Box::new(other.clone()));
            Expr { kind, span: value.span }
        }
        _ => value.clone(),
    }
}

/// What the `"b"` of `$bag contains "a" and "b"` stands for.
fn contains_too(before: &Expr, value: &Expr) -> Option<Expr> {
    let ExprKind::Method(name, args) = &before.kind else { return None };
    let holder = args.first().filter(|holder| name == "includes" && is_repeatable(holder))?;
    let is_sought = matches!(value.kind, ExprKind::Literal(Value::Number(_) | Value::Text(_)));
    is_sought.then(|| holder.clone().method("includes", vec![value.clone()]).at(value.span))
}

/// The operator and right side of a comparison.
fn as_comparison(expr: &Expr) -> Option<(Operator, &Expr)> {
    let ExprKind::Chain(_, rest) = &expr.kind else { return None };
    let (operator, right) = rest.last()?;
    operator.compares().then_some((*operator, right))
}

/// Whether its form says that it is true or false.
fn is_condition(expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Literal(Value::Bool(_)) | ExprKind::Not(_) => true,
        ExprKind::Chain(_, rest) => rest.iter().any(|(it, _)| it.precedence() < Operator::Add.precedence()),
        ExprKind::Call(name, args) => name == VISITED && !args.is_empty(),
        ExprKind::Method(name, _) => name == "includes",
        _ => false,
    }
}

/// Whether it is short, and gives the same value when it is worked out again.
pub(super) fn is_repeatable(expr: &Expr) -> bool {
    let mut terms = 0;
    let mut is_steady = true;
    expr.walk(&mut |term| {
        terms += 1;
        let builtin = match &term.kind {
            ExprKind::Call(name, _) => Builtin::named(name),
            ExprKind::Method(name, _) => Builtin::method(name),
            _ => return,
        };
        is_steady &= builtin.is_some_and(|builtin| match builtin.meaning {
            Meaning::Computed(function) => !function.rolls(),
            Meaning::Visits | Meaning::Passage | Meaning::Previous => true,
            Meaning::Added | Meaning::Received => builtin.name == HISTORY,
        });
    });
    is_steady && terms <= LONGEST_IT
}

/// Joins values by the operators before them, `and` first.
fn join(values: Vec<(Operator, Expr)>) -> Option<Expr> {
    let mut alternatives: Vec<Vec<Expr>> = Vec::new();
    for (joiner, value) in values {
        match alternatives.last_mut() {
            Some(last) if joiner == Operator::And => last.push(value),
            _ => alternatives.push(vec![value]),
        }
    }
    chain(Operator::Or, alternatives.into_iter().filter_map(|all| chain(Operator::And, all)))
}

fn chain(operator: Operator, values: impl IntoIterator<Item = Expr>) -> Option<Expr> {
    let mut values = values.into_iter();
    let first = values.next()?;
    let rest: Vec<_> = values.map(|value| (operator, value)).collect();
    let Some((_, last)) = rest.last() else { return Some(first) };
    Some(Expr { span: first.span.to(last.span), kind: ExprKind::Chain(Box::new(first), rest) })
}

/// The assignments of one `(set:)`, which works out every value before it changes anything. A value that an earlier
/// assignment would change is first parked in a hidden local. Harlowe reads a lone variable late, so that stays.
pub(in crate::parse) fn assign_together(mut assignments: Vec<StatementKind>) -> Vec<StatementKind> {
    if assignments.len() < 2 || assignments.iter().any(|it| matches!(it, StatementKind::Input(_))) {
        return assignments;
    }
    let mut statements = Vec::new();
    let mut changed = HashSet::default();
    let key = |variable: &Variable| (variable.local, variable.name.clone());
    for statement in &mut assignments {
        let StatementKind::Set(set) = statement else { continue };
        let value = match set.operator {
            Some(operator) => {
                let place = set.path.iter().cloned().fold(Expr::from(set.variable.clone()), Expr::select);
                place.then(operator, set.value.clone())
            }
            None => set.value.clone(),
        };
        let mut reads_changed = false;
        value.walk(&mut |term| {
            reads_changed |= matches!(&term.kind, ExprKind::Variable(it) if changed.contains(&key(it)));
        });
        if reads_changed && !matches!(value.kind, ExprKind::Variable(_)) {
            let parked =
                Variable::hidden(format_args!("{} set {}", statements.len(), set.variable), value.span);
            statements.push(StatementKind::set(parked.clone(), value));
            set.operator = None;
            set.value = parked.into();
        }
        changed.insert(key(&set.variable));
    }
    statements.append(&mut assignments);
    statements
}
