//! Makes one shown line of several written ones: at a backslash, in `<<nobr>>` and in Harlowe's braces.

use super::{Block, Kind, Lexer, Setting, Token, harlowe_names};
use crate::{
    parse::{Syntax, scan},
    story::{StatementKind, Way},
};

const INDENT: [char; 2] = [' ', '\t'];

#[derive(Default)]
pub(super) struct Joins {
    /// How many `<<nobr>>` or `{` are open. The `nobr` tag counts as one.
    depth: usize,
    /// How much text is left after the latest of them.
    opened_at: usize,
    /// How much text is left at the last `}`, once that has been looked for.
    last_brace: Option<usize>,
    /// How many tokens the line had at the latest join.
    joined: usize,
    /// Whether the passage has had an option or a `vary`. Those are laid out in lines, which then stay apart.
    has_layout: bool,
}

impl Joins {
    #[inline]
    pub(super) fn is_on(&self) -> bool {
        self.depth > 0
    }

    #[inline]
    pub(super) fn start_line(&mut self, line: &str) {
        self.joined = 0;
        self.has_layout |= line.starts_with("->");
    }
}

impl<'s> Lexer<'s, '_> {
    /// Joins the lines from here on.
    pub(in crate::parse) fn start_joining(&mut self) {
        self.joins.depth += 1;
        self.joins.opened_at = self.rest.len();
    }

    pub(super) fn stop_joining(&mut self) {
        self.joins.depth = self.joins.depth.saturating_sub(1);
    }

    /// Harlowe's `{` or `}`. One without the other is text.
    pub(super) fn brace(&mut self) -> Option<()> {
        if self.rest.starts_with('}') {
            if !self.joins.is_on() {
                return None;
            }
            self.stop_joining();
            return self.emit(1, Kind::Decoration);
        }
        let whole = self.whole;
        let last = *self.joins.last_brace.get_or_insert_with(|| whole.len() - whole.rfind('}').unwrap_or(0));
        if last >= self.rest.len() {
            return None;
        }
        self.emit(1, Kind::Decoration);
        self.start_joining();
        Some(())
    }

    /// Adds text in which each run of spaces shows as one. The composer drops those that start a piece.
    pub(super) fn push_collapsed(&mut self, mut text: &'s str) {
        while let Some(at) = text.find("  ") {
            self.tokens.push(Kind::Text.at(&text[..=at]));
            text = text[at..].trim_start_matches(' ');
        }
        if !text.is_empty() {
            self.tokens.push(Kind::Text.at(text));
        }
    }

    /// After a line end, goes on to the next line's text if that belongs to this line, and says whether it does.
    #[inline]
    pub(super) fn join_next_line(&mut self, line_end: &'s str) -> bool {
        if self.syntax.is_twine() && self.leading_backslash() {
            return true;
        }
        if !self.joins.is_on() || self.tokens.is_empty() {
            return false;
        }
        let latest = self.tokens.get(self.joins.joined..).unwrap_or_default();
        self.joins.has_layout |= latest.iter().any(|token| matches!(token.kind, Kind::Block(Block::Vary(_))));
        let next = self.rest.trim_start();
        if self.joins.has_layout || ends_a_line(latest) || starts_a_line(next) {
            return false;
        }
        // The line ends just inside the marks give no space.
        let is_first = self.rest.len() + line_end.len() == self.joins.opened_at;
        let is_last =
            next.starts_with("<</nobr") || (self.syntax == Syntax::Harlowe && next.starts_with('}'));
        if !is_first && !is_last {
            self.tokens.push(Kind::Space.at(line_end));
        }
        self.rest = next;
        self.joins.joined = self.tokens.len();
        true
    }

    /// A backslash at the end of a line, which joins the next to it.
    pub(super) fn continuation(&mut self) -> Option<()> {
        let after = self.rest[1..].trim_start_matches(INDENT);
        if self.syntax == Syntax::Markup || self.setting != Setting::Passage {
            return None;
        }
        if after.is_empty() {
            self.rest = after;
            return Some(());
        }
        let line = after.strip_prefix('\n')?;
        let next = line.trim_start_matches(INDENT);
        // A line of macros alone never shows, so to join it matters only to a sentence that Twine builds over it.
        let is_needed = self.syntax.is_twine() && !self.joins.has_layout && !starts_a_line(next);
        if !is_needed && !self.tokens.iter().rev().any(Token::shows) {
            self.rest = after;
            return Some(());
        }
        // The indentation of an option's body is no part of its text.
        let indentation = scan::consumed(line, next);
        let own = if self.syntax.is_twine() && !self.joins.has_layout { 0 } else { self.indentation.len() };
        if indentation.len() > own {
            self.tokens.push(Kind::Space.at(indentation));
        }
        self.rest = next;
        self.leading_backslash();
        Some(())
    }

    /// After a line end, goes past a backslash that starts the next line, and says whether there is one. In Twine
    /// that joins the lines too. Before a sign it is our escape.
    fn leading_backslash(&mut self) -> bool {
        let line =
            if self.syntax == Syntax::SugarCube { self.rest.trim_start_matches(INDENT) } else { self.rest };
        if !self.syntax.is_twine() {
            return false;
        }
        let Some(after) = line.strip_prefix('\\') else { return false };
        let is_code = after.starts_with("<<")
            || after.starts_with("[[")
            || after.strip_prefix('$').is_some_and(|name| name.starts_with(char::is_alphabetic))
            || (self.syntax == Syntax::Harlowe
                && (after.starts_with(']') || harlowe_names::head(after).is_some()));
        if is_code {
            let help = "to join the lines, move the backslash to the end of the line above; to show the sign, \
                write it as an entity, such as `&lt;`";
            self.report.ambiguous(
                &line[..1],
                "in Twine this backslash joins two lines, and escapes nothing",
                help,
            );
        }
        let joins =
            after.starts_with(|c: char| c.is_alphanumeric() || INDENT.contains(&c) || matches!(c, '.' | ','));
        if joins {
            self.rest = after;
        }
        joins
    }
}

/// Whether a line starts with a speaker or is an option.
fn starts_a_line(text: &str) -> bool {
    text.starts_with("->") || text.starts_with("- ") || (text.starts_with('@') && !text.starts_with("@@"))
}

/// Whether the tokens of a written line hold what has to happen in its place, or end with a break or a tag.
fn ends_a_line(tokens: &[Token<'_>]) -> bool {
    use StatementKind::{ContinueLoop, Evaluate, Give, LeaveLoop, Set, Take, Unset};
    let happens = |token: &Token<'_>| {
        let Kind::Do(statement) = &token.kind else { return false };
        let is_unseen = matches!(
            statement,
            Set(_) | Unset { .. } | Evaluate { .. } | Give(_) | Take(_) | LeaveLoop | ContinueLoop
        );
        !is_unseen && statement.way() != Some(Way::Include)
    };
    let is_last = |token: &Token<'_>| match &token.kind {
        Kind::Literal(text) => text == "\n",
        Kind::Text => scan::last_tag(token.written).is_some(),
        _ => false,
    };
    tokens.iter().any(happens) || tokens.last().is_some_and(is_last)
}
