//! The steps of a node.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::{Divert, Expr, Label, Operator, Selector, Stop, Text, Variable};
use crate::{source::Span, text::Joint};

/// One step of a node, and its place.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Statement {
    /// What it does.
    #[serde(flatten)]
    pub kind: StatementKind,
    /// Where it is written. For a block, that is its opening.
    pub span: Span,
}

/// The things that a [`Statement`] can do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum StatementKind {
    /// Shows a line.
    Line {
        /// Who says it. Narration has no speaker.
        speaker: Option<EcoString>,
        /// What is said.
        text: Text,
    },
    /// Makes one line of the line before it and the line after, even if they are in different nodes. A menu, an
    /// input and a command that is waited for still end a line.
    Glue(Glue),
    /// Cancels any glue that has come since the last line.
    Unglue,
    /// Ends the last line, unless glue has come since, so that no later glue can join it.
    Break,
    /// Says how the line before it is joined to the line after.
    Joint {
        /// What stands between them.
        joint: Joint,
    },
    /// Draws a text and adds it to a list, rather than show it. It is translated wherever it is shown later. The list
    /// also takes any text, and the [numbers](Joint::number) of joints; the function `Typeset` makes one text of it.
    Quote(Box<Quote>),
    /// Shows the options that its body offers, runs the one picked, and goes on.
    Menu {
        /// Only [`Option`](Self::Option)s, and [`If`](Self::If)s and [`Loop`](Self::Loop)s of those. A loop may also
        /// set variables.
        body: Vec<Statement>,
    },
    /// Offers the options of its body when play next [stops](Self::Stop), after any that are waiting already. Play
    /// goes on after it once the body of the one picked has run.
    Offers {
        /// As that of a [`Menu`](Self::Menu). It may also hold what works out their values, and shows nothing.
        body: Vec<Statement>,
        /// With this, play stops here. Otherwise it goes straight on.
        stop: Option<Stop>,
    },
    /// Offers an option in the [`Menu`](Self::Menu) around it.
    Option(Box<Choice>),
    /// Adds an option to the menu at the node's end. Its body ends in a jump.
    Link(Box<Choice>),
    /// Changes a variable.
    Set(Box<Assignment>),
    /// Works out an expression for what it does, such as a call of `push` or of a widget.
    Evaluate {
        /// The expression.
        value: Box<Expr>,
    },
    /// Gives a variable the blank value of its type.
    Unset {
        /// The variable.
        variable: Variable,
    },
    /// Asks the player to type a text.
    Input(Box<Input>),
    /// Runs the first branch whose condition holds.
    If {
        /// The branches, in order.
        branches: Vec<Branch>,
    },
    /// Runs its body only the first time.
    Once {
        /// What runs.
        body: Vec<Statement>,
    },
    /// Runs one of its alternatives each time.
    Vary {
        /// How the alternative is picked.
        order: Order,
        /// The alternatives.
        alternatives: Vec<Vec<Statement>>,
    },
    /// Runs its body round after round.
    Loop(Box<Loop>),
    /// Ends the loop around it.
    LeaveLoop,
    /// Goes on to the next round of the loop around it.
    ContinueLoop,
    /// Runs its body, which has to show no line and no menu.
    Silently {
        /// What runs.
        body: Vec<Statement>,
    },
    /// At the top of a node: `pick` names the node only while this holds.
    When {
        /// The condition.
        condition: Box<Expr>,
    },
    /// Goes to a node.
    Goto(Target),
    /// Runs a node, with a menu of its own, and comes back.
    Call(Target),
    /// Runs a node as a part of this one.
    Include(Target),
    /// Goes to, calls or includes a node whose name is computed.
    Jump(Box<Jump>),
    /// Goes to a node or a label, with arguments.
    Divert(Box<Divert>),
    /// Marks a place, and counts a visit to it.
    Label(Label),
    /// Counts a visit to a node, without going there.
    Visit(Target),
    /// Goes back to where the latest thread began. With none, it shows the options that are waiting.
    Stop {
        /// What happens if there are none.
        stop: Stop,
    },
    /// Returns to the caller. It is a run-time error if there is none.
    EndTunnel,
    /// Runs a widget as a part of this node.
    Widget(Box<WidgetCall>),
    /// Returns from a widget, which gives this value where it is called in an expression.
    LeaveWith {
        /// The value.
        value: Box<Expr>,
    },
    /// Offers the menu around it anew.
    Again,
    /// Returns to the caller.
    Leave,
    /// Ends the story.
    End,
    /// Adds to what the player holds.
    Give(Box<Items>),
    /// Removes from what the player holds, down to none.
    Take(Box<Items>),
    /// Hands a command to the host.
    Command {
        /// A name from the [`Vocabulary`](crate::Vocabulary).
        name: EcoString,
        /// Its arguments. A bare word is a text literal.
        args: Vec<Expr>,
    },
    /// Hands the host a command that nothing declares.
    FreeCommand {
        /// Its name and arguments as one text, which is [split](crate::vocabulary::split_words) as it runs.
        text: Box<Expr>,
    },
}

