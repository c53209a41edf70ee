//! `dlg dump`

use crate::{failure::Failure, output, target::Target};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
}

/// What could be parsed is printed even when some of it could not.
pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let story = args.target.project()?.story;
    output::json(&story.value)?;
    if story.diagnostics.has_errors() {
        return Err(story.diagnostics.into());
    }
    output::diagnostics(&story.diagnostics);
    Ok(())
}
