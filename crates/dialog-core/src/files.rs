//! The one way to a game's files, wherever they are kept.

use std::{borrow::Borrow, collections::BTreeMap, fmt, io};

use ecow::EcoString;
use serde::{Deserialize, Serialize};

/// A path that cannot leave the game: relative, with `/` between its parts.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct GamePath(EcoString);

/// Why a text is not a [`GamePath`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PathError {
    /// It names no file.
    #[error("the path is empty")]
    Empty,
    /// It is absolute, or has a drive letter or a `..`.
    #[error("`{0}` leads outside the game; write the path from the game's folder, without `..`")]
    Outside(String),
}

impl GamePath {
    /// Checks a path as a script writes it. `\` counts as `/`, so a game plays alike on every system.
    pub fn new(path: &str) -> Result<Self, PathError> {
        let parts = path.split(['/', '\\']);
        if path.starts_with(['/', '\\']) || path.contains(':') || parts.clone().any(|part| part == "..") {
            return Err(PathError::Outside(path.to_owned()));
        }
        let mut clean = EcoString::new();
        for part in parts.filter(|part| !matches!(*part, "" | ".")) {
            if !clean.is_empty() {
                clean.push('/');
            }
            clean.push_str(part);
        }
        if clean.is_empty() { Err(PathError::Empty) } else { Ok(Self(clean)) }
    }

    /// The path of a file that a folder was seen to hold, whatever characters its name has.
    #[cfg(feature = "project")]
    pub(crate) fn listed(path: &str) -> Self {
        Self(path.into())
    }

    /// The whole path.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The file's name without its folder and extension.
    pub fn stem(&self) -> &str {
        self.name().rsplit_once('.').map_or(self.name(), |(stem, _)| stem)
    }

    /// What follows the last dot of the file's name, as written.
    pub fn extension(&self) -> Option<&str> {
        self.name().rsplit_once('.').map(|(_, extension)| extension)
    }

    fn name(&self) -> &str {
        self.0.rsplit('/').next().unwrap_or_default()
    }
}

impl TryFrom<String> for GamePath {
    type Error = PathError;

    fn try_from(path: String) -> Result<Self, PathError> {
        Self::new(&path)
    }
}

impl Borrow<str> for GamePath {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for GamePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// A source of a game's files: a folder, a pack, or memory.
pub trait Files: fmt::Debug + Send + Sync {
    /// Every file, sorted by path.
    fn list(&self) -> &[GamePath];

    /// The bytes of one file.
    fn read(&self, path: &GamePath) -> io::Result<Vec<u8>>;

    /// As [`read`](Self::read), but free to stop after `limit` bytes.
    fn read_at_most(&self, path: &GamePath, _limit: usize) -> io::Result<Vec<u8>> {
        self.read(path)
    }

    /// Where one of its files is, or would be, on disk. Only a folder has such a place.
    fn on_disk(&self, _path: &GamePath) -> Option<std::path::PathBuf> {
        None
    }

    /// What diagnostics call a file.
    fn display(&self, path: &GamePath) -> String {
        path.to_string()
    }
}

/// Files held in memory. Collect them from pairs of a path and its bytes.
#[derive(Clone, Debug, Default)]
pub struct MemoryFiles {
    paths: Vec<GamePath>,
    contents: BTreeMap<GamePath, Vec<u8>>,
}

impl<B: Into<Vec<u8>>> FromIterator<(GamePath, B)> for MemoryFiles {
    fn from_iter<I: IntoIterator<Item = (GamePath, B)>>(files: I) -> Self {
        let contents: BTreeMap<_, _> = files.into_iter().map(|(path, bytes)| (path, bytes.into())).collect();
        Self { paths: contents.keys().cloned().collect(), contents }
    }
}

impl Files for MemoryFiles {
    fn list(&self) -> &[GamePath] {
        &self.paths
    }

    fn read(&self, path: &GamePath) -> io::Result<Vec<u8>> {
        self.contents.get(path).cloned().ok_or_else(|| io::ErrorKind::NotFound.into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_stay_inside_the_game() {
        for path in ["/etc/passwd", "\\a", "C:\\a.png", "c:a", "a/../../b", "..", "a\\..\\b"] {
            assert_eq!(GamePath::new(path), Err(PathError::Outside(path.into())));
        }
        assert_eq!(GamePath::new("./"), Err(PathError::Empty));
        assert_eq!(GamePath::new(".\\gfx//a..b.png").unwrap().as_str(), "gfx/a..b.png");
    }
}
