//! Warns of what would be an option, a speaker or markup elsewhere, and is shown as text here.

use dialog_core::{
    Declarations, Diagnostic, Diagnostics, Format, Source, Span, Story,
    story::{Statement, StatementKind, Text},
};
use foldhash::HashSet;

use super::spans::narrowed;
use crate::sentences::LaterFragments;

/// What word processors, input methods and slips of the hand put in place of `->`.
const ARROWS: [&str; 12] = ["→", "⇒", "⟶", "⇨", "➔", "➜", "➡", "\u{f0e0}", "-->", "=>", "==>", "- >"];
const QUOTES: [char; 7] = ['"', '“', '”', '„', '\'', '‘', '「'];
/// How long a tag can be, in bytes.
const LONGEST_TAG: usize = 60;
/// The tags of Ren'Py, which are in braces, and of Unity, which are in angle brackets.
const TAGS: [&str; 22] = [
    "a",
    "alpha",
    "b",
    "clear",
    "color",
    "cps",
    "fast",
    "font",
    "i",
    "image",
    "k",
    "nw",
    "outlinecolor",
    "p",
    "rb",
    "rt",
    "s",
    "size",
    "space",
    "sprite",
    "u",
    "w",
];
/// How a stretch begins in which a writer has asked for signs to be shown as they are.
const VERBATIM: [&str; 4] = ["{{{", "\"\"\"", "<nowiki>", "`"];

pub(super) fn check(
    story: &Story,
    declarations: &Declarations,
    later_fragments: &LaterFragments<'_>,
    found: &mut Diagnostics,
) {
    // A script that was brought over has the same tag on many lines, and one search mends them all.
    let mut reported = HashSet::default();
    for node in &story.nodes {
        let source = &node.source;
        let format = Format::of_language(node.language);
        node.walk(|statement| {
            if !later_fragments.contains(node, statement) {
                found.extend(arrow(statement, format, source));
                found.extend(quoted_speaker(statement, format, declarations, source));
            }
            for text in statement.texts() {
                if let Some(tag) = foreign_tag(text, format)
                    && reported.insert((source.name(), tag))
                {
                    found.push(markup(tag, text, format, source, statement.span));
                }
            }
        });
    }
    for term in &story.glossary {
        let span = (0..term.source.text().len()).into();
        let format = Format::of_language(term.language);
        let tag = foreign_tag(&term.text, format);
        found.extend(tag.map(|tag| markup(tag, &term.text, format, &term.source, span)));
    }
}

fn is_twee(format: Option<Format>) -> bool {
    format.is_some_and(Format::is_twee)
}

fn arrow(statement: &Statement, format: Option<Format>, source: &Source) -> Option<Diagnostic> {
    let StatementKind::Line { speaker: None, text } = &statement.kind else { return None };
    let arrow = ARROWS.into_iter().find(|arrow| text.key.starts_with(arrow))?;
    // Before a link, an arrow is only an ornament.
    if !is_twee(format) || text.key.contains("[[") {
        return None;
    }
    let message = format!("this line is narration, since it starts with `{arrow}` rather than `->`");
    let first = arrow.chars().next()?;
    let help = format!(
        "for an option, type `->`; to show the arrow, write its `{first}` as `&#{};`",
        u32::from(first)
    );
    let span = narrowed(source, statement.span, "", arrow);
    Some(Diagnostic::warning("look-alike", source, span, message).help(help))
}

fn quoted_speaker(
    statement: &Statement,
    format: Option<Format>,
    declarations: &Declarations,
    source: &Source,
) -> Option<Diagnostic> {
    let StatementKind::Line { speaker, text } = &statement.kind else { return None };
    let (written, message) = match speaker {
        // An apostrophe may open a name, as in `'Arry`.
        Some(id) if id.starts_with(QUOTES) && (!id.starts_with(['\'', '‘']) || id.ends_with(['\'', '’'])) => {
            (id.as_str(), format!("the name plate will read `{id}`, since quotes do not group a name"))
        }
        Some(_) => return None,
        None => {
            let name = renpy_speaker(&text.key, declarations)?;
            (name, format!("this line is narration, so `{name}` is shown as a part of it"))
        }
    };
    let help = match format {
        Some(Format::Ezlang) => "write `name:text`, with no quotes",
        _ => "write `@id text`, with no quotes; a longer name goes under `[characters.id]` in dialog.toml",
    };
    let span = narrowed(source, statement.span, "", written);
    Some(Diagnostic::warning("quoted-speaker", source, span, message).help(help))
}

