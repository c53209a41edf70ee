//! Makes a route short, by leaving out the answers that it does not need.

use super::{
    habit::Habit,
    plan::Answer,
    player::{End, Player, Playthrough},
};
use crate::explore::{budget::Budget, findings::ErrorKey};

/// How many playthroughs are spent on one route.
const TRIES: usize = 600;

/// An ending or an error, which a route has to keep leading to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    Ending(dialog_core::program::OpId),
    Error(ErrorKey),
}

impl Destination {
    pub(super) fn of(end: &End) -> Option<Self> {
        match end {
            End::Ended(op) => Some(Self::Ending(*op)),
            End::Failed(error) => Some(Self::Error(ErrorKey::of(error))),
            End::Circling(_) | End::Paused(_) | End::OutOfBudget => None,
        }
    }
}

/// Tries a plan without its halves, then without its quarters, and so on down to single answers. It gives the shortest
/// playthrough that still got there, if any was shorter.
pub(super) fn shorten(
    player: &mut Player,
    mut plan: Vec<Answer>,
    to: &Destination,
    mut budget: Budget,
) -> Option<Playthrough> {
    let mut shortest = None;
    let mut length = plan.len().div_ceil(2);
    let mut start = 0;
    let mut has_shrunk = false;
    for _ in 0..TRIES {
        if start >= plan.len() {
            if length <= 1 && !has_shrunk {
                break;
            }
            length = length.div_ceil(2);
            start = 0;
            has_shrunk = false;
        }
        if plan.is_empty() || budget.spent(0).is_some() {
            break;
        }
        let mut without = plan.clone();
        without.drain(start..(start + length).min(plan.len()));
        let played = player.play(&without, Habit::LEAVING, plan.len(), budget);
        if played.answers.len() < plan.len() && Destination::of(&played.end).as_ref() == Some(to) {
            plan.clone_from(&played.answers);
            shortest = Some(played);
            has_shrunk = true;
        } else {
            start += length;
        }
    }
    shortest
}
