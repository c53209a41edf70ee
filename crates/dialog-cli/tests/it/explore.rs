//! `dlg explore`, and its replays through `dlg play`.

use std::{fs, path::Path, process::Command};

use serde_json::{Value, json};

const CONFIG: &str = "persistent = ['won']\n[variables]\nhour = 0\n[functions]\nlevel = 'number'";
const STORY: &str = r#":: StoryInit
<<set $luck to random(-2, 2)>>
:: Start
<<input $word "Password?">>
<<if $won and $hour gte 9 and level() gt 3>><<goto "Encore">><</if>>
-> Share
    Each gets <<print 10 / $luck>>.
-> Knock <<needs $word is "-it's me">>
    [[Cell]]
-> Spin
    <<goto "Wheel">>
<<set $won to true>>
:: Encore
Again!
:: Cell
[[Wait->Cell]]
:: Wheel
Round <<print either("and round", "again")>>.
<<goto "Wheel">>
:: Attic
Dust.
More dust.
"#;

fn project() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("dialog.toml"), CONFIG).unwrap();
    fs::write(folder.path().join("a.twee"), STORY).unwrap();
    folder
}

/// The exit status, stdout and stderr.
fn dlg<'a>(folder: &Path, args: impl IntoIterator<Item = &'a str>) -> (i32, String, String) {
    let output = Command::new(env!("CARGO_BIN_EXE_dlg"))
        .current_dir(folder)
        .env("NO_COLOR", "1")
        .args(args)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn every_replay_gets_where_it_says() {
    let folder = project();
    let (status, stdout, _) = dlg(folder.path(), ["explore", ".", "--json"]);
    let report: Value = serde_json::from_str(&stdout).unwrap();
    assert_eq!((status, &report["complete"]), (1, &json!(false)));
    let replay = |kind: &str, node: &str| {
        let finding = report[kind].as_array().unwrap().iter().find(|it| it["node"] == node).unwrap();
        let args = finding["replay"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
        dlg(folder.path(), ["play", ".", "--json"].into_iter().chain(args))
    };
    for (kind, node, last) in [
        ("endings", "Start", "\"end\""),
        ("endings", "Encore", "\"end\""),
        ("traps", "Cell", "Wait"),
        ("traps", "Wheel", "Round"),
    ] {
        let (status, stdout, stderr) = replay(kind, node);
        assert!(
            status == 0 && stderr.is_empty() && stdout.lines().last().unwrap().contains(last),
            "{node}: {stdout}{stderr}"
        );
        assert_eq!(stdout.contains("Again!"), node == "Encore");
    }
    let (status, _, stderr) = replay("errors", "Start");
    assert!(status == 1 && stderr.contains("division by zero") && stderr.contains("a.twee:7"), "{stderr}");
    let attic = json!({ "node": "Attic", "file": "a.twee", "line": 21, "proven": true, "kind": "line", "text": "Dust." });
    assert_eq!(report["unreached"][0], attic);
}

#[test]
fn the_report_has_excerpts_replays_and_a_summary() {
    let (status, stdout, stderr) = dlg(project().path(), ["explore", "."]);
    assert_eq!(status, 1);
    for expected in [
        "Ending: Encore\n  dlg play . --set won=true",
        "Reached 2 endings, 4 of 6 lines, 5 of 5 options and 4 of 5 nodes.",
    ] {
        assert!(stdout.contains(expected), "{stdout}");
    }
    for expected in [
        "stuck in `Cell`",
        "no play can reach lines 21 to 22 of `Attic`",
        "21 | Dust.",
        "found 1 run-time error, 2 traps, 2 unreachable lines",
    ] {
        assert!(stderr.contains(expected), "{stderr}");
    }
    assert!(cfg!(windows) || stderr.contains(r"--input '-it'\''s me'"), "{stderr}");
}

#[test]
fn what_stays_undecided_is_no_failure() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(
        folder.path().join("a.twee"),
        ":: Start\n<<input $a \"?\">>\n<<if $a + $a is \"haha\">>\nFunny.\n<</if>>",
    )
    .unwrap();
    let (status, stdout, stderr) = dlg(folder.path(), ["explore", "a.twee"]);
    assert!(
        status == 0 && stderr.starts_with("warning") && stdout.contains("Some routes were not played"),
        "{stdout}{stderr}"
    );
}

#[test]
fn a_wrong_call_says_why() {
    for (args, reason) in [
        ("explore . --time 0", "above 0"),
        ("explore . --start Atic", "`Attic`"),
        ("play . --json --returns levl=1", "`level`"),
    ] {
        let (status, _, stderr) = dlg(project().path(), args.split(' '));
        assert!(status == 2 && stderr.contains(reason), "{stderr}");
    }
}
