//! Language tags, with their direction and plural rules.

use std::{fmt, str::FromStr, sync::Arc};

use ecow::EcoString;
use intl_pluralrules::{PluralCategory as Cldr, PluralRuleType, PluralRules, operands::PluralOperands};
use serde::{Deserialize, Serialize};
use unic_langid::{CharacterDirection, LanguageIdentifier};

/// A language, such as `fr` or `pt-BR`. Letter case and `_` for `-` make no difference, and the default is `en`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Locale {
    tag: EcoString,
    direction: Direction,
    plurals: Option<Arc<PluralRules>>,
}

/// The text that is not a [`Locale`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a language tag; write one such as `fr` or `pt-BR`")]
pub struct LocaleError(pub String);

/// The way a language's lines run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Direction {
    /// Left to right.
    #[default]
    Ltr,
    /// Right to left.
    Rtl,
}

/// A class of numbers that take one form of a word, as CLDR names them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "their meaning depends on the language")]
pub enum PluralCategory {
    Zero,
    One,
    Two,
    Few,
    Many,
    Other,
}

impl PluralCategory {
    /// Every category, in CLDR's order.
    pub const ALL: [Self; 6] = [Self::Zero, Self::One, Self::Two, Self::Few, Self::Many, Self::Other];

    /// Its name in `[plural]`.
    pub fn name(self) -> &'static str {
        ["zero", "one", "two", "few", "many", "other"][self as usize]
    }
}

impl Locale {
    /// The tag in its standard spelling.
    pub fn as_str(&self) -> &str {
        &self.tag
    }

    /// The way its lines run.
    pub fn direction(&self) -> Direction {
        self.direction
    }

    /// This locale, then each wider one: `pt-BR`, `pt`.
    pub fn fallbacks(&self) -> impl Iterator<Item = Self> + use<> {
        std::iter::successors(Some(self.clone()), |locale| locale.tag.rsplit_once('-')?.0.parse().ok())
    }

    /// The category of a number. A language that CLDR does not know has only [`PluralCategory::Other`].
    pub fn plural_category(&self, number: f64) -> PluralCategory {
        let n = number.abs();
        let operands = if n.fract() == 0.0 { Ok(PluralOperands::from(n as u64)) } else { n.try_into() };
        match self.plurals.as_ref().zip(operands.ok()).and_then(|(rules, number)| rules.select(number).ok()) {
            Some(Cldr::ZERO) => PluralCategory::Zero,
            Some(Cldr::ONE) => PluralCategory::One,
            Some(Cldr::TWO) => PluralCategory::Two,
            Some(Cldr::FEW) => PluralCategory::Few,
            Some(Cldr::MANY) => PluralCategory::Many,
            Some(Cldr::OTHER) | None => PluralCategory::Other,
        }
    }

    /// The categories that a count can have, and [`PluralCategory::Other`], in CLDR's order.
    pub fn plural_categories(&self) -> Vec<PluralCategory> {
        // No rule for a count below a million looks past its last two digits.
        let counts = (0..200).map(|count| self.plural_category(f64::from(count)));
        let found: std::collections::BTreeSet<_> = counts.chain([PluralCategory::Other]).collect();
        found.into_iter().collect()
    }

    fn new(id: &LanguageIdentifier) -> Self {
        let rules = |id: LanguageIdentifier| PluralRules::create(id, PluralRuleType::CARDINAL).ok();
        let plurals = rules(LanguageIdentifier::from_parts(id.language, None, id.region, &[]))
            .or_else(|| rules(LanguageIdentifier::from_parts(id.language, None, None, &[])));
        let is_rtl = id.character_direction() == CharacterDirection::RTL;
        Self {
            tag: id.to_string().into(),
            direction: if is_rtl { Direction::Rtl } else { Direction::Ltr },
            plurals: plurals.map(Arc::new),
        }
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self::new(&"en".parse().unwrap_or_default())
    }
}

impl FromStr for Locale {
    type Err = LocaleError;

    /// Reads a BCP 47 tag, or a POSIX name such as `pt_BR.UTF-8`.
    fn from_str(text: &str) -> Result<Self, LocaleError> {
        let tag = text.trim().split('.').next().unwrap_or_default();
        match tag.parse::<LanguageIdentifier>() {
            Ok(id) if !id.language.is_empty() && id.language.as_str().len() <= 3 => Ok(Self::new(&id)),
            _ => Err(LocaleError(text.to_owned())),
        }
    }
}

impl TryFrom<String> for Locale {
    type Error = LocaleError;

    fn try_from(text: String) -> Result<Self, LocaleError> {
        text.parse()
    }
}

impl From<Locale> for String {
    fn from(locale: Locale) -> Self {
        locale.tag.into()
    }
}

impl PartialEq for Locale {
    fn eq(&self, other: &Self) -> bool {
        self.tag == other.tag
    }
}

impl Eq for Locale {}

impl std::hash::Hash for Locale {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.tag.hash(state);
    }
}

impl fmt::Display for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tag.fmt(f)
    }
}

impl fmt::Debug for Locale {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Locale").field(&self.tag).finish()
    }
}
