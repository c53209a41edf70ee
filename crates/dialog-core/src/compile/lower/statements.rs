//! Takes a node's statements in turn, and hands each to what lowers its kind.

use std::mem;

use super::{Lowerer, build::read};
use crate::{
    limits,
    source::Span,
    story::{Assignment, Branch, ExprKind, Statement, StatementKind, Way},
};

impl Lowerer<'_> {
    pub(super) fn whole_node(&mut self, mut body: Vec<Statement>) -> Vec<Statement> {
        let mut out = Vec::new();
        self.take_arguments(&mut out);
        self.count_include(&mut out);
        self.include_margins(&self.whole.survey.headers, &mut out);
        // The conditions of a storylet are in a hidden node.
        body.drain(..self.node.storylet_conditions().count());
        out.extend(self.block(body));
        self.include_margins(&self.whole.survey.footers, &mut out);
        out
    }

    pub(super) fn block(&mut self, body: Vec<Statement>) -> Vec<Statement> {
        let outer = self.span;
        let mut out = Vec::with_capacity(body.len());
        for statement in body {
            self.span = statement.span;
            self.names_taken.clear();
            self.statement(statement, &mut out);
        }
        self.span = outer;
        out
    }

    /// Adds a statement that lowering has made. All in it that has no place gets that of the statement in hand.
    pub(super) fn emit(&self, mut statement: Statement, out: &mut Vec<Statement>) {
        statement.walk_mut(&mut |inner| {
            if inner.span == Span::default() {
                inner.span = self.span;
            }
        });
        out.push(statement);
    }

    fn statement(&mut self, statement: Statement, out: &mut Vec<Statement>) {
        let Statement { mut kind, span } = statement;
        match kind {
            StatementKind::Option(choice) => return self.choice(choice, StatementKind::Option, out),
            StatementKind::Link(choice) => return self.choice(choice, StatementKind::Link, out),
            StatementKind::If { branches } => return self.branches(branches, out),
            StatementKind::Loop(written) => return self.rounds(*written, out),
            StatementKind::Evaluate { value } => return self.evaluate(*value, out),
            StatementKind::Widget(call) => return self.call_as_macro(*call, out),
            StatementKind::Divert(divert) => return self.divert(divert, out),
            StatementKind::LeaveWith { value } => return self.leave_with(*value, out),
            StatementKind::Jump(jump) if jump.undoes => return self.go_back(out),
            StatementKind::When { .. } => {
                let help = "move it above all else in the passage; further down, use an `if`";
                return self.error("stray-macro", span, "a storylet's condition has to come first", help);
            }
            StatementKind::Menu { body } => {
                let outer = mem::replace(&mut self.first_loop_of_menu, self.loops.len());
                let body = self.block(body);
                self.first_loop_of_menu = outer;
                return out.push(StatementKind::Menu { body }.at(span));
            }
            StatementKind::Line { ref mut text, .. } => self.hoist_text(text, out),
            StatementKind::Quote(ref mut quote) => self.hoist_text(&mut quote.text, out),
            StatementKind::Input(ref mut input) => {
                self.hoist_text(&mut input.prompt, out);
                if let Some(default) = &mut input.default {
                    self.hoist_text(default, out);
                }
            }
            StatementKind::Set(ref mut assignment) => self.spell_out_operator(assignment),
            _ => {}
        }

        let mut statement = kind.at(span);
        let contents = statement.contents_mut();
        self.hoist_in_order(contents.exprs, out);
        for block in contents.blocks {
            *block = self.block(mem::take(block));
        }
        if statement.kind.way() == Some(Way::Goto) {
            self.note_move(&mut statement.kind, out);
        }
        out.push(statement);
    }

    /// In `$a += bump()`, the old value is read before the call, which may change it.
    fn spell_out_operator(&self, assignment: &mut Assignment) {
        if assignment.path.is_empty()
            && self.has_effect(&assignment.value)
            && let Some(operator) = assignment.operator.take()
        {
            let right = mem::replace(&mut assignment.value, ExprKind::Error.into());
            assignment.value = read(&assignment.variable).then(operator, right);
        }
    }

    /// A condition with an effect has to wait for those above it to fail, so it opens an `if` inside an `else`.
    fn branches(&mut self, branches: Vec<Branch>, out: &mut Vec<Statement>) {
        let mut groups: Vec<(Vec<Statement>, Vec<Branch>)> = Vec::new();
        for Branch { mut condition, body } in branches {
            let mut before = Vec::new();
            if let Some(condition) = &mut condition {
                self.hoist(condition, &mut before);
            }
            let branch = Branch { condition, body: self.block(body) };
            match groups.last_mut() {
                Some((_, group)) if before.is_empty() => group.push(branch),
                _ => groups.push((before, vec![branch])),
            }
        }
        if groups.len() > limits::NESTING {
            let message = format!("more than {} conditions of this `if` call a widget", limits::NESTING);
            return self.error("too-deep", self.span, message, "split it in two");
        }
        let mut otherwise = Vec::new();
        for (mut statements, mut branches) in groups.into_iter().rev() {
            if !otherwise.is_empty() {
                branches.push(Branch { condition: None, body: otherwise });
            }
            statements.push(StatementKind::If { branches }.at(self.span));
            otherwise = statements;
        }
        out.extend(otherwise);
    }
}
