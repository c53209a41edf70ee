//! Lowers what holds for the whole story: the first values of variables, smart variables, and the game's functions.

use dialog_core::{
    Span, Story, Type,
    story::{Expr, ExprKind, HostFunction, Node, NodeKind, StatementKind},
};

use super::Lowerer;
use crate::{syntax::Declaration, types::Kind};

impl<'s> Lowerer<'_, 's> {
    pub(super) fn add_declarations(&mut self, story: &mut Story) {
        for (position, file) in self.whole.files.iter().enumerate() {
            self.begin_node(file.source, None);
            let mut first_values = Vec::new();
            for declaration in &file.declarations {
                if declaration.value.is_constant() {
                    first_values.push((self.variable(declaration.variable), self.expr(&declaration.value)));
                } else {
                    story.nodes.push(self.smart_function(declaration));
                }
            }
            for &(variable, kind) in &self.whole.types.implicit[position] {
                first_values.push((self.variable(variable), self.blank(kind)));
            }
            if first_values.is_empty() {
                continue;
            }
            let mut body = Vec::with_capacity(first_values.len());
            for (variable, value) in first_values {
                let span = variable.span;
                body.push(StatementKind::set(variable, value).at(span));
            }
            let name = format!("#Yarn variables {}", position + 1);
            story.nodes.push(self.node(&name, NodeKind::Init, Span::default(), body));
        }
        self.add_host_functions(story);
    }

    /// What a variable that nothing declares holds until it is set.
    fn blank(&self, kind: Kind) -> Expr {
        let Kind::Enum(position) = kind else { return Expr::literal(self.raw_type(kind).blank()) };
        let enumeration = &self.whole.types.enums.all[position];
        let first = enumeration.cases.first().and_then(|case| enumeration.values.get(case));
        first.cloned().map_or(ExprKind::Error, ExprKind::Literal).into()
    }

    /// Scripts read a smart variable by its expression. This is for the game, which calls it as `$name`.
    fn smart_function(&mut self, declaration: &Declaration<'s>) -> Node {
        let variable = declaration.variable;
        let span = self.span(variable.0);
        let meaning = self.whole.types.smart.get(variable.name()).copied().flatten();
        let value =
            meaning.map_or(ExprKind::Error.into(), |meaning| self.as_if_at(span, |this| this.expr(meaning)));
        let body = vec![StatementKind::LeaveWith { value: Box::new(value) }.at(span)];
        self.node(&Node::widget_name(variable.0), NodeKind::Hidden, span, body)
    }

    /// A function is the game's, unless another language has a widget of its name.
    fn add_host_functions(&self, story: &mut Story) {
        let nodes = self.whole.others.iter().flat_map(|other| &other.nodes);
        let widgets: foldhash::HashSet<_> = nodes.filter_map(Node::as_widget).collect();
        for (&name, &gives) in self.whole.types.functions.iter().filter(|(name, _)| !widgets.contains(*name))
        {
            let returns = gives.map_or(Type::Any, |kind| self.raw_type(kind));
            story.functions.push(HostFunction { name: name.into(), returns, is_optional: false });
        }
        story.functions.sort_by(|one, other| one.name.cmp(&other.name));
    }

    fn raw_type(&self, kind: Kind) -> Type {
        match kind {
            Kind::Bool => Type::Bool,
            Kind::Number => Type::Number,
            Kind::Text => Type::Text,
            Kind::Enum(position) => self.raw_type(self.whole.types.enums.all[position].raw_kind),
        }
    }
}
