//! The game, played from start to end.

#![expect(clippy::unwrap_used, reason = "the tests' helpers fail as tests do")]

use std::{fs::File, process::Command};

use dialog_check::explore::Explorer;
use dialog_core::Stored;
use dialog_rpg::{
    read_maps,
    world::{Atlas, WorldSave},
};
use text_rpg::{Game, content};

const WALKTHROUGH: &str = include_str!("../walkthrough.txt");

/// The walkthrough without its detour through a save file.
fn commands() -> Vec<&'static str> {
    let lines: Vec<_> = WALKTHROUGH.lines().collect();
    let place = |word| lines.iter().position(|line| line.starts_with(word)).unwrap();
    [&["look"], &lines[..place("save")], &lines[place("load") + 1..]].concat()
}

fn game(files: &[(&str, &str)]) -> Game {
    Game::new(content::compile(files).unwrap()).unwrap()
}

/// Saves after each command of the walkthrough, and plays the rest in a game made of `files`, which has to show
/// what `expected` makes of the straight run's text.
fn resume_everywhere(files: &[(&str, &str)], expected: impl Fn(&str) -> String) {
    let (commands, mut straight) = (commands(), game(&content::FILES));
    let steps: Vec<_> =
        commands.iter().map(|it| (straight.command(it), straight.save().to_bytes().unwrap())).collect();
    assert!(straight.is_over());
    let atlas = content::compile(files).unwrap();
    for (done, (_, save)) in steps.iter().enumerate() {
        let mut resumed = Game::new(atlas.clone()).unwrap();
        resumed.load(&WorldSave::from_bytes(save).unwrap()).unwrap();
        for (command, (seen, _)) in commands.iter().zip(&steps).skip(done + 1) {
            assert_eq!(resumed.command(command), expected(seen), "`{command}`, saved after step {done}");
        }
    }
}

#[test]
fn the_walkthrough_reaches_the_end() {
    let folder = tempfile::tempdir().unwrap();
    let input = File::open(concat!(env!("CARGO_MANIFEST_DIR"), "/walkthrough.txt")).unwrap();
    let output =
        Command::new(env!("CARGO_BIN_EXE_text-rpg")).current_dir(&folder).stdin(input).output().unwrap();
    let seen = String::from_utf8(output.stdout).unwrap();
    assert!(output.status.success() && seen.trim_end().ends_with("THE END"), "{seen}");
    assert!(
        seen.contains("Loaded walkthrough.sav.")
            && seen.contains("with his mouth full")
            && !seen.contains("error")
    );
}

#[test]
fn a_save_at_any_step_leads_to_the_same_end() {
    resume_everywhere(&content::FILES, str::to_owned);
}

#[test]
fn a_save_at_any_step_outlives_an_edit() {
    let reword =
        |text: &str| text.replace("Offer him the pie", "Hold up the pie").replace("any sense", "a boat");
    let edit = |text: &str| {
        let text =
            reword(text).replace(":: Halt\n", ":: Halt\n<<set $stopped++>>\n").replace("Errand", "Mission");
        text.replacen(
            "[[events]]",
            "[[events]]\nname = 'gull'\nat = [9, 6]\npages = [{ route = ['pause'] }]\n[[events]]",
            1,
        )
    };
    let edited = content::FILES.map(|(path, text)| (path, edit(text)));
    resume_everywhere(&edited.each_ref().map(|(path, text)| (*path, text.as_str())), reword);
}

#[test]
fn without_the_key_the_door_stays_locked_and_the_guard_is_not_fooled() {
    let mut game = game(&content::FILES);
    let seen: String =
        ["look", "e 12", "e 8", "use", "wait", "1", "dance", "2"].map(|it| game.command(it)).concat();
    for expected in
        ["The tower door is locked.", "Offer him the pie (you can't)", "greyed out", "back to the gate"]
    {
        assert!(seen.contains(expected), "{seen}");
    }
}

#[test]
fn the_play_tester_reaches_every_line_and_finds_no_fault() {
    let project = content::project(&content::FILES).unwrap();
    let maps = read_maps(&*project.files).unwrap();
    let tour = Atlas::tour(&maps, project.story, &project.declarations, "village").unwrap();
    let report = Explorer::new(tour).run();
    assert!(report.is_complete() && !report.has_faults(), "{report:#?}");
}
