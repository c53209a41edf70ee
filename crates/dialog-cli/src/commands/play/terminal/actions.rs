//! Carries out the commands that a player types.

use std::{io, sync::atomic::Ordering};

use dialog_core::Locale;
use dialog_vn::{Pace, Phase};

use super::{
    Terminal,
    commands::{COMMANDS, Command},
};
use crate::{commands::play::answers::go_on, failure::Failure};

impl Terminal {
    pub(super) fn obey(&mut self, command: Command, argument: &str) -> Result<(), Failure> {
        match command {
            Command::Save => self.save(argument)?,
            Command::Load => self.load(argument)?,
            Command::Continue => self.continue_latest()?,
            Command::Saves => self.list_saves()?,
            Command::Delete => self.delete(argument)?,
            Command::Back => self.back(argument.parse().unwrap_or(1))?,
            Command::Backlog => self.backlog(argument.parse().unwrap_or(20))?,
            Command::Skip => self.skip()?,
            Command::Glossary => self.glossary(argument)?,
            Command::Language => self.language(argument)?,
            Command::Help => self.help()?,
            Command::Quit => {}
        }
        self.screen.gap()?;
        self.new_scene.store(false, Ordering::Relaxed);
        let has_moved = self.printed != Some(self.play.revision());
        if has_moved
            && self.play.phase() != Phase::Line
            && let Some(line) = self.play.line()
        {
            self.screen.line(line)?;
        }
        // What the story waits on comes last again, so that the player sees what Enter goes on from.
        self.printed = None;
        Ok(())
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
        let end = self.play.backlog().len().saturating_sub((self.play.phase() == Phase::Line).into());
        self.screen.aside("Backlog:")?;
        for index in end.saturating_sub(count)..end {
            if let Some(entry) = self.play.backlog().get(index, self.play.runner()) {
                self.screen.entry(&entry)?;
            }
        }
        Ok(())
    }

    fn skip(&mut self) -> Result<(), Failure> {
        self.play.set_pace(Pace::Skip);
        if self.play.pace() != Pace::Skip {
            return Ok(self.screen.aside("Only lines that you have read are skipped.")?);
        }
        while self.play.pace() == Pace::Skip {
            self.spend()?;
            go_on(&mut self.play);
        }
        Ok(self.screen.aside("Skipped.")?)
    }

    fn glossary(&mut self, asked: &str) -> io::Result<()> {
        let runs = self.play.line().into_iter().flat_map(|line| &line.text.runs);
        let mut terms: Vec<_> = runs.filter_map(|run| run.style.term.as_deref()).collect();
        terms.dedup();
        let terms = if asked.is_empty() { terms } else { vec![asked] };
        let entries: Vec<_> =
            terms.into_iter().filter_map(|term| self.play.runner().glossary(term)).collect();
        if entries.is_empty() {
            return self.screen.aside("The glossary has nothing on that.");
        }
        for entry in &entries {
            self.screen.text(entry)?;
        }
        Ok(())
    }

    fn language(&mut self, tag: &str) -> io::Result<()> {
        let available = self.play.game().languages();
        if let Ok(wanted) = tag.parse::<Locale>()
            && wanted.nearest(&available).is_some()
        {
            self.play.set_language(&wanted);
        }
        let available: Vec<_> = available.iter().map(Locale::as_str).collect();
        let now = self.play.language().locale();
        self.screen.aside(format_args!("The language is {now}. The game has {}.", available.join(", ")))
    }

    fn help(&mut self) -> io::Result<()> {
        for (_, usage, short, meaning) in COMMANDS {
            self.screen.aside(format_args!("{usage:<16} {short:<6} {meaning}"))?;
        }
        self.screen.aside("When the story asks you to type, put / before a command.")
    }
}
