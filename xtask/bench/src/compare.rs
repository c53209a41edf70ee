//! Runs every engine on the same stories, and prints the table.

use std::{
    path::Path,
    process::{Command, Stdio},
    time::Duration,
};

use anyhow::{Result, ensure};
use wait_timeout::ChildExt;

use crate::{
    engines::{Engine, Figures},
    measure,
    story::{self, Shape},
};

/// A job that takes longer is stopped, and its cells stay empty.
const PATIENCE: Duration = Duration::from_secs(120);

/// A row of a table: its title, our figure, the peers' figure, and the target ratio to the best of those.
pub type Row = (&'static str, &'static str, &'static str, u32);

pub const YARN_ROWS: &[Row] = &[("Compile", "compile", "compile", 50), ("Play", "play", "play", 100)];

pub const ROWS: &[Row] = &[
    ("Compile", "compile", "compile", 10),
    ("Memory to compile", "memory", "memory", 5),
    ("Compiled file to first line", "load", "load", 3),
    ("Play", "play", "play", 20),
    ("Play, with backlog, read marks and rollback", "playthrough", "play", 10),
    ("Save", "save", "save", 10),
    ("Restore", "restore", "restore", 10),
    ("Snapshot", "snapshot", "snapshot", 2),
];

/// The first of the `engines` is ours.
pub fn run(engines: &[Engine], rows: &[Row], sizes: &[usize]) -> Result<()> {
    let names: Vec<_> = engines.iter().map(|engine| engine.name).collect();
    println!(
        "| Story | Work | {} | Lead | Target |\n|{}",
        names.join(" | "),
        " --- |".repeat(names.len() + 4)
    );
    for shape in Shape::ALL {
        // An engine that needs minutes for one size is not asked for the next.
        let mut compile_rates = vec![0.0; names.len()];
        for &lines in sizes {
            let mut all = Vec::new();
            for (engine, rate) in engines.iter().zip(&mut compile_rates) {
                let figures = if *rate * lines as f64 > PATIENCE.as_secs_f64() / 10.0 {
                    Figures::new()
                } else {
                    measure(engine, shape, lines)?
                };
                *rate = figures.get("compile").map_or(f64::MAX, |seconds| seconds / lines as f64);
                all.push(figures);
            }
            let mut transcripts = all.iter().filter_map(|figures| figures.get("transcript"));
            let ours = transcripts.next();
            ensure!(
                transcripts.all(|theirs| Some(theirs) == ours),
                "the transcripts of {} differ",
                shape.name()
            );
            print_rows(rows, &format!("{}, {lines}", shape.name()), lines, &all);
        }
    }
    println!();
    Ok(())
}

fn measure(engine: &Engine, shape: Shape, lines: usize) -> Result<Figures> {
    let folder = tempfile::tempdir()?;
    story::write(folder.path(), engine.syntax, shape, lines)?;
    let Some(mut figures) = job(engine, "compile", folder.path())? else { return Ok(Figures::new()) };
    figures.extend(job(engine, "play", folder.path())?.into_iter().flatten());
    Ok(figures)
}

fn job(engine: &Engine, job: &str, folder: &Path) -> Result<Option<Figures>> {
    let mut command = Command::new(std::env::current_exe()?);
    let mut child = command.args(["--job", engine.name, job]).arg(folder).stdout(Stdio::piped()).spawn()?;
    if child.wait_timeout(PATIENCE)?.is_none() {
        child.kill()?;
        child.wait()?;
        return Ok(None);
    }
    let output = child.wait_with_output()?;
    ensure!(output.status.success(), "{} failed to {job}", engine.name);
    Ok(Some(serde_json::from_slice(&output.stdout)?))
}

fn print_rows(rows: &[Row], story: &str, lines: usize, all: &[Figures]) {
    for (index, &(title, ours, theirs, target)) in rows.iter().enumerate() {
        let show = |figure: Option<f64>| match (figure, theirs) {
            (None, _) => "–".into(),
            (Some(bytes), "memory") => measure::memory(bytes),
            (Some(seconds), "play") => format!("{}M lines/s", measure::figure(lines as f64 / seconds / 1e6)),
            (Some(seconds), _) => measure::time(seconds),
        };
        let ours = all[0].get(ours).copied();
        let peers: Vec<_> = all[1..].iter().map(|figures| figures.get(theirs).copied()).collect();
        let lead = peers.iter().flatten().copied().reduce(f64::min).zip(ours).map(|(best, ours)| best / ours);
        let cells: Vec<_> = [ours].into_iter().chain(peers).map(show).collect();
        let lead = lead.map_or("–".into(), |lead| format!("{}x", measure::figure(lead)));
        println!(
            "| {} | {title} | {} | {lead} | {target}x |",
            if index == 0 { story } else { "" },
            cells.join(" | ")
        );
    }
}
