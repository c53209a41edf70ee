//! A fault in a script, placed by the text that has it.

use std::borrow::Cow;

use dialog_core::{Diagnostic, Source, Span};

#[derive(Debug)]
pub(crate) struct Mistake<'s> {
    /// A slice of the script's text.
    pub at: &'s str,
    pub message: Cow<'static, str>,
    pub help: Cow<'static, str>,
}

/// What reading a part of a script comes to.
pub(crate) type Reading<'s, T> = Result<T, Mistake<'s>>;

impl<'s> Mistake<'s> {
    pub(crate) fn new(
        at: &'s str,
        message: impl Into<Cow<'static, str>>,
        help: impl Into<Cow<'static, str>>,
    ) -> Self {
        Self { at, message: message.into(), help: help.into() }
    }

    pub(crate) fn error(self, code: &'static str, source: &Source) -> Diagnostic {
        Diagnostic::error(code, source, span_in(source, self.at), self.message).help(self.help)
    }

    pub(crate) fn warning(self, code: &'static str, source: &Source) -> Diagnostic {
        Diagnostic::warning(code, source, span_in(source, self.at), self.message).help(self.help)
    }
}

/// Where a slice of a script's text is.
pub(crate) fn span_in(source: &Source, part: &str) -> Span {
    Span::of(part, source.text())
}
