//! An ink file as it is written. Each `&str` is a part of its [`Script`], and so says where it stands.

use dialog_core::story::Operator;

use crate::script::Script;

pub(crate) struct File<'s> {
    pub script: &'s Script<'s>,
    /// What stands above its first knot.
    pub top: Vec<Item<'s>>,
    /// Its knots, stitches and functions, in order.
    pub flows: Vec<Flow<'s>>,
    pub declarations: Vec<Declaration<'s>>,
    /// Each path that it includes, as written.
    pub includes: Vec<&'s str>,
    /// For each of those, the position of the file, if that is read because of it.
    pub included: Vec<Option<usize>>,
}

pub(crate) struct Flow<'s> {
    pub kind: FlowKind,
    pub name: &'s str,
    pub parameters: Vec<Parameter<'s>>,
    pub body: Vec<Item<'s>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FlowKind {
    /// What stands above a file's first knot.
    Top,
    Knot,
    Stitch,
    Function,
}

#[derive(Clone, Copy)]
pub(crate) struct Parameter<'s> {
    pub name: &'s str,
    pub is_ref: bool,
}

pub(crate) enum Declaration<'s> {
    Variable { name: &'s str, value: Expr<'s> },
    Constant { name: &'s str, value: Expr<'s> },
    List { name: &'s str, items: Vec<ListItem<'s>> },
    External { name: &'s str, parameters: usize },
}

pub(crate) struct ListItem<'s> {
    pub name: &'s str,
    pub number: i32,
    /// Whether the list's variable starts with it.
    pub is_set: bool,
}

/// One line of a knot, or of a block in braces.
pub(crate) enum Item<'s> {
    /// A line of nothing but words, as most are.
    Words(&'s str),
    Line {
        written: &'s str,
        pieces: Vec<Piece<'s>>,
        ends_line: bool,
    },
    Choice(Box<Choice<'s>>),
    Gather {
        written: &'s str,
        depth: usize,
        label: Option<&'s str>,
    },
    /// What follows a `~`.
    Logic {
        written: &'s str,
        logic: Box<Logic<'s>>,
    },
    /// By its position among the file's includes.
    Include {
        written: &'s str,
        position: usize,
    },
}

/// `* (label) {condition} start [only] inner`
pub(crate) struct Choice<'s> {
    pub written: &'s str,
    pub depth: usize,
    pub is_once: bool,
    pub label: Option<&'s str>,
    pub conditions: Vec<Expr<'s>>,
    pub start: Vec<Piece<'s>>,
    pub only: Vec<Piece<'s>>,
    pub inner: Vec<Piece<'s>>,
    pub diverts: Vec<Piece<'s>>,
}

pub(crate) enum Logic<'s> {
    Return(Option<Expr<'s>>),
    /// With an operator, it is `+=` or `-=`.
    Assign {
        name: &'s str,
        is_new: bool,
        operator: Option<Operator>,
        value: Expr<'s>,
    },
    Call(Expr<'s>),
}

/// A part of a line.
pub(crate) struct Piece<'s> {
    pub written: &'s str,
    pub kind: PieceKind<'s>,
}

pub(crate) enum PieceKind<'s> {
    /// With their escapes.
    Words,
    /// The one that ink puts between words and a divert.
    Space,
    Glue,
    Tag(Vec<Piece<'s>>),
    Value(Box<Expr<'s>>),
    Conditional(Box<Conditional<'s>>),
    Alternatives(Box<Alternatives<'s>>),
    Divert(Box<Divert<'s>>),
}

pub(crate) struct Conditional<'s> {
    /// What each branch's test is compared with. Without it, a test stands for itself.
    pub subject: Option<Expr<'s>>,
    pub branches: Vec<Branch<'s>>,
}

pub(crate) struct Branch<'s> {
    /// An `else` has none.
    pub test: Option<Expr<'s>>,
    pub body: Body<'s>,
}

pub(crate) enum Body<'s> {
    Inline(Vec<Piece<'s>>),
    Block(Vec<Item<'s>>),
}

pub(crate) struct Alternatives<'s> {
    pub ending: Ending,
    pub is_shuffled: bool,
    pub bodies: Vec<Body<'s>>,
}

/// What alternatives do once each has been shown.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ending {
    /// They stay on the last.
    Stopping,
    Cycle,
    /// They show nothing.
    Once,
}

pub(crate) struct Divert<'s> {
    pub kind: Arrow,
    /// Only a bare `->->` has none.
    pub target: Option<Path<'s>>,
    pub args: Vec<Expr<'s>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arrow {
    Divert,
    Tunnel,
    Thread,
    Onwards,
}

/// Names with dots between them.
#[derive(Clone, Copy)]
pub(crate) struct Path<'s>(pub &'s str);

impl<'s> Path<'s> {
    pub(crate) fn names(self) -> impl Iterator<Item = &'s str> {
        self.0.split('.').map(str::trim)
    }

    /// The name, if it is only one.
    pub(crate) fn single(self) -> Option<&'s str> {
        Some(self.0).filter(|name| !name.contains('.'))
    }
}

pub(crate) struct Expr<'s> {
    pub written: &'s str,
    pub kind: ExprKind<'s>,
}

