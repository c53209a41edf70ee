//! Yarn scripts, as their players, writers, translators and programmers meet them.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

mod edits;
mod errors;
mod generated;
mod language;
mod lines;
mod play;
mod projects;
mod tools;
mod translation;
mod writer;
