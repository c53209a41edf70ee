//! Slots, edits, hot reload, and what lasts between playthroughs.

use std::{fs, path::Path};

use dialog_core::{Fit, FitError, Game, Stored};
use dialog_vn::{
    FolderStorage, MemoryStorage, Mode, Phase, Picture, Playthrough, SaveError, SavedGame, Settings, Slot,
    Start,
};

use crate::support::*;

#[test]
fn slots_show_their_line_and_stage_and_are_not_replaced_unasked() {
    let mut play = started(":: Start\n<<bg pier>>\n@Ann One.\nTwo.");
    assert!(matches!(play.load(Slot::Number(1)), Err(SaveError::Empty)));
    play.save(Slot::Number(1)).unwrap();
    play.save(Slot::Quick).unwrap();
    assert!(!play.has_unsaved_play());
    play.move_on();
    assert!(play.has_unsaved_play() && matches!(play.save(Slot::Number(1)), Err(SaveError::Occupied)));
    let info = play.slot(Slot::Number(1)).unwrap().unwrap();
    assert_eq!((info.name.as_deref(), info.text.as_str()), (Some("Ann"), "One."));
    assert_eq!(info.stage.backgrounds[0].picture, Picture::Missing("pier".into()));
    play.save(Slot::Quick).unwrap();
    play.save_over(Slot::Number(1)).unwrap();
    assert_eq!(play.slot(Slot::Number(1)).unwrap().unwrap().text, "Two.");
    assert_eq!((play.saves().used_slots().len(), play.latest_slot()), (2, Some(Slot::Number(1))));
}

#[test]
fn it_autosaves_at_a_menu_and_on_leaving_but_not_for_a_game_that_nobody_asked_for() {
    let mut play = started(":: Start\nOne.\n-> Go\nTwo.");
    let autosaved = |play: &Playthrough| play.slot(Slot::Auto).unwrap().map(|info| info.text);
    wait(&mut play, 1.0);
    assert_eq!(autosaved(&play), None);
    play.move_on();
    wait(&mut play, 0.0);
    assert_eq!(autosaved(&play).as_deref(), Some("One."));
    play.choose(0);
    play.leave();
    play.start();
    play.saves_mut().treat_as_saved();
    play.leave();
    assert_eq!((play.phase(), autosaved(&play).as_deref()), (Phase::Title, Some("Two.")));
}

#[test]
fn read_marks_persistent_variables_and_settings_outlast_the_program_and_an_edit() {
    let storage = MemoryStorage::default();
    let open = |opening: &str| {
        let script = format!(":: Start\n{opening}<<if $won>>Again.<</if>>\nOld.\n<<set $won to true>>\nBye.");
        Playthrough::open(game_with(&script, &[("dialog.toml", "persistent = [\"won\"]")]), storage.clone())
    };
    let mut play = open("");
    play.set_settings(Settings { text_size: 99.0, voice_volume: f32::NAN, ..Settings::default() });
    play.start();
    assert_eq!(read_on(&mut play), ["Old.", "Bye."]);
    play.leave();

    let mut play = open("New.\n");
    assert_eq!(
        (
            play.profile().completion(),
            play.profile().settings().text_size,
            play.profile().settings().voice_volume
        ),
        (0.5, 1.5, 0.0)
    );
    play.start();
    assert_eq!(read_on(&mut play), ["New.", "Again.", "Old.", "Bye."]);
}

#[test]
fn a_game_brings_its_old_saves_up_to_date() {
    let saved = started(":: Start\n<<set $gold to 3>>\nOne.\nYou have $gold.").capture();
    let mut play = Playthrough::new(game(":: Start\n<<set $coins to 0>>\nOne.\nYou have $coins."));
    play.on_load(|save| save.rename_variable("gold", "coins"));
    play.restore(saved).unwrap();
    assert_eq!(read_on(&mut play), ["One.", "You have 3."]);
}

#[test]
fn only_another_declared_id_refuses_a_save() {
    let with = |config: &str| {
        let mut play = Playthrough::new(game_with(":: Start\nOne.\nTwo.", &[("dialog.toml", config)]));
        play.start();
        play
    };
    let mut other = with("id = 'b'");
    other.move_on();
    assert_eq!(other.restore(with("id = 'a'").capture()), Err(FitError::OtherGame("a".into())));
    assert_eq!(text(&other), "Two.");
    for (then, now) in
        [("", "id = 'a'"), ("id = 'a'", ""), ("title = 'A'", "title = 'B'"), ("id = 'a'", "id = 'a'")]
    {
        assert_eq!(with(now).restore(with(then).capture()), Ok(Fit::Exact), "{then} into {now}");
    }
}

