//! Settles who says each line of a passage that does not name its speaker: a `-` line, along every branch, and `@$who`.

use ecow::EcoString;
use foldhash::HashMap;

use crate::{
    parse::{Reporter, Syntax, expr::ExprParser, inline::as_mention, speakers::Speakers},
    source::Span,
    story::{Statement, StatementKind},
};

/// Who says a line, as far as the line itself tells.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Speaker<'s> {
    Narrator,
    Named(&'s str),
    /// It is known only once the whole passage has been read.
    Dash(Turn),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Turn {
    /// A `-`.
    Next,
    /// The rest of a `-` line that a macro cut in two.
    Same,
}

/// The `-` lines of a passage, by their places. They have no speaker until they are settled.
pub(super) type Unsettled = HashMap<Span, Turn>;

impl Speaker<'_> {
    /// Who says the rest of the source line.
    pub(super) fn continued(self) -> Self {
        if self == Self::Dash(Turn::Next) { Self::Dash(Turn::Same) } else { self }
    }
}

/// Who spoke last at a point in the passage.
#[derive(Clone, PartialEq)]
enum Last {
    /// No play gets here.
    Unreachable,
    Nobody,
    Speaker(EcoString),
    /// It depends on the branch taken.
    Unsure,
}

pub(super) fn settle<'s>(
    body: &mut [Statement],
    unsettled: &Unsettled,
    speakers: &Speakers<'s>,
    report: &mut Reporter<'s>,
) {
    Turns { unsettled, speakers, report, before_again: Last::Unreachable }.block(body, Last::Nobody);
}

/// Has each line of a speaker such as `@$who` take its id from that variable.
pub(super) fn compute_speakers<'s>(body: &mut [Statement], speakers: &Speakers<'s>, report: &Reporter<'s>) {
    let mut computed = HashMap::default();
    for id in speakers.ids().filter(|id| id.starts_with(['$', '_'])) {
        let place = ExprParser::trial(id, Syntax::Twee, report.source).filter(|it| it.place().is_some());
        computed.extend(place.map(|place| (id, as_mention(place))));
    }
    if computed.is_empty() {
        return;
    }
    for statement in body {
        statement.walk_mut(&mut |inner| {
            if let StatementKind::Line { speaker: Some(id), text } = &mut inner.kind
                && let Some(place) = computed.get(id.as_str())
            {
                text.compute_speaker(place.clone());
            }
        });
    }
}

struct Turns<'s, 'r> {
    unsettled: &'r Unsettled,
    speakers: &'r Speakers<'s>,
    report: &'r mut Reporter<'s>,
    /// Who spoke last before the `again`s of the menu being read.
    before_again: Last,
}

impl Turns<'_, '_> {
    /// Settles the lines of a block that play enters after `last` spoke, and returns who spoke last at its end.
    fn block(&mut self, body: &mut [Statement], mut last: Last) -> Last {
        for statement in body {
            last = self.statement(statement, last);
        }
        last
    }

    fn statement(&mut self, statement: &mut Statement, before: Last) -> Last {
        match &mut statement.kind {
            StatementKind::Line { speaker, .. } => {
                if let Some(&turn) = self.unsettled.get(&statement.span) {
                    *speaker = Some(self.resolve(turn, &before, statement.span));
                }
                match speaker {
                    Some(id) if before != Last::Unreachable => Last::Speaker(id.clone()),
                    _ => before,
                }
            }
            StatementKind::If { branches } => {
                let has_else = branches.iter().any(|branch| branch.condition.is_none());
                let mut after = if has_else { Last::Unreachable } else { before.clone() };
                for branch in branches {
                    after = self.or_block(after, &mut branch.body, &before);
                }
                after
            }
            StatementKind::Vary { alternatives, .. } => {
                let mut after = if alternatives.is_empty() { before.clone() } else { Last::Unreachable };
                for alternative in alternatives {
                    after = self.or_block(after, alternative, &before);
                }
                after
            }
            StatementKind::Once { body } => self.or_block(before.clone(), body, &before),
            StatementKind::Silently { body } => self.block(body, before),
            StatementKind::Loop(rounds) => {
                // Each round but the first follows whoever spoke last in the one before.
                let mut has_speech = false;
                for inner in &rounds.body {
                    inner.walk(&mut |it| {
                        has_speech |= matches!(it.kind, StatementKind::Line { speaker: Some(_), .. })
                            || self.unsettled.contains_key(&it.span);
                    });
                }
                let around = if has_speech { Last::Unsure } else { before };
                self.block(&mut rounds.body, around.clone());
                around
            }
            StatementKind::Link(choice) | StatementKind::Option(choice) => {
                self.block(&mut choice.body, before.clone());
                before
            }
            StatementKind::Menu { body } => self.menu(body, before),
            StatementKind::Again => {
                self.before_again = self.merge(self.before_again.clone(), before);
                Last::Unreachable
            }
            kind if kind.is_jump() => Last::Unreachable,
            // No other statement has a line in it.
            _ => before,
        }
    }

    fn menu(&mut self, options: &mut [Statement], before: Last) -> Last {
        let outer = std::mem::replace(&mut self.before_again, Last::Unreachable);
        let can_run_out = !options.iter().any(is_always_offered);
        let after = self.options(options, &before);
        let before_again = std::mem::replace(&mut self.before_again, outer);
        if can_run_out { self.merge(self.merge(after, before), before_again) } else { after }
    }

    fn options(&mut self, options: &mut [Statement], before: &Last) -> Last {
        let mut after = Last::Unreachable;
        for option in options {
            match &mut option.kind {
                StatementKind::Option(choice) => after = self.or_block(after, &mut choice.body, before),
                StatementKind::If { branches } => {
                    for branch in branches {
                        let end = self.options(&mut branch.body, before);
                        after = self.merge(after, end);
                    }
                }
                StatementKind::Loop(rounds) => {
                    let end = self.options(&mut rounds.body, before);
                    after = self.merge(after, end);
                }
                // Nothing else in a menu has a line in it.
                _ => {}
            }
        }
        after
    }

    /// Who spoke last, where play may have come by the ways that `so_far` tells of, or through `body`.
    fn or_block(&mut self, so_far: Last, body: &mut [Statement], before: &Last) -> Last {
        let end = self.block(body, before.clone());
        self.merge(so_far, end)
    }

    fn merge(&self, a: Last, b: Last) -> Last {
        match (a, b) {
            (Last::Unreachable, other) | (other, Last::Unreachable) => other,
            (a, b) if a == b => a,
            // The first speaker comes next both when nobody has spoken and when the second has.
            (Last::Nobody, Last::Speaker(id)) | (Last::Speaker(id), Last::Nobody)
                if self.speakers.turn_after(None) != Some(&id) =>
            {
                Last::Speaker(id)
            }
            _ => Last::Unsure,
        }
    }

    fn resolve(&mut self, turn: Turn, last: &Last, span: Span) -> EcoString {
        let last = match last {
            Last::Speaker(id) if turn == Turn::Same => return id.clone(),
            Last::Speaker(id) => Some(id.as_str()),
            Last::Nobody | Last::Unreachable => None,
            Last::Unsure => {
                let message = "who says this `-` line depends on the branch taken above it";
                self.report.error(
                    "unsure-dash",
                    self.report.source.slice(span),
                    message,
                    "write `@id` on this line",
                );
                None
            }
        };
        self.speakers.turn_after(last).unwrap_or_default().into()
    }
}

fn is_always_offered(statement: &Statement) -> bool {
    matches!(&statement.kind, StatementKind::Option(option) if option.is_always_open())
}
