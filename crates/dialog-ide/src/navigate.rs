//! Definitions, references, and the outline.

use dialog_core::{Source, Span};

use crate::{
    documents::in_editor,
    symbols::{Mention, Role, mentions},
    view::View,
};

/// A place in a file, which need not be open.
#[derive(Clone, Debug, PartialEq)]
pub struct Location {
    /// The file. Its name is its path.
    pub source: Source,
    /// The place in the file.
    pub span: Span,
}

/// One node of a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineNode {
    /// Its name.
    pub name: String,
    /// Its tags.
    pub tags: Vec<String>,
    /// All of it, up to the line before the next node.
    pub span: Span,
    /// Where its name is written.
    pub name_span: Span,
}

pub(crate) fn definition(view: &View<'_>, offset: u32) -> Option<Location> {
    let all = mentions_like(view, offset)?;
    // Of equals `max_by_key` gives the last, and the first is wanted.
    let best = all.iter().rev().filter(|it| it.role != Role::Use).max_by_key(|it| it.role)?;
    locate(view, best)
}

pub(crate) fn references(view: &View<'_>, offset: u32, with_definition: bool) -> Option<Vec<Location>> {
    let all = mentions_like(view, offset)?;
    let wanted = all.iter().filter(|it| with_definition || it.role != Role::Definition);
    Some(wanted.filter_map(|it| locate(view, it)).collect())
}

pub(crate) fn outline(view: &View<'_>) -> Vec<OutlineNode> {
    let source = view.document;
    let mut outline: Vec<OutlineNode> = Vec::new();
    for node in
        view.project.story.value.nodes.iter().filter(|node| node.is_written() && view.shows(&node.source))
    {
        let start = source.line_span(source.line(node.span.start)).start;
        if let Some(before) = outline.last_mut() {
            before.span.end = start.saturating_sub(1).max(before.span.start);
        }
        outline.push(OutlineNode {
            name: node.name.to_string(),
            tags: node.tags.iter().map(ToString::to_string).collect(),
            span: Span { start, end: source.text().len() as u32 },
            name_span: node.span,
        });
    }
    outline
}

/// Every mention of what is at an offset.
fn mentions_like<'a>(view: &View<'a>, offset: u32) -> Option<Vec<Mention<'a>>> {
    let symbol = view.mention_at(offset)?.symbol;
    Some(mentions(view.project, |it| it.symbol == symbol))
}

fn locate(view: &View<'_>, mention: &Mention<'_>) -> Option<Location> {
    Some(Location { source: in_editor(view.documents, mention.source)?, span: mention.span })
}
