//! Works out the shape of an expression, and makes its code.
//!
//! A shape is `None` after a fault, which then causes no others, and while it is not known yet.

use ecow::{EcoString, eco_format};

use super::{
    Checker,
    shape::{Field, Fields, Shape},
    texts::{Candidate, Texts},
};
use crate::{
    limits,
    program::{FlagFunction, Function, Instr, Loose, NameId, VariableId, fingerprint::of_field},
    source::Span,
    story::{Expr, ExprKind, Operator, Role, Variable},
    value::{Type, Value},
};

pub(super) const ONE_TYPE: &str = "a variable keeps the type of the value that is first stored in it";

/// The shape and place of an operator's side, whose code has been made.
pub(super) struct Side {
    pub shape: Option<Shape>,
    pub span: Span,
}

impl Checker<'_> {
    /// An expression whose value is used.
    pub(super) fn value(&mut self, expr: &Expr) -> Option<Shape> {
        self.expr(expr, Role::Value)
    }

    /// An expression that is only tested.
    pub(super) fn condition(&mut self, expr: &Expr) {
        let Some(kind) = self.expr(expr, Role::Condition).map(|shape| shape.kind()) else { return };
        let help = match kind {
            Type::Bool | Type::Number | Type::Flags | Type::Any => return,
            _ if self.is_loose() => return,
            Type::Text => format!("to test for an empty text, write `{expr} isnot \"\"`"),
            Type::List => format!("to test for an empty list, write `{expr}.length gt 0`"),
            Type::Record => "test one of its fields".into(),
        };
        self.error(
            "type",
            expr.span,
            format!("a condition needs true or false, or a number, but this is {kind}"),
            help,
        );
    }

    /// An expression that `asker` needs to be of one type.
    pub(super) fn value_of_type(&mut self, expr: &Expr, wanted: Type, asker: &str, help: &str) {
        let shape = self.value(expr);
        self.require(shape.as_ref(), &[wanted], expr.span, asker, help);
        self.expect(shape.as_ref(), wanted);
    }

    /// Has the runner test the type of the latest value, if that is not known now.
    pub(super) fn expect(&mut self, shape: Option<&Shape>, wanted: Type) {
        if wanted != Type::Any && shape.is_some_and(|shape| shape.kind() == Type::Any) {
            self.checked.instrs.push(Instr::Expect(wanted));
        }
    }

    fn expr(&mut self, expr: &Expr, role: Role) -> Option<Shape> {
        if let Some(language) = self.language {
            let errors = language.check_expr(expr, role, self);
            if !errors.is_empty() {
                self.report_all(errors);
                return None;
            }
        }
        match &expr.kind {
            ExprKind::Literal(value) => self.literal(value, expr.span),
            ExprKind::Phrase(text) => {
                let name = self.string(text.clone());
                self.push(Instr::Phrase(name), self.text_shape(|| Candidate::Written(text.clone())))
            }
            ExprKind::Mention(_) | ExprKind::Member(..) if self.is_only_text(expr) => {
                self.literal(&expr.to_string().into(), expr.span)
            }
            ExprKind::Variable(variable) | ExprKind::Mention(variable) => {
                self.read(variable, Instr::Variable)
            }
            ExprKind::Not(inner) => {
                self.condition(inner);
                self.push(Instr::Not, Shape::of(Type::Bool))
            }
            ExprKind::Negate(inner) => {
                self.value_of_type(inner, Type::Number, "`-`", ONE_TYPE);
                self.push(Instr::Negate, Shape::of(Type::Number))
            }
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Implied(value, operator, other) => match self.value(value)? {
                shape if shape.kind() == Type::Bool => Some(shape),
                shape => self.operation(Side { shape: Some(shape), span: value.span }, *operator, other),
            },
            ExprKind::Call(name, args) => self.call(name, args, expr.span),
            ExprKind::Method(name, args) => self.method(name, args, expr.span),
            ExprKind::List(items) => self.list(items),
            ExprKind::Record(fields) => self.record(fields),
            ExprKind::Member(whole, selector) => {
                let shape = self.value(whole);
                self.member(shape, whole, selector)
            }
            ExprKind::Conditional(parts) => self.conditional(parts),
            ExprKind::Error => {
                self.has_met_fault = true;
                None
            }
        }
    }

    /// Whether it is a `$word` in running text, or a part of one, that is shown as it is written.
    pub(super) fn is_only_text(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Mention(mention) => self.names.is_only_text(mention, self.node),
            ExprKind::Member(whole, _) => self.is_only_text(whole),
            _ => false,
        }
    }

    pub(super) fn literal(&mut self, value: &Value, span: Span) -> Option<Shape> {
        let instr = match value {
            Value::Bool(value) => Instr::Bool(*value),
            Value::Number(value) => Instr::Number(*value),
            // The type of a number promises that loose operators need not convert it.
            Value::Float(float) => {
                self.checked.instrs.push(Instr::Number((*float).into()));
                let function = Function::Loose(Loose::Float);
                return self
                    .push(Instr::Builtin { function, args: 1, returns: Type::Any }, Shape::of(Type::Any));
            }
            Value::Flags(flags) => {
                let mut names = flags.lists();
                names.extend(flags.as_slice().iter().map(|flag| eco_format!("{}.{}", flag.list, flag.name)));
                for name in &names {
                    self.literal(&name.clone().into(), span);
                }
                let function = Function::Flags(FlagFunction::Named);
                Instr::Builtin { function, args: names.len() as u32, returns: Type::Any }
            }
            Value::Text(text) => {
                if text.len() > limits::STRING_BYTES {
                    self.error("too-large", span, "this text is longer than 1 MiB", "split it into lines");
                }
                let text = text.clone().into_string();
                let shape = self.text_shape(|| Candidate::Written(text.clone()));
                let name = self.string(text);
                return self.push(Instr::Text(name), shape);
            }
            Value::List(items) => {
                for item in items.iter() {
                    self.literal(item, span);
                }
                Instr::List { items: items.len() as u32 }
            }
            Value::Record(record) => {
                for (name, value) in record.iter() {
                    self.field_name(name.into());
                    self.literal(value, span);
                }
                Instr::Record { fields: record.len() as u32 }
            }
        };
        self.push(instr, Shape::like(value))
    }

    /// The shape of a text that is one candidate.
    pub(super) fn text_shape(&self, candidate: impl FnOnce() -> Candidate) -> Shape {
        Shape::of_texts(if self.names.lowered.computes_names {
            Texts::among([candidate()])
        } else {
            Texts::ANY
        })
    }

    fn list(&mut self, items: &[Expr]) -> Option<Shape> {
        let shapes: Vec<_> = items.iter().filter_map(|item| self.value(item)).collect();
        self.push(Instr::List { items: items.len() as u32 }, Shape::list_of(Shape::union(shapes)))
    }

    fn record(&mut self, written: &[(EcoString, Expr)]) -> Option<Shape> {
        let mut fields = Fields::default();
        for (name, value) in written {
            self.field_name(name.clone());
            let field = Field { shape: self.value(value).unwrap_or_default(), is_written_out: true };
            if fields.named.insert(name.clone(), field).is_some() {
                self.error(
                    "syntax",
                    value.span,
                    format!("this record has `{name}` twice"),
                    "remove one of the two",
                );
            }
        }
        self.push(Instr::Record { fields: written.len() as u32 }, Shape::record_of(fields))
    }

    fn field_name(&mut self, name: EcoString) {
        self.checked.fields.push(of_field(&name));
        let name = self.string(name);
        self.checked.instrs.push(Instr::Text(name));
    }

    fn conditional(&mut self, [condition, then, otherwise]: &[Expr; 3]) -> Option<Shape> {
        self.condition(condition);
        let at_then = self.leave_room();
        let then = self.value(then);
        let at_else = self.leave_room();
        let otherwise = self.value(otherwise);
        self.checked.instrs[at_then] = Instr::Then { skip: (at_else - at_then) as u32 };
        self.checked.instrs[at_else] = Instr::Else { skip: (self.checked.instrs.len() - at_else - 1) as u32 };
        let shape =
            Some(Shape::union(then.into_iter().chain(otherwise))).filter(|shape| !shape.is_empty())?;
        self.push(Instr::Chosen { returns: shape.kind() }, shape)
    }

    /// Adds an instruction that is filled in later, and returns its position.
    fn leave_room(&mut self) -> usize {
        self.checked.instrs.push(Instr::Done);
        self.checked.instrs.len() - 1
    }

    pub(super) fn read(&mut self, variable: &Variable, instr: fn(VariableId) -> Instr) -> Option<Shape> {
        let id = self.variable(variable)?;
        self.checked.instrs.push(instr(id));
        self.shape_of(id)
    }

    pub(super) fn shape_of(&mut self, id: VariableId) -> Option<Shape> {
        if self.found.is_none() {
            self.read.push(id);
        }
        self.variables[id.index()].shape.clone()
    }

    pub(super) fn variable(&mut self, variable: &Variable) -> Option<VariableId> {
        let found = self.names.variable(variable, self.node);
        if found.is_none() {
            self.unknown_variable(variable);
        }
        found
    }

    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Option<Shape> {
        let mut left = Side { shape: Some(Shape::of(Type::Bool)), span: first.span };
        if rest.first().is_some_and(|(operator, _)| operator.is_logical()) {
            self.condition(first);
        } else {
            left.shape = self.value(first);
        }
        for (operator, operand) in rest {
            if operator.is_logical()
                && !self.is_loose()
                && self.is_half_a_comparison(first, *operator, operand)
            {
                continue;
            }
            let span = left.span.to(operand.span);
            left = Side { shape: self.operation(left, *operator, operand), span };
        }
        left.shape
    }

    /// An operator and its right side.
    pub(super) fn operation(&mut self, left: Side, operator: Operator, right: &Expr) -> Option<Shape> {
        if operator.is_logical() {
            let test = self.leave_room();
            self.condition(right);
            let skip = (self.checked.instrs.len() - test - 1) as u32;
            self.checked.instrs[test] = Instr::ShortCircuit { when: operator == Operator::Or, skip };
            return self.push(Instr::Truth, Shape::of(Type::Bool));
        }
        let right = Side { shape: self.value(right), span: right.span };
        if self.is_loose() {
            return self.loose_operation(left.shape, operator, right.shape);
        }
        let result = self.result(&left, operator, &right)?;
        self.push(Instr::Binary { operator, returns: result.kind() }, result)
    }

    /// The shape that a comparison or a sum gives.
    pub(super) fn result(&mut self, left: &Side, operator: Operator, right: &Side) -> Option<Shape> {
        let both = left.shape.as_ref().zip(right.shape.as_ref());
        let both_may_be =
            |kind| [left, right].iter().all(|side| side.shape.as_ref().is_none_or(|it| it.may_be(kind)));
        if operator.compares() {
            if let Some((left_shape, right_shape)) = both.filter(|(left, right)| !left.overlaps(right)) {
                let message = format!("this compares {} with {}", left_shape.kind(), right_shape.kind());
                let help = "both sides have to be of one type; check the quotes";
                self.error("type", left.span.to(right.span), message, help);
                return Some(Shape::of(Type::Bool));
            }
            if both_may_be(Type::Number)
                || both_may_be(Type::Text)
                || matches!(operator, Operator::Equal | Operator::NotEqual)
            {
                return Some(Shape::of(Type::Bool));
            }
        } else if let Some((left, right)) = both {
            let result = arithmetic(left, operator, right);
            if !result.is_empty() {
                return Some(result);
            }
        } else if operator == Operator::Add {
            // A side with no shape may yet be a text. Which texts the sum can be is known only with both.
            let has_text = [left, right]
                .iter()
                .any(|side| side.shape.as_ref().is_some_and(|it| it.kind() == Type::Text));
            return has_text.then(|| self.text_shape(|| Candidate::Joined(EcoString::new())));
        } else if both_may_be(Type::Number) {
            return Some(Shape::of(Type::Number));
        } else if operator == Operator::Subtract && both_may_be(Type::List) {
            return None;
        }

        let asker = format!("`{operator}`");
        let is_list = |side: &Side| side.shape.as_ref().is_some_and(|it| it.kind() == Type::List);
        let help = if is_list(left) { "change a list with `.push(…)` or `.delete(…)`" } else { ONE_TYPE };
        for side in [left, right] {
            self.require(side.shape.as_ref(), &[Type::Number], side.span, &asker, help);
        }
        None
    }

    /// Reports the `3` of `$n is 2 or 3`, which would be true whatever `$n` is.
    fn is_half_a_comparison(&mut self, first: &Expr, operator: Operator, operand: &Expr) -> bool {
        let ExprKind::Chain(subject, rest) = &first.kind else { return false };
        let [(test @ (Operator::Equal | Operator::NotEqual), _)] = rest.as_slice() else { return false };
        if !matches!(operand.kind, ExprKind::Literal(Value::Number(_) | Value::Text(_))) {
            return false;
        }
        let help = format!("write the comparison again: `{first} {operator} {subject} {test} {operand}`");
        self.error("type", operand.span, format!("`{operand}` is not compared with anything"), help);
        true
    }

    /// Reports a value that can have none of the wanted types.
    pub(super) fn require(
        &mut self,
        shape: Option<&Shape>,
        wanted: &[Type],
        span: Span,
        asker: &str,
        help: &str,
    ) {
        if let Some(shape) = shape.filter(|shape| !wanted.iter().any(|&kind| shape.may_be(kind))) {
            let wanted: Vec<_> = wanted.iter().map(ToString::to_string).collect();
            self.error(
                "type",
                span,
                format!("{asker} needs {}, but this is {}", wanted.join(" or "), shape.kind()),
                help,
            );
        }
    }

    pub(super) fn string(&mut self, text: EcoString) -> NameId {
        self.checked.strings.push(text);
        NameId::at(self.checked.strings.len() - 1)
    }

    #[inline]
    pub(super) fn push(&mut self, instr: Instr, result: Shape) -> Option<Shape> {
        self.checked.instrs.push(instr);
        Some(result)
    }
}

/// All that an operator such as `+` can give for two shapes. It is empty if they do not go together.
fn arithmetic(left: &Shape, operator: Operator, right: &Shape) -> Shape {
    if left.kind() == Type::Number && right.kind() == Type::Number {
        return Shape::of(Type::Number);
    }
    let both_may_be = |kind| left.may_be(kind) && right.may_be(kind);
    let mut results = Vec::new();
    if both_may_be(Type::Number) {
        results.push(Shape::of(Type::Number));
    }
    if operator == Operator::Subtract && both_may_be(Type::List) {
        results.push(left.only(Type::List));
    }
    if operator == Operator::Add {
        if left.may_be(Type::Text) || right.may_be(Type::Text) {
            results.push(Shape::of_texts(left.printed().followed_by(&right.printed())));
        }
        for kind in [Type::List, Type::Record].into_iter().filter(|&kind| both_may_be(kind)) {
            results.extend([left.only(kind), right.only(kind)]);
        }
    }
    Shape::union(results)
}
