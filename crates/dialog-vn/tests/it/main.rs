//! The crate as its users see it.

mod language;
mod pace;
mod reading;
mod saves;
mod storage;
mod support;
