//! Lowers sequences, cycles and shuffles.

use dialog_core::{
    Span,
    program::Function,
    story::{Branch, Expr, Order, Statement, StatementKind, Variable},
};

use super::{
    Lowerer,
    build::{call_hidden, equals, hidden_global, leave_with, only_if, read, set},
};
use crate::{
    syntax::{Alternatives, Ending},
    texts::outcomes,
};

impl<'s> Lowerer<'_, 's> {
    /// Lowers alternatives that are no part of a text.
    pub(super) fn alternative_blocks(
        &mut self,
        alternatives: &Alternatives<'s>,
        written: &'s str,
        out: &mut Vec<Statement>,
    ) {
        let span = self.span(written);
        let is_plain = !alternatives.is_shuffled && self.shared_alternatives.is_none();
        let position = (!is_plain).then(|| self.step_alternatives(alternatives, written, out));
        let mut bodies: Vec<_> = alternatives.bodies.iter().map(|body| self.body(body, written)).collect();
        bodies.resize_with(outcomes(alternatives), Vec::new);

        let Some(position) = position else {
            return out
                .push(StatementKind::Vary { order: order(alternatives), alternatives: bodies }.at(span));
        };
        let mut branches = Vec::new();
        for (outcome, body) in (0_u32..).zip(bodies) {
            let is_last = outcome as usize + 1 == outcomes(alternatives);
            branches.push(Branch { condition: (!is_last).then(|| equals(read(&position), outcome)), body });
        }
        out.push(StatementKind::If { branches }.at(span));
    }

    /// Goes on to the next outcome. Returns a hidden local with its position or, for the last, some other value.
    pub(super) fn step_alternatives(
        &mut self,
        alternatives: &Alternatives<'s>,
        written: &'s str,
        out: &mut Vec<Statement>,
    ) -> Variable {
        let span = self.span(written);
        let position = self.hidden_local(written);
        let Some(shared) = &self.shared_alternatives else {
            self.step(alternatives, written, &position, out);
            return position;
        };
        let node = shared.get(&span).cloned().unwrap_or_else(|| {
            let node = self.hidden_name(written);
            let mut body = Vec::new();
            self.step(alternatives, written, &position, &mut body);
            body.push(leave_with(read(&position), span));
            self.add_hidden_node(&node, Vec::new(), body);
            node
        });
        out.push(call_hidden(&node, Vec::new(), Some(&position), span));
        self.shared_alternatives.get_or_insert_default().insert(span, node);
        position
    }

    fn step(
        &mut self,
        alternatives: &Alternatives<'s>,
        written: &str,
        position: &Variable,
        out: &mut Vec<Statement>,
    ) {
        let span = self.span(written);
        let count = outcomes(alternatives);
        if alternatives.is_shuffled && alternatives.ending == Ending::Cycle {
            return out.extend(deal(&hidden_global(self.hidden_name(written)), count, position, span));
        }
        let mut steps: Vec<_> =
            (0..count as u32 - 1).map(|it| vec![set(position, Expr::literal(it), span)]).collect();
        // A save tells these alternatives from others by this value.
        steps.push(vec![set(position, Expr::literal(written), span)]);
        out.push(StatementKind::Vary { order: order(alternatives), alternatives: steps }.at(span));
        if alternatives.is_shuffled && count > 1 {
            let dealing = deal(&hidden_global(self.hidden_name(written)), count - 1, position, span);
            out.push(only_if(!equals(read(position), written), dealing, span));
        }
    }
}

fn order(alternatives: &Alternatives<'_>) -> Order {
    if alternatives.ending == Ending::Cycle { Order::Cycle } else { Order::Sequence }
}

/// Takes any position out of a hidden deck, which is filled again when it is empty.
fn deal(deck: &Variable, count: usize, position: &Variable, span: Span) -> Vec<Statement> {
    let all = Expr::builtin(Function::Range, vec![Expr::literal(0), Expr::literal(count as u32 - 1)]);
    vec![
        only_if(!read(deck), vec![set(deck, all, span)], span),
        set(position, read(deck).method("pluck", Vec::new()), span),
    ]
}
