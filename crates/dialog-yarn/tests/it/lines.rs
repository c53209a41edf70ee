//! Speakers, tags and markup.

use dialog_core::{OwnedEvent, Runner, run::OwnedLine};

use crate::play::{compile, play, script, start};

fn line(written: &str) -> OwnedLine {
    first_line(&mut start(&format!("<<declare $n = 2>>\n<<declare $who = \"[b]Bo\">>\n{written}")))
}

fn first_line(runner: &mut Runner) -> OwnedLine {
    let OwnedEvent::Line(line) = runner.next().unwrap().into() else { panic!("that is no line") };
    line
}

#[test]
fn the_first_colon_ends_a_speakers_name() {
    for (written, speaker, text) in [
        ("Old Ann: Note: low tide.", Some("Old Ann"), "Note: low tide."),
        ("安:你好", Some("安"), "你好"),
        ("{$who}'s cat: Mew.", Some("[b]Bo's cat"), "Mew."),
        ("[b]Ann[/b]: Hi.", Some("Ann"), "Hi."),
        ("[i]Ann: Hush.[/i]", Some("Ann"), "Hush."),
        ("[character name=\"Ann\"/] Hi: there.", Some("Ann"), "Hi: there."),
        ("Note\\: low tide.", None, "Note: low tide."),
        ("It is 10:30.", None, "It is 10:30."),
        ("It reads:", None, "It reads:"),
        ("{\"a: b\"}", None, "a: b"),
    ] {
        let line = line(written);
        assert_eq!((line.speaker.as_deref(), &*line.text.text), (speaker, text), "{written}");
    }
    assert_eq!(play("-> Ann: Hi.", &[]), ["? Ann: Hi."]);
}

#[test]
fn a_declared_character_is_known_by_its_name_too() {
    let files =
        [("a.yarn", &*script("Old Ann: Hi.")), ("dialog.toml", "[characters.ann]\nname = \"Old Ann\"")];
    assert_eq!(first_line(&mut Runner::new(compile(&files)).unwrap()).speaker.as_deref(), Some("ann"));
}

#[test]
fn hashtags_and_headers_reach_the_game() {
    let source = "title: A\ntags: rain night\nposition: 1,2\nmusic: slow waltz\n---\nHi. #line:hi #glad <<if true>> #a:b // No.\n===";
    let mut runner = Runner::new(compile(&[("a.yarn", source)])).unwrap();
    let line = first_line(&mut runner);
    assert_eq!(line.tags, ["glad", "a:b"]);
    assert_eq!(line.node.unwrap().tags, ["rain", "night", "music:slow waltz"]);
}

#[test]
fn markup_that_is_not_drawn_comes_as_ranges_with_properties() {
    let text =
        line("Ann: é [wave=2 loud=true at={$n} by=\"x{$n}\"]a [glow]b[/wave] [bell kind=tin/] c[/] d").text;
    assert_eq!(text.text, "é a b c d");
    assert_eq!(
        serde_json::to_string(&text.attributes).unwrap().replace('"', ""),
        "[{name:wave,range:{start:3,end:6},properties:{at:2.0,by:x2,loud:true,wave:2.0}},\
          {name:glow,range:{start:5,end:8}},{name:bell,range:{start:7,end:7},properties:{kind:tin}}]"
    );
}

#[test]
fn bold_italics_colours_and_pauses_are_drawn() {
    let text = line("[b]A[/b][pause=500/][i]B[/i][pause=1.5/][color=\\#ff0000]C[/color]").text;
    let styles: Vec<_> =
        text.runs.iter().map(|run| (run.style.bold, run.style.italic, run.style.color.is_some())).collect();
    assert_eq!(styles, [(true, false, false), (false, true, false), (false, false, true)]);
    assert_eq!(text.pauses.iter().map(|pause| pause.seconds).collect::<Vec<_>>(), [0.5, 1.5]);
    assert_eq!(text.attributes, []);
}

#[test]
fn wordings_are_picked_and_other_brackets_stay_as_they_are() {
    for (written, expected) in [
        ("[plural value={$n} one=\"an oar\" other=\"% oars, 5\\% of {$n * 20}\"/]", "2 oars, 5% of 40"),
        ("[ordinal value={$n + 20} one=%st two=\"%nd\" other=%th /]", "22nd"),
        ("[select value={$n > 1} true=yes false=no/]", "yes"),
        ("[select value={$n} 1=one other=\"not one\"/]", "not one"),
        ("[nomarkup][b]{$n}[/b][/nomarkup] \\[a\\] \\{\\} \\\\ \\o/", "[b]2[/b] [a] {} \\ \\o/"),
        ("[laughs] Ho, {$n}.", "[laughs] Ho, 2."),
        ("A value is never markup, {$who}", "A value is never markup, [b]Bo"),
    ] {
        assert_eq!(line(written).text.text, expected);
    }
}
