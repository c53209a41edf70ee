//! Checks a game's catalogs against its story, and every language's text against its fonts and box.

mod catalogs;
mod full_screen;
mod layout;
mod markup;
mod tally;

use std::collections::HashSet;

use dialog_core::{
    Diagnostic, Diagnostics, Game, Language, Locale,
    messages::{Message, MessageKind},
    po::PoStatus,
};

pub use self::layout::{Measure, Overflow};
use self::{
    catalogs::{Catalogs, FileEntry},
    full_screen::FullScreenLines,
    layout::Layout,
    tally::{Spot, Tally},
};

/// Finds missing, fuzzy, stale and faulty translations of `messages`, which are the game's
/// [`Project::messages`](dialog_core::Project::messages). With a [`Measure`], it also finds characters that no
/// font has and lines that overflow, in the source language too.
///
/// What a language has many of, such as gaps, makes one finding.
pub fn check_translations(
    game: &Game,
    messages: &[Message<'_>],
    mut measure: Option<&mut dyn Measure>,
) -> Diagnostics {
    let mut found = Diagnostics::default();
    let catalogs = Catalogs::read(&**game.files(), &mut found);
    let source_locale = game.program().language();
    let full_screen = FullScreenLines::new(game.program());
    let mut layouts = vec![check_source(game, messages, &full_screen, &mut found)];
    for locale in catalogs.locales() {
        // A catalog for the source language, or for a variety of it, holds only what is to differ.
        let is_partial = locale.fallbacks().any(|wider| wider == *source_locale);
        let mut review = Review::new(game, &catalogs, Layout::new(locale, &full_screen), locale);
        for message in messages {
            review.message(message, is_partial, &mut found);
        }
        layouts.push(review.finish(&mut found));
    }
    if let Some(measure) = &mut measure {
        for layout in layouts {
            layout.check(*measure, &mut found);
        }
    }
    found
}

fn check_source<'a>(
    game: &Game,
    messages: &'a [Message<'_>],
    full_screen: &'a FullScreenLines<'a>,
    found: &mut Diagnostics,
) -> Layout<'a> {
    let language = Language::from(game.program().language().clone());
    let mut layout = Layout::new(language.locale(), full_screen);
    for message in messages {
        let outline = message.outline(&message.text.key, &language, game.program());
        if let Some(spot) = Spot::of(message)
            && let Ok(outline) = outline
        {
            found.extend(markup::missing_forms(&outline, language.locale(), spot));
            layout.add(message, outline, spot);
        }
    }
    layout
}

/// The check of one language.
struct Review<'a> {
    game: &'a Game,
    catalogs: &'a Catalogs,
    language: Language,
    /// The locale and each wider one.
    chain: Vec<Locale>,
    /// The entries that play can look up.
    current: HashSet<(Option<&'a str>, &'a str)>,
    /// The translations that have been looked at, and the texts that have been found to have none.
    seen: HashSet<(Option<&'a str>, &'a str, PoStatus)>,
    missing: Tally<'a>,
    fuzzy: Tally<'a>,
    layout: Layout<'a>,
}

impl<'a> Review<'a> {
    fn new(game: &'a Game, catalogs: &'a Catalogs, layout: Layout<'a>, locale: &Locale) -> Self {
        Self {
            game,
            catalogs,
            language: locale.clone().into(),
            chain: locale.fallbacks().collect(),
            current: HashSet::new(),
            seen: HashSet::new(),
            missing: Tally::default(),
            fuzzy: Tally::default(),
            layout,
        }
    }

