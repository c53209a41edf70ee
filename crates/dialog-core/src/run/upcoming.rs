//! Looks ahead in the program, without running it, for what a host may want to load early.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::Runner;
use crate::program::{Instr, Op};

/// How many ops are looked at, nearest first.
const HORIZON: usize = 200;

/// Something that may soon reach the host.
#[derive(Clone, Debug, PartialEq)]
pub enum Upcoming<'a> {
    /// A command whose arguments are all written out.
    Command {
        /// Its name.
        name: &'a str,
        /// Its arguments.
        args: Vec<&'a str>,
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
        let (program, tables) = (&*self.program, &self.program.tables);
        let body = |op| match program.op(op) {
            Op::Offer { choice } | Op::Link { choice, .. } => Some(program.choice(choice).body),
            _ => None,
        };
        let mut queue: VecDeque<_> = self.state.frames().map(|frame| frame.at).collect();
        queue.extend(
            self.offers().iter().chain(&self.state.cursor.frame.links).filter_map(|offer| body(offer.op)),
        );
        let (mut seen, mut found) = (HashSet::default(), Vec::new());
        while let Some(at) = queue.pop_front().filter(|_| seen.len() < HORIZON) {
            if !seen.insert(at) {
                continue;
            }
            queue.extend(program.successors(at).take(HORIZON));
            match program.op(at) {
                Op::Say { speaker, text } if tables.details(text).look.len > 0 => {
                    let speaker = tables.str(tables.speakers[speaker.index()].id);
                    found.push(Upcoming::Look { speaker, look: tables.str(tables.details(text).look) });
                }
                Op::Command { name, args } => {
                    let word = |instr: &Instr| {
                        if let Instr::Text(word) = *instr { Some(program.name(word)) } else { None }
                    };
                    let args: Option<_> = program.code(args).iter().map(word).collect();
                    found.extend(args.map(|args| Upcoming::Command { name: program.name(name), args }));
                }
                _ => {}
            }
        }
        found
    }
}
