//! Takes the writer's notes out of the files that go into a pack.
//!
//! A later release compiles a pack's scripts again, so what is left has to be the same story on the same lines.

use toml_parser::lexer::TokenKind;

use crate::{
    diagnostic::Diagnostic,
    files::GamePath,
    parse::Format,
    po::shipping::Uses,
    program::{Program, tables::Tables},
    project::{Project, Script, catalog_files, ezgal, read_catalog_keeping_notes, strict_json, whole_file},
    source::{Source, Span},
};

/// Each of a project's files that holds notes, as it is without them. The project's sources go by their paths.
pub(super) fn stripped_files(project: &Project) -> Result<Vec<(GamePath, String)>, Diagnostic> {
    let files = &*project.files;
    let mut stripped = Vec::new();
    for Script { source: script, language } in &project.scripts {
        let notes = language.notes(script);
        if notes.iter().any(|note| note.start < note.end) {
            stripped.push((GamePath::listed(script.name()), without(script, notes)));
        }
    }
    // A browser reads only UTF-8, so the settings and the catalogs are written anew even if they have no notes.
    let config = &project.declarations.source;
    if let Some(path) = files.list().iter().find(|path| path.as_str() == config.name()) {
        stripped.push((path.clone(), without(config, toml_comments(config))));
    }

    for path in files.list().iter().filter(|path| path.as_str().eq_ignore_ascii_case(ezgal::INIT)) {
        let json = strict_json(&Source::read(files, path)?)?;
        stripped.push((path.clone(), String::from_utf8_lossy(&json).into_owned()));
    }
    stripped.extend(stripped_catalogs(project)?);
    Ok(stripped)
}

fn stripped_catalogs(project: &Project) -> Result<Vec<(GamePath, String)>, Diagnostic> {
    let files = &*project.files;
    let mut stripped = Vec::new();
    if catalog_files(files).next().is_none() {
        return Ok(stripped);
    }
    let messages = project.messages();
    let uses = Uses::new(&messages, project.scripts.iter().map(|script| script.source.name()));
    for (locale, path) in catalog_files(files) {
        let (_, mut catalog) = read_catalog_keeping_notes(files, path, &|key| !uses.has(key))?;
        catalog.drop_notes(&uses);
        if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("po")) {
            stripped.push((path.clone(), catalog.to_string()));
            continue;
        }
        let mut messages = serde_json::Map::new();
        for entry in &catalog.entries {
            messages.insert(entry.key.text.to_string(), entry.translation().into());
        }
        stripped
            .push((path.clone(), serde_json::json!({ "locale": locale, "messages": messages }).to_string()));
    }
    Ok(stripped)
}

/// Whether a file is Twee with no passage left in it. Even its name is a note, then.
pub(super) fn is_emptied(path: &GamePath, stripped: &str) -> bool {
    Format::of_file(path.as_str()) == Some(Format::Twee) && !stripped.contains("::")
}

fn toml_comments(source: &Source) -> Vec<Span> {
    let mut comments = Vec::new();
    for token in toml_parser::Source::new(source.text()).lex() {
        if token.kind() == TokenKind::Comment {
            comments.push((token.span().start()..token.span().end()).into());
        }
    }
    comments
}

/// The text with a space and its line ends in place of each note. A comment keeps the signs around it, since they
/// may part two words, or join two lines.
fn without(source: &Source, mut notes: Vec<Span>) -> String {
    notes.sort_by_key(|note| note.start);
    let mut text = String::new();
    let mut done = 0;
    for note in notes {
        if note.start < done || note.start == note.end {
            continue;
        }
        text.push_str(source.slice(Span { start: done, end: note.start }));
        text.push(' ');
        text.extend(source.slice(note).matches('\n'));
        done = note.end;
    }
    text.push_str(source.slice(Span { start: done, end: source.text().len() as u32 }));
    text
}

/// Refuses a story that reads differently without its notes. That is so where a comment is a part of a line's
/// catalog key, as it is inside a plural.
pub(super) fn check_same(name: &str, with_notes: &Program, stripped: &Program) -> Result<(), Diagnostic> {
    let unplaced = |tables: &Tables| Tables { offsets: Vec::new(), files: Vec::new(), ..tables.clone() };
    if unplaced(&with_notes.tables) == unplaced(&stripped.tables) {
        return Ok(());
    }
    let mut pairs = with_notes.tables.fingerprints.iter().zip(&stripped.tables.fingerprints);
    let first = pairs.position(|(before, after)| before != after);
    Err(
        match first.and_then(|index| with_notes.nodes().flat_map(|node| with_notes.node_ops(node)).nth(index))
        {
            Some(op) => {
                let message = "a comment inside this link or plural cannot be left out of the pack";
                with_notes.place(op).error("comment", message).help(MOVE_IT)
            }
            None => stuck(name),
        },
    )
}

const MOVE_IT: &str = "move it out of any link or plural, to the end of its line";

/// The error for a story that is not itself without its notes, where no place can be given.
pub(super) fn stuck(name: &str) -> Diagnostic {
    whole_file("comment", name, "a comment in this story cannot be left out of the pack").help(MOVE_IT)
}
