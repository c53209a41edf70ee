//! Calls of widgets.
//!
//! Arguments and results travel in hidden story-wide variables, each of which is read straight after it is set. So a
//! call needs no op of its own, and a widget that calls itself keeps its own values in its locals.

use ecow::EcoString;
use foldhash::HashMap;

use super::{
    Lowerer,
    build::{hidden_global, read, set},
};
use crate::{
    program::{
        Builtin,
        builtins::{HISTORY, RECEIVED},
    },
    source::Span,
    story::{
        Declarations, Destination, Divert, Expr, ExprKind, Node, PICK, Parameters, Statement, StatementKind,
        Story, Target, Variable, WidgetCall,
    },
};

/// The widgets, the hidden nodes and any other with parameters, by their nodes' names.
pub(super) struct Widgets<'a> {
    by_name: HashMap<&'a str, Widget<'a>>,
    story: &'a Story,
    declarations: &'a Declarations,
}

#[derive(Clone, Copy)]
pub(super) struct Widget<'a> {
    node: &'a Node,
    gives_value: bool,
    /// Whether play can come to its end, or to a bare `leave`.
    may_give_none: bool,
}

/// What a function's name stands for.
pub(super) enum Callee<'a> {
    Widget(Widget<'a>),
    Pick,
    History,
    /// One that has an instruction, or nothing at all.
    Other,
}

impl<'a> Widgets<'a> {
    pub(super) fn new(story: &'a Story, declarations: &'a Declarations) -> Self {
        let mut widgets = Self { by_name: HashMap::default(), story, declarations };
        widgets.add(&story.nodes);
        widgets
    }

    pub(super) fn add(&mut self, nodes: &'a [Node]) {
        for node in
            nodes.iter().filter(|node| !node.kind.is_place() || !node.parameters.variables().is_empty())
        {
            self.by_name.entry(&node.name).or_insert_with(|| Widget {
                node,
                gives_value: gives_value(node),
                may_give_none: may_give_none(node),
            });
        }
    }

    pub(super) fn callee(&self, name: &str) -> Callee<'a> {
        if !self.by_name.is_empty()
            && let Some(&widget) = self.by_name.get(Node::widget_name(name).as_str())
            && Builtin::named(name).is_none_or(|builtin| builtin.gives_way)
        {
            return Callee::Widget(widget);
        }
        match name {
            PICK | HISTORY if self.declarations.functions.contains_key(name) => Callee::Other,
            PICK | HISTORY if self.story.functions.iter().any(|it| it.name == name) => Callee::Other,
            PICK => Callee::Pick,
            HISTORY => Callee::History,
            _ => Callee::Other,
        }
    }
}

fn gives_value(node: &Node) -> bool {
    let mut has_value = false;
    node.walk(|statement| has_value |= matches!(statement.kind, StatementKind::LeaveWith { .. }));
    has_value
}

fn may_give_none(node: &Node) -> bool {
    let mut has_bare_leave = false;
    node.walk(|statement| has_bare_leave |= statement.kind == StatementKind::Leave);
    has_bare_leave || !Statement::always_jump(&node.body)
}

fn argument(widget: &Node, parameter: &Variable) -> Variable {
    hidden_global(format_args!("{} {parameter}", widget.name))
}

fn result(widget: &Node) -> Variable {
    Variable::global(Node::result_name(&widget.name))
}

fn received(carrier: &Variable) -> Expr {
    Expr::call(RECEIVED, vec![read(carrier)])
}

impl<'a> Lowerer<'a> {
    /// What a widget does first.
    pub(super) fn take_arguments(&mut self, out: &mut Vec<Statement>) {
        for parameter in self.node.parameters.variables() {
            self.emit(set(parameter, received(&argument(self.node, parameter))), out);
        }
    }

