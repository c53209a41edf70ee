//! The smallest parts of a script.

use dialog_core::story::Operator;
use winnow::{
    Parser, Result,
    ascii::{digit0, digit1, space0, space1},
    combinator::{alt, delimited, not, opt, peek, repeat, terminated},
    error::EmptyError,
    token::{one_of, take_while},
};

use crate::syntax::{Ending, Infix, Path};

pub(super) type Token<T> = Result<T, EmptyError>;

pub(crate) fn is_name_letter(letter: char) -> bool {
    // Some scripts are written with marks that combine with their letters.
    letter.is_alphanumeric() || letter == '_' || ('\u{300}'..'\u{700}').contains(&letter)
}

/// It may start with a digit, but not be all digits.
pub(super) fn name<'s>(input: &mut &'s str) -> Token<&'s str> {
    take_while(1.., is_name_letter)
        .verify(|name: &str| !name.bytes().all(|it| it.is_ascii_digit()))
        .parse_next(input)
}

pub(super) fn keyword<'s>(word: &'static str) -> impl Parser<&'s str, &'s str, EmptyError> {
    terminated(word, not(one_of(is_name_letter)))
}

pub(super) fn path<'s>(input: &mut &'s str) -> Token<Path<'s>> {
    let more = repeat::<_, _, (), _, _>(0.., (space0, '.', space0, name));
    (name, more).take().map(Path).parse_next(input)
}

/// `(name)`
pub(super) fn label<'s>(input: &mut &'s str) -> Token<&'s str> {
    delimited(('(', space0), name, (space0, ')')).parse_next(input)
}

pub(super) fn number<'s>(input: &mut &'s str) -> Token<&'s str> {
    (digit1, opt(('.', digit0))).take().parse_next(input)
}

pub(super) fn signed_whole(input: &mut &str) -> Token<i32> {
    (opt('-'), digit1).take().parse_to().parse_next(input)
}

pub(super) fn line_break(input: &mut &str) -> Token<()> {
    (space0, alt(("\r\n", "\n", "\r"))).void().parse_next(input)
}

/// A dash that is not the start of an arrow.
pub(super) fn dash(input: &mut &str) -> Token<()> {
    ('-', not('>')).void().parse_next(input)
}

/// How many dashes a gather has.
pub(super) fn dashes(input: &mut &str) -> Token<usize> {
    repeat(1.., (dash, space0)).parse_next(input)
}

/// How many of one bullet a choice has.
pub(super) fn bullets<'s>(bullet: char) -> impl Parser<&'s str, usize, EmptyError> {
    repeat(1.., (bullet, space0))
}

/// An operator, with how tightly it binds. Each arithmetic one binds more tightly than the last, as in ink: so
/// `a * b / c` is `a * (b / c)`.
pub(super) fn infix(input: &mut &str) -> Token<(Infix, u8)> {
    let word = |word: &'static str| terminated(word, peek(space1));
    let plain = |operator, precedence| (Infix::Plain(operator), precedence);
    let logic = alt((
        alt(("&&", word("and"))).value(plain(Operator::And, 1)),
        alt(("||", word("or"))).value(plain(Operator::Or, 1)),
    ));
    let comparison = alt((
        "==".value(plain(Operator::Equal, 2)),
        "!=".value(plain(Operator::NotEqual, 2)),
        ">=".value(plain(Operator::GreaterOrEqual, 2)),
        "<=".value(plain(Operator::LessOrEqual, 2)),
        "<".value(plain(Operator::Less, 2)),
        ">".value(plain(Operator::Greater, 2)),
    ));
    let of_lists = alt((
        alt(("?", word("has"))).value((Infix::Has, 3)),
        alt(("!?", word("hasnt"))).value((Infix::Hasnt, 3)),
        "^".value((Infix::Intersect, 3)),
    ));
    let arithmetic = alt((
        terminated("+", not(('+', space0, line_end))).value(plain(Operator::Add, 4)),
        terminated("-", not('>')).value(plain(Operator::Subtract, 5)),
        "*".value(plain(Operator::Multiply, 6)),
        "/".value(plain(Operator::Divide, 7)),
        alt(("%", word("mod"))).value(plain(Operator::Remainder, 8)),
    ));
    alt((logic, comparison, of_lists, arithmetic)).parse_next(input)
}

pub(super) fn line_end(input: &mut &str) -> Token<()> {
    alt((line_break, (space0, winnow::combinator::eof).void())).parse_next(input)
}

/// What kind of alternatives follow, as signs or as words and a colon: how they end, and whether they are shuffled.
pub(super) fn kind_of_alternatives(input: &mut &str) -> Token<(Ending, bool)> {
    let word = alt((
        keyword("once").value('!'),
        keyword("cycle").value('&'),
        keyword("shuffle").value('~'),
        keyword("stopping").value('$'),
    ));
    let words = terminated(repeat(1.., terminated(word, space0)), ':');
    let signs: String =
        alt((take_while(1.., ['!', '&', '~', '$']).map(String::from), words)).parse_next(input)?;
    let ending = if signs.contains('!') {
        Ending::Once
    } else if signs.contains('$') {
        Ending::Stopping
    } else {
        Ending::Cycle
    };
    Ok((ending, signs.contains('~')))
}
