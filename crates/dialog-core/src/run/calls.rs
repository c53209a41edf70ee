//! Lets the game enter a node with arguments, and ask for the value of a script's function or of one instruction.

use std::collections::VecDeque;

use super::{
    Event, Fault, Refusal, RunError, Runner, check_value,
    step::{Machine, Work},
};
use crate::{
    program::{Instr, NodeId},
    story::Node,
    value::Value,
};

/// What a script's function came to.
#[derive(Clone, Debug, PartialEq)]
pub struct Evaluation {
    /// The value that it left with, if any.
    pub value: Option<Value>,
    /// The lines that it showed, in the runner's language.
    pub lines: Vec<String>,
}

/// Why a script's function gave no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError {
    /// It does not exist, or takes other arguments. Nothing has run.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// It failed as it ran.
    #[error(transparent)]
    Failed(#[from] RunError),
    /// It came to a menu or a prompt.
    #[error("the function asks the player something, so it cannot be called for a value")]
    Asks,
}

impl Runner {
    /// As [`start`](Self::start), for a node that has parameters.
    pub fn start_with(&mut self, node: &str, args: &[Value]) -> Result<(), Refusal> {
        let id = self.program.node(node).ok_or_else(|| Refusal::UnknownNode(node.into()))?;
        self.pass_arguments(id, args)?;
        self.start(node)
    }

    /// Runs an ink function or a widget to its end, and leaves the current script where it was. What it does to
    /// variables lasts, and its commands come with the next steps.
    pub fn evaluate(&mut self, function: &str, args: &[Value]) -> Result<Evaluation, CallError> {
        let widget = Node::widget_name(function);
        let name = if self.program.node(&widget).is_some() { &*widget } else { function };
        let cursor = std::mem::take(&mut self.state.cursor);
        if let Err(refusal) = self.start_with(name, args) {
            self.state.cursor = cursor;
            return Err(refusal.into());
        }
        let mut commands = std::mem::take(&mut self.opening);
        let lines = self.lines_to_end(&mut commands);
        self.opening = commands;
        self.state.cursor = cursor;

        let result = self.program.variable(&Node::result_name(name));
        let value = result.and_then(|id| self.state.store.variables.get_mut(id.index()).take());
        Ok(Evaluation { value, lines: lines? })
    }

    /// What an instruction of this program would make of these operands now, for tools that reason about a story. It
    /// changes nothing, and calls none of the game's functions.
    pub fn compute(&self, instr: Instr, operands: Vec<Value>) -> Result<Value, Fault> {
        let mut work = Work::default();
        work.stack = operands;
        let mut copy = Machine {
            program: &self.program,
            state: &mut self.state.clone(),
            persistent: &mut self.persistent.clone(),
            held: None,
            work: &mut work,
            functions: &self.functions,
            is_looking_ahead: true,
            host: &mut (),
        };
        copy.run_instrs(&[instr])?;
        Ok(copy.pop())
    }

    fn lines_to_end(
        &mut self,
        commands: &mut VecDeque<(crate::program::CommandId, Vec<Value>)>,
    ) -> Result<Vec<String>, CallError> {
        let mut lines = Vec::new();
        loop {
            if let Some(command) = self.advance::<false>(&mut ())? {
                commands.push_back((command, self.work.values.clone()));
                continue;
            }
            match self.waiting_event() {
                Event::Line(line) => lines.push(line.text().into_owned()),
                Event::Menu(_) | Event::Input(_) => return Err(CallError::Asks),
                Event::Command(_) | Event::End => return Ok(lines),
            }
            // Nobody answers these lines, so a loop around one would never end.
            if lines.len() > crate::limits::COLLECTION_SIZE {
                return Err(self.error(Fault::CollectionTooLarge).into());
            }
        }
    }

    fn pass_arguments(&mut self, node: NodeId, args: &[Value]) -> Result<(), Refusal> {
        let program = self.program.clone();
        let carriers: Vec<_> = program.argument_carriers(node).collect();
        if carriers.len() != args.len() {
            return Err(Refusal::Arguments(program.node_name(node).into(), carriers.len()));
        }
        for (&carrier, arg) in carriers.iter().zip(args) {
            check_value(arg)?;
            let kind = program.variable_info(carrier).kind;
            if !kind.accepts(arg) {
                return Err(Refusal::WrongArgument(program.node_name(node).into(), kind));
            }
        }
        for (carrier, arg) in carriers.into_iter().zip(args) {
            self.machine(&mut ()).write(carrier, arg.clone());
        }
        Ok(())
    }
}
