//! Maps from slots to windows, stored so that equal parts are one and the same.
//!
//! Neighbouring ops need nearly the same things. With shared parts, a map for each op costs only what differs,
//! and so does joining or comparing two.
//!
//! A slot's number, written in base 8, is its path from the root: slot 21 is child 2 of the root, then child 5. To
//! set it makes one new branch at each level, and every other branch is the old map's.

use std::hash::Hash;

use foldhash::HashMap;

use super::{slots::Slot, window::Window};

const BITS: u32 = 3;
const WIDTH: usize = 1 << BITS;

/// What play from some point on depends on. Equal maps have equal ids, and the default is the empty one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Needs(u32);

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
struct Branch {
    children: [u32; WIDTH],
    /// How many slots below it have a window.
    len: u32,
}

pub(crate) struct Trie {
    /// At level 0 the children are ids of windows. Id 0 is empty at every level.
    branches: Interner<Branch>,
    windows: Interner<Window>,
    /// The result of joining two branches at a level, where that has been done before.
    joins: HashMap<(u32, u32, u32), u32>,
    levels: u32,
}

impl Trie {
    pub(crate) fn new(slots: usize) -> Self {
        Self {
            branches: Interner::new(Branch::default()),
            windows: Interner::new(Window::NONE),
            joins: HashMap::default(),
            levels: slots.max(1).ilog2() / BITS + 1,
        }
    }

    pub(crate) fn get(&self, needs: Needs, slot: Slot) -> Window {
        let mut id = needs.0;
        for level in (0..self.levels).rev() {
            id = self.children(id)[digit(slot, level)];
        }
        self.windows.get(id)
    }

    pub(crate) fn set(&mut self, needs: Needs, slot: Slot, window: Window) -> Needs {
        if self.get(needs, slot) == window {
            return needs;
        }
        let window = self.windows.id(window);
        Needs(self.set_below(needs.0, self.levels, slot, window))
    }

    fn set_below(&mut self, id: u32, levels: u32, slot: Slot, window: u32) -> u32 {
        let Some(level) = levels.checked_sub(1) else { return window };
        let mut children = self.children(id);
        children[digit(slot, level)] = self.set_below(children[digit(slot, level)], level, slot, window);
        self.branch(children, level)
    }

    /// What either needs.
    pub(crate) fn join(&mut self, a: Needs, b: Needs) -> Needs {
        Needs(self.join_below(a.0, b.0, self.levels))
    }

    fn join_below(&mut self, one: u32, other: u32, levels: u32) -> u32 {
        let a = one.min(other);
        let b = one.max(other);
        if a == 0 || a == b {
            return b;
        }
        let Some(level) = levels.checked_sub(1) else {
            return self.windows.id(self.windows.get(a).hull(self.windows.get(b)));
        };
        if let Some(&known) = self.joins.get(&(a, b, level)) {
            return known;
        }
        let mut children = self.children(a);
        for (child, other) in children.iter_mut().zip(self.children(b)) {
            *child = self.join_below(*child, other, level);
        }
        let joined = self.branch(children, level);
        self.joins.insert((a, b, level), joined);
        joined
    }

    /// Calls `visit` on each slot whose window differs, with the window in `from` and the one in `to`.
    pub(crate) fn differences(&self, from: Needs, to: Needs, visit: &mut impl FnMut(Slot, Window, Window)) {
        self.differences_below(from.0, to.0, self.levels, 0, visit);
    }

    fn differences_below(
        &self,
        from: u32,
        to: u32,
        levels: u32,
        path: u32,
        visit: &mut impl FnMut(Slot, Window, Window),
    ) {
        let Some(level) = levels.checked_sub(1) else {
            return visit(Slot(path), self.windows.get(from), self.windows.get(to));
        };
        for (digit, (from, to)) in (0..).zip(self.children(from).into_iter().zip(self.children(to))) {
            if from != to {
                self.differences_below(from, to, level, path << BITS | digit, visit);
            }
        }
    }

    /// How many slots are needed.
    pub(crate) fn len(&self, needs: Needs) -> u32 {
        self.branches.get(needs.0).len
    }

    fn children(&self, id: u32) -> [u32; WIDTH] {
        self.branches.get(id).children
    }

    fn branch(&mut self, children: [u32; WIDTH], level: u32) -> u32 {
        let len = |&id: &u32| if level == 0 { id.min(1) } else { self.branches.get(id).len };
        self.branches.id(Branch { children, len: children.iter().map(len).sum() })
    }
}

fn digit(slot: Slot, level: u32) -> usize {
    (slot.index() >> (level * BITS)) % WIDTH
}

/// Gives equal values one id.
struct Interner<T> {
    values: Vec<T>,
    ids: HashMap<T, u32>,
}

impl<T: Copy + Eq + Hash> Interner<T> {
    fn new(zero: T) -> Self {
        Self { values: vec![zero], ids: [(zero, 0)].into_iter().collect() }
    }

    fn get(&self, id: u32) -> T {
        self.values[id as usize]
    }

    fn id(&mut self, value: T) -> u32 {
        *self.ids.entry(value).or_insert_with(|| {
            self.values.push(value);
            self.values.len() as u32 - 1
        })
    }
}
