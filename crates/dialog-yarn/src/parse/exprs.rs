//! Reads expressions.

use dialog_core::limits;
use winnow::{
    Parser,
    combinator::{alt, preceded},
};

use super::tokens::{self, expect, keyword, take, taken, unexpected};
use crate::{
    mistake::{Mistake, Reading},
    syntax::{Expr, ExprKind},
};

/// Reads an expression, and the space after it.
pub(super) fn expr<'s>(input: &mut &'s str) -> Reading<'s, Expr<'s>> {
    chain(input, 0, 0)
}

/// Reads a value, and each operator after it that binds more tightly than `floor`.
fn chain<'s>(input: &mut &'s str, floor: u8, depth: usize) -> Reading<'s, Expr<'s>> {
    let start = *input;
    let first = operand(input, depth)?;
    let mut rest = Vec::new();
    while let Some((operator, precedence)) = take(input, tokens::infix.verify(|&(_, it)| it > floor)) {
        rest.push((operator, chain(input, precedence, depth + 1)?));
    }
    if rest.is_empty() {
        return Ok(first);
    }
    Ok(Expr { written: taken(start, input), kind: ExprKind::Chain(Box::new(first), rest) })
}

fn operand<'s>(input: &mut &'s str, depth: usize) -> Reading<'s, Expr<'s>> {
    let start = *input;
    if depth > limits::NESTING / 2 {
        let at = &start[..start.ceil_char_boundary(1)];
        return Err(Mistake::new(at, "this expression is nested too deep", "set a variable to a part of it"));
    }
    let kind = if let Some(variable) = take(input, tokens::variable) {
        ExprKind::Variable(variable)
    } else if let Some(number) = take(input, tokens::number) {
        ExprKind::Number(number)
    } else if let Some(text) = take(input, tokens::text) {
        ExprKind::Text(text)
    } else if take(input, '(').is_some() {
        let inner = chain(input, 0, depth + 1)?;
        expect(input, ")", "close each `(`")?;
        inner.kind
    } else if take(input, '-').is_some() {
        ExprKind::Negate(Box::new(operand(input, depth + 1)?))
    } else if take(input, alt(("!", keyword("not")))).is_some() {
        ExprKind::Not(Box::new(operand(input, depth + 1)?))
    } else if let Some(case) = take(input, preceded('.', tokens::name)) {
        ExprKind::Case(None, case)
    } else if let Some(name) = take(input, tokens::name) {
        named(name, input, depth)?
    } else if input.starts_with('"') {
        return Err(Mistake::new(input, "this text is never closed", "end it with `\"`"));
    } else {
        return Err(unexpected(
            input,
            "a value",
            "write a number, a \"text\", `true`, `false` or a `$variable`",
        ));
    };
    Ok(Expr { written: taken(start, input), kind })
}

/// Reads what follows a name that has no `$`.
fn named<'s>(name: &'s str, input: &mut &'s str, depth: usize) -> Reading<'s, ExprKind<'s>> {
    if name == "true" || name == "false" {
        return Ok(ExprKind::Bool(name == "true"));
    }
    if let Some(case) = take(input, preceded('.', tokens::name)) {
        return Ok(ExprKind::Case(Some(name), case));
    }
    if take(input, '(').is_none() {
        let help = match name {
            "True" | "False" => format!("write `{}`", name.to_lowercase()),
            "null" => "a variable always has a value; use `0`, `\"\"` or `false` for none".into(),
            _ => format!("write `${name}` for a variable, or `\"{name}\"` for a text"),
        };
        return Err(Mistake::new(name, format!("`{name}` is not a value"), help));
    }
    let mut args = Vec::new();
    while take(input, ')').is_none() {
        if !args.is_empty() {
            expect(input, ",", "put a comma between two arguments, and a `)` after the last")?;
        }
        args.push(chain(input, 0, depth + 1)?);
    }
    Ok(ExprKind::Call(name, args))
}
