//! The game's own code, which a playthrough calls.

use std::sync::LazyLock;

use dialog_core::{Command, Event, Fit, FitError, Host, RunError, Runner, Save, Value, Vocabulary};

use crate::{
    command::{StageCommand, stage_signature},
    guarded::Guarded,
};

type CommandHook = Box<dyn FnMut(Command<'_>) + Send>;
type LoadHook = Box<dyn FnMut(&mut Save) + Send>;

static STANDARD_COMMANDS: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::standard);

/// A [`Host`], with the runner's calls that take one. The runner is compiled anew for each type of host, and this way
/// a game that sets none has only the one copy.
pub(crate) trait Driver: Send {
    fn initialise(&mut self, runner: &mut Runner, seed: u64) -> Result<(), RunError>;
    fn next<'r>(&mut self, runner: &'r mut Runner) -> Result<Event<'r>, RunError>;
    fn restore(&mut self, runner: &mut Runner, save: &Save, set: &[(String, Value)])
    -> Result<Fit, FitError>;
}

impl<H: Host + Send> Driver for H {
    fn initialise(&mut self, runner: &mut Runner, seed: u64) -> Result<(), RunError> {
        runner.initialise(seed, self)
    }

    fn next<'r>(&mut self, runner: &'r mut Runner) -> Result<Event<'r>, RunError> {
        runner.next_with(self)
    }

    fn restore(
        &mut self,
        runner: &mut Runner,
        save: &Save,
        set: &[(String, Value)],
    ) -> Result<Fit, FitError> {
        runner.restore_and_set(save, set, self)
    }
}

#[derive(Default)]
pub(crate) struct Hooks {
    pub host: Option<Guarded<Box<dyn Driver>>>,
    pub on_command: Option<Guarded<CommandHook>>,
    pub on_load: Option<Guarded<LoadHook>>,
}

impl Hooks {
    #[inline]
    pub(crate) fn host(&mut self) -> Option<&mut (dyn Driver + 'static)> {
        Some(self.host.as_mut()?.get_mut().as_mut())
    }

    #[inline]
    pub(crate) fn tell(&mut self, command: Command<'_>) {
        if let Some(hook) = &mut self.on_command {
            hook.get_mut()(command);
        }
    }

    /// Tells of a command that no script has run, as though one had it written out.
    pub(crate) fn tell_stage_command(&mut self, command: &StageCommand) {
        let Some((name, args)) = command.words() else { return };
        let Some(signature) = stage_signature(name) else { return };
        let values: Vec<Value> = args.iter().cloned().map(Value::from).collect();
        self.tell(Command { name, args: &args, values: &values, signature });
    }

    /// Whether the game will say when a command is done. It cannot if it is told of none, and a game need not know
    /// that a standard command such as `move` takes time.
    pub(crate) fn will_finish(&self, command: Command<'_>) -> bool {
        command.waits() && self.on_command.is_some() && STANDARD_COMMANDS.get(command.name).is_none()
    }

    /// Lets the game bring a save up to date.
    pub(crate) fn convert(&mut self, save: &mut Save) {
        if let Some(hook) = &mut self.on_load {
            hook.get_mut()(save);
        }
    }
}
