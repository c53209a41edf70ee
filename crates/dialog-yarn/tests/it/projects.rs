//! Yarn projects, their packs, and stories that are partly Twee.

use std::fs;

use dialog_core::{Pack, Runner};

use crate::play::{compile, loader, project, script, transcript};

const FILES: [(&str, &str); 5] = [
    (
        "Game.yarnproject",
        r#"{ "sourceFiles": ["Acts/**/*.yarn"], "excludeFiles": ["**/*~"], /* Hm. */ "baseLanguage": "de-AT", }"#,
    ),
    ("Acts/One/start.yarn", "title: Start\n---\n{$gold / 2} // A secret\n<<jump End>>\n==="),
    ("Acts/end.YARN", "title: End\n---\n<<declare $gold = 3>>\nEnde.\n==="),
    ("Acts/Old~/start.yarn", "title: Start\n---\nAlt.\n==="),
    ("notes.yarn", "This is no script."),
];

#[test]
fn a_projects_lists_are_followed_from_its_folder_its_file_and_its_pack() {
    let folder = tempfile::Builder::new().prefix("a [game]").tempdir().unwrap();
    for (path, text) in FILES {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    for path in [folder.path().to_owned(), folder.path().join("Game.yarnproject")] {
        let project = loader().project(path).unwrap();
        let bytes = project.pack().unwrap();
        assert!(!String::from_utf8_lossy(&bytes).contains("secret"));
        let pack = Pack::from_bytes(bytes).unwrap();
        let recompiled = pack.project_with(&loader()).compile().unwrap();
        for game in [project.compile().unwrap(), pack.compiled_game().unwrap(), recompiled] {
            assert_eq!(transcript(&mut Runner::new(game.program().clone()).unwrap(), &[]), ["1,5", "Ende."]);
        }
    }

    fs::write(folder.path().join("Old.yarnproject"), r#"{"sourceFiles": ["./Acts/Old~/*.yarn"]}"#).unwrap();
    assert!(loader().game(folder.path()).unwrap_err().to_string().contains("several Yarn projects"));
    let old = loader().game(folder.path().join("Old.yarnproject")).unwrap();
    assert_eq!(transcript(&mut Runner::new(old.program().clone()).unwrap(), &[]), ["Alt."]);
}

#[test]
fn a_broken_project_file_is_the_only_error() {
    let errors = project(&[("a.yarnproject", "{\n\"sourceFiles\": 3\n}"), ("a.yarn", &script("Hi."))])
        .compile()
        .unwrap_err();
    assert_eq!(errors.iter().map(|it| (it.code, it.line())).collect::<Vec<_>>(), [("config", 2)]);
}

#[test]
fn twee_and_yarn_call_each_other_and_share_variables() {
    let twee = ":: StoryInit\n<<set $gold to 5, $name to \"Sam\">>\n:: Start\n<<call \"Shop\">>\nLeft with $gold, $paid.\n\
                :: Aside\nAn aside.\n:: Tools [widget]\n<<widget \"double\" _n>><<leave _n * 2>><</widget>>";
    let yarn = "title: Shop\n---\n<<declare $gold = 0>>\n{$name} has {double($gold)}.\n<<detour Till>>\nLost.\n===\n\
                title: Till\n---\n<<detour Aside>>\n<<jump Door>>\n===\n\
                title: Door\n---\n<<set $gold -= 1>>\n<<set $paid = visited(\"Aside\")>>\n===";
    let mut runner = Runner::new(compile(&[("a.twee", twee), ("z.yarn", yarn)])).unwrap();
    assert_eq!(transcript(&mut runner, &[]), ["Sam has 10.", "An aside.", "Left with 4, true."]);
}
