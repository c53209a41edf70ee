//! Works out what a term may come to, and what is known of the slots once a condition has held.

use std::sync::Arc;

use dialog_core::{
    Program, Runner, Value,
    program::{FlagFunction, Function, Instr},
    story::Operator,
};

use super::{
    arithmetic,
    possible::{MOST_LISTED, Possible, Range},
    store::Store,
};
use crate::explore::{
    analysis::{Bounds, FAR, Slot},
    term::{Term, operator_of},
};

/// With more ways than this for a condition to hold, they are taken together.
const MOST_CASES: usize = 8;
const NEAR: f64 = 128.0;

pub(super) struct Evaluator {
    /// Computes all that is not arithmetic on ranges.
    runner: Runner,
    /// By slot. Any other may hold any value of its type, always.
    pub is_followed: Vec<bool>,
}

impl Evaluator {
    pub(super) fn new(program: &Arc<Program>, is_followed: Vec<bool>) -> Self {
        Self { runner: Runner::idle(program.clone()), is_followed }
    }

    pub(super) fn value(&self, term: &Term, store: &Store) -> Possible {
        match term {
            Term::Constant(value) => Possible::exactly(value.clone()),
            Term::Slot(slot) => store.get(*slot).clone(),
            Term::Unknown(kind) => Possible::any(*kind),
            Term::Not(inner) => {
                let inner = self.value(inner, store);
                Possible::truths(inner.may_be(false), inner.may_be(true))
            }
            Term::All(parts) => self.joined(parts, true, store),
            Term::Any(parts) => self.joined(parts, false, store),
            Term::Apply(Instr::Chosen { .. }, parts)
                if let [condition, then, otherwise] = parts.as_slice() =>
            {
                let condition = self.value(condition, store);
                let side = |holds, term| {
                    if condition.may_be(holds) { self.value(term, store) } else { Possible::NOTHING }
                };
                side(true, then).or(&side(false, otherwise))
            }
            Term::Apply(instr, operands) => {
                let operands: Vec<_> = operands.iter().map(|operand| self.value(operand, store)).collect();
                self.applied(*instr, &operands)
            }
        }
    }

    /// The cases in which a condition has the `wanted` truth, each with the slots narrowed to fit. With none, it
    /// cannot have.
    pub(super) fn assume(&self, term: &Term, wanted: bool, store: &Store) -> Vec<Store> {
        match (term, wanted) {
            (Term::Not(inner), _) => self.assume(inner, !wanted, store),
            (Term::All(parts), true) | (Term::Any(parts), false) => {
                let mut cases = vec![store.clone()];
                for part in parts {
                    cases = few(cases.iter().flat_map(|case| self.assume(part, wanted, case)).collect());
                }
                cases
            }
            (Term::All(parts), false) | (Term::Any(parts), true) => {
                few(parts.iter().flat_map(|part| self.assume(part, wanted, store)).collect())
            }
            (Term::Constant(_) | Term::Slot(_) | Term::Unknown(_) | Term::Apply(..), _) => {
                Vec::from_iter(self.narrowed(term, wanted, store))
            }
        }
    }

    /// The bounds of a term's value less that of a slot, where they are whole numbers. For `min($str + 3, 100)` and
    /// a `$str` of up to 100, they are 0 and 3.
    pub(super) fn lead_over(&self, slot: Slot, term: &Term, store: &Store) -> Option<Bounds> {
        let whole =
            |term| self.value(term, store).as_range().filter(|range| range.is_whole).map(|it| it.bounds);
        let own = store.get(slot).as_range().filter(|range| range.is_whole)?.bounds;
        let by_bounds = whole(term)?.plus(own.negated());
        let lead = |term| self.lead_over(slot, term, store);
        let by_parts = || match (term, term.as_binary()) {
            (Term::Slot(other), _) if *other == slot => Some(Bounds::ZERO),
            (_, Some((Operator::Add, left, right))) if right.slots().contains(&slot) => {
                Some(lead(right)?.plus(whole(left)?))
            }
            (_, Some((Operator::Add, left, right))) => Some(lead(left)?.plus(whole(right)?)),
            (_, Some((Operator::Subtract, left, right))) => Some(lead(left)?.plus(whole(right)?.negated())),
            (Term::Apply(instr, operands), _) if keeps_a_number(*instr) => lead(operands.first()?),
            (Term::Apply(instr, operands), _) => {
                arithmetic::extreme(*instr, &operands.iter().map(lead).collect::<Option<Vec<_>>>()?)
            }
            _ => None,
        };
        Some(by_parts().map_or(by_bounds, |bounds| bounds.within(by_bounds)))
    }

    /// `and` if `is_all`, and otherwise `or`.
    fn joined(&self, parts: &[Term], is_all: bool, store: &Store) -> Possible {
        let mut may_stop = false;
        let mut may_go_on = true;
        for part in parts {
            let part = self.value(part, store);
            may_stop |= part.may_be(!is_all);
            may_go_on = part.may_be(is_all);
            if !may_go_on {
                break;
            }
        }
        if is_all { Possible::truths(may_go_on, may_stop) } else { Possible::truths(may_stop, may_go_on) }
    }

