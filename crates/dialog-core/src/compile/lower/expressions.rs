//! Moves the effects out of expressions: calls of widgets, and methods that change a list.
//!
//! What stands to the left of an effect is parked in a hidden local first, so that it is read in its turn.

use std::{mem, ops::RangeInclusive};

use ecow::eco_format;

use super::{
    Lowerer,
    build::{if_else, only_if, read, set, truth},
    moves,
    survey::is_effect,
    widgets::Callee,
};
use crate::{
    program::{Builtin, Change},
    story::{Expr, ExprKind, Operator, Statement, StatementKind, Text, Variable},
    text::Part,
};

/// How many bytes of an expression are enough to name its hidden local.
const NAME_BYTES: usize = 80;

impl Lowerer<'_> {
    pub(super) fn has_effect(&self, expr: &Expr) -> bool {
        let mut found = false;
        expr.walk(&mut |term| found = found || is_effect(term, self.whole.widgets));
        found
    }

    /// Adds the effects of an expression to `out`, and leaves one with none in its place.
    pub(super) fn hoist(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        if !self.has_effect(expr) {
            return;
        }
        match &expr.kind {
            ExprKind::Call(..) if is_effect(expr, self.whole.widgets) => self.hoist_call(expr, out),
            ExprKind::Method(..) if is_effect(expr, self.whole.widgets) => self.hoist_change(expr, out),
            ExprKind::Conditional(_) => self.hoist_conditional(expr, out),
            ExprKind::Chain(_, rest) if rest.iter().any(|(operator, _)| operator.is_logical()) => {
                self.hoist_logic(expr, out);
            }
            _ => self.hoist_in_order(expr.operands_mut(), out),
        }
    }

    /// As [`hoist`](Self::hoist), for expressions that are worked out one after another.
    pub(super) fn hoist_in_order(&mut self, exprs: Vec<&mut Expr>, out: &mut Vec<Statement>) {
        let Some(last) = exprs.iter().rposition(|expr| self.has_effect(expr)) else { return };
        for (position, expr) in exprs.into_iter().enumerate().take(last + 1) {
            self.hoist(expr, out);
            if position < last {
                self.park(expr, out);
            }
        }
    }

    /// Works an expression out now, and leaves a hidden local in its place.
    pub(super) fn park(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        let is_steady = match &expr.kind {
            ExprKind::Variable(variable) => variable.local && variable.is_hidden(),
            kind => matches!(kind, ExprKind::Literal(_) | ExprKind::Phrase(_) | ExprKind::Error),
        };
        if !is_steady {
            let local = self.local_for(expr);
            self.emit(set(&local, mem::replace(expr, read(&local))), out);
        }
    }

    /// A hidden local that is named after an expression. A second of that name in one statement gets a number.
    fn local_for(&mut self, expr: &Expr) -> Variable {
        let written = expr.to_string();
        let name = &written[..written.floor_char_boundary(NAME_BYTES)];
        let uses = self.names_taken.entry(name.into()).or_default();
        *uses += 1;
        Variable::hidden(if *uses == 1 { name.into() } else { eco_format!("{name} {uses}") }, expr.span)
    }

    fn hoist_call(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        let local = self.local_for(expr);
        let ExprKind::Call(name, args) = mem::replace(expr, read(&local)).kind else { return };
        let value = match self.whole.widgets.callee(&name) {
            Callee::Widget(widget) => self.call_for_value(widget, args, local.span, out),
            Callee::Pick => self.pick(args, local.span, out),
            // A variable of its own would be changed by `history().pop()`.
            Callee::History | Callee::Other => {
                *expr = read(&moves::history()).method("values", args).at(local.span);
                return;
            }
        };
        self.emit(set(&local, value), out);
    }

    /// Lowers an expression that stands as a statement.
    pub(super) fn evaluate(&mut self, mut expr: Expr, out: &mut Vec<Statement>) {
        if let ExprKind::Call(name, args) = &mut expr.kind
            && let Callee::Widget(widget) = self.whole.widgets.callee(name)
        {
            return self.call(widget, mem::take(args), expr.span, out);
        }
        if let ExprKind::Method(name, args) = &mut expr.kind
            && Builtin::change_by(name).is_some()
            && self.hoist_arguments_of_change(args, out)
        {
            return self.emit(StatementKind::evaluate(expr).into(), out);
        }
        let statements_before = out.len();
        self.hoist(&mut expr, out);
        let mut may_do_something = out.len() > statements_before;
        expr.walk(&mut |term| match &term.kind {
            ExprKind::Call(name, _) => {
                may_do_something |= Builtin::named(name).is_none()
                    || self.whole.declarations.functions.contains_key(name)
                    || self.whole.story.functions.iter().any(|function| function.name == *name);
            }
            ExprKind::Method(name, _) => may_do_something |= Builtin::method(name).is_none(),
            ExprKind::Error => may_do_something = true,
            _ => {}
        });
        if !may_do_something {
            let help = "store its result in a variable";
            self.error("no-effect", expr.span, "this gives a value, and changes nothing", help);
        }
        self.park(&mut expr, out);
    }

    /// Hoists the arguments of a method such as `push`, and says whether it is called on a variable or a part of one.
    fn hoist_arguments_of_change(&mut self, args: &mut [Expr], out: &mut Vec<Statement>) -> bool {
        let Some((subject, others)) = args.split_first_mut() else { return false };
        if subject.place().is_none() {
            self.hoist(subject, out);
        }
        let is_place = subject.place().is_some();
        let mut in_order = if is_place { keys_of(subject) } else { vec![subject] };
        in_order.extend(others);
        self.hoist_in_order(in_order, out);
        is_place
    }

    /// Lowers a method such as `pop`, whose value is used.
    fn hoist_change(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        let local = self.local_for(expr);
        let ExprKind::Method(name, args) = &mut expr.kind else { return };
        let Some(change) = Builtin::change_by(name) else { return };
        let looks_at = match change {
            Change::Pop => Some("last"),
            Change::Shift => Some("first"),
            Change::Pluck => Some("random"),
            Change::Shuffle | Change::Sort | Change::Reverse => None,
            Change::Push
            | Change::PushUnique
            | Change::Unshift
            | Change::Delete
            | Change::DeleteAt
            | Change::Splice => {
                let message = format!("`{name}` changes its list, and gives no value");
                self.error("type", local.span, message, "make the change first, as a statement of its own");
                expr.kind = ExprKind::Error;
                return;
            }
        };
        if !self.hoist_arguments_of_change(args, out) {
            // Nobody can see what is left of a list that no variable holds.
            *name = looks_at.map_or(name.clone(), Into::into);
            return;
        }
        for key in keys_of(&mut args[0]) {
            self.park(key, out);
        }
        let list = args[0].clone();
        let Some(looks_at) = looks_at else {
            return self.emit(StatementKind::evaluate(mem::replace(expr, list)).into(), out);
        };
        let mut removal = mem::replace(expr, read(&local));
        let mut item = list.clone().method(looks_at, Vec::new());
        if change == Change::Pluck {
            let mut position = list.clone().method("keys", Vec::new()).method("random", Vec::new());
            self.park(&mut position, out);
            item = list.clone().member(position.clone());
            removal = list.method("deleteAt", vec![position]);
        }
        self.emit(set(&local, item), out);
        self.emit(StatementKind::evaluate(removal).into(), out);
    }

    fn hoist_conditional(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        let local = self.local_for(expr);
        let ExprKind::Conditional(parts) = mem::replace(expr, read(&local)).kind else { return };
        let [mut condition, then, otherwise] = *parts;
        self.hoist(&mut condition, out);
        let then = self.stored(&local, then);
        let otherwise = self.stored(&local, otherwise);
        self.emit(if_else(condition, then, otherwise), out);
    }

    /// Lowers a chain of `and` or `or`, whose later operands run only if they are needed.
    fn hoist_logic(&mut self, expr: &mut Expr, out: &mut Vec<Statement>) {
        let local = self.local_for(expr);
        let ExprKind::Chain(first, rest) = mem::replace(expr, read(&local)).kind else { return };
        let mut rest = rest.into_iter().peekable();
        let mut head = *first;
        while let Some((operator, operand)) = rest.next_if(|(operator, _)| !operator.is_logical()) {
            head = head.then(operator, operand);
        }
        out.extend(self.stored(&local, truth(head)));
        for (operator, operand) in rest {
            let is_needed = if operator == Operator::Or { !read(&local) } else { read(&local) };
            let body = self.stored(&local, truth(operand));
            self.emit(only_if(is_needed, body), out);
        }
    }

    /// The statements that work a value out and store it.
    fn stored(&mut self, local: &Variable, mut value: Expr) -> Vec<Statement> {
        let mut statements = Vec::new();
        self.hoist(&mut value, &mut statements);
        self.emit(set(local, value), &mut statements);
        statements
    }

    /// Hoists the effects in a text. Those in a branch happen only if that is the one shown.
    pub(super) fn hoist_text(&mut self, text: &mut Text, out: &mut Vec<Statement>) {
        let Some(template) = &mut text.template else { return };
        let Some(last) = template.args.iter().rposition(|arg| self.has_effect(&arg.expr)) else { return };
        // The parts that are shown only if a condition holds.
        let mut guards: Vec<(RangeInclusive<usize>, Expr)> = Vec::new();
        let mut next = 0;
        for (index, part) in template.parts.iter().enumerate() {
            if next > last || part.arg() != Some(next as u32) {
                continue;
            }
            let expr = &mut template.args[next].expr;
            next += 1;
            let mut statements = Vec::new();
            self.hoist(expr, &mut statements);
            self.park(expr, &mut statements);
            guards.retain(|(parts, _)| *parts.end() >= index);
            let holding = guards.iter().filter(|(parts, _)| parts.contains(&index));
            let mut conditions = holding.map(|(_, condition)| (Operator::And, condition.clone()));
            match conditions.next() {
                Some((_, first)) => {
                    let all = ExprKind::Chain(Box::new(first), conditions.collect());
                    self.emit(only_if(all.into(), statements), out);
                }
                None => out.extend(statements),
            }
            if let Part::If { skip, .. } = *part {
                let end = index + skip as usize;
                let later_branches = template.parts.get(end).map_or(0, Part::skip) as usize;
                guards.push((index..=end, expr.clone()));
                guards.push((end + 1..=end + later_branches, !expr.clone()));
            }
        }
        for speaker in template.args.iter_mut().skip(next) {
            self.hoist(&mut speaker.expr, out);
        }
    }
}

/// The keys on the way from a variable to one of its parts.
fn keys_of(place: &mut Expr) -> Vec<&mut Expr> {
    let ExprKind::Member(whole, selector) = &mut place.kind else { return Vec::new() };
    let mut keys = keys_of(whole);
    keys.push(&mut selector.key);
    keys
}
