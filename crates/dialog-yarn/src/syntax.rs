//! The tree of a Yarn script. Each `written` is a slice of the script's text, and so says where its part is.

use dialog_core::{Source, story::Operator};
use ecow::EcoString;

pub(crate) struct File<'s> {
    pub source: &'s Source,
    pub nodes: Vec<Node<'s>>,
    /// These hold for the whole story, wherever they stand.
    pub declarations: Vec<Declaration<'s>>,
    pub enums: Vec<Enum<'s>>,
    /// What follows each `//`.
    pub comments: Vec<&'s str>,
}

#[derive(Default)]
pub(crate) struct Node<'s> {
    pub title: &'s str,
    pub subtitle: Option<&'s str>,
    /// The words of its `tags`, and each header of the game's own as `key:value`.
    pub tags: Vec<EcoString>,
    /// Its `when` headers, which make it one of a group.
    pub when: Vec<Condition<'s>>,
    /// Whether it has `tracking: never`.
    pub is_untracked: bool,
    pub body: Vec<Item<'s>>,
}

/// `if TEST`, `once`, `once if TEST` or, with neither, `always`.
pub(crate) struct Condition<'s> {
    pub written: &'s str,
    pub is_once: bool,
    pub test: Option<Expr<'s>>,
}

pub(crate) enum Item<'s> {
    Line(Line<'s>),
    /// Lines that begin with `->` or `=>`, one after another.
    Entries(Arrow, Vec<Entry<'s>>),
    If(Vec<Branch<'s>>),
    Once(Box<Once<'s>>),
    Set(Box<Assignment<'s>>),
    Call(Box<Expr<'s>>),
    Jump(Box<Jump<'s>>),
    Return(&'s str),
    Stop(&'s str),
    /// What stands between the `<<` and `>>` of any other command.
    Command(Wording<'s>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrow {
    /// `->`: the player picks one.
    Option,
    /// `=>`: the story picks one.
    Group,
}

pub(crate) struct Entry<'s> {
    pub line: Line<'s>,
    pub body: Vec<Item<'s>>,
}

pub(crate) struct Line<'s> {
    pub wording: Wording<'s>,
    pub condition: Option<Box<Condition<'s>>>,
    /// Its hashtags, without the `#`.
    pub tags: Vec<&'s str>,
}

/// A text as it is written, with its escapes and markup.
pub(crate) struct Wording<'s> {
    pub written: &'s str,
    /// Each `{…}` in it.
    pub values: Vec<Braces<'s>>,
}

pub(crate) struct Braces<'s> {
    pub written: &'s str,
    pub expr: Expr<'s>,
}

pub(crate) struct Branch<'s> {
    pub written: &'s str,
    /// An `else` has none.
    pub test: Option<Expr<'s>>,
    pub body: Vec<Item<'s>>,
}

pub(crate) struct Once<'s> {
    pub condition: Condition<'s>,
    pub body: Vec<Item<'s>>,
    pub otherwise: Vec<Item<'s>>,
}

pub(crate) struct Assignment<'s> {
    pub written: &'s str,
    pub variable: Variable<'s>,
    /// That of `+=` and its kin.
    pub operator: Option<Operator>,
    pub value: Expr<'s>,
}

pub(crate) struct Jump<'s> {
    pub written: &'s str,
    pub target: Target<'s>,
    /// Whether play comes back.
    pub is_detour: bool,
}

pub(crate) enum Target<'s> {
    Named(&'s str),
    Computed(Expr<'s>),
}

pub(crate) struct Declaration<'s> {
    pub variable: Variable<'s>,
    pub value: Expr<'s>,
    /// What follows `as`.
    pub type_name: Option<&'s str>,
}

pub(crate) struct Enum<'s> {
    pub name: &'s str,
    /// The name and raw value of each.
    pub cases: Vec<(&'s str, Option<Expr<'s>>)>,
}

/// A variable as it is written, with its `$`.
#[derive(Clone, Copy)]
pub(crate) struct Variable<'s>(pub &'s str);

pub(crate) struct Expr<'s> {
    pub written: &'s str,
    pub kind: ExprKind<'s>,
}

pub(crate) enum ExprKind<'s> {
    Bool(bool),
    Number(f64),
    Text(EcoString),
    Variable(Variable<'s>),
    /// `Food.Apple`, or `.Apple` with no enum named.
    Case(Option<&'s str>, &'s str),
    Call(&'s str, Vec<Expr<'s>>),
    Not(Box<Expr<'s>>),
    Negate(Box<Expr<'s>>),
    /// Operators, applied from left to right.
    Chain(Box<Expr<'s>>, Vec<(Infix, Expr<'s>)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Infix {
    Plain(Operator),
    Xor,
}

impl Infix {
    /// Whether it is `and`, `or` or `xor`.
    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::Xor | Self::Plain(Operator::And | Operator::Or))
    }
}

impl<'s> Variable<'s> {
    pub(crate) fn name(self) -> &'s str {
        self.0.trim_start_matches('$')
    }
}

