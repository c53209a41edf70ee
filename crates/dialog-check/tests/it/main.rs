//! The checks, through the public API.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

mod explore;
mod graph;
mod lints;
mod patch;
mod random_saves;
mod toy_language;
mod translatable;
mod translations;

use std::sync::Arc;

use dialog_core::{GamePath, MemoryFiles, Project};

/// A project of these paths and texts.
fn project(files: &[(&str, &str)]) -> Project {
    let files = files.iter().filter_map(|&(path, text)| Some((GamePath::new(path).ok()?, text)));
    Project::from_files(Arc::new(files.collect::<MemoryFiles>()), "game", None)
}
