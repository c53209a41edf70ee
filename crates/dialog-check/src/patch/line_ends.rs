//! Finds the fragments that can end a line. A player can save only at those.
//!
//! In `You see <<include "Cat">> here.`, neither `You see` nor the last line of `Cat` is ever on screen without
//! ` here.`. This follows every path on from each fragment, whatever the conditions, by the rules that the runner
//! joins lines by. Where it cannot tell, it takes the line to end.

use dialog_core::{
    Program,
    program::{Instr, Op, OpId, SpeakerId},
    story::{Glue, Way},
};
use foldhash::HashSet;

/// How many steps are followed from one fragment, over all its paths.
const MOST_STEPS: usize = 2_000;
/// A line's includes are forgotten when they are deeper than this, or when this many lines have been followed for
/// each op of the story.
const MOST_DEPTH: usize = 8;
const MOST_LINES_PER_OP: usize = 4;

/// A line up to some fragment.
#[derive(Clone, PartialEq, Eq, Hash)]
struct HeldLine {
    last: OpId,
    speaker: Option<SpeakerId>,
    /// Where the innermost includes around it return to. Beyond those, any includer is possible.
    returns: Vec<OpId>,
}

/// How far a path from a fragment has come.
#[derive(Clone)]
struct Path {
    at: OpId,
    /// Where the includes that it has entered return to.
    returns: Vec<OpId>,
    glue: Option<Glue>,
}

/// By op: whether it is a line, or a fragment that can be the last of one.
pub(super) fn line_ends(program: &Program) -> Vec<bool> {
    if !program.ops().iter().any(|op| matches!(op, Op::Glue(_))) {
        return program.ops().iter().map(|op| op.is_line()).collect();
    }
    let mut finder = Finder::new(program);
    let mut can_end = vec![false; program.ops().len()];
    let mut followed = HashSet::default();
    while let Some(mut line) = finder.lines.pop() {
        if line.returns.len() > MOST_DEPTH || followed.len() > MOST_LINES_PER_OP * program.ops().len() {
            line.returns.clear();
        }
        if followed.insert(line.clone()) {
            can_end[line.last.index()] |= finder.follow(&line);
        }
    }
    can_end
}

struct Finder<'p> {
    program: &'p Program,
    /// By node: the ops that include it.
    includes: Vec<Vec<OpId>>,
    /// By node: whether it is entered in some other way.
    runs_by_itself: Vec<bool>,
    /// Those that have yet to be followed.
    lines: Vec<HeldLine>,
}

impl<'p> Finder<'p> {
    fn new(program: &'p Program) -> Self {
        let mut includes = vec![Vec::new(); program.nodes().len()];
        let mut runs_by_itself: Vec<_> = program.nodes().map(|node| program.start() == Some(node)).collect();
        let mut lines = Vec::new();
        for at in program.op_ids() {
            let op = program.op(at);
            if let Some(way) = op.way() {
                for node in program.targets(at) {
                    if way == Way::Include {
                        includes[node.index()].push(at);
                    } else {
                        runs_by_itself[node.index()] = true;
                    }
                }
            } else if op.is_line() {
                lines.push(HeldLine { last: at, speaker: op.operands().speaker, returns: Vec::new() });
            }
        }
        Self { program, includes, runs_by_itself, lines }
    }

    /// Notes the narration that this line can give its speaker to, and says whether it can end as it is.
    fn follow(&mut self, line: &HeldLine) -> bool {
        let mut can_end = false;
        let mut pending = vec![Path { at: line.last.next(), returns: line.returns.clone(), glue: None }];
        let mut seen = HashSet::default();
        while let Some(path) = pending.pop() {
            if seen.len() == MOST_STEPS {
                return true;
            }
            if seen.insert((path.at, path.returns.clone(), path.glue.map(|glue| glue.resumes))) {
                // The runner cannot look past one of the game's functions, and goes by the glue so far.
                let asks_host = self.program.instrs(path.at).any(|it| matches!(it, Instr::Host { .. }));
                can_end |= asks_host && path.glue.is_none();
                can_end |= self.step(line, path, &mut pending);
            }
        }
        can_end
    }

    /// Adds the paths that go on from this one, and says whether the line can end here.
    fn step(&mut self, line: &HeldLine, mut path: Path, pending: &mut Vec<Path>) -> bool {
        let program = self.program;
        let op = program.op(path.at);
        match op {
            Op::Narrate { .. } | Op::Say { .. } => {
                let speaker = op.operands().speaker;
                let Some(glue) = path.glue else { return true };
                if !glue.joins(line.speaker, program.op(line.last).operands().speaker, speaker) {
                    return true;
                }
                // Each fragment is followed with its own speaker anyway.
                if line.speaker.is_some() && speaker.is_none() {
                    self.lines.push(HeldLine {
                        last: path.at,
                        speaker: line.speaker,
                        returns: path.returns.clone(),
                    });
                }
                if !program.may_be_empty(path.at) {
                    return false;
                }
            }
            Op::Glue(more) => path.glue.get_or_insert_default().resumes |= more.resumes,
            Op::Unglue => path.glue = None,
            Op::Break if path.glue.is_none() => return true,
            Op::Command { command, .. } if program.signature(command).waits() => return true,
            Op::Gather | Op::Offer { .. } | Op::Menu { .. } | Op::Input { .. } | Op::End => return true,
            Op::Goto { .. } | Op::Call { .. } | Op::Enter { .. } | Op::Rejoin => return true,
            Op::Joint(_)
            | Op::Divert { .. }
            | Op::DivertTo { .. }
            | Op::Land { .. }
            | Op::Stop(_)
            | Op::EndTunnel => {
                return true;
            }
            Op::Include { node } => {
                path.returns.push(path.at.next());
                pending.push(Path { at: program.entry(node), ..path });
                return false;
            }
            Op::Return | Op::Leave => return self.leave_node(path, pending),
            // Its body waits for the end of the node.
            Op::Link { after, .. } => {
                pending.push(Path { at: after, ..path });
                return false;
            }
            Op::Break
            | Op::Command { .. }
            | Op::Set { .. }
            | Op::Quote { .. }
            | Op::Visit { .. }
            | Op::Unless { .. }
            | Op::Jump { .. }
            | Op::Once { .. }
            | Op::Vary { .. }
            | Op::Items { .. } => {}
        }
        pending.extend(program.successors(path.at).map(|at| Path { at, ..path.clone() }));
        false
    }

    fn leave_node(&self, mut path: Path, pending: &mut Vec<Path>) -> bool {
        if let Some(at) = path.returns.pop() {
            pending.push(Path { at, ..path });
            return false;
        }
        // The path began in this node, which any of these may have included.
        let node = self.program.node_of(path.at).index();
        pending.extend(self.includes[node].iter().map(|include| Path { at: include.next(), ..path.clone() }));
        self.runs_by_itself[node] || self.includes[node].is_empty()
    }
}
