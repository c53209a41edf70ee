//! Language tags, with their direction, plural rules and way of writing numbers.

use std::{collections::BTreeSet, fmt, str::FromStr};

use ecow::EcoString;
use fixed_decimal::{Decimal, SignedRoundingMode, UnsignedRoundingMode};
use icu_decimal::{DecimalFormatter, DecimalFormatterPreferences, preferences::NumberingSystem};
use icu_locale_core::{
    LanguageIdentifier,
    extensions::unicode::value,
    langid,
    subtags::{Language, Script, Variants, language},
};
use icu_plurals::{PluralCategory as Cldr, PluralOperands, PluralRules};
use serde::{Deserialize, Serialize};

use crate::number;

/// Languages that are written in two scripts: the usual script, the other, and the regions that use the other.
const TWO_SCRIPTS: [(&str, &str, &str, &[&str]); 5] = [
    ("az", "Latn", "Arab", &["IQ", "IR"]),
    ("pa", "Guru", "Arab", &["PK"]),
    ("sr", "Cyrl", "Latn", &["ME"]),
    ("uz", "Latn", "Arab", &["AF"]),
    ("zh", "Hans", "Hant", &["HK", "MO", "TW"]),
];

/// The scripts that run from right to left, and the languages that are usually written in one.
const RTL_SCRIPTS: [&str; 8] = ["Adlm", "Arab", "Aran", "Hebr", "Nkoo", "Rohg", "Syrc", "Thaa"];
const RTL_LANGUAGES: [&str; 26] = [
    "apc", "ar", "ars", "ary", "arz", "bal", "bgn", "ckb", "dv", "fa", "he", "iw", "ks", "lrc", "mzn", "nqo",
    "ps", "rhg", "sd", "sdh", "skr", "syr", "trw", "ug", "ur", "yi",
];

/// Codes that Java and Android still give, with the ones that CLDR has rules for.
const RETIRED_CODES: [(Language, Language); 3] = [
    (language!("iw"), language!("he")),
    (language!("ji"), language!("yi")),
    (language!("mo"), language!("ro")),
];

/// A language, such as `fr` or `pt-BR`. Letter case and `_` for `-` make no difference, and the default is `en`.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Locale {
    tag: EcoString,
    id: LanguageIdentifier,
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

    /// The category of this [name](Self::name).
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|category| category.name() == name)
    }
}

impl Locale {
    /// The tag in its standard spelling.
    pub fn as_str(&self) -> &str {
        &self.tag
    }

    /// The way its lines run.
    pub fn direction(&self) -> Direction {
        let is_rtl = match self.script() {
            Some(script) => RTL_SCRIPTS.contains(&script.as_str()),
            None => RTL_LANGUAGES.contains(&self.id.language.as_str()),
        };
        if is_rtl { Direction::Rtl } else { Direction::Ltr }
    }

    /// This locale, then each wider one: `pt-BR`, `pt`. Where a language has two scripts, the one that the
    /// region implies counts too: `zh-TW`, `zh-Hant-TW`, `zh-Hant`, `zh`.
    pub fn fallbacks(&self) -> impl Iterator<Item = Self> + use<> {
        let mut chain = vec![self.id.clone()];
        let mut widen = |script, region| {
            let wider =
                LanguageIdentifier { language: self.id.language, script, region, variants: Variants::new() };
            if !chain.contains(&wider) {
                chain.push(wider);
            }
        };
        widen(self.id.script, self.id.region);
        if self.id.region.is_some() {
            widen(self.script(), self.id.region);
            if self.script() == self.implied_script() {
                widen(None, self.id.region);
            }
            widen(self.script(), None);
        }
        widen(None, None);
        chain.into_iter().map(Self::new)
    }

