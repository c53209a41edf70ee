//! Compares the values, tags and plurals of a translation with its source's.

use dialog_core::{
    Diagnostic, Locale,
    translation::{InvalidTranslation, Outline},
};

use super::tally::Spot;

/// A translation that play refuses. The game shows the source text in its place, which nobody meant.
pub(super) fn invalid(fault: &InvalidTranslation, spot: Spot<'_>) -> Diagnostic {
    let help = match fault {
        InvalidTranslation::Syntax(faults) => faults.first().and_then(|fault| fault.help.clone()),
        InvalidTranslation::Invented(_) => Some("copy variables from the source text, untranslated".into()),
    };
    let message = format!("this translation cannot be used: {fault}");
    Diagnostic { help, ..Diagnostic::error("invalid-translation", spot.source, spot.span, message) }
}

/// What the translation lost, and the tags that it invented.
pub(super) fn differences(source: &Outline, translation: &Outline, spot: Spot<'_>) -> Vec<Diagnostic> {
    let values = source.values.difference(&translation.values).filter(|it| !translation.counts.contains(*it));
    // A writer may have spelled a plural as a condition, which another language cannot use.
    let has_own_plural = source.plurals.is_empty() && !translation.plurals.is_empty();
    let values = values.filter(|it| !(has_own_plural && source.tests.contains(*it)));
    let before = tags(source, translation);
    let after = tags(translation, translation);
    let only_in = |these: &[&str], those: &[&str]| -> Vec<String> {
        // A tag that is gone altogether is named once, without its end.
        let is_implied = |tag: &str| {
            let start = tag.strip_prefix("[/").map(|name| name.trim_end_matches(']'));
            start.is_some_and(|name| these.iter().any(|it| it[1..].starts_with(name) && !those.contains(it)))
        };
        these.iter().filter(|tag| !those.contains(tag) && !is_implied(tag)).map(|&tag| tag.into()).collect()
    };
    let lost: Vec<_> = values.map(ToString::to_string).chain(only_in(&before, &after)).collect();
    let invented = only_in(&after, &before);

    let mut found = Vec::new();
    if !lost.is_empty() {
        let warning = spot.warning("lost-markup", format!("this translation lost {}", list(&lost)));
        found.push(warning.help("copy variables and tags from the source text, untranslated"));
    }
    if !invented.is_empty() {
        let warning = spot.warning("invented-markup", format!("this translation adds {}", list(&invented)));
        found.push(warning.help("remove it, or have the writer add it to the source text"));
    }
    found
}

/// The tags of `outline` that have to match. Readings belong to one language, and a script with no letter case,
/// such as Japanese or Arabic, has no italics either, so there bold may stand for them.
fn tags<'a>(outline: &'a Outline, translation: &Outline) -> Vec<&'a str> {
    let is_caseless = |c: char| c.is_alphabetic() && !c.is_lowercase() && !c.is_uppercase();
    let uses_bold = translation.tags.contains("[b]") && !translation.tags.contains("[i]");
    let bold_for_italics = uses_bold && translation.letters.contains(is_caseless);
    let mut tags: Vec<_> = (outline.tags.iter())
        .filter_map(|tag| match tag.as_str() {
            "[ruby]" | "[/ruby]" => None,
            "[i]" if bold_for_italics => Some("[b]"),
            "[/i]" if bold_for_italics => Some("[/b]"),
            tag => Some(tag),
        })
        .collect();
    tags.sort_unstable();
    tags.dedup();
    tags
}

/// The plural categories that the language has and a plural lacks.
pub(super) fn missing_forms(outline: &Outline, locale: &Locale, spot: Spot<'_>) -> Option<Diagnostic> {
    outline.plurals.first()?;
    let mut missing = locale.plural_categories();
    missing.retain(|category| outline.plurals.iter().any(|plural| !plural.contains(category)));
    let first = *missing.first()?;
    let names: Vec<_> = missing.iter().map(|category| category.name().to_owned()).collect();
    let counts = (0..200).filter(|&count| locale.plural_category(f64::from(count)) == first);
    let counts: Vec<_> = counts.take(3).map(|count| count.to_string()).collect();
    let message = format!("this plural lacks {}, which `{locale}` needs", list(&names));
    let help = format!("add `{}=\"…\"`, the form for {}", first.name(), counts.join(", "));
    Some(spot.warning("missing-plural", message).help(help))
}

/// `a`, `b` and `c`, each in backticks.
fn list(items: &[String]) -> String {
    let quoted: Vec<_> = items.iter().map(|item| format!("`{item}`")).collect();
    match quoted.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => quoted.concat(),
    }
}
