//! One file a command.

pub(crate) mod build;
pub(crate) mod check;
pub(crate) mod dump;
pub(crate) mod extract;
pub(crate) mod graph;
pub(crate) mod play;
