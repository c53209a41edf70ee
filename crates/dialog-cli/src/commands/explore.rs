//! `dlg explore`

use std::{
    io::{self, BufWriter, Write},
    time::Duration,
};

use dialog_check::explore::{Coverage, Explorer, Gap, Report, Route, Unreached};
use dialog_core::{Diagnostic, Diagnostics, Program, diagnostic::Severity, printable, program::Place};
use indicatif::ProgressBar;
use serde::Serialize;
use serde_json::{Value, json};

use crate::{
    failure::Failure,
    output::{self, counted},
    target::Target,
};

/// How many reasons for an incomplete run are listed.
const GAPS_SHOWN: usize = 8;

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
    /// Stop before the states take more than about this much memory
    #[arg(long, value_name = "MIB", default_value_t = (Explorer::MEMORY >> 20) as f64, value_parser = positive)]
    memory: f64,
}

fn positive(text: &str) -> Result<f64, &'static str> {
    text.trim().parse().ok().filter(|number| *number > 0.0).ok_or("it has to be a number above 0")
}

pub(crate) fn run(args: &Args) -> Result<(), Failure> {
    let game = args.target.options.loader().game(&args.target.path)?;
    let program = game.program();
    let mut explorer = Explorer::new(program.clone())
        .time(Duration::try_from_secs_f64(args.time).unwrap_or(Duration::MAX))
        .memory((args.memory * f64::from(1 << 20)) as usize);
    if let Some(node) = &args.start {
        explorer = explorer.start(super::play::find_node(program, node)?);
    }
    let report = explore(&explorer);

    if !args.json {
        output::diagnostics(&diagnostics(args, program, &report));
    }
    let printed =
        if args.json { output::json(&Findings::new(program, &report)) } else { print_summary(args, &report) };
    // A closed pipe must not hide a fault from the exit status.
    if report.has_faults() {
        return Err(Failure::Files(verdict(&report)));
    }
    Ok(printed?)
}

fn explore(explorer: &Explorer) -> Report {
    let spinner = ProgressBar::new_spinner();
    let report = explorer.run_with(|progress| {
        if spinner.elapsed() > Duration::from_millis(300) {
            let doing = if progress.is_proving { "Proving what is out of reach" } else { "Playing" };
            let states = counted(progress.states, "state");
            let reached = progress.reached;
            spinner.set_message(format!("{doing}: {states}, {reached} lines and options reached"));
        }
    });
    spinner.finish_and_clear();
    report
}

fn diagnostics(args: &Args, program: &Program, report: &Report) -> Diagnostics {
    let with_replay = |mut diagnostic: Diagnostic, route| {
        let advice = diagnostic.help.take().unwrap_or_default();
        diagnostic.help(format!("{advice}; to get here, run\n{}", command_line(args, route)))
    };
    let mut all = Diagnostics::default();
    all.extend(report.errors.iter().map(|it| with_replay(it.error.diagnostic(), &it.route)));
    all.extend(report.traps.iter().map(|trap| {
        let message =
            format!("play can get stuck in `{}`: no ending can be reached from here", trap.place.node);
        let advice = "give the player a way out, or end the story here";
        with_replay(trap.place.error("trap", message).help(advice), &trap.route)
    }));
    let is_run = |a: &Unreached, b: &Unreached| {
        let mut between = std::iter::successors(Some(a.op.next()), |op| Some(op.next()));
        a.is_proven == b.is_proven
            && program.node_of(a.op) == program.node_of(b.op)
            && between.find(|&op| op == b.op || program.text_of(op).is_some()) == Some(b.op)
    };
    all.extend(report.unreached.chunk_by(is_run).filter_map(|run| unreached(program, run)));
    all
}

/// One finding for lines and options that follow one another.
fn unreached(program: &Program, run: &[Unreached]) -> Option<Diagnostic> {
    let first = run.iter().min_by_key(|it| program.place(it.op).line)?;
    let place = program.place(first.op);
    let last = run.iter().map(|it| program.place(it.op).line).max()?;
    let (what, verb, past_verb) = if last > place.line {
        (format!("lines {} to {last} of `{}`", place.line, place.node), "reach", "reached")
    } else if first.is_option {
        ("this option".into(), "pick", "picked")
    } else {
        ("this line".into(), "reach", "reached")
    };
    if first.is_proven {
        let advice = "look at the jumps and conditions on the way here, or remove what is not needed; \
                      if the game sets a variable in them, list it under `[variables]` in dialog.toml";
        return Some(place.error("unreached", format!("no play can {verb} {what}")).help(advice));
    }
    let message = format!("no play that was tried {past_verb} {what}, but another may");
    Some(Diagnostic { severity: Severity::Warning, ..place.error("undecided", message) })
}

