//! Plays [ink](https://www.inklestudios.com/ink/) stories with `dialog-core`, as they are written.
//!
//! [`Ink`] is a [`ScriptLanguage`]. Give it to a `Loader` to open `.ink` files and folders, or use [`parse`] for a
//! story in one string. Saves, rollback, catalogs and the play-tester then work as they do for any other story.
//!
//! ```
//! use dialog_core::{Declarations, Event, Runner, Value};
//!
//! let script = "EXTERNAL luck()\nVAR gold = 0\n== shop(price)\n~ gold += luck() - price\nYou have {gold}. -> END";
//! let mut runner = Runner::new(dialog_ink::parse(script).compile(&Declarations::default())?)?;
//! runner.define("luck", |_| Ok(Value::from(7)));
//! runner.watch("gold", |gold| println!("gold is now {gold}"))?;
//! runner.set_variable("gold", 10)?;
//! runner.start_with("shop", &[5.into()])?;
//! let Event::Line(line) = runner.next()? else { panic!() };
//! assert_eq!(line.text(), "You have 12.");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`Runner::evaluate`](dialog_core::Runner::evaluate) calls an ink function, and
//! [`Runner::switch_to`](dialog_core::Runner::switch_to) runs several flows on one state.
//!
//! # How it works
//!
//! 1. `script` takes the comments out of each file, and `parse` reads what is left into the tree of `syntax`.
//! 2. `includes` finds the main file, and the order of the others.
//! 3. `names` lists the story's knots, labels, variables and lists, and `survey` finds what its functions can show.
//! 4. `lower` spells each knot and function out as a node of a [`Story`].

mod completion;
mod includes;
mod lower;
mod mentions;
mod names;
mod parse;
mod script;
mod survey;
mod syntax;
mod texts;
mod wordings;

use dialog_core::{
    Declarations, Diagnostics, Parsed, ScriptLanguage, Source, Span, Story,
    story::{Completion, Text, WrittenName},
};

use self::{names::Names, script::Script, survey::Survey, syntax::File};

/// The ink language.
#[derive(Clone, Copy, Debug)]
pub struct Ink;

/// Reads a story that is all in one string.
pub fn parse(script: &str) -> Parsed<Story> {
    Ink.parse(&Source::new("story.ink", script))
}

impl ScriptLanguage for Ink {
    fn name(&self) -> &'static str {
        "ink"
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["ink"]
    }

    fn parse(&self, script: &Source) -> Parsed<Story> {
        read_story(&[script], &Declarations::default())
    }

    /// The files are one story, which is given as that of the first.
    fn parse_together(
        &self,
        scripts: &[&Source],
        declarations: &Declarations,
        _: &[&Story],
    ) -> Vec<Parsed<Story>> {
        let mut stories = vec![read_story(scripts, declarations)];
        stories.resize_with(scripts.len(), Parsed::default);
        stories
    }

    fn has_includes(&self) -> bool {
        true
    }

    fn includes(&self, script: &Source) -> Vec<String> {
        includes::written_in(script)
    }

    fn read_translation(&self, translation: &Source) -> Parsed<Text> {
        texts::read_translation(translation)
    }

    fn notes(&self, script: &Source) -> Vec<Span> {
        script::notes(script)
    }

    fn complete<'a>(&self, line: &'a str, script: &Source, story: &Story) -> Option<Completion<'a>> {
        completion::complete(line, script, story)
    }

    fn written_names(&self, sources: &[&Source]) -> Option<Vec<WrittenName>> {
        let mut ignored = Diagnostics::default();
        let scripts: Vec<_> = sources.iter().map(|source| Script::new(source)).collect();
        let files = read_files(&scripts, &mut ignored);
        Some(mentions::written_names(&scripts, &Names::new(&files, &mut ignored)))
    }
}

fn read_story(sources: &[&Source], declarations: &Declarations) -> Parsed<Story> {
    let mut diagnostics = Diagnostics::default();
    let scripts: Vec<_> = sources.iter().map(|source| Script::new(source)).collect();
    let files = read_files(&scripts, &mut diagnostics);
    let names = Names::new(&files, &mut diagnostics);
    let survey = Survey::new(&names);
    let value = lower::story(&names, &survey, declarations, &mut diagnostics);
    Parsed { value, diagnostics }
}

/// The main file, and then those that it includes.
fn read_files<'s>(scripts: &'s [Script<'s>], diagnostics: &mut Diagnostics) -> Vec<File<'s>> {
    let files = scripts.iter().map(|script| parse::file(script, diagnostics)).collect();
    includes::in_order(files, diagnostics)
}
