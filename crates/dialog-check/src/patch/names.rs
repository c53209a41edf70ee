//! Finds the names that saves hold and a patch no longer has: variables, items, speakers, pictures and music.

use dialog_core::{
    Assets, Diagnostic, Game, Program, Vocabulary,
    assets::AssetKind,
    names::NameKind,
    program::{Op, OpId},
};
use ecow::EcoString;
use foldhash::HashSet;

use super::{
    counterparts::Counterparts,
    findings::warning,
    holdings::{Holding, new_name},
};
use crate::arguments::written_words;

/// What a name is of.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Named {
    Variable,
    Item,
    Speaker,
    File(AssetKind),
    /// A look of the speaker with this id.
    Look(EcoString),
}

/// A name that the released story uses and the patched one does not.
pub(super) struct Gone {
    named: Named,
    name: EcoString,
    /// Where the released story first uses it.
    op: OpId,
    /// The new name that the patched story has in its place.
    successor: Option<EcoString>,
}

/// The names that are gone, and that a save would miss.
pub(super) fn gone(released: &Game, patched: &Game, counterparts: &Counterparts) -> Vec<Gone> {
    let old_files = Assets::new(&**released.files());
    let new_files = Assets::new(&**patched.files());
    let released = released.program();
    let patched = patched.program();
    let (all, new_names) = all_gone(released, patched, counterparts);
    let has_new_items = new_names.iter().any(|(named, _)| *named == Named::Item);
    let is_missed = |gone: &Gone| {
        let has_file = |assets: &Assets, is_patched: bool| match &gone.named {
            Named::File(kind) => assets.find(*kind, &gone.name, "").is_some(),
            Named::Look(id) => {
                let id = if is_patched { new_name(released, patched, NameKind::Speaker, id) } else { id };
                assets.look(id, &gone.name, "").is_some()
            }
            Named::Variable | Named::Item | Named::Speaker => false,
        };
        match gone.named {
            Named::Variable => true,
            Named::Item => has_new_items,
            Named::Speaker => gone.successor.is_some(),
            // A picture that is only out of use can still be shown.
            Named::File(_) | Named::Look(_) => {
                !has_file(&new_files, true) && (gone.successor.is_some() || has_file(&old_files, false))
            }
        }
    };
    all.into_iter().filter(is_missed).collect()
}

pub(super) fn gone_variables(
    released: &Program,
    patched: &Program,
    counterparts: &Counterparts,
) -> Vec<Gone> {
    let (all, _) = all_gone(released, patched, counterparts);
    all.into_iter().filter(|gone| gone.named == Named::Variable).collect()
}

/// The names that only the released story has, and those that only the patched one has.
fn all_gone(
    released: &Program,
    patched: &Program,
    counterparts: &Counterparts,
) -> (Vec<Gone>, HashSet<Name>) {
    let stage = Vocabulary::stage();
    let in_patched: HashSet<Name> = patched.op_ids().flat_map(|op| names(patched, op, &stage)).collect();
    let mut new_names = in_patched.clone();
    let mut all = Vec::<Gone>::new();
    let mut uses = Vec::new();
    for op in released.op_ids() {
        for (named, name) in names(released, op, &stage) {
            let named = if let Named::Look(id) = named {
                Named::Look(new_name(released, patched, NameKind::Speaker, &id).into())
            } else {
                named
            };
            let now = (named.clone(), new_name(released, patched, named.kind(), &name).into());
            new_names.remove(&now);
            let is_declared = named == Named::Variable && patched.variable(&now.1).is_some();
            if !in_patched.contains(&now) && !is_declared {
                uses.push(Gone { named, name, op, successor: None });
            }
        }
    }

    let mut positions = foldhash::HashMap::default();
    for gone in uses {
        let in_its_place = counterparts.of(gone.op).into_iter().flat_map(|op| names(patched, op, &stage));
        let mut fresh = in_its_place.filter(|name| name.0 == gone.named && new_names.contains(name));
        let successor = fresh.next().map(|(_, name)| name);
        let position = *positions.entry((gone.named.clone(), gone.name.clone())).or_insert(all.len());
        match all.get_mut(position) {
            Some(first) => first.successor = first.successor.take().or(successor),
            None => all.push(Gone { successor, ..gone }),
        }
    }
    // The looks of a speaker who is gone go with them.
    let speakers: HashSet<_> =
        all.iter().filter(|it| it.named == Named::Speaker).map(|it| it.name.clone()).collect();
    all.retain(|gone| !matches!(&gone.named, Named::Look(id) if speakers.contains(id)));
    (all, new_names)
}

