//! Shares the work between two threads, and decides when it is over.
//!
//! One thread searches every state. The other plays whole playthroughs, and proves with ranges in between. If the
//! search completes, it alone is reported. If it cannot, its thread plays too, and at last proves with looser
//! stories.

use std::{
    panic::resume_unwind,
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

use dialog_core::Program;

use super::{
    Explorer,
    analysis::Analysis,
    budget::Budget,
    findings::Findings,
    goals::Goals,
    proof::Proof,
    ranges::Prover,
    report::{Gap, Progress, Report},
    search::Search,
    summary::{self, Searched},
    tester::Tester,
    traps::ReplayEnd,
};

/// How often the threads pool their findings, and progress is told.
const TICK: Duration = Duration::from_millis(25);
/// The most playthroughs between two poolings.
const PLAYTHROUGHS_AT_A_TIME: usize = 256;
/// Once a search has played all its samples, so many playthroughs in a row that find nothing are enough.
const PATIENCE: usize = 2_000;
/// The hundredths of the memory that the search may fill, and that all may. What is freed is often not given back to
/// the system, so later work has to fit on top.
const MEMORY_FOR_SEARCH: usize = 85;
const MEMORY_FOR_ALL: usize = 95;
/// How many states are searched from each suspect.
const STATES_FOR_A_SUSPECT: usize = 5_000;

pub(super) struct Run<'e> {
    explorer: &'e Explorer,
    program: &'e Arc<Program>,
    began: Instant,
    budget: Budget,
    known: Mutex<Findings>,
    stage: Mutex<Stage>,
    /// Whether nothing is undecided, and no divisor is left to try.
    is_settled: AtomicBool,
    states: AtomicUsize,
    playthroughs: AtomicUsize,
}

/// How far the searching thread has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// Or playing, if there were too many states.
    Searching,
    Proving,
    /// It has played everything.
    Complete,
    /// It has played all its samples.
    Sampled,
    /// There were too many states.
    RanOut,
}

impl<'e> Run<'e> {
    pub(super) fn new(explorer: &'e Explorer) -> Self {
        Self {
            explorer,
            program: &explorer.program,
            began: Instant::now(),
            budget: Budget::new(explorer.time, explorer.bytes, explorer.states),
            known: Mutex::new(Findings::new(&explorer.program)),
            stage: Mutex::new(Stage::Searching),
            is_settled: AtomicBool::new(false),
            states: AtomicUsize::new(0),
            playthroughs: AtomicUsize::new(0),
        }
    }

    pub(super) fn finish(&self, progress: &mut dyn FnMut(Progress)) -> Report {
        let mut searched = thread::scope(|scope| {
            // Nothing is sent: the channel closes when both threads are done.
            let (is_searching, threads) = mpsc::channel::<()>();
            let is_testing = is_searching.clone();
            let searching = scope.spawn(move || {
                let _held = is_searching;
                self.search()
            });
            scope.spawn(move || {
                let _held = is_testing;
                self.test_and_prove();
            });
            while threads.recv_timeout(TICK) == Err(mpsc::RecvTimeoutError::Timeout) {
                progress(self.progress());
            }
            searching.join().unwrap_or_else(|panic| resume_unwind(panic))
        });
        progress(self.progress());
        if self.stage() == Stage::Complete {
            return summary::report(self.program, searched);
        }
        searched.findings.merge(&self.known());
        Report { playthroughs: self.playthroughs.load(Relaxed), ..summary::report(self.program, searched) }
    }

