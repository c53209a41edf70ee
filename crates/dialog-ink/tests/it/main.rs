//! ink stories, as their players, writers, translators and programmers meet them.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

mod editor;
mod edits;
mod generated;
mod host;
mod language;
mod play;
mod projects;
mod tools;
mod translation;
mod writer;
