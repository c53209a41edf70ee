//! Turns the timers of a passage into waits.
//!
//! In Twine they all run from the moment that the passage is shown. Here play waits for each in turn, so after a timer
//! of 2 seconds, one of 5 waits for 3.

use foldhash::HashMap;

use crate::{
    number,
    parse::Reporter,
    source::Span,
    story::{ExprKind, Statement, StatementKind, Variable, Way},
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

/// Reports each timer whose result depends on what stands below it, or the reverse. Twine runs the rest of the
/// passage before any timer, and here they run in the order written.
pub(super) fn report_overtaking(timers: &[Span], body: &[Statement], report: &mut Reporter<'_>) {
    let mut uses = Vec::new();
    gather_uses(body, &mut uses);
    let is_in = |timer: &Span, used: &Use<'_>| (timer.start..timer.end).contains(&used.span.start);
    let (timed, others): (Vec<_>, Vec<_>) =
        uses.iter().partition(|used| timers.iter().any(|timer| is_in(timer, used)));
    let mut last_use = HashMap::default();
    let mut last_change = HashMap::default();
    for used in others {
        last_use.insert(used.name(), used.span.start);
        if used.is_change {
            last_change.insert(used.name(), used.span.start);
        }
    }
    let overtaken = timed.into_iter().find(|used| {
        let below = if used.is_change { &last_use } else { &last_change };
        below.get(&used.name()).is_some_and(|&start| start > used.span.start)
    });
    if let Some(used) = overtaken {
        let message =
            format!("Twine runs the rest of the passage before this timer, and both use `{}`", used.variable);
        report.ambiguous(
            report.source.slice(used.span),
            &message,
            "move the timer to the end of the passage",
        );
    }
}

/// A statement's use of a variable.
struct Use<'a> {
    variable: &'a Variable,
    span: Span,
    is_change: bool,
}

impl Use<'_> {
    fn name(&self) -> String {
        self.variable.to_string()
    }
}

/// What runs only once the player has picked it comes after the timers, here as in Twine.
fn gather_uses<'a>(body: &'a [Statement], uses: &mut Vec<Use<'a>>) {
    for statement in body {
        let mut note = |variable: &'a Variable, is_change| {
            if !variable.is_hidden() {
                uses.push(Use { variable, span: statement.span, is_change });
            }
        };
        for variable in statement.changed_variables() {
            note(variable, true);
        }
        statement.terms(|term| {
            if let ExprKind::Variable(variable) | ExprKind::Mention(variable) = &term.kind {
                note(variable, false);
            } else if let Some((variable, _)) = term.changed_place() {
                note(variable, true);
            }
        });
        if !matches!(statement.kind, StatementKind::Link(_) | StatementKind::Option(_)) {
            statement.blocks(|block| gather_uses(block, uses));
        }
    }
}
