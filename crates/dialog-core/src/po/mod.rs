//! gettext PO files, held whole so that writing one back loses nothing of a translator's.

mod json;
mod merge;
mod notes;
mod read;
#[cfg(feature = "pack")]
pub(crate) mod shipping;
mod similar;
mod template;
mod write;

use ecow::EcoString;
use foldhash::{HashMap, HashMapExt};

use crate::{
    catalog::Catalog,
    diagnostic::Diagnostic,
    locale::Locale,
    source::{Source, Span},
    story::ImportedTranslation,
};

/// A PO file or template. It prints as the file's text.
///
/// ```
/// use dialog_core::{Declarations, PoFile, parse_twee};
///
/// let story = parse_twee(":: Start\nHello there!").into_result()?;
/// let mut po = PoFile::parse("msgid \"Helo there!\"\nmsgstr \"Salut !\"")?;
/// po.update(&story.messages(&Declarations::default()), Some(&"fr".parse()?));
/// assert!(po.to_string().contains("#, fuzzy\n#| msgid \"Helo there!\"\nmsgid \"Hello there!\""));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct PoFile {
    /// The entry with the empty source text, whose translation holds the file's fields.
    header: PoEntry,
    /// Every other entry, in order. No two have the same context and source text.
    pub entries: Vec<PoEntry>,
    /// The comments after the last entry.
    trailer: Vec<EcoString>,
}

/// One source text of a [`PoFile`], with its translation and comments.
#[derive(Clone, Debug, Default)]
pub struct PoEntry {
    /// What it translates.
    pub key: PoKey,
    /// `msgstr`, or each `msgstr[n]` of a plural entry.
    pub translations: Vec<EcoString>,
    /// What the translation was made for, before the script was edited: the `#|` lines.
    pub previous: Option<PoKey>,
    /// The translator's comments, each as it stands after its `#`.
    pub comments: Vec<EcoString>,
    /// Notes for the translator: the `#.` lines.
    pub notes: Vec<EcoString>,
    /// Where the text is used: the `#:` lines.
    pub references: Vec<EcoString>,
    /// The words of the `#,` lines, such as `fuzzy`.
    pub flags: Vec<EcoString>,
    /// Whether it is set aside with `#~`.
    pub obsolete: bool,
    /// Where its source text stands in the file that it was read from.
    pub text_span: Span,
    /// Where its first translation stands in that file.
    pub translation_span: Span,
}

/// The source side of a [`PoEntry`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PoKey {
    /// `msgctxt`: a line's `#id:`, or a node's name.
    pub context: Option<EcoString>,
    /// `msgid`.
    pub text: EcoString,
    /// `msgid_plural`. Scripts write their plurals as markup, so only other tools make these.
    pub plural: Option<EcoString>,
}

/// How far along a [`PoEntry`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum PoStatus {
    /// Play uses it.
    Translated,
    /// It has a translation that needs review, which play does not use.
    Fuzzy,
    /// It is blank.
    Untranslated,
    /// Its text is no longer in the story.
    Obsolete,
}

const FUZZY: &str = "fuzzy";

impl PoKey {
    /// What tells one entry from another.
    pub fn identity(&self) -> (Option<&str>, &str) {
        (self.context.as_deref(), &self.text)
    }
}

impl From<ImportedTranslation> for PoEntry {
    fn from(ImportedTranslation { context, key, translation, needs_review }: ImportedTranslation) -> Self {
        Self {
            key: PoKey { context, text: key, plural: None },
            translations: vec![translation],
            flags: needs_review.then(|| FUZZY.into()).into_iter().collect(),
            ..Self::default()
        }
    }
}

impl PoEntry {
    /// Its translation. For a plural entry that is the first form, as in gettext.
    pub fn translation(&self) -> &str {
        self.translations.first().map_or("", EcoString::as_str)
    }

    /// How far along it is.
    pub fn status(&self) -> PoStatus {
        if self.obsolete {
            PoStatus::Obsolete
        } else if self.translation().trim().is_empty() {
            PoStatus::Untranslated
        } else if self.is_fuzzy() {
            PoStatus::Fuzzy
        } else {
            PoStatus::Translated
        }
    }

    fn is_fuzzy(&self) -> bool {
        self.flags.iter().any(|flag| flag == FUZZY)
    }

    fn is_blank(&self) -> bool {
        self.translations.iter().all(EcoString::is_empty)
    }

    /// Whether a translator wrote anything in it.
    fn holds_work(&self) -> bool {
        !self.is_blank() || !self.comments.is_empty()
    }

    /// Takes in a second entry for the same text. gettext allows only one, so a translation that gives way is
    /// kept as a comment.
    fn absorb(&mut self, mut other: Self) {
        let rank = |entry: &Self| (!entry.obsolete, !entry.is_blank(), !entry.is_fuzzy());
        if rank(&other) > rank(self) {
            std::mem::swap(self, &mut other);
        }
        self.comments.append(&mut other.comments);
        if other.translations != self.translations {
            let lines = other.translations.iter().flat_map(|translation| translation.lines());
            self.comments.extend(lines.map(|line| ecow::eco_format!(" Also translated as: {line}")));
        }
    }
}

impl PoFile {
    /// The translations that play uses: not the blank, fuzzy and obsolete ones.
    pub fn to_catalog(&self, locale: Locale) -> Catalog {
        let mut catalog = Catalog::new(locale);
        self.add_to(&mut catalog);
        catalog
    }

    pub(crate) fn add_to(&self, catalog: &mut Catalog) {
        catalog.reserve(self.entries.len());
        for entry in &self.entries {
            if entry.status() == PoStatus::Translated
                && let Some(translation) = entry.translations.first()
            {
                catalog.insert(entry.key.context.as_deref(), entry.key.text.clone(), translation.clone());
            }
        }
    }

    /// Sets the header apart and joins repeated entries, which merging two branches of a file tends to leave.
    fn assemble(source: &Source, mut entries: Vec<PoEntry>) -> Result<Self, Diagnostic> {
        let mut firsts = HashMap::with_capacity(entries.len());
        // For each entry, the position of the first with its key.
        let mut first_of = Vec::with_capacity(entries.len());
        for (position, entry) in entries.iter().enumerate() {
            first_of.push(*firsts.entry(entry.key.identity()).or_insert(position));
        }
        let header_at = firsts.get(&(None, "")).copied();

        for (position, &first) in first_of.iter().enumerate() {
            if first == position {
                continue;
            }
            let repeat = std::mem::take(&mut entries[position]);
            let first = &mut entries[first];
            let both_play = [&*first, &repeat].iter().all(|it| it.status() == PoStatus::Translated);
            if both_play && first.translations != repeat.translations {
                let message = "this text has two different translations";
                return Err(Diagnostic::error("catalog", source, repeat.text_span, message)
                    .related(source, first.text_span, "the first is here")
                    .help("delete one, or give one a `msgctxt` that names its node"));
            }
            first.absorb(repeat);
        }

        let header = header_at.map(|at| std::mem::take(&mut entries[at])).unwrap_or_default();
        let mut position = 0;
        entries.retain(|_| {
            let stays = first_of[position] == position && Some(position) != header_at;
            position += 1;
            stays
        });
        Ok(Self { header, entries, trailer: Vec::new() })
    }
}