    fn message(&mut self, message: &'a Message<'_>, is_partial: bool, found: &mut Diagnostics) {
        let locale = self.language.locale();
        let key = message.text.key.as_str();
        self.current.extend(message.contexts().map(|context| (context, key)));
        let own: Vec<_> = self.catalogs.entries_for(locale, message).collect();
        let with_status = |status| own.iter().copied().find(|listed| listed.entry.status() == status);

        if let Some(listed) = with_status(PoStatus::Fuzzy)
            && self.seen.insert((listed.entry.key.context.as_deref(), key, PoStatus::Fuzzy))
        {
            self.fuzzy.add(listed.translation_spot(), "needs review");
        }
        if let Some(listed) = with_status(PoStatus::Translated) {
            if self.seen.insert((listed.entry.key.context.as_deref(), key, PoStatus::Translated)) {
                self.translation(message, listed.entry.translation(), listed.translation_spot(), found);
            }
        } else if let Some(inline) = message.inline_translation(locale) {
            if let Some(spot) = Spot::of(message) {
                self.translation(message, inline, spot, found);
            }
        } else if !is_partial
            && with_status(PoStatus::Fuzzy).is_none()
            && !self.is_covered(message)
            && self.seen.insert((message.text.id(), key, PoStatus::Untranslated))
        {
            match (own.last().map(FileEntry::text_spot), Spot::of(message)) {
                (Some(blank), _) => self.missing.add(blank, "not translated"),
                // An id on a name plate is often right in every language, so only a blank entry asks for one.
                (None, Some(spot)) if message.kind != MessageKind::Speaker => {
                    self.missing.add(spot, "not in the catalog");
                }
                (None, _) => {}
            }
        }
    }

    /// Whether a wider language has a translation for play to fall back on.
    fn is_covered(&self, message: &Message<'_>) -> bool {
        self.chain.iter().skip(1).any(|wider| {
            message.inline_translation(wider).is_some()
                || self
                    .catalogs
                    .entries_for(wider, message)
                    .any(|it| it.entry.status() == PoStatus::Translated)
        })
    }

    fn translation(&mut self, message: &Message<'_>, wording: &str, spot: Spot<'a>, found: &mut Diagnostics) {
        let outline_of = |wording| message.outline(wording, &self.language, self.game.program());
        let cite = |finding: Diagnostic| match Spot::of(message) {
            Some(source) => finding.related(source.source, source.span, "the source text"),
            None => finding,
        };
        match outline_of(wording) {
            Err(fault) => found.push(cite(markup::invalid(&fault, spot))),
            Ok(outline) => {
                if let Ok(source) = outline_of(&message.text.key) {
                    found.extend(markup::differences(&source, &outline, spot).into_iter().map(cite));
                }
                found.extend(markup::missing_forms(&outline, self.language.locale(), spot));
                self.layout.add(message, outline, spot);
            }
        }
    }

    fn finish(self, found: &mut Diagnostics) -> Layout<'a> {
        let locale = self.language.locale();
        let mut stale = Tally::default();
        for listed in self.catalogs.entries(locale).filter(|it| it.entry.status() != PoStatus::Obsolete) {
            if !self.current.contains(&listed.entry.key.identity()) {
                let has_text = self.current.contains(&(None, &listed.entry.key.text));
                stale.add(
                    listed.text_spot(),
                    if has_text { "under an id or node that lacks the text" } else { "not in the story" },
                );
            }
        }
        let update = format!("`dlg extract --lang {locale}`");
        let name = self.catalogs.file_name(locale);
        found.extend(self.missing.finding(
            "missing-translation",
            [format!("text is missing from {name}"), format!("texts are missing from {name}")],
            format!("players see the source text; {update} adds a blank entry for each new one"),
        ));
        found.extend(
            self.fuzzy.finding(
                "fuzzy-translation",
                [format!("translation in {name} is fuzzy"), format!("translations in {name} are fuzzy")],
                "players see the source text until a translator removes `fuzzy` (\"Needs work\" in Poedit)"
                    .into(),
            ),
        );
        let why = stale.first_remark();
        found.extend(stale.finding(
            "stale-translation",
            [format!("entry in {name} is stale"), format!("entries in {name} are stale")],
            format!("this is {why}; {update} moves translations to edited lines, and sets the rest aside"),
        ));
        self.layout
    }
}
