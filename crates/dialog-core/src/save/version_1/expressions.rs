//! Writes compiled expressions out as the text that version 1 hashed.

use crate::{
    program::{Builtin, Code, Function, Instr, Meaning, NodeId, Program, Scope, VariableId},
    story::Operator,
};

/// How tightly a value, a call or a negated number binds.
const TIGHTEST: u8 = u8::MAX;
/// How tightly `not` binds.
const NOT: u8 = 3;

/// An expression as text.
#[derive(Clone, Default)]
pub(super) struct Written {
    pub text: String,
    precedence: u8,
    /// If it is only a text in quotes, that text.
    pub word: Option<String>,
    /// If its last step is an operator: the text on its left, the operator and the text on its right.
    pub parts: Option<(String, &'static str, String)>,
}

/// The values that a piece of code in `node` leaves.
pub(super) fn write(program: &Program, node: NodeId, code: Code) -> Vec<Written> {
    let mut stack = Vec::<Written>::new();
    // For each `and` or `or` whose right side is being read, its operator.
    let mut open = Vec::new();
    for &instr in program.code(code) {
        let written = match instr {
            Instr::Bool(value) => tight(value.to_string()),
            Instr::Number(number) => tight(number.to_string()),
            Instr::Text(name) => {
                let text = program.name(name);
                Written { word: Some(text.into()), ..tight(quoted(text)) }
            }
            Instr::Phrase(name) => tight(format!("_({})", quoted(program.name(name)))),
            Instr::Variable(id) => tight(variable(program, id)),
            Instr::VisitedOnScreen(_) => tight("visited()".into()),
            Instr::Visited(other) if other == node => tight("visited()".into()),
            Instr::Visited(other) => tight(format!("visited({})", quoted(program.node_name(other)))),
            Instr::Not => {
                let inner = stack.pop().unwrap_or_default().inside(TIGHTEST - 1);
                Written { precedence: NOT, ..tight(format!("not {inner}")) }
            }
            Instr::Negate => tight(format!("-{}", stack.pop().unwrap_or_default().inside(TIGHTEST - 1))),
            Instr::ShortCircuit { when, .. } => {
                open.push(if when { Operator::Or } else { Operator::And });
                continue;
            }
            Instr::Truth => binary(&mut stack, open.pop().unwrap_or(Operator::And)),
            Instr::Binary { operator, .. } => binary(&mut stack, operator),
            Instr::Builtin { function, args, .. } => call(&mut stack, name_of(function), args),
            Instr::Host { name, args, .. } => call(&mut stack, program.name(name), args),
            // No story of that release had these, so no fingerprint in its saves can be of this code.
            Instr::Blank(_)
            | Instr::NodeName(_)
            | Instr::Passage
            | Instr::Previous
            | Instr::Received(_)
            | Instr::Then { .. }
            | Instr::Else { .. }
            | Instr::Chosen { .. }
            | Instr::Expect(_)
            | Instr::List { .. }
            | Instr::Record { .. }
            | Instr::Member { .. }
            | Instr::Changed { .. } => return vec![tight("?".into())],
            Instr::Done => break,
        };
        stack.push(written);
    }
    stack
}

fn name_of(function: Function) -> &'static str {
    let builtin = Builtin::functions().find(|builtin| builtin.meaning == Meaning::Computed(function));
    builtin.map_or("", |builtin| builtin.name)
}

pub(super) fn variable(program: &Program, id: VariableId) -> String {
    let variable = program.variable_info(id);
    let sigil = if matches!(variable.scope, Scope::Local(_)) { '_' } else { '$' };
    format!("{sigil}{}", variable.name)
}

impl Written {
    /// Its text as an operand, in brackets unless it binds more tightly than `precedence`.
    fn inside(&self, precedence: u8) -> String {
        if self.precedence <= precedence { format!("({})", self.text) } else { self.text.clone() }
    }
}

fn tight(text: String) -> Written {
    Written { text, precedence: TIGHTEST, word: None, parts: None }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n"))
}

fn call(stack: &mut Vec<Written>, name: &str, count: u32) -> Written {
    let args = stack.split_off(stack.len().saturating_sub(count as usize));
    let args: Vec<_> = args.into_iter().map(|arg| arg.text).collect();
    tight(format!("{name}({})", args.join(", ")))
}

fn binary(stack: &mut Vec<Written>, operator: Operator) -> Written {
    let (word, precedence) = match operator {
        Operator::Or => ("or", 1),
        Operator::And => ("and", 2),
        Operator::Equal => ("is", 3),
        Operator::NotEqual => ("isnot", 3),
        Operator::Less => ("lt", 4),
        Operator::LessOrEqual => ("lte", 4),
        Operator::Greater => ("gt", 4),
        Operator::GreaterOrEqual => ("gte", 4),
        Operator::Add => ("+", 5),
        Operator::Subtract => ("-", 5),
        Operator::Multiply => ("*", 6),
        Operator::Divide => ("/", 6),
        Operator::Remainder => ("%", 6),
    };
    let right = stack.pop().unwrap_or_default();
    let left = stack.pop().unwrap_or_default();
    // Operators of one rank were a chain with no brackets. A `not` shares its rank, but is no chain.
    let left_rank = if left.parts.is_some() { precedence - 1 } else { precedence };
    let text = format!("{} {word} {}", left.inside(left_rank), right.inside(precedence));
    Written { text, precedence, word: None, parts: Some((left.text, word, right.text)) }
}