type Name = (Named, EcoString);

/// The names that an op puts into a save, and the items that it asks for.
fn names(program: &Program, op: OpId, stage: &Vocabulary) -> Vec<Name> {
    let mut names = Vec::new();
    let changed = Holding::changed_by(program, op);
    if let Some(Holding::Variable(id)) = changed {
        names.push((Named::Variable, program.variable_info(id).name.into()));
    }
    for holding in changed.into_iter().chain(Holding::read_by(program, op)) {
        if let Holding::Item(item) = holding {
            names.push((Named::Item, item));
        }
    }
    if let Op::Say { speaker, text } = program.op(op) {
        let id = program.speaker_id(speaker);
        names.push((Named::Speaker, id.into()));
        names.extend(program.look(text).map(|look| (Named::Look(id.into()), look.into())));
    }
    if let Op::Command { command, args } = program.op(op) {
        let words = written_words(program, args);
        names.extend(left_on_stage(program.signature(command).name(), &words, stage).unwrap_or_default());
    }
    names
}

/// What a command leaves on the stage, if all of its arguments are written out.
fn left_on_stage(command: &str, words: &[Option<&str>], stage: &Vocabulary) -> Option<Vec<Name>> {
    let forms = stage.get(command)?.bind(words).ok()?;
    let words: Vec<&str> = words.iter().copied().collect::<Option<_>>()?;
    let id = forms.iter().position(|&form| form == "ID").map(|position| words[position]);
    let mut names = Vec::new();
    for (form, word) in forms.into_iter().zip(words) {
        let named = match form {
            "IMAGE" => Named::File(AssetKind::Picture),
            "SOUND" if command == "music" => Named::File(AssetKind::Sound),
            "LOOK" => Named::Look(id?.into()),
            "ID" => Named::Speaker,
            _ => continue,
        };
        names.push((named, word.into()));
    }
    Some(names)
}

impl Named {
    fn kind(&self) -> NameKind {
        match self {
            Self::Variable => NameKind::Variable,
            Self::Item => NameKind::Item,
            Self::Speaker => NameKind::Speaker,
            Self::File(_) | Self::Look(_) => NameKind::Asset,
        }
    }
}

impl Gone {
    pub(super) fn warning(&self, released: &Program) -> Diagnostic {
        let name = &self.name;
        let (code, table, message) = match &self.named {
            Named::Variable => (
                "dropped-variable",
                "variables",
                format!("saves hold `${name}`, and the new version has no such variable"),
            ),
            Named::Item => (
                "dropped-name",
                "items",
                format!("saves hold `{name}`, and the new version has no such item"),
            ),
            Named::Speaker => (
                "dropped-name",
                "speakers",
                format!("saves know `{name}`, and the new version has no such speaker"),
            ),
            Named::File(AssetKind::Picture) | Named::Look(_) => (
                "dropped-name",
                "assets",
                format!("saves show `{name}`, and the new version has no such picture"),
            ),
            Named::File(_) => (
                "dropped-name",
                "assets",
                format!("saves play `{name}`, and the new version has no such music"),
            ),
        };
        let entry =
            format!("{table} = {{ {name:?} = {:?} }}", self.successor.as_deref().unwrap_or("new name"));
        let help = format!("if it was renamed, say so under `[renamed]` in dialog.toml: `{entry}`");
        warning(released, self.op, code, message, help)
    }

    /// The variable or item that it seems to have been renamed to.
    pub(super) fn successor_in(&self, patched: &Program) -> Option<Holding> {
        let successor = self.successor.as_ref()?;
        match self.named {
            Named::Variable => patched.variable(successor).map(Holding::Variable),
            Named::Item => Some(Holding::Item(successor.clone())),
            Named::Speaker | Named::File(_) | Named::Look(_) => None,
        }
    }
}
