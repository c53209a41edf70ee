//! Runs scripts side by side, and lets one at a time hold the player.

use std::{collections::VecDeque, time::Duration};

use dialog_core::ScriptId;
use ecow::EcoString;
use serde::{Deserialize, Serialize};

use super::{Output, scene::Tick};
use crate::{EventError, EventId, EventStep, Step};

/// A running script. Saves hold it as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Task {
    pub event: EventId,
    /// The node that it began in.
    pub node: EcoString,
    pub role: Role,
    /// When it goes on, unless it is running or waits for the player.
    pub due: Option<Duration>,
    /// Who is being moved, and the steps that are left.
    pub target: EcoString,
    pub steps: VecDeque<Step>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Role {
    /// It holds the player until it ends.
    #[default]
    Foreground,
    /// It begins again whenever it ends.
    Background,
    /// A background task whose page has turned. It finishes what it is saying, and stops.
    Retired,
}

impl Tick<'_> {
    /// Runs a node now, and holds the player until it ends.
    pub(super) fn run_in_foreground(&mut self, event: EventId, node: EcoString) {
        if let Some(script) = self.begin(Task { event, node, ..Task::default() }) {
            self.scene.floor.push_back(script);
            self.advance(script);
            self.refresh_pages();
        }
    }

    /// Makes these nodes the ones that an event runs in the background. One that it runs already goes on.
    pub(super) fn run_in_background(&mut self, slot: usize, mut wanted: Vec<EcoString>) {
        let Some(live) = self.scene.live.get_mut(slot) else { return };
        let (event, mut kept) = (live.id.clone(), Vec::new());
        for script in std::mem::take(&mut live.background) {
            match self
                .scene
                .tasks
                .get(&script)
                .and_then(|task| wanted.iter().position(|node| *node == task.node))
            {
                Some(position) => {
                    wanted.remove(position);
                    kept.push(script);
                }
                None => self.retire(script),
            }
        }
        for node in wanted {
            if let Some(script) =
                self.begin(Task { event: event.clone(), node, role: Role::Background, ..Task::default() })
            {
                self.sleep(script, Duration::ZERO);
                kept.push(script);
            }
        }
        if let Some(live) = self.scene.live.get_mut(slot) {
            live.background = kept;
        }
    }

    /// Stops a background task: at once if it sleeps, or else when it next would.
    pub(super) fn retire(&mut self, script: ScriptId) {
        match self.scene.tasks.get_mut(&script) {
            Some(Task { due: None, role, .. }) => *role = Role::Retired,
            _ => self.end(script),
        }
    }

    /// The tasks whose time has come. Those that fall asleep later in the tick wait for the next.
    pub(super) fn due_tasks(&self) -> Vec<(Duration, ScriptId)> {
        self.scene.timers.iter().copied().take_while(|&(due, _)| due <= self.scene.clock).collect()
    }

    pub(super) fn run_due(&mut self, due: Vec<(Duration, ScriptId)>) {
        let (foreground, background): (Vec<_>, Vec<_>) =
            due.into_iter().partition(|(_, script)| self.scene.floor.front() == Some(script));
        if self.wake(foreground) {
            self.refresh_pages();
        }
        if self.wake(background) && self.turn_changed_pages() {
            self.scene.watch.take_if(|watch| watch.reach.can_change);
        }
    }

    fn wake(&mut self, timers: Vec<(Duration, ScriptId)>) -> bool {
        for timer @ (_, script) in &timers {
            if self.scene.timers.remove(timer) {
                self.advance(*script);
            }
        }
        !timers.is_empty()
    }

    /// Runs a task until it waits or ends.
    pub(super) fn advance(&mut self, script: ScriptId) {
        while let Some(task) = self.scene.tasks.get_mut(&script) {
            task.due = None;
            if !task.steps.is_empty() {
                return self.take_step(script);
            }
            self.events.act_as(task.event.clone());
            self.events.runner_mut().switch_to(script);
            match self.events.next() {
                Ok(EventStep::Say(_) | EventStep::Ask(_) | EventStep::Input(_)) => {
                    return self.take_floor(script);
                }
                Ok(EventStep::Wait(time)) => return self.sleep(script, time),
                Ok(EventStep::Move(route)) => {
                    (task.target, task.steps) = (route.target.into(), route.steps.into())
                }
                Ok(EventStep::Host { name, args }) => self.emit(Output::Command { name, args }),
                Ok(EventStep::Teleport(teleport)) => {
                    if let Err(error) = self.teleport(&teleport) {
                        return self.fail(script, error);
                    }
                }
                Ok(EventStep::Done) => {
                    let repeats =
                        task.role == Role::Background && self.events.runner_mut().start(&task.node).is_ok();
                    return if repeats { self.sleep(script, Duration::ZERO) } else { self.end(script) };
                }
                Err(error) => return self.fail(script, error),
            }
        }
    }

    pub(super) fn sleep(&mut self, script: ScriptId, time: Duration) {
        let Some(task) = self.scene.tasks.get_mut(&script).filter(|task| task.role != Role::Retired) else {
            return self.end(script);
        };
        let due = self.scene.clock.saturating_add(time);
        task.due = Some(due);
        self.scene.timers.insert((due, script));
        if task.role == Role::Background {
            self.leave_floor(script);
        }
    }

    /// Reports a fault. The page that has it does not start itself again until it has been turned.
    pub(super) fn fail(&mut self, script: ScriptId, error: EventError) {
        self.emit(Output::Error(error));
        if let Some(slot) = self.scene.tasks.get(&script).and_then(|task| self.scene.map.slot_of(&task.event))
        {
            self.scene.autoruns.remove(&slot);
        }
        self.end(script);
    }

    fn begin(&mut self, task: Task) -> Option<ScriptId> {
        self.scene.last_script = self.scene.last_script.wrapping_add(1);
        let script = ScriptId(self.scene.last_script);
        self.events.runner_mut().switch_to(script);
        if let Err(refusal) = self.events.runner_mut().start(&task.node) {
            self.emit(Output::Refused(refusal));
            return None;
        }
        self.scene.tasks.insert(script, task);
        Some(script)
    }

    pub(super) fn end(&mut self, script: ScriptId) {
        if let Some(due) = self.scene.tasks.remove(&script).and_then(|task| task.due) {
            self.scene.timers.remove(&(due, script));
        }
        self.events.runner_mut().switch_to(script);
        self.events.runner_mut().stop();
        self.leave_floor(script);
    }

    fn take_floor(&mut self, script: ScriptId) {
        if self.scene.floor.front().is_none_or(|&holder| holder == script) {
            self.scene.floor.pop_front();
            self.scene.floor.push_front(script);
            self.show(script);
        } else {
            self.scene.floor.push_back(script);
        }
    }

    fn leave_floor(&mut self, script: ScriptId) {
        if self.scene.floor.pop_front_if(|holder| *holder == script).is_some() {
            self.has_released = true;
            self.emit(Output::Released);
            self.scene.floor.front().copied().into_iter().for_each(|next| self.show(next));
        }
    }

    fn show(&mut self, script: ScriptId) {
        self.events.runner_mut().switch_to(script);
        if let Some(output) = self.events.runner().current().and_then(Output::showing) {
            self.emit(output);
        }
    }
}
