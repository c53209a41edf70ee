//! The translation of each text of a program, found and read once, so that drawing a line parses nothing.

use ecow::EcoString;
use foldhash::HashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::{as_it_stands, keep_whole_line_styles};
use crate::{
    catalog::{Catalog, Language},
    locale::Locale,
    program::{Op, Program, TextId, tables::Extent},
    text::Part,
};

/// What one reader sees in place of a program's texts.
#[derive(Debug, Default)]
pub(crate) struct Translations {
    /// By text. It is empty if nothing is translated.
    entries: Vec<Entry>,
    parts: Vec<Part<Extent>>,
    /// The words of all the parts, end to end.
    words: String,
    /// By key, the texts that are quoted into values.
    quoted: HashMap<EcoString, TextId>,
    /// The reader's locale, and each wider one.
    locales: Vec<Locale>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Entry {
    /// A text with none is shown as it is written.
    parts: Extent,
    /// Which of the locales the words are in.
    locale: u8,
}

impl Translations {
    pub(crate) fn new(program: &Program, language: &Language) -> Self {
        let mut bound = Self::default();
        if !language.has_catalogs() && program.tables.translations.is_empty() {
            return bound;
        }
        bound.locales = language.chain().iter().map(|(locale, _)| locale.clone()).collect();
        bound.entries = vec![Entry::default(); program.tables.texts.len()];
        each_text(program, |text, node| bound.bind(program, language, text, node));
        for &op in program.ops() {
            if let Op::Quote { text, .. } = op {
                bound.quoted.entry(program.key(text).into()).or_insert(text);
            }
        }
        bound
    }

    /// The text with this key that is quoted into values, if anything is translated.
    pub(crate) fn quoted(&self, key: &str) -> Option<TextId> {
        self.quoted.get(key).copied()
    }

    #[inline]
    pub(crate) fn has(&self, text: TextId) -> bool {
        self.entries.get(text.index()).is_some_and(|entry| entry.parts.len > 0)
    }

    /// The parts of a text's translation, and the language that they are in.
    #[inline]
    pub(crate) fn get(&self, text: TextId) -> Option<(impl Iterator<Item = Part<&str>>, &Locale)> {
        let entry = self.entries.get(text.index()).filter(|entry| entry.parts.len > 0)?;
        let words = |extent: &Extent| self.words.get(extent.range()).unwrap_or_default();
        let parts = entry.parts.of(&self.parts).iter().map(move |part| part.map(words));
        Some((parts, self.locales.get(usize::from(entry.locale))?))
    }

    /// Takes the first valid translation in the narrowest locale that has one.
    fn bind(&mut self, program: &Program, language: &Language, text: TextId, node: Option<&str>) {
        for (position, (locale, catalog)) in language.chain().iter().enumerate() {
            for translation in candidates(program, text, node, locale, catalog.as_deref()) {
                // A key need not make sense by itself, as when it continues a style, but a copy of it is no fault.
                if translation == program.key(text) {
                    return;
                }
                if let Some(mut parts) = read(program, text, translation) {
                    keep_whole_line_styles(&mut parts, program.tables.parts_of(text));
                    self.entries[text.index()] = Entry { parts: self.store(&parts), locale: position as u8 };
                    return;
                }
            }
        }
    }

    fn store(&mut self, parts: &[Part<EcoString>]) -> Extent {
        let words = &mut self.words;
        let stored = parts.iter().map(|part| part.map(|text| Extent::append(words, text)));
        Extent::extend(&mut self.parts, stored)
    }
}

/// Calls `visit` on each text that can be translated, with the name of its node.
fn each_text<'p>(program: &'p Program, mut visit: impl FnMut(TextId, Option<&'p str>)) {
    let mut visit = |text: TextId, node| {
        if !program.tables.texts[text.index()].verbatim {
            visit(text, node);
        }
    };
    for node in program.nodes() {
        for text in program.node_ops(node).flat_map(|op| program.texts_of(op)) {
            visit(text, Some(program.node_name(node)));
        }
    }
    for &(_, text) in &program.tables.glossary {
        visit(text, None);
    }
}

/// The translations of a text into one locale, best first: under its id, under its node, bare, and written inline.
fn candidates<'a>(
    program: &'a Program,
    text: TextId,
    node: Option<&'a str>,
    locale: &'a Locale,
    catalog: Option<&'a Catalog>,
) -> impl Iterator<Item = &'a str> {
    let tables = &program.tables;
    let details = tables.details(text);
    let id = Some(tables.str(details.id)).filter(|id| !id.is_empty());
    let contexts = id.into_iter().chain(node).map(Some).chain([None]);
    let listed = contexts.filter_map(move |context| catalog?.get(context, program.key(text)));
    let inline = details.translations.of(&tables.translations).iter();
    let inline = inline.filter(|&&(tag, _)| tables.str(tag) == locale.as_str());
    listed.chain(inline.map(|&(_, translation)| tables.str(translation)))
}

/// The parts of a translation, unless it is invalid.
fn read(program: &Program, text: TextId, translation: &str) -> Option<Vec<Part<EcoString>>> {
    let tables = &program.tables;
    if !tables.texts[text.index()].markup {
        return Some(as_it_stands(translation));
    }
    if let Some(language) = program.script_language(text) {
        let names = tables.details(text).args.of(&tables.args).iter().map(|arg| tables.str(arg.name));
        let grammar: Vec<_> = program.grammar_names().collect();
        let names = names.chain(grammar.iter().map(EcoString::as_str));
        return super::read(translation, language, names, || program.has_variables()).ok();
    }
    // A pack that was opened without its parsers has each translation that needed one read already.
    let wanted = (text, xxh3_64(translation.as_bytes()));
    let Ok(found) = tables.read_ahead.binary_search_by_key(&wanted, |entry| (entry.text, entry.hash)) else {
        return Some(as_it_stands(translation));
    };
    let parts = tables.read_ahead[found].parts?.of(&tables.parts);
    Some(parts.iter().map(|part| part.map(|&words| tables.str(words).into())).collect())
}

/// The tables of a program, with each translation that does not read as it stands.
#[cfg(feature = "pack")]
pub(crate) fn read_ahead(program: &Program, languages: &[Language]) -> crate::program::tables::Tables {
    let mut found = std::collections::BTreeMap::new();
    for (locale, catalog) in languages.iter().flat_map(Language::chain) {
        each_text(program, |text, node| {
            for translation in candidates(program, text, node, locale, catalog.as_deref()) {
                let parts = read(program, text, translation);
                if parts != Some(as_it_stands(translation)) {
                    found.insert((text, xxh3_64(translation.as_bytes())), parts);
                }
            }
        });
    }
    let mut tables = program.tables.clone();
    for ((text, hash), parts) in found {
        let parts = parts.map(|parts| tables.add_parts(&parts));
        tables.read_ahead.push(crate::program::tables::ReadTranslation { text, hash, parts });
    }
    tables
}
