//! Works out what a script might do, without running it.

use std::collections::HashSet;

use dialog_core::{
    Program,
    program::{Code, Edit, Instr, Op, VariableId},
    story::Order,
    vocabulary::Signature,
};

use crate::map_command::{self, SELF_SWITCH, TELEPORT};

/// What some scripts might do, on any path.
#[derive(Debug, Default)]
pub(super) struct Effects {
    /// Whether they can change the game's state, or ask the game to.
    pub can_change: bool,
    /// Whether two runs from one state can differ: by the player's answer, a draw, a visit count or the game's say.
    pub can_differ: bool,
    /// The variables that they write.
    pub variables: HashSet<VariableId>,
    pub changes_items: bool,
    pub teleports: bool,
}

impl Effects {
    /// The effects of the scripts that begin in these nodes.
    pub(super) fn of<'a>(program: &Program, nodes: impl IntoIterator<Item = &'a str>) -> Self {
        let nodes = nodes.into_iter().filter_map(|name| program.node(name));
        let mut pending: Vec<_> = nodes.map(|node| program.entry(node)).collect();
        let mut effects = Self::default();
        let mut seen = HashSet::new();
        while let Some(op) = pending.pop() {
            if seen.insert(op) {
                effects.add(program, program.op(op));
                pending.extend(program.successors(op));
            }
        }
        effects
    }

    fn add(&mut self, program: &Program, op: Op) {
        match op {
            Op::Set { variable, value } => {
                self.variables.insert(variable);
                self.can_change = true;
                self.can_differ |= varies(program, value);
            }
            Op::Input { variable, .. } | Op::Quote { variable, .. } => {
                self.variables.insert(variable);
                self.can_change = true;
                self.can_differ = true;
            }
            Op::Items { code, .. } => {
                self.changes_items = true;
                self.can_change = true;
                self.can_differ |= varies(program, code);
            }
            Op::Command { command, .. } => {
                let name = program.signature(command).name();
                // The map's commands that wait only take time. While one of the game's does, anything can change.
                let only_takes_time = map_command::signature(name).is_some_and(Signature::waits);
                self.can_change |= !only_takes_time;
                self.teleports |= name == TELEPORT;
            }
            Op::Unless { condition: code, .. }
            | Op::Enter { name: code, .. }
            | Op::DivertTo { name: code, .. } => self.can_differ |= varies(program, code),
            Op::Vary { order, .. } => self.can_differ |= order == Order::Random,
            Op::Menu { .. } | Op::Link { .. } | Op::Stop(_) => self.can_differ = true,
            Op::Narrate { .. }
            | Op::Say { .. }
            | Op::Glue(_)
            | Op::Joint(_)
            | Op::Divert { .. }
            | Op::Visit { .. }
            | Op::Land { .. }
            | Op::EndTunnel
            | Op::Unglue
            | Op::Break
            | Op::Gather
            | Op::Offer { .. }
            | Op::Jump { .. }
            | Op::Once { .. }
            | Op::Goto { .. }
            | Op::Call { .. }
            | Op::Include { .. }
            | Op::Leave
            | Op::Rejoin
            | Op::End
            | Op::Return => {}
        }
    }
}

/// Whether code can give another result though no variable, item or self-switch has changed.
fn varies(program: &Program, code: Code) -> bool {
    program.code(code).iter().any(|instr| match *instr {
        Instr::Visited(_) | Instr::VisitedOnScreen(_) => true,
        Instr::Host { name, .. } => program.name(name) != SELF_SWITCH,
        Instr::Builtin { function, .. } | Instr::Changed { edit: Edit::Apply(function), .. } => {
            function.rolls()
        }
        Instr::Bool(_)
        | Instr::Number(_)
        | Instr::Text(_)
        | Instr::Phrase(_)
        | Instr::Variable(_)
        | Instr::Not
        | Instr::Truth
        | Instr::Negate
        | Instr::Binary { .. }
        | Instr::ShortCircuit { .. }
        | Instr::Blank(_)
        | Instr::NodeName(_)
        | Instr::Passage
        | Instr::Previous
        | Instr::Received(_)
        | Instr::Then { .. }
        | Instr::Else { .. }
        | Instr::Chosen { .. }
        | Instr::Expect(_)
        | Instr::List { .. }
        | Instr::Record { .. }
        | Instr::Member { .. }
        | Instr::Changed { edit: Edit::Store | Edit::Operate(_), .. }
        | Instr::Done => false,
    })
}
