//! Turns a story into a program, and reports every fault in one run.
//!
//! 1. `lower` spells loops, widgets and storylets out in the few statements that have ops.
//! 2. `resolve` numbers the nodes and variables.
//! 3. `check` works out the types, finds the faults, and turns each expression into typed code.
//! 4. `emit` lays out the ops and texts. It cannot fail.
//!
//! The last two take a node at a time, while it is in the processor's cache. Emitting stops at the first fault.

mod check;
mod destinations;
mod emit;
mod lower;
mod resolve;

use self::{
    check::{Checker, Inferred},
    destinations::Targets,
    emit::Emitter,
    lower::Lowered,
    resolve::Names,
};
pub use self::{destinations::Destinations, resolve::SharedLocals};
use crate::{
    diagnostic::{Diagnostic, Diagnostics, Parsed},
    program::{NodeId, Program},
    source::Span,
    story::{Declarations, Story},
};

impl Story {
    /// Checks the story against what the game declares, and makes the program that a runner plays.
    pub fn compile(&self, declarations: &Declarations) -> Result<Program, Diagnostics> {
        compile(self, declarations, Diagnostics::default())
    }

    /// The nodes that each jump with a computed name can lead to. The story may have errors.
    pub fn destinations(&self, declarations: &Declarations) -> Destinations {
        if !destinations::are_needed(self) {
            return Destinations::default();
        }
        let mut unused = Diagnostics::default();
        let lowered = Lowered::new(self, declarations, &mut unused);
        let Analysis { names, targets, .. } = Analysis::new(&lowered, &mut unused);
        Destinations::new(&names, &targets)
    }
}

impl Parsed<Story> {
    /// As [`Story::compile`], with the parser's diagnostics reported beside the compiler's.
    pub fn compile(&self, declarations: &Declarations) -> Result<Program, Diagnostics> {
        compile(&self.value, declarations, self.diagnostics.clone())
    }
}

/// All that has to be known of the whole story before any of its nodes is checked.
struct Analysis<'a> {
    names: Names<'a>,
    variables: Vec<Inferred>,
    targets: Targets<'a>,
}

impl<'a> Analysis<'a> {
    fn new(lowered: &'a Lowered<'a>, found: &mut Diagnostics) -> Self {
        let first = Self::with_includes(lowered, &[], found);
        // Which locals a computed include shares is known only once its name has been followed.
        let includes = first.targets.includes();
        if includes.is_empty() || !lowered.story.includes_share_visit {
            return first;
        }
        Self::with_includes(lowered, &includes, &mut Diagnostics::default())
    }

    fn with_includes(
        lowered: &'a Lowered<'a>,
        includes: &[(NodeId, NodeId)],
        found: &mut Diagnostics,
    ) -> Self {
        let names = Names::resolve(lowered, includes, found);
        let variables = check::variable_types(&names);
        let targets = Targets::new(&names, &variables);
        Self { names, variables, targets }
    }
}

fn compile(
    story: &Story,
    declarations: &Declarations,
    mut found: Diagnostics,
) -> Result<Program, Diagnostics> {
    let lowered = Lowered::new(story, declarations, &mut found);
    let Analysis { names, variables, targets } = Analysis::new(&lowered, &mut found);
    let mut checker = Checker::reporting(&names, &variables, found);
    let mut emitter = Emitter::new(&names, &targets);
    for (id, node) in names.each_node() {
        if let Some(codes) = checker.check_node(id, node) {
            emitter.node(id, node, codes);
        }
    }
    for term in &story.glossary {
        if let Some(codes) = checker.check_term(term) {
            emitter.term(term, codes);
        }
    }
    let program = emitter.finish(checker.finish()?);
    if u32::try_from(program.tables.text.len()).is_err() {
        let message = "the story has over 4 GiB of text";
        let error = Diagnostic::error("too-large", &declarations.source, Span::default(), message);
        return Err(error.help("split it into several games").into());
    }
    Ok(program)
}
