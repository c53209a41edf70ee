//! Brings a PO file up to date with its story.
//!
//! Each text of the story is first given an [`Origin`] among the old entries, by the surest rule that applies.
//! Then the file is laid out in the story's order, and what is left over is set aside as obsolete.

use foldhash::{HashMap, HashSet};

use super::{
    FUZZY, PoEntry, PoFile, PoKey, PoStatus,
    similar::Matcher,
    template::{Wanted, annotate, forget_notes, gather},
};
use crate::{Locale, Message, MessageKind};

/// How alike a new text must be to one that left the story. This is also `msgmerge`'s threshold.
const LIKE_A_REMOVED_TEXT: f64 = 0.6;
/// How alike it must be to one that is still there, as when one of a text's two uses is edited.
const LIKE_A_KEPT_TEXT: f64 = 0.8;

/// Where an entry's translation comes from. A number is the position of an old entry.
#[derive(Clone, Copy, PartialEq)]
enum Origin<'m> {
    /// The entry for this very text.
    Same(usize),
    /// The entry that play has been falling back on, since the line was given an id.
    Inherited(usize),
    /// A translation written beside the text.
    Inline(&'m str),
    /// The entry for an earlier wording, which a translator has to look at.
    Edited(usize),
    Nothing,
}

impl Origin<'_> {
    fn position(self) -> Option<usize> {
        match self {
            Self::Same(at) | Self::Inherited(at) | Self::Edited(at) => Some(at),
            Self::Inline(_) | Self::Nothing => None,
        }
    }
}

impl PoFile {
    /// Makes the entries those of `messages`, keeping all that a translator wrote. An edited text keeps its
    /// translation, marked fuzzy, and a removed one becomes obsolete. A template has no `locale`.
    pub fn update(&mut self, messages: &[Message<'_>], locale: Option<&Locale>) {
        self.complete_header(locale);
        let old = std::mem::take(&mut self.entries);
        let wanted = gather(messages);
        let mut merge = Merge::new(&old, messages, locale);
        let mut origins: Vec<_> = wanted.iter().map(|wanted| merge.sure_origin(wanted)).collect();
        merge.claim(&origins);
        merge.match_identities(&wanted, &mut origins);
        merge.match_wordings(&wanted, &mut origins);
        merge.claim(&origins);
        for (wanted, origin) in wanted.iter().zip(origins) {
            let mut entry = merge.entry(wanted.key(), origin);
            annotate(&mut entry, wanted.uses(), locale);
            self.entries.push(entry);
            merge.add_splits(wanted, origin, &mut self.entries);
        }
        self.entries.extend(merge.leftovers());
    }
}

struct Merge<'m> {
    old: &'m [PoEntry],
    locale: Option<&'m Locale>,
    positions: HashMap<(Option<&'m str>, &'m str), usize>,
    /// The context and text of each entry that the story itself calls for by an id.
    tagged: HashSet<(Option<&'m str>, &'m str)>,
    /// For each old entry, whether play can look it up.
    is_current: Vec<bool>,
    /// For each old entry, whether what it holds lives on in a new one.
    is_claimed: Vec<bool>,
}

