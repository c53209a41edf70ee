//! Lowers the lines that start with `~`, and the body of a function.

use dialog_core::{
    story::{Expr, Statement, StatementKind},
    text::Joint,
};

use super::{Lowerer, build::leave_with, capture::Sink};
use crate::syntax::{self, ExprKind, FlowKind, Logic, Part, Path};

impl<'s> Lowerer<'_, 's> {
    pub(super) fn function(&mut self) -> Vec<Statement> {
        let info = self.info();
        let mut out = Vec::new();
        self.sink = Sink::Callers;
        self.block(info.body, &mut out);
        self.sink = Sink::Screen;
        if self.survey.gives_value[self.flow] && !always_returns(&out) {
            out.push(leave_with(Expr::literal(""), self.span(info.written)));
        }
        out
    }

    pub(super) fn logic(&mut self, logic: &Logic<'s>, written: &'s str, out: &mut Vec<Statement>) {
        let value = match logic {
            Logic::Return(value) => return self.return_with(value.as_ref(), written, out),
            Logic::Assign { name, operator: None, value, .. } => {
                let lowered = self.expr(value, out);
                self.assign(name, lowered, written, out);
                value
            }
            Logic::Assign { name, operator: Some(operator), value, .. } => {
                let old = syntax::Expr { written: name, kind: ExprKind::Name(Path(name)) };
                if let Ok([old, change]) = <[Expr; 2]>::try_from(self.exprs([&old, value], out)) {
                    self.assign(name, old.then(*operator, change), written, out);
                }
                value
            }
            Logic::Call(call) => {
                self.expr(call, out);
                call
            }
        };
        // ink ends what a call has shown with a line break.
        if Part::Expr(value)
            .any(|part| matches!(part, Part::Expr(syntax::Expr { kind: ExprKind::Call(..), .. })))
        {
            self.joint(Joint::NewLine, self.span(written), out);
        }
    }

    fn return_with(&mut self, value: Option<&syntax::Expr<'s>>, written: &'s str, out: &mut Vec<Statement>) {
        if self.info().kind != FlowKind::Function {
            let help = "head a function with `=== function name ===`, or end a tunnel with `->->`";
            return self.error("syntax", written, "only a function can return", help);
        }
        let span = self.span(written);
        match value {
            Some(value) => {
                let value = self.expr(value, out);
                out.push(leave_with(value, span));
            }
            None if self.survey.gives_value[self.flow] => out.push(leave_with(Expr::literal(""), span)),
            None => out.push(StatementKind::Leave.at(span)),
        }
    }
}

fn always_returns(block: &[Statement]) -> bool {
    block.iter().any(|statement| match &statement.kind {
        StatementKind::If { branches } => {
            branches.iter().any(|it| it.condition.is_none())
                && branches.iter().all(|it| always_returns(&it.body))
        }
        other => other.is_jump(),
    })
}
