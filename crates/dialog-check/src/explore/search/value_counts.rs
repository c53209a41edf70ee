//! Counts the values that each slot takes, to notice one that has no end of them.

use foldhash::HashSet;

use super::key::SeenValue;
use crate::explore::analysis::{Analysis, Slot, SlotKind, numbers};

/// How many values beyond any number in the story a slot may take. Doubling overflows in fewer.
const MOST_BEYOND_LITERALS: u32 = 1200;
/// With more values than this, a slot is a likely reason for a search that runs out of budget.
const MANY: u32 = 32;

#[derive(Clone, Copy, Default)]
struct Count {
    /// Whether a loop can change the slot. No other can take values without end.
    is_in_loop: bool,
    values: u32,
    /// How many of the values of a slot in a loop are beyond any number in the story.
    beyond_literals: u32,
}

impl Count {
    fn is_endless(self) -> bool {
        self.beyond_literals > MOST_BEYOND_LITERALS
    }
}

pub(crate) struct ValueCounts {
    seen: HashSet<u64>,
    /// By slot.
    counts: Vec<Count>,
    largest_literal: f64,
}

impl ValueCounts {
    pub(super) fn new(analysis: &Analysis) -> Self {
        let mut counts = vec![Count::default(); analysis.slots.len()];
        for slot in analysis.slots.all() {
            counts[slot.index()].is_in_loop =
                analysis.is_lasting(slot) || matches!(analysis.slots.kind(slot), SlotKind::Visits(_));
        }
        for (op, write) in analysis.effects.writes() {
            counts[write.slot.index()].is_in_loop |= analysis.flow.repeats[op.index()];
        }
        let literals = analysis.flow.ops.iter().flat_map(|&op| numbers(analysis.program, op));
        Self { seen: HashSet::default(), counts, largest_literal: literals.map(f64::abs).fold(0.0, f64::max) }
    }

    /// Notes a new state's values, and says whether it is worth playing on from.
    pub(super) fn admit(&mut self, values: &[SeenValue]) -> bool {
        let mut is_admitted = true;
        for &SeenValue { slot, hash, magnitude } in values {
            if self.seen.contains(&(hash as u64)) {
                continue;
            }
            let count = &mut self.counts[slot.index()];
            if count.is_in_loop && magnitude > self.largest_literal {
                count.beyond_literals = count.beyond_literals.saturating_add(1);
                if count.is_endless() {
                    is_admitted = false;
                    continue;
                }
            }
            count.values += 1;
            self.seen.insert(hash as u64);
        }
        is_admitted
    }

    /// The slots that play was cut short for.
    pub(crate) fn endless(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.counts).filter(|(_, count)| count.is_endless()).map(|(slot, _)| Slot(slot))
    }

    pub(crate) fn many_valued(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.counts).filter(|(_, count)| count.values > MANY).map(|(slot, _)| Slot(slot))
    }
}
