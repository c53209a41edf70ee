//! What an editor needs to know about a story: diagnostics, completion, definitions, references, outline and rename.
//!
//! A [`Workspace`] holds the documents that are open, and reads the rest of their stories from disk. It has the
//! languages of the [`Loader`](dialog_core::Loader) that it is given, those from other crates included.
//!
//! ```
//! use std::path::Path;
//!
//! let path = Path::new("draft.twee");
//! let mut workspace = dialog_ide::Workspace::new(dialog_core::Loader::default());
//! workspace.open(path, ":: Start\n[[Celar]]\n:: Cellar\nDark.", None);
//! assert_eq!(workspace.check().files[path][0].code, "unknown-node");
//!
//! let completions = workspace.complete(path, 13).unwrap();
//! assert_eq!(completions.items[0].label, "Cellar");
//! assert_eq!(workspace.outline(path).unwrap().len(), 2);
//! ```
//!
//! A file is named by its absolute path. Any other path names a document that has never been saved.
//!
//! A place is a byte offset into the text of a [`Source`](dialog_core::Source), which has no byte order mark and
//! ends each line with `\n`. Every answer comes with its source, which turns offsets into lines and columns.
//!
//! This crate knows no protocol. `dlg lsp` is the language server that is built on it.

mod candidates;
mod check;
mod complete;
mod documents;
mod edit;
mod includers;
mod navigate;
mod overlay;
mod rename;
mod renamed_table;
mod root;
mod symbols;
mod view;
mod workspace;

pub use crate::{
    check::Report,
    complete::{CompletionItem, CompletionKind, Completions},
    edit::{FileEdit, TextEdit},
    navigate::{Location, OutlineNode},
    rename::RenameError,
    workspace::Workspace,
};
