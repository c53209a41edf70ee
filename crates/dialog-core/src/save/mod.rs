//! Saves that name things, never offsets, and so outlive edits to the script.

mod align;
mod fields;
mod fit;
mod fitter;
mod frames;
mod lines;
mod links;
mod locals;
mod loops;
mod memory;
mod nodes;
mod persistent;
mod position;
mod read_marks;
mod renames;
mod restore;
mod script;
mod stack;
mod stored;
mod threads;
mod version_1;

use std::{collections::BTreeMap, fmt};

use ecow::EcoString;
use serde::{Deserialize, Serialize};

pub use self::{
    lines::SavedLine,
    read_marks::{ReadMarks, SavedReadMarks},
    stored::{Payload, Stored, StoredError},
};
use self::{
    lines::ShownLine,
    memory::{Memory, Recorder},
    script::SavedScript,
};
use crate::{
    program::{Program, Scope, VariableId},
    run::{KeptLine, Refusal, Runner, ScriptId, check_value},
    value::{Type, Value},
};

/// Everything that a [`Runner`] needs to go on, but its persistent variables.
///
/// Embed it in a save of your own through serde, in a format that describes itself such as MessagePack or
/// JSON, or give it a file through [`Stored`]. Change it before [`Runner::restore`] to bring a save from an
/// earlier version of your game up to date.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Save {
    version: u16,
    game_version: u32,
    variables: BTreeMap<EcoString, Value>,
    items: BTreeMap<EcoString, u32>,
    /// Only in version 1: the name, hash and count of each visited node.
    visits: Vec<(EcoString, u64, u32)>,
    /// Only in version 1.
    marks: Vec<version_1::NodeMarks>,
    random: u64,
    current: ScriptId,
    scripts: Vec<(ScriptId, SavedScript)>,
    // A format that stores fields by position finds those of version 1 only if new ones come last.
    memory: Memory,
    shown: Vec<ShownLine>,
    /// A hash of each rename that the story declared. These old names are free to mean something else.
    known_renames: Vec<u32>,
    /// From [`rename_node`](Self::rename_node): the name that the save has for a node, and the new one.
    renamed_nodes: BTreeMap<EcoString, EcoString>,
    /// A hash of the name of each field that the story wrote a record with, sorted.
    known_fields: Vec<u32>,
}

impl Stored for Save {
    const NAME: &'static str = "save";
    const MAGIC: [u8; 4] = *b"DLGR";
    const VERSION: u16 = 2;
}

/// How a save fitted the story that it was loaded into.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Fit {
    /// The saved line or menu still exists, even if its node was renamed or lines around it changed.
    Exact,
    /// It was reworded or deleted, and play resumes on its rewording, or else just after where it stood. Or the
    /// edits can be read in more than one way, and something that the save holds was placed by a guess.
    Moved,
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Exact { "exact" } else { "moved" })
    }
}

/// Why a save was refused. The runner is as it was.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FitError {
    /// Nothing is left of a node that play was inside.
    #[error("the save was made in `{0}`, and nothing of that is left in this story")]
    NodeGone(EcoString),
    /// A later release wrote it.
    #[error("the save was made by a newer version of the game; update the game to open it")]
    Newer,
    /// It was made by the game with this `id`, and this game declares another.
    #[error("the save belongs to another game, whose id is `{0}`")]
    OtherGame(EcoString),
    /// An `onload` passage failed, with this place and message.
    #[error("the save could not be brought up to date: {0}")]
    OnLoad(String),
    /// The variable to set or the node to begin at, which came with the save, was refused.
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl Save {
    /// The [`version`](crate::Declarations::version) of the game that made it.
    pub fn game_version(&self) -> u32 {
        self.game_version
    }

    /// The saved variables, by name without `$`, to rename or convert.
    pub fn variables_mut(&mut self) -> &mut BTreeMap<EcoString, Value> {
        &mut self.variables
    }

    /// The saved items and their counts, to rename or convert.
    pub fn items_mut(&mut self) -> &mut BTreeMap<EcoString, u32> {
        &mut self.items
    }

    /// Moves a variable's value to another name.
    pub fn rename_variable(&mut self, old: &str, new: &str) {
        let value = self.variables.remove(old.trim_start_matches('$'));
        self.variables.extend(value.map(|value| (new.trim_start_matches('$').into(), value)));
    }

    /// Says that a node has another name now. This is needed only if its content was rewritten too.
    pub fn rename_node(&mut self, old: &str, new: &str) {
        for name in self.renamed_nodes.values_mut().filter(|name| *name == old) {
            *name = new.into();
        }
        self.renamed_nodes.entry(old.into()).or_insert_with(|| new.into());
    }

    /// Keeps only some of the scripts that were running. The others are at their end after a load.
    pub fn retain_scripts(&mut self, keep: impl Fn(ScriptId) -> bool) {
        self.scripts.retain(|(id, _)| keep(*id));
    }
}

