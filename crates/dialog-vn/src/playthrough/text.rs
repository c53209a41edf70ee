//! The words on screen and in the backlog. None is drawn until a front end asks for it.

use dialog_core::{
    Event, Line,
    run::{OwnedLine, OwnedOption},
};
use xxhash_rust::xxh3::xxh3_64;

use super::Playthrough;
use crate::{
    command::Mode,
    phase::Phase,
    reveal::Reveal,
    shown::{Shown, TextPrompt},
};

impl Playthrough {
    /// A number that changes whenever the line, menu, prompt or backlog does, or their language.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// How lines are shown.
    pub fn mode(&self) -> Mode {
        self.stage.scene().mode
    }

    /// The line on screen. It stays there with the menu or prompt that follows it.
    pub fn line(&self) -> Option<&OwnedLine> {
        self.shown().line.as_ref()
    }

    /// The lines above [`line`](Self::line) on a full-screen page, oldest first.
    pub fn earlier_lines(&self) -> Vec<OwnedLine> {
        let mut lines: Vec<_> =
            self.backlog.on_screen().skip(1).map(|line| self.runner.line(line).into()).collect();
        lines.reverse();
        lines
    }

    /// Drops the [`earlier_lines`](Self::earlier_lines), for when they leave no room for the newest.
    #[cfg(feature = "window")]
    pub(crate) fn turn_page(&mut self) {
        self.backlog.turn_page();
        self.redraw();
    }

    /// Says at which byte offsets the second and later pages of the [`line`](Self::line) begin, if it is too
    /// long for its box. Call it whenever the line is laid out.
    pub fn set_page_breaks(&mut self, breaks: &[usize]) {
        self.shown();
        if let Some(line) = self.shown.get().and_then(|shown| shown.line.as_ref()) {
            self.typewriter.set_breaks(&line.text.text, breaks);
        }
    }

    /// How much of the [`line`](Self::line) shows.
    pub fn reveal(&self) -> Reveal {
        self.typewriter.reveal(self.line().map_or("", |line| &line.text.text))
    }

    /// The options, in [`Phase::Menu`]. Draw none that is [`hidden`](OwnedOption::hidden), but count it in its place.
    pub fn menu(&self) -> &[OwnedOption] {
        &self.shown().menu
    }

    /// The question being asked, in [`Phase::Prompt`].
    pub fn prompt(&self) -> Option<&TextPrompt> {
        self.shown().prompt.as_ref()
    }

    #[inline]
    pub(super) fn redraw(&mut self) {
        self.revision += 1;
        if self.shown.get().is_some() {
            self.shown.take();
        }
    }

    /// If the line is on a later page: where that begins, and a hash of the line's text.
    pub(super) fn later_page(&self) -> Option<(usize, u64)> {
        let start = self.typewriter.anchor();
        if self.phase != Phase::Line || start == 0 {
            return None;
        }
        Some((start, self.line_hash()?))
    }

    /// Goes to what [`later_page`](Self::later_page) gave. A line that reads otherwise now is shown from its start.
    pub(super) fn return_to_page(&mut self, later_page: Option<(usize, u64)>) {
        if let Some((start, hash)) = later_page
            && self.phase == Phase::Line
            && self.line_hash() == Some(hash)
        {
            self.typewriter.set_anchor(start);
        }
    }

    fn line_hash(&self) -> Option<u64> {
        Some(xxh3_64(self.line()?.text.text.as_bytes()))
    }

    pub(super) fn is_revealed(&self) -> bool {
        self.typewriter.is_complete() || self.reveal().done
    }

    /// A cutscene's page is on a timer, which a slow typewriter could outlast.
    #[inline]
    pub(super) fn shows_text_at_once(&self) -> bool {
        self.profile.settings().shows_text_at_once() || self.mode() == Mode::Page
    }

    /// Runs the typewriter, and returns the seconds for which it had nothing left to type.
    pub(super) fn type_for(&mut self, seconds: f32) -> f32 {
        if self.is_revealed() {
            return seconds;
        }
        let Some(line) = self.shown.get().and_then(|shown| shown.line.as_ref()) else { return seconds };
        self.typewriter.update(&line.text, self.profile.settings().text_speed, seconds)
    }

    /// The line that is waiting to be read.
    #[inline]
    pub(super) fn current_line(&self) -> Option<Line<'_>> {
        match (self.phase, self.runner.current()?) {
            (Phase::Line, Event::Line(line)) => Some(line),
            _ => None,
        }
    }

    fn shown(&self) -> &Shown {
        self.shown.get_or_init(|| self.draw())
    }

    fn draw(&self) -> Shown {
        let has_line = match self.phase {
            Phase::Line | Phase::Menu | Phase::Prompt => true,
            Phase::Wait | Phase::Command => self.mode() != Mode::Dialogue,
            Phase::Title | Phase::Ended | Phase::Failed => false,
        };
        let mut shown = Shown::default();
        if has_line && let Some(line) = self.backlog.on_screen().next() {
            shown.line = Some(self.runner.line(line).into());
        }
        match (self.phase, self.runner.current()) {
            (Phase::Menu, Some(Event::Menu(menu))) => shown.menu = menu.options().map(Into::into).collect(),
            (Phase::Prompt, Some(Event::Input(prompt))) => {
                let default = prompt.default_answer().into();
                shown.prompt = Some(TextPrompt { text: prompt.question.styled(), default });
            }
            _ => {}
        }
        shown
    }
}
