//! Sets text on the terminal: styles, names and wrapping. All of a script's text passes through `printable`.

use std::{
    fmt::{Display, Write as _},
    io::{self, Write},
};

use anstream::AutoStream;
use anstyle::{AnsiColor, Effects, RgbColor, Style};
use dialog_core::{
    Color, StyledText, printable,
    run::{OwnedLine, OwnedOption},
};
use dialog_vn::BacklogEntry;

/// Longer lines are hard on the eye, however wide the terminal.
const MEASURE: usize = 88;
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const ACCENT: Style = AnsiColor::Cyan.on_default().bold();

pub(super) struct Screen(AutoStream<io::StdoutLock<'static>>);

impl Screen {
    pub(super) fn new() -> Self {
        Self(anstream::stdout().lock())
    }

    pub(super) fn heading(&mut self, text: &str) -> io::Result<()> {
        self.paragraph("", &paint(BOLD.underline(), text))
    }

    /// Something that the player is told, as opposed to the story.
    pub(super) fn aside(&mut self, text: impl Display) -> io::Result<()> {
        self.paragraph("", &paint(DIM, &text.to_string()))
    }

    pub(super) fn gap(&mut self) -> io::Result<()> {
        writeln!(self.0)
    }

    pub(super) fn text(&mut self, text: &StyledText) -> io::Result<()> {
        self.paragraph("", &styled(text, Style::new()))
    }

    pub(super) fn entry(&mut self, entry: &BacklogEntry) -> io::Result<()> {
        if !entry.chosen {
            return self.line(&entry.line);
        }
        self.paragraph("  ", &format!("{ACCENT}>{ACCENT:#} {}", styled(&entry.line.text, DIM)))
    }

    pub(super) fn line(&mut self, line: &OwnedLine) -> io::Result<()> {
        let Some(name) = line.name.as_deref().filter(|name| !name.is_empty()) else {
            return self.text(&line.text);
        };
        let plate = paint(line.color.map_or(ACCENT, |color| tinted(BOLD, color)), &format!("{name}:"));
        self.paragraph("  ", &format!("{plate} {}", styled(&line.text, Style::new())))
    }

    pub(super) fn menu(&mut self, options: &[OwnedOption]) -> io::Result<()> {
        for (index, option) in options.iter().filter(|option| !option.hidden).enumerate() {
            let number = index + 1;
            let row = if option.enabled {
                format!("{ACCENT}{number:>3}.{ACCENT:#} {}", styled(&option.text, Style::new()))
            } else {
                format!("{DIM}{number:>3}.{DIM:#} {} {DIM}(unavailable){DIM:#}", styled(&option.text, DIM))
            };
            self.paragraph("     ", &row)?;
        }
        Ok(())
    }

    /// Shows that it is the player's turn to type.
    pub(super) fn caret(&mut self) -> io::Result<()> {
        write!(self.0, "{ACCENT}>{ACCENT:#} ")?;
        self.0.flush()
    }

    /// Output that is not for a terminal is left unwrapped, for whatever reads it.
    fn paragraph(&mut self, indent: &str, text: &str) -> io::Result<()> {
        let Some((width, _)) = terminal_size::terminal_size_of(io::stdout()) else {
            return writeln!(self.0, "{text}");
        };
        let options =
            textwrap::Options::new(usize::from(width.0).clamp(16, MEASURE)).subsequent_indent(indent);
        writeln!(self.0, "{}", textwrap::fill(text, options))
    }
}

fn paint(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", printable(text))
}

fn tinted(style: Style, Color([red, green, blue, _]): Color) -> Style {
    style.fg_color(Some(RgbColor(red, green, blue).into()))
}

/// The text with its styles as escape codes, and each ruby in brackets after its base.
fn styled(text: &StyledText, base: Style) -> String {
    let mut cuts: Vec<_> = text.runs.iter().flat_map(|run| [run.range.start, run.range.end]).collect();
    cuts.extend(text.rubies.iter().map(|ruby| ruby.range.end).chain([text.text.len()]));
    cuts.sort_unstable();
    let mut runs = text.runs.iter().peekable();
    let mut rubies = text.rubies.iter().peekable();
    let mut out = String::new();
    let mut start = 0;
    for end in cuts {
        while runs.next_if(|run| run.range.end <= start).is_some() {}
        let style = runs.peek().filter(|run| run.range.start <= start).map_or(base, |run| {
            let look = &run.style;
            let effects = base.get_effects().set(Effects::BOLD, look.bold).set(Effects::ITALIC, look.italic);
            let style = base.effects(effects.set(Effects::UNDERLINE, look.term.is_some()));
            look.color.map_or(style, |color| tinted(style, color))
        });
        out.extend(text.text.get(start..end).filter(|part| !part.is_empty()).map(|part| paint(style, part)));
        while let Some(ruby) = rubies.next_if(|ruby| ruby.range.end <= end) {
            write!(out, "{DIM}({}){DIM:#}", printable(&ruby.text)).ok();
        }
        start = end;
    }
    out
}

#[cfg(test)]
mod tests {
    use dialog_core::text::{Ruby, Run};

    use super::*;

    #[test]
    fn styles_become_escape_codes_and_a_scripts_own_do_not() {
        let text = StyledText {
            runs: vec![Run {
                range: 2..8,
                style: dialog_core::text::Style { bold: true, ..Default::default() },
            }],
            rubies: vec![Ruby { range: 2..5, text: "あめ".into() }],
            ..StyledText::plain("a 雨だ\x1b[2J")
        };
        let expected = "a \x1b[1m雨\x1b[0m\x1b[2m(あめ)\x1b[0m\x1b[1mだ\x1b[0m\u{fffd}[2J";
        assert_eq!(styled(&text, Style::new()), expected);
    }
}
