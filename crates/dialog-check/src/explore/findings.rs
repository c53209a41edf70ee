//! All that is known so far, which the threads pool.

use std::collections::{BTreeMap, hash_map::Entry};

use dialog_core::{
    Event, Program, RunError, Runner,
    program::{Op, OpId},
    run::Fault,
};
use foldhash::HashMap;

use super::{
    report::PlayError,
    route::{Route, Step},
};

#[derive(Clone)]
pub(super) struct Findings {
    /// By op.
    pub has_run: Vec<bool>,
    /// By op: whether its line or prompt was shown, or its option could be picked. One that `StoryInit` passes over
    /// counts too.
    pub is_shown: Vec<bool>,
    /// By op: false if it is proven that no play runs it or, if it has a text, shows that.
    pub is_possible: Vec<bool>,
    /// By the op at which the story ends.
    pub endings: BTreeMap<OpId, Route>,
    pub errors: Vec<PlayError>,
    /// Where each is in `errors`.
    error_positions: HashMap<ErrorKey, usize>,
    /// Where playthroughs that never ended came into their loops.
    pub suspects: Vec<Suspect>,
}

/// A state that may be trapped.
#[derive(Clone)]
pub(super) struct Suspect {
    pub steps: Vec<Step>,
    pub runner: Runner,
}

/// What makes two run-time errors one finding.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum ErrorKey {
    /// The nodes of a silent loop, which is stopped at whichever of its ops takes the last step.
    Loop(Vec<String>),
    AtPlace(String, std::mem::Discriminant<Fault>),
}

impl ErrorKey {
    pub(super) fn of(error: &RunError) -> Self {
        match &error.fault {
            Fault::EndlessLoop(nodes) => Self::Loop(nodes.iter().map(ToString::to_string).collect()),
            fault => Self::AtPlace(error.place.to_string(), std::mem::discriminant(fault)),
        }
    }
}

impl Findings {
    /// Nothing found, and nothing ruled out.
    pub(super) fn new(program: &Program) -> Self {
        let ops = program.ops().len();
        Self {
            has_run: vec![false; ops],
            is_shown: vec![false; ops],
            is_possible: vec![true; ops],
            endings: BTreeMap::new(),
            errors: Vec::new(),
            error_positions: HashMap::default(),
            suspects: Vec::new(),
        }
    }

    /// Adds all that another has found or proven. Of two routes to one place, the shorter is kept.
    pub(super) fn merge(&mut self, other: &Self) {
        for index in 0..self.has_run.len() {
            self.has_run[index] |= other.has_run[index];
            self.is_shown[index] |= other.is_shown[index];
            self.is_possible[index] &= other.is_possible[index];
        }
        for (&op, route) in &other.endings {
            self.add_ending(op, route);
        }
        for found in &other.errors {
            self.add_error(&found.error, &found.route);
        }
    }

    pub(super) fn add_event(&mut self, event: Event<'_>) {
        let mut add = |op: OpId| self.is_shown[op.index()] = true;
        match event {
            Event::Line(line) => {
                for op in line.ops() {
                    add(op);
                }
            }
            Event::Menu(menu) => {
                for op in menu.options().filter(|it| it.enabled).filter_map(|it| it.label.op()) {
                    add(op);
                }
            }
            Event::Input(prompt) if let Some(op) = prompt.question.op() => add(op),
            Event::Input(_) | Event::Command(_) | Event::End => {}
        }
    }

    pub(super) fn add_ending(&mut self, op: OpId, route: &Route) {
        if self.endings.get(&op).is_none_or(|known| route.len() < known.len()) {
            self.endings.insert(op, route.clone());
        }
    }

    pub(super) fn add_error(&mut self, error: &RunError, route: &Route) {
        let found = || PlayError { error: error.clone(), route: route.clone() };
        match self.error_positions.entry(ErrorKey::of(error)) {
            Entry::Occupied(position) => {
                let known = &mut self.errors[*position.get()];
                if route.len() < known.route.len() {
                    *known = found();
                }
            }
            Entry::Vacant(vacancy) => {
                vacancy.insert(self.errors.len());
                self.errors.push(found());
            }
        }
    }

    pub(super) fn has_error(&self, error: &RunError) -> bool {
        self.error_positions.contains_key(&ErrorKey::of(error))
    }

    /// Whether an op is a line, an option or an `end` that has been neither reached nor proven out of reach.
    pub(super) fn is_undecided(&self, program: &Program, op: OpId) -> bool {
        let is_unreached = if program.op(op) == Op::End {
            !self.has_run[op.index()]
        } else {
            !self.is_shown[op.index()] && program.is_seen(op)
        };
        is_unreached && self.is_possible[op.index()]
    }

    pub(super) fn has_undecided(&self, program: &Program) -> bool {
        program.op_ids().any(|op| self.is_undecided(program, op))
    }
}
