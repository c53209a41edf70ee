//! The demo game of dialog, compiled in.

use dialog_core::{Game, PackError};

/// The demo, ready to play.
pub fn game() -> Result<Game, PackError> {
    dialog_core::embedded_game!()
}
