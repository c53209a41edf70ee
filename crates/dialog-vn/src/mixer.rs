//! The seam between a playthrough, which decides what is heard, and whatever makes the sound.

use dialog_core::GamePath;

/// A kind of sound, with a volume of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Channel {
    /// One track, which loops and crossfades into the next.
    Music,
    /// Any number of sounds at once.
    Effects,
    /// One clip, which the next cuts off.
    Voice,
}

/// A sound file, still encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Clip {
    /// Where in the game it came from.
    pub path: GamePath,
    /// Its contents.
    pub bytes: Vec<u8>,
}

/// A sound that could not be played, or not to its end.
#[derive(Clone, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("cannot play `{path}`: {reason}")]
pub struct SoundError {
    /// The file.
    pub path: GamePath,
    /// What is wrong with it.
    pub reason: String,
}

/// Makes the sound of a playthrough. No method may block.
pub trait Mixer {
    /// Starts a clip, in the way of its channel.
    fn play(&mut self, channel: Channel, clip: Clip);

    /// Stops all that a channel plays.
    fn stop(&mut self, channel: Channel);

    /// Sets a channel's volume, from 0 to 1 as on a slider.
    fn set_volume(&mut self, channel: Channel, volume: f32);

    /// Whether a voice clip is still being heard. Auto mode waits for it.
    fn is_speaking(&self) -> bool;

    /// What has gone wrong since the last call.
    fn take_errors(&mut self) -> Vec<SoundError> {
        Vec::new()
    }
}
