//! The second pass: numbers the nodes and the variables, so that a name can be looked up.

mod includes;
mod renames;

use std::{borrow::Cow, collections::hash_map::Entry};

use ecow::EcoString;
use foldhash::HashMap;

use self::includes::Includes;
pub use self::includes::SharedLocals;
use self::renames::Rename;
use super::lower::Lowered;
use crate::{
    diagnostic::{Diagnostic, Diagnostics, Suggester},
    names::composed,
    program::{NodeId, VariableId},
    story::{
        Declarations, Expr, ExprKind, Node, NodeKind, Statement, StatementKind, Story, Typing, Variable,
    },
};

/// What each name in a story stands for.
pub(super) struct Names<'a> {
    pub story: &'a Story,
    pub lowered: &'a Lowered<'a>,
    pub declarations: &'a Declarations,
    pub suggester: Suggester,
    /// A variable exists if the game declares it or something sets it.
    pub variables: Vec<NamedVariable<'a>>,
    /// Each place that sets one, in the order written.
    pub stores: Vec<Store<'a>>,
    pub renames: Vec<Rename<'a>>,
    nodes: HashMap<EcoString, NodeId>,
    variables_by_name: HashMap<(Option<NodeId>, &'a str), VariableId>,
    includes: Includes,
    shared: SharedLocals<'a>,
    has_globals: bool,
}

pub(super) struct NamedVariable<'a> {
    pub name: &'a str,
    /// The node that it is local to.
    pub owner: Option<NodeId>,
    /// Whether it takes values of any type, rather than keep to that of its first.
    pub is_flexible: bool,
}

/// A place that sets a variable.
pub(super) struct Store<'a> {
    pub id: VariableId,
    pub variable: &'a Variable,
    pub node: NodeId,
    /// A `set`, an input, a quotation, or the call of a method that changes it.
    pub statement: &'a Statement,
}

impl<'a> Names<'a> {
    /// `computed_includes` has each node with one that it includes by a computed name.
    pub(super) fn resolve(
        lowered: &'a Lowered<'a>,
        computed_includes: &[(NodeId, NodeId)],
        found: &mut Diagnostics,
    ) -> Self {
        let Lowered { story, declarations, .. } = *lowered;
        let nodes: Vec<&Node> = lowered.nodes.iter().map(|node| &**node).collect();
        let includes = Includes::new(story, &nodes, computed_includes);
        let mut names = Self {
            story,
            lowered,
            declarations,
            suggester: Suggester::default(),
            variables: Vec::new(),
            stores: Vec::new(),
            renames: Vec::new(),
            nodes: HashMap::default(),
            variables_by_name: HashMap::default(),
            shared: includes.shared_locals(&nodes),
            includes,
            has_globals: false,
        };
        names.number_nodes(found);
        for name in declarations.variables.keys() {
            names.add_variable(None, name);
        }
        lowered.stores(|statement, node| names.note_store(statement, node));
        names.add_unset_hidden_variables();
        for (node, variable) in &lowered.flexible {
            if let Some(id) = names.variable(variable, *node) {
                names.variables[id.index()].is_flexible = true;
            }
        }
        names.renames = renames::resolve(&names, found);
        names
    }

    pub(super) fn node(&self, name: &str) -> Option<NodeId> {
        self.nodes.get(&*composed(name)).copied()
    }

