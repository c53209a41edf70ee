//! Works out, for each op, which values the rest of play can depend on.
//!
//! Two states at one op that agree on those values play alike: the same lines and options, errors and endings.
//! This is liveness, run backwards over the program, with a [`Window`] in place of a bit. An empty window is a
//! dead variable, and a bounded one a capped counter. Read this from the bottom up:
//!
//! ```text
//!                               needed before it
//! <<set $bonus to $luck>>       $trust from 1 to 2       Nothing tests `$bonus`, so `$luck` is not needed.
//! <<set $trust += 1>>           $trust from 1 to 2
//! You have $bonus.              $trust from 2 to 3       A value that is only shown is not needed.
//! <<if $trust gte 3>>           $trust from 2 to 3
//! ```
//!
//! The steps are:
//!
//! 1. [`flow`] says which op can follow which.
//! 2. [`effects`] says what each op tests and writes, with [`expression`] to read its code and [`slots`] to number
//!    the values.
//! 3. `find_overall` gives each slot one window that is wide enough anywhere. It serves where the ops that follow
//!    are not known: in a called node, and for a persistent variable.
//! 4. `find_needs` carries windows backwards from each test, until no loop changes them. [`trie`] stores them.
//! 5. `find_outside_reads` says where a draw, the host or the player's typing makes a difference.

mod effects;
mod expression;
mod flow;
mod slots;
mod trie;
mod window;

use std::collections::BTreeMap;

use dialog_core::{
    Program, Type,
    program::{Instr, OpId, Scope, VariableId},
};

pub(super) use self::{
    effects::numbers,
    slots::{Slot, SlotKind},
    trie::Needs,
    window::{Bounds, FAR, Window},
};
use self::{
    effects::{Effects, Written},
    expression::Read,
    flow::OpFlow,
    slots::SlotTable,
    trie::Trie,
};
use crate::digraph::Digraph;

/// How many passes over a loop are always made.
const FREE_PASSES: usize = 8;
/// How many ops the passes after those may look at, in all. Then a loop that has not settled needs everything.
const MOST_EXTRA_UPDATES: usize = 2_000_000;

pub(super) struct Analysis<'p> {
    pub program: &'p Program,
    pub functions: BTreeMap<&'p str, Type>,
    pub flow: OpFlow,
    pub slots: SlotTable<'p>,
    pub effects: Effects,
    pub trie: Trie,
    /// The host's variables that make a difference.
    pub hosted: Vec<VariableId>,
    /// By vertex of the flow: what is needed from there until its node returns. Callers add their own needs.
    needs: Vec<Needs>,
    /// By slot: a window that is wide enough at every op.
    overall: Vec<Window>,
    /// By slot: what called nodes can add to it, unseen by their callers.
    shifts_in_calls: Vec<Bounds>,
    /// By variable: whether an option or link keeps it.
    is_kept: Vec<bool>,
    /// By op.
    outside_reads: Vec<OutsideReads>,
}

/// How an op depends on what the state does not hold.
#[derive(Clone, Copy)]
pub(super) struct OutsideReads {
    /// Which outcomes of its random draws make a difference.
    pub draws: Window,
    /// Whether the host or the player's typing makes a difference.
    pub is_unknown: bool,
}

impl OutsideReads {
    const NONE: Self = Self { draws: Window::NONE, is_unknown: false };
}

impl<'p> Analysis<'p> {
    pub(super) fn new(program: &'p Program) -> Self {
        let flow = OpFlow::new(program);
        let (effects, slots) = Effects::new(program, &flow);
        let mut this = Self {
            program,
            functions: program.host_functions(),
            trie: Trie::new(slots.len()),
            needs: vec![Needs::default(); flow.graph.len()],
            overall: vec![Window::NONE; slots.len()],
            hosted: Vec::new(),
            shifts_in_calls: Vec::new(),
            is_kept: kept_variables(program),
            outside_reads: vec![OutsideReads::NONE; flow.ops.len()],
            flow,
            slots,
            effects,
        };
        this.shifts_in_calls = this.shifts(|op| this.flow.is_called[op.index()]);
        this.find_overall();
        this.find_needs();
        this.find_outside_reads();
        let matters = |id| !this.overall(Slot::variable(id)).is_none();
        this.hosted =
            program.variables().filter(|it| it.is_hosted && matters(it.id)).map(|it| it.id).collect();
        this
    }

    pub(super) fn needs(&self, op: OpId) -> Needs {
        self.needs[op.index()]
    }

    pub(super) fn outside_reads(&self, op: OpId) -> OutsideReads {
        self.outside_reads[op.index()]
    }

