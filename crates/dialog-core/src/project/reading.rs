//! Finds a game's scripts, and parses them into a project.

use std::{io, path::Path, sync::Arc};

use super::{
    config::{CONFIG_FILE, Config},
    contents::Project,
    ezgal,
    folder::Folder,
    glossary::read_glossary,
    includes::follow_includes,
    jumps::follow_jumps,
    loader::{Loader, has_extension_of},
    script::Script,
};
use crate::{
    diagnostic::{Diagnostics, Parsed},
    files::Files,
    parse::{Format, PublishedTwine, ezlang},
    source::Source,
    story::{Declarations, Story},
};

/// The folders beside a lone script in which its assets are looked for, besides those that it names.
const ASSET_FOLDERS: [&str; 8] =
    ["audio", "fonts", "glossary", "image", "images", "locales", "sounds", "technical"];

/// The texts of a project, before they are parsed.
#[derive(Default)]
struct Found {
    scripts: Vec<Script>,
    config: Option<Source>,
    /// Why others could not be read.
    faults: Diagnostics,
}

impl Project {
    /// Reads a project from any source of files. `name` stands in for a missing title.
    pub fn from_files(files: Arc<dyn Files>, name: &str, format: Option<Format>) -> Self {
        Loader::from(format).files(files, name)
    }
}

impl Loader {
    /// Parses a lone script, whose assets are in `folder`.
    pub fn lone_script(&self, script: Script, folder: &Path) -> io::Result<Project> {
        self.lone_script_among(script, folder, &[])
    }

    /// As [`lone_script`](Self::lone_script). The `edited` sources, which are named by their paths, stand in for
    /// any files that it includes.
    pub fn lone_script_among(
        &self,
        script: Script,
        folder: &Path,
        edited: &[&Source],
    ) -> io::Result<Project> {
        // A lone script may sit in a home folder, so only what it could use is listed.
        let text = script.source.text();
        let is_used = |folder: &str| ASSET_FOLDERS.contains(&folder) || text.contains(&format!("{folder}/"));
        let files = Folder::open_part(folder.into(), is_used)?;
        let name = script.source.stem().to_owned();
        let mut found = Found { scripts: vec![script], ..Found::default() };
        follow_includes(&files, edited, &mut found.scripts, &mut found.faults);
        follow_jumps(self, &files, &mut found.scripts, &mut found.faults);
        Ok(Project { is_lone: true, ..self.parse(Arc::new(files), &name, found) })
    }

    /// Reads a project from any source of files. `name` stands in for a missing title.
    pub fn files(&self, files: Arc<dyn Files>, name: &str) -> Project {
        let is_ezgal = ezgal::is_game(&*files);
        let mut found = Found::default();
        for path in files.list() {
            let mut language = self.language_of(path.as_str());
            if language.is_none() && is_ezgal && ezgal::is_script(path) {
                language = Some(Format::Ezlang.language());
            }
            if language.is_none() && path.as_str() != CONFIG_FILE {
                continue;
            }
            match (Source::read(&*files, path), language) {
                (Ok(source), Some(language)) => found.scripts.push(Script { source, language }),
                (Ok(source), None) => found.config = Some(source),
                (Err(fault), _) => found.faults.push(fault),
            }
        }
        if found.scripts.is_empty() {
            // Beside another script, a published story is a copy of it.
            found.scripts = published_stories(&*files);
        }
        self.settle_dialects(&mut found.scripts);
        self.parse(files, name, found)
    }

    fn settle_dialects(&self, scripts: &mut [Script]) {
        for &language in self.languages() {
            let own: Vec<_> =
                scripts.iter().filter(|it| it.language == language).map(|it| &it.source).collect();
            let Some(dialect) = language.dialect(&own) else { continue };
            for script in scripts.iter_mut().filter(|script| script.language == language) {
                script.language = dialect;
            }
        }
    }

    fn parse(&self, files: Arc<dyn Files>, name: &str, Found { scripts, config, faults }: Found) -> Project {
        let mut story = Parsed { value: Story::default(), diagnostics: faults };
        let source = config.unwrap_or_else(|| Source::new(CONFIG_FILE, ""));
        let config = match Config::parse(&source) {
            Ok(config) => config,
            Err(error) => {
                story.diagnostics.push(error);
                Config::default()
            }
        };
        let mut declarations = config.declarations(&source);
        let names = ezgal::script_names(&*files, &scripts);
        for part in self.parse_each(&scripts, &declarations, &names) {
            story.merge(part);
        }
        read_glossary(&*files, &mut story);
        if let Err(error) = ezgal::configure(&*files, &scripts, &names, &mut story.value) {
            story.diagnostics.push(error);
        }
        config.apply(&source, &mut story.value);
        declarations.language = story.value.language.clone().unwrap_or_default();
        let declared_id = config.id;
        Project {
            story,
            declarations,
            scripts,
            files,
            is_lone: false,
            loader: self.clone(),
            name: name.into(),
            declared_id,
        }
    }

    /// The story of each script, in their order. Each language reads all of its own together, and sees what those
    /// that were added before it have read.
    fn parse_each(
        &self,
        scripts: &[Script],
        declarations: &Declarations,
        names: &ezlang::ScriptNames,
    ) -> Vec<Parsed<Story>> {
        let mut languages = Vec::new();
        for script in scripts {
            if !languages.contains(&script.language) {
                languages.push(script.language);
            }
        }
        // The loader has the latest first, and lacks only dialects of the built-in ones.
        languages.sort_by_key(|language| self.languages().iter().rev().position(|own| own == language));

        let mut stories = Vec::<(usize, Parsed<Story>)>::with_capacity(scripts.len());
        for language in languages {
            let own = scripts.iter().enumerate().filter(|(_, script)| script.language == language);
            let (positions, sources): (Vec<_>, Vec<_>) =
                own.map(|(position, it)| (position, &it.source)).unzip();
            let parsed = if language == Format::Ezlang.language() {
                sources.iter().map(|source| ezlang::parse_story(source, names)).collect()
            } else {
                let others: Vec<_> = stories.iter().map(|(_, story)| &story.value).collect();
                language.parse_together(&sources, declarations, &others)
            };
            stories.extend(positions.into_iter().zip(parsed));
        }
        stories.sort_by_key(|(position, _)| *position);
        stories.into_iter().map(|(_, story)| story).collect()
    }
}

/// The pages that Twine has published.
pub(crate) fn published_stories(files: &dyn Files) -> Vec<Script> {
    let pages = files.list().iter().filter(|path| has_extension_of(&PublishedTwine, path.as_str()));
    let stories = pages.filter_map(|path| Source::read(files, path).ok()).filter(PublishedTwine::is_in);
    stories.map(|source| Script { source, language: &PublishedTwine }).collect()
}
