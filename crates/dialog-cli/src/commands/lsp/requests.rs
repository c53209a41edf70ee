//! Puts each of the editor's requests to the workspace, and its answer in the protocol's terms.

use std::{collections::HashMap, path::PathBuf};

use dialog_ide::{CompletionKind, Location, RenameError};
use lsp_server::{ErrorCode, Request, Response};
use lsp_types::{
    self as lsp,
    request::{
        self, Completion, DocumentSymbolRequest, GotoDefinition, PrepareRenameRequest, References, Rename,
        Request as _,
    },
};

use super::{
    document::{Document, path_of},
    editor::Editor,
};

pub(super) fn answer(editor: &mut Editor, request: Request) -> Response {
    match request.method.as_str() {
        Completion::METHOD => respond::<Completion>(request, |it| Ok(complete(editor, &it))),
        GotoDefinition::METHOD => respond::<GotoDefinition>(request, |it| Ok(definition(editor, &it))),
        References::METHOD => respond::<References>(request, |it| Ok(references(editor, &it))),
        DocumentSymbolRequest::METHOD => {
            respond::<DocumentSymbolRequest>(request, |it| Ok(outline(editor, &it)))
        }
        PrepareRenameRequest::METHOD => {
            respond::<PrepareRenameRequest>(request, |it| prepare_rename(editor, &it))
        }
        Rename::METHOD => respond::<Rename>(request, |it| rename(editor, &it)),
        method => {
            let message = format!("`{method}` is not supported");
            Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
        }
    }
}

fn respond<R: request::Request>(
    request: Request,
    handle: impl FnOnce(R::Params) -> Result<R::Result, RenameError>,
) -> Response {
    let params = match serde_json::from_value(request.params) {
        Ok(params) => params,
        Err(error) => {
            return Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string());
        }
    };
    match handle(params) {
        Ok(result) => Response::new_ok(request.id, result),
        Err(refusal) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, refusal.to_string()),
    }
}

/// The place in an open document that a request is about.
struct Cursor {
    path: PathBuf,
    offset: u32,
    document: Document,
}

impl Cursor {
    fn at(editor: &Editor, params: &lsp::TextDocumentPositionParams) -> Option<Self> {
        let path = path_of(&params.text_document.uri);
        let document = editor.open_document(&path)?;
        Some(Self { path, offset: document.offset(params.position), document })
    }
}

fn complete(editor: &mut Editor, params: &lsp::CompletionParams) -> Option<lsp::CompletionResponse> {
    let cursor = Cursor::at(editor, &params.text_document_position)?;
    let completions = editor.workspace.complete(&cursor.path, cursor.offset)?;
    let range = cursor.document.range(completions.span);
    let mut items = Vec::new();
    for item in completions.items {
        items.push(lsp::CompletionItem {
            label: item.label,
            kind: Some(item_kind(completions.kind)),
            detail: item.usage,
            text_edit: Some(lsp::TextEdit::new(range, item.text).into()),
            ..Default::default()
        });
    }
    Some(items.into())
}

fn item_kind(kind: CompletionKind) -> lsp::CompletionItemKind {
    match kind {
        CompletionKind::Node => lsp::CompletionItemKind::MODULE,
        CompletionKind::Variable => lsp::CompletionItemKind::VARIABLE,
        CompletionKind::Member => lsp::CompletionItemKind::FIELD,
        CompletionKind::Speaker => lsp::CompletionItemKind::CONSTANT,
        CompletionKind::Asset => lsp::CompletionItemKind::FILE,
        CompletionKind::Term => lsp::CompletionItemKind::REFERENCE,
        CompletionKind::Command => lsp::CompletionItemKind::FUNCTION,
        CompletionKind::Argument => lsp::CompletionItemKind::VALUE,
        CompletionKind::Keyword => lsp::CompletionItemKind::KEYWORD,
    }
}

fn definition(
    editor: &mut Editor,
    params: &lsp::GotoDefinitionParams,
) -> Option<lsp::GotoDefinitionResponse> {
    let cursor = Cursor::at(editor, &params.text_document_position_params)?;
    let found = editor.workspace.definition(&cursor.path, cursor.offset)?;
    Some(location(editor, &found)?.into())
}

fn references(editor: &mut Editor, params: &lsp::ReferenceParams) -> Option<Vec<lsp::Location>> {
    let cursor = Cursor::at(editor, &params.text_document_position)?;
    let found =
        editor.workspace.references(&cursor.path, cursor.offset, params.context.include_declaration)?;
    Some(found.iter().filter_map(|it| location(editor, it)).collect())
}

fn location(editor: &Editor, found: &Location) -> Option<lsp::Location> {
    editor.document(&found.source).location(found.span)
}

fn outline(editor: &mut Editor, params: &lsp::DocumentSymbolParams) -> Option<lsp::DocumentSymbolResponse> {
    let path = path_of(&params.text_document.uri);
    let document = editor.open_document(&path)?;
    let mut symbols = Vec::new();
    for node in editor.workspace.outline(&path)? {
        #[expect(deprecated, reason = "the protocol's type still has the field")]
        let symbol = lsp::DocumentSymbol {
            name: node.name,
            detail: (!node.tags.is_empty()).then(|| node.tags.join(" ")),
            kind: lsp::SymbolKind::MODULE,
            range: document.range(node.span),
            selection_range: document.range(node.name_span),
            tags: None,
            deprecated: None,
            children: None,
        };
        symbols.push(symbol);
    }
    Some(symbols.into())
}

fn prepare_rename(
    editor: &mut Editor,
    params: &lsp::TextDocumentPositionParams,
) -> Result<Option<lsp::PrepareRenameResponse>, RenameError> {
    let Some(cursor) = Cursor::at(editor, params) else { return Ok(None) };
    let name = editor.workspace.name_to_rename(&cursor.path, cursor.offset)?;
    Ok(name.map(|span| lsp::PrepareRenameResponse::Range(cursor.document.range(span))))
}

fn rename(
    editor: &mut Editor,
    params: &lsp::RenameParams,
) -> Result<Option<lsp::WorkspaceEdit>, RenameError> {
    let Some(cursor) = Cursor::at(editor, &params.text_document_position) else { return Ok(None) };
    let Some(files) = editor.workspace.rename(&cursor.path, cursor.offset, &params.new_name)? else {
        return Ok(None);
    };
    let mut changes = HashMap::new();
    for file in files {
        let document = editor.document(&file.source);
        let Some(url) = document.url() else { continue };
        let edits =
            file.edits.into_iter().map(|edit| lsp::TextEdit::new(document.range(edit.span), edit.text));
        changes.insert(url, edits.collect());
    }
    Ok(Some(lsp::WorkspaceEdit::new(changes)))
}
