//! `dlg extract`, and what `dlg check` says of translations. The merge itself is tested with `dialog-core`.

use std::{fs, path::Path, process::Command};

use dialog_core::write_atomically;
use tempfile::TempDir;

fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        write_atomically(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    folder
}

/// The exit status, and stdout followed by stderr.
fn dlg(folder: impl AsRef<Path>, args: &str) -> (i32, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_dlg")).args(args.split(' ')).current_dir(folder).output().unwrap();
    (output.status.code().unwrap(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

fn read(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap()
}

const HELLO: &str = "#: a.dlg:1\nmsgid \"Hello.\"\nmsgstr \"Olá.\"\n";

#[test]
fn the_template_is_the_same_from_anywhere() {
    let game = folder(&[("game/dialog.toml", ""), ("game/story/a.dlg", "Hello.")]);
    let (_, template) = dlg(&game, "extract game");
    assert!(template.contains("#: story/a.dlg:1\n") && template.contains("msgid \"New game\""));
    assert_eq!(dlg(game.path().join("game"), "extract .").1, template);
    assert!(!dlg(&game, "extract game --no-menus").1.contains("New game"));
    assert!(!dlg(&game, "extract game/story/a.dlg").1.contains("New game"));
}

#[test]
fn a_catalog_is_updated_under_the_name_it_has() {
    let game = folder(&[("a.dlg", "Hello.\nBye."), ("locales/pt_BR.po", HELLO)]);
    let (status, said) = dlg(&game, "extract a.dlg --lang pt-br");
    assert!(
        status == 0 && said.ends_with("pt_BR.po: 1 of 2 texts translated (50%), 1 untranslated\n"),
        "{said}"
    );
    assert_eq!(fs::read_dir(game.path().join("locales")).unwrap().count(), 1);
}

#[test]
fn a_new_catalog_starts_from_json_and_the_built_in_menus() {
    let json = r#"{"messages": {"Continue": "Poursuivre", "Bye.": "Bye."}}"#;
    let game = folder(&[("a.dlg", "Continue\nBye."), ("locales/fr.json", json)]);
    assert!(dlg(&game, "extract . --lang fr").1.contains("1 of 2 texts"));
    let written = read(&game, "locales/fr.po");
    assert!(written.contains("a.dlg:1\nmsgid \"Continue\"\nmsgstr \"Poursuivre\""));
    assert!(written.contains("msgctxt \"player menu\"\nmsgid \"New game\"\nmsgstr \"Nouvelle partie\""));
}

#[test]
fn a_catalog_is_left_alone_when_updating_it_would_do_harm() {
    let broken = format!("{HELLO}<<<<<<< HEAD\n");
    for (script, catalog, target, status) in
        [("Bye.", &*broken, ".", 1), ("- Who?", HELLO, ".", 1), ("Bye.", HELLO, "b.dlg", 2)]
    {
        let game = folder(&[("a.dlg", "Hello."), ("b.dlg", script), ("locales/pt.po", catalog)]);
        assert_eq!(dlg(&game, &format!("extract {target} --lang pt")).0, status);
        assert_eq!(read(&game, "locales/pt.po"), catalog);
    }
}

#[test]
fn one_script_of_a_project_updates_for_them_all() {
    let game =
        folder(&[("dialog.toml", ""), ("a.dlg", "Hello."), ("b.dlg", "Bye."), ("locales/pt.po", HELLO)]);
    assert!(dlg(&game, "extract b.dlg --lang pt").1.contains("1 of 2 texts"));
}

#[test]
fn a_pack_is_read_but_never_written_beside() {
    let game = folder(&[("game/a.dlg", "Hello.")]);
    assert_eq!(dlg(&game, "build game -o a.dlgpack").0, 0);
    assert!(dlg(&game, "extract a.dlgpack").1.contains("#: a.dlg:1\nmsgid \"Hello.\""));
    assert_eq!(dlg(&game, "extract a.dlgpack --lang fr").0, 2);
    assert!(!game.path().join("locales").exists());
}

#[test]
fn the_sheet_has_a_row_for_each_line() {
    let script = ":: Start\n@ann Hello. #id:hi #voice:ann_1\n=1+1, \"or so\"";
    let game = folder(&[("a.twee", script), ("locales/pt.po", HELLO)]);
    assert_eq!(
        dlg(&game, "extract . --as csv --lang pt").1,
        "\u{feff}id,speaker,text,clip,place,translation\r\nhi,ann,Hello.,ann_1,a.twee:2,Olá.\r\n\
         ,,\"'=1+1, \"\"or so\"\"\",,a.twee:3,\r\n"
    );
}

#[test]
fn check_measures_with_the_games_own_box() {
    let line = "The ferry is late again, and nobody on the pier is the least bit surprised about it.";
    let game = folder(&[("dialog.toml", "[theme]\nbox_width = 400\nbox_lines = 1"), ("a.dlg", line)]);
    assert!(dlg(&game, "check .").1.contains("1 line in `en` overflows the box"));
    assert!(dlg(&game, "check a.dlg").1.contains("No problems"));
}

#[test]
fn the_demo_is_fully_translated() {
    let (_, report) = dlg(concat!(env!("CARGO_MANIFEST_DIR"), "/../../assets"), "check . --json");
    let report: serde_json::Value =
        serde_json::Deserializer::from_str(&report).into_iter().next().unwrap().unwrap();
    // Whether there are fonts for Japanese and Arabic depends on the machine.
    let findings = report["diagnostics"].as_array().unwrap();
    assert!(findings.iter().all(|it| it["code"] == "missing-glyph"), "{findings:#?}");
}

#[test]
fn a_catalog_may_be_larger_than_any_script() {
    let large = format!("{HELLO}{}\n", " ".repeat(dialog_core::limits::FILE_BYTES));
    let game = folder(&[("a.dlg", "Hello."), ("locales/pt.po", &large)]);
    assert!(dlg(&game, "play . --json --lang pt").1.contains("Olá."));
}

#[test]
fn msgmerge_keeps_what_is_translated_for_one_node() {
    if Command::new("msgmerge").arg("--version").output().is_err() {
        return eprintln!("skipped: gettext is not installed");
    }
    let script = ":: Start\nRight.\n<<goto \"Fork\">>\n:: Fork\nWhich way?\nRight.";
    let french = "msgid \"Right.\"\nmsgstr \"Bon.\"\nmsgctxt \"Fork\"\nmsgid \"Right.\"\nmsgstr \"Droite.\"";
    let game = folder(&[("a.twee", script), ("locales/fr.po", french)]);
    assert_eq!(dlg(&game, "extract . --lang fr").0, 0);
    let merge = |script: &str| {
        fs::write(game.path().join("a.twee"), script).unwrap();
        fs::write(game.path().join("game.pot"), dlg(&game, "extract .").1).unwrap();
        for line in ["msgmerge -q --previous -U locales/fr.po game.pot", "msgfmt -c -o fr.mo locales/fr.po"] {
            let (program, args) = line.split_once(' ').unwrap();
            let output = Command::new(program).args(args.split(' ')).current_dir(&game).output().unwrap();
            assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        }
    };
    let played = || dlg(&game, "play . --json --lang fr").1;

    merge(script);
    assert!(played().contains("Bon.") && played().contains("Droite."));

    // An edit that `msgmerge` marked, and that is then undone.
    merge(&script.replace("way?\nRight.", "way?\nRight!").replace("Start\nRight.", "Start\nRight!"));
    fs::write(game.path().join("a.twee"), script).unwrap();
    dlg(&game, "extract . --lang fr");
    assert!(played().contains("Bon.") && played().contains("Droite."), "{}", read(&game, "locales/fr.po"));

    // `msgmerge` cannot follow a renamed node, so `dlg` takes the translation back from among the obsolete ones.
    merge(&script.replace("Fork", "Crossing"));
    dlg(&game, "extract . --lang fr");
    let written = read(&game, "locales/fr.po");
    assert!(written.contains("\nmsgctxt \"Crossing\"\nmsgid \"Right.\"\nmsgstr \"Droite.\""), "{written}");
}

#[test]
fn a_region_is_played_in_its_own_script() {
    let catalog = |words: &str| format!("msgid \"Door.\"\nmsgstr \"{words}\"");
    let simplified = catalog("门。");
    let traditional = catalog("門。");
    let game = folder(&[
        ("a.dlg", "Door."),
        ("locales/zh_Hans.po", &simplified),
        ("locales/zh_Hant.po", &traditional),
    ]);
    for (reader, expected) in [("zh_TW", "門。"), ("zh_HK", "門。"), ("zh_CN", "门。")] {
        assert!(dlg(&game, &format!("play . --json --lang {reader}")).1.contains(expected), "{reader}");
    }
    let game = folder(&[
        ("a.dlg", "Door."),
        ("dialog.toml", "language = 'zh-Hant'"),
        ("locales/zh.po", &simplified),
    ]);
    assert!(dlg(&game, "play . --json --lang zh_TW").1.contains("Door."));
}

#[test]
fn a_yarn_strings_file_starts_a_catalog_and_is_not_read_again() {
    let game = folder(&[
        ("a.yarn", "title: Start\n---\nAnn: Hello. #line:hi\n==="),
        ("fr.csv", "id,text\nline:hi,Anne: Salut."),
    ]);
    assert_eq!(dlg(&game, "extract . --lang fr --no-menus").0, 0);
    fs::write(game.path().join("locales/fr.po"), read(&game, "locales/fr.po").replace("Salut", "Bonjour"))
        .unwrap();
    assert_eq!(dlg(&game, "extract . --lang fr --no-menus").0, 0);
    assert!(dlg(&game, "play . --json --lang fr").1.contains(r#""name":"Anne","text":"Bonjour.""#));
}
