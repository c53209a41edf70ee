//! Names a place in a node by the node's outline.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::memory::Recorder;
use crate::program::{
    Op, OpId, Program,
    fingerprint::{self, Kind},
};

/// Where play stands in one node.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Position {
    pub node: EcoString,
    /// The op's offset in the node, which holds for as long as the node is unchanged.
    pub place: u32,
    pub spot: Spot,
}

/// A place among a node's steps, which are numbered as in its outline.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Spot {
    /// Before all of them.
    #[default]
    Start,
    /// At one that is on screen, or has yet to run.
    At(u32),
    /// At the start of an option or link that was picked.
    Inside(u32),
    /// After one that has run, or inside the node that it called.
    Past(u32),
    /// After all of them, where links are offered.
    End,
}

impl Spot {
    pub(super) fn step(self) -> Option<u32> {
        match self {
            Self::At(step) | Self::Inside(step) | Self::Past(step) => Some(step),
            Self::Start | Self::End => None,
        }
    }
}

impl Position {
    /// The position of a frame. If it `is_waiting`, the op is on screen, and otherwise it is the next to run.
    pub(super) fn new(recorder: &mut Recorder<'_>, at: OpId, is_waiting: bool) -> Self {
        let program = recorder.program;
        let node = program.node_of(at);
        let spot = if is_waiting { spot_at(program, at) } else { spot_before(program, at) };
        recorder.note_position(node, spot);
        Self { node: program.node_name(node).into(), place: at.0 - program.entry(node).0, spot }
    }
}

/// Between two steps, it is what has just happened that a player remembers, not whatever comes next.
fn spot_before(program: &Program, at: OpId) -> Spot {
    let node = program.node_of(at);
    if at == program.entry(node) {
        return Spot::Start;
    }
    for (number, step) in (0..).zip(program.outline(node)) {
        if fingerprint::is_one_of(step.fingerprint, &[Kind::Offer, Kind::Link]) && step.body == at {
            return Spot::Inside(number);
        }
        let goes_straight_on =
            [Kind::Line, Kind::Input, Kind::Command, Kind::Call, Kind::Set, Kind::Items, Kind::Label];
        if fingerprint::is_one_of(step.fingerprint, &goes_straight_on) && step.after == at {
            return Spot::Past(number);
        }
    }
    spot_at(program, at)
}

/// The first step that play comes to from an op.
fn spot_at(program: &Program, at: OpId) -> Spot {
    let node = program.node_of(at);
    let mut at = at;
    while at < program.end_of(node) {
        at = match program.op(at) {
            Op::Jump { to } if to > at && Kind::Structure.has(program.fingerprint(at)) => to,
            Op::Gather | Op::Offer { .. } | Op::Glue(_) | Op::Unglue | Op::Break | Op::Joint(_) => at.next(),
            Op::Visit { .. } if Kind::Structure.has(program.fingerprint(at)) => at.next(),
            Op::Unless { .. } | Op::Jump { .. } if program.start_of_menu(at) != at => at.next(),
            _ => break,
        };
    }
    program.step_of(at).map_or(Spot::End, Spot::At)
}