impl<'s> Line<'s> {
    /// The name in its `#line:`.
    pub(crate) fn id(&self) -> Option<&'s str> {
        self.tags.iter().find_map(|tag| tag.strip_prefix("line:"))
    }

    /// The name in its `#shadow:`, which is the id of the line that it repeats.
    pub(crate) fn shadowed_id(&self) -> Option<&'s str> {
        self.tags.iter().find_map(|tag| tag.strip_prefix("shadow:"))
    }
}

impl<'s> Expr<'s> {
    /// Calls `visit` on each expression directly inside this one.
    pub(crate) fn operands<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        match &self.kind {
            ExprKind::Not(inner) | ExprKind::Negate(inner) => visit(inner),
            ExprKind::Call(_, args) => {
                for arg in args {
                    visit(arg);
                }
            }
            ExprKind::Chain(first, rest) => {
                visit(first);
                for (_, operand) in rest {
                    visit(operand);
                }
            }
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) => {}
            ExprKind::Variable(_) | ExprKind::Case(..) => {}
        }
    }

    /// Calls `visit` on this expression and on each one inside it.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.operands(|operand| operand.walk(visit));
    }

    /// Whether it is one value, with nothing to work out.
    pub(crate) fn is_constant(&self) -> bool {
        match &self.kind {
            ExprKind::Bool(_) | ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Case(..) => true,
            ExprKind::Negate(inner) => matches!(inner.kind, ExprKind::Number(_)),
            ExprKind::Variable(_) | ExprKind::Call(..) | ExprKind::Not(_) | ExprKind::Chain(..) => false,
        }
    }
}

/// Something in a node that has no other such thing inside it.
#[derive(Clone, Copy)]
pub(crate) enum Part<'a, 's> {
    /// A line or an option. Its values and its condition come as parts of their own.
    Line(&'a Line<'s>),
    /// An expression that has to be true or false.
    Test(&'a Expr<'s>),
    /// One that is shown, given to a command, or only called.
    Value(&'a Expr<'s>),
    Set(&'a Assignment<'s>),
    Jump(&'a Jump<'s>),
}

impl<'s> Node<'s> {
    /// Calls `visit` on each of its parts, in the order written.
    pub(crate) fn walk<'a>(&'a self, visit: &mut impl FnMut(Part<'a, 's>)) {
        for test in self.when.iter().filter_map(|condition| condition.test.as_ref()) {
            visit(Part::Test(test));
        }
        walk_items(&self.body, visit);
    }
}

fn walk_items<'a, 's>(items: &'a [Item<'s>], visit: &mut impl FnMut(Part<'a, 's>)) {
    for item in items {
        match item {
            Item::Line(line) => walk_line(line, visit),
            Item::Entries(_, entries) => {
                for entry in entries {
                    walk_line(&entry.line, visit);
                    walk_items(&entry.body, visit);
                }
            }
            Item::If(branches) => {
                for branch in branches {
                    walk_test(branch.test.as_ref(), visit);
                    walk_items(&branch.body, visit);
                }
            }
            Item::Once(once) => {
                walk_test(once.condition.test.as_ref(), visit);
                walk_items(&once.body, visit);
                walk_items(&once.otherwise, visit);
            }
            Item::Set(assignment) => visit(Part::Set(assignment)),
            Item::Call(call) => visit(Part::Value(call)),
            Item::Jump(jump) => visit(Part::Jump(jump)),
            Item::Command(wording) => walk_values(wording, visit),
            Item::Return(_) | Item::Stop(_) => {}
        }
    }
}

fn walk_line<'a, 's>(line: &'a Line<'s>, visit: &mut impl FnMut(Part<'a, 's>)) {
    visit(Part::Line(line));
    walk_values(&line.wording, visit);
    walk_test(line.condition.as_ref().and_then(|condition| condition.test.as_ref()), visit);
}

fn walk_values<'a, 's>(wording: &'a Wording<'s>, visit: &mut impl FnMut(Part<'a, 's>)) {
    for braces in &wording.values {
        visit(Part::Value(&braces.expr));
    }
}

fn walk_test<'a, 's>(test: Option<&'a Expr<'s>>, visit: &mut impl FnMut(Part<'a, 's>)) {
    if let Some(test) = test {
        visit(Part::Test(test));
    }
}
