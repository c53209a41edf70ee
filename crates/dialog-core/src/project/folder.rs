//! A game's files on disk.

use std::{
    io,
    path::{Path, PathBuf},
};

use super::disk::read_at_most;
use crate::files::{Files, GamePath};

/// The hidden file that marks a folder as written by `dlg build`, and so as no part of a project around it.
pub const BUILD_MARK: &str = ".dlg-build";

/// The files below a folder, without hidden ones and build output.
#[derive(Clone, Debug)]
pub struct Folder {
    root: PathBuf,
    paths: Vec<GamePath>,
}

impl Folder {
    /// Lists a folder.
    pub fn open(root: impl Into<PathBuf>) -> io::Result<Self> {
        Self::open_part(root.into(), |_| true)
    }

    /// Lists a folder's own files, and those below the folders in it that `enters` accepts by name.
    pub(crate) fn open_part(root: PathBuf, enters: impl Fn(&str) -> bool) -> io::Result<Self> {
        let start = if root.as_os_str().is_empty() { Path::new(".") } else { &root };
        let is_wanted = |entry: &walkdir::DirEntry| {
            let name = entry.file_name().to_string_lossy();
            let is_output = || {
                matches!(&*name, "node_modules" | "__MACOSX")
                    || ["CACHEDIR.TAG", BUILD_MARK].iter().any(|mark| entry.path().join(mark).exists())
            };
            let is_left_out =
                entry.file_type().is_dir() && (is_output() || (entry.depth() == 1 && !enters(&name)));
            !name.starts_with('.') && !is_left_out
        };
        let mut paths = Vec::new();
        for entry in
            walkdir::WalkDir::new(start).follow_links(true).min_depth(1).into_iter().filter_entry(is_wanted)
        {
            let entry = match entry {
                Ok(entry) => entry,

                Err(error) if is_broken_link(&error) || is_in_skipped_folder(&error, &enters) => continue,
                Err(error) => return Err(error.into()),
            };
            if entry.file_type().is_file() {
                let relative = entry.path().strip_prefix(start).unwrap_or(entry.path());
                let parts: Vec<_> =
                    relative.components().map(|it| it.as_os_str().to_string_lossy()).collect();
                paths.push(GamePath::listed(&parts.join("/")));
            }
        }
        paths.sort();
        Ok(Self { root, paths })
    }

    /// Leaves out the files that `keeps` refuses.
    pub(crate) fn retain(&mut self, keeps: impl FnMut(&GamePath) -> bool) {
        self.paths.retain(keeps);
    }

    /// Where one of its files is, or would be.
    pub fn path_of(&self, path: &GamePath) -> PathBuf {
        if self.root == Path::new(".") { path.as_str().into() } else { self.root.join(path.as_str()) }
    }
}

/// Editors leave links to nowhere as locks, and a link to a parent adds no files.
fn is_broken_link(error: &walkdir::Error) -> bool {
    error.depth() > 0 && error.io_error().is_none_or(|it| it.kind() == io::ErrorKind::NotFound)
}

fn is_in_skipped_folder(error: &walkdir::Error, enters: impl Fn(&str) -> bool) -> bool {
    let name = error.path().and_then(Path::file_name);
    error.depth() == 1 && name.is_some_and(|name| !enters(&name.to_string_lossy()))
}

impl Files for Folder {
    fn list(&self) -> &[GamePath] {
        &self.paths
    }

    fn read(&self, path: &GamePath) -> io::Result<Vec<u8>> {
        std::fs::read(self.path_of(path))
    }

    fn read_at_most(&self, path: &GamePath, limit: usize) -> io::Result<Vec<u8>> {
        read_at_most(&self.path_of(path), limit)
    }

    fn on_disk(&self, path: &GamePath) -> Option<PathBuf> {
        Some(self.path_of(path))
    }

    fn display(&self, path: &GamePath) -> String {
        self.path_of(path).display().to_string()
    }
}
