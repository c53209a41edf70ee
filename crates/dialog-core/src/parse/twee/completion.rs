//! Decides, from a line of Twee up to the cursor, what can be written there.

use crate::{
    parse::{
        inline::{MACROS, TWINE_MACROS, complete_term},
        scan::open_since,
        speakers,
    },
    story::{Completion, Wanted},
};

const CLOSING_MACROS: [&str; 11] = [
    "/capture",
    "/for",
    "/if",
    "/link",
    "/linkreplace",
    "/once",
    "/silently",
    "/switch",
    "/timed",
    "/vary",
    "/widget",
];
/// What stands before a passage's name in an expression, or in one of Harlowe's macros.
const BEFORE_PASSAGE: [&str; 3] = ["visited(\"", "goto: \"", "display: \""];

pub(in crate::parse) fn complete(line: &str) -> Option<Completion<'_>> {
    let in_macro = open_since(line, "<<", &[">>"]);
    let (before, word) =
        line.split_at(line.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_').len());
    if before.ends_with('$') {
        return Some(Completion::new(word, Wanted::Variable));
    }
    if before.strip_suffix('.').is_some_and(|whole| ends_with_value(whole, in_macro.is_some())) {
        return Some(Completion::new(word, Wanted::Member));
    }
    if let Some(tag) = open_since(line, "pick(\"", &["\""]) {
        return Some(Completion::new(tag, Wanted::Tag));
    }
    if in_macro.is_some()
        && let Some(local) = word.strip_prefix('_')
    {
        return Some(Completion::new(local, Wanted::Local));
    }
    if let Some(link) = open_since(line, "[[", &["]", "<-"]) {
        let target = open_since(link, "->", &[]).or_else(|| open_since(link, "|", &[])).unwrap_or(link);
        return Some(Completion::new(target, Wanted::Node));
    }
    if let Some(name) = BEFORE_PASSAGE.iter().find_map(|opener| open_since(line, opener, &["\""])) {
        return Some(Completion::new(name, Wanted::Node));
    }
    if let Some(written) = in_macro {
        return Some(macro_part(written));
    }
    if let Some(clip) = open_since(line, "#voice:", &[" "]) {
        return Some(Completion::new(clip, Wanted::Voice));
    }
    complete_term(line).or_else(|| speakers::complete(line))
}

/// Whether a text ends with a variable or a part of one. In a macro, so does anything in brackets.
fn ends_with_value(text: &str, is_in_macro: bool) -> bool {
    let before = text.trim_end_matches(|c: char| c.is_alphanumeric() || matches!(c, '_' | '.' | '[' | ']'));
    before.ends_with('$')
        || text[before.len()..].starts_with('_')
        || (is_in_macro && text.ends_with([']', ')']))
}

fn macro_part(written: &str) -> Completion<'_> {
    let Some((name, args)) = written.split_once(' ') else {
        return Completion::new(written, Wanted::Command([MACROS, TWINE_MACROS, &CLOSING_MACROS].concat()));
    };
    let is_quoted = args.matches('"').count() % 2 == 1;
    let (before, typed) = args.rsplit_once(if is_quoted { '"' } else { ' ' }).unwrap_or(("", args));
    let mut earlier = Vec::new();
    for (index, piece) in before.split('"').enumerate() {
        let is_in_quotes = index % 2 == 1;
        if is_in_quotes {
            earlier.push(piece);
        } else {
            earlier.extend(piece.split_whitespace());
        }
    }
    let wanted = match (name, earlier.len()) {
        ("goto" | "call" | "include", 0) | ("link", 1) => Wanted::Node,
        ("vary", 0) => Wanted::Keyword(&["sequence", "cycle", "random"]),
        _ => Wanted::Argument { command: name, earlier },
    };
    Completion { typed, wanted, needs_quotes: !is_quoted }
}
