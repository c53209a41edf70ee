//! `dlg graph`

use std::io::{self, Write};

use dialog_check::Graph;

use crate::{failure::Failure, output, target::Target};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
    /// The form of the drawing
    #[arg(long = "as", value_enum, default_value_t = Form::Svg)]
    form: Form,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    Svg,
    Dot,
    Mermaid,
}

/// A story with errors is drawn as far as it could be read, since the drawing helps to mend it.
pub(crate) fn run(args: Args) -> Result<(), Failure> {
    let project = args.target.project()?;
    let graph = Graph::with_declarations(&project.story.value, &project.declarations);
    let drawing = match args.form {
        Form::Svg => graph.svg(),
        Form::Dot => graph.dot(),
        Form::Mermaid => graph.mermaid(),
    };
    io::stdout().write_all(drawing.as_bytes())?;
    project.compile()?;
    output::diagnostics(&project.story.diagnostics);
    Ok(())
}
