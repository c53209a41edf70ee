//! What a wording of a text is made of, for comparing a translation with its source.

use std::{borrow::Cow, collections::BTreeSet};

use ecow::{EcoString, eco_format};

use super::{InvalidTranslation, read_for};
use crate::{
    catalog::Language,
    locale::PluralCategory,
    messages::Message,
    program::Program,
    story::{Argument, Text},
    text::{Case, Mark, Part, Rendering, Setting, Spacing, StyledText},
    value::{Reader, Value},
};

/// Counts that between them take both sides of a condition and most plural forms.
const TRIAL_VALUES: [f64; 7] = [100.0, 0.0, 1.0, 2.0, 3.0, 5.0, 11.0];

/// The values and markup in a source text or in a translation of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Outline {
    /// The expressions that it shows or tests, as written.
    pub values: BTreeSet<EcoString>,
    /// Those of them that it first uses in a test.
    pub tests: BTreeSet<EcoString>,
    /// The expressions that pick its plural forms and other cases.
    pub counts: BTreeSet<EcoString>,
    /// Its styles and pauses, such as `[b]`, `[/b]`, `[color]` and `[url=term]`.
    pub tags: BTreeSet<EcoString>,
    /// The categories of each of its plurals.
    pub plurals: Vec<Vec<PluralCategory>>,
    /// Every character that it can show, apart from its values'.
    pub letters: String,
    /// The longest way that it was seen to read, with small numbers for its values.
    pub longest: StyledText,
}

impl Message<'_> {
    /// Reads `wording`, which is its text's key or a translation, just as play would.
    pub fn outline(
        &self,
        wording: &str,
        language: &Language,
        program: &Program,
    ) -> Result<Outline, InvalidTranslation> {
        let text = &*self.text;
        if text.template.is_none() && wording == text.key.as_str() {
            return Ok(Outline {
                letters: wording.into(),
                longest: StyledText::plain(wording),
                ..Outline::default()
            });
        }
        let text = &with_members(text, program);
        let args = text.args();
        let grammar: Vec<_> = program.grammar_names().collect();
        let parts = match &text.template {
            Some(template) if wording == text.key.as_str() => template.parts.clone(),
            _ => read_for(text, wording, self.language, &grammar, || program.has_variables())?,
        };
        let name = |arg: u32| args.get(arg as usize).map(|arg| arg.name.clone());
        let is_only_text = |arg: u32| match args.get(arg as usize).and_then(Argument::as_word) {
            Some(('_', name)) => !program.has_local(name),
            Some(_) => !program.has_variables(),
            None => false,
        };

        let mut outline = Outline::default();
        // Plurals do not nest, so one list serves for the categories of the one being read.
        let mut cases = Vec::new();
        for part in &parts {
            match *part {
                Part::Text(ref text) => outline.letters.push_str(text),
                Part::Value(arg) if is_only_text(arg) => {
                    outline.letters.push_str(&name(arg).unwrap_or_default())
                }
                Part::If { arg, .. } => {
                    outline.tests.extend(name(arg).filter(|name| !outline.values.contains(name)));
                    outline.values.extend(name(arg));
                }
                Part::Value(arg) | Part::Setting(Setting::Value(arg)) => outline.values.extend(name(arg)),
                Part::Number { arg, .. } => {
                    outline.values.extend(name(arg));
                    outline.letters.push_str(&language.locale().format_number(-1_234_567_890.5, None));
                }
                Part::Case { arg, ref case, .. } => {
                    outline.counts.extend(name(arg));
                    if let Case::Plural(category) = *case {
                        cases.push(category);
                    }
                }
                // Only the last case, which is `other`, has nothing left to skip.
                Part::EndCase { skip: 0 } if !cases.is_empty() => {
                    cases.push(PluralCategory::Other);
                    cases.dedup();
                    outline.plurals.push(std::mem::take(&mut cases));
                }
                Part::Open(Mark::Term(ref term)) => {
                    outline.tags.insert(eco_format!("[url={term}]"));
                }
                Part::Open(ref mark) => {
                    if let Mark::Ruby(reading) = mark {
                        outline.letters.push_str(reading);
                    }
                    outline.tags.insert(eco_format!("[{}]", mark.kind().tag()));
                }
                Part::Close(kind) => {
                    outline.tags.insert(eco_format!("[/{}]", kind.tag()));
                }
                Part::Pause(_) => {
                    outline.tags.insert("[pause]".into());
                }
                Part::OpenAttribute(ref name) => {
                    outline.tags.insert(eco_format!("[{name}]"));
                }
                Part::Property(_) | Part::Setting(_) | Part::CloseAttribute(_) => {}
                Part::EndBranch { .. } | Part::EndCase { .. } => {}
            }
        }

        let branches = parts.iter().any(|part| matches!(part, Part::If { .. } | Part::Case { .. }));
        let readings =
            TRIAL_VALUES.iter().take(if branches { TRIAL_VALUES.len() } else { 1 }).map(|&value| {
                let args = vec![Value::Number(value); args.len() + grammar.len()];
                Rendering {
                    args: &args,
                    locale: language.locale(),
                    reader: Reader::of(language),
                    spacing: Spacing::Tidy,
                }
                .render(parts.iter().map(|part| part.map(|it| it.as_str())), wording.len())
            });
        outline.longest = readings.max_by_key(|reading| reading.text.len()).unwrap_or_default();
        Ok(outline)
    }
}

/// A text with its values named as the compiler has named them: `$bag.length` rather than `$bag`.
fn with_members<'t>(text: &'t Text, program: &Program) -> Cow<'t, Text> {
    let mut text = Cow::Borrowed(text);
    if text.args().iter().any(|arg| !arg.members.is_empty())
        && let Some(template) = &mut text.to_mut().template
    {
        template.take_members_named(|name| program.shows(name));
    }
    text
}
