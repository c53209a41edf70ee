//! A compiled game with its files.

use std::{path::PathBuf, sync::Arc};

use ecow::EcoString;
use serde::de::DeserializeOwned;

use super::{
    catalogs::{catalog_files, read_catalog_keeping_notes},
    config,
};
use crate::{
    catalog::{Catalog, Language},
    diagnostic::Diagnostics,
    files::{Files, MemoryFiles},
    locale::Locale,
    program::Program,
    source::Source,
};

/// All that it takes to play: the program, the assets and the catalogs. Clones share them.
#[derive(Clone, Debug)]
pub struct Game {
    pub(crate) program: Arc<Program>,
    pub(crate) files: Arc<dyn Files>,
    pub(crate) config: Source,
    pub(crate) name: EcoString,
    pub(crate) declared_id: Option<EcoString>,
    pub(crate) ifid: Option<EcoString>,
    pub(crate) origin: Option<Origin>,
}

/// The path that a game was opened from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Origin {
    /// A project's folder or a lone script.
    Sources(PathBuf),
    /// A pack.
    Pack(PathBuf),
}

impl Game {
    /// The compiled story.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Its pictures, sounds, fonts and catalogs.
    pub fn files(&self) -> &Arc<dyn Files> {
        &self.files
    }

    /// Its title, untranslated, or else the name of its folder or script.
    pub fn title(&self) -> &str {
        self.program.title().unwrap_or(&self.name)
    }

    /// The name of its folder or script. A pack has it only if the game has no title, and else gives that.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What its saves are filed under: the `id` in `dialog.toml`, else Twee's `ifid`, else the title. Only the
    /// first is sure to be no other game's.
    pub fn id(&self) -> &str {
        self.declared_id().or(self.ifid()).unwrap_or(self.title())
    }

    /// The `id` in `dialog.toml`.
    pub fn declared_id(&self) -> Option<&str> {
        self.declared_id.as_deref()
    }

    /// Twee's `ifid`.
    pub fn ifid(&self) -> Option<&str> {
        self.ifid.as_deref()
    }

    /// Where [`Game::open`] found it, as an absolute path.
    pub fn origin(&self) -> Option<&Origin> {
        self.origin.as_ref()
    }

    /// A table of `dialog.toml` that a layer defines, such as `theme`. Without it, the default.
    pub fn config_table<T: DeserializeOwned + Default>(&self, name: &str) -> Result<T, Diagnostics> {
        Ok(config::table(&self.config, name)?)
    }

    /// The language of the scripts, then each that has a catalog.
    pub fn languages(&self) -> Vec<Locale> {
        let mut languages = vec![self.program.language().clone()];
        for (locale, _) in catalog_files(&*self.files) {
            if !languages.contains(&locale) {
                languages.push(locale);
            }
        }
        languages
    }

    /// Reads the catalogs that a reader of this locale falls back through. If the [nearest](Locale::nearest) of the
    /// game's languages is not among those, as `zh-TW` is not for `zh-HK`, the reader gets that language.
    pub fn language(&self, locale: &Locale) -> Result<Language, Diagnostics> {
        let offered = self.languages();
        let locale = match locale.nearest(&offered) {
            Some(nearest) if !locale.fallbacks().any(|wider| wider == *nearest) => nearest,
            _ => locale,
        };
        let mut catalogs = Vec::new();
        for locale in locale.fallbacks() {
            let mut catalog = None;
            for (_, path) in catalog_files(&*self.files).filter(|(own, _)| *own == locale) {
                let (_, file) = read_catalog_keeping_notes(&*self.files, path, &|_| false)?;
                file.add_to(catalog.get_or_insert_with(|| Catalog::new(locale.clone())));
            }
            catalogs.extend(catalog);
            // The scripts are nearer to this reader than any wider catalog is.
            if locale == *self.program.language() {
                break;
            }
        }
        Ok(Language::new(locale.clone(), catalogs))
    }
}

impl From<Arc<Program>> for Game {
    /// A game that is only a story, with no pictures, sounds or catalogs.
    fn from(program: Arc<Program>) -> Self {
        let files = Arc::new(MemoryFiles::default());
        let config = Source::new(config::CONFIG_FILE, "");
        Self { program, files, config, name: EcoString::new(), declared_id: None, ifid: None, origin: None }
    }
}

impl From<Program> for Game {
    fn from(program: Program) -> Self {
        Arc::new(program).into()
    }
}
