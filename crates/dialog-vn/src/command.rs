//! The stage's vocabulary as Rust values, and its spelling in a script.

use std::{fmt, str::FromStr};

use ecow::{EcoString, eco_format};
use serde::{Deserialize, Serialize};

/// One step of a straight scene: a line, or a direction for the stage.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum StageCommand {
    /// Shows a line.
    Say {
        /// The words, plain and untranslated.
        text: String,
        /// The speaker's id; none for narration.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        r#as: Option<String>,
    },
    /// Changes the background.
    Bg {
        /// The picture, or `black` or `white`.
        name: EcoString,
        /// A dissolve unless given.
        with: Option<Transition>,
    },
    /// Changes the background and clears the cast.
    Scene {
        /// The picture, or `black` or `white`.
        name: EcoString,
        /// A fade through black unless given.
        with: Option<Transition>,
    },
    /// Covers the stage with a picture.
    Cg {
        /// The picture; none uncovers the stage.
        name: Option<EcoString>,
        /// A dissolve unless given.
        with: Option<Transition>,
    },
    /// Brings a character on, or changes one. What it does not name stays as it was.
    Show {
        /// The character.
        id: EcoString,
        /// Each replaces the look on its own layer.
        #[serde(default)]
        looks: Vec<EcoString>,
        /// Where to stand.
        at: Option<Place>,
        /// The size, as a multiple of the picture's pixels.
        scale: Option<f32>,
        /// A dissolve unless given.
        with: Option<Transition>,
    },
    /// Takes a character off.
    Hide {
        /// The character.
        id: EcoString,
        /// A dissolve unless given.
        with: Option<Transition>,
    },
    /// Shakes the stage.
    Shake,
    /// Flashes white.
    Flash,
    /// Loops a track, or with none stops the music.
    Music(Option<EcoString>),
    /// Plays a sound once.
    Sfx(EcoString),
    /// Holds for so many seconds, or with 0 until the player advances.
    Wait(f32),
    /// Sets how lines are shown.
    Mode {
        /// The new mode.
        mode: Mode,
        /// Whether the lines of a full-screen page stay on it.
        #[serde(default)]
        keep: bool,
        /// The seconds after which a cutscene page moves on by itself.
        timeout: Option<f32>,
    },
    /// Puts the stage, mode and music aside.
    BeginCutscene,
    /// Brings back what [`BeginCutscene`](Self::BeginCutscene) put aside.
    EndCutscene,
}

/// How one picture gives way to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Transition {
    /// At once.
    Cut,
    /// One shows through the other.
    Dissolve,
    /// Through black. For a character it is a dissolve.
    Fade,
    /// From the side.
    Slide,
}

/// Where a character stands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    /// The left slot.
    Left,
    /// The middle slot.
    Center,
    /// The right slot.
    Right,
    /// A fraction of the stage's width.
    Across(f32),
    /// The sprite's centre, in pixels of a 1536x864 stage.
    Point(f32, f32),
}

/// How lines are shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    /// One at a time, in a box.
    #[default]
    Dialogue,
    /// One under another, over the whole stage.
    Fullscreen,
    /// As the page of a cutscene.
    Page,
}

/// A stage command whose arguments, worked out while playing, make no sense.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stage cannot follow `<<{0}>>`, so it was left out")]
pub struct BadCommand(String);

impl StageCommand {
    /// Reads a command as the runner gives it. One that is not the stage's gives `None`.
    pub fn parse(name: &str, args: &[EcoString]) -> Option<Result<Self, BadCommand>> {
        let (plain, with) = match args {
            [plain @ .., word, transition] if word == "with" && !plain.is_empty() => {
                Transition::from_word(transition).map_or((args, None), |with| (plain, Some(with)))
            }
            _ => (args, None),
        };
        let unless = |word: &str, name: &EcoString| (name != word).then(|| name.clone());
        let command = match (name, plain) {
            ("bg", [name]) => Some(Self::Bg { name: name.clone(), with }),
            ("scene", [name]) => Some(Self::Scene { name: name.clone(), with }),
            ("cg", [name]) => Some(Self::Cg { name: unless("off", name), with }),
            ("show", [id, rest @ ..]) => parse_show(id, rest, with),
            ("hide", [id]) => Some(Self::Hide { id: id.clone(), with }),
            ("shake", []) => Some(Self::Shake),
            ("flash", []) => Some(Self::Flash),
            ("music", [name]) => Some(Self::Music(unless("stop", name))),
            ("sfx", [name]) => Some(Self::Sfx(name.clone())),
            ("wait", [seconds]) => amount(seconds).map(Self::Wait),
            ("mode", [mode, rest @ ..]) => parse_mode(mode, rest),
            ("cutscene", [edge]) if edge == "begin" => Some(Self::BeginCutscene),
            ("cutscene", [edge]) if edge == "end" => Some(Self::EndCutscene),
            ("bg" | "scene" | "cg" | "show" | "hide" | "shake" | "flash", _) => None,
            ("music" | "sfx" | "wait" | "mode" | "cutscene", _) => None,
            _ => return None,
        };
        Some(command.ok_or_else(|| BadCommand(format!("{name} {}", args.join(" ")))))
    }

