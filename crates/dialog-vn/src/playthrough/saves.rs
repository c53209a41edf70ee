//! Saving and loading, and hot reload, which is a save loaded into the next draft.

use std::sync::Arc;

use dialog_core::{Assets, Command, Fit, FitError, Game, ReadMarks, Save, SavedLine, SavedReadMarks, Stored};
use serde::{Deserialize, Serialize};

use super::{Phase, Playthrough, history::History};
use crate::{
    SaveError, StageView,
    stage::{Scene, Stage},
};

const EXTENSION: &str = ".save";

/// A place for a save.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// The one that the game writes by itself.
    Auto,
    /// The one that is replaced without asking.
    Quick,
    /// One of the player's own.
    Number(u16),
}

impl Slot {
    fn file(self) -> String {
        match self {
            Self::Auto => format!("auto{EXTENSION}"),
            Self::Quick => format!("quick{EXTENSION}"),
            Self::Number(number) => format!("{number}{EXTENSION}"),
        }
    }
}

/// What a save screen shows of a slot.
#[derive(Clone, Debug, PartialEq)]
pub struct SlotInfo {
    /// When it was saved, in seconds since 1970.
    pub saved_at: u64,
    /// Who spoke the last line.
    pub name: Option<String>,
    /// That line, in the language now set.
    pub text: String,
    /// The stage, to draw as a thumbnail.
    pub stage: StageView,
}

/// A playthrough's place: the runner's state, the scene, the backlog and the lines read.
///
/// Embed it in a save of your own through serde, or give it a file through [`Stored`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedGame {
    /// In milliseconds since 1970.
    saved_at: u64,
    story: Save,
    scene: Arc<Scene>,
    /// Each with whether the player chose it.
    backlog: Vec<(SavedLine, bool)>,
    /// How many of the backlog's lines are on screen.
    page: usize,
    /// Whether the last of them is the one that the runner will give again.
    on_line: bool,
    /// The length of the wait that it was made in.
    wait: Option<f32>,
    read: SavedReadMarks,
}

impl Stored for SavedGame {
    const NAME: &'static str = "save";
    const MAGIC: [u8; 4] = *b"DLGS";
    const VERSION: u16 = 1;
}

impl Playthrough {
    /// Whether a story is under way.
    pub fn can_save(&self) -> bool {
        matches!(self.phase, Phase::Line | Phase::Menu | Phase::Prompt | Phase::Wait)
    }

    /// Whether the story has moved since the player last saved or loaded it.
    pub fn has_unsaved_play(&self) -> bool {
        self.unsaved.play && self.can_save()
    }

    /// What is in a slot. An error says that its file is damaged, or from a newer release.
    pub fn slot(&self, slot: Slot) -> Result<Option<SlotInfo>, SaveError> {
        Ok(self.read_slot(slot)?.map(|saved| {
            let last = saved.backlog.iter().rfind(|(_, chosen)| !chosen);
            let line =
                last.map(|(line, _)| self.entry(&self.runner.restore_line(line), false)).unwrap_or_default();
            let stage = Stage::new(saved.scene, None).view(self.wardrobe(), true);
            SlotInfo { saved_at: saved.saved_at / 1000, name: line.name, text: line.text.text, stage }
        }))
    }

    /// The slots that have a file, readable or not, in order.
    pub fn used_slots(&self) -> Vec<Slot> {
        let slot = |name: &String| match name.strip_suffix(EXTENSION)? {
            "auto" => Some(Slot::Auto),
            "quick" => Some(Slot::Quick),
            number => number.parse().ok().map(Slot::Number),
        };
        let mut slots: Vec<_> = self.archive.0.names().iter().filter_map(slot).collect();
        slots.sort_unstable();
        slots
    }

    /// The slot with the newest readable save, which is where "Continue" goes.
    pub fn latest_slot(&self) -> Option<Slot> {
        let dated = |slot| Some((self.read_slot(slot).ok()??.saved_at, slot));
        self.used_slots().into_iter().filter_map(dated).max().map(|(_, slot)| slot)
    }

    /// Saves, unless that would replace a numbered save or a file that cannot be read: then it gives
    /// [`SaveError::Occupied`], so that the player can be asked before [`save_over`](Self::save_over).
    pub fn save(&mut self, slot: Slot) -> Result<(), SaveError> {
        match (slot, self.archive.read::<SavedGame>(&slot.file())) {
            (Slot::Number(_), Ok(Some(_))) | (_, Err(_)) if self.can_save() => Err(SaveError::Occupied),
            _ => self.save_over(slot),
        }
    }

