//! Markup in square brackets: styles, pauses, numbers, and wordings that depend on a value.

use winnow::{
    Parser,
    ascii::{alpha1, digit1, space0, space1},
    combinator::{alt, delimited, opt, preceded, repeat, separated_pair, terminated},
    token::{take_till, take_while},
};

use super::{Cases, Kind, Lexer, Setting};
use crate::{
    locale::PluralCategory,
    names::composed,
    parse::{
        expr::ExprParser,
        scan::{self, eat},
    },
    story::Argument,
    text::{Case, Color, Mark, MarkKind},
};

const MOST_DECIMALS: u8 = 15;

impl<'s> Lexer<'s, '_> {
    /// `[b]`, `[/b]`, `[color=…]` and their kin. Other bracketed text is text.
    pub(super) fn tag(&mut self) -> Option<()> {
        let start = self.rest;
        match value_tag(start) {
            Some("number") => return self.number(),
            Some(name) if self.setting != Setting::PluralCase => return self.cases(name),
            Some(_) | None => {}
        }
        let (closes, name, value) = eat(&mut self.rest, tag)?;
        let kind = MarkKind::ALL.into_iter().find(|kind| kind.tag() == name);
        let value = value.map(|value| scan::peek(value, scan::quoted).unwrap_or(value));
        let number = value.and_then(|value| value.parse::<f32>().ok()).filter(|number| number.is_finite());
        let open = |mark| Kind::Open { mark, lasting: false };
        let token = match (kind, value) {
            (Some(kind), None) if closes => Ok(Kind::Close(kind)),
            (Some(MarkKind::Bold), None) => Ok(open(Mark::Bold)),
            (Some(MarkKind::Italic), None) => Ok(open(Mark::Italic)),
            (Some(MarkKind::Ruby), Some(reading)) => Ok(open(Mark::Ruby(reading.into()))),
            (Some(MarkKind::Term), Some(term)) => Ok(open(Mark::Term(composed(term).into()))),
            (Some(MarkKind::Color), Some(color)) => color
                .parse()
                .map(|Color(color)| open(Mark::Color(color)))
                .map_err(|_| ("a colour", "[color=teal]` or `[color=#rrggbb]")),
            (Some(MarkKind::Speed), Some(_)) => number
                .filter(|&it| it > 0.0)
                .map(|it| open(Mark::Speed(it)))
                .ok_or(("a number above 0", "[speed=2]")),
            (None, Some(_)) if name == "pause" => {
                number.filter(|&it| it >= 0.0).map(Kind::Pause).ok_or(("a number of seconds", "[pause=0.5]"))
            }
            _ => {
                self.rest = start;
                return None;
            }
        };
        let token = match token {
            Ok(token) => token,
            Err((what, example)) => {
                let message = format!("`{}` is not {what}", value.unwrap_or_default());
                let help = format!("write, for example, `{example}`");
                self.report.error("markup", scan::consumed(start, self.rest), message, help);
                Kind::Decoration
            }
        };
        self.emit_since(start, token)
    }

    /// A plural, an ordinal or a `select`.
    fn cases(&mut self, tag: &'static str) -> Option<()> {
        let start = self.rest;
        let name = || take_while(1.., |c: char| c.is_alphanumeric() || matches!(c, '_' | '-'));
        let case = || separated_pair(name(), (space0, '=', space0), scan::quoted);
        // The subject is all that stands before the first case.
        let word = preceded(winnow::combinator::not(case()), (take_till(1.., [' ', '\n', '[', ']']), space1));
        let subject = repeat::<_, _, (), _, _>(1.., word).take();
        let cases = repeat::<_, _, Vec<_>, _, _>(1.., terminated(case(), space0));
        let Some((subject, written)) =
            eat(&mut self.rest, delimited(('[', tag, space1), (subject, cases), ']'))
        else {
            return self.unreadable(tag);
        };
        let subject = Argument::new(ExprParser::new(subject, self.syntax, self.report).expression());
        let mut cases = Vec::new();
        for (name, text) in written {
            let category = PluralCategory::named(name);
            let case = match (tag, category) {
                ("select", _) => Case::Select((name != "other").then(|| name.into())),
                ("plural", Some(category)) => Case::Plural(category),
                (_, Some(category)) => Case::Ordinal(category),
                (_, None) => {
                    let help = "the categories are zero, one, two, few, many and other";
                    self.report.error("markup", name, format!("`{name}` is not a plural category"), help);
                    continue;
                }
            };
            cases.push((case, self.nested(text, Setting::PluralCase)));
        }
        cases.sort_by_key(|(case, _)| match case {
            Case::Plural(category) | Case::Ordinal(category) => *category as usize,
            Case::Select(word) => usize::from(word.is_none()),
        });
        if cases.last().is_none_or(|(case, _)| !case.is_other()) {
            let written = scan::consumed(start, self.rest);
            self.report.error("markup", written, format!("this {tag} has no `other`"), example(tag));
        }
        self.emit_since(start, Kind::Cases(Box::new(Cases { subject, cases })))
    }

    /// `[number $n]`, or `[number $n decimals=2]`.
    fn number(&mut self) -> Option<()> {
        let start = self.rest;
        let mut rest = self.rest;
        let plain = || take_till(1.., ['[', ']', '\n']);
        let piece = alt((plain().void(), ('[', plain(), ']').void()));
        let inside =
            eat(&mut rest, delimited("[number ", repeat::<_, _, (), _, _>(1..16, piece).take(), ']'));
        let (number, decimals) = match inside.map(|inside| inside.split_once("decimals").ok_or(inside)) {
            Some(Ok((number, setting))) => {
                let count =
                    delimited((space0, '=', space0), digit1.parse_to::<u8>(), space0::<_, ()>).parse(setting);
                let Some(count) = count.ok().filter(|&count| count <= MOST_DECIMALS) else {
                    return self.unreadable("number");
                };
                (number, Some(count))
            }
            // `[number two]` is a stage direction.
            Some(Err(number)) if number.contains(['$', '_', '(']) && !number.contains('=') => (number, None),
            Some(Err(_)) | None => return self.unreadable("number"),
        };
        self.rest = rest;
        let number = Argument::new(ExprParser::new(number, self.syntax, self.report).expression());
        self.emit_since(start, Kind::Number(Box::new(number), decimals))
    }

    /// `[plural noun]` is a stage direction, but `[plural $n …` was meant as markup.
    fn unreadable(&mut self, tag: &str) -> Option<()> {
        let (opening, after) = self.rest.split_at(1 + tag.len());
        if !after.trim_start_matches(' ').starts_with(['$', '_']) {
            return None;
        }
        self.report.error("markup", opening, format!("this {tag} cannot be read"), example(tag));
        self.rest = &self.rest[scan::first_line(self.rest).len()..];
        Some(())
    }

    /// The `%` that shows a plural's number. One that belongs to another number, as in `5%`, `5 %`, `%5`, `$rate%`
    /// or `%%`, is a percent sign.
    pub(super) fn count(&mut self) -> Option<()> {
        let before = scan::consumed(self.whole, self.rest);
        let last = self.tokens.last().map(|token| &token.kind);
        if matches!(last, Some(Kind::Count | Kind::Value(_))) || touches_digit(before, &self.rest[1..]) {
            return None;
        }
        // `Room 5 % cats` needs its only `%`.
        let is_spaced_from_digit = |before: &str| before.trim_end().ends_with(|c: char| c.is_ascii_digit());
        let is_free = |(at, _)| !is_spaced_from_digit(&self.whole[..at]);
        if is_spaced_from_digit(before) && self.whole.match_indices('%').take(16).any(is_free) {
            return None;
        }
        self.emit(1, Kind::Count)
    }
}

