//! Sends text to the screen, or into a value.
//!
//! A function's words go into a value when it is called inside a sentence, a choice or a string. They are then added
//! to a hidden list, which is empty at all other times. So a function tests that list before each of its lines.

use dialog_core::{
    Span,
    program::Function,
    story::{Expr, ExprKind, Quote, Statement, StatementKind, Text, Variable},
    text::{Joint, Spacing},
};

use super::{
    Lowerer,
    build::{as_text, hidden_global, if_else, only_if, push, read, set},
};
use crate::syntax;

/// Where the text that is being lowered goes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sink {
    Screen,
    /// Into a value. That of a tag is never translated.
    Value {
        is_translated: bool,
    },
    /// Wherever the caller of the function in hand wants it.
    Callers,
}

/// The hidden locals that hold what was captured.
pub(super) struct Captured {
    pub text: Variable,
    /// The pieces and joints that the text is made of.
    pub list: Variable,
}

fn captured() -> Variable {
    hidden_global("captured")
}

impl<'s> Lowerer<'_, 's> {
    /// Has all that `lower` shows go into a value.
    pub(super) fn capture(
        &mut self,
        written: &'s str,
        out: &mut Vec<Statement>,
        lower: impl FnOnce(&mut Self, &mut Vec<Statement>),
    ) -> Captured {
        let span = self.span(written);
        let text = self.hidden_local(written);
        let list = self.hidden_local(written);
        let outer = self.sink;
        let of_caller = (outer != Sink::Screen).then(|| self.hidden_local(written));
        out.extend(of_caller.iter().map(|kept| set(kept, read(&captured()), span)));
        out.push(set(&captured(), ExprKind::List(vec![Expr::literal("")]).into(), span));

        if !matches!(outer, Sink::Value { .. }) {
            self.sink = Sink::Value { is_translated: true };
        }
        lower(self, out);
        self.sink = outer;

        out.push(set(&list, read(&captured()), span));
        out.push(set(&text, Expr::builtin(Function::Typeset, vec![read(&list)]), span));
        out.push(set(&captured(), of_caller.map_or(ExprKind::List(Vec::new()).into(), Expr::from), span));
        Captured { text, list }
    }

    /// Captures what the functions in an expression show, and then its value.
    pub(super) fn capture_value(&mut self, value: &syntax::Expr<'s>, out: &mut Vec<Statement>) -> Captured {
        self.capture(value.written, out, |this, out| {
            let result = this.expr(value, out);
            if result.word() != Some("") {
                this.show_value(result, value.written, out);
            }
        })
    }

    /// Shows a value by itself, with no line break after it.
    pub(super) fn show_value(&mut self, value: Expr, written: &str, out: &mut Vec<Statement>) {
        let span = self.span(written);
        let mut text = Text::of_value(value.clone());
        text.key = written.into();
        text.spacing = Spacing::Piece;
        let shown = StatementKind::Line { speaker: None, text }.at(span);
        self.add_by_sink(vec![push(&captured(), as_text(value), span)], vec![shown], span, out);
    }

    /// Adds a text to what is being captured, and a line break if `spacing` asks for one.
    pub(super) fn quote(&self, mut text: Text, spacing: Spacing, span: Span, out: &mut Vec<Statement>) {
        text.verbatim |= self.sink == Sink::Value { is_translated: false };
        out.push(StatementKind::Quote(Box::new(Quote { variable: captured(), text })).at(span));
        if spacing == Spacing::Line {
            out.push(captured_joint(Joint::NewLine, span));
        }
    }

    pub(super) fn joint(&mut self, joint: Joint, span: Span, out: &mut Vec<Statement>) {
        if joint == Joint::NewLine && out.last().is_some_and(needs_no_line_break) {
            return;
        }
        match self.sink {
            Sink::Screen => out.push(StatementKind::Joint { joint }.at(span)),
            // A function that shows nothing leaves no trace of its line breaks.
            Sink::Callers if !self.survey.outputs[self.flow].prints => {}
            Sink::Value { .. } | Sink::Callers => {
                self.add_by_sink(
                    vec![captured_joint(joint, span)],
                    vec![StatementKind::Joint { joint }.at(span)],
                    span,
                    out,
                );
            }
        }
    }

    /// Adds the statements for a value, those for the screen, or a test that picks between them.
    pub(super) fn add_by_sink(
        &self,
        for_value: Vec<Statement>,
        for_screen: Vec<Statement>,
        span: Span,
        out: &mut Vec<Statement>,
    ) {
        match self.sink {
            Sink::Screen => out.extend(for_screen),
            Sink::Value { .. } => out.extend(for_value),
            Sink::Callers if for_value.is_empty() => out.push(only_if(!read(&captured()), for_screen, span)),
            Sink::Callers => out.push(if_else(read(&captured()), for_value, for_screen, span)),
        }
    }

    /// What gives the hidden list its first value.
    pub(super) fn empty_capture() -> Statement {
        set(&captured(), ExprKind::List(Vec::new()).into(), Span::default())
    }
}

fn captured_joint(joint: Joint, span: Span) -> Statement {
    push(&captured(), Expr::literal(joint.number()), span)
}

/// Whether a line break straight after a statement would change nothing.
fn needs_no_line_break(last: &Statement) -> bool {
    last.kind.is_jump() || matches!(last.kind, StatementKind::Joint { joint: Joint::Glue | Joint::NewLine })
}
