//! Nests a node's items in their `if`s, `once`s and options.
//!
//! Indentation matters only below an arrow, and there Yarn counts that of blank lines and comments too:
//!
//! ```text
//! -> Stay
//!     Good.       The line right below the arrow sets how deep the body is.
//!                 An empty line is less deep, so it ends the body. It also ends the menu,
//! -> Leave        and this begins another.
//! ```

use std::mem;

use dialog_core::limits;

use crate::{
    mistake::{Mistake, Reading},
    syntax::{Arrow, Branch, Condition, Entry, Expr, Item, Line, Once},
};

#[derive(Default)]
pub(super) struct Blocks<'s> {
    /// Those of the innermost block so far.
    items: Vec<Item<'s>>,
    /// Outermost first, each with the items that came before it.
    open: Vec<(Open<'s>, Vec<Item<'s>>)>,
    /// The depth of the line above, if that began with an arrow.
    arrow_above: Option<usize>,
    /// Whether the next arrow adds to the last item, rather than begin a new one.
    is_among_entries: bool,
}

enum Open<'s> {
    /// The body of the last entry of the item before it.
    Entry {
        depth: usize,
    },
    /// The last branch is the one being read.
    If(Vec<Branch<'s>>),
    Once {
        once: Box<Once<'s>>,
        is_in_else: bool,
    },
}

impl<'s> Blocks<'s> {
    /// Begins a line of the script. Returns the depth of the outermost body that this ends, if any.
    pub(super) fn begin_line(&mut self, depth: usize, is_blank: bool) -> Option<usize> {
        if let Some(arrow) = self.arrow_above.take() {
            if depth > arrow {
                self.push(Open::Entry { depth });
            } else if is_blank {
                self.is_among_entries = false;
            }
        }
        let mut ended = None;
        while let Some(&(Open::Entry { depth: body }, _)) = self.open.last()
            && depth < body
        {
            self.close();
            ended = Some(body);
        }
        let is_in_entry = || self.open.iter().any(|(open, _)| matches!(open, Open::Entry { .. }));
        if ended.is_some() && is_blank && !is_in_entry() {
            self.is_among_entries = false;
        }
        ended
    }

    /// Whether the line in hand is the first of an entry's body.
    pub(super) fn is_at_top_of_entry(&self) -> bool {
        self.items.is_empty() && matches!(self.open.last(), Some((Open::Entry { .. }, _)))
    }

    pub(super) fn add(&mut self, item: Item<'s>) {
        self.items.push(item);
        self.end_entries();
    }

    /// Notes something that makes no item, and yet stands between two arrows.
    pub(super) fn end_entries(&mut self) {
        self.is_among_entries = false;
    }

    pub(super) fn add_entry(&mut self, arrow: Arrow, line: Line<'s>, depth: usize) -> Reading<'s, ()> {
        self.check_room(line.wording.written)?;
        let entry = Entry { line, body: Vec::new() };
        match self.items.last_mut() {
            Some(Item::Entries(own, entries)) if *own == arrow && self.is_among_entries => {
                entries.push(entry)
            }
            _ => self.items.push(Item::Entries(arrow, vec![entry])),
        }
        self.is_among_entries = true;
        self.arrow_above = Some(depth);
        Ok(())
    }

    pub(super) fn begin_if(&mut self, test: Expr<'s>, written: &'s str) -> Reading<'s, ()> {
        self.check_room(written)?;
        self.push(Open::If(vec![Branch { written, test: Some(test), body: Vec::new() }]));
        Ok(())
    }

