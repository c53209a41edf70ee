//! Follows which lines the next one may be glued to.

use crate::{
    story::Text,
    text::{Joint, Spacing},
};

/// How many lines are remembered of the branches that lead to one place.
const MOST_LINES: usize = 5;

/// The lines that may have been shown last, by any way to a place in a node.
#[derive(Clone, Default)]
pub(super) struct Tail<'a> {
    lines: Vec<(&'a Text, End)>,
    /// Whether glue has come since, even if no line is known to stand before it.
    has_glue: bool,
}

/// How a line ends so far.
#[derive(Clone, Copy, PartialEq)]
enum End {
    Broken,
    /// No line break has come yet.
    Open,
    /// No line break will count.
    Glued,
}

impl<'a> Tail<'a> {
    pub(super) fn add_line(&mut self, text: &'a Text) {
        self.lines.clear();
        self.lines.push((text, if text.spacing == Spacing::Piece { End::Open } else { End::Broken }));
        self.has_glue = false;
    }

    pub(super) fn add_joint(&mut self, joint: Joint) {
        self.has_glue |= joint == Joint::Glue;
        for (_, end) in &mut self.lines {
            if joint == Joint::Glue {
                *end = End::Glued;
            } else if joint == Joint::NewLine && *end == End::Open {
                *end = End::Broken;
            }
        }
    }

    /// Adds the lines of another way to the same place.
    pub(super) fn merge(&mut self, other: Self) {
        self.has_glue |= other.has_glue;
        for (text, end) in other.lines {
            let is_known = self.lines.iter().any(|&(own, own_end)| std::ptr::eq(own, text) && own_end == end);
            if !is_known && self.lines.len() < MOST_LINES {
                self.lines.push((text, end));
            }
        }
    }

    /// The lines that the next one would go on from.
    pub(super) fn unfinished(&self) -> Vec<&'a Text> {
        self.lines.iter().filter(|(_, end)| *end != End::Broken).map(|&(text, _)| text).collect()
    }

    /// Whether the next line may go on from another.
    pub(super) fn is_unfinished(&self) -> bool {
        self.has_glue || self.lines.iter().any(|(_, end)| *end != End::Broken)
    }
}