    pub(super) fn leave_with(&mut self, mut value: Expr, out: &mut Vec<Statement>) {
        if self.node.kind.is_place() {
            let help = "move this into a widget, or set a variable and leave with no value";
            self.error("stray-macro", self.span, "only a widget can leave with a value", help);
        }
        self.hoist(&mut value, out);
        self.emit(set(&result(self.node), value), out);
        self.emit(StatementKind::Leave.into(), out);
    }

    pub(super) fn call_as_macro(&mut self, call: WidgetCall, out: &mut Vec<Statement>) {
        if let Some(&widget) = self.whole.widgets.by_name.get(call.target.node.as_str()) {
            self.pass_arguments(widget, call.args, self.span, out);
        }
        self.emit(StatementKind::Include(call.target).into(), out);
    }

    pub(super) fn divert(&mut self, mut divert: Box<Divert>, out: &mut Vec<Statement>) {
        let callee = match &mut divert.to {
            Destination::Named(target) => self.whole.widgets.by_name.get(target.node.as_str()).copied(),
            Destination::Computed(name) => {
                self.hoist(name, out);
                None
            }
        };
        let args = std::mem::take(&mut divert.args);
        let variable = divert.result.take();
        if let Some(callee) = callee {
            self.pass_arguments(callee, args, self.span, out);
        }
        self.emit(StatementKind::Divert(divert).into(), out);
        if let (Some(callee), Some(variable)) = (callee, variable) {
            self.emit(set(&variable, received(&result(callee.node))), out);
        }
    }

    /// Calls a widget for what it does.
    pub(super) fn call(&mut self, widget: Widget<'a>, args: Vec<Expr>, span: Span, out: &mut Vec<Statement>) {
        self.pass_arguments(widget, args, span, out);
        self.emit(StatementKind::Call(Target { node: widget.node.name.clone(), span }).into(), out);
    }

    /// Calls a widget in an expression, and returns what gives its result straight afterwards.
    pub(super) fn call_for_value(
        &mut self,
        widget: Widget<'a>,
        args: Vec<Expr>,
        span: Span,
        out: &mut Vec<Statement>,
    ) -> Expr {
        if !widget.gives_value {
            let name = written_name(widget.node);
            let help = format!("end it with `<<leave VALUE>>`, or call it as a macro: `<<{name}>>`");
            self.error("type", span, format!("the widget `{name}` gives no value"), help);
            return ExprKind::Error.into();
        }
        if widget.may_give_none {
            let message = format!("the widget `{}` can end without a value", written_name(widget.node));
            let help = "give each `<<leave>>` in it a value, and put one more at its end";
            self.error("type", span, message, help);
        }
        self.call(widget, args, span, out);
        received(&result(widget.node))
    }

    fn pass_arguments(
        &mut self,
        widget: Widget<'a>,
        mut args: Vec<Expr>,
        span: Span,
        out: &mut Vec<Statement>,
    ) {
        // One argument may call the same widget, so none is passed until all have been worked out.
        self.hoist_in_order(args.iter_mut().collect(), out);
        let parameters = widget.node.parameters.variables();
        if let Parameters::List(_) = widget.node.parameters {
            args = vec![Expr { kind: ExprKind::List(args), span }];
        } else if args.len() != parameters.len() {
            let names: Vec<_> = parameters.iter().map(|parameter| format!("`{parameter}`")).collect();
            let noun = if names.len() == 1 { "argument" } else { "arguments" };
            let name = written_name(widget.node);
            let message =
                format!("the widget `{name}` takes {} {noun}, but is given {}", names.len(), args.len());
            let help = match names.get(args.len()..) {
                Some(missing) => format!("give a value for {}", missing.join(", ")),
                None => "put an expression that has spaces in backticks, and a text in quotes".into(),
            };
            self.error("arguments", span, message, help);
        }
        for (parameter, arg) in parameters.iter().zip(args) {
            self.emit(set(&argument(widget.node, parameter), arg), out);
        }
    }
}

fn written_name(widget: &Node) -> EcoString {
    widget.as_widget().unwrap_or(&widget.name).into()
}
