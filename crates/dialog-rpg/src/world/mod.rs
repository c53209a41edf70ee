//! Maps and their events in a `bevy_ecs` world.
//!
//! An [`Atlas`] is a game's maps and scripts, compiled. It [`start`](Atlas::start)s a world, the game adds
//! [`systems()`] to its schedule, writes [`Input`] messages and reads [`Output`] ones. [`WorldSave`] holds it all.
//!
//! ```
//! use dialog_rpg::{EventCommand, Facing, Map, MapEvent, Page, Position, bevy_ecs::prelude::*, world::*};
//!
//! let mut map = Map::new("field", 3, 3);
//! let pages = vec![Page { commands: vec![EventCommand::say("cow", "Moo.")], ..Page::default() }];
//! map.events.push(MapEvent { name: "cow".into(), at: Position::new(0, 1), facing: Facing::Up, pages });
//! let atlas = Atlas::compile(vec![map], Default::default(), &dialog_rpg::declarations())?;
//!
//! let mut world = World::new();
//! let mut schedule = Schedule::default();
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
//! [`EventRunner`]: crate::EventRunner

// Each file uses only those before it in this order, for its types and for its methods of `Tick` alike.
//
// Data:  components, messages, task, effects, check, atlas, scene, tick
// Rules: scheduler, pages, moves, scripts, input, autorun
// Entry: start, save, systems, tour
mod atlas;
mod autorun;
mod check;
mod components;
mod effects;
mod input;
mod messages;
mod moves;
mod pages;
mod save;
mod scene;
mod scheduler;
mod scripts;
mod start;
mod systems;
mod task;
mod tick;
mod tour;

pub use self::{
    atlas::Atlas,
    components::{ActivePage, Blocking, Player, Sprite},
    messages::{Input, Output, PlainOption, WaitId},
    save::{RestoreError, WorldSave},
    scene::Scene,
    systems::{MapSystems, systems},
    tick::Pace,
};
