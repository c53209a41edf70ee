//! Renames a node or a variable everywhere, but only if the story then reads as it did. In a project the old
//! name is recorded too, for the saves that hold it.

use std::io;

use dialog_core::{
    Project, Source, Span, Story,
    diagnostic::Severity,
    story::{Node, NodeKind},
};

use crate::{
    documents::{in_editor, path_of},
    edit::{FileEdit, TextEdit},
    renamed_table::{self, Table},
    symbols::{Mention, Symbol, mentions},
    view::View,
};

/// Why a rename is refused, in words for the writer.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RenameError {
    /// Something else has the new name.
    #[error("the story already has a `{0}`")]
    Taken(String),
    /// The node has the name of its file.
    #[error("`{0}` is named after its file; rename the file")]
    NamedAfterFile(String),
    /// In some place, the new name would not be read as a name.
    #[error("`{new}` cannot be written in every place that names `{old}`")]
    Unwritable {
        /// The name that it has.
        old: String,
        /// The name that was asked for.
        new: String,
    },
    /// The new name is special to the language, as `StoryInit` is in Twee.
    #[error("that name has a meaning of its own in a script; choose another")]
    Reserved,
    /// The story would start in another node.
    #[error("that would change where the story starts; first name the start in StoryData")]
    MovesStart,
    /// `dialog.toml` has a fault that keeps the old name from being added to it.
    #[error("the old name cannot be recorded for saves; first mend dialog.toml")]
    Config,
    /// The story's folder cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub(crate) fn name_at(view: &View<'_>, offset: u32) -> Result<Option<Span>, RenameError> {
    let Some(mention) = view.mention_at(offset) else { return Ok(None) };
    let (_, name) = split_name(view.project, mention.symbol)?;
    Ok(Some(name_span(&mention, name)))
}

pub(crate) fn rename(view: &View<'_>, symbol: Symbol<'_>, typed: &str) -> Result<Vec<FileEdit>, RenameError> {
    let (prefix, old) = split_name(view.project, symbol)?;
    let new = without_sigil(symbol, typed.trim());
    let whole = format!("{prefix}{new}");
    let renamed = symbol.with_name(&whole);

    let already_there = mentions(view.project, |it| it.symbol == renamed && renamed != symbol);
    let story = &view.project.story.value;
    let is_taken = match symbol {
        // Links to a node that does not exist yet are what a rename may be meant to mend.
        Symbol::Node(_) => story.node(&whole).is_some() || has_label(story, &whole),
        Symbol::Widget(_) | Symbol::Variable(..) => true,
    };
    if is_taken && !already_there.is_empty() {
        return Err(RenameError::Taken(whole));
    }

    let all = mentions(view.project, |it| it.symbol == symbol);
    let mut edits = replace_mentions(view, &all, old, new);
    let after = load_edited(view, &edits)?;
    if mentions(&after, |it| it.symbol == renamed).len() != all.len() + already_there.len() {
        return Err(RenameError::Unwritable { old: old.into(), new: new.into() });
    }
    check_same_story(view.project, &after)?;
    record_old_name(view, symbol, &whole, &mut edits)?;
    Ok(edits)
}

/// The part of a name that stays, and the part that a rename replaces: an Ezlang label's node is `script@label`.
fn split_name<'a>(project: &Project, symbol: Symbol<'a>) -> Result<(&'a str, &'a str), RenameError> {
    let name = symbol.name();
    let story = &project.story.value;
    if let Symbol::Node(_) = symbol
        && let Some(node) = story.node(name)
        && node.kind == NodeKind::Script
    {
        // A script's first node has its name, and the others add a label to that.
        let top = story.nodes.iter().find(|other| other.source == node.source).unwrap_or(node);
        return name
            .split_at_checked(top.name.len() + 1)
            .ok_or_else(|| RenameError::NamedAfterFile(name.into()));
    }
    // A stitch or a label is written by the last part of its name.
    let is_dotted =
        story.node(name).map_or_else(|| has_label(story, name), |node| node.kind == NodeKind::Knot);
    let own =
        name.rfind('.').filter(|_| is_dotted && matches!(symbol, Symbol::Node(_))).map_or(0, |dot| dot + 1);
    Ok(name.split_at(own))
}

