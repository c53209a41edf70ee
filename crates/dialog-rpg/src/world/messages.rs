//! What a game tells the world, and what the world tells the game.

use bevy_ecs::prelude::*;
use dialog_core::{Event, Refusal, StyledText};
use ecow::EcoString;

use crate::{EventError, Facing};

/// What the player does. Inputs take effect in order, on the next tick. While the player is
/// [held](super::Scene::is_player_held), walking, turning, interacting and running a node are ignored.
#[derive(Message, Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Input {
    /// Turns, and walks one tile at once.
    Walk(Facing),
    /// Turns on the spot.
    Face(Facing),
    /// Starts the action page ahead or underfoot.
    Interact,
    /// Goes past the line that is shown.
    Advance,
    /// Picks from the menu that is shown, counted from 0.
    Choose(usize),
    /// Answers the prompt that is shown.
    Answer(String),
    /// Runs a node of the story in the foreground, as for the use of an item.
    Run(String),
}

/// What happened. Each can be read in the tick that wrote it and in the next.
#[derive(Message, Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Output {
    /// A line is shown until [`Input::Advance`].
    Line {
        /// The id of who says it.
        speaker: Option<String>,
        /// What the name plate shows.
        name: Option<String>,
        /// What is said, translated.
        text: StyledText,
    },
    /// A menu is shown until [`Input::Choose`].
    Menu(Vec<Answer>),
    /// A question is shown until [`Input::Answer`].
    Prompt {
        /// The question.
        question: String,
        /// What an empty answer stands for.
        default: String,
    },
    /// One of the game's own commands is to be carried out.
    Command {
        /// Its name.
        name: EcoString,
        /// Its arguments.
        args: Vec<EcoString>,
    },
    /// The player is on this map now, and its events are new entities.
    Entered(String),
    /// The player walked into something.
    Bumped,
    /// The script that held the player has let go.
    Released,
    /// An input could not be met, and changed nothing.
    Refused(Refusal),
    /// An event has a fault. The game can go on.
    Error(EventError),
}

/// One choice of an [`Output::Menu`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    /// What the player reads, translated.
    pub text: String,
    /// Whether it can be picked. If not, it is shown greyed out.
    pub enabled: bool,
}

impl Output {
    /// The message for what a script shows.
    pub(super) fn showing(event: Event<'_>) -> Option<Self> {
        Some(match event {
            Event::Line(line) => Self::Line {
                speaker: line.speaker().map(Into::into),
                name: line.name().map(Into::into),
                text: line.styled(),
            },
            Event::Menu(menu) => Self::Menu(
                menu.options()
                    .map(|it| Answer { text: it.label.text().into(), enabled: it.enabled })
                    .collect(),
            ),
            Event::Input(prompt) => Self::Prompt {
                question: prompt.question.text().into(),
                default: prompt.default_answer().into(),
            },
            Event::Command(_) | Event::End => return None,
        })
    }
}
