//! Tells the game when a variable changes.

use std::sync::Arc;

use ecow::EcoString;

use super::{Refusal, Runner};
use crate::value::Value;

#[derive(Clone)]
pub(super) struct Watcher {
    /// The program may be swapped for another, so this is no id.
    name: EcoString,
    last_seen: Value,
    on_change: Arc<dyn Fn(&Value) + Send + Sync>,
}

impl Runner {
    /// Calls `on_change` after each step that leaves a story-wide variable with another value than it was last told of.
    pub fn watch(
        &mut self,
        name: &str,
        on_change: impl Fn(&Value) + Send + Sync + 'static,
    ) -> Result<(), Refusal> {
        let last_seen = self.variable(name).ok_or_else(|| Refusal::UnknownVariable(name.into()))?;
        self.watchers.push(Watcher { name: name.into(), last_seen, on_change: Arc::new(on_change) });
        Ok(())
    }

    #[cold]
    pub(super) fn tell_watchers(&mut self) {
        let mut watchers = std::mem::take(&mut self.watchers);
        for watcher in &mut watchers {
            if let Some(value) = self.variable(&watcher.name).filter(|value| *value != watcher.last_seen) {
                (watcher.on_change)(&value);
                watcher.last_seen = value;
            }
        }
        self.watchers = watchers;
    }
}
