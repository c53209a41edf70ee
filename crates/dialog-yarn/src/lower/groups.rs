//! Lowers line groups and node groups, in which the story picks what fits best.

use dialog_core::{
    Span,
    story::{Candidate, Expr, ExprKind, Label, Node, NodeKind, Operator, Statement, StatementKind, Target},
};
use ecow::{EcoString, eco_format};

use super::{Lowerer, visits::entries};
use crate::{
    places::{Place, short_hash},
    syntax::{self, Condition, Entry, Line},
};

impl<'s> Lowerer<'_, 's> {
    /// Each entry has a label, whose visits say how often it has been played.
    pub(super) fn line_group(&mut self, written: &[Entry<'s>]) -> Vec<Statement> {
        let saliency = self.whole.declarations.saliency;
        let mut candidates = Vec::with_capacity(written.len());
        for Entry { line, body } in written {
            let span = self.span(line.wording.written);
            let name = self.label_name(line);
            let label = Node::unnamed_part(self.node.as_deref().unwrap_or_default(), &name);
            let conditions = line.condition.as_deref().map_or(&[][..], std::slice::from_ref);
            let mut statements =
                vec![StatementKind::Label(Label { name: label.clone() }).at(span), self.line(line)];
            statements.extend(self.block(body));
            candidates.push(Candidate {
                name,
                span,
                condition: self.availability(conditions, &label),
                complexity: complexity(conditions),
                plays: entries(&label),
                body: statements,
            });
        }
        saliency.choose(candidates)
    }

    /// A name for an entry that stays the same when the lines around it are edited.
    fn label_name(&mut self, line: &Line<'s>) -> EcoString {
        let hash = short_hash(line.id().unwrap_or(line.wording.written));
        let uses = self.labels.entry(hash.clone()).or_default();
        *uses += 1;
        if *uses == 1 { hash } else { eco_format!("{hash}-{uses}") }
    }

    /// The node that has a group's title, and goes to the best of its members. It stands where the first of them does.
    pub(super) fn group_node(&mut self, first: &Place<'s>, members: &[usize]) -> Node {
        let title = first.node.title;
        self.begin_node(first.source, Some(title.into()));
        let mut candidates = Vec::with_capacity(members.len());
        for member in members.iter().map(|&position| &self.whole.places.all[position]) {
            let is_in_same_file = std::ptr::eq(member.source, first.source);
            let span = self.span(if is_in_same_file { member.node.when[0].written } else { title });
            candidates.push(Candidate {
                name: member.name.clone(),
                span,
                condition: self.as_if_at(span, |this| this.availability(&member.node.when, &member.name)),
                complexity: complexity(&member.node.when),
                plays: entries(&member.name),
                body: vec![StatementKind::Goto(Target::new(member.name.clone())).at(span)],
            });
        }
        let body = self.whole.declarations.saliency.choose(candidates);
        self.node(title, NodeKind::Conversation, self.span(title), body)
    }

    /// Whether any of a group's members can be played. If one always can, there is nothing to ask.
    pub(super) fn has_available_member(&mut self, members: &[usize]) -> Option<Expr> {
        let mut available = Vec::new();
        for member in members.iter().map(|&position| &self.whole.places.all[position]) {
            available.push(
                self.as_if_at(Span::default(), |this| this.availability(&member.node.when, &member.name))?,
            );
        }
        joined_by(Operator::Or, available)
    }

    /// Whether all of some conditions hold, for the node or label of this name.
    fn availability(&mut self, conditions: &[Condition<'s>], name: &EcoString) -> Option<Expr> {
        let mut all = Vec::new();
        for condition in conditions {
            if condition.is_once {
                all.push(
                    entries(name).then(Operator::Equal, Expr::literal(0)).at(self.span(condition.written)),
                );
            }
            all.extend(condition.test.as_ref().map(|test| self.expr(test)));
        }
        joined_by(Operator::And, all)
    }
}

fn joined_by(operator: Operator, conditions: Vec<Expr>) -> Option<Expr> {
    let mut conditions = conditions.into_iter();
    let first = conditions.next()?;
    let rest: Vec<_> = conditions.map(|condition| (operator, condition)).collect();
    let span = first.span;
    Some(if rest.is_empty() { first } else { Expr { kind: ExprKind::Chain(Box::new(first), rest), span } })
}

/// One for each `once`, each test, and each `and`, `or`, `xor` and `not` in a test.
fn complexity(conditions: &[Condition<'_>]) -> u32 {
    let mut count = 0;
    for condition in conditions {
        count += u32::from(condition.is_once);
        let Some(test) = &condition.test else { continue };
        count += 1;
        test.walk(&mut |term| match &term.kind {
            syntax::ExprKind::Not(_) => count += 1,
            syntax::ExprKind::Chain(_, rest) => {
                count += rest.iter().filter(|(it, _)| it.is_logical()).count() as u32
            }
            _ => {}
        });
    }
    count
}
