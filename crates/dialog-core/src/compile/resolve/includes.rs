//! Finds what nodes share through includes, in a story whose includes are a part of the includer's visit.

use foldhash::{HashMap, HashSet};

use crate::{
    names::composed,
    program::NodeId,
    story::{Node, NodeKind, Story, Way},
};

/// The locals that cross includes. Each is said to belong to one of the nodes that share it.
#[derive(Debug, Default)]
pub struct SharedLocals<'a> {
    /// By a node and a local's name.
    pub(super) owners: HashMap<(NodeId, &'a str), NodeId>,
    /// Those that a widget uses, by their owners.
    of_widgets: HashSet<(NodeId, &'a str)>,
}

impl SharedLocals<'_> {
    /// The node that a local belongs to, when it is used in `node`. Both are positions in [`Story::nodes`].
    pub fn owner(&self, node: usize, name: &str) -> usize {
        self.owners.get(&(NodeId::at(node), name)).map_or(node, |owner| owner.index())
    }

    pub(super) fn is_used_by_widget(&self, owner: NodeId, name: &str) -> bool {
        self.of_widgets.contains(&(owner, name))
    }
}

impl Story {
    /// Which locals of different nodes are one variable, for a tool that follows them.
    pub fn shared_locals(&self) -> SharedLocals<'_> {
        let nodes: Vec<_> = self.nodes.iter().collect();
        let mut computed = Vec::new();
        if self.includes_share_visit {
            let destinations = self.destinations(&Default::default());
            computed.extend(destinations.includes().map(|(from, to)| (NodeId::at(from), NodeId::at(to))));
        }
        Includes::new(self, &nodes, &computed).shared_locals(&nodes)
    }
}

/// The nodes that include each node. Where an include is a visit of its own it shares nothing, and none is listed.
#[derive(Default)]
pub(super) struct Includes(HashMap<NodeId, Vec<NodeId>>);

impl Includes {
    /// `computed` has each node with one that it includes by a computed name.
    pub(super) fn new(story: &Story, nodes: &[&Node], computed: &[(NodeId, NodeId)]) -> Self {
        if !story.includes_share_visit {
            return Self::default();
        }
        let mut by_name = HashMap::<_, Vec<NodeId>>::default();
        let mut passages = Vec::new();
        for (index, node) in nodes.iter().enumerate() {
            passages.extend((node.kind == NodeKind::Passage).then_some(NodeId::at(index)));
            node.walk(|statement| {
                if statement.kind.way() == Some(Way::Include)
                    && let Some(target) = statement.target()
                {
                    by_name.entry(composed(&target.node)).or_default().push(NodeId::at(index));
                }
            });
        }
        let mut includers = HashMap::<NodeId, Vec<NodeId>>::default();
        for (index, node) in nodes.iter().enumerate() {
            includers.extend(by_name.remove(&composed(&node.name)).map(|all| (NodeId::at(index), all)));
            if matches!(node.kind, NodeKind::Header | NodeKind::Footer) {
                includers.entry(NodeId::at(index)).or_default().extend(&passages);
            }
        }
        for &(includer, included) in computed {
            includers.entry(included).or_default().push(includer);
        }
        Self(includers)
    }

    pub(super) fn is_included(&self, node: NodeId) -> bool {
        self.0.contains_key(&node)
    }

    /// Makes one variable of the locals of one name that can be on screen together.
    ///
    /// If `Hall` includes `Lamp` and `Door`, their `_n` is one, even if `Hall` has none. If `Yard` includes `Door`
    /// too, so is its `_n`. But the `_word` of `Hall` and of `Yard` are two, unless `Door` has one.
    pub(super) fn shared_locals<'a>(&self, nodes: &[&'a Node]) -> SharedLocals<'a> {
        let mut shared = SharedLocals::default();
        if self.0.is_empty() {
            return shared;
        }
        let mut users = HashMap::<&str, Vec<NodeId>>::default();
        for (index, node) in nodes.iter().enumerate() {
            for name in locals(node) {
                users.entry(name).or_default().push(NodeId::at(index));
            }
        }
        for (name, users) in users {
            let mut neighbours = self.includes_above(&users);
            // The owner is an included node, since analyses take only the locals of those to cross an include.
            for &owner in users.iter().filter(|&&user| self.is_included(user)) {
                let mut pending = vec![owner];
                while let Some(node) = pending.pop() {
                    let Some(next) = neighbours.remove(&node) else { continue };
                    pending.extend(next);
                    if users.binary_search(&node).is_ok() {
                        shared.owners.insert((node, name), owner);
                        if nodes[node.index()].kind == NodeKind::Widget {
                            shared.of_widgets.insert((owner, name));
                        }
                    }
                }
            }
        }
        shared
    }

    /// Each include that leads to these nodes, directly or not, listed at both its ends.
    fn includes_above(&self, nodes: &[NodeId]) -> HashMap<NodeId, Vec<NodeId>> {
        let mut neighbours = HashMap::<NodeId, Vec<NodeId>>::default();
        let mut seen: HashSet<NodeId> = nodes.iter().copied().collect();
        let mut pending = nodes.to_vec();
        while let Some(node) = pending.pop() {
            for &includer in self.0.get(&node).into_iter().flatten() {
                neighbours.entry(node).or_default().push(includer);
                neighbours.entry(includer).or_default().push(node);
                if seen.insert(includer) {
                    pending.push(includer);
                }
            }
        }
        neighbours
    }
}

/// The names of the locals that a writer has used in a node. A widget's parameters are its own.
fn locals(node: &Node) -> HashSet<&str> {
    let mut names = HashSet::default();
    for statement in &node.body {
        statement.variables(&mut |variable| {
            if variable.local && !variable.is_hidden() {
                names.insert(variable.name.as_str());
            }
        });
    }
    for parameter in node.parameters.variables() {
        names.remove(parameter.name.as_str());
    }
    names
}
