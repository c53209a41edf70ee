//! What loading needs to know about the edits that a story has had since a save was made.

use super::{frames::SavedFrame, links::SavedOffer};
use crate::{
    program::{NodeId, OpId, Program},
    sparse_vec::SparseVec,
    value::Value,
};

/// Finds what a save remembers in today's story. Each version of the format remembers it differently.
pub(super) trait Fitter {
    /// What a node has become.
    fn node(&self, name: &str) -> Option<NodeId>;

    /// A value with today's names for the node or the flags that it holds, if it holds any.
    fn renamed_value(&self, _value: &Value) -> Option<Value> {
        None
    }

    /// What a list of flags, and so its variable, is called now, if that has changed.
    fn renamed_flag_list(&self, _name: &str) -> Option<&str> {
        None
    }

    /// Where a frame goes on, unless nothing is left of its node.
    fn land(&self, frame: &SavedFrame) -> Option<Landing>;

    /// What an option or a link that was offered in `home` has become.
    fn offer(&self, offer: &SavedOffer, home: NodeId) -> Option<OpId>;

    /// Whether an op of an edited node is known to be new, or to have been changed.
    fn is_new(&self, op: OpId) -> bool;

    /// The visit counts and marks.
    fn counts(&self) -> Counts;
}

/// Where play goes on in one node of a saved call stack.
#[derive(Clone, Debug)]
pub(super) struct Landing {
    /// The gotos, calls and includes that now lead from the node to `op`, outermost first.
    pub through: Vec<OpId>,
    pub op: OpId,
    /// Whether play goes on after `op`, rather than at it.
    pub has_run: bool,
    pub fate: Fate,
    /// Whether the edits can be read in no other way.
    pub is_sure: bool,
}

/// What became of the step at which play stood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Fate {
    /// Nothing in its node has changed.
    Untouched,
    /// It is as it was, among other changes.
    Same,
    /// Another step of its kind stands for it.
    Reworded,
    /// It was deleted.
    Gone,
}

/// What play has counted so far, for today's nodes and ops.
#[derive(Default)]
pub(super) struct Counts {
    pub visits: SparseVec<u32>,
    pub marks: SparseVec<u32>,
    /// Whether one of them that the story tests may be wrong.
    pub is_guessed: bool,
}

impl Landing {
    pub(super) fn is_exact(&self) -> bool {
        self.is_sure && matches!(self.fate, Fate::Untouched | Fate::Same)
    }

    /// The node from which [`through`](Self::through) leads.
    pub(super) fn root(&self, program: &Program) -> NodeId {
        program.node_of(self.through.first().copied().unwrap_or(self.op))
    }
}