/// The name of the tag that starts a text, if it is one that takes a value.
fn value_tag(text: &str) -> Option<&'static str> {
    let is_next =
        |tag: &&str| text.get(1..).and_then(|it| it.strip_prefix(tag)).is_some_and(|it| it.starts_with(' '));
    ["plural", "ordinal", "select", "number"].into_iter().find(is_next).filter(|_| text.starts_with('['))
}

fn example(tag: &str) -> &'static str {
    match tag {
        "plural" => "write `[plural $n one=\"% cup\" other=\"% cups\"]`",
        "ordinal" => "write `[ordinal $n one=\"%st\" two=\"%nd\" few=\"%rd\" other=\"%th\"]`",
        "select" => "write `[select $gender f=\"she\" m=\"he\" other=\"they\"]`",
        _ => "write `[number $n]` or `[number $n decimals=2]`, with up to 15 decimals",
    }
}

fn touches_digit(before: &str, after: &str) -> bool {
    let is_digit = char::is_numeric;
    before.trim_end_matches(['\u{a0}', '\u{202f}']).ends_with(is_digit) || after.starts_with(is_digit)
}

type Tag<'s> = (bool, &'s str, Option<&'s str>);

fn tag<'s>(input: &mut &'s str) -> Result<Tag<'s>, winnow::error::EmptyError> {
    let value = preceded((space0, '='), take_till(0.., ['[', ']', '\n']).map(str::trim));
    delimited('[', (alt(('/'.value(true), "".value(false))), alpha1, opt(value)), ']').parse_next(input)
}

/// If the text starts with the tag of a style, whether that tag opens it.
pub(in crate::parse) fn style_tag(mut text: &str) -> Option<bool> {
    let (closes, name, _) = eat(&mut text, tag)?;
    MarkKind::ALL.iter().any(|it| it.tag() == name).then_some(!closes)
}

pub(super) fn starts_with_markup(text: &str) -> bool {
    value_tag(text).is_some() || style_tag(text).is_some()
}
