//! Text as a reader sees it: values in, markup turned into ranges.

use std::{collections::BTreeMap, ops::Range, str::FromStr};

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use crate::value::Value;

/// A finished line or label. Every range and offset counts bytes of [`text`](Self::text).
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct StyledText {
    /// The words alone.
    pub text: String,
    /// The stretches that are not in the default style, in order and never overlapping.
    pub runs: Vec<Run>,
    /// Readings set above the text, in order.
    pub rubies: Vec<Ruby>,
    /// Where the reveal waits, in order.
    pub pauses: Vec<Pause>,
    /// The markup that is for the game to draw, in the order in which it begins.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attributes: Vec<Attribute>,
}

impl StyledText {
    /// Text with no styling.
    pub fn plain(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    /// Whether it keeps the promises of its fields, which one read from a file may not.
    pub(crate) fn is_sound(&self) -> bool {
        let is_ordered = |mut offsets: &mut dyn Iterator<Item = usize>| {
            (&mut offsets)
                .try_fold(0, |last, at| (last <= at && self.text.is_char_boundary(at)).then_some(at))
                .is_some()
        };
        is_ordered(&mut self.runs.iter().flat_map(|run| [run.range.start, run.range.end]))
            && is_ordered(&mut self.rubies.iter().flat_map(|ruby| [ruby.range.start, ruby.range.end]))
            && is_ordered(&mut self.pauses.iter().map(|pause| pause.at))
            && self
                .runs
                .iter()
                .all(|run| run.style.speed.is_none_or(|speed| speed.is_finite() && speed > 0.0))
            && self.attributes.iter().all(|attribute| self.text.get(attribute.range.clone()).is_some())
            && self.pauses.iter().all(|pause| pause.seconds.is_finite() && pause.seconds >= 0.0)
    }

    /// Adds another text to its end.
    pub(crate) fn append(&mut self, other: Self) {
        let start = self.text.len();
        let shifted = |range: Range<usize>| range.start + start..range.end + start;
        self.text.push_str(&other.text);
        self.runs.extend(other.runs.into_iter().map(|run| Run { range: shifted(run.range), ..run }));
        self.rubies.extend(other.rubies.into_iter().map(|ruby| Ruby { range: shifted(ruby.range), ..ruby }));
        self.pauses.extend(other.pauses.into_iter().map(|pause| Pause { at: pause.at + start, ..pause }));
        self.attributes
            .extend(other.attributes.into_iter().map(|it| Attribute { range: shifted(it.range), ..it }));
    }

    /// Adds a space or line break between its words and those of `next`, unless one is there.
    pub(crate) fn add_space(&mut self, space: char, next: &Self) {
        let is_word = |letter: char| !letter.is_whitespace();
        if self.text.ends_with(is_word) && next.text.starts_with(is_word) {
            self.text.push(space);
        }
    }

    /// Whether a space can stand between its end and the start of `next`, whatever languages they are in.
    pub(crate) fn is_spaced_from(&self, next: &Self) -> bool {
        let ends_tight = self.text.ends_with(is_unspaced) || self.text.ends_with(['\'', '’', '(']);
        let starts_tight = next.text.starts_with(is_unspaced) || next.text.starts_with([',', '.', ')']);
        !ends_tight && !starts_tight
    }
}

/// Whether a character is Thai, Lao, Tibetan, Burmese, Khmer, Chinese or Japanese, or a full-width sign.
fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' | '\u{2e80}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}'
        | '\u{ff00}'..='\u{ff9f}' | '\u{20000}'..='\u{3ffff}')
}

/// A stretch of text in one style.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Run {
    /// The bytes it covers.
    pub range: Range<usize>,
    /// How they look.
    pub style: Style,
}

/// How a [`Run`] looks and reveals.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Style {
    /// Set by `[b]`.
    pub bold: bool,
    /// Set by `[i]`.
    pub italic: bool,
    /// Set by `[color=…]`.
    pub color: Option<Color>,
    /// The glossary entry that `[url=…]` names.
    pub term: Option<EcoString>,
    /// The factor by which `[speed=…]` changes the reveal. It is above zero.
    pub speed: Option<f32>,
}

/// A reading set above its base text by `[ruby=…]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruby {
    /// The base text.
    pub range: Range<usize>,
    /// The reading.
    pub text: EcoString,
}

/// Markup that means nothing to the engine, such as Yarn's `[wave size=2]`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attribute {
    /// Its name, such as `wave`.
    pub name: EcoString,
    /// The bytes it covers. One that closes itself covers none.
    pub range: Range<usize>,
    /// Its values, by name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub properties: BTreeMap<EcoString, Value>,
}

/// A `[pause=…]` in the reveal.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pause {
    /// The reveal waits once the text before this offset shows.
    pub at: usize,
    /// For how long.
    pub seconds: f32,
}

/// Red, green, blue and alpha in sRGB. It parses from any CSS colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Color(pub [u8; 4]);

/// The text that is not a [`Color`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a colour; write a name such as `teal`, or `#rrggbb`")]
pub struct ColorError(pub String);

impl FromStr for Color {
    type Err = ColorError;

    fn from_str(text: &str) -> Result<Self, ColorError> {
        let parsed = color::parse_color(text.trim()).map_err(|_| ColorError(text.to_owned()))?;
        Ok(Self(parsed.to_alpha_color::<color::Srgb>().to_rgba8().to_u8_array()))
    }
}

impl TryFrom<String> for Color {
    type Error = ColorError;

    fn try_from(text: String) -> Result<Self, ColorError> {
        text.parse()
    }
}

impl From<Color> for String {
    fn from(color: Color) -> Self {
        format!("#{:08x}", u32::from_be_bytes(color.0))
    }
}
