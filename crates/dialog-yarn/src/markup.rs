//! Cuts a text into its words, values and markers, such as `[wave size=2]`.

use std::borrow::Cow;

use dialog_core::limits;
use winnow::{Parser, token::take_while};

use crate::{
    mistake::{Mistake, Reading},
    parse::tokens::{expect, is_name_letter, take, taken, unexpected},
    syntax::Braces,
};

const HOW_TO_SHOW: &str = "write `\\[` to show the bracket itself";

#[derive(Clone)]
pub(crate) struct Piece<'a> {
    pub written: &'a str,
    pub kind: PieceKind<'a>,
}

#[derive(Clone)]
pub(crate) enum PieceKind<'a> {
    /// They still have their escapes.
    Words,
    Value(&'a Braces<'a>),
    /// `[name]`.
    Open(Marker<'a>),
    /// `[name/]`.
    Lone(Marker<'a>),
    /// `[/name]`.
    Close(&'a str),
    /// `[/]`.
    CloseAll,
}

#[derive(Clone)]
pub(crate) struct Marker<'a> {
    pub name: &'a str,
    pub properties: Vec<Property<'a>>,
}

#[derive(Clone)]
pub(crate) struct Property<'a> {
    pub name: &'a str,
    /// Its value, without any quotes.
    pub written: &'a str,
    pub is_quoted: bool,
    /// The words and values of that.
    pub pieces: Vec<Piece<'a>>,
}

impl<'a> Marker<'a> {
    pub(crate) fn property(&self, name: &str) -> Option<&Property<'a>> {
        self.properties.iter().find(|property| property.name.eq_ignore_ascii_case(name))
    }

    /// Whether it stands for one of several wordings.
    pub(crate) fn picks_wording(&self) -> bool {
        matches!(self.name, "select" | "plural" | "ordinal")
    }
}

/// Words without their escapes. A backslash before any other character stands for itself.
pub(crate) fn unescaped(written: &str) -> Cow<'_, str> {
    if !written.contains('\\') {
        return written.into();
    }
    let mut words = String::with_capacity(written.len());
    let mut letters = written.chars().peekable();
    while let Some(letter) = letters.next() {
        let escaped = letters.next_if(|&next| letter == '\\' && "\\<>{}#/[]:\"%".contains(next));
        words.push(escaped.unwrap_or(letter));
    }
    words.into()
}

/// The `{…}` that `input` begins with, if it is one of these.
pub(crate) fn value_at<'a>(input: &str, values: &'a [Braces<'a>]) -> Option<&'a Braces<'a>> {
    let position = values.binary_search_by_key(&input.as_ptr(), |braces| braces.written.as_ptr()).ok()?;
    values.get(position)
}

/// Takes words and values up to the first of `ends` that is in no value and has no backslash.
pub(crate) fn take_plain<'a>(input: &mut &'a str, values: &'a [Braces<'a>], ends: &[u8]) -> Vec<Piece<'a>> {
    let mut pieces = Vec::new();
    let mut length = 0;
    loop {
        let next = input.as_bytes().get(length);
        let value = next.filter(|&&it| it == b'{').and_then(|_| value_at(&input[length..], values));
        if value.is_none() && next.is_some_and(|next| !ends.contains(next)) {
            length += if next == Some(&b'\\') { 2 } else { 1 };
            continue;
        }
        let (words, rest) = input.split_at(length.min(input.len()));
        if !words.is_empty() {
            pieces.push(Piece { written: words, kind: PieceKind::Words });
        }
        *input = rest;
        let Some(value) = value else { return pieces };
        pieces.push(Piece { written: value.written, kind: PieceKind::Value(value) });
        *input = &rest[value.written.len()..];
        length = 0;
    }
}

/// The pieces of a text in which brackets are only brackets.
pub(crate) fn plain_pieces<'a>(mut written: &'a str, values: &'a [Braces<'a>]) -> Vec<Piece<'a>> {
    take_plain(&mut written, values, &[])
}

/// The pieces of a text. `values` has each `{…}` in it.
pub(crate) fn pieces<'a>(written: &'a str, values: &'a [Braces<'a>]) -> Reading<'a, Vec<Piece<'a>>> {
    let mut input = written;
    let mut pieces = take_plain(&mut input, values, b"[");
    while !input.is_empty() {
        let piece = marker(&mut input, values)?;
        if matches!(&piece.kind, PieceKind::Open(marker) if marker.name == "nomarkup") {
            pieces.extend(unmarked_stretch(&mut input, values, piece.written)?);
        } else {
            pieces.push(piece);
        }
        pieces.extend(take_plain(&mut input, values, b"["));
    }
    Ok(pieces)
}

