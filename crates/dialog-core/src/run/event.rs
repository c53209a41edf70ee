//! What a runner tells its host. Events borrow from the runner, so passing one costs nothing.

use std::{borrow::Cow, fmt};

use ecow::EcoString;

use super::{Line, Runner, state::Offer, wording::Wording};
use crate::{
    program::VariableId,
    value::Value,
    vocabulary::{ArgumentError, Arguments, Signature},
};

/// The next thing that happens in a story. [`OwnedEvent`](super::OwnedEvent) is the form that borrows nothing.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// A line to show. The next step goes past it.
    Line(Line<'a>),
    /// Options to [`choose`](Runner::choose) from. Until then, each step gives this menu.
    Menu(Menu<'a>),
    /// A question to [`answer`](Runner::answer). Until then, each step gives this prompt.
    Input(Prompt<'a>),
    /// Something for the host to carry out. It is given exactly once.
    Command(Command<'a>),
    /// The script is over.
    End,
}

/// The options on offer. At least one can be picked.
#[derive(Clone, Copy)]
pub struct Menu<'a> {
    pub(super) runner: &'a Runner,
    pub(super) offers: &'a [Offer],
}

/// One option of a [`Menu`].
#[derive(Clone, Copy, Debug)]
pub struct MenuOption<'a> {
    /// What the player reads.
    pub label: Line<'a>,
    /// Whether it can be picked. If not, it is shown greyed out.
    pub enabled: bool,
    /// Whether a player is not to see it, as with a Yarn option whose condition fails. Such a one is never enabled.
    pub hidden: bool,
}

impl<'a> Menu<'a> {
    /// The options, in the order in which [`Runner::choose`] counts them.
    pub fn options(&self) -> impl ExactSizeIterator<Item = MenuOption<'a>> + use<'a> {
        let runner = self.runner;
        let program = &runner.program;
        let keeps_place =
            |op| program.op(op).operands().choice.is_some_and(|id| program.choice(id).keeps_place);
        self.offers.iter().map(move |offer| MenuOption {
            label: Line::new(runner, offer.op, &offer.args),
            enabled: offer.enabled,
            hidden: !offer.enabled && keeps_place(offer.op),
        })
    }

    /// The values that each option [keeps](crate::Program::kept_by), for tools that tell states apart.
    pub fn kept_values(&self) -> impl Iterator<Item = &'a [(VariableId, Value)]> + use<'a> {
        self.offers.iter().map(|offer| &offer.kept[..])
    }
}

impl fmt::Debug for Menu<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.options()).finish()
    }
}

/// A question that the player answers by typing.
#[derive(Clone, Copy, Debug)]
pub struct Prompt<'a> {
    /// The question.
    pub question: Line<'a>,
    pub(super) default_args: &'a [Value],
}

impl<'a> Prompt<'a> {
    /// What an empty answer stands for.
    pub fn default_answer(&self) -> Cow<'a, str> {
        let runner = self.question.runner;
        let text = self.question.op().and_then(|op| runner.program.op(op).operands().default_answer);
        let default = text.map(|text| Wording { runner, text, args: self.default_args });
        default.map_or("".into(), Wording::text)
    }
}

/// A command for the host. The compiler has checked the arguments that were written out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Command<'a> {
    /// Its name in the [`Vocabulary`](crate::Vocabulary), or the first word of a [free](Signature::is_free) one.
    pub name: &'a str,
    /// Its arguments, as they print.
    pub args: &'a [EcoString],
    /// Its arguments, as the script gave them. One that is written out is a text.
    pub values: &'a [Value],
    /// How it is declared.
    pub signature: &'a Signature,
}

impl<'a> Command<'a> {
    /// Its arguments, typed by its signature. This fails only for one that was computed and does not fit.
    pub fn arguments(&self) -> Result<Arguments<'a>, ArgumentError> {
        self.signature.read(self.values)
    }

    /// Whether the story waits for it. If so, ask for the next event only once it is done.
    pub fn waits(&self) -> bool {
        self.signature.waits()
    }
}
