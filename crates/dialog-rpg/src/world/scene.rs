//! The state of the current map, and the borrow of the world through which a tick changes it.

use std::{
    collections::{BTreeMap, BTreeSet, VecDeque},
    sync::Arc,
    time::Duration,
};

use bevy_ecs::{message::MessageCursor, prelude::*};
use dialog_core::{ScriptId, State, Value};

use super::{
    Atlas, Blocking, Input, Output, Pace, Player,
    atlas::Indexed,
    autorun::Watch,
    components::{Occupants, Slot},
    tasks::Task,
};
use crate::{EventId, EventRunner, Map};

/// The current map, and what is going on there.
#[derive(Resource, Debug)]
pub struct Scene {
    pub(super) atlas: Atlas,
    pub(super) map: Arc<Indexed>,
    player: Entity,
    /// The map's events, in its order.
    pub(super) live: Vec<Live>,
    pub(super) clock: Duration,
    pub(super) tasks: BTreeMap<ScriptId, Task>,
    /// The tasks that wait for a time, so that those which sleep cost a tick nothing.
    pub(super) timers: BTreeSet<(Duration, ScriptId)>,
    /// The task that holds the player, then the parallel ones that wait to speak.
    pub(super) floor: VecDeque<ScriptId>,
    /// The events whose active page is an autorun.
    pub(super) autoruns: BTreeSet<usize>,
    pub(super) watch: Option<Watch>,
    /// What the pages were last chosen by.
    pub(super) seen: State,
    pub(super) seen_persistent: Vec<Value>,
    pub(super) last_script: u64,
    pub(super) inputs: MessageCursor<Input>,
}

/// An event of the current map.
#[derive(Debug)]
pub(super) struct Live {
    pub id: EventId,
    pub entity: Entity,
    pub page: Option<usize>,
    /// Its parallel script and its route.
    pub background: Vec<ScriptId>,
}

impl Scene {
    /// The map that the player is on.
    pub fn map(&self) -> &Map {
        &self.map.map
    }

    /// The player's entity.
    pub fn player(&self) -> Entity {
        self.player
    }

    /// The entity of one of this map's events.
    pub fn event(&self, name: &str) -> Option<Entity> {
        self.live.get(*self.map.by_name.get(name)?).map(|live| live.entity)
    }

    /// Whether an event runs in the foreground, or is about to, so that the player cannot walk.
    pub fn is_player_held(&self) -> bool {
        !self.floor.is_empty() || !self.autoruns.is_empty()
    }

    /// Puts an empty scene in the place of any that the world has. The player's entity stays.
    pub(super) fn install(world: &mut World, atlas: &Atlas, map: Arc<Indexed>, events: EventRunner) {
        let earlier = world.remove_resource::<Self>().into_iter().flat_map(|scene| scene.live);
        earlier.for_each(|live| _ = world.try_despawn(live.entity));
        let player = world.query_filtered::<Entity, With<Player>>().iter(world).next();
        let player = player.unwrap_or_else(|| world.spawn(Player).id());
        world.entity_mut(player).insert(Blocking);
        let occupants = Occupants::of(world);
        world.insert_resource(occupants);
        world.init_resource::<Pace>();
        world.get_resource_or_init::<Messages<Output>>().clear();
        let inputs = world.get_resource_or_init::<Messages<Input>>().get_cursor_current();
        let (live, clock, tasks, timers, floor, autoruns, watch, seen, seen_persistent, last_script) =
            Default::default();
        let atlas = atlas.clone();
        world.insert_resource(events);
        world.insert_resource(Self {
            atlas,
            map,
            player,
            live,
            clock,
            tasks,
            timers,
            floor,
            autoruns,
            watch,
            seen,
            seen_persistent,
            last_script,
            inputs,
        });
    }
}

/// The world, with the two resources that every rule needs taken out of it.
pub(super) struct Tick<'w> {
    pub world: &'w mut World,
    pub events: &'w mut EventRunner,
    pub scene: &'w mut Scene,
    pub pace: Pace,
    /// Whether a foreground script has ended in this tick.
    pub has_released: bool,
}

impl Tick<'_> {
    pub(super) fn with(world: &mut World, work: impl FnOnce(&mut Tick<'_>)) {
        let pace = world.get_resource().copied().unwrap_or_default();
        world.try_resource_scope(|world, mut scene: Mut<'_, Scene>| {
            world.try_resource_scope(|world, mut events: Mut<'_, EventRunner>| {
                work(&mut Tick { world, events: &mut events, scene: &mut scene, pace, has_released: false });
                // Between ticks, the runner's current line is the one that the player sees.
                let holder = scene.floor.front().copied().unwrap_or_default();
                events.runner_mut().switch_to(holder);
                events.act_as(scene.tasks.get(&holder).map(|task| task.event.clone()).unwrap_or_default());
            })
        });
    }

    /// Drops the messages of the tick before last. A bare schedule has nobody else to do that.
    pub(super) fn open_messages(&mut self) {
        self.world.get_resource_or_init::<Messages<Input>>().update();
        self.world.get_resource_or_init::<Messages<Output>>().update();
    }

    pub(super) fn emit(&mut self, output: Output) {
        self.world.write_message(output);
    }

    /// Makes an entity of each of the map's events, with no page yet.
    pub(super) fn spawn_events(&mut self) {
        let map = self.scene.map.clone();
        for (slot, event) in map.map.events.iter().enumerate() {
            let id = EventId::new(&map.map.name, &event.name);
            let entity = self.world.spawn((id.clone(), Slot(slot), event.at, event.facing)).id();
            self.scene.live.push(Live { id, entity, page: None, background: Vec::new() });
        }
        self.emit(Output::Entered(map.map.name.clone()));
    }

    /// Leaves the current map for another. Its parallel events stop, and a foreground one goes on.
    pub(super) fn change_map(&mut self, map: Arc<Indexed>) {
        for live in std::mem::take(&mut self.scene.live) {
            live.background.into_iter().for_each(|script| self.retire(script));
            _ = self.world.try_despawn(live.entity);
        }
        self.scene.autoruns.clear();
        (self.scene.map, self.scene.watch) = (map, None);
        self.spawn_events();
        self.open_pages();
    }
}
