//! Folds each `if`, `switch` and `link` that opens and closes on one line into a single token.

use super::{Arm, Block, InlineIf, Kind, Token};
use crate::{
    limits,
    parse::Reporter,
    story::{Expr, ExprKind, Operator},
};

pub(in crate::parse) fn pair<'s>(tokens: &mut Vec<Token<'s>>, report: &mut Reporter<'s>) {
    if !tokens.iter().any(|token| matches!(token.kind, Kind::Block(Block::End("if" | "switch" | "link")))) {
        return;
    }
    // Where each open block starts. Any other kind of block empties it, since that cannot be inside a line.
    let mut open: Vec<(usize, &str)> = Vec::new();
    for token in std::mem::take(tokens) {
        match (&token.kind, open.last().copied()) {
            (Kind::Block(Block::If(_)), _) if open.len() < limits::NESTING => open.push((tokens.len(), "if")),
            (Kind::Block(Block::Link(_)), _) if open.len() < limits::NESTING => {
                open.push((tokens.len(), "link"))
            }
            // A computed subject would be worked out once for each case.
            (Kind::Block(Block::Switch(Expr { kind: ExprKind::Variable(_), .. })), _)
                if open.len() < limits::NESTING =>
            {
                open.push((tokens.len(), "switch"))
            }
            (Kind::Block(Block::Else(_)), Some((_, "if")))
            | (Kind::Block(Block::Case(_)), Some((_, "switch"))) => {}
            (Kind::Block(Block::End("switch")), Some((start, "switch")))
                if !starts_with_case(&tokens[start + 1..]) =>
            {
                open.clear()
            }
            (Kind::Block(Block::End(name)), Some((start, opened))) if *name == opened => {
                open.pop();
                let folded = fold(tokens.drain(start..), token.written, report);
                tokens.extend(folded);
                continue;
            }
            (Kind::Block(_), _) => open.clear(),
            _ => {}
        }
        tokens.push(token);
    }
}

fn starts_with_case(tokens: &[Token<'_>]) -> bool {
    let first = tokens.iter().find(|token| !token.is_blank());
    first.is_some_and(|token| matches!(&token.kind, Kind::Block(Block::Case(values)) if !values.is_empty()))
}

fn fold<'s>(
    mut tokens: impl Iterator<Item = Token<'s>>,
    end: &'s str,
    report: &mut Reporter<'s>,
) -> Option<Token<'s>> {
    let first = tokens.next()?;
    let written = report.source.slice(report.span(first.written).to(report.span(end)));
    let arm = |written, condition| Arm { written, condition, taken: None, tokens: Vec::new() };
    let mut subject = None;
    let mut arms = match first.kind {
        Kind::Block(Block::Switch(switched)) => {
            let case = tokens.find(|token| !token.is_blank())?;
            let Kind::Block(Block::Case(values)) = case.kind else { return None };
            let opening = report.source.slice(report.span(first.written).to(report.span(case.written)));
            vec![arm(opening, any_of(subject.insert(switched), values))]
        }
        Kind::Block(Block::If(condition)) => vec![arm(first.written, Some(condition))],
        Kind::Block(Block::Link(mut link)) => {
            link.body.extend(tokens);
            return Some(Kind::Link(link).at(written));
        }
        _ => return None,
    };
    for token in tokens {
        let last = arms.last_mut()?;
        match token.kind {
            Kind::Block(Block::Else(_) | Block::Case(_)) if last.condition.is_none() => {
                report_second_else(token.written, report)
            }
            Kind::Block(Block::Else(condition)) => arms.push(arm(token.written, condition)),
            Kind::Block(Block::Case(values)) => {
                arms.push(arm(token.written, any_of(subject.as_ref()?, values)))
            }
            _ => last.tokens.push(token),
        }
    }
    Some(Kind::If(Box::new(InlineIf { arms, end })).at(written))
}

/// The condition of a `case`: the subject is one of the values. A `default` has none.
pub(in crate::parse) fn any_of(subject: &Expr, values: Vec<Expr>) -> Option<Expr> {
    let mut tests = values
        .into_iter()
        .map(|value| Expr { span: value.span, ..subject.clone().then(Operator::Equal, value) });
    let (first, rest): (_, Vec<_>) = (tests.next()?, tests.map(|test| (Operator::Or, test)).collect());
    Some(if rest.is_empty() {
        first
    } else {
        Expr { span: first.span, kind: ExprKind::Chain(Box::new(first), rest) }
    })
}

pub(in crate::parse) fn report_second_else(written: &str, report: &mut Reporter<'_>) {
    report.error(
        "stray-macro",
        written,
        "this branch comes after the last one",
        "move the `<<else>>` or `<<default>>` to the end",
    );
}
