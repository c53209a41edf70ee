//! Carries visit counts, once-marks and `vary` counters to what their content has become.

use super::{Fitting, Outlined, forest::Entry, today::Hop};
use crate::{
    program::{
        NodeId, Op, OpId,
        fingerprint::{self, Kind},
        outline::can_nest,
    },
    save::{fitter::Counts, memory::can_be_marked},
};

impl Fitting<'_> {
    pub(super) fn carry_visits(&self, counts: &mut Counts) {
        let program = self.program;
        let mut next = 0;
        let mut has_lost_a_node = false;
        for (name, count, sketch) in &self.memory.visited {
            // They were saved in order, so the next node is usually the one, and needs no look-up.
            let in_order = program.nodes().nth(next).filter(|&node| program.node_name(node) == name);
            let node = in_order.filter(|_| self.nodes.have_their_names()).or_else(|| self.nodes.find(name));
            if let Some(node) = node {
                add_visits(counts, node, *count);
                next = node.index() + 1;
            }
            if self.nodes.changed.is_empty() {
                continue;
            }
            has_lost_a_node |= node.is_none();
            counts.is_guessed |=
                self.nodes.is_guessed(name) && node.is_some_and(|node| program.is_counted(node));
            match self.outlined.get(name.as_str()) {
                Some(&Outlined::Edited { root }) => {
                    let not_reached = self.not_reached_in(name, root);
                    self.visit_parts(root, *count, &not_reached, counts);
                    self.mark_new_onces(name, root, *count, &not_reached, counts);
                }
                Some(Outlined::Untouched(_)) => {}
                None => {
                    if let Some(end) = node.and_then(|node| self.split_off_end(node, sketch.last_words)) {
                        add_visits(counts, end, *count);
                    }
                }
            }
        }
        if has_lost_a_node {
            // A visited node is gone and the story counts a new one, which may be the same under another name.
            let is_uncounted = |node: NodeId| counts.visits.get(node.index()).is_none_or(|&count| count == 0);
            let mut new_nodes = self.nodes.changed.iter().copied().filter(|&node| self.nodes.is_new(node));
            counts.is_guessed |= new_nodes.any(|node| program.is_counted(node) && is_uncounted(node));
        }
    }

    /// For a node that has no outline: the new one that it now leads to, and that has what were its last words.
    fn split_off_end(&self, node: NodeId, last_words: u32) -> Option<NodeId> {
        if self.program.sketch(node).last_words == last_words {
            return None;
        }
        let end = self.nodes.only_new_with(last_words)?;
        self.program.jumps_to(end).any(|jump| self.program.node_of(jump) == node).then_some(end)
    }

    /// For each visit to an edited node that is under way, the first new entry that it has not come to.
    fn not_reached_in(&self, name: &str, root: usize) -> Vec<usize> {
        let positions = self.positions.iter().filter(|position| position.node == name);
        let places = positions.filter_map(|position| self.find(root, position.spot));
        places.map(|found| self.first_not_reached(found.place)).collect()
    }

    /// Marks each new `once` that was put around steps which the player has been through: a part of a `once` that
    /// was used, steps that every visit plays, or a branch that it has replaced.
    fn mark_new_onces(
        &self,
        name: &str,
        root: usize,
        count: u32,
        not_reached: &[usize],
        counts: &mut Counts,
    ) {
        let forest = &self.today.forest;
        let is_new_once =
            |&new: &usize| Kind::Once.has(forest[new].fingerprint) && self.partners[new].is_none();
        for old in self.old.inside(root) {
            let Some(pair) = self.pairs[old].filter(|_| !can_nest(self.old[old].fingerprint)) else {
                continue;
            };
            let Some(once) = forest[pair.new].parent.filter(is_new_once) else { continue };
            let Some(block) =
                self.old[old].parent.filter(|_| self.old[old].content == forest[pair.new].content)
            else {
                continue;
            };
            let has_come_here = count > not_reached.iter().filter(|&&entry| entry <= once).count() as u32;
            let is_used = if Kind::Once.has(self.old[block].fingerprint) {
                let outline = self.memory.outlines.iter().find(|outline| outline.name == name);
                outline
                    .is_some_and(|it| it.marks.iter().any(|&(step, _)| self.entry(root, step) == Some(block)))
            } else {
                // Whether a branch was ever taken is not saved.
                counts.is_guessed |= has_come_here && block != root;
                has_come_here && (block == root || self.pairs[block].is_none())
            };
            if is_used {
                *counts.marks.get_mut(self.today.origins[once].step.op.index()) = 1;
            }
        }
    }

    /// Counts the visits of an old node for the new nodes that have taken over some of its steps.
    fn visit_parts(&self, root: usize, count: u32, not_reached: &[usize], counts: &mut Counts) {
        let home = self.pairs[root].map(|pair| pair.new);
        for hop in self.today.hops.iter().filter(|hop| Some(self.today.forest[hop.parent].root) == home) {
            if self.program.tables.includes_share_visit
                && matches!(self.program.op(hop.op), Op::Include { .. })
            {
                continue;
            }
            // A visit that is under way may not have come to the part yet.
            let under_way = not_reached.iter().filter(|&&entry| entry <= hop.first).count() as u32;
            let visits = count.saturating_sub(under_way);
            add_visits(counts, hop.part, visits);
            counts.is_guessed |=
                visits > 0 && self.program.is_counted(hop.part) && !self.is_always_taken(hop);
        }

        let sure = self.old.inside(root).filter_map(|old| self.pairs[old].filter(|pair| pair.is_sure));
        let moved = sure.map(|pair| pair.new);
        let moved_out = moved.filter(|&new| Some(self.today.forest[new].root) != home);
        let mut hosts: Vec<_> =
            moved_out.map(|new| self.today.node_of(new)).filter(|&it| self.nodes.is_new(it)).collect();
        hosts.sort_unstable();
        hosts.dedup();
        for host in hosts {
            add_visits(counts, host, count);
            counts.is_guessed |= self.program.is_counted(host);
        }
    }

    /// Whether every visit of a node comes to one of its parts: it is in no block, and nothing before it leaves.
    fn is_always_taken(&self, hop: &Hop) -> bool {
        let forest = &self.today.forest;
        let is_in_link =
            |entry| forest.ancestors(entry).any(|around| Kind::Link.has(forest[around].fingerprint));
        let leaves = |entry: usize| {
            let op = self.program.op(self.today.origins[entry].step.op);
            (op.is_goto() || matches!(op, Op::Leave | Op::End | Op::Stop(_) | Op::EndTunnel))
                && !is_in_link(entry)
        };
        forest[hop.parent].parent.is_none() && !(hop.parent + 1..hop.first).any(leaves)
    }

    pub(super) fn carry_marks(&self, counts: &mut Counts) {
        for outline in &self.memory.outlines {
            let Some(&outlined) = self.outlined.get(outline.name.as_str()) else { continue };
            for &(step, mark) in &outline.marks {
                let op = match outlined {
                    Outlined::Untouched(node) => {
                        counts.is_guessed |= self.nodes.is_guessed(&outline.name);
                        let step = self.program.outline(node).get(step as usize);
                        step.filter(|step| can_be_marked(step.fingerprint)).map(|step| step.op)
                    }
                    Outlined::Edited { root } => {
                        self.entry(root, step).and_then(|old| self.marked_op(old, counts))
                    }
                };
                if let Some(op) = op {
                    let slot = counts.marks.get_mut(op.index());
                    *slot = mark.max(*slot);
                }
            }
        }
    }

    /// The op that takes over the mark of an old step.
    fn marked_op(&self, old: usize, counts: &mut Counts) -> Option<OpId> {
        if let Some(pair) = self.pairs[old] {
            counts.is_guessed |= !self.is_sure(old);
            return Some(self.today.origins[pair.new].step.op);
        }
        // It may have been both moved and rewritten, if something new of its kind is in its node or in a new one.
        let home = self.pairs[self.old[old].root].map(|pair| pair.new);
        let may_be_it = |(new, entry): (usize, &Entry<'_>)| {
            fingerprint::same_kind(entry.fingerprint, self.old[old].fingerprint)
                && self.partners[new].is_none()
                && self.keeps_a_mark(self.today.origins[new].step.op)
                && (Some(entry.root) == home || self.nodes.is_new(self.today.node_of(new)))
        };
        counts.is_guessed = counts.is_guessed || self.today.forest.entries.iter().enumerate().any(may_be_it);
        None
    }

    fn keeps_a_mark(&self, op: OpId) -> bool {
        match self.program.op(op) {
            Op::Offer { choice } | Op::Link { choice, .. } => self.program.choice(choice).once,
            op => matches!(op, Op::Once { .. } | Op::Vary { .. }),
        }
    }
}

fn add_visits(counts: &mut Counts, node: NodeId, count: u32) {
    let visits = counts.visits.get_mut(node.index());
    *visits = visits.saturating_add(count);
}
