//! Finds each name of a place or a variable, for an editor.

use dialog_core::story::{Meaning, WrittenName};

use crate::{
    names::{FlowId, Global, Names, Place},
    script::Script,
    syntax::{Declaration, ExprKind, FlowKind, Item, Logic, Part, Path, PieceKind, walk_items},
};

pub(crate) fn written_names<'s>(scripts: &'s [Script<'s>], names: &Names<'s>) -> Vec<WrittenName> {
    let mut finder = Finder { scripts, names, flow: 0, found: Vec::new() };
    // The top of each file is the flow at its position.
    for (flow, file) in names.files.iter().enumerate() {
        finder.flow = flow;
        for declaration in &file.declarations {
            finder.declaration(declaration);
        }
    }
    for (flow, info) in names.flows.iter().enumerate() {
        finder.flow = flow;
        if info.kind != FlowKind::Top {
            finder.add(info.written, Meaning::Place(info.name.clone()), true);
        }
        for parameter in info.parameters {
            finder.variable(parameter.name, true);
        }
        walk_items(info.body, &mut |part| finder.part(part));
    }
    finder.found
}

struct Finder<'a, 's> {
    scripts: &'s [Script<'s>],
    names: &'a Names<'s>,
    flow: FlowId,
    found: Vec<WrittenName>,
}

impl<'s> Finder<'_, 's> {
    fn declaration(&mut self, declaration: &Declaration<'s>) {
        match declaration {
            Declaration::Variable { name, value } => {
                self.variable(name, true);
                Part::Expr(value).walk(&mut |part| self.part(part));
            }
            Declaration::Constant { value, .. } => Part::Expr(value).walk(&mut |part| self.part(part)),
            Declaration::External { name, .. } => self.place(Path(name)),
            Declaration::List { .. } => {}
        }
    }

    fn part(&mut self, part: Part<'_, 's>) {
        match part {
            Part::Item(Item::Choice(choice)) => self.label(choice.label),
            Part::Item(Item::Gather { label, .. }) => self.label(*label),
            Part::Item(Item::Logic { logic, .. }) => {
                if let Logic::Assign { name, is_new, .. } = **logic {
                    self.variable(name, is_new);
                }
            }
            Part::Item(Item::Words(_) | Item::Line { .. } | Item::Include { .. }) => {}
            Part::Piece(piece) => {
                if let PieceKind::Divert(divert) = &piece.kind
                    && let Some(path) = divert.target
                {
                    self.variable_or_place(path);
                }
            }
            Part::Expr(expr) => {
                if let ExprKind::Name(path) = expr.kind {
                    self.variable_or_place(path);
                } else if let ExprKind::Call(name, _) = expr.kind {
                    self.variable_or_place(Path(name));
                } else if let ExprKind::Target(path) = expr.kind {
                    self.place(path);
                }
            }
        }
    }

    fn label(&mut self, label: Option<&'s str>) {
        if let Some(name) = label {
            self.add(name, Meaning::Place(self.names.full_name(Place { flow: self.flow, label })), true);
        }
    }

    fn variable_or_place(&mut self, path: Path<'s>) {
        if self.names.is_variable(self.flow, path.0) {
            self.variable(path.0, false);
        } else {
            self.place(path);
        }
    }

    fn variable(&mut self, name: &'s str, is_definition: bool) {
        let info = &self.names.flows[self.flow];
        if info.locals.contains_key(name) {
            self.add(name, Meaning::Local(info.name.clone()), is_definition);
        } else if let Some(Global::Variable) = self.names.globals.get(name) {
            self.add(name, Meaning::Variable, is_definition);
        }
    }

    /// Each name in a path stands for the place that the path has come to by then.
    fn place(&mut self, path: Path<'s>) {
        let mut end = 0;
        for name in path.0.split('.') {
            end += name.len();
            if let Some(place) = self.names.place(self.flow, Path(&path.0[..end])) {
                self.add(name.trim(), Meaning::Place(self.names.full_name(place)), false);
            }
            end += ".".len();
        }
    }

    fn add(&mut self, name: &str, meaning: Meaning, is_definition: bool) {
        let own = self.names.flows[self.flow].script;
        if let Some(script) = self.scripts.iter().position(|script| std::ptr::eq(script, own)) {
            self.found.push(WrittenName { script, span: own.span(name), meaning, is_definition });
        }
    }
}
