//! What can go wrong while a story plays.

use ecow::EcoString;

use crate::{diagnostic::Diagnostic, limits, program::Place, value::Type};

/// A fault in a script that shows only when it runs. The runner stays where it was.
#[derive(Clone, PartialEq, thiserror::Error)]
#[error("{place}: {fault}")]
pub struct RunError {
    /// What went wrong.
    pub fault: Fault,
    /// Where.
    pub place: Box<Place>,
}

impl RunError {
    /// The error with its excerpt and hint.
    pub fn diagnostic(&self) -> Diagnostic {
        self.place.error("run-time", self.fault.to_string()).help(match self.fault {
            Fault::DivisionByZero => "test that the divisor is not 0 first",
            Fault::NumberTooLarge
            | Fault::TextTooLong
            | Fault::CollectionTooLarge
            | Fault::CollectionTooDeep => "look for a loop that keeps adding to it",
            Fault::NoSuchPosition { .. } => "test the position against the length first",
            Fault::NoSuchField(_) => "test for it first, with `.includes(…)`",
            Fault::NothingToTake => "test that its `.length` is not 0 first",
            Fault::WrongType { .. } => {
                "its type depends on what the story has done, so look at what was stored"
            }
            Fault::NotANumber(_) | Fault::NoResult => "test the value first",
            Fault::UnknownNode(ref name) if name.is_empty() => "test that the name `isnot \"\"` first",
            Fault::UnknownNode(_) => "check its spelling where the name is stored",
            Fault::EmptyRange(..) => "write the smaller number first",
            Fault::BadCount(_) => "use `max(0, round(…))` to keep a count whole",
            Fault::EndlessLoop(_) => "give the loop a way out, or a line, menu or wait inside it",
            Fault::TooManyCalls => {
                "give whatever calls itself a case in which it stops; where play need not come back, jump rather than call"
            },
            Fault::Function { .. } => "the game provides this function; with no game, answer for it with `dlg play --returns NAME=VALUE`",
            Fault::RanOut { is_in_tunnel: true } => "end the tunnel with `->->`",
            Fault::RanOut { is_in_tunnel: false } => {
                "divert somewhere, or end with `-> END`; if the choices can all be used up, add a fallback: `* -> somewhere`"
            }
            Fault::NoTunnel => "enter this knot as a tunnel, with `-> knot ->`, or leave it by a divert",
            Fault::TooManyOptions => "look for a loop that offers choices and never stops",
            Fault::MenuInInit => "move this to a passage that `StoryInit` and `onload` passages do not run",
        })
    }
}

// `main` and `unwrap` print an error with `Debug`, and a writer has to be able to read it.
impl std::fmt::Debug for RunError {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        std::fmt::Display::fmt(self, f)
    }
}

