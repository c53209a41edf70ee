//! What a game adds to its story: functions, commands, variables, and the upkeep of old saves.

use dialog_core::{Command, Host, Refusal, Runner, Save, Value};

use super::Playthrough;

type CommandHook = Box<dyn FnMut(Command<'_>)>;
type LoadHook = Box<dyn FnMut(&mut Save)>;

#[derive(Default)]
pub(super) struct Hooks {
    pub host: Option<Box<dyn Host>>,
    on_command: Option<CommandHook>,
    pub on_load: Option<LoadHook>,
}

impl Hooks {
    #[inline]
    pub(super) fn tell(&mut self, command: Command<'_>) {
        self.on_command.iter_mut().for_each(|hook| hook(command));
    }
}

impl Playthrough {
    /// The runner inside, from which to read variables, items and visits.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// Changes a variable of the game being played. [`Start`](crate::Start) gives first values to a new one.
    pub fn set_variable(&mut self, name: &str, value: impl Into<Value>) -> Result<(), Refusal> {
        self.unsaved.progress = true;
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
    pub fn set_host(&mut self, host: impl Host + 'static) {
        self.hooks.host = Some(Box::new(host));
    }

    /// Has `hook` told of each command as the script runs it, the game's own and the stage's alike. After a load
    /// it is first told those that rebuild the stage.
    pub fn on_command(&mut self, hook: impl FnMut(Command<'_>) + 'static) {
        self.hooks.on_command = Some(Box::new(hook));
    }

    /// Has `hook` look at each save before it is loaded, to bring one from an earlier version of the game up to
    /// date. The stored file is not changed.
    pub fn on_load(&mut self, hook: impl FnMut(&mut Save) + 'static) {
        self.hooks.on_load = Some(Box::new(hook));
    }
}
