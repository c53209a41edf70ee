//! Expressions, as scripts and builders write them.

use std::fmt;

use ecow::EcoString;
use serde::Serialize;

use crate::{source::Span, value::Value};

/// The name of the built-in function that counts a node's visits.
pub const VISITED: &str = "visited";
/// The name of the built-in function that names the best storylet with a tag.
pub const PICK: &str = "pick";

/// An expression and its place. It parses from a string, as in `"$coins gte 2".parse()`, and prints in one
/// spelling however it was written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct Expr {
    /// What it computes.
    pub kind: ExprKind,
    /// Where it is written.
    pub span: Span,
}

/// The forms of an [`Expr`].
#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    /// A value as written.
    Literal(Value),
    /// `_("text")`: extracted, and shown translated.
    Phrase(EcoString),
    /// A variable's value.
    Variable(Variable),
    /// A `$word` or `_word` in running text. Where it cannot be a variable, it is shown as written.
    Mention(Variable),
    /// `not e`.
    Not(Box<Expr>),
    /// `-e`.
    Negate(Box<Expr>),
    /// Operators applied from left to right. A long sum is a list, so it does not nest.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    /// A value beside an `and` or `or` whose comparison may have been left out, as `$c` in `$a is $b or $c`.
    /// If it is true or false it stands for itself. Otherwise it is compared, by the operator, with the second value.
    Implied(Box<Expr>, Operator, Box<Expr>),
    /// A built-in function, a widget or a host function.
    Call(EcoString, Vec<Expr>),
    /// A built-in method. The first argument is the value that it is called on. A second `Vec` here would make every
    /// expression larger.
    Method(EcoString, Box<[Expr]>),
    /// `[a, b]`.
    List(Vec<Expr>),
    /// `{name: a}`.
    Record(Vec<(EcoString, Expr)>),
    /// A field of a record, an item of a list, a letter of a text, or the `length` of those two.
    Member(Box<Expr>, Box<Selector>),
    /// `a ? b : c`.
    Conditional(Box<[Expr; 3]>),
    /// What a parser could not read, and has reported.
    Error,
}

/// Which [member](ExprKind::Member) of a value is meant.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Selector {
    /// A name or a position.
    pub key: Expr,
    /// Whether the first position is 1 rather than 0. Then -1 and `"last"` are the last.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub from_one: bool,
}

/// The name of a variable, and where it is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(into = "String")]
pub struct Variable {
    /// The name without its `$` or `_`.
    pub name: EcoString,
    /// Whether it lasts only while its node runs.
    pub local: bool,
    /// Where it is written, with its `$` or `_`.
    pub span: Span,
}

impl Variable {
    /// The story-wide variable of this name.
    pub fn global(name: impl Into<EcoString>) -> Self {
        Self { name: name.into(), local: false, span: Span::default() }
    }

    /// The variable of this name that lasts only while its node runs.
    pub fn local(name: impl Into<EcoString>) -> Self {
        Self { local: true, ..Self::global(name) }
    }

    /// A local in which a parser parks a value. No script can name it.
    pub fn hidden(name: impl fmt::Display, span: Span) -> Self {
        Self { name: ecow::eco_format!("#{name}"), local: true, span }
    }

    /// Whether a parser or the compiler made it up, rather than a writer.
    pub fn is_hidden(&self) -> bool {
        is_hidden(&self.name)
    }

    /// Whether both name one variable, if they stand in one node.
    pub fn is(&self, other: &Self) -> bool {
        self.local == other.local && self.name == other.name
    }
}

/// Whether a variable's name is one that no script can write.
pub(crate) fn is_hidden(name: &str) -> bool {
    name.starts_with('#')
}

/// What a hidden local is to its loop, if it is one of those that say how far that has come.
pub(crate) fn role_in_loop(name: &str) -> Option<&str> {
    name.split_once(" of ")
        .map(|(role, _)| role)
        .filter(|role| matches!(*role, "#round" | "#values" | "#keys"))
}

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

impl Operator {
    /// How tightly it binds. `not` binds between `and` and the comparisons.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Self::Or => 1,
            Self::And => 2,
            Self::Equal | Self::NotEqual => 3,
            Self::Less | Self::LessOrEqual | Self::Greater | Self::GreaterOrEqual => 4,
            Self::Add | Self::Subtract => 5,
            Self::Multiply | Self::Divide | Self::Remainder => 6,
        }
    }

    /// Whether it is `and` or `or`.
    pub(crate) fn is_logical(self) -> bool {
        matches!(self, Self::And | Self::Or)
    }

    /// Whether it compares two values.
    pub(crate) fn compares(self) -> bool {
        matches!(self.precedence(), 3 | 4)
    }

    /// The comparison that says the same with its sides swapped.
    pub(crate) fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::LessOrEqual => Self::GreaterOrEqual,
            Self::Greater => Self::Less,
            Self::GreaterOrEqual => Self::LessOrEqual,
            other => other,
        }
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Or => "or",
            Self::And => "and",
            Self::Equal => "is",
            Self::NotEqual => "isnot",
            Self::Less => "lt",
            Self::LessOrEqual => "lte",
            Self::Greater => "gt",
            Self::GreaterOrEqual => "gte",
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Remainder => "%",
        })
    }
}

