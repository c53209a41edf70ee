//! `dlg play --text`: a story in the terminal.
//!
//! Input from a pipe may leave out the presses of Enter: an answer that comes early plays on to its menu or
//! prompt, and so does the end of the input.

mod actions;
mod commands;
mod keyboard;
mod saves;
mod screen;

use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
    },
};

use dialog_vn::{Notice, Phase, Playthrough};

use self::{
    keyboard::{Input, Keyboard},
    screen::Screen,
};
use super::{
    answers::{StepLimit, go_on, pick_among_seen},
    watch::{Edit, Watch},
};
use crate::{failure::Failure, output};

struct Terminal {
    play: Playthrough,
    screen: Screen,
    keyboard: Keyboard,
    step_limit: StepLimit,
    /// Whether the script has changed scene since the last line.
    new_scene: Arc<AtomicBool>,
    /// The playthrough's revision that was last printed.
    printed: Option<u64>,
    is_watching: bool,
}

pub(super) fn play(mut play: Playthrough, watch: Option<Watch>) -> Result<(), Failure> {
    let new_scene = Arc::new(AtomicBool::new(false));
    let flag = new_scene.clone();
    play.on_command(move |command| {
        if matches!(command.signature.name(), "scene" | "cutscene") {
            flag.store(true, Ordering::Relaxed);
        }
    });
    let mut terminal = Terminal {
        is_watching: watch.is_some(),
        screen: Screen::new(),
        keyboard: Keyboard::new(watch),
        step_limit: StepLimit::new(&play),
        play,
        new_scene,
        printed: None,
    };
    let mut result = terminal.run();
    if result.is_ok()
        && let Some(error) = terminal.play.error()
    {
        result = Err(error.clone().into());
    }
    terminal.play.leave();
    terminal.report();
    result
}

impl Terminal {
    fn run(&mut self) -> Result<(), Failure> {
        self.greet()?;
        loop {
            self.show()?;
            if !self.play.can_save() {
                // An edit may mend the error, so a writer who is watching keeps the place.
                match self.play.error() {
                    Some(error) if self.is_watching => Failure::from(error.clone()).print(),
                    _ => return Ok(()),
                }
                self.screen.aside("Mend the script and save it to go on from here.")?;
            }
            if self.keyboard.is_live && self.play.phase() != Phase::Line {
                self.play.autosave();
                self.report();
                self.screen.caret()?;
            }
            let typed = match self.keyboard.read(self.play.script_delay()) {
                Input::Line(typed) => typed,
                Input::Edit(edit) => {
                    self.reload(edit)?;
                    continue;
                }
                Input::End => return self.finish(),
                Input::Signal => {
                    // After a hang-up there is no terminal to write to.
                    self.screen.gap().ok();
                    return Ok(());
                }
            };
            if self.keyboard.is_live && !typed.is_empty() {
                self.screen.gap()?;
            }
            self.step_limit.reset();
            match commands::parse(&typed, self.play.phase() == Phase::Prompt) {
                Some((commands::Command::Quit, _)) => return Ok(()),
                Some((command, argument)) => self.obey(command, argument)?,
                None => self.respond(&typed)?,
            }
        }
    }

    /// After an error the story carries on in its last good version.
    fn reload(&mut self, edit: Edit) -> io::Result<()> {
        self.screen.gap()?;
        let reloaded =
            edit.and_then(|game| self.play.reload(game).map_err(|it| Failure::Files(it.to_string())));
        match reloaded {
            Ok(_) => {
                self.printed = None;
                self.new_scene.store(false, Ordering::Relaxed);
                self.screen.aside("Reloaded.")?;
            }
            Err(failure) => {
                failure.print();
                self.screen.aside("The story goes on as it was before that edit.")?;
            }
        }
        self.screen.gap()
    }

