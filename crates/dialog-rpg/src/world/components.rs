//! What entities are made of, and the index of who stands where.

use std::collections::HashMap;

use bevy_ecs::{lifecycle::HookContext, prelude::*, world::DeferredWorld};

use crate::Position;

/// Marks the player's entity, which lasts across maps and loads.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Player;

/// Nobody can walk onto this entity's tile. It works on a game's own entities too.
#[derive(Component, Clone, Copy, Debug, Default)]
pub struct Blocking;

/// Which of an event's pages is active, counted from 0. With none active, the event lacks this.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable)]
pub struct ActivePage(pub usize);

/// The [`sprite`](crate::Page::sprite) of an event's active page.
#[derive(Component, Clone, Debug, PartialEq, Eq)]
pub struct Sprite(pub String);

/// An event's place among its map's.
#[derive(Component, Clone, Copy, Debug)]
pub(super) struct Slot(pub usize);

/// The entities on each tile, kept by the hooks of [`Position`].
#[derive(Resource, Default)]
pub(super) struct Occupants(HashMap<Position, Vec<Entity>>);

impl Occupants {
    /// Indexes the entities that a world has already.
    pub(super) fn of(world: &mut World) -> Self {
        let mut occupants = Self::default();
        for (entity, &at) in world.query::<(Entity, &Position)>().iter(world) {
            occupants.0.entry(at).or_default().push(entity);
        }
        occupants
    }

    pub(super) fn at(world: &World, at: Position) -> impl Iterator<Item = Entity> {
        world.get_resource::<Self>().and_then(|occupants| occupants.0.get(&at)).into_iter().flatten().copied()
    }
}

pub(crate) fn occupy(mut world: DeferredWorld<'_>, context: HookContext) {
    if let Some(&at) = world.get::<Position>(context.entity)
        && let Some(mut occupants) = world.get_resource_mut::<Occupants>()
    {
        occupants.0.entry(at).or_default().push(context.entity);
    }
}

pub(crate) fn vacate(mut world: DeferredWorld<'_>, context: HookContext) {
    if let Some(&at) = world.get::<Position>(context.entity)
        && let Some(mut occupants) = world.get_resource_mut::<Occupants>()
        && let Some(entities) = occupants.0.get_mut(&at)
    {
        entities.retain(|&entity| entity != context.entity);
    }
}
