//! Draws one of a program's texts in a reader's language.

use std::{borrow::Cow, sync::LazyLock};

use super::Runner;
use crate::{
    catalog::Language,
    program::{Program, TextId},
    text::{Edges, Rendering, Spacing, StyledText},
    value::{Quotation, Reader, Value},
};

/// A text with its values, not yet drawn.
#[derive(Clone, Copy)]
pub(super) struct Wording<'a> {
    pub runner: &'a Runner,
    pub text: TextId,
    pub args: &'a [Value],
}

impl<'a> Wording<'a> {
    #[inline]
    pub(super) fn text(self) -> Cow<'a, str> {
        let tables = &self.runner.program.tables;
        let entry = &tables.texts[self.text.index()];
        if entry.details == 0 && !self.runner.translations.has(self.text) {
            tables.str(entry.key).into()
        } else {
            self.styled().text.into()
        }
    }

    pub(super) fn styled(self) -> StyledText {
        let program = &*self.runner.program;
        let translate = |quotation: &Quotation| self.runner.translate(quotation);
        let reader = Reader { language: &self.runner.language, translate: &translate };
        match self.runner.translations.get(self.text) {
            Some((parts, locale)) => {
                Rendering { args: self.args, locale, reader, spacing: program.spacing(self.text) }
                    .render(parts, program.key(self.text).len() + 8)
            }
            None => as_written(program, reader, self.text, self.args),
        }
    }

    /// The space at its ends. That is the script's, whatever the language.
    pub(super) fn edges(self) -> Edges {
        let Runner { program, language, .. } = self.runner;
        let spacing = program.spacing(self.text);
        Rendering { args: self.args, locale: program.language(), reader: Reader::of(language), spacing }
            .edges(program.tables.parts_of(self.text))
    }
}

impl Runner {
    /// A quotation in the reader's language, unless the story no longer has its text.
    pub(super) fn translate(&self, quotation: &Quotation) -> Option<String> {
        let text = self.translations.quoted(&quotation.key)?;
        Some(Wording { runner: self, text, args: &quotation.args }.styled().text.trim().into())
    }
}

fn as_written(program: &Program, reader: Reader<'_>, text: TextId, args: &[Value]) -> StyledText {
    let key = program.key(text);
    if program.tables.details(text).parts.len == 0 {
        return StyledText::plain(key);
    }
    Rendering { args, locale: program.language(), reader, spacing: program.spacing(text) }
        .render(program.tables.parts_of(text), key.len() + 8)
}

/// What play goes by, so that a change of language never changes which lines there are.
static UNTRANSLATED: LazyLock<Language> = LazyLock::new(Language::default);

/// A text in the source language.
pub(super) fn untranslated(program: &Program, text: TextId, args: &[Value]) -> String {
    as_written(program, Reader::of(&UNTRANSLATED), text, args).text
}

/// The same with all its space, and where the last of its parts that is not blank ends.
pub(super) fn quoted(program: &Program, text: TextId, args: &[Value]) -> (String, usize) {
    if program.tables.details(text).parts.len == 0 {
        return (program.key(text).into(), program.key(text).len());
    }
    let reader = Reader::of(&UNTRANSLATED);
    Rendering { args, locale: program.language(), reader, spacing: Spacing::Exact }
        .quote(program.tables.parts_of(text))
}
