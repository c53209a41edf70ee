//! Where a game's saves, settings and read marks are kept.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fs, io,
    path::PathBuf,
    rc::Rc,
    time::{Duration, SystemTime},
};

use dialog_core::{Game, limits, read_at_most, write_atomically};

/// Named blobs that belong to one game: a folder, a browser's storage, or memory.
pub trait Storage {
    /// The bytes under a name, if there are any.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;

    /// Replaces the bytes under a name. If it fails or is killed, the earlier ones must stay whole.
    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()>;

    /// Every name in use.
    fn names(&self) -> Vec<String>;

    /// The time since 1970, to date saves with. It is asked here since a browser has no system clock.
    fn now(&self) -> Duration;

    /// How a message refers to a name.
    fn describe(&self, name: &str) -> String {
        name.into()
    }
}

/// Files in a folder, which is made on the first write.
#[derive(Clone, Debug)]
pub struct FolderStorage(PathBuf);

impl FolderStorage {
    /// Uses this folder.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        Self(folder.into())
    }

    /// The game's own folder, named after its [`id`](Game::id), under `dialog` in the user's data directory or
    /// else under `$DIALOG_DATA_DIR` if that is set.
    pub fn for_game(game: &Game) -> io::Result<Self> {
        let chosen = std::env::var_os("DIALOG_DATA_DIR").filter(|folder| !folder.is_empty());
        let root = chosen.map(PathBuf::from).or_else(|| Some(dirs::data_dir()?.join("dialog")));
        let root =
            root.ok_or_else(|| io::Error::other("this user has no data directory; set DIALOG_DATA_DIR"))?;
        Ok(Self(root.join(folder_name(game.id()))))
    }
}

/// Readable, allowed on every system, and different for different ids. Changing it would orphan all saves.
fn folder_name(id: &str) -> String {
    let safe = |c: char| if c.is_alphanumeric() { c.to_ascii_lowercase() } else { '-' };
    let readable: String = id.chars().take(40).map(safe).collect();
    format!("{}-{:08x}", readable.trim_matches('-'), xxhash_rust::xxh3::xxh3_64(id.as_bytes()) >> 32)
}

impl Storage for FolderStorage {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match read_at_most(&self.0.join(name), limits::FILE_BYTES + 1) {
            Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => {
                Ok(None)
            }
            other => other.map(Some),
        }
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        write_atomically(&self.0.join(name), bytes)
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.filter_map(|entry| entry.file_name().into_string().ok()).collect()
    }

    fn now(&self) -> Duration {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
    }

    fn describe(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }
}

/// Storage that lasts as long as the program. Clones share it, and its clock ticks once a write.
#[derive(Clone, Debug, Default)]
pub struct MemoryStorage(Rc<RefCell<Memory>>);

#[derive(Debug, Default)]
struct Memory {
    blobs: BTreeMap<String, Vec<u8>>,
    writes: u64,
}

impl Storage for MemoryStorage {
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        Ok(self.0.borrow().blobs.get(name).cloned())
    }

    fn write(&mut self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut memory = self.0.borrow_mut();
        memory.blobs.insert(name.into(), bytes.into());
        memory.writes += 1;
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        self.0.borrow().blobs.keys().cloned().collect()
    }

    fn now(&self) -> Duration {
        Duration::from_secs(self.0.borrow().writes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_game_keeps_its_folder_and_cannot_leave_it() {
        assert_eq!(folder_name("The Last Ferry"), "the-last-ferry-261bb126");
        assert!(folder_name("../a:b").starts_with("a-b-"));
        assert_ne!(folder_name("a b"), folder_name("a/b"));
    }
}
