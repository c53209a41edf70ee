//! Moves the logic that stands among a line's words out of the line.
//!
//! A line shows all at once, so its statements run before it and its jumps after it. A statement could change a value
//! that is written to its left, and so each value is first parked in a hidden local, in its turn:
//!
//! ```text
//! You had $n, <<set $n += 1>>and now $n.
//!
//! set first to $n    set $n += 1    set second to $n    "You had {first}, and now {second}."
//! ```

use std::fmt::Display;

use super::body::{Body, is_flow};
use crate::{
    parse::inline::{Block, BlockKind, InlineIf, Kind, Token},
    source::Span,
    story::{Argument, Branch, Expr, Statement, StatementKind, Variable},
};

/// The hidden locals of one line.
struct Parking {
    /// Whether the line has logic that could change what its words show.
    is_needed: bool,
    count: u32,
}

impl Parking {
    fn next_local(&mut self, what: impl Display, span: Span) -> Variable {
        self.count += 1;
        Variable::hidden(format_args!("{} {what}", self.count), span)
    }
}

impl<'s> Body<'s, '_> {
    /// Adds the links and statements among the words, and returns the jumps, which run after the line.
    pub(super) fn hoist(&mut self, tokens: &mut [Token<'s>]) -> Vec<Statement> {
        let is_needed = tokens.iter().any(|token| has_statement(token) || guards_link(token));
        self.hoist_tokens(tokens, &mut Parking { is_needed, count: 0 })
    }

    fn hoist_tokens(&mut self, tokens: &mut [Token<'s>], parking: &mut Parking) -> Vec<Statement> {
        let mut afterwards = Vec::new();
        for token in tokens {
            let span = self.lexer.report.span(token.written);
            let runs_later = is_flow(token);
            match &mut token.kind {
                Kind::Do(statement) if runs_later => afterwards.push(statement.clone().at(span)),
                Kind::Do(statement) => self.blocks.push(statement.clone().at(span)),
                Kind::Link(link) => self.link((**link).clone(), token.written),
                Kind::Value(value) | Kind::Number(value, _) if parking.is_needed => self.park(value, parking),
                Kind::Cases(cases) if parking.is_needed => self.park(&mut cases.subject, parking),
                Kind::If(inline) if parking.is_needed => {
                    let branches = self.hoist_if(inline, span, parking);
                    if !branches.is_empty() {
                        afterwards.push(StatementKind::If { branches }.at(span));
                    }
                }
                _ => {}
            }
        }
        afterwards
    }

    /// Adds an `if` that runs the arms' statements and notes which arm was taken. Returns the arms that have jumps.
    fn hoist_if(&mut self, inline: &mut InlineIf<'s>, span: Span, parking: &mut Parking) -> Vec<Branch> {
        for arm in &mut inline.arms {
            let taken = parking.next_local("if", span);
            self.blocks.push(StatementKind::set(taken.clone(), Expr::literal(false)).at(span));
            arm.taken = Some(taken);
        }
        let mut branches = Vec::new();
        for (index, arm) in inline.arms.iter_mut().enumerate() {
            self.block(Block::of_arm(index, arm.condition.clone()), arm.written);
            if let Some(taken) = &arm.taken {
                self.blocks.push(StatementKind::set(taken.clone(), Expr::literal(true)).at(span));
            }
            let jumps = self.hoist_tokens(&mut arm.tokens, parking);
            if !jumps.is_empty() {
                branches.push(Branch { condition: arm.taken.clone().map(Into::into), body: jumps });
            }
        }
        self.block(Block::End(BlockKind::If), inline.end);
        branches
    }

    fn park(&mut self, value: &mut Argument, parking: &mut Parking) {
        let span = value.expr.span;
        let local = parking.next_local(&value.name, span);
        let expr = std::mem::replace(&mut value.expr, local.clone().into());
        self.blocks.push(StatementKind::set(local, expr).at(span));
    }
}

fn has_statement(token: &Token<'_>) -> bool {
    token.any(&|inner| matches!(inner.kind, Kind::Do(_)))
}

fn guards_link(token: &Token<'_>) -> bool {
    matches!(token.kind, Kind::If(_)) && token.any(&|inner| matches!(inner.kind, Kind::Link(_)))
}
