//! Reads a translation's `[plural $n one="…" other="…"]`, `[ordinal]` and `[select]`. ink has no way to say those, and a
//! translator cannot do without them.

use dialog_core::{
    Diagnostic,
    locale::PluralCategory,
    story::{Argument, Expr, TextBuilder},
    text::Case,
};
use winnow::{
    Parser,
    ascii::{space0, space1},
    combinator::{alt, delimited, preceded, repeat, separated_pair},
    error::EmptyError,
    token::{take_till, take_while},
};

use crate::{parse::is_name_letter, script::Script, texts::unescaped};

const OPENINGS: [&str; 3] = ["[plural ", "[ordinal ", "[select "];

struct Tag<'s> {
    name: &'s str,
    /// With its `$`.
    variable: &'s str,
    /// Each case, and its words.
    wordings: Vec<(&'s str, &'s str)>,
}

/// Adds the words of a translation, and each of those tags among them.
pub(crate) fn add_words(
    mut words: &str,
    script: &Script<'_>,
    builder: &mut TextBuilder,
) -> Result<(), Diagnostic> {
    while let Some(start) = OPENINGS.iter().filter_map(|opening| words.find(opening)).min() {
        builder.exact_words(&unescaped(&words[..start]));
        let written = &words[start..];
        words = written;
        tag(&mut words).ok().and_then(|tag| add_tag(&tag, builder)).ok_or_else(|| {
            let help =
                "write `[plural $n one=\"an oar\" other=\"% oars\"]`, with `other` last and no braces inside";
            script.error("markup", written, "this choice of wordings cannot be read").help(help)
        })?;
    }
    builder.exact_words(&unescaped(words));
    Ok(())
}

fn tag<'s>(input: &mut &'s str) -> Result<Tag<'s>, EmptyError> {
    let name = || take_while(1.., is_name_letter);
    let wording = separated_pair(name(), '=', delimited('"', take_till(0.., '"'), '"'));
    let inside = (
        alt(("plural", "ordinal", "select")),
        preceded(space1, ('$', name()).take()),
        repeat(1.., preceded(space1, wording)),
    );
    let (name, variable, wordings) = delimited('[', inside, (space0, ']')).parse_next(input)?;
    Ok(Tag { name, variable, wordings })
}

/// Gives nothing if a case is not one that the tag can have, or `other` is not the last.
fn add_tag(tag: &Tag<'_>, builder: &mut TextBuilder) -> Option<()> {
    tag.wordings.iter().position(|&(case, _)| case == "other").filter(|at| at + 1 == tag.wordings.len())?;
    // Only its name is looked at.
    builder.begin_cases(Argument::named(tag.variable, Expr::literal(false)));
    for &(case, words) in &tag.wordings {
        builder.case(match tag.name {
            "select" => Case::Select((case != "other").then(|| case.into())),
            "plural" => Case::Plural(PluralCategory::named(case)?),
            _ => Case::Ordinal(PluralCategory::named(case)?),
        });
        for (position, stretch) in words.split('%').enumerate() {
            if position > 0 {
                builder.count();
            }
            builder.exact_words(&unescaped(stretch));
        }
    }
    builder.end();
    Some(())
}
