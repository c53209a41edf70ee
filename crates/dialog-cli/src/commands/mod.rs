//! One file a command.

pub(crate) mod dump;
pub(crate) mod extract;
pub(crate) mod play;
