//! `dlg completions`

use std::io::{self, Write};

use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Command, failure::Failure};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The shell that is to complete `dlg`'s commands and flags
    shell: Shell,
}

pub(crate) fn run(args: Args) -> Result<(), Failure> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Command::command(), "dlg", &mut script);
    Ok(io::stdout().write_all(&script)?)
}
