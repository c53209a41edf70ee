//! `dlg play`, scripted and in the terminal.

use std::{
    fs,
    io::{BufRead, BufReader, Lines, Seek, Write},
    process::{Child, ChildStdout, Command, Stdio},
};

const STORY: &str = ":: Start\n<<bg pier>><<show ann sad at left>><<mode fullscreen>>\n@ann [b]One[/b]. #voice:v1\nTwo.\n\
    -> Wave\n    Waved.\n-> Pay <<needs $gold gt 0>>\n    Paid.\n<<input $name \"Name?\" \"Sam\">>\n\
    $name rolls <<print random(1, 6)>>.\n:: Attic\n<<set $gold to 0>>\nDust.";
const ENDLESS: &str = ":: Start\nAgain.\n<<goto \"Start\">>";

/// A folder with a script in it, and a data directory of its own.
struct Sandbox(tempfile::TempDir);

impl Sandbox {
    fn new(script: &str) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        fs::write(sandbox.0.path().join("a.twee"), script).unwrap();
        sandbox
    }

    fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dlg"));
        let game = if self.0.path().join("dialog.toml").exists() { "." } else { "a.twee" };
        command.current_dir(&self.0).args(["play", game]).args(args.split_whitespace());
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
    let sandbox = Sandbox::new(STORY);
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
    assert_eq!(sandbox.lines("--json --set $gold=2 --choose 2 --input -Bo --rolls 4", ""), expected);
    assert_eq!(sandbox.lines("--json --set gold=2", "2\n"), expected[..5]);
    assert!(sandbox.lines("--json --auto first", "")[7].contains("Sam rolls"));
    assert!(sandbox.lines("--json --start Attic", "")[0].contains("Dust."));
    assert!(!sandbox.0.path().join("data").exists());
}

#[test]
fn the_seed_decides_rolls_and_random_answers() {
    let sandbox =
        Sandbox::new(":: Start\n<<print random(1, 1000000)>>\n[[a->Start]] [[b->Start]] [[c->Start]]");
    let run = |seed| sandbox.lines(&format!("--json --auto random --stop-after 5 {seed}"), "");
    assert_eq!(run(""), run("--seed 0"));
    assert_ne!(run("--seed 1"), run("--seed 2"));
}