impl Expr {
    /// A value as written.
    pub fn literal(value: impl Into<Value>) -> Self {
        ExprKind::Literal(value.into()).into()
    }

    /// A call of a built-in function, or of one that the game provides.
    pub fn call(function: &str, args: Vec<Self>) -> Self {
        ExprKind::Call(function.into(), args).into()
    }

    /// A call of one of its methods.
    #[must_use]
    pub fn method(self, name: &str, mut args: Vec<Self>) -> Self {
        let span = self.span;
        args.insert(0, self);
        Self { kind: ExprKind::Method(name.into(), args.into()), span }
    }

    /// One of its members. Positions count from 0.
    #[must_use]
    pub fn member(self, key: Self) -> Self {
        self.select(Selector { key, from_one: false })
    }

    /// One of its members.
    #[must_use]
    pub fn select(self, selector: Selector) -> Self {
        Self { span: self.span, kind: ExprKind::Member(Box::new(self), Box::new(selector)) }
    }

    /// The variable that it is, or is a part of, with the way to that part.
    pub fn place(&self) -> Option<(&Variable, Vec<&Selector>)> {
        if let ExprKind::Variable(variable) = &self.kind {
            return Some((variable, Vec::new()));
        }
        let ExprKind::Member(whole, selector) = &self.kind else { return None };
        let (variable, mut path) = whole.place()?;
        path.push(selector);
        Some((variable, path))
    }

    /// Gives it a place.
    #[must_use]
    pub fn at(self, span: Span) -> Self {
        Self { span, ..self }
    }

    /// The arguments, if this is a call of [`VISITED`].
    pub fn visited_args(&self) -> Option<&[Self]> {
        match &self.kind {
            ExprKind::Call(name, args) if name == VISITED => Some(args),
            _ => None,
        }
    }

    /// The text, if this is one as written: a command's argument that is not computed.
    pub fn word(&self) -> Option<&str> {
        if let ExprKind::Literal(Value::Text(text)) = &self.kind { Some(text) } else { None }
    }

    /// This expression, an operator, and another.
    #[must_use]
    pub fn then(self, operator: Operator, right: Self) -> Self {
        Self {
            span: self.span.to(right.span),
            kind: ExprKind::Chain(Box::new(self), vec![(operator, right)]),
        }
    }

    /// Calls `visit` on this expression and on each one inside it.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.operands(|operand| operand.walk(visit));
    }

    /// Calls `visit` on each expression directly inside this one, in the order in which they are worked out.
    #[inline]
    pub fn operands<'a>(&'a self, mut visit: impl FnMut(&'a Self)) {
        match &self.kind {
            ExprKind::Not(inner) | ExprKind::Negate(inner) => visit(inner),
            ExprKind::Chain(first, rest) => {
                visit(first);
                for (_, operand) in rest {
                    visit(operand);
                }
            }
            ExprKind::Implied(value, _, other) => {
                visit(value);
                visit(other);
            }
            ExprKind::Call(_, args) | ExprKind::List(args) => {
                for arg in args {
                    visit(arg);
                }
            }
            ExprKind::Method(_, args) => {
                for arg in args {
                    visit(arg);
                }
            }
            ExprKind::Record(fields) => {
                for (_, value) in fields {
                    visit(value);
                }
            }
            ExprKind::Member(whole, selector) => {
                visit(whole);
                visit(&selector.key);
            }
            ExprKind::Conditional(parts) => {
                for part in &**parts {
                    visit(part);
                }
            }
            ExprKind::Literal(_)
            | ExprKind::Phrase(_)
            | ExprKind::Variable(_)
            | ExprKind::Mention(_)
            | ExprKind::Error => {}
        }
    }

    /// As [`operands`](Self::operands), to change them.
    pub(crate) fn operands_mut(&mut self) -> Vec<&mut Self> {
        match &mut self.kind {
            ExprKind::Not(inner) | ExprKind::Negate(inner) => vec![inner],
            ExprKind::Chain(first, rest) => {
                std::iter::once(&mut **first).chain(rest.iter_mut().map(|(_, operand)| operand)).collect()
            }
            ExprKind::Implied(value, _, other) => vec![value, other],
            ExprKind::Call(_, args) | ExprKind::List(args) => args.iter_mut().collect(),
            ExprKind::Method(_, args) => args.iter_mut().collect(),
            ExprKind::Record(fields) => fields.iter_mut().map(|(_, value)| value).collect(),
            ExprKind::Member(whole, selector) => vec![whole, &mut selector.key],
            ExprKind::Conditional(parts) => parts.iter_mut().collect(),
            ExprKind::Literal(_)
            | ExprKind::Phrase(_)
            | ExprKind::Variable(_)
            | ExprKind::Mention(_)
            | ExprKind::Error => Vec::new(),
        }
    }

    /// Calls `change` on each expression inside this one, and then on this one.
    pub(crate) fn walk_mut(&mut self, change: &mut impl FnMut(&mut Self)) {
        for operand in self.operands_mut() {
            operand.walk_mut(change);
        }
        change(self);
    }

    /// Prints the expression as an operand of an operator of this precedence.
    fn write_operand(&self, f: &mut fmt::Formatter<'_>, precedence: u8) -> fmt::Result {
        let own = match &self.kind {
            ExprKind::Chain(_, rest) => rest.first().map_or(u8::MAX, |(operator, _)| operator.precedence()),
            ExprKind::Not(_) => Operator::Equal.precedence(),
            ExprKind::Conditional(_) => 0,
            _ => u8::MAX,
        };
        if own <= precedence { write!(f, "({self})") } else { write!(f, "{self}") }
    }
}