/// Takes what follows a `[nomarkup]`, and the marker that closes it.
fn unmarked_stretch<'a>(
    input: &mut &'a str,
    values: &'a [Braces<'a>],
    opening: &'a str,
) -> Reading<'a, Vec<Piece<'a>>> {
    let Some((stretch, rest)) = input.split_once("[/nomarkup]").or_else(|| input.split_once("[/]")) else {
        return Err(never_closed(opening, "nomarkup"));
    };
    *input = rest;
    Ok(plain_pieces(stretch, values))
}

/// Reads a marker, and leaves the space after it.
fn marker<'a>(input: &mut &'a str, values: &'a [Braces<'a>]) -> Reading<'a, Piece<'a>> {
    let start = *input;
    take(input, '[');
    let kind = if take(input, '/').is_some() {
        take(input, word).map_or(PieceKind::CloseAll, PieceKind::Close)
    } else {
        let name =
            take(input, word).ok_or_else(|| unexpected(input, "the name of some markup", HOW_TO_SHOW))?;
        let mut marker = Marker { name, properties: Vec::new() };
        // `[wave=2]` is short for `[wave wave=2]`.
        let mut next = if input.starts_with('=') { Some(name) } else { take(input, word) };
        while let Some(name) = next {
            expect(input, "=", HOW_TO_SHOW)?;
            marker.properties.push(property(name, input, values)?);
            next = take(input, word);
        }
        if take(input, '/').is_some() { PieceKind::Lone(marker) } else { PieceKind::Open(marker) }
    };
    *input = input.strip_prefix(']').ok_or_else(|| unexpected(input, "`]`", HOW_TO_SHOW))?;
    Ok(Piece { written: taken(start, input), kind })
}

fn word<'a>(input: &mut &'a str) -> Result<&'a str, winnow::error::EmptyError> {
    take_while(1.., |letter| is_name_letter(letter) || letter == '|').parse_next(input)
}

fn property<'a>(name: &'a str, input: &mut &'a str, values: &'a [Braces<'a>]) -> Reading<'a, Property<'a>> {
    let is_quoted = input.starts_with('"');
    *input = &input[usize::from(is_quoted)..];
    let start = *input;
    let pieces = take_plain(input, values, if is_quoted { b"\"" } else { b" \t]/" });
    let written = &start[..start.len() - input.len()];
    if is_quoted {
        expect(input, "\"", "end the value of a property with a quote")?;
    } else if pieces.is_empty() {
        return Err(unexpected(input, "a value", "write, for example, `[wave size=2]`"));
    }
    *input = input.trim_start();
    Ok(Property { name, written, is_quoted, pieces })
}

/// Makes each `[/]` a `Close` for each open marker, and checks that every marker is used rightly.
pub(crate) fn balanced(pieces: Vec<Piece<'_>>) -> Reading<'_, Vec<Piece<'_>>> {
    let mut open = Vec::new();
    let mut all = Vec::with_capacity(pieces.len());
    for piece in pieces {
        let written = piece.written;
        match &piece.kind {
            PieceKind::Open(marker) | PieceKind::Lone(marker) if marker.picks_wording() => {
                let is_lone = matches!(piece.kind, PieceKind::Lone(_));
                if !is_lone || marker.property("value").is_none() || marker.properties.len() < 2 {
                    let help = "write, for example, `[plural value={$n} one=\"an oar\" other=\"% oars\"/]`";
                    let message =
                        format!("`{}` needs a `value`, its wordings and a closing `/]`", marker.name);
                    return Err(Mistake::new(written, message, help));
                }
            }
            PieceKind::Open(_) if open.len() >= limits::NESTING => {
                return Err(Mistake::new(written, "too much markup is open here", "close some of it first"));
            }
            PieceKind::Open(marker) => open.push((marker.name, written)),
            PieceKind::Close(name) => {
                let Some(latest) = open.iter().rposition(|(own, _)| own == name) else {
                    return Err(Mistake::new(written, format!("no `[{name}]` is open"), HOW_TO_SHOW));
                };
                open.remove(latest);
            }
            PieceKind::CloseAll => {
                all.extend(
                    open.drain(..).rev().map(|(name, _)| Piece { written, kind: PieceKind::Close(name) }),
                );
                continue;
            }
            PieceKind::Words | PieceKind::Value(_) | PieceKind::Lone(_) => {}
        }
        all.push(piece);
    }
    match open.first() {
        Some(&(name, written)) => Err(never_closed(written, name)),
        None => Ok(all),
    }
}

fn never_closed<'a>(written: &'a str, name: &str) -> Mistake<'a> {
    Mistake::new(written, format!("`[{name}]` is never closed"), format!("add `[/{name}]`, or {HOW_TO_SHOW}"))
}
