//! Games laid out for ezgal.

use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::script::Script;
use crate::{
    diagnostic::Diagnostic,
    files::{Files, GamePath},
    parse::{Format, ezlang::ScriptNames},
    source::{Source, Span},
    story::{Located, Node, Story},
};

/// The file that makes a folder an ezgal game.
const START: &str = "script/start.txt";
/// Its settings, which can name another start.
pub(crate) const INIT: &str = "script/init.json";

pub(crate) fn is_game(files: &dyn Files) -> bool {
    files.list().iter().any(|path| [START, INIT].iter().any(|it| path.as_str().eq_ignore_ascii_case(it)))
}

/// The folder of the ezgal game that a file is a script of.
pub(crate) fn game_of(script: &Path) -> Option<PathBuf> {
    if !script.extension()?.eq_ignore_ascii_case("txt") {
        return None;
    }
    let folder = script.parent()?;
    let folder = if folder.ends_with("script") {
        folder.into()
    } else {
        Path::new(".").join(folder).canonicalize().ok()?
    };
    let game = folder.parent()?;
    if !folder.ends_with("script") || !game.join(START).is_file() {
        return None;
    }
    Some(if game == Path::new("") { ".".into() } else { game.into() })
}

/// Whether a file of an ezgal game is one of its scripts.
pub(super) fn is_script(path: &GamePath) -> bool {
    path.as_str().starts_with("script/") && path.extension().is_some_and(|it| it.eq_ignore_ascii_case("txt"))
}

/// The names of the Ezlang scripts among these.
pub(super) fn script_names(files: &dyn Files, scripts: &[Script]) -> ScriptNames {
    let sources: HashSet<_> =
        scripts.iter().filter(|it| it.format() == Some(Format::Ezlang)).map(|it| it.source.name()).collect();
    if sources.len() < 2 {
        return ScriptNames::default();
    }
    let paths: HashMap<_, _> = files.list().iter().map(|path| (files.display(path), path.as_str())).collect();
    // A lone script may go by another name than its folder has for it. It is at the top.
    let path = |name| (String::from(name), paths.get(name).copied().unwrap_or_else(|| file_name(name)));
    ScriptNames::new(sources.into_iter().map(path))
}

fn is_text_file(name: &str) -> bool {
    name.rsplit_once('.').is_none_or(|(_, extension)| extension.eq_ignore_ascii_case("txt"))
}

pub(super) fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

/// Gives the story the start and title that the game has.
pub(super) fn configure(
    files: &dyn Files,
    scripts: &[Script],
    names: &ScriptNames,
    story: &mut Story,
) -> Result<(), Diagnostic> {
    if !is_game(files) || !scripts.iter().any(|script| is_text_file(script.source.name())) {
        return Ok(());
    }
    if story.start.is_none() {
        let start = story.nodes.iter().find(|node| node.name.eq_ignore_ascii_case("start"));
        story.start = start.map(Node::location);
    }
    let Some(path) = files.list().iter().find(|path| path.as_str().eq_ignore_ascii_case(INIT)) else {
        return Ok(());
    };
    let source = Source::read(files, path)?;
    let settings: serde_json::Value = source.parse_json()?;
    let setting = |pointer| settings.pointer(pointer)?.as_str().filter(|text| !text.trim().is_empty());
    let locate = |text: &str| {
        let at = source.text().rfind(text).map(|at| Span::from(at..at + text.len()));
        Located { text: text.into(), source: source.clone(), span: at.unwrap_or_default() }
    };
    let start = ["/game/script/start", "/script/start", "/start"].into_iter().find_map(setting);
    if let Some(file) = start {
        story.start = Some(Located { text: names.find(file), ..locate(file) });
    }
    if let Some(title) = setting("/start/title/text") {
        story.title = Some(locate(title));
    }
    Ok(())
}
