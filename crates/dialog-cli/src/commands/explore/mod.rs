//! `dlg explore`

mod json;
mod progress;
mod replays;
mod text;

use std::{path::PathBuf, time::Duration};

use dialog_check::explore::Explorer;

use self::{progress::Meter, replays::Replays};
use crate::{failure::Failure, output, target::Target};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    target: Target,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Begin at this node
    #[arg(long, value_name = "NODE", allow_hyphen_values = true)]
    start: Option<String>,
    /// Stop after about this long
    #[arg(long, value_name = "SECONDS", default_value_t = Explorer::TIME.as_secs_f64(), value_parser = positive)]
    time: f64,
    /// Keep the process under this much memory
    #[arg(long, value_name = "MIB", default_value_t = (Explorer::MEMORY >> 20) as f64, value_parser = positive)]
    memory: f64,
    /// Where to write the routes that are too long for a command line [default: a new temporary folder]
    #[arg(long, value_name = "FOLDER")]
    routes: Option<PathBuf>,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number| *number > 0.0).ok_or("it has to be a number above 0")
}

pub(crate) fn run(args: &Args) -> Result<(), Failure> {
    let game = args.target.options.loader().game(&args.target.path)?;
    let program = game.program();
    let held = memory_stats::memory_stats().map_or(0, |usage| usage.physical_mem);
    let mut explorer = Explorer::new(program.clone())
        .time(Duration::try_from_secs_f64(args.time).unwrap_or(Duration::MAX))
        .memory(((args.memory * f64::from(1 << 20)) as usize).saturating_sub(held));
    if let Some(node) = &args.start {
        explorer = explorer.start(super::play::find_node(program, node)?);
    }
    let mut meter = Meter::new();
    let report = explorer.run_with(|progress| meter.show(progress));
    meter.finish();

    let replays = Replays::new(args, &report)?;
    let printed = if args.json {
        output::json(&json::Findings::new(program, &report, &replays))
    } else {
        output::diagnostics(&text::diagnostics(program, &report, &replays));
        text::print_summary(args, &report, &replays)
    };
    // A closed pipe must not hide a fault from the exit status.
    if report.has_faults() {
        return Err(Failure::Files(text::verdict(&report)));
    }
    Ok(printed?)
}
