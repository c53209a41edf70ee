//! `dlg play`, scripted and in the terminal.

use std::{
    fs,
    io::{BufRead, BufReader, Seek, Write},
    process::{Command, Stdio},
};

const STORY: &str = ":: Start\n<<bg pier>><<show ann sad at left>><<mode fullscreen>>\n@ann [b]One[/b]. #voice:v1\nTwo.\n\
    -> Wave\n    Waved.\n-> Pay <<needs $gold gt 0>>\n    Paid.\n<<input $name \"Name?\" \"Sam\">>\n\
    $name rolls <<print random(1, 6)>>.\n:: Attic\n<<set $gold to 0>>\nDust.";
const ENDLESS: &str = ":: Start\nAgain.\n<<goto \"Start\">>";

/// A folder with a script in it, and a data directory of its own.
struct Desk(tempfile::TempDir);

impl Desk {
    fn new(script: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        fs::write(desk.0.path().join("a.twee"), script).unwrap();
        desk
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dlg"));
        command.current_dir(&self.0).args(["play", "a.twee"]).args(args.split_whitespace());
        command.env("DIALOG_DATA_DIR", self.0.path().join("data")).env("NO_COLOR", "1");
        command
    }

    /// The exit status, stdout and stderr.
    fn run(&self, args: &str, typed: &str) -> (i32, String, String) {
        let mut stdin = tempfile::tempfile().unwrap();
        stdin.write_all(typed.as_bytes()).unwrap();
        stdin.rewind().unwrap();
        let output = self.command(args).stdin(stdin).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
    }

    /// The lines that a successful run prints, blank ones apart.
    fn lines(&self, args: &str, typed: &str) -> Vec<String> {
        let (status, stdout, stderr) = self.run(args, typed);
        assert_eq!((status, stderr.as_str()), (0, ""));
        stdout.lines().filter(|line| !line.is_empty()).map(|line| line.trim().into()).collect()
    }

    fn refuses(&self, args: &str, expected: i32, reason: &str) {
        let (status, _, stderr) = self.run(args, "");
        assert!(status == expected && stderr.contains(reason), "{args}: {status}, {stderr}");
    }
}

#[test]
fn json_has_one_object_an_event_and_stores_nothing() {
    let desk = Desk::new(STORY);
    let expected = [
        r#"{"event":"command","name":"bg","args":["pier"]}"#,
        r#"{"event":"command","name":"show","args":["ann","sad","at","left"]}"#,
        r#"{"event":"line","speaker":"ann","name":"ann","text":"One.","mode":"fullscreen","voice":"v1"}"#,
        r#"{"event":"line","speaker":null,"name":null,"text":"Two.","mode":"fullscreen"}"#,
        r#"{"event":"choices","options":[{"text":"Wave","enabled":true},{"text":"Pay","enabled":true}]}"#,
        r#"{"event":"line","speaker":null,"name":null,"text":"Paid.","mode":"fullscreen"}"#,
        r#"{"event":"input","prompt":"Name?","default":"Sam"}"#,
        r#"{"event":"line","speaker":null,"name":null,"text":"-Bo rolls 4.","mode":"fullscreen"}"#,
        r#"{"event":"end"}"#,
    ];
    assert_eq!(desk.lines("--json --set $gold=2 --choose 2 --input -Bo --rolls 4", ""), expected);
    assert_eq!(desk.lines("--json --set gold=2", "2\n"), expected[..5]);
    assert!(desk.lines("--json --auto first", "")[7].contains("Sam rolls"));
    assert!(desk.lines("--json --start Attic", "")[0].contains("Dust."));
    assert!(!desk.0.path().join("data").exists());
}

#[test]
fn the_seed_decides_rolls_and_random_answers() {
    let desk = Desk::new(":: Start\n<<print random(1, 1000000)>>\n[[a->Start]] [[b->Start]] [[c->Start]]");
    let run = |seed| desk.lines(&format!("--json --auto random --stop-after 5 {seed}"), "");
    assert_eq!(run(""), run("--seed 0"));
    assert_ne!(run("--seed 1"), run("--seed 2"));
}

