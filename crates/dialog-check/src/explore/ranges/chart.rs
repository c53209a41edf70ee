//! Carries ranges through a story until they grow no more, which charts all that play can do.
//!
//! A vertex is a [point](Point) with what the slots may hold there, whichever way play came. Some slots can be *told
//! apart*: a point then has a vertex for each of their values. Telling `$day` apart unrolls a calendar, so that each
//! day has ranges of its own:
//!
//! ```text
//! $day 1: $art 0        $day 2: $art 0 to 3        …        $day 31: $art 0 to 90
//! ```

use std::{cmp::Reverse, collections::BinaryHeap};

use dialog_core::program::Op;
use foldhash::HashMap;

use super::{
    Rules,
    calls::StackId,
    meanwhile::Meanwhile,
    moves::{Move, Mover, Point},
    possible::{Possible, Range},
    store::Store,
};
use crate::{
    digraph::Digraph,
    explore::{
        analysis::{Bounds, Slot},
        budget::Budget,
        values::hash,
    },
};

/// How often a range may grow in a loop before it leaps to the next number in the story, and before it leaps to 0 or
/// to infinity. Without the leaps, a counter would go round for ever.
const GROWTHS_BY_STEPS: u8 = 8;
const GROWTHS_BY_LITERALS: u8 = 24;
/// How often each vertex may be looked at, on average.
const MOST_PASSES: usize = 30;

/// How finely a chart is drawn.
pub(super) struct Detail<'a> {
    pub told_apart: &'a [Slot],
    /// By how many calls a stack is known.
    pub call_depth: usize,
    pub most_vertices: usize,
}

pub(super) struct Chart {
    /// The first stands for a new game, and has no point.
    pub vertices: Vec<Vertex>,
}

pub(super) struct Vertex {
    pub point: Option<Point>,
    /// Whether it is in a node that runs before the story.
    pub is_silent: bool,
    pub store: Store,
    pub edges: Vec<Edge>,
    /// Numbers the values of the slots that are told apart, in the order in which they were met.
    case: usize,
    is_pending: bool,
}

pub(super) struct Edge {
    pub to: u32,
    /// See [`Move::gains`].
    pub gains: Vec<(Slot, Bounds)>,
}

struct Charting<'a, 'r> {
    rules: &'r Rules<'a>,
    told_apart: &'r [Slot],
    mover: Mover<'a, 'r>,
    vertices: Vec<Vertex>,
    known: HashMap<(Point, usize), u32>,
    cases: HashMap<Vec<Option<u128>>, usize>,
    /// By case, then by how often play has gone backwards, then in the story's order. So a day is settled before the
    /// next one is begun.
    pending: BinaryHeap<Reverse<(usize, usize, u32, u32)>>,
    growths: HashMap<(u32, Slot), u8>,
    /// The vertices that end a call, by their stack.
    returns: HashMap<StackId, Vec<u32>>,
}

impl Chart {
    /// None if it takes too many vertices, or more than the budget.
    pub(super) fn new<'a>(
        rules: &Rules<'a>,
        meanwhile: &mut Meanwhile<'a>,
        detail: &Detail,
        mut budget: Budget,
    ) -> Option<Self> {
        let store = rules.first_store.clone();
        let new_game =
            Vertex { point: None, is_silent: true, store, edges: Vec::new(), case: 0, is_pending: false };
        let mut charting = Charting {
            rules,
            told_apart: detail.told_apart,
            mover: Mover::new(rules, meanwhile, detail.call_depth),
            vertices: vec![new_game],
            known: HashMap::default(),
            cases: HashMap::default(),
            pending: BinaryHeap::new(),
            growths: HashMap::default(),
            returns: HashMap::default(),
        };
        charting.queue(0, 0);
        let mut updates = 0;
        let mut has_new_caller = false;
        while let Some(Reverse((_, round, _, vertex))) = charting.pending.pop() {
            updates += 1;
            let is_too_large = charting.vertices.len().max(updates / MOST_PASSES) > detail.most_vertices;
            if is_too_large || (updates % 64 == 0 && budget.spent(0).is_some()) {
                return None;
            }
            charting.update(vertex, round);
            for stack in std::mem::take(&mut charting.mover.stacks.with_new_callers) {
                for vertex in charting.returns.get(&stack).cloned().unwrap_or_default() {
                    charting.queue(vertex, round);
                }
                has_new_caller = true;
            }
            // Jumps and links can end several calls at once, so any vertex may have another place to go.
            if charting.pending.is_empty() && std::mem::take(&mut has_new_caller) {
                for vertex in 0..charting.vertices.len() as u32 {
                    charting.queue(vertex, round);
                }
            }
        }
        Some(Self { vertices: charting.vertices })
    }

    /// Each edge, as the vertex that it leaves and the one that it enters.
    pub(super) fn edges(&self) -> Vec<(u32, u32)> {
        let mut edges = Vec::new();
        for (from, vertex) in (0..).zip(&self.vertices) {
            edges.extend(vertex.edges.iter().map(|edge| (from, edge.to)));
        }
        edges
    }

    /// By vertex: whether play can come back to it.
    pub(super) fn in_loops(&self) -> Vec<bool> {
        let mut is_in_loop = vec![false; self.vertices.len()];
        Digraph::new(self.vertices.len(), self.edges().into_iter()).components([0], |members| {
            for &member in members {
                is_in_loop[member as usize] = members.len() > 1;
            }
        });
        is_in_loop
    }
}

