//! A visual novel being played: input and time go in, and what to show comes out.

pub(crate) mod flow;
mod host;
mod pace;
mod pictures;
mod rollback;
mod saves;
mod settings;
mod slots;
mod sound;
mod text;

use std::{fmt, sync::OnceLock};

use dialog_core::{Assets, Game, Locale, RunError, Runner};

use crate::{
    backlog::Backlog,
    hooks::Hooks,
    notice::{Notice, Notices},
    phase::{Pace, Phase},
    playback::Playback,
    profile::Profile,
    reveal::Typewriter,
    saves::Saves,
    shown::Shown,
    stage::Stage,
    storage::{Storage, files::StoredFiles, memory::MemoryStorage},
};

/// A whole visual-novel player but for the drawing: stage, typewriter, backlog, skip, auto, rollback, saves,
/// settings and sound. The [crate's front page](crate) shows the loop.
///
/// It is `Send` and `Sync`. The storage, mixer, host and hooks that it is given need only be `Send`.
pub struct Playthrough {
    game: Game,
    assets: Assets,
    runner: Runner,
    /// The locale for which the game gave the runner's language. To bind a language again takes long.
    loaded_locale: Option<Locale>,
    hooks: Hooks,
    profile: Profile,
    saves: Saves,
    backlog: Backlog,
    phase: Phase,
    error: Option<RunError>,
    stage: Stage,
    playback: Playback,
    typewriter: Typewriter,
    /// The texts on screen, drawn when first asked for.
    shown: OnceLock<Shown>,
    revision: u64,
    /// The revision whose pictures were last checked.
    checked: u64,
    pace: Pace,
    /// The length of the wait in hand, where 0 is until the player advances.
    wait: f32,
    /// The seconds since the page was all revealed or the wait began.
    idle: f32,
    notices: Notices,
    stops_at_lone_tags: bool,
}

impl Playthrough {
    /// A playthrough in the scripts' own language that keeps its saves in memory.
    pub fn new(game: impl Into<Game>) -> Self {
        Self::with_files(game.into(), StoredFiles::new(MemoryStorage::default()))
    }

    /// A playthrough with the settings, read marks and saves that are in `storage`. Until the player picks a
    /// language it is in the system's, if the game has that.
    pub fn open(game: impl Into<Game>, storage: impl Storage + Send + 'static) -> Self {
        let mut play = Self::with_files(game.into(), StoredFiles::new(storage));
        play.profile.open(&mut play.runner, &mut play.notices);
        play.switch_to_picked_language();
        play.prefer_languages(sys_locale::get_locales());
        play
    }

    fn with_files(game: Game, files: StoredFiles) -> Self {
        Self {
            assets: Assets::new(&**game.files()),
            runner: Runner::idle(game.program().clone()),
            loaded_locale: None,
            hooks: Hooks::default(),
            profile: Profile::new(files.clone(), game.program().clone()),
            saves: Saves::new(files),
            backlog: Backlog::default(),
            game,
            phase: Phase::Title,
            error: None,
            stage: Stage::default(),
            playback: Playback::default(),
            typewriter: Typewriter::default(),
            shown: OnceLock::new(),
            revision: 0,
            checked: 0,
            pace: Pace::Manual,
            wait: 0.0,
            idle: 0.0,
            stops_at_lone_tags: false,
            notices: Notices::default(),
        }
    }

    /// The player's settings and read marks.
    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// The slots and autosaves, to list.
    pub fn saves(&self) -> &Saves {
        &self.saves
    }

    /// The slots and autosaves, to delete or mark.
    pub fn saves_mut(&mut self) -> &mut Saves {
        &mut self.saves
    }

    /// The latest lines and answers.
    pub fn backlog(&self) -> &Backlog {
        &self.backlog
    }

    /// The game being played.
    pub fn game(&self) -> &Game {
        &self.game
    }

    /// What it is waiting for.
    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// What stopped the story, in [`Phase::Failed`]. Rolling back, loading and reloading all lead out of that.
    pub fn error(&self) -> Option<&RunError> {
        if self.phase == Phase::Failed { self.error.as_ref() } else { None }
    }

    /// What has gone wrong since the last call without stopping play.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        if self.checked != self.revision {
            self.checked = self.revision;
            self.check_pictures();
        }
        for error in self.playback.take_errors() {
            self.notices.push(Notice::Sound(error));
        }
        self.notices.take()
    }
}

impl fmt::Debug for Playthrough {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Playthrough")
            .field("phase", &self.phase)
            .field("runner", &self.runner)
            .finish_non_exhaustive()
    }
}
