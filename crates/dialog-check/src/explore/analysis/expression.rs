//! Reads an expression without running it: what its result depends on, and what decides whether it fails.
//!
//! It follows the postfix code with a stack of [`Term`]s in place of values. For `$gold + 2 gte 5`:
//!
//! | Instruction | Leaves | Reads so far |
//! | --- | --- | --- |
//! | `$gold` | the first read, plus 0 | `$gold`, every value |
//! | `2` | 2 | |
//! | `+` | the first read, plus 2 | |
//! | `5` | 5 | |
//! | `gte` | a boolean | `$gold`, from 2 to 3 |
//!
//! The comparison narrows the read: every `$gold` up to 2 gives one result, and every one from 3 on the other.

use dialog_core::{
    Program, Type,
    names::composed,
    program::{Change, Code, Edit, FlagFunction, Function, Instr, Loose, Math, Query},
    story::Operator,
};

use super::{
    slots::{Slot, SlotKind, SlotTable},
    window::{Bounds, FAR, Window},
};

/// A use of a slot's value.
#[derive(Clone, Copy)]
pub(crate) struct Read {
    pub slot: Slot,
    /// Which of its values make a difference.
    pub window: Window,
}

impl Read {
    /// A read for which every value counts.
    pub(super) fn whole(slot: Slot) -> Self {
        Self { slot, window: Window::ALL }
    }
}

/// What is known of a value on the stack.
#[derive(Clone, Copy)]
pub(super) struct Term<'p> {
    pub kind: Type,
    pub bounds: Bounds,
    /// The text, if it is written out.
    pub literal: Option<&'p str>,
    pub sum: Option<Sum>,
    /// Its reads are those from this position on.
    first_read: usize,
    /// Whether the variable being set goes into it.
    has_target: bool,
}

/// A number that is one read plus something.
#[derive(Clone, Copy)]
pub(super) struct Sum {
    /// The position of the read.
    pub read: usize,
    /// The whole-numbered bounds of what is added to it.
    pub rest: Bounds,
}

impl Term<'_> {
    /// Its sum after something more is added.
    fn sum_plus(self, more: Bounds) -> Option<Sum> {
        self.sum.map(|sum| Sum { rest: sum.rest.plus(more.whole()), ..sum })
    }

    /// The position and the window of the read that `self OPERATOR other` narrows.
    fn compared(self, operator: Operator, other: Bounds) -> Option<(usize, Window)> {
        let sum = self.sum.filter(|_| other.is_finite())?;
        Some((sum.read, Window::compared(operator, other).before(sum.rest)))
    }
}

/// Gathers the reads of one op's expressions.
pub(super) struct Reader<'p, 's> {
    program: &'p Program,
    pub slots: &'s mut SlotTable<'p>,
    /// The variable that the op sets.
    target: Option<Slot>,
    pub reads: Vec<Read>,
    /// The reads that decide whether it fails.
    pub failure_reads: Vec<Read>,
    pub may_fail: bool,
    /// Whether it multiplies its target, so that a loop soon makes that too large.
    pub multiplies_target: bool,
    /// Whether it names an item by something that is not written out.
    pub computes_item: bool,
}

impl<'p, 's> Reader<'p, 's> {
    pub(super) fn new(program: &'p Program, slots: &'s mut SlotTable<'p>, target: Option<Slot>) -> Self {
        Self {
            program,
            slots,
            target,
            reads: Vec::new(),
            failure_reads: Vec::new(),
            may_fail: false,
            multiplies_target: false,
            computes_item: false,
        }
    }

