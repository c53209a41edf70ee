//! What each slot may hold at one point of a story. Copies share what they have not changed.

use std::rc::Rc;

use super::possible::Possible;
use crate::explore::analysis::Slot;

const CHUNK: usize = 16;

#[derive(Clone)]
pub(super) struct Store {
    chunks: Rc<Vec<Rc<Vec<Possible>>>>,
}

impl Store {
    /// The values are by slot.
    pub(super) fn new(values: &[Possible]) -> Self {
        Self { chunks: Rc::new(values.chunks(CHUNK).map(|chunk| Rc::new(chunk.to_vec())).collect()) }
    }

    pub(super) fn get(&self, slot: Slot) -> &Possible {
        &self.chunks[slot.index() / CHUNK][slot.index() % CHUNK]
    }

    pub(super) fn set(&mut self, slot: Slot, value: Possible) {
        let chunk = &mut Rc::make_mut(&mut self.chunks)[slot.index() / CHUNK];
        Rc::make_mut(chunk)[slot.index() % CHUNK] = value;
    }

    /// The slots in which another may hold something that this one does not.
    pub(super) fn lacking(&self, other: &Self) -> Vec<Slot> {
        let mut slots = Vec::new();
        if Rc::ptr_eq(&self.chunks, &other.chunks) {
            return slots;
        }
        for (index, (own, others)) in self.chunks.iter().zip(other.chunks.iter()).enumerate() {
            if Rc::ptr_eq(own, others) {
                continue;
            }
            for (offset, (own, other)) in own.iter().zip(others.iter()).enumerate() {
                if !own.has_all_of(other) {
                    slots.push(Slot((index * CHUNK + offset) as u32));
                }
            }
        }
        slots
    }

    /// Lets each slot hold what it may in another too.
    pub(super) fn add(&mut self, other: &Self) {
        for slot in self.lacking(other) {
            self.set(slot, self.get(slot).or(other.get(slot)));
        }
    }
}
