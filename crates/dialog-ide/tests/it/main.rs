//! Uses the library as an editor would, mostly on a language that no other crate knows.

mod arrows;
mod features;
mod twee;