#[test]
fn a_load_rebuilds_the_stage_and_goes_on_as_if_never_stopped() {
    let desk = Desk::new(STORY);
    let straight = desk.lines("--json --seed 9 --auto first", "");
    desk.lines("--json --seed 9 --stop-after 2 --save s", "");
    let resumed = desk.lines("--json --load s --auto first --save s", "");
    assert_eq!(resumed[0], r#"{"event":"restored","fit":"exact"}"#);
    assert_eq!(resumed[1..], [&straight[..2], &straight[3..]].concat());
    assert_eq!(desk.lines("--json --load s", "").last(), straight.last());
}

#[test]
fn wrong_calls_and_bad_files_are_told_apart() {
    let desk = Desk::new(STORY);
    desk.refuses("--json --choose 2", 2, "\"Pay\" is greyed out");
    desk.refuses("--json --choose 3", 2, "the menu has 2 options");
    desk.refuses("--json --choose 0", 2, "numbered from 1");
    desk.refuses("--json --start Atic", 2, "did you mean `Attic`?");
    desk.refuses("--json --set glod=1", 2, "did you mean `gold`?");
    desk.refuses("--json --set gold=much", 2, "needs a number");
    desk.refuses("--json --lang fr", 0, "not in `fr`");
    desk.refuses("--json --load nothing", 1, "cannot load nothing");
    desk.refuses("--json --save a.twee/s", 1, "cannot save");
    desk.refuses("--json --save a.twee", 1, "not a save");
    assert_eq!(fs::read_to_string(desk.0.path().join("a.twee")).unwrap(), STORY);
    for mode in ["--json", "--text"] {
        Desk::new(":: Start\n<<set $n to 0>>\nOne.\n<<print 1 / $n>>").refuses(mode, 1, "a.twee:4:");
    }
}

#[test]
fn a_story_that_never_ends_is_explained() {
    let waiting = Desk::new(":: Start\n<<wait 1>>\n<<goto \"Start\">>");
    waiting.refuses("--json --stop-after 1", 1, "loop for ever, through `Start`");
    waiting.refuses("--text", 1, "loop for ever");
    assert_eq!(Desk::new(ENDLESS).lines("--text", "")[0], "Again.");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let desk = Desk::new(ENDLESS);
    for mode in ["--json", "--text"] {
        let piped = Stdio::piped;
        let mut child = desk.command(mode).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
        assert!(
            BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap().contains("Again.")
        );
        child.stdin.take().unwrap().write_all(b"\n\n").ok();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), vec![]));
    }
}

#[test]
fn piped_answers_need_no_presses_of_enter() {
    let desk = Desk::new(STORY);
    let menu = ["ann: One.", "Two.", "1. Wave", "2. Pay (unavailable)"];
    assert_eq!(desk.lines("--text", ""), menu);
    let played = desk.lines("--text --rolls 3", "2\r\n1\r\nsave\u{301}\r\n");
    assert_eq!(played[4..7], ["You cannot pick 2: \"Pay\" is greyed out.", "Waved.", "Name?"]);
    assert_eq!(played[8..10], ["save\u{301} rolls 3.", "The End"]);
    assert_eq!(desk.lines("--text --choose 1", "quit\n"), ["Waved."]);
}

#[test]
fn the_terminal_saves_loads_goes_back_and_skips() {
    let desk = Desk::new(":: Start\nOne.\nTwo.\nThree.\nFour.");
    let typed = "back\n\nsave 1\n\nbacklog\nsave 1\nn\nback\nquit\n";
    let expected = "One.|There is no going further back.|One.|Two.|Saved.|Two.|Three.|Backlog:|One.|Two.|Three.|\
        1  Two.|Replace it? [y/N]|Not saved.|Three.|Back.|Two.";
    assert_eq!(desk.lines("--text", typed).join("|"), expected);
    let expected =
        "One.|Skipped.|Three.|Loaded.|Two.|Not loaded: that slot is empty.|Two.|auto  Two.|1  Two.|Two.";
    assert_eq!(desk.lines("--text", "skip\nload 1\nload 2\nsaves\nq\n").join("|"), expected);
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let desk = Desk::new(
        ":: Start\n@a\u{7} x\u{1b}[2J\u{9b}y\u{8}\n-> \u{1b}]0;z\n<<input $n \"\u{1b}c\">>\nHi $n.",
    );
    for (args, typed) in [("--json --auto first", ""), ("--text", "save\nsaves\n1\n\u{1b}[H\nbacklog\n")] {
        let (status, stdout, _) = desk.run(args, typed);
        assert!(status == 0 && stdout.contains("[2J") && stdout.contains("Hi "), "{stdout}");
        assert!(!stdout.contains(|c: char| c.is_control() && c != '\n'), "{stdout:?}");
    }
}
