//! A game's catalog files.

use crate::{
    diagnostic::Diagnostic,
    files::{Files, GamePath},
    locale::Locale,
    po::{PoFile, PoKey},
    source::Source,
};

/// The files `locales/<language>.po` and `.json`, with their languages. Where a language has both, the PO
/// file comes later and its translations win.
pub fn catalog_files(files: &dyn Files) -> impl Iterator<Item = (Locale, &GamePath)> {
    let in_form = |json| files.list().iter().filter(move |path| is_json(path) == json);
    in_form(true).chain(in_form(false)).filter_map(|path| Some((locale_of(path)?, path)))
}

fn locale_of(path: &GamePath) -> Option<Locale> {
    let name = path.as_str().strip_prefix("locales/")?;
    let is_catalog = is_json(path) || path.extension()?.eq_ignore_ascii_case("po");
    if !is_catalog || name.contains('/') {
        return None;
    }
    path.stem().parse().ok()
}

/// Reads one of the [`catalog_files`], in either form. Its entries' spans are in the source.
pub fn read_catalog(files: &dyn Files, path: &GamePath) -> Result<(Source, PoFile), Diagnostic> {
    read_catalog_keeping_notes(files, path, &|_| true)
}

/// As [`read_catalog`], but only some entries keep their notes and references, which is much quicker.
pub(crate) fn read_catalog_keeping_notes(
    files: &dyn Files,
    path: &GamePath,
    keeps_notes: &dyn Fn(&PoKey) -> bool,
) -> Result<(Source, PoFile), Diagnostic> {
    let source = Source::read_catalog(files, path)?;
    let file = if is_json(path) {
        PoFile::parse_json(&source)
    } else {
        PoFile::parse_keeping_notes(&source, keeps_notes)
    }?;
    Ok((source, file))
}

fn is_json(path: &GamePath) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("json"))
}
