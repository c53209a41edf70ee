//! What each op and instruction refers to, and where it leads.
//!
//! Each is stated here once, in a match with no wildcard. Whatever analyses a program asks here or has such a match
//! of its own, so a new op cannot be taken for a harmless one.

use super::{
    ChoiceId, Code, CommandId, Instr, NameId, NodeId, NodeSetId, Op, OpId, SpeakerId, TextId, VariableId,
};
use crate::story::{DivertKind, Way};

/// All that an [`Op`] refers to.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Operands {
    /// The line or prompt that it shows, or the text that it quotes.
    pub text: Option<TextId>,
    /// The default answer to its prompt.
    pub default_answer: Option<TextId>,
    /// Who says its line.
    pub speaker: Option<SpeakerId>,
    /// The option or link that it offers, which has a label, a condition and a body of its own.
    pub choice: Option<ChoiceId>,
    /// The variable that it writes.
    pub variable: Option<VariableId>,
    /// The command that it gives.
    pub command: Option<CommandId>,
    /// The code that it runs, apart from that of its texts and its choice.
    pub code: Option<Code>,
    /// The node that it enters.
    pub node: Option<NodeId>,
    /// The nodes of which it enters one, by a computed name.
    pub among: Option<NodeSetId>,
    /// The op in its own node that it can jump to.
    pub jump: Option<OpId>,
    /// The op in another node that it jumps to.
    pub landing: Option<OpId>,
    /// The node that it counts a visit to, without entering it.
    pub counted: Option<NodeId>,
    /// How many of the ops straight after it can run next.
    pub following: u32,
}

impl Op {
    /// All that it refers to.
    #[inline(always)]
    pub fn operands(self) -> Operands {
        let stops = Operands::default();
        let goes_on = Operands { following: 1, ..stops };
        match self {
            Self::Narrate { text } => Operands { text: Some(text), ..goes_on },
            Self::Say { speaker, text } => Operands { text: Some(text), speaker: Some(speaker), ..goes_on },
            Self::Glue(_) | Self::Unglue | Self::Break | Self::Joint(_) | Self::Gather => goes_on,
            Self::Quote { variable, text } => {
                Operands { variable: Some(variable), text: Some(text), ..goes_on }
            }
            Self::Offer { choice } => Operands { choice: Some(choice), ..goes_on },
            Self::Link { choice, after } => Operands { choice: Some(choice), jump: Some(after), ..goes_on },
            Self::Menu { after, defers } => Operands { jump: Some(after), following: defers.into(), ..stops },
            Self::Jump { to } => Operands { jump: Some(to), ..stops },
            Self::Divert { kind, node, counts: _ } => {
                Operands { node: Some(node), following: u32::from(kind.way() != Way::Goto), ..stops }
            }
            Self::DivertTo { kind, name, among } => {
                let following = u32::from(kind.way() != Way::Goto);
                Operands { code: Some(name), among: Some(among), following, ..stops }
            }
            Self::Visit { node } => Operands { counted: Some(node), ..goes_on },
            Self::Land { to } => Operands { landing: Some(to), ..stops },
            Self::Set { variable, value } => {
                Operands { variable: Some(variable), code: Some(value), ..goes_on }
            }
            Self::Input { variable, prompt, has_default } => Operands {
                variable: Some(variable),
                text: Some(prompt),
                default_answer: has_default.then_some(TextId(prompt.0.saturating_add(1))),
                ..goes_on
            },
            Self::Unless { condition, to } => Operands { code: Some(condition), jump: Some(to), ..goes_on },
            Self::Once { after } => Operands { jump: Some(after), ..goes_on },
            Self::Vary { order: _, count } => Operands { following: count, ..stops },
            Self::Goto { node } => Operands { node: Some(node), ..stops },
            Self::Call { node } | Self::Include { node } => Operands { node: Some(node), ..goes_on },
            Self::Enter { way, name, among } => {
                let following = u32::from(way != Way::Goto);
                Operands { code: Some(name), among: Some(among), following, ..stops }
            }
            Self::Items { give: _, code } => Operands { code: Some(code), ..goes_on },
            Self::Command { command, args } => {
                Operands { command: Some(command), code: Some(args), ..goes_on }
            }
            Self::Leave | Self::Rejoin | Self::End | Self::Return | Self::Stop(_) | Self::EndTunnel => stops,
        }
    }

    /// The node that a goto, call or include enters.
    pub fn target(self) -> Option<NodeId> {
        self.operands().node
    }

    /// How it enters a node, if it does.
    pub fn way(self) -> Option<Way> {
        match self {
            Self::Goto { .. } => Some(Way::Goto),
            Self::Call { .. } => Some(Way::Call),
            Self::Include { .. } => Some(Way::Include),
            Self::Enter { way, .. } => Some(way),
            Self::Divert { kind, .. } | Self::DivertTo { kind, .. } => Some(kind.way()),
            _ => None,
        }
    }

    /// Its kind, if it is a divert.
    pub fn divert_kind(self) -> Option<DivertKind> {
        if let Self::Divert { kind, .. } | Self::DivertTo { kind, .. } = self { Some(kind) } else { None }
    }

