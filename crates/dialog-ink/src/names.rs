//! What each name in a story stands for.

use std::collections::hash_map::Entry;

use dialog_core::Diagnostics;
use ecow::{EcoString, eco_format};
use foldhash::HashMap;

use crate::{
    includes::folder,
    script::Script,
    syntax::{Declaration, Expr, File, FlowKind, Item, Logic, Parameter, Part, Path, walk_items},
};

/// The position of a flow in [`Names::flows`]. Those of the files' tops come first, in the files' order.
pub(crate) type FlowId = usize;

/// A knot, a stitch, a function or the top of a file. Each becomes a node.
pub(crate) struct FlowInfo<'s> {
    pub kind: FlowKind,
    /// That of its node, such as `knot.stitch`.
    pub name: EcoString,
    /// Its own name, in its heading.
    pub written: &'s str,
    pub script: &'s Script<'s>,
    pub parameters: &'s [Parameter<'s>],
    pub body: &'s [Item<'s>],
    /// The knot of a stitch.
    pub knot: Option<FlowId>,
    /// Its parameters and temporary variables, each with whether it is a `ref`.
    pub locals: HashMap<&'s str, bool>,
}

/// What can be diverted to and counted: a flow, or a label in one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Place<'s> {
    pub flow: FlowId,
    pub label: Option<&'s str>,
}

/// What is declared for the whole story.
#[derive(Clone, Copy)]
pub(crate) enum Global<'s> {
    Variable,
    Constant(&'s Expr<'s>),
    /// A list, which is a variable too.
    List,
}

