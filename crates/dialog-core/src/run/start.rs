//! Starts playthroughs, and the scripts that run side by side in one.

use std::{collections::VecDeque, sync::Arc};

use super::{
    Fault, Functions, Host, Refusal, RunError, Runner, ScriptId, State,
    state::{Cursor, Status},
    step::{Machine, Work},
};
use crate::{
    catalog::Language,
    limits,
    program::{CommandId, NodeId, Program},
    sparse_vec::SparseVec,
    story::NodeKind,
    translation::Translations,
    value::Value,
};

impl Runner {
    /// A runner at the start of the story, with `StoryInit` run and the random generator at seed 0.
    pub fn new(program: impl Into<Arc<Program>>) -> Result<Self, RunError> {
        let mut runner = Self::idle(program);
        runner.initialise(0, &mut ())?;
        runner.start_story();
        Ok(runner)
    }

    /// A runner that has run nothing. Give it functions and persistent variables. Then either
    /// [`restore`](Self::restore) it, or [`initialise`](Self::initialise) and [`start`](Self::start) it.
    pub fn idle(program: impl Into<Arc<Program>>) -> Self {
        let program: Arc<Program> = program.into();
        let language = Language::from(program.language().clone());
        Self {
            state: State { program: program.id(), ..State::default() },
            persistent: SparseVec::default(),
            translations: Arc::new(Translations::new(&program, &language)),
            language,
            functions: Functions::default(),
            watchers: Vec::new(),
            work: Work::default(),
            opening: VecDeque::new(),
            program,
        }
    }

    /// Forgets the playthrough, and runs `StoryInit` for a new one. Persistent variables, functions and the language
    /// stay. No script is running until one is [`start`](Self::start)ed.
    pub fn initialise(&mut self, seed: u64, host: &mut (impl Host + ?Sized)) -> Result<(), RunError> {
        self.set_state(&State::default());
        self.state.store.random = seed;
        let program = self.program.clone();
        let held = self.persistent.clone();
        let mut machine = Machine { held: Some(&held), ..self.machine(host) };
        for (variable, entry) in program.variables().zip(&program.tables.variables) {
            if let Some(Ok(value)) = entry.declared.map(|code| machine.value(code)) {
                machine.write(variable.id, value);
            }
        }
        self.run_silently(program.init_nodes(), &held, host)
    }

    /// Runs the `onload` nodes for a save that an earlier version of the game made.
    pub(crate) fn convert_save(
        &mut self,
        saved_version: u32,
        host: &mut (impl Host + ?Sized),
    ) -> Result<(), RunError> {
        let program = self.program.clone();
        self.work.saved_version = Some(saved_version);
        let result = self.run_silently(program.onload_nodes(), &SparseVec::default(), host);
        self.work.saved_version = None;
        result
    }

    /// Runs nodes to their ends, passing over their lines and keeping their commands for the host. Persistent
    /// variables that have a value in `held` are left alone.
    fn run_silently(
        &mut self,
        nodes: &[NodeId],
        held: &SparseVec<Option<Value>>,
        host: &mut (impl Host + ?Sized),
    ) -> Result<(), RunError> {
        let mut commands = VecDeque::new();
        let mut machine = Machine { held: Some(held), ..self.machine(host) };
        let result = machine.run_nodes(nodes, &mut commands);
        let result = result.map_err(|fault| self.error(fault));
        self.opening = commands;
        self.state.cursor = Cursor::default();
        self.work.end_silence();
        result
    }

    /// Sends the current script to a node, dropping whatever it was doing.
    pub fn start(&mut self, node: &str) -> Result<(), Refusal> {
        let node = self.program.node(node).ok_or_else(|| Refusal::UnknownNode(node.into()))?;
        self.forget_unplayed_visit();
        self.enter(node);
        Ok(())
    }

    /// A conversation that was started and has run nothing, as a new runner's first has, was not visited.
    fn forget_unplayed_visit(&mut self) {
        let Cursor { frame, status: Status::Ready, callers, .. } = &self.state.cursor else { return };
        let node = self.program.node_of(frame.at);
        let is_unplayed = callers.is_empty() && frame.at == self.program.entry(node);
        if is_unplayed && self.program.node_kind(node) == NodeKind::Conversation {
            let visits = self.state.store.visits.get_mut(node.index());
            *visits = visits.saturating_sub(1);
        }
    }

    /// As [`start`](Self::start), at the node where the story begins.
    pub fn start_story(&mut self) {
        if let Some(node) = self.program.start() {
            self.enter(node);
        }
    }

    /// Runs a node now, and holds the current script until it returns. The script then goes on after the line
    /// that was waiting, or offers its menu or prompt anew.
    pub fn call(&mut self, node: &str) -> Result<(), Refusal> {
        if self.state.cursor.callers.len() >= limits::CALL_DEPTH {
            return Err(Refusal::TooManyCalls);
        }
        let node = self.program.node(node).ok_or_else(|| Refusal::UnknownNode(node.into()))?;
        let mut held = self.state.cursor.clone();
        self.enter(node);
        match held.status {
            Status::Ended => return Ok(()),
            Status::Line(_) if !held.repeats => held.pass(),
            Status::Ready
            | Status::Line(_)
            | Status::Unfinished
            | Status::Options(_)
            | Status::Links
            | Status::Input(..) => {
                held.frame.at = self.program.start_of_menu(held.frame.at);
            }
        }
        held.callers.push(held.frame);
        self.state.cursor.callers = held.callers;
        self.state.cursor.threads = held.threads;
        Ok(())
    }

    /// Ends the current script.
    pub fn stop(&mut self) {
        self.state.cursor = Cursor::default();
    }

    /// Makes another script the current one. Each has its own place, and all share variables, items and marks.
    /// One that was never [`start`](Self::start)ed is at its end.
    pub fn switch_to(&mut self, script: ScriptId) {
        let state = &mut self.state;
        if script != state.script {
            let others = Arc::make_mut(state.others.get_or_insert_default());
            let left = std::mem::replace(&mut state.cursor, others.remove(&script).unwrap_or_default());
            let left_script = std::mem::replace(&mut state.script, script);
            if !matches!(left.status, Status::Ended) {
                others.insert(left_script, left);
            }
            self.work.end_silence();
        }
    }

    /// The current script.
    pub fn script(&self) -> ScriptId {
        self.state.script
    }

    fn enter(&mut self, node: NodeId) {
        self.state.cursor = Cursor::at(self.machine(&mut ()).enter(node));
        self.work.end_silence();
    }
}

impl<H: Host + ?Sized> Machine<'_, H> {
    /// Runs each node to its end, showing nothing and adding its commands to `commands`.
    fn run_nodes(
        &mut self,
        nodes: &[NodeId],
        commands: &mut VecDeque<(CommandId, Vec<Value>)>,
    ) -> Result<(), Fault> {
        for &node in nodes {
            self.state.cursor = Cursor::at(self.enter(node));
            loop {
                if let Some(command) = self.run_ops::<false>()? {
                    commands.push_back((command, self.work.values.clone()));
                } else if matches!(self.state.cursor.status, Status::Ended) {
                    break;
                } else if !self.state.cursor.leave_line() {
                    return Err(Fault::MenuInInit);
                }
            }
        }
        Ok(())
    }
}
