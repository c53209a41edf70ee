//! Saving and loading, and hot reload, which is a save loaded into the next draft.

use dialog_core::{Assets, Fit, FitError, Game};

use super::{Playthrough, flow::Start};
use crate::{backlog::Backlog, phase::Phase, saves::saved_game::SavedGame, stage::Stage};

impl Playthrough {
    /// Whether a story is under way.
    pub fn can_save(&self) -> bool {
        matches!(self.phase, Phase::Line | Phase::Menu | Phase::Prompt | Phase::Wait | Phase::Command)
    }

    /// Whether the story has moved since the player last saved or loaded it.
    pub fn has_unsaved_play(&self) -> bool {
        self.saves.has_unsaved_play() && self.can_save()
    }

    /// A save that goes in no slot.
    pub fn capture(&self) -> SavedGame {
        let on_line = self.phase == Phase::Line;
        SavedGame {
            game_id: self.game.declared_id().map(Into::into),
            story: self.runner.save_showing(self.backlog.on_screen().filter(|_| !on_line)),
            scene: self.stage.scene().clone(),
            backlog: self.backlog.save(&self.runner),
            page: self.backlog.page(),
            on_line,
            wait: (self.phase == Phase::Wait).then_some(self.wait),
            later_page: self.later_page(),
            read: self.profile.save_read_marks(),
            ..self.saves.blank_save()
        }
    }

    /// Goes on from a save, which may be of an earlier draft. The stage is rebuilt, and no effect runs again.
    pub fn restore(&mut self, saved: SavedGame) -> Result<Fit, FitError> {
        self.restore_with(saved, &Start::default())
    }

    /// As [`restore`](Self::restore), with other values or at another node. The node begins on the save's stage, and
    /// there is no rolling back past it. If anything is refused, play is where it was.
    pub fn restore_with(&mut self, mut saved: SavedGame, start: &Start) -> Result<Fit, FitError> {
        if let (Some(theirs), Some(own)) = (&saved.game_id, self.game.declared_id())
            && theirs != own
        {
            return Err(FitError::OtherGame(theirs.clone()));
        }
        self.profile.read_progress(&mut self.runner, &mut self.notices);
        self.hooks.convert(&mut saved.story);
        // Once before the `onload` passages, which may read the persistent ones, and once after them.
        let mut before_load = self.runner.clone();
        start.set_variables(&mut before_load)?;
        let mut runner = before_load.clone();
        let fit = match self.hooks.host() {
            Some(host) => host.restore(&mut runner, &saved.story, &start.variables)?,
            None => runner.restore_and_set(&saved.story, &start.variables, &mut ())?,
        };
        if let Some(node) = &start.node {
            runner.start(node)?;
        }
        self.runner = runner;
        saved.rename_scene(self.game.program());
        self.profile.note_given_values(&before_load);
        self.profile.note_first_values(&self.runner);
        self.clear();
        for command in self.picture_finder().commands(&saved.scene) {
            self.hooks.tell_stage_command(&command);
        }
        if start.node.is_some() {
            self.rebuild(&saved);
            self.backlog.clear_page();
            self.run();
        } else {
            self.resume(&saved, false);
        }
        // The first release counted no steps.
        let steps = saved.steps.max(saved.backlog.len() as u32);
        self.saves.begin_playthrough(saved.playthrough, steps);
        Ok(fit)
    }

    /// Carries on in another draft of the game, at the same place. If that place is gone, the old draft stays.
    /// There is no rolling back past a reload.
    pub fn reload(&mut self, game: Game) -> Result<Fit, FitError> {
        // The next draft may lack lines that were read and variables that were set.
        self.flush();
        let mut saved = self.capture();
        let fit = self.runner.swap_program(game.program().clone())?;
        self.profile.note_given_values(&self.runner);
        self.profile.reset_read_marks(game.program().clone());
        saved.rename_scene(game.program());
        self.assets = Assets::new(&**game.files());
        self.game = game;
        self.backlog = Backlog::default();
        // The catalog may have been edited too.
        self.loaded_locale = None;
        self.switch_language(&self.language().locale().clone());
        if self.phase == Phase::Title {
            self.profile.merge_read_marks(&saved.read);
        } else {
            let was_unsaved = self.saves.has_unsaved_play();
            self.resume(&saved, self.phase == Phase::Command);
            self.saves.set_unsaved_play(was_unsaved);
        }
        Ok(fit)
    }

    /// Rebuilds all that is around a runner that has just been restored.
    fn rebuild(&mut self, saved: &SavedGame) {
        self.profile.merge_read_marks(&saved.read);
        self.backlog = Backlog::restore(saved, &self.runner);
        self.stage = Stage::new(saved.scene.clone(), None);
    }

    /// Shows the place of a save that the runner has just restored.
    fn resume(&mut self, saved: &SavedGame, is_command_running: bool) {
        self.rebuild(saved);

        // The voice and the effects have been heard before.
        self.playback.set_muted(true);
        if let Some(seconds) = saved.wait {
            self.wait = seconds;
            self.stop_at(Phase::Wait);
        } else if is_command_running {
            self.stop_at(Phase::Command);
        } else {
            self.run();
        }
        self.playback.set_muted(false);
        self.follow_music();

        self.stage.settle();
        self.typewriter.complete();
        self.return_to_page(saved.later_page);
    }
}
