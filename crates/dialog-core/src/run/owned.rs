//! Events that borrow nothing, to send to another thread, queue for a later frame or print as JSON.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::{Command, Event, Line, MenuOption, Runner};
use crate::{
    text::{Attribute, Color, Pause, Ruby, Run, StyledText},
    value::Value,
};

/// An [`Event`], drawn in the language that was set when it was made. With serde it is an object whose `event` is
/// `line`, `choices`, `input`, `command` or `end`, and which leaves out what is absent or empty.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "lowercase")]
#[expect(
    clippy::large_enum_variant,
    reason = "most events are lines, so a box would only add an allocation to each"
)]
pub enum OwnedEvent {
    /// A line to show.
    Line(OwnedLine),
    /// Options to choose from.
    #[serde(rename = "choices")]
    Menu {
        /// The options, in the order in which they are counted.
        options: Vec<OwnedOption>,
        /// The passage on screen, if it has tags.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        node: Option<OwnedNode>,
    },
    /// A question to answer.
    Input {
        /// The question.
        prompt: String,
        /// What an empty answer stands for.
        default: String,
    },
    /// Something for the host to carry out.
    Command(OwnedCommand),
    /// The script is over.
    End,
}

/// A [`Line`] that has been drawn.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct OwnedLine {
    /// The id of who says it. Narration has none.
    pub speaker: Option<EcoString>,
    /// What the name plate shows.
    pub name: Option<EcoString>,
    /// What is said.
    #[serde(flatten, with = "SparseText")]
    pub text: StyledText,
    /// The colour of the name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<Color>,
    /// The look that it gives its speaker.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub look: Option<EcoString>,
    /// The clip that is played with it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub voice: Option<EcoString>,
    /// Its [tags](Line::tags).
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<EcoString>,
    /// The passage on screen, if it has tags.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<OwnedNode>,
}

/// A passage that has tags.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnedNode {
    /// Its name.
    pub name: EcoString,
    /// Its tags.
    pub tags: Vec<EcoString>,
}

impl OwnedNode {
    fn on_screen(runner: &Runner) -> Option<Self> {
        let program = runner.program();
        // Most stories have no tags, and then no line has to look for its passage.
        if program.tables.tags.is_empty() {
            return None;
        }
        let node = runner.node()?;
        let tags: Vec<_> = program.node_tags(node).map(Into::into).collect();
        (!tags.is_empty()).then(|| Self { name: program.node_name(node).into(), tags })
    }
}

/// A [`MenuOption`] that has been drawn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnedOption {
    /// What the player reads.
    #[serde(flatten, with = "SparseText")]
    pub text: StyledText,
    /// Whether it can be picked. If not, it is shown greyed out.
    pub enabled: bool,
    /// Whether a player is not to see it. Such an option is never enabled.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
    /// The [tags](Line::tags) of its label.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<EcoString>,
}

/// A [`Command`] with its arguments copied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnedCommand {
    /// Its name.
    pub name: EcoString,
    /// Its arguments, as they print.
    pub args: Vec<EcoString>,
    /// Its arguments, as the script gave them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Value>,
    /// Whether the story waits for it to be done.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub waits: bool,
}

impl OwnedEvent {
    /// The event without what only a player draws: no styles, colour or look, and arguments only as they print.
    #[must_use]
    pub fn plain(self) -> Self {
        let unstyled = |styled: StyledText| StyledText {
            attributes: styled.attributes,
            ..StyledText::plain(styled.text)
        };
        match self {
            Self::Line(line) => {
                Self::Line(OwnedLine { text: unstyled(line.text), color: None, look: None, ..line })
            }
            Self::Menu { options, node } => {
                let plain = |option: OwnedOption| OwnedOption { text: unstyled(option.text), ..option };
                Self::Menu { options: options.into_iter().map(plain).collect(), node }
            }
            Self::Command(command) => {
                Self::Command(OwnedCommand { values: Vec::new(), waits: false, ..command })
            }
            Self::Input { .. } | Self::End => self,
        }
    }
}

impl From<Event<'_>> for OwnedEvent {
    fn from(event: Event<'_>) -> Self {
        match event {
            Event::Line(line) => Self::Line(line.into()),
            Event::Menu(menu) => Self::Menu {
                options: menu.options().map(Into::into).collect(),
                node: OwnedNode::on_screen(menu.runner),
            },
            Event::Input(prompt) => {
                Self::Input { prompt: prompt.question.text().into(), default: prompt.default_answer().into() }
            }
            Event::Command(command) => Self::Command(command.into()),
            Event::End => Self::End,
        }
    }
}

impl From<Line<'_>> for OwnedLine {
    fn from(line: Line<'_>) -> Self {
        Self {
            speaker: line.speaker().map(Into::into),
            name: line.name().map(Into::into),
            text: line.styled(),
            color: line.color(),
            look: line.look().map(Into::into),
            voice: line.voice().map(Into::into),
            tags: line.tags().into_iter().map(Into::into).collect(),
            node: OwnedNode::on_screen(line.runner),
        }
    }
}

impl From<MenuOption<'_>> for OwnedOption {
    fn from(option: MenuOption<'_>) -> Self {
        let tags = option.label.tags().into_iter().map(Into::into).collect();
        Self { text: option.label.styled(), enabled: option.enabled, hidden: option.hidden, tags }
    }
}

impl From<Command<'_>> for OwnedCommand {
    fn from(command: Command<'_>) -> Self {
        Self {
            name: command.name.into(),
            args: command.args.into(),
            values: command.values.into(),
            waits: command.waits(),
        }
    }
}

/// A [`StyledText`] without its empty lists. Saves hold the form that always has them.
#[derive(Serialize, Deserialize)]
#[serde(remote = "StyledText")]
struct SparseText {
    text: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    runs: Vec<Run>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rubies: Vec<Ruby>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pauses: Vec<Pause>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    attributes: Vec<Attribute>,
}
