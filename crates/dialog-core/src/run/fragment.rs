//! What a line is made of, before it is drawn.

use std::sync::Arc;

use ecow::{EcoString, EcoVec};
use serde::{Deserialize, Serialize};

use crate::{
    program::{OpId, Program},
    story::Glue,
    text::{Color, Edges, Seam, StyledText},
    value::Value,
};

/// One text of a story with its values. Most lines are one fragment.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Fragment {
    Live(OpId, EcoVec<Value>),
    Frozen(Arc<Frozen>),
}

/// A fragment that is no longer in the story, as it was last drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Frozen {
    pub speaker: Option<EcoString>,
    pub name: Option<EcoString>,
    pub color: Option<Color>,
    pub voice: Option<EcoString>,
    pub text: StyledText,
    pub edges: Edges,
    pub tags: Vec<EcoString>,
}

/// Fragments that glue has joined into one line.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Joined {
    /// Each with whether a space stands before it. There is at least one.
    pub fragments: Vec<(Fragment, bool)>,
    /// The glue that has been met since the last of them.
    pub glue: Option<Glue>,
    /// The joints that have been met since then.
    pub seam: Seam,
    /// How many lines the breaks in its values make of it, once it is on screen. It is 0 if they have none.
    pub rows: u32,
    /// Which of those is on screen.
    pub row: u32,
}

impl Fragment {
    #[inline]
    pub(crate) fn op(&self) -> Option<OpId> {
        if let Self::Live(op, _) = self { Some(*op) } else { None }
    }

    pub(crate) fn speaker<'a>(&'a self, program: &'a Program) -> Option<&'a str> {
        match self {
            Self::Live(op, _) => program.speaker_of(*op),
            Self::Frozen(frozen) => frozen.speaker.as_deref(),
        }
    }
}

impl Joined {
    /// Who says it: the speaker of any of its fragments.
    #[cold]
    pub(super) fn speaker<'a>(&'a self, program: &'a Program) -> Option<&'a str> {
        self.fragments.iter().find_map(|(fragment, _)| fragment.speaker(program))
    }

    pub(crate) fn push(&mut self, fragment: Fragment) {
        let has_space = self.glue.take().is_some_and(|glue| glue.space) || self.seam.has_space;
        self.seam = Seam::default();
        self.fragments.push((fragment, has_space));
    }

    pub(super) fn add_glue(&mut self, more: Glue) {
        let glue = self.glue.get_or_insert_default();
        glue.space |= more.space;
        glue.resumes |= more.resumes;
    }

    /// Whether anything since its last fragment would join another to it.
    pub(super) fn is_open(&self) -> bool {
        self.glue.is_some() || self.seam.joins()
    }

    /// Whether the line at an op would be a part of this one.
    pub(super) fn takes(&self, program: &Program, line: OpId) -> bool {
        if self.seam.joins() {
            let speakers = self.speaker(program).zip(program.speaker_of(line));
            return speakers.is_none_or(|(own, next)| own == next);
        }
        let Some(glue) = self.glue else { return false };
        let last = self.fragments.last().and_then(|(fragment, _)| fragment.speaker(program));
        glue.joins(self.speaker(program), last, program.speaker_of(line))
    }
}
