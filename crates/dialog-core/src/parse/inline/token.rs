//! What the lexer finds in a line.

use ecow::EcoString;

use crate::{
    story::{Argument, Expr, Order, Parameters, Rounds, StatementKind, Tags, Target, Variable, Way},
    text::{Case, Mark, MarkKind},
};

#[derive(Clone, Debug)]
pub(in crate::parse) struct Token<'s> {
    pub kind: Kind<'s>,
    /// The slice of the source that it came from.
    pub written: &'s str,
}

#[derive(Clone, Debug)]
pub(in crate::parse) enum Kind<'s> {
    /// Shown as written.
    Text,
    /// An escape or an entity, and what it shows.
    Literal(EcoString),
    /// The space that stands for a line end, where lines are joined.
    Space,
    /// Markup that we leave out, of the key too.
    Decoration,
    /// The start of a style. Twine's styles are `lasting`: they run on past the line's end.
    Open {
        mark: Mark<EcoString>,
        lasting: bool,
    },
    Close(MarkKind),
    Pause(f32),
    Value(Box<Argument>),
    /// A number as the language writes it, with so many decimals.
    Number(Box<Argument>, Option<u8>),
    Cases(Box<Cases<'s>>),
    /// The `%` in a case of a plural.
    Count,
    Link(Box<Link<'s>>),
    /// A macro that is a whole statement.
    Do(StatementKind),
    /// A macro that opens, divides or closes a block.
    Block(Block<'s>),
    /// An `if` that opens and closes on one line.
    If(Box<InlineIf<'s>>),
}

#[derive(Clone, Debug)]
pub(in crate::parse) enum Block<'s> {
    If(Expr),
    /// `elseif` has a condition.
    Else(Option<Expr>),
    Switch(Expr),
    /// `default` has no values.
    Case(Vec<Expr>),
    Once,
    Needs(Expr),
    Vary(Order),
    Link(Box<Link<'s>>),
    For(Box<Rounds>),
    Capture(Vec<Variable>),
    Silently,
    /// After so many seconds.
    Timed(f64),
    /// The next part of a `timed`, after so many more seconds, or as many as the part before.
    Next(Option<f64>),
    /// A widget's name and parameters.
    Widget(&'s str, Box<Parameters>),
    End(BlockKind),
}

/// The macros that have a closing macro.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::parse) enum BlockKind {
    If,
    Switch,
    Once,
    Vary,
    Link,
    For,
    Capture,
    Silently,
    Timed,
    Widget,
}

impl BlockKind {
    pub(in crate::parse) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "if" => Self::If,
            "switch" => Self::Switch,
            "once" => Self::Once,
            "vary" => Self::Vary,
            "link" | "button" | "linkreplace" | "linkappend" | "linkprepend" => Self::Link,
            "for" => Self::For,
            "capture" => Self::Capture,
            "silently" | "silent" => Self::Silently,
            "timed" => Self::Timed,
            "widget" => Self::Widget,
            _ => return None,
        })
    }

    pub(in crate::parse) fn name(self) -> &'static str {
        match self {
            Self::If => "if",
            Self::Switch => "switch",
            Self::Once => "once",
            Self::Vary => "vary",
            Self::Link => "link",
            Self::For => "for",
            Self::Capture => "capture",
            Self::Silently => "silently",
            Self::Timed => "timed",
            Self::Widget => "widget",
        }
    }
}

/// A plural, an ordinal or a `select`.
#[derive(Clone, Debug)]
pub(in crate::parse) struct Cases<'s> {
    pub subject: Argument,
    pub cases: Vec<(Case, Vec<Token<'s>>)>,
}

#[derive(Clone, Debug, Default)]
pub(in crate::parse) struct Link<'s> {
    pub label: Vec<Token<'s>>,
    /// Its label, where the script gives it none.
    pub default_label: Option<&'static str>,
    pub tags: Option<Box<Tags>>,
    /// What runs when it is picked, before the jump.
    pub body: Vec<Token<'s>>,
    pub target: Option<Destination>,
    pub purpose: Purpose,
}

/// What a link is for.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::parse) enum Purpose {
    #[default]
    LeadOn,
    /// Its body is shown in the same passage, whose other links stay on offer.
    Reveal,
    /// It is the way on from a text box, and needs no picking if it is the only one.
    Submit,
    /// It leads to the passage before this one, if there was any.
    Return,
    /// As `Return`, and it puts the variables back.
    Back,
}

/// The passage that a link or a macro names.
#[derive(Clone, Debug)]
pub(in crate::parse) enum Destination {
    Named(Target),
    Computed(Expr),
}

impl Destination {
    pub(in crate::parse) fn entered_by(self, way: Way) -> StatementKind {
        match self {
            Self::Named(target) => way.to(target),
            Self::Computed(name) => way.to_computed(name),
        }
    }
}

#[derive(Clone, Debug)]
pub(in crate::parse) struct InlineIf<'s> {
    pub arms: Vec<Arm<'s>>,
    /// The closing macro.
    pub end: &'s str,
}

#[derive(Clone, Debug)]
pub(in crate::parse) struct Arm<'s> {
    pub written: &'s str,
    pub condition: Option<Expr>,
    /// Says whether the arm was taken, where that is decided before the line shows.
    pub taken: Option<Variable>,
    pub tokens: Vec<Token<'s>>,
}

impl Block<'_> {
    /// The macro that opens the arm at this position of an `if`.
    pub(in crate::parse) fn of_arm(position: usize, condition: Option<Expr>) -> Self {
        match condition {
            Some(condition) if position == 0 => Self::If(condition),
            condition => Self::Else(condition),
        }
    }
}

impl<'s> Token<'s> {
    /// Whether it is only space.
    #[inline]
    pub(in crate::parse) fn is_blank(&self) -> bool {
        match &self.kind {
            Kind::Text => {
                !self.written.as_bytes().first().is_some_and(u8::is_ascii_graphic)
                    && self.written.trim_start().is_empty()
            }
            Kind::Literal(text) => text.trim_start().is_empty(),
            Kind::Space => true,
            _ => false,
        }
    }

    /// Whether it can put something on the screen.
    pub(in crate::parse) fn shows(&self) -> bool {
        self.any(&|token| match token.kind {
            Kind::Text | Kind::Literal(_) => !token.is_blank(),
            Kind::Value(_) | Kind::Number(..) | Kind::Cases(_) | Kind::Count | Kind::Link(_) => true,
            _ => false,
        })
    }

    /// Whether it is a statement or a block, or an `if` that has one inside.
    pub(in crate::parse) fn has_logic(&self) -> bool {
        self.any(&|token| matches!(token.kind, Kind::Do(_) | Kind::Block(_)))
    }

    /// Whether it is a statement, or an `if` that shows nothing.
    pub(in crate::parse) fn is_only_logic(&self) -> bool {
        matches!(self.kind, Kind::Do(_) | Kind::If(_)) && !self.shows()
    }

    /// Whether `test` holds for it or, if it is an `if`, for a token inside.
    pub(in crate::parse) fn any(&self, test: &impl Fn(&Self) -> bool) -> bool {
        match &self.kind {
            Kind::If(inline) => inline.arms.iter().flat_map(|arm| &arm.tokens).any(|token| token.any(test)),
            _ => test(self),
        }
    }
}

impl<'s> Kind<'s> {
    pub(in crate::parse) fn value(expr: Expr) -> Self {
        Self::Value(Box::new(Argument::new(expr)))
    }

    pub(in crate::parse) fn at(self, written: &'s str) -> Token<'s> {
        Token { kind: self, written }
    }
}
