//! The translations of one language, ready to look up.

use std::{borrow::Cow, fmt};

use ecow::EcoString;
use foldhash::HashMap;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de, ser::SerializeStruct};

use crate::locale::Locale;

/// Source texts and their translations into one language, in the order first seen.
///
/// With serde it is `{"locale": "en", "direction": "ltr", "messages": {"Hello.": "Hello."}}`. That form has
/// no contexts, so it leaves out the entries that have one.
#[derive(Clone, Debug, Default)]
pub struct Catalog {
    locale: Locale,
    entries: Vec<(EcoString, EcoString)>,
    positions: HashMap<EcoString, usize>,
    /// By context, then by source text.
    in_context: HashMap<EcoString, HashMap<EcoString, EcoString>>,
}

/// A text or a context as catalogs list it. gettext ends a string at a NUL and a context at an EOT, so their
/// pictures stand in for those two.
pub(crate) fn listed(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(0, 4, text.as_bytes()).is_none() {
        return text.into();
    }
    text.replace('\0', "\u{2400}").replace('\u{4}', "\u{2404}").into()
}

impl Catalog {
    /// An empty catalog.
    pub fn new(locale: Locale) -> Self {
        Self { locale, ..Self::default() }
    }

    /// The language of its translations.
    pub fn locale(&self) -> &Locale {
        &self.locale
    }

    /// The same translations, filed under another language.
    #[must_use]
    pub fn with_locale(self, locale: Locale) -> Self {
        Self { locale, ..self }
    }

    /// Makes room for so many more translations.
    #[cfg(feature = "po")]
    pub(crate) fn reserve(&mut self, more: usize) {
        self.entries.reserve(more);
        self.positions.reserve(more);
    }

    /// Adds or replaces a translation. The context is a line's `#id:` or a node's name.
    pub fn insert(
        &mut self,
        context: Option<&str>,
        text: impl Into<EcoString>,
        translation: impl Into<EcoString>,
    ) {
        let mut text = text.into();
        if let Cow::Owned(changed) = listed(&text) {
            text = changed.into();
        }
        let translation = translation.into();
        if let Some(context) = context {
            self.in_context.entry(listed(context).into()).or_default().insert(text, translation);
        } else {
            let position = *self.positions.entry(text.clone()).or_insert(self.entries.len());
            match self.entries.get_mut(position) {
                Some(entry) => entry.1 = translation,
                None => self.entries.push((text, translation)),
            }
        }
    }

    /// The translation under exactly this context, unless it is blank.
    pub fn get(&self, context: Option<&str>, text: &str) -> Option<&str> {
        let translation = match context {
            Some(context) => self.in_context.get(&*listed(context))?.get(&*listed(text))?,
            None => &self.entries.get(*self.positions.get(&*listed(text))?)?.1,
        };
        Some(translation.as_str()).filter(|translation| !translation.trim().is_empty())
    }

    /// Each text that has no context, with its translation.
    pub fn messages(&self) -> impl ExactSizeIterator<Item = (&str, &str)> {
        self.entries.iter().map(|(text, translation)| (text.as_str(), translation.as_str()))
    }
}

impl Serialize for Catalog {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct Messages<'a>(&'a Catalog);

        impl Serialize for Messages<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_map(self.0.messages())
            }
        }

        let mut fields = serializer.serialize_struct("Catalog", 3)?;
        fields.serialize_field("locale", &self.locale)?;
        fields.serialize_field("direction", &self.locale.direction())?;
        fields.serialize_field("messages", &Messages(self))?;
        fields.end()
    }
}

impl<'de> Deserialize<'de> for Catalog {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Stored {
            locale: Locale,
            #[serde(deserialize_with = "in_order")]
            messages: Catalog,
        }

        fn in_order<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Catalog, D::Error> {
            deserializer.deserialize_map(InOrder)
        }

        let Stored { locale, messages } = Stored::deserialize(deserializer)?;
        Ok(messages.with_locale(locale))
    }
}

struct InOrder;

impl<'de> de::Visitor<'de> for InOrder {
    type Value = Catalog;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map from source texts to translations")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Catalog, A::Error> {
        let mut catalog = Catalog::default();
        while let Some((text, translation)) = map.next_entry::<EcoString, EcoString>()? {
            catalog.insert(None, text, translation);
        }
        Ok(catalog)
    }
}
