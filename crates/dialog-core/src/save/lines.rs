//! The saved form of a kept line.

use std::sync::Arc;

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::{Save, fit::Fitting, fitter::Fate, links::SavedOffer, memory::Recorder, position::Position};
use crate::{
    names::NameKind,
    program::{
        OpId, Program,
        fingerprint::{Hasher, Kind},
    },
    run::{
        Kept, KeptLine, Line, Runner,
        fragment::{Fragment, Frozen, Joined},
        state::Offer,
    },
    text::{Edges, StyledText},
};

/// A [`KeptLine`] in a form that outlives edits: a line that is no longer in the story reads as it last did.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedLine {
    // These two are its first fragment. Version 1 had no others, and stores fields by position.
    identity: Option<SavedOffer>,
    drawn: Arc<Frozen>,
    /// The fragments that are joined to it, each with whether a space stands before it.
    joined: Vec<(SavedFragment, bool)>,
    /// Where line breaks split it: how many rows it has, and which of them this is.
    rows: (u32, u32),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SavedFragment {
    identity: Option<SavedOffer>,
    drawn: Arc<Frozen>,
}

impl SavedLine {
    fn new(mut fragments: impl Iterator<Item = (SavedFragment, bool)>) -> Self {
        let (SavedFragment { identity, drawn }, _) = fragments.next().unwrap_or_default();
        Self { identity, drawn, joined: fragments.collect(), rows: (0, 0) }
    }

    fn fragments(&self) -> impl Iterator<Item = (SavedFragment, bool)> {
        let first = SavedFragment { identity: self.identity.clone(), drawn: self.drawn.clone() };
        std::iter::once((first, false)).chain(self.joined.iter().cloned())
    }
}

impl Runner {
    /// The saved form of a line kept from this program.
    pub fn save_line(&self, line: &KeptLine) -> SavedLine {
        match &line.kept {
            _ if !self.owns(line) => SavedLine::default(),
            Kept::One(fragment) => SavedLine::new(std::iter::once((self.save_fragment(fragment), false))),
            Kept::Joined(joined) => {
                SavedLine { rows: (joined.rows, joined.row), ..self.save_fragments(&joined.fragments) }
            }
        }
    }

    /// Finds a saved line in this program.
    pub fn restore_line(&self, saved: &SavedLine) -> KeptLine {
        self.keep_fragments(
            saved.fragments().map(|(saved, has_space)| (self.restore_fragment(&saved), has_space)).collect(),
            saved.rows,
        )
    }

    /// Finds one of the lines that were given to [`save_showing`](Self::save_showing), in today's words. Call it
    /// after the save is restored: a rewording that shows other values takes them from the game as it is now.
    pub fn restore_shown_line(&self, save: &Save, saved: &SavedLine) -> KeptLine {
        self.keep_fragments(self.restore_shown_fragments(save, saved), saved.rows)
    }

    pub(super) fn save_fragments(&self, fragments: &[(Fragment, bool)]) -> SavedLine {
        SavedLine::new(
            fragments.iter().map(|(fragment, has_space)| (self.save_fragment(fragment), *has_space)),
        )
    }

    pub(super) fn restore_shown_fragments(&self, save: &Save, saved: &SavedLine) -> Vec<(Fragment, bool)> {
        let mut fragments = Vec::new();
        for (saved, has_space) in saved.fragments() {
            let fragment = match self.find_shown(save, &saved) {
                Some(found) => found,
                None => self.restore_fragment(&save.renamed_fragment(&self.program, saved)),
            };
            fragments.push((fragment, has_space));
        }
        fragments
    }

    fn keep_fragments(&self, mut fragments: Vec<(Fragment, bool)>, (rows, row): (u32, u32)) -> KeptLine {
        let is_alone = fragments.len() == 1 && rows == 0;
        let kept = match fragments.pop_if(|_| is_alone) {
            Some((only, _)) => Kept::One(only),
            None => Kept::Joined(Arc::new(Joined { fragments, rows, row, ..Joined::default() })),
        };
        KeptLine { kept, program: self.program.id() }
    }

