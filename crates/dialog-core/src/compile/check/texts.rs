//! Which texts a value can be. This is followed only in a story that computes the names of nodes.

use std::{collections::BTreeSet, rc::Rc};

use ecow::{EcoString, eco_format};

use crate::program::NodeId;

/// With more joined texts than this, only how they start is kept.
const MOST_JOINED: usize = 256;
/// How many bytes of a joined text are kept.
const LONGEST: usize = 200;

/// Some of the texts that a value can be.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(in crate::compile) enum Candidate {
    /// One that is written in the story.
    Written(EcoString),
    /// One that is put together from such.
    Joined(EcoString),
    /// Any that starts so.
    Starting(EcoString),
    /// What `passage()` gives in a node.
    Passage(NodeId),
    /// What `previous()` gives in a node.
    Previous(NodeId),
}

impl Candidate {
    fn exactly(&self) -> Option<&str> {
        if let Self::Written(text) | Self::Joined(text) = self { Some(text) } else { None }
    }

    fn start(&self) -> &str {
        if let Self::Starting(start) = self { start } else { self.exactly().unwrap_or_default() }
    }
}

/// The texts that a value can be. With no set, that is any.
#[derive(Clone, Debug, Default)]
pub(super) struct Texts(Option<Rc<BTreeSet<Candidate>>>);

impl Texts {
    pub(super) const ANY: Self = Self(None);

    pub(super) fn among(candidates: impl IntoIterator<Item = Candidate>) -> Self {
        Self(Some(Rc::new(candidates.into_iter().collect())))
    }

    /// Only the empty text, which anything holds until it is set.
    pub(super) fn blank() -> Self {
        Self::among([Candidate::Joined(EcoString::new())])
    }

    pub(super) fn is_any(&self) -> bool {
        self.0.is_none()
    }

    pub(super) fn candidates(&self) -> Vec<Candidate> {
        match &self.0 {
            Some(set) => set.iter().cloned().collect(),
            None => vec![Candidate::Starting(EcoString::new())],
        }
    }

    /// Adds others, and says whether any was new.
    pub(super) fn absorb(&mut self, other: &Self) -> bool {
        let Some(own) = &mut self.0 else { return false };
        let Some(other) = &other.0 else {
            *self = Self::ANY;
            return true;
        };
        if other.is_subset(own) {
            return false;
        }
        Rc::make_mut(own).extend(other.iter().cloned());
        true
    }

    /// Those that one of these followed by one of `next` can be.
    pub(super) fn followed_by(&self, next: &Self) -> Self {
        let Some(own) = &self.0 else { return Self::ANY };
        let next = next.candidates();
        let is_too_many = own.len() * next.len() > MOST_JOINED;
        let mut joined = BTreeSet::new();
        for first in own.iter() {
            let Some(text) = first.exactly().filter(|text| !is_too_many && text.len() < LONGEST) else {
                joined.insert(Candidate::Starting(first.start().into()));
                continue;
            };
            for second in &next {
                let both = eco_format!("{text}{}", second.start());
                joined.insert(if second.exactly().is_some() {
                    Candidate::Joined(both)
                } else {
                    Candidate::Starting(both)
                });
            }
        }
        Self::among(joined)
    }
}
