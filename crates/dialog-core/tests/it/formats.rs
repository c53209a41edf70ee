//! Ezlang and cutscenes as data and in projects, and what holds for any input to any parser.

use std::{fmt::Write, sync::Arc};

use dialog_core::{
    Declarations, Format, GamePath, MemoryFiles, Project, Runner, Source,
    ezlang::{EntryKind, parse_ezlang},
    parse_cutscene,
};
use fastrand::Rng;
use serde_json::json;

use crate::play::{compile_as, play};

pub(crate) fn project(files: &[(&str, &str)]) -> Project {
    let files: MemoryFiles = files.iter().map(|(path, text)| (GamePath::new(path).unwrap(), *text)).collect();
    Project::from_files(Arc::new(files), "game", None)
}

/// What a player reads, without the commands.
fn read_out(project: &Project) -> Vec<String> {
    let mut runner = Runner::new(project.compile().unwrap().program().clone()).unwrap();
    play(&mut runner, &[]).into_iter().filter(|line| !line.starts_with('!')).collect()
}

#[test]
fn ezgal_scripts_of_one_name_are_told_apart_by_their_folders() {
    let mut files = vec![
        ("script/start.txt", "Top.\n{script:a/intro.txt}"),
        ("script/a/intro.txt", "A.\n{script:b\\intro, jump:late}"),
        ("script/b/intro.txt", "Skipped.\n@late\nB.\n{jump:last}\n@last\n{script:start/start}"),
        ("script/start/start.txt", "Inner.\n{script:only}"),
        ("script/deep/only.txt", "Only."),
    ];
    assert_eq!(read_out(&project(&files)), ["Top.", "A.", "B.", "Inner.", "Only.", "END"]);

    files.push(("script/init.json", r#"{"start": "start/start.txt"}"#));
    assert_eq!(read_out(&project(&files)), ["Inner.", "Only.", "END"]);

    files.push(("script/unsure.txt", "{script:intro}"));
    let error = project(&files).compile().unwrap_err().to_string();
    assert!(
        error.contains("several scripts are named `intro` (write its folder too, as in `a/intro`)"),
        "{error}"
    );
}

#[test]
fn a_file_is_found_by_its_name_in_either_unicode_form() {
    let project = project(&[
        ("a.twee", ":: Start\n[url=th\u{e9}]Tea[/url]\n<<call \"caf\u{e9}\">>"),
        ("cafe\u{301}.ez", "Hot.\n{script:\u{304c}, jump:e\u{301}}"),
        ("\u{304b}\u{3099}.ez", "Skipped.\n@\u{e9}\nCold."),
        ("glossary/the\u{301}.txt", "Leaves."),
    ]);
    assert_eq!(read_out(&project), ["Tea", "Hot.", "Cold.", "END"]);
    let mut runner = Runner::new(project.compile().unwrap().program().clone()).unwrap();
    assert_eq!(runner.glossary("th\u{e9}").unwrap().text, "Leaves.");
    assert_eq!(runner.start("cafe\u{301}"), Ok(()));
}

#[test]
fn a_flow_resolves_each_type() {
    let script = "[全屏]\n{bg:a}\nAnn:Hi\n@here\n{wait:0}\n[选项]\n{script:b.txt, jump:x}Go\n@[exit]";
    let mut flow = serde_json::to_value(parse_ezlang(script).into_result().unwrap()).unwrap();
    flow[2]["options"][0].as_object_mut().unwrap().remove("span");
    flow.as_array_mut().unwrap().iter_mut().for_each(|it| drop(it.as_object_mut().unwrap().remove("span")));
    let expected = json!([
        {"type": "full screen", "clears": true, "cues": [{"background": "a"}], "speaker": "Ann", "text": "Hi"},
        {"type": "scene", "labels": ["here"], "wait": 0.0},
        {"type": "options", "options": [{"text": "Go", "script": "b.txt", "jump": "x"}], "exits": true},
    ]);
    assert_eq!(flow, expected);
}

#[test]
fn a_voice_goes_with_its_line() {
    let story = Format::Ezlang.parse("{voice:a1}\n@here\n{wait:1}Hi").into_result().unwrap();
    let voices: Vec<_> = story.nodes[1].body.iter().flat_map(|it| it.texts()).map(|it| it.voice()).collect();
    assert_eq!(voices, [Some("a1")]);
}

#[test]
fn an_ezgal_game_starts_where_its_settings_say() {
    let settings = r#"{ // the menu
        "start": {"title": {"text": "a // b \" /* c"}}, /* was "start.txt", */
        "game": {"script": {"start": "1.5.txt",},},
    }"#;
    let mut files = vec![
        ("script/start.txt", "Start.\n{script:1.5, jump:b}"),
        ("script/1.5.txt", "A.\n@b\n[url=tide]B.[/url]"),
        ("technical/tide.txt", "It turns."),
        ("notes.txt", "{ not a script"),
    ];
    assert_eq!(read_out(&project(&files)), ["Start.", "B.", "END"]);
    files.push(("script/init.json", settings));
    assert_eq!(read_out(&project(&files)), ["A.", "B.", "END"]);
    assert_eq!(project(&files).compile().unwrap().title(), "a // b \" /* c");
}

#[test]
fn broken_ezgal_settings_are_placed() {
    for (settings, place) in [("{\n/* a\n}", "init.json:2:1"), ("{\n/* a\n*/\n\"b\" 1}", "init.json:4:1")] {
        let error =
            project(&[("script/start.txt", "Hi"), ("script/init.json", settings)]).compile().unwrap_err();
        assert!(error.to_string().contains(place), "{error}");
    }
}

#[test]
fn a_sign_that_toml_refuses_is_named() {
    let slips = [
        ("title = “A”", "curly"),
        ("title\u{a0}= \"A\"", "no-break"),
        ("title ＝ \"A\"", "full-width"),
        ("```toml", "backticks"),
        ("[characters.雪]", "in quotes"),
    ];
    for (config, cause) in slips {
        let error = project(&[("dialog.toml", config)]).compile().unwrap_err();
        assert!(error.to_string().contains(cause), "{error}");
    }
}

#[test]
fn a_script_on_disk_brings_those_it_leads_to() {
    let folder = tempfile::tempdir().unwrap();
    let files = [
        ("a.ez", "A.\n{script:b.ez}"),
        ("b.ez", "B.\n{script:c}"),
        ("c.ez", "C."),
        ("draft.ez", "{bg:a"),
        ("game/script/start.txt", "Start."),
        ("game/script/two.txt", "Two.\n{script:start.txt}"),
    ];
    for (name, text) in files {
        dialog_core::write_atomically(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    let open = |name| read_out(&Project::open(folder.path().join(name), None).unwrap());
    assert_eq!(open("a.ez"), ["A.", "B.", "C.", "END"]);
    assert_eq!(open("game/script/two.txt"), ["Two.", "Start.", "END"]);
}

#[test]
fn a_called_script_returns_from_any_label() {
    let story = ":: Start\n<<call \"aside\">>\nBack.";
    let files = [("a.twee", story), ("aside.ez", "{jump:b}\n@b\nAside.\n@[exit]\n@c\nNever.")];
    assert_eq!(read_out(&project(&files)), ["Aside.", "Back.", "END"]);
}

#[test]
fn only_marked_cutscene_text_is_translatable() {
    let file = r#"(dirtyblobwars-cutscene (version 1) (page (text (_"a"))) (page (text "b")))"#;
    let story = Format::Cutscene.parse(file).into_result().unwrap();
    let texts = story.nodes[0].body.iter().flat_map(|it| it.texts());
    assert_eq!(texts.map(|it| (&*it.key, it.verbatim)).collect::<Vec<_>>(), [("a", false), ("b", true)]);
}

fn pick<'a>(random: &mut Rng, among: &[&'a str]) -> &'a str {
    among[random.usize(..among.len())]
}

