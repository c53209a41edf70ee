//! Random scripts, played beside the `yarnspinner` crate, beside themselves, and beside the play-tester.

use std::{collections::HashSet, ops::Range, sync::Arc, time::Duration};

use dialog_check::explore::Explorer;
use dialog_core::{Event, Fit, Program, Runner, Save, Stored};
use fastrand::Rng;
use yarnspinner::{
    compiler::{Compilation, Compiler, File},
    runtime::{Dialogue, DialogueEvent, Language, MemoryVariableStorage, StringTableTextProvider},
};

use crate::{
    play::{compile, step},
    writer::{self, Version},
};

const ROUTES: u64 = 3;

/// Plays a route, and lets `after_step` meddle at each line and menu.
fn ours(program: &Arc<Program>, route: u64, mut after_step: impl FnMut(&mut Runner, &str)) -> Vec<String> {
    let mut runner = Runner::idle(program.clone());
    runner.initialise(route, &mut ()).unwrap();
    runner.start_story();
    let mut random = Rng::with_seed(route);
    let mut seen = Vec::new();
    while let Some(event) = step(&mut runner) {
        assert!(!event.starts_with("error"), "{event}");
        if !event.starts_with('!') {
            after_step(&mut runner, &event);
        }
        if let Some(Event::Menu(menu)) = runner.current() {
            let open: Vec<_> =
                (0..).zip(menu.options()).filter(|(_, it)| it.enabled).map(|(index, _)| index).collect();
            runner.choose(open[random.usize(..open.len())]).unwrap();
        }
        seen.push(event);
    }
    seen
}

fn theirs(compiled: &Compilation, route: u64) -> Vec<String> {
    let mut texts = StringTableTextProvider::new();
    texts
        .extend_base_language(compiled.string_table.iter().map(|(id, info)| (id.clone(), info.text.clone())));
    let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(texts));
    dialogue.set_language_code(Language::new("en"));
    dialogue.add_program(compiled.program.clone().unwrap()).set_node("Start").unwrap();
    let mut random = Rng::with_seed(route);
    let mut seen = Vec::new();
    loop {
        for event in dialogue.continue_().unwrap() {
            match event {
                DialogueEvent::Line(line) => seen.push(line.text),
                DialogueEvent::Command(command) => {
                    let args: Vec<_> = command.parameters.iter().map(ToString::to_string).collect();
                    seen.push(format!("! {} {}", command.name, args.join("|")));
                }
                DialogueEvent::Options(options) => {
                    let labels = options.iter().map(|it| {
                        if it.is_available { it.line.text.clone() } else { format!("({})", it.line.text) }
                    });
                    seen.push(format!("? {}", labels.collect::<Vec<_>>().join(" / ")));
                    let open: Vec<_> = options.iter().filter(|option| option.is_available).collect();
                    dialogue.set_selected_option(open[random.usize(..open.len())].id).unwrap();
                }
                DialogueEvent::DialogueComplete => return seen,
                _ => {}
            }
        }
    }
}

fn compare_with_peer(seeds: Range<u64>) {
    for seed in seeds {
        let script = writer::story(seed, Version::Two);
        let program = compile(&[("a.yarn", &script)]);
        let compiled =
            Compiler::new().add_file(File { file_name: "a.yarn".into(), source: script.clone() }).compile();
        let compiled = compiled.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{script}"));
        for route in 0..ROUTES {
            assert_eq!(
                ours(&program, route, |_, _| {}),
                theirs(&compiled, route),
                "seed {seed}, route {route}:\n{script}"
            );
        }
    }
}

/// Plays a route on which each step is saved, and loaded into the next of `drafts` in turn.
fn check_reloading(drafts: &[&Arc<Program>], route: u64, about: &str) {
    let mut next_drafts = drafts.iter().cycle().skip(1);
    let reloaded = ours(drafts[0], route, |runner, on_screen| {
        let bytes = runner.save().to_bytes().unwrap();
        *runner = Runner::idle(Arc::clone(next_drafts.next().unwrap()));
        let fit = runner.restore(&Save::from_bytes(&bytes).unwrap()).unwrap();
        assert!(fit == Fit::Exact || drafts.len() > 1, "route {route} moved at {on_screen}: {about}");
        assert_eq!(step(runner).as_deref(), Some(on_screen), "route {route}: {about}");
    });
    assert_eq!(reloaded, ours(drafts[0], route, |_, _| {}), "route {route}: {about}");
}

fn compare_with_saves(seeds: Range<u64>) {
    for seed in seeds {
        let script = writer::story(seed, Version::Three);
        let about = format!("seed {seed}\n{script}");
        let program = compile(&[("a.yarn", &script)]);
        // Each node of this draft has changed, and nothing that a player sees.
        let edited = compile(&[("a.yarn", &script.replace("// Edits go here.", "<<set $unused = 1>>"))]);
        check_reloading(&[&program], 0, &about);
        check_reloading(&[&program, &edited], 1, &about);
    }
}

fn compare_with_explorer(seeds: Range<u64>) {
    let mut proofs = 0;
    for seed in seeds {
        let script = writer::story(seed, Version::Three);
        let program = compile(&[("a.yarn", &script)]);
        let mut shown = HashSet::new();
        for route in 0..30 {
            ours(&program, route, |runner, _| match runner.current() {
                Some(Event::Line(line)) => shown.extend(line.op()),
                Some(Event::Menu(menu)) => {
                    shown.extend(menu.options().filter(|it| it.enabled).filter_map(|it| it.label.op()))
                }
                _ => {}
            });
        }
        let report = Explorer::new(program.clone()).effort(0, 0).time(Duration::MAX).run();
        for unreached in report.unreached.iter().filter(|it| it.is_proven) {
            assert!(
                !shown.contains(&unreached.op),
                "seed {seed}, {}:\n{script}",
                program.place(unreached.op)
            );
            proofs += 1;
        }
    }
    assert!(proofs > 0);
}

#[test]
fn scripts_play_as_they_do_in_the_peer() {
    compare_with_peer(0..25);
}

#[test]
fn saving_and_loading_at_every_step_changes_nothing() {
    compare_with_saves(0..20);
}

#[test]
fn no_play_reaches_what_the_play_tester_proves_unreachable() {
    compare_with_explorer(0..2);
}

#[test]
#[ignore = "takes minutes"]
fn all_that_holds_for_many_more_scripts() {
    compare_with_peer(25..600);
    compare_with_saves(20..400);
    compare_with_explorer(2..200);
}
