//! What each op reads and writes.

use dialog_core::{
    Program, Type,
    program::{ChoiceId, Code, Instr, NodeId, Op, OpId, Scope},
    story::Order,
};

use super::{
    expression::{Read, Reader},
    flow::OpFlow,
    slots::{Slot, SlotKind, SlotTable},
    window::{Bounds, Window},
};

/// In a story that writes a number this large, any arithmetic may overflow.
const HUGE: f64 = 1e20;

#[derive(Default)]
pub(crate) struct Effect {
    /// The reads that decide where play goes, whether a line shows, or whether the op fails.
    pub tests: Vec<Read>,
    pub write: Option<Write>,
}

pub(crate) struct Write {
    pub slot: Slot,
    /// The reads that matter if the slot does. They leave out the one that `value` names.
    pub inputs: Vec<Read>,
    pub value: Written,
}

#[derive(Clone, Copy)]
pub(crate) enum Written {
    /// Something that follows from the inputs alone.
    Fresh,
    /// What it held, plus something within these bounds.
    Shifted(Bounds),
    /// A random draw, plus something within these bounds.
    Drawn(Bounds),
}

impl Effect {
    fn testing(tests: Vec<Read>) -> Self {
        Self { tests, write: None }
    }

    fn writing(write: Write) -> Self {
        Self { tests: Vec::new(), write: Some(write) }
    }

    /// Makes each read of a node's visits a read of those of every node that may be on screen with it.
    fn read_visits_on_screen(&mut self, node: NodeId, flow: &OpFlow, slots: &mut SlotTable) {
        let own = slots.add(SlotKind::Visits(node));
        let mut on_screen = Vec::new();
        for other in flow.on_screen_with(node) {
            on_screen.push(slots.add(SlotKind::Visits(other)));
        }
        let inputs = self.write.as_mut().map(|write| &mut write.inputs);
        for reads in inputs.into_iter().chain([&mut self.tests]) {
            let own_reads: Vec<_> = reads.iter().copied().filter(|read| read.slot == own).collect();
            for read in own_reads {
                reads.extend(on_screen.iter().map(|&slot| Read { slot, ..read }));
            }
        }
    }
}

impl Write {
    /// Adds all that goes into the value, given which of the slot's values make a difference afterwards.
    pub(crate) fn add_reads(&self, after: Window, reads: &mut Vec<Read>) {
        if after.is_none() {
            return;
        }
        reads.extend(&self.inputs);
        if let Written::Drawn(rest) = self.value {
            reads.push(Read { slot: Slot::DRAW, window: after.before(rest) });
        }
    }
}

/// The ops that read or write anything, with their effects.
pub(crate) struct Effects {
    all: Vec<(OpId, Effect)>,
    /// By op: its position in `all`.
    positions: Vec<Option<u32>>,
    /// Whether any op names an item by something that is not written out.
    computes_item: bool,
}

impl Effects {
    pub(crate) fn new<'p>(program: &'p Program, flow: &OpFlow) -> (Self, SlotTable<'p>) {
        let mut slots = SlotTable::new(program, false);
        let effects = Self::gather(program, flow, &mut slots);
        if !effects.computes_item {
            return (effects, slots);
        }
        // A computed name may be any item's, so they all have to share one slot.
        let mut slots = SlotTable::new(program, true);
        let effects = Self::gather(program, flow, &mut slots);
        (effects, slots)
    }

    fn gather<'p>(program: &'p Program, flow: &OpFlow, slots: &mut SlotTable<'p>) -> Self {
        let has_huge = flow.ops.iter().flat_map(|&op| numbers(program, op)).any(|it| it.abs() > HUGE);
        let mut effects =
            Self { all: Vec::new(), positions: vec![None; flow.ops.len()], computes_item: false };
        for &op in &flow.ops {
            let target = program.op(op).operands().variable;
            let mut reader = Reader::new(program, slots, target.map(Slot::variable));
            let mut effect = own_effect(program, op, &mut reader);
            effect.tests.append(&mut tests_of_shown_values(program, op, &mut reader));

            // Whether a number overflows depends on the exact values that go into it.
            let is_persistent = target.is_some_and(|it| program.variable_info(it).scope == Scope::Persistent);
            let runs_again = is_persistent || flow.repeats[op.index()];
            if has_huge || (reader.multiplies_target && runs_again) {
                effect.tests.extend(reader.reads.iter().map(|read| Read::whole(read.slot)));
            }
            effect.tests.append(&mut reader.failure_reads);
            effects.computes_item |= reader.computes_item;

            if program.instrs(op).any(|instr| matches!(instr, Instr::VisitedOnScreen(_))) {
                effect.read_visits_on_screen(program.node_of(op), flow, slots);
            }
            if !effect.tests.is_empty() || effect.write.is_some() {
                effects.positions[op.index()] = Some(effects.all.len() as u32);
                effects.all.push((op, effect));
            }
        }
        effects
    }

    pub(crate) fn of(&self, op: OpId) -> Option<&Effect> {
        self.positions[op.index()].map(|position| &self.all[position as usize].1)
    }

    /// The slot that an op writes.
    pub(crate) fn written_by(&self, op: OpId) -> Option<Slot> {
        Some(self.of(op)?.write.as_ref()?.slot)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (OpId, &Effect)> {
        self.all.iter().map(|(op, effect)| (*op, effect))
    }

    pub(crate) fn writes(&self) -> impl Iterator<Item = (OpId, &Write)> {
        self.iter().filter_map(|(op, effect)| Some((op, effect.write.as_ref()?)))
    }
}

