//! What a player can type besides an answer.

use std::io;

use dialog_core::{Fit, Locale};
use dialog_vn::{Pace, Phase, SaveError, Slot};

use super::Terminal;
use crate::failure::Failure;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Command {
    Save,
    Load,
    Continue,
    Saves,
    Back,
    Backlog,
    Skip,
    Glossary,
    Language,
    Help,
    Quit,
}

/// Each command's usage, whose first word is its name, its short name, and what it does.
const COMMANDS: [(Command, &str, &str, &str); 11] = [
    (Command::Save, "save [N]", "s", "save to slot N, or quick-save"),
    (Command::Load, "load [N|auto]", "l", "load slot N, the autosave, or the quick save"),
    (Command::Continue, "continue", "c", "load the newest save"),
    (Command::Saves, "saves", "slots", "list the saves"),
    (Command::Back, "back [N]", "b", "go back one step, or N"),
    (Command::Backlog, "backlog [N]", "log", "show the last 20 lines, or N"),
    (Command::Skip, "skip", "k", "skip the lines that you have read"),
    (Command::Glossary, "glossary [TERM]", "g", "explain the underlined words"),
    (Command::Language, "language [TAG]", "lang", "list the languages, or switch"),
    (Command::Help, "help", "?", "show this"),
    (Command::Quit, "quit", "q", "autosave and leave"),
];

/// A command and its argument. Where any text is an answer, a command starts with `/` or `:`.
pub(super) fn parse(typed: &str, needs_prefix: bool) -> Option<(Command, &str)> {
    let typed = typed.strip_prefix(['/', ':']).or((!needs_prefix).then_some(typed))?;
    let (word, argument) = typed.split_once(char::is_whitespace).unwrap_or((typed, ""));
    let (command, ..) = COMMANDS.iter().find(|(_, usage, short, _)| {
        let is_named = usage.split(' ').take(1).chain([*short]).any(|name| name.eq_ignore_ascii_case(word));
        is_named && (argument.is_empty() || usage.contains(' '))
    })?;
    Some((*command, argument.trim()))
}

impl Terminal {
    pub(super) fn obey(&mut self, command: Command, argument: &str) -> Result<(), Failure> {
        let slot = match argument.to_lowercase().as_str() {
            "" | "quick" => Some(Slot::Quick),
            "auto" if command == Command::Load => Some(Slot::Auto),
            number => number.parse().ok().map(Slot::Number),
        };
        let has_quick_save = || self.play.used_slots().contains(&Slot::Quick);
        match (command, slot) {
            (Command::Save | Command::Load, None) => self.screen.aside("Slots are numbered: try 1.")?,
            (Command::Save, Some(slot)) => self.save(slot)?,
            (Command::Load, slot) if !argument.is_empty() || has_quick_save() => self.load(slot)?,
            (Command::Load | Command::Continue, _) => self.load(self.play.latest_slot())?,
            (Command::Saves, _) => self.list_saves()?,
            (Command::Back, _) => self.back(argument.parse().unwrap_or(1))?,
            (Command::Backlog, _) => self.backlog(argument.parse().unwrap_or(20))?,
            (Command::Skip, _) => self.skip()?,
            (Command::Glossary, _) => self.glossary(argument)?,
            (Command::Language, _) => self.language(argument)?,
            (Command::Help, _) => self.help()?,
            (Command::Quit, _) => {}
        }
        self.screen.gap()?;
        self.new_scene.set(false);
        let has_moved = self.printed != Some(self.play.revision());
        if let Some(line) = self.play.line().filter(|_| has_moved && self.play.phase() != Phase::Line) {
            self.screen.entry(line)?;
        }
        // What the story waits on comes last again, so that the player sees what Enter goes on from.
        self.printed = None;
        Ok(())
    }

    fn save(&mut self, slot: Slot) -> io::Result<()> {
        let saved = match self.play.save(slot) {
            Err(SaveError::Occupied) => {
                self.screen.aside(format_args!("{}\nReplace it? [y/N]", self.describe(slot)))?;
                if !self
                    .keyboard
                    .answer()
                    .is_some_and(|answer| matches!(&*answer.to_lowercase(), "y" | "yes"))
                {
                    return self.screen.aside("Not saved.");
                }
                self.play.save_over(slot)
            }
            other => other,
        };
        match saved {
            Ok(()) => self.screen.aside("Saved."),
            Err(error) => self.screen.aside(format_args!("Not saved: {error}.")),
        }
    }

