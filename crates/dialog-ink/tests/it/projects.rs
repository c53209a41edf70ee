//! Stories in several files, and their packs.

use std::fs;

use dialog_core::{Event, Pack, Runner};

use crate::play::{loader, project, transcript};

const FILES: [(&str, &str); 3] = [
    ("act/pier.ink", "INCLUDE act/vars.ink\n== pier\nYou have {gold}. // A secret\n-> END"),
    ("act/vars.ink", "VAR gold = 3"),
    ("zoo.ink", "INCLUDE act/pier.ink\nStart.\n-> pier"),
];

#[test]
fn a_folder_a_lone_file_and_their_packs_play_alike() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("act")).unwrap();
    for (path, text) in FILES {
        fs::write(folder.path().join(path), text).unwrap();
    }
    for path in [folder.path().to_owned(), folder.path().join("zoo.ink")] {
        let project = loader().project(path).unwrap();
        let bytes = project.pack().unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
        let pack = Pack::from_bytes(bytes).unwrap();
        let recompiled = pack.project_with(&loader()).compile().unwrap();
        for game in [project.compile().unwrap(), pack.compiled_game().unwrap(), recompiled] {
            let mut runner = Runner::new(game.program().clone()).unwrap();
            assert_eq!(transcript(&mut runner, &[]), ["Start.", "You have 3."]);
        }
    }
}

#[test]
fn a_missing_include_is_an_error_and_a_circle_of_them_is_read_once() {
    let missing = project(&[("a.ink", "INCLUDE b.ink\nHi.")]).compile().unwrap_err().to_string();
    assert!(missing.starts_with("a.ink:1:9: error") && missing.contains("b.ink"), "{missing}");

    let circle = project(&[("a.ink", "INCLUDE b.ink\nA."), ("b.ink", "INCLUDE a.ink\nB.")]);
    let mut runner = Runner::new(circle.compile().unwrap().program().clone()).unwrap();
    assert_eq!(transcript(&mut runner, &[]), ["B.", "A."]);
}

#[test]
fn only_a_declared_character_is_a_speaker() {
    let script = "Old Mara: One.\nmara: Two.\nTide: high.";
    let files = [("a.ink", script), ("dialog.toml", "[characters.mara]\nname = \"Old Mara\"")];
    let mut runner = Runner::new(project(&files).compile().unwrap().program().clone()).unwrap();
    for expected in [(Some("mara"), "One."), (Some("mara"), "Two."), (None, "Tide: high.")] {
        let Event::Line(line) = runner.next().unwrap() else { panic!("no line for {expected:?}") };
        assert_eq!((line.speaker(), &*line.text()), expected);
    }
}
