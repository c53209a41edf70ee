//! Looks ahead in the program, without running it, for what a host may want to load early.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::Runner;
use crate::{
    program::{Instr, Op, OpId, Program},
    value::Value,
    vocabulary::Signature,
};

/// How many ops are looked at, nearest first.
const HORIZON: usize = 200;

/// Something that may soon reach the host.
#[derive(Clone, Debug, PartialEq)]
pub enum Upcoming<'a> {
    /// A command whose arguments are all written out.
    Command {
        /// How it is declared.
        signature: &'a Signature,
        /// Its arguments.
        values: Vec<Value>,
    },
    /// A line that gives its speaker a look.
    Look {
        /// The speaker's id.
        speaker: &'a str,
        /// The look.
        look: &'a str,
    },
}

impl Runner {
    /// The commands and looks shortly ahead on every branch, nearest first.
    pub fn upcoming(&self) -> Vec<Upcoming<'_>> {
        let program = &*self.program;
        let mut queue: VecDeque<_> = self.state.frames().map(|frame| frame.at).collect();
        for offer in self.offers().iter().chain(&self.state.cursor.frame.links) {
            queue.extend(program.op(offer.op).operands().choice.map(|choice| program.choice(choice).body));
        }
        let mut seen = HashSet::default();
        let mut found = Vec::new();
        while let Some(at) = queue.pop_front().filter(|_| seen.len() < HORIZON) {
            if seen.insert(at) {
                queue.extend(program.successors(at).take(HORIZON));
                found.extend(look(program, at).or_else(|| command(program, at)));
            }
        }
        found
    }
}

fn look(program: &Program, at: OpId) -> Option<Upcoming<'_>> {
    let Op::Say { speaker, text } = program.op(at) else { return None };
    if program.tables.speakers[speaker.index()].is_computed {
        return None;
    }
    Some(Upcoming::Look { speaker: program.speaker_id(speaker), look: program.look(text)? })
}

fn command(program: &Program, at: OpId) -> Option<Upcoming<'_>> {
    let Op::Command { command, args } = program.op(at) else { return None };
    let mut values = Vec::new();
    for &instr in program.code(args) {
        let Instr::Text(word) = instr else { return None };
        values.push(program.name(word).into());
    }
    Some(Upcoming::Command { signature: program.signature(command), values })
}
