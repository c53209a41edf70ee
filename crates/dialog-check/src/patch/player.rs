//! Plays a story by itself, so that two versions of it make the same draws and pick the same options.

use std::{collections::BTreeMap, sync::Arc};

use dialog_core::{Event, Host, Program, Runner, Type, Value, program::OpId};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// What a prompt is answered with.
const ANSWER: &str = "Sam";

/// Where play has stopped.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Stop {
    /// A line, a prompt or a command. A joined line is known by its last fragment.
    Passing(OpId),
    /// A menu, and the op of each option with whether it can be picked.
    Menu(OpId, Vec<(OpId, bool)>),
    /// The end, or a run-time error.
    Over,
}

#[derive(Clone)]
pub(super) struct Player {
    pub runner: Runner,
    pub host: RouteHost,
}

/// Decides draws and the game's functions by the route and the turn alone, so that a draw which one version adds
/// leaves the others as they were.
#[derive(Clone)]
pub(super) struct RouteHost {
    route: u64,
    /// How many menus have been answered.
    turn: u64,
    /// How often each range has been drawn from in this turn.
    draws: BTreeMap<(i64, i64), u64>,
    functions: Arc<BTreeMap<String, Type>>,
    /// The ops of the latest step.
    ran: Vec<OpId>,
    /// Whether another route could have gone otherwise.
    pub has_decided: bool,
}

impl Player {
    /// A player who has run `StoryInit`. There is none if that fails.
    pub(super) fn new(program: &Arc<Program>, route: u64) -> Option<Self> {
        let functions = program.host_functions().into_iter().map(|(name, kind)| (name.to_owned(), kind));
        let mut host = RouteHost {
            route,
            turn: 0,
            draws: BTreeMap::new(),
            functions: Arc::new(functions.collect()),
            ran: Vec::new(),
            has_decided: false,
        };
        let mut runner = Runner::idle(program.clone());
        runner.initialise(route, &mut host).ok()?;
        runner.start_story();
        Some(Self { runner, host })
    }

    /// Plays to the next stop, calling `watch` after each op that runs.
    pub(super) fn advance(&mut self, watch: &mut dyn FnMut(&Runner, OpId)) -> Stop {
        if matches!(self.runner.current(), Some(Event::Input(_))) && self.runner.answer(ANSWER).is_err() {
            return Stop::Over;
        }
        loop {
            self.host.ran.clear();
            let stop = match self.runner.step_with(&mut self.host) {
                Ok(None) => None,
                Ok(Some(Event::End)) | Err(_) => Some(Stop::Over),
                Ok(Some(Event::Line(line))) => line.op().map(Stop::Passing),
                Ok(Some(Event::Input(prompt))) => prompt.question.op().map(Stop::Passing),
                // The commands of `StoryInit` come with no op.
                Ok(Some(Event::Command(_))) => self.host.ran.last().copied().map(Stop::Passing),
                Ok(Some(Event::Menu(menu))) => {
                    let options =
                        menu.options().filter_map(|it| Some((it.label.op()?, it.enabled))).collect();
                    self.runner.state().frames().next().map(|frame| Stop::Menu(frame.at(), options))
                }
            };
            for &op in &self.host.ran {
                watch(&self.runner, op);
            }
            if let Some(stop) = stop {
                return stop;
            }
        }
    }

    /// The ops of the fragments of the line on screen.
    pub(super) fn fragments(&self) -> Vec<OpId> {
        let Some(Event::Line(line)) = self.runner.current() else { return Vec::new() };
        line.ops().collect()
    }

    /// One of the options that can be picked, which the route and the turn decide.
    pub(super) fn random_option(&mut self, options: &[(OpId, bool)]) -> Option<OpId> {
        self.host.has_decided = true;
        let enabled = options.iter().filter(|(_, enabled)| *enabled).map(|&(op, _)| op);
        enabled.max_by_key(|op| self.host.number(&op.index().to_le_bytes()))
    }

    /// Picks the option of an op, and says whether it could.
    pub(super) fn pick(&mut self, options: &[(OpId, bool)], option: OpId) -> bool {
        let Some(index) = options.iter().position(|&(op, _)| op == option) else { return false };
        self.runner.choose(index).is_ok()
    }

    /// Begins the next turn. A menu that only one version has is answered without this.
    pub(super) fn end_turn(&mut self) {
        self.host.turn += 1;
        self.host.draws.clear();
    }

    /// Whether a player can save at a stop. Most commands take no time.
    pub(super) fn can_save_at(&self, op: OpId) -> bool {
        let program = self.runner.program();
        let is_instant = program.op(op).operands().command.is_some_and(|it| !program.signature(it).waits());
        !is_instant && !self.is_past_line()
    }

    /// Whether the line on screen is shown from an op after its last fragment. The runner looks for the end of a
    /// joined line with its own dice, so that happens where the route's fall otherwise, as in no real game.
    pub(super) fn is_past_line(&self) -> bool {
        let Some(Event::Line(line)) = self.runner.current() else { return false };
        line.op() != self.runner.state().frames().next().map(|frame| frame.at())
    }
}

impl RouteHost {
    /// A number that depends only on the route, the turn and `subject`.
    pub(super) fn number(&self, subject: &[u8]) -> u64 {
        xxh3_64_with_seed(subject, self.route << 32 | self.turn)
    }
}

impl Host for RouteHost {
    fn call(&mut self, function: &str, _args: &[Value]) -> Option<Result<Value, String>> {
        self.has_decided = true;
        let number = self.number(function.as_bytes());
        Some(Ok(match self.functions.get(function)? {
            Type::Bool => (number % 2 == 1).into(),
            Type::Number => (number as u32 % 10 + 1).into(),
            Type::Text => ANSWER.into(),
            kind @ (Type::List | Type::Record | Type::Flags | Type::Any) => kind.blank(),
        }))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        self.has_decided = true;
        let earlier = self.draws.entry((low, high)).or_default();
        *earlier += 1;
        let subject = [low.to_le_bytes(), high.to_le_bytes(), earlier.to_le_bytes()].concat();
        Some(low + (self.number(&subject) % (high.abs_diff(low) + 1)) as i64)
    }

    fn trace(&mut self, op: OpId) {
        self.ran.push(op);
    }
}
