//! Saves the nodes that a script is inside, and rebuilds that stack where edits have added or removed calls.

use ecow::{EcoString, EcoVec};
use serde::{Deserialize, Serialize};

use super::{
    FitError,
    anchor::{Anchor, Landing},
    links::{self, SavedOffer},
    nodes::NodeFinder,
};
use crate::{
    Program, Runner, Value, limits,
    program::{NodeId, Op, OpId, Scope},
    run::state::Frame,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedFrame {
    anchor: Anchor,
    /// Whether the anchored op, a call or a command, has run.
    is_past: bool,
    included: bool,
    /// Whether a goto or a link led to its node.
    was_jumped_to: bool,
    links: Vec<SavedOffer>,
    known_links: Vec<u32>,
    /// The node, name and value of each.
    locals: Vec<(EcoString, EcoString, Value)>,
}

/// The frames, outermost first, and where the innermost one landed. `scratch` holds the restored variables.
pub(super) fn restore(
    saved: &[SavedFrame],
    finder: &NodeFinder<'_>,
    scratch: &mut Runner,
) -> Result<(EcoVec<Frame>, Option<Landing>), FitError> {
    let program = finder.program;
    let (mut frames, mut outer) = (EcoVec::<Frame>::new(), None::<(&SavedFrame, Landing)>);
    for frame in saved.iter().take(limits::CALL_DEPTH + 1) {
        let landing =
            frame.anchor.land(finder).ok_or_else(|| FitError::NodeGone(frame.anchor.node.clone()))?;
        let (home, mut included) = (program.node_of(landing.op()), frame.included);
        if outer.is_some_and(|(caller, call)| caller.no_longer_calls(call, home, program)) {
            included = frames.pop().is_some_and(|caller| caller.included);
        }
        let known_call = frames.last().map(|caller| OpId(caller.at.0.saturating_sub(1)));
        let new_call = frame.new_call(home, program).filter(|&call| Some(call) != known_call);
        if let Some(call) = new_call {
            let caller = frame.rebuild(call, true, finder, scratch, |link| program.node_of(link) != home);
            frames.push(Frame { included: included && !frames.is_empty(), ..caller });
            included = matches!(program.op(call), Op::Include { .. });
        }
        let op = landing.op();
        let (at, has_run) = match landing {
            Landing::Gone(_) if frame.is_past => (program.start_of_menu(op), false),
            _ => (op, frame.is_past && program.op(op) != Op::Return),
        };
        let keeps = |link: OpId| match program.node_of(link) == home {
            // A link that now stands below the position is gathered when play gets there.
            true => link < at || matches!(landing, Landing::Untouched(_)),
            false => new_call.is_none(),
        };
        let rebuilt = frame.rebuild(at, has_run, finder, scratch, keeps);
        frames.push(Frame { included: included && !frames.is_empty(), ..rebuilt });
        outer = Some((frame, landing));
    }
    Ok((frames, outer.map(|(_, landing)| landing)))
}

impl SavedFrame {
    pub(super) fn new(program: &Program, frame: &Frame, is_past: bool) -> Self {
        let is_past = is_past && frame.at > program.entry(program.node_of(frame.at));
        let local = |(id, value): &(_, Value)| {
            let variable = program.variable_info(*id);
            let Scope::Local(node) = variable.scope else { return None };
            Some((program.node_name(node).into(), variable.name.into(), value.clone()))
        };
        Self {
            anchor: Anchor::new(program, OpId(frame.at.0 - u32::from(is_past))),
            is_past,
            included: frame.included,
            was_jumped_to: program.entrances(program.node_of(frame.at)).is_jumped_to,
            links: frame.links.iter().map(|link| SavedOffer::new(program, link)).collect(),
            known_links: links::known_links(program, frame),
            locals: frame.locals.iter().filter_map(local).collect(),
        }
    }

    pub(super) fn node_names(&mut self) -> impl Iterator<Item = &mut EcoString> {
        let links = self.links.iter_mut().map(|link| &mut link.node);
        [&mut self.anchor.node]
            .into_iter()
            .chain(links)
            .chain(self.locals.iter_mut().map(|local| &mut local.0))
    }

    /// Whether this caller's call has become a goto, or has been replaced by the lines that it called, which are
    /// now in `inner`. Returning to it would then play them again.
    fn no_longer_calls(&self, landing: Landing, inner: NodeId, program: &Program) -> bool {
        let home = program.node_of(landing.op());
        let is_the_goto = |op| matches!(program.op(op), Op::Goto { node } if self.anchor.is_call_to(program.node_name(node)));
        !landing.is_exact() && (inner == home || program.node_ops(home).any(is_the_goto))
    }

    /// The call that an edit has put around this frame: its lines were moved to `home`, which their old node
    /// calls, or the goto that led to it has become a call.
    fn new_call(&self, home: NodeId, program: &Program) -> Option<OpId> {
        let calls_home =
            |op: &OpId| matches!(program.op(*op), Op::Call { node } | Op::Include { node } if node == home);
        let left = program.node(&self.anchor.node).filter(|&node| node != home);
        let split = left.and_then(|node| program.node_ops(node).find(calls_home));
        split.or_else(|| program.entrances(home).only_call().filter(|_| self.was_jumped_to))
    }

    /// The frame at an op, or after it if it `has_run`, with the links that `keeps` accepts.
    fn rebuild(
        &self,
        at: OpId,
        has_run: bool,
        finder: &NodeFinder<'_>,
        scratch: &mut Runner,
        keeps: impl Fn(OpId) -> bool,
    ) -> Frame {
        let (program, home) = (finder.program, finder.program.node_of(at));
        let links = self.links.iter().filter_map(|link| link.restore(finder, Some(home)));
        let links = links.filter(|link| matches!(program.op(link.op), Op::Link { .. }) && keeps(link.op));
        let mut frame = Frame { at, links: links.collect(), ..Frame::default() };
        for (node, name, value) in &self.locals {
            let node = if *node == self.anchor.node { Some(home) } else { program.node(node) };
            if let Some(id) = node.and_then(|node| program.variable_in(Some(node), name))
                && let Some(value) = super::convert(value, program.variable_info(id).kind)
            {
                frame.set_local(id, value);
            }
        }
        links::gather_new_links(scratch, &mut frame, &self.known_links);
        Frame { at: if has_run { at.next() } else { at }, ..frame }
    }
}
