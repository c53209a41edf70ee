//! How a game looks: the `[theme]` table of its `dialog.toml`.

use dialog_core::{Color, Diagnostics, Game};
use serde::{Deserialize, Deserializer, de::Error};

/// Colours, fonts and the dialogue box. Lengths are pixels of a 1280x720 window, and scale with it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Theme {
    /// Highlights: the option in focus, sliders, glossary terms.
    pub accent: Color,
    /// Text on panels.
    pub text: Color,
    /// The dialogue box, options and menus. It may be translucent.
    pub panel: Color,
    /// The family of all text. By default the fonts in `fonts/`, then the built-in Noto Sans.
    pub font: Option<String>,
    /// The family of the game's title and of headings.
    pub title_font: Option<String>,
    /// The size of dialogue.
    #[serde(deserialize_with = "within::<_, 12, 64>")]
    pub text_size: f32,
    /// The width of the dialogue box.
    #[serde(deserialize_with = "within::<_, 400, 1280>")]
    pub box_width: f32,
    /// The lines that the box holds before a page turns.
    #[serde(deserialize_with = "line_count")]
    pub box_lines: usize,
    /// The rounding of panels.
    #[serde(deserialize_with = "within::<_, 0, 40>")]
    pub corner_radius: f32,
    /// The picture behind the title screen, by name. Without it, `title` shows if the game has one.
    pub title_image: Option<String>,
    /// The music of the title screen, by name. Without it, `title` plays if the game has one.
    pub title_music: Option<String>,
    /// Whether the title screen writes the game's title. Turn it off when the picture has a logo.
    pub show_title: bool,
}

impl Default for Theme {
    fn default() -> Self {
        Self {
            accent: Color([0xf2, 0xc1, 0x7d, 0xff]),
            text: Color([0xf5, 0xf2, 0xec, 0xff]),
            panel: Color([0x11, 0x15, 0x22, 0xe0]),
            font: None,
            title_font: None,
            text_size: 25.0,
            box_width: 1040.0,
            box_lines: 3,
            corner_radius: 16.0,
            title_image: None,
            title_music: None,
            show_title: true,
        }
    }
}

impl Theme {
    /// Reads a game's theme.
    pub fn of(game: &Game) -> Result<Self, Diagnostics> {
        game.config_table("theme")
    }
}

fn within<'de, D: Deserializer<'de>, const MIN: u16, const MAX: u16>(source: D) -> Result<f32, D::Error> {
    let value = f32::deserialize(source)?;
    if (f32::from(MIN)..=f32::from(MAX)).contains(&value) {
        Ok(value)
    } else {
        Err(D::Error::custom(format!("{value} is out of range; write a number from {MIN} to {MAX}")))
    }
}

fn line_count<'de, D: Deserializer<'de>>(source: D) -> Result<usize, D::Error> {
    within::<D, 1, 10>(source).map(|lines| lines.round() as usize)
}
