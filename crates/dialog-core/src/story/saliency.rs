//! Picks the most fitting of several pieces of story: storylets, or the members of a group.

use std::cmp::Reverse;

use ecow::EcoString;
use serde::Deserialize;

use super::{Branch, Expr, ExprKind, Operator, Statement, StatementKind, Variable};
use crate::source::Span;

/// How one is picked from the [`Candidate`]s whose conditions hold. The best is the one with the most complex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Saliency {
    /// The first that is written.
    First,
    /// The best, and of equals the first.
    Best,
    /// Of those that have been played least often, the best, and of equals the first.
    BestLeastRecent,
    /// As `BestLeastRecent`, but of equals any.
    #[default]
    RandomBestLeastRecent,
}

/// One of the things that a [`Saliency`] picks from.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// What tells it from the others. It is not empty.
    pub name: EcoString,
    /// Where it is written.
    pub span: Span,
    /// It can be picked only while this holds.
    pub condition: Option<Expr>,
    /// How many parts that has.
    pub complexity: u32,
    /// How often it has been played.
    pub plays: Expr,
    /// What runs if it is picked.
    pub body: Vec<Statement>,
}

impl Saliency {
    /// Whether it looks at how often each has been played.
    pub fn counts_plays(self) -> bool {
        matches!(self, Self::BestLeastRecent | Self::RandomBestLeastRecent)
    }

    /// The statements that run the body of the candidate which it picks, if any can be.
    pub fn choose(self, mut candidates: Vec<Candidate>) -> Vec<Statement> {
        let Some(span) = candidates.first().map(|first| first.span) else { return Vec::new() };
        if self != Self::First {
            candidates.sort_by_key(|candidate| Reverse(candidate.complexity));
        }
        let mut statements = if self.counts_plays() { self.ranking(&candidates, span) } else { Vec::new() };
        let mut branches = Vec::with_capacity(candidates.len());
        for Candidate { name, span, mut condition, body, .. } in candidates {
            if self.counts_plays() {
                condition =
                    Some(Expr::from(chosen(span)).then(Operator::Equal, Expr::literal(name)).at(span));
            }
            branches.push(Branch { condition, body });
        }
        statements.push(StatementKind::If { branches }.at(span));
        statements
    }

    /// Gathers the names of the candidates with the lowest rank, and sets [`chosen`] to one of them or to `""`. One
    /// more play outweighs any difference in complexity.
    fn ranking(self, candidates: &[Candidate], span: Span) -> Vec<Statement> {
        let [best, best_rank, rank] = ["best", "best rank", "rank"].map(|name| Variable::hidden(name, span));
        let read = |variable: &Variable| Expr::from(variable.clone());
        let set = |variable: &Variable, value| StatementKind::set(variable.clone(), value).at(span);
        let only_if = |condition, body| StatementKind::only_if(condition, body).at(span);
        let forget_best = || set(&best, ExprKind::List(Vec::new()).into());
        let has_none = || read(&best).member(Expr::literal("length")).then(Operator::Equal, Expr::literal(0));
        let weight = candidates.iter().map(|candidate| candidate.complexity).max().unwrap_or(0) + 1;

        let mut statements = vec![forget_best()];
        for candidate in candidates {
            let weighted = candidate.plays.clone().then(Operator::Multiply, Expr::literal(weight));
            let is_better = has_none().then(Operator::Or, read(&rank).then(Operator::Less, read(&best_rank)));
            let add = read(&best).method("push", vec![Expr::literal(candidate.name.clone())]);
            let weighing = vec![
                set(&rank, weighted.then(Operator::Subtract, Expr::literal(candidate.complexity))),
                only_if(is_better, vec![forget_best(), set(&best_rank, read(&rank))]),
                only_if(
                    read(&rank).then(Operator::Equal, read(&best_rank)),
                    vec![StatementKind::evaluate(add).at(span)],
                ),
            ];
            match &candidate.condition {
                Some(condition) => statements.push(only_if(condition.clone(), weighing)),
                None => statements.extend(weighing),
            }
        }
        let one = read(&best)
            .method(if self == Self::RandomBestLeastRecent { "random" } else { "first" }, Vec::new());
        statements.push(set(
            &chosen(span),
            ExprKind::Conditional(Box::new([has_none(), Expr::literal(""), one])).into(),
        ));
        statements
    }
}

/// Holds the name of the candidate that has been picked.
fn chosen(span: Span) -> Variable {
    Variable::hidden("chosen", span)
}