#[test]
fn ezlang_shows_each_line_in_its_type_however_it_is_laid_out() {
    let mut random = Rng::with_seed(6);
    for _ in 0..300 {
        let (mut script, mut expected, mut kind) = (String::new(), Vec::new(), EntryKind::Dialogue);
        for number in 0..random.usize(..20) {
            let filler =
                ["", " \n", "# a:b\n", "'''\n[全屏]\n'''\n", "{}\n", "{bg:a,\n ef:b}\n", "[Scene]\n"];
            script += pick(&mut random, &filler);
            match random.u8(..6) {
                0 => {
                    (kind, script) =
                        (EntryKind::Dialogue, script + pick(&mut random, &["[对话框]", "[dialogue]"]))
                }
                1 => {
                    (kind, script) =
                        (EntryKind::FullScreen, script + pick(&mut random, &["[全屏]", "[Full Screen]"]))
                }
                2 => write!(script, "@label{number}").unwrap(),
                _ => {
                    let (space, colon) =
                        (pick(&mut random, &["", "\t", "　"]), pick(&mut random, &[":", "：", " : "]));
                    write!(script, "{space}雪{colon}at 1:{number}{space}").unwrap();
                    expected.push((kind, format!("雪: at 1:{number}")));
                }
            }
            script += pick(&mut random, &["\n", "\r\n"]);
        }
        let flow = parse_ezlang(script.as_str()).into_result().unwrap();
        assert!(
            flow.iter().all(|it| it.text.is_some() || !it.cues.is_empty() || !it.labels.is_empty()),
            "{script}"
        );
        let said = flow
            .iter()
            .filter_map(|it| Some((it.kind, format!("{}: {}", it.speaker.as_ref()?, it.text.as_ref()?.key))));
        assert_eq!(said.collect::<Vec<_>>(), expected, "{script}");
        let mut played = play(&mut Runner::new(compile_as(Format::Ezlang, &script).unwrap()).unwrap(), &[]);
        played.retain(|line| line.starts_with('雪'));
        assert!(played.iter().eq(expected.iter().map(|(_, line)| line)), "{script}");
    }
}

