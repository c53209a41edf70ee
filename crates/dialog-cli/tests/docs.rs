//! Plays the examples in the writers' pages, and compares them with the output printed under them.
//!
//! A code block in one of the script languages, or in TOML, is a file; a name may follow the language. The files
//! of a section make a project. The `text` block after them is what that project prints, and its `> ` lines are
//! what the player answers. Files with no such block only have to play.
#![allow(clippy::unwrap_used, reason = "a test's helpers fail it by panicking")]

use std::{fs, path::Path, process::Command};

use serde_json::Value;

const LANGUAGES: [&str; 9] = ["ink", "yarn", "twee", "dlg", "ez", "cutscene", "toml", "json", "txt"];

#[derive(Default)]
struct Example {
    files: Vec<(String, String)>,
    output: Option<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let mut all = Vec::new();
    let mut current = Example::default();
    let mut lines = page.lines();
    while let Some(line) = lines.next() {
        if let Some(info) = line.strip_prefix("```") {
            let block: String =
                lines.by_ref().take_while(|it| *it != "```").flat_map(|it| [it, "\n"]).collect();
            match info.split_once(' ').unwrap_or((info, "")) {
                ("text", _) => current.output = Some(block),
                ("toml", "") => current.files.push(("dialog.toml".into(), block)),
                (language, _) if !LANGUAGES.contains(&language) => {}
                (language, "") => current.files.push((format!("story.{language}"), block)),
                (_, name) => current.files.push((name.into(), block)),
            }
        }
        if line.starts_with('#') || current.output.is_some() {
            all.push(std::mem::take(&mut current));
        }
    }
    all.into_iter().chain([current]).filter(|example| !example.files.is_empty()).collect()
}

fn play(example: &Example) -> Result<String, String> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in &example.files {
        dialog_core::write_atomically(&folder.path().join(name), text.as_bytes()).unwrap();
    }
    let answers: Vec<_> =
        example.output.iter().flat_map(|it| it.lines()).filter_map(|it| it.strip_prefix("> ")).collect();
    let mut command = Command::new(env!("CARGO_BIN_EXE_dlg"));
    command.current_dir(&folder).env("NO_COLOR", "1").args(["play", ".", "--json"]);
    let (picks, typed): (Vec<&str>, Vec<&str>) = answers.iter().partition(|it| it.parse::<u8>().is_ok());
    command.args((!picks.is_empty()).then(|| format!("--choose={}", picks.join(","))));
    let output = command.args(typed.iter().flat_map(|text| ["--input", text])).output().unwrap();
    if !output.stderr.is_empty() {
        return Err(String::from_utf8(output.stderr).unwrap());
    }
    let mut answers = answers.into_iter().map(|answer| format!("> {answer}\n"));
    let events = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
    Ok(events.map(|event| describe(&event.unwrap(), &mut answers)).collect())
}

fn describe(event: &Value, answers: &mut impl Iterator<Item = String>) -> String {
    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let list = |key: &str| event[key].as_array().unwrap().iter();
    match event["event"].as_str().unwrap() {
        "line" if event["name"].is_null() => format!("{}\n", text(&event["text"])),
        "line" => format!("{}: {}\n", text(&event["name"]), text(&event["text"])),
        "command" => format!(
            "({})\n",
            [&event["name"]].into_iter().chain(list("args")).map(text).collect::<Vec<_>>().join(" ")
        ),
        "input" => format!("{}\n{}", text(&event["prompt"]), answers.next().unwrap_or_default()),
        "choices" => {
            let row = |(option, number): (&Value, usize)| {
                let note = if option["enabled"] == true { "" } else { " (unavailable)" };
                format!("  {number}. {}{note}\n", text(&option["text"]))
            };
            list("options").zip(1..).map(row).chain(answers.next()).collect()
        }
        _ => String::new(),
    }
}

#[test]
fn every_example_prints_what_its_page_says() {
    let mut failures = Vec::new();
    for page in [
        "writing",
        "dialogue-lines",
        "twee",
        "expressions",
        "twine",
        "ezlang",
        "cutscenes",
        "projects",
        "ink",
        "yarn",
    ] {
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../docs/{page}.md"));
        let examples = examples(&fs::read_to_string(path).unwrap());
        assert!(!examples.is_empty(), "{page}.md has no example");
        for example in examples {
            let actual = play(&example);
            let expected = example.output.as_deref().map(str::trim_end);
            let (Ok(printed) | Err(printed)) = &actual;
            if expected.map_or(actual.is_err(), |expected| printed.trim_end() != expected) {
                failures.push(format!("{page}.md:\n{}--- prints\n{printed}", example.files[0].1));
            }
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