    pub(super) fn begin_once(&mut self, condition: Condition<'s>) -> Reading<'s, ()> {
        self.check_room(condition.written)?;
        let once = Box::new(Once { condition, body: Vec::new(), otherwise: Vec::new() });
        self.push(Open::Once { once, is_in_else: false });
        Ok(())
    }

    /// Begins an `elseif` or, with no test, an `else`.
    pub(super) fn next_branch(&mut self, test: Option<Expr<'s>>, written: &'s str) -> Reading<'s, ()> {
        self.close_entries_in_block();
        match self.open.last_mut() {
            Some((Open::If(branches), _)) if branches.last().is_some_and(|last| last.test.is_some()) => {
                if let Some(last) = branches.last_mut() {
                    last.body = mem::take(&mut self.items);
                }
                branches.push(Branch { written, test, body: Vec::new() });
            }
            Some((Open::Once { once, is_in_else: is_in_else @ false }, _)) if test.is_none() => {
                once.body = mem::take(&mut self.items);
                *is_in_else = true;
            }
            _ => {
                let help =
                    "it belongs between an `<<if>>` and its `<<endif>>`, and not below their `<<else>>`";
                return Err(Mistake::new(written, "this branch has no `<<if>>`", help));
            }
        }
        Ok(())
    }

    /// Reads an `endif`.
    pub(super) fn end_if(&mut self, written: &'s str) -> Reading<'s, ()> {
        self.end_block(written, "if", |open| matches!(open, Open::If(_)))
    }

    /// Reads an `endonce`.
    pub(super) fn end_once(&mut self, written: &'s str) -> Reading<'s, ()> {
        self.end_block(written, "once", |open| matches!(open, Open::Once { .. }))
    }

    /// The node's items, and a mistake for each block that is still open.
    pub(super) fn finish(mut self) -> (Vec<Item<'s>>, Vec<Mistake<'s>>) {
        let mut mistakes = Vec::new();
        while let Some((open, _)) = self.open.last() {
            let unclosed = match open {
                Open::Entry { .. } => None,
                Open::If(branches) => branches.first().map(|first| (first.written, "if")),
                Open::Once { once, .. } => Some((once.condition.written, "once")),
            };
            if let Some((written, word)) = unclosed {
                let message = format!("this `<<{word}>>` is never closed");
                mistakes.push(Mistake::new(written, message, format!("end it with `<<end{word}>>`")));
            }
            self.close();
        }
        (self.items, mistakes)
    }

    fn end_block(&mut self, written: &'s str, word: &str, is_its: fn(&Open<'s>) -> bool) -> Reading<'s, ()> {
        self.close_entries_in_block();
        if !self.open.last().is_some_and(|(open, _)| is_its(open)) {
            let help = "remove it, or first close the block that it stands in";
            return Err(Mistake::new(written, format!("there is no `<<{word}>>` to end here"), help));
        }
        self.close();
        Ok(())
    }

    /// Ends the options inside the innermost `if` or `once`, however deep the line in hand is.
    fn close_entries_in_block(&mut self) {
        let is_entry = |(open, _): &(Open<'s>, _)| matches!(open, Open::Entry { .. });
        if let Some(block) = self.open.iter().rposition(|open| !is_entry(open)) {
            while self.open.len() > block + 1 {
                self.close();
            }
        }
    }

    fn check_room(&self, written: &'s str) -> Reading<'s, ()> {
        if self.open.len() >= limits::NESTING / 2 {
            return Err(Mistake::new(written, "blocks are nested too deep", "move a part to another node"));
        }
        Ok(())
    }

    fn push(&mut self, open: Open<'s>) {
        self.open.push((open, mem::take(&mut self.items)));
    }

    fn close(&mut self) {
        let Some((open, earlier)) = self.open.pop() else { return };
        let body = mem::replace(&mut self.items, earlier);
        match open {
            Open::Entry { .. } => {
                if let Some(Item::Entries(_, entries)) = self.items.last_mut()
                    && let Some(entry) = entries.last_mut()
                {
                    entry.body = body;
                }
                self.is_among_entries = true;
            }
            Open::If(mut branches) => {
                if let Some(last) = branches.last_mut() {
                    last.body = body;
                }
                self.add(Item::If(branches));
            }
            Open::Once { mut once, is_in_else } => {
                if is_in_else {
                    once.otherwise = body;
                } else {
                    once.body = body;
                }
                self.add(Item::Once(once));
            }
        }
    }
}
