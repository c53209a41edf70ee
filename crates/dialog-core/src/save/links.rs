//! Carries gathered links over edits: those that still exist stay, and those that are new join them.

use ecow::{EcoString, EcoVec};
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use super::{fitter::Fitter, loops::is_in_loop, memory::Recorder, version_1};
use crate::{
    program::{Code, NodeId, Op, OpId, Program, VariableId, fingerprint::Kind},
    run::{
        Runner,
        state::{Frame, Offer},
    },
    story::Way,
    value::Value,
};

/// An option or link on offer, or any other op that shows a text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedOffer {
    pub node: EcoString,
    /// The op's offset in the node.
    pub place: u32,
    fingerprint: u32,
    args: Vec<Value>,
    enabled: bool,
    /// Its number in the node's outline, where the save has that.
    pub step: Option<u32>,
    /// The name and value of each local that it keeps.
    kept: Vec<(EcoString, Value)>,
}

impl SavedOffer {
    pub(super) fn new(program: &Program, offer: &Offer) -> Self {
        let node = program.node_of(offer.op);
        Self {
            node: program.node_name(node).into(),
            place: offer.op.0 - program.entry(node).0,
            fingerprint: program.fingerprint(offer.op),
            args: offer.args.to_vec(),
            enabled: offer.enabled,
            step: None,
            kept: offer
                .kept
                .iter()
                .map(|(id, value)| (program.variable_info(*id).name.into(), value.clone()))
                .collect(),
        }
    }

    /// The saved form of what is on offer, with the outlines of the nodes that offer it.
    pub(super) fn all(recorder: &mut Recorder<'_>, offers: &[Offer]) -> Vec<Self> {
        let program = recorder.program;
        let mut saved = Vec::with_capacity(offers.len());
        for offer in offers {
            recorder.outline(program.node_of(offer.op));
            saved.push(Self { step: program.step_of(offer.op), ..Self::new(program, offer) });
        }
        saved
    }

    /// The values that it shows.
    pub(super) fn args(&self) -> EcoVec<Value> {
        self.args.as_slice().into()
    }

    /// This offer, as made by an op of today's story.
    pub(super) fn at(&self, program: &Program, op: OpId) -> Offer {
        Offer { op, args: self.args(), enabled: self.enabled, kept: self.kept_at(program, op) }
    }

    /// The values that it keeps, for the locals of those names at an op of today's story. If as many names are gone as
    /// are new, they have been renamed.
    fn kept_at(&self, program: &Program, op: OpId) -> EcoVec<(VariableId, Value)> {
        let wanted = locals_kept_by(program, op);
        let mut found = Vec::new();
        let mut lost = Vec::new();
        for (name, value) in &self.kept {
            match program.variable_in(Some(program.node_of(op)), name) {
                Some(id) => found.push((id, value)),
                None => lost.push(value),
            }
        }
        let new: Vec<_> = wanted.iter().copied().filter(|&id| found.iter().all(|it| it.0 != id)).collect();
        if new.len() == lost.len() {
            found.extend(new.into_iter().zip(lost));
        }
        let converted = |(id, value)| Some((id, super::convert(value, program, id)?));
        found.into_iter().filter_map(converted).collect()
    }

    /// Whether it has a value for each local that the option at an op keeps.
    pub(super) fn keeps_all_for(&self, program: &Program, op: OpId) -> bool {
        let kept = self.kept_at(program, op);
        let wanted = locals_kept_by(program, op);
        wanted.iter().all(|wanted| kept.iter().any(|(id, _)| id == wanted))
    }

    /// Whether an op shows the same words.
    pub(super) fn is_of(&self, program: &Program, op: OpId) -> bool {
        fingerprints(program, op).any(|it| it == self.fingerprint) && program.text_of(op).is_some()
    }

    /// The op in `node` with the same words: at the old place, or else nearest to it.
    pub(super) fn find_in(&self, program: &Program, node: NodeId) -> Option<OpId> {
        let old_place = program.entry(node).0.saturating_add(self.place);
        let in_place = program.node_ops(node).nth(self.place as usize).filter(|&op| self.is_of(program, op));
        in_place.or_else(|| {
            let alike = program.node_ops(node).filter(|&op| self.is_of(program, op));
            alike.min_by_key(|op| op.0.abs_diff(old_place))
        })
    }

