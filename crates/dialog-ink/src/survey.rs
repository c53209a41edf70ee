//! One walk through the story, to find what has to be known before any of it is lowered.

use foldhash::HashSet;

use crate::{
    names::{FlowId, Global, Names, Place},
    syntax::{Declaration, Expr, ExprKind, FlowKind, Item, Logic, Part, PieceKind, walk_items},
};

/// What a call of a function can add to the text around it, the functions that it calls included.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Output {
    /// Whether it can add anything.
    pub prints: bool,
    pub has_tags: bool,
    pub has_glue: bool,
}

impl Output {
    fn add(&mut self, other: Self) {
        self.prints |= other.prints;
        self.has_tags |= other.has_tags;
        self.has_glue |= other.has_glue;
    }
}

#[derive(Default)]
pub(crate) struct Survey<'s> {
    /// By flow.
    pub outputs: Vec<Output>,
    /// By flow: whether it ever returns a value.
    pub gives_value: Vec<bool>,
    /// The places that are used as values, and so that a variable can hold.
    pub targets: Vec<Place<'s>>,
    /// The labels that are diverted to, by their own names.
    pub entered_labels: HashSet<&'s str>,
    pub counts_turns: bool,
    /// Whether a line shows something that may be a list.
    pub shows_lists: bool,
}

impl<'s> Survey<'s> {
    pub(crate) fn new(names: &Names<'s>) -> Self {
        let count = names.flows.len();
        let mut survey = Self {
            outputs: vec![Output::default(); count],
            gives_value: vec![false; count],
            ..Self::default()
        };
        for (top, file) in names.files.iter().enumerate() {
            for declaration in &file.declarations {
                if let Declaration::Variable { value, .. } | Declaration::Constant { value, .. } = declaration
                {
                    survey.note(names, top, Part::Expr(value));
                }
            }
        }
        for (flow, info) in names.flows.iter().enumerate() {
            walk_items(info.body, &mut |part| survey.note(names, flow, part));
        }
        let mut seen = HashSet::default();
        survey.targets.retain(|&place| seen.insert(place));
        survey.add_outputs_of_calls(names);
        survey
    }

    fn note(&mut self, names: &Names<'s>, flow: FlowId, part: Part<'_, 's>) {
        let output = &mut self.outputs[flow];
        match part {
            Part::Item(Item::Words(_) | Item::Line { .. }) => output.prints |= shows_something(part),
            Part::Item(Item::Logic { logic, .. }) => {
                self.gives_value[flow] |= matches!(**logic, Logic::Return(Some(_)))
            }
            Part::Piece(piece) => match &piece.kind {
                PieceKind::Tag(_) => output.has_tags = true,
                PieceKind::Glue => output.has_glue = true,
                PieceKind::Divert(divert) => {
                    self.entered_labels.extend(divert.target.and_then(|it| it.names().last()))
                }
                PieceKind::Value(value) => self.shows_lists |= may_be_list(names, flow, value),
                PieceKind::Words
                | PieceKind::Space
                | PieceKind::Conditional(_)
                | PieceKind::Alternatives(_) => {}
            },
            Part::Expr(Expr { kind: ExprKind::Target(path), .. }) => {
                self.targets.extend(names.place(flow, *path));
                self.entered_labels.extend(path.names().last());
            }
            Part::Expr(Expr { kind: ExprKind::Call("TURNS" | "TURNS_SINCE", _), .. }) => {
                self.counts_turns = true
            }
            Part::Item(_) | Part::Expr(_) => {}
        }
    }

    fn add_outputs_of_calls(&mut self, names: &Names<'s>) {
        let mut callers = vec![Vec::new(); names.flows.len()];
        let mut pending = Vec::new();
        for (flow, info) in names.flows.iter().enumerate().filter(|(_, it)| it.kind == FlowKind::Function) {
            pending.push(flow);
            walk_items(info.body, &mut |part| {
                for callee in self.callees(names, flow, part) {
                    callers[callee].push(flow);
                }
            });
        }
        while let Some(callee) = pending.pop() {
            let output = self.outputs[callee];
            for &caller in &callers[callee] {
                let before = self.outputs[caller];
                self.outputs[caller].add(output);
                if self.outputs[caller] != before {
                    pending.push(caller);
                }
            }
        }
    }

    /// The functions that a part of a flow may itself call.
    fn callees(&self, names: &Names<'s>, flow: FlowId, part: Part<'_, 's>) -> Vec<FlowId> {
        let Part::Expr(Expr { kind: ExprKind::Call(name, _), .. }) = part else { return Vec::new() };
        if !names.is_variable(flow, name) {
            return names.function(name).into_iter().collect();
        }
        let functions = self.targets.iter().map(|place| place.flow);
        functions.filter(|&it| names.flows[it].kind == FlowKind::Function).collect()
    }

    /// What working out an expression can add to the text around it.
    pub(crate) fn output_of(&self, names: &Names<'s>, flow: FlowId, expr: &Expr<'s>) -> Output {
        let mut output = Output::default();
        Part::Expr(expr).walk(&mut |part| {
            for callee in self.callees(names, flow, part) {
                output.add(self.outputs[callee]);
            }
        });
        output
    }
}

/// Whether a line itself shows anything. The lines of its blocks are asked in their turn.
fn shows_something(line: Part<'_, '_>) -> bool {
    let Part::Item(Item::Line { pieces, .. }) = line else { return true };
    let is_block = |written: &str| written.contains('\n');
    pieces.len() > 1 || pieces.iter().any(|piece| !is_block(piece.written))
}

fn may_be_list(names: &Names<'_>, flow: FlowId, value: &Expr<'_>) -> bool {
    let is_list = |name: &str| matches!(names.globals.get(name), Some(Global::List));
    match &value.kind {
        ExprKind::Call("LIST_COUNT" | "LIST_VALUE", _) => false,
        ExprKind::Call(name, _) => name.starts_with("LIST_") || is_list(name),
        ExprKind::Name(path) => {
            path.names().any(|name| names.is_variable(flow, name) || names.lists_with.contains_key(name))
        }
        ExprKind::Chain(first, _) => may_be_list(names, flow, first),
        ExprKind::List(_) => true,
        ExprKind::Whole(_) | ExprKind::Float(_) | ExprKind::Bool(_) | ExprKind::String(_) => false,
        ExprKind::Target(_) | ExprKind::Not(_) | ExprKind::Negate(_) => false,
    }
}