/// The replay of a route, quoted for the user's shell.
fn command_line(args: &Args, route: &Route) -> String {
    let path = args.target.path.to_string_lossy();
    let path = if path.starts_with('-') { format!("./{path}") } else { path.into() };
    let format =
        args.target.options.format.iter().flat_map(|format| ["--format".into(), format.name().into()]);
    let words = [path].into_iter().chain(format).chain(route.arguments());
    words.fold("dlg play".into(), |line, word| line + " " + &shell_escape::escape(word.into()))
}

fn print_summary(args: &Args, report: &Report) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut print = |line: String| writeln!(out, "{}", printable(&line));
    for ending in &report.endings {
        print(format!("Ending: {}\n  {}", ending.node, command_line(args, &ending.route)))?;
    }
    let share =
        |coverage: Coverage, noun| format!("{} of {}", coverage.reached, counted(coverage.total, noun));
    let lines = share(report.lines, "line");
    let options = share(report.options, "option");
    let nodes = share(report.nodes, "node");
    let endings = counted(report.endings.len(), "ending");
    let blank_line = if report.endings.is_empty() { "" } else { "\n" };
    print(format!("{blank_line}Reached {endings}, {lines}, {options} and {nodes}."))?;
    let states = counted(report.states, "state");
    if report.is_complete() {
        print(format!("Every route was played, through {states}."))?;
    } else {
        print(format!("Some routes were not played, so there may be more to find than in these {states}:"))?;
    }
    for gap in report.gaps.iter().take(GAPS_SHOWN) {
        print(match gap {
            Gap::Time => format!("  {gap}; allow more with `--time {}`", args.time * 5.0),
            Gap::Memory => format!("  {gap}; allow more with `--memory {}`", args.memory * 4.0),
            _ => format!("  {gap}"),
        })?;
    }
    if report.gaps.len() > GAPS_SHOWN {
        print(format!("  … and {} more, which `--json` lists", report.gaps.len() - GAPS_SHOWN))?;
    }
    out.flush()
}

fn verdict(report: &Report) -> String {
    let proven =
        |is_option| report.unreached.iter().filter(|it| it.is_proven && it.is_option == is_option).count();
    let counts = [
        (report.errors.len(), "run-time error"),
        (report.traps.len(), "trap"),
        (proven(false), "unreachable line"),
        (proven(true), "unreachable option"),
    ];
    let found: Vec<_> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    format!("found {}", found.join(", "))
}

#[derive(Serialize)]
struct Findings {
    complete: bool,
    states: usize,
    endings: Vec<Finding>,
    unreached: Vec<Finding>,
    errors: Vec<Finding>,
    traps: Vec<Finding>,
    coverage: Value,
    gaps: Vec<String>,
}

/// Each kind of finding has the fields that make sense for it.
#[derive(Default, Serialize)]
struct Finding {
    #[serde(skip_serializing_if = "Option::is_none")]
    message: Option<String>,
    node: String,
    #[serde(flatten)]
    place: Option<Written>,
    #[serde(flatten)]
    verdict: Option<Verdict>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Written {
    file: String,
    line: usize,
}

#[derive(Serialize)]
struct Verdict {
    proven: bool,
    kind: &'static str,
    text: String,
}

impl Findings {
    fn new(program: &Program, report: &Report) -> Self {
        let at = |place: &Place, route: Option<&Route>| Finding {
            node: place.node.to_string(),
            place: Some(Written { file: place.file.to_string(), line: place.line }),
            replay: route.map(Route::arguments),
            ..Finding::default()
        };
        let endings = report.endings.iter().map(|it| Finding {
            node: it.node.clone(),
            replay: Some(it.route.arguments()),
            ..Finding::default()
        });
        let unreached = report.unreached.iter().map(|it| {
            let text = program.text_of(it.op).map_or("", |text| program.key(text)).into();
            let verdict =
                Verdict { proven: it.is_proven, kind: if it.is_option { "option" } else { "line" }, text };
            Finding { verdict: Some(verdict), ..at(&program.place(it.op), None) }
        });
        let errors = report.errors.iter().map(|it| Finding {
            message: Some(it.error.fault.to_string()),
            ..at(&it.error.place, Some(&it.route))
        });
        Self {
            complete: report.is_complete(),
            states: report.states,
            endings: endings.collect(),
            unreached: unreached.collect(),
            errors: errors.collect(),
            traps: report.traps.iter().map(|it| at(&it.place, Some(&it.route))).collect(),
            coverage: json!({ "lines": report.lines, "options": report.options, "nodes": report.nodes }),
            gaps: report.gaps.iter().map(ToString::to_string).collect(),
        }
    }
}
