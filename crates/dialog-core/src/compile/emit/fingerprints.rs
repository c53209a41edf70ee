//! The fingerprints of statements that have expressions in them. They follow meaning, not spelling.

use crate::{
    program::fingerprint::{self, Hasher, Kind},
    story::{Assignment, Expr, ExprKind, Items, Operator, Variable},
    value::Value,
};

/// What follows in a hash. Saves depend on these numbers, so a new form takes a new one.
enum Tag {
    Bool = 1,
    Number = 2,
    Text = 3,
    Variable = 4,
    Local = 5,
    Not = 6,
    Negate = 7,
    Operator = 8,
    Call = 9,
    Method = 10,
    List = 11,
    Record = 12,
    Member = 13,
    Conditional = 14,
}

/// An assignment. `$a += 1` and `$a to $a + 1` are the same.
pub(super) fn set(hasher: &mut Hasher, assignment: &Assignment) -> u32 {
    add_place(hasher, assignment);
    if assignment.operator.is_some() {
        add_place(hasher, assignment);
    }
    add_expr(hasher, &assignment.value);
    if let Some(operator) = assignment.operator {
        add_operator(hasher, operator);
    }
    hasher.finish(Kind::Set)
}

fn add_place(hasher: &mut Hasher, assignment: &Assignment) {
    add_variable(hasher, &assignment.variable);
    for selector in &assignment.path {
        add_expr(hasher, &selector.key);
        hasher.tag(Tag::Member as u8);
    }
}

pub(super) fn unset(hasher: &mut Hasher, variable: &Variable) -> u32 {
    add_variable(hasher, variable);
    hasher.finish(Kind::Set)
}

/// A statement that is one expression.
pub(super) fn of_expr(hasher: &mut Hasher, expr: &Expr, kind: Kind) -> u32 {
    add_expr(hasher, expr);
    hasher.finish(kind)
}

pub(super) fn items(hasher: &mut Hasher, items: &Items, give: bool) -> u32 {
    hasher.tag(give.into());
    add_expr(hasher, &items.item);
    add_expr(hasher, &items.count);
    hasher.finish(Kind::Items)
}

pub(super) fn command(hasher: &mut Hasher, name: &str, args: &[Expr]) -> u32 {
    hasher.text(name);
    for arg in args {
        add_expr(hasher, arg);
    }
    hasher.finish(Kind::Command)
}

/// A condition. It differs from its opposite in one bit, so that a flipped `if` is known again.
pub(super) fn condition(hasher: &mut Hasher, condition: &Expr) -> u32 {
    let is_negated = add_canonical(hasher, condition);
    fingerprint::condition(hasher.finish(Kind::Condition), is_negated)
}

/// Adds a condition with no `not` around it, and a comparison as `is` or `lt`. Returns whether that is the
/// opposite of what was written.
fn add_canonical(hasher: &mut Hasher, condition: &Expr) -> bool {
    if let ExprKind::Not(inner) = &condition.kind {
        return !add_canonical(hasher, inner);
    }
    if let ExprKind::Chain(left, rest) = &condition.kind
        && let [(operator, right)] = rest.as_slice()
    {
        let left = &**left;
        let (first, canonical, second, is_negated) = match operator {
            Operator::NotEqual => (left, Operator::Equal, right, true),
            Operator::GreaterOrEqual => (left, Operator::Less, right, true),
            Operator::Greater => (right, Operator::Less, left, false),
            Operator::LessOrEqual => (right, Operator::Less, left, true),
            other => (left, *other, right, false),
        };
        add_expr(hasher, first);
        add_expr(hasher, second);
        add_operator(hasher, canonical);
        return is_negated;
    }
    add_expr(hasher, condition);
    false
}

/// Operands come before their operator, so brackets that change nothing leave no trace.
fn add_expr(hasher: &mut Hasher, expr: &Expr) {
    match &expr.kind {
        ExprKind::Literal(Value::Bool(value)) => {
            hasher.tag(Tag::Bool as u8);
            hasher.tag((*value).into());
        }
        ExprKind::Literal(Value::Number(number)) => {
            hasher.tag(Tag::Number as u8);
            hasher.number(*number);
        }
        ExprKind::Literal(Value::Float(float)) => {
            hasher.tag(Tag::Number as u8);
            hasher.number((*float).into());
        }
        ExprKind::Literal(Value::Text(text)) => add_text(hasher, Tag::Text, text),
        ExprKind::Literal(value @ (Value::List(_) | Value::Record(_) | Value::Flags(_))) => {
            add_text(hasher, Tag::List, &value.to_string())
        }
        ExprKind::Phrase(text) => add_text(hasher, Tag::Text, text),
        ExprKind::Variable(variable) | ExprKind::Mention(variable) => add_variable(hasher, variable),
        ExprKind::Not(inner) => {
            add_expr(hasher, inner);
            hasher.tag(Tag::Not as u8);
        }
        ExprKind::Negate(inner) => {
            add_expr(hasher, inner);
            hasher.tag(Tag::Negate as u8);
        }
        ExprKind::Chain(first, rest) => {
            add_expr(hasher, first);
            for (operator, operand) in rest {
                add_expr(hasher, operand);
                add_operator(hasher, *operator);
            }
        }
        ExprKind::Call(name, args) => add_call(hasher, Tag::Call, name, args),
        ExprKind::Method(name, args) => add_call(hasher, Tag::Method, name, args),
        ExprKind::List(items) => {
            expr.operands(|item| add_expr(hasher, item));
            hasher.tag(Tag::List as u8);
            hasher.count(items.len() as u32);
        }
        ExprKind::Record(fields) => {
            for (name, value) in fields {
                add_expr(hasher, value);
                add_text(hasher, Tag::Record, name);
            }
            hasher.tag(Tag::Record as u8);
            hasher.count(fields.len() as u32);
        }
        ExprKind::Member(..) => {
            expr.operands(|operand| add_expr(hasher, operand));
            hasher.tag(Tag::Member as u8);
        }
        ExprKind::Conditional(_) => {
            expr.operands(|operand| add_expr(hasher, operand));
            hasher.tag(Tag::Conditional as u8);
        }
        ExprKind::Implied(left, operator, right) => {
            add_expr(hasher, left);
            add_expr(hasher, right);
            add_operator(hasher, *operator);
        }
        ExprKind::Error => {}
    }
}

fn add_variable(hasher: &mut Hasher, variable: &Variable) {
    let tag = if variable.local { Tag::Local } else { Tag::Variable };
    // A parser makes a hidden name up, and makes up another when the lines above it change.
    let name = if variable.is_hidden() { "" } else { &variable.name };
    add_text(hasher, tag, name);
}

fn add_call(hasher: &mut Hasher, tag: Tag, name: &str, args: &[Expr]) {
    for arg in args {
        add_expr(hasher, arg);
    }
    add_text(hasher, tag, name);
    hasher.count(args.len() as u32);
}

fn add_text(hasher: &mut Hasher, tag: Tag, text: &str) {
    hasher.tag(tag as u8);
    hasher.text(text);
}

fn add_operator(hasher: &mut Hasher, operator: Operator) {
    hasher.tag(Tag::Operator as u8);
    hasher.tag(match operator {
        Operator::Or => 1,
        Operator::And => 2,
        Operator::Equal => 3,
        Operator::NotEqual => 4,
        Operator::Less => 5,
        Operator::LessOrEqual => 6,
        Operator::Greater => 7,
        Operator::GreaterOrEqual => 8,
        Operator::Add => 9,
        Operator::Subtract => 10,
        Operator::Multiply => 11,
        Operator::Divide => 12,
        Operator::Remainder => 13,
    });
}
