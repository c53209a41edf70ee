//! Finds the ways in which a statement leaves its node.

use std::{cell::OnceCell, sync::LazyLock};

use dialog_core::{
    Declarations, Story, Vocabulary,
    compile::Destinations,
    story::{Expr, ExprKind, Node, Statement, StatementKind, Way},
};
use foldhash::HashMap;

/// How a statement leaves its node.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ExitKind<'a> {
    Goto,
    Call,
    Include,
    /// By an argument of a command of this name that is the game's own, or that cannot be run. One that is a node's
    /// name is taken to lead there, as in `<<minigame "Won">>`.
    Command(&'a str),
}

impl From<Way> for ExitKind<'_> {
    fn from(way: Way) -> Self {
        match way {
            Way::Goto => Self::Goto,
            Way::Call => Self::Call,
            Way::Include => Self::Include,
        }
    }
}

pub(crate) struct Exits<'a> {
    nodes: &'a [Node],
    pub destinations: Destinations,
    /// The name of each widget's node, by the name that scripts call it.
    widgets: HashMap<&'a str, &'a str>,
    /// The name of the node that each label is in, by the label's. It is made when a divert is first met.
    homes: OnceCell<HashMap<&'a str, &'a str>>,
}

impl<'a> Exits<'a> {
    pub(crate) fn new(story: &'a Story, declarations: &Declarations) -> Self {
        let widgets = story.nodes.iter().filter_map(|node| Some((node.as_widget()?, node.name.as_str())));
        Self {
            nodes: &story.nodes,
            destinations: story.destinations(declarations),
            widgets: widgets.collect(),
            homes: OnceCell::new(),
        }
    }

    /// The name of the node that a label is in. Any other name stays as it is.
    fn home_of(&self, name: &'a str) -> &'a str {
        let find = || {
            let mut homes = HashMap::default();
            for node in self.nodes {
                homes.extend(
                    node.labels().into_iter().map(|(label, _)| (label.name.as_str(), node.name.as_str())),
                );
            }
            homes
        };
        self.homes.get_or_init(find).get(name).copied().unwrap_or(name)
    }

    /// Calls `visit` on each way in which a statement of a node itself leaves it, with the name that it leads to.
    pub(crate) fn each(
        &self,
        node: usize,
        statement: &'a Statement,
        mut visit: impl FnMut(ExitKind<'a>, &'a str),
    ) {
        static STANDARD: LazyLock<Vocabulary> = LazyLock::new(Vocabulary::standard);
        if !self.widgets.is_empty() {
            statement.terms(|term| {
                if let ExprKind::Call(name, _) = &term.kind
                    && let Some(widget) = self.widgets.get(name.as_str())
                {
                    visit(ExitKind::Call, widget);
                }
            });
        }
        if let Some(way) = statement.kind.way() {
            let computed = self.destinations.of(node, statement).iter().map(|&to| &self.nodes[to].name);
            for name in computed.chain(statement.target().map(|target| &target.node)) {
                let is_divert = matches!(statement.kind, StatementKind::Divert(_));
                visit(way.into(), if is_divert { self.home_of(name) } else { name });
            }
        } else if let StatementKind::Command { name, args } = &statement.kind
            && STANDARD.get(name).is_none()
        {
            for word in args.iter().filter_map(Expr::word) {
                visit(ExitKind::Command(name), word);
            }
        }
    }
}
