//! Finds a position by the fingerprints of its op and of its neighbours.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::scores::{EDIT, MATCH, scores};
use crate::{
    program::{
        NodeId, Op, OpId, Program,
        fingerprint::{Kind, is_distinctive, same_kind},
    },
    save::nodes::NodeFinder,
};

/// How many neighbours were remembered on each side.
const WINDOW: usize = 48;
/// How much of a line's text was remembered, in bytes.
const TEXT: usize = 160;
/// How many other nodes are tried when the position is not in its own.
const OTHER_NODES: usize = 6;

/// An op, by its node, its place there, and the fingerprints of it and its neighbours.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(in crate::save) struct Anchor {
    pub node: EcoString,
    node_hash: u64,
    place: u32,
    fingerprint: u32,
    before: Vec<u32>,
    after: Vec<u32>,
    /// The start of its text, by which a rewording is told from a new line.
    text: EcoString,
    /// How many ops of its node had its fingerprint, itself included.
    twins: u32,
    /// The first other nodes that had its words too: a hash of each one's name, and how often.
    twins_elsewhere: Vec<(u32, u32)>,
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

impl Anchor {
    /// `name` is what its node is called now.
    pub(super) fn land(&self, name: &str, finder: &NodeFinder<'_>) -> Option<Landing> {
        let program = finder.program;
        let unchanged = finder.unchanged(name, self.node_hash);
        let in_place = unchanged.and_then(|node| program.node_ops(node).nth(self.place as usize));
        if let Some(op) = in_place.filter(|&op| program.fingerprint(op) == self.fingerprint) {
            return Some(Landing::Untouched(op));
        }
        let named = program.node(name);
        let at_home = named.map(|node| self.land_in(program, node));
        let has_words = is_distinctive(self.fingerprint);
        if let Some((landing, _)) =
            at_home.filter(|(landing, _)| matches!(landing, Landing::Found(_)) && has_words)
        {
            return Some(landing);
        }
        let (votes, words) =
            finder.holding(self.before.iter().chain(&self.after).copied().chain([self.fingerprint]));
        let votes_at_home =
            votes.iter().find(|(node, _)| Some(*node) == named).map_or(0, |&(_, count)| count);
        let only = program.only_op_like(self.fingerprint);
        let was_unique = has_words && self.twins == 1 && self.twins_elsewhere.is_empty();
        if let Some(op) = only.filter(|&op| was_unique && text_of(program, op) == self.text) {
            return Some(Landing::Found(op));
        }

        let same_content = finder.with_content(self.node_hash).map(|node| (node, words));
        let by_words =
            votes.into_iter().filter(|&(node, _)| same_content.is_none_or(|(same, _)| node != same));
        let mut elsewhere: Vec<_> = (same_content.into_iter().chain(by_words.take(OTHER_NODES)))
            .filter(|&(node, _)| Some(node) != named && !self.had_the_words(program, node))
            .filter(|&(_, count)| words == 0 || (count > votes_at_home && (count * 2 > words || count >= 3)))
            .map(|(node, _)| self.land_in(program, node))
            .filter(|(_, score)| at_home.is_none_or(|(_, home)| *score > home))
            .collect();
        elsewhere.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
        let is_well_supported = |score: i32| score * 2 >= (self.before.len() + self.after.len()) as i32;
        match elsewhere[..] {
            [] => at_home.map(|(landing, _)| landing),
            [(Landing::Found(op), best), ref others @ ..]
                if !is_well_supported(best) || others.first().is_some_and(|&(_, second)| second == best) =>
            {
                Some(Landing::Replaced(op))
            }
            [(landing, _), ..] => Some(landing),
        }
    }

    /// Whether another node had the op's words, as often as now, when the save was made. Then they are its own.
    fn had_the_words(&self, program: &Program, node: NodeId) -> bool {
        let then = self.twins_elsewhere.iter().find(|(name, _)| *name == program.name_hash(node));
        then.is_some_and(|&(_, then)| count(program.node_fingerprints(node), self.fingerprint) <= then)
    }

