//! The third pass: works out types, finds every fault, and turns each expression into typed code.

mod calls;
mod exprs;
mod infer;
mod loose;
mod members;
mod mistakes;
mod shape;
mod silence;
mod statements;
mod texts;

use std::cell::OnceCell;

use ecow::EcoString;
use foldhash::{HashMap, HashSet};

use self::silence::Noise;
pub(super) use self::{
    infer::{Inferred, possible_texts, variable_types},
    texts::Candidate,
};
use super::Names;
use crate::{
    diagnostic::{Diagnostic, Diagnostics, Severity, Suggester},
    program::{Code, Instr, NodeId, VariableId},
    source::{Source, Span},
    story::{Declarations, Expr, Facts, Node, ScriptLanguage, Statement, Story, Target, Term},
    value::Type,
};

/// What the checks have worked out for the whole story.
#[derive(Default)]
pub(super) struct Checked {
    /// By variable.
    pub types: Vec<Type>,
    /// The first value of each variable that the game declares.
    pub declared: HashMap<VariableId, Code>,
    pub instrs: Vec<Instr>,
    /// The texts and function names that the instructions refer to.
    pub strings: Vec<EcoString>,
    /// A hash of the name of each field that a record is written with.
    pub fields: Vec<u32>,
}

/// Where the code of each part of one node starts. The tree has no ids, so a part is known by its address.
#[derive(Default)]
pub(super) struct Codes {
    by_expr: HashMap<*const Expr, Code>,
    by_statement: HashMap<*const Statement, Code>,
    /// The length of the members that a value in a text has taken from the words after it.
    members: HashMap<*const Expr, usize>,
}

impl Codes {
    /// The code of a condition, or of a value in a text.
    pub(super) fn of(&self, expr: &Expr) -> Code {
        self.by_expr[&std::ptr::from_ref(expr)]
    }

    /// The length of the [members](crate::story::Argument::members) that are a part of a value in a text.
    pub(super) fn members_of(&self, expr: &Expr) -> usize {
        self.members.get(&std::ptr::from_ref(expr)).copied().unwrap_or(0)
    }

    /// The code that leaves what a `set`, `give`, `take` or command needs.
    pub(super) fn operands_of(&self, statement: &Statement) -> Code {
        self.by_statement[&std::ptr::from_ref(statement)]
    }
}

pub(super) struct Checker<'a> {
    names: &'a Names<'a>,
    variables: &'a [Inferred],
    checked: Checked,
    codes: Codes,
    /// Where faults go. A checker with none only works out a type.
    found: Option<Diagnostics>,
    /// Whether any of those is an error.
    has_errors: bool,
    node: NodeId,
    /// The file and the language of what is being checked. The game's declarations have no language.
    source: &'a Source,
    language: Option<&'static dyn ScriptLanguage>,
    /// Whether an `again` would have a menu to go to.
    is_in_option: bool,
    /// How many blocks are open.
    depth: usize,
    /// Whether there is a loop to leave.
    is_in_loop: bool,
    /// The same at the start of the innermost menu. The loops inside that are over once an option is picked.
    is_menu_in_loop: bool,
    /// Whether every shape is as wide as it will get.
    is_settled: bool,
    /// In a checker that only works out a type, the variables that were read.
    read: Vec<VariableId>,
    has_met_fault: bool,
    fields_read: OnceCell<HashSet<&'a str>>,
    noise: OnceCell<Vec<Noise>>,
}

impl<'a> Checker<'a> {
    /// A checker that adds to what has been found so far.
    pub(super) fn reporting(names: &'a Names<'a>, variables: &'a [Inferred], found: Diagnostics) -> Self {
        let mut checker = Self::new(names, variables, NodeId::default());
        checker.has_errors = found.has_errors();
        checker.found = Some(found);
        checker.declared_values();
        checker
    }

    /// Checks a node. Returns its codes, unless the story has had an error.
    pub(super) fn check_node(&mut self, id: NodeId, node: &'a Node) -> Option<Codes> {
        self.node = id;
        self.source = &node.source;
        self.language = Some(node.language);
        self.block(&node.body);
        if let Some(written) = self.names.story.nodes.get(id.index()) {
            let errors = node.language.check_node(written, self);
            self.report_all(errors);
        }
        self.take_codes()
    }

