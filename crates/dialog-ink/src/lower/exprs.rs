//! Lowers expressions. Their calls become statements, in the order in which ink makes them.

use dialog_core::{
    Value,
    program::{FlagFunction, Function, Loose},
    story::{Expr, ExprKind, Operator, Statement},
};

use super::{
    Lowerer,
    build::{read, set},
    builtins::is_pure,
};
use crate::{
    names::Global,
    survey::Output,
    syntax::{self, ExprKind as Written, Infix, Piece, PieceKind},
    texts::unescaped,
};

impl<'s> Lowerer<'_, 's> {
    /// Adds the effects of an expression to `out`, and returns one that has none.
    pub(super) fn expr(&mut self, expr: &syntax::Expr<'s>, out: &mut Vec<Statement>) -> Expr {
        let lowered = match &expr.kind {
            Written::Whole(whole) => Expr::literal(*whole),
            Written::Float(float) => Expr::literal(Value::Float(*float)),
            Written::Bool(value) => Expr::literal(*value),
            Written::String(pieces) => self.string(pieces, expr.written, out),
            Written::Name(path) => self.name(*path, out),
            Written::List(items) => self.list(items, out),
            Written::Target(path) => self.target_value(*path),
            Written::Call(name, args) => self.call(name, args, expr.written, out),
            Written::Not(inner) => !unmarked(self.expr(inner, out)),
            Written::Negate(inner) => match self.expr(inner, out) {
                Expr { kind: ExprKind::Literal(Value::Number(whole)), .. } => Expr::literal(-whole),
                other => Expr::literal(0).then(Operator::Subtract, other),
            },
            Written::Chain(first, rest) => self.chain(first, rest, out),
        };
        lowered.at(self.span(expr.written))
    }

    /// Lowers expressions that are worked out one after another.
    pub(super) fn exprs<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e syntax::Expr<'s>>,
        out: &mut Vec<Statement>,
    ) -> Vec<Expr>
    where
        's: 'e,
    {
        let mut lowered: Vec<(Expr, &'s str)> = Vec::new();
        let mut parked = 0;
        for expr in exprs {
            let mut effects = Vec::new();
            let value = self.expr(expr, &mut effects);
            // The effects may change what those before it read.
            if !effects.is_empty() {
                for (earlier, written) in &mut lowered[parked..] {
                    self.park(earlier, written, out);
                }
                parked = lowered.len();
                out.append(&mut effects);
            }
            lowered.push((value, expr.written));
        }
        lowered.into_iter().map(|(value, _)| value).collect()
    }

    /// Works an expression out now, and leaves a hidden local in its place.
    pub(super) fn park(&mut self, expr: &mut Expr, written: &'s str, out: &mut Vec<Statement>) {
        let is_steady = match &expr.kind {
            ExprKind::Variable(variable) => variable.local && variable.is_hidden(),
            kind => matches!(kind, ExprKind::Literal(_) | ExprKind::Phrase(_) | ExprKind::Error),
        };
        if !is_steady {
            let local = self.hidden_local(written.lines().next().unwrap_or(written));
            out.push(set(&local, std::mem::replace(expr, read(&local)), local.span));
        }
    }

    /// Whether an expression itself, whatever is inside it, may be lowered to statements.
    pub(super) fn needs_statements(&self, expr: &syntax::Expr<'s>) -> bool {
        let is_reference = |name: &str| self.info().locals.get(name) == Some(&true);
        match &expr.kind {
            Written::Call(name, _) => {
                !is_pure(name) && !matches!(self.names.globals.get(name), Some(Global::List))
            }
            Written::Name(path) => is_reference(path.0),
            Written::List(items) => items.iter().any(|item| is_reference(item.0)),
            Written::String(pieces) => !is_plain(pieces),
            Written::Whole(_) | Written::Float(_) | Written::Bool(_) | Written::Target(_) => false,
            Written::Not(_) | Written::Negate(_) | Written::Chain(..) => false,
        }
    }

    pub(super) fn output_of(&self, expr: &syntax::Expr<'s>) -> Output {
        self.survey.output_of(self.names, self.flow, expr)
    }

    fn string(&mut self, pieces: &[Piece<'s>], written: &'s str, out: &mut Vec<Statement>) -> Expr {
        if is_plain(pieces) {
            let words: String = pieces.iter().map(|piece| unescaped(piece.written)).collect();
            // It may be shown, so it can be translated.
            return if words.contains(char::is_alphabetic) {
                ExprKind::Phrase(words.into()).into()
            } else {
                Expr::literal(words)
            };
        }
        if !self.uses_of_constants.is_empty() {
            return ExprKind::Error.into();
        }
        let pieces: Vec<_> = pieces.iter().collect();
        read(&self.capture(written, out, |this, out| this.line(&pieces, written, false, out)).text)
    }

    /// Both sides of `&&` and `||` are worked out, as in ink.
    fn chain(
        &mut self,
        first: &syntax::Expr<'s>,
        rest: &[(Infix, syntax::Expr<'s>)],
        out: &mut Vec<Statement>,
    ) -> Expr {
        let operands = std::iter::once(first).chain(rest.iter().map(|(_, operand)| operand));
        let mut operands = self.exprs(operands, out).into_iter();
        let mut left = operands.next().unwrap_or(ExprKind::Error.into());
        for (&(infix, _), right) in rest.iter().zip(operands) {
            let is_shown = infix == Infix::Plain(Operator::Add);
            let right = if is_shown { right } else { unmarked(right) };
            left = if is_shown { left } else { unmarked(left) };
            left = match infix {
                Infix::Plain(operator) => followed(left, operator, right),
                Infix::Has => Expr::builtin(Function::Loose(Loose::Has), vec![left, right]),
                Infix::Hasnt => !Expr::builtin(Function::Loose(Loose::Has), vec![left, right]),
                Infix::Intersect => Expr::builtin(Function::Flags(FlagFunction::Common), vec![left, right]),
            };
        }
        left
    }
}

/// An expression, an operator and another. A long row of them stays one list.
fn followed(mut left: Expr, operator: Operator, right: Expr) -> Expr {
    let is_logical = |operator| matches!(operator, Operator::And | Operator::Or);
    if let ExprKind::Chain(_, rest) = &mut left.kind
        && rest.first().is_some_and(|&(first, _)| is_logical(first) == is_logical(operator))
    {
        rest.push((operator, right));
        return left;
    }
    left.then(operator, right)
}

/// A string that is only tested or handed to the game is no text for translators.
pub(super) fn unmarked(expr: Expr) -> Expr {
    match expr.kind {
        ExprKind::Phrase(words) => Expr::literal(words).at(expr.span),
        _ => expr,
    }
}

pub(super) fn is_plain(string: &[Piece<'_>]) -> bool {
    string.iter().all(|piece| matches!(piece.kind, PieceKind::Words))
}
