//! Proves what it can after a search that could not play everything, by searching looser stories.

use std::sync::Arc;

use dialog_core::{
    Event, Program, Runner,
    program::{NodeId, Op, OpId},
};
use foldhash::{HashMap, HashSet};

use super::{
    analysis::Analysis,
    budget::Budget,
    findings::Findings,
    loosen::Loosening,
    search::{GapKind, Search},
    traps::{self, ReplayEnd},
};

/// How many looser stories are tried.
const ATTEMPTS: usize = 4;
/// How many states at one op are tested for being trapped, and how many in all once the time is up.
const MOST_TESTED: usize = 16;

pub(super) struct Proof<'a, 'p> {
    program: &'p Arc<Program>,
    starts: &'a [NodeId],
    real: &'a Search<'p>,
    pub findings: Findings,
    /// Real states from which no ending can be reached.
    pub traps: Vec<ReplayEnd>,
}

impl<'a, 'p> Proof<'a, 'p> {
    /// What the real search proves by itself, beside what was known.
    pub(super) fn new(
        program: &'p Arc<Program>,
        starts: &'a [NodeId],
        real: &'a Search<'p>,
        mut findings: Findings,
    ) -> Self {
        if real.record.is_complete() {
            findings.is_possible.fill(false);
        }
        let entrances = traps::entrances(program, &real.record).into_iter();
        let traps = entrances.map(|state| traps::replay_to(program, real, state)).collect();
        Self { program, starts, real, findings, traps }
    }

    /// Leaves more to chance each time, until a search of the looser story is complete. `ran_out` says whether the
    /// real search spent its budget.
    pub(super) fn extend(&mut self, mut ran_out: bool, budget: Budget) {
        let real = self.real;
        let analysis = real.analysis();
        if real.record.is_complete() {
            return;
        }
        let may_be_trapped = real.record.never_leads_to(|state| state.is_exit);
        if !may_be_trapped.contains(&true) && !self.findings.has_undecided(self.program) {
            return;
        }

        let mut loosening = Loosening::new(analysis);
        // If the real search ran out, so would one that only leaves the host and the player's typing to chance.
        let mut last_tried = ran_out.then(|| loosening.clone());
        loosen_causes_of_gaps(&mut loosening, analysis, real, ran_out);
        for _ in 0..ATTEMPTS {
            if ran_out && last_tried.as_ref() == Some(&loosening) {
                let barriers = analysis.flow.ops.iter().copied().filter(|&op| self.is_barrier(op));
                loosening.add_all_but(analysis, barriers);
            }
            if budget.time_left().is_zero() || last_tried.as_ref() == Some(&loosening) {
                return;
            }
            last_tried = Some(loosening.clone());

            let (program, differs) = loosening.apply(analysis);
            let program = Arc::new(program);
            let mut loose = Search::new(&program, self.starts);
            // Its lines may be empty where the real ones are not.
            loose.quits_anywhere = true;
            let half = budget.for_at_most(budget.time_left() / 2);
            ran_out = loose.run(half, &mut |_| true).is_some();
            let is_complete = loose.record.is_complete();
            if is_complete {
                self.rule_out_unreached(&loose, &differs);
            }
            self.confirm_traps(&program, &mut loose, &may_be_trapped, if ran_out { half } else { budget });
            if is_complete {
                return;
            }
            loosen_causes_of_gaps(&mut loosening, analysis, &loose, ran_out);
        }
    }

    /// Whether play got as far as an op, but something that it guards is undecided.
    fn is_barrier(&self, op: OpId) -> bool {
        let Findings { has_run, is_possible, .. } = &self.findings;
        let is_closed = |way: OpId| !has_run[way.index()] && is_possible[way.index()];
        let has_closed_way =
            matches!(self.program.op(op), Op::Unless { .. }) && self.program.successors(op).any(is_closed);
        has_run[op.index()] && (has_closed_way || self.findings.is_undecided(self.program, op))
    }

