//! Maps and their events in a `bevy_ecs` world.
//!
//! An [`Atlas`] is a game's maps and scripts, compiled. It [`start`](Atlas::start)s a world, the game adds
//! [`systems`] to its schedule, writes [`Input`] messages and reads [`Output`] ones. [`WorldSave`] holds it all.
//!
//! ```
//! use dialog_rpg::{EventCommand, Facing, Map, MapEvent, Page, Position, bevy_ecs::prelude::*, world::*};
//!
//! let mut map = Map::new("field", 3, 3);
//! let pages = vec![Page { commands: vec![EventCommand::say("cow", "Moo.")], ..Page::default() }];
//! map.events.push(MapEvent { name: "cow".into(), at: Position::new(0, 1), facing: Facing::Up, pages });
//! let atlas = Atlas::compile(vec![map], Default::default(), &dialog_rpg::declarations())?;
//!
//! let (mut world, mut schedule) = (World::new(), Schedule::default());
//! atlas.start(&mut world, "field", 0)?;
//! world.write_message(Input::Interact);
//! schedule.add_systems(systems()).run(&mut world);
//! let last = world.resource_mut::<Messages<Output>>().drain().last();
//! assert!(matches!(last, Some(Output::Line { text, .. }) if text.text == "Moo."));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | What | Where |
//! | --- | --- |
//! | The player | An entity with [`Player`], [`Position`], [`Facing`] and [`Blocking`] |
//! | An event of the current map | An entity with [`EventId`], [`Position`], [`Facing`], and by its page [`ActivePage`], [`Sprite`] and [`Blocking`] |
//! | Switches, variables and items | The resource [`EventRunner`] |
//! | The current map, and whether the player is held | The resource [`Scene`] |
//! | Time | The resource [`Pace`] |
//!
//! [`Position`]: crate::Position
//! [`Facing`]: crate::Facing
//! [`EventId`]: crate::EventId

mod atlas;
mod autorun;
mod check;
mod components;
mod input;
mod messages;
mod moves;
mod pages;
mod save;
mod scene;
mod tasks;

use std::time::Duration;

use bevy_ecs::{prelude::*, schedule::ScheduleConfigs, system::ScheduleSystem};

pub(crate) use self::components::{occupy, vacate};
use self::scene::Tick;
pub use self::{
    atlas::Atlas,
    components::{ActivePage, Blocking, Player, Sprite},
    messages::{Answer, Input, Output},
    save::{RestoreError, WorldSave},
    scene::Scene,
};
#[cfg(doc)]
use crate::EventRunner;

/// The set of this crate's [`systems`]. Write [`Input`] before it, and read [`Output`] after it.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MapSystems;

/// How fast the world goes. It reads no clock, so a game with a varying frame rate sets `tick` each frame.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pace {
    /// The time that passes in one run of the systems. A sixtieth of a second by default.
    pub tick: Duration,
    /// The time that one step of a route takes. A quarter of a second by default.
    pub step: Duration,
}

impl Default for Pace {
    fn default() -> Self {
        Self { tick: Duration::from_nanos(16_666_667), step: Duration::from_millis(250) }
    }
}

/// The systems that play one tick, in [`MapSystems`]. They do nothing until a world is started or restored.
pub fn systems() -> ScheduleConfigs<ScheduleSystem> {
    tick.in_set(MapSystems)
}

// Scripts run in a fixed order and each sees what the one before did to the map, so they share one exclusive system.
fn tick(world: &mut World) {
    Tick::with(world, |tick| {
        tick.open_messages();
        tick.scene.clock = tick.scene.clock.saturating_add(tick.pace.tick);
        let due = tick.due_tasks();
        tick.refresh_pages();
        tick.take_input();
        tick.run_due(due);
        tick.start_autorun();
    });
}
