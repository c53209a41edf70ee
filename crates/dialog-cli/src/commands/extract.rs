//! `dlg extract`

use dialog_core::extract_dialogue_catalog;

use crate::{failure::Failure, output, target::Target};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
    /// The form of the catalog
    #[arg(long = "as", value_enum, default_value_t = Form::Json)]
    form: Form,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Json,
}

pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let project = args.target.project()?;
    let story = project.story.into_result()?;
    match args.form {
        Form::Json => Ok(output::json(&extract_dialogue_catalog(&story, project.declarations.language))?),
    }
}
