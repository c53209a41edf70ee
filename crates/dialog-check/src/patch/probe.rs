//! Loads a save into the patched story, plays on beside a game that was never saved, and finds what differs.

use std::collections::BTreeMap;

use dialog_core::{
    Diagnostics, FitError, Program, Runner, Value,
    program::{OpId, Scope},
};
use foldhash::{HashMap, HashSet};

use super::{
    findings::{Cause, Findings, Mismatch},
    holdings::{Holding, adds_up},
    player::{Player, Stop},
};

/// How many menus are answered after a load.
const TURNS: usize = 60;
/// How many ops all probes may run: for each op of the story, and at most. Those where nothing seemed wrong stop at
/// a quarter of that.
const WORK_PER_OP: usize = 1_000;
const MOST_WORK: usize = 3_000_000;
/// What a load counts as, for each op of the story.
const WORK_OF_A_LOAD: usize = 4;
/// How many stops one turn may have, in case a story goes round for ever with no menu.
const STOPS_IN_A_TURN: usize = 100_000;

/// How the released version's changes to one holding compare with the patched one's.
#[derive(Clone, Copy, Default)]
pub(super) struct Imbalance {
    /// How many more the released one has made.
    pub lead: i32,
    /// The patched op that last added to the imbalance.
    pub last_change: Option<OpId>,
}

pub(super) struct Prober<'a> {
    patched: &'a Program,
    /// Whether loading a released save runs `onload` nodes.
    pub converts: bool,
    findings: Findings<'a>,
    /// The holdings that have been out of balance anywhere.
    imbalanced: HashSet<Holding>,
    work: usize,
}

/// What one game did from one menu to the next.
#[derive(Default)]
struct Turn {
    /// The first value that each op read of each holding.
    reads: BTreeMap<(OpId, Holding), Value>,
    changes: Vec<(Holding, OpId)>,
}

/// What has differed between the loaded game and the unsaved one.
#[derive(Default)]
struct Differences {
    imbalances: BTreeMap<Holding, Imbalance>,
    /// The first op that changed each holding after the load, where running it twice matters.
    added_to: HashMap<Holding, OpId>,
    /// Each holding that the story saw to be different, with the op that saw it and the two values.
    seen: BTreeMap<Holding, (OpId, Value, Value)>,
}

impl<'a> Prober<'a> {
    pub(super) fn new(released: &'a Program, patched: &'a Program, explained: HashSet<Holding>) -> Self {
        Self {
            patched,
            converts: patched.version() > released.version() && !patched.onload_nodes().is_empty(),
            findings: Findings::new(released, patched, explained),
            imbalanced: HashSet::default(),
            work: 0,
        }
    }

    pub(super) fn finish(self) -> Diagnostics {
        self.findings.finish(&self.imbalanced)
    }

    /// Tries a save of `old`, who stands at the op `at`, against `new`, who stands at its counterpart.
    pub(super) fn probe(
        &mut self,
        old: &Player,
        at: OpId,
        new: &Player,
        new_stop: &Stop,
        imbalances: &BTreeMap<Holding, Imbalance>,
        is_suspect: bool,
    ) {
        self.imbalanced.extend(imbalances.keys().cloned());
        let is_known = !imbalances.is_empty() && imbalances.keys().all(|holding| self.findings.has(holding));
        let budget = MOST_WORK.min(WORK_PER_OP * self.patched.ops().len());
        let budget = if is_suspect { budget } else { budget / 4 };
        if is_known || self.work > budget {
            return;
        }
        self.work += self.patched.ops().len() * WORK_OF_A_LOAD;
        let mut loaded = new.clone();
        loaded.runner.set_persistent_variables(&old.runner.persistent_variables());
        match loaded.runner.restore_with(&old.runner.save(), &mut loaded.host) {
            Ok(_) => {}
            Err(FitError::OnLoad(error)) => return self.findings.add_failed_load(at, &error),
            Err(_) => return,
        }
        let mut unsaved = new.clone();
        let begins_alike = self.have_same_holdings(&loaded.runner, &unsaved.runner);
        let mut differences = Differences { imbalances: imbalances.clone(), ..Differences::default() };
        self.play_both(&mut loaded, &mut unsaved, new_stop, &mut differences);

        // Where the two began differently, only those causes count, and not what they have led to.
        for (holding, (read_at, loaded, unsaved)) in std::mem::take(&mut differences.seen) {
            let mismatch = Mismatch { saved_at: at, read_at, loaded, unsaved };
            if !imbalances.contains_key(&holding) && !begins_alike {
                self.findings.add_wrongly_converted(&holding, &mismatch);
            } else if let Some(cause) = differences.cause(&holding, &mismatch) {
                self.findings.add(&holding, &mismatch, cause);
            }
        }
    }

