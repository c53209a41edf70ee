//! The built-in script languages, each of which answers the engine from its own module.

use std::{fmt, str::FromStr};

use super::{Reporter, Syntax, cutscene, ezlang, lines, speakers, twee};
use crate::{
    diagnostic::{Diagnostic, Parsed},
    source::{Source, Span},
    story::{Completion, Declarations, Expr, Facts, Mistake, Node, Role, ScriptLanguage, Story, Text},
};

/// A built-in script format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Dialogue lines, in `.dlg`.
    Lines,
    /// Twee, in `.twee` or `.tw`.
    Twee,
    /// Twee by SugarCube's rules, even if it has no `StoryData` that says so.
    SugarCube,
    /// Twee with Harlowe's macros, whatever its `StoryData` says.
    Harlowe,
    /// Ezlang, in `.ez`, or in `.txt` in an ezgal game.
    Ezlang,
    /// A cutscene, in `.cutscene`.
    Cutscene,
}

/// The text that does not name a [`Format`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{0}` is not a format; the formats are {all}", all = Format::ALL.map(Format::name).join(", "))]
pub struct FormatError(pub String);

impl Format {
    /// Every format.
    pub const ALL: [Self; 6] =
        [Self::Lines, Self::Twee, Self::SugarCube, Self::Harlowe, Self::Ezlang, Self::Cutscene];

    /// The name that it prints as and parses from.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lines => "lines",
            Self::Twee => "twee",
            Self::SugarCube => "sugarcube",
            Self::Harlowe => "harlowe",
            Self::Ezlang => "ezlang",
            Self::Cutscene => "cutscene",
        }
    }

    /// The format that a file's extension stands for, in any letter case.
    pub fn of_file(name: &str) -> Option<Self> {
        let (_, extension) = name.rsplit_once('.')?;
        Self::ALL
            .into_iter()
            .find(|format| format.file_extensions().iter().any(|own| own.eq_ignore_ascii_case(extension)))
    }

    /// The format of a story's Twee files, given all of them: the one that a `StoryData` among them names.
    pub fn of_twee<'a>(sources: impl IntoIterator<Item = &'a Source>) -> Self {
        sources.into_iter().find_map(twee::named_format).unwrap_or(Self::Twee)
    }

    /// The format that a language is, if it is built in.
    pub fn of_language(language: &dyn ScriptLanguage) -> Option<Self> {
        Self::ALL.into_iter().find(|format| Self::name(*format) == language.name())
    }

    /// The format as nodes and projects hold their languages.
    pub fn language(self) -> &'static dyn ScriptLanguage {
        match self {
            Self::Lines => &Self::Lines,
            Self::Twee => &Self::Twee,
            Self::SugarCube => &Self::SugarCube,
            Self::Harlowe => &Self::Harlowe,
            Self::Ezlang => &Self::Ezlang,
            Self::Cutscene => &Self::Cutscene,
        }
    }

    /// Whether it is Twee, with or without the rules of one of Twine's story formats.
    pub fn is_twee(self) -> bool {
        matches!(self, Self::Twee | Self::SugarCube | Self::Harlowe)
    }

    /// Reads a script. A Twee passage is a node, and a file of another format is a node named by its stem.
    /// Each label of an Ezlang script starts a further node, `stem@label`.
    pub fn parse(self, source: impl Into<Source>) -> Parsed<Story> {
        let source = source.into();
        match self {
            Self::Lines => lines::parse_story(&source),
            Self::Twee | Self::SugarCube | Self::Harlowe => twee::parse_story(&source, self),
            Self::Ezlang => ezlang::parse_story(&source, &ezlang::ScriptNames::default()),
            Self::Cutscene => cutscene::parse_story(&source),
        }
    }

    /// The rules for what stands inside its lines. Where it has none, they are plain text.
    pub(super) fn syntax(self) -> Option<Syntax> {
        match self {
            Self::Lines | Self::Cutscene => None,
            Self::Twee => Some(Syntax::Twee),
            Self::SugarCube => Some(Syntax::SugarCube),
            Self::Harlowe => Some(Syntax::Harlowe),
            Self::Ezlang => Some(Syntax::Markup),
        }
    }

    /// This is apart from the trait, so that a program can ask it and link no parser.
    fn file_extensions(self) -> &'static [&'static str] {
        match self {
            Self::Lines => &["dlg"],
            Self::Twee | Self::SugarCube | Self::Harlowe => &["twee", "tw"],
            Self::Ezlang => &["ez"],
            Self::Cutscene => &["cutscene"],
        }
    }
}

