//! Splits a line into who says it and what is said.

use std::borrow::Cow;

use crate::{
    markup::{self, Piece, PieceKind},
    mistake::Mistake,
    syntax::{Braces, Wording},
};

/// A line or a label, cut into pieces.
pub(crate) struct Speech<'a> {
    /// The words and values of the speaker's name. Narration and labels have none.
    pub name: Vec<Piece<'a>>,
    /// What is said, as a translator gets it.
    pub key: Cow<'a, str>,
    pub pieces: Vec<Piece<'a>>,
    /// What is wrong with its markup, which is then shown as it is written.
    pub fault: Option<Mistake<'a>>,
}

impl<'a> Speech<'a> {
    /// A text in which a colon is only a colon.
    pub(crate) fn of_whole(written: &'a str, values: &'a [Braces<'a>]) -> Self {
        match markup::pieces(written, values).and_then(markup::balanced) {
            Ok(pieces) => Self { name: Vec::new(), key: written.into(), pieces, fault: None },
            Err(fault) => Self::as_written("", written, values, fault),
        }
    }

    pub(crate) fn of_line(line: &'a Wording<'a>) -> Self {
        let values = &line.values;
        if let Some((name, said)) = split_at_marker(line) {
            return Self { name, ..Self::of_whole(said, values) };
        }
        let Some((name, said)) = split_at_colon(line.written, values) else {
            return Self::of_whole(line.written, values);
        };
        Self::spoken(name, said, values).unwrap_or_else(|fault| Self::as_written(name, said, values, fault))
    }

    /// Markup that is opened in the name and not closed there, as in `[i]Ann: Hush.[/i]`, goes with what is said.
    fn spoken(name: &'a str, said: &'a str, values: &'a [Braces<'a>]) -> Result<Self, Mistake<'a>> {
        let mut name = markup::pieces(name, values)?;
        let mut pieces = Vec::<Piece<'a>>::new();
        for piece in &name {
            match &piece.kind {
                PieceKind::Open(_) => pieces.push(piece.clone()),
                PieceKind::Close(_) => _ = pieces.pop(),
                PieceKind::CloseAll => pieces.clear(),
                PieceKind::Words | PieceKind::Value(_) | PieceKind::Lone(_) => {}
            }
        }
        name.retain(|piece| matches!(piece.kind, PieceKind::Words | PieceKind::Value(_)));
        let mut key = Cow::Borrowed(said);
        if !pieces.is_empty() {
            key = pieces.iter().map(|piece| piece.written).chain([said]).collect();
        }
        pieces.extend(markup::pieces(said, values)?);
        Ok(Self { name, key, pieces: markup::balanced(pieces)?, fault: None })
    }

    fn as_written(name: &'a str, said: &'a str, values: &'a [Braces<'a>], fault: Mistake<'a>) -> Self {
        Self {
            name: markup::plain_pieces(name, values),
            key: said.into(),
            pieces: markup::plain_pieces(said, values),
            fault: Some(fault),
        }
    }

    /// The speaker's name as it is written, if there is one.
    pub(crate) fn written_name(&self) -> Option<String> {
        let name: String = self.name.iter().map(|piece| markup::unescaped(piece.written)).collect();
        Some(name.trim().to_owned()).filter(|name| !name.is_empty())
    }
}

/// What stands before and after the first colon that is in no value or marker, and has no backslash.
pub(crate) fn split_at_colon<'a>(written: &'a str, values: &[Braces<'_>]) -> Option<(&'a str, &'a str)> {
    let mut is_in_marker = false;
    let mut at = 0;
    loop {
        let is_sign = |byte: &u8| matches!(byte, b':' | b'\\' | b'{' | b'[' | b']');
        at += written.as_bytes().get(at..)?.iter().position(is_sign)?;
        match written.as_bytes()[at] {
            b':' if !is_in_marker => break,
            b'\\' => at += 1,
            b'{' => at += markup::value_at(&written[at..], values).map_or(0, |it| it.written.len() - 1),
            b'[' => is_in_marker = true,
            b']' => is_in_marker = false,
            _ => {}
        }
        at += 1;
    }
    let name = written[..at].trim_end();
    let said = &written[at + 1..];
    // The colons of `10:30`, `:)` and `http://` are no speaker's.
    let is_no_text =
        |first: char| first.is_ascii() && !first.is_ascii_alphabetic() && !" \t{[\"".contains(first);
    if name.is_empty() || said.is_empty() || said.starts_with(is_no_text) {
        return None;
    }
    Some((name, said.trim_start()))
}

/// The name in a `[character name="…"]` that begins a line, and what follows that marker's end.
fn split_at_marker<'a>(line: &'a Wording<'a>) -> Option<(Vec<Piece<'a>>, &'a str)> {
    if !line.written.starts_with("[character") {
        return None;
    }
    let pieces = markup::pieces(line.written, &line.values).ok()?;
    let is_close =
        |piece: &&Piece<'a>| matches!(piece.kind, PieceKind::Close("character") | PieceKind::CloseAll);
    let (marker, last) = match pieces.first()? {
        first @ Piece { kind: PieceKind::Lone(marker), .. } => (marker, first),
        Piece { kind: PieceKind::Open(marker), .. } => (marker, pieces.iter().find(is_close)?),
        _ => return None,
    };
    let name = marker.property("name").filter(|_| marker.name == "character")?;
    let end = dialog_core::Span::of(last.written, line.written).end as usize;
    let said = line.written[end..].trim_start();
    (!said.is_empty()).then(|| (name.pieces.clone(), said))
}
