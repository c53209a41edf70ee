//! Proves that a condition asks for more than any route can gather, where each of its parts alone can be had.
//!
//! Say that each of 30 days adds 3 to `$str` or to `$int`, and a line needs 60 of both. Ranges allow up to 90 of each.
//! But take the total `$str + $int - 3 × $day`: no move raises it, it starts at -3, and the line needs 60 + 60 - 93.
//! The same holds for topics that can be asked once, and for wares that cost more than there is gold.
//!
//! A solver of linear programs guesses the weights of such a total. It is not trusted: the proof is a search, in whole
//! numbers, for the route that gains most. If that gains enough, or a loop gains at all, the next guess has to allow for it.

use foldhash::HashMap;
use microlp::{ComparisonOp, OptimizationDirection, Problem};

use super::{chart::Chart, store::Store};
use crate::{
    digraph::Digraph,
    explore::{
        analysis::{FAR, Slot},
        budget::Budget,
    },
};

const MOST_GUESSES: usize = 1_000;
/// How many passes over the chart one search may make.
const MOST_PASSES: usize = 100;
/// The most that a guess is multiplied by to make its weights whole, and the most that a weight may then be.
const LARGEST_MULTIPLE: u32 = 100_000;
const LARGEST_WEIGHT: f64 = 1e12;

/// An amount that can be in a total: that of a slot, or with `true` its negative.
type Part = (Slot, bool);

/// One edge of the chart.
struct Leg {
    from: usize,
    to: usize,
    /// The most that it adds to each part, by the part's position.
    gains: Vec<(usize, i64)>,
}

/// The routes to one vertex, and what has to be gathered on them.
struct Routes {
    vertices: usize,
    target: usize,
    legs: Vec<Leg>,
    /// By part: the least that the whole route has to add to it.
    needs: Vec<i64>,
}

/// What a search makes of some weights.
enum Verdict {
    /// No route gains what is needed.
    Proven,
    /// This route, by its legs, does.
    Route(Vec<usize>),
    /// This loop gains, and so play may gather without end.
    Loop(Vec<usize>),
    Unsettled,
}

/// Whether it is proven that play never comes to a vertex with the slots as they are in `wanted`.
pub(super) fn is_beyond_reach(
    chart: &Chart,
    backwards: &Digraph,
    target: u32,
    wanted: &Store,
    mut budget: Budget,
) -> bool {
    if budget.spent(0).is_some() {
        return false;
    }
    let routes = Routes::new(chart, backwards, target, wanted);
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let variables: Vec<_> = routes.needs.iter().map(|_| problem.add_var(1.0, (0.0, f64::INFINITY))).collect();
    let mut weights = vec![0; variables.len()];
    for _ in 0..MOST_GUESSES {
        let (gains, most) = match routes.search(&weights) {
            Verdict::Proven => return true,
            Verdict::Unsettled => return false,
            Verdict::Loop(legs) => (routes.gains_of(&legs), 0.0),
            Verdict::Route(legs) => {
                let gains = routes.gains_of(&legs);
                (gains.iter().zip(&routes.needs).map(|(gain, &need)| gain - need as f64).collect(), -1.0)
            }
        };
        let terms: Vec<_> = variables.iter().copied().zip(gains).filter(|&(_, gain)| gain != 0.0).collect();
        if terms.iter().all(|&(_, gain)| gain > 0.0) && most < 0.0 || budget.spent(0).is_some() {
            return false;
        }
        problem.add_constraint(terms, ComparisonOp::Le, most);
        problem.set_time_limit(budget.time_left());
        let Some(solution) = problem.solve().ok().and_then(|outcome| outcome.into_solution().ok()) else {
            return false;
        };
        let guess: Vec<_> = variables.iter().map(|&variable| solution.var_value(variable)).collect();
        match in_whole_numbers(&guess) {
            Some(new) if new != weights => weights = new,
            _ => return false,
        }
    }
    false
}

