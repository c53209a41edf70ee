//! Plays whole playthroughs, as a tester would: first with varied habits, and then aiming at what is left.
//!
//! Each playthrough measures how far it was from every [goal](super::goals) that is still open. The nearest plan for a
//! goal is kept, and played again with [changes](variation), above all to the options that move what the goal reads.

mod aim;
mod answerer;
mod distance;
mod habit;
mod observer;
mod plan;
mod player;
mod playthrough;
mod shorten;
mod variation;

use std::{collections::BTreeMap, rc::Rc, sync::Arc};

use dialog_core::{Program, program::NodeId};
use foldhash::{HashMap, HashSet};

use self::{
    aim::Aim,
    habit::{Habit, Picking},
    plan::{Answer, Plan, Question},
    player::Player,
    playthrough::{End, Playthrough},
    shorten::{Destination, shorten},
    variation::{Way, vary},
};
use super::{
    analysis::Analysis,
    budget::Budget,
    findings::{Findings, Suspect},
    goals::{GoalId, GoalKind, Goals},
    route::Route,
};

/// So many playthroughs only follow habits, before any aims.
const FIRST_PLAYTHROUGHS: usize = 18;
/// What playthroughs are spent on, each with its share of the runner's steps. Most games are short, but some have a
/// year of days.
const PURSUITS: [(Pursuit, usize); 7] = [
    (Pursuit::Habit { patience: 200 }, 6),
    (Pursuit::Habit { patience: 2_000 }, 3),
    (Pursuit::Discovery(Extent::Whole), 3),
    (Pursuit::Discovery(Extent::Tail), 3),
    (Pursuit::Goal(Extent::Whole), 16),
    (Pursuit::Goal(Extent::Tail), 8),
    (Pursuit::Habit { patience: 20_000 }, 1),
];
/// How many answers of a playthrough are kept after the last new thing that it reached.
const ANSWERS_AFTER_NEWS: usize = 8;
const PATIENCE_AFTER_PLAN: usize = 16;
/// At how many menus a playthrough that never ended is kept as a suspect.
const MOST_SUSPECTS: usize = 32;

#[derive(Clone, Copy)]
enum Pursuit {
    /// Plays with no plan.
    Habit { patience: usize },
    /// Varies a plan that reached something new.
    Discovery(Extent),
    /// Varies the plan that came nearest to a goal.
    Goal(Extent),
}

/// How much of a plan is varied, and played again.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Whole,
    /// What follows its resumption, if it has one.
    Tail,
}

pub(super) struct Tester<'a> {
    goals: &'a Goals,
    player: Player<'a>,
    /// By goal: whether it is neither met nor ruled out.
    is_open: Vec<bool>,
    /// For each open goal that some playthrough has come to.
    aims: BTreeMap<GoalId, Aim>,
    /// By op.
    ways: Vec<Option<Way>>,
    /// The plans that reached something new.
    discoveries: Vec<Rc<Plan>>,
    /// The shortest plan for each.
    destinations: HashMap<Destination, Vec<Answer>>,
    /// The menus that have a suspect.
    suspected: HashSet<Question>,
    /// By pursuit: how many playthroughs and steps of the runner it has had.
    spent: [(usize, usize); PURSUITS.len()],
    /// How many playthroughs there have been since one found something, or came nearer to it than any before.
    pub fruitless: usize,
}

impl<'a> Tester<'a> {
    /// There has to be a node among the `starts`.
    pub(super) fn new(
        program: &Arc<Program>,
        analysis: &'a Analysis,
        goals: &'a Goals,
        starts: &'a [NodeId],
        seed: u64,
    ) -> Self {
        Self {
            goals,
            player: Player::new(program, analysis, goals, starts, seed),
            is_open: vec![true; goals.all.len()],
            aims: BTreeMap::new(),
            ways: vec![None; program.ops().len()],
            discoveries: Vec::new(),
            destinations: HashMap::default(),
            suspected: HashSet::default(),
            spent: Default::default(),
            fruitless: 0,
        }
    }

    /// Adds what it has found to what is `known`. It takes nothing from there: to get past a goal that another has met,
    /// it has to find the way itself.
    pub(super) fn share(&mut self, known: &mut Findings) {
        let own = &mut self.player.observer.findings;
        known.merge(own);
        known.suspects.append(&mut own.suspects);
    }

    pub(super) fn give_up(&mut self, goal: GoalId) {
        self.is_open[goal] = false;
        self.player.observer.is_measured[goal] = false;
        self.aims.remove(&goal);
    }

    /// Whether some divisor that play has come to may yet turn out to be 0.
    pub(super) fn has_division_to_try(&self) -> bool {
        self.aims.keys().any(|&goal| self.goals.all[goal].kind == GoalKind::ZeroDivisor)
    }

    /// Plays one playthrough.
    pub(super) fn play(&mut self, budget: Budget) {
        self.fruitless += 1;
        let index = self.next_pursuit();
        let least_tried = self.aims.iter().min_by_key(|(_, aim)| aim.effort).map(|(&goal, _)| goal);
        let played = match (PURSUITS[index].0, least_tried) {
            (Pursuit::Habit { patience }, _) => {
                let habit =
                    Habit::numbered(self.spent[index].0, patience, &mut self.player.experience.random);
                self.player.play(&[], habit, usize::MAX, budget)
            }
            (Pursuit::Goal(extent), Some(goal)) => self.try_for(goal, extent, budget),
            (Pursuit::Discovery(extent) | Pursuit::Goal(extent), _) => self.vary_discovery(extent, budget),
        };
        self.learn_from(&played);
        // A short tail after a plan says nothing of whether there is a way out.
        if let End::Circling(arrival) = played.end
            && (matches!(PURSUITS[index].0, Pursuit::Habit { .. }) || !played.news.is_empty())
        {
            self.suspect(&played.answers, arrival, budget);
        }
        self.spent[index].0 += 1;
        self.spent[index].1 += played.effort;
    }

