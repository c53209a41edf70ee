//! `pick`, as hidden nodes: one for each storylet's condition, and one for each tag that tries them.

use ecow::{EcoString, eco_format};

use super::{
    Lowerer, Whole,
    build::{add_one, hidden_global, hidden_node, leave_with, only_if, passage, read, truth},
    survey::Survey,
    widgets::Callee,
};
use crate::{
    source::Span,
    story::{
        Candidate, Declarations, Expr, ExprKind, Node, Operator, Saliency, Statement, Story, VISITED,
        Variable,
    },
};

/// What `pick` calls when its tag is computed.
const PICK_ANY: &str = "pick by tag";

fn pick_name(tag: &str) -> EcoString {
    eco_format!("pick [{tag}]")
}

fn condition_name(storylet: &Node) -> EcoString {
    eco_format!("when {}", storylet.name)
}

/// How often a storylet has been included, in a story where that is no visit.
fn includes_of(storylet: &Node) -> Variable {
    hidden_global(format_args!("includes of {}", storylet.name))
}

pub(super) fn hidden_nodes(story: &Story, declarations: &Declarations, survey: &Survey<'_>) -> Vec<Node> {
    let mut nodes: Vec<_> = story.nodes.iter().filter_map(condition_node).collect();
    let mut by_tag = Vec::new();
    let wanted = Variable::local("tag");
    for &tag in &survey.picked_tags {
        let storylets =
            story.nodes.iter().filter(|node| node.storylet_tags().any(|own| own == tag)).collect();
        let body = choosing(storylets, declarations.saliency, story.includes_share_visit);
        nodes.push(hidden_node(&pick_name(tag), Vec::new(), body));
        let is_wanted = read(&wanted).then(Operator::Equal, Expr::literal(tag));
        by_tag.push(only_if(is_wanted, vec![leave_with(Expr::call(&pick_name(tag), Vec::new()))]));
    }
    if survey.computes_tag {
        by_tag.push(leave_with(Expr::literal("")));
        nodes.push(hidden_node(PICK_ANY, vec![wanted], by_tag));
    }
    nodes
}

/// The node that says whether a storylet's conditions hold. It is in the storylet's file, for the sake of errors.
fn condition_node(storylet: &Node) -> Option<Node> {
    let mut all =
        storylet.storylet_conditions().cloned().reduce(|all, next| all.then(Operator::And, next))?;
    all.walk_mut(&mut |term| {
        if term.visited_args().is_some_and(<[Expr]>::is_empty) {
            *term = visits_of(storylet).at(term.span);
        }
    });
    let body = vec![Statement { span: all.span, ..leave_with(truth(all)) }];
    let node = hidden_node(&condition_name(storylet), Vec::new(), body);
    Some(Node { source: storylet.source.clone(), language: storylet.language, span: storylet.span, ..node })
}

fn visits_of(storylet: &Node) -> Expr {
    Expr::call(VISITED, vec![Expr::literal(storylet.name.clone())])
}

/// How many parts a storylet's conditions have between their `and`s and `or`s.
fn complexity(storylet: &Node) -> usize {
    let mut parts = 0;
    for condition in storylet.storylet_conditions() {
        parts += 1;
        condition.walk(&mut |term| {
            if let ExprKind::Chain(_, rest) = &term.kind {
                parts += rest.iter().filter(|(operator, _)| operator.is_logical()).count();
            }
        });
    }
    parts
}

/// The statements that leave with the name of the best of some storylets.
fn choosing(storylets: Vec<&Node>, saliency: Saliency, counts_includes: bool) -> Vec<Statement> {
    let mut candidates = Vec::with_capacity(storylets.len());
    for storylet in storylets {
        let has_condition = storylet.storylet_conditions().next().is_some();
        let mut plays = visits_of(storylet);
        if counts_includes {
            plays = plays.then(Operator::Add, read(&includes_of(storylet)));
        }
        candidates.push(Candidate {
            name: storylet.name.clone(),
            span: Span::default(),
            condition: has_condition.then(|| Expr::call(&condition_name(storylet), Vec::new())),
            complexity: complexity(storylet) as u32,
            plays,
            body: vec![leave_with(Expr::literal(storylet.name.clone()))],
        });
    }
    let mut body = saliency.choose(candidates);
    body.push(leave_with(Expr::literal("")));
    body
}

impl Whole<'_> {
    pub(super) fn counts_includes_of(self, node: &Node) -> bool {
        self.declarations.saliency.counts_plays()
            && self.story.includes_share_visit
            && node.storylet_tags().any(|tag| self.survey.picked_tags.contains(tag))
    }
}

impl Lowerer<'_> {
    pub(super) fn count_include(&mut self, out: &mut Vec<Statement>) {
        if self.whole.counts_includes_of(self.node) {
            let is_included = passage().then(Operator::NotEqual, Expr::literal(self.node.name.clone()));
            self.emit(only_if(is_included, vec![add_one(&includes_of(self.node))]), out);
        }
    }

    /// Calls the node that picks a storylet, and returns what gives its result.
    pub(super) fn pick(&mut self, mut args: Vec<Expr>, span: Span, out: &mut Vec<Statement>) -> Expr {
        let [tag] = args.as_slice() else {
            self.error("arguments", span, "`pick` takes one tag", "write, for example, `pick(\"chat\")`");
            return ExprKind::Error.into();
        };
        let name = tag.word().map_or_else(|| PICK_ANY.into(), pick_name);
        let Callee::Widget(widget) = self.whole.widgets.callee(&name) else {
            self.unknown_tag(tag);
            return ExprKind::Error.into();
        };
        args.retain(|tag| tag.word().is_none());
        self.call_for_value(widget, args, span, out)
    }

    fn unknown_tag(&mut self, tag: &Expr) {
        let name = tag.word().unwrap_or_default();
        let tags = self.whole.story.nodes.iter().flat_map(Node::storylet_tags);
        let help = match self.whole.suggester.nearest(name, tags) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("tag each passage that can be picked, as in `:: Name [{name}]`"),
        };
        self.error("unknown-tag", tag.span, format!("no passage has the tag `{name}`"), help);
    }
}
