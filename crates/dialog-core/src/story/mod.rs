//! The tree that every format and every builder lowers to.
//!
//! Games rarely need these types. They are for new front ends, and for tools that read scripts.

mod contents;
mod declarations;
mod divert;
mod expr;
mod key;
mod language;
mod saliency;
mod statement;
mod text;
mod text_builder;

use ecow::EcoString;
use serde::Serialize;

pub use self::{
    declarations::{Character, Declarations},
    divert::{Destination, Divert, DivertKind, Label, Stop},
    expr::{Expr, ExprKind, Operator, PICK, Selector, VISITED, Variable},
    key::Key,
    language::{
        Completion, Facts, ImportedTranslation, Meaning, Mistake, Role, ScriptLanguage, Wanted, WrittenName,
    },
    saliency::{Candidate, Saliency},
    statement::{
        Assignment, Branch, Choice, Glue, Input, Items, Jump, Loop, Order, Quote, Rounds, Statement,
        StatementKind, Target, Way, WidgetCall,
    },
    text::{Argument, Tags, Text},
    text_builder::TextBuilder,
};
pub(crate) use self::{
    expr::{is_hidden, role_in_loop},
    text::Template,
};
use crate::{
    diagnostic::Parsed,
    locale::Locale,
    names::composed,
    source::{Source, Span},
    value::Type,
};

/// What the names of the nodes of dialog trees start with.
pub(crate) const TREE_PREFIX: &str = "dialog:";

/// Nodes from any number of scripts and builders, ready to [`compile`](Self::compile).
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Story {
    /// What the story calls itself.
    pub title: Option<Located>,
    /// What tells it from every other story: Twee's `ifid`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<EcoString>,
    /// The language that a script says the story is written in. The game's own declaration outweighs it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<Locale>,
    /// The node that a script names as the first. See [`start_node`](Self::start_node).
    pub start: Option<Located>,
    /// Whether an included node is a part of its includer's visit, and shares its locals. Otherwise it has its own.
    #[serde(skip)]
    pub includes_share_visit: bool,
    /// Every node, in the order written.
    pub nodes: Vec<Node>,
    /// The entries that `[url=term]` opens.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub glossary: Vec<Term>,
    /// The game's functions that scripts declare, beside those of the [`Declarations`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub functions: Vec<HostFunction>,
    /// The lists that [`Flags`](crate::value::Flags) are drawn from.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub flag_lists: Vec<FlagList>,
}

/// A function that the game provides.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HostFunction {
    /// The name that expressions call it by.
    pub name: EcoString,
    /// The type of its result.
    pub returns: Type,
    /// Whether the game may lack it. A call then gives a list: of its result, or an empty one.
    pub is_optional: bool,
}

/// A list of named, numbered flags.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FlagList {
    /// Its name, and where that is written.
    pub name: Located,
    /// The name and number of each.
    pub flags: Vec<(EcoString, i32)>,
    /// Whether a player may see their names, so that translators have to.
    pub is_shown: bool,
}

/// How a node's values are typed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Typing {
    /// A variable keeps its type, and an operator needs the right ones.
    #[default]
    Strict,
    /// A variable takes any value, anything can be tested, and an operator converts its sides to one type. Whole
    /// numbers divide to a whole number, and any other is a [`Float`](crate::Value::Float).
    Loose,
}

/// A text that stands outside any node, and its place.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(into = "EcoString")]
pub struct Located {
    /// The text.
    pub text: EcoString,
    /// The file.
    pub source: Source,
    /// The place in the file.
    pub span: Span,
}

impl From<Located> for EcoString {
    fn from(located: Located) -> Self {
        located.text
    }
}

