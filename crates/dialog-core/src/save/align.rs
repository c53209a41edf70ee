//! Lines up what a save remembers of a node with the node as it is now.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::program::fingerprint::same_kind;

pub(super) const MATCH: i32 = 3;
/// The score of an op that was inserted, deleted or reworded.
pub(super) const EDIT: i32 = -1;

/// For each position in `now`, the best score of lining up all of `then` with what comes before that position.
/// Unless `is_whole`, `then` is only the end of what stood there, so it may start anywhere. Twins of the
/// `sought` op count for little, since their order is the very thing in doubt.
pub(super) fn scores(then: impl Iterator<Item = u32>, sought: u32, is_whole: bool, now: &[u32]) -> Vec<i32> {
    let mut row: Vec<i32> =
        (0..=now.len() as i32).map(|skipped| if is_whole { skipped * EDIT } else { 0 }).collect();
    for old in then {
        let (mut diagonal, matched) = (row[0], if old == sought { 1 } else { MATCH });
        row[0] += EDIT;
        for (index, &new) in now.iter().enumerate() {
            let paired = if old == new {
                matched
            } else if same_kind(old, new) {
                EDIT
            } else {
                2 * EDIT
            };
            let best = (diagonal + paired).max(row[index].max(row[index + 1]) + EDIT);
            diagonal = std::mem::replace(&mut row[index + 1], best);
        }
    }
    row
}

/// Pairs entries of two lists that have the same key, the nth with the nth, leaving pairs already made.
/// `pairs` holds, for each old entry, the position of its new one.
pub(super) fn pair_by_key<K: Eq + std::hash::Hash>(
    pairs: &mut [Option<usize>],
    old: impl Iterator<Item = Option<K>>,
    new: impl Iterator<Item = Option<K>>,
) {
    let taken: foldhash::HashSet<usize> = pairs.iter().flatten().copied().collect();
    let mut free = HashMap::<K, VecDeque<usize>>::default();
    for (position, key) in new.enumerate().filter(|(position, _)| !taken.contains(position)) {
        key.into_iter().for_each(|key| free.entry(key).or_default().push_back(position));
    }
    for (pair, key) in pairs.iter_mut().zip(old).filter(|(pair, _)| pair.is_none()) {
        *pair = key.and_then(|key| free.get_mut(&key)?.pop_front());
    }
}

/// Pairs each entry that is still alone with the free one at the same place after its paired neighbour.
pub(super) fn pair_by_place(
    pairs: &mut [Option<usize>],
    new_len: usize,
    fits: impl Fn(usize, usize) -> bool,
) {
    let mut is_taken = vec![false; new_len];
    pairs.iter().flatten().for_each(|&position| is_taken[position] = true);
    let mut next = 0;
    for (old, pair) in pairs.iter_mut().enumerate() {
        if pair.is_none() && is_taken.get(next) == Some(&false) && fits(old, next) {
            (*pair, is_taken[next]) = (Some(next), true);
        }
        next = pair.map_or(next, |position| position + 1);
    }
}
