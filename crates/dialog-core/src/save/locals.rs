//! Carries a frame's temporary variables over edits.

use ecow::EcoString;

use super::{
    convert,
    fitter::Fitter,
    loops::{start_of_loop, starts_of_loops},
};
use crate::{
    program::{Code, Instr, NodeId, Op, OpId, Program, Scope, VariableId},
    run::{Runner, state::Frame},
    story::role_in_loop,
    value::Value,
};

/// The node, name and value of a local.
pub(super) type SavedLocal = (EcoString, EcoString, Value);

pub(super) fn save(program: &Program, locals: &[(VariableId, Value)]) -> Vec<SavedLocal> {
    let mut saved = Vec::new();
    for (id, value) in locals {
        let variable = program.variable_info(*id);
        if let Scope::Local(node) = variable.scope {
            saved.push((program.node_name(node).into(), variable.name.into(), value.clone()));
        }
    }
    saved
}

/// Gives a frame the saved locals that it still has by name, and returns the values of the others. They were saved
/// in the node `old`, which has become `root`, except those of lent links, which keep their own nodes.
pub(super) fn restore<'a>(
    frame: &mut Frame,
    saved: &'a [SavedLocal],
    (old, root): (&str, NodeId),
    fitter: &dyn Fitter,
    program: &Program,
) -> Vec<&'a SavedLocal> {
    let mut lost = Vec::new();
    for local @ (owner, name, value) in saved {
        let owners = if owner == old {
            [Some(program.node_of(frame.at)), Some(root)]
        } else {
            [fitter.node(owner), None]
        };
        match owners.into_iter().flatten().find_map(|node| program.variable_in(Some(node), name)) {
            Some(id) => {
                if let Some(value) =
                    convert(fitter.renamed_value(value).as_ref().unwrap_or(value), program, id)
                {
                    frame.set_local(id, value);
                }
            }
            None => lost.push(local),
        }
    }
    lost
}

/// Gives values to the locals that are now set above a frame's op, and that the save did not have. If they match
/// the `lost` ones, they are those renamed. Otherwise their assignments run, which touch nothing else. Returns
/// whether a value that is needed below may be wrong.
pub(super) fn set_new(
    frame: &mut Frame,
    lost: &[&SavedLocal],
    fitter: &dyn Fitter,
    scratch: &mut Runner,
) -> bool {
    let program = &*scratch.program.clone();
    let node = program.node_of(frame.at);
    let (lost_rounds, lost): (Vec<&SavedLocal>, Vec<&SavedLocal>) =
        lost.iter().copied().partition(|(_, name, _)| role_in_loop(name).is_some());
    let lost: Vec<_> = lost.into_iter().map(|(_, _, value)| value).collect();
    let mut is_guessed = set_rounds(frame, lost_rounds, scratch);

    let mut assignments = Vec::new();
    for op in program.node_ops(node).take_while(|&op| op < frame.at) {
        if let Op::Set { variable, value } = program.op(op)
            && matches!(program.variable_info(variable).scope, Scope::Local(_))
            && frame.local(variable).is_none()
            && fitter.is_new(op)
            && !(is_result(program, value) && program.variable_info(variable).is_hidden())
            && is_read_from(program, variable, frame.at)
        {
            assignments.push((op, variable, value));
        }
    }
    let mut variables: Vec<_> = assignments.iter().map(|&(_, variable, _)| variable).collect();
    variables.sort_unstable();
    variables.dedup();
    let fits = |(&id, value): (&VariableId, &&Value)| program.variable_info(id).kind.accepts(value);
    if variables.len() == lost.len() && variables.iter().zip(&lost).all(fits) {
        for (&id, value) in variables.iter().zip(lost) {
            frame.set_local(id, value.clone());
        }
        return is_guessed || variables.len() > 1;
    }

    for (op, variable, value) in assignments {
        if may_be_skipped(program, op, frame.at) {
            is_guessed = true;
            continue;
        }
        // What it reads may have changed since play passed it.
        is_guessed |= !program.code(value).iter().all(|&instr| is_constant(instr));
        // A loop that has begun to count starts again.
        is_guessed |=
            start_of_loop(program, frame.at).is_some_and(|start| is_set_from(program, variable, start));
        assign(frame, variable, value, scratch);
    }
    is_guessed
}

fn assign(frame: &mut Frame, variable: VariableId, value: Code, scratch: &mut Runner) {
    scratch.state.cursor.frame = frame.clone();
    if let Ok(value) = scratch.machine(&mut ()).value(value) {
        frame.set_local(variable, value);
    }
}

