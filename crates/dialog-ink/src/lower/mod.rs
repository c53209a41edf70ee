//! Spells ink out as a [`Story`]: a node for each knot, stitch and function, and for the top of each file.
//!
//! Whatever has an effect becomes a statement of its own, before the text or expression that it is written in. So a
//! line stays one text, as it was typed:
//!
//! ```text
//! You have {spell(n)} {oar|oars}.      call `spell`, and keep what it shows in a hidden local
//!                                      step the alternatives, and keep their position in another
//!                                      show "You have {spell(n)} {oar|oars}." with those two values
//! ```
//!
//! Hidden names are made of what is written, never of a count, so that a save finds them again after an edit.

mod alternatives;
mod build;
mod builtins;
mod calls;
mod capture;
mod choices;
mod declarations;
mod diverts;
mod exprs;
mod lines;
mod logic;
mod references;
mod sentences;
mod tags;
mod turns;
mod variables;
mod weave;

use std::collections::BTreeSet;

use dialog_core::{
    Declarations, Diagnostic, Diagnostics, Span, Story,
    diagnostic::Suggester,
    story::{Node, NodeKind, Parameters, Statement, Typing, Variable},
};
use ecow::{EcoString, eco_format};
use foldhash::HashMap;

pub(crate) use self::builtins::BUILT_IN_FUNCTIONS;
use self::capture::Sink;
use crate::{
    Ink,
    names::{FlowId, FlowInfo, Names},
    survey::Survey,
    syntax::FlowKind,
};

/// How many bytes of what is written are enough for a hidden name.
const NAME_BYTES: usize = 80;

pub(crate) fn story<'s>(
    names: &Names<'s>,
    survey: &Survey<'s>,
    declarations: &Declarations,
    diagnostics: &mut Diagnostics,
) -> Story {
    if names.files.is_empty() {
        return Story::default();
    }
    let mut lowerer = Lowerer {
        names,
        survey,
        declarations,
        diagnostics,
        suggester: Suggester::default(),
        flow: 0,
        sink: Sink::Screen,
        locals_taken: HashMap::default(),
        names_taken: HashMap::default(),
        uses_of_constants: Vec::new(),
        shared_alternatives: None,
        returns_of_includes: HashMap::default(),
        added: Added::default(),
    };
    let mut story = Story::default();
    story.nodes.reserve(names.flows.len());
    for flow in 0..names.flows.len() {
        story.nodes.extend(lowerer.flow_node(flow));
    }
    lowerer.add_declarations(&mut story);
    lowerer.add_hidden_nodes(&mut story);
    // Otherwise a script in another language may be where a game starts.
    story.start = story.nodes.first().filter(|_| !names.files[0].top.is_empty()).map(Node::location);
    story
}

/// Lowers one flow at a time. Its methods add the statements that they make to `out`.
struct Lowerer<'a, 's> {
    names: &'a Names<'s>,
    survey: &'a Survey<'s>,
    declarations: &'a Declarations,
    diagnostics: &'a mut Diagnostics,
    suggester: Suggester,
    flow: FlowId,
    sink: Sink,
    /// How often the line in hand has used each name of a hidden local.
    locals_taken: HashMap<&'s str, u32>,
    /// How often the flow has used each name of a hidden label, node or variable.
    names_taken: HashMap<EcoString, u32>,
    /// While a constant is spelled out, where it is used. It may be written in another file.
    uses_of_constants: Vec<Span>,
    /// While the start of a choice is lowered: the node that steps each of its alternatives, by where they stand.
    shared_alternatives: Option<HashMap<Span, EcoString>>,
    /// By an included file: the label that its top goes back to.
    returns_of_includes: HashMap<usize, EcoString>,
    added: Added<'s>,
}

/// What lowering has found that the whole story needs.
#[derive(Default)]
struct Added<'s> {
    nodes: Vec<Node>,
    /// The variables that are passed by reference.
    referenced: BTreeSet<EcoString>,
    /// Whether a temporary variable is lent to a call by reference.
    has_cells: bool,
    has_references: bool,
    /// The places that `TURNS_SINCE` asks about.
    timed: BTreeSet<EcoString>,
    /// Those of `READ_COUNT` and `TURNS_SINCE` that are given a variable.
    asked_by_variable: BTreeSet<&'s str>,
}

impl<'a, 's> Lowerer<'a, 's> {
    fn flow_node(&mut self, flow: FlowId) -> Option<Node> {
        self.flow = flow;
        self.names_taken.clear();
        let info = self.info();
        let (kind, body) = match info.kind {
            FlowKind::Top => (NodeKind::Script, self.top_of_file()?),
            FlowKind::Knot | FlowKind::Stitch => (NodeKind::Knot, self.knot()),
            FlowKind::Function => (NodeKind::Widget, self.function()),
        };
        let parameter = |name| Variable { span: self.span(name), ..Variable::local(name) };
        let parameters = Parameters::Named(info.parameters.iter().map(|it| parameter(it.name)).collect());
        Some(Node { parameters, tags: tags::opening_tags(info.body), ..self.node(&info.name, kind, body) })
    }

    /// A node in the file of the flow in hand.
    fn node(&self, name: &str, kind: NodeKind, body: Vec<Statement>) -> Node {
        let info = self.info();
        let node = Node::new(name, &Ink, info.script.source, self.span(info.written));
        Node { kind, typing: Typing::Loose, body, ..node }
    }

    fn add_hidden_node(&mut self, name: &str, parameters: Vec<Variable>, body: Vec<Statement>) {
        let node = self.node(name, NodeKind::Hidden, body);
        self.added.nodes.push(Node { parameters: Parameters::Named(parameters), ..node });
    }

    fn info(&self) -> &'a FlowInfo<'s> {
        &self.names.flows[self.flow]
    }

    fn span(&self, written: &str) -> Span {
        self.uses_of_constants.first().copied().unwrap_or_else(|| self.info().script.span(written))
    }

    /// A hidden local that is named after what is written. A second of that name in one line gets a number.
    fn hidden_local(&mut self, written: &'s str) -> Variable {
        let name = &written[..written.floor_char_boundary(NAME_BYTES)];
        let uses = self.locals_taken.entry(name).or_default();
        *uses += 1;
        let name = if *uses == 1 { name.into() } else { eco_format!("{name} {uses}") };
        Variable::hidden(name, self.span(written))
    }

    /// A name for the whole story, made in the same way. It is the flow's name, a dot, and no other dot.
    fn hidden_name(&mut self, written: &str) -> EcoString {
        let own = written[..written.floor_char_boundary(NAME_BYTES)].replace(['.', '\r', '\n'], "");
        let name = eco_format!("{}.#{own}", self.info().name);
        let uses = self.names_taken.entry(name.clone()).or_default();
        *uses += 1;
        if *uses == 1 { name } else { eco_format!("{name} {uses}") }
    }

    fn error(
        &mut self,
        code: &'static str,
        written: &str,
        message: impl Into<String>,
        help: impl Into<String>,
    ) {
        let error = Diagnostic::error(code, self.info().script.source, self.span(written), message);
        self.diagnostics.push(error.help(help));
    }

    /// A hint that names the nearest of some names, or else says `otherwise`.
    fn suggestion<'n>(
        &self,
        name: &str,
        others: impl IntoIterator<Item = &'n str>,
        otherwise: String,
    ) -> String {
        let mut others: Vec<_> = others.into_iter().collect();
        others.sort_unstable();
        self.suggester.nearest(name, others).map_or(otherwise, |near| format!("did you mean `{near}`?"))
    }
}
