//! Checks the calls of functions and methods.

use ecow::EcoString;

use super::{Checker, exprs::ONE_TYPE, shape::Shape, texts::Candidate};
use crate::{
    program::{Builtin, Function, Gives, Instr, Meaning},
    source::Span,
    story::{Expr, ExprKind, Target},
    value::Type,
};

impl Checker<'_> {
    pub(super) fn call(&mut self, name: &EcoString, args: &[Expr], span: Span) -> Option<Shape> {
        let in_script = self.names.story.functions.iter().find(|function| function.name == *name);
        let declared =
            self.names.declarations.functions.get(name).copied().or(in_script.map(|it| it.returns));
        if let Some(builtin) = Builtin::named(name).filter(|it| {
            (!it.gives_way && in_script.is_none()) || it.meaning == Meaning::Visits || declared.is_none()
        }) {
            return self.builtin(builtin, args, span);
        }
        for arg in args {
            self.value(arg);
        }
        let Some(returns) = declared else {
            self.unknown_function(name, span);
            return None;
        };
        let name = self.string(name.clone());
        let is_optional = in_script.is_some_and(|function| function.is_optional);
        let shape = if is_optional { Shape::list_of(Shape::of(returns)) } else { Shape::of(returns) };
        self.push(Instr::Host { name, args: args.len() as u32, returns, is_optional }, shape)
    }

    fn builtin(&mut self, builtin: &Builtin, args: &[Expr], span: Span) -> Option<Shape> {
        if builtin.meaning == Meaning::Visits {
            return self.visits(builtin, args, span);
        }
        if !builtin.count.contains(&args.len()) {
            self.wrong_count(builtin, args.len(), span);
        }
        let node = self.node;
        match builtin.meaning {
            Meaning::Computed(Function::Tags) if args.is_empty() => {
                self.checked.instrs.push(Instr::Passage);
                self.computed(builtin, Function::Tags, &[Some(Shape::of(Type::Text))])
            }
            Meaning::Computed(function) => {
                let shapes = self.arguments(builtin, args, 0);
                if builtin.gives == Gives::Argument {
                    self.require_alike(builtin, args, &shapes);
                }
                self.computed(builtin, function, &shapes)
            }
            Meaning::Passage => self.push(Instr::Passage, self.text_shape(|| Candidate::Passage(node))),
            Meaning::Previous => self.push(Instr::Previous, self.text_shape(|| Candidate::Previous(node))),
            Meaning::Received => {
                let ExprKind::Variable(carrier) = &args.first()?.kind else { return None };
                self.read(carrier, Instr::Received)
            }
            // Lowering leaves such a call only in the glossary, where no statement can run.
            Meaning::Added | Meaning::Visits => {
                let message = format!("`{}` cannot be used here", builtin.name);
                self.error("unsupported", span, message, "store its result in a variable, and show that");
                None
            }
        }
    }

    pub(super) fn method(&mut self, name: &str, args: &[Expr], span: Span) -> Option<Shape> {
        let (builtin, function) = self.find_method(name, args, span)?;
        let shapes = self.arguments(builtin, args, 0);
        self.computed(builtin, function, &shapes)
    }

    /// `args` begins with the value that it is called on.
    pub(super) fn find_method(
        &mut self,
        name: &str,
        args: &[Expr],
        span: Span,
    ) -> Option<(&'static Builtin, Function)> {
        let Some(builtin @ &Builtin { meaning: Meaning::Computed(function), .. }) = Builtin::method(name)
        else {
            self.unknown_method(name, span);
            return None;
        };
        if !builtin.count.contains(&args.len()) {
            self.wrong_count(builtin, args.len().saturating_sub(1), span);
        }
        Some((builtin, function))
    }

    fn wrong_count(&mut self, Builtin { name, example, .. }: &Builtin, count: usize, span: Span) {
        let noun = if count == 1 { "argument" } else { "arguments" };
        let message = format!("`{name}` cannot take {count} {noun}");
        self.error("arguments", span, message, format!("write, for example, `{name}({example})`"));
    }

    /// Makes the code of the arguments from position `first` on, and returns their shapes.
    pub(super) fn arguments(&mut self, builtin: &Builtin, args: &[Expr], first: usize) -> Vec<Option<Shape>> {
        let mut shapes = Vec::with_capacity(args.len());
        for (position, arg) in args.iter().enumerate().skip(first) {
            let shape = self.value(arg);
            self.require_argument(builtin, position, shape.as_ref(), arg.span);
            shapes.push(shape);
        }
        shapes
    }

    pub(super) fn require_argument(
        &mut self,
        builtin: &Builtin,
        position: usize,
        shape: Option<&Shape>,
        span: Span,
    ) {
        let wanted = builtin.takes_at(position);
        if shape.is_some_and(|shape| !wanted.iter().any(|&kind| shape.may_be(kind))) {
            self.require(shape, wanted, span, &format!("`{}`", builtin.name), ONE_TYPE);
        }
    }

    fn require_alike(&mut self, builtin: &Builtin, args: &[Expr], shapes: &[Option<Shape>]) {
        let Some(wanted) = shapes.iter().flatten().next().map(Shape::kind) else { return };
        for (arg, shape) in args.iter().zip(shapes) {
            self.require(shape.as_ref(), &[wanted], arg.span, &format!("`{}`", builtin.name), ONE_TYPE);
        }
    }

    fn computed(&mut self, builtin: &Builtin, function: Function, args: &[Option<Shape>]) -> Option<Shape> {
        let result = self.settled(gives(builtin, args)?)?;
        self.push(Instr::Builtin { function, args: args.len() as u32, returns: result.kind() }, result)
    }

    fn visits(&mut self, builtin: &Builtin, args: &[Expr], span: Span) -> Option<Shape> {
        let is_inside_another =
            self.names.is_included(self.node) || !self.names.written(self.node).kind.is_place();
        let instr = match args {
            [] if is_inside_another => Instr::VisitedOnScreen(self.node),
            [] => Instr::Visited(self.node),
            [arg] if let Some(name) = arg.word() => {
                let node = self.target(&Target { node: name.into(), span: arg.span });
                Instr::Visited(node.unwrap_or(self.node))
            }
            _ => {
                let Builtin { name, example, .. } = builtin;
                let message = format!("`{name}` takes one node's name in quotes");
                self.error("arguments", span, message, format!("write `{name}({example})`"));
                Instr::Visited(self.node)
            }
        };
        self.push(instr, Shape::of(Type::Number))
    }
}

