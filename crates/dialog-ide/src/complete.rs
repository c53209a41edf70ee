//! Lists the names that a script's language says can be written at the cursor.

use dialog_core::{
    Span,
    assets::AssetKind,
    story::{Completion, Wanted},
    vocabulary::Signature,
};

use crate::{candidates::Candidates, view::View};

/// The names that can be written at a place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Completions {
    /// What has been typed of the name, and is replaced by it.
    pub span: Span,
    /// What they are names of.
    pub kind: CompletionKind,
    /// Each of them, in order. It is for the editor to match them with what has been typed.
    pub items: Vec<CompletionItem>,
}

/// One name that can be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompletionItem {
    /// The name.
    pub label: String,
    /// How it is written here, which may be in quotes.
    pub text: String,
    /// A command's usage line.
    pub usage: Option<String>,
}

/// What [`Completions`] are names of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompletionKind {
    /// Nodes, or other places to go to.
    Node,
    /// Variables.
    Variable,
    /// Fields of records, and methods.
    Member,
    /// Speakers.
    Speaker,
    /// Pictures, looks or sounds.
    Asset,
    /// Terms of the glossary.
    Term,
    /// Commands and widgets.
    Command,
    /// Arguments of a command.
    Argument,
    /// Words of the language.
    Keyword,
}

pub(crate) fn complete(view: &View<'_>, cursor: u32) -> Option<Completions> {
    let source = view.document;
    if !source.text().is_char_boundary(cursor as usize) {
        return None;
    }
    let line = source.slice(Span { start: source.line_span(source.line(cursor)).start, end: cursor });
    let script = view.project.scripts.iter().find(|script| view.shows(&script.source))?;
    let story = &view.project.story.value;
    let Completion { typed, wanted, needs_quotes } = script.language.complete(line, &script.source, story)?;

    let node = story.nodes.iter().rposition(|node| node.span.start <= cursor && view.shows(&node.source));
    let (kind, mut names) = names(wanted, node, &Candidates::new(view.project))?;
    names.sort();
    names.dedup();

    let vocabulary = &view.project.declarations.vocabulary;
    let mut items = Vec::new();
    for name in names {
        let text = if needs_quotes && name.contains(' ') { format!("\"{name}\"") } else { name.clone() };
        let signature = if kind == CompletionKind::Command { vocabulary.get(&name) } else { None };
        items.push(CompletionItem { label: name, text, usage: signature.map(ToString::to_string) });
    }
    let span = Span { start: cursor.saturating_sub(typed.len() as u32), end: cursor };
    Some(Completions { span, kind, items })
}

/// `node` is the position of the node at the cursor.
fn names(
    wanted: Wanted<'_>,
    node: Option<usize>,
    candidates: &Candidates<'_>,
) -> Option<(CompletionKind, Vec<String>)> {
    use CompletionKind as Kind;
    let vocabulary = &candidates.project.declarations.vocabulary;
    Some(match wanted {
        Wanted::Node => (Kind::Node, candidates.nodes()),
        Wanted::Place(places) => (Kind::Node, places),
        Wanted::Variable => (Kind::Variable, candidates.variables(None)),
        Wanted::Local => (Kind::Variable, candidates.variables(Some(node?))),
        Wanted::Speaker => (Kind::Speaker, candidates.speakers()),
        Wanted::Look(id) => (Kind::Asset, candidates.looks(id)),
        Wanted::Term => (Kind::Term, candidates.terms()),
        Wanted::Picture => (Kind::Asset, candidates.assets(AssetKind::Picture)),
        Wanted::Sound => (Kind::Asset, candidates.assets(AssetKind::Sound)),
        Wanted::Voice => (Kind::Asset, candidates.assets(AssetKind::Voice)),
        Wanted::Command(own) => {
            let commands = vocabulary.iter().map(Signature::name);
            (Kind::Command, commands.chain(candidates.widgets()).chain(own).map(String::from).collect())
        }
        Wanted::Argument { command, earlier } => {
            (Kind::Argument, candidates.arguments(vocabulary.get(command)?, &earlier))
        }
        Wanted::Member => (Kind::Member, candidates.members()),
        Wanted::Tag => (Kind::Argument, candidates.tags()),
        Wanted::Keyword(words) => (Kind::Keyword, words.iter().copied().map(String::from).collect()),
    })
}