pub(crate) enum ExprKind<'s> {
    Whole(f64),
    Float(f32),
    Bool(bool),
    String(Vec<Piece<'s>>),
    Name(Path<'s>),
    /// `(a, b)`
    List(Vec<Path<'s>>),
    /// `-> knot`
    Target(Path<'s>),
    Call(&'s str, Vec<Expr<'s>>),
    Not(Box<Expr<'s>>),
    Negate(Box<Expr<'s>>),
    /// Operators applied from left to right.
    Chain(Box<Expr<'s>>, Vec<(Infix, Expr<'s>)>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Infix {
    Plain(Operator),
    Has,
    Hasnt,
    Intersect,
}

/// What a walk through the tree comes to.
#[derive(Clone, Copy)]
pub(crate) enum Part<'t, 's> {
    Item(&'t Item<'s>),
    Piece(&'t Piece<'s>),
    Expr(&'t Expr<'s>),
}

impl<'t, 's> Part<'t, 's> {
    /// Calls `visit` on it and on all that is inside it, in the order written.
    pub(crate) fn walk(self, visit: &mut dyn FnMut(Self)) {
        visit(self);
        match self {
            Self::Item(Item::Line { pieces, .. }) => walk_pieces(pieces, visit),
            Self::Item(Item::Choice(choice)) => {
                walk_exprs(&choice.conditions, visit);
                for pieces in [&choice.start, &choice.only, &choice.inner, &choice.diverts] {
                    walk_pieces(pieces, visit);
                }
            }
            Self::Item(Item::Logic { logic, .. }) => match &**logic {
                Logic::Return(value) => walk_exprs(value, visit),
                Logic::Assign { value, .. } | Logic::Call(value) => walk_exprs([value], visit),
            },
            Self::Item(Item::Words(_) | Item::Gather { .. } | Item::Include { .. }) => {}
            Self::Piece(piece) => match &piece.kind {
                PieceKind::Tag(pieces) => walk_pieces(pieces, visit),
                PieceKind::Value(value) => walk_exprs([&**value], visit),
                PieceKind::Conditional(conditional) => {
                    walk_exprs(&conditional.subject, visit);
                    for branch in &conditional.branches {
                        walk_exprs(&branch.test, visit);
                        branch.body.walk(visit);
                    }
                }
                PieceKind::Alternatives(alternatives) => {
                    for body in &alternatives.bodies {
                        body.walk(visit);
                    }
                }
                PieceKind::Divert(divert) => walk_exprs(&divert.args, visit),
                PieceKind::Words | PieceKind::Space | PieceKind::Glue => {}
            },
            Self::Expr(expr) => match &expr.kind {
                ExprKind::String(pieces) => walk_pieces(pieces, visit),
                ExprKind::Call(_, args) => walk_exprs(args, visit),
                ExprKind::Not(inner) | ExprKind::Negate(inner) => walk_exprs([&**inner], visit),
                ExprKind::Chain(first, rest) => {
                    walk_exprs([&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)), visit);
                }
                ExprKind::Whole(_) | ExprKind::Float(_) | ExprKind::Bool(_) => {}
                ExprKind::Name(_) | ExprKind::List(_) | ExprKind::Target(_) => {}
            },
        }
    }

    /// Whether it, or anything inside it, passes a test.
    pub(crate) fn any(self, mut test: impl FnMut(Self) -> bool) -> bool {
        let mut found = false;
        self.walk(&mut |part| found = found || test(part));
        found
    }
}

impl<'s> Body<'s> {
    fn walk<'t>(&'t self, visit: &mut dyn FnMut(Part<'t, 's>)) {
        match self {
            Self::Inline(pieces) => walk_pieces(pieces, visit),
            Self::Block(items) => walk_items(items, visit),
        }
    }
}

impl<'s> Item<'s> {
    pub(crate) fn written(&self) -> &'s str {
        match self {
            Self::Choice(choice) => choice.written,
            Self::Words(written)
            | Self::Line { written, .. }
            | Self::Gather { written, .. }
            | Self::Logic { written, .. }
            | Self::Include { written, .. } => written,
        }
    }

    /// How many stars or dashes it has, if it is a choice or a gather.
    pub(crate) fn depth(&self) -> Option<usize> {
        match self {
            Self::Choice(choice) => Some(choice.depth),
            Self::Gather { depth, .. } => Some(*depth),
            Self::Words(_) | Self::Line { .. } | Self::Logic { .. } | Self::Include { .. } => None,
        }
    }
}

impl Piece<'_> {
    /// Whether it is only space.
    pub(crate) fn is_blank(&self) -> bool {
        matches!(self.kind, PieceKind::Words | PieceKind::Space) && self.written.trim().is_empty()
    }

    pub(crate) fn is_tag(&self) -> bool {
        matches!(self.kind, PieceKind::Tag(_))
    }
}

pub(crate) fn walk_items<'t, 's>(items: &'t [Item<'s>], visit: &mut dyn FnMut(Part<'t, 's>)) {
    for item in items {
        Part::Item(item).walk(visit);
    }
}

fn walk_pieces<'t, 's>(pieces: &'t [Piece<'s>], visit: &mut dyn FnMut(Part<'t, 's>)) {
    for piece in pieces {
        Part::Piece(piece).walk(visit);
    }
}

fn walk_exprs<'t, 's: 't>(
    exprs: impl IntoIterator<Item = &'t Expr<'s>>,
    visit: &mut dyn FnMut(Part<'t, 's>),
) {
    for expr in exprs {
        Part::Expr(expr).walk(visit);
    }
}
