//! What a script language tells the rest of the engine.

use std::fmt;

use ecow::EcoString;

use super::{Declarations, Expr, Node, Story, Text, Variable};
use crate::{
    diagnostic::{Diagnostic, Parsed, Suggester},
    files::Files,
    locale::Locale,
    source::{Source, Span},
    value::Type,
    vocabulary::Signature,
};

/// A language that stories are written in. It lowers its scripts to a [`Story`], and so gains the compiler, the
/// runner, saves, catalogs and the play-tester. Give it to a `Loader` to have its files read in a project.
///
/// Only the first three methods are needed. [`Format`](crate::Format) implements this for the built-in languages.
pub trait ScriptLanguage: Sync {
    /// The name by which options and packs know it, in lower case.
    fn name(&self) -> &'static str;

    /// The extensions of its files, in lower case and without the dot. The first is the usual one.
    fn extensions(&self) -> &'static [&'static str];

    /// Reads one script, and returns what it understood with every diagnostic.
    fn parse(&self, script: &Source) -> Parsed<Story>;

    /// Reads all of a project's scripts in this language, and returns a story for each. This is for a language in
    /// which one script, or what the game declares, can decide how another reads. `others` are the stories of the
    /// built-in languages, and of those that the `Loader` was given before this one.
    fn parse_together(
        &self,
        scripts: &[&Source],
        _declarations: &Declarations,
        _others: &[&Story],
    ) -> Vec<Parsed<Story>> {
        scripts.iter().map(|script| self.parse(script)).collect()
    }

    /// Whether one of its files, by its name, lists the scripts of a project. To open it is to open its folder.
    fn is_manifest(&self, _file: &str) -> bool {
        false
    }

    /// Whether one of its scripts can include another.
    fn has_includes(&self) -> bool {
        false
    }

    /// The files that have to be read with a script that is opened by itself, by their paths from that one's folder.
    fn includes(&self, _script: &Source) -> Vec<String> {
        Vec::new()
    }

    /// The language that a project's scripts are really in, where one of them can say so for all.
    fn dialect(&self, _scripts: &[&Source]) -> Option<&'static dyn ScriptLanguage> {
        None
    }

    /// Reads a translation of a text that has [`markup`](Text::markup). Each value in it stands for the source
    /// text's value of the same [name](super::Argument::name).
    fn read_translation(&self, translation: &Source) -> Parsed<Text> {
        Text::plain(translation.text()).into()
    }

    /// The translations of its scripts that a game keeps in the language's own form, for a new catalog to start from.
    fn import_translations(
        &self,
        _scripts: &[&Source],
        _files: &dyn Files,
        _locale: &Locale,
    ) -> Parsed<Vec<ImportedTranslation>> {
        Parsed::default()
    }

    /// A wording for translators to go by, if the text's key would read differently away from its script.
    fn wording_to_translate(&self, _text: &Text) -> Option<String> {
        None
    }

    /// The parts of a script that only its writer reads, such as the insides of comments. A pack blanks them.
    fn notes(&self, _script: &Source) -> Vec<Span> {
        Vec::new()
    }

    /// Puts one of the compiler's errors in this language's own terms. It comes worded for any language.
    fn explain(&self, _mistake: Mistake<'_>, _error: &mut Diagnostic, _facts: &dyn Facts) {}

    /// The errors that this language's own rules find in one of its nodes, once names are known.
    fn check_node(&self, _node: &Node, _facts: &dyn Facts) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// The errors that its own rules find in an expression. It is asked about each operand too.
    fn check_expr(&self, _expr: &Expr, _role: Role, _facts: &dyn Facts) -> Vec<Diagnostic> {
        Vec::new()
    }

    /// What decides the order of its [`Init`](super::NodeKind::Init) nodes, headers and footers. Equals run in the order written.
    fn init_rank<'n>(&self, _node: &'n Node) -> (u32, &'n str) {
        (0, "")
    }

    /// What can be written at the end of `line`, which is a line of `script` up to an editor's cursor.
    fn complete<'a>(&self, _line: &'a str, _script: &Source, _story: &Story) -> Option<Completion<'a>> {
        None
    }

    /// Each name of a place or a variable in a project's scripts. Without them, an editor looks in the tree, which
    /// is enough where that has each name once and as it is written.
    fn written_names(&self, _scripts: &[&Source]) -> Option<Vec<WrittenName>> {
        None
    }
}

