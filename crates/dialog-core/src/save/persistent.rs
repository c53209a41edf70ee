//! The variables that last across playthroughs.

use std::collections::BTreeMap;

use ecow::EcoString;

use crate::{
    names::NameKind,
    program::{Scope, VariableId},
    run::Runner,
    value::Value,
};

impl Runner {
    /// The persistent variables that have been set, by name. They are in no save, so the host keeps them.
    pub fn persistent_variables(&self) -> BTreeMap<EcoString, Value> {
        let mut all = BTreeMap::new();
        self.persistent.visit_set(|index, value| {
            all.extend(
                value
                    .clone()
                    .map(|value| (self.program.variable_info(VariableId::at(index)).name.into(), value)),
            );
        });
        all
    }

    /// Replaces the persistent variables. A [renamed](crate::Declarations::renamed) one is found under its old
    /// name too, and names that the story does not keep are passed over.
    pub fn set_persistent_variables(&mut self, values: &BTreeMap<EcoString, Value>) {
        let program = &*self.program;
        self.persistent = Default::default();
        let kept = |name: &str| {
            let variable = program.variable_info(program.variable(name)?);
            (variable.scope == Scope::Persistent).then_some(variable)
        };
        for (name, value) in values {
            let new_name =
                || program.renamed(NameKind::Variable, name).filter(|&new| !values.contains_key(new));
            if let Some(variable) = kept(name).or_else(|| kept(new_name()?)) {
                *self.persistent.get_mut(variable.id.index()) = super::convert(value, program, variable.id);
            }
        }
    }
}
