//! Finds what is wrong with maps before they are played.

use std::collections::{HashMap, HashSet};

use dialog_core::{
    Declarations, Diagnostic, Diagnostics, Dialog, Parsed, Program, Span, Story, Type, diagnostic::Suggester,
    names::composed, program::Scope,
};

use crate::{
    geometry::Position,
    import,
    map::data::{Map, MapEvent, Page},
    map_command::{MapCommand, Route},
};

/// Placing an error searches its file, so only this many of them are placed.
const MOST_PLACED: usize = 200;

#[derive(Default)]
struct Checker {
    suggester: Suggester,
    errors: Diagnostics,
}

/// Compiles a story, and checks it and the maps against each other.
pub(super) fn compile(
    maps: &[Map],
    story: &mut Parsed<Story>,
    declarations: &Declarations,
) -> Result<Program, Diagnostics> {
    let mut checker = Checker::default();
    let mut by_name = HashMap::new();
    let nodes: HashSet<_> = story.value.nodes.iter().map(|node| node.name.as_str()).collect();
    for map in maps {
        if by_name.insert(composed(&map.name), map).is_some() {
            checker.error(map, &[], format!("two maps are named `{}`; rename one", map.name));
        }
        if let Some(Err(reason)) = map.entry.map(|entry| arrival(map, Some(entry))) {
            checker.error(map, &[], format!("the entry cannot be used: {reason}"));
        }
        let mut names = HashSet::new();
        for event in &map.events {
            if !names.insert(&event.name) {
                checker.about(map, event, None, "another event has this name; rename one".into());
            }
            checker.event(map, event, &nodes);
        }
    }
    let events = maps.iter().flat_map(|map| &map.events).map(|event| event.name.as_str());
    let targets: HashSet<_> = events.chain([Route::PLAYER, Route::SELF]).collect();
    let compiled = import::compile(story, declarations, |command| match command {
        MapCommand::Teleport(teleport) => match by_name.get(&*composed(&teleport.map)) {
            Some(map) => arrival(map, teleport.to).map(drop),
            None => Err(checker.missing("map", &teleport.map, maps.iter().map(|map| map.name.as_str()))),
        },
        MapCommand::Move(route) if !targets.contains(route.target.as_str()) => {
            Err(checker.missing("event", &route.target, targets.iter().copied()))
        }
        MapCommand::Move(_) | MapCommand::SelfSwitch { .. } | MapCommand::Wait(_) => Ok(()),
    });
    let program = match compiled {
        Ok(program) => program,
        Err(errors) => return Err(errors.into_iter().chain(checker.errors).collect()),
    };
    for map in maps {
        for event in &map.events {
            checker.conditions(map, event, &program);
        }
    }
    if checker.errors.is_empty() { Ok(program) } else { Err(checker.errors) }
}

/// The tile that a teleport leads to, or why it leads nowhere.
pub(super) fn arrival(map: &Map, to: Option<Position>) -> Result<Position, String> {
    let at = to
        .or(map.entry)
        .ok_or_else(|| format!("the map `{}` has no entry; give it one, or name a tile", map.name))?;
    match map.tile(at) {
        None => Err(format!("{at} is outside the map `{}`", map.name)),
        Some(tile) if tile.solid => Err(format!("{at} is a wall of the map `{}`", map.name)),
        Some(_) => Ok(at),
    }
}

impl Checker {
    fn event(&mut self, map: &Map, event: &MapEvent, nodes: &HashSet<&str>) {
        if event.name.is_empty() || event.name == Route::PLAYER || event.name == Route::SELF {
            let message = "a route could not tell this name from `player` or `self`; rename it";
            self.about(map, event, None, message.into());
        }
        if map.tile(event.at).is_none() {
            let message = format!("{} is outside the map, whose tiles count from [0, 0]", event.at);
            self.about(map, event, None, message);
        }
        for page in &event.pages {
            self.page(map, event, page, nodes);
        }
    }

    fn page(&mut self, map: &Map, event: &MapEvent, page: &Page, nodes: &HashSet<&str>) {
        let runs = [page.script.is_some(), page.dialog.is_some(), !page.commands.is_empty()];
        if runs.into_iter().filter(|&is_given| is_given).count() > 1 {
            self.about(map, event, None, "a page runs only one of `script`, `dialog` and `commands`".into());
        }
        if let Some(script) = page.script.as_deref()
            && !nodes.contains(script)
            && !nodes.contains(&*composed(script))
        {
            self.about(map, event, Some(script), self.missing("node", script, nodes.iter().copied()));
        }
        if let Some(dialog) = page.dialog.as_deref()
            && !nodes.contains(Dialog::entry(dialog).as_str())
        {
            let prefix = Dialog::entry("");
            // Other nodes stand as empty names, so that the suggester counts the work of passing them.
            let dialogs = nodes.iter().map(|node| node.strip_prefix(prefix.as_str()).unwrap_or_default());
            self.about(map, event, Some(dialog), self.missing("dialog", dialog, dialogs));
        }
    }

    /// Checks that what the pages need is something that the story has.
    fn conditions(&mut self, map: &Map, event: &MapEvent, program: &Program) {
        for when in event.pages.iter().map(|page| &page.when) {
            let switches = when.switches.iter().map(|name| (name, Type::Bool));
            for (name, wanted) in switches.chain(when.variables.keys().map(|name| (name, Type::Number))) {
                let message = match program.variable(name).map(|id| program.variable_info(id).kind) {
                    Some(kind) if kind == wanted => continue,
                    Some(kind) => format!("the page needs {wanted}, but `{name}` holds {kind}"),
                    None => {
                        let known = program
                            .variables()
                            .filter(|it| !matches!(it.scope, Scope::Local(_)) && !it.is_hidden());
                        format!(
                            "nothing sets or declares `{name}`{}",
                            self.hint(name, known.map(|it| it.name))
                        )
                    }
                };
                self.about(map, event, Some(name), message);
            }
        }
    }

    fn missing<'a>(&self, what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
        format!("there is no {what} named `{name}`{}", self.hint(name, known))
    }

    fn hint<'a>(&self, name: &str, known: impl Iterator<Item = &'a str>) -> String {
        let nearest = self.suggester.nearest(name, known).filter(|other| !other.is_empty());
        nearest.map_or(String::new(), |other| format!("; did you mean `{other}`?"))
    }

    /// Reports an error at an event's name or, if one is given, at the next use of a word after it.
    fn about(&mut self, map: &Map, event: &MapEvent, word: Option<&str>, message: String) {
        let name = format!("\"{}\"", event.name);
        let mut words = vec![name.as_str()];
        words.extend(word);
        self.error(map, &words, format!("in the event `{}`: {message}", event.name));
    }

    /// Reports an error at the last of `words`, each of which is looked for in the map's file after the one before.
    fn error(&mut self, map: &Map, words: &[&str], message: String) {
        let mut span = Span::default();
        if self.errors.len() < MOST_PLACED {
            for word in words.iter().filter(|word| !word.is_empty()) {
                let rest = map.source.text().get(span.end as usize..).unwrap_or_default();
                if let Some(found) = rest.matches(word).next() {
                    span = Span::of(found, map.source.text());
                }
            }
        }
        self.errors.push(Diagnostic::error("map", &map.source, span, message));
    }
}
