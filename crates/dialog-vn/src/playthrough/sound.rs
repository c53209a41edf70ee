//! Decides what should be heard. With no mixer, no sound is even looked up.

use dialog_core::{Cutscene, Event, assets::AssetKind, run::OwnedLine};
use ecow::EcoString;

use super::Playthrough;
use crate::{
    mixer::{Channel, Clip, Mixer, SoundError},
    notice::Notice,
    phase::Pace,
    playback::Playback,
};

impl Playthrough {
    /// Gives the playthrough something to make its sound with.
    pub fn set_mixer(&mut self, mixer: impl Mixer + Send + 'static) {
        self.playback = Playback::new(mixer);
        self.playback.set_volumes(self.profile.settings());
        self.follow_music();
    }

    /// Plays a line's voice again, if it has one.
    pub fn replay_voice(&mut self, line: &OwnedLine) {
        if let Some(clip) = &line.voice {
            self.play(Channel::Voice, clip);
        }
    }

    /// Plays a track until a game begins, if there is a track of that name.
    #[cfg(feature = "window")]
    pub(crate) fn play_title_music(&mut self, name: &str) {
        if self.assets.find(AssetKind::Sound, name, self.language().locale().as_str()).is_some() {
            self.stage.apply(&crate::command::StageCommand::Music(Some(name.into())));
            self.follow_music();
        }
    }

    /// Brings the music into line with the scene. The same track plays on unbroken.
    #[inline]
    pub(super) fn follow_music(&mut self) {
        if !self.playback.is_on() || self.playback.music == self.stage.scene().music {
            return;
        }
        let music = self.stage.scene().music.clone();
        self.playback.stop(Channel::Music);
        if let Some(name) = &music {
            self.play(Channel::Music, name);
        }
        self.playback.music = music;
    }

    /// Ends the last line's voice, and starts that of the runner's line.
    #[inline]
    pub(super) fn play_voice(&mut self) {
        if !self.playback.is_on() {
            return;
        }
        self.playback.stop(Channel::Voice);
        let Some(Event::Line(line)) = self.runner.current() else { return };
        if self.pace == Pace::Skip && self.profile.may_skip(line) {
            return;
        }
        let has_clip = |id: &&str| {
            self.assets.find(AssetKind::Voice, id, self.runner.language().locale().as_str()).is_some()
        };
        if let Some(clip) = line.voice().or_else(|| line.id().filter(has_clip)).map(EcoString::from) {
            self.play(Channel::Voice, &clip);
        }
    }

    pub(super) fn play(&mut self, channel: Channel, name: &str) {
        if !self.playback.is_on() {
            return;
        }
        let kind = if channel == Channel::Voice { AssetKind::Voice } else { AssetKind::Sound };
        let found = self.assets.find(kind, name, self.runner.language().locale().as_str());
        if found.is_some() || name != Cutscene::DEFAULT_MUSIC {
            self.notices.check(name, found, Notice::MissingSound);
        }
        let Some(asset) = found else { return };
        let path = asset.path.clone();
        match self.game.files().read(&path) {
            Ok(bytes) => self.playback.play(channel, Clip { path, bytes }),
            Err(error) => self.notices.push(Notice::Sound(SoundError { path, reason: error.to_string() })),
        }
    }
}