    fn known(&self) -> MutexGuard<'_, Findings> {
        self.known.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn stage(&self) -> Stage {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn set_stage(&self, stage: Stage) {
        *self.stage.lock().unwrap_or_else(PoisonError::into_inner) = stage;
    }

    fn progress(&self) -> Progress {
        let known = self.known();
        let mut progress = Progress {
            states: self.states.load(Relaxed),
            playthroughs: self.playthroughs.load(Relaxed),
            reached: 0,
            undecided: 0,
            endings: known.endings.len(),
            errors: known.errors.len(),
            is_proving: self.stage() == Stage::Proving,
        };
        for op in self.program.op_ids().filter(|&op| self.program.is_seen(op)) {
            progress.reached += usize::from(known.is_shown[op.index()]);
            progress.undecided += usize::from(known.is_undecided(self.program, op));
        }
        progress
    }

    /// The work of the first thread.
    fn search(&self) -> Searched {
        let starts = &self.explorer.starts;
        let mut search = Search::new(self.program, &starts.nodes);
        let flow = &search.analysis().flow;
        let has_path =
            flow.reachable_from(self.program, self.program.init_nodes().iter().chain(&starts.nodes).copied());
        for (is_possible, has_path) in self.known().is_possible.iter_mut().zip(has_path) {
            *is_possible &= has_path;
        }

        let spent = self.search_all(&mut search);
        let has_run_out = spent.is_some();
        let gaps = summary::gaps(&search, spent);
        if search.record.is_complete() {
            self.set_stage(Stage::Complete);
        }
        search.stop();
        if has_run_out {
            self.test_until_proofs(search.analysis());
        }
        let (findings, traps) = self.prove_by_looser_stories(&mut search, has_run_out);
        let states = search.record.states.len();
        Searched { findings, traps, gaps, states, untried: starts.untried(search.analysis()) }
    }

    /// Plays beside the second thread, until the last quarter of the time.
    fn test_until_proofs(&self, analysis: &Analysis) {
        let goals = Goals::new(analysis);
        let mut tester = Tester::new(self.program, analysis, &goals, &self.explorer.starts.nodes, 1);
        while !self.is_settled.load(Relaxed)
            && self.has_playthroughs_left()
            && self.budget.time_left() > self.explorer.time / 4
        {
            self.test_for_a_while(&mut tester);
        }
        self.finish_testing(&mut tester);
    }

    /// Gives all that is known afterwards, and the traps.
    fn prove_by_looser_stories(&self, search: &mut Search, has_run_out: bool) -> (Findings, Vec<ReplayEnd>) {
        let starts = &self.explorer.starts.nodes;
        if self.stage() == Stage::Complete {
            let Proof { findings, traps, .. } = Proof::new(self.program, starts, search, search.findings());
            return (findings, traps);
        }
        self.set_stage(Stage::Proving);
        let share = if self.is_settled.load(Relaxed) { 10 } else { 4 };
        let budget = self.budget.with_memory_share(MEMORY_FOR_ALL).for_at_most(self.explorer.time / share);
        let suspects = std::mem::take(&mut self.known().suspects);
        for suspect in suspects.into_iter().filter(|_| has_run_out) {
            search.search_from(suspect, budget.with_states(STATES_FOR_A_SUSPECT));
        }

        let mut findings = search.findings();
        findings.merge(&self.known());
        let mut proof = Proof::new(self.program, starts, search, findings);
        proof.extend(has_run_out, budget);
        self.known().merge(&proof.findings);
        self.set_stage(if has_run_out { Stage::RanOut } else { Stage::Sampled });
        (proof.findings, proof.traps)
    }

    /// Searches until there is no state left, or no hope of playing them all.
    fn search_all(&self, search: &mut Search) -> Option<Gap> {
        let time = self.explorer.time;
        let budget = self.budget.for_at_most(time - time / 4);
        let mut next_pooling = Instant::now() + TICK;
        let spent = search.run(budget.with_memory_share(MEMORY_FOR_SEARCH), &mut |search| {
            let now = Instant::now();
            if now < next_pooling {
                return true;
            }
            next_pooling = now + TICK;
            self.states.store(search.record.states.len(), Relaxed);
            self.known().merge(&search.findings());
            let fair_try = if self.is_settled.load(Relaxed) { time / 10 } else { time / 4 };
            now < self.began + fair_try || !search.is_spreading()
        });
        self.states.store(search.record.states.len(), Relaxed);
        self.known().merge(&search.findings());
        spent
    }

    /// The work of the second thread. Playing and proving get about the same time.
    fn test_and_prove(&self) {
        let starts = &self.explorer.starts.nodes;
        if starts.is_empty() {
            return;
        }
        let analysis = Analysis::new(self.program);
        if self.stage() == Stage::Complete {
            return;
        }
        let goals = Goals::new(&analysis);
        let mut tester = Tester::new(self.program, &analysis, &goals, starts, 0);
        let mut prover = None;
        let mut playing = Duration::ZERO;
        let mut proving = Duration::ZERO;
        loop {
            let began = Instant::now();
            self.test_for_a_while(&mut tester);
            playing += began.elapsed();
            let has_undecided = self.known().has_undecided(self.program);
            self.is_settled.store(!has_undecided && !tester.has_division_to_try(), Relaxed);
            if self.is_over(0) {
                break;
            }

            let prover = prover.get_or_insert_with(|| Prover::new(self.program, &analysis, &goals, starts));
            let is_done_playing = self.is_over(tester.fruitless) || !self.has_playthroughs_left();
            if prover.is_done || self.is_settled.load(Relaxed) {
                if is_done_playing {
                    break;
                }
            } else if is_done_playing || (proving < playing && self.has_stalled(&tester)) {
                let began = Instant::now();
                self.prove_more(prover, &mut tester);
                proving += began.elapsed();
            }
        }
        self.finish_testing(&mut tester);
    }

    fn test_for_a_while(&self, tester: &mut Tester) {
        let until = Instant::now() + TICK;
        // A playthrough holds little, so it goes on when the memory is full.
        let budget = self.budget.without_memory_limit();
        for _ in 0..PLAYTHROUGHS_AT_A_TIME {
            if !self.has_playthroughs_left() || self.stage() == Stage::Complete || Instant::now() > until {
                break;
            }
            tester.play(budget);
            self.playthroughs.fetch_add(1, Relaxed);
        }
        tester.share(&mut self.known());
    }

    fn prove_more(&self, prover: &mut Prover, tester: &mut Tester) {
        let mut known = self.known().clone();
        let budget = self.budget.with_memory_share(MEMORY_FOR_ALL).for_at_most(self.explorer.time / 5);
        prover.prove_more(&mut known, budget);
        self.known().merge(&known);
        for goal in prover.ruled_out() {
            tester.give_up(goal);
        }
    }

    fn finish_testing(&self, tester: &mut Tester) {
        if self.stage() != Stage::Complete {
            tester.shorten_routes(self.budget.without_memory_limit().for_at_most(self.explorer.time / 20));
            tester.share(&mut self.known());
        }
    }

    /// Whether it is time for proofs. Before then, most goals that are open will soon be met.
    fn has_stalled(&self, tester: &Tester) -> bool {
        tester.fruitless > PATIENCE / 2 || self.began.elapsed() > self.explorer.time / 10
    }

    fn has_playthroughs_left(&self) -> bool {
        self.playthroughs.load(Relaxed) < self.explorer.playthroughs
    }

    /// Whether playing should stop, after so many playthroughs in a row that found nothing.
    fn is_over(&self, fruitless: usize) -> bool {
        let is_settled = self.is_settled.load(Relaxed);
        let is_enough = match self.stage() {
            Stage::Searching | Stage::Proving => false,
            Stage::Complete => true,
            Stage::Sampled => is_settled || fruitless > PATIENCE,
            Stage::RanOut => is_settled,
        };
        // The last twentieth is for making routes short.
        is_enough || self.budget.time_left() <= self.explorer.time / 20
    }
}
