//! Finds the names that saves hold inside values, and a patch no longer has: fields, and the passages that a
//! variable names.

use dialog_core::{
    Diagnostic, Program,
    names::NameKind,
    program::{Instr, Op, OpId, Scope},
};
use foldhash::HashSet;

use super::{findings::warning, holdings::new_name};
use crate::arguments::{follow_words, word};

pub(super) fn warnings(released: &Program, patched: &Program) -> Vec<Diagnostic> {
    let old_words = words(released);
    let new_words = words(patched);
    // A field that is only out of use does no harm.
    let has_new_fields =
        patched.op_ids().flat_map(|op| stored_fields(patched, op)).any(|field| !old_words.contains(field));
    let mut reported = HashSet::default();
    let mut found = Vec::new();
    for op in released.op_ids() {
        for field in stored_fields(released, op) {
            if has_new_fields && !new_words.contains(field) && reported.insert(field) {
                let message = format!("saves hold a field `{field}`, and the new version has no such field");
                let help = "if it was renamed, copy its value to the new field in a passage tagged `onload`";
                found.push(warning(released, op, "dropped-name", message, help.into()));
            }
        }
        for name in stored_passages(released, op) {
            let is_gone = patched.node(new_name(released, patched, NameKind::Node, name)).is_none();
            if is_gone && old_words.contains(name) && reported.insert(name) {
                let message = format!(
                    "saves may hold `{name}` as the name for this, and the new version has no such node"
                );
                let entry = format!("nodes = {{ {name:?} = \"new name\" }}");
                let help = format!("if it was renamed, say so under `[renamed]` in dialog.toml: `{entry}`");
                found.push(warning(released, op, "dropped-name", message, help));
            }
        }
    }
    found
}

/// Every text that the story's expressions write out. The names of fields are among them.
fn words(program: &Program) -> HashSet<&str> {
    program.op_ids().flat_map(|op| program.instrs(op)).filter_map(|instr| word(program, instr)).collect()
}

/// The fields of the records that an op writes out, and stores in a variable that lasts.
fn stored_fields(program: &Program, op: OpId) -> Vec<&str> {
    let mut fields = Vec::new();
    let Op::Set { variable, value } = program.op(op) else { return fields };
    if matches!(program.variable_info(variable).scope, Scope::Local(_)) {
        return fields;
    }
    follow_words(program, value, |instr, taken| {
        if let Instr::Record { .. } = instr {
            fields.extend(taken.iter().copied().step_by(2).flatten());
        }
    });
    fields
}

/// The passages that an op may enter by a name that it reads from a variable.
fn stored_passages(program: &Program, op: OpId) -> Vec<&str> {
    let reads_variable = || program.instrs(op).any(|instr| matches!(instr, Instr::Variable(_)));
    if !matches!(program.op(op), Op::Enter { .. }) || !reads_variable() {
        return Vec::new();
    }
    program.targets(op).map(|node| program.node_name(node)).collect()
}
