//! Ties a translation's expressions to those of its source text, so that it can show values but compute none.

use ecow::EcoString;
use foldhash::HashMap;

use super::Part;
use crate::{
    Diagnostics, Source,
    parse::{Reporter, parse_text},
    story::{ExprKind, Syntax},
};

/// Why a translation is not used.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum InvalidTranslation {
    /// Its markup cannot be read, or it holds a macro that does more than show text.
    #[error("{}", .0.first().map_or("", |diagnostic| &diagnostic.message))]
    Syntax(Diagnostics),
    /// It has an expression that the source text lacks.
    #[error("`{0}` is not in the source text")]
    Invented(EcoString),
}

/// The parts of a translation, referring to the source text's arguments, whose spellings are `names`.
/// `has_variables` says whether a `$word` can be one.
pub(crate) fn bind_translation<'a>(
    translation: &str,
    syntax: Syntax,
    names: impl Iterator<Item = &'a str>,
    has_variables: impl Fn() -> bool,
) -> Result<Vec<Part<EcoString>>, InvalidTranslation> {
    let source = Source::new("translation", translation);
    let mut report = Reporter::new(&source);
    let text = parse_text(source.text(), syntax, &mut report);
    let text = report.finish(text).into_result().map_err(InvalidTranslation::Syntax)?;
    let Some(template) = text.template else { return Ok(vec![Part::Text(text.key.as_str().into())]) };

    // An expression that the source has twice, such as a roll of dice, has two values, used in turn.
    let mut unused = HashMap::<&str, std::collections::VecDeque<u32>>::default();
    names.zip(0..).for_each(|(name, position)| unused.entry(name).or_default().push_back(position));
    let mut take = |name: &str| {
        unused.get_mut(name).and_then(|it| if it.len() > 1 { it.pop_front() } else { it.front().copied() })
    };
    let positions: Vec<_> = template.args.iter().map(|arg| take(&arg.name)).collect();

    let mut parts = template.parts;
    for part in &mut parts {
        let Some(arg) = part.arg_mut() else { continue };
        let written = &template.args[*arg as usize];
        match (positions[*arg as usize], &written.expr.kind) {
            (Some(position), _) => *arg = position,
            (None, ExprKind::Mention(it)) if it.local || !has_variables() => {
                *part = Part::Text(written.name.clone())
            }
            (None, _) => return Err(InvalidTranslation::Invented(written.name.clone())),
        }
    }
    Ok(parts)
}
