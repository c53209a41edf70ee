//! Names each node, and gathers those of one title into their group.

use dialog_core::{
    Diagnostic, Diagnostics, Source, Story,
    story::{self, Way},
};
use ecow::{EcoString, eco_format};
use foldhash::{HashMap, HashSet};

use crate::{
    mistake::span_in,
    syntax::{File, Jump, Node, Part, Target},
};

/// How many detours are followed to rule out that a node runs inside itself.
const DETOURS_FOLLOWED: usize = 256;

/// Every node of the story that Yarn can name.
#[derive(Default)]
pub(crate) struct Places<'s> {
    /// Yarn's own, in the order written.
    pub all: Vec<Place<'s>>,
    /// The members of each group, by its title, as positions in `all`.
    pub groups: HashMap<&'s str, Vec<usize>>,
    /// The name of each node and group, those of other languages included.
    by_name: HashMap<EcoString, Facts>,
    /// Those names, in order.
    pub names: Vec<EcoString>,
}

pub(crate) struct Place<'s> {
    /// Its title. A member of a group has a dot and its subtitle too, or else a hash of how it begins.
    pub name: EcoString,
    pub node: &'s Node<'s>,
    pub source: &'s Source,
}

#[derive(Default)]
pub(crate) struct Facts {
    pub is_untracked: bool,
    /// The nodes that it runs and comes back from.
    detours: Vec<EcoString>,
    /// Whether it may also run others, which are not known.
    has_unknown_detours: bool,
}

impl Facts {
    /// Whether another node can run while this one is unfinished.
    pub(crate) fn can_wait(&self) -> bool {
        self.has_unknown_detours || !self.detours.is_empty()
    }
}

impl<'s> Places<'s> {
    pub(crate) fn new(files: &'s [File<'s>], others: &[&Story], found: &mut Diagnostics) -> Self {
        let mut places = Self::default();
        for node in others.iter().flat_map(|story| &story.nodes).filter(|node| node.kind.is_place()) {
            let mut facts = Facts::default();
            node.walk(|it| facts.has_unknown_detours |= it.kind.way().is_some_and(|way| way != Way::Goto));
            places.by_name.insert(node.name.clone(), facts);
        }
        let mut first_of_title = HashMap::<&str, (&Node<'_>, &Source)>::default();
        for file in files {
            for node in &file.nodes {
                let (first, first_source) = *first_of_title.entry(node.title).or_insert((node, file.source));
                if first.when.is_empty() == node.when.is_empty() {
                    places.add(node, file.source);
                } else {
                    let error = mixed_group(node, file.source);
                    found.push(error.related(
                        first_source,
                        span_in(first_source, first.title),
                        "the first one",
                    ));
                }
            }
        }
        places.names = places.by_name.keys().cloned().collect();
        places.names.sort_unstable();
        places
    }

    pub(crate) fn facts(&self, name: &str) -> Option<&Facts> {
        self.by_name.get(name)
    }

    /// Whether a node's detours may lead back into it, so that several of its visits are unfinished at once.
    /// A wrong yes only tells the play-tester less, so that is the answer where there are too many to follow.
    pub(crate) fn may_recurse(&self, name: &str) -> bool {
        let mut seen = HashSet::default();
        let mut pending = vec![name];
        while let Some(next) = pending.pop() {
            let Some(facts) = self.facts(next) else { continue };
            if seen.len() + facts.detours.len() > DETOURS_FOLLOWED {
                return true;
            }
            // A member of a group is entered by the group's title.
            let leads_back = |detour: &EcoString| is_within(name, detour);
            if facts.has_unknown_detours || facts.detours.iter().any(leads_back) {
                return true;
            }
            pending.extend(facts.detours.iter().map(EcoString::as_str).filter(|&detour| seen.insert(detour)));
        }
        false
    }

    /// Two nodes of one name are both added, for the compiler to report.
    fn add(&mut self, node: &'s Node<'s>, source: &'s Source) {
        let name = self.name_of(node);
        let mut facts = Facts { is_untracked: node.is_untracked, ..Facts::default() };
        node.walk(&mut |part| match part {
            Part::Jump(Jump { is_detour: true, target: Target::Named(name), .. }) => {
                facts.detours.push((*name).into());
            }
            Part::Jump(Jump { is_detour: true, .. }) => facts.has_unknown_detours = true,
            _ => {}
        });
        if !node.when.is_empty() {
            self.groups.entry(node.title).or_default().push(self.all.len());
            // A visit to a group lasts as long as that to its member.
            let group = self.by_name.entry(node.title.into()).or_default();
            group.is_untracked |= facts.is_untracked;
            group.detours.extend_from_slice(&facts.detours);
            group.has_unknown_detours |= facts.has_unknown_detours;
        }
        self.by_name.insert(name.clone(), facts);
        self.all.push(Place { name, node, source });
    }

    fn name_of(&self, node: &Node<'_>) -> EcoString {
        if node.when.is_empty() {
            return node.title.into();
        }
        if let Some(subtitle) = node.subtitle {
            return eco_format!("{}.{subtitle}", node.title);
        }
        // Unlike a position, this stays the same when other members are added or moved.
        let mut first_line = None;
        node.walk(&mut |part| {
            if let Part::Line(line) = part {
                first_line.get_or_insert(line.id().unwrap_or(line.wording.written));
            }
        });
        let opening: String = node.when.iter().map(|condition| condition.written).chain(first_line).collect();
        let name = story::Node::unnamed_part(node.title, &short_hash(&opening));
        if self.by_name.contains_key(&name) {
            eco_format!("{name}-{}", self.groups[node.title].len())
        } else {
            name
        }
    }
}

/// Whether a name is a title, or that of a member of its group.
pub(crate) fn is_within(name: &str, title: &str) -> bool {
    name.strip_prefix(title).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// Six digits that stand for a text. Saves hold them, so they never change.
pub(crate) fn short_hash(text: &str) -> EcoString {
    eco_format!("{:06x}", xxhash_rust::xxh3::xxh3_64(text.as_bytes()) >> 40)
}

fn mixed_group(node: &Node<'_>, source: &Source) -> Diagnostic {
    let message = format!("two nodes are named `{}`, and only one has a `when`", node.title);
    let error = Diagnostic::error("duplicate-node", source, span_in(source, node.title), message);
    error.help("rename one or, to make them a group, give the other `when: always`")
}
