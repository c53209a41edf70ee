//! Decides which story a file belongs to, and reads that story.

use std::{
    fs::DirEntry,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use dialog_core::{
    Loader, Project,
    project::{CONFIG_FILE, Script},
};

use crate::{documents::Documents, includers, overlay::Overlay};

/// The files that make a folder a project: ours, and ezgal's.
const PROJECT_MARKS: [&str; 2] = [CONFIG_FILE, "script/start.txt"];

/// What is loaded as one story.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Root {
    Project(PathBuf),
    Script { path: PathBuf, language: &'static str },
}

impl Root {
    /// A file belongs to the nearest project above it. `language` is what the editor takes it for.
    pub(crate) fn of(path: &Path, language: Option<&str>, loader: &Loader) -> Option<Self> {
        if path.is_absolute() {
            for folder in path.ancestors().skip(1) {
                if PROJECT_MARKS.iter().any(|mark| folder.join(mark).is_file()) {
                    return Some(Self::Project(folder.into()));
                }
            }
        }
        let by_extension = loader.language_of_lone(&path.to_string_lossy());
        let language = by_extension.or_else(|| loader.language_named(language?))?;
        let is_manifest = |entry: DirEntry| language.is_manifest(&entry.file_name().to_string_lossy());
        let has_manifest =
            |folder: &&Path| folder.read_dir().is_ok_and(|entries| entries.flatten().any(is_manifest));
        if let Some(folder) = path.ancestors().skip(1).filter(|_| path.is_absolute()).find(has_manifest) {
            return Some(Self::Project(folder.into()));
        }
        Some(Self::Script { path: includers::main_file(path, language, loader), language: language.name() })
    }

    /// The name of a lone script's language.
    pub(crate) fn language(&self) -> Option<&'static str> {
        match self {
            Self::Project(_) => None,
            Self::Script { language, .. } => Some(language),
        }
    }

    /// Reads the story, taking these documents in place of their files.
    pub(crate) fn load(&self, documents: &Documents, loader: &Loader) -> io::Result<Project> {
        match self {
            Self::Project(folder) => Ok(loader.files(Arc::new(Overlay::new(folder, documents)?), "")),
            Self::Script { path, language } => {
                let source = documents.get(path).cloned().or_else(|| includers::read(path));
                let source = source.ok_or(io::ErrorKind::NotFound)?;
                let language = loader.language_named(language).ok_or(io::ErrorKind::Unsupported)?;
                let folder = path.parent().filter(|folder| folder.is_dir()).unwrap_or(Path::new(""));
                let edited: Vec<_> = documents.values().collect();
                loader.lone_script_among(Script { source, language }, folder, &edited)
            }
        }
    }
}