    /// The best landing inside one node, and its score.
    fn land_in(&self, program: &Program, node: NodeId) -> (Landing, i32) {
        let now = program.node_fingerprints(node);
        let entry = program.entry(node);
        let op = |place: usize| OpId::at(entry.index() + place);
        let before = scores(
            self.before.iter().copied(),
            self.fingerprint,
            self.before.len() >= self.place as usize,
            now,
        );
        let reversed: Vec<_> = now.iter().rev().copied().collect();
        let reaches_end = self.after.last().is_none_or(|&last| Kind::Return.has(last));
        let mut after = scores(self.after.iter().rev().copied(), self.fingerprint, reaches_end, &reversed);
        after.reverse();
        let around = |place: usize| before[place] + after[place + 1];

        let mut twins: Vec<_> = (0..now.len())
            .filter(|&it| now[it] == self.fingerprint)
            .map(|it| (around(it) + MATCH, it))
            .collect();
        twins.sort_by_key(|&(score, place)| (std::cmp::Reverse(score), place.abs_diff(self.place as usize)));
        if let Some(place) = self.twin_with_its_neighbours(now, &twins)
            && twins.len() as u32 >= self.twins
            && twins[0].1 != place
        {
            // The order of things has changed, as when options are swapped, so the scores mislead.
            return (Landing::Found(op(place)), twins[0].0);
        }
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
            (&[(score, place)], _) if self.twins <= 1 => (Landing::Found(op(place)), score),
            // With no twin lost, the op is one of them however the lines around it have moved.
            (&[(score, place), ref others @ ..], _) if score >= rival || twins.len() as u32 >= self.twins => {
                let has_all = twins.len() as u32 >= self.twins;
                let is_clear = others.first().is_none_or(|&(second, _)| score > second - 2 * EDIT)
                    && (has_all || score > rival)
                    && (twins.len() as u32 <= self.twins || self.has_its_neighbours(now, place));
                (if is_clear { Landing::Found(op(place)) } else { Landing::Replaced(op(place)) }, score)
            }
            (_, Some((score, place))) if score >= gone.0 => (Landing::Replaced(op(place)), score),
            _ => (Landing::Gone(self.out_of_other_branches(program, op(gone.1))), gone.0),
        }
    }

    /// Whether the ops on both sides of a place are those that were beside this one.
    fn has_its_neighbours(&self, now: &[u32], place: usize) -> bool {
        self.before.last() == now[..place].last() && self.after.first() == now.get(place + 1)
    }

    /// The one twin that has the most of the op's own words right beside it.
    fn twin_with_its_neighbours(&self, now: &[u32], twins: &[(i32, usize)]) -> Option<usize> {
        let mut runs = Vec::new();
        for &(_, place) in twins {
            let above = self.before.iter().rev().zip(now[..place].iter().rev()).take_while(|(a, b)| a == b);
            let below = self.after.iter().zip(&now[place + 1..]).take_while(|(a, b)| a == b);
            // Words that every twin could have beside it say nothing.
            let own_words =
                above.chain(below).filter(|(it, _)| is_distinctive(**it) && count(now, **it) == 1);
            runs.push((own_words.count(), place));
        }
        runs.sort_unstable();
        match runs[..] {
            [.., (0, _), (1.., place)] => Some(place),
            _ => None,
        }
    }

    /// When a whole branch is deleted, the op after it starts another branch. Play goes on after them all.
    fn out_of_other_branches(&self, program: &Program, op: OpId) -> OpId {
        let is_own =
            op == program.entry(program.node_of(op)) || self.after.first() == Some(&program.fingerprint(op));
        match (is_own, program.op(OpId(op.0.saturating_sub(1)))) {
            (false, Op::Jump { to } | Op::Menu { after: to, .. } | Op::Link { after: to, .. }) if to > op => {
                to
            }
            _ => op,
        }
    }
}

fn count(all: &[u32], fingerprint: u32) -> u32 {
    all.iter().map(|&other| u32::from(other == fingerprint)).sum()
}

fn text_of(program: &Program, op: OpId) -> &str {
    let key = program.text_of(op).map_or("", |text| program.key(text));
    &key[..key.floor_char_boundary(TEXT)]
}