    /// The op with the same words, if the story has only one.
    pub(super) fn find_anywhere(&self, program: &Program) -> Option<OpId> {
        program.only_op_like(self.fingerprint).filter(|&op| self.is_of(program, op))
    }

    pub(super) fn is_link(&self) -> bool {
        Kind::Link.has(self.fingerprint)
    }
}

fn locals_kept_by(program: &Program, op: OpId) -> &[VariableId] {
    program.op(op).operands().choice.map_or(&[], |choice| program.kept_by(choice))
}

/// The fingerprints by which a save may know an op that shows a text. Version 1 had another for a link.
fn fingerprints(program: &Program, op: OpId) -> impl Iterator<Item = u32> {
    let earlier = std::iter::once_with(move || version_1::link_fingerprint(program, op));
    std::iter::once(program.fingerprint(op)).chain(earlier.flatten())
}

/// The fingerprints of the links that a frame has had the chance to gather.
pub(super) fn known_links(program: &Program, frame: &Frame) -> Vec<u32> {
    let links = links_before(program, frame.at, |_| true);
    links.into_iter().map(|link| program.fingerprint(link.op)).collect()
}

/// The links that a saved frame had gathered, to be shared among the frames that it has become.
pub(super) struct Gathered<'a> {
    /// Those that no frame has yet, each with the op that it has become.
    left: Vec<(OpId, &'a SavedOffer)>,
    known: HashSet<u32>,
}

/// Which of the frames that a saved one has become is given its links.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heir {
    /// One for a call that an edit has added.
    NewCaller,
    /// The one where play goes on, in an edited node.
    Edited,
    /// The one where play goes on, in a node that is as it was.
    Untouched,
}

impl<'a> Gathered<'a> {
    pub(super) fn new(links: &'a [SavedOffer], known: &[u32], fitter: &dyn Fitter, home: NodeId) -> Self {
        let left = links.iter().filter_map(|link| Some((fitter.offer(link, home)?, link)));
        Self { left: left.collect(), known: known.iter().copied().collect() }
    }

    /// Gives a frame the links that now stand above its op, in today's order: those that were gathered, and those
    /// that are new if their conditions hold. `scratch` evaluates them, and is of no use afterwards.
    pub(super) fn hand_to(&mut self, frame: &mut Frame, heir: Heir, scratch: &mut Runner) {
        let program = &*scratch.program.clone();
        let mut host = ();
        scratch.state.cursor.frame = frame.clone();
        let mut machine = scratch.machine(&mut host);
        let above = links_before(program, frame.at, |code| machine.value(code).is_ok_and(|it| it.is_true()));
        let order: HashMap<OpId, usize> = above.iter().map(|link| link.op).zip(0..).collect();
        let mut offer_anew = |op, kept: &[(VariableId, Value)]| {
            let Op::Link { choice, .. } = program.op(op) else { return None };
            machine.state.cursor.frame = frame.clone();
            machine.state.cursor.frame.recall(kept);
            machine.offer(op, choice).ok().flatten()
        };

        // While a link that stays is running, the frame has all the links of its passage.
        let is_in_link = above.iter().any(|link| {
            matches!(program.op(link.op), Op::Link { after, .. } if (link.op..after).contains(&frame.at))
        });
        // Earlier rounds have gathered links from further down, and from what is included there.
        let is_in_loop = is_in_loop(program, frame.at);

        let mut links = Vec::new();
        let mut is_as_saved = heir == Heir::Untouched;
        for (op, saved) in std::mem::take(&mut self.left) {
            // Play can have gone back up, by `<<again>>`, after it gathered a link further down.
            let was_below =
                !self.known.contains(&saved.fingerprint) && program.node_of(op) == program.node_of(frame.at);
            let stays = heir == Heir::Edited && (is_in_link || is_in_loop || was_below);
            if !order.contains_key(&op) && !stays && heir != Heir::Untouched {
                self.left.push((op, saved));
            } else if saved.is_link() && saved.is_of(program, op) {
                is_as_saved &= op.0 - program.entry(program.node_of(op)).0 == saved.place;
                links.push(saved.at(program, op));
            } else {
                links.extend(offer_anew(op, &saved.kept_at(program, op)));
            }
        }
        let gathered: HashSet<OpId> = links.iter().map(|link| link.op).collect();
        for Passed { op, is_reached } in above {
            let is_known =
                gathered.contains(&op) || fingerprints(program, op).any(|it| self.known.contains(&it));
            if is_reached && !is_known {
                is_as_saved = false;
                links.extend(offer_anew(op, &[]));
            }
        }
        if !is_as_saved && !is_in_loop {
            put_in_order(&mut links, &order);
        }
        frame.links = links.into();
    }
}