#[test]
fn a_save_on_a_later_page_resumes_there_unless_the_line_has_changed() {
    let mut play = started(":: Start\naaa bbb ccc ddd");
    play.set_page_breaks(&[4, 8, 12]);
    for _ in 0..4 {
        play.advance();
    }
    assert_eq!(play.reveal().page, 8..12);
    let bytes = play.capture().to_bytes().unwrap();
    let page_after_load = |script: &str, breaks: &[usize]| {
        let mut play = Playthrough::new(game(script));
        play.restore(SavedGame::from_bytes(&bytes).unwrap()).unwrap();
        play.set_page_breaks(breaks);
        play.reveal().page
    };
    assert_eq!(page_after_load(":: Start\nNew.\naaa bbb ccc ddd", &[4, 8, 12]), 8..12);
    assert_eq!(page_after_load(":: Start\naaa bbb ccc ddd", &[4, 12]), 4..12, "in another box");
    assert_eq!(page_after_load(":: Start\naaa xxx ccc ddd", &[4, 8, 12]), 0..4);
}

#[test]
fn a_reload_keeps_the_place_or_else_the_old_draft() {
    let mut play = started(":: Start\n<<set $n += 1>><<bg pier>>\nOne.\nTwo, too.\nN is $n.");
    play.move_on();
    let draft = ":: Start\nNew.\n<<set $n += 1>><<bg pier>>\nOne.\nTwo, two.\nN is $n.";
    assert_eq!(play.reload(game_with(draft, &[("images/pier.png", "")])), Ok(Fit::Moved));
    assert_eq!(backlog(&play), ["One.", "Two, two."]);
    assert!(matches!(play.stage().backgrounds[0].picture, Picture::File(_)));
    assert_eq!((play.profile().completion(), play.backlog().can_roll_back()), (0.25, false));
    assert!(play.reload(game(":: Other\nNothing alike.")).is_err());
    assert_eq!(read_on(&mut play), ["Two, two.", "N is 1."]);
}

#[test]
fn a_reload_rewords_the_line_above_a_menu() {
    let script = |line: &str| format!(":: Start\n<<set $n to 2, $m to 3>>\n{line}\n-> Yes\n-> No");
    let mut play = started(&script("Will $n do?"));
    play.move_on();
    play.reload(game(&script("Will $n really do?"))).unwrap();
    assert_eq!((play.phase(), play.line().unwrap().text.text.as_str()), (Phase::Menu, "Will 2 really do?"));
    play.reload(game(&script("Will $m really do?"))).unwrap();
    assert_eq!(backlog(&play), ["Will 3 really do?"]);
}

#[test]
fn a_reload_mends_a_failed_script_and_leaves_the_title_alone() {
    let mut play = started(":: Start\n<<set $n to 0>>\nOne.\n<<print 1 / $n>>\nLast.");
    play.move_on();
    play.reload(game(":: Start\n<<set $n to 0>>\nOne.\n<<print 1 + $n>>\nLast.")).unwrap();
    assert_eq!(read_on(&mut play), ["1", "Last."]);
    play.leave();
    play.reload(game(":: Other\nNothing alike.")).unwrap();
    assert_eq!(play.phase(), Phase::Title);
}

fn fixture(name: &str) -> std::path::PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-1").join(name)
}

/// The files under `stored` were written by the first release. They are never to be made again.
#[test]
fn version_1_files_still_load() {
    let mut play =
        Playthrough::open(Game::open(fixture("game")).unwrap(), FolderStorage::new(fixture("stored")));
    assert!(notices(&mut play).is_empty());
    let language = Some("en".parse().unwrap());
    let settings =
        Settings { text_speed: 30.0, skip_unread: true, music_volume: 0.25, language, ..Settings::default() };
    assert_eq!((play.profile().settings(), play.profile().completion()), (&settings, 0.5));
    assert_eq!(play.load(Slot::Number(1)).unwrap(), Fit::Exact);
    assert_eq!(backlog(&play), ["Who goes there?", "Mira", "Ask", "It was Mira.", "Dust.", "More dust."]);
    assert_eq!((play.mode(), play.earlier_lines().len()), (Mode::Fullscreen, 1));
    let stage = play.stage();
    assert_eq!((&stage.backgrounds[0].picture, stage.sprites[0].x), (&Picture::Missing("hall".into()), 0.22));
    assert_eq!(read_on(&mut play), ["More dust.", "Back, with 1 key and a roll of 927."]);
    assert_eq!(options(&play), ["Leave"]);
    play.choose(0);
    assert_eq!(read_on(&mut play), ["Visit 1."]);
}

