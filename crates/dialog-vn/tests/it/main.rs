//! The crate as its users see it.
#![allow(clippy::unwrap_used, reason = "a failed unwrap is a failed test")]

mod language;
mod pace;
mod reading;
mod saves;
mod storage;
mod support;
