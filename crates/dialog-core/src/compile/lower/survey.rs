//! One walk through the story, to find what has to be lowered.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::widgets::{Callee, Widgets};
use crate::{
    program::Builtin,
    source::Span,
    story::{Expr, ExprKind, Label, Node, NodeKind, Statement, StatementKind, Story, Way},
};

#[derive(Default)]
pub(super) struct Survey<'a> {
    /// By node: whether all its statements have ops.
    pub is_plain: Vec<bool>,
    /// The statements that [`may_store`], each with the position of its node. A large story is slow to walk twice.
    pub stores: Vec<(usize, &'a Statement)>,
    /// In the order in which they run.
    pub headers: Vec<&'a Node>,
    pub footers: Vec<&'a Node>,
    /// The tags that `pick` can be given.
    pub picked_tags: BTreeSet<&'a str>,
    /// Whether it is given one that is computed.
    pub computes_tag: bool,
    pub computes_names: bool,
    /// Each label, with its node and its place.
    pub labels: Vec<(&'a Node, &'a Label, Span)>,
    pub has_history: bool,
    /// The names of the nodes that have a step back in them.
    pub going_back: HashSet<&'a str>,
    /// Whether one of those may run as a part of another passage.
    pub lends_step_back: bool,
}

impl<'a> Survey<'a> {
    pub(super) fn new(story: &'a Story, widgets: &Widgets<'_>) -> Self {
        let mut survey = Self::default();
        for node in &story.nodes {
            let mut is_plain = node.kind != NodeKind::Widget && node.parameters.variables().is_empty();
            node.walk(|statement| is_plain &= survey.note(statement, node, widgets));
            survey.is_plain.push(is_plain);
            if node.kind == NodeKind::Header {
                survey.headers.push(node);
            } else if node.kind == NodeKind::Footer {
                survey.footers.push(node);
            }
        }
        survey.headers.sort_by_key(|node| node.language.init_rank(node));
        survey.footers.sort_by_key(|node| node.language.init_rank(node));

        survey.lends_step_back = !survey.going_back.is_empty() && survey.may_include_step_back(story);
        let tags = story.nodes.iter().flat_map(Node::storylet_tags);
        survey.picked_tags =
            tags.filter(|tag| survey.computes_tag || survey.picked_tags.contains(tag)).collect();
        survey
    }

    /// Whether each move from one passage to another has to be noted.
    pub(super) fn follows_moves(&self) -> bool {
        self.has_history || !self.going_back.is_empty()
    }

    pub(super) fn has_margins(&self) -> bool {
        !self.headers.is_empty() || !self.footers.is_empty()
    }

    fn may_include_step_back(&self, story: &Story) -> bool {
        let mut found = false;
        for node in &story.nodes {
            found |= node.kind != NodeKind::Passage && self.going_back.contains(node.name.as_str());
            node.walk(|statement| {
                let may_have_one =
                    statement.target().is_none_or(|it| self.going_back.contains(it.node.as_str()));
                found |= matches!(statement.kind.way(), Some(Way::Call | Way::Include)) && may_have_one;
            });
        }
        found
    }

    /// Notes what a statement uses, and says whether it is plain.
    #[inline]
    fn note(&mut self, statement: &'a Statement, node: &'a Node, widgets: &Widgets<'_>) -> bool {
        let mut is_plain = match &statement.kind {
            // Most of a script is lines of plain words.
            StatementKind::Line { text, .. } if text.template.is_none() => return true,
            StatementKind::Option(choice) | StatementKind::Link(choice) => choice.keeps.is_empty(),
            StatementKind::Jump(jump) => {
                self.computes_names = true;
                self.going_back.extend(jump.undoes.then_some(node.name.as_str()));
                !jump.undoes
            }
            StatementKind::Divert(divert) => {
                self.computes_names |= statement.kind.computed_name().is_some();
                divert.args.is_empty() && divert.result.is_none()
            }
            StatementKind::Label(label) => {
                self.labels.push((node, label, statement.span));
                true
            }
            StatementKind::Evaluate { .. }
            | StatementKind::Loop(_)
            | StatementKind::When { .. }
            | StatementKind::Widget(_)
            | StatementKind::LeaveWith { .. } => false,
            _ => true,
        };
        if may_store(statement) {
            self.stores.push((self.is_plain.len(), statement));
        }
        statement.terms(|term| is_plain &= self.note_term(term, widgets));
        is_plain
    }

    fn note_term(&mut self, term: &'a Expr, widgets: &Widgets<'_>) -> bool {
        if let ExprKind::Call(name, args) = &term.kind {
            match (widgets.callee(name), args.first().map(Expr::word)) {
                (Callee::Pick, Some(Some(tag))) => self.picked_tags.extend([tag]),
                (Callee::Pick, _) => self.computes_tag = true,
                (Callee::History, _) => self.has_history = true,
                (Callee::Widget(_) | Callee::Other, _) => {}
            }
        }
        !is_effect(term, widgets)
    }
}

/// Whether a statement is of a kind that can give a variable a value. An unknown command may be meant to.
pub(super) fn may_store(statement: &Statement) -> bool {
    use StatementKind::{Command, Evaluate, Input, Quote, Set};
    matches!(statement.kind, Set(_) | Input(_) | Quote(_) | Evaluate { .. } | Command { .. })
}

/// Whether a term itself, whatever is inside it, has to be lowered.
pub(super) fn is_effect(term: &Expr, widgets: &Widgets<'_>) -> bool {
    match &term.kind {
        ExprKind::Call(name, _) => !matches!(widgets.callee(name), Callee::Other),
        ExprKind::Method(name, _) => Builtin::change_by(name).is_some(),
        _ => false,
    }
}