fn has_label(story: &Story, name: &str) -> bool {
    story.nodes.iter().flat_map(Node::labels).any(|(label, _)| label.name == name)
}

fn without_sigil<'a>(symbol: Symbol<'_>, name: &'a str) -> &'a str {
    match symbol {
        Symbol::Node(_) | Symbol::Widget(_) => name,
        Symbol::Variable(_, None) => name.strip_prefix('$').unwrap_or(name),
        Symbol::Variable(_, Some(_)) => name.strip_prefix('_').unwrap_or(name),
    }
}

/// The name alone, without a sigil or quotes. One that is written with escapes is the whole mention.
fn name_span(mention: &Mention<'_>, name: &str) -> Span {
    match mention.source.slice(mention.span).rmatches(name).next() {
        Some(found) => Span::of(found, mention.source.text()),
        None => mention.span,
    }
}

fn replace_mentions(view: &View<'_>, mentions: &[Mention<'_>], old: &str, new: &str) -> Vec<FileEdit> {
    let mut files = Vec::new();
    for in_file in mentions.chunk_by(|a, b| a.source.name() == b.source.name()) {
        let Some(source) = in_file.first().and_then(|it| in_editor(view.documents, it.source)) else {
            continue;
        };
        let edits = in_file.iter().map(|it| TextEdit { span: name_span(it, old), text: new.into() });
        files.push(FileEdit { source, edits: edits.collect() });
    }
    files
}

/// The story as it would be after the edits.
fn load_edited(view: &View<'_>, edits: &[FileEdit]) -> io::Result<Project> {
    let mut documents = view.documents.clone();
    for edit in edits {
        documents.insert(path_of(&edit.source).into(), Source::new(edit.source.name(), edit.new_text()));
    }
    view.root.load(&documents, &view.project.loader)
}

fn check_same_story(before: &Project, after: &Project) -> Result<(), RenameError> {
    let errors = |project: &Project| project.story.diagnostics.count(Severity::Error);
    if errors(after) > errors(before) || node_kinds(after) != node_kinds(before) {
        return Err(RenameError::Reserved);
    }
    let start = start_position(before);
    if start.is_some() && start != start_position(after) {
        return Err(RenameError::MovesStart);
    }
    Ok(())
}

fn node_kinds(project: &Project) -> Vec<NodeKind> {
    project.story.value.nodes.iter().map(|node| node.kind).collect()
}

fn start_position(project: &Project) -> Option<usize> {
    let story = &project.story.value;
    let start = story.start_node()?;
    story.nodes.iter().position(|node| std::ptr::eq(node, start))
}

/// Adds the `[renamed]` entry to the edits, if there is a `dialog.toml` and a save could hold the old name.
fn record_old_name(
    view: &View<'_>,
    symbol: Symbol<'_>,
    new: &str,
    edits: &mut Vec<FileEdit>,
) -> Result<(), RenameError> {
    let table = match symbol {
        Symbol::Node(name) if view.project.story.value.node(name).is_some() => Table::Nodes,
        Symbol::Variable(_, None) => Table::Variables,
        // No save can name a node that never existed, a local is gone with its visit, and a widget is found by its lines.
        Symbol::Node(_) | Symbol::Widget(_) | Symbol::Variable(_, Some(_)) => return Ok(()),
    };
    let Some(config) = view.config() else { return Ok(()) };
    // The file may mention the name too, and the one edit that it gets has to make both changes.
    let text = match edits.iter().position(|edit| path_of(&edit.source) == path_of(&config)) {
        Some(position) => edits.remove(position).new_text(),
        None => config.text().to_owned(),
    };
    let recorded = renamed_table::with_entry(&text, table, symbol.name(), new).ok_or(RenameError::Config)?;
    edits.push(FileEdit::rewriting(config, &recorded));
    Ok(())
}
