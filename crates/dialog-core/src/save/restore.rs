//! Loads a save into a runner.

use std::sync::Arc;

use super::{Fit, FitError, Save, Stored, convert, fields, fit::Fitting, fitter::Fitter, version_1};
use crate::{
    names::NameKind,
    program::{Program, Scope, VariableId},
    run::{Change, Host, Runner, State, state::Status},
    value::Value,
};

impl Runner {
    /// Goes on from a save, which may be of an earlier draft of the story. The next step gives the saved line or
    /// menu again. Nothing before it runs again, and variables that are new get their `StoryInit` values. If the
    /// game's [`version`](crate::Declarations::version) has risen since, its `onload` passages run first.
    pub fn restore(&mut self, save: &Save) -> Result<Fit, FitError> {
        self.restore_with(save, &mut ())
    }

    /// As [`restore`](Self::restore), with a host for the `onload` passages.
    pub fn restore_with(&mut self, save: &Save, host: &mut (impl Host + ?Sized)) -> Result<Fit, FitError> {
        self.restore_and_set(save, &[], host)
    }

    /// As [`restore_with`](Self::restore_with), and sets variables after the `onload` passages. If there are any,
    /// the saved line or menu is worked out again with them.
    pub fn restore_and_set(
        &mut self,
        save: &Save,
        variables: &[(String, Value)],
        host: &mut (impl Host + ?Sized),
    ) -> Result<Fit, FitError> {
        if save.version > Save::VERSION {
            return Err(FitError::Newer);
        }
        let program = self.program.clone();
        let fitter: Box<dyn Fitter> = if save.version < 2 {
            Box::new(version_1::Fitting::new(save, &program))
        } else {
            Box::new(Fitting::of_save(save, &program))
        };
        let counts = fitter.counts();
        let mut fit = if counts.is_guessed { Fit::Moved } else { Fit::Exact };

        let mut loaded = self.with_values_of(save, &*fitter);
        loaded.state.store.visits = counts.visits;
        loaded.state.store.marks = counts.marks;
        let mut is_converted = false;
        if save.game_version < program.version() {
            let state = loaded.snapshot();
            let persistent = loaded.persistent.clone();
            loaded
                .convert_save(save.game_version, host)
                .map_err(|error| FitError::OnLoad(error.to_string()))?;
            is_converted = loaded.has_other_values_than(&state);
            loaded.persistent.changes_since(&persistent, |_, _| is_converted = true);
        }
        for (name, value) in variables {
            loaded.set_variable(name, value.clone())?;
            is_converted = true;
        }

        let mut state = State { store: loaded.state.store.clone(), script: save.current, ..State::default() };
        let persistent = loaded.persistent.clone();
        let is_unedited = save.memory.node_list == program.node_list();
        let commands = std::mem::take(&mut loaded.opening);
        for (id, script) in &save.scripts {
            let (cursor, script_fit) = script.restore(save, &*fitter, &mut loaded, is_converted)?;
            fit = fit.max(script_fit);
            if matches!(cursor.status, Status::Ended) {
                continue;
            }
            // Play is inside these nodes, whatever they were called when it entered them.
            for frame in cursor.callers.iter().chain([&cursor.frame]) {
                if is_unedited || (frame.included && program.tables.includes_share_visit) {
                    continue;
                }
                let visits = state.store.visits.get_mut(program.node_of(frame.at).index());
                *visits = (*visits).max(1);
            }
            if *id == save.current {
                state.cursor = cursor;
            } else {
                Arc::make_mut(state.others.get_or_insert_default()).insert(*id, cursor);
            }
        }
        self.set_state(&state);
        self.persistent = persistent;
        self.opening = commands;
        Ok(fit)
    }

    /// Carries the game over to another draft of its story, as a save and a load would. Snapshots and kept lines
    /// of the old program do not carry over.
    pub fn swap_program(&mut self, program: impl Into<Arc<Program>>) -> Result<Fit, FitError> {
        let mut swapped = self.clone();
        swapped.program = program.into();
        swapped.set_persistent_variables(&self.persistent_variables());
        swapped.set_language(self.language().clone());
        let fit = swapped.restore(&self.save())?;
        *self = swapped;
        Ok(fit)
    }

    /// A copy that runs no script, and has the variables, items and random generator of a save.
    fn with_values_of(&self, save: &Save, fitter: &dyn Fitter) -> Self {
        let program = &*self.program;
        let mut loaded = self.initialised(save.random);
        let has_new_fields = save.known_fields != program.tables.fields;
        for (id, mut value) in variables(save, fitter, program) {
            if has_new_fields {
                fields::add_new(&mut value, &loaded.value_of(id), &save.known_fields);
            }
            if program.variable_info(id).scope == Scope::Story {
                *loaded.state.store.variables.get_mut(id.index()) = Some(value);
            } else if self.is_as_first_set(id, save.random) {
                // It has become persistent. What the player has earned since then counts for more.
                *loaded.persistent.get_mut(id.index()) = Some(value);
            }
        }
        let store = &mut loaded.state.store;
        store.items = None;
        for (name, &count) in &save.items {
            // Two names may have become one: by a rename, or as two Unicode forms of it.
            let name = save.name_in(program, NameKind::Item, name);
            let held = store.count(name);
            store.set_count(name, held.saturating_add(count));
        }
        store.random = save.random;
        loaded
    }

    /// A copy that has run only `StoryInit`.
    fn initialised(&self, seed: u64) -> Self {
        let mut runner = self.clone();
        // If `StoryInit` fails, new variables stay blank. That is no reason to keep a player from a save.
        let _ = runner.initialise(seed, &mut ());
        runner.opening.clear();
        runner
    }

    /// Whether a persistent variable has no value yet, or the one that a first game starts with.
    fn is_as_first_set(&self, variable: VariableId, seed: u64) -> bool {
        let Some(Some(value)) = self.persistent.get(variable.index()) else { return true };
        let mut first_game = self.clone();
        first_game.persistent = Default::default();
        first_game.initialised(seed).value_of(variable) == *value
    }

    fn has_other_values_than(&self, earlier: &State) -> bool {
        let mut has_changed = false;
        self.state.changes_since(earlier, |change| {
            has_changed |= matches!(change, Change::Variable(_) | Change::Item(_));
        });
        has_changed
    }
}

/// The saved variables that the story still has. Those that were renamed come last, and so take their new name
/// from any variable that had it.
fn variables(save: &Save, fitter: &dyn Fitter, program: &Program) -> Vec<(VariableId, Value)> {
    let mut kept = Vec::with_capacity(save.variables.len());
    let mut renamed = Vec::new();
    for (name, value) in &save.variables {
        let new_name =
            fitter.renamed_flag_list(name).unwrap_or_else(|| save.name_in(program, NameKind::Variable, name));
        let Some(id) = program.variable(new_name) else { continue };
        let updated = fitter.renamed_value(value);
        let Some(value) = convert(updated.as_ref().unwrap_or(value), program, id) else { continue };
        if new_name == name {
            kept.push((id, value));
        } else {
            renamed.push((id, value));
        }
    }
    kept.append(&mut renamed);
    kept
}
