//! What a game tells the world, and what the world tells the game.

use bevy_ecs::prelude::*;
use dialog_core::{
    OwnedEvent, Refusal, ScriptId, StyledText,
    run::{OwnedCommand, OwnedLine, OwnedOption},
};
use ecow::EcoString;
use serde::{Deserialize, Serialize};

use crate::{error::EventError, geometry::Facing, map::data::EventId};

/// What the player or the game does. Inputs take effect in order, on the next tick. While the player is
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
    /// Says that an [`Output::WaitingCommand`] is done, so that its script goes on. If that script no longer waits for
    /// it, nothing happens.
    Done(WaitId),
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
        /// Its `#key:value` tags, without the `#`.
        tags: Vec<EcoString>,
    },
    /// A menu is shown until [`Input::Choose`].
    Menu(Vec<PlainOption>),
    /// A question is shown until [`Input::Answer`].
    Prompt {
        /// The question.
        question: String,
        /// What an empty answer stands for.
        default: String,
    },
    /// One of the game's own commands is to be carried out. Its script has gone on.
    Command {
        /// Its name.
        name: EcoString,
        /// Its arguments.
        args: Vec<EcoString>,
    },
    /// One of the game's own commands that is declared with `(waits)` is to be carried out. Its script waits for
    /// [`Input::Done`].
    WaitingCommand {
        /// What to answer with.
        id: WaitId,
        /// The event whose script gave it. A node that [`Input::Run`] started has none, and nor has `StoryInit`.
        event: Option<EventId>,
        /// Its name and arguments.
        command: OwnedCommand,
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

/// One option of an [`Output::Menu`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlainOption {
    /// What the player reads, translated.
    pub text: String,
    /// Whether it can be picked. If not, it is shown greyed out.
    pub enabled: bool,
    /// Whether a player is not to see it. Such an option is never enabled.
    pub hidden: bool,
    /// Its `#key:value` tags, without the `#`.
    pub tags: Vec<EcoString>,
}

/// Names one [`Output::WaitingCommand`] of a playthrough. It is the same after a save and a load.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct WaitId {
    pub(super) script: ScriptId,
    /// Which of that script's waiting commands it is, counted from 1.
    pub(super) number: u64,
}

impl From<OwnedOption> for PlainOption {
    fn from(option: OwnedOption) -> Self {
        Self { text: option.text.text, enabled: option.enabled, hidden: option.hidden, tags: option.tags }
    }
}

impl Output {
    /// The message for a line, a menu or a prompt.
    pub(super) fn showing(event: OwnedEvent) -> Option<Self> {
        match event {
            OwnedEvent::Line(OwnedLine { speaker, name, text, tags, .. }) => {
                Some(Self::Line { speaker: speaker.map(Into::into), name: name.map(Into::into), text, tags })
            }
            OwnedEvent::Menu { options, .. } => {
                Some(Self::Menu(options.into_iter().map(Into::into).collect()))
            }
            OwnedEvent::Input { prompt, default } => Some(Self::Prompt { question: prompt, default }),
            OwnedEvent::Command(_) | OwnedEvent::End => None,
        }
    }

    /// The message for a command that its script does not wait for.
    pub(super) fn command(command: OwnedCommand) -> Self {
        Self::Command { name: command.name, args: command.args }
    }
}
