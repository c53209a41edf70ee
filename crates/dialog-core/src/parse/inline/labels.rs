//! SugarCube tries a link's label as an expression first: `[["Take " + $n->Shop]]`.

use super::{Kind, Lexer, Setting, Token, as_mention};
use crate::{
    parse::{Reporter, Syntax, expr::ExprParser},
    program::Builtin,
    story::{Expr, ExprKind, Operator},
    value::Value,
};

impl<'s> Lexer<'s, '_> {
    /// The tokens of a label that joins texts and variables. Any other expression is reported.
    pub(super) fn computed_label(&mut self, label: &'s str) -> Option<Vec<Token<'s>>> {
        if self.syntax != Syntax::SugarCube || !label.contains(['"', '\'', '$', '_', '(']) {
            return None;
        }
        let expr = ExprParser::new(label, self.syntax, &mut Reporter::new(self.report.source)).expression();
        if let Some(pieces) = pieces(&expr) {
            let mut tokens = Vec::new();
            for piece in pieces {
                tokens.extend(self.piece_of_label(piece));
            }
            return Some(tokens);
        }
        let is_code = match expr.kind {
            ExprKind::Error => looks_like_javascript(label),
            // A variable is shown in any label. A label in quotes is speech, though SugarCube drops the quotes.
            ExprKind::Literal(_) => false,
            _ if expr.place().is_some() => false,
            _ => is_computed(&expr),
        };
        if is_code {
            let help = "write it as text with values in it, as in `[[Take <<= $n + 1>> coins->Shop]]`";
            self.report.ambiguous(label, "SugarCube works this label out as an expression", help);
        }
        None
    }

    fn piece_of_label(&mut self, piece: &Expr) -> Vec<Token<'s>> {
        let written = self.report.source.slice(piece.span).trim_matches(['(', ')']).trim();
        if piece.place().is_some() {
            return vec![Kind::value(as_mention(piece.clone())).at(written)];
        }
        let mut inside = written.chars();
        inside.next();
        inside.next_back();
        self.nested(inside.as_str(), Setting::Quoted)
    }
}

/// The texts and variables of an expression that only joins them.
fn pieces(expr: &Expr) -> Option<Vec<&Expr>> {
    let ExprKind::Chain(first, rest) = &expr.kind else { return None };
    let mut pieces = vec![&**first];
    for (operator, piece) in rest {
        if *operator != Operator::Add {
            return None;
        }
        pieces.push(piece);
    }
    // Two variables at the start may be a sum.
    let joins = pieces.iter().take(2).any(|piece| piece.word().is_some());
    let is_piece = |piece: &&Expr| piece.word().is_some() || piece.place().is_some();
    (joins && pieces.iter().all(is_piece)).then_some(pieces)
}

/// Whether it has a text, variable or function in it. A call of an unknown function, `Wait(1)`, is words.
pub(super) fn is_computed(expr: &Expr) -> bool {
    let mut has_value = false;
    let mut is_known = true;
    expr.walk(&mut |term| match &term.kind {
        ExprKind::Variable(_) | ExprKind::Literal(Value::Text(_)) => has_value = true,
        ExprKind::Call(name, _) => {
            has_value = true;
            is_known &= Builtin::named(name).is_some();
        }
        _ => {}
    });
    has_value && is_known
}

/// Whether a label that our expressions cannot read joins texts, or chooses between them with `?`.
fn looks_like_javascript(label: &str) -> bool {
    let tight = label.replace(' ', "").replace('\'', "\"");
    tight.contains("\"+$")
        || tight.contains("\"+_")
        || (tight.starts_with('$') && (tight.contains("+\"") || tight.contains("\":\"")))
}
