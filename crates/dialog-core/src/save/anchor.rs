//! Names a position so that it can be found again after the script is edited.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::{
    align::{self, EDIT, MATCH},
    nodes::NodeFinder,
};
use crate::{
    Program,
    program::{
        NodeId, Op, OpId,
        fingerprint::{Kind, is_distinctive, same_kind},
    },
};

/// How many neighbours are remembered on each side.
const WINDOW: usize = 48;
/// How much of a line's text is remembered, in bytes.
const TEXT: usize = 160;
/// How many other nodes are tried when the position is not in its own.
const OTHER_NODES: usize = 6;

/// An op, by its node, its place there, and the fingerprints of it and its neighbours.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Anchor {
    pub node: EcoString,
    node_hash: u64,
    place: u32,
    fingerprint: u32,
    before: Vec<u32>,
    after: Vec<u32>,
    /// The start of its text, by which a rewording is told from a new line.
    text: EcoString,
    /// How many ops had its fingerprint, itself included.
    twins_in_node: u32,
    twins_in_story: u32,
}

/// What became of an [`Anchor`]'s op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Landing {
    /// It is here, and its node is as it was.
    Untouched(OpId),
    /// It is here.
    Found(OpId),
    /// This stands in its place: its rewording, or a twin that may or may not be the op itself.
    Replaced(OpId),
    /// It is gone, and this is what came after it.
    Gone(OpId),
}

impl Landing {
    pub(super) fn op(self) -> OpId {
        let (Self::Untouched(op) | Self::Found(op) | Self::Replaced(op) | Self::Gone(op)) = self;
        op
    }

    pub(super) fn is_exact(self) -> bool {
        matches!(self, Self::Untouched(_) | Self::Found(_))
    }
}

impl Anchor {
    pub(super) fn new(program: &Program, op: OpId) -> Self {
        let twins = twins(&program.tables.fingerprints, program.fingerprint(op));
        Self::with_twins(program, op, twins, twins_in_node(program, op))
    }

    /// For many anchors at once: counts through the program's index in place of a scan.
    pub(super) fn indexed(program: &Program, op: OpId) -> Self {
        let twins = program.ops_like(program.fingerprint(op)).len() as u32;
        Self::with_twins(program, op, twins, if twins == 1 { 1 } else { twins_in_node(program, op) })
    }

    fn with_twins(program: &Program, op: OpId, twins_in_story: u32, twins_in_node: u32) -> Self {
        let node = program.node_of(op);
        let (all, place) = (program.node_fingerprints(node), op.index() - program.entry(node).index());
        Self {
            node: program.node_name(node).into(),
            node_hash: program.node_hash(node),
            place: place as u32,
            fingerprint: all[place],
            before: all[place.saturating_sub(WINDOW)..place].to_vec(),
            after: all[place + 1..].iter().take(WINDOW).copied().collect(),
            text: text_of(program, op).into(),
            twins_in_node,
            twins_in_story,
        }
    }

    pub(super) fn land(&self, finder: &NodeFinder<'_>) -> Option<Landing> {
        let program = finder.program;
        let unchanged = finder.unchanged(&self.node, self.node_hash);
        let in_place = unchanged.and_then(|node| program.node_ops(node).nth(self.place as usize));
        if let Some(op) = in_place.filter(|&op| program.fingerprint(op) == self.fingerprint) {
            return Some(Landing::Untouched(op));
        }
        let named = program.node(&self.node);
        let at_home = named.map(|node| self.land_in(program, node));
        let (votes, words) =
            finder.holding(self.before.iter().chain(&self.after).copied().chain([self.fingerprint]));
        let votes_at_home =
            votes.iter().find(|(node, _)| Some(*node) == named).map_or(0, |&(_, count)| count);
        // A menu is the same menu only beside some of the same words.
        let is_home = is_distinctive(self.fingerprint) || votes_at_home > 0 || votes.is_empty();
        if let Some((landing, _)) = at_home.filter(|(landing, _)| landing.is_exact() && is_home) {
            return Some(landing);
        }

        // If a twin has gone from the story, the op may be that one, and a match elsewhere proves nothing.
        let twins_now = program.ops_like(self.fingerprint).len() as u32;
        let is_intact = !is_distinctive(self.fingerprint) || twins_now >= self.twins_in_story;
        let only =
            program.ops_like(self.fingerprint).next().filter(|_| twins_now == 1 && self.twins_in_story == 1);
        if let Some(op) =
            only.filter(|&op| is_distinctive(self.fingerprint) && text_of(program, op) == self.text)
        {
            return Some(Landing::Found(op));
        }
        let same_content = finder.with_content(self.node_hash).map(|node| (node, words));
        let mut elsewhere: Vec<_> = (same_content.into_iter())
            .chain(
                votes
                    .into_iter()
                    .filter(|&(node, _)| Some(node) != same_content.map(|it| it.0))
                    .take(OTHER_NODES),
            )
            .filter(|&(node, count)| {
                Some(node) != named && (count * 2 > words || (count >= 3 && is_intact) || words == 0)
            })
            .map(|(node, count)| (self.land_in(program, node), count))
            .collect();
        elsewhere.sort_by_key(|&((_, score), _)| std::cmp::Reverse(score));
        let is_clear = elsewhere.get(1).is_none_or(|second| second.0.1 < elsewhere[0].0.1);
        match (elsewhere.first().copied(), at_home) {
            (Some(((landing, score), count)), home)
                if home.is_none_or(|(_, home)| score > home && count > votes_at_home) =>
            {
                match (landing.is_exact(), is_intact && is_clear, home) {
                    (true, true, _) => Some(landing),
                    // The words went nowhere: they were in both nodes, and have been cut from this one.
                    (true, false, Some((home, _))) if !is_intact => Some(home),
                    (true, false, _) => Some(Landing::Replaced(landing.op())),
                    (false, ..) => Some(landing),
                }
            }
            (_, home) => home.map(|(landing, _)| landing),
        }
    }

