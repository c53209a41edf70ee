//! Holds the modules of `dialog-core` to one direction.

use std::path::{Path, PathBuf};

use proc_macro2::{TokenStream, TokenTree};

/// A module may use only those before it.
const ORDER: [&str; 27] = [
    "limits",
    "sparse_vec",
    "number",
    "names",
    "source",
    "diagnostic",
    "files",
    "locale",
    "catalog",
    "value",
    "text",
    "vocabulary",
    "story",
    "messages",
    "program",
    "translation",
    "run",
    "save",
    "po",
    "parse",
    "compile",
    "tree",
    "assets",
    "project",
    "pack",
    "open",
    "embed",
];

#[test]
fn each_module_of_core_uses_only_those_below_it() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../crates/dialog-core/src");
    let rank = |module: &str| ORDER.iter().position(|&listed| listed == module);
    let mut faults = Vec::new();
    for file in rust_files(&root)? {
        let path = file.strip_prefix(&root)?.with_extension("");
        let module = path.iter().next().unwrap_or_default().to_string_lossy();
        if module == "lib" {
            continue;
        }
        let own = rank(&module).ok_or_else(|| anyhow::anyhow!("`{module}` has no place in the order"))?;
        let tokens = std::fs::read_to_string(&file)?.parse().map_err(|error| anyhow::anyhow!("{error}"))?;
        // A name that is no module's has come through `lib.rs`, and could be from anywhere.
        for used in first_segments(tokens).into_iter().filter(|used| rank(used).is_none_or(|rank| rank > own))
        {
            faults.push(format!("{} uses `crate::{used}`", path.display()));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    Ok(())
}

#[test]
fn paths_are_found_in_imports_and_in_code() {
    let code = "use crate::{a::{B, C}, D}; pub(crate) fn f() { crate::e::g(); } // crate::h";
    assert_eq!(first_segments(code.parse().unwrap()), ["a", "D", "e"]);
}

fn rust_files(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir()? {
        let path = entry?.path();
        if path.is_dir() {
            files.extend(rust_files(&path)?);
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            files.push(path);
        }
    }
    Ok(files)
}

/// What follows each `crate::`. A macro's `$crate::` is its users' way in, and is passed over.
fn first_segments(code: TokenStream) -> Vec<String> {
    let tokens: Vec<TokenTree> = code.into_iter().collect();
    let is = |at: usize, text: &str| match tokens.get(at) {
        Some(TokenTree::Group(_)) | None => false,
        Some(token) => token.to_string() == text,
    };
    let mut found = Vec::new();
    for (at, token) in tokens.iter().enumerate() {
        let follows_crate =
            at >= 3 && is(at - 3, "crate") && is(at - 1, ":") && !(at >= 4 && is(at - 4, "$"));
        match token {
            TokenTree::Ident(name) if follows_crate => found.push(name.to_string()),
            TokenTree::Group(list) if follows_crate => {
                let list: Vec<TokenTree> = list.stream().into_iter().collect();
                let paths =
                    list.split(|token| matches!(token, TokenTree::Punct(sign) if sign.as_char() == ','));
                found.extend(paths.filter_map(<[_]>::first).map(ToString::to_string));
            }
            TokenTree::Group(group) => found.extend(first_segments(group.stream())),
            TokenTree::Ident(_) | TokenTree::Punct(_) | TokenTree::Literal(_) => {}
        }
    }
    found
}
