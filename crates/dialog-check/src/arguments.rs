//! Reads the arguments of a compiled command, as far as that can be done without playing.

use dialog_core::{
    Program,
    program::{Code, Instr},
};

/// Each argument's word if it is written out, in the form that `Signature::bind` takes.
pub(crate) fn written_words(program: &Program, args: Code) -> Vec<Option<&str>> {
    follow_words(program, args, |_, _| {})
}

/// Calls `visit` on each instruction with the words that it takes, and returns those that the code leaves. A value
/// that is not written out has none.
pub(crate) fn follow_words<'p>(
    program: &'p Program,
    code: Code,
    mut visit: impl FnMut(Instr, &[Option<&'p str>]),
) -> Vec<Option<&'p str>> {
    let mut stack = Vec::new();
    for &instr in program.code(code) {
        let operands = instr.operands();
        let first_taken = stack.len().saturating_sub(operands.takes as usize);
        visit(instr, &stack[first_taken..]);
        stack.truncate(first_taken);
        for _ in 0..operands.gives {
            stack.push(word(program, instr));
        }
    }
    stack
}

/// The text that an instruction writes out, if it does.
pub(crate) fn word(program: &Program, instr: Instr) -> Option<&str> {
    if let Instr::Text(word) = instr { Some(program.name(word)) } else { None }
}