    /// A node, once it has been lowered.
    pub(super) fn written(&self, node: NodeId) -> &'a Node {
        &self.lowered.nodes[node.index()]
    }

    pub(super) fn each_node(&self) -> impl Iterator<Item = (NodeId, &'a Node)> + use<'a> {
        self.lowered.nodes.iter().enumerate().map(|(index, node)| (NodeId::at(index), &**node))
    }

    /// The names of the nodes that a jump can name.
    pub(super) fn node_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.story.nodes.iter().filter(|node| node.kind.is_place()).map(|node| node.name.as_str())
    }

    /// Whether another node includes this one as a part of its own visit.
    pub(super) fn is_included(&self, node: NodeId) -> bool {
        self.includes.is_included(node)
    }

    /// The variable that is meant in `node`.
    pub(super) fn variable(&self, variable: &Variable, node: NodeId) -> Option<VariableId> {
        self.variables_by_name.get(&(self.owner(variable, node), variable.name.as_str())).copied()
    }

    pub(super) fn global(&self, name: &str) -> Option<VariableId> {
        self.variables_by_name.get(&(None, name)).copied()
    }

    /// Whether a mention in running text is shown as written. In a story with no variables, each `$word` is.
    pub(super) fn is_only_text(&self, mention: &Variable, node: NodeId) -> bool {
        if mention.local { self.variable(mention, node).is_none() } else { !self.has_globals }
    }

    /// Whether a variable is a local that crosses includes.
    pub(super) fn is_shared(&self, variable: &NamedVariable<'_>) -> bool {
        variable.owner.is_some_and(|owner| self.shared.owners.contains_key(&(owner, variable.name)))
    }

    /// Each node that uses a local which crosses includes, with that local.
    pub(super) fn shared_locals(&self) -> Vec<(NodeId, VariableId)> {
        let mut shared = Vec::new();
        for (&(node, name), &owner) in &self.shared.owners {
            if let Some(&id) = self.variables_by_name.get(&(Some(owner), name)) {
                shared.push((node, id));
            }
        }
        shared.sort_unstable();
        shared
    }

    /// The node that a variable, as it is used in `node`, is local to.
    fn owner(&self, variable: &Variable, node: NodeId) -> Option<NodeId> {
        variable.local.then(|| NodeId::at(self.shared.owner(node.index(), &variable.name)))
    }

    fn number_nodes(&mut self, found: &mut Diagnostics) {
        let nodes = &self.lowered.nodes;
        self.nodes.reserve(nodes.len());
        for (index, node) in nodes.iter().enumerate() {
            match self.nodes.entry(composed(&node.name).into()) {
                Entry::Vacant(slot) => {
                    slot.insert(NodeId::at(index));
                }
                Entry::Occupied(_) if node.kind == NodeKind::Hidden => {}
                Entry::Occupied(first) => found.push(duplicate(node, &nodes[first.get().index()])),
            }
        }
    }

    fn note_store(&mut self, statement: &'a Statement, node: NodeId) {
        if let StatementKind::Command { name, args } = &statement.kind
            && self.declarations.vocabulary.get(name).is_none()
        {
            // An unknown command may be meant to set a variable that it names. One error is enough for that.
            for name in args.iter().filter_map(Expr::word).filter_map(|word| word.strip_prefix('$')) {
                self.add_variable(None, name);
            }
            return;
        }
        let variable = match &statement.kind {
            StatementKind::Set(assignment) => &assignment.variable,
            StatementKind::Input(input) => &input.variable,
            StatementKind::Quote(quote) => &quote.variable,
            StatementKind::Evaluate { value } if let Some((variable, _)) = value.changed_place() => variable,
            _ => return,
        };
        let id = self.add_variable(self.owner(variable, node), &variable.name);
        self.variables[id.index()].is_flexible |= self.written(node).typing == Typing::Loose;
        self.stores.push(Store { id, variable, node, statement });
    }

    /// Adds those that lowering reads and nothing sets, as the arguments of a widget that is never called.
    fn add_unset_hidden_variables(&mut self) {
        for node in self.lowered.nodes.iter().filter(|node| matches!(node, Cow::Owned(_))) {
            node.walk(|statement| {
                statement.terms(|term| {
                    if let ExprKind::Variable(variable) = &term.kind
                        && variable.is_hidden()
                        && !variable.local
                    {
                        self.add_variable(None, &variable.name);
                    }
                });
            });
        }
    }

    fn add_variable(&mut self, owner: Option<NodeId>, name: &'a str) -> VariableId {
        *self.variables_by_name.entry((owner, name)).or_insert_with(|| {
            let is_hidden = crate::story::is_hidden(name);
            self.has_globals |= owner.is_none() && !is_hidden;
            // Each widget that has an `_i` shares it with all its callers, which may have nothing else in common.
            let is_widgets = owner.is_some_and(|owner| self.shared.is_used_by_widget(owner, name));
            self.variables.push(NamedVariable { name, owner, is_flexible: is_hidden || is_widgets });
            VariableId::at(self.variables.len() - 1)
        })
    }
}

fn duplicate(node: &Node, first: &Node) -> Diagnostic {
    let message = match node.as_widget() {
        Some(name) => format!("two widgets are named `{name}`"),
        None => format!("two nodes are named `{}`", node.name),
    };
    let is_named_by_file = node.kind == NodeKind::Script || first.kind == NodeKind::Script;
    let help = if is_named_by_file { "rename one; a script is named after its file" } else { "rename one" };
    Diagnostic::error("duplicate-node", &node.source, node.span, message)
        .related(&first.source, first.span, "the first one")
        .help(help)
}
