//! Follows renames inside saved values: of a node whose name a variable holds, and of a list's flags.

use ecow::EcoString;
use foldhash::HashMap;

use super::nodes::Nodes;
use crate::{
    names::NameKind,
    program::Program,
    save::memory::Memory,
    value::{Flag, Flags, Value},
};

/// What the lists of flags that a save knew have become.
#[derive(Default)]
pub(super) struct FlagLists<'a> {
    /// By its old name, each list that has another now.
    names: HashMap<&'a str, &'a str>,
    /// By its old list and name, each flag that is still there.
    flags: HashMap<(&'a str, &'a str), &'a Flag>,
}

impl<'a> FlagLists<'a> {
    /// A list that is gone has become the new one that shares most flags with it. A flag that is gone has become
    /// the one that it is declared to be, or else a new one in its place.
    pub(super) fn new(memory: &'a Memory, program: &'a Program) -> Self {
        let mut lists = Self::default();
        let is_new_list = |name: &&str| memory.flag_lists.iter().all(|(old, _)| old != name);
        for (old_name, old_flags) in &memory.flag_lists {
            let mut flags = program.flag_list(old_name);
            if flags.is_empty() {
                let shared =
                    |flags: &&[Flag]| flags.iter().filter(|flag| old_flags.contains(&flag.name)).count();
                let new_lists = program.flag_list_names().filter(is_new_list).map(|it| program.flag_list(it));
                flags = new_lists.filter(|flags| shared(flags) > 0).max_by_key(shared).unwrap_or_default();
                lists.names.extend(flags.first().map(|flag| (old_name.as_str(), flag.list.as_str())));
            }
            let by_name: HashMap<&str, &Flag> = flags.iter().map(|flag| (flag.name.as_str(), flag)).collect();
            for (position, old) in old_flags.iter().enumerate() {
                let declared = program.renamed(NameKind::Item, old).and_then(|new| by_name.get(new));
                let in_its_place = || flags.get(position).filter(|flag| !old_flags.contains(&flag.name));
                let flag = by_name.get(old.as_str()).or(declared).copied().or_else(in_its_place);
                lists.flags.extend(flag.map(|flag| ((old_name.as_str(), old.as_str()), flag)));
            }
        }
        lists
    }

    /// Today's name for a list, if that is another.
    pub(super) fn new_name(&self, old: &str) -> Option<&'a str> {
        self.names.get(old).copied()
    }

    fn today(&self, old: &Flags) -> Flags {
        // One that the game has put into the save is in no list that the save knew.
        let flag = |old: &Flag| {
            self.flags.get(&(&*old.list, &*old.name)).map_or_else(|| old.clone(), |&it| it.clone())
        };
        let list = |old: EcoString| self.new_name(&old).map_or(old.clone(), Into::into);
        Flags::new(old.as_slice().iter().map(flag).collect(), || old.lists().into_iter().map(list).collect())
    }
}

/// A saved value with today's names in it, if it can have any.
pub(super) fn renamed(
    value: &Value,
    lists: &FlagLists<'_>,
    nodes: &Nodes<'_>,
    program: &Program,
) -> Option<Value> {
    match value {
        Value::Flags(flags) => Some(lists.today(flags).into()),
        Value::Text(old) if !nodes.have_their_names() => new_place_name(old, nodes, program).map(Value::from),
        _ => None,
    }
}

/// A text is taken for the name of a renamed place only if the script now writes the new name, and never the old.
fn new_place_name<'p>(old: &str, nodes: &Nodes<'_>, program: &'p Program) -> Option<&'p str> {
    let in_renamed_parent = || {
        let (parent, own) = old.rsplit_once('.')?;
        program.node(&format!("{}.{own}", program.node_name(nodes.find(parent)?)))
    };
    let new = program.node_name(nodes.find(old).or_else(in_renamed_parent)?);
    let is_written = |name| program.tables.names.iter().any(|&text| program.tables.str(text) == name);
    (new != old && is_written(new) && !is_written(old)).then_some(new)
}
