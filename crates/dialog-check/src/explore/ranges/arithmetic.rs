//! Operators and functions of ranges. Each result has every value that the runner could give, and may have more.

use dialog_core::{
    program::{Function, Instr, Loose, Math},
    story::Operator,
};

use super::possible::{Possible, Range};
use crate::explore::analysis::Bounds;

/// What an instruction makes of numbers in these ranges, if that is known here.
pub(super) fn of_ranges(instr: Instr, ranges: &[Range]) -> Option<Possible> {
    let is_whole = ranges.iter().all(|range| range.is_whole);
    let numbers = |bounds| Some(Possible::Numbers(Range { bounds, is_whole }));
    let bounds: Vec<_> = ranges.iter().map(|range| range.padded()).collect();
    if let Some(bounds) = extreme(instr, &bounds).filter(|_| is_whole || !is_loose(instr)) {
        return numbers(bounds);
    }
    match (instr, bounds.as_slice()) {
        (Instr::Negate, [only]) => numbers(only.negated()),
        (Instr::Binary { operator, .. }, &[left, right]) => binary(operator, left, right, is_whole),
        (Instr::Builtin { function, .. }, _) => builtin(function, &bounds, is_whole),
        _ => None,
    }
}

/// The result of `min`, `max` or `clamp`, if the instruction is one of those.
pub(super) fn extreme(instr: Instr, operands: &[Bounds]) -> Option<Bounds> {
    let Instr::Builtin { function, .. } = instr else { return None };
    match (function, operands) {
        (Function::Math(Math::Min) | Function::Loose(Loose::Min), _) => {
            operands.iter().copied().reduce(Bounds::min)
        }
        (Function::Math(Math::Max) | Function::Loose(Loose::Max), _) => {
            operands.iter().copied().reduce(Bounds::max)
        }
        (Function::Math(Math::Clamp), &[value, low, high]) => Some(value.max(low).min(high)),
        _ => None,
    }
}

fn is_loose(instr: Instr) -> bool {
    matches!(instr, Instr::Builtin { function: Function::Loose(_), .. })
}

fn builtin(function: Function, operands: &[Bounds], is_whole: bool) -> Option<Possible> {
    let whole = |bounds: Bounds| Some(Possible::Numbers(Range::whole(bounds.whole())));
    match (function, operands) {
        (Function::Random, [high]) => whole(Bounds { least: 0.0, most: high.most.max(0.0) }),
        (Function::Random, [low, high]) => whole(Bounds { least: low.least, most: high.most.max(low.least) }),
        (Function::Math(Math::Round | Math::Floor | Math::Ceil | Math::Trunc), &[only]) => whole(only),
        (Function::Math(Math::Abs), [only]) => {
            let bounds = Bounds { least: 0.0, most: only.magnitude() };
            Some(Possible::Numbers(Range { bounds, is_whole }))
        }
        // Loosely typed fractions have 32 bits, and so much larger errors.
        (Function::Loose(_), _) if !is_whole => None,
        (Function::Loose(Loose::Operate(Operator::Divide)), &[left, right]) => whole(quotient(left, right)),
        (Function::Loose(Loose::Operate(operator)), &[left, right]) => binary(operator, left, right, true),
        (Function::Loose(Loose::Floor | Loose::Ceiling | Loose::Int), &[only]) => whole(only),
        _ => None,
    }
}

fn binary(operator: Operator, left: Bounds, right: Bounds, is_whole: bool) -> Option<Possible> {
    let numbers = |bounds| Some(Possible::Numbers(Range { bounds, is_whole }));
    let may_be_less = left.least < right.most;
    let may_be_greater = left.most > right.least;
    let may_be_equal = left.least <= right.most && left.most >= right.least;
    let truths = |may_be_true, may_be_false| Some(Possible::truths(may_be_true, may_be_false));
    match operator {
        Operator::Add => numbers(left.plus(right)),
        Operator::Subtract => numbers(left.plus(right.negated())),
        Operator::Multiply => numbers(between_corners(left, right, |a, b| a * b)),
        Operator::Divide => Some(Possible::Numbers(Range { bounds: quotient(left, right), is_whole: false })),
        Operator::Remainder => {
            // It has the sign of the left side, and is smaller than the right.
            let limit = (right.magnitude() - if is_whole { 1.0 } else { 0.0 }).max(0.0);
            numbers(Bounds { least: left.least.clamp(-limit, 0.0), most: left.most.clamp(0.0, limit) })
        }
        Operator::Equal => truths(may_be_equal, may_be_less || may_be_greater),
        Operator::NotEqual => truths(may_be_less || may_be_greater, may_be_equal),
        Operator::Less => truths(may_be_less, may_be_equal || may_be_greater),
        Operator::LessOrEqual => truths(may_be_less || may_be_equal, may_be_greater),
        Operator::Greater => truths(may_be_greater, may_be_equal || may_be_less),
        Operator::GreaterOrEqual => truths(may_be_greater || may_be_equal, may_be_less),
        Operator::And | Operator::Or => None,
    }
}

fn quotient(left: Bounds, right: Bounds) -> Bounds {
    if right.has(0.0) { Bounds::ANY } else { between_corners(left, right, |a, b| a / b) }
}

/// The bounds of an operation that is at its extremes where both its sides are.
fn between_corners(left: Bounds, right: Bounds, operate: fn(f64, f64) -> f64) -> Bounds {
    let mut bounds = Bounds { least: f64::INFINITY, most: f64::NEG_INFINITY };
    for a in [left.least, left.most] {
        for b in [right.least, right.most] {
            let corner = operate(a, b);
            if corner.is_nan() {
                return Bounds::ANY;
            }
            bounds = bounds.hull(Bounds::exactly(corner));
        }
    }
    bounds
}
