//! Tests of `dialog-core` through its public API.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

#[cfg(feature = "project")]
mod catalogs;
#[cfg(feature = "project")]
mod conversions;
mod drafts;
mod edited_loops;
mod edits;
mod formats;
mod glue;
#[cfg(feature = "project")]
mod grammar;
mod hosts;
mod limits;
#[cfg(feature = "po")]
mod merging;
mod numbers;
#[cfg(feature = "pack")]
mod packs;
mod play;
#[cfg(feature = "project")]
mod published;
mod random;
mod saves;
mod tags;
mod trees;
mod twine;
