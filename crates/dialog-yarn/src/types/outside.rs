//! What the game, and a project's scripts in other languages, say of variables and functions.

use dialog_core::{
    Declarations, Story, Type,
    story::{ExprKind, StatementKind},
};
use foldhash::HashMap;

use super::Kind;

/// Each has its type, if that is plain to see and is one of Yarn's.
pub(super) struct Outside<'s> {
    pub variables: HashMap<&'s str, Option<Kind>>,
    pub functions: HashMap<&'s str, Option<Kind>>,
}

impl<'s> Outside<'s> {
    pub(super) fn new(declarations: &'s Declarations, others: &[&'s Story]) -> Self {
        let variables =
            declarations.variables.iter().map(|(name, value)| (name.as_str(), kind(value.kind())));
        let functions = declarations.functions.iter().map(|(name, &gives)| (name.as_str(), kind(gives)));
        let mut outside = Self { variables: variables.collect(), functions: functions.collect() };
        for node in others.iter().flat_map(|story| &story.nodes) {
            outside.functions.extend(node.as_widget().map(|name| (name, None)));
            node.walk(|statement| {
                for variable in statement.changed_variables().filter(|variable| !variable.local) {
                    let known = outside.variables.entry(&variable.name).or_default();
                    *known = known.or_else(|| kind_stored_by(&statement.kind));
                }
            });
        }
        outside
    }
}

fn kind_stored_by(statement: &StatementKind) -> Option<Kind> {
    match statement {
        StatementKind::Input(_) => Some(Kind::Text),
        StatementKind::Set(set) if let ExprKind::Literal(value) = &set.value.kind => {
            kind(value.kind()).filter(|_| set.path.is_empty() && set.operator.is_none())
        }
        _ => None,
    }
}

fn kind(of: Type) -> Option<Kind> {
    match of {
        Type::Bool => Some(Kind::Bool),
        Type::Number => Some(Kind::Number),
        Type::Text => Some(Kind::Text),
        Type::List | Type::Record | Type::Flags | Type::Any => None,
    }
}
