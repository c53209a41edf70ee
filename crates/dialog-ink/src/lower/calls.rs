//! Lowers calls: of the story's functions, of the game's, and through a variable.

use dialog_core::{
    Span,
    story::{
        Branch, Divert, DivertKind, Expr, ExprKind, Operator, Statement, StatementKind, Target, Variable,
    },
    text::Joint,
};

use super::{
    Lowerer,
    build::{as_text, divert, equals, if_else, read, set},
    builtins::BUILT_IN_FUNCTIONS,
    exprs::unmarked,
    references::Arguments,
};
use crate::{
    names::{FlowId, Global, Place},
    syntax::{self, FlowKind, Path},
};

impl<'s> Lowerer<'_, 's> {
    /// Returns what gives the call's value. That of a function with none is an empty text.
    pub(super) fn call(
        &mut self,
        name: &'s str,
        args: &[syntax::Expr<'s>],
        written: &'s str,
        out: &mut Vec<Statement>,
    ) -> Expr {
        if let Some(value) = self.call_built_in(name, args, written, out) {
            return value;
        }
        if let Some(Global::List) = self.names.globals.get(name) {
            return self.item_by_number(name, args, written, out);
        }
        if let Some(&count) = self.names.externals.get(name) {
            self.check_argument_count(name, count, args.len(), written);
            return self.call_external(name, args, written, out);
        }
        let result = self.hidden_local(written);
        if let Some(function) = self.names.function(name) {
            let arguments = self.arguments(function, args, true, written, out);
            self.call_function(function, arguments, &result, self.span(name), out);
            return if self.survey.gives_value[function] { read(&result) } else { Expr::literal("") };
        }
        if self.names.is_variable(self.flow, name) {
            self.call_by_variable(name, args, &result, written, out);
            return read(&result);
        }
        self.unknown_function(name);
        ExprKind::Error.into()
    }

    /// Sets `result` only if the function gives values. `name` is where the call names it.
    fn call_function(
        &mut self,
        function: FlowId,
        arguments: Arguments,
        result: &Variable,
        name: Span,
        out: &mut Vec<Statement>,
    ) {
        let span = result.span;
        let prints = self.survey.outputs[function].prints;
        if prints {
            self.joint(Joint::BeginCall, span, out);
        }
        let target = Target { node: self.names.flows[function].name.clone(), span: name };
        let call = Divert {
            args: arguments.values,
            counts: function != self.flow,
            result: self.survey.gives_value[function].then(|| result.clone()),
            ..divert(DivertKind::Call, target)
        };
        out.push(StatementKind::Divert(Box::new(call)).at(span));
        if prints {
            self.joint(Joint::EndCall, span, out);
        }
        out.extend(arguments.afterwards);
    }

    /// Calls the game's function or, where the game has none, the story's of the same name.
    fn call_external(
        &mut self,
        name: &'s str,
        args: &[syntax::Expr<'s>],
        written: &'s str,
        out: &mut Vec<Statement>,
    ) -> Expr {
        let span = self.span(written);
        let mut values = self.exprs(args, out);
        let result = self.hidden_local(written);
        let fallback = self.names.function(name);
        for (value, arg) in values.iter_mut().zip(args).filter(|_| fallback.is_some()) {
            self.park(value, arg.written, out);
        }
        let call = Expr::call(name, values.iter().cloned().map(unmarked).collect()).at(span);
        let Some(fallback) = fallback else {
            out.push(set(&result, call, span));
            return read(&result);
        };

        let answers = self.hidden_local(written);
        out.push(set(&answers, call, span));
        let mut otherwise = vec![set(&result, Expr::literal(""), span)];
        if self.check_argument_count(name, self.names.flows[fallback].parameters.len(), args.len(), written) {
            let arguments =
                Arguments { values: values.into_iter().map(unmarked).collect(), afterwards: Vec::new() };
            self.call_function(fallback, arguments, &result, self.span(name), &mut otherwise);
        }
        let answer = set(&result, read(&answers).member(Expr::literal(0)), span);
        out.push(if_else(read(&answers), vec![answer], otherwise, span));
        read(&result)
    }

    fn call_by_variable(
        &mut self,
        name: &'s str,
        args: &[syntax::Expr<'s>],
        result: &Variable,
        written: &'s str,
        out: &mut Vec<Statement>,
    ) {
        let span = self.span(written);
        out.push(set(result, Expr::literal(""), span));
        let is_function =
            |this: &Self, place: Place<'s>| this.names.flows[place.flow].kind == FlowKind::Function;
        let branches = self.branch_by_target(
            name,
            args.len(),
            is_function,
            DivertKind::Call,
            out,
            |this, place, body| {
                let arguments = this.arguments(place.flow, args, true, written, body);
                this.call_function(place.flow, arguments, result, Span::default(), body);
            },
        );
        out.push(StatementKind::If { branches }.at(span));
    }

    /// A branch for each place that a variable can hold, and that `fits` and takes so many arguments. For any other
    /// value, the last branch is a divert that fails.
    pub(super) fn branch_by_target(
        &mut self,
        variable: &'s str,
        argument_count: usize,
        fits: impl Fn(&Self, Place<'s>) -> bool,
        kind: DivertKind,
        out: &mut Vec<Statement>,
        mut enter: impl FnMut(&mut Self, Place<'s>, &mut Vec<Statement>),
    ) -> Vec<Branch> {
        let mut held = self.name(Path(variable), out);
        self.park(&mut held, variable, out);
        let mut branches = Vec::new();
        for &place in &self.survey.targets {
            if place.label.is_none()
                && self.names.flows[place.flow].parameters.len() == argument_count
                && fits(self, place)
            {
                let mut body = Vec::new();
                enter(self, place, &mut body);
                let condition = equals(held.clone(), self.names.full_name(place));
                branches.push(Branch { condition: Some(condition), body });
            }
        }
        let with_arguments = as_text(held)
            .then(Operator::Add, Expr::literal(format!("({})", vec!["…"; argument_count].join(", "))));
        branches.push(Branch {
            condition: None,
            body: vec![self.computed_divert(kind, with_arguments, variable)],
        });
        branches
    }

    /// Says whether the count is right.
    pub(super) fn check_argument_count(
        &mut self,
        name: &str,
        wanted: usize,
        given: usize,
        written: &str,
    ) -> bool {
        if wanted != given {
            let noun = if wanted == 1 { "argument" } else { "arguments" };
            let help = if wanted == 0 {
                "take them out".into()
            } else {
                format!("write `{name}({})`", vec!["…"; wanted].join(", "))
            };
            self.error(
                "arguments",
                written,
                format!("`{name}` takes {wanted} {noun}, but is given {given}"),
                help,
            );
        }
        wanted == given
    }

    fn unknown_function(&mut self, name: &'s str) {
        if self.names.place(self.flow, Path(name)).is_some() {
            let help =
                format!("head it with `=== function {name} ===`, or enter it as a tunnel: `-> {name} ->`");
            return self.error("unknown-function", name, format!("`{name}` is not a function"), help);
        }
        let own =
            self.names.flows.iter().filter(|flow| flow.kind == FlowKind::Function).map(|flow| flow.written);
        let known =
            own.chain(self.names.externals.keys().copied()).chain(BUILT_IN_FUNCTIONS.iter().map(|it| it.0));
        let otherwise =
            format!("write it as `=== function {name} ===`; if the game has it, add `EXTERNAL {name}(…)`");
        let help = self.suggestion(name, known, otherwise);
        self.error("unknown-function", name, format!("there is no function named `{name}`"), help);
    }
}
