//! Lowers `format`, whose patterns are those of .NET.

use dialog_core::story::{Expr, Operator};

use super::{Lowerer, functions::to_text};
use crate::{
    mistake::Mistake,
    syntax::{self, ExprKind},
    texts::{Meanings, sum},
};

impl Lowerer<'_, '_> {
    pub(super) fn format(&mut self, pattern: &syntax::Expr<'_>, value: &syntax::Expr<'_>) -> Expr {
        let ExprKind::Text(written) = &pattern.kind else {
            return self
                .raw(pattern)
                .method("replaceAll", vec![Expr::literal("{0}"), to_text(self.shown(value))]);
        };
        let Some((before, (form, after))) =
            written.split_once("{0").and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
        else {
            return Expr::literal(written.clone());
        };
        let formatted = match form.strip_prefix(':').and_then(|form| number_as(form, self.raw(value))) {
            Some(formatted) => formatted,
            None => {
                if !form.is_empty() {
                    let message = format!("`{{0{form}}}` is not a known form, so the value is shown plainly");
                    let help =
                        "those that are known are like `{0:F2}`, `{0:P0}`, `{0:D3}`, `{0:0.00}` and `{0:00}`";
                    self.warn("unsupported", Mistake::new(pattern.written, message, help));
                }
                self.shown(value)
            }
        };
        sum(Expr::literal(before), [formatted, Expr::literal(after)].into_iter())
    }
}

/// A number as a text in a form such as `F2` or `00.0`, if that is a known one.
fn number_as(form: &str, number: Expr) -> Option<Expr> {
    let fixed = |number: Expr, places: u8| number.method("toFixed", vec![Expr::literal(u32::from(places))]);
    let padded = |text: Expr, width: u8| {
        text.method("padStart", vec![Expr::literal(u32::from(width)), Expr::literal("0")])
    };
    let (letter, digits) = form.split_at_checked(1)?;
    let count = |default: u8| if digits.is_empty() { Some(default) } else { digits.parse().ok() };
    match letter {
        "F" | "f" => Some(fixed(number, count(2)?)),
        "D" | "d" => Some(padded(fixed(number, 0), count(1)?)),
        "P" | "p" => {
            let hundredths = fixed(number.then(Operator::Multiply, Expr::literal(100)), count(2)?);
            Some(hundredths.then(Operator::Add, Expr::literal("%")))
        }
        _ => {
            let (whole, places) = form.split_once('.').unwrap_or((form, ""));
            if whole.chars().chain(places.chars()).any(|digit| digit != '0') {
                return None;
            }
            Some(padded(fixed(number, places.len().try_into().ok()?), form.len().try_into().ok()?))
        }
    }
}
