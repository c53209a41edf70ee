//! Random stories, played beside `bladeink` and beside themselves.

use std::{ops::Range, sync::Arc};

use dialog_core::{Fit, Program, Runner, Save, Stored};
use fastrand::Rng;

use crate::{
    play::{Seen, compile, step},
    writer::{self, Style},
};

const ROUTES: u64 = 3;
const MOST_MENUS: usize = 25;

/// What is seen on a route. Engines differ in which line a lone tag comes with, so the tags are apart.
#[derive(Debug, Default, PartialEq)]
struct Transcript {
    texts: Vec<String>,
    tags: Vec<String>,
    has_failed: bool,
}

/// Plays a route, and lets `after_step` meddle.
fn ours(program: &Arc<Program>, route: u64, mut after_step: impl FnMut(&mut Runner, &Seen)) -> Transcript {
    let mut runner = Runner::new(program.clone()).expect("the story starts");
    let mut random = Rng::with_seed(route);
    let mut seen = Transcript::default();
    let mut menus = 0;
    while menus < MOST_MENUS {
        let next = step(&mut runner);
        if matches!(next, Seen::Line(..) | Seen::Menu(_)) {
            after_step(&mut runner, &next);
        }
        match next {
            Seen::Line(text, tags) => {
                seen.texts.extend((!text.is_empty()).then_some(text));
                seen.tags.extend(tags);
            }
            Seen::Menu(options) => {
                seen.texts.push(format!("? {}", options.join(" / ")));
                runner.choose(random.usize(..options.len())).expect("each option can be picked");
                menus += 1;
            }
            Seen::Command(_) => {}
            Seen::End => break,
            Seen::Error(_) => return Transcript { has_failed: true, ..seen },
        }
    }
    seen
}

fn theirs(json: &str, route: u64) -> Transcript {
    let mut story = bladeink::story::Story::new(json).expect("the peer reads its own output");
    story.set_allow_external_function_fallbacks(true);
    let mut random = Rng::with_seed(route);
    let mut seen = Transcript::default();
    for _ in 0..MOST_MENUS {
        while story.can_continue() {
            let Ok(text) = story.cont() else { return Transcript { has_failed: true, ..seen } };
            seen.texts.extend(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from));
            seen.tags.extend(story.get_current_tags().expect("the peer has tags"));
        }
        let options: Vec<_> = story.get_current_choices().iter().map(|choice| choice.text.clone()).collect();
        if options.is_empty() {
            break;
        }
        seen.texts.push(format!("? {}", options.join(" / ")));
        story.choose_choice_index(random.usize(..options.len())).expect("each option can be picked");
    }
    seen
}

fn compare_with_peer(seeds: Range<u64>) {
    for seed in seeds {
        let script = writer::story(seed, Style::Plain);
        let program = Arc::new(compile(&script));
        let json = bladeink_compiler::Compiler::new().compile(&script);
        let json = json.unwrap_or_else(|error| panic!("seed {seed}: {error}\n{script}"));
        for route in 0..ROUTES {
            assert_eq!(
                ours(&program, route, |_, _| {}),
                theirs(&json, route),
                "seed {seed}, route {route}:\n{script}"
            );
        }
    }
}

fn compare_with_saves(seeds: Range<u64>) {
    for seed in seeds {
        let script = writer::story(seed, Style::Tangled);
        let program = Arc::new(compile(&script));
        // Each node of this draft has changed, and nothing that a player sees.
        let edited = Arc::new(compile(&script.replace("~ temp own =", "~ temp unused = 0\n~ temp own =")));
        for (route, draft) in [(0, &program), (1, &edited)] {
            let mut drafts = [draft, &program].into_iter().cycle();
            let reloaded = ours(&program, route, |runner, on_screen| {
                let bytes = runner.save().to_bytes().expect("the save is small");
                *runner = Runner::idle(drafts.next().expect("they go round").clone());
                let fit = runner.restore(&Save::from_bytes(&bytes).expect("it was just written"));
                assert!(
                    fit == Ok(Fit::Exact) || (fit.is_ok() && route == 1),
                    "seed {seed}: {fit:?} at {on_screen:?}\n{script}"
                );
                assert_eq!(step(runner), *on_screen, "seed {seed}, route {route}:\n{script}");
            });
            assert_eq!(reloaded, ours(&program, route, |_, _| {}), "seed {seed}, route {route}:\n{script}");
        }
    }
}

#[test]
fn stories_play_as_they_do_in_the_peer() {
    compare_with_peer(0..100);
}

#[test]
fn saving_and_loading_at_every_step_changes_nothing() {
    compare_with_saves(0..12);
}

#[test]
#[ignore = "takes minutes"]
fn saving_changes_nothing_in_many_more_stories() {
    compare_with_saves(12..300);
}
