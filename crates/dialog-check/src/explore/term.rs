//! An expression as a tree, whose parts can be looked at one by one.

use dialog_core::{
    Type, Value,
    program::{Code, Function, Instr, Loose},
    story::Operator,
};

use super::analysis::{Analysis, Slot, SlotKind};

/// What lies deeper in an expression is taken as unknown, so that no walk of a term overflows the stack.
const DEEPEST: usize = 200;

#[derive(Clone, Debug)]
pub(super) enum Term {
    Constant(Value),
    /// A variable's value, or a count of visits, of an item or of a mark.
    Slot(Slot),
    /// What the game answers, or a value that is changed in place.
    Unknown(Type),
    Not(Box<Term>),
    /// `and`. With no parts it is true.
    All(Vec<Term>),
    /// `or`. With no parts it is false.
    Any(Vec<Term>),
    /// Any other instruction, with its operands.
    Apply(Instr, Vec<Term>),
}

impl Term {
    /// The value that some code leaves.
    pub(super) fn of(analysis: &Analysis, code: Code) -> Self {
        Self::all_of(analysis, code).pop().unwrap_or(Self::Unknown(Type::Any))
    }

    /// Each value that some code leaves.
    pub(super) fn all_of(analysis: &Analysis, code: Code) -> Vec<Self> {
        // Each term stands with its depth.
        let mut stack = Vec::<(Self, usize)>::new();
        // For each `and` and `or` that is open: its left side, and whether it is an `or`.
        let mut open = Vec::new();
        for &instr in analysis.program.code(code) {
            let taken = stack.split_off(stack.len().saturating_sub(instr.operands().takes as usize));
            let mut depth = taken.iter().map(|(_, depth)| depth + 1).max().unwrap_or(0);
            let mut operands: Vec<_> = taken.into_iter().map(|(term, _)| term).collect();
            if let Instr::ShortCircuit { when, .. } = instr {
                open.push((operands, depth, when));
                continue;
            }
            let term = if instr == Instr::Truth
                && let Some((mut sides, left_depth, is_or)) = open.pop()
            {
                sides.append(&mut operands);
                depth = depth.max(left_depth);
                Self::joined(is_or, sides)
            } else {
                Self::applied(analysis, instr, operands)
            };
            if instr.operands().gives == 0 {
                continue;
            }
            let unknown = (Self::Unknown(analysis.program.result_type(instr)), 0);
            stack.push(if depth > DEEPEST { unknown } else { (term, depth) });
        }
        stack.into_iter().map(|(term, _)| term).collect()
    }

    pub(super) fn binary(operator: Operator, returns: Type, left: Self, right: Self) -> Self {
        Self::Apply(Instr::Binary { operator, returns }, vec![left, right])
    }

    /// This term if it `holds`, and otherwise its opposite.
    pub(super) fn wanted(self, holds: bool) -> Self {
        if holds { self } else { Self::Not(Box::new(self)) }
    }

    /// Its operator and the two sides, however they are typed.
    pub(super) fn as_binary(&self) -> Option<(Operator, &Self, &Self)> {
        let Self::Apply(instr, operands) = self else { return None };
        let [left, right] = operands.as_slice() else { return None };
        Some((operator_of(*instr)?, left, right))
    }

    pub(super) fn parts(&self) -> &[Self] {
        match self {
            Self::Constant(_) | Self::Slot(_) | Self::Unknown(_) => &[],
            Self::Not(inner) => std::slice::from_ref(inner),
            Self::All(parts) | Self::Any(parts) | Self::Apply(_, parts) => parts,
        }
    }

    /// Calls `visit` on this term and on each one inside it.
    pub(super) fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        for part in self.parts() {
            part.walk(visit);
        }
    }

    /// The slots that it reads, each once.
    pub(super) fn slots(&self) -> Vec<Slot> {
        let mut slots = Vec::new();
        self.walk(&mut |term| {
            if let Self::Slot(slot) = term {
                slots.push(*slot);
            }
        });
        slots.sort_unstable();
        slots.dedup();
        slots
    }

    /// `a and b and c` makes one term of three parts.
    fn joined(is_or: bool, sides: Vec<Self>) -> Self {
        let mut parts = Vec::new();
        for side in sides {
            match side {
                Self::Any(inner) if is_or => parts.extend(inner),
                Self::All(inner) if !is_or => parts.extend(inner),
                other => parts.push(other),
            }
        }
        if is_or { Self::Any(parts) } else { Self::All(parts) }
    }

    fn applied(analysis: &Analysis, instr: Instr, mut operands: Vec<Self>) -> Self {
        let program = analysis.program;
        let unknown = Self::Unknown(program.result_type(instr));
        let slot = |kind| analysis.slots.find(kind).filter(|&slot| slot != Slot::INVENTORY).map(Self::Slot);
        if let Some(operator @ (Operator::And | Operator::Or)) = operator_of(instr) {
            return Self::joined(operator == Operator::Or, operands);
        }
        match instr {
            Instr::Bool(value) => Self::Constant(value.into()),
            Instr::Number(value) => Self::Constant(value.into()),
            Instr::Text(name) | Instr::Phrase(name) => Self::Constant(program.name(name).into()),
            Instr::Blank(kind) => Self::Constant(kind.blank()),
            Instr::NodeName(node) => Self::Constant(program.node_name(node).into()),
            Instr::Variable(id) | Instr::Received(id) => Self::Slot(Slot::variable(id)),
            Instr::Visited(node) => slot(SlotKind::Visits(node)).unwrap_or(unknown),
            Instr::VisitedOnScreen(node) if analysis.flow.on_screen_with(node) == [node] => {
                slot(SlotKind::Visits(node)).unwrap_or(unknown)
            }
            Instr::Not => operands.pop().map_or(unknown, |inner| inner.wanted(false)),
            Instr::Truth => Self::All(operands),
            Instr::Builtin { function: function @ (Function::Has | Function::Count), .. } => {
                let name =
                    if let [Self::Constant(name)] = operands.as_slice() { name.as_text() } else { None };
                match name.and_then(|name| slot(SlotKind::Item(name))) {
                    Some(count) if function == Function::Has => Self::All(vec![count]),
                    Some(count) => count,
                    None => Self::Apply(instr, operands),
                }
            }
            Instr::Host { .. } | Instr::Changed { .. } => unknown,
            // These leave no value.
            Instr::ShortCircuit { .. } | Instr::Then { .. } | Instr::Else { .. } | Instr::Done => unknown,
            Instr::VisitedOnScreen(_)
            | Instr::Passage
            | Instr::Previous
            | Instr::Negate
            | Instr::Binary { .. }
            | Instr::Chosen { .. }
            | Instr::Expect(_)
            | Instr::List { .. }
            | Instr::Record { .. }
            | Instr::Member { .. }
            | Instr::Builtin { .. } => Self::Apply(instr, operands),
        }
    }
}

/// The operator of an instruction, however its sides are typed.
pub(super) fn operator_of(instr: Instr) -> Option<Operator> {
    if let Instr::Binary { operator, .. }
    | Instr::Builtin { function: Function::Loose(Loose::Operate(operator)), .. } = instr
    {
        return Some(operator);
    }
    None
}
