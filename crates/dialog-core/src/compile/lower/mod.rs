//! The first pass: spells out what has no op of its own in statements that do.
//!
//! Afterwards no expression has an effect, so nothing has to be able to stop in the middle of one. Whatever would is
//! a statement before it, and a save can stand there as anywhere else:
//!
//! ```text
//! It costs <<= price(4)>>.        set the hidden argument of `price` to 4
//!                                 call the node of `price`
//!                                 set a hidden local to the hidden result of `price`
//!                                 "It costs {that local}."
//! ```
//!
//! Hidden variables are named after what they hold, so that a save finds them again after an edit. A node that needs
//! none of this is not copied.

mod build;
mod expressions;
mod loops;
mod moves;
mod options;
mod statements;
mod storylets;
mod survey;
mod widgets;

use std::borrow::Cow;

use ecow::EcoString;
use foldhash::HashMap;

use self::{loops::OpenLoop, survey::Survey, widgets::Widgets};
use crate::{
    diagnostic::{Diagnostic, Diagnostics, Suggester},
    program::NodeId,
    source::Span,
    story::{Declarations, Node, NodeKind, Statement, Story, Variable},
};

/// A story with only the statements that have ops.
pub(super) struct Lowered<'a> {
    pub story: &'a Story,
    pub declarations: &'a Declarations,
    /// Those of the story, then the hidden ones, and then one for each label.
    pub nodes: Vec<Cow<'a, Node>>,
    /// The parameters and loop variables, which take values of any type.
    pub flexible: Vec<(NodeId, Variable)>,
    /// A hidden node that runs after all others that run before the story.
    pub last_init: Option<NodeId>,
    /// Whether any jump has a computed name.
    pub computes_names: bool,
    /// See [`Survey::stores`].
    written_stores: Vec<(usize, &'a Statement)>,
}

impl<'a> Lowered<'a> {
    pub(super) fn new(story: &'a Story, declarations: &'a Declarations, found: &mut Diagnostics) -> Self {
        let mut widgets = Widgets::new(story, declarations);
        let mut survey = Survey::new(story, &widgets);
        let mut hidden = storylets::hidden_nodes(story, declarations, &survey);
        hidden.extend(moves::hidden_nodes(story, declarations, &survey));
        widgets.add(&hidden);

        let mut lowered = Self {
            story,
            declarations,
            nodes: Vec::with_capacity(story.nodes.len() + hidden.len()),
            flexible: Vec::new(),
            last_init: None,
            computes_names: survey.computes_names,
            written_stores: std::mem::take(&mut survey.stores),
        };
        let suggester = Suggester::default();
        let whole = Whole { story, declarations, widgets: &widgets, survey: &survey, suggester: &suggester };
        for (node, &is_plain) in story.nodes.iter().zip(&survey.is_plain) {
            if is_plain && !whole.adds_to(node) {
                lowered.nodes.push(Cow::Borrowed(node));
            } else {
                lowered.add(node, whole, found);
            }
        }
        for node in &hidden {
            if node.name == Node::widget_name(moves::FIRST_MOMENT) {
                lowered.last_init = Some(NodeId::at(lowered.nodes.len()));
            }
            lowered.add(node, whole, found);
        }
        for &(node, label, span) in &survey.labels {
            let own = Node::new(&label.name, node.language, &node.source, span);
            lowered.nodes.push(Cow::Owned(Node { kind: NodeKind::Label, ..own }));
        }
        lowered
    }

    /// Calls `visit` on each statement that can give a variable a value, in order.
    pub(super) fn stores(&'a self, mut visit: impl FnMut(&'a Statement, NodeId)) {
        let mut written = self.written_stores.as_slice();
        for (index, node) in self.nodes.iter().enumerate() {
            let id = NodeId::at(index);
            let (own, later) = written.split_at(written.iter().take_while(|(of, _)| *of == index).count());
            written = later;
            match node {
                Cow::Borrowed(_) => {
                    for &(_, statement) in own {
                        visit(statement, id);
                    }
                }
                Cow::Owned(lowered) => lowered.walk(|statement| {
                    if survey::may_store(statement) {
                        visit(statement, id);
                    }
                }),
            }
        }
    }

    fn add(&mut self, node: &Node, whole: Whole<'_>, found: &mut Diagnostics) {
        let mut lowerer = Lowerer {
            whole,
            node,
            found,
            span: node.span,
            names_taken: HashMap::default(),
            loops: Vec::new(),
            first_loop_of_menu: 0,
            once_options: 0,
            flexible: node.parameters.variables().to_vec(),
        };
        let mut lowered = node.clone();
        lowered.body = lowerer.whole_node(lowered.body);
        let id = NodeId::at(self.nodes.len());
        self.flexible.extend(lowerer.flexible.into_iter().map(|variable| (id, variable)));
        self.nodes.push(Cow::Owned(lowered));
    }
}

/// What is known of the whole story.
#[derive(Clone, Copy)]
struct Whole<'a> {
    story: &'a Story,
    declarations: &'a Declarations,
    widgets: &'a Widgets<'a>,
    survey: &'a Survey<'a>,
    suggester: &'a Suggester,
}

impl Whole<'_> {
    /// Whether what other nodes use adds statements to this one.
    fn adds_to(self, node: &Node) -> bool {
        self.survey.follows_moves() || self.survey.has_margins() || self.counts_includes_of(node)
    }
}

/// Lowers one node. Its methods add the statements that they make to `out`.
struct Lowerer<'a> {
    whole: Whole<'a>,
    node: &'a Node,
    found: &'a mut Diagnostics,
    /// Where the statement in hand is written. All that is made for it gets the same place.
    span: Span,
    /// How often that statement has used each name of a hidden local.
    names_taken: HashMap<EcoString, u32>,
    /// The loops around it, outermost first.
    loops: Vec<OpenLoop>,
    /// Those from this position on are inside the innermost menu, and so make its options.
    first_loop_of_menu: usize,
    /// How many once-options in such loops have been met.
    once_options: usize,
    flexible: Vec<Variable>,
}

impl Lowerer<'_> {
    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.found.push(Diagnostic::error(code, &self.node.source, span, message).help(help));
    }
}
