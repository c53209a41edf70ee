//! Warnings about stories that play, but probably not as their writers meant.

mod assets;
mod blocks;
mod lines;
mod nodes;
mod variables;

use dialog_core::{Diagnostics, Game, Project, Source, Span};

use crate::flow::Flow;

/// What [`check`] found.
#[derive(Debug)]
pub struct Checked {
    /// The game, unless there is an error.
    pub game: Option<Game>,
    /// Every error and warning, by file and place.
    pub diagnostics: Diagnostics,
}

/// Compiles a project and adds the warnings to its errors. The lints read whatever could be parsed, so one run
/// reports everything.
pub fn check(project: &Project) -> Checked {
    let (game, mut diagnostics) = match project.compile() {
        Ok(game) => (Some(game), project.story.diagnostics.clone()),
        Err(diagnostics) => (None, diagnostics),
    };
    if project.is_whole() {
        let story = &project.story.value;
        nodes::check(story, &Flow::new(story), &mut diagnostics);
        blocks::check(story, &mut diagnostics);
        lines::check(story, &project.declarations, &mut diagnostics);
        variables::check(story, &project.declarations, &mut diagnostics);
        assets::check(project, &mut diagnostics);
    }
    diagnostics.tidy();
    Checked { game, diagnostics }
}

/// Where `word` stands in the lines of a span, after `prefix`. If it is spelt some other way there, the span.
fn narrowed(source: &Source, span: Span, prefix: &str, word: &str) -> Span {
    let lines = source.slice(span.to(source.line_span(source.line(span.end))));
    let found = lines.matches(&format!("{prefix}{word}")).next();
    found.map_or(span, |found| Span::of(&found[prefix.len()..], source.text()))
}
