//! Turns the timers of a passage into waits.
//!
//! In Twine they all run from the moment that the passage is shown. Here play waits for each in turn, so after a timer
//! of 2 seconds, one of 5 waits for 3.

use crate::{
    number,
    parse::Reporter,
    source::Span,
    story::{Statement, StatementKind, Way},
};

/// Where play stands in time, in seconds from the start of its passage.
#[derive(Clone, Copy, Default)]
pub(super) struct Clock {
    /// When a timer that stands here begins to run.
    start: f64,
    now: f64,
}

impl Clock {
    /// Enters the part of a timer that comes after a delay, and returns the wait before it, if any is left.
    pub(super) fn wait(&mut self, delay: f64, span: Span) -> Option<Statement> {
        self.start = number::add(self.start, delay);
        let seconds = number::subtract(self.start, self.now);
        self.now = self.now.max(self.start);
        // A wait of 0 would be for a click.
        (seconds > 0.0).then(|| StatementKind::command("wait", [seconds.to_string()]).at(span))
    }

    /// Enters an option, whose timers begin when it is picked.
    pub(super) fn restart(&mut self) {
        self.start = self.now;
    }

    /// Leaves a timer that was entered at `before`. The time that it took has passed.
    pub(super) fn leave_timer(&mut self, before: Self) {
        self.start = before.start;
    }
}

/// Whether statements can take play to another passage with no choice of the player's.
pub(super) fn may_jump(statements: &[Statement]) -> bool {
    statements.iter().any(|statement| {
        let mut jumps = statement.kind.way() == Some(Way::Goto);
        if !matches!(statement.kind, StatementKind::Link(_) | StatementKind::Menu { .. }) {
            statement.blocks(|block| jumps |= may_jump(block));
        }
        jumps
    })
}

pub(super) fn report_race(timer: &str, report: &mut Reporter<'_>) {
    let message =
        "this timer would take the player away from a choice, but a menu waits for as long as it takes";
    report.ambiguous(
        timer,
        message,
        "make its jump one more link, or move the other links to the next passage",
    );
}