    fn save_fragment(&self, fragment: &Fragment) -> SavedFragment {
        let (op, args) = match fragment {
            Fragment::Frozen(drawn) => return SavedFragment { identity: None, drawn: drawn.clone() },
            Fragment::Live(op, args) => (*op, args.clone()),
        };
        let line = Line::of(self, fragment);
        let drawn = Frozen {
            speaker: line.speaker().map(Into::into),
            name: line.name().as_deref().map(Into::into),
            color: line.color(),
            voice: line.voice().map(Into::into),
            text: line.styled(),
            tags: line.tags().into_iter().map(Into::into).collect(),
            edges: if self.program.tables.has_glue { line.edges() } else { Edges::default() },
        };
        let identity =
            SavedOffer::new(&self.program, &Offer { op, args, enabled: true, kept: Default::default() });
        SavedFragment { identity: Some(identity), drawn: Arc::new(drawn) }
    }

    fn restore_fragment(&self, saved: &SavedFragment) -> Fragment {
        let program = &*self.program;
        if let Some(identity) = &saved.identity {
            let at_home = program.node(&identity.node).and_then(|node| identity.find_in(program, node));
            // The same words from another mouth are not the line that the player read.
            if let Some(op) = at_home.or_else(|| identity.find_anywhere(program))
                && let found = Fragment::Live(op, identity.args())
                && Line::of(self, &found).speaker() == saved.drawn.speaker.as_deref()
            {
                return found;
            }
        }
        let mut drawn = saved.drawn.clone();
        if !drawn.text.is_sound() {
            Arc::make_mut(&mut drawn).text = StyledText::plain(&saved.drawn.text.text);
        }
        Fragment::Frozen(drawn)
    }

    fn find_shown(&self, save: &Save, saved: &SavedFragment) -> Option<Fragment> {
        let program = &*self.program;
        let identity = saved.identity.as_ref()?;
        let is_its_place =
            |position: &Position| position.node == identity.node && position.place == identity.place;
        let shown = save.shown.iter().find(|shown| is_its_place(&shown.position))?;
        let landing = Fitting::of_save(save, program).landing(&shown.position)?;
        if landing.fate == Fate::Gone {
            return None;
        }
        if values_of(program, landing.op)? == shown.values {
            return Some(Fragment::Live(landing.op, identity.args()));
        }
        let mut scratch = self.clone();
        let args = scratch.machine(&mut ()).line_values(program.op(landing.op)).ok()??;
        Some(Fragment::Live(landing.op, args))
    }
}

impl Save {
    /// A line that was stored with this save, with the names that `program` has for its node, speaker and voice.
    /// See [`name_in`](Self::name_in).
    pub fn renamed_line(&self, program: &Program, line: &SavedLine) -> SavedLine {
        let fragments =
            line.fragments().map(|(saved, has_space)| (self.renamed_fragment(program, saved), has_space));
        SavedLine { rows: line.rows, ..SavedLine::new(fragments) }
    }

    fn renamed_fragment(&self, program: &Program, mut saved: SavedFragment) -> SavedFragment {
        if let Some(identity) = &mut saved.identity {
            identity.node = self.name_in(program, NameKind::Node, &identity.node).into();
        }
        let rename =
            |kind, name: &Option<EcoString>| Some(self.name_in(program, kind, name.as_ref()?).into());
        let speaker = rename(NameKind::Speaker, &saved.drawn.speaker);
        let voice = rename(NameKind::Asset, &saved.drawn.voice);
        if speaker != saved.drawn.speaker || voice != saved.drawn.voice {
            let drawn = Arc::make_mut(&mut saved.drawn);
            drawn.speaker = speaker;
            drawn.voice = voice;
        }
        saved
    }
}

/// Where a fragment that was still on screen stands.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct ShownLine {
    position: Position,
    /// See [`values_of`].
    values: u32,
}

impl ShownLine {
    pub(super) fn new(recorder: &mut Recorder<'_>, op: OpId) -> Option<Self> {
        let values = values_of(recorder.program, op)?;
        Some(Self { position: Position::new(recorder, op, true), values })
    }
}

/// A hash of which values the line at an op shows, that of its name plate included.
fn values_of(program: &Program, op: OpId) -> Option<u32> {
    let tables = &program.tables;
    let text = program.text_of(op).filter(|_| program.op(op).is_line())?;
    let name_plate = program.op(op).operands().speaker.and_then(|speaker| program.speaker_variable(speaker));
    let mut hasher = Hasher::default();
    for arg in tables.details(text).args.of(&tables.args) {
        hasher.text(tables.str(arg.name));
    }
    for name in program.grammar_names() {
        hasher.text(&name);
    }
    hasher.text(name_plate.map_or("", |variable| program.variable_info(variable).name));
    Some(hasher.finish(Kind::Line))
}