/// Gives each loop around a frame's op the hidden locals that it lacks. They are named after its variable, so they
/// are among the `lost` if that was renamed. A new loop is in its first round. Returns whether there was one.
fn set_rounds(frame: &mut Frame, mut lost: Vec<&SavedLocal>, scratch: &mut Runner) -> bool {
    let program = &*scratch.program.clone();
    let mut has_new_loop = false;
    for start in starts_of_loops(program, frame.at) {
        // What prepares a loop stands right above it, and has its place in the script.
        let last = OpId(start.0.saturating_sub(1)).max(program.entry(program.node_of(start)));
        for op in (first_of_statement(program, last).0..start.0).map(OpId) {
            let Op::Set { variable, value } = program.op(op) else { continue };
            let name = program.variable_info(variable).name;
            if !program.variable_info(variable).is_hidden() || frame.local(variable).is_some() {
                continue;
            }
            let role = role_in_loop(name);
            match lost.iter().position(|(_, old, _)| role.is_some() && role_in_loop(old) == role) {
                Some(position) => frame.set_local(variable, lost.remove(position).2.clone()),
                None => {
                    has_new_loop |= role.is_some();
                    assign(frame, variable, value, scratch);
                }
            }
        }
    }
    has_new_loop
}

/// Works out what a caller now passes to its widget, for the parameters that the widget did not have.
pub(super) fn pass_arguments(caller: &Frame, scratch: &mut Runner) {
    let program = &*scratch.program.clone();
    scratch.state.cursor.frame = caller.clone();
    for op in (first_of_statement(program, caller.at).0..caller.at.0).map(OpId) {
        if let Op::Set { variable, value } = program.op(op)
            && program.variable_info(variable).is_hidden()
            && let Ok(value) = scratch.machine(&mut ()).value(value)
        {
            scratch.machine(&mut ()).write(variable, value);
        }
    }
}

/// Whether code only receives what a call has given, or has been given.
fn is_result(program: &Program, code: Code) -> bool {
    matches!(program.code(code), [Instr::Received(_)])
}

/// Where to run a statement from, whose own op is the frame's. If an edit has given it a value that is worked out
/// by the ops before that one, as a widget's result is, it is from the first of those.
pub(super) fn start_of_statement(program: &Program, frame: &Frame) -> OpId {
    let is_unset = |id: VariableId| {
        let variable = program.variable_info(id);
        variable.is_hidden() && matches!(variable.scope, Scope::Local(_)) && frame.local(id).is_none()
    };
    if !program.instrs(frame.at).any(|instr| instr.operands().variable.is_some_and(is_unset)) {
        return frame.at;
    }
    first_of_statement(program, frame.at)
}

/// The first of the ops that work out the values of the statement that an op belongs to.
fn first_of_statement(program: &Program, at: OpId) -> OpId {
    let offset = |op: OpId| program.tables.offsets[op.index()];
    let above = program.node_ops(program.node_of(at)).rev().skip_while(|&op| op >= at);
    let own = above.take_while(|&op| offset(op) == offset(at) && program.op(op).can_build_menu());
    own.last().unwrap_or(at)
}

fn is_set_from(program: &Program, variable: VariableId, at: OpId) -> bool {
    program.ops_from(at).any(|op| matches!(program.op(op), Op::Set { variable: set, .. } if set == variable))
}

/// Whether a variable is read at or below an op, in its node.
fn is_read_from(program: &Program, variable: VariableId, at: OpId) -> bool {
    let first = start_of_loop(program, at).unwrap_or(program.start_of_menu(at));
    program
        .ops_from(first)
        .any(|op| program.instrs(op).any(|instr| instr.operands().variable == Some(variable)))
}

/// Whether play can come to `at` without running an op above it.
fn may_be_skipped(program: &Program, op: OpId, at: OpId) -> bool {
    let mut above = program.node_ops(program.node_of(op)).take_while(|&earlier| earlier < op);
    above.any(|earlier| program.successors(earlier).any(|next| op < next && next <= at))
}

fn is_constant(instr: Instr) -> bool {
    match instr {
        Instr::Variable(_)
        | Instr::Received(_)
        | Instr::Changed { .. }
        | Instr::Visited(_)
        | Instr::VisitedOnScreen(_)
        | Instr::Host { .. } => false,
        Instr::Builtin { function, .. } => function.is_pure(),
        Instr::Bool(_)
        | Instr::Number(_)
        | Instr::Text(_)
        | Instr::Phrase(_)
        | Instr::Blank(_)
        | Instr::NodeName(_)
        | Instr::Passage
        | Instr::Previous
        | Instr::Not
        | Instr::Truth
        | Instr::Negate
        | Instr::Binary { .. }
        | Instr::ShortCircuit { .. }
        | Instr::Then { .. }
        | Instr::Else { .. }
        | Instr::Chosen { .. }
        | Instr::Expect(_)
        | Instr::List { .. }
        | Instr::Record { .. }
        | Instr::Member { .. }
        | Instr::Done => true,
    }
}
