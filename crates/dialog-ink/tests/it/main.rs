//! ink stories, as their players and translators meet them.

mod generated;
mod play;
mod writer;
