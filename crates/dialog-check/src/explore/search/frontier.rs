//! The states that have yet to be played on from, in the order that covers a story soonest.

use std::collections::VecDeque;

use dialog_core::Runner;

use super::{key::Digest, record::StateId};

/// So many states at one op are played breadth first, which gives the shortest routes.
const FIRST_ROUND: u32 = 16;

pub(super) struct Pending {
    pub id: StateId,
    pub runner: Runner,
    pub digest: Digest,
    /// Whether it is before `StoryInit`.
    pub is_new_game: bool,
    /// Whether no new game has yet been begun with its persistent variables.
    pub has_new_persistent: bool,
}

/// Each round takes twice as many states from each op as the one before. So when there are too many states to
/// play them all, the last chapter has had its share.
pub(super) struct Frontier {
    rounds: Vec<VecDeque<Box<Pending>>>,
    /// By place: how many states have arrived there.
    arrivals: Vec<u32>,
}

impl Frontier {
    pub(super) fn new(places: usize) -> Self {
        Self { rounds: (0..u32::BITS).map(|_| VecDeque::new()).collect(), arrivals: vec![0; places] }
    }

    pub(super) fn len(&self) -> usize {
        self.rounds.iter().map(VecDeque::len).sum()
    }

    pub(super) fn push(&mut self, place: usize, pending: Pending) {
        let round = (self.arrivals[place] / FIRST_ROUND + 1).ilog2();
        self.rounds[round as usize].push_back(Box::new(pending));
        self.arrivals[place] += 1;
    }

    pub(super) fn pop(&mut self) -> Option<Box<Pending>> {
        self.rounds.iter_mut().find(|round| !round.is_empty())?.pop_front()
    }
}
