//! The stage's vocabulary as Rust values, and its spelling in a script.

use std::{fmt, sync::LazyLock};

use dialog_core::{
    Command, Value, Vocabulary,
    vocabulary::{Argument, Arguments, Signature},
};
use ecow::{EcoString, eco_format};
use serde::{Deserialize, Serialize};

/// How the stage declares a command, whatever a game has declared under its name.
pub(crate) fn stage_signature(name: &str) -> Option<&'static Signature> {
    static STAGE: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::stage);
    STAGE.get(name)
}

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
    pub fn read(command: Command<'_>) -> Option<Result<Self, BadCommand>> {
        let signature = stage_signature(command.signature.name())?;
        let read = Self::from_values(signature, command.values);
        Some(read.ok_or_else(|| BadCommand(format!("{} {}", command.name, command.args.join(" ")))))
    }

    /// Takes a [`stage_signature`]. Gives `None` if the values do not fit it, or a number is out of bounds.
    pub(crate) fn from_values(signature: &Signature, values: &[Value]) -> Option<Self> {
        let arguments = signature.read(values).ok()?;
        let with = arguments.clause("with").and_then(|argument| Transition::from_word(argument.form));
        let seconds = arguments.number("SECONDS").map(|seconds| seconds as f32);
        let scale = arguments.clause("scale").and_then(number);
        if seconds.is_some_and(|seconds| seconds < 0.0) || scale.is_some_and(|scale| scale < 0.0) {
            return None;
        }
        Some(match signature.name() {
            "bg" => Self::Bg { name: arguments.text("IMAGE")?, with },
            "scene" => Self::Scene { name: arguments.text("IMAGE")?, with },
            "cg" => Self::Cg { name: arguments.text("IMAGE"), with },
            "show" => Self::Show {
                id: arguments.text("ID")?,
                looks: arguments.texts("LOOK").collect(),
                at: Place::from_arguments(&arguments),
                scale,
                with,
            },
            "hide" => Self::Hide { id: arguments.text("ID")?, with },
            "shake" => Self::Shake,
            "flash" => Self::Flash,
            "music" => Self::Music(arguments.text("SOUND")),
            "sfx" => Self::Sfx(arguments.text("SOUND")?),
            "wait" => Self::Wait(seconds?),
            "mode" => Self::Mode {
                mode: Mode::from_arguments(&arguments)?,
                keep: arguments.has("keep"),
                timeout: seconds,
            },
            "cutscene" if arguments.has("begin") => Self::BeginCutscene,
            "cutscene" => Self::EndCutscene,
            _ => return None,
        })
    }

    /// Its name and arguments as a script writes them. A line has none.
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
                if let Some(at) = at {
                    args.extend(["at".into(), eco_format!("{at}")]);
                }
                if let Some(scale) = scale {
                    args.extend(["scale".into(), eco_format!("{scale}")]);
                }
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
                if *keep {
                    args.push("keep".into());
                }
                if let Some(seconds) = timeout {
                    args.push(eco_format!("{seconds}"));
                }
                ("mode", args, None)
            }
            Self::BeginCutscene => ("cutscene", vec!["begin".into()], None),
            Self::EndCutscene => ("cutscene", vec!["end".into()], None),
        };
        if let Some(with) = with {
            args.extend(["with".into(), with.word().into()]);
        }
        Some((name, args))
    }
}

fn number(argument: &Argument<'_>) -> Option<f32> {
    Some(argument.value.as_number()? as f32)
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
    fn from_arguments(arguments: &Arguments<'_>) -> Option<Self> {
        [Self::Dialogue, Self::Fullscreen, Self::Page].into_iter().find(|mode| arguments.has(mode.word()))
    }

    fn word(self) -> &'static str {
        match self {
            Self::Dialogue => "dialogue",
            Self::Fullscreen => "fullscreen",
            Self::Page => "page",
        }
    }
}

impl Place {
    /// The place in the last `at` clause, if there is one.
    fn from_arguments(arguments: &Arguments<'_>) -> Option<Self> {
        let mut from_last = arguments.iter().rev().filter(|argument| argument.clause == Some("at"));
        let last = from_last.next()?;
        match last.form {
            "left" => Some(Self::Left),
            "center" => Some(Self::Center),
            "right" => Some(Self::Right),
            "FRACTION" => Some(Self::Across(number(last)?)),
            "POINT" => Some(Self::Point(number(from_last.next()?)?, number(last)?)),
            _ => None,
        }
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
        let mut words = source.split(' ');
        let name = words.next().unwrap();
        let args: Vec<_> = words.map(EcoString::from).collect();
        let values: Vec<_> = args.iter().cloned().map(Value::from).collect();
        StageCommand::read(Command { name, args: &args, values: &values, signature: &name.parse().unwrap() })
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
    fn the_later_of_two_clauses_holds() {
        assert_eq!(parse("show ann at 1x2 scale 2 at 3x4 scale 0.5"), parse("show ann at 3x4 scale 0.5"));
    }

    #[test]
    fn nonsense_is_refused_and_other_commands_are_left_alone() {
        for source in ["wait -1", "wait NaN", "show ann at", "show ann at middle", "bg a b", "mode loud"] {
            assert_eq!(parse(source), Some(Err(BadCommand(source.into()))));
        }
        assert_eq!(parse("teleport home"), None);
    }
}
