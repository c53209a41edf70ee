//! Values that Twine would show otherwise than we do, since it reads a value as markup.

use super::{Kind, Lexer, Setting, harlowe_names, markup};
use crate::{
    parse::{Reporter, Syntax},
    story::{Expr, ExprKind, Operator, StatementKind},
    value::Value,
};

impl<'s> Lexer<'s, '_> {
    /// The token that shows a value.
    pub(super) fn printed(&mut self, value: Expr) -> Kind<'s> {
        if self.holds_markup(&value) {
            let help = "write the link, markup or variable in the line itself, outside the quotes";
            let at = self.report.source.slice(value.span);
            self.report.ambiguous(at, "Twine reads this text as markup, but a value is shown as it is", help);
        }
        Kind::value(value)
    }

    /// Warns of markup in a variable. It is no error, since the variable may never be shown.
    pub(super) fn report_stored_markup(&mut self, assignments: &[StatementKind]) {
        for assignment in assignments {
            if let StatementKind::Set(set) = assignment
                && self.holds_markup(&set.value)
            {
                let message =
                    format!("Twine reads this text as markup, but `{}` is shown as it is", set.variable);
                let help = "keep only the words in the variable, and write the markup where it is shown";
                self.report.warning(
                    "markup-in-value",
                    self.report.source.slice(set.value.span),
                    message,
                    help,
                );
            }
        }
    }

    /// Whether a text that the expression can give has any of the story format's markup in it.
    fn holds_markup(&self, value: &Expr) -> bool {
        if !self.syntax.is_twine() {
            return false;
        }
        let mut has_text = false;
        value.walk(&mut |term| has_text |= term.word().is_some());
        if !has_text {
            return false;
        }
        let mut text = String::new();
        sample(value, &mut text);
        if !text.contains(|c: char| c.is_ascii_punctuation() && !matches!(c, '.' | ',' | '!' | '?' | '-')) {
            return false;
        }
        // A string in a macro in the text would be searched in turn, to any depth.
        if text.contains("<<")
            || text
                .match_indices('(')
                .any(|(at, _)| self.syntax == Syntax::Harlowe && harlowe_names::head(&text[at..]).is_some())
        {
            return true;
        }
        let source = text.into();
        let mut report = Reporter::new(&source);
        let tokens = Lexer::new(source.text(), self.syntax, Setting::Passage, &mut report).all();
        let is_ours = |written: &str| {
            written.starts_with('\\') || written.starts_with("[pause") || markup::starts_with_markup(written)
        };
        tokens.iter().any(|token| !matches!(token.kind, Kind::Text) && !is_ours(token.written))
    }
}

/// Adds what an expression may give, with a digit for each value that is not written out.
fn sample(value: &Expr, text: &mut String) {
    match &value.kind {
        ExprKind::Literal(Value::Text(words)) => text.push_str(words),
        ExprKind::Chain(first, rest) if rest.iter().all(|(operator, _)| *operator == Operator::Add) => {
            sample(first, text);
            for (_, piece) in rest {
                sample(piece, text);
            }
        }
        ExprKind::Call(name, options) if name == "either" => {
            for (index, option) in options.iter().enumerate() {
                if index > 0 {
                    text.push_str("\n\n");
                }
                sample(option, text);
            }
        }
        ExprKind::Conditional(parts) => {
            sample(&parts[1], text);
            text.push_str("\n\n");
            sample(&parts[2], text);
        }
        _ => text.push('0'),
    }
}
