//! One file a command.

pub(crate) mod build;
pub(crate) mod check;
pub(crate) mod completions;
pub(crate) mod dump;
pub(crate) mod explore;
pub(crate) mod extract;
pub(crate) mod graph;
pub(crate) mod lsp;
pub(crate) mod new;
pub(crate) mod play;
