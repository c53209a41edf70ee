//! The lines that the play-tester reaches, beside those that plain random play does in the same time.

#[path = "../../../crates/dialog-check/tests/it/explore/kinds.rs"]
mod kinds;

use std::{
    collections::HashSet,
    panic::resume_unwind,
    path::PathBuf,
    sync::Arc,
    thread,
    time::{Duration, Instant},
};

use anyhow::Result;
use dialog_check::explore::Explorer;
use dialog_core::{
    Declarations, Event, Host, Loader, Program, Runner, parse_twee,
    program::{Op, OpId},
};
use dialog_ink::Ink;

use crate::measure;

/// No test uses this one.
const SEED: u64 = 1_000;
/// A random playthrough is begun anew after so many lines and menus.
const MOST_EVENTS: usize = 5_000;

pub fn run(games: &[PathBuf]) -> Result<()> {
    println!(
        "| Story | Lines | Random play reaches | The play-tester reaches | It proves out of reach | Time | Last finding at |"
    );
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    for (name, script) in kinds::games(SEED) {
        print_row(name, &Arc::new(parse_twee(script).compile(&Declarations::default())?));
    }
    for path in games {
        let game = Loader::default().with(&Ink).game(path)?;
        print_row(&path.file_name().unwrap_or_default().to_string_lossy(), game.program());
    }
    println!();
    Ok(())
}

fn print_row(name: &str, program: &Arc<Program>) {
    let began = Instant::now();
    let mut found = (0, 0);
    let mut last_finding = Duration::ZERO;
    let report = Explorer::new(program.clone()).run_with(|progress| {
        if (progress.reached, progress.undecided) != found {
            found = (progress.reached, progress.undecided);
            last_finding = began.elapsed();
        }
    });
    let time = began.elapsed();
    let proven = report.unreached.iter().filter(|it| it.is_proven && !it.is_option).count();
    let at_random = lines_at_random(program, time);
    let time = measure::time(time.as_secs_f64());
    let last_finding = measure::time(last_finding.as_secs_f64());
    let lines = report.lines;
    println!(
        "| {name} | {} | {at_random} | {} | {proven} | {time} | {last_finding} |",
        lines.total, lines.reached
    );
}

/// How many lines random play reaches on two threads, counted as the play-tester counts them.
fn lines_at_random(program: &Arc<Program>, time: Duration) -> usize {
    let deadline = Instant::now() + time;
    let (one, other) = thread::scope(|scope| {
        let other = scope.spawn(|| play_at_random(program, 1, deadline));
        (play_at_random(program, 2, deadline), other.join())
    });
    let other = other.unwrap_or_else(|panic| resume_unwind(panic));
    let is_shown = |op: OpId| one.is_shown[op.index()] || other.is_shown[op.index()];
    let has_run = |op: OpId| one.has_run[op.index()] || other.has_run[op.index()];
    let key = |op| (program.node_of(op), program.text_of(op).map(|text| program.key(text)));
    // A function's line counts too if it is only ever shown inside another.
    let is_quoted = |&op: &OpId| matches!(program.op(op), Op::Quote { .. }) && has_run(op);
    let quoted: HashSet<_> = program.op_ids().filter(is_quoted).map(key).collect();
    let lines = program.op_ids().filter(|&op| program.op(op).is_line());
    lines.filter(|&op| is_shown(op) || quoted.contains(&key(op))).count()
}

/// By op.
struct Reached {
    is_shown: Vec<bool>,
    has_run: Vec<bool>,
}

impl Host for Reached {
    fn trace(&mut self, op: OpId) {
        self.has_run[op.index()] = true;
    }
}

fn play_at_random(program: &Arc<Program>, seed: u64, deadline: Instant) -> Reached {
    let mut random = fastrand::Rng::with_seed(seed);
    let nothing = vec![false; program.ops().len()];
    let mut reached = Reached { is_shown: nothing.clone(), has_run: nothing };
    let mut runner = Runner::idle(program.clone());
    while Instant::now() < deadline && runner.initialise(random.u64(..), &mut reached).is_ok() {
        runner.start_story();
        for _ in 0..MOST_EVENTS {
            match runner.next_with(&mut reached) {
                Ok(Event::Line(line)) => {
                    for op in line.ops() {
                        reached.is_shown[op.index()] = true;
                    }
                }
                Ok(Event::Menu(menu)) => {
                    let open: Vec<_> =
                        (0..).zip(menu.options()).filter(|(_, it)| it.enabled).map(|it| it.0).collect();
                    runner.choose(open[random.usize(..open.len())]).ok();
                }
                Ok(Event::Command(_)) => {}
                Ok(Event::Input(_) | Event::End) | Err(_) => break,
            }
        }
    }
    reached
}
