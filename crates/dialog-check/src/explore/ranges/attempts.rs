//! Decides which slots each chart tells apart.
//!
//! First none. Then each counter, and those that unroll a loop are kept for all later charts. Then, for each goal that
//! is left, the slots that it reads, and then also those that are tested on the way to it and to its movers.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashSet;

use super::{Rules, chart::Chart};
use crate::explore::{analysis::Slot, findings::Findings, goals::GoalId};

const MOST_COUNTERS: usize = 12;
/// The most slots that a chart tells apart for a goal.
const MOST_SLOTS: usize = 16;
/// How many steps back from a goal the slots are gathered.
const DEEPEST: usize = 3;

#[derive(Default)]
pub(super) struct Attempts {
    tried: HashSet<BTreeSet<Slot>>,
    /// Those that have yet to be tried.
    counters: VecDeque<Slot>,
    /// The counters that unroll a loop, as `$day` does.
    clocks: BTreeSet<Slot>,
    /// Which share of the vertices is in loops when those are told apart.
    share_in_loops: Option<f64>,
    /// The goals that have yet to be tried at this depth.
    goals: VecDeque<GoalId>,
    depth: usize,
}

pub(super) struct Attempt {
    pub told_apart: Vec<Slot>,
    pub purpose: Purpose,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    First,
    Counter(Slot),
    Goal(GoalId),
}

impl Attempts {
    /// The next to make, if any is left. `open` are the goals that are neither met nor ruled out.
    pub(super) fn next(&mut self, rules: &Rules, open: &[GoalId], known: &Findings) -> Option<Attempt> {
        loop {
            let mut slots = self.clocks.clone();
            let purpose = if self.tried.is_empty() {
                Purpose::First
            } else if let Some(counter) = self.counters.pop_front() {
                slots.insert(counter);
                Purpose::Counter(counter)
            } else if let Some(goal) = self.goals.pop_front() {
                if open.binary_search(&goal).is_err() {
                    continue;
                }
                slots.extend(slots_for(rules, goal, self.depth));
                Purpose::Goal(goal)
            } else if self.depth < DEEPEST {
                self.depth += 1;
                self.goals = open.iter().copied().collect();
                // What lies behind a goal that play has come to may fall with it.
                self.goals
                    .make_contiguous()
                    .sort_by_key(|&goal| !known.has_run[rules.goals.all[goal].op.index()]);
                continue;
            } else {
                return None;
            };
            if self.tried.insert(slots.clone()) {
                return Some(Attempt { told_apart: slots.into_iter().collect(), purpose });
            }
        }
    }

    pub(super) fn learn_from(&mut self, rules: &Rules, purpose: Purpose, chart: &Chart) {
        if let Purpose::Goal(_) = purpose {
            return;
        }
        let is_in_loop = chart.in_loops();
        let share =
            is_in_loop.iter().filter(|&&is_in_loop| is_in_loop).count() as f64 / is_in_loop.len() as f64;
        match (purpose, self.share_in_loops) {
            (_, None) => self.counters = counters(rules, chart, &is_in_loop),
            (Purpose::Counter(counter), Some(before)) if share < 0.75 * before => {
                _ = self.clocks.insert(counter)
            }
            _ => return,
        }
        self.share_in_loops = Some(share);
    }
}

/// The slots that a loop tests, and steps by a fixed amount. Those that fewest ops step come first.
fn counters(rules: &Rules, chart: &Chart, is_in_loop: &[bool]) -> VecDeque<Slot> {
    let mut tested = HashSet::default();
    let mut steps = BTreeSet::new();
    for (vertex, _) in chart.vertices.iter().zip(is_in_loop).filter(|(_, is_in_loop)| **is_in_loop) {
        let Some(point) = vertex.point else { continue };
        tested.extend(rules.goals.at(point.op).flat_map(|goal| rules.goals.all[goal].condition.slots()));
        for edge in &vertex.edges {
            for &(slot, gain) in &edge.gains {
                // A flag or a mark goes up by 1 too, but only once.
                let counts = chart.vertices[edge.to as usize]
                    .store
                    .get(slot)
                    .amount()
                    .is_some_and(|it| it.least < it.most);
                if counts && gain.least == gain.most && gain.least != 0.0 {
                    steps.insert((slot, point.op));
                }
            }
        }
    }
    let steps: Vec<_> = steps.into_iter().filter(|(slot, _)| tested.contains(slot)).collect();
    let mut by_slot: Vec<_> = steps.chunk_by(|one, other| one.0 == other.0).collect();
    by_slot.sort_by_key(|steps| steps.len());
    by_slot.into_iter().map(|steps| steps[0].0).take(MOST_COUNTERS).collect()
}

/// At depth 1, the slots that a goal reads. Each further depth adds those of the conditions that stand around the
/// earlier ones, and around their movers.
fn slots_for(rules: &Rules, goal: GoalId, depth: usize) -> Vec<Slot> {
    let goals = rules.goals;
    let mut slots = Vec::new();
    let mut latest = vec![goal];
    for _ in 0..depth {
        let mut further = BTreeSet::new();
        for goal in latest {
            for slot in goals.slots_behind(goal) {
                if rules.is_followed(slot) && !slots.contains(&slot) && slots.len() < MOST_SLOTS {
                    slots.push(slot);
                }
            }
            further.extend(
                goals.movers(goal).into_iter().chain([goals.all[goal].op]).flat_map(|op| goals.around(op)),
            );
        }
        latest = further.into_iter().take(MOST_SLOTS).collect();
    }
    slots
}