impl From<ExprKind> for Expr {
    fn from(kind: ExprKind) -> Self {
        Self { kind, span: Span::default() }
    }
}

impl From<Variable> for Expr {
    fn from(variable: Variable) -> Self {
        Self { span: variable.span, kind: ExprKind::Variable(variable) }
    }
}

impl std::ops::Not for Expr {
    type Output = Self;

    fn not(self) -> Self {
        Self { span: self.span, kind: ExprKind::Not(Box::new(self)) }
    }
}

impl fmt::Display for Variable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if self.local { "_" } else { "$" })?;
        f.write_str(&self.name)
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let quoted = |text: &str| text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n");
        match &self.kind {
            ExprKind::Literal(Value::Text(text)) => write!(f, "\"{}\"", quoted(text)),
            ExprKind::Literal(value) => value.fmt(f),
            ExprKind::Phrase(text) => write!(f, "_(\"{}\")", quoted(text)),
            ExprKind::Variable(variable) | ExprKind::Mention(variable) => variable.fmt(f),
            ExprKind::Not(inner) => f.write_str("not ").and_then(|()| inner.write_operand(f, u8::MAX - 1)),
            ExprKind::Negate(inner) => f.write_str("-").and_then(|()| inner.write_operand(f, u8::MAX - 1)),
            ExprKind::Chain(first, rest) => {
                let precedence = rest.first().map_or(0, |(operator, _)| operator.precedence());
                first.write_operand(f, precedence)?;
                for (operator, operand) in rest {
                    write!(f, " {operator} ")?;
                    operand.write_operand(f, precedence)?;
                }
                Ok(())
            }
            ExprKind::Implied(value, ..) => value.fmt(f),
            ExprKind::Call(name, args) => write!(f, "{name}({})", listed(args)),
            ExprKind::Method(name, args) => {
                let Some((subject, args)) = args.split_first() else { return f.write_str("?") };
                subject.write_operand(f, u8::MAX - 1)?;
                write!(f, ".{name}({})", listed(args))
            }
            ExprKind::List(items) => write!(f, "[{}]", listed(items)),
            ExprKind::Record(fields) => {
                let field = |(name, value): &(EcoString, Expr)| {
                    if is_plain_name(name) {
                        format!("{name}: {value}")
                    } else {
                        format!("\"{}\": {value}", quoted(name))
                    }
                };
                write!(f, "{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            ExprKind::Member(whole, selector) => {
                whole.write_operand(f, u8::MAX - 1)?;
                match selector.key.word().filter(|name| is_plain_name(name)) {
                    Some(name) if selector.from_one => write!(f, "'s {name}"),
                    Some(name) => write!(f, ".{name}"),
                    None if selector.from_one => write!(f, "'s ({})", selector.key),
                    None => write!(f, "[{}]", selector.key),
                }
            }
            ExprKind::Conditional(parts) => {
                let [condition, then, otherwise] = &**parts;
                condition.write_operand(f, 0)?;
                write!(f, " ? {then} : {otherwise}")
            }
            ExprKind::Error => f.write_str("?"),
        }
    }
}

fn listed(exprs: &[Expr]) -> String {
    exprs.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ")
}

/// Whether a field's name needs no quotes.
fn is_plain_name(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_numeric()) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

impl From<Expr> for String {
    fn from(expr: Expr) -> Self {
        expr.to_string()
    }
}

impl From<Variable> for String {
    fn from(variable: Variable) -> Self {
        variable.to_string()
    }
}
