//! What stands on the stage once every transition is over: the part of it that a save holds.

use std::sync::Arc;

use dialog_core::names::NameKind;
use ecow::EcoString;
use serde::{Deserialize, Serialize};

use crate::command::{Mode, Place, StageCommand};

/// A story that makes up names as it goes must not make each step dearer than the last.
const MAX_REMEMBERED: usize = 256;

/// Everything is held by name, so a scene outlives changes to the game's files.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Scene {
    pub background: Option<EcoString>,
    /// Back to front.
    pub cast: Vec<Actor>,
    pub cg: Option<EcoString>,
    pub music: Option<EcoString>,
    pub mode: Mode,
    pub timeout: Option<f32>,
    /// What comes back when the cutscene ends.
    pub aside: Option<Arc<Scene>>,
}

/// A character, who keeps a look and a place while off the stage.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Actor {
    pub id: EcoString,
    pub on_stage: bool,
    /// Every look named so far, the latest last. The files decide which of them share a layer.
    pub looks: Vec<EcoString>,
    pub place: Option<Place>,
    pub scale: Option<f32>,
}

impl Scene {
    pub(crate) fn apply(&mut self, command: &StageCommand) {
        match command {
            StageCommand::Bg { name, .. } => self.background = Some(name.clone()),
            StageCommand::Scene { name, .. } => {
                self.background = Some(name.clone());
                self.cast.clear();
                self.cg = None;
            }
            StageCommand::Cg { name, .. } => self.cg.clone_from(name),
            StageCommand::Show { id, looks, at, scale, .. } => {
                let mut actor = self.take_actor(id);
                actor.on_stage = true;
                actor.place = at.or(actor.place);
                actor.scale = scale.or(actor.scale);
                for look in looks {
                    actor.wear(look);
                }
                self.put_actor(actor);
            }
            StageCommand::Hide { id, .. } => {
                for actor in &mut self.cast {
                    if actor.id == *id {
                        actor.on_stage = false;
                    }
                }
            }
            StageCommand::Music(name) => self.music.clone_from(name),
            StageCommand::Mode { mode, timeout, .. } => {
                self.mode = *mode;
                self.timeout = *timeout;
            }
            StageCommand::BeginCutscene if self.aside.is_none() => {
                self.aside = Some(Arc::new(std::mem::take(self)));
            }
            StageCommand::EndCutscene => {
                if let Some(aside) = self.aside.take() {
                    *self = Arc::unwrap_or_clone(aside);
                }
            }
            // A cutscene inside another puts nothing more aside.
            StageCommand::BeginCutscene => {}
            StageCommand::Say { .. }
            | StageCommand::Shake
            | StageCommand::Flash
            | StageCommand::Sfx(_)
            | StageCommand::Wait(_) => {}
        }
    }

    /// Replaces each name with what `new_name` gives for it.
    pub(crate) fn rename(&mut self, new_name: &dyn Fn(NameKind, &str) -> EcoString) {
        for name in [&mut self.background, &mut self.cg, &mut self.music].into_iter().flatten() {
            *name = new_name(NameKind::Asset, name);
        }
        for actor in &mut self.cast {
            actor.id = new_name(NameKind::Speaker, &actor.id);
            actor.looks = actor.looks.iter().map(|look| new_name(NameKind::Asset, look)).collect();
        }
        if let Some(aside) = &mut self.aside {
            Arc::make_mut(aside).rename(new_name);
        }
    }

    pub(crate) fn wears(&self, id: &str, look: &str) -> bool {
        self.cast.iter().any(|actor| actor.id == id && actor.looks.last().is_some_and(|worn| worn == look))
    }

    pub(crate) fn wear(&mut self, id: &str, look: &str) {
        let mut actor = self.take_actor(id);
        actor.wear(look);
        self.put_actor(actor);
    }

    pub(crate) fn on_stage(&self) -> impl Iterator<Item = &Actor> + Clone {
        self.cast.iter().filter(|actor| actor.on_stage)
    }

    /// One who is on the stage keeps their depth; one who enters comes in front.
    fn take_actor(&mut self, id: &str) -> Actor {
        match self.cast.iter().enumerate().find(|(_, actor)| actor.id == id) {
            Some((_, actor)) if actor.on_stage => actor.clone(),
            Some((index, _)) => self.cast.remove(index),
            None => Actor { id: id.into(), ..Actor::default() },
        }
    }

    fn put_actor(&mut self, actor: Actor) {
        if let Some(known) = self.cast.iter_mut().find(|known| known.id == actor.id) {
            *known = actor;
            return;
        }
        if self.cast.len() >= MAX_REMEMBERED {
            self.cast.remove(self.cast.iter().position(|actor| !actor.on_stage).unwrap_or(0));
        }
        self.cast.push(actor);
    }
}

impl Actor {
    fn wear(&mut self, look: &str) {
        self.looks.retain(|worn| *worn != look);
        if self.looks.len() >= MAX_REMEMBERED {
            self.looks.remove(0);
        }
        self.looks.push(look.into());
    }
}
