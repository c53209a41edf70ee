//! What happens as play moves from one passage to another: headers and footers, the history, and steps back.
//!
//! A step back puts the variables as they were on entering the passage before. A moment is that passage's name with
//! those values. Moments are kept only along passages that can step back, so that most moves forget them all.

use std::collections::BTreeSet;

use super::{
    Lowerer,
    build::{change, hidden_global, hidden_node, if_else, leave_with, length, only_if, passage, read, set},
    survey::Survey,
};
use crate::{
    limits,
    story::{
        Declarations, Expr, ExprKind, Node, NodeKind, Operator, Statement, StatementKind, Story, Target,
        Variable, Way,
    },
};

pub(super) const FIRST_MOMENT: &str = "first moment";
const MOVE: &str = "note a move";
const GO_BACK: &str = "go back";

/// How many steps back there can be in a row.
const MOST_MOMENTS: u32 = 10;
/// How many moves the history goes back.
const LONGEST_HISTORY: u32 = limits::COLLECTION_SIZE as u32 / 10;

/// The passages that play has left, in order.
pub(super) fn history() -> Variable {
    hidden_global("history")
}

fn moments() -> Variable {
    hidden_global("moments")
}

/// The variables as they were on entering the passage on screen.
fn on_entering() -> Variable {
    hidden_global("on entering")
}

pub(super) fn hidden_nodes(story: &Story, declarations: &Declarations, survey: &Survey<'_>) -> Vec<Node> {
    if !survey.follows_moves() {
        return Vec::new();
    }
    let [target, can_go_back] = ["target", "can_go_back"].map(Variable::local);
    let mut nodes = Vec::new();
    let mut noting = Vec::new();
    if survey.has_history {
        noting.extend(add_to(&history(), passage(), LONGEST_HISTORY));
    }
    if !survey.going_back.is_empty() {
        let variables = changed_variables(story, declarations);
        let values = ExprKind::Record(variables.iter().map(|it| (it.name.clone(), read(it))).collect());
        let note_values = set(&on_entering(), values.into());
        let moment =
            ExprKind::Record(vec![("passage".into(), passage()), ("values".into(), read(&on_entering()))]);
        let remember = add_to(&moments(), moment.into(), MOST_MOMENTS).into();
        let forget = vec![set(&moments(), ExprKind::List(Vec::new()).into())];
        let leaves = read(&target).then(Operator::NotEqual, passage());
        noting.push(only_if(leaves, vec![if_else(read(&can_go_back), remember, forget)]));
        noting.push(note_values.clone());
        nodes.push(hidden_node(FIRST_MOMENT, Vec::new(), vec![note_values]));
        nodes.push(hidden_node(GO_BACK, Vec::new(), going_back(&variables)));
    }
    nodes.push(hidden_node(MOVE, vec![target, can_go_back], noting));
    nodes
}

/// Adds an item to a list that holds the latest `most`.
fn add_to(list: &Variable, item: Expr, most: u32) -> [Statement; 2] {
    let is_full = length(list).then(Operator::GreaterOrEqual, Expr::literal(most));
    [only_if(is_full, vec![change(list, "shift", Vec::new())]), change(list, "push", vec![item])]
}

/// Puts the variables back, and leaves with the name of the passage to go to.
fn going_back(variables: &[Variable]) -> Vec<Statement> {
    let moment = Variable::local("moment");
    let has_none = length(&moments()).then(Operator::Equal, Expr::literal(0));
    let mut body = vec![
        only_if(has_none, vec![leave_with(Expr::call("previous", Vec::new()))]),
        set(&moment, read(&moments()).method("pop", Vec::new())),
        set(&on_entering(), read(&moment).member(Expr::literal("values"))),
    ];
    for variable in variables {
        let name = Expr::literal(variable.name.clone());
        // A moment from a save lacks the variables that have been added since.
        let has_it = read(&on_entering()).method("includes", vec![name.clone()]);
        body.push(only_if(has_it, vec![set(variable, read(&on_entering()).member(name))]));
    }
    body.push(leave_with(read(&moment).member(Expr::literal("passage"))));
    body
}

/// The variables that one playthrough can change once it has begun.
fn changed_variables(story: &Story, declarations: &Declarations) -> Vec<Variable> {
    let mut names = BTreeSet::new();
    for node in story.nodes.iter().filter(|node| !node.kind.is_silent()) {
        node.walk(|statement| {
            let mut changed: Vec<_> = statement.changed_variables().collect();
            changed.retain(|_| !matches!(statement.kind, StatementKind::Unset { .. }));
            statement.terms(|term| changed.extend(term.changed_place().map(|(variable, _)| variable)));
            names.extend(changed.into_iter().filter(|it| !it.local).map(|it| &it.name));
        });
    }
    names
        .into_iter()
        .filter(|&name| !declarations.persistent.contains(name))
        .cloned()
        .map(Variable::global)
        .collect()
}

impl Lowerer<'_> {
    pub(super) fn include_margins(&mut self, margins: &[&Node], out: &mut Vec<Statement>) {
        if margins.is_empty() || self.node.kind != NodeKind::Passage {
            return;
        }
        let includes =
            margins.iter().map(|margin| StatementKind::Include(Target::new(margin.name.clone())).into());
        let is_on_screen = passage().then(Operator::Equal, Expr::literal(self.node.name.clone()));
        self.emit(only_if(is_on_screen, includes.collect()), out);
    }

    /// Adds what notes a goto, whose name has no effect left in it.
    pub(super) fn note_move(&mut self, goto: &mut StatementKind, out: &mut Vec<Statement>) {
        if !self.whole.survey.follows_moves() {
            return;
        }
        let args = match goto {
            StatementKind::Goto(target) => {
                vec![Expr::literal(target.node.clone()), Expr::literal(self.can_go_back(&target.node))]
            }
            StatementKind::Jump(jump) => {
                self.park(&mut jump.name, out);
                vec![jump.name.clone(), Expr::literal(true)]
            }
            _ => return,
        };
        self.evaluate(Expr::call(MOVE, args), out);
    }

    /// Whether a step back may be offered in a passage: by itself, or by anything that it includes.
    fn can_go_back(&self, passage: &str) -> bool {
        let survey = self.whole.survey;
        survey.going_back.contains(passage) || survey.lends_step_back
    }

    pub(super) fn go_back(&mut self, out: &mut Vec<Statement>) {
        let mut name = Expr::call(GO_BACK, Vec::new()).at(self.span);
        self.hoist(&mut name, out);
        self.emit(Way::Goto.to_computed(name).into(), out);
    }
}
