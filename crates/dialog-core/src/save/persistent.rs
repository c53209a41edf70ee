//! The variables that last across playthroughs.

use std::collections::BTreeMap;

use ecow::EcoString;

use crate::{
    Runner, Value,
    program::{Scope, VariableId},
};

impl Runner {
    /// The persistent variables that have been set, by name. They are in no save, so the host keeps them.
    pub fn persistent_variables(&self) -> BTreeMap<EcoString, Value> {
        let mut all = BTreeMap::new();
        self.persistent.for_each(|index, value| {
            all.extend(
                value
                    .clone()
                    .map(|value| (self.program.variable_info(VariableId::at(index)).name.into(), value)),
            );
        });
        all
    }

    /// Replaces the persistent variables. Names that the story does not keep are passed over.
    pub fn set_persistent_variables(&mut self, values: &BTreeMap<EcoString, Value>) {
        self.persistent = Default::default();
        for (name, value) in values {
            let variable = self.program.variable(name).map(|id| self.program.variable_info(id));
            if let Some(variable) = variable.filter(|variable| variable.scope == Scope::Persistent) {
                *self.persistent.get_mut(variable.id.index()) = super::convert(value, variable.kind);
            }
        }
    }
}
