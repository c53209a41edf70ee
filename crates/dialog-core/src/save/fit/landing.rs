//! Says where play goes on, given what each step has become.

use super::{Fitting, Outlined, forest::is_arm};
use crate::{
    program::{NodeId, Op, OpId, fingerprint::Kind},
    save::{
        fitter::{Fate, Landing},
        position::{Position, Spot},
    },
};

/// A place in one of today's trees, by an entry.
#[derive(Clone, Copy)]
pub(super) enum Place {
    At(usize),
    /// Before the first step inside it.
    Inside(usize),
    /// After it has run, with no step between.
    Past(usize),
    /// After it and all that is inside it.
    After(usize),
    /// At the end of a tree's node or, after a hop, of that part of it.
    End {
        root: usize,
        hop: Option<usize>,
    },
}

/// A [`Landing`] in terms of today's trees.
pub(super) struct Found {
    pub place: Place,
    fate: Fate,
    is_sure: bool,
}

impl Fitting<'_> {
    pub(in crate::save) fn landing(&self, position: &Position) -> Option<Landing> {
        let root = match *self.outlined.get(position.node.as_str())? {
            Outlined::Untouched(node) => return self.landing_in_untouched(node, position),
            Outlined::Edited { root } => root,
        };
        let Found { place, fate, is_sure } = self.find(root, position.spot)?;
        let origin = |entry: usize| self.today.origins[entry];
        let (hop, op) = match place {
            Place::At(entry) | Place::Past(entry) => (origin(entry).hop, origin(entry).step.op),
            Place::Inside(entry) => (origin(entry).hop, origin(entry).step.body),
            Place::After(entry) => (origin(entry).hop, origin(entry).step.after),
            Place::End { root, hop: None } => (None, origin(root).step.after),
            Place::End { hop: Some(hop), .. } => (Some(hop), self.program.end_of(self.today.hops[hop].part)),
        };
        let has_run = matches!(place, Place::Past(_));
        Some(Landing { through: self.today.path(hop), op, has_run, fate, is_sure })
    }

    fn landing_in_untouched(&self, node: NodeId, position: &Position) -> Option<Landing> {
        let at = self.program.node_ops(node).nth(position.place as usize)?;
        let has_run = matches!(position.spot, Spot::Past(_)) && position.place > 0;
        let op = if has_run { OpId(at.0 - 1) } else { at };
        let is_sure = !self.nodes.is_guessed(&position.node);
        Some(Landing { through: Vec::new(), op, has_run, fate: Fate::Untouched, is_sure })
    }

    /// Finds a spot of the old tree at `root`.
    pub(super) fn find(&self, root: usize, spot: Spot) -> Option<Found> {
        let (old, place): (usize, fn(usize) -> Place) = match spot {
            Spot::Start => (root, Place::Inside),
            Spot::At(step) => (self.entry(root, step)?, Place::At),
            Spot::Inside(step) => (self.entry(root, step)?, Place::Inside),
            Spot::Past(step) => (self.entry(root, step)?, Place::Past),
            Spot::End => return self.find_end(root),
        };
        let Some(pair) = self.pairs[old] else { return self.find_gap(old) };
        let is_same = self.old[old].fingerprint == self.today.forest[pair.new].fingerprint;
        let fate = if is_same { Fate::Same } else { Fate::Reworded };
        Some(Found { place: place(pair.new), fate, is_sure: self.is_sure(old) })
    }

    /// The end of a node is where its links are offered, so it goes where they have gone.
    fn find_end(&self, root: usize) -> Option<Found> {
        let today = &self.today;
        let links = self.old.inside(root).filter(|&old| Kind::Link.has(self.old[old].fingerprint));
        let had_links = links.clone().next().is_some();
        let links = links.filter_map(|old| Some(self.pairs[old]?.new));
        let links = links.filter(|&new| Kind::Link.has(today.forest[new].fingerprint));
        let home = self.pairs[root].map(|pair| pair.new);
        let link = links.min_by_key(|&new| {
            (Some(today.forest[new].root) != home, today.path(today.origins[new].hop).len())
        });
        let (new_root, mut hop) = match (home, link) {
            (Some(home), Some(link)) if today.forest[link].root == home => (home, today.origins[link].hop),
            (Some(_), None) if had_links => return self.find_what_replaced_links(root),
            (Some(home), _) => (home, None),
            (None, Some(link)) => (today.forest[link].root, today.origins[link].hop),
            (None, None) => return self.find_gap(self.old.children(root).last()?),
        };
        // An included part lends its links to the node around it.
        while let Some(inner) =
            hop.filter(|&hop| matches!(self.program.op(today.hops[hop].op), Op::Include { .. }))
        {
            hop = today.hops[inner].outer;
        }
        // A node that was split ends where its last part does.
        for (index, next) in today.hops.iter().enumerate() {
            if next.parent == new_root && next.outer == hop && self.program.op(next.op).is_goto() {
                hop = Some(index);
            }
        }
        Some(Found {
            place: Place::End { root: new_root, hop },
            fate: Fate::Same,
            is_sure: self.is_sure(root),
        })
    }

    /// A node's links are all gone. What leads on now, such as a menu of options, comes after its last kept step.
    fn find_what_replaced_links(&self, root: usize) -> Option<Found> {
        let home = self.pairs[root]?.new;
        let kept = self.old.children(root).filter_map(|old| Some(self.pairs[old]?.new));
        let last = kept.filter(|&new| self.today.forest[new].parent == Some(home)).max();
        Some(Found { place: last.map_or(Place::Inside(home), Place::After), fate: Fate::Gone, is_sure: true })
    }

    /// Where a deleted step stood.
    fn find_gap(&self, old: usize) -> Option<Found> {
        let mut place = self.place_before(old)?;
        let mut is_sure = true;
        if Kind::Call.has(self.old[old].fingerprint) {
            // What stands in place of a call is likely to be what it called, which has been played already.
            while let Some(next) = self.entry_after(place).filter(|&next| self.partners[next].is_none()) {
                place = Place::After(next);
                is_sure = false;
            }
        }
        Some(Found { place, fate: Fate::Gone, is_sure })
    }

    /// The place just after the last step before an old one that is still there.
    fn place_before(&self, old: usize) -> Option<Place> {
        let Some(parent) = self.old[old].parent else {
            return self.old.inside(old).find_map(|inner| Some(Place::At(self.pairs[inner]?.new)));
        };
        let block = self.pairs[parent].map(|pair| pair.new);
        let fingerprint = self.old[old].fingerprint;
        if is_arm(fingerprint) && !Kind::Link.has(fingerprint) {
            // The options or branches beside it are ones that the player did not take.
            return block.map(Place::After).or_else(|| self.place_before(parent));
        }
        let earlier =
            std::iter::successors(self.old.previous_sibling(old), |&it| self.old.previous_sibling(it));
        let mut kept = earlier
            .filter_map(|sibling| self.pairs[sibling])
            .filter(|pair| !pair.is_moved || block.is_none());
        match (kept.next(), block) {
            (Some(pair), _) => Some(Place::After(pair.new)),
            (None, Some(block)) => Some(Place::Inside(block)),
            (None, None) => self.place_before(parent),
        }
    }

    fn entry_after(&self, place: Place) -> Option<usize> {
        match place {
            Place::Inside(entry) => self.today.forest.children(entry).next(),
            Place::After(entry) => self.today.forest.next_sibling(entry),
            Place::At(_) | Place::Past(_) | Place::End { .. } => None,
        }
    }

    /// The first entry of today's trees that play has not come to at a place.
    pub(super) fn first_not_reached(&self, place: Place) -> usize {
        match place {
            Place::At(entry) | Place::Inside(entry) | Place::Past(entry) => entry + 1,
            Place::After(entry) | Place::End { root: entry, .. } => self.today.forest[entry].end,
        }
    }
}
