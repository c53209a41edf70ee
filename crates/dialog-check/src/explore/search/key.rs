//! Boils a state down to a 128-bit hash of what the rest of play depends on.
//!
//! The hash of the values is a sum with a term for each needed slot. A state's sum is its parent's, corrected
//! for the slots that changed value or window, so it costs the same in a story of any size.
//!
//! The rest of the key is the position: each frame with its links and locals, the options that can be picked, and
//! the line that is being joined.

use dialog_core::{
    Event, Runner, Value,
    program::{NodeId, OpId, Scope, VariableId},
    run::{Change, Frame, Stack},
};
use xxhash_rust::xxh3::xxh3_128;

use crate::explore::{
    analysis::{Analysis, Needs, Slot, SlotKind, Window},
    values::{hash, magnitude},
};

/// Two halves, since a `u128` would pad each entry of a table by a third.
pub(super) type Key = [u64; 2];

/// The part of a key that is handed from a state to its children.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest {
    needs: Needs,
    values: u128,
    /// The sum for the persistent variables.
    pub persistent: u128,
}

/// A value that went into the latest key and may be new.
pub(super) struct SeenValue {
    pub slot: Slot,
    pub hash: u128,
    /// See [`magnitude`].
    pub magnitude: f64,
}

/// Says what the next bytes of a position are.
#[derive(Clone, Copy)]
enum Tag {
    Frame,
    Link,
    Local,
    Option,
    Prompt,
    HeldLine,
    Kept,
    OwnNode,
    Previous,
    SetAside,
}

#[derive(Default)]
pub(super) struct Hasher {
    pub seen_values: Vec<SeenValue>,
    changed: Vec<Slot>,
    position: Vec<u8>,
}

impl Hasher {
    /// The key of a state. `digest` is its parent's, and becomes its own.
    pub(super) fn key(
        &mut self,
        analysis: &mut Analysis,
        runner: &Runner,
        parent: Option<&Runner>,
        digest: &mut Digest,
    ) -> Key {
        let mut needs = Needs::default();
        for frame in runner.state().frames().chain(runner.state().set_aside().flat_map(Stack::frames)) {
            needs = analysis.trie.join(needs, analysis.needs(frame.at()));
        }
        let analysis = &*analysis;
        // Where most of the parent's terms would have to be taken out, it is quicker to begin again.
        if analysis.trie.len(needs) < analysis.trie.len(digest.needs) / 2 {
            *digest = Digest::of_persistent(digest.persistent);
        }
        // First for the values that changed, in the parent's windows, and then for the windows that changed.
        if let Some(parent) = parent {
            self.find_changes(analysis, runner, parent);
            for index in 0..self.changed.len() {
                let slot = self.changed[index];
                let window = analysis.trie.get(digest.needs, slot);
                digest.replace(term(analysis, parent, slot, window), term(analysis, runner, slot, window));
                let window = analysis.trie.get(needs, slot);
                if let Some(value) = shared_value(analysis, runner, slot).filter(|_| !window.is_none()) {
                    self.note_value(slot, &value, window);
                }
            }
        }
        analysis.trie.differences(digest.needs, needs, &mut |slot, from, to| {
            digest.replace(term(analysis, runner, slot, from), term(analysis, runner, slot, to));
        });
        digest.needs = needs;
        self.write_position(analysis, runner);
        self.position.extend(digest.values.wrapping_add(digest.persistent).to_le_bytes());
        halves(xxh3_128(&self.position))
    }

    /// The sum for the persistent variables. One that is unset differs from a blank one, as `StoryInit` fills it.
    pub(super) fn persistent_sum(&mut self, analysis: &Analysis, runner: &Runner) -> u128 {
        let mut sum = 0_u128;
        for (name, value) in runner.persistent_variables() {
            let Some(slot) = analysis.program.variable(&name).map(Slot::variable) else { continue };
            sum = sum.wrapping_add(self.note_value(slot, &value, analysis.overall(slot)));
        }
        sum
    }

    fn find_changes(&mut self, analysis: &Analysis, runner: &Runner, parent: &Runner) {
        self.changed.clear();
        runner.state().changes_since(parent.state(), |change| {
            let kind = match change {
                Change::Variable(id) => SlotKind::Variable(id),
                Change::Item(name) => SlotKind::Item(name),
                Change::Visits(node) => SlotKind::Visits(node),
                Change::Mark(op) => SlotKind::Mark(op),
            };
            self.changed.extend(analysis.slots.find(kind));
        });
        // Pooled items are reported one after another.
        self.changed.dedup();
    }

