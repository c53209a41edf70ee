//! Opens whatever a path names: a project's folder, a lone script or a pack.

use std::{
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

#[cfg(feature = "pack")]
use crate::pack::{Pack, PackError};
use crate::{
    diagnostic::Diagnostics,
    files::{Files, GamePath},
    limits,
    parse::Format,
    project::{
        CONFIG_FILE, Folder, Game, Loader, Origin, Project, Script, ezgal, published_stories, read_at_most,
    },
    source::Source,
    story::Node,
};

/// Why a path cannot be played.
#[derive(thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// It cannot be read.
    #[error("cannot open {path}: {1}", path = .0.display())]
    Io(PathBuf, io::Error),
    /// It is a file whose extension names no format.
    #[error("the extension of {} does not say which format it is in", .0.display())]
    UnknownFormat(PathBuf),
    /// It is a folder with nothing to play.
    #[error("{} is not a project: it has no {CONFIG_FILE} and no script", .0.display())]
    NotAProject(PathBuf),
    /// It is a pack that cannot be played.
    #[cfg(feature = "pack")]
    #[error("cannot open {path}: {1}", path = .0.display())]
    Pack(PathBuf, PackError),
    /// Its files have errors.
    #[error(transparent)]
    Invalid(#[from] Diagnostics),
}

// `main` and `unwrap` print an error with `Debug`, and a writer has to be able to read it.
impl std::fmt::Debug for OpenError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

impl Game {
    /// Opens a project's folder, a lone script or, with the `pack` feature, a pack.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        Loader::default().game(path)
    }

    /// As [`open`](Self::open), with a format as [`Project::open`] takes it.
    pub fn open_as(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self, OpenError> {
        Loader::from(format).game(path)
    }
}

impl Project {
    /// Reads a project's folder, a lone script or a pack. `format` overrides a script's extension; for a folder, only
    /// [`Format::SugarCube`] and [`Format::Harlowe`] mean anything. Faults inside the files are in [`story`](Self::story).
    pub fn open(path: impl AsRef<Path>, format: Option<Format>) -> Result<Self, OpenError> {
        Loader::from(format).project(path)
    }
}

impl Loader {
    /// Opens and compiles a project's folder, a lone script or, with the `pack` feature, a pack.
    pub fn game(&self, path: impl AsRef<Path>) -> Result<Game, OpenError> {
        let (game, project) = self.game_and_project(path)?;
        if let Some(project) = project {
            discard(project);
        }
        Ok(game)
    }

    /// As [`game`](Self::game), with the project that it was compiled from. A pack gives none.
    pub fn game_and_project(&self, path: impl AsRef<Path>) -> Result<(Game, Option<Project>), OpenError> {
        let path = path.as_ref();
        #[cfg(feature = "pack")]
        if Pack::is_at(path) {
            let game = Pack::open(path).and_then(|pack| pack.game_with(self));
            let game = game.map_err(|error| OpenError::Pack(path.into(), error))?;
            return Ok((Game { origin: path.canonicalize().ok().map(Origin::Pack), ..game }, None));
        }
        let project = self.project(path)?;
        let game = project.compile()?;
        let mut sources = path.canonicalize().ok();
        if let Some(config) = sources.as_mut().filter(|path| path.ends_with(CONFIG_FILE)) {
            config.pop();
        }
        Ok((Game { origin: sources.map(Origin::Sources), ..game }, Some(project)))
    }

    /// Reads a project's folder, a lone script or a pack. Faults inside the files are in [`Project::story`].
    pub fn project(&self, path: impl AsRef<Path>) -> Result<Project, OpenError> {
        let path = path.as_ref();
        let failed = |error| OpenError::Io(path.into(), error);
        #[cfg(feature = "pack")]
        if Pack::is_at(path) {
            let pack = Pack::open(path).map_err(|error| OpenError::Pack(path.into(), error))?;
            return Ok(pack.project_with(self));
        }
        let parent = path.parent().unwrap_or(Path::new(""));
        if path.metadata().map_err(failed)?.is_dir() {
            return self.folder(path, None);
        }
        let own_folder = if parent == Path::new("") { Path::new(".") } else { parent };
        if path.ends_with(CONFIG_FILE) {
            return self.folder(own_folder, None);
        }
        if let Some(manifest) =
            path.file_name().and_then(|name| name.to_str()).filter(|it| self.is_manifest(it))
        {
            return self.folder(own_folder, Some(manifest));
        }
        if let Some(game) = ezgal::game_of(path) {
            // A script of an ezgal game stands for that game, started at the script.
            let mut project = self.folder(&game, None)?;
            let story = &mut project.story.value;
            story.start =
                story.node(&path.file_stem().unwrap_or_default().to_string_lossy()).map(Node::location);
            return Ok(project);
        }
        let name = path.display().to_string();
        let language = self.language_of_lone(&name);
        let language = language.ok_or_else(|| OpenError::UnknownFormat(path.into()))?;
        let bytes = read_at_most(path, limits::FILE_BYTES + 1).map_err(failed)?;
        let source = Source::decode(&name, bytes).map_err(Diagnostics::from)?;
        self.lone_script(Script { source, language }, parent).map_err(failed)
    }

    /// If a `manifest` in the folder is named, any others are left out.
    fn folder(&self, path: &Path, manifest: Option<&str>) -> Result<Project, OpenError> {
        let failed = |error| OpenError::Io(path.into(), error);
        let top = Folder::open_part(path.into(), |folder| folder == "script").map_err(failed)?;
        let is_ours =
            |file: &GamePath| file.as_str() == CONFIG_FILE || self.language_of(file.as_str()).is_some();
        if !top.list().iter().any(is_ours) && !ezgal::is_game(&top) && published_stories(&top).is_empty() {
            return Err(OpenError::NotAProject(path.into()));
        }
        let absolute = path.canonicalize().map_err(failed)?;
        let name = absolute.file_name().unwrap_or_default().to_string_lossy();
        let mut folder = Folder::open(path).map_err(failed)?;
        if let Some(manifest) = manifest {
            folder.retain(|file| file.as_str() == manifest || !self.is_manifest(file.as_str()));
        }
        Ok(self.files(Arc::new(folder), &name))
    }
}

/// Frees a project. For a large one that takes a sixth as long as opening it, so it is left to another thread.
fn discard(project: Project) {
    const LARGE: usize = 1 << 20;
    if project.scripts.iter().map(|script| script.source.text().len()).sum::<usize>() > LARGE {
        // Where there can be no thread, the project is freed here.
        _ = std::thread::Builder::new().spawn(move || drop(project));
    }
}
