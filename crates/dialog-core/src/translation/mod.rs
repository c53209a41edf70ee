//! Reads translations, and ties the values in each to those of its source text.

mod bound;
mod outline;

use std::collections::VecDeque;

use ecow::{EcoString, eco_format};
use foldhash::{HashMap, HashSet};

pub(crate) use self::bound::Translations;
#[cfg(feature = "pack")]
pub(crate) use self::bound::read_ahead;
pub use self::outline::Outline;
use crate::{
    diagnostic::Diagnostics,
    source::Source,
    story::{ExprKind, ScriptLanguage, Text},
    text::Part,
};

/// Why a translation is not used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidTranslation {
    /// It does not parse.
    #[error("{}", .0.first().map_or("it does not parse", |first| &first.message))]
    Syntax(Diagnostics),
    /// It shows or tests something that its source text does not.
    #[error("`{0}` is not in the source text")]
    Invented(EcoString),
}

/// The parts that play would draw for a translation of a text. With no language to read it, it has no markup.
/// `grammar` spells the variables that any translation may read.
pub(crate) fn read_for(
    text: &Text,
    translation: &str,
    language: Option<&dyn ScriptLanguage>,
    grammar: &[EcoString],
    has_variables: impl Fn() -> bool,
) -> Result<Vec<Part<EcoString>>, InvalidTranslation> {
    let Some(language) = language.filter(|_| text.markup) else { return Ok(as_it_stands(translation)) };
    let names = text.args().iter().map(|arg| &arg.name).chain(grammar);
    let mut parts = read(translation, language, names.map(EcoString::as_str), has_variables)?;
    if let Some(template) = &text.template {
        keep_whole_line_styles(&mut parts, template.parts.iter().map(|part| part.map(EcoString::as_str)));
    }
    Ok(parts)
}

/// The parts of a translation, referring to the source text's arguments, whose spellings are `names`.
/// `has_variables` says whether a `$word` can be one.
fn read<'a>(
    translation: &str,
    language: &dyn ScriptLanguage,
    names: impl Iterator<Item = &'a str>,
    has_variables: impl Fn() -> bool,
) -> Result<Vec<Part<EcoString>>, InvalidTranslation> {
    let text = language.read_translation(&Source::new("translation", translation));
    let text = text.into_result().map_err(InvalidTranslation::Syntax)?;
    let Some(mut template) = text.template else { return Ok(as_it_stands(&text.key)) };

    // An expression that the source has twice, such as a roll of dice, has two values, used in turn.
    let mut unused = HashMap::<&str, VecDeque<u32>>::default();
    for (position, name) in (0..).zip(names) {
        unused.entry(name).or_default().push_back(position);
    }
    template.take_members_named(|name| unused.contains_key(name));
    let shown_in_part: HashSet<_> =
        unused.keys().filter_map(|name| Some(name.split_once(['.', '['])?.0)).collect();
    let mut take = |name: &str| {
        let positions = unused.get_mut(name)?;
        if positions.len() > 1 { positions.pop_front() } else { positions.front().copied() }
    };
    let positions: Vec<_> = template.args.iter().map(|arg| take(&arg.name)).collect();

    let mut parts = template.parts;
    for part in &mut parts {
        let Some(arg) = part.arg_mut() else { continue };
        let written = &template.args[*arg as usize];
        match (positions[*arg as usize], &written.expr.kind) {
            (Some(position), _) => *arg = position,
            (None, _) if shown_in_part.contains(written.name.as_str()) => {
                return Err(InvalidTranslation::Invented(eco_format!("{}{}", written.name, written.members)));
            }
            (None, ExprKind::Mention(word)) if word.local || !has_variables() => {
                *part = Part::Text(written.name.clone());
            }
            (None, _) => return Err(InvalidTranslation::Invented(written.name.clone())),
        }
    }
    Ok(parts)
}

/// The parts of a translation with no markup in it.
fn as_it_stands(translation: &str) -> Vec<Part<EcoString>> {
    vec![Part::Text(translation.into())]
}

/// Gives a translation each style that covers all of its source, unless it sets that style itself. Such a style
/// may have been opened on an earlier line, and then the key that the translator saw does not show it.
fn keep_whole_line_styles<'a>(
    translation: &mut Vec<Part<EcoString>>,
    source: impl Iterator<Item = Part<&'a str>> + Clone,
) {
    let mut kept = Vec::new();
    for part in source.clone() {
        let Part::Open(mark) = part else { break };
        let is_closed = source.clone().any(|part| part == Part::Close(mark.kind()));
        let is_set = translation.iter().any(|it| matches!(it, Part::Open(own) if own.kind() == mark.kind()));
        if !is_closed && !is_set {
            kept.push(part.map(|&text| text.into()));
        }
    }
    translation.splice(..0, kept);
}
