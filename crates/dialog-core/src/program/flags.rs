//! The lists of flags that a story declares.

use ecow::EcoString;
use foldhash::HashMap;

use super::Program;
use crate::value::{Flag, Flags};

/// The flags of each list, by its name.
pub(super) type FlagLists = HashMap<EcoString, Vec<Flag>>;

impl Program {
    /// The flags of the list of this name, as they are declared.
    pub fn flag_list(&self, name: &str) -> &[Flag] {
        let read = || {
            let mut lists = FlagLists::default();
            for (list, flags) in &self.tables.flag_lists {
                let list = EcoString::from(self.tables.str(*list));
                let flag =
                    |&(name, number)| Flag { number, list: list.clone(), name: self.tables.str(name).into() };
                lists.insert(list.clone(), flags.iter().map(flag).collect());
            }
            lists
        };
        self.flag_lists.get_or_init(read).get(name).map_or(&[], Vec::as_slice)
    }

    /// The flags of these names, each written as `List.flag` or as a name that only one list has, unless the story
    /// lacks one. A list's name alone adds no flag, and says where those of an empty set are drawn from.
    pub fn flags<'n>(&self, names: impl IntoIterator<Item = &'n str>) -> Option<Flags> {
        let mut flags = Vec::new();
        let mut lists = Vec::new();
        for name in names {
            match name.split_once('.') {
                Some((list, name)) => {
                    flags.push(self.flag_list(list).iter().find(|it| it.name == name)?.clone())
                }
                None => match self.flag_list(name).first() {
                    Some(first) => lists.push(first.list.clone()),
                    None => flags.push(self.only_flag_named(name)?.clone()),
                },
            }
        }
        Some(Flags::new(flags, || lists))
    }

    pub(crate) fn flag_list_names(&self) -> impl Iterator<Item = &str> {
        self.tables.flag_lists.iter().map(|(list, _)| self.tables.str(*list))
    }

    fn only_flag_named(&self, name: &str) -> Option<&Flag> {
        let lists = self.flag_list_names().map(|list| self.flag_list(list));
        let mut named = lists.flatten().filter(|flag| flag.name == name);
        named.next().filter(|_| named.next().is_none())
    }

    /// Flags from another draft, with today's numbers and without those that are gone.
    pub(crate) fn renumbered(&self, old: &Flags) -> Flags {
        let today = |flag: &Flag| self.flag_list(&flag.list).iter().find(|it| it.name == flag.name).cloned();
        Flags::new(old.as_slice().iter().filter_map(today).collect(), || old.lists())
    }
}
