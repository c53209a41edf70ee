//! The names of Harlowe's macros, and what each is taken for.

use std::borrow::Cow;

use winnow::combinator::{delimited, not};

use crate::{
    parse::{expr, scan::eat},
    text::{Color, Mark},
};

/// The macros that lower to statements, as Harlowe compares names: in lower case, without `-` and `_`.
pub(super) const RUN: &[&str] =
    &["set", "if", "elseif", "else", "unless", "print", "display", "goto", "linkgoto"];

/// The macros whose value is shown where they stand in a line.
pub(super) const SHOWN: &[&str] = &[
    "either",
    "random",
    "cond",
    "count",
    "joined",
    "lowercase",
    "max",
    "min",
    "round",
    "floor",
    "ceil",
    "abs",
    "str",
    "string",
    "text",
    "uppercase",
    "upperfirst",
];
/// Other common macros, by the start of their names. They are known in a story of any format.
pub(super) const OTHERS: &[&str] = &[
    "after", "alert", "append", "click", "cycling", "either", "enchant", "for", "link", "live", "prompt",
    "put", "random", "replace",
];

/// The macros that only change how their hook looks, by the start of their names.
const DECORATIVE: &[&str] = &[
    "align",
    "b4r",
    "background",
    "bg",
    "border",
    "box",
    "collapse",
    "color",
    "colour",
    "corner",
    "css",
    "font",
    "hoverstyle",
    "opacity",
    "size",
    "t8n",
    "text",
    "transition",
];

/// The name of the macro that starts `text`: as written, and as Harlowe compares it.
pub(super) fn head(mut text: &str) -> Option<(&str, Cow<'_, str>)> {
    let name = eat(&mut text, delimited('(', expr::macro_name, (':', not("//"))))?;
    if name.bytes().all(|byte| byte.is_ascii_lowercase()) {
        return Some((name, name.into()));
    }
    Some((name, name.replace(['-', '_'], "").to_lowercase().into()))
}

/// What to write in place of a macro that does not run.
pub(super) fn advice(name: &str) -> &'static str {
    match name {
        _ if name.starts_with("link") || name.starts_with("click") => {
            "use `[[label->Passage]]`, or `(link: \"label\")[…]` for an option that goes on in place"
        }
        "live" | "event" => "pause with `(after: 2s)[…]`",
        "after" => "write its time out, as in `(after: 2s)`",
        "prompt" | "input" | "inputbox" => {
            "ask for text with `(set: $name to (prompt: \"Your name?\", \"Sam\"))`"
        }
        _ => "the manual's page on Twine lists the Harlowe macros that run; `\\(` shows it as text",
    }
}

pub(super) fn is_decorative(name: &str) -> bool {
    name != "text" && DECORATIVE.iter().any(|start| name.starts_with(start))
}

pub(super) fn style(name: &str, args: &str) -> Option<Mark<ecow::EcoString>> {
    match (name, args.trim().trim_matches(['"', '\''])) {
        ("textcolour" | "textcolor" | "colour" | "color", color) => {
            color.parse().ok().map(|Color(color)| Mark::Color(color))
        }
        ("textstyle", "bold") => Some(Mark::Bold),
        ("textstyle", "italic") => Some(Mark::Italic),
        _ => None,
    }
}
