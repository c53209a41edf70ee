//! A standalone game is a copy of `dlg`, named after the game, beside a pack of the same name.

use std::{
    env::{self, consts::EXE_SUFFIX},
    ffi::OsString,
    fs, io,
};

use super::Entry;
use crate::failure::Failure;

/// The command line. In a standalone game it is that of `dlg play` on the game's pack.
pub(crate) fn arguments() -> Vec<OsString> {
    let mut arguments: Vec<_> = env::args_os().collect();
    let program = env::current_exe().and_then(fs::canonicalize).ok();
    let program = program.filter(|program| program.file_stem().is_some_and(|name| name != "dlg"));
    if let Some(pack) = program.map(|it| it.with_extension("dlgpack")).filter(|pack| pack.is_file()) {
        let after_name = arguments.len().min(1);
        arguments.splice(after_name..after_name, ["play".into(), pack.into()]);
    }
    arguments
}

/// A title as a file name that every system allows, and that has nothing like an extension.
pub(super) fn name(title: &str) -> String {
    let is_gap = |c: char| c.is_whitespace() || c.is_control() || r#"<>:"/\|?*."#.contains(c);
    let start = &title[..title.floor_char_boundary(100)];
    let name = start.split(is_gap).filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    let name = name.trim_start_matches(['-', ' ']);
    let bare = name.trim_end_matches(|c: char| c.is_ascii_digit()).to_ascii_lowercase();
    if name.is_empty() || ["aux", "com", "con", "dlg", "lpt", "nul", "prn"].contains(&&*bare) {
        format!("Play {name}").trim_end().into()
    } else {
        name.into()
    }
}

pub(super) fn entries(name: &str, pack: Vec<u8>) -> Result<Vec<Entry>, Failure> {
    let copy = || -> io::Result<_> {
        let program = env::current_exe()?;
        let permissions = Some(program.metadata()?.permissions());
        Ok(Entry { name: format!("{name}{EXE_SUFFIX}"), bytes: fs::read(program)?, permissions })
    };
    let program = copy().map_err(|error| Failure::Files(format!("cannot copy this program: {error}")))?;
    Ok(vec![program, Entry::new(format!("{name}.dlgpack"), pack)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_title_gives_a_usable_name() {
        let titles = ["Dr. No: Part 2?", "../..", "COM1", "dlg", "- 夜の港 -", "a\u{1b}[2J\nb"];
        assert_eq!(
            titles.map(name),
            ["Dr No Part 2", "Play", "Play COM1", "Play dlg", "夜の港 -", "a [2J b"]
        );
        assert_eq!(name(&"夜".repeat(500)).len(), 99);
    }
}
