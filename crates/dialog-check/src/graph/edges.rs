//! Finds each way out of a node, with the option and the conditions that lead to it.

use dialog_core::story::{Choice, Expr, ExprKind, Node, Operator, Statement, StatementKind};
use foldhash::HashMap;

use super::{Caption, legible};
use crate::flow::{Flow, foreign_words};

/// How much of a label or of the conditions an edge quotes, in bytes. Many edges may share one.
const LONGEST: usize = 240;

pub(super) struct Way<'a> {
    pub target: &'a str,
    pub returns: bool,
    pub caption: Caption,
}

pub(super) fn ways_out<'a>(node: &'a Node, flow: &'a Flow<'a>) -> Vec<Way<'a>> {
    let mut finder = Finder { flow, ways: Vec::new(), taken: HashMap::default() };
    finder.block(&node.body, &Route::default());
    finder.ways
}

/// What it takes to get to a block.
#[derive(Clone, Default)]
struct Route {
    label: Option<String>,
    conditions: String,
}

impl Route {
    fn and(&self, condition: &str) -> Self {
        let joint = if self.conditions.is_empty() { "" } else { " and " };
        Self { conditions: shortened(&format!("{}{joint}{condition}", self.conditions)), ..self.clone() }
    }
}

struct Finder<'a> {
    flow: &'a Flow<'a>,
    ways: Vec<Way<'a>>,
    /// The route to where each hidden local was last set. A parser notes in one that a branch was taken.
    taken: HashMap<&'a str, Route>,
}

impl<'a> Finder<'a> {
    fn block(&mut self, block: &'a [Statement], route: &Route) {
        for statement in block {
            match &statement.kind {
                StatementKind::Goto(target) => self.way(&target.node, None, route),
                StatementKind::Call(target) => self.way(&target.node, Some("call"), route),
                StatementKind::Include(target) => self.way(&target.node, Some("include"), route),
                StatementKind::Command { name, .. } => {
                    for word in foreign_words(statement).filter(|word| self.flow.find(word).is_some()) {
                        self.way(word, Some(name), route);
                    }
                }
                StatementKind::Option(choice) | StatementKind::Link(choice) => self.choice(choice, route),
                StatementKind::Set(set) if set.variable.is_hidden() => {
                    self.taken.insert(&set.variable.name, route.clone());
                }
                StatementKind::If { branches } => {
                    for branch in branches {
                        let route = match (&branch.condition, branches.as_slice()) {
                            (Some(condition), _) => self.given(route, condition),
                            (None, [first, _]) => {
                                first.condition.iter().fold(route.clone(), |it, test| it.and(&opposite(test)))
                            }
                            (None, _) => route.and("nothing else holds"),
                        };
                        self.block(&branch.body, &route);
                    }
                }
                StatementKind::Once { body } => self.block(body, &route.and("it is the first time")),
                _ => statement.blocks(|inner| self.block(inner, route)),
            }
        }
    }

    fn choice(&mut self, choice: &'a Choice, route: &Route) {
        let route = Route { label: Some(shortened(&choice.label.key)), ..route.clone() };
        let route =
            choice.condition.iter().chain(&choice.needs).fold(route, |it, test| self.given(&it, test));
        self.block(&choice.body, &route);
    }

    fn given(&self, route: &Route, condition: &Expr) -> Route {
        match &condition.kind {
            ExprKind::Variable(flag) if flag.is_hidden() => {
                self.taken.get(flag.name.as_str()).unwrap_or(route).clone()
            }
            ExprKind::Chain(_, rest) if rest.iter().any(|(operator, _)| *operator == Operator::Or) => {
                route.and(&format!("({})", written(condition)))
            }
            _ => route.and(&written(condition)),
        }
    }

    fn way(&mut self, target: &'a str, returning_as: Option<&str>, route: &Route) {
        // A link that only names its passage says nothing that the arrow does not.
        let label = route.label.as_deref().filter(|label| *label != target).or(returning_as).map(legible);
        let condition = (!route.conditions.is_empty()).then(|| legible(&format!("if {}", route.conditions)));
        self.ways.push(Way {
            target,
            returns: returning_as.is_some(),
            caption: Caption { label, condition },
        });
    }
}

/// The hidden local that holds the subject of a `switch` is named after it.
fn written(condition: &Expr) -> String {
    let mut has_hidden = false;
    condition.walk(&mut |it| has_hidden |= matches!(&it.kind, ExprKind::Variable(it) if it.is_hidden()));
    if has_hidden { condition.to_string().replace("_#", "") } else { condition.to_string() }
}

fn opposite(condition: &Expr) -> String {
    match &condition.kind {
        ExprKind::Not(inner) if !matches!(inner.kind, ExprKind::Chain(..)) => written(inner),
        ExprKind::Not(inner) => format!("({})", written(inner)),
        _ => written(&!condition.clone()),
    }
}

fn shortened(text: &str) -> String {
    if text.len() <= LONGEST {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(LONGEST)])
    }
}
