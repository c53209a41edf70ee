//! Game dialogue in plain text.

mod files;
mod text;

pub use files::{Files, GamePath, MemoryFiles, PathError};
pub use text::{Color, ColorError, Pause, Ruby, Run, Style, StyledText};
