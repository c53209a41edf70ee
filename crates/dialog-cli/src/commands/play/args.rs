//! The flags of `dlg play`.

use std::{fmt::Display, path::PathBuf};

use clap::{Args as _, Command, FromArgMatches};
use dialog_core::{Diagnostics, Source, limits, read_at_most};

use super::{answers::ScriptedAnswers, opening::Opening};
use crate::{failure::Failure, target::ReadOptions};

/// Those that a route can have, and that would not mix with its own.
const ROUTE_FLAGS: [&str; 7] = ["start", "load", "set", "rolls", "returns", "choose", "input"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A script, a project's folder or a pack [default: the built-in demo]
    pub(super) path: Option<PathBuf>,
    #[command(flatten)]
    pub(super) options: ReadOptions,
    /// Play in the terminal
    #[arg(long)]
    pub(super) text: bool,
    /// Print one JSON object an event; never wait, read input or touch the player's saves
    #[arg(long, conflicts_with = "text")]
    pub(super) json: bool,
    /// Reload scripts, catalogs and pictures when they are saved, and keep the place
    #[arg(long, requires = "path", conflicts_with = "json")]
    pub(super) watch: bool,
    /// With --json, save to this file where play stops
    #[arg(long, value_name = "FILE", requires = "json")]
    pub(super) save: Option<PathBuf>,
    /// Take the flags of a route from a file that `dlg explore` wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = ROUTE_FLAGS)]
    route: Option<PathBuf>,
    #[command(flatten, next_help_heading = "Where to begin")]
    pub(super) opening: Opening,
    #[command(flatten, next_help_heading = "Scripted answers (without --json, you take over after them)")]
    pub(super) answers: ScriptedAnswers,
}

impl Args {
    /// Adds the flags in the `--route` file, which is a JSON list of them.
    pub(super) fn read_route(&mut self) -> Result<(), Failure> {
        let Some(path) = self.route.take() else { return Ok(()) };
        let unread = |reason: &dyn Display| {
            Failure::Files(format!("cannot read the route in {}: {reason}", path.display()))
        };
        let bytes = read_at_most(&path, limits::FILE_BYTES + 1).map_err(|error| unread(&error))?;
        let source = Source::decode(&path.to_string_lossy(), bytes).map_err(Diagnostics::from)?;
        let words: Vec<String> = serde_json::from_str(source.text()).map_err(|error| unread(&error))?;

        let flags =
            ScriptedAnswers::augment_args(Opening::augment_args(Command::new("route").no_binary_name(true)));
        let first_line = |error: clap::Error| {
            unread(&error.to_string().lines().next().unwrap_or_default().trim_start_matches("error: "))
        };
        let mut matches = flags.try_get_matches_from(words).map_err(first_line)?;
        self.opening.update_from_arg_matches_mut(&mut matches).map_err(first_line)?;
        self.answers.update_from_arg_matches_mut(&mut matches).map_err(first_line)
    }
}
