//! Lowers the functions that ask about a node.

use dialog_core::{
    Span, Story,
    program::Function,
    story::{Expr, Node, NodeKind, Operator, Parameters, Statement, StatementKind, VISITED, Variable},
};
use ecow::{EcoString, eco_format};

use super::{Lowerer, functions::one_if};
use crate::{
    mistake::Mistake,
    places::is_within,
    syntax::{self, ExprKind},
    texts::Meanings,
};

/// The hidden functions that take the name of any node.
const VISITS_BY_NAME: &str = "#visited_count";
const CONTENT_BY_NAME: &str = "#has_any_content";

/// The hidden function that says whether one group has anything to play.
fn content_of(group: &str) -> EcoString {
    eco_format!("{CONTENT_BY_NAME} {group}")
}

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
        let is_group = places.groups.contains_key(name.as_str());
        let is_elsewhere = self.node.as_ref().is_some_and(|own| !is_within(own, name));
        if is_elsewhere && !facts.can_wait() {
            return entries(name);
        }
        let args = vec![Expr::literal(name.clone()), Expr::literal(is_group)];
        let under_way = Expr::builtin(Function::OpenVisits, args);
        entries(name)
            .then(Operator::Subtract, if places.may_recurse(name) { under_way } else { one_if(under_way) })
    }

    pub(super) fn has_any_content(&mut self, node: &syntax::Expr<'_>) -> Expr {
        let ExprKind::Text(name) = &node.kind else {
            self.computes_content = true;
            return Expr::call(CONTENT_BY_NAME, vec![self.raw(node)]);
        };
        self.warn_if_unknown(name, node.written);
        self.has_content(name)
    }

    fn has_content(&mut self, name: &str) -> Expr {
        let places = self.whole.places;
        if !places.groups.contains_key(name) {
            return Expr::literal(places.facts(name).is_some());
        }
        self.asks_for_content = true;
        Expr::call(&content_of(name), Vec::new())
    }

    fn warn_if_unknown(&mut self, name: &str, written: &str) {
        let places = self.whole.places;
        if places.facts(name).is_some() || !self.unknown_names.insert(written.as_ptr()) {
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

    /// Adds those that the story has used. Each may use those after it.
    pub(super) fn add_hidden_functions(&mut self, story: &mut Story) {
        let places = self.whole.places;
        self.begin_node(self.source, None);
        if self.computes_content {
            let answers = places.names.iter().map(|name| (name, self.has_content(name))).collect();
            story.nodes.push(self.function_of_name(CONTENT_BY_NAME, answers, Expr::literal(false)));
        }
        if self.asks_for_content {
            for name in &places.names {
                let Some(members) = places.groups.get(name.as_str()) else { continue };
                let answer = self.has_available_member(members).unwrap_or_else(|| Expr::literal(true));
                story.nodes.push(self.hidden_function(&content_of(name), vec![leave_with(answer)]));
            }
        }
        if self.computes_visits {
            let answers = places.names.iter().map(|name| (name, self.finished_visits(name))).collect();
            story.nodes.push(self.function_of_name(VISITS_BY_NAME, answers, Expr::literal(0)));
        }
    }

    /// A hidden function that takes a name, and gives the answer that goes with it.
    fn function_of_name(&self, function: &str, answers: Vec<(&EcoString, Expr)>, otherwise: Expr) -> Node {
        let parameter = Variable::local("name");
        let mut body = Vec::new();
        for (name, answer) in answers {
            let is_asked = Expr::from(parameter.clone()).then(Operator::Equal, Expr::literal(name.clone()));
            body.push(StatementKind::only_if(is_asked, vec![leave_with(answer)]).into());
        }
        body.push(leave_with(otherwise));
        Node { parameters: Parameters::Named(vec![parameter]), ..self.hidden_function(function, body) }
    }

    fn hidden_function(&self, name: &str, body: Vec<Statement>) -> Node {
        self.node(&Node::widget_name(name), NodeKind::Hidden, Span::default(), body)
    }
}

fn leave_with(value: Expr) -> Statement {
    StatementKind::LeaveWith { value: Box::new(value) }.into()
}
