//! What a game tells the compiler, beside its scripts.

use std::collections::{BTreeMap, BTreeSet};

use ecow::EcoString;
use serde::Deserialize;

use super::Saliency;
use crate::{
    locale::Locale,
    names::NameKind,
    source::{Source, Span},
    text::Color,
    value::{Type, Value},
    vocabulary::Vocabulary,
};

/// The commands, variables, functions and characters that a story may rely on. A project fills it from
/// `dialog.toml`. The default has the [standard](Vocabulary::standard) commands and nothing else.
#[derive(Clone, Debug)]
pub struct Declarations {
    /// The commands that the host carries out.
    pub vocabulary: Vocabulary,
    /// The variables that the host sets, with their first values.
    pub variables: BTreeMap<EcoString, Value>,
    /// The functions that the host computes, with the types of their results.
    pub functions: BTreeMap<EcoString, Type>,
    /// The variables that last across playthroughs.
    pub persistent: BTreeSet<EcoString>,
    /// Name plates, by speaker id.
    pub characters: BTreeMap<EcoString, Character>,
    /// The language that the scripts are written in.
    pub language: Locale,
    /// The variables that any translation may read, such as the player's gender.
    pub grammar: Vec<EcoString>,
    /// How `pick` and Yarn's groups decide between the candidates whose conditions hold.
    pub saliency: Saliency,
    /// The game's own version, which its saves record. See [`Save::game_version`](crate::Save::game_version).
    pub version: u32,
    /// For each kind of name, the old ones that saves may hold, with the new.
    pub renamed: BTreeMap<NameKind, BTreeMap<EcoString, EcoString>>,
    /// The file that all this was read from, for diagnostics.
    pub source: Source,
}

/// How a speaker appears on the name plate.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Character {
    /// The name, or `$variable` to follow one. Without it the plate shows the id.
    pub name: Option<EcoString>,
    /// The colour of the name.
    #[serde(alias = "colour")]
    pub color: Option<Color>,
}

impl Character {
    /// The variable that its name follows, without the `$`.
    pub fn name_variable(&self) -> Option<&str> {
        self.name
            .as_ref()?
            .strip_prefix('$')
            .filter(|name| name.starts_with(|c: char| c.is_alphabetic() || c == '_'))
    }
}

impl Default for Declarations {
    fn default() -> Self {
        Vocabulary::standard().into()
    }
}

impl From<Vocabulary> for Declarations {
    fn from(vocabulary: Vocabulary) -> Self {
        Self {
            vocabulary,
            variables: BTreeMap::new(),
            functions: BTreeMap::new(),
            persistent: BTreeSet::new(),
            characters: BTreeMap::new(),
            language: Locale::default(),
            grammar: Vec::new(),
            saliency: Saliency::default(),
            version: 0,
            renamed: BTreeMap::new(),
            source: Source::new("declarations", ""),
        }
    }
}

impl Declarations {
    /// Where a string is written in the source.
    pub fn span_of(&self, string: &str) -> Span {
        let text = self.source.text();
        let at = text.find(&format!("\"{string}\"")).map(|quote| quote + 1).or_else(|| text.find(string));
        at.map_or_else(Span::default, |at| (at..at + string.len()).into())
    }
}
