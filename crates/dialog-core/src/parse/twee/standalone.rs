//! Spells a text out so that it means the same away from its place in the script.
//!
//! A translation is read by itself, and so is modelled on the key. But a key may lean on the lines around it: in
//! `//Far off,` and then `a bell.//`, neither half is italic alone. The translator is shown `[i]Far off,`.

use std::fmt::Write;

use ecow::EcoString;

use crate::{
    parse::scan::is_word,
    story::{Argument, ScriptLanguage, Text},
    text::{Case, Color, Mark, Part},
    translation::read_for,
};

/// The signs at which markup can start.
const SIGNS: &str = "\\[]<$_/'*@&(){}%\"`~^|#";

/// A wording to translate from, if the key would read differently by itself than it does in the script.
pub(in crate::parse) fn standalone_wording(text: &Text, language: &dyn ScriptLanguage) -> Option<String> {
    let plain = [Part::Text(EcoString::from(text.key.as_str()))];
    let parts = text.template.as_ref().map_or(&plain[..], |template| &template.parts);
    let args = text.args();
    let escaped = Speller { args, escapes: true }.spell(parts);
    let means_the_same = |wording: &str| {
        let read = read_for(text, wording, Some(language), &[], || true);
        read.is_ok_and(|read| Speller { args, escapes: true }.spell(&read) == escaped)
    };
    if means_the_same(&text.key) {
        return None;
    }
    let readable = Speller { args, escapes: false }.spell(parts);
    Some(if means_the_same(&readable) { readable } else { escaped })
}

type Parts = [Part<EcoString>];

struct Speller<'a> {
    args: &'a [Argument],
    /// Whether each of the [`SIGNS`] among the words is written as an entity.
    escapes: bool,
}