    fn greet(&mut self) -> Result<(), Failure> {
        let is_new_game = self.play.phase() == Phase::Title;
        if self.keyboard.is_live {
            self.screen.heading(self.play.language().translate(self.play.game().title()))?;
            self.screen.aside("Enter goes on, and a number picks an option. `help` lists the rest.")?;
            if is_new_game && self.play.latest_slot().is_some() {
                self.screen.aside("`continue` goes on from where you left off.")?;
            }
            self.screen.gap()?;
        }
        if is_new_game {
            self.play.start();
        }
        self.new_scene.store(false, Ordering::Relaxed);
        self.show()?;
        // Nobody asked for this game, so until it moves it does not take the place of the one to continue.
        if is_new_game && !self.play.saves().used_slots().is_empty() {
            self.play.saves_mut().treat_as_saved();
        }
        Ok(())
    }

    /// Prints what the story waits on, unless that is already the last thing printed.
    fn show(&mut self) -> Result<(), Failure> {
        // A wait lets a picture be seen, and here there is none.
        while matches!(self.play.phase(), Phase::Wait | Phase::Command) {
            self.spend()?;
            go_on(&mut self.play);
        }
        self.report();
        let Self { play, screen, .. } = self;
        if self.printed == Some(play.revision()) {
            return Ok(());
        }
        self.printed = Some(play.revision());
        let is_new_scene = self.new_scene.swap(false, Ordering::Relaxed);
        if is_new_scene && play.backlog().len() > 1 && play.phase() != Phase::Ended {
            screen.aside("* * *")?;
            screen.gap()?;
        }
        match (play.phase(), play.line(), play.prompt()) {
            (Phase::Line, Some(line), _) => screen.line(line)?,
            (Phase::Menu, ..) => screen.menu(play.menu())?,
            (_, _, Some(prompt)) => {
                screen.text(&prompt.text)?;
                if !prompt.default.is_empty() {
                    screen.aside(format_args!("Enter alone answers \"{}\".", prompt.default))?;
                }
            }
            (Phase::Ended, ..) => {
                screen.heading(play.language().translate("The End"))?;
                screen.aside(format_args!(
                    "You have read {:.0}% of the story.",
                    (play.profile().completion() * 100.0).floor()
                ))?;
            }
            _ => {}
        }
        Ok(())
    }

    fn respond(&mut self, typed: &str) -> Result<(), Failure> {
        if !self.keyboard.is_live && !typed.is_empty() {
            self.play_on(usize::MAX)?;
        }
        let complaint = match (self.play.phase(), typed.trim_end_matches('.').parse()) {
            (Phase::Line, _) if typed.is_empty() => {
                self.play.move_on();
                return Ok(());
            }
            (Phase::Line, _) => "Enter goes on. `help` lists the commands.".into(),
            (Phase::Menu, Ok(number)) => match pick_among_seen(&mut self.play, number) {
                Ok(()) => return Ok(()),
                Err(why) => format!("You cannot pick {number}: {why}."),
            },
            (Phase::Menu, _) if !typed.is_empty() => {
                "Type an option's number. `help` lists the commands.".into()
            }
            (Phase::Prompt, _) => {
                if self.play.answer(typed) {
                    return Ok(());
                }
                "That is too long.".into()
            }
            _ => return Ok(()),
        };
        Ok(self.screen.aside(complaint)?)
    }

    /// The input is over. A story that goes round in circles is followed only as far as it can have new lines.
    fn finish(&mut self) -> Result<(), Failure> {
        if self.keyboard.is_live {
            return Ok(self.screen.gap()?);
        }
        self.play_on(10 * self.play.game().program().line_count())
    }

    /// Prints lines without waiting, up to the next menu or prompt.
    fn play_on(&mut self, most: usize) -> Result<(), Failure> {
        for _ in 0..most {
            if self.play.phase() != Phase::Line {
                break;
            }
            self.spend()?;
            self.play.move_on();
            self.show()?;
        }
        Ok(())
    }

    fn spend(&mut self) -> Result<(), Failure> {
        self.step_limit.spend(&self.play, "give the loop a way out, or a menu inside it")
    }

    /// Pictures and sounds are of no concern here.
    fn report(&mut self) {
        for notice in self.play.take_notices() {
            if !matches!(notice, Notice::MissingPicture(_) | Notice::LetterCase(..)) {
                output::warning(notice);
            }
        }
    }
}
