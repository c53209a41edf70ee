//! Makes a looser story, in which a coin decides each condition on values that cannot be followed.
//!
//! With `$gold` left to chance:
//!
//! ```text
//! <<set $debt to 5 - $gold>>               <<set $debt to either(0, 1)>>
//! <<if $debt gt 3 and $has_met>>    →      <<if either(false, true) and $has_met>>
//! ```
//!
//! The looser story can do all that the real one can, and has fewer states. So a line that it never reaches is
//! never reached, and a state in which it is trapped is a trap. Its own routes may be impossible, and are never
//! reported.

use dialog_core::{
    Program, Type,
    program::{Edit, Function, Instr, Op, OpId},
    story::Way,
};
use foldhash::HashSet;

use super::analysis::{Analysis, Slot, SlotKind};
use crate::digraph::Digraph;

const ANY_BOOLEAN: [Instr; 3] = [Instr::Bool(false), Instr::Bool(true), either(Type::Bool)];
/// Stands for any value but a boolean: as a condition it goes both ways, and no other use of it is left.
const ANY_OTHER_VALUE: [Instr; 3] = [Instr::Number(0.0), Instr::Number(1.0), either(Type::Number)];

const fn either(returns: Type) -> Instr {
    Instr::Builtin { function: Function::Either, args: 2, returns }
}

/// What to leave to chance. Such a value is called loose.
#[derive(Clone, PartialEq)]
pub(super) struct Loosening {
    /// By slot.
    is_loose: Vec<bool>,
    /// The ops whose draws have too many outcomes.
    draws: HashSet<OpId>,
}

/// A value on the stack.
#[derive(Clone, Copy)]
struct Operand {
    /// Where its code begins.
    start: usize,
    is_loose: bool,
}

impl Loosening {
    /// Loosens what the host and the player's typing decide.
    pub(super) fn new(analysis: &Analysis) -> Self {
        Self {
            is_loose: analysis.slots.all().map(|slot| analysis.is_unknown(slot)).collect(),
            draws: HashSet::default(),
        }
    }

    pub(super) fn add_slot(&mut self, slot: Slot) {
        self.is_loose[slot.index()] = true;
    }

    pub(super) fn add_draws(&mut self, op: OpId) {
        self.draws.insert(op);
    }

    /// Loosens every slot but those that go into the conditions of these ops.
    pub(super) fn add_all_but(&mut self, analysis: &Analysis, ops: impl Iterator<Item = OpId>) {
        let tests = ops.filter_map(|op| analysis.effects.of(op)).flat_map(|effect| &effect.tests);
        let is_tested = analysis.sources().reach(tests.map(|read| read.slot.0));
        for slot in analysis.slots.all() {
            if slot.is_stored() && !is_tested[slot.index()] {
                self.add_slot(slot);
            }
        }
    }

    /// The looser story and, by op, whether it differs there.
    pub(super) fn apply(&self, analysis: &Analysis) -> (Program, Vec<bool>) {
        let whole = self.with_dependents(analysis);
        let mut differs = vec![false; analysis.flow.ops.len()];
        let program = analysis.program.with_code(|op, code| {
            let rewritten = whole.rewrite(analysis, op, code);
            differs[op.index()] |= rewritten != code;
            rewritten
        });
        (program, differs)
    }

    /// Adds each item, and each variable but a boolean, that is computed from a loose one. A boolean can hold a coin's toss.
    fn with_dependents(&self, analysis: &Analysis) -> Self {
        let program = analysis.program;
        let mut edges = Vec::new();
        let mut loose: Vec<_> = analysis.slots.all().filter(|slot| self.is_loose[slot.index()]).collect();
        for (op, write) in analysis.effects.writes() {
            if let Op::Set { variable, .. } = program.op(op)
                && program.variable_info(variable).kind == Type::Bool
            {
                continue;
            }
            edges.extend(write.inputs.iter().map(|input| (input.slot.0, write.slot.0)));
            if self.draws.contains(&op) {
                loose.push(write.slot);
            }
        }
        let graph = Digraph::new(self.is_loose.len(), edges.into_iter());
        Self { is_loose: graph.reach(loose.into_iter().map(|slot| slot.0)), draws: self.draws.clone() }
    }

