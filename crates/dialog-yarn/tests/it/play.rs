//! Plays stories, and writes down what a player would see.

use std::sync::Arc;

use dialog_core::{Event, GamePath, Loader, MemoryFiles, Program, Project, Runner};
use dialog_yarn::Yarn;

pub(crate) fn loader() -> Loader {
    Loader::default().with(&Yarn)
}

/// A folder of these files, each with its path.
pub(crate) fn project(files: &[(&str, &str)]) -> Project {
    let files: MemoryFiles = files.iter().map(|&(path, text)| (GamePath::new(path).unwrap(), text)).collect();
    loader().files(Arc::new(files), "story")
}

/// A script whose first node is `Start`, with this body. The body can go on to other nodes.
pub(crate) fn script(body: &str) -> String {
    format!("title: Start\n---\n{body}\n===\n")
}

pub(crate) fn compile(files: &[(&str, &str)]) -> Arc<Program> {
    match project(files).compile() {
        Ok(game) => game.program().clone(),
        Err(errors) => panic!("{}\n{files:?}", errors.render(false)),
    }
}

/// A runner of a [`script`], whose groups leave nothing to chance.
pub(crate) fn start(body: &str) -> Runner {
    let files = [("a.yarn", &*script(body)), ("dialog.toml", "saliency = \"best-least-recent\"")];
    Runner::new(compile(&files)).unwrap()
}

/// The next event in words. An option that cannot be picked is in brackets.
pub(crate) fn step(runner: &mut Runner) -> Option<String> {
    Some(match runner.next() {
        Ok(Event::Line(line)) => line.to_string(),
        Ok(Event::Menu(menu)) => {
            let label = |option: dialog_core::MenuOption<'_>| {
                assert_eq!(option.hidden, !option.enabled);
                if option.enabled { option.label.to_string() } else { format!("({})", option.label) }
            };
            format!("? {}", menu.options().map(label).collect::<Vec<_>>().join(" / "))
        }
        Ok(Event::Command(command)) => format!("! {} {}", command.name, command.args.join("|")).trim().into(),
        Ok(Event::Input(_) | Event::End) => return None,
        Err(error) => format!("error: {}", error.fault),
    })
}

/// Plays on, with options counted from 1, up to the end or to a menu for which there is no pick.
pub(crate) fn transcript(runner: &mut Runner, picks: &[usize]) -> Vec<String> {
    let mut picks = picks.iter();
    let mut said = Vec::new();
    while let Some(event) = step(runner) {
        let is_menu = event.starts_with("? ");
        let has_failed = event.starts_with("error: ");
        said.push(event);
        if has_failed {
            break;
        }
        if is_menu {
            let Some(pick) = picks.next() else { break };
            runner.choose(pick - 1).expect("the menu has that option");
        }
    }
    said
}

pub(crate) fn play(body: &str, picks: &[usize]) -> Vec<String> {
    transcript(&mut start(body), picks)
}

/// What each of several runs of `Start` shows, on one state.
pub(crate) fn runs(runner: &mut Runner, count: usize) -> Vec<String> {
    let run = |_| {
        runner.start("Start").unwrap();
        transcript(runner, &[]).join(" ")
    };
    (0..count).map(run).collect()
}