    fn load(&mut self, slot: Option<Slot>) -> io::Result<()> {
        match slot.map(|slot| self.play.load(slot)) {
            None => self.screen.aside("There is no save yet."),
            Some(Ok(Fit::Exact)) => self.screen.aside("Loaded."),
            Some(Ok(Fit::Moved)) => {
                self.screen.aside("Loaded. The story has changed since, so it goes on from close by.")
            }
            Some(Err(error)) => self.screen.aside(format_args!("Not loaded: {error}.")),
        }
    }

    fn list_saves(&mut self) -> io::Result<()> {
        let rows: Vec<_> = self.play.used_slots().into_iter().map(|slot| self.describe(slot)).collect();
        self.screen.aside(if rows.is_empty() { "There is no save yet.".into() } else { rows.join("\n") })
    }

    fn describe(&self, slot: Slot) -> String {
        let contents = match self.play.slot(slot) {
            Ok(Some(info)) => {
                let words = textwrap::wrap(&info.text, 56);
                let (first, more) =
                    (words.first().map_or("", |first| first), if words.len() > 1 { "…" } else { "" });
                format!("{}{first}{more}", info.name.map(|name| name + ": ").unwrap_or_default())
            }
            Ok(None) => "empty".into(),
            Err(error) => error.to_string(),
        };
        match slot {
            Slot::Auto => format!(" auto  {contents}"),
            Slot::Quick => format!("quick  {contents}"),
            Slot::Number(number) => format!("{number:>5}  {contents}"),
        }
    }

    fn back(&mut self, steps: usize) -> io::Result<()> {
        let before = self.play.revision();
        for _ in (0..steps).take(1000) {
            while self.play.roll_back() && self.play.phase() == Phase::Wait {}
        }
        self.screen.aside(if self.play.revision() == before {
            "There is no going further back."
        } else {
            "Back."
        })
    }

    fn backlog(&mut self, count: usize) -> io::Result<()> {
        // The line in hand is printed after it anyway.
        let end = self.play.backlog_len().saturating_sub((self.play.phase() == Phase::Line).into());
        self.screen.aside("Backlog:")?;
        let mut entries = (end.saturating_sub(count)..end).filter_map(|index| self.play.backlog(index));
        entries.try_for_each(|entry| self.screen.entry(&entry))
    }

    fn skip(&mut self) -> Result<(), Failure> {
        self.play.set_pace(Pace::Skip);
        if self.play.pace() != Pace::Skip {
            return Ok(self.screen.aside("Only lines that you have read are skipped.")?);
        }
        while self.play.pace() == Pace::Skip {
            self.spend()?;
            self.play.move_on();
        }
        Ok(self.screen.aside("Skipped.")?)
    }

    fn glossary(&mut self, asked: &str) -> io::Result<()> {
        let runs = self.play.line().into_iter().flat_map(|line| &line.text.runs);
        let mut terms: Vec<_> = runs.filter_map(|run| run.style.term.as_deref()).collect();
        terms.dedup();
        let terms = if asked.is_empty() { terms } else { vec![asked] };
        let entries: Vec<_> = terms.into_iter().filter_map(|term| self.play.glossary(term)).collect();
        if entries.is_empty() {
            return self.screen.aside("The glossary has nothing on that.");
        }
        entries.iter().try_for_each(|entry| self.screen.text(entry))
    }

    fn language(&mut self, tag: &str) -> io::Result<()> {
        let offered = self.play.game().languages();
        let wanted = tag.parse::<Locale>().ok().filter(|it| it.fallbacks().any(|it| offered.contains(&it)));
        wanted.iter().for_each(|locale| self.play.set_language(locale));
        let offered: Vec<_> = offered.iter().map(Locale::as_str).collect();
        let now = self.play.language().locale();
        self.screen.aside(format_args!("The language is {now}. The game has {}.", offered.join(", ")))
    }

    fn help(&mut self) -> io::Result<()> {
        for (_, usage, short, meaning) in COMMANDS {
            self.screen.aside(format_args!("{usage:<16} {short:<6} {meaning}"))?;
        }
        self.screen.aside("When the story asks you to type, put / before a command.")
    }
}
