//! Writes a project as a pack.

use std::{collections::HashSet, io, path::Path, sync::Arc};

use super::{
    LAYOUT,
    archive::{self, Index, Section},
    notes,
};
use crate::{
    assets::Assets,
    diagnostic::Diagnostics,
    files::{Files, GamePath, MemoryFiles},
    parse::Format,
    project::{CONFIG_FILE, Game, Loader, Project, Script, catalog_files, ezgal, whole_file},
    translation,
};

/// Folders whose text files belong to a game: glossary entries, and the licences of fonts.
const TEXT_FOLDERS: [&str; 3] = ["glossary/", "technical/", "fonts/"];
/// Where an ezgal game has its scripts and settings.
const EZGAL_FOLDER: &str = "script/";

impl Project {
    /// The bytes of a `.dlgpack` with the compiled story, its scripts, catalogs and assets. They depend on those
    /// files alone: not on where they are, nor on anything added to [`story`](Self::story) in Rust. Comments and
    /// private passages are left out.
    pub fn pack(&self) -> Result<Vec<u8>, Diagnostics> {
        // A script that could not be read is not among those that are shipped, so only this tells of it.
        if self.story.diagnostics.has_errors() {
            self.checked()?;
        }
        let has = |wanted| self.scripts.iter().any(|script| script.format() == Some(wanted));
        let index =
            Index { harlowe: has(Format::Harlowe), sugarcube: has(Format::SugarCube), ..Index::default() };
        let (files, game) = self.without_notes(&index.loader(&self.loader))?;

        let languages: Result<Vec<_>, _> =
            game.languages().iter().map(|locale| game.language(locale)).collect();
        let mut tables = translation::read_ahead(&game.program, &languages?);
        let mut body = Vec::new();
        let text = Section::append(&mut body, std::mem::take(&mut tables.text).as_bytes());
        let tables = Section::append(&mut body, &bitcode::encode(&tables));
        let mut add = |path: &GamePath| {
            let failed = |reason: String| {
                let message = format!("this file cannot be packed: {reason}");
                whole_file("unreadable", &self.files.display(path), message)
            };
            if GamePath::new(path.as_str()).as_ref() != Ok(path) {
                return Err(failed("its name has a `:` or `\\` in it".into()).help("rename it"));
            }
            let bytes = files.read(path).map_err(|error| failed(error.to_string()))?;
            Ok((path.clone(), Section::append(&mut body, &bytes)))
        };
        let files = files.list().iter().map(&mut add).collect::<Result<_, _>>()?;
        let title = game.title().into();
        let id = game.id().into();
        let length = body.len() as u64;
        let index =
            Index { title, id, ifid: game.ifid, layout: LAYOUT, text, tables, files, length, ..index };
        archive::write(&index, body)
            .map_err(|error| whole_file("too-large", &self.name, error.to_string()).into())
    }

    /// The files that are shipped, and the game that they make.
    fn without_notes(&self, loader: &Loader) -> Result<(Arc<dyn Files>, Game), Diagnostics> {
        // Faults are told with the paths that the user knows.
        let as_known = |faults: Diagnostics| self.checked().err().unwrap_or(faults);
        let with_notes = loader.files(Arc::new(self.shipped()), &self.name);
        let game = with_notes.compile().map_err(as_known)?;
        let stripped = notes::stripped_files(&with_notes).map_err(|fault| as_known(fault.into()))?;

        let has_changed =
            |path: &GamePath| with_notes.scripts.iter().any(|script| script.source.name() == path.as_str());
        let scripts_have_changed = stripped.iter().any(|(path, _)| has_changed(path));
        let mut paths = with_notes.files.list().to_vec();
        for (emptied, _) in stripped.iter().filter(|(path, text)| notes::is_emptied(path, text)) {
            paths.retain(|path| path != emptied);
        }
        let files: Arc<dyn Files> = Arc::new(Shipped {
            paths,
            texts: stripped.into_iter().collect(),
            others: with_notes.files.clone(),
        });
        let mut program = game.program.clone();
        if scripts_have_changed {
            let again = loader.files(files.clone(), &self.name).compile();
            program = again.map_err(|_| notes::stuck(&self.name))?.program;
            notes::check_same(&self.name, &game.program, &program)?;
        }
        Ok((files.clone(), Game { program, files, ..game }))
    }

