//! Finds the loops around an op, from the jumps below it that lead back.

use crate::program::{
    Op, OpId, Program,
    fingerprint::{END_OF_ROUND, Kind},
};

/// The ops above this one that play can jump back to from below it, in order. A menu that comes again has one too.
pub(super) fn starts_of_loops(program: &Program, at: OpId) -> Vec<OpId> {
    let jumps = program.ops_from(at).filter_map(|op| program.op(op).operands().jump);
    let mut starts: Vec<_> = jumps.filter(|&to| to < at).collect();
    starts.sort_unstable();
    starts.dedup();
    starts
}

/// The earliest of those.
pub(super) fn start_of_loop(program: &Program, at: OpId) -> Option<OpId> {
    starts_of_loops(program, at).first().copied()
}

/// Whether an op is in a loop that has rounds, and not only in a menu that comes again.
pub(super) fn is_in_loop(program: &Program, at: OpId) -> bool {
    let round_end = Kind::Goto.fingerprint(END_OF_ROUND);
    program.ops_from(at).any(|op| {
        matches!(program.op(op), Op::Jump { to } if to <= at) && program.fingerprint(op) == round_end
    })
}
