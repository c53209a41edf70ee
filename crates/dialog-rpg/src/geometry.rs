//! Tiles, directions and the steps of a move route.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// A tile, counted from 0 at the top left. In serde it is `[x, y]`.
///
/// As a component it is immutable, so that the world can index it: insert a new one to move an entity.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 2]", into = "[i32; 2]")]
#[cfg_attr(
    feature = "ecs",
    derive(bevy_ecs::component::Component),
    component(immutable, on_insert = crate::world::occupy, on_discard = crate::world::vacate)
)]
pub struct Position {
    /// The column.
    pub x: i32,
    /// The row.
    pub y: i32,
}

/// Which way someone looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
#[cfg_attr(feature = "ecs", derive(bevy_ecs::component::Component))]
pub enum Facing {
    /// `up` or `north`.
    Up,
    /// `down` or `south`.
    #[default]
    Down,
    /// `left` or `west`.
    Left,
    /// `right` or `east`.
    Right,
}

/// One step of a move route.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub enum Step {
    /// `up` and so on: turns and walks one tile.
    Walk(Facing),
    /// `face_up` and so on.
    Face(Facing),
    /// `face_player`.
    FacePlayer,
    /// `pause`: stands for as long as a step takes.
    Pause,
}

/// A word that is not a [`Facing`] or a [`Step`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum WordError {
    /// It is no direction.
    #[error("`{0}` is not a direction; write up, down, left or right")]
    Facing(String),
    /// It is no step.
    #[error("`{0}` is not a step; write up, down, left, right, face_up and so on, face_player or pause")]
    Step(String),
}

impl Position {
    /// The tile in this column and row.
    pub const fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    /// The next tile in a direction.
    #[must_use]
    pub fn ahead(self, facing: Facing) -> Self {
        match facing {
            Facing::Up => Self { y: self.y.saturating_sub(1), ..self },
            Facing::Down => Self { y: self.y.saturating_add(1), ..self },
            Facing::Left => Self { x: self.x.saturating_sub(1), ..self },
            Facing::Right => Self { x: self.x.saturating_add(1), ..self },
        }
    }

    /// The direction in which another tile mostly lies, unless it is this one.
    pub fn toward(self, other: Self) -> Option<Facing> {
        (self != other).then(|| match self.x.abs_diff(other.x) > self.y.abs_diff(other.y) {
            true if other.x < self.x => Facing::Left,
            true => Facing::Right,
            false if other.y < self.y => Facing::Up,
            false => Facing::Down,
        })
    }
}

impl From<[i32; 2]> for Position {
    fn from([x, y]: [i32; 2]) -> Self {
        Self { x, y }
    }
}

impl From<Position> for [i32; 2] {
    fn from(position: Position) -> Self {
        [position.x, position.y]
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "[{}, {}]", self.x, self.y)
    }
}

impl FromStr for Facing {
    type Err = WordError;

    fn from_str(word: &str) -> Result<Self, WordError> {
        match word.trim().to_ascii_lowercase().as_str() {
            "up" | "north" => Ok(Self::Up),
            "down" | "south" => Ok(Self::Down),
            "left" | "west" => Ok(Self::Left),
            "right" | "east" => Ok(Self::Right),
            _ => Err(WordError::Facing(word.into())),
        }
    }
}

impl fmt::Display for Facing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Up => "up",
            Self::Down => "down",
            Self::Left => "left",
            Self::Right => "right",
        })
    }
}

impl FromStr for Step {
    type Err = WordError;

    fn from_str(word: &str) -> Result<Self, WordError> {
        let lowercase = word.trim().to_ascii_lowercase();
        let step = match lowercase.strip_prefix("face_") {
            Some("player") => Ok(Self::FacePlayer),
            Some(facing) => facing.parse().map(Self::Face),
            None if lowercase == "pause" => Ok(Self::Pause),
            None => word.parse().map(Self::Walk),
        };
        step.map_err(|_| WordError::Step(word.into()))
    }
}

impl fmt::Display for Step {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Walk(facing) => facing.fmt(f),
            Self::Face(facing) => write!(f, "face_{facing}"),
            Self::FacePlayer => f.write_str("face_player"),
            Self::Pause => f.write_str("pause"),
        }
    }
}

macro_rules! stored_as_word {
    ($($kind:ty),*) => {$(
        impl TryFrom<String> for $kind {
            type Error = WordError;

            fn try_from(word: String) -> Result<Self, WordError> {
                word.parse()
            }
        }

        impl From<$kind> for String {
            fn from(value: $kind) -> Self {
                value.to_string()
            }
        }
    )*};
}

stored_as_word!(Facing, Step);