    /// Whether it goes to a node by name, in place of the one that it is in.
    pub(crate) fn is_goto(self) -> bool {
        matches!(self, Self::Goto { .. } | Self::Divert { kind: DivertKind::Jump | DivertKind::Unwind, .. })
    }

    /// Whether it runs a node by name, and goes on when that returns.
    pub fn is_call(self) -> bool {
        matches!(self, Self::Call { .. } | Self::Include { .. } | Self::Divert { kind: DivertKind::Call, .. })
    }

    /// Whether it can stand between a `Gather` and its `Menu`.
    pub(crate) fn can_build_menu(self) -> bool {
        matches!(
            self,
            Self::Offer { .. }
                | Self::Unless { .. }
                | Self::Jump { .. }
                | Self::Set { .. }
                | Self::Call { .. }
                | Self::Vary { .. }
                | Self::Quote { .. }
                | Self::Divert { kind: DivertKind::Call, .. }
                | Self::DivertTo { kind: DivertKind::Call, .. }
        )
    }

    /// Whether it shows a line.
    #[inline]
    pub fn is_line(self) -> bool {
        matches!(self, Self::Narrate { .. } | Self::Say { .. })
    }

    /// The operands that are changed after an op is made: its [`code`](Operands::code) and its
    /// [`jump`](Operands::jump).
    pub(crate) fn code_and_jump_mut(&mut self) -> (Option<&mut Code>, Option<&mut OpId>) {
        match self {
            Self::Unless { condition, to } => (Some(condition), Some(to)),
            Self::Set { value: code, .. }
            | Self::Items { code, .. }
            | Self::Command { args: code, .. }
            | Self::DivertTo { name: code, .. }
            | Self::Enter { name: code, .. } => (Some(code), None),
            Self::Link { after: to, .. }
            | Self::Menu { after: to, .. }
            | Self::Jump { to }
            | Self::Once { after: to } => (None, Some(to)),
            Self::Narrate { .. }
            | Self::Say { .. }
            | Self::Glue(_)
            | Self::Unglue
            | Self::Break
            | Self::Joint(_)
            | Self::Quote { .. }
            | Self::Divert { .. }
            | Self::Visit { .. }
            | Self::Land { .. }
            | Self::Stop(_)
            | Self::EndTunnel
            | Self::Gather
            | Self::Offer { .. }
            | Self::Input { .. }
            | Self::Vary { .. }
            | Self::Goto { .. }
            | Self::Call { .. }
            | Self::Include { .. }
            | Self::Leave
            | Self::Rejoin
            | Self::End
            | Self::Return => (None, None),
        }
    }
}

/// All that an [`Instr`] refers to, and what it does to the stack.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct InstrOperands {
    /// The number that is written in it.
    pub number: Option<f64>,
    /// The text that is written in it, or the name of the game's function that it calls.
    pub name: Option<NameId>,
    /// The variable that it reads.
    pub variable: Option<VariableId>,
    /// The node whose visits or name it reads.
    pub node: Option<NodeId>,
    /// How many values it takes off the stack.
    pub takes: u32,
    /// How many it puts there, if the next instruction follows it.
    pub gives: u32,
}

impl Instr {
    /// All that it refers to, and what it does to the stack.
    #[inline]
    pub fn operands(self) -> InstrOperands {
        let nothing = InstrOperands::default();
        let value = InstrOperands { gives: 1, ..nothing };
        match self {
            Self::Bool(_) | Self::Blank(_) | Self::Passage | Self::Previous => value,
            Self::Number(number) => InstrOperands { number: Some(number), ..value },
            Self::Text(name) | Self::Phrase(name) => InstrOperands { name: Some(name), ..value },
            Self::Variable(variable) | Self::Received(variable) => {
                InstrOperands { variable: Some(variable), ..value }
            }
            Self::Visited(node) | Self::VisitedOnScreen(node) | Self::NodeName(node) => {
                InstrOperands { node: Some(node), ..value }
            }
            Self::Not | Self::Truth | Self::Negate | Self::Expect(_) => InstrOperands { takes: 1, ..value },
            Self::Binary { .. } | Self::Member { .. } => InstrOperands { takes: 2, ..value },
            Self::Chosen { .. } => InstrOperands { takes: 3, ..value },
            Self::List { items } => InstrOperands { takes: items, ..value },
            Self::Record { fields } => InstrOperands { takes: fields.saturating_mul(2), ..value },
            Self::Changed { variable, keys, args, .. } => {
                InstrOperands { variable: Some(variable), takes: args.saturating_add(keys.into()), ..value }
            }
            Self::ShortCircuit { .. } => InstrOperands { takes: 1, ..nothing },
            Self::Builtin { args, .. } => InstrOperands { takes: args, ..value },
            Self::Host { name, args, .. } => InstrOperands { name: Some(name), takes: args, ..value },
            Self::Then { .. } | Self::Else { .. } | Self::Done => nothing,
        }
    }
}
