//! The small tokens that several parsers share.

use std::ops::RangeInclusive;

use ecow::EcoString;
use winnow::{
    Parser,
    combinator::{alt, delimited, preceded, repeat},
    error::EmptyError,
    token::{any, none_of, one_of, take_while},
};

use crate::{names::composed, parse::Syntax};

/// What opens or closes a string.
pub(crate) const QUOTES: [char; 7] = ['"', '\'', '“', '”', '„', '‘', '’'];

/// The colon, and its wide form in Chinese and Japanese text.
pub(crate) const COLONS: [char; 2] = [':', '：'];

/// A number that is 0 or more.
pub(crate) fn seconds(text: &str) -> Option<f32> {
    text.parse().ok().filter(|number: &f32| number.is_finite() && number.is_sign_positive())
}

/// Runs a parser on the front of `input`, which stays as it was if the parser does not match.
#[inline]
pub(crate) fn eat<'s, O>(input: &mut &'s str, mut parser: impl Parser<&'s str, O, EmptyError>) -> Option<O> {
    let mut rest = *input;
    let output = parser.parse_next(&mut rest).ok()?;
    *input = rest;
    Some(output)
}

/// Runs a parser on the front of a text, and consumes nothing.
#[inline]
pub(crate) fn peek<'s, O>(mut text: &'s str, parser: impl Parser<&'s str, O, EmptyError>) -> Option<O> {
    eat(&mut text, parser)
}

/// The text of its first character, if it has one.
pub(crate) fn first_character(text: &str) -> &str {
    &text[..text.chars().next().map_or(0, char::len_utf8)]
}

/// The front of `start` that has been consumed to leave `rest`.
pub(crate) fn consumed<'s>(start: &'s str, rest: &str) -> &'s str {
    &start[..start.len() - rest.len()]
}

/// The text up to the first line end.
pub(crate) fn first_line(text: &str) -> &str {
    &text[..memchr::memchr(b'\n', text.as_bytes()).unwrap_or(text.len())]
}

/// Whether a character belongs to a word of a script that puts spaces between words.
#[inline]
pub(crate) fn is_word(c: char) -> bool {
    c == '_' || (c < '\u{2e80}' && c.is_alphanumeric())
}

/// A variable's or function's name. One in Latin letters ends where Chinese or Japanese text begins.
pub(crate) fn name<'s>(input: &mut &'s str) -> Result<&'s str, EmptyError> {
    let spaced = (one_of(|c: char| is_word(c) && !c.is_numeric()), take_while(0.., is_word)).take();
    let unspaced =
        (one_of(char::is_alphabetic), take_while(0.., |c: char| c == '_' || c.is_alphanumeric())).take();
    alt((spaced, unspaced)).parse_next(input)
}

/// A string on one line, giving what stands between its quotes. Word processors' curly quotes count too.
pub(crate) fn quoted<'s>(input: &mut &'s str) -> Result<&'s str, EmptyError> {
    let closers = match any.parse_next(input)? {
        '"' => ['"', '"'],
        '\'' => ['\'', '\''],
        '“' | '„' => ['”', '“'],
        '‘' => ['’', '’'],
        _ => return Err(EmptyError),
    };
    // Most strings have nothing in them to think about.
    if let Some(end) =
        input.bytes().position(|byte| !byte.is_ascii() || matches!(byte, b'"' | b'\'' | b'\\' | b'\n'))
        && let Some(rest) = input[end..].strip_prefix(closers)
    {
        let inside = &input[..end];
        *input = rest;
        return Ok(inside);
    }
    let plain = take_while(1.., |c: char| !closers.contains(&c) && !matches!(c, '\\' | '\n' | '‘' | '„'));
    let inner =
        repeat::<_, _, (), _, _>(0.., alt((plain.void(), ('\\', none_of('\n')).void(), stray(closers))));
    (inner.take(), one_of(closers)).map(|(inner, _)| inner).parse_next(input)
}

/// A backslash and the quote or backslash after it. A search for strings skips these: each escaped quote in a
/// string that is never closed would otherwise start another search to the end of the line.
pub(crate) fn escaped_quote(input: &mut &str) -> Result<(), EmptyError> {
    ('\\', one_of(['\\', '"', '\'', '“', '„', '‘'])).void().parse_next(input)
}

