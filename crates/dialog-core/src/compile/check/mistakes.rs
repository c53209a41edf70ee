//! Reports names that stand for nothing, in words that suit any language. The node's own may then reword them.

use super::{
    Checker,
    shape::{Key, Shape},
};
use crate::{
    diagnostic::Diagnostic,
    program::Builtin,
    source::Span,
    story::{Expr, Mistake, Node, TREE_PREFIX, Target, Variable},
    value::Type,
    vocabulary::Signature,
};

impl<'a> Checker<'a> {
    pub(super) fn explain(&mut self, mistake: Mistake<'_>, mut error: Diagnostic) {
        if let Some(language) = self.language {
            language.explain(mistake, &mut error, self);
        }
        self.report(error);
    }

    pub(super) fn unknown_node(&mut self, target: &Target) {
        let name = &target.node;
        let near = self.nearest(name, self.names.node_names());
        let add_it = if name.starts_with(TREE_PREFIX) {
            "register a dialog of that name, and merge its `Manager`'s story into this one"
        } else {
            "add a node of that name"
        };
        let help = did_you_mean(near).unwrap_or_else(|| add_it.into());
        let message = format!("there is no node named `{name}`");
        let error = Diagnostic::error("unknown-node", self.source, target.span, message);
        self.explain(Mistake::UnknownNode { name, near }, error.help(help));
    }

    pub(super) fn unknown_variable(&mut self, variable: &Variable) {
        let owner = variable.local.then_some(self.node);
        // Those out of scope are blanked rather than skipped, so that they count against the budget.
        let others = self.names.variables.iter().map(|it| if it.owner == owner { it.name } else { "" });
        let near = self.nearest(&variable.name, others).filter(|name| !name.is_empty());
        let help = match near {
            Some(name) => format!("did you mean `{}`?", Variable { name: name.into(), ..variable.clone() }),
            None => "set it in a script, or declare it in dialog.toml".into(),
        };
        let error = Diagnostic::error(
            "unknown-variable",
            self.source,
            variable.span,
            format!("nothing sets `{variable}`"),
        );
        self.explain(Mistake::UnknownVariable { variable, near }, error.help(help));
    }

    /// Checks a variable that the declarations name, after `sign`.
    pub(super) fn declared_variable(&mut self, name: &str, sign: &str) {
        if self.names.global(name).is_some() {
            return;
        }
        let help = match self.nearest(name, self.names.variables.iter().map(|variable| variable.name)) {
            Some(other) => format!("did you mean `{sign}{other}`?"),
            None => "set it in a script, or declare it under `[variables]`".into(),
        };
        let declarations = self.names.declarations;
        let span = declarations.span_of(&format!("{sign}{name}"));
        let message = format!("nothing sets `${name}`");
        self.report(Diagnostic::error("unknown-variable", &declarations.source, span, message).help(help));
    }

    pub(super) fn unknown_function(&mut self, name: &str, span: Span) {
        let built_in = Builtin::functions().map(|builtin| builtin.name).chain(self.widget_names());
        let declared = self.names.declarations.functions.keys().map(|name| name.as_str());
        let near = self.nearest(name, built_in.chain(declared));
        let declare = "if your game's Rust code provides it, declare it under `[functions]` in dialog.toml";
        let help = did_you_mean(near).unwrap_or_else(|| declare.into());
        let error =
            Diagnostic::error("unsupported", self.source, span, format!("there is no function `{name}`"));
        self.explain(Mistake::UnknownFunction { near }, error.help(help));
    }

    pub(super) fn unknown_method(&mut self, name: &str, span: Span) {
        let near = self.nearest(name, Builtin::methods().map(|method| method.name));
        let help = if name == "length" {
            Some("write `.length` with no parentheses".into())
        } else {
            did_you_mean(near)
        };
        let help =
            help.unwrap_or_else(|| "work the value out in a loop or a widget; there is no JavaScript".into());
        self.error("unsupported", span, format!("there is no method `{name}`"), help);
    }

    pub(super) fn unknown_member(&mut self, shape: &Shape, whole: &Expr, key: &Key, span: Span) {
        let kind = shape.kind();
        let Some(name) = key.name.as_ref().filter(|_| !key.is_position || kind == Type::Record) else {
            let (message, help) = match kind {
                Type::List | Type::Text => {
                    (format!("`{whole}` is {kind}, so it needs a number here"), "give a position")
                }
                _ => (format!("`{whole}` is {kind}, which has no items"), super::exprs::ONE_TYPE),
            };
            return self.error("type", span, message, help);
        };
        let fields: Vec<_> =
            shape.record.iter().flat_map(|fields| fields.named.keys()).map(|it| it.as_str()).collect();
        let length = (shape.list.is_some() || shape.text.is_some()).then_some("length");
        let help = match did_you_mean(self.nearest(name, fields.iter().copied().chain(length))) {
            Some(help) => help,
            None if kind != Type::Record && Builtin::method(name).is_some() => {
                format!("call it: `.{name}(…)`")
            }
            None if !fields.is_empty() => {
                format!("its fields are `{}`", fields[..fields.len().min(12)].join("`, `"))
            }
            None if kind == Type::Record => format!("give it one first, as in `{{{name}: 0}}`"),
            None => format!("it is {kind}, and only a record has fields"),
        };
        self.error("unknown-field", span, format!("`{whole}` has no field `{name}`"), help);
    }

    fn widget_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.names.story.nodes.iter().filter_map(Node::as_widget)
    }

    pub(super) fn unknown_command(&mut self, name: &str, span: Span) {
        if self.names.node(&Node::widget_name(name)).is_some() {
            let message = format!("the widget `{name}` is in a script that was read apart from this one");
            return self.error("unsupported", span, message, "open the scripts together, as a `Project`");
        }
        let near = self.nearest(
            name,
            self.names.declarations.vocabulary.iter().map(Signature::name).chain(self.widget_names()),
        );
        let declare = "if your game's Rust code carries it out, add it to `commands` in dialog.toml";
        let help = did_you_mean(near).unwrap_or_else(|| declare.into());
        let error =
            Diagnostic::error("unsupported", self.source, span, format!("there is no command `{name}`"));
        self.explain(Mistake::UnknownCommand(name), error.help(help));
    }

    /// A checker that reports nothing does not spend the suggester's budget.
    fn nearest<'n>(&self, name: &str, candidates: impl Iterator<Item = &'n str>) -> Option<&'n str> {
        self.found.as_ref()?;
        self.names.suggester.nearest(name, candidates)
    }
}

fn did_you_mean(near: Option<&str>) -> Option<String> {
    near.map(|name| format!("did you mean `{name}`?"))
}
