//! Finds the story that a file is a part of, where no project says so.

use std::path::{Path, PathBuf};

use dialog_core::{Loader, ScriptLanguage, Source, limits, project::read_at_most};

/// In how many folders, from a file's own upwards, its includer is looked for.
const NEAR_FOLDERS: usize = 3;

/// The script that includes a file, directly or not, and that no other includes. It may be the file itself.
pub(crate) fn main_file(path: &Path, language: &dyn ScriptLanguage, loader: &Loader) -> PathBuf {
    if !path.is_absolute() || !language.has_includes() {
        return path.into();
    }
    let mut includes = Vec::new();
    for folder in path.ancestors().skip(1).take(NEAR_FOLDERS) {
        let mut files: Vec<_> =
            folder.read_dir().into_iter().flatten().flatten().map(|it| it.path()).collect();
        files.sort();
        for file in files {
            let is_script =
                loader.language_of(&file.to_string_lossy()).is_some_and(|it| it.name() == language.name());
            if is_script && let Some(source) = read(&file) {
                includes.push((file, language.includes(&source)));
            }
        }
    }

    let mut chain = vec![path.to_path_buf()];
    let mut main = path;
    // A path is written from the folder of the main file, which is not known yet.
    while let Some((includer, _)) = includes.iter().find(|(file, written)| {
        let names_it = |written: &String| file.ancestors().any(|folder| folder.join(written) == main);
        !chain.contains(file) && written.iter().any(names_it)
    }) {
        main = includer;
        chain.push(includer.clone());
    }
    main.into()
}

/// A script as it is on disk.
pub(crate) fn read(path: &Path) -> Option<Source> {
    Source::decode(&path.to_string_lossy(), read_at_most(path, limits::FILE_BYTES + 1).ok()?).ok()
}