    fn have_same_holdings(&self, a: &Runner, b: &Runner) -> bool {
        let mut variables =
            self.patched.variables().filter(|it| !matches!(it.scope, Scope::Local(_)) && !it.is_hidden());
        variables.all(|it| a.value_of(it.id) == b.value_of(it.id)) && a.state().items().eq(b.state().items())
    }

    /// Plays until the two end, or come to different menus.
    fn play_both(
        &mut self,
        loaded: &mut Player,
        unsaved: &mut Player,
        first: &Stop,
        differences: &mut Differences,
    ) {
        let mut waiting = Some(first.clone()).filter(|stop| matches!(stop, Stop::Menu(..)));
        for _ in 0..TURNS {
            let (loaded_turn, loaded_stop) = self.play_turn(loaded);
            let (unsaved_turn, unsaved_stop) = match waiting.take() {
                Some(menu) => (Turn::default(), menu),
                None => self.play_turn(unsaved),
            };
            differences.add(&loaded_turn, &unsaved_turn, self.patched);
            let Stop::Menu(loaded_menu, loaded_options) = &loaded_stop else { break };
            let Stop::Menu(unsaved_menu, unsaved_options) = &unsaved_stop else { break };
            if loaded_menu != unsaved_menu {
                break;
            }
            let shared: Vec<_> =
                loaded_options.iter().copied().filter(|it| unsaved_options.contains(it)).collect();
            let Some(option) = unsaved.random_option(&shared) else { break };
            for (player, options) in [(&mut *loaded, loaded_options), (&mut *unsaved, unsaved_options)] {
                player.pick(options, option);
                player.end_turn();
            }
        }
        // A game can show the player's items, and read its own variables, with no help from the script.
        for (holding, imbalance) in &differences.imbalances {
            let is_on_show = match holding {
                Holding::Variable(id) => self.patched.variable_info(*id).is_hosted,
                Holding::Item(_) | Holding::Visits(_) => true,
            };
            let in_loaded = holding.value(&loaded.runner);
            let in_unsaved = holding.value(&unsaved.runner);
            let op = differences.added_to.get(holding).copied().or(imbalance.last_change);
            if let Some(op) = op
                && is_on_show
                && in_loaded != in_unsaved
            {
                differences.seen.entry(holding.clone()).or_insert((op, in_loaded, in_unsaved));
            }
        }
    }

    fn play_turn(&mut self, player: &mut Player) -> (Turn, Stop) {
        let mut turn = Turn::default();
        let mut watch = |runner: &Runner, op| {
            self.work += 1;
            let changed = Holding::changed_by(self.patched, op);
            for read in
                Holding::read_by(self.patched, op).into_iter().filter(|it| Some(it) != changed.as_ref())
            {
                let value = read.value(runner);
                turn.reads.entry((op, read)).or_insert(value);
            }
            turn.changes.extend(changed.map(|holding| (holding, op)));
        };
        for _ in 0..STOPS_IN_A_TURN {
            let stop = player.advance(&mut watch);
            if !matches!(stop, Stop::Passing(_)) {
                return (turn, stop);
            }
        }
        (turn, Stop::Over)
    }
}

impl Differences {
    fn cause(&self, holding: &Holding, mismatch: &Mismatch) -> Option<Cause> {
        if let Holding::Visits(node) = holding {
            return (!mismatch.loaded.is_true()).then_some(Cause::Unvisited(*node));
        }
        let imbalance = self.imbalances.get(holding)?;
        match imbalance.lead {
            1.. => self.added_to.get(holding).copied().map(Cause::Repeated),
            0 => None,
            ..0 => imbalance.last_change.map(Cause::Skipped),
        }
    }

    fn add(&mut self, loaded: &Turn, unsaved: &Turn, program: &Program) {
        for ((op, holding), value) in &loaded.reads {
            if let Some(other) = unsaved.reads.get(&(*op, holding.clone())).filter(|other| *other != value) {
                self.seen.entry(holding.clone()).or_insert((*op, value.clone(), other.clone()));
            }
        }
        // What both games run makes no difference, so each op is counted for the one and against the other.
        let mut leads = BTreeMap::<(OpId, &Holding), i32>::new();
        for (holding, op) in &loaded.changes {
            *leads.entry((*op, holding)).or_default() += 1;
            if adds_up(program, *op) {
                self.added_to.entry(holding.clone()).or_insert(*op);
            }
        }
        for (holding, op) in &unsaved.changes {
            *leads.entry((*op, holding)).or_default() -= 1;
        }
        for ((op, holding), lead) in leads.into_iter().filter(|(_, lead)| *lead != 0) {
            let imbalance = self.imbalances.entry(holding.clone()).or_default();
            imbalance.lead += lead;
            if lead < 0 {
                imbalance.last_change.get_or_insert(op);
            } else if adds_up(program, op) {
                self.added_to.insert(holding.clone(), op);
            }
        }
    }
}
