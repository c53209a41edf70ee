//! Plays events for any engine: the one runner, with the map's commands typed and self-switches kept.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use dialog_core::{
    Declarations, Diagnostics, Event, Fit, FitError, Host, Line, Menu, Prompt, Refusal, Runner, Save, Stored,
    Value, run::OwnedCommand,
};
use ecow::EcoString;
use serde::{Deserialize, Serialize};

use crate::{
    command::EventCommand,
    error::EventError,
    import::compile,
    lower::lower_commands,
    map::data::EventId,
    map_command::{MapCommand, Route, SELF_SWITCH, Teleport},
};

/// Plays event commands, dialog trees and scripts, one [`EventStep`] at a time. Make one from commands, or from
/// any [`Runner`]. In a `bevy_ecs` world it is the resource that holds switches, variables and items.
#[derive(Clone, Debug)]
#[cfg_attr(feature = "ecs", derive(bevy_ecs::resource::Resource))]
pub struct EventRunner {
    runner: Runner,
    switches: SelfSwitches,
    /// The events whose self-switches have changed since a world last looked.
    pub(crate) changed_events: BTreeSet<EventId>,
}

/// The next thing that an event asks of the game.
#[derive(Clone, Debug)]
pub enum EventStep<'a> {
    /// Show a line. The next step goes past it.
    Say(Line<'a>),
    /// Have the player [`choose`](EventRunner::choose). Until then, each step gives this menu.
    Ask(Menu<'a>),
    /// Have the player type an [`answer`](Runner::answer). Until then, each step gives this prompt.
    Input(Prompt<'a>),
    /// Let this much time pass before the next step.
    Wait(Duration),
    /// Walk a route before the next step.
    Move(Route),
    /// Put the player elsewhere.
    Teleport(Teleport),
    /// Carry out one of the game's own commands. If it is declared with `(waits)`, finish it before the next step.
    Host {
        /// Its name.
        name: EcoString,
        /// Its arguments.
        args: Vec<EcoString>,
    },
    /// The event is over.
    Done,
}

/// What a command asks of whoever runs the event.
pub(crate) enum Request {
    Wait(Duration),
    Move(Route),
    Teleport(Teleport),
    Host(OwnedCommand),
}

/// All that an [`EventRunner`] needs to go on.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct EventSave {
    /// Variables, items and positions, which a game can bring up to date before it restores them.
    pub story: Save,
    event: EventId,
    self_switches: Vec<(EventId, BTreeSet<String>)>,
}

impl Stored for EventSave {
    const NAME: &'static str = "save";
    const MAGIC: [u8; 4] = *b"DLGE";
    const VERSION: u16 = 2;
}

#[derive(Clone, Debug, Default)]
struct SelfSwitches {
    /// The event that is running.
    event: EventId,
    on: BTreeMap<EventId, BTreeSet<String>>,
}

impl EventRunner {
    /// A runner at the first of these commands. [`declarations`](crate::declarations) will do for those that
    /// need nothing of the game.
    pub fn from_commands(
        commands: &[EventCommand],
        declarations: &Declarations,
    ) -> Result<Self, Diagnostics> {
        let program = compile(&mut lower_commands("event", commands), declarations, |_| Ok(()))?;
        Ok(Runner::new(program).map_err(|error| error.diagnostic())?.into())
    }

    /// Runs to the next step.
    #[expect(
        clippy::should_implement_trait,
        reason = "steps borrow from the runner, which an iterator's cannot"
    )]
    pub fn next(&mut self) -> Result<EventStep<'_>, EventError> {
        let step = match self.next_request()? {
            Some(Request::Wait(time)) => EventStep::Wait(time),
            Some(Request::Move(route)) => EventStep::Move(route),
            Some(Request::Teleport(teleport)) => EventStep::Teleport(teleport),
            Some(Request::Host(OwnedCommand { name, args, .. })) => EventStep::Host { name, args },
            None => match self.runner.current() {
                Some(Event::Line(line)) => EventStep::Say(line),
                Some(Event::Menu(menu)) => EventStep::Ask(menu),
                Some(Event::Input(prompt)) => EventStep::Input(prompt),
                Some(Event::Command(_) | Event::End) | None => EventStep::Done,
            },
        };
        Ok(step)
    }

    /// Runs to the next request, and sets self-switches on the way. With none, the script has come to a line, a menu,
    /// a prompt or its end.
    pub(crate) fn next_request(&mut self) -> Result<Option<Request>, EventError> {
        while let Event::Command(command) = self.runner.next_with(&mut self.switches)? {
            let read = MapCommand::read(command.signature.name(), command.values).map_err(|error| {
                EventError::BadCommand {
                    command: format!("{} {}", command.name, command.args.join(" ")),
                    reason: error.to_string(),
                }
            })?;
            let request = match read {
                Some(MapCommand::SelfSwitch { name, on }) => {
                    self.set_self_switch(&self.switches.event.clone(), &name, on);
                    continue;
                }
                Some(MapCommand::Move(route)) => Request::Move(route),
                Some(MapCommand::Teleport(teleport)) => Request::Teleport(teleport),
                Some(MapCommand::Wait(time)) => Request::Wait(time),
                None => Request::Host(command.into()),
            };
            return Ok(Some(request));
        }
        Ok(None)
    }

    /// Picks an option of the waiting menu, counted from 0 among those shown.
    pub fn choose(&mut self, index: usize) -> Result<(), Refusal> {
        self.runner.choose(index)
    }

    /// Says whose self-switches the commands set and read from now on.
    pub fn act_as(&mut self, event: EventId) {
        self.switches.event = event;
    }

    /// Whether a switch is on. One that the story lacks is off.
    pub fn switch(&self, name: &str) -> bool {
        self.runner.variable(name).is_some_and(|value| value.is_true())
    }

    /// Whether one of an event's own switches is on.
    pub fn self_switch(&self, event: &EventId, name: &str) -> bool {
        self.switches.get(event, name)
    }

    /// Turns one of an event's own switches on or off.
    pub fn set_self_switch(&mut self, event: &EventId, name: &str, on: bool) {
        if self.self_switch(event, name) == on {
            return;
        }
        let names = self.switches.on.entry(event.clone()).or_default();
        if on {
            names.insert(name.into());
        } else {
            names.remove(name);
        }
        self.changed_events.insert(event.clone());
    }

    /// The runner inside, for variables, items and the waiting line.
    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// The runner inside, to change variables, items, functions or the language, or to start a node.
    pub fn runner_mut(&mut self) -> &mut Runner {
        &mut self.runner
    }

    /// Saves the game, at any point.
    pub fn save(&self) -> EventSave {
        let self_switches = self.switches.on.clone().into_iter().filter(|(_, on)| !on.is_empty()).collect();
        EventSave { story: self.runner.save(), event: self.switches.event.clone(), self_switches }
    }

    /// Goes on from a save, as [`Runner::restore`] does.
    pub fn restore(&mut self, save: &EventSave) -> Result<Fit, FitError> {
        let fit = self.runner.restore(&save.story)?;
        let on = save.self_switches.iter().cloned().collect();
        let earlier = std::mem::replace(&mut self.switches, SelfSwitches { event: save.event.clone(), on });
        self.changed_events.extend(earlier.on.into_keys().chain(self.switches.on.keys().cloned()));
        Ok(fit)
    }
}

impl From<Runner> for EventRunner {
    fn from(runner: Runner) -> Self {
        Self { runner, switches: SelfSwitches::default(), changed_events: BTreeSet::new() }
    }
}

impl SelfSwitches {
    fn get(&self, event: &EventId, name: &str) -> bool {
        self.on.get(event).is_some_and(|names| names.contains(name))
    }
}

impl Host for SelfSwitches {
    fn call(&mut self, function: &str, args: &[Value]) -> Option<Result<Value, String>> {
        if function != SELF_SWITCH {
            return None;
        }
        Some(match args {
            [Value::Text(name)] => Ok(self.get(&self.event, name).into()),
            _ => Err("it takes one name in quotes".into()),
        })
    }
}
