//! Lowers what is declared for the whole story: a node for each file, which gives its variables their first values.

use dialog_core::{
    Span, Story, Type,
    story::{Expr, FlagList, HostFunction, Located, NodeKind, Statement, Variable},
};
use ecow::eco_format;

use super::{Lowerer, build::set, exprs::is_plain, variables::flags};
use crate::{
    names::Global,
    syntax::{self, Declaration, ExprKind, FlowKind, Item, ListItem, Logic, Part, walk_items},
};

impl<'s> Lowerer<'_, 's> {
    pub(super) fn add_declarations(&mut self, story: &mut Story) {
        for (top, file) in self.names.files.iter().enumerate() {
            self.flow = top;
            let mut body = self.temporaries_of_top();
            for declaration in &file.declarations {
                self.declaration(declaration, story, &mut body);
            }
            if !body.is_empty() {
                story.nodes.push(self.node(&format!("{} variables", self.info().name), NodeKind::Init, body));
            }
        }
        self.flow = 0;
    }

    /// Adds the nodes that lowering has found a need for, and one that gives its hidden variables their first values.
    pub(super) fn add_hidden_nodes(&mut self, story: &mut Story) {
        self.add_reference_nodes();
        let mut first_values = self.add_turn_nodes();
        first_values.extend(self.empty_cells());
        let prints = |(flow, info): (usize, &crate::names::FlowInfo<'_>)| {
            info.kind == FlowKind::Function && self.survey.outputs[flow].prints
        };
        if self.names.flows.iter().enumerate().any(prints) {
            first_values.push(Self::empty_capture());
        }
        if !first_values.is_empty() {
            story.nodes.push(self.node("#hidden variables", NodeKind::Init, first_values));
        }
        story.nodes.append(&mut self.added.nodes);
    }

    /// Those are story-wide, and hold 0 until they are set.
    fn temporaries_of_top(&self) -> Vec<Statement> {
        let mut out = Vec::new();
        walk_items(self.info().body, &mut |part| {
            if let Part::Item(Item::Logic { logic, .. }) = part
                && let Logic::Assign { name, is_new: true, .. } = **logic
            {
                out.push(set(&Variable::global(name), Expr::literal(0), Span::default()));
            }
        });
        out
    }

    fn declaration(&mut self, declaration: &'s Declaration<'s>, story: &mut Story, out: &mut Vec<Statement>) {
        match declaration {
            Declaration::Variable { name, value } => {
                if self.check_first_value(value) {
                    let value = self.expr(value, out);
                    out.push(set(&self.variable(name), value, self.span(name)));
                }
            }
            Declaration::Constant { value, .. } => {
                if self.check_first_value(value) {
                    self.expr(value, &mut Vec::new());
                }
            }
            Declaration::List { name, items } => {
                let set_items =
                    items.iter().filter(|item| item.is_set).map(|item| eco_format!("{name}.{}", item.name));
                let value = flags(std::iter::once((*name).into()).chain(set_items));
                out.push(set(&self.variable(name), value, self.span(name)));
                story.flag_lists.push(self.flag_list(name, items));
            }
            Declaration::External { name, .. } => {
                story.functions.push(HostFunction {
                    name: (*name).into(),
                    returns: Type::Any,
                    is_optional: self.names.function(name).is_some(),
                });
            }
        }
    }

    /// Says whether an expression can be a first value, and reports it if not.
    fn check_first_value(&mut self, value: &syntax::Expr<'s>) -> bool {
        let is_variable = |name: &str| matches!(self.names.globals.get(name), Some(Global::Variable));
        let reads_variable = matches!(value.kind, ExprKind::Name(path) if is_variable(path.0));
        if !is_constant(value) || reads_variable {
            let help =
                "write a number, a string, a constant, a list or a `-> target`; set any other value with `~`";
            self.error("syntax", value.written, "a first value cannot be worked out from others", help);
        }
        is_constant(value) && !reads_variable
    }

    fn flag_list(&mut self, name: &'s str, items: &[ListItem<'s>]) -> FlagList {
        let mut seen = foldhash::HashSet::default();
        for item in items.iter().filter(|item| !seen.insert(item.name)) {
            self.error(
                "duplicate-variable",
                item.name,
                format!("`{name}` has `{}` twice", item.name),
                "remove one",
            );
        }
        FlagList {
            name: Located {
                text: name.into(),
                source: self.info().script.source.clone(),
                span: self.span(name),
            },
            flags: items.iter().map(|item| (item.name.into(), item.number)).collect(),
            is_shown: self.survey.shows_lists,
        }
    }
}

/// Whether an expression is one value, with nothing to call or add up.
pub(super) fn is_constant(value: &syntax::Expr<'_>) -> bool {
    match &value.kind {
        ExprKind::Whole(_) | ExprKind::Float(_) | ExprKind::Bool(_) => true,
        ExprKind::Name(_) | ExprKind::List(_) | ExprKind::Target(_) => true,
        ExprKind::String(pieces) => is_plain(pieces),
        ExprKind::Not(inner) | ExprKind::Negate(inner) => is_constant(inner),
        ExprKind::Call(..) | ExprKind::Chain(..) => false,
    }
}