    pub(super) fn overall(&self, slot: Slot) -> Window {
        self.overall[slot.index()]
    }

    /// Which of a slot's values make a difference from an op on, whatever has called its node.
    pub(super) fn window_at(&self, op: OpId, slot: Slot) -> Window {
        if self.flow.is_called[op.index()] || self.is_lasting(slot) {
            return self.overall(slot);
        }
        self.trie.get(self.needs(op), slot)
    }

    /// The slots that an op may change. For an offer, that is the mark which its pick sets.
    pub(super) fn changed_by(&self, op: OpId) -> impl Iterator<Item = Slot> {
        let entered = self.program.targets(op).chain(self.program.op(op).operands().counted);
        let counts =
            entered.map(SlotKind::Visits).chain([SlotKind::Mark(op)]).filter_map(|it| self.slots.find(it));
        counts.chain(self.effects.written_by(op)).chain(self.received_by(op))
    }

    /// The variables that carry a value to an op, which leaves them blank.
    pub(super) fn received_by(&self, op: OpId) -> impl Iterator<Item = Slot> {
        self.program
            .instrs(op)
            .filter_map(|instr| if let Instr::Received(id) = instr { Some(Slot::variable(id)) } else { None })
    }

    /// Whether an op calls a function that the game need not have.
    pub(super) fn may_lack_function(&self, op: OpId, function: &str) -> bool {
        let program = self.program;
        program.instrs(op).any(
            |it| matches!(it, Instr::Host { name, is_optional: true, .. } if program.name(name) == function),
        )
    }

    pub(super) fn is_local(&self, slot: Slot) -> bool {
        matches!(self.slots.kind(slot), SlotKind::Variable(id) if matches!(self.program.variable_info(id).scope, Scope::Local(_)))
    }

    /// Whether a slot is taken to be needed everywhere. Persistent variables outlast the story, and the locals
    /// of an included node travel with its links or, in a Twine story, are its includers' too. A local that an option
    /// keeps is read wherever that is picked.
    pub(super) fn is_lasting(&self, slot: Slot) -> bool {
        let SlotKind::Variable(id) = self.slots.kind(slot) else { return false };
        match self.program.variable_info(id).scope {
            Scope::Story => false,
            Scope::Persistent => true,
            Scope::Local(node) => {
                // A tunnel that returns elsewhere may lead to any label of its caller.
                let may_be_returned_to = self.flow.has_onward && self.program.outlasts_diverts(id);
                self.flow.is_included(node) || self.is_kept[id.index()] || may_be_returned_to
            }
        }
    }

    /// Whether the story does not decide a slot's value.
    pub(super) fn is_unknown(&self, slot: Slot) -> bool {
        match self.slots.kind(slot) {
            SlotKind::Variable(id) => self.program.variable_info(id).is_hosted,
            SlotKind::Outside => true,
            SlotKind::Draw
            | SlotKind::Inventory
            | SlotKind::Item(_)
            | SlotKind::Visits(_)
            | SlotKind::Mark(_) => false,
        }
    }

    /// Leads from each slot to those that go into its value.
    pub(super) fn sources(&self) -> Digraph {
        let mut edges = Vec::new();
        for (_, write) in self.effects.writes() {
            edges.extend(write.inputs.iter().map(|input| (write.slot.0, input.slot.0)));
        }
        Digraph::new(self.slots.len(), edges.into_iter())
    }

    /// By slot: the bounds of what one of the counted ops adds to it. Visits count up wherever they are.
    fn shifts(&self, is_counted: impl Fn(OpId) -> bool) -> Vec<Bounds> {
        let mut shifts = vec![Bounds::ZERO; self.slots.len()];
        for slot in self.slots.all() {
            if let SlotKind::Visits(_) = self.slots.kind(slot) {
                shifts[slot.index()].most = 1.0;
            }
        }
        for (op, write) in self.effects.writes() {
            if let Written::Shifted(by) = write.value
                && is_counted(op)
            {
                shifts[write.slot.index()] = shifts[write.slot.index()].hull(by);
            }
        }
        shifts
    }

    /// A slot matters if it is tested, or goes into one that matters. Its window then holds each of those reads,
    /// however often the story shifts it beforehand.
    fn find_overall(&mut self) {
        let mut reads: Vec<Read> = self.effects.iter().flat_map(|(_, it)| it.tests.iter().copied()).collect();
        let matters = self.sources().reach(reads.iter().map(|read| read.slot.0));
        for (_, write) in self.effects.writes() {
            if matters[write.slot.index()] {
                reads.extend(&write.inputs);
            }
        }
        let shifts = self.shifts(|_| true);
        for Read { slot, window } in reads {
            let overall = &mut self.overall[slot.index()];
            *overall = overall.hull(window.before_many(shifts[slot.index()]));
        }
    }

