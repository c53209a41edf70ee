//! Game dialogue in plain text.

mod assets;
mod files;
mod text;

pub use assets::{Asset, AssetKind, Assets, Look, SpriteLayer};
pub use files::{Files, GamePath, MemoryFiles, PathError};
pub use text::{Color, ColorError, Pause, Ruby, Run, Style, StyledText};
