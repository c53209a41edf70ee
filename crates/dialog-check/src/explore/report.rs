//! What the play-tester found.

use dialog_core::{
    RunError,
    program::{OpId, Place},
};

use super::route::Route;

/// The findings of an [`Explorer`](super::Explorer).
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Report {
    /// How many different states were found.
    pub states: usize,
    /// How many whole playthroughs were played beside those. A complete report counts none.
    pub playthroughs: usize,
    /// Why some plays were left untried. With none, the report is [complete](Self::is_complete).
    pub gaps: Vec<Gap>,
    /// Each place at which the story can end, in the order of the scripts.
    pub endings: Vec<Ending>,
    /// Each line and option that no play reached, in the order of the scripts.
    pub unreached: Vec<Unreached>,
    /// Each run-time error, once for each place.
    pub errors: Vec<PlayError>,
    /// Each loop that play can enter and never leave.
    pub traps: Vec<Trap>,
    /// The lines and prompts that were shown. Each fragment of a joined line counts as one.
    pub lines: Coverage,
    /// The options and links that could be picked.
    pub options: Coverage,
    /// The nodes that were entered.
    pub nodes: Coverage,
}

impl Report {
    /// Whether every possible play is accounted for, so that there is no other ending, error or trap.
    pub fn is_complete(&self) -> bool {
        self.gaps.is_empty()
    }

    /// Whether there is an error, a trap, a line or option that is proven out of reach, or no ending.
    pub fn has_faults(&self) -> bool {
        let has_unreachable = self.unreached.iter().any(|it| it.is_proven);
        self.endings.is_empty() || !self.errors.is_empty() || !self.traps.is_empty() || has_unreachable
    }
}

/// A reason why some plays were left untried.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Gap {
    /// The time ran out.
    #[error("the time ran out")]
    Time,
    /// The memory ran out.
    #[error("the memory ran out")]
    Memory,
    /// The search was given up, since it kept finding more states than it played on from.
    #[error("there are too many routes to play them all")]
    TooMany,
    /// The host or the player's typing decides something here.
    #[error("{0}: the game or the player's typing decides this, so only samples were tried")]
    Unknown(Place),
    /// A draw here has too many outcomes.
    #[error("{0}: chance has too many outcomes here, so only samples were tried")]
    Draw(Place),
    /// A number, a text or a silent loop outgrew the runner's limits here, which another route may not.
    #[error("{0}: play that gets past this error by another route was not followed")]
    Limit(Place),
    /// What is decided here can depend on which conversations the game has run before.
    #[error("{0}: an earlier conversation can change this, and each was played only as the first")]
    Order(Place),
    /// A value, named as scripts name it, goes on changing in a loop.
    #[error("`{0}` keeps taking new values, so it was followed only so far")]
    Endless(String),
    /// So does a value that scripts have no name for.
    #[error("a count that the story keeps for itself, as of each line in a group, was followed only so far")]
    EndlessUnnamed,
}

/// A place at which the story ends: an `end`, or the end of a node.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ending {
    /// The name of its node.
    pub node: String,
    /// Where it is written. The end of a node stands at its last line.
    pub place: Place,
    /// A way there.
    pub route: Route,
}

/// A line that was never shown, or an option that could never be picked.
#[derive(Clone, Debug)]
pub struct Unreached {
    /// Its op, from which the program gives its text and place.
    pub op: OpId,
    /// Whether it is an option or link, rather than a line or prompt.
    pub is_option: bool,
    /// True only if no play can reach it. Otherwise it is undecided.
    pub is_proven: bool,
}

/// A run-time error that some play meets.
#[derive(Clone, Debug)]
pub struct PlayError {
    /// What went wrong, and where.
    pub error: RunError,
    /// A way there.
    pub route: Route,
}

/// A state from which no ending can be reached.
#[derive(Clone, Debug)]
pub struct Trap {
    /// The menu or line at which the route stops.
    pub place: Place,
    /// A way there.
    pub route: Route,
}

/// How many of something play reached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Coverage {
    /// How many it reached.
    pub reached: usize,
    /// How many the story has.
    pub total: usize,
}

impl Coverage {
    pub(super) fn count(&mut self, is_reached: bool) {
        self.reached += usize::from(is_reached);
        self.total += 1;
    }
}

/// How far a run has come.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Progress {
    /// How many different states have been found.
    pub states: usize,
    /// How many lines and options have been reached.
    pub reached: usize,
    /// How many have been neither reached nor proven out of reach.
    pub undecided: usize,
    /// How many whole playthroughs have been played.
    pub playthroughs: usize,
    /// How many endings have been found.
    pub endings: usize,
    /// How many run-time errors have been.
    pub errors: usize,
    /// Whether the search of states is over, and proofs are being sought for what it left undecided.
    pub is_proving: bool,
}
