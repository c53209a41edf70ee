//! What becomes of the space in a text, and between it and the next.

use serde::{Deserialize, Serialize};

/// How a text is spaced. With any but the default, it has no styles, and a line break in one of its values begins
/// another line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub enum Spacing {
    /// Its ends are trimmed, and a branch that shows nothing leaves no double space.
    #[default]
    Tidy,
    /// Its ends are trimmed, each run of spaces becomes one, and a [`Joint::NewLine`] follows it.
    Line,
    /// As `Line`, but the next text goes on in the same line.
    Piece,
    /// Only its ends are trimmed.
    Trimmed,
    /// Nothing is changed.
    Exact,
}

impl Spacing {
    /// Some words, spaced in this way.
    pub fn apply(self, words: String) -> String {
        let is_squeezed = matches!(self, Self::Line | Self::Piece);
        if is_squeezed && (words.contains("  ") || words.contains('\t')) {
            let runs: Vec<_> = words.trim().split([' ', '\t']).filter(|run| !run.is_empty()).collect();
            return runs.join(" ");
        }
        if self == Self::Exact || words.trim().len() == words.len() { words } else { words.trim().into() }
    }
}

/// What can stand between two texts whose [`Spacing`] is `Line` or `Piece`. They are shown as one line if there is
/// glue between them, or no line break.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "snake_case")]
pub enum Joint {
    /// Undoes each line break between the two, whether before or after it.
    Glue,
    /// A line break.
    NewLine,
    /// A space, unless it is at the start of a line.
    Space,
    /// Begins a call, in which line breaks are dropped until it shows something.
    BeginCall,
    /// Ends that call, and drops the space and line breaks after the last thing that it showed.
    EndCall,
}

impl Joint {
    const ALL: [Self; 5] = [Self::Glue, Self::NewLine, Self::Space, Self::BeginCall, Self::EndCall];

    /// The number that stands for it in a list of [quotations](crate::story::StatementKind::Quote).
    pub fn number(self) -> f64 {
        f64::from(self as u8)
    }

    pub(crate) fn numbered(number: f64) -> Option<Self> {
        Self::ALL.into_iter().find(|joint| joint.number() == number)
    }
}

/// What the [`Joint`]s since the last text come to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seam {
    /// Whether no line break has come.
    pub is_open: bool,
    /// Whether glue has come.
    pub is_glued: bool,
    /// Whether a space stands before the next text.
    pub has_space: bool,
    /// How many calls are open that have shown nothing yet.
    pub silent_calls: u32,
}

impl Seam {
    /// The seam right after a text.
    pub(crate) fn after(spacing: Spacing) -> Self {
        Self { is_open: spacing == Spacing::Piece, ..Self::default() }
    }

    /// Whether the next text goes on in the same line.
    pub(crate) fn joins(self) -> bool {
        self.is_open || self.is_glued
    }

    pub(crate) fn add(&mut self, joint: Joint) {
        match joint {
            Joint::Glue => self.is_glued = true,
            Joint::NewLine => self.is_open &= self.silent_calls > 0,
            Joint::Space => self.has_space |= self.joins(),
            Joint::BeginCall => self.silent_calls = self.silent_calls.saturating_add(1),
            Joint::EndCall if self.silent_calls > 0 => self.silent_calls -= 1,
            Joint::EndCall => {
                self.is_open = true;
                self.has_space = false;
            }
        }
    }
}