/// Sorts links by where they stand. A run of those that a loop or a widget made stays together, as it was made.
fn put_in_order(links: &mut Vec<Offer>, order: &HashMap<OpId, usize>) {
    let mut runs: Vec<_> = links.chunk_by(|a, b| !a.kept.is_empty() && !b.kept.is_empty()).collect();
    let mut first_runs = HashSet::default();
    let mut latest = 0;
    let mut ranks = Vec::new();
    for run in &runs {
        let own = order.get(&run[0].op).copied().unwrap_or(usize::MAX);
        // A widget that is called again offers its links after those between the calls.
        latest = if first_runs.insert(run[0].op) { own } else { latest };
        ranks.push(latest);
    }
    let mut ranked: Vec<_> = ranks.into_iter().zip(runs.drain(..)).collect();
    ranked.sort_by_key(|&(rank, _)| rank);
    *links = ranked.into_iter().flat_map(|(_, run)| run.iter().cloned()).collect();
}

/// A link that stands above some op.
struct Passed {
    op: OpId,
    /// Whether play would gather it on the way there.
    is_reached: bool,
}

/// The part of a node that [`links_before`] has yet to read.
struct Unread {
    at: OpId,
    end: OpId,
    /// Play would jump over the ops before this one.
    reached_from: OpId,
}

/// The links between the start of a node and one of its ops, with those of included nodes in their places.
/// `holds` says how a condition comes out.
fn links_before(program: &Program, end: OpId, mut holds: impl FnMut(Code) -> bool) -> Vec<Passed> {
    let mut links = Vec::new();
    let mut included = HashSet::default();
    let entry = program.entry(program.node_of(end));
    let mut nodes = vec![Unread { at: entry, end, reached_from: entry }];
    while let Some(unread) = nodes.last_mut() {
        let op = unread.at;
        if op >= unread.end {
            nodes.pop();
            continue;
        }
        unread.at = op.next();
        let is_reached = op >= unread.reached_from;
        let to = match program.op(op) {
            Op::Unless { condition, to } if is_reached && !holds(condition) => to,
            // The end of a loop's round.
            Op::Jump { to } if to <= op => continue,
            Op::Jump { to } | Op::Menu { after: to, .. } | Op::Once { after: to } => to,
            Op::Link { after, .. } => {
                links.push(Passed { op, is_reached });
                after
            }
            Op::Include { node } if included.insert((node, is_reached)) => {
                let at = program.entry(node);
                let end = program.end_of(node);
                nodes.push(Unread { at, end, reached_from: if is_reached { at } else { end } });
                continue;
            }
            // Which of these it included is not known, so they have the links that were saved and no new ones.
            Op::Enter { way: Way::Include, .. } => {
                for node in program.targets(op).filter(|&node| included.insert((node, false))) {
                    let end = program.end_of(node);
                    nodes.push(Unread { at: program.entry(node), end, reached_from: end });
                }
                continue;
            }
            // Play goes straight on past these, or may. What a call gathers is offered inside it.
            Op::Unless { .. }
            | Op::Include { .. }
            | Op::Narrate { .. }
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
            | Op::Gather
            | Op::Offer { .. }
            | Op::Set { .. }
            | Op::Input { .. }
            | Op::Vary { .. }
            | Op::Goto { .. }
            | Op::Call { .. }
            | Op::Enter { .. }
            | Op::Items { .. }
            | Op::Command { .. }
            | Op::Leave
            | Op::Rejoin
            | Op::End
            | Op::Return => continue,
        };
        // A branch that holds the end is the branch that play took.
        if is_reached && to <= unread.end {
            unread.reached_from = to;
        }
    }
    links
}
