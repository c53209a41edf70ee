//! Makes a [`Text`] of pieces, for a line and for its translations alike.
//!
//! Each `{…}` of a translation stands for the one in its source that is spelled the same, so it can move them.

use dialog_core::{
    Color, Diagnostics, Parsed, Source, Value,
    locale::PluralCategory,
    story::{Argument, Expr, Key, Operator, Text, TextBuilder},
    text::{Case, Mark, MarkKind},
};
use ecow::EcoString;

use crate::{
    markup::{Marker, Piece, PieceKind, Property, unescaped},
    parse::{self, Setting},
    speech::Speech,
    syntax,
};

/// What the expressions in a text stand for.
pub(crate) trait Meanings {
    /// The value of one, as the game would get it.
    fn raw(&mut self, expr: &syntax::Expr<'_>) -> Expr;

    /// The same, in the form in which a line shows it.
    fn shown(&mut self, expr: &syntax::Expr<'_>) -> Expr;

    /// Words and values as one text.
    fn joined(&mut self, pieces: &[Piece<'_>]) -> Expr {
        let mut parts = pieces.iter().map(|piece| match piece.kind {
            PieceKind::Value(braces) => self.shown(&braces.expr),
            _ => Expr::literal(&*unescaped(piece.written)),
        });
        let begins_with_words = pieces.first().is_some_and(|first| matches!(first.kind, PieceKind::Words));
        let first = if begins_with_words { parts.next() } else { None };
        sum(first.unwrap_or_else(|| Expr::literal("")), parts)
    }
}

/// A text with values added to its end.
pub(crate) fn sum(first: Expr, others: impl Iterator<Item = Expr>) -> Expr {
    let rest: Vec<_> = others.map(|other| (Operator::Add, other)).collect();
    if rest.is_empty() { first } else { dialog_core::story::ExprKind::Chain(Box::new(first), rest).into() }
}

/// Those of a translation, of which only the spelling is looked at.
struct SpellingsOnly;

impl Meanings for SpellingsOnly {
    fn raw(&mut self, _: &syntax::Expr<'_>) -> Expr {
        Expr::literal(false)
    }

    fn shown(&mut self, expr: &syntax::Expr<'_>) -> Expr {
        self.raw(expr)
    }
}

pub(crate) fn read_translation(source: &Source) -> Parsed<Text> {
    let failed = |error| Parsed { value: Text::default(), diagnostics: Diagnostics::from(error) };
    let wording = match parse::wording(&mut source.text(), Setting::Translation) {
        Ok(wording) => wording,
        Err(mistake) => return failed(mistake.error("syntax", source)),
    };
    let speech = Speech::of_whole(wording.written, &wording.values);
    // Brackets such as `[laughs]` are shown as they are written, as in a script. A broken plural never should be.
    let picks_wording = ["[select", "[plural", "[ordinal"].iter().any(|it| wording.written.contains(it));
    if let Some(fault) = speech.fault.filter(|_| picks_wording) {
        return failed(fault.error("markup", source));
    }
    text(&speech.pieces, source.text().into(), &mut SpellingsOnly).into()
}

pub(crate) fn text(pieces: &[Piece<'_>], key: Key, meanings: &mut impl Meanings) -> Text {
    let mut writer = Writer { builder: TextBuilder::default(), meanings, open: Vec::new() };
    for piece in pieces {
        writer.piece(piece);
    }
    writer.builder.finish(key)
}

struct Writer<'a, 'm, M> {
    builder: TextBuilder,
    meanings: &'m mut M,
    /// The name of each open marker, and its style if that is one that the player draws.
    open: Vec<(&'a str, Option<MarkKind>)>,
}

impl<'a, M: Meanings> Writer<'a, '_, M> {
    fn piece(&mut self, piece: &Piece<'a>) {
        match &piece.kind {
            PieceKind::Words => self.builder.words(&unescaped(piece.written)),
            PieceKind::Value(braces) => {
                let value = self.meanings.shown(&braces.expr);
                self.builder.value(Argument::named(spelling(braces.expr.written), value));
            }
            PieceKind::Lone(marker) if marker.picks_wording() => self.wordings(marker),
            PieceKind::Lone(marker) if let Some(seconds) = pause(marker) => self.builder.pause(seconds),
            PieceKind::Lone(marker) => {
                self.attribute(marker);
                self.builder.close_attribute(marker.name);
            }
            PieceKind::Open(marker) => {
                let style = style(marker);
                self.open.push((marker.name, style.as_ref().map(Mark::kind)));
                match style {
                    Some(mark) => self.builder.open(mark),
                    None => self.attribute(marker),
                }
            }
            PieceKind::Close(name) => {
                let latest = self.open.iter().rposition(|(own, _)| own == name);
                match latest.and_then(|latest| self.open.remove(latest).1) {
                    Some(style) => self.builder.close(style),
                    None => self.builder.close_attribute(name),
                }
            }
            // Balancing leaves none.
            PieceKind::CloseAll => {}
        }
    }

    fn attribute(&mut self, marker: &Marker<'a>) {
        self.builder.open_attribute(marker.name);
        for property in &marker.properties {
            match &property.pieces[..] {
                [] | [Piece { kind: PieceKind::Words, .. }] => {
                    self.builder.property(property.name, &written_value(property));
                }
                _ => {
                    let value = self.argument(property, M::raw);
                    self.builder.computed_property(property.name, value);
                }
            }
        }
    }

    /// A `select`, a `plural` or an `ordinal`.
    fn wordings(&mut self, marker: &Marker<'a>) {
        let Some(subject) = marker.property("value") else { return };
        let subject = self.argument(subject, if marker.name == "select" { M::shown } else { M::raw });
        self.builder.begin_cases(subject);

        let wordings = marker.properties.iter().filter(|it| !matches!(it.name, "value" | "trimwhitespace"));
        for wording in wordings.clone().filter(|it| it.name != "other") {
            let case = match (marker.name, PluralCategory::named(wording.name)) {
                ("select", _) => Case::Select(Some(selected_value(wording.name))),
                ("plural", Some(category)) => Case::Plural(category),
                (_, Some(category)) => Case::Ordinal(category),
                (_, None) => continue,
            };
            self.builder.case(case);
            self.wording(wording);
        }
        let (other, stand_in) = match marker.name {
            "select" => (Case::Select(None), None),
            "plural" => (Case::Plural(PluralCategory::Other), wordings.clone().next_back()),
            _ => (Case::Ordinal(PluralCategory::Other), wordings.clone().next_back()),
        };
        self.builder.case(other);
        if let Some(wording) = marker.property("other").or(stand_in) {
            self.wording(wording);
        }
        self.builder.end();
    }

    /// One case, in which a `%` stands for the value that picks it.
    fn wording(&mut self, wording: &Property<'a>) {
        for piece in &wording.pieces {
            if !matches!(piece.kind, PieceKind::Words) {
                self.piece(piece);
                continue;
            }
            for words in piece.written.split_inclusive('%') {
                match words.strip_suffix('%').filter(|before| !before.ends_with('\\')) {
                    Some(before) => {
                        self.builder.words(&unescaped(before));
                        self.builder.count();
                    }
                    None => self.builder.words(&unescaped(words)),
                }
            }
        }
    }

    fn argument(
        &mut self,
        property: &Property<'a>,
        meaning: fn(&mut M, &syntax::Expr<'_>) -> Expr,
    ) -> Argument {
        match &property.pieces[..] {
            [Piece { kind: PieceKind::Value(braces), .. }] => {
                Argument::named(spelling(braces.expr.written), meaning(self.meanings, &braces.expr))
            }
            [] | [_] => Argument::named(property.written, Expr::literal(written_value(property))),
            pieces => Argument::named(spelling(property.written), self.meanings.joined(pieces)),
        }
    }
}

/// The name by which a translation refers to an expression.
fn spelling(written: &str) -> EcoString {
    if written.contains([' ', '\t']) { written.replace([' ', '\t'], "").into() } else { written.into() }
}

/// The value of a property that has no `{…}` in it. Without quotes, it can be a number, true or false.
fn written_value(property: &Property<'_>) -> Value {
    let words = unescaped(property.written);
    let is_numeral = words.starts_with(|first: char| first.is_ascii_digit() || first == '-');
    match &*words {
        _ if property.is_quoted => (*words).into(),
        "true" | "True" => true.into(),
        "false" | "False" => false.into(),
        _ => words
            .parse::<f64>()
            .ok()
            .filter(|it| is_numeral && it.is_finite())
            .map_or((*words).into(), Value::from),
    }
}

/// How the value that a `select`'s case is for is shown.
fn selected_value(case: &str) -> EcoString {
    match case {
        "true" => "True".into(),
        "false" => "False".into(),
        _ => case.into(),
    }
}

/// The style of a marker that the player draws.
fn style(marker: &Marker<'_>) -> Option<Mark> {
    match (marker.name, &marker.properties[..]) {
        ("b", []) => Some(Mark::Bold),
        ("i", []) => Some(Mark::Italic),
        ("color", [color]) => unescaped(color.written).parse().ok().map(|Color(color)| Mark::Color(color)),
        _ => None,
    }
}

/// How many seconds a `[pause/]` lasts. A whole number counts thousandths, as in Yarn's own views.
fn pause(marker: &Marker<'_>) -> Option<f32> {
    let length = match (marker.name, &marker.properties[..]) {
        ("pause", []) => return Some(1.0),
        ("pause", [length]) => length.written,
        _ => return None,
    };
    let number = length.parse::<f32>().ok().filter(|it| it.is_finite() && *it >= 0.0)?;
    Some(if length.contains('.') { number } else { number / 1000.0 })
}
