//! Tests of `dialog-core` through its public API.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

mod edits;
mod hosts;
mod limits;
mod play;
mod random;
mod saves;
mod stories;
mod trees;