    /// Takes what a complete search of a looser story did not reach. `differs` says where that is not the real one.
    fn rule_out_unreached(&mut self, loose: &Search, differs: &[bool]) {
        let analysis = loose.analysis();
        for &op in &analysis.flow.ops {
            // A line that came out empty with made-up values may show with the real ones.
            let may_show = differs[op.index()] && analysis.program.may_be_empty(op);
            let needs_only_to_run = may_show || !analysis.program.is_seen(op);
            self.findings.is_possible[op.index()] &=
                loose.has_reached(op) || (needs_only_to_run && loose.has_run(op));
        }
    }

    /// Puts real states that stand where the looser story has traps into it, and keeps those that are trapped.
    fn confirm_traps(
        &mut self,
        loose_program: &Arc<Program>,
        loose: &mut Search,
        may_be_trapped: &[bool],
        budget: Budget,
    ) {
        let program = self.program;
        let mut loop_of_node = HashMap::default();
        let loops = traps::loops(&loose.record, &loose.record.trapped());
        for (index, ops) in loops.into_iter().enumerate() {
            for op in ops {
                loop_of_node.entry(program.node_of(op)).or_insert(index);
            }
        }
        if loop_of_node.is_empty() {
            return;
        }
        let loop_at = |op| loop_of_node.get(&program.node_of(op)).copied();

        let mut tested = HashMap::<OpId, usize>::default();
        let mut candidates = Vec::new();
        for (state, position) in self.real.record.positions() {
            if !may_be_trapped[state.index()] || loop_at(position.op).is_none() {
                continue;
            }
            let count = tested.entry(position.op).or_default();
            *count += 1;
            if *count > MOST_TESTED || (candidates.len() >= MOST_TESTED && budget.time_left().is_zero()) {
                continue;
            }
            let end = traps::replay_to(program, self.real, state);
            match &end {
                ReplayEnd::Stopped(runner, op, _) => {
                    let Some(copy) = copy_into(loose_program, runner) else { continue };
                    if let Some(loose_state) = loose.add_root(copy) {
                        candidates.push((loose_state, loop_at(*op), end));
                    }
                }
                ReplayEnd::Failed(..) => {
                    *count = MOST_TESTED;
                    self.traps.push(end);
                }
                ReplayEnd::Ended => {}
            }
        }
        if candidates.is_empty() {
            return;
        }

        loose.run(budget, &mut |_| true);
        let is_trapped = loose.record.trapped();
        let mut reported = HashSet::default();
        for end in &self.traps {
            if let ReplayEnd::Stopped(_, op, _) = end {
                reported.insert(loop_at(*op));
            }
        }
        for (loose_state, in_loop, end) in candidates {
            if is_trapped[loose_state.index()] && reported.insert(in_loop) {
                self.traps.push(end);
            }
        }
    }
}

/// A runner of the looser story that stands where a real one does.
fn copy_into(loose_program: &Arc<Program>, real: &Runner) -> Option<Runner> {
    let mut copy = Runner::idle(loose_program.clone());
    copy.rewind(real.state()).ok()?;
    copy.set_persistent_variables(&real.persistent_variables());
    // No state of a search has a line on screen, so a key does not tell one. Going past it runs no op.
    while let Some(Event::Line(_)) = copy.current() {
        copy.step_with(&mut ()).ok()?;
    }
    Some(copy)
}

/// Leaves to chance what kept a search from being complete.
fn loosen_causes_of_gaps(loosening: &mut Loosening, analysis: &Analysis, search: &Search, ran_out: bool) {
    let mut slots: Vec<_> = search.value_counts.endless().collect();
    if ran_out {
        slots.extend(search.value_counts.many_valued());
    }
    for slot in slots {
        // A looser story has fewer slots, and numbers them its own way.
        if let Some(own) = analysis.slots.find(search.analysis().slots.kind(slot)) {
            loosening.add_slot(own);
        }
    }
    for &(kind, op) in &search.record.gaps {
        match kind {
            GapKind::Draw => loosening.add_draws(op),
            GapKind::Limit => {
                if let Some(slot) = analysis.effects.written_by(op) {
                    loosening.add_slot(slot);
                }
            }
            GapKind::Unknown => {}
        }
    }
}
