//! Draws the current line as far as it is revealed, with its glossary terms.

use std::ops::Range;

use super::{Definition, StoryView};
use crate::{
    phase::Phase,
    playthrough::Playthrough,
    window::{
        atlas::Icon,
        geometry::{Paint, Point, Rect},
        ui::{Align, Text, Ui},
        widgets::Scroll,
    },
};

/// Tells the playthrough where the line's pages break, and returns the height of the one that is up.
pub(super) fn paginate(play: &mut Playthrough, text: &Text, page_height: f32) -> f32 {
    play.set_page_breaks(&text.page_breaks(page_height));
    text.lines_in(&play.reveal().page).iter().map(|line| line.bottom - line.top).sum()
}

impl StoryView {
    /// Writes the page that is up, from the top of `rect`.
    pub(super) fn current_line(
        &mut self,
        ui: &mut Ui,
        play: &Playthrough,
        text: &Text,
        rect: Rect,
        align: Align,
    ) {
        let reveal = play.reveal();
        // Text that comes all at once, by a click or in skipping, shows at once.
        self.fade_in.follow(reveal.shown, !reveal.done && !play.profile().settings().reduced_motion);
        let origin = ui.origin(text, rect, align);
        ui.write_part(text, origin, &reveal.page, ui.theme.text, |at| self.fade_in.alpha(at));
        self.terms(ui, play, text, origin, reveal.page.start..reveal.shown);
    }

    /// Underlines each glossary term within `shown`, and opens the one that is picked.
    pub(super) fn terms(
        &mut self,
        ui: &mut Ui,
        play: &Playthrough,
        text: &Text,
        [x, y]: Point,
        shown: Range<usize>,
    ) {
        let lines = text.lines_in(&shown);
        let top = y - lines.first().map_or(0.0, |line| line.top);
        for run in &text.source.runs {
            let Some(term) = &run.style.term else { continue };
            let range = run.range.start..run.range.end.min(shown.end);
            for (line, (left, right)) in lines.iter().filter_map(|line| Some((line, line.extent(&range)?))) {
                let rect = ui.flip(Rect::new(x + left, top + line.top, right - left, line.bottom - line.top));
                let response = ui.control(rect);
                let color = run.style.color.unwrap_or(ui.theme.accent);
                if response.lit {
                    ui.rounded(rect.inset(-4.0, 1.0), 6.0, color.fade(0.2));
                }
                ui.fill(Rect { y: top + line.baseline + text.size * 0.2, h: 1.5, ..rect }, color.fade(0.7));
                if response.clicked {
                    let term_text = text.source.text.get(run.range.clone()).unwrap_or(term).to_owned();
                    let open = |text| Definition { term: term_text, text, scroll: Scroll::default() };
                    self.definition = play.runner().glossary(term).map(open);
                    ui.controls.forget_focus();
                }
            }
        }
    }
}

/// The sign that the line is complete and waits: down for a new line, sideways for more of this one.
pub(super) fn next_mark(ui: &mut Ui, play: &Playthrough, text: &Text, center: Point) {
    let reveal = play.reveal();
    if reveal.done && play.phase() == Phase::Line {
        let icon = if reveal.page.end < text.source.text.len() { Icon::Forward } else { Icon::Down };
        ui.icon(icon, center, 24.0, ui.theme.accent);
    }
}
