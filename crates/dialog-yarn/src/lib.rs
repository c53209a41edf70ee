//! Plays [Yarn Spinner](https://www.yarnspinner.dev/) scripts with `dialog-core`, as they are written.
//!
//! [`Yarn`] is a [`ScriptLanguage`]. Give it to a `Loader` to open `.yarn` files and Yarn projects, or use [`parse`]
//! for a script in one string. Saves, rollback, catalogs and the play-tester then work as for any other story.
//!
//! ```
//! use dialog_core::{Declarations, Event, Runner, Value};
//!
//! let script = "title: Shop\n---\n<<set $gold += luck() * 2>>\nAnn: You have [glow]{$gold}[/glow].\n===";
//! let mut runner = Runner::new(dialog_yarn::parse(script).compile(&Declarations::default())?)?;
//! runner.define("luck", |_| Ok(Value::from(7)));
//! runner.start("Shop")?;
//! let Event::Line(line) = runner.next()? else { panic!() };
//! assert_eq!(line.to_string(), "Ann: You have 14.");
//! assert_eq!(line.styled().attributes[0].range, 9..11);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # How it works
//!
//! 1. `project` says which scripts make the story, and `parse` reads each into the tree of `syntax`.
//! 2. `places` names the nodes and finds their groups, and `types` works out what each variable and function is.
//! 3. `lower` spells the nodes out as those of a [`Story`]. For a line it uses `speech`, `markup` and `texts`.

mod builtins;
mod editor;
mod line_ids;
mod lower;
mod markup;
mod mistake;
mod parse;
mod places;
mod project;
mod speech;
mod strings;
mod syntax;
mod texts;
mod types;

use dialog_core::{
    Declarations, Diagnostics, Files, Locale, Parsed, ScriptLanguage, Source, Span, Story,
    story::{Completion, ImportedTranslation, Text, WrittenName},
};

use self::{lower::Whole, places::Places, syntax::File, types::Types};

/// The Yarn language, in versions 2 and 3.
#[derive(Clone, Copy, Debug)]
pub struct Yarn;

/// Reads a story that is all in one string.
pub fn parse(script: &str) -> Parsed<Story> {
    Yarn.parse(&Source::new("story.yarn", script))
}

impl ScriptLanguage for Yarn {
    fn name(&self) -> &'static str {
        "yarn"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["yarn", project::EXTENSION]
    }

    fn parse(&self, script: &Source) -> Parsed<Story> {
        read_story(&[script], &Declarations::default(), &[])
    }

    /// The files are one story, which is given as that of the first.
    fn parse_together(
        &self,
        scripts: &[&Source],
        declarations: &Declarations,
        others: &[&Story],
    ) -> Vec<Parsed<Story>> {
        let mut stories = vec![read_story(scripts, declarations, others)];
        stories.resize_with(scripts.len(), Parsed::default);
        stories
    }

    fn is_manifest(&self, file: &str) -> bool {
        project::is_project(file)
    }

    fn read_translation(&self, translation: &Source) -> Parsed<Text> {
        texts::read_translation(translation)
    }

    fn import_translations(
        &self,
        scripts: &[&Source],
        files: &dyn Files,
        locale: &Locale,
    ) -> Parsed<Vec<ImportedTranslation>> {
        let mut ignored = Diagnostics::default();
        let selection = project::select(scripts, &mut ignored);
        let parsed = parse_each(&selection.scripts, &mut ignored);
        let places = Places::new(&parsed, &[], &mut ignored);
        let mut diagnostics = Diagnostics::default();
        let value =
            strings::translations(&places, selection.project.as_ref(), files, locale, &mut diagnostics);
        Parsed { value, diagnostics }
    }

    fn notes(&self, script: &Source) -> Vec<Span> {
        if project::is_project(script.name()) {
            return Vec::new();
        }
        let comments = parse::file(script, &mut Diagnostics::default()).comments;
        comments.into_iter().map(|comment| mistake::span_in(script, comment)).collect()
    }

    fn complete<'a>(&self, line: &'a str, _: &Source, story: &Story) -> Option<Completion<'a>> {
        editor::complete(line, story)
    }

    fn written_names(&self, scripts: &[&Source]) -> Option<Vec<WrittenName>> {
        let mut ignored = Diagnostics::default();
        let selection = project::select(scripts, &mut ignored);
        let selected = scripts.iter().enumerate().filter(|(_, script)| selection.scripts.contains(script));
        let files: Vec<_> =
            selected.map(|(position, script)| (position, parse::file(script, &mut ignored))).collect();
        Some(editor::written_names(&files))
    }
}

fn read_story(sources: &[&Source], declarations: &Declarations, others: &[&Story]) -> Parsed<Story> {
    let mut diagnostics = Diagnostics::default();
    let selection = project::select(sources, &mut diagnostics);
    let files = parse_each(&selection.scripts, &mut diagnostics);
    let places = Places::new(&files, others, &mut diagnostics);
    line_ids::check(&places, &mut diagnostics);
    let types = Types::new(&files, declarations, others, &mut diagnostics);
    let whole = Whole { files: &files, places: &places, types: &types, declarations, others };
    let mut story = lower::story(whole, &mut diagnostics);
    story.language = selection.project.and_then(|project| project.language);
    Parsed { value: story, diagnostics }
}

fn parse_each<'s>(scripts: &[&'s Source], diagnostics: &mut Diagnostics) -> Vec<File<'s>> {
    scripts.iter().map(|script| parse::file(script, diagnostics)).collect()
}
