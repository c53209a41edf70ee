//! Says which slots have their ranges followed, and what each may hold when nothing is known of it.

use dialog_core::program::{NodeId, Op, Scope};
use foldhash::HashMap;

use super::{
    possible::{Possible, Range},
    store::Store,
};
use crate::explore::{
    analysis::{Analysis, Bounds, Slot, SlotKind},
    term::Term,
};

pub(super) struct Followed {
    /// By slot.
    pub is_followed: Vec<bool>,
    /// The locals among them, by node.
    pub locals: HashMap<NodeId, Vec<Slot>>,
}

impl Followed {
    /// A slot is followed if it makes a difference, and only this playthrough's own ops change it.
    pub(super) fn new(analysis: &Analysis) -> Self {
        let program = analysis.program;
        let mut is_followed = Vec::new();
        for slot in analysis.slots.all() {
            let is_own = match analysis.slots.kind(slot) {
                SlotKind::Variable(id) => {
                    let variable = program.variable_info(id);
                    !variable.is_hosted && variable.scope != Scope::Persistent
                }
                SlotKind::Item(_) | SlotKind::Visits(_) | SlotKind::Mark(_) => true,
                SlotKind::Draw | SlotKind::Outside | SlotKind::Inventory => false,
            };
            is_followed.push(is_own && !analysis.overall(slot).is_none());
        }
        // One range stands for a local in every frame. That holds if it is forgotten whenever its node is entered or
        // left, and no other node uses it.
        for node in program.nodes() {
            for op in program.node_ops(node) {
                let read = program.instrs(op).filter_map(|instr| instr.operands().variable);
                for id in read.chain(program.op(op).operands().variable) {
                    if matches!(program.variable_info(id).scope, Scope::Local(owner) if owner != node) {
                        is_followed[Slot::variable(id).index()] = false;
                    }
                }
            }
        }
        let mut locals = HashMap::<_, Vec<_>>::default();
        for variable in program.variables().filter(|it| is_followed[Slot::variable(it.id).index()]) {
            if let Scope::Local(node) = variable.scope {
                locals.entry(node).or_default().push(Slot::variable(variable.id));
            }
        }
        Self { is_followed, locals }
    }

    /// The slots of a new game, before `StoryInit`.
    pub(super) fn first_store(&self, analysis: &Analysis) -> Store {
        let mut values = Vec::new();
        for slot in analysis.slots.all() {
            values.push(match analysis.slots.kind(slot) {
                _ if !self.is_followed[slot.index()] || analysis.is_local(slot) => unknown(analysis, slot),
                SlotKind::Variable(id) => Possible::exactly(analysis.program.variable_info(id).kind.blank()),
                _ => Possible::exactly(0.into()),
            });
        }
        Store::new(&values)
    }
}

/// By slot: the values that ops give it, if it is a story-wide variable and they are all written out.
pub(super) fn constants(analysis: &Analysis) -> Vec<Option<Possible>> {
    let is_variable =
        |slot| matches!(analysis.slots.kind(slot), SlotKind::Variable(_)) && !analysis.is_local(slot);
    let mut constants: Vec<_> =
        analysis.slots.all().map(|slot| is_variable(slot).then_some(Possible::NOTHING)).collect();
    for &op in &analysis.flow.ops {
        for slot in analysis.changed_by(op) {
            let known = &mut constants[slot.index()];
            *known = match (analysis.program.op(op), &known) {
                (Op::Set { value, .. }, Some(known))
                    if let Term::Constant(value) = Term::of(analysis, value) =>
                {
                    Some(known.or(&Possible::exactly(value)))
                }
                _ => None,
            };
        }
    }
    constants
}

/// All that a slot can ever hold.
pub(super) fn unknown(analysis: &Analysis, slot: Slot) -> Possible {
    match analysis.slots.kind(slot) {
        SlotKind::Variable(id) => Possible::any(analysis.program.variable_info(id).kind),
        SlotKind::Item(_) | SlotKind::Visits(_) | SlotKind::Mark(_) => {
            Possible::Numbers(Range::whole(Bounds::COUNT))
        }
        SlotKind::Draw | SlotKind::Outside | SlotKind::Inventory => Possible::Anything,
    }
}
