//! Lowers the functions that ask about a node.

use dialog_core::{
    Span, Story,
    program::Function,
    story::{Expr, Node, NodeKind, Operator, Parameters, Statement, StatementKind, VISITED, Variable},
};
use ecow::EcoString;

use super::{Lowerer, functions::one_if};
use crate::{
    mistake::Mistake,
    syntax::{self, ExprKind},
    texts::Meanings,
};

/// The hidden functions that take the name of any node.
const VISITS_BY_NAME: &str = "#visited_count";
const CONTENT_BY_NAME: &str = "#has_any_content";

/// How often play has entered a node or passed a label.
pub(super) fn entries(name: &EcoString) -> Expr {
    Expr::call(VISITED, vec![Expr::literal(name.clone())])
}

impl Lowerer<'_, '_> {
    pub(super) fn visit_count(&mut self, node: &syntax::Expr<'_>) -> Expr {
        let ExprKind::Text(name) = &node.kind else {
            self.computes_visits = true;
            return Expr::call(VISITS_BY_NAME, vec![self.raw(node)]);
        };
        self.warn_if_unknown(name, node.written);
        self.finished_visits(name)
    }

    /// Yarn counts a visit when play leaves the node, and the engine when it enters. So those that are under way
    /// are taken off, in the way that says most to the play-tester.
    fn finished_visits(&self, name: &EcoString) -> Expr {
        let places = self.whole.places;
        let Some(facts) = places.facts(name).filter(|facts| !facts.is_untracked) else {
            return Expr::literal(0);
        };
        let members = places.groups.get(name.as_str()).into_iter().flatten().map(|&it| &places.all[it].name);
        let nodes: Vec<_> = std::iter::once(name).chain(members).collect();
        if !facts.can_wait() && self.node.as_ref().is_some_and(|own| !nodes.contains(&own)) {
            return entries(name);
        }
        let under_way =
            Expr::builtin(Function::OpenVisits, nodes.into_iter().cloned().map(Expr::literal).collect());
        entries(name)
            .then(Operator::Subtract, if places.may_recurse(name) { under_way } else { one_if(under_way) })
    }

    pub(super) fn has_any_content(&mut self, node: &syntax::Expr<'_>) -> Expr {
        let places = self.whole.places;
        if let ExprKind::Text(name) = &node.kind
            && !places.groups.contains_key(name.as_str())
        {
            self.warn_if_unknown(name, node.written);
            return Expr::literal(places.facts(name).is_some());
        }
        self.asks_for_content = true;
        Expr::call(CONTENT_BY_NAME, vec![self.raw(node)])
    }

    fn warn_if_unknown(&mut self, name: &str, written: &str) {
        let places = self.whole.places;
        if places.facts(name).is_some() {
            return;
        }
        let help = match self.suggester.nearest(name, places.names.iter().map(EcoString::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "write the title of a node".into(),
        };
        self.warn(
            "unknown-destination",
            Mistake::new(written, format!("there is no node named `{name}`"), help),
        );
    }

    /// Adds those that the story has used. The first may use the second.
    pub(super) fn add_hidden_functions(&mut self, story: &mut Story) {
        let places = self.whole.places;
        self.begin_node(self.source, None);
        if self.asks_for_content {
            let mut answers = Vec::new();
            for name in &places.names {
                let members = places.groups.get(name.as_str());
                let answer = members.and_then(|members| self.has_available_member(members));
                answers.push((name, answer.unwrap_or_else(|| Expr::literal(true))));
            }
            story.nodes.push(self.function_of_name(CONTENT_BY_NAME, answers, Expr::literal(false)));
        }
        if self.computes_visits {
            let answers = places.names.iter().map(|name| (name, self.finished_visits(name))).collect();
            story.nodes.push(self.function_of_name(VISITS_BY_NAME, answers, Expr::literal(0)));
        }
    }

    /// A hidden function that takes a name, and gives the answer that goes with it.
    fn function_of_name(&self, function: &str, answers: Vec<(&EcoString, Expr)>, otherwise: Expr) -> Node {
        let parameter = Variable::local("name");
        let leave_with = |value| Statement::from(StatementKind::LeaveWith { value: Box::new(value) });
        let mut body = Vec::new();
        for (name, answer) in answers {
            let is_asked = Expr::from(parameter.clone()).then(Operator::Equal, Expr::literal(name.clone()));
            body.push(StatementKind::only_if(is_asked, vec![leave_with(answer)]).into());
        }
        body.push(leave_with(otherwise));
        let node = self.node(&Node::widget_name(function), NodeKind::Hidden, Span::default(), body);
        Node { parameters: Parameters::Named(vec![parameter]), ..node }
    }
}
