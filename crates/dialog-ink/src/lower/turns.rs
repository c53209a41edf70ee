//! `TURNS`, `TURNS_SINCE` and `READ_COUNT`.
//!
//! A turn is a choice that the player has made. Only a story that asks about turns counts them. At each, a hidden node
//! looks at the places that are asked about, and notes the turn of any that has been visited since the last.

use dialog_core::{
    Span,
    story::{Branch, Expr, ExprKind, Operator, Statement, StatementKind, Variable},
};

use super::{
    Lowerer,
    build::{call_hidden, either, equals, hidden_global, leave_with, only_if, read, set, visits},
};
use crate::syntax::{self, ExprKind as Written};

const NEXT_TURN: &str = "#next turn";
const READ_COUNT: &str = "READ_COUNT";

pub(super) fn turns() -> Expr {
    read(&hidden_global("turns"))
}

/// How many visits a place had at the start of this turn.
fn earlier_visits(place: &str) -> Variable {
    hidden_global(format_args!("earlier visits to {place}"))
}

/// The turn of the last of those.
fn last_turn(place: &str) -> Variable {
    hidden_global(format_args!("last turn in {place}"))
}

fn has_new_visit(place: &str) -> Expr {
    visits(place).then(Operator::NotEqual, read(&earlier_visits(place)))
}

/// What `function` says of a place.
fn answer(function: &str, place: &str) -> Expr {
    if function == READ_COUNT {
        return visits(place);
    }
    let since = either(
        has_new_visit(place),
        Expr::literal(0),
        turns().then(Operator::Subtract, read(&last_turn(place))),
    );
    either(visits(place), since, Expr::literal(-1))
}

impl<'s> Lowerer<'_, 's> {
    pub(super) fn count_turn(&self, span: Span, out: &mut Vec<Statement>) {
        if self.survey.counts_turns {
            out.push(call_hidden(NEXT_TURN, Vec::new(), None, span));
        }
    }

    /// Lowers a call of `TURNS_SINCE` or `READ_COUNT`.
    pub(super) fn ask_about_place(
        &mut self,
        function: &'s str,
        arg: &syntax::Expr<'s>,
        written: &'s str,
        out: &mut Vec<Statement>,
    ) -> Expr {
        if let Written::Name(path) = arg.kind
            && !self.names.is_variable(self.flow, path.0)
            && self.names.place(self.flow, path).is_some()
        {
            let message = format!("`{function}` needs the place, and `{}` is its count of visits", path.0);
            self.error("arguments", arg.written, message, format!("write `{function}(-> {})`", path.0));
            return ExprKind::Error.into();
        }
        let place = self.expr(arg, out);
        if let (Written::Target(_), Some(name)) = (&arg.kind, place.word()) {
            self.added.timed.extend((function != READ_COUNT).then(|| name.into()));
            return answer(function, name);
        }
        self.added.asked_by_variable.insert(function);
        let result = self.hidden_local(written);
        out.push(call_hidden(&format!("#{function}"), vec![place], Some(&result), result.span));
        read(&result)
    }

    /// Adds the hidden nodes, and returns what gives their variables first values.
    pub(super) fn add_turn_nodes(&mut self) -> Vec<Statement> {
        let span = Span::default();
        for function in std::mem::take(&mut self.added.asked_by_variable) {
            let place = Variable::local("place");
            let mut branches = Vec::new();
            for name in self.survey.targets.iter().map(|&target| self.names.full_name(target)) {
                let body = vec![leave_with(answer(function, &name), span)];
                branches.push(Branch { condition: Some(equals(read(&place), name.clone())), body });
                self.added.timed.extend((function != READ_COUNT).then_some(name));
            }
            let never = Expr::literal(if function == READ_COUNT { 0 } else { -1 });
            let body = vec![StatementKind::If { branches }.into(), leave_with(never, span)];
            self.add_hidden_node(&format!("#{function}"), vec![place], body);
        }
        if !self.survey.counts_turns {
            return Vec::new();
        }

        let mut first_values = vec![set(&hidden_global("turns"), Expr::literal(0), span)];
        let mut body = Vec::new();
        for place in &self.added.timed {
            first_values
                .extend([earlier_visits(place), last_turn(place)].map(|it| set(&it, Expr::literal(0), span)));
            let noting =
                vec![set(&earlier_visits(place), visits(place), span), set(&last_turn(place), turns(), span)];
            body.push(only_if(has_new_visit(place), noting, span));
        }
        body.push(set(&hidden_global("turns"), turns().then(Operator::Add, Expr::literal(1)), span));
        self.add_hidden_node(NEXT_TURN, Vec::new(), body);
        first_values
    }
}
