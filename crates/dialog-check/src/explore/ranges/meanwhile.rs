//! Finds what can change between the offer of an option and its pick.
//!
//! Ranges go straight from an offer to the option's body, so that the body knows what had to hold for the offer. But
//! play runs on in between: to the end of the menu, to the end of the node for a link, and to the next stop for a
//! deferred option. All that may change on the way is forgotten.

use std::{collections::BTreeSet, rc::Rc};

use dialog_core::{
    program::{Op, OpId},
    story::{DivertKind, Way},
};
use foldhash::{HashMap, HashSet};

use crate::explore::analysis::{Analysis, Slot};

#[derive(Clone, Default)]
pub(super) struct Changed {
    pub slots: BTreeSet<Slot>,
    /// Play goes where it is not followed.
    pub is_everything: bool,
}

/// How far play runs on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Until {
    Menu,
    EndOfNode,
    Stop,
}

/// Where play is, seen from the frame that it began in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Depth {
    Own,
    Included,
    Called,
}

pub(super) struct Meanwhile<'a> {
    analysis: &'a Analysis<'a>,
    /// By op: whether it is an offer that waits for a stop.
    is_deferred: Vec<bool>,
    known: HashMap<(OpId, Until), Rc<Changed>>,
    /// By the links that stay, any of which may be picked before another link is.
    by_staying_links: Changed,
    /// The ops that can run in a thread, unless any can.
    in_threads: Option<HashSet<OpId>>,
    /// From where a thread began, to the next stop.
    after_threads: Changed,
}

impl Changed {
    fn add(&mut self, other: &Self) {
        self.slots.extend(&other.slots);
        self.is_everything |= other.is_everything;
    }
}

impl<'a> Meanwhile<'a> {
    pub(super) fn new(analysis: &'a Analysis) -> Self {
        let program = analysis.program;
        let mut is_deferred = vec![false; analysis.flow.ops.len()];
        let mut next_menu_defers = false;
        for &op in analysis.flow.ops.iter().rev() {
            if let Op::Menu { defers, .. } = program.op(op) {
                next_menu_defers = defers;
            }
            is_deferred[op.index()] = next_menu_defers;
        }
        let mut this = Self {
            analysis,
            is_deferred,
            known: HashMap::default(),
            by_staying_links: Changed::default(),
            in_threads: Some(HashSet::default()),
            after_threads: Changed::default(),
        };
        for &op in &analysis.flow.ops {
            if let Op::Link { choice, .. } = program.op(op)
                && program.choice(choice).stays
            {
                let (by_body, _) = this.walk(program.choice(choice).body, Until::EndOfNode);
                this.by_staying_links.add(&by_body);
                this.by_staying_links.slots.extend(analysis.changed_by(op));
            }
            if program.op(op).divert_kind() == Some(DivertKind::Thread) {
                this.add_thread(op);
            }
        }
        this
    }

    pub(super) fn is_deferred(&self, offer: OpId) -> bool {
        self.is_deferred[offer.index()]
    }

    /// Before the option that an op offers is picked.
    pub(super) fn before_option(&mut self, offer: OpId) -> Changed {
        if !self.is_deferred[offer.index()] {
            return Changed::clone(&self.changed_from(offer.next(), Until::Menu));
        }
        let mut changed = Changed::clone(&self.changed_from(offer.next(), Until::Stop));
        if self.in_threads.as_ref().is_none_or(|ops| ops.contains(&offer)) {
            changed.add(&self.after_threads);
        }
        changed
    }

    /// Before a link is picked. Play goes on from each of these ops: in the link's own node, and in each includer.
    pub(super) fn before_link(&mut self, from: impl Iterator<Item = OpId>) -> Changed {
        let mut changed = self.by_staying_links.clone();
        for op in from {
            changed.add(&self.changed_from(op, Until::EndOfNode));
        }
        changed
    }

    /// Before play comes back from the thread that an op begins.
    pub(super) fn during_thread(&mut self, divert: OpId) -> Changed {
        let program = self.analysis.program;
        let mut changed = Changed { slots: self.analysis.changed_by(divert).collect(), is_everything: false };
        for node in program.targets(divert) {
            changed.add(&self.changed_from(program.entry(node), Until::Stop));
        }
        changed
    }

    fn add_thread(&mut self, divert: OpId) {
        let program = self.analysis.program;
        for node in program.targets(divert) {
            let (changed, ops) = self.walk(program.entry(node), Until::Stop);
            match &mut self.in_threads {
                Some(in_threads) if !changed.is_everything => in_threads.extend(ops),
                _ => self.in_threads = None,
            }
        }
        let after = self.changed_from(divert.next(), Until::Stop);
        self.after_threads.add(&after);
    }

