//! Counts the values that each slot takes, to notice one that has no end of them.

use foldhash::HashSet;

use super::key::Sighting;
use crate::explore::analysis::{Analysis, Cell, Slot, numbers};

/// How many values beyond any number in the story a slot may take. Doubling overflows in fewer.
const STRAYS: u32 = 1200;
/// With more values than this, a slot is a likely reason for a search that runs out of budget.
const MANY: u32 = 32;

pub(crate) struct Variety {
    seen: HashSet<u64>,
    /// By slot: its values, and how many of them are strays. Only a slot that a loop changes has strays.
    counts: Vec<(u32, Option<u32>)>,
    largest_literal: f64,
}

impl Variety {
    pub(super) fn new(analysis: &Analysis) -> Self {
        let always = |slot| analysis.is_lasting(slot) || matches!(analysis.slots.cell(slot), Cell::Visits(_));
        let mut counts: Vec<_> = analysis.slots.all().map(|slot| (0, always(slot).then_some(0))).collect();
        for (_, write) in analysis.effects.writes().filter(|(op, _)| analysis.flow.repeats[op.index()]) {
            counts[write.slot.index()].1 = Some(0);
        }
        let literals = analysis.flow.ops.iter().flat_map(|&op| numbers(analysis.program, op));
        Self { seen: HashSet::default(), counts, largest_literal: literals.map(f64::abs).fold(0.0, f64::max) }
    }

    /// Notes a new state's values, and says whether it is worth playing on from.
    pub(super) fn admit(&mut self, sightings: &[Sighting]) -> bool {
        let mut is_admitted = true;
        for Sighting { slot, hash, magnitude } in sightings {
            if self.seen.contains(&(*hash as u64)) {
                continue;
            }
            let (values, strays) = &mut self.counts[slot.index()];
            if let Some(strays) = strays.as_mut().filter(|_| *magnitude > self.largest_literal) {
                *strays = strays.saturating_add(1);
                if *strays > STRAYS {
                    is_admitted = false;
                    continue;
                }
            }
            *values += 1;
            self.seen.insert(*hash as u64);
        }
        is_admitted
    }

    /// The slots that play was cut short for.
    pub(crate) fn endless(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.counts).filter(|(_, counts)| counts.1 > Some(STRAYS)).map(|(slot, _)| Slot(slot))
    }

    pub(crate) fn many_valued(&self) -> impl Iterator<Item = Slot> {
        (0..).zip(&self.counts).filter(|(_, counts)| counts.0 > MANY).map(|(slot, _)| Slot(slot))
    }

    pub(super) fn bytes(&self) -> usize {
        self.seen.capacity() * 10
    }
}
