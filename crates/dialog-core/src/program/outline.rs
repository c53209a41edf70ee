//! A node as its writer sees it: steps inside options and branches, rather than ops and jumps.

use std::ops::Range;

use super::{
    NodeId, Op, OpId, Program,
    fingerprint::{self, Kind},
};

/// Steps that are nested deeper than this are listed side by side.
pub(crate) const DEEPEST: usize = 200;
/// How many bytes of a text are enough to tell its rewording from another text.
const WORDS: usize = 100;

/// One step of an outline. An outline lists each step before those inside it:
///
/// ```text
/// Line        "Well?"
/// Menu
///   Offer     "Spare him"
///     Line    "He lives."
///   Offer     "Kill him"
///     Condition
///       Branch
///         Set
/// ```
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step {
    pub fingerprint: u32,
    /// The position in the outline after the last step inside this one.
    pub end: usize,
    /// The op that shows it, holds its mark or decides it.
    pub op: OpId,
    /// Where the steps inside it begin.
    pub body: OpId,
    /// Where play goes on after it.
    pub after: OpId,
}

/// Whether steps of this kind can have others inside them.
pub(crate) fn can_nest(fingerprint: u32) -> bool {
    use Kind::{Alternative, Branch, Condition, Link, Menu, Offer, Once, Vary};
    fingerprint::is_one_of(fingerprint, &[Menu, Offer, Link, Condition, Branch, Once, Vary, Alternative])
}

/// The outline of one node.
pub(super) struct Outline {
    steps: Vec<Step>,
    /// For each op of the node, the number of its step.
    numbers: Vec<Option<u32>>,
}

impl Program {
    /// The steps of a node.
    pub(crate) fn outline(&self, node: NodeId) -> &[Step] {
        &self.read_outline(node).steps
    }

    /// The number of an op's step in its node's outline. Ops that only give a node its shape have none.
    pub(crate) fn step_of(&self, op: OpId) -> Option<u32> {
        let node = self.node_of(op);
        self.read_outline(node).numbers[op.index() - self.entry(node).index()]
    }

    /// An outline is worked out the first time that a save needs it.
    fn read_outline(&self, node: NodeId) -> &Outline {
        let outlines = self.outlines.get_or_init(|| self.nodes().map(|_| Default::default()).collect());
        outlines[node.index()].get_or_init(|| {
            let entry = self.entry(node);
            let mut reader = Reader { program: self, steps: Vec::new(), depth: 0 };
            reader.block(entry..self.end_of(node));
            let mut numbers = vec![None; self.node_range(node).len()];
            for (number, step) in (0..).zip(&reader.steps) {
                numbers[step.op.index() - entry.index()].get_or_insert(number);
            }
            Outline { steps: reader.steps, numbers }
        })
    }

    /// The words by which a step is known: its own, or else the first inside it.
    pub(crate) fn words_of(&self, outline: &[Step], step: usize) -> &str {
        let text = outline[step..outline[step].end].iter().find_map(|step| self.text_of(step.op));
        let words = text.map_or("", |text| self.key(text));
        &words[..words.floor_char_boundary(WORDS)]
    }

    /// The `Return` that ends a node.
    pub fn end_of(&self, node: NodeId) -> OpId {
        OpId::at(self.node_range(node).end - 1)
    }
}

/// Reads back the blocks that the compiler laid out as ops. A pack's jumps may go anywhere in their node, so each
/// is held within the block being read.
struct Reader<'a> {
    program: &'a Program,
    steps: Vec<Step>,
    depth: usize,
}