/// The speaker of `"Old Man" "Hello."`, or of `ann "Hello."` where `ann` is a declared character.
fn renpy_speaker<'a>(line: &'a str, declarations: &Declarations) -> Option<&'a str> {
    if !line.ends_with(['"', '”']) {
        return None;
    }
    let (name, _) = line.split_once(" \"").or_else(|| line.split_once(" “"))?;
    let id = name.strip_suffix(':').unwrap_or(name);
    let is_name = |words: &str| {
        let is_plain = words.chars().all(|c| c.is_alphanumeric() || " -'’$_".contains(c));
        is_plain && words.split(' ').count() <= 3
    };
    let quoted = id.strip_prefix(['"', '“']).and_then(|rest| rest.strip_suffix(['"', '”']));
    (quoted.is_some_and(is_name) || declarations.characters.contains_key(name)).then_some(name)
}

/// The first piece of another engine's markup in a text.
fn foreign_tag(text: &Text, format: Option<Format>) -> Option<&str> {
    let key = text.key.as_str();
    // Each search is of the whole text, so a tag that stands many times is looked for once.
    let mut tried = HashSet::default();
    for at in memchr::memchr3_iter(b'{', b'[', b'<', key.as_bytes()) {
        let Some(tag) = tag_at(key, at) else { continue };
        if !tried.insert(tag) {
            continue;
        }
        // The built-in formats put a value between such braces. Another language may mean them.
        if (tag.starts_with("{$") && format.is_some()) || text.words().any(|words| words.contains(tag)) {
            let may_be_meant = is_twee(format) && VERBATIM.iter().any(|opener| key.contains(opener));
            return if may_be_meant { None } else { Some(tag) };
        }
    }
    None
}

/// What reads as a tag at a bracket, unless the bracket is escaped.
fn tag_at(key: &str, at: usize) -> Option<&str> {
    let (before, rest) = key.split_at_checked(at)?;
    let closer = match rest.bytes().next()? {
        b'{' => b'}',
        b'[' => b']',
        _ => b'>',
    };
    let end = rest.bytes().take(LONGEST_TAG).position(|byte| byte == closer)?;
    let tag = rest.get(..=end)?;
    let inside = rest.get(1..end)?;
    // RPG Maker writes `\C[2]` for a colour, `\N[1]` for a name, `\V[3]` for a variable and `\I[4]` for an icon.
    let code = before.strip_suffix(|c| "CNVIcnvi".contains(c)).and_then(|it| it.strip_suffix('\\'));
    if let Some(start) = code.filter(|_| closer == b']' && inside.parse::<u32>().is_ok()) {
        return key.get(start.len()..=at + end);
    }
    let name = tag_name(tag);
    let is_word = !name.is_empty() && name.chars().all(|c| c.is_ascii_alphabetic() || c == '_');
    let is_tag = match closer {
        b'}' => TAGS.contains(&name) || (inside.starts_with('$') && !inside.contains(' ')),
        // Any word may stand in square brackets, but only a tag is closed again.
        b']' => is_word && inside.starts_with('/'),
        _ => TAGS.contains(&name) && (inside.starts_with('/') || inside.contains('=')),
    };
    (is_tag && !before.ends_with('\\')).then_some(tag)
}

/// `color`, for `{color=red}` and for `[/color]`.
fn tag_name(tag: &str) -> &str {
    tag.trim_start_matches(['{', '[', '<', '/']).split(['=', '}', ']', '>']).next().unwrap_or_default()
}

fn markup(tag: &str, text: &Text, format: Option<Format>, source: &Source, span: Span) -> Diagnostic {
    let name = tag_name(tag);
    let ours = match name {
        "b" => Some("[b]…[/b]"),
        "i" => Some("[i]…[/i]"),
        "color" => Some("[color=teal]…[/color]"),
        "cps" => Some("[speed=2]…[/speed]"),
        "w" | "p" => Some("[pause=0.5]"),
        "a" => Some("[url=term]…[/url]"),
        "rb" | "rt" => Some("[ruby=reading]…[/ruby]"),
        _ => None,
    };
    let help = if format.is_none() {
        "remove it, unless your own engine draws it".into()
    } else if !text.markup {
        "remove it, or move the line to a Twee passage; this format has no markup".into()
    } else if name.starts_with('$') && is_twee(format) {
        format!("write `{name}`, or `\\{tag}` to show the braces too")
    } else if let Some(ours) = ours {
        format!("write `{ours}`, or put a backslash before it to show it as text")
    } else if tag.starts_with('\\') {
        "remove it, or put a backslash before its `[` to show it as text".into()
    } else {
        "remove it, or put a backslash before it to show it as text".into()
    };
    let message = format!("`{tag}` is not markup here, so the reader will see it");
    Diagnostic::warning("foreign-markup", source, narrowed(source, span, "", tag), message).help(help)
}
