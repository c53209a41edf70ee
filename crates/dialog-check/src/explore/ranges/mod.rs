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
    chart::{Chart, Detail},
    meanwhile::Meanwhile,
    rules::Rules,
};
use super::{
    analysis::Analysis,
    budget::Budget,
    findings::Findings,
    goals::{Goal, GoalId, GoalKind, Goals},
};
use crate::digraph::Digraph;

/// How many more vertices a chart may have if it tells slots apart, and how many under the least of efforts.
const SPARE_VERTICES: usize = 200_000;
const FEWEST_SPARE_VERTICES: usize = 200;
/// By how many calls stacks are known, at first. It is halved until a plain chart has few enough vertices for each op.
const CALL_DEPTH: usize = 4;
const VERTICES_FOR_AN_OP: usize = 10;
/// How many charts are made under the least of efforts, and for how many states of effort one more is.
const FEWEST_CHARTS: usize = 4;
const STATES_FOR_A_CHART: usize = 100;
/// Totals are tried for a goal that can hold in no more ways than this.
const MOST_CASES: usize = 200;

pub(super) struct Prover<'a> {
    rules: Rules<'a>,
    meanwhile: Meanwhile<'a>,
    attempts: Attempts,
    call_depth: usize,
    /// How many it has made or given up on.
    charts: usize,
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
            call_depth: CALL_DEPTH,
            charts: 0,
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
        let attempt = self.repeat.take().or_else(|| self.attempts.next(&self.rules, &open, known));
        let Some(attempt) =
            attempt.filter(|_| self.charts < FEWEST_CHARTS + budget.states / STATES_FOR_A_CHART)
        else {
            self.is_done = true;
            return;
        };
        self.charts += 1;
        let is_first = attempt.purpose == Purpose::First;
        let spare = if is_first && self.call_depth > 1 { SPARE_VERTICES / 20 } else { SPARE_VERTICES };
        let most_vertices =
            spare.min(budget.states.max(FEWEST_SPARE_VERTICES)) + VERTICES_FOR_AN_OP * known.has_run.len();
        let detail = Detail { told_apart: &attempt.told_apart, call_depth: self.call_depth, most_vertices };
        match Chart::new(&self.rules, &mut self.meanwhile, &detail, budget) {
            Some(chart) => {
                self.attempts.learn_from(&self.rules, attempt.purpose, &chart);
                if self.rule_out(&Reading::new(&chart, known), &open, attempt.purpose, known, budget) {
                    self.repeat = Some(attempt);
                }
            }
            None if is_first && self.call_depth > 1 => {
                self.call_depth /= 2;
                self.repeat = Some(attempt);
            }
            // Any later chart would be larger than the first.
            None => self.is_done = is_first,
        }
    }

    /// Rules out the ops and goals that a chart shows to be impossible. Says whether the chart still has a way past one.
    fn rule_out(
        &mut self,
        reading: &Reading,
        open: &[GoalId],
        purpose: Purpose,
        known: &mut Findings,
        budget: Budget,
    ) -> bool {
        let chart = reading.chart;
        for (is_possible, vertices) in known.is_possible.iter_mut().zip(&reading.vertices_at) {
            *is_possible &= !vertices.is_empty();
        }
        let mut has_cut_chart = false;
        for &goal in open {
            let Goal { op, kind, .. } = self.rules.goals.all[goal];
            let vertices = &reading.vertices_at[op.index()];
            // A line that `StoryInit` passes over counts as reached, whatever it has to show.
            if kind == GoalKind::Shown && vertices.iter().any(|&id| chart.vertices[id as usize].is_silent) {
                continue;
            }
            let is_aimed_at = !matches!(purpose, Purpose::Goal(other) if other != goal);
            let tries_totals = is_aimed_at && self.reads_an_amount(goal, chart, vertices);
            let most_cases = if tries_totals { MOST_CASES } else { 0 };
            let mut cases = Vec::new();
            // The latest are the likeliest to have enough, which settles it soonest.
            for &id in vertices.iter().rev() {
                let store = &chart.vertices[id as usize].store;
                cases.extend(self.rules.cases(goal, store).into_iter().map(|case| (id, case)));
                if cases.len() > most_cases {
                    break;
                }
            }
            let is_beyond_reach =
                |(id, case): &_| totals::is_beyond_reach(chart, &reading.backwards, *id, case, budget);
            if cases.len() <= most_cases && cases.iter().all(is_beyond_reach) {
                has_cut_chart |= !cases.is_empty();
                self.rules.is_ruled_out[goal] = true;
                known.is_possible[op.index()] &= kind != GoalKind::Shown;
            }
        }
        has_cut_chart
    }

    /// Whether a goal reads anything that can be in a total.
    fn reads_an_amount(&self, goal: GoalId, chart: &Chart, vertices: &[u32]) -> bool {
        let Some(&last) = vertices.last() else { return false };
        let store = &chart.vertices[last as usize].store;
        let mut slots = self.rules.goals.all[goal].condition.slots().into_iter();
        slots.any(|slot| {
            self.rules.is_followed(slot)
                && !self.rules.analysis.is_local(slot)
                && store.get(slot).amount().is_some()
        })
    }
}

/// A chart, with the ways to look things up in it.
struct Reading<'c> {
    chart: &'c Chart,
    /// By op.
    vertices_at: Vec<Vec<u32>>,
    backwards: Digraph,
}

impl<'c> Reading<'c> {
    fn new(chart: &'c Chart, known: &Findings) -> Self {
        let mut vertices_at = vec![Vec::new(); known.has_run.len()];
        for (id, vertex) in (0..).zip(&chart.vertices) {
            if let Some(point) = vertex.point {
                vertices_at[point.op.index()].push(id);
            }
        }
        Self { chart, vertices_at, backwards: Digraph::reversed(chart.vertices.len(), &chart.edges()) }
    }
}
