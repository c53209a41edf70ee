//! Keeps, for one goal, the plan that has come nearest.

use std::rc::Rc;

use dialog_core::program::OpId;
use fastrand::Rng;

use super::{
    plan::Plan,
    playthrough::{Approach, Playthrough},
};
use crate::explore::goals::{GoalId, Goals};

/// After so many tries that come no nearer, the plan is taken for a dead end, and any other may take its place.
const TRIES_BEFORE_RESTART: usize = 1_500;
/// By how many answers a plan that is no nearer may be longer, and still take the place of the kept one.
const SLACK: usize = 8;
const MOST_MOVERS: usize = 256;
const MOST_SUPPORTS: usize = 64;
/// How far a support counts as being, if its op did not run.
const NEVER_CAME: f64 = 50.0;

pub(super) struct Aim {
    pub plan: Rc<Plan>,
    distance: f64,
    /// After how many answers it first came that near.
    answers: usize,
    /// The ops that change what the goal reads.
    pub movers: Vec<OpId>,
    /// The conditions around the movers. A goal that only tests a flag is equally far until the flag is set, so
    /// between equals, the plan wins that comes nearer to these.
    pub supports: Vec<GoalId>,
    /// How far the plan was from those, in all.
    support_distance: f64,
    /// How many steps of the runner have been spent on it.
    pub effort: usize,
    tries_in_vain: usize,
    /// The least distance of all time.
    record: f64,
}

impl Aim {
    pub(super) fn new(goals: &Goals, goal: GoalId) -> Self {
        let mut movers = goals.movers(goal);
        movers.truncate(MOST_MOVERS);
        Self {
            plan: Rc::default(),
            distance: f64::INFINITY,
            answers: 0,
            supports: supports(goals, &movers),
            movers,
            support_distance: f64::INFINITY,
            effort: 0,
            tries_in_vain: 0,
            record: f64::INFINITY,
        }
    }

    /// Takes a playthrough's plan if it is nearer, or as near much sooner. Says whether it is the nearest of all time.
    pub(super) fn consider(&mut self, played: &Playthrough, approach: Approach) -> bool {
        let is_much_sooner = approach.distance == self.distance && approach.answers < self.answers / 2;
        if approach.distance < self.distance || is_much_sooner {
            self.answers = approach.answers;
            self.plan = Rc::new(played.plan(approach.answers));
            self.distance = approach.distance;
            self.support_distance = f64::INFINITY;
            self.tries_in_vain = 0;
        }
        let is_record = approach.distance < self.record;
        self.record = self.record.min(approach.distance);
        is_record
    }

    /// After a try at this very goal, takes its plan if it is only as near. Otherwise a change that pays only
    /// together with another would never be kept.
    pub(super) fn consider_try(
        &mut self,
        goals: &Goals,
        goal: GoalId,
        played: &Playthrough,
        random: &mut Rng,
    ) {
        self.effort += played.effort;
        self.tries_in_vain += 1;
        if self.tries_in_vain > TRIES_BEFORE_RESTART {
            return self.restart(goals, random);
        }
        let approach_to = |goal| played.approaches.iter().find(|approach| approach.goal == goal);
        let Some(approach) = approach_to(goal).filter(|it| it.distance == self.distance) else { return };
        let mut length = approach.answers;
        let mut support_distance = 0.0;
        for support in self.supports.iter().map(|&support| approach_to(support)) {
            support_distance += support.map_or(NEVER_CAME, |it| it.distance);
            length = length.max(support.map_or(0, |it| it.answers));
        }
        let is_as_good =
            support_distance == self.support_distance && length <= self.plan.answers.len() + SLACK;
        if support_distance < self.support_distance || is_as_good {
            self.plan = Rc::new(played.plan(length));
            self.support_distance = support_distance;
        }
    }

    /// A support may lead the wrong way, as when the goal wants a flag unset. So each restart drops some, and
    /// turns others into their opposites.
    fn restart(&mut self, goals: &Goals, random: &mut Rng) {
        self.distance = f64::INFINITY;
        self.tries_in_vain = 0;
        self.supports = supports(goals, &self.movers);
        let kept_in_four = random.u8(..=4);
        self.supports.retain(|_| random.u8(..4) < kept_in_four);
        let turned_in_four = random.u8(..=4);
        for support in &mut self.supports {
            *support += usize::from(random.u8(..4) < turned_in_four);
        }
    }
}

fn supports(goals: &Goals, movers: &[OpId]) -> Vec<GoalId> {
    let mut supports: Vec<_> = movers.iter().flat_map(|&op| goals.around(op)).take(MOST_SUPPORTS).collect();
    supports.sort_unstable();
    supports.dedup();
    supports
}
