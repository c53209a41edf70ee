//! Walking, routes and teleports.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use dialog_core::ScriptId;

use super::{
    Blocking, Output,
    components::{Occupants, Slot},
    scene::Tick,
    tasks::Role,
};
use crate::{EventError, EventId, Facing, Position, Route, Step, Teleport, Trigger};

/// How a try at walking came out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Walked {
    Arrived,
    IntoWall,
    IntoSomeone,
}

impl Tick<'_> {
    pub(super) fn position(&self, entity: Entity) -> Option<Position> {
        self.world.get(entity).copied()
    }

    pub(super) fn place(&mut self, entity: Entity, at: Position, facing: Option<Facing>) {
        if let Ok(mut entity) = self.world.get_entity_mut(entity) {
            entity.insert(at);
        }
        self.turn(entity, facing);
    }

    pub(super) fn turn(&mut self, entity: Entity, facing: Option<Facing>) {
        if let (Ok(mut entity), Some(facing)) = (self.world.get_entity_mut(entity), facing) {
            entity.insert(facing);
        }
    }

    pub(super) fn face_player(&mut self, entity: Entity) {
        let places = self.position(entity).zip(self.position(self.scene.player()));
        self.turn(entity, places.and_then(|(own, player)| own.toward(player)));
    }

    /// Turns someone and walks them one tile, if it is free. Gives that tile too.
    pub(super) fn walk(&mut self, entity: Entity, facing: Facing) -> Option<(Walked, Position)> {
        let to = self.position(entity)?.ahead(facing);
        self.turn(entity, Some(facing));
        if !self.scene.map().is_open(to) {
            return Some((Walked::IntoWall, to));
        } else if Occupants::at(self.world, to).any(|other| self.world.get::<Blocking>(other).is_some()) {
            return Some((Walked::IntoSomeone, to));
        }
        self.place(entity, to, None);
        Some((Walked::Arrived, to))
    }

    pub(super) fn teleport(&mut self, teleport: &Teleport) -> Result<(), EventError> {
        let (map, at) = self.scene.atlas.destination(&teleport.map, teleport.to)?;
        self.place(self.scene.player(), at, teleport.facing);
        if !Arc::ptr_eq(&map, &self.scene.map) {
            self.change_map(map);
        }
        Ok(())
    }

    /// Takes the next step of a task's route, and has it sleep for as long as that takes.
    pub(super) fn take_step(&mut self, script: ScriptId) {
        let Some(task) = self.scene.tasks.get(&script) else { return };
        let (step, is_foreground) = (task.steps.front().copied(), task.role == Role::Foreground);
        let target = match task.target.as_str() {
            Route::SELF => task.event.clone(),
            name => EventId::new(&self.scene.map().name, name),
        };
        let live = self.scene.map.slot_of(&target).and_then(|slot| self.scene.live.get(slot));
        let entity = match live {
            _ if task.target == Route::PLAYER => self.scene.player(),
            Some(live) => live.entity,
            // The rest of a cutscene may hold what the story needs, so only the route is given up.
            None if is_foreground => {
                self.scene.tasks.entry(script).and_modify(|task| task.steps.clear());
                self.emit(Output::Error(EventError::NoTarget(target)));
                return self.sleep(script, self.pace.step);
            }
            None => return self.fail(script, EventError::NoTarget(target)),
        };
        // Someone who is being talked to stands still.
        let holder = self.scene.floor.front().and_then(|holder| self.scene.tasks.get(holder));
        let is_engaged =
            !is_foreground && holder.is_some_and(|it| it.role == Role::Foreground && it.event == target);
        let mut walked = None;
        match step.filter(|_| !is_engaged) {
            Some(Step::Walk(facing)) => walked = self.walk(entity, facing),
            Some(Step::Face(facing)) => self.turn(entity, Some(facing)),
            Some(Step::FacePlayer) => self.face_player(entity),
            Some(Step::Pause) | None => {}
        }
        // A patrol waits for its way to clear. A foreground route cannot, since the held player may be in the way.
        let is_delayed = is_engaged || (!is_foreground && matches!(walked, Some((Walked::IntoSomeone, _))));
        if let Some(task) = self.scene.tasks.get_mut(&script).filter(|_| !is_delayed) {
            task.steps.pop_front();
        }
        self.sleep(script, self.pace.step);
        if walked.is_some_and(|(_, to)| Some(to) == self.position(self.scene.player()))
            && let Some(&Slot(slot)) = self.world.get(entity)
        {
            self.trigger([slot], Trigger::Touch);
        }
    }
}
