//! Time: the typewriter's, the waits of the script, and auto and skip.

use std::time::Duration;

use dialog_core::{Event, program::OpId};

use super::{Phase, Playthrough};
use crate::Mode;

/// Auto mode waits this long for any page, and that much more for each character.
const AUTO_SECONDS: (f32, f32) = (0.8, 0.04);
/// How often auto mode asks whether the voice is done.
const VOICE_POLL: f32 = 0.1;
const SKIP_SECONDS_PER_LINE: f32 = 0.005;
/// The most time that skipping makes up for in one update.
const SKIP_CATCH_UP: f32 = 1.0;
/// The steps after which an autosave is due, if no menu comes first.
const AUTOSAVE_STEPS: u32 = 25;

/// Who moves the story on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pace {
    /// The player.
    #[default]
    Manual,
    /// The clock: each line stays for as long as it takes to read and to hear. It waits at a menu and goes on
    /// after it, and any other input ends it.
    Auto,
    /// Lines fly by, without their sounds. It ends at a menu, and at a line that has not been read.
    Skip,
}

impl Playthrough {
    /// Who moves the story on.
    pub fn pace(&self) -> Pace {
        self.pace
    }

    /// Starts or ends auto mode or skipping. Skipping starts only where there is something to skip.
    pub fn set_pace(&mut self, pace: Pace) {
        if pace == Pace::Auto && self.pace != pace && self.script_delay().is_none() {
            self.held = 0.0;
        }
        if pace == Pace::Skip && self.pace != pace && self.can_skip() {
            self.held = SKIP_SECONDS_PER_LINE;
        }
        self.pace = if pace == Pace::Skip && !self.can_skip() { Pace::Manual } else { pace };
    }

    /// Lets time pass. Not calling it pauses the game.
    pub fn update(&mut self, elapsed: Duration) {
        let seconds = elapsed.as_secs_f32();
        if self.pace == Pace::Skip {
            return self.skip(seconds);
        }
        let visible = (seconds - self.stage.curtain_left()).max(0.0);
        self.stage.update(seconds);
        self.held += self.type_for(visible);
        if !self.stage.is_moving() && self.time_left().is_some_and(|left| left <= 0.0) {
            self.turn_or_move_on();
        }
        let at_turning_point = matches!(self.phase, Phase::Menu | Phase::Prompt | Phase::Ended);
        if self.unsaved.steps >= if at_turning_point { 1 } else { AUTOSAVE_STEPS } {
            self.autosave();
        }
    }

    /// How long nothing will change by itself, so that a front end can sleep: zero while something moves, and
    /// `None` when only input can change anything.
    pub fn next_update(&self) -> Option<Duration> {
        let seconds = if self.pace == Pace::Skip || self.stage.is_moving() {
            0.0
        } else if !self.is_revealed() {
            self.line().map_or(0.0, |line| self.typewriter.pause_left(&line.text))
        } else {
            self.time_left()?
        };
        Some(Duration::from_secs_f32(seconds.clamp(0.0, 3600.0)))
    }

    /// The seconds after which the script itself moves on: a wait's, or a cutscene page's.
    pub fn script_delay(&self) -> Option<f32> {
        match self.phase {
            Phase::Wait => Some(self.wait).filter(|seconds| *seconds > 0.0),
            Phase::Line => self.stage.scene().timeout.filter(|_| self.mode() == Mode::Page),
            _ => None,
        }
    }

    /// The seconds until the story moves on with no input.
    fn time_left(&self) -> Option<f32> {
        if let Some(delay) = self.script_delay() {
            return Some(delay - self.held);
        }
        if self.pace != Pace::Auto || !matches!(self.phase, Phase::Line | Phase::Wait) || !self.is_revealed()
        {
            return None;
        }
        let page = self.line().and_then(|line| line.text.text.get(self.reveal().page)).unwrap_or_default();
        let reading = AUTO_SECONDS.0 + AUTO_SECONDS.1 * page.chars().count() as f32;
        let left = reading * self.settings.auto_delay - self.held;
        let is_last_page = self.line().is_none_or(|line| self.reveal().page.end == line.text.text.len());
        Some(if is_last_page && self.is_speaking() { left.max(VOICE_POLL) } else { left })
    }

    fn skip(&mut self, seconds: f32) {
        let mut budget = (self.held + seconds).min(SKIP_CATCH_UP);
        while self.pace == Pace::Skip && budget >= SKIP_SECONDS_PER_LINE {
            budget -= SKIP_SECONDS_PER_LINE;
            self.move_on();
        }
        if self.pace == Pace::Skip {
            self.held = budget;
            self.stage.settle();
            self.typewriter.complete();
        }
    }

    pub(super) fn can_skip(&self) -> bool {
        self.phase == Phase::Wait || self.current_op().is_some_and(|op| self.may_skip(op))
    }

    pub(super) fn may_skip(&self, line: OpId) -> bool {
        self.settings.skip_unread || self.read.contains(line)
    }

    /// The op of the line that is waiting to be read.
    #[inline]
    pub(super) fn current_op(&self) -> Option<OpId> {
        match (self.phase, self.runner.current()?) {
            (Phase::Line, Event::Line(line)) => line.op(),
            _ => None,
        }
    }
}
