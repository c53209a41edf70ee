//! The operations of a program, and the postfix code of its expressions.

use super::{Function, tables::Extent};
use crate::{
    story::{DivertKind, Glue, Operator, Order, Stop, Way},
    text::Joint,
    value::Type,
};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident),* $(,)?) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// Its position among its kind in the program.
            #[inline]
            pub fn index(self) -> usize {
                self.0 as usize
            }

            pub(crate) fn at(index: usize) -> Self {
                Self(index as u32)
            }
        }
    )*};
}

ids! {
    /// The address of an [`Op`].
    OpId,
    /// A node of a program.
    NodeId,
    /// A variable of a program.
    VariableId,
    /// A line, label or prompt of a program.
    TextId,
    /// A speaker of a program.
    SpeakerId,
    /// An option or link of a program.
    ChoiceId,
    /// The start of a run of [`Instr`]s.
    Code,
    /// The name of a host function, or a text in an expression.
    NameId,
    /// A command that a program gives.
    CommandId,
    /// The nodes that a computed name may stand for.
    NodeSetId,
}

impl OpId {
    /// The address after this one. Only a [`Op::Return`] may have none.
    #[inline]
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// One step. Unless it says where to go, the next one follows. Jumps but `Land` stay inside their node.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Op {
    /// Shows narration.
    Narrate { text: TextId },
    /// Shows a spoken line.
    Say { speaker: SpeakerId, text: TextId },
    /// Joins the line before it to the line after.
    Glue(Glue),
    /// Cancels the glue since the last line.
    Unglue,
    /// Ends the last line, unless glue has come since.
    Break,
    /// Says how the line before it is joined to the line after.
    Joint(Joint),
    /// Adds a text, drawn with its values, to the list in a variable.
    Quote { variable: VariableId, text: TextId },
    /// Starts a menu. Nothing between it and its `Menu` tells the host anything.
    Gather,
    /// Adds an option to the menu, unless it is a once-option and this op is marked.
    Offer { choice: ChoiceId },
    /// Waits for an option and goes to its body, or goes to `after` if none can be picked. If it `defers`, its
    /// options wait for a `Stop` instead, and the next op is either that or a jump to `after`.
    Menu { after: OpId, defers: bool },
    /// Adds a link, whose body comes next, to the menu at the node's end, and goes to `after`.
    Link { choice: ChoiceId, after: OpId },
    /// Stores a value.
    Set { variable: VariableId, value: Code },
    /// Waits for typed text. With `has_default`, the text after `prompt` stands for an empty answer.
    Input { variable: VariableId, prompt: TextId, has_default: bool },
    /// Goes to `to` unless the condition holds.
    Unless { condition: Code, to: OpId },
    /// Goes to `to`.
    Jump { to: OpId },
    /// Goes to `after` if this op is marked, and otherwise marks it.
    Once { after: OpId },
    /// Goes to one of the `count` jumps that follow, counting its visits in its mark.
    Vary { order: Order, count: u32 },
    /// Leaves any includes, drops the gathered links and enters a node.
    Goto { node: NodeId },
    /// Enters a node with a menu of its own, and comes back.
    Call { node: NodeId },
    /// Enters a node that lends its links, and comes back. Where includes share a visit, that is no visit to it.
    Include { node: NodeId },
    /// As those three, for the node that the code names. The story's own values name none but those `among`.
    Enter { way: Way, name: Code, among: NodeSetId },
    /// Enters a node, and keeps the locals that play can come back to. Only with `counts` is that a visit.
    Divert { kind: DivertKind, node: NodeId, counts: bool },
    /// As `Divert`, for the node that the code names, and always a visit.
    DivertTo { kind: DivertKind, name: Code, among: NodeSetId },
    /// Counts a visit to a node. A label is one of these, for its own node.
    Visit { node: NodeId },
    /// All that a label's node does: goes on after the label.
    Land { to: OpId },
    /// Goes back to where the latest thread began, or else waits for one of the options that were deferred.
    Stop(Stop),
    /// As `Leave`, but fails if there is no caller.
    EndTunnel,
    /// Gives or takes. The code leaves the item and the count.
    Items { give: bool, code: Code },
    /// Hands the host a command. The code leaves its arguments.
    Command { command: CommandId, args: Code },
    /// Returns at once.
    Leave,
    /// Ends the body of a link that stays: goes back to the `Return` at which it was picked.
    Rejoin,
    /// Ends the script.
    End,
    /// Ends each node: waits for a link if any were gathered, and otherwise returns.
    Return,
}