    /// Copies an expression. The code of each value that has a loose one in it is replaced by a coin's toss.
    fn rewrite(&self, analysis: &Analysis, op: OpId, code: &[Instr]) -> Vec<Instr> {
        let mut out = Vec::new();
        let mut stack = Vec::<Operand>::new();
        // For each `and` and `or` that is open: where its left side begins, and its `ShortCircuit`.
        let mut open = Vec::new();
        for &instr in code {
            let operands = stack.split_off(stack.len().saturating_sub(instr.operands().takes as usize));
            let mut start = operands.first().map_or(out.len(), |first| first.start);
            if let Instr::ShortCircuit { when, .. } = instr {
                open.push((start, out.len(), when));
            }
            if instr == Instr::Truth
                && let Some((left_start, at, when)) = open.pop()
            {
                // The right side may have changed in length.
                out[at] = Instr::ShortCircuit { when, skip: (out.len() - at - 1) as u32 };
                start = left_start;
            }

            let is_replaced = self.is_replaced(analysis, op, instr, &operands, out.last());
            let is_boolean = analysis.program.result_type(instr) == Type::Bool;
            if is_replaced {
                out.truncate(start);
                out.extend(if is_boolean { ANY_BOOLEAN } else { ANY_OTHER_VALUE });
            } else {
                if let (Instr::Chosen { .. }, [_, then, otherwise]) = (instr, operands.as_slice()) {
                    // Each side follows its own instruction, and may have changed in length.
                    out[then.start - 1] = Instr::Then { skip: (otherwise.start - then.start) as u32 };
                    out[otherwise.start - 1] = Instr::Else { skip: (out.len() - otherwise.start) as u32 };
                }
                out.push(instr);
            }
            for _ in 0..instr.operands().gives {
                stack.push(Operand { start, is_loose: is_replaced && !is_boolean });
            }
        }
        if matches!(analysis.program.op(op), Op::Enter { .. } | Op::DivertTo { .. })
            && stack.last().is_some_and(|name| name.is_loose)
        {
            return any_target(analysis.program, op);
        }
        out
    }

    /// Whether an instruction's result cannot be followed. `before` is the instruction before it.
    fn is_replaced(
        &self,
        analysis: &Analysis,
        op: OpId,
        instr: Instr,
        operands: &[Operand],
        before: Option<&Instr>,
    ) -> bool {
        let is_loose = |kind| analysis.slots.find(kind).is_some_and(|slot| self.is_loose[slot.index()]);
        let reads_loose_value = match instr {
            // These only test their operand, and a loose one goes both ways as it is.
            Instr::Not | Instr::ShortCircuit { .. } | Instr::Truth => return false,
            Instr::Bool(_)
            | Instr::Number(_)
            | Instr::Text(_)
            | Instr::Phrase(_)
            | Instr::Blank(_)
            | Instr::NodeName(_)
            | Instr::Passage
            | Instr::Previous
            | Instr::Negate
            | Instr::Binary { .. }
            | Instr::Then { .. }
            | Instr::Else { .. }
            | Instr::Chosen { .. }
            | Instr::Expect(_)
            | Instr::List { .. }
            | Instr::Record { .. }
            | Instr::Member { .. }
            | Instr::Done => false,
            Instr::Variable(id) | Instr::Received(id) => is_loose(SlotKind::Variable(id)),
            Instr::Changed { variable, edit, .. } => {
                let rolls = matches!(edit, Edit::Apply(function) if function.rolls());
                is_loose(SlotKind::Variable(variable)) || (rolls && self.draws.contains(&op))
            }
            Instr::Visited(node) => is_loose(SlotKind::Visits(node)),
            Instr::VisitedOnScreen(node) => {
                analysis.flow.on_screen_with(node).into_iter().any(|node| is_loose(SlotKind::Visits(node)))
            }
            Instr::Host { .. } => true,
            Instr::Builtin { function, .. } => match function {
                Function::Random | Function::Query(_) | Function::Change(_) | Function::Flags(_) => {
                    function.rolls() && self.draws.contains(&op)
                }
                Function::Items => is_loose(SlotKind::Inventory),
                Function::Has | Function::Count => {
                    if let Some(&(Instr::Text(name) | Instr::Phrase(name))) = before {
                        is_loose(SlotKind::Item(analysis.program.name(name)))
                    } else {
                        is_loose(SlotKind::Inventory)
                    }
                }
                Function::Either
                | Function::Tags
                | Function::Range
                | Function::Seed
                | Function::Offered
                | Function::OpenVisits
                | Function::ShortForm
                | Function::Typeset
                | Function::StartsGlued
                | Function::EndsGlued
                | Function::Loose(_)
                | Function::Math(_)
                | Function::Text(_)
                | Function::SavedVersion => false,
            },
        };
        reads_loose_value || operands.iter().any(|operand| operand.is_loose)
    }
}

/// Code that names any of the nodes that a computed jump can enter or, where that does nothing, none.
fn any_target(program: &Program, jump: OpId) -> Vec<Instr> {
    let mut names: Vec<_> = program.targets(jump).map(Instr::NodeName).collect();
    if names.is_empty() || matches!(program.op(jump), Op::Enter { way: Way::Call | Way::Include, .. }) {
        names.push(Instr::Blank(Type::Text));
    }
    names.push(Instr::Builtin { function: Function::Either, args: names.len() as u32, returns: Type::Text });
    names
}