impl Reader<'_> {
    fn block(&mut self, ops: Range<OpId>) {
        let mut at = ops.start;
        while at < ops.end {
            at = if self.depth < DEEPEST { self.statement(at, ops.end) } else { self.single(at) };
        }
    }

    /// Adds the statement that begins at an op, and returns the op after it.
    fn statement(&mut self, at: OpId, end: OpId) -> OpId {
        match self.program.op(at) {
            Op::Gather => self.menu(at, end),
            Op::Unless { to, .. } => self.condition(at, to.clamp(at.next(), end), end),
            Op::Vary { count, .. } => self.vary(at, count, end),
            Op::Once { after } | Op::Link { after, .. } => {
                let after = after.clamp(at.next(), end);
                self.nested(self.program.fingerprint(at), at, at.next()..after, after);
                after
            }
            Op::Narrate { .. }
            | Op::Say { .. }
            | Op::Glue(_)
            | Op::Joint(_)
            | Op::Quote { .. }
            | Op::Divert { .. }
            | Op::DivertTo { .. }
            | Op::Visit { .. }
            | Op::Land { .. }
            | Op::Stop(_)
            | Op::EndTunnel
            | Op::Unglue
            | Op::Break
            | Op::Offer { .. }
            | Op::Menu { .. }
            | Op::Set { .. }
            | Op::Input { .. }
            | Op::Jump { .. }
            | Op::Goto { .. }
            | Op::Call { .. }
            | Op::Include { .. }
            | Op::Enter { .. }
            | Op::Items { .. }
            | Op::Command { .. }
            | Op::Leave
            | Op::Rejoin
            | Op::End
            | Op::Return => self.single(at),
        }
    }

    fn single(&mut self, at: OpId) -> OpId {
        let fingerprint = self.program.fingerprint(at);
        if !fingerprint::is_one_of(fingerprint, &[Kind::Structure, Kind::Gather]) {
            let step = self.open(fingerprint, at, at.next(), at.next());
            self.close(step);
        }
        at.next()
    }

    /// `Gather`, the offers with their conditions, `Menu`, and then each option's body in turn.
    fn menu(&mut self, gather: OpId, end: OpId) -> OpId {
        let mut offers = Vec::new();
        for at in (gather.next().0..end.0).map(OpId) {
            match self.program.op(at) {
                Op::Offer { choice } => offers.push((at, self.program.choice(choice).body)),
                Op::Menu { after, .. } => {
                    let after = after.clamp(at.next(), end);
                    let menu = self.open(self.program.fingerprint(at), at, at.next(), after);
                    let bodies = split(offers.iter().map(|&(_, body)| body), at.next()..after);
                    for ((offer, _), body) in offers.into_iter().zip(bodies) {
                        self.nested(self.program.fingerprint(offer), offer, body, after);
                    }
                    self.close(menu);
                    return after;
                }
                // Alternatives in a label keep a count, so they need a step to be saved by.
                Op::Vary { .. } => _ = self.single(at),
                op if op.can_build_menu() => {}
                _ => break,
            }
        }
        gather.next()
    }

    /// `Unless`, and the first branch. If that ends by jumping further on, what it jumps over is the `else`. An
    /// `else` that is all one `if`, as an `elseif` is, gives more branches of the same condition.
    fn condition(&mut self, first: OpId, otherwise: OpId, end: OpId) -> OpId {
        let after = self.end_of_branches(otherwise, end);
        let heading = fingerprint::condition(self.program.fingerprint(first), false);
        let condition = self.open(heading, first, first.next(), after);
        let mut test = first;
        let mut otherwise = otherwise;
        loop {
            let written = self.program.fingerprint(test);
            self.nested(fingerprint::branch(written, true), test, test.next()..otherwise, after);
            if otherwise == after {
                break;
            }
            match self.program.op(otherwise) {
                Op::Unless { to, .. }
                    if self.end_of_branches(to.clamp(otherwise.next(), after), after) == after =>
                {
                    test = otherwise;
                    otherwise = to.clamp(test.next(), after);
                }
                _ => {
                    self.nested(fingerprint::branch(written, false), test, otherwise..after, after);
                    break;
                }
            }
        }
        self.close(condition);
        after
    }

    /// Where an `if` ends, given where its first branch does.
    fn end_of_branches(&self, otherwise: OpId, end: OpId) -> OpId {
        let last = OpId(otherwise.0 - 1);
        match self.program.op(last) {
            // Any other jump is one that the writer wrote, such as the one out of a loop.
            Op::Jump { to } if Kind::Structure.has(self.program.fingerprint(last)) => {
                to.clamp(otherwise, end)
            }
            _ => otherwise,
        }
    }

    /// `Vary`, a jump to each alternative, and then the alternatives, each of which ends by jumping past the last.
    fn vary(&mut self, at: OpId, count: u32, end: OpId) -> OpId {
        let first = OpId(at.0 + 1 + count).min(end);
        let mut starts = Vec::new();
        for jump in (at.next().0..first.0).map(OpId) {
            if let Op::Jump { to } = self.program.op(jump) {
                starts.push(to.clamp(first, end));
            }
        }
        // With a single alternative there is nothing to count, and its steps can stand beside the `vary`.
        let Some(Op::Jump { to }) = starts.get(1).map(|second| self.program.op(OpId(second.0 - 1))) else {
            return self.single(at);
        };
        let after = to.clamp(first, end);
        let vary = self.open(self.program.fingerprint(at), at, first, after);
        for body in split(starts.into_iter(), first..after) {
            self.nested(Kind::Alternative as u32, at, body, after);
        }
        self.close(vary);
        after
    }

    fn nested(&mut self, fingerprint: u32, op: OpId, body: Range<OpId>, after: OpId) {
        let step = self.open(fingerprint, op, body.start, after);
        self.block(body);
        self.close(step);
    }

    fn open(&mut self, fingerprint: u32, op: OpId, body: OpId, after: OpId) -> usize {
        self.depth += 1;
        self.steps.push(Step { fingerprint, end: 0, op, body, after });
        self.steps.len() - 1
    }

    fn close(&mut self, step: usize) {
        self.depth -= 1;
        self.steps[step].end = self.steps.len();
    }
}

/// Cuts a run of ops into bodies that begin at `starts`.
fn split(starts: impl Iterator<Item = OpId>, ops: Range<OpId>) -> Vec<Range<OpId>> {
    let mut bodies = Vec::<Range<OpId>>::new();
    for start in starts {
        let earliest = bodies.last().map_or(ops.start, |last| last.start);
        let start = start.clamp(earliest, ops.end);
        if let Some(last) = bodies.last_mut() {
            last.end = start;
        }
        bodies.push(start..ops.end);
    }
    bodies
}
