//! Warnings about stories that play, but probably not as their writers meant.

mod assets;
mod blocks;
mod cast;
mod copies;
mod foreign;
mod items;
mod lines;
mod nodes;
mod spans;
mod variables;

use std::{panic::resume_unwind, thread};

use dialog_core::{Diagnostics, Game, Project};
use foldhash::HashSet;

pub use self::assets::{used_media, used_sprites};
use crate::{flow::NodeFlow, sentences::LaterFragments};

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
    // A writer waits for this at every keystroke, so it is shared between two threads about evenly.
    let (compiled, warnings) = thread::scope(|scope| {
        let linting = scope.spawn(|| lint_logic(project));
        let compiled = project.compile();
        let of_words = lint_words(project);
        let mut warnings = linting.join().unwrap_or_else(|panic| resume_unwind(panic));
        warnings.extend(of_words);
        (compiled, warnings)
    });
    let (game, mut diagnostics) = match compiled {
        Ok(game) => (Some(game), project.story.diagnostics.clone()),
        Err(diagnostics) => (None, diagnostics),
    };
    diagnostics.extend(warnings);
    diagnostics.tidy();
    Checked { game, diagnostics }
}

fn lint_logic(project: &Project) -> Diagnostics {
    let story = &project.story.value;
    let mut found = Diagnostics::default();
    if project.is_whole() {
        nodes::check(story, &NodeFlow::new(story, &project.declarations), &mut found);
        blocks::check(story, &mut found);
        variables::check(story, &project.declarations, &mut found);
        items::check(story, &project.declarations, &mut found);
        cast::check(story, &project.declarations, &mut found);
    }
    found
}

fn lint_words(project: &Project) -> Diagnostics {
    let story = &project.story.value;
    let mut found = Diagnostics::default();
    if project.is_whole() {
        let later_fragments = LaterFragments::new(story);
        lines::check(story, &project.declarations, &later_fragments, &mut found);
        foreign::check(story, &project.declarations, &later_fragments, &mut found);
        assets::check(project, &mut found);
    }
    // A parser may have said the same on that line, as Twee's does of the commonest dashes.
    let said = project.story.diagnostics.iter().filter(|it| matches!(it.code, "look-alike" | "duplicate-id"));
    let said: HashSet<_> = said.map(|it| (it.source.name(), it.line())).collect();
    found.into_iter().filter(|it| !said.contains(&(it.source.name(), it.line()))).collect()
}
