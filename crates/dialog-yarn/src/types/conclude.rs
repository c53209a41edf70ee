//! Settles the types that are still open once the whole story has been read, or says why it cannot.

use std::mem;

use super::{Checker, Guess, Kind, Types, Waiting};
use crate::{mistake::Mistake, syntax::Variable};

impl<'s> Checker<'s, '_> {
    pub(super) fn conclude(mut self) -> Types<'s> {
        self.add_what_is_known_outside();
        let mut waiting = mem::take(&mut self.waiting);
        // Only an argument can still settle a type.
        waiting.sort_by_key(|(it, _)| !matches!(it, Waiting::Argument { .. }));
        for (it, file) in waiting {
            self.file = file;
            self.judge(it);
        }

        let mut implicit = vec![Vec::new(); self.files.len()];
        for (variable, file) in mem::take(&mut self.in_order) {
            self.file = file;
            let guess = self.variables[variable.name()];
            match self.solver.kind(guess) {
                Some(_) if self.outside.variables.contains_key(variable.name()) => {}
                Some(kind) => implicit[file].push((variable, kind)),
                None if self.solver.is_excused(guess) => {}
                None => {
                    self.unknown_type(variable);
                    self.solver.excuse(guess);
                }
            }
        }
        let solver = &mut self.solver;
        Types {
            variables: self.variables.iter().map(|(&name, &guess)| (name, solver.kind(guess))).collect(),
            functions: self.functions.iter().map(|(&name, it)| (name, solver.kind(it.gives))).collect(),
            enums: self.enums,
            smart: self.smart,
            cases: self.cases,
            faults: self.faults,
            implicit,
        }
    }

    /// That fills in only what the scripts leave open. The compiler reports where the two disagree.
    fn add_what_is_known_outside(&mut self) {
        let variables = self
            .outside
            .variables
            .iter()
            .filter_map(|(name, &kind)| Some((name, *self.variables.get(name)?, kind)));
        let functions = self
            .outside
            .functions
            .iter()
            .filter_map(|(name, &kind)| Some((name, self.functions.get(name)?.gives, kind)));
        let mut known: Vec<_> = variables.chain(functions).collect();
        known.sort_by_key(|&(name, ..)| name);
        for (_, guess, kind) in known {
            match kind {
                Some(kind) => _ = self.solver.unite(guess, Guess::Known(kind)),
                None => self.solver.excuse(guess),
            }
        }
    }

    fn judge(&mut self, waiting: Waiting<'s>) {
        match waiting {
            Waiting::Argument { given, first, written } => {
                let given = self.as_raw(given);
                let first = self.as_raw(first);
                if let Err((given, first)) = self.solver.unite(given, first) {
                    let (given, first) = (self.describe(given), self.describe(first));
                    let message = format!("this is {given}, and an earlier call gives {first} in its place");
                    let help = "if the function takes either, list it under `[functions]` in dialog.toml";
                    self.error(Mistake::new(written, message, help));
                }
            }
            Waiting::Summand(guess, written) => {
                if let Some(kind @ (Kind::Bool | Kind::Enum(_))) = self.solver.kind(guess) {
                    let message =
                        format!("`+` needs numbers or strings, but this is {}", self.describe(kind));
                    self.error(Mistake::new(written, message, "convert it with `string(…)` or `number(…)`"));
                }
            }
            Waiting::Case(guess, case) => self.judge_case(guess, case),
        }
    }

    fn judge_case(&mut self, guess: Guess, case: &'s str) {
        let candidates = self.enums.with_case(case);
        let message = match self.solver.kind(guess) {
            Some(Kind::Enum(position)) if candidates.contains(&position) => {
                self.cases.insert(case.as_ptr(), position);
                return;
            }
            Some(wanted) => format!("this has to be {}, and `.{case}` is not", self.describe(wanted)),
            None => format!("several enums have a case `{case}`"),
        };
        let spellings: Vec<_> =
            candidates.iter().map(|&it| format!("`{}.{case}`", self.enums.all[it].name)).collect();
        self.error(Mistake::new(case, message, format!("it can be {}", spellings.join(" or "))));
        self.solver.excuse(guess);
    }

    fn unknown_type(&mut self, variable: Variable<'s>) {
        let others = self.variables.keys().copied().filter(|&name| name != variable.name());
        let help = match self.suggester.nearest(variable.name(), others) {
            Some(near) => format!("did you mean `${near}`?"),
            None => format!("give it a first value, as in `<<declare {} = 0>>`", variable.0),
        };
        let message =
            format!("nothing says whether `{}` is a number, a string, or true or false", variable.0);
        self.error(Mistake::new(variable.0, message, help));
    }
}