#[test]
fn a_load_rebuilds_the_stage_and_goes_on_as_if_never_stopped() {
    let sandbox = Sandbox::new(STORY);
    let straight = sandbox.lines("--json --seed 9 --auto first", "");
    sandbox.lines("--json --seed 9 --stop-after 2 --save s", "");
    let resumed = sandbox.lines("--json --load s --auto first --save s", "");
    assert_eq!(resumed[0], r#"{"event":"restored","fit":"exact"}"#);
    assert_eq!(resumed[1..], [&straight[..2], &straight[3..]].concat());
    assert_eq!(sandbox.lines("--json --load s", "").last(), straight.last());
}

#[test]
fn wrong_calls_and_bad_files_are_told_apart() {
    let sandbox = Sandbox::new(STORY);
    sandbox.refuses("--json --choose 2", 2, "\"Pay\" is greyed out");
    sandbox.refuses("--json --choose 3", 2, "the menu has 2 options");
    sandbox.refuses("--json --choose 0", 2, "numbered from 1");
    sandbox.refuses("--json --start Atic", 2, "did you mean `Attic`?");
    sandbox.refuses("--json --set glod=1", 2, "did you mean `gold`?");
    sandbox.refuses("--json --set gold=much", 2, "needs a number");
    sandbox.refuses("--json --lang fr", 0, "not in `fr`");
    sandbox.refuses("--json --load nothing", 1, "cannot load nothing");
    sandbox.refuses("--json --save a.twee/s", 1, "cannot save");
    sandbox.refuses("--json --save a.twee", 1, "not a save");
    assert_eq!(fs::read_to_string(sandbox.0.path().join("a.twee")).unwrap(), STORY);
    for mode in ["--json", "--text"] {
        Sandbox::new(":: Start\n<<set $n to 0>>\nOne.\n<<print 1 / $n>>").refuses(mode, 1, "a.twee:4:");
    }
}

#[test]
fn a_story_that_never_ends_is_explained() {
    let waiting = Sandbox::new(":: Start\n<<wait 1>>\n<<goto \"Start\">>");
    waiting.refuses("--json --stop-after 1", 1, "loop for ever, through `Start`");
    waiting.refuses("--text", 1, "loop for ever");
    assert_eq!(Sandbox::new(ENDLESS).lines("--text", "")[0], "Again.");
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let sandbox = Sandbox::new(ENDLESS);
    for mode in ["--json", "--text"] {
        let piped = Stdio::piped;
        let mut child = sandbox.command(mode).stdin(piped()).stdout(piped()).stderr(piped()).spawn().unwrap();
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
    let sandbox = Sandbox::new(STORY);
    let menu = ["ann: One.", "Two.", "1. Wave", "2. Pay (unavailable)"];
    assert_eq!(sandbox.lines("--text", ""), menu);
    let played = sandbox.lines("--text --rolls 3", "2\r\n1\r\nsave\u{301}\r\n");
    assert_eq!(played[4..7], ["You cannot pick 2: \"Pay\" is greyed out.", "Waved.", "Name?"]);
    assert_eq!(played[8..10], ["save\u{301} rolls 3.", "The End"]);
    assert_eq!(sandbox.lines("--text --choose 1", "quit\n"), ["Waved."]);
}

#[test]
fn the_terminal_saves_loads_goes_back_and_skips() {
    let sandbox = Sandbox::new(":: Start\nOne.\nTwo.\nThree.\nFour.");
    let typed = "back\n\nsave 1\n\nbacklog\nsave 1\nn\nback\nquit\n";
    let expected = "One.|There is no going further back.|One.|Two.|Saved.|Two.|Three.|Backlog:|One.|Two.|Three.|\
        1  Two.|Replace it? [y/N]|Not saved.|Three.|Back.|Two.";
    assert_eq!(sandbox.lines("--text", typed).join("|"), expected);
    let expected = "One.|Skipped.|Three.|You have not saved. Load anyway? [y/N]|Loaded.|Two.|Not loaded: that slot is empty.|Two.|auto  Two.|1  Two.|Two.";
    assert_eq!(sandbox.lines("--text", "skip\nload 1\nload 2\nsaves\nq\n").join("|"), expected);
}

#[test]
fn the_terminal_asks_before_it_drops_play_or_deletes() {
    let sandbox = Sandbox::new(":: Start\nOne.\nTwo.\nThree.");
    let expected = "One.|Saved.|One.|Two.|You have not saved. Load anyway? [y/N]|Not loaded.|Two.|\
        You have not saved. Load anyway? [y/N]|Loaded.|One.";
    assert_eq!(sandbox.lines("--text", "save 1\n\nload 1\nn\nload 1\ny\nquit\n").join("|"), expected);
    let expected = "One.|1  One.|Delete it? [y/N]|Not deleted.|One.|1  One.|Delete it? [y/N]|Deleted.|One.|\
        auto  One.|Delete it? [y/N]|Deleted.|One.|There is no save yet.|One.";
    assert_eq!(
        sandbox.lines("--text", "delete 1\n\ndelete 1\ny\ndelete auto\nyes\nsaves\nq\n").join("|"),
        expected
    );
}

#[test]
fn new_games_and_replays_leave_a_readers_autosave_alone() {
    let sandbox = Sandbox::new(":: Start\nOne.\nTwo.\nThree.\n-> Go\nFour.\nFive.");
    sandbox.lines("--text", "\n\nquit\n");
    sandbox.lines("--text", "\nquit\n");
    for _ in 0..10 {
        sandbox.lines("--text --choose 1", "quit\n");
    }
    sandbox.lines("--text", "quit\n");
    let expected = "One.|auto  Two.|auto 2  Three.|auto 3  Four.  (replay)|auto 4  Four.  (replay)|One.|\
        Loaded.|Two.|Loaded.|Three.|Loaded.|Two.";
    assert_eq!(sandbox.lines("--text", "saves\ncontinue\nload auto 2\nload auto\nq\n").join("|"), expected);
}

/// `dlg play --text` while it runs.
struct Running {
    dlg: Child,
    output: Lines<BufReader<ChildStdout>>,
}

impl Running {
    fn new(sandbox: &Sandbox) -> Self {
        let mut dlg = sandbox.command("--text").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        Self { output: BufReader::new(dlg.stdout.take().unwrap()).lines(), dlg }
    }

    /// Types, and waits for a line that has `then` in it.
    fn enter(&mut self, typed: &str, then: &str) {
        self.dlg.stdin.as_mut().unwrap().write_all(typed.as_bytes()).unwrap();
        assert!(self.output.any(|line| line.unwrap().contains(then)), "no {then:?}");
    }

    fn quit(mut self) {
        self.dlg.stdin.as_mut().unwrap().write_all(b"quit\n").unwrap();
        assert!(self.dlg.wait().unwrap().success());
    }
}

#[test]
fn two_running_copies_keep_each_others_unlocks_and_places() {
    let sandbox = Sandbox::new(
        ":: StoryInit\n<<set $sun to false, $moon to false>>\n:: Start\nSun $sun, moon $moon.\n\
        -> Sun\n    <<set $sun to true>>\n    Day.\n-> Moon\n    <<set $moon to true>>\n    Night.",
    );
    fs::write(sandbox.0.path().join("dialog.toml"), "persistent = ['sun', 'moon']").unwrap();
    let mut first = Running::new(&sandbox);
    let mut second = Running::new(&sandbox);
    first.enter("", "Sun false");
    second.enter("", "Sun false");
    first.enter("1\n", "Day.");
    first.quit();
    second.enter("2\n", "Night.");
    second.quit();
    assert_eq!(
        sandbox.lines("--text", "saves\nq\n")[..3],
        ["Sun true, moon true.", "auto  Night.", "auto 2  Day."]
    );
}

#[cfg(unix)]
#[test]
fn a_signal_saves_and_leaves_even_in_the_middle_of_a_question() {
    for signal in ["-INT", "-TERM", "-HUP"] {
        for (typed, then) in [("\n\n", "Three."), ("save 1\n\n\nload 1\n", "Load anyway?")] {
            let sandbox = Sandbox::new(":: Start\nOne.\nTwo.\nThree.\nFour.");
            let mut running = Running::new(&sandbox);
            running.enter(typed, then);
            // Waiting for a child closes its input, which would end it too.
            let _input = running.dlg.stdin.take();
            assert!(
                Command::new("kill")
                    .args([signal, &running.dlg.id().to_string()])
                    .status()
                    .unwrap()
                    .success()
            );
            assert!(running.dlg.wait().unwrap().success());
            assert_eq!(sandbox.lines("--text", "continue\nq\n"), ["One.", "Loaded.", "Three."], "{signal}");
        }
    }
}

#[test]
fn no_control_character_reaches_the_terminal() {
    let sandbox = Sandbox::new(
        ":: Start\n@a\u{7} x\u{1b}[2J\u{9b}y\u{8}\n-> \u{1b}]0;z\n<<input $n \"\u{1b}c\">>\nHi $n.",
    );
    for (args, typed) in [("--json --auto first", ""), ("--text", "save\nsaves\n1\n\u{1b}[H\nbacklog\n")] {
        let (status, stdout, _) = sandbox.run(args, typed);
        assert!(status == 0 && stdout.contains("[2J") && stdout.contains("Hi "), "{stdout}");
        assert!(!stdout.contains(|c: char| c.is_control() && c != '\n'), "{stdout:?}");
    }
}

#[test]
fn a_joined_line_is_one_event_and_saves_whole() {
    let sandbox = Sandbox::new(":: Start\nYou see <<include \"Cat\">> here.\n:: Cat\na cat");
    let line =
        r#"{"event":"line","speaker":null,"name":null,"text":"You see a cat here.","mode":"dialogue"}"#;
    assert_eq!(sandbox.lines("--json --stop-after 1 --save place", ""), [line]);
    let loaded = sandbox.lines("--json --load place", "");
    assert_eq!(loaded, [r#"{"event":"restored","fit":"exact"}"#, line, r#"{"event":"end"}"#]);
    assert!(sandbox.lines("--text", "").contains(&"You have read 100% of the story.".into()));
}

#[test]
fn play_goes_straight_past_a_command_that_waits() {
    let sandbox = Sandbox::new(":: Start\nOne.\n<<walk door>>\nTwo.\nThree.");
    fs::write(sandbox.0.path().join("dialog.toml"), "commands = [\"walk PLACE (waits)\"]").unwrap();
    let events = sandbox.lines("--json", "");
    assert_eq!(events.len(), 5);
    assert_eq!(events[1], r#"{"event":"command","name":"walk","args":["door"]}"#);
    let printed = sandbox.lines("--text", "\n\nback 2\nskip\n");
    assert_eq!(printed[..7], ["One.", "Two.", "Three.", "Back.", "One.", "Skipped.", "Three."]);
}

const SHOP: &str = ":: Start\n<<set $gold to 5, $day to 1>><<give key>><<bg pier>>\n<<include \"Greeting\">>\nDay $day.\n\
    -> Wait\n-> Buy <<needs $gold gt 9>>\n    Bought with $gold.\n\
    :: Greeting\n<<once>>\nWelcome.\n<</once>>\n\
    :: Shop\n<<include \"Greeting\">>\nDay $day, gold $gold.\n\
    <<if has(\"key\") and visited(\"Start\")>>You have the key.<</if>>";

#[test]
fn a_later_scene_begins_in_the_state_of_a_save() {
    let sandbox = Sandbox::new(SHOP);
    for place in ["--stop-after 2", "", "--auto first"] {
        sandbox.lines(&format!("--json {place} --save s"), "");
        let expected = [
            r#"{"event":"restored","fit":"exact"}"#,
            r#"{"event":"command","name":"bg","args":["pier"]}"#,
            r#"{"event":"line","speaker":null,"name":null,"text":"Day 9, gold 5.","mode":"dialogue"}"#,
            r#"{"event":"line","speaker":null,"name":null,"text":"You have the key.","mode":"dialogue"}"#,
            r#"{"event":"end"}"#,
        ];
        assert_eq!(sandbox.lines("--json --load s --start Shop --set day=9", ""), expected, "{place}");
    }
    assert_eq!(sandbox.lines("--text --load s --start Shop --set day=9", "")[0], "Day 9, gold 5.");
    sandbox.refuses("--json --load s --start Shp", 2, "did you mean `Shop`?");
}

#[test]
fn a_value_set_with_a_load_shows_in_the_saved_line_and_menu() {
    let sandbox = Sandbox::new(SHOP);
    sandbox.lines("--json --stop-after 2 --save line", "");
    assert_eq!(sandbox.lines("--text --load line --set day=9", "")[0], "Day 9.");
    sandbox.lines("--json --save menu", "");
    sandbox.refuses("--json --load menu --choose 2", 2, "greyed out");
    assert!(sandbox.lines("--json --load menu --set gold=10 --choose 2", "")[3].contains("Bought with 10."));
}

#[test]
fn a_yarn_option_whose_condition_fails_is_counted_only_by_the_flags() {
    let sandbox = Sandbox::new("");
    let script = "title: Start\n---\n-> Pay <<if false>>\n-> Swim\n    Brr.\n-> Wait\n    Hm.\n===";
    fs::write(sandbox.0.path().join("b.yarn"), script).unwrap();
    fs::write(sandbox.0.path().join("dialog.toml"), "").unwrap();
    assert_eq!(sandbox.lines("--text", "2\n")[..3], ["1. Swim", "2. Wait", "Hm."]);
    let events = sandbox.lines("--json --choose 2", "");
    assert!(
        events[0].contains(r#"{"text":"Pay","enabled":false,"hidden":true}"#) && events[1].contains("Brr.")
    );
    sandbox.refuses("--json --choose 1", 2, "\"Pay\" is not on offer");
}
