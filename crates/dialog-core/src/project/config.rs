//! `dialog.toml`.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use serde::{
    Deserialize,
    de::{DeserializeOwned, IgnoredAny},
};
use toml::Spanned;

use crate::{
    diagnostic::Diagnostic,
    locale::Locale,
    names::{NameKind, composed},
    source::{Source, Span},
    story::{Character, Declarations, Located, Saliency, Story},
    value::{PlainValue, Type},
    vocabulary::Signature,
};

/// The name of the file that makes a folder a project.
pub const CONFIG_FILE: &str = "dialog.toml";

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Config {
    title: Option<Spanned<EcoString>>,
    pub id: Option<EcoString>,
    version: u32,
    start: Option<Spanned<EcoString>>,
    language: Option<Locale>,
    commands: Vec<Signature>,
    persistent: BTreeSet<EcoString>,
    grammar: Vec<EcoString>,
    saliency: Saliency,
    variables: BTreeMap<EcoString, PlainValue>,
    functions: BTreeMap<EcoString, Type>,
    characters: BTreeMap<EcoString, Character>,
    renamed: BTreeMap<NameKind, BTreeMap<EcoString, EcoString>>,
    /// Read by the player, through [`table`].
    #[serde(rename = "theme")]
    _theme: IgnoredAny,
}

impl Source {
    /// Reads the text as TOML, with any error placed in it.
    pub fn parse_toml<T: DeserializeOwned>(&self) -> Result<T, Diagnostic> {
        toml::from_str(self.text()).map_err(|error| diagnose(self, &error))
    }
}

impl Config {
    pub(super) fn parse(source: &Source) -> Result<Self, Diagnostic> {
        source.parse_toml()
    }

    /// Gives the story what the file says of it.
    pub(super) fn apply(&self, source: &Source, story: &mut Story) {
        let locate = |text: &Spanned<EcoString>| {
            let quoted = Span::from(text.span());
            Located {
                text: text.get_ref().clone(),
                source: source.clone(),
                span: Span { start: quoted.start + 1, end: quoted.end - 1 },
            }
        };
        if let Some(title) = &self.title {
            story.title = Some(locate(title));
        }
        story.language = self.language.clone().or(story.language.take());
        if let Some(start) = &self.start {
            story.start = Some(locate(start));
        }
    }

    pub(super) fn declarations(&self, source: &Source) -> Declarations {
        let bare = |name: &EcoString| name.strip_prefix('$').map_or(name.clone(), EcoString::from);
        let mut renamed = BTreeMap::<NameKind, BTreeMap<EcoString, EcoString>>::new();
        for (&kind, names) in &self.renamed {
            let plain = |name: &EcoString| if kind == NameKind::Variable { bare(name) } else { name.clone() };
            for (old, new) in names {
                renamed.entry(kind).or_default().insert(composed(&plain(old)).into(), plain(new));
            }
        }
        let mut declarations = Declarations {
            variables: self
                .variables
                .iter()
                .map(|(name, value)| (bare(name), value.clone().into()))
                .collect(),
            functions: self.functions.clone(),
            persistent: self.persistent.iter().map(bare).collect(),
            characters: self.characters.clone(),
            language: self.language.clone().unwrap_or_default(),
            grammar: self.grammar.iter().map(bare).collect(),
            saliency: self.saliency,
            version: self.version,
            renamed,
            source: source.clone(),
            ..Declarations::default()
        };
        declarations.vocabulary.extend(self.commands.iter().cloned());
        declarations
    }
}

/// One table of the file, or the default if it has none.
pub(crate) fn table<T: DeserializeOwned + Default>(source: &Source, name: &str) -> Result<T, Diagnostic> {
    let read = || match toml::de::DeTable::parse(source.text())?.into_inner().remove(name) {
        Some(table) => T::deserialize(toml::de::ValueDeserializer::from(table)),
        None => Ok(T::default()),
    };
    read().map_err(|error| diagnose(source, &error))
}

fn diagnose(source: &Source, error: &toml::de::Error) -> Diagnostic {
    let span = error.span().map(Span::from).unwrap_or_default();
    let diagnostic = Diagnostic::error("config", source, span, error.message().trim_end());
    let line = source.slice(source.line_span(source.line(span.start)));
    let outside_quotes = || line.split('"').step_by(2).flat_map(str::chars);
    let help = if outside_quotes().any(|c| matches!(c, '“' | '”' | '‘' | '’')) {
        "TOML needs straight quotes around a text, and this line has curly ones"
    } else if outside_quotes().any(|c| c.is_whitespace() && !c.is_ascii()) {
        "this line has a no-break or wide space; type an ordinary one in its place"
    } else if outside_quotes().any(|c| matches!(c, '！'..='～')) {
        "this line has full-width signs or letters; type them with the input method off"
    } else if line.starts_with("```") {
        "remove the lines of backticks that were copied with the text"
    } else if error.message().contains("key") && outside_quotes().any(|c| !c.is_ascii()) {
        "put a name that is not in plain Latin letters in quotes, as in `[characters.\"少女\"]`"
    } else {
        return diagnostic;
    };
    diagnostic.help(help)
}
