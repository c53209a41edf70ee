//! A visual-novel player for dialog stories.
#![allow(dead_code, unused_imports)]

#[cfg(feature = "audio")]
pub mod audio;
mod command;
mod mixer;
mod reveal;
mod stage;

pub use command::{BadCommand, Mode, Place, StageCommand, Transition};
pub use mixer::{Channel, Clip, Mixer, SoundError};
pub use reveal::Reveal;
pub use stage::{Layer, Picture, Sprite, StageView};
