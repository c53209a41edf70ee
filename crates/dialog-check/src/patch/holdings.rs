//! What a player has that a save carries over, and the ops that change or read it.

use dialog_core::{
    Program, Runner, Value,
    names::NameKind,
    program::{Function, Instr, NodeId, Op, OpId, Scope, VariableId},
};
use ecow::EcoString;

/// One thing that a player has.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Holding {
    Variable(VariableId),
    Item(EcoString),
    Visits(NodeId),
}

impl Holding {
    /// The variable or item that an op changes. Locals, and items whose names are computed, are left out.
    pub(super) fn changed_by(program: &Program, op: OpId) -> Option<Self> {
        if let Some(variable) = program.op(op).operands().variable {
            return Self::variable(program, variable);
        }
        let Op::Items { code, .. } = program.op(op) else { return None };
        let [Instr::Text(name) | Instr::Phrase(name), ..] = *program.code(code) else { return None };
        Some(Self::Item(program.name(name).into()))
    }

    /// All that an op reads, in its condition, value, text or name plate.
    pub(super) fn read_by(program: &Program, op: OpId) -> Vec<Self> {
        let mut read = Vec::new();
        if let Some(speaker) = program.op(op).operands().speaker {
            read.extend(program.speaker_variable(speaker).and_then(|name| Self::variable(program, name)));
        }
        let mut instrs = program.instrs(op).peekable();
        while let Some(instr) = instrs.next() {
            let operands = instr.operands();
            read.extend(operands.variable.and_then(|id| Self::variable(program, id)));
            read.extend(operands.node.map(Self::Visits));
            if let Instr::Text(name) | Instr::Phrase(name) = instr
                && let Some(Instr::Builtin { function: Function::Has | Function::Count, .. }) = instrs.peek()
            {
                read.push(Self::Item(program.name(name).into()));
            }
        }
        read
    }

    fn variable(program: &Program, id: VariableId) -> Option<Self> {
        let variable = program.variable_info(id);
        (!matches!(variable.scope, Scope::Local(_)) && !variable.is_hidden()).then_some(Self::Variable(id))
    }

    /// What this holding of the released story is in the patched one.
    pub(super) fn carried_over(&self, released: &Program, patched: &Program) -> Option<Self> {
        match self {
            Self::Variable(id) => {
                let name = new_name(released, patched, NameKind::Variable, released.variable_info(*id).name);
                patched.variable(name).map(Self::Variable)
            }
            Self::Item(name) => Some(Self::Item(new_name(released, patched, NameKind::Item, name).into())),
            Self::Visits(_) => None,
        }
    }

    pub(super) fn value(&self, runner: &Runner) -> Value {
        match self {
            Self::Variable(id) => runner.value_of(*id),
            Self::Item(name) => runner.item_count(name).into(),
            Self::Visits(node) => runner.state().visits(*node).into(),
        }
    }

    /// How a script asks for it.
    pub(super) fn written(&self, program: &Program) -> String {
        match self {
            Self::Variable(id) => format!("${}", program.variable_info(*id).name),
            Self::Item(name) => format!("count(\"{name}\")"),
            Self::Visits(node) => format!("visited(\"{}\")", program.node_name(*node)),
        }
    }
}

/// Whether running an op twice does more than running it once.
pub(super) fn adds_up(program: &Program, op: OpId) -> bool {
    match Holding::changed_by(program, op) {
        Some(Holding::Item(_)) => true,
        Some(changed) => Holding::read_by(program, op).contains(&changed),
        None => false,
    }
}

/// The name that a save of the released story would load under.
pub(super) fn new_name<'a>(
    released: &Program,
    patched: &'a Program,
    kind: NameKind,
    name: &'a str,
) -> &'a str {
    match released.renamed(kind, name) {
        Some(_) => name,
        None => patched.renamed(kind, name).unwrap_or(name),
    }
}
