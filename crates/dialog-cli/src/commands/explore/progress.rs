//! Says how far the play-tester has come.

use std::time::{Duration, Instant};

use dialog_check::explore::Progress;
use indicatif::ProgressBar;

use crate::output::{self, counted};

/// A run that is over sooner shows nothing.
const QUIET_ON_A_TERMINAL: Duration = Duration::from_millis(100);
const QUIET_IN_A_LOG: Duration = Duration::from_secs(1);

/// On a terminal it keeps one line up to date. In a log it adds a line now and then.
pub(super) struct Meter {
    spinner: ProgressBar,
    began: Instant,
    /// When the log is next written to. Each wait is as long as all before it.
    next_note: Duration,
}

impl Meter {
    pub(super) fn new() -> Self {
        Self { spinner: ProgressBar::new_spinner(), began: Instant::now(), next_note: QUIET_IN_A_LOG }
    }

    pub(super) fn show(&mut self, progress: Progress) {
        let elapsed = self.began.elapsed();
        if !self.spinner.is_hidden() && elapsed > QUIET_ON_A_TERMINAL {
            self.spinner.set_message(format!("{:.1} s: {}", elapsed.as_secs_f64(), summary(progress)));
            self.spinner.tick();
        } else if self.spinner.is_hidden() && elapsed > self.next_note {
            output::note(format_args!("after {} s: {}", elapsed.as_secs(), summary(progress)));
            self.next_note *= 2;
        }
    }

    pub(super) fn finish(self) {
        self.spinner.finish_and_clear();
    }
}

fn summary(progress: Progress) -> String {
    let endings = counted(progress.endings, "ending");
    let errors = counted(progress.errors, "error");
    let Progress { reached, undecided, .. } = progress;
    format!("{endings}, {errors}; {reached} lines and options reached, {undecided} undecided")
}