    /// Saves, whatever is in the slot.
    pub fn save_over(&mut self, slot: Slot) -> Result<(), SaveError> {
        if !self.can_save() {
            return Err(SaveError::NothingToSave);
        }
        self.archive.write(&slot.file(), &self.capture())?;
        (self.unsaved.play, self.unsaved.steps) = (false, 0);
        self.flush();
        Ok(())
    }

    /// Goes on from a slot's save. If that fails, play is where it was.
    pub fn load(&mut self, slot: Slot) -> Result<Fit, SaveError> {
        Ok(self.restore(self.read_slot(slot)?.ok_or(SaveError::Empty)?)?)
    }

    /// A save that goes in no slot.
    pub fn capture(&self) -> SavedGame {
        SavedGame {
            saved_at: self.archive.0.now().as_millis().try_into().unwrap_or(u64::MAX),
            story: self.runner.save(),
            scene: self.stage.scene().clone(),
            backlog: self
                .history
                .backlog()
                .map(|said| (self.runner.save_line(&said.line), said.chosen))
                .collect(),
            page: self.history.page,
            on_line: self.phase == Phase::Line,
            wait: (self.phase == Phase::Wait).then_some(self.wait),
            read: self.read.save(),
        }
    }

    /// Goes on from a save, which may be of an earlier draft. The stage is rebuilt, and no effect runs again.
    pub fn restore(&mut self, mut saved: SavedGame) -> Result<Fit, FitError> {
        self.hooks.on_load.iter_mut().for_each(|hook| hook(&mut saved.story));
        let fit = self.runner.restore(&saved.story)?;
        self.clear();
        for (name, args) in
            self.wardrobe().commands(&saved.scene).iter().filter_map(|command| command.words())
        {
            self.hooks.tell(Command { name, args: &args });
        }
        self.resume(saved);
        (self.unsaved.play, self.unsaved.steps) = (false, 0);
        Ok(fit)
    }

    /// Carries on in another draft of the game, at the same place. If that place is gone, the old draft stays.
    /// There is no rolling back past a reload.
    pub fn reload(&mut self, game: Game) -> Result<Fit, FitError> {
        let mut saved = self.capture();
        let fit = self.runner.swap_program(game.program().clone())?;
        // The line above a menu or a prompt is still on screen, so an edit to it has to show.
        let asking =
            self.history.on_screen().next().filter(|_| matches!(self.phase, Phase::Menu | Phase::Prompt));
        if let Some(reworded) = asking.and_then(|line| self.runner.reword_line(self.game.program(), line))
            && let Some((line, _)) = saved.backlog.iter_mut().rfind(|(_, chosen)| !chosen)
        {
            *line = self.runner.save_line(&reworded);
        }
        (self.assets, self.read) = (Assets::new(&**game.files()), ReadMarks::new(game.program().clone()));
        (self.game, self.history) = (game, History::default());
        self.switch_language(&self.language().locale().clone());
        if self.phase == Phase::Title {
            self.read.merge(&saved.read);
        } else {
            let was_unsaved = self.unsaved.play;
            self.resume(saved);
            self.unsaved.play = was_unsaved;
        }
        Ok(fit)
    }

    /// Rebuilds all that is around a runner that has just been restored.
    fn resume(&mut self, mut saved: SavedGame) {
        self.read.merge(&saved.read);
        if saved.on_line {
            saved.backlog.pop();
        }
        for (line, chosen) in &saved.backlog {
            self.history.say(self.runner.restore_line(line), *chosen);
        }
        self.history.page = saved.page.saturating_sub(saved.on_line.into());
        self.stage = Stage::new(saved.scene, None);
        self.silently(|play| match saved.wait {
            Some(seconds) => {
                play.wait = seconds;
                play.stop_at(Phase::Wait);
            }
            None => play.run(),
        });
        self.stage.settle();
        self.typewriter.complete();
    }

    /// Saves to [`Slot::Auto`] if the story has moved since any save, and [flushes](Self::flush).
    /// [`update`](Self::update) does this at menus and every so often.
    pub fn autosave(&mut self) {
        if std::mem::take(&mut self.unsaved.steps) > 0 && self.can_save() {
            let name = self.find::<SavedGame>(&Slot::Auto.file()).0;
            self.store(name, &self.capture());
        }
        self.flush();
    }

    fn read_slot(&self, slot: Slot) -> Result<Option<SavedGame>, SaveError> {
        if slot == Slot::Auto {
            self.archive.find(&slot.file()).value
        } else {
            self.archive.read(&slot.file())
        }
    }
}
