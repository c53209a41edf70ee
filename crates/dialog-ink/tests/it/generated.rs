//! Random stories, played beside `bladeink` and beside themselves.

use std::{ops::Range, sync::Arc};

use dialog_core::{Fit, Program, Runner, Save, Stored};
use fastrand::Rng;

use crate::{
    play::{Seen, compile, loader, step},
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
fn ours(
    program: &Arc<Program>,
    route: u64,
    most_menus: usize,
    mut after_step: impl FnMut(&mut Runner, &Seen),
) -> Transcript {
    let mut runner = Runner::new(program.clone()).expect("the story starts");
    let mut random = Rng::with_seed(route);
    let mut seen = Transcript::default();
    let mut menus = 0;
    while menus < most_menus {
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
                ours(&program, route, MOST_MENUS, |_, _| {}),
                theirs(&json, route),
                "seed {seed}, route {route}:\n{script}"
            );
        }
    }
}

/// Plays a route on which each step is saved, and loaded into the next of `drafts` in turn.
fn check_reloading(drafts: &[&Arc<Program>], route: u64, most_menus: usize, about: &str) {
    let mut next_drafts = drafts.iter().cycle().skip(1);
    let reloaded = ours(drafts[0], route, most_menus, |runner, on_screen| {
        let bytes = runner.save().to_bytes().unwrap();
        *runner = Runner::idle(Arc::clone(next_drafts.next().unwrap()));
        let fit = runner.restore(&Save::from_bytes(&bytes).unwrap()).unwrap();
        assert!(fit == Fit::Exact || drafts.len() > 1, "route {route} moved at {on_screen:?}: {about}");
        assert_eq!(step(runner), *on_screen, "route {route}: {about}");
    });
    assert_eq!(reloaded, ours(drafts[0], route, most_menus, |_, _| {}), "route {route}: {about}");
}

fn compare_with_saves(seeds: Range<u64>) {
    for seed in seeds {
        let script = writer::story(seed, Style::Tangled);
        let about = format!("seed {seed}\n{script}");
        let program = Arc::new(compile(&script));
        // Each node of this draft has changed, and nothing that a player sees.
        let edited = Arc::new(compile(&script.replace("~ temp own =", "~ temp unused = 0\n~ temp own =")));
        check_reloading(&[&program], 0, MOST_MENUS, &about);
        check_reloading(&[&program, &edited], 1, MOST_MENUS, &about);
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

#[test]
#[ignore = "needs a game of your own: set INK_GAME to its path"]
fn saving_changes_nothing_on_100_routes_of_a_game() {
    let path = std::env::var("INK_GAME").unwrap();
    let game = loader().game(&path).unwrap();
    for route in 0..100 {
        check_reloading(&[game.program()], route, 1_000, &path);
    }
}
