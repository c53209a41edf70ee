//! The `dlg` command, run as its users run it.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

mod build;
mod explore;
mod extract;
mod lsp;
mod play;
mod tools;
mod watch;
mod window;