    /// Which of a game's languages serves a reader of this one best, if any is the same language at all. The
    /// script counts most, so `zh-HK` takes `zh-TW` before `zh`. Then `pt-PT` takes `pt`, or else `pt-BR`.
    pub fn nearest<'a>(&self, offered: &'a [Self]) -> Option<&'a Self> {
        let chain: Vec<_> = self.fallbacks().collect();
        let same_language = offered.iter().filter(|other| other.id.language == self.id.language);
        same_language.min_by_key(|&other| {
            let steps = chain.iter().position(|wider| wider == other).unwrap_or(chain.len());
            (other.script() != self.script(), steps)
        })
    }

    fn script(&self) -> Option<Script> {
        self.id.script.or_else(|| self.implied_script())
    }

    fn implied_script(&self) -> Option<Script> {
        let (_, usual, other, regions) = TWO_SCRIPTS.iter().find(|row| row.0 == self.id.language.as_str())?;
        let uses_other = self.id.region.is_some_and(|region| regions.contains(&region.as_str()));
        (if uses_other { other } else { usual }).parse().ok()
    }

    /// The category of a number, as it is shown. A language that CLDR does not know has only
    /// [`PluralCategory::Other`].
    pub fn plural_category(&self, number: f64) -> PluralCategory {
        match self.plural_rules().zip(operands(number)) {
            Some((rules, operands)) => category(&rules, operands),
            None => PluralCategory::Other,
        }
    }

    /// The categories that a count can have, and [`PluralCategory::Other`], in CLDR's order.
    pub fn plural_categories(&self) -> Vec<PluralCategory> {
        let mut found = BTreeSet::from([PluralCategory::Other]);
        if let Some(rules) = self.plural_rules() {
            // A form for fractions alone, or for millions, is one that a story can do without.
            found.extend((0..200_u64).map(|count| category(&rules, count.into())));
        }
        found.into_iter().collect()
    }

    /// The category of a number that gives a place in order, as "22nd" does.
    pub fn ordinal_category(&self, number: f64) -> PluralCategory {
        match PluralRules::try_new_ordinal(self.counting_id().into()).ok().zip(operands(number)) {
            Some((rules, operands)) => category(&rules, operands),
            None => PluralCategory::Other,
        }
    }

    /// A number with the language's digits, groups and decimal sign. `decimals` rounds or pads it.
    ///
    /// ```
    /// let german: dialog_core::Locale = "de".parse()?;
    /// assert_eq!(german.format_number(1234.5, Some(2)), "1.234,50");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn format_number(&self, number: f64, decimals: Option<u8>) -> String {
        let decimal = decimal(number, decimals);
        match DecimalFormatter::try_new((&self.id).into(), Default::default()) {
            Ok(formatter) => formatter.format(&decimal).to_string(),
            Err(_) => decimal.to_string(),
        }
    }

    /// What stands before the decimals of a number in Latin digits.
    pub(crate) fn decimal_sign(&self) -> String {
        let mut preferences = DecimalFormatterPreferences::from(&self.id);
        preferences.numbering_system = NumberingSystem::try_from(value!("latn")).ok();
        match DecimalFormatter::try_new(preferences, Default::default()) {
            Ok(formatter) => formatter.format(&decimal(0.0, Some(1))).to_string().replace('0', ""),
            Err(_) => ".".into(),
        }
    }

    /// The rules are in the binary, so this is only a look-up.
    fn plural_rules(&self) -> Option<PluralRules> {
        PluralRules::try_new_cardinal(self.counting_id().into()).ok()
    }

    /// The id under which CLDR has its plural rules. A language counts the same way in any script.
    fn counting_id(&self) -> LanguageIdentifier {
        let mut id = LanguageIdentifier { script: None, ..self.id.clone() };
        if let Some(&(_, current)) = RETIRED_CODES.iter().find(|(retired, _)| *retired == id.language) {
            id.language = current;
        }
        id
    }

    fn new(id: LanguageIdentifier) -> Self {
        Self { tag: ecow::eco_format!("{id}"), id }
    }
}

/// A number as it is shown, with so many decimals. Halves are rounded away from 0, as on paper.
pub(crate) fn decimal(number: f64, decimals: Option<u8>) -> Decimal {
    let mut decimal = Decimal::try_from_str(&number::shown(number).to_string()).unwrap_or_default();
    if let Some(decimals) = decimals {
        let last = -i16::from(decimals);
        decimal.round_with_mode(last, SignedRoundingMode::Unsigned(UnsignedRoundingMode::HalfExpand));
        decimal.absolute.pad_end(last);
    }
    decimal.with_sign_display(fixed_decimal::SignDisplay::Negative)
}

fn operands(number: f64) -> Option<PluralOperands> {
    let number = number::shown(number).abs();
    if number.fract() == 0.0 {
        return Some((number as u128).into());
    }
    Some((&Decimal::try_from_str(&number.to_string()).ok()?).into())
}

fn category(rules: &PluralRules, operands: PluralOperands) -> PluralCategory {
    match rules.category_for(operands) {
        Cldr::Zero => PluralCategory::Zero,
        Cldr::One => PluralCategory::One,
        Cldr::Two => PluralCategory::Two,
        Cldr::Few => PluralCategory::Few,
        Cldr::Many => PluralCategory::Many,
        Cldr::Other => PluralCategory::Other,
    }
}

impl Default for Locale {
    fn default() -> Self {
        Self::new(langid!("en"))
    }
}

impl FromStr for Locale {
    type Err = LocaleError;

    /// Reads a BCP 47 tag, or a POSIX name such as `pt_BR.UTF-8`.
    fn from_str(text: &str) -> Result<Self, LocaleError> {
        let tag = text.trim().split('.').next().unwrap_or_default();
        match tag.replace('_', "-").parse::<LanguageIdentifier>() {
            Ok(id) if !id.language.is_unknown() => Ok(Self::new(id)),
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
