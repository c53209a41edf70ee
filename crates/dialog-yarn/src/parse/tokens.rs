//! The smallest parts of a script, and the ways to take them from the front of a text.

use dialog_core::story::Operator;
use ecow::EcoString;
use winnow::{
    Parser,
    ascii::digit1,
    combinator::{alt, delimited, dispatch, empty, fail, opt, preceded, repeat},
    error::EmptyError,
    token::{any, none_of, one_of, take_while},
};

use crate::{
    mistake::{Mistake, Reading},
    syntax::{Infix, Variable},
};

pub(crate) type Token<T> = Result<T, EmptyError>;

/// Takes a token and the space after it, or else nothing.
pub(crate) fn take<'s, T>(input: &mut &'s str, mut token: impl Parser<&'s str, T, EmptyError>) -> Option<T> {
    let mut rest = *input;
    let value = token.parse_next(&mut rest).ok()?;
    *input = rest.trim_start();
    Some(value)
}

/// Takes a sign and the space after it, or says that it is missing.
pub(crate) fn expect<'s>(input: &mut &'s str, sign: &'static str, help: &'static str) -> Reading<'s, ()> {
    take(input, sign.void()).ok_or_else(|| unexpected(input, &format!("`{sign}`"), help))
}

/// The mistake of finding the start of `input` in place of what is `wanted`.
pub(crate) fn unexpected<'s>(input: &'s str, wanted: &str, help: &'static str) -> Mistake<'s> {
    let sign = || input.get(..input.ceil_char_boundary(if input.starts_with(">>") { 2 } else { 1 }));
    let found = take(&mut &*input, (opt('$'), name).take()).or_else(sign).unwrap_or(input);
    if found.is_empty() {
        return Mistake::new(found, format!("expected {wanted} before the end of the line"), help);
    }
    let is_curly = found.starts_with(['“', '”', '‘', '’', '\'']);
    let help = if is_curly { "a text stands between straight double quotes: `\"`" } else { help };
    Mistake::new(found, format!("expected {wanted}, found `{found}`"), help)
}

/// What has been taken from `start`, now that `rest` is left.
pub(crate) fn taken<'s>(start: &'s str, rest: &str) -> &'s str {
    start[..start.len() - rest.len()].trim_end()
}

/// A name can be in any script, and have emoji in it. Punctuation and space end it.
pub(crate) fn is_name_letter(letter: char) -> bool {
    if letter.is_ascii() {
        return letter.is_ascii_alphanumeric() || letter == '_';
    }
    !letter.is_whitespace() && !matches!(letter, '«' | '»' | '×' | '÷' | '\u{2010}'..='\u{2027}')
}

pub(crate) fn name<'s>(input: &mut &'s str) -> Token<&'s str> {
    let is_name = |name: &str| !name.starts_with(|first: char| first.is_ascii_digit());
    take_while(1.., is_name_letter).verify(is_name).parse_next(input)
}

/// A node's title. Version 2 lets a game start a node with dots or dashes in its name.
pub(super) fn title<'s>(input: &mut &'s str) -> Token<&'s str> {
    take_while(1.., |letter| is_name_letter(letter) || matches!(letter, '.' | '-')).parse_next(input)
}

/// This word, and not a longer one that begins with it.
pub(super) fn keyword<'s>(word: &'static str) -> impl Parser<&'s str, &'s str, EmptyError> {
    name.verify(move |name: &str| name == word)
}

pub(super) fn variable<'s>(input: &mut &'s str) -> Token<Variable<'s>> {
    ('$', name).take().map(Variable).parse_next(input)
}

pub(super) fn number(input: &mut &str) -> Token<f64> {
    (digit1, opt(('.', digit1))).take().parse_to().verify(|number: &f64| number.is_finite()).parse_next(input)
}

/// A text in quotes, in which `\"` and `\\` stand for their second character.
pub(super) fn text(input: &mut &str) -> Token<EcoString> {
    let letter = alt((preceded('\\', one_of(['"', '\\'])), none_of('"')));
    let letters = repeat(0.., letter).fold(EcoString::new, |mut text, letter| {
        text.push(letter);
        text
    });
    delimited('"', letters, '"').parse_next(input)
}

/// An operator between two values, and how tightly it binds. As in Yarn, `and` binds no more tightly than `or`.
pub(super) fn infix(input: &mut &str) -> Token<(Infix, u8)> {
    let operator = alt((operator_word, operator_sign)).parse_next(input)?;
    let precedence = match operator {
        Infix::Xor | Infix::Plain(Operator::And | Operator::Or) => 1,
        Infix::Plain(Operator::Equal | Operator::NotEqual) => 2,
        Infix::Plain(Operator::Less | Operator::LessOrEqual) => 3,
        Infix::Plain(Operator::Greater | Operator::GreaterOrEqual) => 3,
        Infix::Plain(Operator::Add | Operator::Subtract) => 4,
        Infix::Plain(Operator::Multiply | Operator::Divide | Operator::Remainder) => 5,
    };
    Ok((operator, precedence))
}

fn operator_word(input: &mut &str) -> Token<Infix> {
    let operator = match name(input)? {
        "xor" => return Ok(Infix::Xor),
        "and" => Operator::And,
        "or" => Operator::Or,
        "is" | "eq" => Operator::Equal,
        "neq" => Operator::NotEqual,
        "lt" => Operator::Less,
        "lte" => Operator::LessOrEqual,
        "gt" => Operator::Greater,
        "gte" => Operator::GreaterOrEqual,
        _ => return Err(EmptyError),
    };
    Ok(Infix::Plain(operator))
}

fn operator_sign(input: &mut &str) -> Token<Infix> {
    if input.starts_with(">>") {
        return Err(EmptyError);
    }
    let comparison = dispatch! {any;
        '&' => '&'.value(Operator::And),
        '|' => '|'.value(Operator::Or),
        '=' => '='.value(Operator::Equal),
        '!' => '='.value(Operator::NotEqual),
        '<' => alt(('='.value(Operator::LessOrEqual), empty.value(Operator::Less))),
        '>' => alt(('='.value(Operator::GreaterOrEqual), empty.value(Operator::Greater))),
        _ => fail,
    };
    alt(('^'.value(Infix::Xor), comparison.map(Infix::Plain), arithmetic.map(Infix::Plain))).parse_next(input)
}

fn arithmetic(input: &mut &str) -> Token<Operator> {
    dispatch! {any;
        '+' => empty.value(Operator::Add),
        '-' => empty.value(Operator::Subtract),
        '*' => empty.value(Operator::Multiply),
        '/' => empty.value(Operator::Divide),
        '%' => empty.value(Operator::Remainder),
        _ => fail,
    }
    .parse_next(input)
}

/// `=` or `to`.
pub(super) fn becomes(input: &mut &str) -> Token<()> {
    alt(("=", keyword("to"))).void().parse_next(input)
}

/// [`becomes`], or `+=` and its kin with their operator.
pub(super) fn assignment(input: &mut &str) -> Token<Option<Operator>> {
    alt((becomes.value(None), (arithmetic, '=').map(|(operator, _)| Some(operator)))).parse_next(input)
}
