//! Tells what a writer wrote from what a parser adds to join a line.
//!
//! `You see <<include "Cat">> here.` is two `Line`s and an `Include`, with glue around each. To its writer, that is
//! one line, and ` here.` is not the start of another.

use dialog_core::{
    Span, Story,
    story::{Node, Statement, StatementKind, Way},
};
use foldhash::HashSet;

/// Whether a statement only says how lines are joined.
pub(crate) fn is_joint(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        StatementKind::Glue(_) | StatementKind::Unglue | StatementKind::Break | StatementKind::Joint { .. }
    )
}

/// The fragments of a story that may be shown after the start of their line.
#[derive(Default)]
pub(crate) struct LaterFragments<'a> {
    /// By the name of their node, and their place in it.
    fragments: HashSet<(&'a str, Span)>,
    /// The nodes that are included after the start of a line.
    nodes: HashSet<&'a str>,
}

impl<'a> LaterFragments<'a> {
    pub(crate) fn new(story: &'a Story) -> Self {
        let mut this = Self::default();
        for node in &story.nodes {
            this.add_node(node, false);
        }
        for node in &story.nodes {
            if this.nodes.contains(node.name.as_str()) {
                this.add_node(node, true);
            }
        }
        this
    }

    pub(crate) fn contains(&self, node: &Node, line: &Statement) -> bool {
        self.fragments.contains(&(node.name.as_str(), line.span))
    }

    fn add_node(&mut self, node: &'a Node, starts_inside_line: bool) {
        let mut has_start = starts_inside_line;
        let mut is_glued = starts_inside_line;
        node.walk(|statement| {
            if let StatementKind::Line { .. } = statement.kind {
                if has_start && is_glued {
                    self.fragments.insert((&node.name, statement.span));
                }
                has_start = true;
                is_glued = false;
            } else if statement.kind.way() == Some(Way::Include) {
                if has_start && is_glued {
                    self.nodes.extend(statement.target().map(|target| target.node.as_str()));
                }
                has_start = true;
                is_glued = false;
            } else if let StatementKind::Glue(_) = statement.kind {
                is_glued = true;
            } else if matches!(statement.kind, StatementKind::Unglue) {
                is_glued = false;
            } else if matches!(statement.kind, StatementKind::Break) && !is_glued {
                has_start = false;
            }
        });
    }
}