    /// Shortens the route to each ending and error, each in its share of the time.
    pub(super) fn shorten_routes(&mut self, budget: Budget) {
        self.player.observer.is_measured.fill(false);
        let mut left = self.destinations.len() as u32;
        for (destination, plan) in std::mem::take(&mut self.destinations) {
            let share = budget.for_at_most(budget.time_left() / left);
            if let Some(played) = shorten(&mut self.player, plan, &destination, share) {
                self.add_finding(&played);
            }
            left -= 1;
        }
    }

    /// The position of the pursuit that is furthest behind its share. A habit is charged beforehand for what its
    /// patience may cost, so that a very long playthrough does not hold up the quick ones.
    fn next_pursuit(&self) -> usize {
        let (playthroughs, steps) = self.spent[0];
        if playthroughs < FIRST_PLAYTHROUGHS {
            return 0;
        }
        let charge = |index: usize| {
            let (pursuit, share) = PURSUITS[index];
            let next = if let Pursuit::Habit { patience } = pursuit {
                steps / playthroughs * patience / 200
            } else {
                0
            };
            (self.spent[index].1 + next) / share
        };
        (0..PURSUITS.len()).min_by_key(|&index| charge(index)).unwrap_or(0)
    }

    fn vary_discovery(&mut self, extent: Extent, budget: Budget) -> Playthrough {
        let random = &mut self.player.experience.random;
        // The latest were the hardest to come by.
        let position = random.choice(0..self.discoveries.len()).max(random.choice(0..self.discoveries.len()));
        let plan = position.map_or(Rc::default(), |position| self.discoveries[position].clone());
        self.play_varied(&plan, extent, &[], budget)
    }

    fn try_for(&mut self, goal: GoalId, extent: Extent, budget: Budget) -> Playthrough {
        let aim = &self.aims[&goal];
        let plan = aim.plan.clone();
        let movers: Vec<_> = aim.movers.iter().filter_map(|op| self.ways[op.index()].clone()).collect();
        let supports = aim.supports.clone();

        for &support in &supports {
            self.player.observer.is_measured[support] = true;
        }
        let played = self.play_varied(&plan, extent, &movers, budget);
        for &support in &supports {
            self.player.observer.is_measured[support] = self.is_open[support];
        }
        if let Some(aim) = self.aims.get_mut(&goal) {
            aim.consider_try(self.goals, goal, &played, &mut self.player.experience.random);
        }
        played
    }

    /// Mostly it stops soon after the plan does, unless it keeps finding something new.
    fn play_varied(&mut self, plan: &Plan, extent: Extent, movers: &[Way], budget: Budget) -> Playthrough {
        let random = &mut self.player.experience.random;
        let picking = if random.bool() { Picking::Any } else { Picking::Untried };
        let patience = if random.u8(..16) == 0 { Habit::LEAVING.patience } else { PATIENCE_AFTER_PLAN };
        let habit = Habit { picking, patience, ..Habit::LEAVING };
        match plan.resumption.as_ref().filter(|_| extent == Extent::Tail) {
            Some(from) => {
                let (kept, tail) = plan.answers.split_at(from.answers);
                let answers = [kept, &vary(tail, movers, random)].concat();
                self.player.resume(from, &answers, habit, budget)
            }
            None => {
                let answers = vary(&plan.answers, movers, random);
                self.player.play(&answers, habit, usize::MAX, budget)
            }
        }
    }

    fn learn_from(&mut self, played: &Playthrough) {
        if let Some(&(_, answers)) = played.news.last() {
            let plan = Rc::new(played.plan(answers + ANSWERS_AFTER_NEWS));
            for &(op, answers) in &played.news {
                self.ways[op.index()] = Some(Way { plan: plan.clone(), answers });
            }
            self.discoveries.push(plan);
            self.fruitless = 0;
        }
        for &approach in &played.approaches {
            let goal = &self.goals.all[approach.goal];
            let has_divided = goal.kind == GoalKind::ZeroDivisor && approach.distance == 0.0;
            if has_divided || goal.is_met(&self.player.observer.findings) {
                self.give_up(approach.goal);
            } else if self.is_open[approach.goal] {
                let aim =
                    self.aims.entry(approach.goal).or_insert_with(|| Aim::new(self.goals, approach.goal));
                if aim.consider(played, approach) {
                    self.fruitless = 0;
                }
            }
        }
        if let Some(destination) = Destination::of(&played.end)
            && self.destinations.get(&destination).is_none_or(|known| played.answers.len() < known.len())
        {
            self.destinations.insert(destination, played.answers.clone());
            self.add_finding(played);
        }
    }

    fn add_finding(&mut self, played: &Playthrough) {
        let findings = &mut self.player.observer.findings;
        match &played.end {
            End::Ended(op) => findings.add_ending(*op, &Route::of(&played.steps)),
            End::Failed(error) => findings.add_error(error, &Route::of(&played.steps)),
            End::Circling(_) | End::Paused(_) | End::OutOfBudget => {}
        }
    }

    /// Keeps the state in which a playthrough that never ended first came to its last menu.
    fn suspect(&mut self, answers: &[Answer], arrival: usize, budget: Budget) {
        let Some(menu) = answers.get(arrival).map(|answer| answer.question) else { return };
        if self.suspected.len() >= MOST_SUSPECTS || !self.suspected.insert(menu) {
            return;
        }
        let played = self.player.play(answers, Habit::LEAVING, arrival, budget);
        if let End::Paused(runner) = played.end {
            self.player.observer.findings.suspects.push(Suspect { steps: played.steps, runner: *runner });
        }
    }
}
