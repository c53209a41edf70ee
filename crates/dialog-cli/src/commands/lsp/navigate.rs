//! Go to definition, references, and the outline.

use lsp_types::{self as lsp, DocumentSymbol, Location, Position, SymbolKind};

use super::{
    symbols::{Mention, Role, mentions},
    workspace::{View, Workspace, document_of},
};

impl<'a> View<'a> {
    /// The mention at a position, or just before it.
    pub(super) fn mention_at(&self, position: Position) -> Option<Mention<'a>> {
        let at = self.document.offset(position);
        let touches =
            |it: &Mention<'_>| !it.span.range().is_empty() && (it.span.start..=it.span.end).contains(&at);
        mentions(self.project, |it| touches(it) && self.shows(it.source)).pop()
    }

    /// Every mention of what is at a position.
    fn mentions_like(&self, position: Position) -> Option<Vec<Mention<'a>>> {
        let symbol = self.mention_at(position)?.symbol;
        Some(mentions(self.project, |it| it.symbol == symbol))
    }

    fn locate(&self, mention: &Mention<'_>) -> Option<Location> {
        Some(document_of(self.documents, mention.source)?.location(mention.span))
    }
}

/// A variable is defined where it is declared or `StoryInit` sets it, or else where it is first set.
pub(super) fn definition(
    workspace: &mut Workspace,
    params: &lsp::GotoDefinitionParams,
) -> Option<lsp::GotoDefinitionResponse> {
    let at = &params.text_document_position_params;
    let view = workspace.view(&at.text_document.uri)?;
    let all = view.mentions_like(at.position)?;
    let best = all.iter().rev().filter(|it| it.role != Role::Use).max_by_key(|it| it.role)?;
    view.locate(best).map(Into::into)
}

pub(super) fn references(workspace: &mut Workspace, params: &lsp::ReferenceParams) -> Option<Vec<Location>> {
    let at = &params.text_document_position;
    let view = workspace.view(&at.text_document.uri)?;
    let all = view.mentions_like(at.position)?;
    let wanted = all.iter().filter(|it| params.context.include_declaration || it.role != Role::Definition);
    Some(wanted.filter_map(|it| view.locate(it)).collect())
}

/// Each node of a file, reaching to the line before the next.
pub(super) fn outline(
    workspace: &mut Workspace,
    params: &lsp::DocumentSymbolParams,
) -> Option<lsp::DocumentSymbolResponse> {
    let view = workspace.view(&params.text_document.uri)?;
    let source = &view.document.source;
    let nodes: Vec<_> =
        view.project.story.value.nodes.iter().filter(|node| view.shows(&node.source)).collect();
    let starts: Vec<_> =
        nodes.iter().map(|node| source.line_span(source.line(node.span.start)).start).collect();
    let ends = starts.iter().skip(1).map(|next| next.saturating_sub(1)).chain([source.text().len() as u32]);
    #[expect(deprecated, reason = "the protocol's type still has the field")]
    let symbols = nodes.iter().zip(&starts).zip(ends).map(|((node, &start), end)| DocumentSymbol {
        name: node.name.to_string(),
        detail: (!node.tags.is_empty()).then(|| node.tags.join(" ")),
        kind: SymbolKind::MODULE,
        range: view.document.range(dialog_core::Span { start, end }),
        selection_range: view.document.range(node.span),
        tags: None,
        deprecated: None,
        children: None,
    });
    Some(symbols.collect::<Vec<_>>().into())
}
