//! The `PATH` and `--format` arguments that most commands share.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dialog_core::{Format, Project};

use crate::failure::Failure;

#[derive(clap::Args)]
pub(crate) struct Target {
    /// A script, a project's folder or a pack
    pub path: PathBuf,
    #[command(flatten)]
    pub options: ReadOptions,
}

#[derive(clap::Args, Clone, Copy)]
pub(crate) struct ReadOptions {
    /// The script's format, where its extension does not say
    #[arg(long, value_parser = PossibleValuesParser::new(Format::ALL.map(Format::name)).try_map(|it| it.parse::<Format>()))]
    pub format: Option<Format>,
}

impl Target {
    /// The scripts, parsed. Faults inside them are not yet reported.
    pub(crate) fn project(&self) -> Result<Project, Failure> {
        Ok(Project::open(&self.path, self.options.format)?)
    }
}