#[test]
fn a_cutscene_reads_back_as_written_however_it_is_laid_out() {
    let mut random = Rng::with_seed(6);
    for _ in 0..300 {
        let (mut file, mut expected, mut image) =
            (String::from("(dirtyblobwars-cutscene(version 1)"), Vec::new(), None);
        for number in 0..random.usize(..6) {
            let word = pick(&mut random, &["x", "(page)", "; no", "\"q\"", "a\\b", "雪"]);
            let string = format!(
                "\"{}{}{number}\"",
                word.replace('\\', "\\\\").replace('"', "\\\""),
                pick(&mut random, &[" ", "\n", " \r\n\t"])
            );
            let form = pick(&mut random, &["S", "(_S)", "(_ S)", "(_(S))", "_(S)"]);
            let mut tags = vec![format!("(text {})", form.replace('S', &string))];
            let time = random.bool().then(|| f32::from(random.u8(..)) / 4.0);
            tags.extend(time.map(|time| format!("(time {time})")));
            if random.bool() {
                tags.push(format!("(image \"{}\")", image.insert(format!("{number}.png"))));
            }
            random.shuffle(&mut tags);
            write!(file, "(page{})", tags.join(pick(&mut random, &["", " ", " ; (\"\n"]))).unwrap();
            expected.push((format!("{word} {number}"), form != "S", time, image.clone()));
        }
        let pages = parse_cutscene(format!("{file})")).into_result().unwrap().pages;
        let pages =
            pages.into_iter().map(|it| (it.text.into(), it.translatable, it.time, it.image.map(Into::into)));
        assert_eq!(pages.collect::<Vec<_>>(), expected, "{file}");
    }
}

#[test]
fn any_jumble_of_a_format_is_read_or_refused_at_a_real_place() {
    let twee = "\n|\n:: A\n| |a|雪|[[|]]|[|]|[b]|<<|>>|<<if true>>|<<else>>|<</if>>|<<switch $a>>|<<case 1>>|<</switch>>|\
        <<set $a to 1>>|->|–>|@a |- |\\|\"|\"\"\"|''|//|*|__|`|{{{|}}}|/%|«|»|set $a|<ruby>|<rt>|<svg>|# |(if: $a)|(else:)|(link:|)|\
        /*|*/|%/|{|}|<<nobr>>|<</nobr>>|(print: |<<print |\\u00e9|'|not | and | or | is |it|_a|<<goto A>>|<<include A>>|!|＜＜|：：";
    let ezlang = "\n|\n| |a|雪|{|}|｛|:|：|,|，|-1x1-1|jump:|wait:|1|@|@[exit]|[选项]|[Scene]|[全屏]|[|]|[b]|\\|'''|#|\"";
    let cutscene = "(|)|)| |\n|\"|“|”|\\|;|_|(page |(text |(time |(image |(version 1)|1|雪";
    let formats = [
        (Format::Twee, ":: Start\n", twee),
        (Format::SugarCube, ":: Start\n", twee),
        (Format::Harlowe, ":: Start\n", twee),
        (Format::Ezlang, "", ezlang),
        (Format::Cutscene, "(dirtyblobwars-cutscene ", cutscene),
    ];
    let mut random = Rng::with_seed(6);
    for (format, head, pieces) in formats {
        let pieces: Vec<_> = pieces.split('|').chain(["|", "|a>[", "|a)[", "]<a|", "](a|"]).collect();
        for _ in 0..3000 {
            let body: String = (0..random.usize(..16)).map(|_| pick(&mut random, &pieces)).collect();
            let source = Source::new("a", format!("{head}{body}"));
            match format.parse(&source).compile(&Declarations::default()) {
                Ok(program) => assert!(Runner::new(program).is_ok(), "{body:?}"),
                Err(faults) => {
                    assert!(
                        faults.iter().all(|it| it.source.text().get(it.span.range()).is_some()),
                        "{body:?}"
                    );
                }
            }
        }
    }
}

/// If each quote started a search of its own, this would not end.
#[test]
fn a_long_run_of_escaped_quotes_is_read_once() {
    for opener in ["<<print ", "(print: "] {
        let script = format!(":: Start\n{opener}{}", r#"\"\'"#.repeat(100_000));
        assert_eq!(compile_as(Format::Harlowe, &script).unwrap_err()[0].code, "unclosed");
    }
}

/// If each blank line were searched to the end of the run, this would not end.
#[test]
fn a_long_run_of_blank_lines_among_joined_ones_is_read_once() {
    let script = format!(":: Start [nobr]\nOne.{}@ann Two.", "\n".repeat(200_000));
    assert_eq!(read_out(&project(&[("a.twee", &script)])), ["One.", "ann: Two.", "END"]);
}

#[test]
fn a_report_lists_every_use_of_what_cannot_run() {
    let files = [
        ("a.twee", ":: Start\n<<remove '#a'>>\n\n<<remove '#b'>><<remove '#c'>>"),
        ("b.twee", ":: B\n<<remove '#a'>>"),
    ];
    let report = project(&files[..1]).compile().unwrap_err().render(false);
    assert!(report.contains("used 3 times, on lines 2, 4\n"), "{report}");
    let report = project(&files).compile().unwrap_err().render(false);
    assert!(
        report.contains("in a.twee on lines 2, 4\n") && report.contains("in b.twee on line 2\n"),
        "{report}"
    );
}
