//! Checks the operators of a [loosely typed](Typing::Loose) node, which take any values.
//!
//! Where the types show that nothing has to be converted, the code is that of any other node, so it runs as fast and
//! the explorer knows as much of it.

use super::{Checker, shape::Shape};
use crate::{
    program::{FlagFunction, Function, Instr, Loose},
    story::{Operator, Typing, Variable},
    value::Type,
};

impl Checker<'_> {
    pub(super) fn is_loose(&self) -> bool {
        self.names.lowered.nodes.get(self.node.index()).is_some_and(|node| node.typing == Typing::Loose)
    }

    /// An operator whose two sides have their code.
    pub(super) fn loose_operation(
        &mut self,
        left: Option<Shape>,
        operator: Operator,
        right: Option<Shape>,
    ) -> Option<Shape> {
        let (Some(left), Some(right)) = (left, right) else {
            return operator.compares().then(|| Shape::of(Type::Bool));
        };
        let is_whole = |shape: &Shape| matches!(shape.kind(), Type::Number | Type::Bool);
        let returns = if operator.compares() {
            Type::Bool
        } else if is_whole(&left) && is_whole(&right) {
            Type::Number
        } else {
            Type::Any
        };
        let is_plain = match (left.kind(), right.kind()) {
            (Type::Number, Type::Number) => operator != Operator::Divide,
            (Type::Bool, Type::Bool) | (Type::Text, Type::Text) => {
                matches!(operator, Operator::Equal | Operator::NotEqual)
            }
            _ => false,
        };
        let converting =
            Instr::Builtin { function: Function::Loose(Loose::Operate(operator)), args: 2, returns };
        self.push(if is_plain { Instr::Binary { operator, returns } } else { converting }, Shape::of(returns))
    }

    /// Has a variable that is emptied of its flags remember which lists they were from.
    pub(super) fn keep_lists_of(&mut self, variable: &Variable, stored: Option<&Shape>) {
        let may_be_flags = stored.is_some_and(Shape::is_unknown) && !self.names.story.flag_lists.is_empty();
        if !may_be_flags || variable.is_hidden() {
            return;
        }
        if let Some(id) = self.names.variable(variable, self.node) {
            let function = Function::Flags(FlagFunction::Replacing);
            self.checked
                .instrs
                .extend([Instr::Variable(id), Instr::Builtin { function, args: 2, returns: Type::Any }]);
        }
    }
}