    /// Takes each loop, and each op outside any, after all that it leads to.
    fn find_needs(&mut self) {
        let mut order = Vec::new();
        let mut components = Vec::new();
        self.flow.graph.components(0..self.needs.len() as u32, |members| {
            components.push(order.len()..order.len() + members.len());
            order.extend_from_slice(members);
        });
        let mut extra_updates = MOST_EXTRA_UPDATES;
        let mut everything = None;
        for component in components {
            let members = &order[component];
            if self.settle(members, &mut extra_updates) {
                continue;
            }
            let all = *everything.get_or_insert_with(|| self.everything());
            for &vertex in members {
                self.needs[vertex as usize] = all;
            }
        }
    }

    /// Updates a loop's vertices until none changes. False if the extra updates run out first.
    fn settle(&mut self, members: &[u32], extra_updates: &mut usize) -> bool {
        let mut passes = 0;
        loop {
            if passes >= FREE_PASSES {
                let Some(left) = extra_updates.checked_sub(members.len()) else { return false };
                *extra_updates = left;
            }
            passes += 1;
            let mut has_changed = false;
            for &vertex in members {
                let needs = self.needs_before(vertex);
                has_changed |= needs != self.needs[vertex as usize];
                self.needs[vertex as usize] = needs;
            }
            if !has_changed || members.len() == 1 {
                return true;
            }
        }
    }

    /// Each slot, with its overall window.
    fn everything(&mut self) -> Needs {
        let mut needs = Needs::default();
        for slot in self.slots.all().filter(|slot| slot.is_stored()) {
            needs = self.trie.set(needs, slot, self.overall[slot.index()]);
        }
        needs
    }

    /// What any of a vertex's successors needs.
    fn needs_after(&mut self, vertex: u32) -> Needs {
        let mut needs = Needs::default();
        for &next in self.flow.graph.successors(vertex) {
            needs = self.trie.join(needs, self.needs[next as usize]);
        }
        needs
    }

    /// What is needed after a vertex, less what it overwrites, and with what it reads.
    fn needs_before(&mut self, vertex: u32) -> Needs {
        let after = self.needs_after(vertex);
        let Some(&op) = self.flow.ops.get(vertex as usize) else { return after };
        let Some(effect) = self.effects.of(op) else { return after };

        let mut needs = after;
        if let Some(write) = &effect.write {
            let window = self.trie.get(after, write.slot);
            let window = match write.value {
                Written::Shifted(by) if self.flow.repeats[op.index()] => window.before_many(by),
                Written::Shifted(by) => window.before(by),
                Written::Fresh | Written::Drawn(_) => Window::NONE,
            };
            needs = self.trie.set(needs, write.slot, window);
        }
        for Read { slot, window } in self.reads_that_matter(op, after) {
            if slot.is_stored() {
                let window = window.before_many(self.shifts_in_calls[slot.index()]);
                needs = self.trie.set(needs, slot, window.hull(self.trie.get(needs, slot)));
            }
        }
        needs
    }

    /// An op's tests and, if what it writes is needed `after` it, the reads that go into that.
    fn reads_that_matter(&self, op: OpId, after: Needs) -> Vec<Read> {
        let Some(effect) = self.effects.of(op) else { return Vec::new() };
        let mut reads = effect.tests.clone();
        if let Some(write) = &effect.write {
            // A called node cannot see what its callers need.
            let is_needed_elsewhere = self.flow.is_called[op.index()] || self.is_lasting(write.slot);
            let window =
                if is_needed_elsewhere { self.overall(write.slot) } else { self.trie.get(after, write.slot) };
            write.add_reads(window, &mut reads);
        }
        reads
    }

    fn find_outside_reads(&mut self) {
        let ops: Vec<_> = self.effects.iter().map(|(op, _)| op).collect();
        for op in ops {
            let after = self.needs_after(op.index() as u32);
            let mut outside = OutsideReads::NONE;
            for Read { slot, window } in self.reads_that_matter(op, after) {
                if slot == Slot::DRAW {
                    outside.draws = outside.draws.hull(window);
                }
                outside.is_unknown |= self.is_unknown(slot);
            }
            self.outside_reads[op.index()] = outside;
        }
    }
}

fn kept_variables(program: &Program) -> Vec<bool> {
    let mut is_kept = vec![false; program.variables().len()];
    for choice in program.ops().iter().filter_map(|op| op.operands().choice) {
        for variable in program.kept_by(choice) {
            is_kept[variable.index()] = true;
        }
    }
    is_kept
}
