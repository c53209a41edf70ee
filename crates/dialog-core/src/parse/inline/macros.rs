//! Macros in double angle brackets.

use winnow::{Parser, combinator::alt};

use super::{Block, BlockKind, Kind, Lexer};
use crate::{
    parse::{
        expr,
        scan::{self, eat},
    },
    story::StatementKind,
};

/// The macros that the parser itself knows, for suggestions and completion.
pub(in crate::parse) const MACROS: &[&str] = &[
    "again", "call", "case", "default", "else", "elseif", "end", "give", "goto", "if", "include", "input",
    "leave", "link", "needs", "once", "print", "set", "switch", "take", "unset", "vary",
];

impl<'s> Lexer<'s, '_> {
    pub(super) fn sugarcube_macro(&mut self) -> Option<()> {
        let start = self.rest;
        let mut inside = start.strip_prefix("<<")?;
        let is_spaced = inside.starts_with(' ');
        inside = inside.trim_start_matches(' ');
        let closes = inside.starts_with('/');
        if closes {
            inside = inside[1..].trim_start_matches(' ');
        }
        let name = eat(&mut inside, alt((expr::macro_name, "=", "-")))?;
        let length = inside_length(inside);
        // `<< Bonjour >>` is a quotation, and `<<-- this way` an arrow.
        let is_meant = |length| {
            closes
                || is_known(name)
                || self.neighbours.has_widget(name)
                || (self.is_twine_macro(name) && inside[..length].contains(['$', '_']))
        };
        if (is_spaced && !length.is_some_and(is_meant)) || (name == "-" && length.is_none()) {
            return None;
        }
        let Some(length) = length else { return self.unclosed(2, "macro", ">>") };
        let args = inside[..length].trim();
        self.rest = &inside[length + 2..];
        let written = scan::consumed(start, self.rest);
        if closes {
            self.closing_macro(name, written);
        } else if let Some(closed) = name.strip_prefix("end")
            && (closed == "nobr" || BlockKind::named(closed).is_some())
            && !self.neighbours.has_command(name)
            && !self.neighbours.has_widget(name)
        {
            self.closing_macro(closed, written);
        } else {
            self.opening_macro(name, args, written);
        }
        Some(())
    }

    fn closing_macro(&mut self, name: &'s str, written: &'s str) {
        if self.commands.contains(name) {
            return;
        }
        if let Some(block) = BlockKind::named(name) {
            self.tokens.push(Kind::Block(Block::End(block)).at(written));
        } else if name == "nobr" {
            self.stop_joining();
        } else {
            self.report.error(
                "stray-macro",
                written,
                format!("`{written}` closes nothing"),
                "remove it, or check its spelling",
            );
        }
    }

    fn opening_macro(&mut self, name: &'s str, args: &'s str, written: &'s str) {
        let kind = match name {
            "set" | "run" => {
                let assignments = self.code(args).assignments();
                self.report_stored_markup(&assignments);
                return self.tokens.extend(assignments.into_iter().map(|it| Kind::Do(it).at(written)));
            }
            "unset" => return self.unset(args, written),
            "script" => {
                self.report.unsupported(
                    written,
                    "JavaScript",
                    "write the effect with `<<set>>`, or as a function of the host",
                );
                self.skip_past(0, "<</script>>", "script");
                return;
            }
            "print" | "=" | "-" => {
                let value = self.code(args).expression();
                self.printed(value)
            }
            "if" => Kind::Block(Block::If(self.code(args).expression())),
            "elseif" => Kind::Block(Block::Else(Some(self.code(args).expression()))),
            "else" => match args.strip_prefix("if ") {
                Some(condition) => Kind::Block(Block::Else(Some(self.code(condition).expression()))),
                None => self.without_arguments(name, args, Kind::Block(Block::Else(None))),
            },
            "needs" => Kind::Block(Block::Needs(self.code(args).expression())),
            "switch" => Kind::Block(Block::Switch(self.code(args).expression())),
            "default" => self.without_arguments(name, args, Kind::Block(Block::Case(Vec::new()))),
            "once" => self.without_arguments(name, args, Kind::Block(Block::Once)),
            "again" => self.without_arguments(name, args, Kind::Do(StatementKind::Again)),
            "leave" if args.is_empty() => Kind::Do(StatementKind::Leave),
            "leave" => Kind::Do(StatementKind::LeaveWith { value: Box::new(self.code(args).expression()) }),
            "end" => self.without_arguments(name, args, Kind::Do(StatementKind::End)),
            "nobr" => return self.start_joining(),
            _ if self.is_twine_macro(name) => return self.twine_macro(name, args, written),
            _ => {
                let Some(kind) = self.macro_with_words(name, args, written) else { return };
                kind
            }
        };
        self.tokens.push(kind.at(written));
    }

    /// The token of a macro that takes no arguments. Any that it was given are reported.
    fn without_arguments(&mut self, name: &str, args: &'s str, kind: Kind<'s>) -> Kind<'s> {
        if !args.is_empty() {
            let help = format!("write `<<{name}>>` alone");
            self.report.error("syntax", args, format!("`<<{name}>>` takes nothing"), help);
        }
        kind
    }

    fn unset(&mut self, args: &'s str, written: &'s str) {
        let reported = self.report.diagnostics.len();
        if let Some(unsets) = self.code(args).unsets() {
            self.tokens.extend(unsets.into_iter().map(|it| Kind::Do(it).at(written)));
        } else if self.report.diagnostics.len() == reported {
            self.report.error("syntax", written, "`<<unset>>` takes variables", "write `<<unset $name>>`");
        }
    }
}

/// Whether a name is one of the parser's macros or a standard command.
pub(in crate::parse) fn is_known(name: &str) -> bool {
    MACROS.contains(&name) || crate::vocabulary::is_standard(name)
}

/// How far a macro runs before its `>>`, which may be on a later line. A `>>` in a string does not count.
/// The byte `0xe2` starts every curly quote.
fn inside_length(text: &str) -> Option<usize> {
    let mut rest = text;
    loop {
        let at = rest.bytes().position(|byte| matches!(byte, b'>' | b'<' | b'"' | b'\'' | b'\\' | 0xe2))?;
        let (before, here) = rest.split_at(at);
        if here.starts_with(">>") {
            return Some(text.len() - here.len());
        } else if here.starts_with("<<") {
            return None;
        }
        rest = here;
        if eat(&mut rest, scan::escaped_quote).is_some() {
            continue;
        }
        let is_apostrophe = here.starts_with('\'') && before.ends_with(char::is_alphanumeric);
        if is_apostrophe || eat(&mut rest, scan::quoted).is_none() {
            eat(&mut rest, winnow::token::any.void());
        }
    }
}
