//! Loads a game from a folder or a lone script: its configuration, scripts and glossary.

mod catalogs;
mod config;
mod contents;
mod decode;
mod disk;
pub(crate) mod ezgal;
mod folder;
mod game;
mod glossary;
mod includes;
mod jumps;
mod loader;
mod loose_json;
mod reading;
mod script;

pub(crate) use self::reading::published_stories;
#[cfg(feature = "pack")]
pub(crate) use self::{
    catalogs::read_catalog_keeping_notes, config::table as config_table, decode::whole_file,
    loose_json::strict_json,
};
pub use self::{
    catalogs::{catalog_files, read_catalog},
    config::CONFIG_FILE,
    contents::Project,
    disk::{read_at_most, write_atomically},
    folder::{BUILD_MARK, Folder},
    game::{Game, Origin},
    loader::Loader,
    script::Script,
};
