//! Lists what has to come true somewhere for play to reach everything. Playthroughs aim at these goals, and ranges
//! rule them out.

use dialog_core::{
    Type,
    program::{Op, OpId},
    story::Operator,
};

use super::{
    analysis::{Analysis, Slot, SlotKind},
    findings::Findings,
    term::Term,
};
use crate::digraph::Digraph;

/// A condition, and the op at which it has to hold.
pub(super) struct Goal {
    pub op: OpId,
    pub kind: GoalKind,
    pub condition: Term,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum GoalKind {
    /// An `Unless` goes on to this op.
    Branch(OpId),
    /// The line has something to show, or the option can be picked.
    Shown,
    /// A `Set` stores this condition as true. That reaches nothing by itself, but may help another goal.
    Stored,
    /// One of the op's divisors is 0.
    ZeroDivisor,
}

/// A goal, by its position among the [`Goals`].
pub(super) type GoalId = usize;

pub(super) struct Goals {
    /// In the order of their ops.
    pub all: Vec<Goal>,
    /// By op, and for one past the last: the first goal that is at it or after it.
    firsts: Vec<u32>,
    /// Leads from each slot to those that go into its value.
    sources: Digraph,
    /// By slot: the ops that change it.
    writers: Vec<Vec<OpId>>,
    /// By op: the innermost `Unless` that can jump over it.
    guards: Vec<Option<OpId>>,
}

impl Goal {
    /// Whether it is known to have come true.
    pub(super) fn is_met(&self, findings: &Findings) -> bool {
        match self.kind {
            GoalKind::Branch(to) => findings.has_run[to.index()],
            GoalKind::Shown => findings.is_shown[self.op.index()],
            GoalKind::Stored => true,
            GoalKind::ZeroDivisor => false,
        }
    }
}

impl Goals {
    pub(super) fn new(analysis: &Analysis) -> Self {
        let mut all = Vec::new();
        let mut firsts = Vec::new();
        for &op in &analysis.flow.ops {
            firsts.push(all.len() as u32);
            for (kind, condition) in conditions(analysis, op) {
                all.push(Goal { op, kind, condition });
            }
        }
        firsts.push(all.len() as u32);
        let mut writers = vec![Vec::new(); analysis.slots.len()];
        for &op in &analysis.flow.ops {
            for slot in analysis.changed_by(op) {
                writers[slot.index()].push(op);
            }
        }
        Self { all, firsts, sources: analysis.sources(), writers, guards: guards(analysis) }
    }

    pub(super) fn at(&self, op: OpId) -> std::ops::Range<GoalId> {
        self.firsts[op.index()] as usize..self.firsts[op.index() + 1] as usize
    }

    /// The slots that a goal reads, and then those that go into them.
    pub(super) fn slots_behind(&self, goal: GoalId) -> Vec<Slot> {
        let read = self.all[goal].condition.slots().into_iter().map(|slot| slot.0);
        self.sources.nearest_first(read).into_iter().map(Slot).filter(|slot| slot.is_stored()).collect()
    }

    /// The ops that change any of those.
    pub(super) fn movers(&self, goal: GoalId) -> Vec<OpId> {
        self.slots_behind(goal).into_iter().flat_map(|slot| &self.writers[slot.index()]).copied().collect()
    }

    /// The goals of the condition that an op stores, and of the `if`s that it stands in. Each is that the condition
    /// holds, and the goal after it is that it does not.
    pub(super) fn around(&self, op: OpId) -> impl Iterator<Item = GoalId> {
        let stored = self.at(op).find(|&goal| self.all[goal].kind == GoalKind::Stored);
        let guards = std::iter::successors(self.guards[op.index()], |guard| self.guards[guard.index()]);
        stored.into_iter().chain(guards.map(|guard| self.at(guard).start))
    }
}

fn conditions(analysis: &Analysis, op: OpId) -> Vec<(GoalKind, Term)> {
    let program = analysis.program;
    let mut found = Vec::new();
    if let Op::Unless { condition, to } = program.op(op) {
        let condition = Term::of(analysis, condition);
        found.push((GoalKind::Branch(op.next()), condition.clone()));
        found.push((GoalKind::Branch(to), condition.wanted(false)));
    }
    if let Op::Set { value, .. } = program.op(op)
        && let [_, .., last] = program.code(value)
        && program.result_type(*last) == Type::Bool
    {
        let condition = Term::of(analysis, value);
        found.push((GoalKind::Stored, condition.clone()));
        found.push((GoalKind::Stored, condition.wanted(false)));
    }
    found.extend(showing(analysis, op).map(|condition| (GoalKind::Shown, condition)));
    found.extend(zero_divisor(analysis, op).map(|condition| (GoalKind::ZeroDivisor, condition)));
    found
}

/// What has to hold for an op's line to show or its option to be picked, if anything.
fn showing(analysis: &Analysis, op: OpId) -> Option<Term> {
    let program = analysis.program;
    if let Some(choice) = program.op(op).operands().choice.map(|id| program.choice(id)) {
        let mark = analysis.slots.find(SlotKind::Mark(op)).filter(|_| choice.once);
        let mut parts = Vec::from_iter(mark.map(|mark| Term::Slot(mark).wanted(false)));
        parts.extend(choice.needs.map(|needs| Term::of(analysis, needs)));
        return (!parts.is_empty()).then_some(Term::All(parts));
    }
    if !program.may_be_empty(op) {
        return None;
    }
    let mut ways = Vec::new();
    for way in program.ways_to_show(op) {
        ways.push(Term::All(
            way.into_iter().map(|(code, holds)| Term::of(analysis, code).wanted(holds)).collect(),
        ));
    }
    Some(Term::Any(ways))
}

fn zero_divisor(analysis: &Analysis, op: OpId) -> Option<Term> {
    let program = analysis.program;
    // Only an op that reads something can have a divisor that changes.
    analysis.effects.of(op)?;
    let mut zeros = Vec::new();
    for code in program.op(op).operands().code.into_iter().chain(program.shown_code(op)) {
        for whole in Term::all_of(analysis, code) {
            whole.walk(&mut |term| {
                if let Some((Operator::Divide | Operator::Remainder, _, divisor)) = term.as_binary()
                    && !divisor.slots().is_empty()
                {
                    zeros.push(Term::binary(
                        Operator::Equal,
                        Type::Bool,
                        divisor.clone(),
                        Term::Constant(0.into()),
                    ));
                }
            });
        }
    }
    (!zeros.is_empty()).then_some(Term::Any(zeros))
}

fn guards(analysis: &Analysis) -> Vec<Option<OpId>> {
    let mut guards = Vec::new();
    // Each `Unless` that has yet to be passed, with where it jumps to.
    let mut open = Vec::<(OpId, OpId)>::new();
    for &op in &analysis.flow.ops {
        while open.pop_if(|&mut (_, to)| to <= op).is_some() {}
        guards.push(open.last().map(|&(guard, _)| guard));
        if let Op::Unless { to, .. } = analysis.program.op(op) {
            open.push((op, to));
        }
    }
    guards
}