impl Charting<'_, '_> {
    fn queue(&mut self, id: u32, round: usize) {
        let vertex = &mut self.vertices[id as usize];
        if !std::mem::replace(&mut vertex.is_pending, true) {
            self.pending.push(Reverse((vertex.case, round, self.rules.rank(vertex.point), id)));
        }
    }

    fn update(&mut self, id: u32, round: usize) {
        let vertex = &mut self.vertices[id as usize];
        vertex.is_pending = false;
        let rank = self.rules.rank(vertex.point);
        let moves = match vertex.point {
            Some(point) => self.mover.moves_from(point, &vertex.store),
            None => self.mover.first_moves(&vertex.store),
        };
        let mut edges = Vec::new();
        for Move { to, store, gains } in moves {
            // Every loop has a move that goes backwards.
            let is_backwards = self.rules.rank(Some(to)) <= rank;
            let (to, has_grown) = self.arrive(to, store, is_backwards);
            if has_grown {
                self.queue(to, round + usize::from(is_backwards));
            }
            edges.push(Edge { to, gains });
        }
        self.vertices[id as usize].edges = edges;
    }

    /// Adds what the slots may hold to the vertex for a point. It gives that vertex, and whether it has grown.
    fn arrive(&mut self, point: Point, store: Store, is_backwards: bool) -> (u32, bool) {
        let case = self.case_of(point, &store);
        let new_id = self.vertices.len() as u32;
        let id = *self.known.entry((point, case)).or_insert(new_id);
        if id == new_id {
            if matches!(self.rules.analysis.program.op(point.op), Op::Return | Op::Leave | Op::EndTunnel) {
                self.returns.entry(point.stack).or_default().push(id);
            }
            let is_silent = self.mover.is_silent(point);
            self.vertices.push(Vertex {
                point: Some(point),
                is_silent,
                store,
                edges: Vec::new(),
                case,
                is_pending: false,
            });
            return (id, true);
        }
        let held = &mut self.vertices[id as usize].store;
        let lacking = held.lacking(&store);
        if !is_backwards && !lacking.is_empty() && store.lacking(held).is_empty() {
            *held = store;
            return (id, true);
        }
        for &slot in &lacking {
            let mut value = held.get(slot).or(store.get(slot));
            if let (true, Possible::Numbers(old), Possible::Numbers(new)) =
                (is_backwards, held.get(slot), &mut value)
            {
                let growths = self.growths.entry((id, slot)).or_default();
                *growths = growths.saturating_add(1);
                if *growths > GROWTHS_BY_STEPS {
                    *new = leap(
                        *old,
                        *new,
                        if *growths > GROWTHS_BY_LITERALS { &[0.0] } else { &self.rules.literals },
                    );
                }
            }
            held.set(slot, value);
        }
        (id, !lacking.is_empty())
    }

    /// Values that play alike from here on make one case, and so do all that are not known exactly.
    fn case_of(&mut self, point: Point, store: &Store) -> usize {
        let analysis = self.rules.analysis;
        let far = self.rules.literals.last().copied().unwrap_or_default();
        let mut values = Vec::with_capacity(self.told_apart.len());
        for &slot in self.told_apart {
            let window = analysis.window_at(point.op, slot);
            let clamp = |number: f64| window.clamp(number.clamp(-far, far));
            values.push(match store.get(slot) {
                _ if window.is_none() => None,
                Possible::Numbers(Range { bounds, .. }) if clamp(bounds.least) == clamp(bounds.most) => {
                    Some(hash(slot, &clamp(bounds.least).into(), window))
                }
                Possible::Few(few) if let [only] = few.as_slice() => Some(hash(slot, only, window)),
                Possible::Numbers(_) | Possible::Few(_) | Possible::Anything => None,
            });
        }
        let new_case = self.cases.len();
        *self.cases.entry(values).or_insert(new_case)
    }
}

/// Moves each end that has grown on to the next of some rising whole numbers, or past them all.
fn leap(old: Range, mut new: Range, stops: &[f64]) -> Range {
    let Bounds { least, most } = new.bounds;
    if least < old.bounds.least {
        new.bounds.least = stops.iter().copied().rfind(|&stop| stop <= least).unwrap_or(f64::NEG_INFINITY);
    }
    if most > old.bounds.most {
        new.bounds.most = stops.iter().copied().find(|&stop| stop >= most).unwrap_or(f64::INFINITY);
    }
    new
}
