//! A world to play in tests, which reports its messages as short texts.

use std::{sync::Arc, time::Duration};

use dialog_core::{Diagnostics, GamePath, MemoryFiles, Project};
use dialog_rpg::{
    EventRunner, Facing, Position,
    bevy_ecs::prelude::*,
    world::{Atlas, Input, Output, Pace, Scene, WaitId, systems},
};

pub(crate) fn compile(files: &[(&str, &str)]) -> Result<Atlas, Diagnostics> {
    let files: MemoryFiles = files.iter().map(|&(path, text)| (GamePath::new(path).unwrap(), text)).collect();
    Atlas::of_project(&Project::from_files(Arc::new(files), "game", None))
}

/// A corridor from [0, 0] to [5, 0], with the player at its left end, and a `cave` of the same shape.
pub(crate) fn corridor(events: &str, script: &str) -> Atlas {
    let town = format!("grid = '@.....'\nevents = [{events}]");
    let cave = "grid = '@.....'";
    let config = "commands = ['ping', 'fight FOE (waits)']\npersistent = ['seen']\n[variables]\ndone = false\nseen = false\nn = 0";
    let files =
        [("maps/town.toml", &*town), ("maps/cave.toml", cave), ("s.twee", script), ("dialog.toml", config)];
    compile(&files).unwrap()
}

/// An event at [x, 0].
pub(crate) fn event(name: &str, x: i32, pages: &str) -> String {
    format!("{{ name = '{name}', at = [{x}, 0], pages = [{pages}] }},")
}

fn with_tags(text: &str, tags: &[impl AsRef<str>]) -> String {
    tags.iter().fold(text.into(), |all, tag| format!("{all}{{{}}}", tag.as_ref()))
}

pub(crate) struct Play {
    pub world: World,
    schedule: Schedule,
    /// Each waiting command that the game has been given, in order.
    pub waits: Vec<WaitId>,
}

impl Play {
    /// Starts on the map `town`. A tick is a second, and so is a step.
    pub(crate) fn new(atlas: &Atlas) -> Self {
        let mut world = World::new();
        let mut schedule = Schedule::default();
        world.insert_resource(Pace { tick: Duration::from_secs(1), step: Duration::from_secs(1) });
        schedule.add_systems(systems());
        atlas.start(&mut world, "town", 7).unwrap();
        let mut play = Self { world, schedule, waits: Vec::new() };
        play.said();
        play
    }

    pub(crate) fn corridor(events: &str, script: &str) -> Self {
        Self::new(&corridor(events, script))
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
        let mut said = Vec::new();
        for output in self.world.resource_mut::<Messages<Output>>().drain() {
            match output {
                Output::Line { text, tags, .. } => said.push(with_tags(&text.text, &tags)),
                Output::Menu(options) => {
                    let labels: Vec<_> = options.iter().map(|it| with_tags(&it.text, &it.tags)).collect();
                    said.push(format!("[{}]", labels.join("|")));
                }
                Output::Entered(map) => said.push(format!("<{map}>")),
                Output::Command { name, .. } => said.push(format!("<{name}>")),
                Output::WaitingCommand { id, command, .. } => {
                    self.waits.push(id);
                    said.push(format!("<{} {}...>", command.name, command.args.join(" ")));
                }
                Output::Released => {}
                other => said.push(format!("{other:?}")),
            }
        }
        said.join(" ")
    }

    /// Plays a tick in which the game says that one of its `waits` is done.
    pub(crate) fn finish(&mut self, index: usize) -> String {
        self.world.write_message(Input::Done(self.waits[index]));
        self.keys(".")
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