    fn changed_from(&mut self, op: OpId, until: Until) -> Rc<Changed> {
        if let Some(known) = self.known.get(&(op, until)) {
            return known.clone();
        }
        let changed = Rc::new(self.walk(op, until).0);
        self.known.insert((op, until), changed.clone());
        changed
    }

    /// What changes from an op on, and the ops that run.
    fn walk(&self, from: OpId, until: Until) -> (Changed, Vec<OpId>) {
        let mut changed = Changed::default();
        let mut met = HashSet::default();
        let mut pending = vec![(from, Depth::Own)];
        while let Some((op, depth)) = pending.pop() {
            if !met.insert((op, depth)) {
                continue;
            }
            let Some(next) = self.next(op, depth, until) else {
                changed.is_everything = true;
                break;
            };
            // An offer changes its mark only if it is picked on the way.
            let body = self.body_of(op);
            if body.is_none_or(|body| next.iter().any(|&(op, _)| op == body)) {
                changed.slots.extend(self.analysis.changed_by(op));
            }
            pending.extend(next);
        }
        (changed, met.into_iter().map(|(op, _)| op).collect())
    }

    fn body_of(&self, op: OpId) -> Option<OpId> {
        let program = self.analysis.program;
        program.op(op).operands().choice.map(|choice| program.choice(choice).body)
    }

    /// Where play can go from an op while the option waits, unless that is not followed.
    fn next(&self, op: OpId, depth: Depth, until: Until) -> Option<Vec<(OpId, Depth)>> {
        let program = self.analysis.program;
        let is_own_menu = depth == Depth::Own && until == Until::Menu;
        let has_own_links = depth != Depth::Called && until == Until::EndOfNode;
        let entries = |depth| program.targets(op).map(move |node| (program.entry(node), depth));
        let past_and_into = |inner| entries(inner).chain([(op.next(), depth)]).collect();
        Some(match program.op(op) {
            Op::Menu { .. } if is_own_menu => Vec::new(),
            Op::Offer { .. } if is_own_menu || self.is_deferred[op.index()] => vec![(op.next(), depth)],
            Op::Menu { defers: true, .. } => vec![(op.next(), depth)],
            Op::Link { after, .. } if has_own_links => vec![(after, depth)],
            Op::Stop(_) if until == Until::Stop => Vec::new(),
            Op::Stop(_) => return None,
            // The op after a call is followed anyway.
            Op::Return | Op::Leave | Op::Rejoin | Op::EndTunnel if depth != Depth::Own || has_own_links => {
                Vec::new()
            }
            Op::Return | Op::Leave | Op::Rejoin | Op::EndTunnel => return None,
            Op::Goto { .. } | Op::Enter { way: Way::Goto, .. } if has_own_links => Vec::new(),
            Op::Goto { .. } | Op::Enter { way: Way::Goto, .. } if depth == Depth::Called => {
                entries(depth).collect()
            }
            Op::Goto { .. } | Op::Enter { way: Way::Goto, .. } => return None,
            Op::Include { .. } | Op::Enter { way: Way::Include, .. } if depth != Depth::Called => {
                past_and_into(Depth::Included)
            }
            Op::Include { .. } | Op::Call { .. } | Op::Enter { .. } => past_and_into(Depth::Called),
            Op::Divert { kind, .. } | Op::DivertTo { kind, .. } => match kind {
                DivertKind::Jump => entries(depth).collect(),
                DivertKind::Call => past_and_into(Depth::Called),
                DivertKind::Thread => past_and_into(depth),
                DivertKind::Onward | DivertKind::Unwind => return None,
            },
            Op::Narrate { .. }
            | Op::Say { .. }
            | Op::Glue(_)
            | Op::Unglue
            | Op::Break
            | Op::Joint(_)
            | Op::Quote { .. }
            | Op::Gather
            | Op::Offer { .. }
            | Op::Menu { .. }
            | Op::Link { .. }
            | Op::Set { .. }
            | Op::Input { .. }
            | Op::Unless { .. }
            | Op::Jump { .. }
            | Op::Once { .. }
            | Op::Vary { .. }
            | Op::Visit { .. }
            | Op::Land { .. }
            | Op::Items { .. }
            | Op::Command { .. }
            | Op::End => program.successors(op).map(|next| (next, depth)).collect(),
        })
    }
}
