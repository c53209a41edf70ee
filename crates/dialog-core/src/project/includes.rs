//! Finds the files that a lone script includes.

use std::path::Path;

use foldhash::HashSet;

use super::script::Script;
use crate::{
    diagnostic::Diagnostics,
    files::{Files, GamePath},
    source::Source,
};

/// Adds what the first script includes, directly or not. Its language reports any that is missing.
pub(super) fn follow_includes(
    files: &dyn Files,
    edited: &[&Source],
    scripts: &mut Vec<Script>,
    faults: &mut Diagnostics,
) {
    let own_name = scripts.first().and_then(|script| script.source.name().rsplit(['/', '\\']).next());
    let mut loaded: HashSet<GamePath> =
        own_name.and_then(|name| GamePath::new(name).ok()).into_iter().collect();
    let mut next = 0;
    while let Some(Script { source, language }) = scripts.get(next).cloned() {
        next += 1;
        for written in language.includes(&source).iter().filter_map(|path| GamePath::new(path).ok()) {
            // A story from Windows may spell a name in another case than its file has.
            let is_alike = |path: &&GamePath| path.as_str().eq_ignore_ascii_case(written.as_str());
            let exists = files.on_disk(&written).is_some_and(|path| path.is_file());
            let found = if exists { Some(&written) } else { files.list().iter().find(is_alike) };
            let Some(path) = found.filter(|&path| loaded.insert(path.clone())) else { continue };
            let unsaved =
                edited.iter().find(|it| files.on_disk(path).is_some_and(|own| own == Path::new(it.name())));
            match unsaved.map_or_else(|| Source::read(files, path), |&it| Ok(it.clone())) {
                Ok(source) => scripts.push(Script { source, language }),
                Err(fault) => faults.push(fault),
            }
        }
    }
}