    /// The best landing inside one node, and its score.
    fn land_in(&self, program: &Program, node: NodeId) -> (Landing, i32) {
        let (now, entry) = (program.node_fingerprints(node), program.entry(node));
        let op = |place: usize| OpId::at(entry.index() + place);
        let before =
            align::scores(self.before.iter().copied(), self.before.len() >= self.place as usize, now);
        let reversed: Vec<_> = now.iter().rev().copied().collect();
        let reaches_end = self.after.last().is_none_or(|&last| Kind::Return.has(last));
        let mut after = align::scores(self.after.iter().rev().copied(), reaches_end, &reversed);
        after.reverse();
        let around = |place: usize| before[place] + after[place + 1];

        let mut twins: Vec<_> = (0..now.len())
            .filter(|&it| now[it] == self.fingerprint)
            .map(|it| (around(it) + MATCH, it))
            .collect();
        twins.sort_by_key(|&(score, place)| (std::cmp::Reverse(score), place.abs_diff(self.place as usize)));
        let best = |scored: &mut dyn Iterator<Item = (i32, usize)>| {
            scored.max_by_key(|&(score, place)| (score, std::cmp::Reverse(place)))
        };
        let gone = best(&mut (0..now.len()).map(|place| (before[place] + after[place] + EDIT, place)))
            .unwrap_or_default();
        let alike =
            |place: &usize| now[*place] != self.fingerprint && same_kind(now[*place], self.fingerprint);
        let mut rewordings: Vec<_> =
            (0..now.len()).filter(alike).map(|place| (around(place) + EDIT, place)).collect();
        rewordings.sort_by_key(|&(score, _)| std::cmp::Reverse(score));
        let rewording = best(&mut rewordings.into_iter().take(WINDOW).map(|(score, place)| {
            let similarity = strsim::sorensen_dice(&self.text, text_of(program, op(place)));
            (
                score
                    + if similarity >= 0.5 && !self.text.is_empty() {
                        (similarity * f64::from(MATCH)) as i32
                    } else {
                        0
                    },
                place,
            )
        }));
        let rival = rewording.map_or(gone.0, |(score, _)| score.max(gone.0));

        match (twins.as_slice(), rewording) {
            (&[(score, place)], _) if self.twins_in_node <= 1 => (Landing::Found(op(place)), score),
            // With no twin lost, the op is one of them however the lines around it have moved.
            (&[(score, place), ref others @ ..], _)
                if score >= rival || twins.len() as u32 >= self.twins_in_node =>
            {
                let has_all = twins.len() as u32 >= self.twins_in_node;
                let is_clear = others.first().is_none_or(|&(second, _)| score > second - 2 * EDIT)
                    && (has_all || score > rival);
                (if is_clear { Landing::Found(op(place)) } else { Landing::Replaced(op(place)) }, score)
            }
            (_, Some((score, place))) if score >= gone.0 => (Landing::Replaced(op(place)), score),
            _ => (Landing::Gone(self.out_of_other_branches(program, op(gone.1))), gone.0),
        }
    }

    /// When a whole branch is deleted, the op after it starts another branch. Play goes on after them all.
    fn out_of_other_branches(&self, program: &Program, op: OpId) -> OpId {
        let is_own =
            op == program.entry(program.node_of(op)) || self.after.first() == Some(&program.fingerprint(op));
        match (is_own, program.op(OpId(op.0.saturating_sub(1)))) {
            (false, Op::Jump { to } | Op::Menu { after: to } | Op::Link { after: to, .. }) if to > op => to,
            _ => op,
        }
    }
}

fn twins(all: &[u32], fingerprint: u32) -> u32 {
    all.iter().map(|&other| u32::from(other == fingerprint)).sum()
}

fn twins_in_node(program: &Program, op: OpId) -> u32 {
    twins(program.node_fingerprints(program.node_of(op)), program.fingerprint(op))
}

fn text_of(program: &Program, op: OpId) -> &str {
    let key = program.text_of(op).map_or("", |text| program.key(text));
    &key[..key.floor_char_boundary(TEXT)]
}
