//! The `@id` and `-` rules, which dialogue lines and Twee passages share.

use foldhash::{HashMap, HashSet};
use winnow::{combinator::delimited, token::take_till};

use super::{
    Reporter,
    scan::{eat, first_character},
};
use crate::{
    diagnostic::Diagnostic,
    story::{Completion, Wanted},
};

/// How a line begins.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Opening<'s> {
    /// `@id`, and perhaps `(look)`.
    Id {
        id: &'s str,
        look: Option<&'s str>,
    },
    /// `-`, as written.
    Dash(&'s str),
    Narration,
}

impl<'s> Opening<'s> {
    /// Takes the opening off the front of a line. Only Twee has `looks`.
    pub(super) fn take(line: &mut &'s str, looks: bool) -> Self {
        let is_colon = |c| matches!(c, ':' | '：');
        let ends_id = |c: char| c.is_whitespace() || is_colon(c) || c == '@' || (looks && c == '(');
        let mut rest = line.get(1..).unwrap_or_default();
        let first = line.bytes().next();
        let opening = match first {
            Some(b'@') => {
                let Some(id) = eat(&mut rest, take_till(1.., ends_id)) else { return Self::Narration };
                let look =
                    if looks { eat(&mut rest, delimited('(', take_till(0.., ')'), ')')) } else { None };
                rest = rest.strip_prefix(is_colon).unwrap_or(rest);
                Self::Id { id, look: look.map(str::trim).filter(|look| !look.is_empty()) }
            }
            Some(b'-') if !rest.starts_with(|c: char| c.is_numeric() || c == '-' || c == '>') => {
                Self::Dash(&line[..1])
            }
            _ => return Self::Narration,
        };
        *line = rest.trim_start();
        opening
    }
}

/// The speakers of one source.
#[derive(Default)]
pub(super) struct Speakers<'s> {
    /// Each id where it is first written.
    in_order: Vec<&'s str>,
    known: HashSet<&'s str>,
    by_lowercase: HashMap<String, &'s str>,
    first_dash: Option<&'s str>,
}

impl<'s> Speakers<'s> {
    pub(super) fn register(&mut self, id: &'s str, report: &mut Reporter<'s>) {
        // Most sources have few speakers, and those need no table.
        const FEW: usize = 8;
        if self.in_order.iter().take(FEW).any(|known| *known == id) {
            return;
        }
        let same_letters = |other: &str| {
            other.chars().flat_map(char::to_lowercase).eq(id.chars().flat_map(char::to_lowercase))
        };
        let mut twin = self.in_order.iter().take(FEW).copied().find(|known| same_letters(known));
        if self.in_order.len() >= FEW {
            if !self.known.insert(id) {
                return;
            }
            let later_twin = self.by_lowercase.insert(id.to_lowercase(), id);
            twin = twin.or(later_twin);
        }
        if let Some(twin) = twin {
            let message = format!("`@{id}` and `@{twin}` differ only in letter case");
            let diagnostic = Diagnostic::error("speaker-case", report.source, report.span(id), message)
                .related(report.source, report.span(twin), "first written like this")
                .help(format!("write `@{twin}` for both, or give the second speaker another id"));
            report.diagnostics.push(diagnostic);
        } else {
            self.in_order.push(id);
        }
    }

    /// Checks a `-` line, and says whether it can be given to a speaker.
    pub(super) fn dash(&mut self, dash: &'s str, has_text: bool, report: &mut Reporter<'s>) -> bool {
        self.first_dash.get_or_insert(dash);
        if !has_text {
            report.error(
                "empty-dash",
                dash,
                "this `-` has no text",
                "write what is said after it, or `\\-` to show a dash",
            );
        } else if self.in_order.len() < 2 {
            let help =
                "name both with `@id` above this line, or write `\\-` for narration that starts with a dash";
            report.error("early-dash", dash, "a `-` line needs two speakers before it", help);
        }
        has_text && self.in_order.len() >= 2
    }

    /// Warns of narration that was likely typed as speech, before an editor or input method changed its sign.
    #[inline]
    pub(super) fn narration(&self, line: &'s str, report: &mut Reporter<'s>) {
        let sign = first_character(line);
        let meant = match sign {
            "＠" => '@',
            "–" | "－" if self.in_order.len() == 2 => '-',
            _ => return,
        };
        let message = format!("this line is narration, since it starts with `{sign}` rather than `{meant}`");
        report.warning("look-alike", sign, message, &format!("if somebody says it, type a plain `{meant}`"));
    }

    /// Who says a `-` line after `last` spoke.
    pub(super) fn turn_after(&self, last: Option<&str>) -> Option<&'s str> {
        self.in_order.iter().copied().find(|&id| Some(id) != last)
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = &'s str> {
        self.in_order.iter().copied()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.in_order.is_empty()
    }

    pub(super) fn uses_dashes(&self) -> bool {
        self.first_dash.is_some()
    }

    /// Applies the rule that holds for the source as a whole.
    pub(super) fn finish(&self, report: &mut Reporter<'s>) {
        if let (Some(dash), [first, second, third, ..]) = (self.first_dash, self.in_order.as_slice()) {
            let message = format!(
                "`@{third}` is a third speaker beside `@{first}` and `@{second}`, so `-` is ambiguous"
            );
            let diagnostic = Diagnostic::error("third-speaker", report.source, report.span(third), message)
                .related(report.source, report.span(dash), "`-` only alternates between two")
                .help("write `@id` on every line");
            report.diagnostics.push(diagnostic);
        }
    }
}

/// The speaker or the look that is being written at the end of a line.
pub(super) fn complete(line: &str) -> Option<Completion<'_>> {
    let (before, typed) = line.rsplit_once('@')?;
    let opens_line = before.trim().is_empty() || before.trim_end().ends_with(">>");
    if !opens_line || typed.contains([' ', ')']) {
        return None;
    }
    Some(match typed.split_once('(') {
        Some((id, look)) => Completion::new(look, Wanted::Look(id)),
        None => Completion::new(typed, Wanted::Speaker),
    })
}
