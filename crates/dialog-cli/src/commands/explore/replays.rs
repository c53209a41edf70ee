//! Makes the `dlg play` command for each route, and writes those that are too long for one into files.

use std::{collections::HashMap, fs, io, path::PathBuf};

use dialog_check::explore::{Report, Route};

use super::Args;
use crate::failure::Failure;

/// The most bytes that a route's flags take on a command line. Windows' `cmd` takes 8,191 in all, and a reader fewer.
const LONGEST: usize = 2_000;

pub(super) struct Replays<'a> {
    args: &'a Args,
    /// By the flags that each holds.
    files: HashMap<Vec<String>, PathBuf>,
}

impl<'a> Replays<'a> {
    pub(super) fn new(args: &'a Args, report: &Report) -> Result<Self, Failure> {
        let endings = (1..).zip(&report.endings).map(|(number, it)| (format!("ending-{number}"), &it.route));
        let errors = (1..).zip(&report.errors).map(|(number, it)| (format!("error-{number}"), &it.route));
        let traps = (1..).zip(&report.traps).map(|(number, it)| (format!("trap-{number}"), &it.route));
        let mut long = Vec::new();
        for (name, route) in endings.chain(errors).chain(traps) {
            let flags = route.arguments();
            if flags.iter().map(|word| word.len() + 1).sum::<usize>() > LONGEST {
                long.push((name, flags));
            }
        }
        let files = write_files(args, long).map_err(|error| {
            Failure::Files(format!(
                "cannot write the long routes: {error}; name a folder for them with `--routes`"
            ))
        })?;
        Ok(Self { args, files })
    }

    /// The flags that make `dlg play` follow one of the report's routes.
    pub(super) fn arguments(&self, route: &Route) -> Vec<String> {
        let flags = route.arguments();
        match self.files.get(&flags) {
            Some(file) => vec!["--route".into(), file.to_string_lossy().into()],
            None => flags,
        }
    }

    /// The whole command, quoted for the user's shell.
    pub(super) fn command_line(&self, route: &Route) -> String {
        let target = &self.args.target;
        let path = target.path.to_string_lossy();
        let mut words = vec![if path.starts_with('-') { format!("./{path}") } else { path.into() }];
        if let Some(format) = &target.options.format {
            words.extend(["--format".into(), format.name().into()]);
        }
        let mut line = String::from("dlg play");
        for word in words.into_iter().chain(self.arguments(route)) {
            line += " ";
            line += &shell_escape::escape(word.into());
        }
        line
    }
}

/// Each route comes with the stem of its file's name.
fn write_files(args: &Args, routes: Vec<(String, Vec<String>)>) -> io::Result<HashMap<Vec<String>, PathBuf>> {
    let mut files = HashMap::new();
    if routes.is_empty() {
        return Ok(files);
    }
    let folder = match &args.routes {
        Some(folder) => std::path::absolute(folder)?,
        None => tempfile::Builder::new().prefix("dlg-routes-").tempdir()?.keep(),
    };
    fs::create_dir_all(&folder)?;
    for (name, flags) in routes {
        let file = folder.join(format!("{name}.route"));
        fs::write(&file, serde_json::to_string(&flags)? + "\n")?;
        files.insert(flags, file);
    }
    Ok(files)
}