/// One step of an expression, which works on a stack of values.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
#[expect(missing_docs, reason = "each variant explains its fields")]
pub enum Instr {
    /// Pushes a boolean.
    Bool(bool),
    /// Pushes a number.
    Number(f64),
    /// Pushes a text.
    Text(NameId),
    /// Pushes a text that is shown translated.
    Phrase(NameId),
    /// Pushes the blank value of a type.
    Blank(Type),
    /// Pushes a node's name.
    NodeName(NodeId),
    /// Pushes the name of the passage on screen.
    Passage,
    /// Pushes the name of the passage that was on screen before it, or an empty text.
    Previous,
    /// Pushes a variable's value.
    Variable(VariableId),
    /// Pushes the value of a hidden variable that carries it into or out of a widget, and leaves that blank.
    Received(VariableId),
    /// Pushes how often a node has been entered.
    Visited(NodeId),
    /// As `Visited`, in the code of this node. While the node is included, it counts the passage on screen: the
    /// innermost node that was not entered by an include.
    VisitedOnScreen(NodeId),
    /// Replaces the top with whether it is false.
    Not,
    /// Replaces the top with whether it is true.
    Truth,
    /// Negates the top.
    Negate,
    /// Replaces the top two with their result. It is never `and` or `or`.
    Binary { operator: Operator, returns: Type },
    /// `and` and `or`: pops the top and, if its truth is `when`, pushes `when` and skips `skip` steps.
    ShortCircuit { when: bool, skip: u32 },
    /// The `?` of `a ? b : c`: unless the top is true, pushes a filler for `b` and skips `skip` steps.
    Then { skip: u32 },
    /// Its `:`: pushes a filler for `c` and skips `skip` steps.
    Else { skip: u32 },
    /// Its end: replaces the top three with the second or the third, as the first says.
    Chosen { returns: Type },
    /// Fails unless the top is of this type.
    Expect(Type),
    /// Replaces the top `items` values with a list of them.
    List { items: u32 },
    /// Replaces a name and a value for each of `fields` with a record of them.
    Record { fields: u32 },
    /// Replaces a value and a key with that member. With `may_lack`, a field that a record lacks is blank.
    Member { from_one: bool, may_lack: bool, returns: Type },
    /// Replaces `keys` keys and `args` values with a variable's value, changed at the part that the keys lead to. It
    /// ends the code of a `Set` of that variable, and so can change the value in place.
    Changed { variable: VariableId, keys: u8, from_one: bool, edit: Edit, args: u32 },
    /// Replaces the top `args` values with a built-in function's result.
    Builtin { function: Function, args: u32, returns: Type },
    /// Replaces the top `args` values with a host function's result. If it `is_optional`, that is in a list, which is
    /// empty where the host lacks the function.
    Host { name: NameId, args: u32, returns: Type, is_optional: bool },
    /// Ends the code.
    Done,
}

/// What [`Instr::Changed`] does to a part of a value.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub enum Edit {
    /// Puts its argument in its place.
    Store,
    /// Applies an operator to it and its argument.
    Operate(Operator),
    /// Calls a method on it.
    Apply(Function),
}

/// An option or link, as the runner needs it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub struct ChoiceInfo {
    /// What the player reads.
    pub label: TextId,
    /// It is greyed out unless this holds.
    pub needs: Option<Code>,
    /// Whether picking it marks the op that offered it.
    pub once: bool,
    /// Whether it stays in its menu, unseen, while it cannot be picked.
    pub keeps_place: bool,
    /// Whether it is never shown, and is picked when no other can be.
    pub is_fallback: bool,
    /// For a link: whether picking it leaves the others gathered.
    pub stays: bool,
    /// Where play goes when it is picked.
    pub body: OpId,
    /// See [`Program::kept_by`](super::Program::kept_by).
    pub(crate) keeps: Extent,
}

/// How long a variable lasts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "pack", derive(bitcode::Encode, bitcode::Decode))]
pub enum Scope {
    /// For one playthrough.
    Story,
    /// Across playthroughs, outside saves and rollback.
    Persistent,
    /// While this node runs. Where includes share a visit, the locals of an included node are also those of the
    /// nodes that are on screen with it, and last until the passage on screen is left.
    Local(NodeId),
}