/// A text, and the list that it is added to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Quote {
    /// Holds the list.
    pub variable: Variable,
    /// The text.
    pub text: Text,
}

/// How two lines are joined. Glues with no line between them act as one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub struct Glue {
    /// Whether a space stands between them, even if neither is [padded](Text::pad) with one.
    pub space: bool,
    /// Whether the line after goes on with a sentence that the line before was put into. Otherwise it is itself
    /// put into the line before.
    pub resumes: bool,
}

impl Glue {
    /// Whether it joins a fragment to a line, given who says the line, its last fragment, and the new one. Narration
    /// can be put into anyone's sentence, but speech only into its speaker's.
    pub fn joins<Speaker: PartialEq>(
        self,
        line: Option<Speaker>,
        last: Option<Speaker>,
        next: Option<Speaker>,
    ) -> bool {
        match (next.is_some(), self.resumes) {
            (false, false) => true,
            (false, true) => last.is_none(),
            (true, false) => line == next,
            (true, true) => line == next || line.is_none(),
        }
    }
}

/// An option or a link.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Choice {
    /// What the player reads.
    pub label: Text,
    /// It is hidden unless this holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub condition: Option<Expr>,
    /// It is greyed out unless this holds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub needs: Option<Expr>,
    /// Whether it is hidden for good once picked.
    pub once: bool,
    /// Whether it stays in its menu, as a [hidden](crate::MenuOption::hidden) option, when it lacks what it needs or
    /// has been picked once. The options after it then keep their numbers.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub keeps_place: bool,
    /// Among [`Offers`](StatementKind::Offers): whether it is never shown, and is picked when no other can be.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_fallback: bool,
    /// For a link: whether the other links are offered again after its body, unless that jumps.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub stays: bool,
    /// The variables that its body sees as they were when it was offered. In a loop or a widget, the compiler adds
    /// those that need it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub keeps: Vec<Variable>,
    /// What runs when it is picked.
    pub body: Vec<Statement>,
}

impl Choice {
    /// Whether it can be picked every time that play comes to it.
    pub fn is_always_open(&self) -> bool {
        self.condition.is_none() && self.needs.is_none() && !self.once
    }
}

/// A change to a variable.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Assignment {
    /// The variable.
    pub variable: Variable,
    /// The way to the part of it that is changed. With none, all of it is.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub path: Vec<Selector>,
    /// The operator of `+=` and its kin.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub operator: Option<Operator>,
    /// The new value, or the operator's right side.
    pub value: Expr,
}

/// Statements that run round after round.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Loop {
    /// What decides the rounds.
    pub rounds: Rounds,
    /// What runs in each.
    pub body: Vec<Statement>,
}

/// What decides the rounds of a [`Loop`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Rounds {
    /// One for each item of a list, field of a record or letter of a text, as they are when the loop begins. A
    /// number stands for the whole numbers from 0 that are below it.
    Each {
        /// Gets the position, or the field's name.
        key: Option<Variable>,
        /// Gets the value.
        value: Option<Variable>,
        /// What is gone through.
        of: Expr,
    },
    /// As many as a condition allows.
    While {
        /// Runs before the first.
        start: Vec<Statement>,
        /// Is tested before each. With none, only a jump ends the loop.
        condition: Option<Expr>,
        /// Runs after each.
        step: Vec<Statement>,
    },
}

/// A jump to a node whose name is computed.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Jump {
    /// How the node is entered. To call or include `""` does nothing.
    pub way: Way,
    /// Its name.
    pub name: Expr,
    /// Whether it is a step back: to the node before this one, with the variables as they were on entering that.
    /// The name serves where no such step is on record.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub undoes: bool,
}

/// The ways to enter a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "lowercase")]
#[expect(missing_docs, reason = "each is explained at `StatementKind`")]
pub enum Way {
    Goto,
    Call,
    Include,
}

