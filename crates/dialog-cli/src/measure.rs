//! Checks a game's text in every language, laid out as the player lays it out.

use dialog_check::{Measure, Overflow, check_translations};
use dialog_core::{Diagnostic, Diagnostics, Game, Locale, Project, Span, StyledText, messages::Message};
use dialog_vn::TextMeasure;

struct PlayerBox(TextMeasure);

impl Measure for PlayerBox {
    fn missing_characters(&mut self, text: &str, locale: &Locale) -> Vec<char> {
        self.0.fit(&StyledText::plain(text), locale).missing
    }

    fn overflow(&mut self, text: &StyledText, locale: &Locale) -> Option<Overflow> {
        let fit = self.0.fit(text, locale);
        (fit.pages > 1).then_some(Overflow { lines: fit.lines, box_lines: fit.box_lines })
    }
}

/// What is wrong with the catalogs, the fonts, and the fit of `messages` in each language.
pub(crate) fn check_text(project: &Project, game: &Game, messages: &[Message<'_>]) -> Diagnostics {
    match TextMeasure::new(game) {
        Ok(measure) => {
            let config = &project.declarations.source;
            let warning = |problem| Diagnostic::warning("font", config, Span::default(), problem);
            let mut found: Diagnostics = measure.font_problems().iter().map(warning).collect();
            found.extend(check_translations(game, messages, Some(&mut PlayerBox(measure))));
            found
        }
        Err(mut theme_errors) => {
            theme_errors.extend(check_translations(game, messages, None));
            theme_errors
        }
    }
}
