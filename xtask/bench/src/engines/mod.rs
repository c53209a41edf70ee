//! What each engine is asked to do. A job runs in a process of its own, so that its memory is its own.

#[cfg(feature = "peers")]
mod ink;
mod ours;
#[cfg(feature = "peers")]
mod yarn;

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hasher},
    path::Path,
};

use anyhow::{Context, Result};

use crate::story::Syntax;

/// Seconds or bytes, by the name of the work.
pub type Figures = BTreeMap<String, f64>;

pub struct Engine {
    pub name: &'static str,
    pub syntax: Syntax,
    /// Gives `compile` and `memory`, and leaves the compiled story in the folder.
    compile: fn(&Path) -> Result<Figures>,
    /// Gives `load`, `play`, `transcript`, and those of `save`, `restore` and `snapshot` that the engine can.
    play: fn(&Path) -> Result<Figures>,
}

pub const ALL: &[Engine] = &[
    ours::ENGINE,
    #[cfg(feature = "peers")]
    ink::ENGINE,
    #[cfg(feature = "peers")]
    yarn::ENGINE,
];

/// We and `yarnspinner`, on one `.yarn` file.
pub const ON_YARN: &[Engine] = &[
    #[cfg(feature = "peers")]
    ours::ON_YARN,
    #[cfg(feature = "peers")]
    yarn::ENGINE,
];

pub fn work(engine: &str, job: &str, folder: &Path) -> Result<()> {
    let engine = ALL.iter().chain(ON_YARN).find(|it| it.name == engine).context("no such engine")?;
    let figures = if job == "compile" { engine.compile } else { engine.play }(folder)?;
    println!("{}", serde_json::to_string(&figures)?);
    Ok(())
}

fn figures<const N: usize>(figures: [(&str, f64); N]) -> Figures {
    figures.into_iter().map(|(name, figure)| (name.to_owned(), figure)).collect()
}

/// The name and text of each of a folder's files with this extension, in order.
#[cfg(feature = "peers")]
pub fn sources(folder: &Path, extension: &str) -> Result<Vec<(String, String)>> {
    let mut names: Vec<_> =
        folder.read_dir()?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.retain(|name| name.ends_with(extension));
    names.sort();
    names.into_iter().map(|name| Ok((name.clone(), std::fs::read_to_string(folder.join(name))?))).collect()
}

/// Is told all that a player reads. When timing it only counts, and otherwise it hashes.
#[derive(Default)]
pub struct Reader {
    hasher: Option<DefaultHasher>,
    bytes: usize,
    lines: usize,
    menus: usize,
    /// Play stops after this many lines.
    limit: Option<usize>,
}

impl Reader {
    pub fn hashing() -> Self {
        Self { hasher: Some(DefaultHasher::new()), ..Self::default() }
    }

    fn up_to(lines: usize) -> Self {
        Self { limit: Some(lines), ..Self::default() }
    }

    fn wants_more(&self) -> bool {
        self.limit.is_none_or(|limit| self.lines < limit)
    }

    pub fn line(&mut self, speaker: Option<&str>, text: &str) {
        self.lines += 1;
        if let Some(speaker) = speaker {
            self.read(speaker);
            self.read(": ");
        }
        self.read(text);
    }

    pub fn read(&mut self, text: &str) {
        self.bytes += std::hint::black_box(text).len();
        if let Some(hasher) = &mut self.hasher {
            for byte in text.bytes() {
                hasher.write_u8(byte);
            }
        }
    }

    /// The option to pick.
    fn pick(&mut self) -> usize {
        self.menus += 1;
        self.menus % 3
    }

    /// The hash, cut to what a float holds exactly.
    pub fn transcript(&self) -> f64 {
        self.hasher.as_ref().map_or(0, |hasher| hasher.finish() >> 16) as f64
    }
}
