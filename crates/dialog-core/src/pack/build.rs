//! Writes a project as a pack.

use std::{collections::HashSet, sync::Arc};

use super::{
    LAYOUT,
    archive::{self, Index, Section},
};
use crate::{
    Assets, CONFIG_FILE, Diagnostics, Files, Format, GamePath, MemoryFiles, Project, catalog_files,
    project::whole_file,
};

/// Folders whose text files belong to a game: scripts of ezgal, glossary entries, and the licences of fonts.
const TEXT_FOLDERS: [&str; 4] = ["script/", "glossary/", "technical/", "fonts/"];

impl Project {
    /// The bytes of a `.dlgpack` with the compiled story, its scripts, catalogs and assets. They depend on those
    /// files alone: not on where they are, nor on anything added to [`story`](Self::story) in Rust.
    pub fn pack(&self) -> Result<Vec<u8>, Diagnostics> {
        let harlowe = self.scripts.iter().any(|(_, format)| *format == Format::Harlowe);
        let files = Arc::new(self.shipped_files()?);
        let game = Self::from_files(files.clone(), &self.name, harlowe.then_some(Format::Harlowe)).compile();
        // Faults are told with the paths that the user knows.
        let game = game.map_err(|faults| self.compile().err().unwrap_or(faults))?;
        game.languages().iter().try_for_each(|locale| game.language(locale).map(drop))?;

        let (mut body, mut tables) = (Vec::new(), game.program.tables.clone());
        let text = Section::append(&mut body, std::mem::take(&mut tables.text).as_bytes());
        let tables = Section::append(&mut body, &bitcode::encode(&tables));
        let mut add = |path: &GamePath| {
            (path.clone(), Section::append(&mut body, &files.read(path).unwrap_or_default()))
        };
        let files = files.list().iter().map(&mut add).collect();
        let index = Index {
            title: game.title,
            id: game.id,
            harlowe,
            layout: LAYOUT,
            text,
            tables,
            files,
            length: body.len() as u64,
        };
        archive::write(&index, &body)
            .map_err(|error| whole_file("too-large", &self.name, error.to_string()).into())
    }

    fn shipped_files(&self) -> Result<MemoryFiles, Diagnostics> {
        let assets = Assets::new(&*self.files);
        let mut shipped: HashSet<_> = assets.media().iter().chain(assets.fonts()).collect();
        shipped.extend(catalog_files(&*self.files).map(|(_, path)| path));
        let is_text = |path: &GamePath| {
            TEXT_FOLDERS.iter().any(|folder| path.as_str().starts_with(folder))
                && path
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case("txt") || it.eq_ignore_ascii_case("json"))
        };
        let is_script =
            |path: &GamePath| path.as_str() == CONFIG_FILE || Format::of_file(path.as_str()).is_some();
        let lone = self.scripts.first().filter(|_| self.is_lone);
        let wanted = self.files.list().iter().filter(|path| match lone {
            // What lies beside a lone script may be anything of the writer's.
            Some((script, _)) if !path.as_str().contains('/') => {
                shipped.contains(path) && script.text().contains(path.stem())
            }
            Some(_) => shipped.contains(path) || is_text(path),
            None => shipped.contains(path) || is_text(path) || is_script(path),
        });
        let read = |path: &GamePath| {
            let failed = |reason: String| {
                whole_file(
                    "unreadable",
                    &self.files.display(path),
                    format!("this file cannot be packed: {reason}"),
                )
            };
            let portable = GamePath::new(path.as_str())
                .map_err(|_| failed("its name has a `:` or `\\` in it".into()))?;
            Ok::<_, Diagnostics>((
                portable,
                self.files.read(path).map_err(|error| failed(error.to_string()))?,
            ))
        };
        let script = lone.map(|(script, format)| {
            let format = if *format == Format::Harlowe { Format::Twee } else { *format };
            let names = ["twee", "dlg", "ez", "cutscene"]
                .map(|it| format!("{}.{it}", script.stem().replace(':', "_")));
            let name =
                names.into_iter().find(|name| Format::of_file(name) == Some(format)).unwrap_or_default();
            Ok((GamePath::listed(&name), script.text().as_bytes().to_vec()))
        });
        wanted.map(read).chain(script).collect()
    }
}
