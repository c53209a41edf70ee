//! The compiled program of layout 1, as it is stored.
//!
//! The order of fields and variants is the format. A type that is still shared with today's tables has to be copied
//! here before it changes.

use bitcode::Decode;

use crate::{
    locale::PluralCategory,
    program::tables::Extent,
    story::{Operator, Order},
    text::{Mark, MarkKind},
};

/// Each `u32` that names something is its position in its table.
#[derive(Decode)]
pub(super) struct Tables {
    /// Every string, end to end. It is stored apart, and filled in after decoding.
    pub text: String,
    pub ops: Vec<Op>,
    pub fingerprints: Vec<u32>,
    pub offsets: Vec<u32>,
    pub nodes: Vec<Node>,
    pub files: Vec<File>,
    pub texts: Vec<Text>,
    pub details: Vec<Details>,
    pub parts: Vec<Part>,
    pub args: Vec<Argument>,
    pub translations: Vec<(Extent, Extent)>,
    pub code: Vec<Instr>,
    pub names: Vec<Extent>,
    pub choices: Vec<Choice>,
    pub variables: Vec<Variable>,
    pub speakers: Vec<Speaker>,
    pub glossary: Vec<(Extent, u32)>,
    pub init: Vec<u32>,
    pub start: Option<u32>,
    pub title: Extent,
    _language: Extent,
    _game_version: u32,
    _line_count: u32,
}

impl Tables {
    pub(super) fn str(&self, extent: Extent) -> Option<&str> {
        self.text.get(extent.range())
    }

    pub(super) fn name(&self, name: u32) -> Option<&str> {
        self.str(*self.names.get(name as usize)?)
    }

    pub(super) fn node_name(&self, node: u32) -> Option<&str> {
        self.str(self.nodes.get(node as usize)?.name)
    }
}

#[derive(Clone, Copy, Decode)]
pub(super) enum Op {
    Narrate { text: u32 },
    Say { speaker: u32, text: u32 },
    Gather,
    Offer { choice: u32 },
    Menu { after: u32 },
    Link { choice: u32, after: u32 },
    Set { variable: u32, value: u32 },
    Input { variable: u32, prompt: u32, has_default: bool },
    Unless { condition: u32, to: u32 },
    Jump { to: u32 },
    Once { after: u32 },
    Vary { order: Order, count: u32 },
    Goto { node: u32 },
    Call { node: u32 },
    Include { node: u32 },
    Items { give: bool, code: u32 },
    Command { name: u32, args: u32 },
    Leave,
    End,
    Return,
}

#[derive(Clone, Copy, Decode)]
pub(super) enum Instr {
    Bool(bool),
    Number(f64),
    Text(u32),
    Phrase(u32),
    Variable(u32),
    Visited(u32),
    Not,
    Truth,
    Negate,
    Binary(Operator),
    ShortCircuit { when: bool, _skip: u32 },
    Builtin { function: Function, args: u32 },
    Host { name: u32, args: u32, _returns: Type },
    Done,
}

#[derive(Clone, Copy, Decode)]
pub(super) enum Function {
    Random,
    Either,
    Min,
    Max,
    Round,
    Floor,
    Has,
    Count,
}

#[derive(Clone, Copy, Decode)]
pub(super) enum Type {
    Bool,
    Number,
    Text,
}

#[derive(Clone, Copy, Decode)]
pub(super) enum Part {
    Text(Extent),
    Value(u32),
    Open(Mark<Extent>),
    Close(MarkKind),
    Pause(f32),
    If { arg: u32, skip: u32 },
    Plural { arg: u32, category: PluralCategory, skip: u32 },
    EndBranch { skip: u32 },
    EndCase { skip: u32 },
}

#[derive(Decode)]
pub(super) struct Node {
    pub name: Extent,
    pub file: u32,
    pub first: u32,
    _hash: u64,
}

#[derive(Decode)]
pub(super) struct File {
    pub name: Extent,
    _line_starts: Vec<u32>,
}

#[derive(Decode)]
pub(super) struct Text {
    pub key: Extent,
    pub details: u32,
    pub syntax: Syntax,
    pub verbatim: bool,
}

#[derive(Clone, Copy, Decode)]
pub(super) enum Syntax {
    Plain,
    Markup,
    Twee,
    Harlowe,
}

/// An empty string stands for an absent tag.
#[derive(Decode)]
pub(super) struct Details {
    pub parts: Extent,
    pub args: Extent,
    pub id: Extent,
    pub voice: Extent,
    pub look: Extent,
    pub translations: Extent,
    _may_be_empty: bool,
}

#[derive(Decode)]
pub(super) struct Argument {
    pub name: Extent,
    pub code: u32,
}

#[derive(Decode)]
pub(super) struct Choice {
    pub label: u32,
    pub needs: Option<u32>,
    pub once: bool,
    pub body: u32,
}

#[derive(Decode)]
pub(super) struct Variable {
    pub name: Extent,
    _kind: Type,
    pub scope: Scope,
    _declared: Option<u32>,
}

#[derive(Decode)]
pub(super) enum Scope {
    Story,
    Persistent,
    Local { _node: u32 },
}

#[derive(Decode)]
pub(super) struct Speaker {
    pub id: Extent,
    _name: Extent,
    _variable: Option<u32>,
    _color: Option<[u8; 4]>,
}
