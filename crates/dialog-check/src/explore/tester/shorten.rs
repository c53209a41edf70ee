//! Makes a route short, by leaving out the answers that it does not need.

use dialog_core::program::OpId;

use super::{
    habit::Habit,
    plan::Answer,
    player::Player,
    playthrough::{End, Playthrough},
};
use crate::explore::{budget::Budget, findings::ErrorKey};

/// How many playthroughs are spent on one route.
const TRIES: usize = 2_000;

/// An ending or an error, which a route has to keep leading to.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Destination {
    Ending(OpId),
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
        let mut shorter = try_plan(player, &without, plan.len(), to, budget);
        // A lever that is pulled twice is as it was.
        if let (None, 1, Some(twin)) =
            (&shorter, length, without.iter().rposition(|answer| *answer == plan[start]))
        {
            without.remove(twin);
            shorter = try_plan(player, &without, plan.len(), to, budget);
        }
        match shorter {
            Some(played) => {
                plan.clone_from(&played.answers);
                shortest = Some(played);
                has_shrunk = true;
            }
            None => start += length,
        }
    }
    shortest
}

/// Plays a plan, and gives the playthrough if it gets there with fewer answers than `to_beat`.
fn try_plan(
    player: &mut Player,
    plan: &[Answer],
    to_beat: usize,
    to: &Destination,
    budget: Budget,
) -> Option<Playthrough> {
    let played = player.play(plan, Habit::LEAVING, to_beat, budget);
    (played.answers.len() < to_beat && Destination::of(&played.end).as_ref() == Some(to)).then_some(played)
}
