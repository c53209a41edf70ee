//! Finds what is wrong with a story before its players do.
//!
//! - [`check`] gives the compiler's errors and every warning in one run.
//! - [`explore`] plays every route by itself.
//! - [`save_points`] says how the saves of a released version would fit a patch, and [`patch_warnings`] what
//!   they would lose by it.
//! - [`check_translations`] checks the catalogs, and each language against the fonts and the box.
//! - [`Graph`] draws the story.
//!
//! ```
//! use std::sync::Arc;
//!
//! use dialog_core::{GamePath, MemoryFiles, Project};
//!
//! let script = ":: Start\nThe door is shut.\n:: Cellar\nNobody ever sees this.";
//! let files = MemoryFiles::from_iter([(GamePath::new("a.twee")?, script)]);
//! let checked = dialog_check::check(&Project::from_files(Arc::new(files), "game", None));
//! assert_eq!(checked.diagnostics[0].message, "nothing leads to `Cellar`");
//! # Ok::<(), dialog_core::PathError>(())
//! ```

mod arguments;
mod digraph;
mod exits;
pub mod explore;
mod flow;
mod graph;
mod lints;
mod patch;
mod sentences;
mod translations;

pub use crate::{
    graph::Graph,
    lints::{Checked, check, used_media, used_sprites},
    patch::{Fate, SavePoint, dropped_variables, patch_warnings, refusals, save_points},
    translations::{Measure, Overflow, check_translations},
};
