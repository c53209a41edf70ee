//! Folds each `if`, `switch` and `link` that opens and closes on one line into a single token.

use super::{Arm, Block, BlockKind, InlineIf, Kind, Token};
use crate::{
    limits,
    parse::Reporter,
    story::{Expr, ExprKind, Operator},
};

pub(in crate::parse) fn pair<'s>(tokens: &mut Vec<Token<'s>>, report: &mut Reporter<'s>) {
    use BlockKind::{If, Link, Switch};
    if !tokens.iter().any(|token| matches!(token.kind, Kind::Block(Block::End(If | Switch | Link)))) {
        return;
    }
    // Where each open block starts. Any other kind of block empties it, since that cannot be inside a line.
    let mut open: Vec<(usize, BlockKind)> = Vec::new();
    for token in std::mem::replace(tokens, Vec::with_capacity(tokens.len())) {
        let Kind::Block(block) = &token.kind else {
            tokens.push(token);
            continue;
        };
        let has_room = open.len() < limits::NESTING;
        match (block, open.last().copied()) {
            (Block::If(_), _) if has_room => open.push((tokens.len(), If)),
            (Block::Link(_), _) if has_room => open.push((tokens.len(), Link)),
            // A computed subject would be worked out once for each case.
            (Block::Switch(Expr { kind: ExprKind::Variable(_), .. }), _) if has_room => {
                open.push((tokens.len(), Switch))
            }
            (Block::Else(_), Some((_, If))) | (Block::Case(_), Some((_, Switch))) => {}
            (Block::End(Switch), Some((start, Switch))) if !starts_with_case(&tokens[start + 1..]) => {
                open.clear()
            }
            (Block::End(closed), Some((start, opened))) if *closed == opened => {
                open.pop();
                let folded = fold(tokens.drain(start..), token.written, report);
                tokens.extend(folded);
                continue;
            }
            _ => open.clear(),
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
            let condition = any_of(&switched, values);
            subject = Some(switched);
            vec![arm(opening, condition)]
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
    let first = tests.next()?;
    let rest: Vec<_> = tests.map(|test| (Operator::Or, test)).collect();
    if rest.is_empty() {
        return Some(first);
    }
    Some(Expr { span: first.span, kind: ExprKind::Chain(Box::new(first), rest) })
}

pub(in crate::parse) fn report_second_else(written: &str, report: &mut Reporter<'_>) {
    report.error(
        "stray-macro",
        written,
        "this branch comes after the last one",
        "move the `<<else>>` or `<<default>>` to the end",
    );
}
