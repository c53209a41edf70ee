//! Short ways to write the statements and expressions that lowering adds.

use std::fmt::Display;

use ecow::eco_format;

use crate::{
    program::builtins::OWN_PASSAGE,
    story::{
        Assignment, Branch, Expr, Node, NodeKind, Operator, Parameters, Statement, StatementKind, Variable,
    },
};

/// A story-wide variable that no script can name.
pub(super) fn hidden_global(name: impl Display) -> Variable {
    Variable::global(eco_format!("#{name}"))
}

/// A node that expressions call as they would the widget `name`.
pub(super) fn hidden_node(name: &str, parameters: Vec<Variable>, body: Vec<Statement>) -> Node {
    let node = Node::built(&Node::widget_name(name), body);
    Node { kind: NodeKind::Hidden, parameters: Parameters::Named(parameters), ..node }
}

pub(super) fn read(variable: &Variable) -> Expr {
    variable.clone().into()
}

/// The name of the passage on screen.
pub(super) fn passage() -> Expr {
    Expr::call(OWN_PASSAGE, Vec::new())
}

pub(super) fn length(list: &Variable) -> Expr {
    read(list).member(Expr::literal("length"))
}

/// A condition as true or false, since it may be a number.
pub(super) fn truth(condition: Expr) -> Expr {
    !!condition
}

pub(super) fn set(variable: &Variable, value: Expr) -> Statement {
    StatementKind::set(variable.clone(), value).into()
}

pub(super) fn add_one(variable: &Variable) -> Statement {
    let assignment = Assignment {
        variable: variable.clone(),
        path: Vec::new(),
        operator: Some(Operator::Add),
        value: Expr::literal(1),
    };
    StatementKind::Set(Box::new(assignment)).into()
}

/// Calls a method that changes a variable.
pub(super) fn change(variable: &Variable, method: &str, args: Vec<Expr>) -> Statement {
    StatementKind::evaluate(read(variable).method(method, args)).into()
}

pub(super) fn only_if(condition: Expr, body: Vec<Statement>) -> Statement {
    StatementKind::only_if(condition, body).into()
}

pub(super) fn if_else(condition: Expr, then: Vec<Statement>, otherwise: Vec<Statement>) -> Statement {
    let branches =
        vec![Branch { condition: Some(condition), body: then }, Branch { condition: None, body: otherwise }];
    StatementKind::If { branches }.into()
}

pub(super) fn leave_with(value: Expr) -> Statement {
    StatementKind::LeaveWith { value: Box::new(value) }.into()
}
