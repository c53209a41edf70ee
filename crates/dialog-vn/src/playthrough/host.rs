//! What a game adds to its story: functions, commands, variables, and the upkeep of old saves.

use dialog_core::{Command, Host, Refusal, Runner, Save, Value};

use super::Playthrough;
use crate::{guarded::Guarded, phase::Phase};

impl Playthrough {
    /// The runner inside, from which to read variables, items, visits and the glossary.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Changes a variable of the game being played. [`Start`](crate::Start) gives first values to a new one.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Refusal> {
        self.profile.note_progress();
        self.runner.set_variable(name, value)
    }

    /// Provides a function that the game declares. An `Err` is a run-time error of the script.
    pub fn define(
        &mut self,
        name: &str,
        function: impl Fn(&[Value]) -> Result<Value, String> + Send + Sync + 'static,
    ) {
        self.runner.define(name, function);
    }

    /// Provides functions and random rolls from something that has a state of its own.
    pub fn set_host(&mut self, host: impl Host + Send + 'static) {
        self.hooks.host = Some(Guarded::new(Box::new(host)));
    }

    /// Has `hook` told of each command as the script runs it, the game's own and the stage's alike. After a load
    /// it is first told those that rebuild the stage.
    ///
    /// After one of the game's own that is declared with `(waits)`, the story stays in [`Phase::Command`] until
    /// [`finish_command`](Self::finish_command).
    pub fn on_command(&mut self, hook: impl FnMut(Command<'_>) + Send + 'static) {
        self.hooks.on_command = Some(Guarded::new(Box::new(hook)));
    }

    /// Says that the command which the story waits for is done, and goes on. Returns false outside
    /// [`Phase::Command`], as when the player has rolled back or loaded meanwhile.
    pub fn finish_command(&mut self) -> bool {
        if self.phase != Phase::Command {
            return false;
        }
        self.run();
        true
    }

    /// Has `hook` look at each save before it is loaded, to bring one from an earlier version of the game up to
    /// date. The stored file is not changed.
    pub fn on_load(&mut self, hook: impl FnMut(&mut Save) + Send + 'static) {
        self.hooks.on_load = Some(Guarded::new(Box::new(hook)));
    }
}
