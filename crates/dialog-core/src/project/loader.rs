//! The list of script languages, which decides what language a file is in.

use crate::{
    parse::{Format, PublishedTwine},
    story::ScriptLanguage,
};

/// Opens projects, with a list of script languages. The default has the built-in [`Format`]s.
#[derive(Clone, Debug)]
pub struct Loader {
    /// Of those that have a file's extension, the first reads it.
    languages: Vec<&'static dyn ScriptLanguage>,
    /// What reads a lone script, whatever its extension.
    forced: Option<&'static dyn ScriptLanguage>,
}

impl Default for Loader {
    fn default() -> Self {
        Self { languages: Format::ALL.map(Format::language).into(), forced: None }
    }
}

impl From<Option<Format>> for Loader {
    /// The built-in formats, with one [forced](Self::forcing) if it is given.
    fn from(format: Option<Format>) -> Self {
        match format {
            Some(format) => Self::default().forcing(format.language()),
            None => Self::default(),
        }
    }
}

impl Loader {
    /// Adds a language. Its extensions go before those of any added earlier.
    #[must_use]
    pub fn with(mut self, language: &'static dyn ScriptLanguage) -> Self {
        self.languages.retain(|&other| other != language);
        self.languages.insert(0, language);
        self
    }

    /// As [`with`](Self::with), and has it read a lone script of any extension.
    #[must_use]
    pub fn forcing(self, language: &'static dyn ScriptLanguage) -> Self {
        Self { forced: Some(language), ..self.with(language) }
    }

    /// Every language that it knows.
    pub fn languages(&self) -> &[&'static dyn ScriptLanguage] {
        &self.languages
    }

    /// The language of this [name](ScriptLanguage::name), in any letter case.
    pub fn language_named(&self, name: &str) -> Option<&'static dyn ScriptLanguage> {
        self.languages.iter().copied().find(|language| language.name().eq_ignore_ascii_case(name))
    }

    /// The language that a file's extension stands for, in any letter case.
    pub fn language_of(&self, file: &str) -> Option<&'static dyn ScriptLanguage> {
        self.languages.iter().copied().find(|&language| has_extension_of(language, file))
    }

    /// Whether a file, by its name, is one that [lists the scripts](ScriptLanguage::is_manifest) of a project.
    pub fn is_manifest(&self, file: &str) -> bool {
        self.language_of(file).is_some_and(|language| language.is_manifest(file))
    }

    /// The language of a file that is opened by itself. That may be a page which Twine has published.
    pub fn language_of_lone(&self, file: &str) -> Option<&'static dyn ScriptLanguage> {
        let published =
            has_extension_of(&PublishedTwine, file).then_some(&PublishedTwine as &dyn ScriptLanguage);
        self.forced.or_else(|| self.language_of(file)).or(published)
    }
}

pub(super) fn has_extension_of(language: &dyn ScriptLanguage, file: &str) -> bool {
    let is_own = |(_, extension): (&str, &str)| {
        language.extensions().iter().any(|own| own.eq_ignore_ascii_case(extension))
    };
    file.rsplit_once('.').is_some_and(is_own)
}