impl<'m> Merge<'m> {
    fn new(old: &'m [PoEntry], messages: &'m [Message<'_>], locale: Option<&'m Locale>) -> Self {
        let positions: HashMap<_, _> = old.iter().map(|entry| entry.key.identity()).zip(0..).collect();
        let mut is_current = vec![false; old.len()];
        for message in messages {
            let keys = message.contexts().map(|context| (context, message.text.key.as_str()));
            keys.filter_map(|key| positions.get(&key)).for_each(|&at| is_current[at] = true);
        }
        let tagged = messages.iter().filter_map(|it| Some((Some(it.text.id()?), &*it.text.key))).collect();
        Self { old, locale, positions, tagged, is_current, is_claimed: vec![false; old.len()] }
    }

    fn claim(&mut self, origins: &[Origin<'_>]) {
        origins.iter().filter_map(|origin| origin.position()).for_each(|at| self.is_claimed[at] = true);
    }

    fn sure_origin(&self, wanted: &Wanted<'m, '_>) -> Origin<'m> {
        let (id, text) = wanted.identity();
        let same = self.positions.get(&(id, text)).copied();
        if let Some(at) = same.filter(|&at| self.old[at].holds_work()) {
            return Origin::Same(at);
        }
        let inline = self.locale.and_then(|locale| wanted.inline_translation(locale)).map(Origin::Inline);
        let fallbacks = wanted.first.contexts().filter_map(|context| self.positions.get(&(context, text)));
        let mut in_play =
            fallbacks.filter(|&&at| id.is_some() && self.old[at].status() == PoStatus::Translated);
        in_play
            .next()
            .map(|&at| Origin::Inherited(at))
            .or(inline)
            .or(same.map(Origin::Same))
            .unwrap_or(Origin::Nothing)
    }

    /// The old entries that have a translation to pass on, of those that left the story or those that did not.
    fn donors(&self, have_left: bool) -> impl Iterator<Item = (usize, &'m PoEntry)> {
        self.old.iter().enumerate().filter(move |&(at, entry)| {
            !entry.is_blank() && entry.key.plural.is_none() && self.has_left(at) == have_left
        })
    }

    fn has_left(&self, at: usize) -> bool {
        !self.is_claimed[at] && !self.is_current[at]
    }

    /// Pairs a line that kept its id and changed its text, or kept its text and changed its id.
    fn match_identities(&self, wanted: &[Wanted<'m, '_>], origins: &mut [Origin<'m>]) {
        let (mut by_id, mut by_text) = (HashMap::default(), HashMap::default());
        for (at, entry) in self.donors(true) {
            by_id.entry(entry.key.context.as_deref()).or_insert(at);
            by_text.entry(entry.key.text.as_str()).or_insert(at);
        }
        for (wanted, origin) in wanted.iter().zip(origins).filter(|(it, origin)| is_open(it, **origin)) {
            let (id, text) = wanted.identity();
            let found = id.and_then(|_| by_id.get(&id)).or_else(|| by_text.get(text));
            *origin = found.map_or(Origin::Nothing, |&at| Origin::Edited(at));
        }
    }

    fn match_wordings(&self, wanted: &[Wanted<'m, '_>], origins: &mut [Origin<'m>]) {
        for (have_left, least) in [(true, LIKE_A_REMOVED_TEXT), (false, LIKE_A_KEPT_TEXT)] {
            let texts: HashMap<_, _> = self.donors(have_left).map(|(at, it)| (at, &*it.key.text)).collect();
            let open = wanted.iter().zip(&*origins).filter(|(it, origin)| is_open(it, **origin));
            let matcher = Matcher::new(
                self.donors(have_left).map(|(at, entry)| (at, entry.key.text.as_str())),
                open.map(|(wanted, _)| wanted.identity().1),
            );
            // An edited line most likely stands where it stood: after the same neighbour.
            let mut next = 0;
            for (wanted, origin) in wanted.iter().zip(&mut *origins) {
                if is_open(wanted, *origin) && !texts.is_empty() {
                    let neighbour = texts.get(&next).map(|&text| (next, text));
                    let found = matcher.best(wanted.identity().1, neighbour, least);
                    *origin =
                        found.map_or(Origin::Nothing, |at| Origin::Edited(self.prefer_bare(at, wanted)));
                }
                next = origin.position().map_or(next, |at| at + 1);
            }
        }
    }

    /// Where a translator split the old text by node, the entry for all other nodes is the one to carry over.
    fn prefer_bare(&self, at: usize, wanted: &Wanted<'_, '_>) -> usize {
        let bare = self.positions.get(&(None, self.old[at].key.text.as_str())).copied();
        let can_stand_in = |&bare: &usize| !self.old[bare].is_blank() && self.old[bare].key.plural.is_none();
        bare.filter(|bare| wanted.identity().0.is_none() && can_stand_in(bare)).unwrap_or(at)
    }

    fn entry(&self, key: PoKey, origin: Origin<'_>) -> PoEntry {
        let mut entry = origin.position().map(|at| self.old[at].clone()).unwrap_or_default();
        entry.obsolete = false;
        let was = std::mem::replace(&mut entry.key, key);
        match origin {
            Origin::Same(_) | Origin::Inherited(_) => entry.key.plural = was.plural,
            Origin::Inline(translation) => entry.translations = vec![translation.into()],
            Origin::Edited(_) => {
                // After a second edit, the translation is still that of the first wording.
                entry.previous = entry.previous.take().filter(|_| entry.is_fuzzy()).or(Some(was));
                mark_fuzzy(&mut entry);
            }
            Origin::Nothing => {}
        }
        // `msgfmt` refuses a finished translation that differs from its source in a first or last line break.
        let edges = |text: &str| (text.starts_with('\n'), text.ends_with('\n'));
        if !entry.translation().is_empty() && edges(entry.translation()) != edges(&entry.key.text) {
            mark_fuzzy(&mut entry);
        }
        entry
    }

    /// Adds the entries by which a translator gave this text another translation in one node.
    fn add_splits(&mut self, wanted: &Wanted<'m, '_>, origin: Origin<'_>, entries: &mut Vec<PoEntry>) {
        let (None, text) = wanted.identity() else { return };
        let uses: Vec<_> = wanted.uses().collect();
        let mut done = HashSet::default();
        for uses in uses.chunk_by(|a, b| a.node == b.node) {
            let Some(node) = uses.iter().find_map(|message| message.contexts().next()?) else { continue };
            let same = self.positions.get(&(Some(node), text)).map(|&at| Origin::Same(at));
            let edited = || {
                let Origin::Edited(bare) = origin else { return None };
                let at = *self.positions.get(&(Some(node), self.old[bare].key.text.as_str()))?;
                (self.old[at].key.plural.is_none()).then_some(Origin::Edited(at))
            };
            let Some(origin) = same.or_else(edited) else { continue };
            // A line's id may be spelled like a node's name, and then the entry is that line's.
            if self.tagged.contains(&(Some(node), text)) || !done.insert(node) {
                continue;
            }
            let mut entry = self.entry(PoKey { context: Some(node.into()), ..wanted.key() }, origin);
            annotate(&mut entry, uses.iter().copied(), self.locale);
            entries.push(entry);
            self.claim(&[origin]);
        }
    }

    /// The old entries that nothing took over, unless nobody wrote anything in them.
    fn leftovers(&self) -> impl Iterator<Item = PoEntry> {
        let unclaimed = self.old.iter().zip(&self.is_claimed).filter(|(_, is_claimed)| !**is_claimed);
        unclaimed.filter_map(|(entry, _)| {
            let mut entry = PoEntry { obsolete: true, references: Vec::new(), ..entry.clone() };
            forget_notes(&mut entry);
            entry.holds_work().then_some(entry)
        })
    }
}

/// Whether a text is still looking for an earlier wording. A menu's label is no rewording of a story's line.
fn is_open(wanted: &Wanted<'_, '_>, origin: Origin<'_>) -> bool {
    origin == Origin::Nothing && wanted.first.kind != MessageKind::Interface
}

fn mark_fuzzy(entry: &mut PoEntry) {
    if !entry.is_fuzzy() {
        entry.flags.insert(0, FUZZY.into());
    }
}
