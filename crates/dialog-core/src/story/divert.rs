//! The ways on of a story in which play flows from place to place, and options wait until it stops.

use ecow::EcoString;
use serde::Serialize;

use super::{Expr, Target, Variable, Way};

/// A move to a node or to a [label](super::StatementKind::Label), with arguments. Unlike a goto, it keeps the locals
/// that play can come back to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Divert {
    /// What becomes of the place that it leaves.
    pub kind: DivertKind,
    /// Where it leads.
    pub to: Destination,
    /// The values of the node's [parameters](super::Node::parameters). A computed destination takes none.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub args: Vec<Expr>,
    /// Whether it counts as a visit. One to a computed destination always does.
    pub counts: bool,
    /// Gets the value that a called node [leaves with](super::StatementKind::LeaveWith).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub result: Option<Variable>,
}

/// Where a [`Divert`] leads.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Destination {
    /// The node or label of this name.
    Named(Target),
    /// The one that an expression names.
    Computed(Expr),
}

/// What a [`Divert`] does with the place that it leaves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "lowercase")]
pub enum DivertKind {
    /// Play does not come back.
    Jump,
    /// Play comes back when the node leaves, or [ends its tunnel](super::StatementKind::EndTunnel).
    Call,
    /// Play comes back when it next [stops](super::StatementKind::Stop). An option that was offered on the way goes on
    /// from where it was offered.
    Thread,
    /// It ends the tunnel that play is in, and jumps from where that was entered.
    Onward,
    /// It ends each [conversation](super::NodeKind::Conversation) that is waiting for a call, back to the nearest
    /// caller of another kind, and goes on as a goto does.
    Unwind,
}

impl DivertKind {
    /// The way of entering a node that is most like it.
    pub fn way(self) -> Way {
        match self {
            Self::Jump | Self::Onward | Self::Unwind => Way::Goto,
            Self::Call | Self::Thread => Way::Call,
        }
    }
}

/// Why play stops. That matters only if no thread is left to go back to, and no option is on offer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "snake_case")]
pub enum Stop {
    /// The script says so, and the story ends.
    Done,
    /// Nothing more is written, which is a run-time error.
    RanOut,
}

/// A place inside a node that can be diverted to, and whose visits are counted as a node's are.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Label {
    /// Its name in the whole story. If that is its node's name, a dot and more, saves follow it when the node is renamed.
    pub name: EcoString,
}