    /// As [`check_node`](Self::check_node), for an entry of the glossary.
    pub(super) fn check_term(&mut self, term: &'a Term) -> Option<Codes> {
        self.source = &term.source;
        self.language = Some(term.language);
        self.text(&term.text, Span::default());
        self.take_codes()
    }

    pub(super) fn finish(mut self) -> Result<Checked, Diagnostics> {
        if let Some(start) = &self.names.story.start {
            self.source = &start.source;
            self.language = None;
            self.target(&Target { node: start.text.clone(), span: start.span });
        }
        if self.has_errors {
            let mut found = self.found.unwrap_or_default();
            found.tidy();
            return Err(found);
        }
        let types = self
            .variables
            .iter()
            .map(|it| it.shape.as_ref().map_or(Type::Bool, |shape| shape.kind()))
            .collect();
        Ok(Checked { types, ..self.checked })
    }

    fn take_codes(&mut self) -> Option<Codes> {
        let codes = std::mem::take(&mut self.codes);
        if self.has_errors { None } else { Some(codes) }
    }

    fn new(names: &'a Names<'a>, variables: &'a [Inferred], node: NodeId) -> Self {
        Self {
            names,
            variables,
            checked: Checked::default(),
            codes: Codes::default(),
            found: None,
            has_errors: false,
            node,
            source: &names.declarations.source,
            language: None,
            is_in_option: false,
            depth: 0,
            is_in_loop: false,
            is_menu_in_loop: false,
            is_settled: true,
            read: Vec::new(),
            fields_read: OnceCell::new(),
            noise: OnceCell::new(),
            has_met_fault: false,
        }
    }

    fn declared_values(&mut self) {
        let declarations = self.names.declarations;
        for (name, value) in &declarations.variables {
            if let Err(refusal) = crate::run::check_value(value) {
                self.error(
                    "too-large",
                    declarations.span_of(name),
                    refusal.to_string(),
                    "give it a smaller first value",
                );
            }
            let start = self.start_code();
            self.literal(value, Span::default());
            self.end_code();
            self.checked.declared.extend(self.names.global(name).map(|id| (id, start)));
        }
        for name in declarations.persistent.iter().chain(&declarations.grammar) {
            self.declared_variable(name, "");
        }
    }

    fn start_code(&self) -> Code {
        Code::at(self.checked.instrs.len())
    }

    fn end_code(&mut self) {
        self.checked.instrs.push(Instr::Done);
    }

    fn error(&mut self, code: &'static str, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.report(Diagnostic::error(code, self.source, span, message).help(help));
    }

    fn report(&mut self, mut error: Diagnostic) {
        // A hidden local is named after the expression that it holds.
        error.message = error.message.replace("`_#", "`");
        error.help = error.help.map(|help| help.replace("`_#", "`"));
        self.has_met_fault = true;
        self.has_errors |= error.severity == Severity::Error;
        if let Some(found) = &mut self.found {
            found.push(error);
        }
    }

    fn report_all(&mut self, errors: Vec<Diagnostic>) {
        for error in errors {
            self.report(error);
        }
    }
}

impl Facts for Checker<'_> {
    fn story(&self) -> &Story {
        self.names.story
    }

    fn declarations(&self) -> &Declarations {
        self.names.declarations
    }

    fn source(&self) -> &Source {
        self.source
    }

    fn node(&self, name: &str) -> Option<&Node> {
        Some(self.names.written(self.names.node(name)?))
    }

    fn has_variable(&self, name: &str) -> bool {
        self.names.global(name).is_some()
    }

    fn is_included(&self) -> bool {
        self.names.is_included(self.node)
    }

    fn type_of(&self, expr: &Expr) -> Option<Type> {
        Checker::new(self.names, self.variables, self.node).value(expr).map(|shape| shape.kind())
    }

    fn suggester(&self) -> &Suggester {
        &self.names.suggester
    }
}
