//! `dlg play --watch`: opens the game anew whenever one of its files is saved.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc::{Receiver, channel},
    time::{Duration, SystemTime},
};

use dialog_core::{Assets, Game, Loader, Project, project::catalog_files};
use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use crate::{failure::Failure, output};

/// An editor saves in steps, such as writing a new file and renaming it. The last is followed by this much quiet.
const QUIET: Duration = Duration::from_millis(60);
/// Something that never stops writing beside the game holds a reload back by no more than this many events.
const MOST_EVENTS: usize = 500;

/// The game after an edit, or why it cannot be played.
pub(super) type Edit = Result<Game, Failure>;

/// Files, with when each was last written and its size.
type Stamps = BTreeSet<(PathBuf, Option<(SystemTime, u64)>)>;

pub(super) struct Watch {
    path: PathBuf,
    loader: Loader,
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// The folders that are watched with all below them.
    folders: BTreeSet<PathBuf>,
    stamps: Stamps,
}

impl Watch {
    /// Folders are watched rather than files, since many editors save by putting a new file in the old one's place.
    pub(super) fn new(path: &Path, loader: Loader) -> Result<Self, Failure> {
        let failed =
            |error: notify::Error| Failure::Files(format!("cannot watch {}: {error}", path.display()));
        let (sender, events) = channel();
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(sender, config).map_err(failed)?;
        let home = if path.is_dir() { path } else { path.parent().unwrap_or(path) };
        watcher.watch(&Path::new(".").join(home), RecursiveMode::NonRecursive).map_err(failed)?;
        let mut watch = Self {
            path: path.into(),
            loader,
            watcher,
            events,
            folders: BTreeSet::new(),
            stamps: Stamps::new(),
        };
        watch.reopen();
        Ok(watch)
    }

    /// Calls `deliver`, on a thread of its own, after each edit.
    pub(super) fn spawn(mut self, deliver: impl Fn(Edit) + Send + 'static) {
        std::thread::spawn(move || {
            while let Ok(first) = self.events.recv() {
                let rest = std::iter::from_fn(|| self.events.recv_timeout(QUIET).ok()).take(MOST_EVENTS);
                let events: Vec<_> = [first].into_iter().chain(rest).flatten().collect();
                // A new folder is empty at first, so it is not yet among the game's.
                for event in events.into_iter().filter(|it| it.kind.is_create()) {
                    for path in event.paths {
                        self.follow(path);
                    }
                }
                if let Some(edit) = self.reopen() {
                    deliver(edit);
                }
            }
        });
    }

    /// Nothing, if what has changed is no part of the game: a swap file, say, or a log.
    fn reopen(&mut self) -> Option<Edit> {
        self.folders.retain(|folder| folder.is_dir());
        let project = self.loader.project(&self.path);
        let mut files = vec![self.path.clone()];
        if let Ok(project) = &project {
            files.extend(files_of(project));
            // An included script may be in a folder that is not listed.
            let scripts = project.scripts.iter().filter(|_| project.is_lone);
            for folder in scripts.filter_map(|script| Path::new(script.source.name()).parent()) {
                if Some(folder) != self.path.parent() {
                    self.follow(folder.into());
                }
            }
            for file in project.files.list() {
                let whole = PathBuf::from(project.files.display(file));
                let depth = file.as_str().matches('/').count();
                if depth > 0
                    && let Some(top) = whole.ancestors().nth(depth)
                {
                    self.follow(top.into());
                }
            }
        }
        let stamps: Stamps = files.into_iter().filter(|file| !file.is_dir()).map(stamp).collect();
        if stamps == self.stamps {
            return None;
        }
        self.stamps = stamps;
        Some(match project {
            Ok(project) => project.compile().map_err(Failure::from),
            Err(error) => Err(error.into()),
        })
    }

    fn follow(&mut self, folder: PathBuf) {
        let is_hidden = folder.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        if is_hidden || !folder.is_dir() || self.folders.contains(&folder) {
            return;
        }
        self.folders.insert(folder.clone());
        if let Err(error) = self.watcher.watch(&folder, RecursiveMode::Recursive)
            && folder.is_dir()
        {
            output::warning(format_args!("edits in {} will be missed: {error}", folder.display()));
        }
    }
}

/// Every file that has a part in how a game plays, or in why it does not.
fn files_of(project: &Project) -> Vec<PathBuf> {
    let story = &project.story;
    let assets = Assets::new(&*project.files);
    let sources = (project.scripts.iter().map(|script| &script.source))
        .chain(story.value.glossary.iter().map(|term| &term.source))
        .chain(story.value.start.iter().map(|start| &start.source))
        .chain(story.diagnostics.iter().map(|it| &it.source))
        .chain([&project.declarations.source]);
    let others =
        assets.media().iter().chain(assets.fonts()).chain(catalog_files(&*project.files).map(|(_, it)| it));
    sources
        .map(|source| source.name().into())
        .chain(others.map(|path| project.files.display(path).into()))
        .collect()
}

fn stamp(file: PathBuf) -> (PathBuf, Option<(SystemTime, u64)>) {
    let stamp = file.metadata().ok().and_then(|it| Some((it.modified().ok()?, it.len())));
    (file, stamp)
}