/// A curly opening quote inside a string of another kind. Inside its own kind it ends the search, which keeps
/// a line of unclosed quotes from being scanned once for each.
fn stray<'s>(closers: [char; 2]) -> impl Parser<&'s str, (), EmptyError> {
    one_of(move |c| (c == '‘' && closers[0] != '’') || (c == '„' && closers[0] != '”')).void()
}

/// The text with each backslash replaced by the character after it, as Twee reads names and tags.
pub(crate) fn unescape(text: &str) -> EcoString {
    if !text.contains('\\') {
        return text.into();
    }
    let mut unescaped = EcoString::new();
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let shown = if c == '\\' { chars.next().unwrap_or(c) } else { c };
        unescaped.push(shown);
    }
    unescaped
}

/// The name of the passage that is written so.
pub(crate) fn node_name(written: &str) -> EcoString {
    unescape(&composed(written))
}

/// The value of a string whose inside is `text`.
pub(crate) fn string_value(text: &str, syntax: Syntax) -> EcoString {
    let mut value = EcoString::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        value.push_str(before);
        rest = after;
        if let Some(c) = string_escape(&mut rest, syntax) {
            value.push(c);
            continue;
        }
        // JavaScript drops a backslash that escapes nothing.
        if !syntax.is_twine() {
            value.push('\\');
        }
    }
    value.push_str(rest);
    value
}

/// Takes what follows a backslash in a string, if the two are an escape. Twine's are JavaScript's.
pub(crate) fn string_escape(input: &mut &str, syntax: Syntax) -> Option<char> {
    if let Some(c) = eat(input, code_point) {
        return Some(c);
    }
    let mut rest = input.chars();
    let c = match rest.next()? {
        c if c == '\\' || QUOTES.contains(&c) => c,
        'n' => '\n',
        't' => '\t',
        _ if !syntax.is_twine() => return None,
        'r' => '\r',
        'b' => '\u{8}',
        'f' => '\u{c}',
        'v' => '\u{b}',
        '0' => '\0',
        _ => return None,
    };
    *input = rest.as_str();
    Some(c)
}

/// `xE9`, `u00E9`, `u{1F375}`, or the two halves of such a character: `uD83C\uDF75`.
fn code_point(input: &mut &str) -> Result<char, EmptyError> {
    let hex = |digits: RangeInclusive<usize>| {
        take_while(digits, |c: char| c.is_ascii_hexdigit()).verify_map(|it| u32::from_str_radix(it, 16).ok())
    };
    let whole = alt((preceded('x', hex(2..=2)), preceded('u', hex(4..=4)), delimited("u{", hex(1..=6), '}')));
    let halves = (preceded('u', hex(4..=4)), preceded("\\u", hex(4..=4)))
        .verify_map(|(high, low)| char::decode_utf16([high as u16, low as u16]).next()?.ok());
    alt((whole.verify_map(char::from_u32), halves)).parse_next(input)
}

/// What follows the last `opener` of a line, unless one of `closers` has come since.
pub(super) fn open_since<'a>(line: &'a str, opener: &str, closers: &[&str]) -> Option<&'a str> {
    let (_, rest) = line.rsplit_once(opener)?;
    (!closers.iter().any(|closer| rest.contains(closer))).then_some(rest)
}

/// The text before the `#key:value` that ends it, and that tag without its `#`.
#[inline]
pub(super) fn last_tag(text: &str) -> Option<(&str, &str)> {
    let mut signs = memchr::memrchr_iter(b'#', text.as_bytes());
    let last = signs.next()?;
    // Its value may have a `#` too, as a colour does.
    tag_at(text, last).or_else(|| tag_at(text, signs.next()?))
}

fn tag_at(text: &str, sign: usize) -> Option<(&str, &str)> {
    let (before, tag) = text.split_at(sign);
    let tag = tag[1..].trim_end();
    let (key, value) = tag.split_once(':')?;
    let is_key = key.starts_with(char::is_alphabetic)
        && key.chars().all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'));
    let is_one_word = !value.is_empty() && !value.contains(char::is_whitespace) && !before.ends_with(is_word);
    (is_key && is_one_word).then_some((before, tag))
}