    /// The name and arguments that [`parse`](Self::parse) reads back. A line has none.
    pub fn words(&self) -> Option<(&'static str, Vec<EcoString>)> {
        let or = |word: &str, name: &Option<EcoString>| vec![name.clone().unwrap_or_else(|| word.into())];
        let (name, mut args, with) = match self {
            Self::Say { .. } => return None,
            Self::Bg { name, with } => ("bg", vec![name.clone()], *with),
            Self::Scene { name, with } => ("scene", vec![name.clone()], *with),
            Self::Cg { name, with } => ("cg", or("off", name), *with),
            Self::Show { id, looks, at, scale, with } => {
                let mut args = vec![id.clone()];
                args.extend_from_slice(looks);
                args.extend(at.iter().flat_map(|at| ["at".into(), eco_format!("{at}")]));
                args.extend(scale.iter().flat_map(|scale| ["scale".into(), eco_format!("{scale}")]));
                ("show", args, *with)
            }
            Self::Hide { id, with } => ("hide", vec![id.clone()], *with),
            Self::Shake => ("shake", vec![], None),
            Self::Flash => ("flash", vec![], None),
            Self::Music(name) => ("music", or("stop", name), None),
            Self::Sfx(name) => ("sfx", vec![name.clone()], None),
            Self::Wait(seconds) => ("wait", vec![eco_format!("{seconds}")], None),
            Self::Mode { mode, keep, timeout } => {
                let mut args = vec![mode.word().into()];
                args.extend(keep.then(|| "keep".into()));
                args.extend(timeout.map(|seconds| eco_format!("{seconds}")));
                ("mode", args, None)
            }
            Self::BeginCutscene => ("cutscene", vec!["begin".into()], None),
            Self::EndCutscene => ("cutscene", vec!["end".into()], None),
        };
        args.extend(with.iter().flat_map(|with| ["with".into(), with.word().into()]));
        Some((name, args))
    }
}

fn parse_show(id: &EcoString, words: &[EcoString], mut with: Option<Transition>) -> Option<StageCommand> {
    let (mut looks, mut at, mut scale) = (Vec::new(), None, None);
    let mut words = words.iter();
    while let Some(word) = words.next() {
        match word.as_str() {
            "at" => at = Some(Place::from_word(words.next()?)?),
            "scale" => scale = Some(amount(words.next()?)?),
            "with" => with = Some(Transition::from_word(words.next()?)?),
            _ => looks.push(word.clone()),
        }
    }
    Some(StageCommand::Show { id: id.clone(), looks, at, scale, with })
}

fn parse_mode(word: &str, rest: &[EcoString]) -> Option<StageCommand> {
    let mode = [Mode::Dialogue, Mode::Fullscreen, Mode::Page].into_iter().find(|mode| mode.word() == word)?;
    let (keep, timeout) = match rest {
        [] => (false, None),
        [keep] if keep == "keep" => (true, None),
        [seconds] => (false, Some(amount(seconds)?)),
        _ => return None,
    };
    Some(StageCommand::Mode { mode, keep, timeout })
}

fn number(word: &str) -> Option<f32> {
    f32::from_str(word).ok().filter(|number| number.is_finite())
}

fn amount(word: &str) -> Option<f32> {
    number(word).filter(|number| *number >= 0.0)
}

impl Transition {
    fn word(self) -> &'static str {
        match self {
            Self::Cut => "cut",
            Self::Dissolve => "dissolve",
            Self::Fade => "fade",
            Self::Slide => "slide",
        }
    }

    fn from_word(word: &str) -> Option<Self> {
        [Self::Cut, Self::Dissolve, Self::Fade, Self::Slide].into_iter().find(|with| with.word() == word)
    }
}

impl Mode {
    fn word(self) -> &'static str {
        match self {
            Self::Dialogue => "dialogue",
            Self::Fullscreen => "fullscreen",
            Self::Page => "page",
        }
    }
}

impl Place {
    fn from_word(word: &str) -> Option<Self> {
        Some(match (word, word.split_once('x')) {
            ("left", _) => Self::Left,
            ("center", _) => Self::Center,
            ("right", _) => Self::Right,
            (_, Some((x, y))) => Self::Point(number(x)?, number(y)?),
            (_, None) => Self::Across(number(word)?),
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Left => f.write_str("left"),
            Self::Center => f.write_str("center"),
            Self::Right => f.write_str("right"),
            Self::Across(x) => write!(f, "{x}"),
            Self::Point(x, y) => write!(f, "{x}x{y}"),
        }
    }
}

#[cfg(test)]
pub(crate) mod tests {
    use super::*;

    pub(crate) fn parse(source: &str) -> Option<Result<StageCommand, BadCommand>> {
        let words: Vec<EcoString> = source.split(' ').map(Into::into).collect();
        StageCommand::parse(&words[0], &words[1..])
    }

    #[test]
    fn every_command_reads_back_as_written() {
        let script = "bg cafe; scene pier with cut; cg kiss with slide; cg off; hide ann with fade; shake; \
            flash; show ann; show ann coat happy at left with dissolve; show ann at 0.25; music stop; \
            show ann a.png at -8x432 scale 0.8; music a/b.ogg; sfx door; wait 1.5; mode dialogue; \
            mode fullscreen keep; mode page 20; cutscene begin; cutscene end";
        for source in script.split("; ") {
            let command = parse(source).unwrap().unwrap();
            let (name, args) = command.words().unwrap();
            assert_eq!(format!("{name} {}", args.join(" ")).trim(), source);
            let json = serde_json::to_string(&command).unwrap();
            assert_eq!(serde_json::from_str::<StageCommand>(&json).unwrap(), command);
        }
    }

    #[test]
    fn nonsense_is_refused_and_other_commands_are_left_alone() {
        for source in ["wait -1", "wait NaN", "show ann at", "show ann at middle", "bg a b", "mode loud"] {
            assert_eq!(parse(source), Some(Err(BadCommand(source.into()))));
        }
        assert_eq!(parse("teleport home"), None);
    }
}
