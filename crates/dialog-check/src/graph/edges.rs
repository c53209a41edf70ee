//! Finds each way out of a node, with the option and the conditions that lead to it.

use dialog_core::{
    Format,
    story::{Branch, Choice, Expr, ExprKind, Operator, Statement, StatementKind},
};
use foldhash::HashMap;

use super::model::{Caption, legible};
use crate::{exits::ExitKind, flow::NodeFlow};

/// How much of a label or of the conditions an edge quotes, in bytes. Many edges may share one.
const LONGEST: usize = 240;

pub(super) struct Way<'a> {
    pub target: &'a str,
    pub returns: bool,
    pub caption: Caption,
}

pub(super) fn ways_out<'a>(node: usize, flow: &'a NodeFlow<'a>) -> Vec<Way<'a>> {
    let mut finder = Finder { flow, node, ways: Vec::new(), taken: HashMap::default() };
    finder.block(&flow.nodes[node].body, &Guard::default());
    finder.ways
}

/// What it takes to get to a block.
#[derive(Clone, Default)]
struct Guard {
    label: Option<String>,
    conditions: String,
}

impl Guard {
    fn and(&self, condition: &str) -> Self {
        let joint = if self.conditions.is_empty() { "" } else { " and " };
        Self { conditions: shortened(&format!("{}{joint}{condition}", self.conditions)), ..self.clone() }
    }
}

struct Finder<'a> {
    flow: &'a NodeFlow<'a>,
    node: usize,
    ways: Vec<Way<'a>>,
    /// The guard of where each hidden local was last set. A parser notes in one that a branch was taken.
    taken: HashMap<&'a str, Guard>,
}

impl<'a> Finder<'a> {
    fn block(&mut self, block: &'a [Statement], guard: &Guard) {
        for statement in block {
            self.statement(statement, guard);
        }
    }

    fn statement(&mut self, statement: &'a Statement, guard: &Guard) {
        self.flow.exits.each(self.node, statement, |kind, target| match kind {
            ExitKind::Goto => self.way(target, None, guard),
            ExitKind::Call => self.way(target, Some("call"), guard),
            ExitKind::Include => self.way(target, Some("include"), guard),
            ExitKind::Command(name) => {
                if self.flow.find(target).is_some() {
                    self.way(target, Some(name), guard);
                }
            }
        });
        if let StatementKind::Set(set) = &statement.kind
            && set.variable.is_hidden()
        {
            self.taken.insert(&set.variable.name, guard.clone());
        }

        if let StatementKind::Option(option) | StatementKind::Link(option) = &statement.kind {
            self.option(option, guard);
        } else if let StatementKind::If { branches } = &statement.kind {
            self.branches(branches, guard);
        } else if let StatementKind::Once { body } = &statement.kind {
            self.block(body, &guard.and("it is the first time"));
        } else {
            statement.blocks(|inner| self.block(inner, guard));
        }
    }

    fn branches(&mut self, branches: &'a [Branch], outer: &Guard) {
        for branch in branches {
            let guard = if let Some(condition) = &branch.condition {
                self.given(outer, condition)
            } else if let [Branch { condition: Some(only), .. }, _] = branches {
                outer.and(&self.opposite(only))
            } else {
                outer.and("nothing else holds")
            };
            self.block(&branch.body, &guard);
        }
    }

    fn option(&mut self, option: &'a Choice, outer: &Guard) {
        let mut guard = Guard { label: Some(shortened(&option.label.key)), ..outer.clone() };
        for condition in option.condition.iter().chain(&option.needs) {
            guard = self.given(&guard, condition);
        }
        self.block(&option.body, &guard);
    }

    fn given(&self, guard: &Guard, condition: &Expr) -> Guard {
        if let ExprKind::Variable(flag) = &condition.kind
            && flag.is_hidden()
        {
            return self.taken.get(flag.name.as_str()).unwrap_or(guard).clone();
        }
        if let ExprKind::Chain(_, rest) = &condition.kind
            && rest.iter().any(|(operator, _)| *operator == Operator::Or)
        {
            return guard.and(&format!("({})", self.written(condition)));
        }
        guard.and(&self.written(condition))
    }

    /// A condition in its script's own words, unless it is of a built-in language, which is how it displays.
    fn quoted(&self, condition: &Expr) -> Option<&'a str> {
        let node = &self.flow.nodes[self.node];
        let words = node.source.slice(condition.span);
        (Format::of_language(node.language).is_none() && !words.is_empty()).then_some(words)
    }

    fn written(&self, condition: &Expr) -> String {
        self.quoted(condition).map_or_else(|| displayed(condition), String::from)
    }

    fn opposite(&self, condition: &Expr) -> String {
        if let Some(words) = self.quoted(condition) {
            return format!("not ({words})");
        }
        let ExprKind::Not(inner) = &condition.kind else { return displayed(&!condition.clone()) };
        if let ExprKind::Chain(..) = inner.kind {
            format!("({})", displayed(inner))
        } else {
            displayed(inner)
        }
    }

    fn way(&mut self, target: &'a str, returning_as: Option<&str>, guard: &Guard) {
        // A link that only names its passage says nothing that the arrow does not.
        let label = guard.label.as_deref().filter(|label| *label != target).or(returning_as).map(legible);
        let condition = (!guard.conditions.is_empty()).then(|| legible(&format!("if {}", guard.conditions)));
        self.ways.push(Way {
            target,
            returns: returning_as.is_some(),
            caption: Caption { label, condition },
        });
    }
}

/// The hidden local that holds the subject of a `switch` is named after it.
fn displayed(condition: &Expr) -> String {
    let mut has_hidden = false;
    condition.walk(&mut |it| has_hidden |= matches!(&it.kind, ExprKind::Variable(it) if it.is_hidden()));
    if has_hidden { condition.to_string().replace("_#", "") } else { condition.to_string() }
}

fn shortened(text: &str) -> String {
    if text.len() <= LONGEST {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(LONGEST)])
    }
}
