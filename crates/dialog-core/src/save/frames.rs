//! The saved form of one node that a script is inside.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::{
    links::{self, SavedOffer},
    locals::{self, SavedLocal},
    memory::Recorder,
    position::Position,
    version_1::Anchor,
};
use crate::run::state::Frame;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedFrame {
    /// Only in version 1, where it stands for `position`.
    pub anchor: Option<Anchor>,
    /// Only in version 1: whether the anchored op, a call or a command, has run.
    pub is_past: bool,
    pub included: bool,
    /// Whether a goto or a link led to its node.
    pub was_jumped_to: bool,
    pub links: Vec<SavedOffer>,
    pub known_links: Vec<u32>,
    pub locals: Vec<SavedLocal>,
    pub position: Position,
    /// Its own node, if a link that another has lent it is running.
    pub home: Option<EcoString>,
    /// The passage that `previous()` names.
    pub came_from: Option<EcoString>,
}

impl SavedFrame {
    /// If the frame `is_waiting`, its op is on screen.
    pub(super) fn new(recorder: &mut Recorder<'_>, frame: &Frame, is_waiting: bool) -> Self {
        let program = recorder.program;
        let name_of = |op| program.node_name(program.node_of(op)).into();
        Self {
            position: Position::new(recorder, frame.at, is_waiting),
            included: frame.included,
            was_jumped_to: program.is_jumped_to(program.node_of(frame.at)),
            links: SavedOffer::all(recorder, &frame.links),
            known_links: links::known_links(program, frame),
            locals: locals::save(program, &frame.locals),
            home: frame.home.map(name_of),
            came_from: frame.came_from.map(name_of),
            ..Self::default()
        }
    }

    pub(super) fn node(&self) -> &EcoString {
        self.anchor.as_ref().map_or(&self.position.node, |anchor| &anchor.node)
    }
}
