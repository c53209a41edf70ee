//! The story's text and what it asks of the reader: lines in each mode, options, prompts and the glossary.

mod asking;
mod modes;
mod revealed;

use dialog_core::StyledText;

use self::revealed::Trail;
use super::{field::TextField, geometry::Rect, input::Key, ui::Ui, widgets::Scroll};
use crate::{Entry, Mode, Phase, Playthrough};

#[derive(Default)]
pub(super) struct StoryView {
    /// The playthrough's revision that the rest belongs to.
    revision: Option<u64>,
    earlier: Vec<Entry>,
    options: Scroll,
    field: TextField,
    trail: Trail,
    definition: Option<Definition>,
}

/// An open glossary entry.
struct Definition {
    term: String,
    text: StyledText,
    scroll: Scroll,
}

impl StoryView {
    /// Draws within `area`, and passes the reader's choices on to the playthrough.
    pub(super) fn show(&mut self, ui: &mut Ui, play: &mut Playthrough, area: Rect) {
        if self.revision != Some(play.revision()) {
            self.refresh(ui, play);
        }
        let covered = ui.controls.inert;
        ui.controls.inert |= self.definition.is_some();
        let room = match play.mode() {
            Mode::Dialogue => self.dialogue_box(ui, play, area),
            Mode::Fullscreen => self.full_page(ui, play, area),
            Mode::Page => self.cutscene_page(ui, play, area),
        };
        match play.phase() {
            Phase::Menu => self.menu(ui, play, room),
            Phase::Prompt => self.prompt(ui, play, room),
            _ => {}
        }
        ui.controls.inert = covered;
    }

    /// Draws what lies over everything else, then takes what is left of the input as an advance.
    pub(super) fn finish(&mut self, ui: &mut Ui, play: &mut Playthrough) {
        if self.definition.is_some() {
            self.glossary(ui);
        } else if matches!(play.phase(), Phase::Line | Phase::Wait) && advanced(ui) {
            play.advance();
        }
    }

    /// Whether a glossary entry is open, which pauses the story.
    pub(super) fn is_covered(&self) -> bool {
        self.definition.is_some()
    }

    /// Moves the fading-in of new characters on. True while some still fade.
    pub(super) fn animate(&mut self, seconds: f32) -> bool {
        self.trail.age(seconds)
    }

    fn refresh(&mut self, ui: &mut Ui, play: &Playthrough) {
        *self = Self {
            revision: Some(play.revision()),
            earlier: play.earlier_lines(),
            field: TextField::new(play.prompt().map_or("", |prompt| &prompt.default)),
            ..Self::default()
        };
        if !ui.controls.inert {
            ui.controls.forget_focus();
        }
    }
}

/// Takes a click anywhere, Space or Enter.
pub(super) fn advanced(ui: &mut Ui) -> bool {
    ui.controls.take_click(ui.view())
        || ui.controls.take_key(|press| matches!(press.key, Key::Enter | Key::Space))
}