impl Routes {
    fn new(chart: &Chart, backwards: &Digraph, target: u32, wanted: &Store) -> Self {
        let leads_there = backwards.reach([target]);
        let mut edges = Vec::new();
        for (from, vertex) in chart.vertices.iter().enumerate() {
            edges.extend(
                vertex.edges.iter().filter(|edge| leads_there[edge.to as usize]).map(|edge| (from, edge)),
            );
        }

        // A part is of use only if no move can add to it without bound.
        let mut is_bounded = std::collections::BTreeMap::<Part, bool>::new();
        for &(slot, gain) in edges.iter().flat_map(|(_, edge)| &edge.gains) {
            *is_bounded.entry((slot, false)).or_insert(true) &= gain.most.abs() < FAR;
            *is_bounded.entry((slot, true)).or_insert(true) &= gain.least.abs() < FAR;
        }
        let mut positions = HashMap::<Part, usize>::default();
        let mut needs = Vec::new();
        for (part, is_bounded) in is_bounded {
            if let Some(need) = need(part, &chart.vertices[0].store, wanted).filter(|_| is_bounded) {
                positions.insert(part, needs.len());
                needs.push(need);
            }
        }

        let mut legs = Vec::new();
        for (from, edge) in edges {
            let mut gains = Vec::new();
            for &(slot, gain) in &edge.gains {
                gains.extend(positions.get(&(slot, false)).map(|&part| (part, gain.most.ceil() as i64)));
                gains.extend(positions.get(&(slot, true)).map(|&part| (part, (-gain.least).ceil() as i64)));
            }
            legs.push(Leg { from, to: edge.to as usize, gains });
        }
        Self { vertices: chart.vertices.len(), target: target as usize, legs, needs }
    }

    /// By part: what some legs add to it together.
    fn gains_of(&self, legs: &[usize]) -> Vec<f64> {
        let mut gains = vec![0.0; self.needs.len()];
        for &(part, gain) in legs.iter().flat_map(|&leg| &self.legs[leg].gains) {
            gains[part] += gain as f64;
        }
        gains
    }

    /// Finds the most that a route can add to the total. This is the method of Bellman and Ford.
    fn search(&self, weights: &[i64]) -> Verdict {
        let weighed = |(part, amount): (usize, i64)| i128::from(weights[part]) * i128::from(amount);
        // By vertex: the most that is known to be gained on the way there, and the last leg of that way.
        let mut most = vec![None; self.vertices];
        let mut last_legs = vec![None; self.vertices];
        most[0] = Some(0);
        for _ in 0..MOST_PASSES {
            let mut latest_raised = None;
            for (index, leg) in self.legs.iter().enumerate() {
                let Some(before) = most[leg.from] else { continue };
                let after = Some(before + leg.gains.iter().copied().map(weighed).sum::<i128>());
                if after > most[leg.to] {
                    most[leg.to] = after;
                    last_legs[leg.to] = Some(index);
                    latest_raised = Some(leg.to);
                }
            }
            let Some(raised) = latest_raised else {
                let needed = self.needs.iter().copied().enumerate().map(weighed).sum();
                return if most[self.target] < Some(needed) {
                    Verdict::Proven
                } else {
                    self.trace_back(self.target, &last_legs)
                };
            };
            if let found @ Verdict::Loop(_) = self.trace_back(raised, &last_legs) {
                return found;
            }
        }
        Verdict::Unsettled
    }

    /// Follows the last legs from a vertex, back to the new game or round a loop.
    fn trace_back(&self, mut vertex: usize, last_legs: &[Option<usize>]) -> Verdict {
        let mut legs = Vec::new();
        // By vertex: how many legs had been followed on coming to it.
        let mut met = HashMap::default();
        while let Some(leg) = last_legs[vertex] {
            if let Some(earlier) = met.insert(vertex, legs.len()) {
                return Verdict::Loop(legs.split_off(earlier));
            }
            legs.push(leg);
            vertex = self.legs[leg].from;
        }
        Verdict::Route(legs)
    }
}

/// The least that has to be added to a part, from a new game to where it is wanted.
fn need((slot, is_negative): Part, first: &Store, wanted: &Store) -> Option<i64> {
    let change = wanted.get(slot).amount()?.plus(first.get(slot).amount()?.negated());
    let least = if is_negative { -change.most } else { change.least };
    (least.abs() < FAR).then_some(least.floor() as i64)
}

/// Whole numbers in the same proportions, if there are any that are not huge.
fn in_whole_numbers(weights: &[f64]) -> Option<Vec<i64>> {
    let largest = weights.iter().copied().fold(0.0, f64::max);
    let smallest = weights.iter().copied().filter(|&weight| weight > largest * 1e-9).reduce(f64::min)?;
    for multiple in 1..=LARGEST_MULTIPLE {
        let scaled = weights.iter().map(|weight| weight.max(0.0) / smallest * f64::from(multiple));
        if scaled.clone().all(|weight| (weight - weight.round()).abs() < 1e-4 && weight < LARGEST_WEIGHT) {
            return Some(scaled.map(|weight| weight.round() as i64).collect());
        }
    }
    None
}
