//! Passes arguments, and `ref` ones above all.
//!
//! A `ref` parameter holds the name of a story-wide variable, and two hidden nodes read and set the variable of a name.
//! A temporary variable has no such name. For the length of a call its value stays in a hidden list of cells, and the
//! parameter holds its position there.

use dialog_core::{
    Span,
    story::{Branch, Expr, ExprKind, Statement, StatementKind, Variable},
};
use ecow::{EcoString, eco_format};

use super::{
    Lowerer,
    build::{call_hidden, equals, hidden_global, leave_with, push, read, set},
};
use crate::{
    names::{FlowId, Global},
    syntax::{self, ExprKind as Written},
};

const READ: &str = "#read a reference";
const WRITE: &str = "#set a reference";

pub(super) struct Arguments {
    pub values: Vec<Expr>,
    /// What has to run when the call returns.
    pub afterwards: Vec<Statement>,
}

fn cells() -> Variable {
    hidden_global("cells")
}

impl<'s> Lowerer<'_, 's> {
    /// The arguments for a flow's parameters. `returns` says whether play comes back from it to the same variables.
    pub(super) fn arguments(
        &mut self,
        callee: FlowId,
        args: &[syntax::Expr<'s>],
        returns: bool,
        written: &'s str,
        out: &mut Vec<Statement>,
    ) -> Arguments {
        let callee = &self.names.flows[callee];
        let mut arguments = Arguments { values: Vec::new(), afterwards: Vec::new() };
        if !self.check_argument_count(callee.written, callee.parameters.len(), args.len(), written) {
            arguments.values.resize(callee.parameters.len(), ExprKind::Error.into());
            return arguments;
        }
        let pairs = || callee.parameters.iter().zip(args);
        let mut by_value = self
            .exprs(pairs().filter(|(parameter, _)| !parameter.is_ref).map(|(_, arg)| arg), out)
            .into_iter();
        // One variable that is passed twice has one cell.
        let mut passed: Vec<(&str, Expr)> = Vec::new();
        for (parameter, arg) in pairs() {
            if !parameter.is_ref {
                arguments.values.extend(by_value.next());
                continue;
            }
            let known =
                passed.iter().find(|(name, _)| *name == arg.written).map(|(_, reference)| reference.clone());
            let reference =
                known.unwrap_or_else(|| self.reference_to(arg, returns, &mut arguments.afterwards, out));
            passed.push((arg.written, reference.clone()));
            arguments.values.push(reference);
        }
        arguments
    }

    /// Whether a name, which is no variable's, stands for nothing else either.
    fn is_unknown(&self, name: &'s str) -> bool {
        let is_known = self.names.lists_with.contains_key(name)
            || self.names.place(self.flow, syntax::Path(name)).is_some();
        !name.is_empty() && !name.contains('.') && !is_known
    }

    fn reference_to(
        &mut self,
        arg: &syntax::Expr<'s>,
        returns: bool,
        afterwards: &mut Vec<Statement>,
        out: &mut Vec<Statement>,
    ) -> Expr {
        let span = self.span(arg.written);
        let name = if let Written::Name(path) = arg.kind { path.0 } else { "" };
        match (self.info().locals.get(name), self.names.globals.get(name)) {
            (Some(true), _) => read(&self.variable(name)),
            (Some(false), _) if returns => {
                let variable = self.variable(name);
                let position = self.hidden_local(arg.written);
                self.added.has_cells = true;
                out.push(set(&position, read(&cells()).member(Expr::literal("length")), span));
                out.push(push(&cells(), read(&variable), span));
                let earlier = read(&cells()).method("slice", vec![Expr::literal(0), read(&position)]);
                let taking_back = [
                    set(&variable, read(&cells()).member(read(&position)), span),
                    set(&cells(), earlier, span),
                ];
                afterwards.splice(..0, taking_back);
                read(&position)
            }
            (Some(false), _) => {
                let copy = hidden_global(eco_format!("{} {name}", self.info().name));
                out.push(set(&copy, read(&self.variable(name)), span));
                self.reference_by_name(copy.name)
            }
            (None, Some(Global::Variable | Global::List)) => self.reference_by_name(name.into()).at(span),
            (None, None) if self.is_unknown(name) => {
                self.unknown_name(name);
                ExprKind::Error.into()
            }
            (None, Some(Global::Constant(_)) | None) => {
                let help =
                    "pass a variable, so that it can be changed; put any other value in a `temp` first";
                self.error(
                    "arguments",
                    arg.written,
                    format!("`{}` is not a variable, and this is a `ref`", arg.written),
                    help,
                );
                ExprKind::Error.into()
            }
        }
    }

    fn reference_by_name(&mut self, name: EcoString) -> Expr {
        self.added.referenced.insert(name.clone());
        Expr::literal(name)
    }

    pub(super) fn read_reference(&mut self, name: &'s str, out: &mut Vec<Statement>) -> Expr {
        self.added.has_references = true;
        let value = self.hidden_local(name);
        out.push(call_hidden(READ, vec![read(&self.variable(name))], Some(&value), value.span));
        read(&value)
    }

    pub(super) fn write_reference(&mut self, name: &'s str, value: Expr, out: &mut Vec<Statement>) {
        self.added.has_references = true;
        out.push(call_hidden(WRITE, vec![read(&self.variable(name)), value], None, self.span(name)));
    }

    pub(super) fn add_reference_nodes(&mut self) {
        if !self.added.has_references {
            return;
        }
        let span = Span::default();
        let reference = Variable::local("reference");
        let value = Variable::local("value");
        let mut reading = Vec::new();
        let mut writing = Vec::new();
        for name in &self.added.referenced {
            let condition = Some(equals(read(&reference), name.clone()));
            let variable = Variable::global(name.clone());
            reading
                .push(Branch { condition: condition.clone(), body: vec![leave_with(read(&variable), span)] });
            writing.push(Branch { condition, body: vec![set(&variable, read(&value), span)] });
        }
        let mut otherwise = Expr::literal(0);
        if self.added.has_cells {
            otherwise = read(&cells()).member(read(&reference));
            let cell = vec![dialog_core::story::Selector { key: read(&reference), from_one: false }];
            writing.push(Branch {
                condition: None,
                body: vec![StatementKind::set_part(cells(), cell, read(&value)).into()],
            });
        }
        let reading = vec![StatementKind::If { branches: reading }.into(), leave_with(otherwise, span)];
        self.add_hidden_node(READ, vec![reference.clone()], reading);
        self.add_hidden_node(
            WRITE,
            vec![reference, value],
            vec![StatementKind::If { branches: writing }.into()],
        );
    }

    /// What gives the list of cells its first value, if there is one.
    pub(super) fn empty_cells(&self) -> Option<Statement> {
        self.added.has_cells.then(|| set(&cells(), ExprKind::List(Vec::new()).into(), Span::default()))
    }
}
