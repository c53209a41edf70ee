//! A sparse array that is copied in constant time: a trie whose copies share what they have not changed.

use std::sync::Arc;

const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;

/// Every slot holds `T::default()` until it is set.
#[derive(Clone, Debug, Default)]
pub(crate) struct SparseVec<T> {
    root: Option<Arc<Trie<T>>>,
    /// How far an index is shifted to pick a child of the root.
    shift: u32,
}

#[derive(Clone, Debug)]
enum Trie<T> {
    Leaf([T; WIDTH]),
    Branch([Option<Arc<Trie<T>>>; WIDTH]),
}

impl<T: Clone + Default + PartialEq> SparseVec<T> {
    /// The slot, or `None` if nothing near it was ever set.
    #[inline]
    pub(crate) fn get(&self, index: usize) -> Option<&T> {
        Some(&self.leaf(index)?[index % WIDTH])
    }

    /// The first slots, which must all have been set.
    pub(crate) fn first_slots(&self, count: usize) -> impl Iterator<Item = &T> + Clone {
        (0..count).step_by(WIDTH).filter_map(|index| self.leaf(index)).flatten().take(count)
    }

    /// The slots that are stored together with one.
    #[inline]
    fn leaf(&self, index: usize) -> Option<&[T; WIDTH]> {
        let mut trie = self.root.as_deref().filter(|_| index >> self.shift < WIDTH)?;
        let mut shift = self.shift;
        loop {
            match trie {
                Trie::Leaf(values) => return Some(values),
                Trie::Branch(children) => trie = children[(index >> shift) % WIDTH].as_deref()?,
            }
            shift -= BITS;
        }
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, index: usize) -> &mut T {
        while index >> self.shift >= WIDTH {
            let mut children: [_; WIDTH] = Default::default();
            children[0] = self.root.take();
            self.root = Some(Arc::new(Trie::Branch(children)));
            self.shift += BITS;
        }
        let mut link = &mut self.root;
        let mut shift = self.shift;
        loop {
            let empty = || {
                Arc::new(if shift == 0 {
                    Trie::Leaf(Default::default())
                } else {
                    Trie::Branch(Default::default())
                })
            };
            match Arc::make_mut(link.get_or_insert_with(empty)) {
                Trie::Leaf(values) => return &mut values[index % WIDTH],
                Trie::Branch(children) => link = &mut children[(index >> shift) % WIDTH],
            }
            shift -= BITS;
        }
    }

    /// Calls `visit`, in order, on each slot that is not the default.
    pub(crate) fn visit_set(&self, visit: impl FnMut(usize, &T)) {
        self.changes_since(&Self::default(), visit);
    }

    /// Calls `visit`, in order, on each slot that differs from an earlier copy. Shared parts cost nothing.
    pub(crate) fn changes_since(&self, earlier: &Self, mut visit: impl FnMut(usize, &T)) {
        let shift = self.shift.max(earlier.shift);
        compare(
            (self.root.as_ref(), self.shift),
            (earlier.root.as_ref(), earlier.shift),
            shift,
            0,
            &mut visit,
        );
    }
}

/// A trie, and the shift at which its root stands.
type Side<'a, T> = (Option<&'a Arc<Trie<T>>>, u32);

fn compare<T: Default + PartialEq>(
    now: Side<'_, T>,
    then: Side<'_, T>,
    shift: u32,
    base: usize,
    visit: &mut impl FnMut(usize, &T),
) {
    if now.0.map(Arc::as_ptr) == then.0.map(Arc::as_ptr) {
        return;
    }
    let blank = T::default();
    for index in 0..WIDTH {
        if shift > 0 {
            compare(
                child(now, shift, index),
                child(then, shift, index),
                shift - BITS,
                base + (index << shift),
                visit,
            );
        } else if let [now, then] = [now, then].map(|side| value(side, index).unwrap_or(&blank))
            && now != then
        {
            visit(base + index, now);
        }
    }
}

fn child<T>((trie, own_shift): Side<'_, T>, shift: u32, index: usize) -> Side<'_, T> {
    match trie.map(|trie| &**trie) {
        Some(Trie::Branch(children)) if own_shift == shift => (children[index].as_ref(), shift - BITS),
        // A lower trie is the first child of a taller one.
        _ => (trie.filter(|_| index == 0), own_shift),
    }
}

fn value<T>((trie, _): Side<'_, T>, index: usize) -> Option<&T> {
    if let Trie::Leaf(values) = &**trie? { values.get(index) } else { None }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn behaves_as_a_map_and_leaves_its_copies_alone() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut slots = SparseVec::<u32>::default();
        let mut model = BTreeMap::new();
        for round in 1..18 {
            let copy = slots.clone();
            let old_model = model.clone();
            for _ in 0..20 {
                let index = random.usize(..1 << round);
                let value = random.u32(1..4);
                *slots.get_mut(index) = value;
                model.insert(index, value);
            }
            let mut all = BTreeMap::new();
            let mut old = BTreeMap::new();
            let mut changed = BTreeMap::new();
            slots.visit_set(|index, &value| _ = all.insert(index, value));
            copy.visit_set(|index, &value| _ = old.insert(index, value));
            slots.changes_since(&copy, |index, &value| _ = changed.insert(index, value));
            assert_eq!((&all, &old), (&model, &old_model));
            assert!(model.iter().all(|(&index, value)| slots.get(index) == Some(value)));
            all.retain(|index, value| old_model.get(index) != Some(value));
            assert_eq!(changed, all);
        }
    }
}
