//! A play-tester that needs no scripts: it plays every route through the real runner.
//!
//! ```
//! use dialog_check::explore::Explorer;
//! use dialog_core::{Declarations, parse_twee};
//!
//! let script = ":: Start\n[[Cell]] [[Free]]\n:: Cell\n[[Wait->Cell]]\n:: Free\nOut.";
//! let report = Explorer::new(parse_twee(script).compile(&Declarations::default())?).run();
//! assert!(report.is_complete());
//! assert_eq!(report.endings[0].node, "Free");
//! assert_eq!(report.traps[0].place.node, "Cell");
//! assert_eq!(report.traps[0].route.arguments(), ["--choose", "1"]);
//! # Ok::<(), dialog_core::Diagnostics>(())
//! ```
//!
//! It has four ways of finding out, since no one of them suits every story.
//!
//! | Module | Does | Settles |
//! | --- | --- | --- |
//! | `search` | Plays every option and draw, and merges the states that `analysis` says play alike | Everything, unless there are too many states |
//! | `tester` | Plays whole playthroughs, and aims them at the `goals` that are left | What can be reached |
//! | `ranges` | Follows the least and the most of each value | What cannot |
//! | `proof` | Searches a looser story, in which a coin decides what could not be followed | What cannot, and traps |
//!
//! All that is reported as reached has happened in the runner. `run` shares the work between two threads.

mod analysis;
mod budget;
mod findings;
mod goals;
mod loosen;
mod proof;
mod ranges;
mod report;
mod route;
mod run;
mod samples;
mod search;
mod starts;
mod summary;
mod term;
mod tester;
mod traps;
mod values;

use std::{sync::Arc, time::Duration};

use dialog_core::{Program, program::NodeId};

pub use self::{
    report::{Coverage, Ending, Gap, PlayError, Progress, Report, Trap, Unreached},
    route::Route,
};
use self::{run::Run, starts::Starts};

/// Plays a story in every way that it can within a budget.
#[derive(Clone, Debug)]
#[must_use]
pub struct Explorer {
    program: Arc<Program>,
    starts: Starts,
    time: Duration,
    bytes: usize,
    states: usize,
    playthroughs: usize,
}

impl Explorer {
    /// How long it takes at most, unless told otherwise.
    pub const TIME: Duration = Duration::from_secs(20);
    /// How many bytes it takes at most, unless told otherwise.
    pub const MEMORY: usize = 1 << 30;

    /// An explorer that begins where the story does, and at each node that the game starts by name.
    pub fn new(program: impl Into<Arc<Program>>) -> Self {
        let program: Arc<Program> = program.into();
        let starts = Starts::of(&program);
        Self {
            program,
            starts,
            time: Self::TIME,
            bytes: Self::MEMORY,
            states: usize::MAX,
            playthroughs: usize::MAX,
        }
    }

    /// Begins at this node alone.
    pub fn start(self, node: NodeId) -> Self {
        Self { starts: Starts::only(node), ..self }
    }

    /// Stops after about this long.
    pub fn time(self, time: Duration) -> Self {
        // A century is as good as for ever, and no clock overflows on it.
        Self { time: time.min(Duration::from_secs(100 * 365 * 24 * 3600)), ..self }
    }

    /// Keeps the process from growing by more than this many bytes, as the system measures it.
    pub fn memory(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    /// Searches no more states than this, and plays no more whole playthroughs. Unlike time, that is the same amount
    /// of work on any machine, which suits a test.
    pub fn effort(self, states: usize, playthroughs: usize) -> Self {
        Self { states, playthroughs, ..self }
    }

    /// Plays the story.
    pub fn run(&self) -> Report {
        self.run_with(|_| {})
    }

    /// As [`run`](Self::run), and calls `progress` often.
    pub fn run_with(&self, mut progress: impl FnMut(Progress)) -> Report {
        Run::new(self).finish(&mut progress)
    }
}