impl Way {
    /// The statement that enters a node in this way.
    pub fn to(self, target: Target) -> StatementKind {
        match self {
            Self::Goto => StatementKind::Goto(target),
            Self::Call => StatementKind::Call(target),
            Self::Include => StatementKind::Include(target),
        }
    }

    /// The statement that enters, in this way, the node that an expression names.
    pub fn to_computed(self, name: Expr) -> StatementKind {
        StatementKind::Jump(Box::new(Jump { way: self, name, undoes: false }))
    }
}

/// A widget, and what it is given.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct WidgetCall {
    /// The widget's [node](super::Node::widget_name).
    #[serde(flatten)]
    pub target: Target,
    /// Its arguments.
    pub args: Vec<Expr>,
}

/// A question that the player answers by typing.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Input {
    /// Where the answer goes.
    pub variable: Variable,
    /// The question.
    pub prompt: Text,
    /// What an empty answer stands for.
    pub default: Option<Text>,
}

/// One arm of an `if`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Branch {
    /// When it runs. An `else` has none.
    pub condition: Option<Expr>,
    /// What runs.
    pub body: Vec<Statement>,
}

/// How a `vary` picks its alternative.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[serde(rename_all = "lowercase")]
pub enum Order {
    /// Each in turn, staying on the last.
    Sequence,
    /// Each in turn, round and round.
    Cycle,
    /// Any.
    Random,
}

/// The name of a node, and where it is written.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Target {
    /// The name.
    pub node: EcoString,
    /// Where the name alone is written.
    #[serde(skip)]
    pub span: Span,
}

/// A number of one item.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Items {
    /// The item's name.
    pub item: Expr,
    /// How many.
    pub count: Expr,
}

impl Target {
    /// The node of this name.
    pub fn new(node: impl Into<EcoString>) -> Self {
        Self { node: node.into(), span: Span::default() }
    }
}

impl StatementKind {
    /// Sets a variable to a value.
    pub fn set(variable: Variable, value: Expr) -> Self {
        Self::set_part(variable, Vec::new(), value)
    }

    /// Sets a part of a variable to a value.
    pub fn set_part(variable: Variable, path: Vec<Selector>, value: Expr) -> Self {
        Self::Set(Box::new(Assignment { variable, path, operator: None, value }))
    }

    /// Works out an expression for what it does.
    pub fn evaluate(value: Expr) -> Self {
        Self::Evaluate { value: Box::new(value) }
    }

    /// Runs statements if a condition holds.
    pub fn only_if(condition: Expr, body: Vec<Statement>) -> Self {
        Self::If { branches: vec![Branch { condition: Some(condition), body }] }
    }

    /// Whether it only changes a variable or the course of a loop, and so can stand among a menu's options.
    pub fn can_build_menu(&self) -> bool {
        matches!(
            self,
            Self::Set(_) | Self::Unset { .. } | Self::Evaluate { .. } | Self::LeaveLoop | Self::ContinueLoop
        )
    }

    /// How it enters another node, if it does.
    pub fn way(&self) -> Option<Way> {
        match self {
            Self::Goto(_) => Some(Way::Goto),
            Self::Call(_) => Some(Way::Call),
            Self::Include(_) | Self::Widget(_) => Some(Way::Include),
            Self::Jump(jump) => Some(jump.way),
            Self::Divert(divert) => Some(divert.kind.way()),
            _ => None,
        }
    }

    /// What names the node that it enters, if that is computed.
    pub fn computed_name(&self) -> Option<&Expr> {
        match self {
            Self::Jump(jump) => Some(&jump.name),
            Self::Divert(divert) if let super::Destination::Computed(name) = &divert.to => Some(name),
            _ => None,
        }
    }

    /// A command whose arguments are all words.
    pub fn command<W: AsRef<str>>(name: &str, words: impl IntoIterator<Item = W>) -> Self {
        Self::Command {
            name: name.into(),
            args: words.into_iter().map(|word| Expr::literal(word.as_ref())).collect(),
        }
    }

    /// Gives it a place.
    pub fn at(self, span: Span) -> Statement {
        Statement { kind: self, span }
    }

    /// Whether play never goes on to the statement after it.
    pub fn is_jump(&self) -> bool {
        self.way() == Some(Way::Goto)
            || matches!(self, Self::Again | Self::Leave | Self::LeaveWith { .. } | Self::End)
            || matches!(self, Self::LeaveLoop | Self::ContinueLoop | Self::Stop { .. } | Self::EndTunnel)
    }
}

impl From<StatementKind> for Statement {
    fn from(kind: StatementKind) -> Self {
        kind.at(Span::default())
    }
}
