//! The built-in script formats. Each parser returns what it understood, and every diagnostic.

mod built;
mod cutscene;
mod expr;
pub mod ezlang;
mod format;
mod inline;
mod lines;
mod report;
mod scan;
mod speakers;
mod syntax;
mod twee;

#[cfg(feature = "project")]
pub(crate) use self::twee::PublishedTwine;
pub(crate) use self::{
    built::Built,
    inline::parse_text,
    report::{AMBIGUOUS, Reporter},
    syntax::Syntax,
};
pub use self::{
    cutscene::{Cutscene, Page, parse_cutscene},
    format::{Format, FormatError},
    lines::{DialogueLine, parse_dialogue_lines},
    twee::parse_twee,
};
