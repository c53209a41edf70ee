//! What a line and its translations have in common: their escapes, and the names by which their values are matched.
//!
//! A translation is read as ink, and each `{…}` in it stands for the one in its source that has the same name. So it
//! can move them, and change the words inside them.

use std::borrow::Cow;

use dialog_core::{
    Diagnostic, Parsed, Source,
    story::{self, Argument, Text, TextBuilder},
    text::Case,
};
use ecow::{EcoString, eco_format};

use crate::{
    parse,
    script::Script,
    syntax::{Alternatives, Body, Ending, Expr, ExprKind, Piece, PieceKind},
    wordings,
};

/// Words without their backslashes.
pub(crate) fn unescaped(written: &str) -> Cow<'_, str> {
    if !written.contains('\\') {
        return written.into();
    }
    let mut words = String::with_capacity(written.len());
    let mut letters = written.chars();
    while let Some(letter) = letters.next() {
        words.extend(if letter == '\\' { letters.next() } else { Some(letter) });
    }
    words.into()
}

/// A lone variable is spelled as in a `[plural]`, and as under `grammar`.
pub(crate) fn value_name(value: &Expr<'_>) -> EcoString {
    match value.kind {
        ExprKind::Name(path) if !path.0.contains('.') => eco_format!("${}", path.0),
        _ => eco_format!("{{{}}}", without_spaces(value.written)),
    }
}

pub(crate) fn test_name(test: &Expr<'_>) -> EcoString {
    eco_format!("{{{}:…}}", without_spaces(test.written))
}

/// Such as `{&…|…|…}`. Those of one kind and length are matched in turn.
pub(crate) fn alternatives_name(alternatives: &Alternatives<'_>) -> EcoString {
    let sign = match (alternatives.is_shuffled, alternatives.ending) {
        (true, _) => "~",
        (false, Ending::Cycle) => "&",
        (false, Ending::Once) => "!",
        (false, Ending::Stopping) => "",
    };
    eco_format!("{{{sign}{}}}", vec!["…"; alternatives.bodies.len()].join("|"))
}

fn without_spaces(written: &str) -> Cow<'_, str> {
    if written.contains([' ', '\t']) { written.replace([' ', '\t'], "").into() } else { written.into() }
}

/// How many outcomes alternatives have. Those that end by showing nothing have one more than is written.
pub(crate) fn outcomes(alternatives: &Alternatives<'_>) -> usize {
    alternatives.bodies.len() + usize::from(alternatives.ending == Ending::Once)
}

/// The case of one outcome: its position or, for the last, any other value.
pub(crate) fn case_of(position: usize, alternatives: &Alternatives<'_>) -> Case {
    Case::Select((position + 1 < outcomes(alternatives)).then(|| eco_format!("{position}")))
}

pub(crate) fn read_translation(source: &Source) -> Parsed<Text> {
    let script = Script::with_no_comments(source);
    let mut builder = TextBuilder::default();
    let read = parse::translation(&script).and_then(|pieces| add(&pieces, &script, &mut builder));
    Parsed { value: builder.finish(source.text()), diagnostics: read.err().into_iter().collect() }
}

fn add(pieces: &[Piece<'_>], script: &Script<'_>, builder: &mut TextBuilder) -> Result<(), Diagnostic> {
    // Only its name is looked at.
    let named = |name| Argument::named(name, story::Expr::literal(false));
    let add_body = |body: &Body<'_>, whole: &Piece<'_>, builder: &mut TextBuilder| match body {
        Body::Inline(pieces) => add(pieces, script, builder),
        Body::Block(_) => {
            Err(script.error("syntax", whole.written, "these braces have a line break in them"))
        }
    };
    for piece in pieces {
        match &piece.kind {
            PieceKind::Words => wordings::add_words(piece.written, script, builder)?,
            PieceKind::Value(value) => builder.value(named(value_name(value))),
            PieceKind::Conditional(conditional) => {
                builder.begin_if();
                for branch in &conditional.branches {
                    builder.branch(branch.test.as_ref().map(|test| named(test_name(test))));
                    add_body(&branch.body, piece, builder)?;
                }
                builder.end();
            }
            PieceKind::Alternatives(alternatives) => {
                builder.begin_cases(named(alternatives_name(alternatives)));
                for position in 0..outcomes(alternatives) {
                    builder.case(case_of(position, alternatives));
                    if let Some(body) = alternatives.bodies.get(position) {
                        add_body(body, piece, builder)?;
                    }
                }
                builder.end();
            }
            PieceKind::Divert(_) => {
                let error = script.error("syntax", piece.written, "a translation cannot divert");
                return Err(error.help("write `\\->` to show an arrow"));
            }
            // The source's own tags and glue hold in every language.
            PieceKind::Tag(_) | PieceKind::Glue | PieceKind::Space => {}
        }
    }
    Ok(())
}
