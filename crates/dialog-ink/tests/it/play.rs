//! Plays stories, and writes down what a player would see.

use std::sync::Arc;

use dialog_core::{Declarations, Event, GamePath, Loader, MemoryFiles, Program, Project, Runner};
use dialog_ink::Ink;

pub(crate) fn loader() -> Loader {
    Loader::default().with(&Ink)
}

/// A folder of these files, each with its path.
pub(crate) fn project(files: &[(&str, &str)]) -> Project {
    let files: MemoryFiles = files.iter().map(|&(path, text)| (GamePath::new(path).unwrap(), text)).collect();
    loader().files(Arc::new(files), "story")
}

pub(crate) fn compile(script: &str) -> Program {
    match dialog_ink::parse(script).compile(&Declarations::default()) {
        Ok(program) => program,
        Err(errors) => panic!("{}\n{script}", errors.render(false)),
    }
}

pub(crate) fn start(script: &str) -> Runner {
    Runner::new(compile(script)).expect("the story starts")
}

/// One thing that a player sees.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Seen {
    Line(String, Vec<String>),
    Menu(Vec<String>),
    Command(String),
    End,
    Error(String),
}

pub(crate) fn step(runner: &mut Runner) -> Seen {
    match runner.next() {
        Ok(Event::Line(line)) => {
            Seen::Line(line.to_string(), line.tags().into_iter().map(String::from).collect())
        }
        Ok(Event::Menu(menu)) => {
            Seen::Menu(menu.options().map(|option| option.label.text().into()).collect())
        }
        Ok(Event::Command(command)) => Seen::Command(format!("{} {}", command.name, command.args.join(" "))),
        Ok(Event::Input(_) | Event::End) => Seen::End,
        Err(error) => Seen::Error(error.fault.to_string()),
    }
}

/// Plays on, with options counted from 1, up to the end or to a menu for which there is no pick.
pub(crate) fn transcript(runner: &mut Runner, picks: &[usize]) -> Vec<String> {
    let mut picks = picks.iter();
    let mut said = Vec::new();
    loop {
        match step(runner) {
            Seen::Line(text, tags) => said.push(tags.iter().fold(text, |line, tag| format!("{line} #{tag}"))),
            Seen::Command(command) => said.push(format!("! {command}")),
            Seen::Menu(options) => {
                said.push(format!("? {}", options.join(" / ")));
                let Some(pick) = picks.next() else { return said };
                runner.choose(pick - 1).expect("the menu has that option");
            }
            Seen::Error(error) => return [said, vec![format!("error: {error}")]].concat(),
            Seen::End => return said,
        }
    }
}

pub(crate) fn play(script: &str, picks: &[usize]) -> Vec<String> {
    transcript(&mut start(script), picks)
}