impl Runner {
    /// Saves the game, at any point.
    pub fn save(&self) -> Save {
        self.save_showing([])
    }

    /// As [`save`](Self::save), for a host that still shows earlier lines, such as the question above a menu.
    /// [`restore_shown_line`](Self::restore_shown_line) then finds those even if they are reworded.
    pub fn save_showing<'a>(&self, lines: impl IntoIterator<Item = &'a KeptLine>) -> Save {
        let program = &*self.program;
        let state = &self.state;
        let mut recorder = Recorder::new(program);
        let mut shown_ops: Vec<_> = lines.into_iter().flat_map(|line| self.line(line).ops()).collect();
        let others = state.others.iter().flat_map(|others| others.iter());
        let mut scripts = Vec::new();
        for (&id, cursor) in [(&state.script, &state.cursor)].into_iter().chain(others) {
            scripts.push((id, SavedScript::new(self, &mut recorder, cursor)));
            shown_ops.extend(cursor.held().iter().filter_map(|(fragment, _)| fragment.op()));
        }
        let shown = shown_ops.into_iter().filter_map(|op| ShownLine::new(&mut recorder, op)).collect();
        // A hidden variable that is not set has nothing to say.
        let is_set = |id: VariableId| state.store.variables.get(id.index()).is_some_and(Option::is_some);
        let variables =
            program.variables().filter(|it| it.scope == Scope::Story && (!it.is_hidden() || is_set(it.id)));
        Save {
            version: Save::VERSION,
            game_version: program.version(),
            variables: variables.map(|variable| (variable.name.into(), self.value_of(variable.id))).collect(),
            items: state.store.items.as_deref().cloned().unwrap_or_default(),
            random: state.store.random,
            current: state.script,
            scripts,
            shown,
            memory: recorder.finish(&state.store),
            known_fields: program.tables.fields.clone(),
            known_renames: renames::declared_in(program),
            ..Save::default()
        }
    }
}

/// A saved value as a variable can hold it, in case an edit has changed its type or its flags.
fn convert(value: &Value, program: &Program, variable: VariableId) -> Option<Value> {
    let kind = program.variable_info(variable).kind;
    let converted = match (value, kind) {
        (Value::Flags(flags), Type::Any | Type::Flags) => program.renumbered(flags).into(),
        (Value::Flags(_), _) => return None,
        _ if kind.accepts(value) => value.clone(),
        (Value::Record(_), _)
        | (_, Type::Record | Type::Flags | Type::Any)
        | (Value::List(_), Type::Number) => {
            return None;
        }
        (_, Type::List) if value.is_true() => vec![value.clone()].into(),
        (_, Type::List) => kind.blank(),
        (_, Type::Bool) => Value::Bool(value.is_true()),
        (_, Type::Text) => Value::Text(value.clone().into_words()),
        (Value::Text(text), Type::Number) => Value::Number(text.trim().parse().ok()?),
        (_, Type::Number) => Value::Number(u8::from(value.is_true()).into()),
    };
    check_value(&converted).ok().map(|()| converted)
}
