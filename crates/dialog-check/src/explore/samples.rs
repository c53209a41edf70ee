//! Values worth trying where there are too many to try them all.

use std::{collections::VecDeque, rc::Rc};

use dialog_core::{
    Type, Value,
    program::{Instr, OpId},
};
use foldhash::{HashMap, HashSet};

use super::analysis::{Analysis, Slot};

/// How many of the story's own literals are tried for one value, and how many ops are searched for them.
const LITERALS: usize = 48;
const OPS: usize = 512;
/// Into how many parts a wide draw is cut.
const SPREAD: i64 = 16;

/// What a made-up value is given to.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Receiver {
    Op(OpId),
    Slot(Slot),
}

pub(super) struct Samples {
    /// By slot: the ops that read it.
    readers: Vec<Vec<OpId>>,
    known: HashMap<(Receiver, Type), Rc<[Value]>>,
}

impl Samples {
    pub(super) fn new(analysis: &Analysis) -> Self {
        let mut readers = vec![Vec::new(); analysis.slots.len()];
        for (op, effect) in analysis.effects.iter() {
            let inputs = effect.write.iter().flat_map(|write| &write.inputs);
            for read in effect.tests.iter().chain(inputs) {
                readers[read.slot.index()].push(op);
            }
        }
        Self { readers, known: HashMap::default() }
    }

    /// Something plain, each literal that the value may meet with its neighbours, and something else again.
    pub(super) fn values(&mut self, analysis: &Analysis, receiver: Receiver, kind: Type) -> Rc<[Value]> {
        if let Some(known) = self.known.get(&(receiver, kind)) {
            return known.clone();
        }
        let mut values = vec![plain(kind)];
        let mut add = |value| {
            if !values.contains(&value) && values.len() < 3 * LITERALS {
                values.push(value);
            }
        };
        for op in self.downstream(analysis, receiver) {
            let mut instrs = analysis.program.instrs(op).peekable();
            while let Some(instr) = instrs.next() {
                if kind != Type::Any && analysis.program.result_type(instr) != kind {
                    continue;
                }
                if let Instr::Number(number) = instr {
                    let number = if instrs.peek() == Some(&Instr::Negate) { -number } else { number };
                    for near in [number, number + 1.0, number - 1.0] {
                        add(near.into());
                    }
                } else if let Instr::Text(name) | Instr::Phrase(name) = instr {
                    add(analysis.program.name(name).into());
                }
            }
        }
        add(match kind {
            Type::Bool | Type::Any => true.into(),
            // Anything in one might be of a type that the game never gives.
            Type::List | Type::Record | Type::Flags => kind.blank(),
            Type::Number => 0.into(),
            Type::Text => "something else".into(),
        });
        self.known.entry((receiver, kind)).or_insert(values.into()).clone()
    }

    /// Outcomes of a draw: its ends, an even spread between them, and the literals that it may meet.
    pub(super) fn rolls(&mut self, analysis: &Analysis, op: OpId, low: i64, high: i64) -> Vec<i64> {
        let spread = (0..SPREAD).map(|part| low + (high - low) / SPREAD * part).chain([high]);
        let values = self.values(analysis, Receiver::Op(op), Type::Number);
        let literals = values.iter().filter_map(Value::as_number).map(|it| it as i64);
        let mut rolls: Vec<_> = spread.chain(literals).filter(|it| (low..=high).contains(it)).collect();
        rolls.sort_unstable();
        rolls.dedup();
        rolls
    }

    /// The ops that a value flows into, nearest first.
    fn downstream(&self, analysis: &Analysis, receiver: Receiver) -> Vec<OpId> {
        let readers = |slot: Slot| self.readers[slot.index()].iter().copied().take(OPS);
        let mut pending: VecDeque<_> = match receiver {
            Receiver::Op(op) => [op].into(),
            Receiver::Slot(slot) => readers(slot).collect(),
        };
        let mut ops = Vec::new();
        let mut seen = HashSet::default();
        while ops.len() < OPS
            && let Some(op) = pending.pop_front()
        {
            ops.push(op);
            if let Some(slot) = analysis.effects.written_by(op)
                && seen.insert(slot)
            {
                pending.extend(readers(slot));
            }
        }
        ops
    }
}

/// The value that is given where it makes no difference. The number is one that can be divided by.
pub(super) fn plain(kind: Type) -> Value {
    if kind == Type::Number { 1.into() } else { kind.blank() }
}
