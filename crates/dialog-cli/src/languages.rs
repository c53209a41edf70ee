//! The script languages that `dlg` ships. No other file lists them.

use dialog_core::{Loader, ScriptLanguage};
use dialog_ink::Ink;
use dialog_yarn::Yarn;

/// Opens scripts in every language. To ship another, add `.with(&TheLanguage)`.
pub(crate) fn loader() -> Loader {
    Loader::default().with(&Ink).with(&Yarn)
}

/// The values of `--format`.
pub(crate) fn names() -> Vec<&'static str> {
    loader().languages().iter().map(|language| language.name()).collect()
}

/// The language that `--format` names.
pub(crate) fn named(name: &str) -> Result<&'static dyn ScriptLanguage, String> {
    loader().language_named(name).ok_or_else(|| format!("`{name}` is not a format"))
}
