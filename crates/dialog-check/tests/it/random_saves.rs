//! Random stories with lists, loops, widgets and storylets play the same when something comes between their steps.

use std::sync::Arc;

use dialog_core::{Event, Fit, Pack, Program, Runner, Save, Stored};
use fastrand::Rng;

use crate::{
    explore::generate::{self, Extra},
    project,
};

/// A line that an edit puts in many places, and that transcripts leave out.
const ADDED: &str = "Added.";

fn idle(program: &Arc<Program>) -> Runner {
    let mut runner = Runner::idle(program.clone());
    runner.define("lucky", |_| Ok(true.into()));
    runner.define("level", |_| Ok(2.into()));
    runner
}

/// What the next event shows: a line, or the labels of a menu.
fn next(runner: &mut Runner) -> Option<Vec<String>> {
    loop {
        match runner.next().ok()? {
            Event::Line(line) if line.to_string() == ADDED => {}
            Event::Line(line) => return Some(vec![line.to_string()]),
            Event::Menu(menu) => return Some(menu.options().map(|it| it.label.to_string()).collect()),
            Event::Input(_) => runner.answer("b").unwrap(),
            Event::Command(_) => {}
            Event::End => return None,
        }
    }
}

/// The options that can be picked now, in the order of their labels.
fn open_options(runner: &Runner) -> Vec<usize> {
    let Some(Event::Menu(menu)) = runner.current() else { return Vec::new() };
    let mut open: Vec<_> = (0..).zip(menu.options()).filter(|(_, option)| option.enabled).collect();
    open.sort_by_key(|(_, option)| option.label.to_string());
    open.into_iter().map(|(index, _)| index).collect()
}

/// An edit puts links in the order written, and play may have gathered them in another.
fn unordered(transcript: &[Vec<String>]) -> Vec<Vec<String>> {
    let mut sorted = transcript.to_vec();
    for labels in &mut sorted {
        labels.sort();
    }
    sorted
}

/// Plays with random picks. `between` is called at each line and menu, and has to leave that on screen.
fn transcript(program: &Arc<Program>, seed: u64, mut between: impl FnMut(&mut Runner)) -> Vec<Vec<String>> {
    let mut runner = idle(program);
    let mut random = Rng::with_seed(seed);
    let mut shown = Vec::new();
    if runner.initialise(seed, &mut ()).is_ok() {
        runner.start_story();
    }
    while let Some(text) = next(&mut runner).filter(|_| shown.len() < 40) {
        shown.push(text);
        between(&mut runner);
        if let Some(pick) = random.choice(open_options(&runner)) {
            runner.choose(pick).unwrap();
        }
    }
    shown
}

/// Goes on in another program, from a save.
fn reload(runner: &mut Runner, program: &Arc<Program>) -> Fit {
    let save = Save::from_bytes(&runner.save().to_bytes().unwrap()).unwrap();
    let persistent = runner.persistent_variables();
    *runner = idle(program);
    runner.set_persistent_variables(&persistent);
    let fit = runner.restore(&save).unwrap();
    runner.next().unwrap();
    fit
}

fn compare(seeds: std::ops::Range<u64>) {
    let mut steps = 0;
    for seed in seeds.clone() {
        let (config, script) = generate::story(seed, Extra::Data);
        let open = |script: &str| project(&[("dialog.toml", &config), ("a.twee", script)]);
        let program = open(&script).compile().unwrap().program().clone();
        let straight = transcript(&program, seed, |_| {});
        steps += straight.len() as u64;

        let pack = Pack::from_bytes(open(&script).pack().unwrap()).unwrap();
        let packed = pack.compiled_game().unwrap().program().clone();
        let reloaded = transcript(&program, seed, |runner| assert_eq!(reload(runner, &packed), Fit::Exact));
        assert_eq!(reloaded, straight, "story {seed}, saved\n{script}");

        let rewound = transcript(&program, seed, |runner| {
            let snapshot = runner.snapshot();
            let mut ahead = runner.clone();
            _ = ahead.choose(0);
            next(&mut ahead);
            runner.rewind(&snapshot).unwrap();
            runner.next().unwrap();
        });
        assert_eq!(rewound, straight, "story {seed}, rewound\n{script}");

        // A menu that comes again may gather links with one label in any order.
        if script.contains("<<again>>") {
            continue;
        }
        let edited = script
            .replace("\nIn ", &format!("\n{ADDED}\nIn "))
            .replace("\nA round.", &format!("\n{ADDED}\nA round."))
            .replace("\n<<if _x gt 1>>", &format!("\n{ADDED}\n<<if _x gt 1>>"))
            .replace("_i0", "_j0");
        let edited = open(&edited).compile().unwrap().program().clone();
        for at in (0..straight.len()).step_by(3) {
            let mut count = 0..;
            let patched = transcript(&program, seed, |runner| {
                if count.next() == Some(at) {
                    reload(runner, &edited);
                }
            });
            assert_eq!(
                unordered(&patched),
                unordered(&straight),
                "story {seed}, edited at step {at}\n{script}"
            );
        }
    }
    assert!(
        steps > 8 * (seeds.end - seeds.start),
        "the stories are too short to show anything: {steps} steps"
    );
}

#[test]
fn saves_packs_rollback_and_edits_change_nothing() {
    compare(0..100);
}

#[test]
#[ignore = "takes minutes; run it in a release build after changing saves"]
fn nor_do_they_in_many_more_stories() {
    compare(1000..11_000);
}