    fn applied(&self, instr: Instr, operands: &[Possible]) -> Possible {
        if operands.iter().any(Possible::is_nothing) {
            return Possible::NOTHING;
        }
        if let (true, Some(first @ Possible::Numbers(_))) = (keeps_a_number(instr), operands.first()) {
            return first.clone();
        }
        // A lone operand is a list to pick from.
        if let (Instr::Builtin { function: Function::Either, .. }, [_, _, ..]) = (instr, operands) {
            return operands.iter().fold(Possible::NOTHING, |all, operand| all.or(operand));
        }
        let ranges: Option<Vec<_>> = operands.iter().map(Possible::as_range).collect();
        let by_ranges = || arithmetic::of_ranges(instr, ranges.as_ref()?);
        let is_whole = ranges.as_ref().is_some_and(|ranges| ranges.iter().all(|range| range.is_whole));
        let result = if is_whole && is_exact_for_whole_ranges(instr) {
            by_ranges()
        } else {
            self.one_by_one(instr, operands).or_else(by_ranges)
        };
        result.unwrap_or_else(|| Possible::any(self.runner.program().result_type(instr)))
    }

    /// Has the runner compute each combination of the operands' values, unless they are many. One that fails gives
    /// nothing, since play stops there.
    fn one_by_one(&self, instr: Instr, operands: &[Possible]) -> Option<Possible> {
        let reads_state = match instr {
            Instr::Builtin { function, .. } => !function.is_pure(),
            other => matches!(other, Instr::Passage | Instr::Previous | Instr::VisitedOnScreen(_)),
        };
        if reads_state {
            return None;
        }
        let mut combinations = vec![Vec::<Value>::new()];
        for operand in operands {
            let values =
                operand.listed().filter(|values| values.len() * combinations.len() <= MOST_LISTED)?;
            let earlier = std::mem::take(&mut combinations);
            for value in &values {
                combinations
                    .extend(earlier.iter().map(|start| [start, std::slice::from_ref(value)].concat()));
            }
        }
        Some(Possible::one_of(combinations.into_iter().filter_map(|it| self.runner.compute(instr, it).ok())))
    }

    /// Takes from each slot of a plain test the values with which it cannot come out as wanted.
    fn narrowed(&self, term: &Term, wanted: bool, store: &Store) -> Option<Store> {
        let result = self.value(term, store);
        if !result.may_be(wanted) {
            return None;
        }
        let mut store = store.clone();
        if !result.may_be(!wanted) {
            return Some(store);
        }
        for slot in term.slots().into_iter().filter(|slot| self.is_followed[slot.index()]) {
            let mut trial = store.clone();
            let mut fits = |value| {
                trial.set(slot, value);
                self.value(term, &trial).may_be(wanted)
            };
            let narrowed = match store.get(slot) {
                Possible::Few(values) => Possible::one_of(
                    values.iter().filter(|&value| fits(Possible::exactly(value.clone()))).cloned(),
                ),
                &Possible::Numbers(range) => shaved(range, |range| fits(Possible::Numbers(range))),
                Possible::Anything => continue,
            };
            if narrowed.is_nothing() {
                return None;
            }
            if !narrowed.has_all_of(store.get(slot)) {
                store.set(slot, narrowed);
            }
        }
        Some(store)
    }
}

/// Whether it gives its first operand, if that is a number.
fn keeps_a_number(instr: Instr) -> bool {
    matches!(
        instr,
        Instr::Expect(_) | Instr::Builtin { function: Function::Flags(FlagFunction::Replacing), .. }
    )
}

/// Whether going through the numbers of whole ranges would tell no more than their bounds do.
fn is_exact_for_whole_ranges(instr: Instr) -> bool {
    operator_of(instr).is_some_and(|it| !matches!(it, Operator::Divide | Operator::Remainder))
}

/// Takes off each end of a range as much as surely does not fit.
fn shaved(range: Range, mut fits: impl FnMut(Range) -> bool) -> Possible {
    let least = shaved_start(range, &mut fits);
    // The other end is the start of the range's mirror image.
    let mirrored = |range: Range| Range { bounds: range.bounds.negated(), ..range };
    let most = 0.0 - shaved_start(mirrored(range), &mut |range| fits(mirrored(range)));
    if least > most {
        Possible::NOTHING
    } else {
        Possible::Numbers(Range { bounds: Bounds { least, most }, ..range })
    }
}

/// The new start of a range. It halves the distance between a point up to which nothing fits, and one up to which
/// something may.
fn shaved_start(range: Range, fits: &mut dyn FnMut(Range) -> bool) -> f64 {
    let Bounds { least, most } = range.bounds;
    let mut fits_up_to = |end: f64| fits(Range { bounds: Bounds { least, most: end }, ..range });
    let mut unfit = least.ceil().max(-FAR);
    let mut fit = most.floor().min(FAR) + 1.0;
    if least == most || unfit >= fit || fits_up_to(unfit) {
        return least;
    }
    // Most limits are small, so those two points spare most of the halving of an endless range.
    let mut near_zero = [-NEAR, NEAR].into_iter();
    while fit - unfit > 1.0 {
        let near = near_zero.find(|&near| unfit < near && near < fit);
        let middle = near.unwrap_or(((unfit + fit) / 2.0).floor());
        if fits_up_to(middle) { fit = middle } else { unfit = middle }
    }
    if range.is_whole { fit } else { unfit }
}

fn few(mut cases: Vec<Store>) -> Vec<Store> {
    if cases.len() > MOST_CASES {
        for case in cases.split_off(1) {
            cases[0].add(&case);
        }
    }
    cases
}
