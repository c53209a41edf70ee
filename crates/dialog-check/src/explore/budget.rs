//! The time and the memory that a part of the work may take.

use std::time::{Duration, Instant};

use super::report::Gap;

/// How often the system is asked what the process holds. Little can be allocated in between.
const READINGS: Duration = Duration::from_millis(1);
/// See [`Budget::ops`].
const OPS_FOR_A_STATE: usize = 100;
const FEWEST_OPS: usize = 20_000;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    deadline: Instant,
    /// The most states that one search may find. All other work that is counted is limited in proportion.
    pub states: usize,
    /// What the process held when the work began, in bytes.
    held_at_first: usize,
    /// How many bytes more it may come to hold.
    bytes: usize,
    next_reading: Instant,
}

impl Budget {
    pub(super) fn new(time: Duration, bytes: usize, states: usize) -> Self {
        let now = Instant::now();
        Self { deadline: now + time, states, held_at_first: resident_bytes(), bytes, next_reading: now }
    }

    /// One that ends after this long, if not sooner.
    pub(super) fn for_at_most(self, time: Duration) -> Self {
        Self { deadline: self.deadline.min(Instant::now() + time), ..self }
    }

    /// One with so many hundredths of the memory. The rest is left for later work.
    pub(super) fn with_memory_share(self, percent: usize) -> Self {
        Self { bytes: self.bytes / 100 * percent, ..self }
    }

    pub(super) fn with_states(self, states: usize) -> Self {
        Self { states: self.states.min(states), ..self }
    }

    pub(super) fn without_memory_limit(self) -> Self {
        Self { bytes: usize::MAX, ..self }
    }

    /// How many ops one search or one playthrough may run, beyond one for each of the story's.
    pub(super) fn ops(&self) -> usize {
        self.states.saturating_mul(OPS_FOR_A_STATE).saturating_add(FEWEST_OPS)
    }

    pub(super) fn time_left(&self) -> Duration {
        self.deadline.saturating_duration_since(Instant::now())
    }

    /// Which part of it is spent, if so many bytes are about to be taken at once.
    pub(super) fn spent(&mut self, coming_bytes: usize) -> Option<Gap> {
        let now = Instant::now();
        if now >= self.next_reading {
            if resident_bytes().saturating_sub(self.held_at_first) + coming_bytes > self.bytes {
                return Some(Gap::Memory);
            }
            self.next_reading = now + READINGS;
        }
        (now > self.deadline).then_some(Gap::Time)
    }
}

/// How much memory the process holds, as the system measures it. Where it does not say, none.
fn resident_bytes() -> usize {
    memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem)
}