/// A named list of statements: a passage, a script, or a node of a dialog tree.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Node {
    /// The name that jumps use.
    pub name: EcoString,
    /// What kind of thing it was written as.
    pub kind: NodeKind,
    /// The language that it is written in.
    #[serde(skip)]
    pub language: &'static dyn ScriptLanguage,
    /// A passage's tags.
    pub tags: Vec<EcoString>,
    /// The file that all its spans are in.
    #[serde(rename = "file")]
    pub source: Source,
    /// Where its name is written.
    pub span: Span,
    /// The locals that get a widget's arguments.
    #[serde(skip_serializing_if = "Parameters::is_empty")]
    pub parameters: Parameters,
    /// How its values are typed.
    #[serde(skip)]
    pub typing: Typing,
    /// What it does.
    pub body: Vec<Statement>,
}

/// The locals that get a widget's arguments.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Parameters {
    /// One for each.
    Named(Vec<Variable>),
    /// One that gets them all, as a list.
    List(Box<Variable>),
}

impl Parameters {
    /// Each of the locals.
    pub fn variables(&self) -> &[Variable] {
        match self {
            Self::Named(variables) => variables,
            Self::List(variable) => std::slice::from_ref(variable),
        }
    }

    fn is_empty(&self) -> bool {
        self.variables().is_empty()
    }
}

/// What a [`Node`] was written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "lowercase")]
pub enum NodeKind {
    /// A named part of a script, such as a Twee passage.
    Passage,
    /// A passage that runs silently before the story: `StoryInit`.
    Init,
    /// A passage tagged `onload`, which runs silently after a save of an earlier version has loaded.
    OnLoad,
    /// A passage about the story, such as `StoryAuthor`. Play never starts in it.
    About,
    /// A file of another format, or a part of one.
    Script,
    /// Statements built in Rust. Saves know its options by position, never by wording.
    Built,
    /// A passage that is included at the top of each passage.
    Header,
    /// A passage that is included at the bottom of each passage.
    Footer,
    /// A piece of script that takes arguments, and is called as a macro or in an expression.
    Widget,
    /// What the compiler or a language adds, to work out such things as `pick`.
    Hidden,
    /// What the compiler adds for a [`Label`]. It has the label's name and visits, and leads to it.
    Label,
    /// A named part of a script that play flows through, such as an ink knot or stitch.
    Knot,
    /// A node that a game may start by name, as any of Yarn's. It needs no way in.
    Conversation,
}

impl NodeKind {
    /// Whether it runs by itself, and shows none of its lines.
    pub fn is_silent(self) -> bool {
        matches!(self, Self::Init | Self::OnLoad)
    }

    /// Whether it stands outside the story's flow, so that nothing needs to lead to it.
    pub fn is_special(self) -> bool {
        self.is_silent() || matches!(self, Self::About | Self::Header | Self::Footer | Self::Hidden)
    }

    /// Whether a player can be in it, rather than it being a tool of the node that the player is in.
    pub fn is_place(self) -> bool {
        !matches!(self, Self::Widget | Self::Hidden)
    }
}

/// A glossary entry.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Term {
    /// The name in `[url=name]`.
    pub name: EcoString,
    /// The explanation.
    pub text: Text,
    /// The language whose markup it has.
    #[serde(skip)]
    pub language: &'static dyn ScriptLanguage,
    /// The file that it is written in.
    #[serde(rename = "file")]
    pub source: Source,
}

impl Node {
    /// A passage with nothing in it yet, whose name is written at `span`.
    pub fn new(name: &str, language: &'static dyn ScriptLanguage, source: &Source, span: Span) -> Self {
        Self {
            name: composed(name).into(),
            kind: NodeKind::Passage,
            language,
            tags: Vec::new(),
            source: source.clone(),
            span,
            parameters: Parameters::Named(Vec::new()),
            typing: Typing::Strict,
            body: Vec::new(),
        }
    }

    /// The name of the node of the widget that scripts call `name`. A passage can thus have the widget's own name.
    pub fn widget_name(name: &str) -> EcoString {
        ecow::eco_format!("<<{}>>", composed(name))
    }

    /// The name of the hidden variable that carries the value which the node of this name leaves with.
    pub(crate) fn result_name(node: &str) -> EcoString {
        ecow::eco_format!("#{node}")
    }

    /// A name for a part of `parent` to which the writer has given none. `digest` stands for its content.
    pub fn unnamed_part(parent: &str, digest: &str) -> EcoString {
        ecow::eco_format!("{parent}.#{digest}")
    }