impl Speller<'_> {
    fn spell(&self, parts: &Parts) -> String {
        let mut out = String::new();
        self.parts(parts, &mut out);
        out.trim().into()
    }

    fn parts(&self, mut parts: &Parts, out: &mut String) {
        while let [part, rest @ ..] = parts {
            parts = match *part {
                Part::If { .. } => self.condition(parts, out),
                Part::Case { arg, ref case, .. } => self.cases(case.tag(), arg, parts, out),
                _ => {
                    self.part(part, rest.first(), out);
                    rest
                }
            };
        }
    }

    fn part(&self, part: &Part<EcoString>, next: Option<&Part<EcoString>>, out: &mut String) {
        // Writing to a `String` cannot fail.
        let _ = match part {
            Part::Text(words) => return self.words(words, out),
            Part::Value(arg) => return self.value(*arg, next, out),
            Part::Open(Mark::Bold) => out.write_str("[b]"),
            Part::Open(Mark::Italic) => out.write_str("[i]"),
            Part::Open(Mark::Color(color)) => write!(out, "[color={}]", String::from(Color(*color))),
            Part::Open(Mark::Ruby(reading)) => write!(out, "[ruby={reading}]"),
            Part::Open(Mark::Term(term)) => write!(out, "[url={term}]"),
            Part::Open(Mark::Speed(speed)) => write!(out, "[speed={speed}]"),
            Part::Close(kind) => write!(out, "[/{}]", kind.tag()),
            Part::Pause(seconds) => write!(out, "[pause={seconds}]"),
            Part::Number { arg, decimals: None } => write!(out, "[number {}]", self.name(*arg)),
            Part::Number { arg, decimals: Some(count) } => {
                write!(out, "[number {} decimals={count}]", self.name(*arg))
            }
            Part::If { .. } | Part::Case { .. } | Part::EndBranch { .. } | Part::EndCase { .. } => return,
            // Twee has no way to write these.
            Part::OpenAttribute(_) | Part::Property(_) | Part::Setting(_) | Part::CloseAttribute(_) => return,
        };
    }

    fn value(&self, arg: u32, next: Option<&Part<EcoString>>, out: &mut String) {
        if self.args.get(arg as usize).and_then(Argument::as_word).is_none() {
            return out.push_str(&format!("<<print {}>>", self.name(arg)));
        }
        // A `$word` may be only text, which `<<print>>` would refuse. `<wbr>` shows nothing, and parts it from its
        // neighbours.
        if out.ends_with(is_word) {
            out.push_str("<wbr>");
        }
        out.push_str(self.name(arg));
        let is_apart = match next {
            Some(Part::Text(words)) => {
                !words.starts_with(|first| is_word(first) || (self.escapes && first == '.'))
            }
            Some(
                Part::Open(_) | Part::Close(_) | Part::Pause(_) | Part::Number { .. } | Part::Case { .. },
            ) => !self.escapes,
            _ => true,
        };
        if !is_apart {
            out.push_str("<wbr>");
        }
    }

    fn words(&self, words: &str, out: &mut String) {
        for letter in words.chars() {
            if letter == '\n' {
                out.push_str("<br>");
            } else if self.escapes && SIGNS.contains(letter) {
                out.push_str(&format!("&#{};", u32::from(letter)));
            } else if letter != ' ' || !out.ends_with(' ') {
                out.push(letter);
            }
        }
    }

    /// Spells the `if` that `parts` starts with, and returns the parts after it.
    fn condition<'p>(&self, parts: &'p Parts, out: &mut String) -> &'p Parts {
        let (mut arms, after) = alternatives(parts);
        let mut keyword = "if";
        while !arms.is_empty() {
            let (test, body, rest) = first_alternative(arms);
            match test {
                Some(Part::If { arg, .. }) => out.push_str(&format!("<<{keyword} {}>>", self.name(*arg))),
                _ => out.push_str("<<else>>"),
            }
            self.parts(body, out);
            keyword = "elseif";
            arms = rest;
        }
        out.push_str("<</if>>");
        after
    }

    /// Spells the cases that `parts` starts with, and returns the parts after them.
    fn cases<'p>(&self, tag: &str, arg: u32, parts: &'p Parts, out: &mut String) -> &'p Parts {
        // A plural with nothing but `other` opens with a test that skips nothing.
        let (mut cases, after) = match parts {
            [Part::Case { skip: 0, .. }, rest @ ..] => {
                let end = rest.iter().position(|part| matches!(part, Part::EndCase { .. }));
                rest.split_at(end.map_or(rest.len(), |end| end + 1))
            }
            _ => alternatives(parts),
        };
        out.push_str(&format!("[{tag} {}", self.name(arg)));
        while !cases.is_empty() {
            let (test, body, rest) = first_alternative(cases);
            let name = match test {
                Some(Part::Case { case: Case::Plural(category) | Case::Ordinal(category), .. }) => {
                    category.name()
                }
                Some(Part::Case { case: Case::Select(Some(word)), .. }) => word,
                _ => "other",
            };
            out.push_str(&format!(" {name}=\""));
            self.parts(body, out);
            out.push('"');
            cases = rest;
        }
        out.push(']');
        after
    }

    fn name(&self, arg: u32) -> &str {
        self.args.get(arg as usize).map_or("", |arg| &arg.name)
    }
}

/// How many parts a test or an end skips.
fn skip(part: Option<&Part<EcoString>>) -> usize {
    part.map_or(0, Part::skip) as usize
}

/// Splits off all the alternatives of the `if` or plural that `parts` starts with. Its first test skips to the end
/// of the first alternative, which skips the others.
fn alternatives(parts: &Parts) -> (&Parts, &Parts) {
    let first_end = skip(parts.first());
    parts.split_at((first_end + skip(parts.get(first_end)) + 1).min(parts.len()))
}

/// The test and the body of the first of some alternatives, and the other alternatives.
fn first_alternative(parts: &Parts) -> (Option<&Part<EcoString>>, &Parts, &Parts) {
    // An `else` has no test, but may open with an `if` of its own, whose end stops short of ours.
    let end = skip(parts.first());
    let is_test = matches!(parts.first(), Some(Part::If { .. } | Part::Case { .. }));
    if is_test && end > 0 && end + skip(parts.get(end)) + 1 == parts.len() {
        (parts.first(), &parts[1..end], &parts[end + 1..])
    } else {
        (None, &parts[..parts.len().saturating_sub(1)], &[])
    }
}
