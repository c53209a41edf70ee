//! Finds a story's main file, and the files that it includes.

use std::cmp::Reverse;

use dialog_core::{Diagnostic, Diagnostics, Source, diagnostic::Suggester};
use foldhash::HashMap;

use crate::{script::Script, syntax::File};

/// Each path that a script includes.
pub(crate) fn written_in(source: &Source) -> Vec<String> {
    if !source.text().contains("INCLUDE") {
        return Vec::new();
    }
    let script = Script::new(source);
    script.text.lines().filter_map(|line| Some(line.trim().strip_prefix("INCLUDE")?.trim().into())).collect()
}

/// The files of the story: the main one, and then each as it is included. Any other is reported.
pub(crate) fn in_order<'s>(mut files: Vec<File<'s>>, diagnostics: &mut Diagnostics) -> Vec<File<'s>> {
    let finder = Finder { by_path: (0..files.len()).map(|it| (plain(name(&files[it])), it)).collect() };
    let Some(main) = finder.main(&files) else { return files };

    let mut order = vec![main];
    let mut positions = HashMap::from_iter([(main, 0)]);
    let mut next = 0;
    while let Some(&own) = order.get(next) {
        next += 1;
        for written in files[own].includes.clone() {
            let found = finder.find(&files[main], written);
            if found.is_none() {
                diagnostics.push(missing(&files, main, own, written));
            }
            let new = found.filter(|found| !positions.contains_key(found));
            files[own].included.push(new.map(|_| order.len()));
            positions.extend(new.map(|new| (new, order.len())));
            order.extend(new);
        }
    }

    let main_name = file_name(&files[main]);
    let mut ordered = Vec::new();
    for (index, file) in files.into_iter().enumerate() {
        let Some(&position) = positions.get(&index) else {
            let message = format!("the story is `{main_name}`, and that does not include this file");
            let help = format!(
                "add `INCLUDE {}` there; if this is another story, open it by its own name",
                file_name(&file)
            );
            let first_line = file.script.text.lines().next().unwrap_or(&file.script.text);
            diagnostics.push(file.script.warning("not-included", first_line, message).help(help));
            continue;
        };
        ordered.push((position, file));
    }
    ordered.sort_by_key(|&(position, _)| position);
    ordered.into_iter().map(|(_, file)| file).collect()
}

struct Finder {
    /// The position of each file, by its [`plain`] path.
    by_path: HashMap<String, usize>,
}

impl Finder {
    /// The file that a path names. It is from the main file's folder, wherever it is written.
    fn find(&self, main: &File<'_>, written: &str) -> Option<usize> {
        self.by_path.get(&plain(&format!("{}{written}", folder(main)))).copied()
    }

    /// The file that no other includes. Of several, it is one that includes others, nearest the top.
    fn main(&self, files: &[File<'_>]) -> Option<usize> {
        let mut is_included = vec![false; files.len()];
        for file in files {
            for found in file.includes.iter().filter_map(|written| self.find(file, written)) {
                is_included[found] = true;
            }
        }
        // A file may be included from a folder above its own, which only the main file's place can tell.
        let rank = |&position: &usize| {
            let file = &files[position];
            let depth = folder(file).matches(['/', '\\']).count();
            (
                is_included[position],
                file.includes.is_empty(),
                depth,
                Reverse(file.includes.len()),
                file.top.is_empty(),
            )
        };
        (0..files.len()).min_by_key(rank)
    }
}

fn missing(files: &[File<'_>], main: usize, own: usize, written: &str) -> Diagnostic {
    let others = files.iter().filter_map(|file| name(file).strip_prefix(folder(&files[main])));
    let help = match Suggester::default().nearest(written, others) {
        Some(near) => format!("did you mean `{near}`?"),
        None if written.contains("..") => {
            "a story cannot reach outside its folder; open the folder that holds both files".into()
        }
        None => format!(
            "the path is from the folder of `{}`, and the file's name ends in `.ink`",
            file_name(&files[main])
        ),
    };
    files[own]
        .script
        .error("unknown-file", written, format!("there is no file `{written}` to include"))
        .help(help)
}

fn name<'s>(file: &File<'s>) -> &'s str {
    file.script.source.name()
}

pub(crate) fn file_name<'s>(file: &File<'s>) -> &'s str {
    &name(file)[folder(file).len()..]
}

/// The folder of a file, with its last stroke.
pub(crate) fn folder<'s>(file: &File<'s>) -> &'s str {
    &name(file)[..name(file).rfind(['/', '\\']).map_or(0, |stroke| stroke + 1)]
}

/// A path with no `.` or `..` that can be taken out, in lower case: stories from Windows mix their cases.
fn plain(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']).filter(|part| !matches!(*part, "" | ".")) {
        if part != ".." || parts.pop_if(|last: &mut &str| *last != "..").is_none() {
            parts.push(part);
        }
    }
    parts.join("/").to_lowercase()
}
