//! Proves goals out of reach by following the range of each value through the story, in place of the values.
//!
//! 1. [`moves`] says what each op does to the ranges, and [`chart`] repeats that until they grow no more. The chart
//!    has all that play can do, and more. So an op that is not on it is never run, and a goal that cannot hold anywhere
//!    on it never does.
//! 2. [`totals`] rules out the goals that ask for more than any route on the chart can gather.
//! 3. [`attempts`] has further charts made, which tell apart the values of a few slots. What one chart has ruled out
//!    is left off the later ones.

mod arithmetic;
mod attempts;
mod calls;
mod chart;
mod evaluate;
mod followed;
mod meanwhile;
mod moves;
mod possible;
mod rules;
mod store;
mod totals;

use std::sync::Arc;

use dialog_core::{Program, program::NodeId};

use self::{
    attempts::{Attempt, Attempts, Purpose},
    chart::Chart,
    meanwhile::Meanwhile,
    rules::Rules,
};
use super::{
    analysis::Analysis,
    budget::Budget,
    findings::Findings,
    goals::{GoalId, GoalKind, Goals},
};
use crate::digraph::Digraph;

/// How many vertices a chart may have, beyond a few for each op.
const SPARE_VERTICES: usize = 200_000;
/// Totals are tried for a goal that can hold in no more ways than this.
const MOST_CASES: usize = 200;

pub(super) struct Prover<'a> {
    rules: Rules<'a>,
    meanwhile: Meanwhile<'a>,
    attempts: Attempts,
    /// One that is worth making again, since it has ruled out something that it had charted.
    repeat: Option<Attempt>,
    /// Whether it has nothing more to try.
    pub is_done: bool,
}

impl<'a> Prover<'a> {
    pub(super) fn new(
        program: &Arc<Program>,
        analysis: &'a Analysis,
        goals: &'a Goals,
        starts: &'a [NodeId],
    ) -> Self {
        Self {
            rules: Rules::new(program, analysis, goals, starts),
            meanwhile: Meanwhile::new(analysis),
            attempts: Attempts::default(),
            repeat: None,
            is_done: false,
        }
    }

    /// The goals that are proven never to come true.
    pub(super) fn ruled_out(&self) -> impl Iterator<Item = GoalId> {
        (0..self.rules.is_ruled_out.len()).filter(|&goal| self.rules.is_ruled_out[goal])
    }

    /// Makes one chart, and adds what that proves to what is `known`.
    pub(super) fn prove_more(&mut self, known: &mut Findings, budget: Budget) {
        let goals = &self.rules.goals.all;
        let is_open = |&goal: &GoalId| !self.rules.is_ruled_out[goal] && !goals[goal].is_met(known);
        let open: Vec<_> = (0..goals.len()).filter(is_open).collect();
        let Some(attempt) = self.repeat.take().or_else(|| self.attempts.next(&self.rules, &open, known))
        else {
            self.is_done = true;
            return;
        };
        let most_vertices = SPARE_VERTICES + 4 * known.has_run.len();
        let Some(chart) =
            Chart::new(&self.rules, &mut self.meanwhile, &attempt.told_apart, most_vertices, budget)
        else {
            // Any later chart would be larger.
            self.is_done = attempt.purpose == Purpose::First;
            return;
        };
        self.attempts.learn_from(&self.rules, attempt.purpose, &chart);

        let mut vertices_at = vec![Vec::new(); known.has_run.len()];
        for (id, vertex) in (0..).zip(&chart.vertices) {
            if let Some(point) = vertex.point {
                vertices_at[point.op.index()].push(id);
            }
        }
        for (is_possible, vertices) in known.is_possible.iter_mut().zip(&vertices_at) {
            *is_possible &= !vertices.is_empty();
        }

        let backwards = Digraph::reversed(chart.vertices.len(), &chart.edges());
        let mut has_cut_chart = false;
        for goal in open {
            let op = goals[goal].op;
            let vertices = &vertices_at[op.index()];
            // A line that `StoryInit` passes over counts as reached, whatever it has to show.
            if goals[goal].kind == GoalKind::Shown
                && vertices.iter().any(|&id| chart.vertices[id as usize].is_silent)
            {
                continue;
            }
            let mut cases = vertices.iter().rev().flat_map(|&id| {
                self.rules
                    .cases(goal, &chart.vertices[id as usize].store)
                    .into_iter()
                    .map(move |case| (id, case))
            });
            let first_cases: Vec<_> = cases.by_ref().take(MOST_CASES).collect();
            let tries_totals =
                !matches!(attempt.purpose, Purpose::Goal(other) if other != goal) && cases.next().is_none();
            let is_beyond_reach =
                |(id, case): &_| totals::is_beyond_reach(&chart, &backwards, *id, case, budget);
            if first_cases.is_empty() || (tries_totals && first_cases.iter().all(is_beyond_reach)) {
                has_cut_chart |= !first_cases.is_empty();
                drop(cases);
                self.rules.is_ruled_out[goal] = true;
                known.is_possible[op.index()] &= goals[goal].kind != GoalKind::Shown;
            }
        }
        if has_cut_chart {
            self.repeat = Some(attempt);
        }
    }
}