/// The files under `stored` were written at version 2 of the save format. They are never to be made again.
#[test]
fn version_2_files_still_load() {
    let fixture = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/version-2");
    // Only the owner file says whose this folder is.
    let data = tempfile::tempdir().unwrap();
    let folder = data.path().join("any-name");
    fs::create_dir(&folder).unwrap();
    for file in fs::read_dir(fixture.join("stored")).unwrap().map(Result::unwrap) {
        fs::copy(file.path(), folder.join(file.file_name())).unwrap();
    }
    let game = Game::open(fixture.join("game")).unwrap();
    let mut play = Playthrough::open(game.clone(), FolderStorage::for_game_in(data.path(), &game));
    assert!(notices(&mut play).is_empty());
    assert_eq!((play.profile().completion(), play.saves().autosaves().len()), (0.25, 2));
    for slot in [Slot::Auto, Slot::Number(1)] {
        assert_eq!(play.load(slot).unwrap(), Fit::Exact);
        let second_page = text(&play).find("wades.").unwrap();
        play.set_page_breaks(&[second_page]);
        assert_eq!(play.reveal().page.start, second_page);
        assert_eq!(read_on(&mut play)[1..], ["Back, with 1 key."]);
        assert_eq!(options(&play), ["Leave"]);
        play.choose(0);
        assert_eq!(read_on(&mut play), ["Visit 2."]);
    }
}

/// A story of up to five nodes, with a bit of everything that a save has to hold.
fn random_story(random: &mut fastrand::Rng) -> String {
    let mut script = String::from(
        ":: StoryInit\n<<set $n to 0, $who to \"\">>\n:: Aside\nAside $n.\n[[N1]] [[Out]]\n:: Out\n<<leave>>\n",
    );
    for node in 0..5 {
        script +=
            &format!(":: {}\nIn {node}.\n", if node == 0 { "Start".into() } else { format!("N{node}") });
        for _ in 0..random.usize(1..12) {
            let a = random.usize(1..5);
            let b = random.usize(1..5);
            script += &match random.usize(..17) {
                0 => format!("@p{a}(look{b}) Same words. #voice:v{b}"),
                1 => format!("<<set $n += random(1, {a}0)>>\nNow $n, $who."),
                2 => format!("<<bg b{a}>><<music m{b}>>"),
                3 => format!("<<show p{a} look{b} at 0.{b}>>"),
                4 => format!("<<hide p{a}>>"),
                5 => format!("<<scene b{a}>>"),
                6 => format!("<<mode {}>>", ["fullscreen", "fullscreen keep", "dialogue", "page 3"][a - 1]),
                7 => format!("<<wait {}>>", a % 2),
                8 => format!(
                    "-> Once {a} <<once>>\n    <<give key>>\n    <<again>>\n-> Locked <<needs has(\"key\")>>\n    <<take key>>\n-> On\nOn."
                ),
                9 => "<<input $who \"Who?\" \"Nobody\">>".into(),
                10 => "<<vary cycle>>\nFirst.\nSecond.\n<</vary>>".into(),
                11 => "<<once>>\nOnly once.\n<</once>>".into(),
                12 => "<<call \"Aside\">>".into(),
                13 => format!("<<if $n % 2 is 0>>[[Go $n->N{a}]]<</if>>"),
                14 => "<<cutscene begin>><<bg sea>><<mode page>>\nA page.\n<<cutscene end>>".into(),
                15 => format!("<<cg {}>>", ["off", "kiss"][a % 2]),
                _ => format!("Seen <<print visited(\"N{a}\")>> times."),
            };
            script.push('\n');
        }
        script += &format!("[[N{}]]\n", random.usize(1..5));
    }
    script
}

