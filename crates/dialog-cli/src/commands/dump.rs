//! `dlg dump`

use dialog_core::{Format, Project, Source, ezlang::parse_ezlang, parse_cutscene};

use crate::{failure::Failure, output, target::Target};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
}

/// What could be parsed is printed even when some of it could not.
pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let Project { story, scripts, .. } = args.target.project()?;
    let is_target =
        |(source, _): &&(Source, Format)| args.target.path.file_stem().is_some_and(|it| it == source.stem());
    match scripts.iter().find(is_target).filter(|_| args.target.path.is_file()) {
        Some((source, Format::Ezlang)) => output::json(&parse_ezlang(source).value)?,
        Some((source, Format::Cutscene)) => output::json(&parse_cutscene(source).value)?,
        _ => output::json(&story.value)?,
    }
    if story.diagnostics.has_errors() {
        return Err(story.diagnostics.into());
    }
    output::diagnostics(&story.diagnostics);
    Ok(())
}
