//! Text on its way to a reader.

mod styled;

pub use styled::{Color, ColorError, Pause, Ruby, Run, Style, StyledText};
