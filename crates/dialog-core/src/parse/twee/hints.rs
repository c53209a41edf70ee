//! Puts the compiler's errors in Twee's terms.

use crate::{
    diagnostic::Diagnostic,
    parse::inline::{MACROS, TWINE_MACROS},
    story::{Facts, Mistake, Node, TREE_PREFIX, Variable},
    vocabulary::Signature,
};

const DECLARE: &str = "if your game's Rust code carries it out, add it to `commands` in dialog.toml; \
    without such code a command does nothing, so write the effect as a `<<widget>>`";

/// SugarCube's own macros that need a web page, timers or JavaScript, with what to write in their place.
const SUGARCUBE: [(&str, &str); 7] = [
    ("audio cacheaudio playlist", "play sound with `<<music>>` and `<<sfx>>`"),
    ("textarea numberbox", "ask for text with `<<input $name \"Prompt\">>`"),
    ("repeat stop", "nothing runs while the player reads; count turns in a variable instead"),
    ("done", "remove it and its closing macro, and move its inside to the end of the passage"),
    (
        "append prepend replace remove copy addclass removeclass toggleclass do redo",
        "there is no web page to change; write the new text as the next line",
    ),
    (
        "actions choice checkbox cycle listbox radiobutton option optionsfrom",
        "offer the choices as `-> label` lines, with `<<once>>` on those that are used up",
    ),
    ("type", "every line is typed out; `[speed=2]` sets the pace"),
];
/// Those that have nothing in their place.
const OTHER_SUGARCUBE: &str =
    "createaudiogroup createplaylist masteraudio removeaudiogroup removeplaylist track waitforaudio";

pub(in crate::parse) fn explain(mistake: Mistake<'_>, error: &mut Diagnostic, facts: &dyn Facts) {
    let help = match mistake {
        Mistake::UnknownNode { near: Some(_), .. } | Mistake::UnknownFunction { near: Some(_) } => return,
        Mistake::UnknownNode { name, .. } if name.starts_with(TREE_PREFIX) => return,
        Mistake::UnknownNode { name, near: None } => unknown_passage(name),
        Mistake::UnknownVariable { variable, near } => {
            let Some(help) = unknown_variable(variable, near, facts) else { return };
            help
        }
        Mistake::UnknownFunction { near: None } => {
            let declare = error.help.as_deref().unwrap_or_default();
            format!("{declare}; without such code, write a `<<widget>>` that ends with `<<leave VALUE>>`")
        }
        Mistake::UnknownCommand(name) => return unknown_macro(name, error, facts),
        Mistake::Arguments(signature) => format!("write `<<{signature}>>`"),
        Mistake::AgainOutsideOption => {
            error.message = "`<<again>>` is not inside an option".into();
            "indent it under an `-> option`, to offer that menu again".into()
        }
        Mistake::AskingInInit => "move it to the first passage; `StoryInit` runs silently".into(),
        Mistake::GotoOnLoad => {
            error.message = "an `onload` passage cannot go to another".into();
            "play goes on where it was saved; to run another passage and come back, use `<<call>>`".into()
        }
    };
    error.help = Some(help);
}

fn unknown_passage(name: &str) -> String {
    let help = if name.contains("://") {
        "a link leads to a passage; write a web address as plain text"
    } else if name.contains(['→', '←', '｜', '–', '＞']) {
        "between a label and its passage, type `->` or `|` with plain keyboard signs"
    } else {
        return format!("add a passage that starts with `:: {name}`");
    };
    help.into()
}

fn unknown_variable(variable: &Variable, near: Option<&str>, facts: &dyn Facts) -> Option<String> {
    // Chinese and Japanese have no space to end a name.
    let name = variable.name.as_str();
    let shorter =
        name.char_indices().take(16).filter(|(_, letter)| !letter.is_ascii()).map(|(at, _)| &name[..at]);
    if let Some(start) = shorter.filter(|start| facts.has_variable(start)).last() {
        return Some(format!("to show `${start}` right before a word, write `<<= ${start}>>`"));
    }
    if near.is_some() {
        return None;
    }
    Some(if variable.local {
        format!("set it in this passage, or use `${name}` to share it")
    } else {
        format!(
            "set it with `<<set {variable} to …>>`, declare it in dialog.toml, or write `$$` for a dollar sign"
        )
    })
}

fn unknown_macro(name: &str, error: &mut Diagnostic, facts: &dyn Facts) {
    let mut listed = SUGARCUBE.into_iter().chain([(OTHER_SUGARCUBE, DECLARE)]);
    if let Some((_, help)) = listed.find(|(names, _)| names.split(' ').any(|listed| listed == name)) {
        error.message = format!("SugarCube's `<<{name}>>` cannot be run here");
        error.help = Some(help.into());
        return;
    }
    let commands = facts.declarations().vocabulary.iter().map(Signature::name);
    let widgets = facts.story().nodes.iter().filter_map(Node::as_widget);
    error.message = format!("there is no macro or command `<<{name}>>`");
    error.help = Some(
        match facts
            .suggester()
            .nearest(name, commands.chain(widgets).chain(MACROS.iter().chain(TWINE_MACROS).copied()))
        {
            Some(other) => format!("did you mean `<<{other}>>`?"),
            None => DECLARE.into(),
        },
    );
}
