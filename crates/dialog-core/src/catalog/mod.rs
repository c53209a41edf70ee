//! Languages, and the catalogs that hold their translations.

mod identity;
mod language;
mod locale;
mod table;

pub use self::{
    identity::{Translatable, extract_dialogue_catalog},
    language::Language,
    locale::{Direction, Locale, LocaleError, PluralCategory},
    table::Catalog,
};
