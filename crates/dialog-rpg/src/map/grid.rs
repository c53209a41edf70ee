//! Maps drawn as a grid of characters in TOML.

use std::collections::{HashMap, HashSet};

use dialog_core::{Diagnostic, Diagnostics, Source, Span};
use serde::Deserialize;
use toml::Spanned;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::{Map, MapEvent, Page, Tile};
use crate::{Facing, Position};

const ENTRY: char = '@';

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    grid: Spanned<String>,
    solid: Option<String>,
    #[serde(default)]
    events: Vec<Placed>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Placed {
    name: String,
    at: Spanned<Place>,
    #[serde(default)]
    facing: Facing,
    pages: Vec<Page>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(untagged, expecting = "expected one character of the grid in quotes, or [x, y] in whole numbers")]
enum Place {
    Mark(char),
    Tile(Position),
}

impl Map {
    /// Reads a map in TOML, and names it by its file's stem. In its `grid`, `@` is the entry, the characters of
    /// `solid` (`#` unless given) are walls, and a character that an event is `at` is floor.
    pub fn from_toml(source: impl Into<Source>) -> Result<Self, Diagnostics> {
        let source = source.into();
        let file: File = source.parse_toml()?;
        let error = |span: Span, message: String| Diagnostic::error("map", &source, span, message);
        let (grid_span, mut errors) = (Span::from(file.grid.span()), Diagnostics::default());
        let solid: HashSet<_> = glyphs(file.solid.as_deref().unwrap_or("#")).collect();
        let tile = |glyph| Tile { glyph, solid: solid.contains(&glyph) };
        let mut rows: Vec<Vec<_>> =
            lines(file.grid.get_ref()).map(|row| glyphs(row).map(tile).collect()).collect();
        if rows.iter().flatten().any(|tile| tile.glyph.is_control()) {
            let message = "the grid has a tab or another control character in it".into();
            errors.push(
                error(grid_span, message).help("write one visible character or one space for each tile"),
            );
        }

        let marks = file.events.iter().filter_map(|event| match event.at.get_ref() {
            Place::Mark(mark) => Some(*mark),
            Place::Tile(_) => None,
        });
        let mut found: HashMap<char, Vec<Position>> =
            marks.chain([ENTRY]).map(|mark| (mark, Vec::new())).collect();
        for (row, y) in rows.iter_mut().zip(0..) {
            for (tile, x) in row.iter_mut().zip(0..) {
                if let Some(places) = found.get_mut(&tile.glyph) {
                    places.push(Position::new(x, y));
                    *tile = if tile.solid { *tile } else { Tile::FLOOR };
                }
            }
        }
        let mut place_of = |mark: char, span: Span, is_needed: bool| {
            let places = found.get(&mark).map_or(&[][..], Vec::as_slice);
            if places.len() > 1 || (places.is_empty() && is_needed) {
                let message = format!("`{mark}` stands in the grid {} times", places.len());
                errors.push(error(span, message).help("a character that marks a place stands there once"));
            }
            places.first().copied()
        };

        let entry = place_of(ENTRY, grid_span, false);
        let events = file.events.into_iter().filter_map(|Placed { name, at, facing, pages }| {
            let at = match *at.get_ref() {
                Place::Mark(mark) => place_of(mark, at.span().into(), true)?,
                Place::Tile(tile) => tile,
            };
            Some(MapEvent { name, at, facing, pages })
        });
        let map = Self {
            name: source.stem().into(),
            rows,
            entry,
            events: events.collect(),
            source: source.clone(),
        };
        if errors.is_empty() { Ok(map) } else { Err(errors) }
    }
}

/// The rows, without blank lines, trailing spaces and the indentation that all share.
fn lines(grid: &str) -> impl Iterator<Item = &str> {
    let rows = grid.lines().map(str::trim_end).filter(|row| !row.is_empty());
    let indent = rows.clone().map(|row| row.len() - row.trim_start_matches([' ', '\t']).len()).min();
    rows.filter_map(move |row| row.get(indent?..))
}

/// One character for each tile. An accent or an emoji's selector is a part of the character before it.
fn glyphs(text: &str) -> impl Iterator<Item = char> {
    text.nfc().filter(|&glyph| !is_combining_mark(glyph))
}
