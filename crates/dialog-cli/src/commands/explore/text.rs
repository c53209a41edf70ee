//! The findings as a writer reads them.

use std::io::{self, BufWriter, Write};

use dialog_check::explore::{Coverage, Gap, Report, Unreached};
use dialog_core::{Diagnostic, Diagnostics, Program, diagnostic::Severity, printable};

use super::{Args, replays::Replays};
use crate::output::counted;

/// How many reasons for an incomplete run are listed.
const GAPS_SHOWN: usize = 8;

pub(super) fn diagnostics(program: &Program, report: &Report, replays: &Replays) -> Diagnostics {
    let with_replay = |mut diagnostic: Diagnostic, route| {
        let advice = diagnostic.help.take().unwrap_or_default();
        diagnostic.help(format!("{advice}; to get here, run\n{}", replays.command_line(route)))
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

pub(super) fn print_summary(args: &Args, report: &Report, replays: &Replays) -> io::Result<()> {
    let mut out = BufWriter::new(io::stdout().lock());
    let mut print = |line: String| writeln!(out, "{}", printable(&line));
    for in_one_node in report.endings.chunk_by(|one, other| one.node == other.node) {
        for ending in in_one_node {
            let line =
                if in_one_node.len() > 1 { format!(", line {}", ending.place.line) } else { String::new() };
            print(format!("Ending: {}{line}\n  {}", ending.node, replays.command_line(&ending.route)))?;
        }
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
        let playthroughs = counted(report.playthroughs, "playthrough");
        print(format!(
            "Some routes were not played, so there may be more to find than in these {states} and {playthroughs}:"
        ))?;
    }
    let has_undecided = report.unreached.iter().any(|it| !it.is_proven);
    for gap in report.gaps.iter().take(GAPS_SHOWN) {
        print(match gap {
            Gap::Time => format!("  {gap}; allow more with `--time {}`", args.time * 5.0),
            Gap::Memory => format!("  {gap}; allow more with `--memory {}`", args.memory * 4.0),
            Gap::TooMany if has_undecided => {
                format!("  {gap}; look for longer with `--time {}`", args.time * 5.0)
            }
            _ => format!("  {gap}"),
        })?;
    }
    if report.gaps.len() > GAPS_SHOWN {
        print(format!("  … and {} more, which `--json` lists", report.gaps.len() - GAPS_SHOWN))?;
    }
    out.flush()
}

pub(super) fn verdict(report: &Report) -> String {
    let proven =
        |is_option| report.unreached.iter().filter(|it| it.is_proven && it.is_option == is_option).count();
    let counts = [
        (report.errors.len(), "run-time error"),
        (report.traps.len(), "trap"),
        (proven(false), "unreachable line"),
        (proven(true), "unreachable option"),
    ];
    let mut found: Vec<_> = counts
        .into_iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, noun)| counted(count, noun))
        .collect();
    if report.endings.is_empty() {
        found.push("no ending".into());
    }
    format!("found {}", found.join(", "))
}