    /// Reads code, and returns what it leaves.
    pub(super) fn code(&mut self, code: Code) -> Vec<Term<'p>> {
        let first_read = self.reads.len();
        let earlier_may_fail = std::mem::take(&mut self.may_fail);
        let mut has_short_circuit = false;
        let mut stack = Vec::new();
        // The left side of each `and` and `or` that is open. It goes into the result of the `Truth` that closes it.
        let mut left_sides = Vec::new();
        for &instr in self.program.code(code) {
            let operands = stack.split_off(stack.len().saturating_sub(instr.operands().takes as usize));
            let mut result = self.instr(instr, &operands);
            if let Instr::ShortCircuit { .. } = instr {
                has_short_circuit = true;
                left_sides.push(result);
            }
            has_short_circuit |= matches!(instr, Instr::Then { .. });
            if instr == Instr::Truth
                && let Some(left) = left_sides.pop()
            {
                result = self.result_of(instr, &[left, result]);
            }
            for _ in 0..instr.operands().gives {
                stack.push(result);
            }
        }
        // An `and`, `or` or `?` decides whether the part that may fail is run at all.
        if has_short_circuit && self.may_fail {
            self.failure_reads.extend(&self.reads[first_read..]);
        }
        self.may_fail |= earlier_may_fail;
        stack
    }

    /// Reads code whose result is only tested.
    pub(super) fn condition(&mut self, code: Code) {
        for term in self.code(code) {
            self.test(term);
        }
    }

    /// The slot of an item, by its name if that is written out.
    pub(super) fn item(&mut self, name: Option<&'p str>) -> Slot {
        // The runner keeps an item under its composed name.
        let name = name.filter(|&name| composed(name) == name);
        self.computes_item |= name.is_none();
        self.slots.add(name.map_or(SlotKind::Inventory, SlotKind::Item))
    }

    /// A result of which nothing is known but that it depends on all its operands.
    fn result_of(&self, instr: Instr, operands: &[Term<'p>]) -> Term<'p> {
        Term {
            kind: self.program.result_type(instr),
            bounds: Bounds::ANY,
            literal: None,
            sum: None,
            first_read: operands.first().map_or(self.reads.len(), |first| first.first_read),
            has_target: operands.iter().any(|operand| operand.has_target),
        }
    }

    fn instr(&mut self, instr: Instr, operands: &[Term<'p>]) -> Term<'p> {
        let result = self.result_of(instr, operands);
        match instr {
            Instr::Bool(_)
            | Instr::Blank(_)
            | Instr::NodeName(_)
            | Instr::Then { .. }
            | Instr::Else { .. }
            | Instr::Done => result,
            // A state's key holds these with its position.
            Instr::Passage | Instr::Previous => result,
            Instr::Number(value) => Term { bounds: Bounds::exactly(value), ..result },
            Instr::Text(name) | Instr::Phrase(name) => {
                Term { literal: Some(self.program.name(name)), ..result }
            }
            Instr::Variable(id) | Instr::Received(id) => self.read(result, Slot::variable(id)),
            Instr::Chosen { .. } => {
                let [condition, then, otherwise] = *operands else { return result };
                self.test(condition);
                Term { bounds: then.bounds.hull(otherwise.bounds), ..result }
            }
            Instr::Expect(_) => {
                self.may_fail_by(result);
                result
            }
            Instr::List { .. } | Instr::Record { .. } => {
                self.multiplies_target |= result.has_target;
                result
            }
            Instr::Member { may_lack, .. } => self.member(may_lack, result, operands),
            Instr::Changed { variable, keys, edit, .. } => {
                self.changed(Slot::variable(variable), keys, edit, result)
            }
            // `Effects` adds the reads of the other nodes that may be on screen.
            Instr::Visited(node) | Instr::VisitedOnScreen(node) => {
                let slot = self.slots.add(SlotKind::Visits(node));
                self.read(Term { bounds: Bounds::COUNT, ..result }, slot)
            }
            Instr::Not | Instr::ShortCircuit { .. } | Instr::Truth => {
                for &operand in operands {
                    self.test(operand);
                }
                result
            }
            Instr::Negate => {
                Term { bounds: operands.first().map_or(Bounds::ANY, |it| it.bounds.negated()), ..result }
            }
            Instr::Binary { operator, .. } => {
                let [left, right] = *operands else { return result };
                self.binary(operator, result, left, right)
            }
            Instr::Builtin { function, .. } => self.builtin(function, result, operands),
            Instr::Host { .. } => {
                self.reads.push(Read::whole(Slot::OUTSIDE));
                result
            }
        }
    }

    fn member(&mut self, may_lack: bool, result: Term<'p>, operands: &[Term<'p>]) -> Term<'p> {
        let [whole, key] = *operands else { return result };
        if matches!(whole.kind, Type::List | Type::Text) && key.literal == Some("length") {
            return Term { bounds: Bounds::COUNT, ..result };
        }
        if whole.kind != Type::Record || !may_lack {
            self.may_fail_by(result);
        }
        result
    }

    fn changed(&mut self, slot: Slot, keys: u8, edit: Edit, result: Term<'p>) -> Term<'p> {
        self.multiplies_target |= result.has_target;
        self.reads.push(Read::whole(slot));
        let Edit::Apply(function) = edit else {
            self.may_fail_by(result);
            return result;
        };
        if function.rolls() {
            self.reads.push(Read::whole(Slot::DRAW));
        }
        if keys > 0 || result.kind == Type::Any || can_fail(function) {
            self.may_fail_by(result);
        }
        result
    }

    fn binary(&mut self, operator: Operator, result: Term<'p>, left: Term<'p>, right: Term<'p>) -> Term<'p> {
        let is_typed = left.kind != Type::Any && right.kind != Type::Any;
        if !is_typed && !matches!(operator, Operator::Equal | Operator::NotEqual) {
            self.may_fail_by(result);
        }
        match operator {
            Operator::Add | Operator::Subtract => return self.add_or_subtract(operator, result, left, right),
            Operator::Multiply => {
                let grows = |term: Term, factor: Term| term.has_target && factor.bounds.magnitude() > 1.0;
                self.multiplies_target |= grows(left, right) || grows(right, left);
            }
            Operator::Divide => {
                let may_be_fraction = right.bounds.least < 1.0 && right.bounds.most > -1.0;
                self.multiplies_target |= left.has_target && may_be_fraction;
                self.divide_by(right);
            }
            Operator::Remainder => self.divide_by(right),
            Operator::Less | Operator::GreaterOrEqual => {
                self.compare(left, operator, right, Operator::Greater)
            }
            Operator::Greater | Operator::LessOrEqual => self.compare(left, operator, right, Operator::Less),
            Operator::Equal | Operator::NotEqual => self.compare(left, operator, right, operator),
            // They compile to a `ShortCircuit`. Here, every value of both sides would count.
            Operator::And | Operator::Or => {}
        }
        result
    }

    fn add_or_subtract(
        &mut self,
        operator: Operator,
        result: Term<'p>,
        left: Term<'p>,
        right: Term<'p>,
    ) -> Term<'p> {
        self.multiplies_target |= left.has_target && right.has_target;
        if result.kind != Type::Number {
            return result;
        }
        let is_addition = operator == Operator::Add;
        let added = if is_addition { right.bounds } else { right.bounds.negated() };
        // Only one read can be followed through a sum. That of the target is worth most, as in `$n to $m + $n`.
        let follows_right = is_addition && (right.has_target || left.sum.is_none());
        let sum = if follows_right { right.sum_plus(left.bounds) } else { left.sum_plus(added) };
        Term { bounds: left.bounds.plus(added), sum, ..result }
    }

    fn divide_by(&mut self, divisor: Term<'p>) {
        if !divisor.bounds.has(0.0) {
            return;
        }
        let first_added = self.failure_reads.len();
        self.may_fail_by(divisor);
        // All that matters to the failure is whether it is 0.
        if let Some((read, window)) = divisor.compared(Operator::Equal, Bounds::ZERO) {
            self.failure_reads[first_added + read - divisor.first_read].window = window;
        }
    }

    /// Narrows the read of one side. `mirrored` tells the same values apart when the sides are swapped.
    fn compare(&mut self, left: Term, operator: Operator, right: Term, mirrored: Operator) {
        let narrowed = left.compared(operator, right.bounds).or(right.compared(mirrored, left.bounds));
        if let Some((read, window)) = narrowed {
            self.reads[read].window = window;
        }
    }

    fn builtin(&mut self, function: Function, result: Term<'p>, args: &[Term<'p>]) -> Term<'p> {
        let takes_anything =
            matches!(function, Function::Flags(FlagFunction::Replacing) | Function::ShortForm);
        if can_fail(function) || (args.iter().any(|arg| arg.kind == Type::Any) && !takes_anything) {
            self.may_fail_by(result);
        }
        let bounds = args.iter().map(|arg| arg.bounds).reduce(Bounds::hull).unwrap_or(Bounds::ANY);
        match function {
            Function::Random => {
                let (low, high) = match args {
                    [low, high] => (low.bounds, high.bounds),
                    _ => (Bounds::ZERO, bounds),
                };
                let bounds = low.hull(high);
                if low.most.ceil() > high.least.floor() || bounds.magnitude() > FAR {
                    self.may_fail_by(result);
                }
                self.read(Term { bounds, ..result }, Slot::DRAW)
            }
            Function::Either => {
                // A lone list stands for its items, and may have none.
                if matches!(args, [only] if only.kind == Type::List) {
                    self.may_fail_by(result);
                }
                self.reads.push(Read::whole(Slot::DRAW));
                Term { bounds, ..result }
            }
            Function::Math(Math::Min | Math::Max | Math::Clamp) => Term { bounds, ..result },
            Function::Math(Math::Round | Math::Floor | Math::Ceil | Math::Trunc) => {
                Term { bounds: bounds.whole(), ..result }
            }
            Function::SavedVersion => Term { bounds: Bounds { least: 0.0, most: u32::MAX.into() }, ..result },
            Function::Count => self.count_item(result, args),
            Function::Has => {
                let count = self.count_item(Term { kind: Type::Number, ..result }, args);
                self.test(count);
                result
            }
            Function::Items => self.count_item(result, &[]),
            // A state's key holds the options that are waiting, and the nodes that play is inside.
            Function::Offered | Function::OpenVisits => Term { bounds: Bounds::COUNT, ..result },
            Function::Loose(function) => {
                let may_grow =
                    matches!(function, Loose::Pow | Loose::Operate(Operator::Multiply | Operator::Divide));
                self.multiplies_target |= result.has_target && may_grow;
                result
            }
            Function::Tags
            | Function::ShortForm
            | Function::Seed
            | Function::Typeset
            | Function::StartsGlued
            | Function::EndsGlued
            | Function::Flags(_)
            | Function::Range
            | Function::Math(_)
            | Function::Text(_)
            | Function::Query(_)
            | Function::Change(_) => {
                self.multiplies_target |= result.has_target && function == Function::Query(Query::Concat);
                if function.rolls() {
                    self.reads.push(Read::whole(Slot::DRAW));
                }
                result
            }
        }
    }

    fn count_item(&mut self, result: Term<'p>, args: &[Term<'p>]) -> Term<'p> {
        let slot = self.item(args.first().and_then(|name| name.literal));
        let count = self.read(Term { bounds: Bounds::COUNT, ..result }, slot);
        // The whole inventory is no number, so no comparison can narrow it.
        if slot == Slot::INVENTORY { Term { sum: None, ..count } } else { count }
    }

    /// Makes a term the value of a slot.
    fn read(&mut self, term: Term<'p>, slot: Slot) -> Term<'p> {
        let sum = (term.kind == Type::Number).then_some(Sum { read: self.reads.len(), rest: Bounds::ZERO });
        self.reads.push(Read::whole(slot));
        Term { sum, has_target: term.has_target || self.target == Some(slot), ..term }
    }

    /// Notes that only a term's truth is used.
    fn test(&mut self, term: Term) {
        if let Some((read, window)) = term.compared(Operator::Equal, Bounds::ZERO) {
            self.reads[read].window = window;
        }
    }

    /// Notes that the latest term's value decides whether the op fails.
    fn may_fail_by(&mut self, term: Term) {
        self.may_fail = true;
        self.failure_reads.extend(&self.reads[term.first_read..]);
    }
}