/// Plays 80 steps, calling `meddle` before each, and notes all that a player could see.
fn transcript(game: &Game, seed: u64, mut meddle: impl FnMut(&mut Playthrough)) -> Vec<String> {
    let mut play = Playthrough::new(game.clone());
    let mut random = fastrand::Rng::with_seed(seed);
    play.start_with(&Start { seed: Some(seed), ..Start::default() }).unwrap();
    let step = |_| {
        meddle(&mut play);
        // Long enough for any transition, and too short for any timer.
        if play.script_delay().is_none() {
            wait(&mut play, 9.0);
        }
        let stage = play.script_delay().is_none().then(|| play.stage());
        let text = (play.phase(), play.mode(), play.line(), play.earlier_lines(), play.menu(), play.prompt());
        let seen = format!(
            "{text:?} {stage:?} {:?} {:?} {}",
            play.script_delay(),
            backlog(&play),
            play.profile().completion()
        );
        match play.phase() {
            Phase::Menu => while !play.choose(random.usize(..play.menu().len())) {},
            Phase::Prompt => assert!(play.answer(["", "Ann"][random.usize(..2)])),
            _ => play.move_on(),
        }
        seen
    };
    (0..80).map(step).collect()
}

#[test]
fn saving_and_loading_or_rolling_back_and_forth_at_any_step_changes_nothing() {
    for seed in 0..40 {
        let script = random_story(&mut fastrand::Rng::with_seed(seed));
        let game = game(&script);
        let straight = transcript(&game, seed, |_| {});
        let reloaded = transcript(&game, seed, |play| {
            let bytes = play.capture().to_bytes().unwrap();
            *play = Playthrough::new(game.clone());
            assert_eq!(play.restore(SavedGame::from_bytes(&bytes).unwrap()), Ok(Fit::Exact));
        });
        let rolled = transcript(&game, seed, |play| {
            if play.can_save() && (play.phase() != Phase::Wait || play.script_delay().is_none()) {
                let steps = (0..seed % 7).take_while(|_| play.roll_back()).count();
                assert!((0..steps).all(|_| play.roll_forward()));
            }
        });
        for (step, straight) in straight.iter().enumerate() {
            assert_eq!(
                (straight, straight),
                (&reloaded[step], &rolled[step]),
                "seed {seed}, step {step}:\n{script}"
            );
        }
    }
}

#[test]
fn a_save_goes_on_at_another_node_with_no_way_back() {
    let mut play =
        started(":: Start\n<<set $gold to 5>>\nOne.\nTwo.\n<<wait 3>>\n:: Shop\nGold $gold.\nBye.");
    read_on(&mut play);
    let saved = play.capture();
    let at = |node: &str| Start { node: Some(node.into()), ..Start::default() };

    assert!(matches!(play.restore_with(saved.clone(), &at("Nowhere")), Err(FitError::Refused(_))));
    assert!(play.phase() == Phase::Wait && play.backlog().can_roll_back());

    assert_eq!(play.restore_with(saved, &at("Shop")), Ok(Fit::Exact));
    assert_eq!(backlog(&play), ["One.", "Two.", "Gold 5."]);
    play.move_on();
    assert!(play.roll_back() && !play.roll_back());
    assert_eq!(text(&play), "Gold 5.");
}

#[test]
fn a_persistent_value_given_with_a_load_is_seen_by_onload_and_not_stored() {
    let script = ":: StoryInit\n<<set $best to 1, $day to 1, $seen to 0>>\n:: Start\n$best, $day, $seen.";
    let storage = MemoryStorage::default();
    let first = game_with(script, &[("dialog.toml", "persistent = ['best']")]);
    let mut play = Playthrough::open(first, storage.clone());
    play.start();
    let saved = play.capture();
    play.leave();

    let script = format!("{script}\n:: Convert [onload]\n<<set $seen to $best, $day to 2>>");
    let patched = game_with(&script, &[("dialog.toml", "version = 1\npersistent = ['best']")]);
    let mut play = Playthrough::open(patched.clone(), storage.clone());
    let variables = vec![("best".into(), 7.0.into()), ("day".into(), 9.0.into())];
    play.restore_with(saved, &Start { variables, ..Start::default() }).unwrap();
    assert_eq!(text(&play), "7, 9, 7.");
    play.leave();

    let mut play = Playthrough::open(patched, storage);
    play.start();
    assert_eq!(text(&play), "1, 1, 0.");
}
