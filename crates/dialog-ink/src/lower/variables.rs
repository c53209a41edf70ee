//! Reads and sets what a name stands for: a variable, a constant, an item of a list, or a count of visits.

use dialog_core::{
    program::{FlagFunction, Function},
    story::{Expr, ExprKind, Statement, Variable},
};
use ecow::{EcoString, eco_format};

use super::{
    Lowerer,
    build::{read, set, visits},
};
use crate::{names::Global, syntax::Path};

/// How many constants may stand for one another in turn.
const LONGEST_CHAIN: usize = 16;

impl<'s> Lowerer<'_, 's> {
    pub(super) fn name(&mut self, path: Path<'s>, out: &mut Vec<Statement>) -> Expr {
        if let Some(name) = path.single() {
            match (self.info().locals.get(name), self.names.globals.get(name)) {
                (Some(true), _) => return self.read_reference(name, out),
                (None, Some(Global::Constant(value))) => return self.constant(name, value, out),
                (Some(false), _) | (None, Some(_)) => return read(&self.variable(name)),
                (None, None) => {}
            }
        }
        if let Some(item) = self.list_item(path) {
            return flags([item]);
        }
        if let Some(place) = self.names.place(self.flow, path) {
            let mut count = visits(&self.names.full_name(place));
            if let ExprKind::Call(_, args) = &mut count.kind {
                args[0].span = self.span(path.0);
            }
            return count;
        }
        self.unknown_name(path.0);
        ExprKind::Error.into()
    }

    /// The variable that a name is known to stand for.
    pub(super) fn variable(&self, name: &'s str) -> Variable {
        Variable { name: name.into(), local: self.info().locals.contains_key(name), span: self.span(name) }
    }

    pub(super) fn assign(&mut self, name: &'s str, value: Expr, written: &str, out: &mut Vec<Statement>) {
        match (self.info().locals.get(name), self.names.globals.get(name)) {
            (Some(true), _) => self.write_reference(name, value, out),
            (None, Some(Global::Constant(_))) => {
                self.error(
                    "type",
                    name,
                    format!("`{name}` is a constant"),
                    "to change it, declare it with `VAR`",
                );
            }
            (Some(false), _) | (None, Some(_)) => {
                out.push(set(&self.variable(name), value, self.span(written)))
            }
            (None, None) => self.unknown_name(name),
        }
    }

    fn constant(&mut self, name: &'s str, value: &crate::syntax::Expr<'s>, out: &mut Vec<Statement>) -> Expr {
        if self.uses_of_constants.len() >= LONGEST_CHAIN {
            self.error(
                "syntax",
                name,
                format!("`{name}` stands for itself, or for more than {LONGEST_CHAIN} constants in turn"),
                "give it a value",
            );
            return ExprKind::Error.into();
        }
        // A constant that is more than a value has been reported where it is declared.
        if !super::declarations::is_constant(value) {
            return ExprKind::Error.into();
        }
        self.uses_of_constants.push(self.span(name));
        let flow = std::mem::take(&mut self.flow);
        let mut diagnostics = std::mem::take(self.diagnostics);
        let lowered = self.expr(value, out);
        // So has anything else that is wrong with it.
        std::mem::swap(self.diagnostics, &mut diagnostics);
        self.flow = flow;
        self.uses_of_constants.pop();
        if lowered.kind == ExprKind::Error && self.uses_of_constants.is_empty() {
            self.error(
                "syntax",
                name,
                format!("the constant `{name}` has no value"),
                "give it a number, a string or a target",
            );
        }
        lowered
    }

    /// `(a, b)`. One name in brackets may also be any other value.
    pub(super) fn list(&mut self, items: &[Path<'s>], out: &mut Vec<Statement>) -> Expr {
        if let [only] = *items {
            return self.name(only, out);
        }
        let mut names = Vec::new();
        for &item in items {
            let Some(name) = self.list_item(item) else {
                let otherwise =
                    "a list in brackets holds only items of a `LIST`; add any other value with `+`".into();
                let help = self.suggestion(item.0, self.names.lists_with.keys().copied(), otherwise);
                self.error("unknown-variable", item.0, format!("no list has an item `{}`", item.0), help);
                continue;
            };
            names.push(name);
        }
        flags(names)
    }

    /// `List.item`, if a path names one.
    fn list_item(&mut self, path: Path<'s>) -> Option<EcoString> {
        let names: Vec<_> = path.names().collect();
        let (&item, list) = names.split_last()?;
        let lists = self.names.lists_with.get(item)?;
        match (list, lists.as_slice()) {
            ([list], _) => lists.contains(list).then(|| eco_format!("{list}.{item}")),
            ([], [only]) => Some(eco_format!("{only}.{item}")),
            ([], [first, second, ..]) => {
                let message = format!("`{item}` is an item of both `{first}` and `{second}`");
                self.error(
                    "unknown-variable",
                    path.0,
                    message,
                    format!("write `{first}.{item}` or `{second}.{item}`"),
                );
                Some(eco_format!("{first}.{item}"))
            }
            _ => None,
        }
    }

    pub(super) fn unknown_name(&mut self, name: &str) {
        let places = self.names.spellings(self.flow);
        let variables =
            self.info().locals.keys().chain(self.names.globals.keys()).chain(self.names.lists_with.keys());
        let known = variables.copied().chain(places.iter().map(EcoString::as_str));
        let help = match self.names.flows.iter().find(|flow| flow.locals.contains_key(name)) {
            Some(flow) => format!(
                "`{}` has one of its own, which no other knot or stitch can see; use a `VAR`",
                flow.name
            ),
            None if let Some(whole) = places.iter().filter(|it| it.ends_with(&format!(".{name}"))).min() => {
                format!("from here, write `{whole}`")
            }
            None => self.suggestion(name, known, format!("declare it, as in `VAR {name} = 0`")),
        };
        self.error("unknown-variable", name, format!("no variable, knot or label is named `{name}`"), help);
    }
}

/// The flags of these names.
pub(super) fn flags(names: impl IntoIterator<Item = EcoString>) -> Expr {
    Expr::builtin(Function::Flags(FlagFunction::Named), names.into_iter().map(Expr::literal).collect())
}
