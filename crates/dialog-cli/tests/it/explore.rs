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

/// A folder that has this script as `a.twee`.
fn with_script(script: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.twee"), script).unwrap();
    folder
}

#[test]
fn two_endings_of_one_node_are_told_apart_by_their_lines() {
    let folder = with_script(":: Start\n-> Stay\n    <<end>>\n-> Go\n    <<end>>");
    let (_, stdout, _) = dlg(folder.path(), ["explore", "a.twee"]);
    let expected = "Ending: Start, line 3\n  dlg play a.twee --choose 1\nEnding: Start, line 5\n";
    assert!(stdout.starts_with(expected), "{stdout}");
}

#[test]
fn reaching_no_ending_is_a_failure() {
    let folder =
        with_script(":: Start\n<<input $a \"?\">>\n<<if $a + $a isnot \"haha\">><<goto \"Start\">><</if>>");
    let (status, _, stderr) = dlg(folder.path(), ["explore", "a.twee"]);
    assert!(status == 1 && stderr.ends_with("error: found no ending\n"), "{stderr}");
}

#[test]
fn a_long_route_goes_into_a_file_that_play_takes() {
    let folder = with_script(
        ":: Start\n-> Dig\n<<set $depth += 1>>\n<<if $depth lt 1500>><<goto \"Start\">><</if>>\nGold.",
    );
    let (_, stdout, _) = dlg(folder.path(), ["explore", "a.twee", "--json", "--routes", "long routes"]);
    let report: Value = serde_json::from_str(&stdout).unwrap();
    let replay: Vec<_> =
        report["endings"][0]["replay"].as_array().unwrap().iter().flat_map(Value::as_str).collect();
    assert!(matches!(replay[..], ["--route", file] if file.ends_with("ending-1.route")), "{replay:?}");
    let (status, stdout, stderr) = dlg(folder.path(), ["play", "a.twee", "--json"].into_iter().chain(replay));
    assert!(status == 0 && stdout.contains("Gold."), "{stderr}");

    for (text, reason) in
        [("--choose 1", "line 1"), (r#"["--chose", "1"]"#, "'--chose'"), (r#"["--choose", "0"]"#, "from 1")]
    {
        fs::write(folder.path().join("bad.route"), text).unwrap();
        let (status, _, stderr) = dlg(folder.path(), ["play", "a.twee", "--json", "--route", "bad.route"]);
        assert!(status == 1 && stderr.contains("bad.route") && stderr.contains(reason), "{stderr}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_process_comes_near_its_memory_and_stays_under_it() {
    // Each state has a list of its own, of some kilobytes.
    let script = ":: Start\n<<set $log to range(1, 300)>>\n<<goto \"Day\">>\n:: Day\n\
                  -> Rise\n    <<set $log[$day] to -1 - $day>>\n-> Sleep\n<<set $day += 1>>\n\
                  <<if $day lt 40>><<goto \"Day\">><</if>>\n<<if $log.includes(-1)>>Up.<</if>>";
    let folder = with_script(script);
    let mut child = Command::new(env!("CARGO_BIN_EXE_dlg"))
        .current_dir(folder.path())
        .args(["explore", "a.twee", "--memory", "100", "--time", "3000"])
        .stdout(std::process::Stdio::piped())
        .stderr(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let mut peak_kib = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let line = status.lines().find(|line| line.starts_with("VmHWM"));
        peak_kib = line.and_then(|line| line.split_whitespace().nth(1)?.parse().ok()).unwrap_or(peak_kib);
        std::thread::sleep(std::time::Duration::from_millis(5));
    }
    let stdout = String::from_utf8(child.wait_with_output().unwrap().stdout).unwrap();
    assert!(stdout.contains("the memory ran out"), "{stdout}");
    assert!((70 << 10..=100 << 10).contains(&peak_kib), "{peak_kib} KiB");
}