    fn write_position(&mut self, analysis: &Analysis, runner: &Runner) {
        self.position.clear();
        for frame in runner.state().frames() {
            self.write_frame(analysis, frame);
        }
        for stack in runner.state().set_aside() {
            self.position.push(Tag::SetAside as u8);
            for frame in stack.frames() {
                self.write_frame(analysis, frame);
            }
            for (op, kept) in stack.options() {
                self.write(Tag::Option, op, false);
                self.write_kept(analysis, kept);
            }
        }
        match runner.current() {
            Some(Event::Menu(menu)) => {
                for (option, kept) in menu.options().zip(menu.kept_values()) {
                    if let Some(op) = option.label.op().filter(|_| option.enabled) {
                        self.write(Tag::Option, op, true);
                        self.write_kept(analysis, kept);
                    }
                }
            }
            Some(Event::Input(_)) => self.position.push(Tag::Prompt as u8),
            // A search stops at none of the others.
            Some(Event::Line(_) | Event::Command(_) | Event::End) | None => {}
        }
        if runner.state().is_inside_line() {
            self.write_held_line(runner);
        }
    }

    fn write_frame(&mut self, analysis: &Analysis, frame: &Frame) {
        self.write(Tag::Frame, frame.at(), frame.is_included());
        let program = analysis.program;
        if frame.own_op() != frame.at() {
            self.write_node(Tag::OwnNode, program.node_of(frame.own_op()));
        }
        if let Some(op) = frame.came_from()
            && analysis.flow.has_previous
            && analysis.flow.asks_previous[program.node_of(frame.own_op()).index()]
        {
            self.write_node(Tag::Previous, program.node_of(op));
        }
        for ((link, enabled), kept) in frame.links().zip(frame.kept_values()) {
            self.write(Tag::Link, link, enabled);
            self.write_kept(analysis, kept);
        }
        for (id, value) in frame.locals() {
            let slot = Slot::variable(*id);
            let window = if analysis.is_lasting(slot) {
                analysis.overall(slot)
            } else {
                analysis.trie.get(analysis.needs(frame.at()), slot)
            };
            if !window.is_none() {
                let hash = self.note_value(slot, value, window);
                self.position.push(Tag::Local as u8);
                self.position.extend(hash.to_le_bytes());
            }
        }
    }

    /// Writes what decides where the held line ends: its glue and its speaker. Its fragments have been counted as
    /// reached already, so lines that differ only in those make one state.
    fn write_held_line(&mut self, runner: &Runner) {
        let state = runner.state();
        let glue = state.held_glue();
        let resumes = glue.is_some_and(|glue| glue.resumes);
        let ends_in_speech =
            state.held_ops().next_back().is_some_and(|op| runner.program().speaker_of(op).is_some());
        self.position.extend([
            Tag::HeldLine as u8,
            glue.is_some().into(),
            resumes.into(),
            ends_in_speech.into(),
        ]);
        let seam = state.held_seam();
        self.position.extend([seam.is_open.into(), seam.is_glued.into(), seam.silent_calls.min(255) as u8]);
        if let Some(speaker) = state.held_ops().find_map(|op| runner.program().op(op).operands().speaker) {
            self.position.extend((speaker.index() as u32).to_le_bytes());
        }
    }

    fn write_kept(&mut self, analysis: &Analysis, kept: &[(VariableId, Value)]) {
        for (id, value) in kept {
            let slot = Slot::variable(*id);
            let hash = self.note_value(slot, value, analysis.overall(slot));
            self.position.push(Tag::Kept as u8);
            self.position.extend(hash.to_le_bytes());
        }
    }

    fn write_node(&mut self, tag: Tag, node: NodeId) {
        self.position.push(tag as u8);
        self.position.extend((node.index() as u32).to_le_bytes());
    }

    fn write(&mut self, tag: Tag, op: OpId, flag: bool) {
        self.position.extend([tag as u8, flag.into()]);
        self.position.extend((op.index() as u32).to_le_bytes());
    }

    /// A value's hash. The value is kept among those seen, if it is of a kind that can have no end.
    fn note_value(&mut self, slot: Slot, value: &Value, window: Window) -> u128 {
        let hash = hash(slot, value, window);
        if !window.is_none() && !matches!(value, Value::Bool(_)) {
            let magnitude = value.as_number().map_or_else(|| magnitude(value), |it| window.clamp(it).abs());
            self.seen_values.push(SeenValue { slot, hash, magnitude });
        }
        hash
    }
}

impl Digest {
    /// The digest of a state with no parent.
    pub(super) fn of_persistent(persistent: u128) -> Self {
        Self { persistent, ..Self::default() }
    }

    fn replace(&mut self, old: u128, new: u128) {
        self.values = self.values.wrapping_sub(old).wrapping_add(new);
    }
}

pub(super) fn halves(hash: u128) -> Key {
    [hash as u64, (hash >> 64) as u64]
}

/// What a slot adds to the sum.
fn term(analysis: &Analysis, runner: &Runner, slot: Slot, window: Window) -> u128 {
    if window.is_none() {
        return 0;
    }
    shared_value(analysis, runner, slot).map_or(0, |value| hash(slot, &value, window))
}

/// A slot's value, unless it is a local or persistent variable, which are hashed apart.
fn shared_value(analysis: &Analysis, runner: &Runner, slot: Slot) -> Option<Value> {
    match analysis.slots.kind(slot) {
        SlotKind::Variable(id) if analysis.program.variable_info(id).scope != Scope::Story => None,
        kind => kind.value_in(runner),
    }
}
