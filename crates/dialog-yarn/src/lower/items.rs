//! Lowers the body of a node.

use dialog_core::story::{
    self, Choice, Destination, Divert, DivertKind, Expr, Statement, StatementKind, Variable, Way,
};

use super::Lowerer;
use crate::syntax::{Arrow, Assignment, Branch, Condition, Entry, Item, Jump, Once, Target};

impl<'s> Lowerer<'_, 's> {
    pub(super) fn block(&mut self, items: &[Item<'s>]) -> Vec<Statement> {
        let mut out = Vec::with_capacity(items.len());
        for item in items {
            self.item(item, &mut out);
        }
        out
    }

    fn item(&mut self, item: &Item<'s>, out: &mut Vec<Statement>) {
        let (kind, written) = match item {
            Item::Line(line) => {
                let shown = self.line(line);
                return out.push(match &line.condition {
                    Some(condition) => self.guarded(condition, vec![shown]),
                    None => shown,
                });
            }
            Item::Entries(Arrow::Option, entries) => return out.extend(self.menu(entries)),
            Item::Entries(Arrow::Group, entries) => return out.extend(self.line_group(entries)),
            Item::If(branches) => return out.extend(self.branches(branches)),
            Item::Once(once) => return self.once(once, out),
            Item::Set(assignment) if self.whole.types.is_faulty(assignment.variable.0) => return,
            Item::Set(assignment) => (self.assignment(assignment), assignment.written),
            Item::Call(call) => (StatementKind::evaluate(self.expr(call)), call.written),
            Item::Jump(jump) => (self.jump(jump), jump.written),
            Item::Return(written) => (StatementKind::Leave, *written),
            Item::Stop(written) => (StatementKind::End, *written),
            Item::Command(wording) => (self.command(wording), wording.written),
        };
        out.push(kind.at(self.span(written)));
    }

    fn branches(&mut self, written: &[Branch<'s>]) -> Option<Statement> {
        let mut branches = Vec::with_capacity(written.len());
        for Branch { test, body, .. } in written {
            let condition = test.as_ref().map(|test| self.expr(test));
            branches.push(story::Branch { condition, body: self.block(body) });
        }
        Some(StatementKind::If { branches }.at(self.span(written.first()?.written)))
    }

    /// Runs statements if the test of a condition holds and, for a `once`, if they have not run before.
    fn guarded(&mut self, condition: &Condition<'s>, body: Vec<Statement>) -> Statement {
        let span = self.span(condition.written);
        let Some(test) = &condition.test else { return StatementKind::Once { body }.at(span) };
        let body = if condition.is_once { vec![StatementKind::Once { body }.at(span)] } else { body };
        StatementKind::only_if(self.expr(test), body).at(span)
    }

    fn once(&mut self, once: &Once<'s>, out: &mut Vec<Statement>) {
        let mut body = self.block(&once.body);
        if once.otherwise.is_empty() {
            return out.push(self.guarded(&once.condition, body));
        }
        let span = self.span(once.condition.written);
        let was_passed_over = Variable::hidden("once was passed over", span);
        let note = |value: bool| StatementKind::set(was_passed_over.clone(), Expr::literal(value)).at(span);
        // This comes last, since a `once` inside the body uses the same local.
        if !body.last().is_some_and(|last| last.kind.is_jump()) {
            body.push(note(false));
        }
        out.push(note(true));
        out.push(self.guarded(&once.condition, body));
        out.push(
            StatementKind::only_if(was_passed_over.clone().into(), self.block(&once.otherwise)).at(span),
        );
    }

    fn menu(&mut self, entries: &[Entry<'s>]) -> Option<Statement> {
        let mut options = Vec::with_capacity(entries.len());
        for Entry { line, body } in entries {
            let condition = line.condition.as_deref();
            let choice = Choice {
                label: self.label(line),
                needs: condition.and_then(|it| it.test.as_ref()).map(|test| self.expr(test)),
                once: condition.is_some_and(|it| it.is_once),
                keeps_place: condition.is_some(),
                body: self.block(body),
                ..Choice::default()
            };
            options.push(StatementKind::Option(Box::new(choice)).at(self.span(line.wording.written)));
        }
        let span = options.first()?.span;
        Some(StatementKind::Menu { body: options }.at(span))
    }

    fn assignment(&mut self, assignment: &Assignment<'s>) -> StatementKind {
        let variable = self.variable(assignment.variable);
        let value = self.expr(&assignment.value);
        StatementKind::Set(Box::new(story::Assignment {
            variable,
            path: Vec::new(),
            operator: assignment.operator,
            value,
        }))
    }

    fn jump(&mut self, jump: &Jump<'s>) -> StatementKind {
        let to = match &jump.target {
            Target::Named(name) if self.whole.places.facts(name).is_some() => {
                Destination::Named(story::Target { node: (*name).into(), span: self.span(name) })
            }
            // As in Yarn, a missing node is an error only if play comes to it. The lints warn of it.
            Target::Named(name) => Destination::Computed(Expr::literal(*name).at(self.span(name))),
            Target::Computed(name) => Destination::Computed(self.expr(name)),
        };
        match to {
            Destination::Named(target) if jump.is_detour => Way::Call.to(target),
            Destination::Computed(name) if jump.is_detour => Way::Call.to_computed(name),
            to => {
                let divert =
                    Divert { kind: DivertKind::Unwind, to, args: Vec::new(), counts: true, result: None };
                StatementKind::Divert(Box::new(divert))
            }
        }
    }
}