impl ScriptLanguage for Format {
    fn name(&self) -> &'static str {
        Self::name(*self)
    }

    fn extensions(&self) -> &'static [&'static str] {
        self.file_extensions()
    }

    fn parse(&self, script: &Source) -> Parsed<Story> {
        Self::parse(*self, script)
    }

    fn parse_together(
        &self,
        scripts: &[&Source],
        declarations: &Declarations,
        _: &[&Story],
    ) -> Vec<Parsed<Story>> {
        if self.is_twee() {
            return twee::parse_together(scripts, *self, declarations);
        }
        scripts.iter().map(|&script| Self::parse(*self, script)).collect()
    }

    fn dialect(&self, scripts: &[&Source]) -> Option<&'static dyn ScriptLanguage> {
        (*self == Self::Twee).then(|| Self::of_twee(scripts.iter().copied()).language())
    }

    fn read_translation(&self, translation: &Source) -> Parsed<Text> {
        match self.syntax() {
            Some(syntax) => syntax.read_translation(translation),
            None => Text::plain(translation.text()).into(),
        }
    }

    fn wording_to_translate(&self, text: &Text) -> Option<String> {
        if self.is_twee() { twee::standalone_wording(text, self) } else { None }
    }

    fn notes(&self, script: &Source) -> Vec<Span> {
        let mut report = Reporter::new(script);
        match self {
            Self::Lines => {}
            Self::Twee | Self::SugarCube | Self::Harlowe => {
                twee::read(*self, &mut report);
            }
            Self::Ezlang => ezlang::skim(&mut report),
            Self::Cutscene => cutscene::skim(&mut report),
        }
        report.notes
    }

    fn explain(&self, mistake: Mistake<'_>, error: &mut Diagnostic, facts: &dyn Facts) {
        match self {
            Self::Lines | Self::Cutscene => {}
            Self::Twee | Self::SugarCube | Self::Harlowe => twee::explain(mistake, error, facts),
            Self::Ezlang => ezlang::explain(mistake, error, facts),
        }
    }

    fn check_node(&self, node: &Node, facts: &dyn Facts) -> Vec<Diagnostic> {
        twee::rules::check_node(*self, node, facts)
    }

    fn check_expr(&self, expr: &Expr, role: Role, facts: &dyn Facts) -> Vec<Diagnostic> {
        twee::rules::check_expr(*self, expr, role, facts)
    }

    fn init_rank<'n>(&self, node: &'n Node) -> (u32, &'n str) {
        twee::rules::init_rank(*self, node)
    }

    fn complete<'a>(&self, line: &'a str, script: &Source, story: &Story) -> Option<Completion<'a>> {
        match self {
            Self::Lines => speakers::complete(line),
            Self::Twee | Self::SugarCube | Self::Harlowe => twee::complete(line),
            Self::Ezlang => ezlang::complete(line, script, story),
            Self::Cutscene => cutscene::complete(line),
        }
    }
}

impl FromStr for Format {
    type Err = FormatError;

    fn from_str(name: &str) -> Result<Self, FormatError> {
        let found = Self::ALL.into_iter().find(|&format| Self::name(format).eq_ignore_ascii_case(name));
        found.ok_or_else(|| FormatError(name.into()))
    }
}

impl fmt::Display for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(Self::name(*self))
    }
}