/// The shape of a call's result, given those of its arguments.
pub(super) fn gives(builtin: &Builtin, args: &[Option<Shape>]) -> Option<Shape> {
    let first = || {
        let first = args.first()?.as_ref()?;
        Some(Shape::union(builtin.takes_at(0).iter().map(|&kind| first.only(kind))))
    };
    let others = || args.iter().skip(1).flatten().cloned();
    // A list stands for its items, and any other value for itself.
    let spread = |shape: Shape| {
        let rest = [Type::Bool, Type::Number, Type::Text, Type::Record].map(|kind| shape.only(kind));
        Shape::union(rest.into_iter().chain([shape.only(Type::List).items()]))
    };
    Some(match builtin.gives {
        Gives::Always(kind) => Shape::of(kind),
        Gives::Texts => Shape::list_of(Shape::of(Type::Text)),
        Gives::Argument if args.len() == 1 => spread(first()?),
        Gives::Argument => Shape::union(args.iter().flatten().cloned()),
        // A part of a text can be any text.
        Gives::First if builtin.takes_at(0).contains(&Type::Text) && first()?.may_be(Type::Text) => {
            Shape::union([first()?, Shape::of(Type::Text)])
        }
        Gives::First => first()?,
        Gives::Item => first()?.items(),
        Gives::Keys => Shape::list_of(first()?.keys()),
        Gives::Items => Shape::list_of(first()?.items()),
        Gives::Longer => Shape::union([first()?, Shape::list_of(Shape::union(others()))]),
        Gives::Joined => Shape::union([first()?, Shape::list_of(Shape::union(others().map(spread)))]),
    })
}
