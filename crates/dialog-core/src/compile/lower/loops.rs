//! Makes every loop one that counts.
//!
//! ```text
//! for _name range $names        start:      hidden list = the values of $names;  hidden round = 0
//!     …                         condition:  round lt list.length
//!                               body:       _name = list[round];  …
//!                               step:       round += 1
//! ```

use ecow::{EcoString, eco_format};

use super::{
    Lowerer,
    build::{add_one, length, only_if, read, set},
};
use crate::{
    program::builtins::{LOOP_KEYS, LOOP_VALUES},
    story::{Expr, Loop, Operator, Rounds, Statement, StatementKind, Variable},
};

/// A loop around the statement in hand.
pub(super) struct OpenLoop {
    /// What its hidden locals are named after.
    name: EcoString,
    /// The variables that say which round it is.
    pub own: Vec<Variable>,
    /// Each local that its body sets.
    pub changed: Vec<Variable>,
}

impl Lowerer<'_> {
    pub(super) fn rounds(&mut self, written: Loop, out: &mut Vec<Statement>) {
        let open = self.open_loop(&written);
        let mut start = Vec::new();
        let mut body = Vec::new();
        let (condition, step) = match written.rounds {
            Rounds::Each { key, value, mut of } => {
                self.flexible.extend(open.own.iter().cloned());
                self.hoist(&mut of, &mut start);
                self.park(&mut of, &mut start);
                let hidden = |what: &str| Variable::hidden(format_args!("{what} of {}", open.name), of.span);
                let round = hidden("round");
                let values = hidden("values");
                let keys = hidden("keys");
                self.emit(set(&values, of.clone().method(LOOP_VALUES, Vec::new())), &mut start);
                // A save needs these even if the loop has no use for them, since an edit may give it one.
                self.emit(set(&keys, of.method(LOOP_KEYS, Vec::new())), &mut start);
                if let Some(key) = key {
                    self.emit(set(&key, read(&keys).member(read(&round))), &mut body);
                }
                if let Some(value) = value {
                    self.emit(set(&value, read(&values).member(read(&round))), &mut body);
                }
                self.emit(set(&round, Expr::literal(0)), &mut start);
                (Some(read(&round).then(Operator::Less, length(&values))), vec![add_one(&round)])
            }
            Rounds::While { start: written_start, mut condition, step } => {
                start = self.block(written_start);
                // The effects of a condition happen in each round, so it is tested in the body.
                if let Some(mut condition) = condition.take_if(|condition| self.has_effect(condition)) {
                    self.hoist(&mut condition, &mut body);
                    self.emit(only_if(!condition, vec![StatementKind::LeaveLoop.into()]), &mut body);
                }
                (condition, self.block(step))
            }
        };
        self.loops.push(open);
        body.extend(self.block(written.body));
        self.loops.pop();
        let rounds = Rounds::While { start, condition, step };
        self.emit(StatementKind::Loop(Box::new(Loop { rounds, body })).into(), out);
    }

    fn open_loop(&self, written: &Loop) -> OpenLoop {
        let own: Vec<_> = match &written.rounds {
            Rounds::Each { key, value, .. } => value.iter().chain(key).cloned().collect(),
            Rounds::While { start, step, .. } => {
                let counting = if step.is_empty() { start } else { step };
                counting.iter().flat_map(Statement::changed_variables).cloned().collect()
            }
        };
        let mut name = own.first().map_or_else(EcoString::new, |first| eco_format!("{first}"));
        while self.loops.iter().any(|outer| outer.name == name) {
            name.push('\'');
        }
        let mut changed = Vec::new();
        for statement in &written.body {
            statement
                .walk(&mut |inner| changed.extend(inner.changed_variables().filter(|it| it.local).cloned()));
        }
        OpenLoop { name, own, changed }
    }
}
