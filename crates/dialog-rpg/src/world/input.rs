//! Carries out what the player does.

use bevy_ecs::prelude::*;
use dialog_core::{Event, Refusal, Runner};

use super::{
    Blocking, Input, Output,
    components::{Occupants, Slot},
    moves::Walked,
    scene::Tick,
};
use crate::{EventId, Facing, Position, Trigger};

impl Tick<'_> {
    pub(super) fn take_input(&mut self) {
        let Some(messages) = self.world.get_resource::<Messages<Input>>() else { return };
        for input in self.scene.inputs.read(messages).cloned().collect::<Vec<_>>() {
            match input {
                Input::Advance => self.reply(|runner| Ok(matches!(runner.current(), Some(Event::Line(_))))),
                Input::Choose(index) => self.reply(|runner| runner.choose(index).map(|()| true)),
                Input::Answer(text) => self.reply(|runner| runner.answer(&text).map(|()| true)),
                _ if self.scene.is_player_held() => {}
                Input::Walk(facing) => self.walk_player(facing),
                Input::Face(facing) => self.turn(self.scene.player(), Some(facing)),
                Input::Interact => self.interact(),
                Input::Run(node) => self.run_in_foreground(EventId::default(), node.into()),
            }
        }
    }

    /// Starts the first of these events whose page has this trigger, unless the player is held. Says whether one started.
    pub(super) fn trigger(&mut self, slots: impl IntoIterator<Item = usize>, trigger: Trigger) -> bool {
        let ready = |slot| {
            let (_, node) = self.active(slot).filter(|(page, _)| page.trigger == trigger)?;
            self.scene.live.get(slot).map(|live| (live.id.clone(), live.entity, node))
        };
        let found = slots.into_iter().find_map(ready).filter(|_| !self.scene.is_player_held());
        let Some((event, entity, node)) = found else { return false };
        if trigger == Trigger::Action {
            self.face_player(entity);
        }
        self.run_in_foreground(event, node);
        true
    }

    /// Puts a reply to the script that holds the player. `reply` says whether that lets it go on.
    fn reply(&mut self, reply: impl FnOnce(&mut Runner) -> Result<bool, Refusal>) {
        let script = self.scene.floor.front().copied().unwrap_or_default();
        self.events.runner_mut().switch_to(script);
        match reply(self.events.runner_mut()) {
            Ok(true) => {
                self.advance(script);
                self.refresh_pages();
            }
            Ok(false) => {}
            Err(refusal) => self.emit(Output::Refused(refusal)),
        }
    }

    fn walk_player(&mut self, facing: Facing) {
        let Some((walked, to)) = self.walk(self.scene.player(), facing) else { return };
        // What lies under someone is not touched by bumping into them.
        let is_touched = self.trigger(self.events_at(to, walked == Walked::IntoSomeone), Trigger::Touch);
        if walked != Walked::Arrived && !is_touched {
            self.emit(Output::Bumped);
        }
    }

    fn interact(&mut self) {
        let player = self.scene.player();
        if let (Some(at), Some(&facing)) = (self.position(player), self.world.get(player)) {
            let slots = [self.events_at(at.ahead(facing), false), self.events_at(at, false)];
            self.trigger(slots.into_iter().flatten(), Trigger::Action);
        }
    }

    /// The events on a tile, in the map's order.
    fn events_at(&self, at: Position, only_blocking: bool) -> Vec<usize> {
        let entities = Occupants::at(self.world, at)
            .filter(|&it| !only_blocking || self.world.get::<Blocking>(it).is_some());
        let mut slots: Vec<_> =
            entities.filter_map(|entity| Some(self.world.get::<Slot>(entity)?.0)).collect();
        slots.sort_unstable();
        slots
    }
}
