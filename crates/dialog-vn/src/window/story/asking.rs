//! What waits for an answer: options, a prompt, and an open glossary entry.

use std::rc::Rc;

use super::{StoryView, advanced, story_format};
use dialog_core::run::OwnedOption;

use crate::{
    labels::Label,
    phase::Phase,
    playthrough::Playthrough,
    text::{Format, Role},
    window::{
        geometry::{Paint, Rect},
        input::{Input, Key},
        ui::{Align, Text, Ui},
        widgets::BUTTON_HEIGHT,
    },
};

const OPTION_WIDTH: f32 = 760.0;
const NARROWEST_OPTION: f32 = 480.0;
const OPTION_PADDING: [f32; 2] = [28.0, 9.0];
const OPTION_GAP: f32 = 10.0;
const PROMPT_WIDTH: f32 = 620.0;
const FIELD_HEIGHT: f32 = 54.0;

/// The options that the player sees, each with its place in the whole menu.
fn seen_options(play: &Playthrough) -> impl Iterator<Item = (usize, &OwnedOption)> {
    play.menu().iter().enumerate().filter(|(_, option)| !option.hidden)
}

fn option_texts(ui: &mut Ui, play: &Playthrough, room: f32) -> Vec<Rc<Text>> {
    let format = story_format(ui, play);
    let width = OPTION_WIDTH.min(room - 56.0) - 2.0 * OPTION_PADDING[0];
    let format = Format { size: format.size * 0.92, ..format }.centered().wrap(width);
    seen_options(play).map(|(_, option)| ui.styled(&option.text, format)).collect()
}

fn option_height(text: &Text) -> f32 {
    text.height + 2.0 * OPTION_PADDING[1]
}

fn list_height(texts: &[Rc<Text>]) -> f32 {
    texts.iter().map(|text| option_height(text) + OPTION_GAP).sum::<f32>() - OPTION_GAP
}

/// The prompt's question, and the height of its panel.
fn question(ui: &mut Ui, play: &Playthrough, room: f32) -> Option<(Rc<Text>, f32)> {
    let format = story_format(ui, play).wrap(PROMPT_WIDTH.min(room - 40.0) - 56.0);
    let text = ui.styled(&play.prompt()?.text, format);
    let height = text.height + FIELD_HEIGHT + 62.0;
    Some((text, height))
}

/// The height that the options or the prompt would like, in room of this width.
pub(super) fn asking_height(ui: &mut Ui, play: &Playthrough, room: f32) -> f32 {
    match play.phase() {
        Phase::Menu => list_height(&option_texts(ui, play, room)) + 24.0,
        _ => question(ui, play, room).map_or(0.0, |(_, height)| height + 24.0),
    }
}

fn draw_option(ui: &mut Ui, text: &Text, rect: Rect, enabled: bool, lit: bool) {
    let inner = rect.inset(OPTION_PADDING[0], OPTION_PADDING[1]);
    let fill = if lit { ui.theme.accent } else { ui.theme.panel.mix(ui.theme.text, 0.05) };
    ui.panel(rect, ui.small_radius(), fill);
    if lit {
        // The label's own colours were picked to read on the panel, not on the accent.
        let mut one_color = text.source.clone();
        for run in &mut one_color.runs {
            run.style.color = None;
            run.style.term = None;
        }
        let text = ui.styled(&one_color, text.format);
        ui.write(&text, inner, Align::Center, fill.contrasting());
    } else {
        ui.write(text, inner, Align::Center, ui.theme.text.fade(if enabled { 1.0 } else { 0.4 }));
    }
}

impl StoryView {
    /// No option starts in focus, so a reader who is tapping Enter cannot pick one by accident.
    pub(super) fn menu(&mut self, ui: &mut Ui, play: &mut Playthrough, room: Rect) {
        let texts = option_texts(ui, play, room.w);
        let height = list_height(&texts);
        let widest =
            texts.iter().map(|text| text.width + 2.0 * OPTION_PADDING[0]).fold(NARROWEST_OPTION, f32::max);
        let list = Rect::around(room.center(), widest.min(room.w - 56.0), height.min(room.h));
        let mut picked = ui.controls.read(|input| match input {
            Input::Key(press) if !press.repeat && !press.command => match press.key {
                Key::Char(digit) => {
                    Some(seen_options(play).nth((digit.to_digit(10)? as usize).checked_sub(1)?)?.0)
                }
                _ => None,
            },
            _ => None,
        });
        ui.scrolled(list, height, &mut self.options, |ui, mut content| {
            for (text, (index, option)) in texts.iter().zip(seen_options(play)) {
                let rect =
                    Rect { h: option_height(text), ..content.take_top(option_height(text) + OPTION_GAP) };
                let response = if option.enabled { ui.control(rect) } else { Default::default() };
                picked = picked.or(response.clicked.then_some(index));
                draw_option(ui, text, rect, option.enabled, response.lit);
            }
        });
        if let Some(index) = picked {
            play.choose(index);
        }
    }

    pub(super) fn prompt(&mut self, ui: &mut Ui, play: &mut Playthrough, room: Rect) {
        let Some((text, height)) = question(ui, play, room.w) else { return };
        let rect = Rect::around(room.center(), PROMPT_WIDTH.min(room.w - 40.0), height);
        ui.panel(rect, ui.theme.corner_radius, ui.theme.panel.opaque());
        let mut inner = rect.inset(28.0, 24.0).shift(0.0, -3.0);
        ui.write(&text, inner, ui.natural(&text), ui.theme.text);
        let mut row = inner.take_bottom(FIELD_HEIGHT);
        let button = row.take_right(104.0);
        self.field.show(ui, Rect { w: row.w - 12.0, ..row }, Format::new(23.0));
        ui.controls.prefer_next();
        if ui.button(Label::Ok, button, true) {
            play.answer(self.field.text.trim());
        }
    }

    pub(super) fn glossary(&mut self, ui: &mut Ui) {
        let Some(definition) = &mut self.definition else { return };
        let width = ui.dialog_width(620.0);
        let text = ui.styled(&definition.text, Format::new(21.0).wrap(width));
        let height = text.height.min(ui.view().h - 220.0);
        let mut inner = ui.dialog(width, height + BUTTON_HEIGHT);
        let mut heading = inner.take_top(BUTTON_HEIGHT).shift(0.0, -8.0);
        let closed = ui.close_button(heading.take_right(44.0).inset(0.0, 3.0).shift(12.0, 0.0));
        let format = Format::new(27.0).bold().role(Role::Title);
        ui.label(&definition.term, heading, format, Align::Start, ui.theme.accent);
        ui.scrolled(inner, text.height, &mut definition.scroll, |ui, content| {
            ui.write(&text, content, ui.natural(&text), ui.theme.text);
        });
        if closed || ui.controls.backed_out() || advanced(ui) {
            self.definition = None;
        }
    }
}