/// The kinds of [`RunError`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// `/` or `%` with 0 on its right.
    #[error("division by zero")]
    DivisionByZero,
    /// A result past what a number can hold.
    #[error("this number has grown too large")]
    NumberTooLarge,
    /// A text past [`limits::STRING_BYTES`].
    #[error("this text has grown longer than 1 MiB")]
    TextTooLong,
    /// A list or record past [`limits::COLLECTION_SIZE`].
    #[error("this list or record has grown past 100,000 values")]
    CollectionTooLarge,
    /// Lists and records past [`limits::COLLECTION_DEPTH`].
    #[error("lists and records are nested more than {} deep here", limits::COLLECTION_DEPTH)]
    CollectionTooDeep,
    /// A position outside a list or a text.
    #[error("there is nothing at position {position}, since the length is {length}")]
    NoSuchPosition {
        /// The position, as the script gave it.
        position: f64,
        /// The length of the list or text.
        length: usize,
    },
    /// A field that a record lacks.
    #[error("the record has no field `{0}`")]
    NoSuchField(EcoString),
    /// The first, the last or any item of an empty list or text.
    #[error("this is empty, so it has no item to give")]
    NothingToTake,
    /// A value whose type is known only at run time, and is not the one needed.
    #[error("this needs {wanted}, but the value is {found}")]
    WrongType {
        /// A type that would do.
        wanted: Type,
        /// The value's.
        found: Type,
    },
    /// A text that was to be read as a number.
    #[error("`{0}` is not a number")]
    NotANumber(EcoString),
    /// A function such as `sqrt` with a number that it has no result for.
    #[error("this function has no result for this number")]
    NoResult,
    /// A computed name that is no node's.
    #[error("{}", if .0.is_empty() { "the name of the node to go to is empty".into() } else { format!("there is no node named `{}`", .0) })]
    UnknownNode(EcoString),
    /// `random` with no whole number between its bounds.
    #[error("there is no whole number from {0} to {1} to pick")]
    EmptyRange(f64, f64),
    /// `give` or `take` with a count that is negative or not whole.
    #[error("{0} is not a count of items")]
    BadCount(f64),
    /// [`limits::SILENT_STEPS`] were taken in these nodes.
    #[error("the story loops for a million steps without showing anything, in `{}`", .0.join("`, `"))]
    EndlessLoop(Vec<EcoString>),
    /// More than [`limits::CALL_DEPTH`] calls are open.
    #[error("calls are nested more than {} deep", limits::CALL_DEPTH)]
    TooManyCalls,
    /// A host function is missing, failed, or gave the wrong type.
    #[error("the function `{name}` failed: {reason}")]
    Function {
        /// Its name.
        name: EcoString,
        /// What it said, or what was wrong with it.
        reason: String,
    },
    /// Play came to a place after which nothing is written, with no option to offer.
    #[error("the story ran out of content")]
    RanOut {
        /// Whether a call was waiting for it to return.
        is_in_tunnel: bool,
    },
    /// A tunnel ended that was never entered.
    #[error("there is no tunnel to return from")]
    NoTunnel,
    /// More than [`limits::CALL_DEPTH`] groups of options are waiting to be shown.
    #[error("more than {} groups of options are waiting to be shown", limits::CALL_DEPTH)]
    TooManyOptions,
    /// `StoryInit` or an `onload` passage reached a menu or an input through another node.
    #[error("a menu or input cannot be shown before the story starts, or while a save loads")]
    MenuInInit,
}

/// A request that a [`Runner`](crate::Runner) cannot meet. It changes nothing.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// No menu is waiting.
    #[error("there is no menu to choose from")]
    NoMenu,
    /// The menu is shorter than that.
    #[error("the menu has only {0} options")]
    NoSuchOption(usize),
    /// The option is greyed out.
    #[error("that option is greyed out")]
    Disabled,
    /// No input is waiting.
    #[error("there is no question to answer")]
    NoInput,
    /// A text past [`limits::STRING_BYTES`].
    #[error("the text is longer than 1 MiB")]
    TextTooLong,
    /// A list or record past [`limits::COLLECTION_SIZE`] or [`limits::COLLECTION_DEPTH`].
    #[error("the list or record is too large, or nested too deep")]
    CollectionTooLarge,
    /// A number that is infinite or not a number.
    #[error("the number is not finite")]
    NotFinite,
    /// The story has no such node.
    #[error("there is no node named `{0}`")]
    UnknownNode(EcoString),
    /// [`limits::CALL_DEPTH`] calls are open.
    #[error("{}", Fault::TooManyCalls)]
    TooManyCalls,
    /// The story has no such variable.
    #[error("the story has no variable `${0}`")]
    UnknownVariable(EcoString),
    /// The node takes another number of arguments.
    #[error("`{0}` takes {1} {noun}", noun = if *.1 == 1 { "argument" } else { "arguments" })]
    Arguments(EcoString, usize),
    /// The node is only ever given another type there.
    #[error("`{0}` takes {1} there")]
    WrongArgument(EcoString, Type),
    /// The snapshot is of another program.
    #[error("the snapshot is of another program; carry play over with a save")]
    OtherProgram,
    /// The variable holds another type.
    #[error("`${0}` holds {1}")]
    WrongType(EcoString, Type),
}
