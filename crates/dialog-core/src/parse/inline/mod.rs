//! What stands inside a line: markup, values, links and macros.

mod comments;
mod compose;
mod escapes;
mod harlowe;
mod harlowe_names;
mod html;
mod joins;
mod labels;
mod layout;
mod lexer;
mod links;
mod macro_words;
mod macros;
mod markup;
mod mentions;
mod named_hooks;
mod neighbours;
mod pair;
mod printed;
mod styles;
mod token;
mod twine_macros;

pub(super) use self::{
    compose::compose,
    lexer::{Lexer, Setting},
    macros::{MACROS, is_known},
    markup::style_tag,
    mentions::as_mention,
    neighbours::Neighbours,
    pair::{any_of, pair, report_second_else},
    token::{Arm, Block, BlockKind, Cases, Destination, InlineIf, Kind, Link, Purpose, Token},
    twine_macros::TWINE_MACROS,
};
use super::Reporter;
use crate::{
    parse::{Syntax, scan::open_since},
    story::{Completion, Key, Text, Wanted},
};

/// Reads a slice of the reporter's source as one text. Macros that do anything but show text are errors in it.
pub(crate) fn parse_text<'s>(written: &'s str, syntax: Syntax, report: &mut Reporter<'s>) -> Text {
    if syntax == Syntax::Markup && memchr::memchr2(b'[', b'\\', written.as_bytes()).is_none() {
        return Text { markup: true, ..Text::plain(Key::within(report.source, written.trim())) };
    }
    let tokens = Lexer::new(written, syntax, Setting::Passage, report).all();
    for token in tokens.iter().filter(|token| token.has_logic()) {
        let help = "only values, and an `<<if>>` with its `<</if>>`, can stand here";
        report.error("syntax", token.written, format!("`{}` is not a part of the text", token.written), help);
    }
    compose(&tokens, &[], report)
}

/// The glossary term that is being written at the end of a line.
pub(super) fn complete_term(line: &str) -> Option<Completion<'_>> {
    Some(Completion::new(open_since(line, "[url=", &["]"])?, Wanted::Term))
}
