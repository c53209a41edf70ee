//! A world to play in tests, which reports its messages as short texts.

use std::{sync::Arc, time::Duration};

use dialog_core::{Diagnostics, GamePath, MemoryFiles, Project};
use dialog_rpg::{
    EventRunner, Facing, Position,
    bevy_ecs::prelude::*,
    world::{Atlas, Input, Output, Pace, Scene, systems},
};

pub(crate) fn compile(files: &[(&str, &str)]) -> Result<Atlas, Diagnostics> {
    let files: MemoryFiles = files.iter().map(|&(path, text)| (GamePath::new(path).unwrap(), text)).collect();
    Atlas::of_project(&Project::from_files(Arc::new(files), "game", None))
}

pub(crate) struct Play {
    pub world: World,
    schedule: Schedule,
}

impl Play {
    /// Starts on the map `town`. A tick is a second, and so is a step.
    pub(crate) fn new(atlas: &Atlas) -> Self {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.insert_resource(Pace { tick: Duration::from_secs(1), step: Duration::from_secs(1) });
        schedule.add_systems(systems());
        atlas.start(&mut world, "town", 7).unwrap();
        let mut play = Self { world, schedule };
        play.said();
        play
    }

    /// A corridor from [0, 0] to [5, 0], with the player at its left end, and a `cave` of the same shape.
    pub(crate) fn corridor(events: &str, script: &str) -> Self {
        let (town, cave) = (format!("grid = '@.....'\nevents = [{events}]"), "grid = '@.....'");
        let config =
            "commands = ['ping']\npersistent = ['seen']\n[variables]\ndone = false\nseen = false\nn = 0";
        let files = [
            ("maps/town.toml", &*town),
            ("maps/cave.toml", cave),
            ("s.twee", script),
            ("dialog.toml", config),
        ];
        Self::new(&compile(&files).unwrap())
    }

    /// Plays a tick for each key: `udlr` walk, `x` interacts, `>` advances, a digit chooses, `.` does nothing.
    pub(crate) fn keys(&mut self, keys: &str) -> String {
        let mut said = Vec::new();
        for key in keys.chars() {
            self.world.write_message_batch(match key {
                'u' => Some(Input::Walk(Facing::Up)),
                'd' => Some(Input::Walk(Facing::Down)),
                'l' => Some(Input::Walk(Facing::Left)),
                'r' => Some(Input::Walk(Facing::Right)),
                'x' => Some(Input::Interact),
                '>' => Some(Input::Advance),
                _ => key.to_digit(10).map(|index| Input::Choose(index as usize)),
            });
            self.schedule.run(&mut self.world);
            said.extend(Some(self.said()).filter(|said| !said.is_empty()));
        }
        said.join(" ")
    }

    pub(crate) fn said(&mut self) -> String {
        let mut messages = self.world.resource_mut::<Messages<Output>>();
        let said = messages.drain().filter_map(|output| match output {
            Output::Line { text, .. } => Some(text.text),
            Output::Menu(answers) => {
                Some(format!("[{}]", answers.iter().map(|it| &*it.text).collect::<Vec<_>>().join("|")))
            }
            Output::Entered(map) => Some(format!("<{map}>")),
            Output::Command { name, .. } => Some(format!("<{name}>")),
            Output::Released => None,
            other => Some(format!("{other:?}")),
        });
        said.collect::<Vec<_>>().join(" ")
    }

    pub(crate) fn scene(&self) -> &Scene {
        self.world.resource()
    }

    pub(crate) fn events(&mut self) -> &mut EventRunner {
        self.world.resource_mut::<EventRunner>().into_inner()
    }

    /// Where an event, or else the player, stands.
    pub(crate) fn at(&self, name: &str) -> Position {
        *self.world.get(self.scene().event(name).unwrap_or(self.scene().player())).unwrap()
    }
}
