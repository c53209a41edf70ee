//! The small tokens that several parsers share.

use winnow::{
    Parser,
    combinator::{alt, repeat},
    error::EmptyError,
    token::{any, none_of, one_of, take_while},
};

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
        return Ok(&std::mem::replace(input, rest)[..end]);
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

/// The text with each backslash replaced by the character after it, or by what `special` makes of that.
pub(crate) fn unescape(text: &str, special: impl Fn(char) -> char) -> ecow::EcoString {
    if !text.contains('\\') {
        return text.into();
    }
    let mut chars = text.chars();
    std::iter::from_fn(|| {
        Some(match chars.next()? {
            '\\' => chars.next().map_or('\\', &special),
            c => c,
        })
    })
    .collect()
}

/// The value of a string whose inside is `text`.
pub(crate) fn string_value(text: &str) -> ecow::EcoString {
    unescape(text, |c| if c == 'n' { '\n' } else { c })
}