/// What an op does apart from showing its texts.
fn own_effect(program: &Program, op: OpId, reader: &mut Reader) -> Effect {
    match program.op(op) {
        Op::Unless { condition, .. } => {
            reader.condition(condition);
            Effect::testing(reader.reads.clone())
        }
        Op::Offer { choice: option } | Op::Link { choice: option, .. } => {
            option_effect(program, op, option, reader)
        }
        Op::Vary { order: Order::Random, .. } => Effect::testing(vec![Read::whole(Slot::DRAW)]),
        Op::Vary { order: Order::Sequence | Order::Cycle, .. } | Op::Once { .. } => {
            Effect::testing(vec![read_mark(op, reader)])
        }
        Op::Set { variable, value } => Effect::writing(assignment(Slot::variable(variable), value, reader)),
        Op::Input { variable, .. } => Effect::writing(Write {
            slot: Slot::variable(variable),
            inputs: vec![Read::whole(Slot::OUTSIDE)],
            value: Written::Fresh,
        }),
        Op::Items { give, code } => items_effect(give, code, reader),
        // Its arguments matter only if they can fail, which the reader notes.
        Op::Command { args, .. } => {
            reader.code(args);
            Effect::default()
        }
        Op::Quote { variable, .. } => {
            for code in program.shown_code(op) {
                reader.code(code);
            }
            let slot = Slot::variable(variable);
            let inputs = [&reader.reads[..], &[Read::whole(slot)]].concat();
            Effect::writing(Write { slot, inputs, value: Written::Fresh })
        }
        Op::Enter { name, .. } | Op::DivertTo { name, .. } => {
            reader.code(name);
            Effect::testing(reader.reads.clone())
        }
        // These count a visit. `Analysis` lets a count of visits rise anywhere, so that is no write.
        Op::Goto { .. } | Op::Call { .. } | Op::Include { .. } | Op::Divert { .. } | Op::Visit { .. } => {
            Effect::default()
        }
        // These change only which stacks are set aside, which a state's key holds too.
        Op::Land { .. } | Op::Stop(_) | Op::EndTunnel => Effect::default(),
        // These change only the line that is being joined, which a state's key holds with its position.
        Op::Narrate { .. } | Op::Say { .. } | Op::Glue(_) | Op::Unglue | Op::Break | Op::Joint(_) => {
            Effect::default()
        }
        Op::Gather | Op::Menu { .. } | Op::Jump { .. } | Op::Leave | Op::Rejoin | Op::End | Op::Return => {
            Effect::default()
        }
    }
}

fn read_mark(op: OpId, reader: &mut Reader) -> Read {
    Read::whole(reader.slots.add(SlotKind::Mark(op)))
}

fn option_effect(program: &Program, op: OpId, option: ChoiceId, reader: &mut Reader) -> Effect {
    let option = program.choice(option);
    if let Some(needs) = option.needs {
        reader.condition(needs);
    }
    let mut tests = reader.reads.clone();
    if option.once {
        tests.push(read_mark(op, reader));
    }
    Effect::testing(tests)
}

fn assignment(slot: Slot, value: Code, reader: &mut Reader) -> Write {
    let sum = reader.code(value).last().and_then(|term| term.sum);
    let mut write = Write { slot, inputs: reader.reads.clone(), value: Written::Fresh };
    let Some(sum) = sum else { return write };
    let added_to = write.inputs[sum.read].slot;
    if added_to == slot {
        write.value = Written::Shifted(sum.rest);
        write.inputs.remove(sum.read);
    } else if added_to == Slot::DRAW {
        write.value = Written::Drawn(sum.rest);
        write.inputs.remove(sum.read);
    }
    write
}

fn items_effect(gives: bool, code: Code, reader: &mut Reader) -> Effect {
    let operands = reader.code(code);
    let slot = reader.item(operands.first().and_then(|name| name.literal));
    let count = operands.last().map_or(Bounds::ANY, |count| count.bounds.whole());
    let count = Bounds { least: count.least.max(0.0), most: count.most.max(0.0) };
    let value = Written::Shifted(if gives { count } else { count.negated() });
    // A count that is negative or not whole is an error, even of an item that nothing asks for.
    Effect { tests: reader.reads.clone(), write: Some(Write { slot, inputs: reader.reads.clone(), value }) }
}

/// A value that is only shown matters if it can leave its line empty, or keep another from being computed.
fn tests_of_shown_values(program: &Program, op: OpId, reader: &mut Reader) -> Vec<Read> {
    let mut all = Vec::new();
    let mut of_texts = Vec::new();
    for code in program.shown_code(op) {
        let first = reader.reads.len();
        let is_text = reader.code(code).iter().any(|term| !matches!(term.kind, Type::Bool | Type::Number));
        all.extend(&reader.reads[first..]);
        if is_text {
            of_texts.extend(&reader.reads[first..]);
        }
    }
    if all.is_empty() {
        return all;
    }
    let may_be_empty = program.may_be_empty(op);
    if (reader.may_fail || may_be_empty) && program.text_branches(op) {
        return all;
    }
    // A number or a boolean always prints as something.
    if may_be_empty { of_texts } else { Vec::new() }
}

/// The numbers written in an op.
pub(crate) fn numbers(program: &Program, op: OpId) -> impl Iterator<Item = f64> {
    program.instrs(op).filter_map(|instr| instr.operands().number)
}