    /// The parent in a name like those of [`unnamed_part`](Self::unnamed_part).
    pub fn parent_of_unnamed(name: &str) -> Option<&str> {
        name.split_once(".#").map(|(parent, _)| parent)
    }

    /// What scripts call it, if it is a widget.
    pub fn as_widget(&self) -> Option<&str> {
        self.name.strip_prefix("<<")?.strip_suffix(">>").filter(|_| self.kind == NodeKind::Widget)
    }

    /// Whether a writer knows it, rather than a language having made it for its own needs.
    pub fn is_written(&self) -> bool {
        let gathers_declarations = self.kind == NodeKind::Init && self.span.start == self.span.end;
        self.kind != NodeKind::Hidden && !gathers_declarations
    }

    /// A node made of a whole file and named by its stem.
    pub fn script(source: &Source, language: &'static dyn ScriptLanguage, body: Vec<Statement>) -> Self {
        Self { kind: NodeKind::Script, body, ..Self::new(source.stem(), language, source, Span::default()) }
    }

    /// The tags by which `pick` can name it. Only a passage has any.
    pub fn storylet_tags(&self) -> impl Iterator<Item = &str> {
        self.tags.iter().map(EcoString::as_str).filter(|_| self.kind == NodeKind::Passage)
    }

    /// The conditions at its top, which all have to hold for `pick` to name it.
    pub fn storylet_conditions(&self) -> impl Iterator<Item = &Expr> {
        self.body.iter().map_while(|statement| {
            let StatementKind::When { condition } = &statement.kind else { return None };
            Some(&**condition)
        })
    }

    /// Its name and where that is written, as [`Story::start`] holds them.
    pub fn location(&self) -> Located {
        Located { text: self.name.clone(), source: self.source.clone(), span: self.span }
    }

    /// Each of its labels, with where that is written.
    pub fn labels(&self) -> Vec<(&Label, Span)> {
        let mut labels = Vec::new();
        self.walk(|statement| {
            if let StatementKind::Label(label) = &statement.kind {
                labels.push((label, statement.span));
            }
        });
        labels
    }

    /// Calls `visit` on every statement, in the order written.
    pub fn walk<'a>(&'a self, mut visit: impl FnMut(&'a Statement)) {
        for statement in &self.body {
            statement.walk(&mut visit);
        }
    }
}

impl Story {
    /// Adds the nodes and glossary of another story. The first title and start that were given hold.
    pub fn merge(&mut self, other: Self) {
        self.title = self.title.take().or(other.title);
        self.id = self.id.take().or(other.id);
        self.language = self.language.take().or(other.language);
        self.start = self.start.take().or(other.start);
        self.includes_share_visit |= other.includes_share_visit;
        self.nodes.extend(other.nodes);
        self.glossary.extend(other.glossary);
        self.functions.extend(other.functions);
        self.flag_lists.extend(other.flag_lists);
    }

    /// The node of this name.
    pub fn node(&self, name: &str) -> Option<&Node> {
        let name = composed(name);
        self.nodes.iter().find(|node| composed(&node.name) == name)
    }

    /// Where play begins: the [`start`](Self::start), else `Start`, else the first passage, else the first node.
    pub fn start_node(&self) -> Option<&Node> {
        if let Some(start) = &self.start {
            return self.node(&start.text);
        }
        let first = |kinds: &[NodeKind]| self.nodes.iter().find(|node| kinds.contains(&node.kind));
        self.node("Start")
            .or_else(|| first(&[NodeKind::Passage, NodeKind::Conversation]))
            .or_else(|| first(&[NodeKind::Script, NodeKind::Built]))
    }
}

impl From<Node> for Story {
    fn from(node: Node) -> Self {
        Self { nodes: vec![node], ..Self::default() }
    }
}

impl Parsed<Story> {
    /// Adds another parsed story, with its diagnostics.
    pub fn merge(&mut self, other: Self) {
        self.value.merge(other.value);
        self.diagnostics.extend(other.diagnostics);
    }
}
