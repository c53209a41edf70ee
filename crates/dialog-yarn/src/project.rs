//! Reads a `.yarnproject`, which says which scripts make the story.

use std::collections::BTreeMap;

use dialog_core::{Diagnostic, Diagnostics, Files, GamePath, Locale, Source, Span};
use glob::{MatchOptions, Pattern};
use serde::Deserialize;

pub(crate) const EXTENSION: &str = "yarnproject";

/// As in Yarn, a `*` stays within one folder, and letter case makes no difference.
const MATCHING: MatchOptions = MatchOptions {
    case_sensitive: false,
    require_literal_separator: true,
    require_literal_leading_dot: false,
};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Contents {
    source_files: Option<Vec<String>>,
    exclude_files: Option<Vec<String>>,
    base_language: Option<String>,
    #[serde(default)]
    localisation: BTreeMap<String, Localisation>,
}

#[derive(Deserialize)]
struct Localisation {
    strings: Option<String>,
}

pub(crate) struct Project<'s> {
    source: &'s Source,
    included: Vec<Pattern>,
    excluded: Vec<Pattern>,
    /// The language that the scripts are written in.
    pub language: Option<Locale>,
    /// Each other language, with the path of its strings file as it is written.
    strings: Vec<(Locale, String)>,
}

/// The files of a game that Yarn reads.
pub(crate) struct Selection<'s> {
    pub project: Option<Project<'s>>,
    pub scripts: Vec<&'s Source>,
}

pub(crate) fn is_project(file: &str) -> bool {
    file.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case(EXTENSION))
}

/// Follows the project among some files. With none, every script is taken.
pub(crate) fn select<'s>(files: &[&'s Source], found: &mut Diagnostics) -> Selection<'s> {
    let (mut projects, mut scripts): (Vec<&Source>, Vec<_>) =
        files.iter().partition(|it| is_project(it.name()));
    // One further down, such as a sample's, gives way to one above it.
    projects.sort_by_key(|project| depth(project));
    let read = match projects[..] {
        [] => return Selection { project: None, scripts },
        [first, second, ..] if depth(first) == depth(second) => {
            let error =
                Diagnostic::error("config", second, Span::default(), "this folder has several Yarn projects");
            Err(error
                .related(first, Span::default(), "another one")
                .help("name one of their files in its place"))
        }
        [first, ..] => Project::read(first, &scripts, found),
    };
    let project = read.map_err(|error| found.push(error)).ok();
    scripts.retain(|script| project.as_ref().is_some_and(|project| project.has(script)));
    if let Some(project) = project.as_ref().filter(|_| scripts.is_empty()) {
        let warning =
            Diagnostic::warning("config", project.source, Span::default(), "this project has no scripts");
        found.push(warning.help("`sourceFiles` lists them by their paths from this file, as in `**/*.yarn`"));
    }
    Selection { project, scripts }
}

fn depth(file: &Source) -> usize {
    file.name().matches(['/', '\\']).count()
}

impl<'s> Project<'s> {
    fn read(source: &'s Source, scripts: &[&Source], found: &mut Diagnostics) -> Result<Self, Diagnostic> {
        let contents: Contents = source.parse_json()?;
        let included = contents.source_files.unwrap_or_else(|| vec!["**/*.yarn".into()]);
        let mut project = Self {
            source,
            included: Vec::new(),
            excluded: Vec::new(),
            language: contents.base_language.and_then(|language| language.parse().ok()),
            strings: Vec::new(),
        };
        for written in &included {
            let pattern = project.pattern(written)?;
            let matches = |script: &&Source| pattern.matches_with(&tidy(script.name()), MATCHING);
            if written.starts_with("..") && !scripts.iter().any(matches) {
                let message = "scripts outside the folder that was opened are not read";
                let warning = Diagnostic::warning("config", source, project.span_of(written), message);
                found.push(warning.help("open a folder that has both, with a `dialog.toml` in it"));
            }
            project.included.push(pattern);
        }
        for written in &contents.exclude_files.unwrap_or_default() {
            project.excluded.push(project.pattern(written)?);
        }
        for (language, localisation) in contents.localisation {
            project.strings.extend(language.parse().ok().zip(localisation.strings));
        }
        Ok(project)
    }

    fn has(&self, script: &Source) -> bool {
        let path = tidy(script.name());
        // A pattern that names a folder stands for all that is in it.
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        let matches = |patterns: &[Pattern], path| patterns.iter().any(|it| it.matches_with(path, MATCHING));
        matches(&self.included, &path) && !folders.chain([&*path]).any(|path| matches(&self.excluded, path))
    }

    /// Which of the game's files the project names as the strings of a language, if it names one.
    pub(crate) fn strings_file<'f>(
        &self,
        files: &'f dyn Files,
        locale: &Locale,
    ) -> Result<Option<&'f GamePath>, Diagnostic> {
        // Unity writes an empty path for a language that has no file yet.
        let named = self.strings.iter().find(|(own, path)| own == locale && !path.is_empty());
        let Some((_, written)) = named else { return Ok(None) };
        let wanted = self.path_to(written);
        if let Some(file) =
            files.list().iter().find(|it| wanted.eq_ignore_ascii_case(&tidy(&files.display(it))))
        {
            return Ok(Some(file));
        }
        let message = format!("the strings of `{locale}` are not in the folder that was opened");
        let error = Diagnostic::error("config", self.source, self.span_of(written), message);
        Err(error.help("write the path from this file to them or, to start with none, remove it"))
    }

    fn folder(&self) -> String {
        tidy(&format!("{}/..", self.source.name()))
    }

    fn path_to(&self, written: &str) -> String {
        tidy(&format!("./{}/{written}", self.folder()))
    }

    fn pattern(&self, written: &str) -> Result<Pattern, Diagnostic> {
        // `**.yarn` is short for `**/*.yarn`.
        let whole = format!("./{}/{}", Pattern::escape(&self.folder()), written.replace("**.", "**/*."));
        Pattern::new(&tidy(&whole)).map_err(|error| {
            let message = format!("`{written}` is no pattern of files: {}", error.msg);
            Diagnostic::error("config", self.source, self.span_of(written), message)
                .help("write one like `**/*.yarn`")
        })
    }

    fn span_of(&self, string: &str) -> Span {
        self.source.text().find(string).map_or_else(Span::default, |at| (at..at + string.len()).into())
    }
}

/// A path with `/` between its parts and none before them, and with its `.` and `..` worked out.
fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
