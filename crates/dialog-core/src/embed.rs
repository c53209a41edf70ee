//! Compiles a game into a Rust program.

use std::path::{Path, PathBuf};

use crate::{open::OpenError, project::Loader};

/// Packs a project or script for [`embedded_game!`](crate::embedded_game). Call it from `build.rs`, with a path
/// from the crate's root. An error in a script fails the build with its diagnostic, and an edit rebuilds.
pub fn embed(path: impl AsRef<Path>) {
    embed_with(path, &Loader::default());
}

/// As [`embed`], for a game that has scripts in other languages than the built-in ones.
pub fn embed_with(path: impl AsRef<Path>, loader: &Loader) {
    let path = path.as_ref();
    for watched in watched(path) {
        println!("cargo::rerun-if-changed={}", watched.display());
    }
    let output = PathBuf::from(std::env::var_os("OUT_DIR").unwrap_or_default()).join("game.dlgpack");
    let message = match write_pack(path, loader, &output) {
        Ok(()) => return,
        #[cfg(feature = "render")]
        Err(OpenError::Invalid(diagnostics)) => diagnostics.render(false),
        Err(error) => error.to_string(),
    };
    for line in message.trim_end().lines() {
        println!("cargo::error={}", line.strip_prefix("error: ").unwrap_or(line));
    }
}

fn write_pack(path: &Path, loader: &Loader, output: &Path) -> Result<(), OpenError> {
    let pack = loader.project(path)?.pack()?;
    std::fs::write(output, pack).map_err(|error| OpenError::Io(output.into(), error))
}

/// Cargo watches all that is below a folder, so one that holds the build's own output is watched in parts.
fn watched(path: &Path) -> Vec<PathBuf> {
    let folder = if path.is_file() {
        path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."))
    } else {
        path
    };
    let is_output = |entry: &Path| {
        entry.join("CACHEDIR.TAG").exists() || entry.file_name().is_some_and(|it| it == ".git")
    };
    let entries: Vec<_> =
        folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    if entries.iter().any(|entry| is_output(entry)) {
        entries.into_iter().filter(|entry| !is_output(entry)).collect()
    } else {
        vec![folder.into()]
    }
}

/// The [`Game`](crate::Game) that `build.rs` gave to [`embed`], as a `Result` whose error is a
/// [`PackError`](crate::PackError).
#[macro_export]
macro_rules! embedded_game {
    () => {
        $crate::Pack::from_bytes(&include_bytes!(concat!(env!("OUT_DIR"), "/game.dlgpack"))[..])
            .and_then(|pack| pack.game())
    };
}