pub(crate) struct Names<'s> {
    pub files: &'s [File<'s>],
    pub flows: Vec<FlowInfo<'s>>,
    pub globals: HashMap<&'s str, Global<'s>>,
    /// How many arguments each takes.
    pub externals: HashMap<&'s str, usize>,
    /// By an item's name, the lists that have it.
    pub lists_with: HashMap<&'s str, Vec<&'s str>>,
    /// By the flow that it is directly in, and its own name. Knots, and the labels of files' tops, are in none.
    places: HashMap<(Option<FlowId>, &'s str), (Place<'s>, &'s str)>,
    /// By a knot and its own name, the first label of that name in any of its stitches.
    in_stitches: HashMap<(FlowId, &'s str), Place<'s>>,
}

impl<'s> Names<'s> {
    pub(crate) fn new(files: &'s [File<'s>], diagnostics: &mut Diagnostics) -> Self {
        let mut names = Self {
            files,
            flows: Vec::new(),
            globals: HashMap::default(),
            externals: HashMap::default(),
            lists_with: HashMap::default(),
            places: HashMap::default(),
            in_stitches: HashMap::default(),
        };
        for file in files {
            names.add_declarations(file, diagnostics);
        }
        for file in files {
            let path = file.script.source.name();
            names.add_flow(
                FlowInfo {
                    kind: FlowKind::Top,
                    name: path.strip_prefix(folder(&files[0])).unwrap_or(path).replace('\\', "/").into(),
                    written: &file.script.text[..0],
                    script: file.script,
                    parameters: &[],
                    body: &file.top,
                    knot: None,
                    locals: HashMap::default(),
                },
                diagnostics,
            );
        }
        for file in files {
            names.add_flows(file, diagnostics);
        }
        names
    }

    fn add_declarations(&mut self, file: &'s File<'s>, diagnostics: &mut Diagnostics) {
        for declaration in &file.declarations {
            let (name, global) = match declaration {
                Declaration::Variable { name, .. } => (*name, Global::Variable),
                Declaration::Constant { name, value } => (*name, Global::Constant(value)),
                Declaration::List { name, items } => {
                    for item in items {
                        self.lists_with.entry(item.name).or_default().push(name);
                    }
                    (*name, Global::List)
                }
                Declaration::External { name, parameters } => {
                    self.externals.insert(name, *parameters);
                    continue;
                }
            };
            match (self.globals.insert(name, global), global) {
                (None, _) => {}
                (Some(Global::Constant(first)), Global::Constant(again))
                    if first.written == again.written => {}
                (Some(_), _) => {
                    let error =
                        file.script.error("duplicate-variable", name, format!("`{name}` is declared twice"));
                    diagnostics.push(error.help(format!("to change a variable, write `~ {name} = …`")));
                }
            }
        }
    }

    fn add_flows(&mut self, file: &'s File<'s>, diagnostics: &mut Diagnostics) {
        let mut latest_knot = None;
        for flow in &file.flows {
            let knot = latest_knot.filter(|_| flow.kind == FlowKind::Stitch);
            if flow.kind != FlowKind::Stitch {
                latest_knot = Some(self.flows.len());
            }
            let name = knot.map_or(flow.name.into(), |knot: FlowId| {
                eco_format!("{}.{}", self.flows[knot].name, flow.name)
            });
            let place = Place { flow: self.flows.len(), label: None };
            if self.add_place(knot, flow.name, place, file.script, diagnostics) {
                let info = FlowInfo {
                    kind: flow.kind,
                    name,
                    written: flow.name,
                    script: file.script,
                    parameters: &flow.parameters,
                    body: &flow.body,
                    knot,
                    locals: flow.parameters.iter().map(|it| (it.name, it.is_ref)).collect(),
                };
                self.add_flow(info, diagnostics);
            } else {
                latest_knot = latest_knot.filter(|&knot| knot < self.flows.len());
            }
        }
    }

    /// Adds a flow, with its labels and temporary variables.
    fn add_flow(&mut self, mut info: FlowInfo<'s>, diagnostics: &mut Diagnostics) {
        let flow = self.flows.len();
        let is_top = info.kind == FlowKind::Top;
        let mut labels = Vec::new();
        walk_items(info.body, &mut |part| match part {
            Part::Item(Item::Choice(choice)) => labels.extend(choice.label),
            Part::Item(Item::Gather { label, .. }) => labels.extend(*label),
            Part::Item(Item::Logic { logic, .. })
                if let Logic::Assign { name, is_new: true, .. } = **logic =>
            {
                // Every knot can see those of a file's top.
                if is_top {
                    self.globals.entry(name).or_insert(Global::Variable);
                } else {
                    info.locals.entry(name).or_insert(false);
                }
            }
            Part::Item(_) | Part::Piece(_) | Part::Expr(_) => {}
        });
        let FlowInfo { script, knot, .. } = info;
        self.flows.push(info);
        for label in labels {
            let place = Place { flow, label: Some(label) };
            self.add_place((!is_top).then_some(flow), label, place, script, diagnostics);
            if let Some(knot) = knot {
                self.in_stitches.entry((knot, label)).or_insert(place);
            }
        }
    }

    /// Says whether the name was free.
    fn add_place(
        &mut self,
        parent: Option<FlowId>,
        name: &'s str,
        place: Place<'s>,
        script: &Script<'_>,
        diagnostics: &mut Diagnostics,
    ) -> bool {
        let (first, written) = match self.places.entry((parent, name)) {
            Entry::Vacant(free) => {
                free.insert((place, name));
                return true;
            }
            Entry::Occupied(taken) => *taken.get(),
        };
        let first_script = self.flows[first.flow].script;
        let error = script.error("duplicate-node", name, format!("two places here are named `{name}`"));
        diagnostics.push(
            error
                .related(first_script.source, first_script.span(written), "the first one")
                .help("rename one"),
        );
        false
    }

    /// The place that a path names, as it is written in a flow. The nearest of its first name is meant.
    pub(crate) fn place(&self, from: FlowId, path: Path<'s>) -> Option<Place<'s>> {
        let mut names = path.names();
        let first = names.next()?;
        let mut flows_around = std::iter::once(from).chain(self.flows[from].knot);
        let near = flows_around.find_map(|flow| {
            let is_itself = self.flows[flow].written == first;
            if is_itself { Some(Place { flow, label: None }) } else { self.inside(flow, first) }
        });
        let mut place = near.or_else(|| Some(self.places.get(&(None, first))?.0))?;
        for name in names {
            place = self.inside(place.flow, name).filter(|_| place.label.is_none())?;
        }
        Some(place)
    }

    fn inside(&self, flow: FlowId, name: &'s str) -> Option<Place<'s>> {
        let own = self.places.get(&(Some(flow), name)).map(|&(place, _)| place);
        own.or_else(|| self.in_stitches.get(&(flow, name)).copied())
    }

    /// The function of this name.
    pub(crate) fn function(&self, name: &'s str) -> Option<FlowId> {
        let (place, _) = self.places.get(&(None, name))?;
        Some(place.flow).filter(|&flow| self.flows[flow].kind == FlowKind::Function && place.label.is_none())
    }

    /// Whether a name is a variable's, as it is written in a flow.
    pub(crate) fn is_variable(&self, from: FlowId, name: &str) -> bool {
        self.flows[from].locals.contains_key(name) || self.globals.contains_key(name)
    }

    /// The name of a place in the whole story.
    pub(crate) fn full_name(&self, place: Place<'_>) -> EcoString {
        let flow = &self.flows[place.flow];
        match place.label {
            Some(label) if flow.kind == FlowKind::Top => label.into(),
            Some(label) => eco_format!("{}.{label}", flow.name),
            None => flow.name.clone(),
        }
    }

    /// Each way to name a place from a flow, for a hint.
    pub(crate) fn spellings(&self, from: FlowId) -> Vec<EcoString> {
        let mut spellings = Vec::new();
        for (&(parent, name), &(place, _)) in &self.places {
            spellings.push(self.full_name(place));
            if parent.is_some_and(|it| it == from || Some(it) == self.flows[from].knot) {
                spellings.push(name.into());
            }
        }
        spellings.sort_unstable();
        spellings
    }
}