/// A translation that was made with a language's own tools.
#[derive(Clone, Debug, PartialEq)]
pub struct ImportedTranslation {
    /// The id of its line, or the name of its node. With none, it is for each text with its key.
    pub context: Option<EcoString>,
    /// The [key](Text::key) of the text that it translates.
    pub key: EcoString,
    /// The translation, as the language [reads](ScriptLanguage::read_translation) one.
    pub translation: EcoString,
    /// Whether its text has changed since it was made.
    pub needs_review: bool,
}

/// A name in a script, for an editor to follow or change.
#[derive(Clone, Debug, PartialEq)]
pub struct WrittenName {
    /// The position of its script among those that were given.
    pub script: usize,
    /// Where the name alone is.
    pub span: Span,
    /// What it stands for.
    pub meaning: Meaning,
    /// Whether that is introduced here.
    pub is_definition: bool,
}

/// What a [`WrittenName`] stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Meaning {
    /// The node or label with this whole name.
    Place(EcoString),
    /// A story-wide variable.
    Variable,
    /// A local variable of the node with this name.
    Local(EcoString),
}

impl PartialEq for dyn ScriptLanguage {
    fn eq(&self, other: &Self) -> bool {
        self.name() == other.name()
    }
}

impl fmt::Debug for dyn ScriptLanguage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// What the compiler knows while it checks a node.
pub trait Facts {
    /// The whole story.
    fn story(&self) -> &Story;

    /// What the game declares.
    fn declarations(&self) -> &Declarations;

    /// The file being checked.
    fn source(&self) -> &Source;

    /// The node of this name.
    fn node(&self, name: &str) -> Option<&Node>;

    /// Whether the story has a story-wide variable of this name.
    fn has_variable(&self, name: &str) -> bool;

    /// Whether another node includes this one as a part of its own visit.
    fn is_included(&self) -> bool;

    /// The type of an expression in this node, unless it has a fault.
    fn type_of(&self, expr: &Expr) -> Option<Type>;

    /// What finds the name that a misspelt one was meant to be.
    fn suggester(&self) -> &Suggester;
}

/// What an expression is there for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It is only tested.
    Condition,
    /// It is stored, shown or computed with.
    Value,
}

/// A mistake whose cure depends on how the language is written.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Mistake<'a> {
    /// No node has this name.
    UnknownNode {
        /// The name.
        name: &'a str,
        /// The name that was probably meant.
        near: Option<&'a str>,
    },
    /// Nothing sets a variable that is read.
    UnknownVariable {
        /// The variable.
        variable: &'a Variable,
        /// The name that was probably meant.
        near: Option<&'a str>,
    },
    /// The game does not have this command.
    UnknownCommand(&'a str),
    /// Neither the engine nor the game has a function.
    UnknownFunction {
        /// The name that was probably meant.
        near: Option<&'a str>,
    },
    /// A command's arguments do not fit its signature.
    Arguments(&'a Signature),
    /// [`Again`](super::StatementKind::Again) stands outside any option.
    AgainOutsideOption,
    /// A node that runs before the story has a menu, a link or an input.
    AskingInInit,
    /// A node that runs when a save loads goes to another.
    GotoOnLoad,
}

/// What can be written at an editor's cursor.
#[derive(Clone, Debug, PartialEq)]
pub struct Completion<'a> {
    /// The end of the line that a name replaces.
    pub typed: &'a str,
    /// The kind of name.
    pub wanted: Wanted<'a>,
    /// Whether a name with a space in it has to be put in quotes.
    pub needs_quotes: bool,
}

impl<'a> Completion<'a> {
    /// Names that replace `typed`, less the space before it, and need no quotes.
    pub fn new(typed: &'a str, wanted: Wanted<'a>) -> Self {
        Self { typed: typed.trim_start(), wanted, needs_quotes: false }
    }
}

/// The kinds of name that an editor can offer.
#[derive(Clone, Debug, PartialEq)]
pub enum Wanted<'a> {
    /// Any node that can be gone to.
    Node,
    /// One of these places, as this language spells them.
    Place(Vec<String>),
    /// A story-wide variable.
    Variable,
    /// A local of the node at the cursor.
    Local,
    /// A speaker's id.
    Speaker,
    /// A look of this speaker.
    Look(&'a str),
    /// A term of the glossary.
    Term,
    /// A picture.
    Picture,
    /// Music or an effect.
    Sound,
    /// A voice clip.
    Voice,
    /// One of the game's commands or the story's widgets, or one of these words of the language's own.
    Command(Vec<&'static str>),
    /// The next argument of a command.
    Argument {
        /// The command's name.
        command: &'a str,
        /// The arguments before it.
        earlier: Vec<&'a str>,
    },
    /// A field of a record, or a method.
    Member,
    /// A passage's tag.
    Tag,
    /// One of these words.
    Keyword(&'static [&'static str]),
}
