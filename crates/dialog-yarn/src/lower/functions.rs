//! Spells Yarn's built-in functions in the engine's.

use dialog_core::{
    program::{Function, Math, TextMethod},
    story::{Expr, ExprKind, Operator},
};

use super::Lowerer;
use crate::{builtins::Builtin, syntax, texts::Meanings, types::Kind};

/// How many different results `random()` has.
const RANDOM_STEPS: i32 = 1_000_000;
/// How many results `random_range_float` has between two whole numbers.
const STEPS_IN_ONE: i32 = 1000;

impl Lowerer<'_, '_> {
    /// The raw value that a call gives.
    pub(super) fn call(&mut self, name: &str, args: &[syntax::Expr<'_>]) -> Expr {
        let Some(builtin) = Builtin::named(name) else {
            return Expr::call(name, args.iter().map(|arg| self.raw(arg)).collect());
        };
        match (name, args) {
            _ if args.len() != builtin.takes.len() => ExprKind::Error.into(),
            ("visited", [node]) => self.visit_count(node).then(Operator::Greater, Expr::literal(0)),
            ("visited_count", [node]) => self.visit_count(node),
            ("has_any_content", [node]) => self.has_any_content(node),
            ("string" | "format_invariant", [value]) => to_text(self.shown(value)),
            ("number", [value]) => self.number_from(value),
            ("bool", [value]) => self.bool_from(value),
            ("format", [pattern, value]) => self.format(pattern, value),
            _ => arithmetic(name, args.iter().map(|arg| self.raw(arg)).collect()),
        }
    }

    fn number_from(&mut self, value: &syntax::Expr<'_>) -> Expr {
        let raw = self.raw(value);
        match self.whole.types.of(value) {
            Some(Kind::Number) => raw,
            Some(Kind::Bool) => one_if(raw),
            _ => Expr::builtin(Function::Text(TextMethod::ToNumber), vec![raw]),
        }
    }

    fn bool_from(&mut self, value: &syntax::Expr<'_>) -> Expr {
        let raw = self.raw(value);
        let types = self.whole.types;
        if types.enum_of(value).map(|enumeration| enumeration.raw_kind).or(types.of(value))
            != Some(Kind::Text)
        {
            return !!raw;
        }
        let word = raw.method("trim", Vec::new()).method("toLowerCase", Vec::new());
        word.then(Operator::Equal, Expr::literal("true"))
    }
}

/// A call of one of the functions that take only numbers.
fn arithmetic(name: &str, mut args: Vec<Expr>) -> Expr {
    let math = |function, args| Expr::builtin(Function::Math(function), args);
    let roll = |args| Expr::builtin(Function::Random, args);
    let with = |expr: Expr, operator, number: i32| expr.then(operator, Expr::literal(number));
    match name {
        "random" => {
            let step = roll(vec![Expr::literal(0), Expr::literal(RANDOM_STEPS - 1)]);
            with(step, Operator::Divide, RANDOM_STEPS)
        }
        "random_range" => roll(args),
        "random_range_float" => {
            let step =
                roll(args.into_iter().map(|end| with(end, Operator::Multiply, STEPS_IN_ONE)).collect());
            with(step, Operator::Divide, STEPS_IN_ONE)
        }
        "dice" => {
            args.insert(0, Expr::literal(1));
            roll(args)
        }
        "min" => math(Math::Min, args),
        "max" => math(Math::Max, args),
        "round" | "round_places" => math(Math::RoundToEven, args),
        "floor" => math(Math::Floor, args),
        "ceil" => math(Math::Ceil, args),
        "inc" => with(math(Math::Floor, args), Operator::Add, 1),
        "dec" => with(math(Math::Ceil, args), Operator::Subtract, 1),
        "int" => math(Math::Trunc, args),
        "decimal" if let Some(number) = args.pop() => with(number, Operator::Remainder, 1),
        _ => ExprKind::Error.into(),
    }
}

pub(super) fn to_text(value: Expr) -> Expr {
    Expr::builtin(Function::Text(TextMethod::ToString), vec![value])
}

/// 1 if a condition holds, and otherwise 0.
pub(super) fn one_if(condition: Expr) -> Expr {
    ExprKind::Conditional(Box::new([condition, Expr::literal(1), Expr::literal(0)])).into()
}