    /// The game, if its catalogs can be read too.
    fn checked(&self) -> Result<Game, Diagnostics> {
        let game = self.compile()?;
        for locale in game.languages() {
            game.language(&locale)?;
        }
        Ok(game)
    }

    /// A `dialog.toml` for a lone script that leads to others, among which a pack would not know the first.
    fn lone_start(&self) -> Option<(GamePath, String)> {
        let program = (self.is_lone && self.scripts.len() > 1).then(|| self.compile().ok())??.program;
        let start = serde_json::Value::from(program.node_name(program.start()?));
        Some((GamePath::listed(CONFIG_FILE), format!("start = {start}\n")))
    }

    fn shipped(&self) -> Shipped {
        let assets = Assets::new(&*self.files);
        let mut used: HashSet<_> = assets.media().iter().chain(assets.fonts()).collect();
        used.extend(catalog_files(&*self.files).map(|(_, path)| path));
        let is_text_in = |path: &GamePath, folders: &[&str]| {
            let is_text = |it: &str| it.eq_ignore_ascii_case("txt") || it.eq_ignore_ascii_case("json");
            path.extension().is_some_and(is_text) && folders.iter().any(|it| path.as_str().starts_with(it))
        };
        let lone = if self.is_lone { &self.scripts[..] } else { &[] };
        let words: String = lone.iter().map(|script| script.source.text().to_lowercase()).collect();
        let is_named = |path: &GamePath| words.contains(&path.stem().to_lowercase());
        let is_ezgal = ezgal::is_game(&*self.files);
        let is_wanted = |path: &&GamePath| {
            let is_asset = used.contains(path) || is_text_in(path, &TEXT_FOLDERS);
            if self.is_lone {
                // What lies beside a lone script may be anything of the writer's.
                is_asset && (path.as_str().contains('/') || is_named(path))
            } else {
                let is_script = self.loader.language_of(path.as_str()).is_some()
                    || (is_ezgal && is_text_in(path, &[EZGAL_FOLDER]));
                is_asset || is_script || path.as_str() == CONFIG_FILE
            }
        };
        let scripts = lone.iter().map(|script| (self.packed_name(script), script.source.text().to_owned()));
        let scripts: MemoryFiles = scripts.chain(self.lone_start()).collect();
        let mut paths: Vec<_> =
            self.files.list().iter().filter(is_wanted).chain(scripts.list()).cloned().collect();
        paths.sort();
        Shipped { paths, texts: scripts, others: self.files.clone() }
    }

    /// A lone script may have been read with `--format`. In a pack only its extension can say what it is.
    fn packed_name(&self, script: &Script) -> GamePath {
        // What it includes is found by its path from the first script's folder.
        let path = self.scripts.first().and_then(|first| {
            let folder = Path::new(first.source.name()).parent()?;
            let is_included =
                first.source != script.source && !first.language.includes(&first.source).is_empty();
            Path::new(script.source.name()).strip_prefix(folder).ok().filter(|_| is_included)
        });
        if let Some(path) = path.and_then(|path| GamePath::new(path.to_str()?).ok()) {
            return path;
        }
        // The node of an Ezlang script has its folder in its name, where that tells it from another.
        let node = self.story.value.nodes.iter().find(|node| node.source == script.source);
        let node = node.filter(|_| script.format() == Some(Format::Ezlang));
        let stem = node.map_or(script.source.stem(), |node| &node.name);
        GamePath::listed(&format!("{stem}.{}", script.language.extensions().first().unwrap_or(&"txt")))
    }
}

/// The files that go into a pack, by the names that they have there.
#[derive(Debug)]
struct Shipped {
    paths: Vec<GamePath>,
    /// What is read before `others`: a lone script, which they do not list, or files without their notes.
    texts: MemoryFiles,
    others: Arc<dyn Files>,
}

impl Files for Shipped {
    fn list(&self) -> &[GamePath] {
        &self.paths
    }

    fn read(&self, path: &GamePath) -> io::Result<Vec<u8>> {
        self.texts.read(path).or_else(|_| self.others.read(path))
    }
}
