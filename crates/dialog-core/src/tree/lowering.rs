//! Turns texts, conditions and actions into the statements of a story.

use super::{
    dialog::Dialog,
    logic::{Action, Condition},
    text::DialogText,
};
use crate::{
    diagnostic::{Diagnostic, Diagnostics, Parsed},
    locale::Locale,
    parse::{Built, Reporter, Syntax, parse_text},
    source::{Source, Span},
    story::{
        Assignment, Expr, ExprKind, Items, Node, Operator, Statement, StatementKind, Story, Target, Text,
        Variable,
    },
    translation::read_for,
    value::Value,
};

/// Builds one node of a [`Story`] from the parts of a tree, and gathers what is wrong with them. It is for
/// layers that have commands of their own.
#[derive(Debug)]
pub struct Lowering {
    source: Source,
    diagnostics: Diagnostics,
}

impl Lowering {
    /// Begins the node of this name.
    pub fn new(node: &str) -> Self {
        Self { source: Source::new(node, ""), diagnostics: Diagnostics::default() }
    }

    /// The node with this body, and all that was reported.
    pub fn finish(self, body: Vec<Statement>) -> Parsed<Story> {
        Parsed { value: Node::built(self.source.name(), body).into(), diagnostics: self.diagnostics }
    }

    /// Reports an error in this node.
    pub fn error(&mut self, code: &'static str, message: impl Into<String>, help: impl Into<String>) {
        self.diagnostics.push(Diagnostic::error(code, &self.source, Span::default(), message).help(help));
    }

    /// A line.
    pub fn line(&mut self, speaker: Option<&str>, text: &DialogText) -> StatementKind {
        StatementKind::Line { speaker: speaker.map(Into::into), text: self.text(text) }
    }

    /// A text with its translations.
    pub fn text(&mut self, written: &DialogText) -> Text {
        let mut text = Text::plain(written.key.as_str());
        if written.markup {
            let source = Source::new(self.source.name(), written.key.as_str());
            let mut report = Reporter::new(&source);
            text = Text { key: text.key, ..parse_text(source.text(), Syntax::Twee, &mut report) };
            self.diagnostics.extend(report.diagnostics);
        }
        for (tag, translation) in written.translations.iter().filter(|(_, it)| !it.is_empty()) {
            if let Err(error) = read_for(&text, translation, Some(&Built), &[], || true) {
                let help = "a translation may reorder or drop the text's values, but add none";
                self.error("translation", format!("in the `{tag}` of \"{written}\": {error}"), help);
            }
            match tag.parse::<Locale>() {
                Ok(locale) => text.tags_mut().translations.push((locale, translation.as_str().into())),
                Err(error) => self.error("translation", error.to_string(), format!("it is on \"{written}\"")),
            }
        }
        text
    }

    /// A condition.
    pub fn condition(&mut self, condition: &Condition) -> Expr {
        match condition {
            Condition::Has(item) => Expr::call("has", vec![Expr::literal(item.as_str())]),
            Condition::Flag(name) => variable(name).into(),
            Condition::Expr(written) => self.expression(written),
            Condition::Host { name, args } => {
                let mut values = Vec::new();
                for arg in args {
                    values.push(self.value(arg));
                }
                Expr::call(name, values)
            }
            Condition::Not(inner) => !self.condition(inner),
            Condition::All(parts) => self.chain(true, Operator::And, parts),
            Condition::Any(parts) => self.chain(false, Operator::Or, parts),
        }
    }

    /// Sets a variable, which is named with or without its `$`.
    pub fn set(&mut self, name: &str, value: &Value) -> StatementKind {
        StatementKind::set(variable(name), self.value(value))
    }

    /// Adds to a variable, which is named with or without its `$`.
    pub fn add(&mut self, name: &str, amount: f64) -> StatementKind {
        let value = self.value(&Value::Number(amount));
        StatementKind::Set(Box::new(Assignment {
            path: Vec::new(),
            variable: variable(name),
            operator: Some(Operator::Add),
            value,
        }))
    }

    /// Adds to what the player holds.
    pub fn give(item: &str, count: u32) -> StatementKind {
        StatementKind::Give(items(item, count))
    }

    /// Removes from what the player holds.
    pub fn take(item: &str, count: u32) -> StatementKind {
        StatementKind::Take(items(item, count))
    }

    /// Runs a dialog, and comes back when it closes.
    pub fn run_dialog(name: &str) -> StatementKind {
        StatementKind::Call(Target::new(Dialog::entry(name)))
    }

    /// An action. A jump goes to the story node of that name, at once.
    pub fn action(&mut self, action: &Action) -> StatementKind {
        match action {
            Action::Goto(node) => StatementKind::Goto(Target::new(node.as_str())),
            Action::End => StatementKind::Leave,
            Action::Set { name, value } => self.set(name, value),
            Action::Add { name, amount } => self.add(name, *amount),
            Action::Give { item, count } => Self::give(item, *count),
            Action::Take { item, count } => Self::take(item, *count),
            Action::RunDialog(name) => Self::run_dialog(name),
            Action::Host { name, args } => StatementKind::command(name, args),
        }
    }

    fn expression(&mut self, written: &str) -> Expr {
        let errors: Diagnostics = match written.parse() {
            Ok(expr) => return expr,
            Err(errors) => errors,
        };
        let source = Source::new(self.source.name(), written);
        for error in errors {
            self.diagnostics.push(Diagnostic { source: source.clone(), ..error });
        }
        ExprKind::Error.into()
    }

    fn value(&mut self, value: &Value) -> Expr {
        if value.as_number().is_some_and(|number| !number.is_finite()) {
            self.error("type", format!("{value} is not a number that a story can hold"), "use a finite one");
        }
        Expr::literal(value.clone())
    }

    fn chain(&mut self, when_empty: bool, operator: Operator, parts: &[Condition]) -> Expr {
        let mut rest = Vec::new();
        for part in parts {
            rest.push((operator, self.condition(part)));
        }
        ExprKind::Chain(Box::new(Expr::literal(when_empty)), rest).into()
    }
}

fn variable(name: &str) -> Variable {
    Variable::global(name.strip_prefix('$').unwrap_or(name))
}

fn items(item: &str, count: u32) -> Box<Items> {
    Box::new(Items { item: Expr::literal(item), count: Expr::literal(count) })
}
