//! What a search has found: the graph of states, the route to each, and what was reached on the way.

use std::collections::BTreeSet;

use dialog_core::{Program, RunError, program::OpId};

use crate::{
    digraph::Digraph,
    explore::{
        findings::Findings,
        route::{Route, Step},
    },
};

/// States are numbered as they are found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StateId(pub u32);

impl StateId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Why some of what can follow a state was not played. Each becomes the [`Gap`](crate::explore::Gap) of its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum GapKind {
    Unknown,
    Draw,
    Limit,
}

/// The last step of a route, by its position among all steps.
type LastStep = Option<u32>;

/// Where a state stands.
#[derive(Clone, Copy, Default)]
pub(crate) struct Position {
    pub op: OpId,
    /// Whether it waits for the player.
    pub waits: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct FoundState {
    /// A new game has none.
    pub position: Option<Position>,
    /// Whether an ending or an error follows it directly.
    pub is_exit: bool,
    /// Whether something may follow it that was not played.
    pub is_open: bool,
    last_step: LastStep,
}

pub(crate) struct Record {
    pub states: Vec<FoundState>,
    pub edges: Vec<(u32, u32)>,
    pub gaps: BTreeSet<(GapKind, OpId)>,
    /// What was shown, and each ending and error.
    pub findings: Findings,
    /// Each step with the one before it, so that routes share their beginnings.
    steps: Vec<(LastStep, Step)>,
}

impl Record {
    pub(super) fn new(program: &Program) -> Self {
        Self {
            states: Vec::new(),
            edges: Vec::new(),
            gaps: BTreeSet::new(),
            findings: Findings::new(program),
            steps: Vec::new(),
        }
    }

    pub(super) fn add(
        &mut self,
        from: Option<StateId>,
        steps: &[Step],
        position: Option<Position>,
    ) -> StateId {
        let mut last_step = from.and_then(|from| self.states[from.index()].last_step);
        for step in steps {
            self.steps.push((last_step, step.clone()));
            last_step = Some(self.steps.len() as u32 - 1);
        }
        self.states.push(FoundState { position, is_exit: false, is_open: true, last_step });
        StateId(self.states.len() as u32 - 1)
    }

    /// Notes that all that can follow a state has been played.
    pub(super) fn close(&mut self, state: StateId) {
        self.states[state.index()].is_open = false;
    }

    pub(super) fn add_ending(&mut self, from: StateId, steps: &[Step], op: OpId) {
        self.states[from.index()].is_exit = true;
        if !self.findings.endings.contains_key(&op) {
            let route = self.route(from, steps);
            self.findings.add_ending(op, &route);
        }
    }

    pub(super) fn add_error(&mut self, from: StateId, steps: &[Step], error: &RunError) {
        self.states[from.index()].is_exit = true;
        if !self.findings.has_error(error) {
            let route = self.route(from, steps);
            self.findings.add_error(error, &route);
        }
    }

    /// The route to a state, and on by some more steps.
    pub(crate) fn route(&self, state: StateId, more: &[Step]) -> Route {
        let mut backwards = Vec::new();
        let mut last_step = self.states[state.index()].last_step;
        while let Some(index) = last_step {
            let (before, step) = &self.steps[index as usize];
            backwards.push(step);
            last_step = *before;
        }
        Route::of(backwards.into_iter().rev().chain(more))
    }

    /// Each state that stands somewhere, in the order found.
    pub(crate) fn positions(&self) -> impl Iterator<Item = (StateId, Position)> {
        (0..).zip(&self.states).filter_map(|(id, state)| Some((StateId(id), state.position?)))
    }

    /// Whether every state was played on from in every way.
    pub(crate) fn is_complete(&self) -> bool {
        self.states.iter().all(|state| !state.is_open)
    }

    /// By state: whether it surely leads to no ending and no error.
    pub(crate) fn trapped(&self) -> Vec<bool> {
        self.never_leads_to(|state| state.is_exit || state.is_open)
    }

    /// By state: whether it leads to no state of this kind.
    pub(crate) fn never_leads_to(&self, kind: impl Fn(&FoundState) -> bool) -> Vec<bool> {
        let backwards = Digraph::reversed(self.states.len(), &self.edges);
        let goals = (0..).zip(&self.states).filter(|(_, state)| kind(state)).map(|(id, _)| id);
        backwards.reach(goals).into_iter().map(|leads| !leads).collect()
    }

    /// About how many more bytes it takes to look for traps.
    pub(super) fn bytes_for_traps(&self) -> usize {
        16 * self.states.len() + 8 * self.edges.len()
    }
}
