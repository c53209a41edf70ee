//! Reads the text of a line or a command, and the condition and hashtags after it.

use winnow::{Parser, combinator::preceded, token::take_till};

use super::{
    exprs::expr,
    tokens::{expect, keyword, take, taken, unexpected},
};
use crate::{
    mistake::{Mistake, Reading},
    syntax::{Braces, Condition, Line, Wording},
};

/// Where a text stands, which decides what ends it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Setting {
    /// It ends at a hashtag, a condition or a comment.
    Line,
    /// It ends at `>>`.
    Command,
    /// Nothing ends it.
    Translation,
}

/// Reads a line or an option's label, up to any comment.
pub(super) fn line<'s>(input: &mut &'s str) -> Reading<'s, Line<'s>> {
    let wording = wording(input, Setting::Line)?;
    if wording.written.is_empty() {
        return Err(unexpected(input, "some text", "write `\\#` or `\\<<` to begin a line with those signs"));
    }
    let mut line = Line { wording, condition: None, tags: Vec::new() };
    while !is_at_end(input) {
        if let Some(tag) = hashtag(input) {
            line.tags.push(tag);
        } else if input.starts_with("<<") && line.condition.is_none() {
            line.condition = Some(Box::new(line_condition(input)?));
        } else if line.tags.is_empty() && line.condition.is_some() {
            return Err(unexpected(input, "the end of the line", "only hashtags can follow a condition"));
        } else {
            let help = "a `#` begins a tag of one word; write `\\#` to show the sign itself";
            return Err(unexpected(input, "a hashtag or the end of the line", help));
        }
    }
    Ok(line)
}

/// Whether only a comment is left, if anything.
pub(super) fn is_at_end(input: &str) -> bool {
    input.is_empty() || input.starts_with("//")
}

pub(super) fn hashtag<'s>(input: &mut &'s str) -> Option<&'s str> {
    let word = take_till(1.., |letter: char| letter.is_whitespace() || matches!(letter, '#' | '<'));
    take(input, preceded(('#', winnow::ascii::space0), word))
}

fn line_condition<'s>(input: &mut &'s str) -> Reading<'s, Condition<'s>> {
    let start = *input;
    take(input, "<<");
    let is_once = take(input, keyword("once")).is_some();
    let has_test = take(input, keyword("if")).is_some();
    if !is_once && !has_test {
        let help = "put a command on a line of its own; below an option, indent it";
        return Err(unexpected(input, "`if` or `once`", help));
    }
    let test = if has_test { Some(expr(input)?) } else { None };
    close(input)?;
    Ok(Condition { written: taken(start, input), is_once, test })
}

/// Takes the `>>` that ends a command.
pub(super) fn close<'s>(input: &mut &'s str) -> Reading<'s, ()> {
    let help = if input.starts_with('=') {
        "to compare two values, write `==` or `is`"
    } else {
        "a command ends with `>>`, on the line where it begins"
    };
    expect(input, ">>", help)
}

/// Reads a text with its `{…}`, and leaves what ends it.
pub(crate) fn wording<'s>(input: &mut &'s str, setting: Setting) -> Reading<'s, Wording<'s>> {
    let start = *input;
    let mut values = Vec::new();
    loop {
        let is_sign = |byte: &u8| matches!(byte, b'{' | b'\\' | b'#' | b'<' | b'/' | b'>');
        let plain = input.as_bytes().iter().position(is_sign).unwrap_or(input.len());
        *input = &input[plain..];
        match (input.as_bytes(), setting) {
            ([], _) | ([b'>', b'>', ..], Setting::Command) => break,
            ([b'#', ..] | [b'<', b'<', ..] | [b'/', b'/', ..], Setting::Line) => break,
            ([b'{', ..], _) => values.push(braces(input)?),
            ([b'\\', next, ..], Setting::Line | Setting::Translation) if next.is_ascii() => {
                *input = &input[2..]
            }
            _ => *input = &input[1..],
        }
    }
    Ok(Wording { written: taken(start, input), values })
}

/// Reads a `{…}`, and leaves the space after it.
pub(super) fn braces<'s>(input: &mut &'s str) -> Reading<'s, Braces<'s>> {
    let start = *input;
    if !start.contains('}') {
        return Err(Mistake::new(
            &start[..1],
            "this `{` is never closed",
            "write `\\{` to show the sign itself",
        ));
    }
    take(input, '{'.void());
    let expr = expr(input)?;
    let Some(rest) = input.strip_prefix('}') else {
        return Err(unexpected(
            input,
            "`}`",
            "braces hold one expression; write `\\{` to show the sign itself",
        ));
    };
    *input = rest;
    Ok(Braces { written: taken(start, input), expr })
}