/// Whether some values of the right types make a function fail. `random` and `either` are judged by their arguments.
fn can_fail(function: Function) -> bool {
    match function {
        Function::Random
        | Function::Either
        | Function::Has
        | Function::Count
        | Function::Items
        | Function::Offered
        | Function::OpenVisits
        | Function::ShortForm
        | Function::Typeset
        | Function::StartsGlued
        | Function::EndsGlued
        | Function::Flags(FlagFunction::Named | FlagFunction::Replacing)
        | Function::SavedVersion => false,
        Function::Tags
        | Function::Range
        | Function::Text(_)
        | Function::Seed
        | Function::Loose(_)
        | Function::Flags(_) => true,
        Function::Math(function) => match function {
            Math::Sqrt | Math::Pow | Math::Exp | Math::Log => true,
            Math::Min
            | Math::Max
            | Math::Round
            | Math::RoundToEven
            | Math::Floor
            | Math::Ceil
            | Math::Trunc
            | Math::Abs
            | Math::Sign
            | Math::Clamp
            | Math::Sin
            | Math::Cos => false,
        },
        Function::Query(query) => match query {
            Query::Random | Query::First | Query::Last | Query::Keys | Query::Values => true,
            Query::Includes
            | Query::IncludesAny
            | Query::IncludesAll
            | Query::IndexOf
            | Query::Count
            | Query::Join
            | Query::Slice
            | Query::Concat
            | Query::Clone => false,
        },
        Function::Change(change) => match change {
            Change::DeleteAt | Change::Sort => true,
            Change::Push
            | Change::PushUnique
            | Change::Unshift
            | Change::Pop
            | Change::Splice
            | Change::Shift
            | Change::Pluck
            | Change::Delete
            | Change::Shuffle
            | Change::Reverse => false,
        },
    }
}
