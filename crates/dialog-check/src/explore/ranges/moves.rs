//! Says where play can go from one point, and what the slots may hold then.
//!
//! This follows the runner's rules for each op with ranges in place of values. Where it is in doubt it allows more
//! than the runner does, and never less.

use dialog_core::{
    Type,
    program::{ChoiceId, Code, Function, Instr, Math, NodeId, Op, OpId},
    story::{DivertKind, NodeKind, Operator, Order, Way},
};

use super::{
    Rules,
    calls::{StackId, Stacks},
    followed::unknown,
    meanwhile::{Changed, Meanwhile},
    possible::{Possible, Range},
    store::Store,
};
use crate::explore::{
    analysis::{Bounds, Slot, SlotKind},
    goals::GoalKind,
    term::Term,
};

const ONE: Bounds = Bounds::exactly(1.0);
const NONE_OR_ONE: Bounds = Bounds { least: 0.0, most: 1.0 };

/// Where play is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Point {
    pub op: OpId,
    pub stack: StackId,
    /// Whether the menu that is being gathered has an option that can be picked.
    has_option: bool,
}

/// Play on its way from one point to the next.
#[derive(Clone)]
pub(super) struct Move {
    pub to: Point,
    pub store: Store,
    /// How much it adds to the [amount](Possible::amount) of each slot that it changes, locals apart.
    pub gains: Vec<(Slot, Bounds)>,
}

pub(super) struct Mover<'a, 'r> {
    rules: &'r Rules<'a>,
    meanwhile: &'r mut Meanwhile<'a>,
    pub stacks: Stacks,
    /// Those found for the point in hand.
    moves: Vec<Move>,
}

impl Move {
    /// Goes on to an op in the same frame.
    fn at(mut self, op: OpId) -> Self {
        self.to.op = op;
        self
    }

    fn with(&self, store: Store) -> Self {
        Self { store, ..self.clone() }
    }
}

impl<'a, 'r> Mover<'a, 'r> {
    pub(super) fn new(rules: &'r Rules<'a>, meanwhile: &'r mut Meanwhile<'a>, call_depth: usize) -> Self {
        let stacks = Stacks::new(rules.analysis.program.init_nodes().len() + 1, call_depth);
        Self { rules, meanwhile, stacks, moves: Vec::new() }
    }

    /// The moves that begin a new game.
    pub(super) fn first_moves(&mut self, store: &Store) -> Vec<Move> {
        let to = Point { op: OpId::default(), stack: Stacks::bottom(0), has_option: false };
        self.begin_stage(0, Move { to, store: store.clone(), gains: Vec::new() });
        std::mem::take(&mut self.moves)
    }

    pub(super) fn moves_from(&mut self, point: Point, store: &Store) -> Vec<Move> {
        self.run(point.op, Move { to: point, store: store.clone(), gains: Vec::new() });
        std::mem::take(&mut self.moves)
    }

    /// Whether a point is in a node that runs before the story.
    pub(super) fn is_silent(&self, point: Point) -> bool {
        self.stacks.stage(point.stack) < self.rules.analysis.program.init_nodes().len()
    }

    fn run(&mut self, op: OpId, mut from: Move) {
        let analysis = self.rules.analysis;
        match analysis.program.op(op) {
            Op::Unless { .. } => {
                for goal in self.rules.goals.at(op) {
                    let GoalKind::Branch(to) = self.rules.goals.all[goal].kind else { continue };
                    for case in self.rules.cases(goal, &from.store) {
                        self.go_on(op, from.with(case), to);
                    }
                }
            }
            Op::Set { variable, value } => {
                let slot = Slot::variable(variable);
                if self.rules.is_followed(slot) && !self.assign(&mut from, slot, &Term::of(analysis, value)) {
                    return;
                }
                self.go_on(op, from, op.next());
            }
            Op::Items { give, code } => self.change_items(op, give, code, from),
            Op::Input { variable, .. } | Op::Quote { variable, .. } => {
                self.forget(&mut from, Slot::variable(variable));
                self.go_on(op, from, op.next());
            }
            Op::Gather => {
                from.to.has_option = false;
                self.go_on(op, from, op.next());
            }
            Op::Offer { choice } => self.offer(op, choice, from),
            Op::Link { after, .. } => self.link(op, after, from),
            Op::Menu { defers: false, .. } if from.to.has_option => {}
            Op::Menu { after, defers } => {
                from.to.has_option = false;
                self.go_on(op, from, if defers { op.next() } else { after });
            }
            Op::Once { after } => {
                self.go_by_mark(op, &from, Bounds { least: 1.0, most: f64::INFINITY }, None, after);
                self.go_by_mark(op, &from, Bounds::ZERO, Some(1), op.next());
            }
            Op::Vary { order, count } => self.vary(op, order, count, &from),
            Op::Visit { node } => {
                self.count_visit(&mut from, node, ONE);
                self.go_on(op, from, op.next());
            }
            Op::Goto { .. } | Op::Call { .. } | Op::Include { .. } | Op::Divert { .. } => {
                self.enter(op, None, from)
            }
            Op::Enter { name, .. } | Op::DivertTo { name, .. } => self.enter(op, Some(name), from),
            // The body of a link goes straight from its offer, so the end of a node only returns.
            Op::Return | Op::Leave | Op::Rejoin | Op::EndTunnel => self.leave(op, from),
            // Likewise for a deferred option, and for the op after the start of a thread.
            Op::End | Op::Stop(_) => self.end_script(op, from),
            Op::Land { to } => {
                self.forget_all_locals(&mut from);
                self.go_on(op, from, to);
            }
            Op::Jump { to } => self.go_on(op, from, to),
            Op::Narrate { .. }
            | Op::Say { .. }
            | Op::Glue(_)
            | Op::Unglue
            | Op::Break
            | Op::Joint(_)
            | Op::Command { .. } => self.go_on(op, from, op.next()),
        }
    }

    /// Ends a move from an op. A variable that has carried a value to the op is blank now, if its code ran that far.
    fn go_on(&mut self, op: OpId, mut from: Move, to: OpId) {
        for slot in self.rules.analysis.received_by(op) {
            self.forget(&mut from, slot);
        }
        self.moves.push(from.at(to));
    }

    fn end_script(&mut self, op: OpId, from: Move) {
        let stage = self.stacks.stage(from.to.stack);
        match self.rules.analysis.program.home_after(op) {
            Some(home) if !self.is_silent(from.to) => self.begin_at(&[home], stage, from),
            _ => self.begin_stage(stage + 1, from),
        }
    }

    fn begin_stage(&mut self, stage: usize, from: Move) {
        let program = self.rules.analysis.program;
        let nodes = match program.init_nodes().get(stage) {
            Some(node) => std::slice::from_ref(node),
            None if stage == program.init_nodes().len() => self.rules.starts,
            None => return,
        };
        self.begin_at(nodes, stage, from);
    }

    fn begin_at(&mut self, nodes: &[NodeId], stage: usize, mut from: Move) {
        let program = self.rules.analysis.program;
        self.forget_all_locals(&mut from);
        for &node in nodes {
            let mut begun = from.clone();
            self.count_visit(&mut begun, node, ONE);
            begun.to = Point { op: program.entry(node), stack: Stacks::bottom(stage), has_option: false };
            self.moves.push(begun);
        }
    }

    fn change_items(&mut self, op: OpId, gives: bool, code: Code, mut from: Move) {
        let analysis = self.rules.analysis;
        if let Some(slot) = analysis.effects.written_by(op).filter(|&slot| self.rules.is_followed(slot)) {
            let operator = if gives { Operator::Add } else { Operator::Subtract };
            let sum = Term::binary(operator, Type::Number, Term::Slot(slot), Term::of(analysis, code));
            let max = Instr::Builtin { function: Function::Math(Math::Max), args: 2, returns: Type::Number };
            if !self.assign(&mut from, slot, &Term::Apply(max, vec![Term::Constant(0.into()), sum])) {
                return;
            }
        }
        self.go_on(op, from, op.next());
    }

    fn offer(&mut self, op: OpId, choice: ChoiceId, from: Move) {
        let choice = self.rules.analysis.program.choice(choice);
        let (open, closed) = self.rules.open_and_closed(op, &from.store);
        for case in closed {
            self.go_on(op, from.with(case), op.next());
        }
        for case in open {
            let mut offered = from.with(case);
            if !(choice.is_fallback && from.to.has_option) {
                let changed = self.meanwhile.before_option(op);
                let mut picked = offered.clone();
                // The frame may have been set aside, and another have run the same node.
                if self.meanwhile.is_deferred(op) {
                    self.forget_all_locals(&mut picked);
                }
                self.pick(op, &changed, picked);
            }
            offered.to.has_option |= !choice.is_fallback;
            self.go_on(op, offered, op.next());
        }
    }

    fn link(&mut self, op: OpId, after: OpId, from: Move) {
        // It is lent to the includers, and picked in the frame of the outermost.
        let (stacks, includes) = self.stacks.pop_while(from.to.stack, |call| call.is_include);
        let changed = self.meanwhile.before_link(includes.into_iter().map(OpId::next).chain([after]));
        for case in self.rules.open_and_closed(op, &from.store).0 {
            for &stack in &stacks {
                let mut picked = from.with(case.clone());
                picked.to.stack = stack;
                self.forget_all_locals(&mut picked);
                self.pick(op, &changed, picked);
            }
        }
        self.go_on(op, from, after);
    }

    /// Goes to the body of the option that an op offers.
    fn pick(&mut self, op: OpId, changed: &Changed, mut from: Move) {
        let analysis = self.rules.analysis;
        let Some(choice) = analysis.program.op(op).operands().choice else { return };
        self.forget_changed(&mut from, changed);
        if let Some(mark) = analysis.slots.find(SlotKind::Mark(op)) {
            self.write(&mut from, mark, Possible::exactly(1.into()), None);
        }
        from.to.has_option = false;
        self.go_on(op, from, analysis.program.choice(choice).body);
    }

    fn vary(&mut self, op: OpId, order: Order, count: u32, from: &Move) {
        let jumps: Vec<_> = self.rules.analysis.program.successors(op).collect();
        for (index, jump) in (0..count).zip(jumps) {
            let seen = Bounds::exactly(index.into());
            match order {
                Order::Random => self.go_on(op, from.clone(), jump),
                Order::Sequence if index + 1 == count => {
                    self.go_by_mark(op, from, Bounds { most: f64::INFINITY, ..seen }, Some(count), jump);
                }
                Order::Sequence => self.go_by_mark(op, from, seen, Some(index + 1), jump),
                Order::Cycle => self.go_by_mark(op, from, seen, Some((index + 1) % count), jump),
            }
        }
    }

    /// Goes to `to` if the op's mark may be within some bounds, and gives that any new value.
    fn go_by_mark(&mut self, op: OpId, from: &Move, bounds: Bounds, new_mark: Option<u32>, to: OpId) {
        let mut from = from.clone();
        if let Some(mark) = self.rules.analysis.slots.find(SlotKind::Mark(op))
            && let Some(held) = from.store.get(mark).as_range()
            && self.rules.is_followed(mark)
        {
            let bounds = held.bounds.within(bounds);
            if bounds.least > bounds.most {
                return;
            }
            from.store.set(mark, Possible::Numbers(Range::whole(bounds)));
            if let Some(new_mark) = new_mark {
                self.write(&mut from, mark, Possible::exactly(new_mark.into()), None);
            }
        }
        self.go_on(op, from, to);
    }

    /// Runs an op that enters a node. With a `name`, that says which.
    fn enter(&mut self, op: OpId, name: Option<Code>, from: Move) {
        let program = self.rules.analysis.program;
        let kind = program.op(op).divert_kind();
        let way = program.op(op).way();
        if kind == Some(DivertKind::Thread) {
            let mut resumed = from.clone();
            let changed = self.meanwhile.during_thread(op);
            self.forget_changed(&mut resumed, &changed);
            self.forget_all_locals(&mut resumed);
            self.go_on(op, resumed, op.next());
        }
        let (nodes, may_be_unnamed) = self.rules.targets(op, name, &from.store);
        if may_be_unnamed && kind.is_none() && way != Some(Way::Goto) {
            self.go_on(op, from.clone(), op.next());
        }

        let is_call = way != Some(Way::Goto) && kind != Some(DivertKind::Thread);
        let stacks = self.stacks_after(op, from.to.stack);
        for node in nodes {
            let mut entered = from.clone();
            if is_call {
                self.forget_locals(&mut entered, node);
            } else {
                self.forget_all_locals(&mut entered);
            }
            match program.op(op) {
                Op::Divert { counts: false, .. } => {}
                _ if way == Some(Way::Include) || program.node_kind(node) == NodeKind::Hidden => {
                    self.count_visit(&mut entered, node, NONE_OR_ONE);
                }
                _ => self.count_visit(&mut entered, node, ONE),
            }
            for &stack in &stacks {
                entered.to.stack = stack;
                self.go_on(op, entered.clone(), program.entry(node));
            }
        }
    }

    /// The stacks in which play may be once an op has entered its node.
    fn stacks_after(&mut self, op: OpId, stack: StackId) -> Vec<StackId> {
        let program = self.rules.analysis.program;
        let leave_includes = |stacks: &Stacks, stack| stacks.pop_while(stack, |call| call.is_include).0;
        match (program.op(op).divert_kind(), program.op(op).way()) {
            (Some(DivertKind::Jump | DivertKind::Thread), _) | (None, None) => vec![stack],
            (Some(DivertKind::Onward), _) => {
                self.stacks.call(stack).map_or(Vec::new(), |call| call.callers.clone())
            }
            (Some(DivertKind::Unwind), _) => {
                let in_conversation = |op| program.node_kind(program.node_of(op)) == NodeKind::Conversation;
                let (left, _) = self.stacks.pop_while(stack, |call| in_conversation(call.op));
                left.into_iter().flat_map(|stack| leave_includes(&self.stacks, stack)).collect()
            }
            (None, Some(Way::Goto)) => leave_includes(&self.stacks, stack),
            (Some(DivertKind::Call), _) | (None, Some(Way::Call)) => vec![self.stacks.push(stack, op, false)],
            (None, Some(Way::Include)) => vec![self.stacks.push(stack, op, true)],
        }
    }

    fn leave(&mut self, op: OpId, mut from: Move) {
        let Some(call) = self.stacks.call(from.to.stack).cloned() else {
            return self.end_script(op, from);
        };
        self.forget_locals(&mut from, self.rules.analysis.program.node_of(op));
        for caller in call.callers {
            from.to.stack = caller;
            self.go_on(op, from.clone(), call.op.next());
        }
    }

    /// Gives a slot a term's value. False if that always fails.
    fn assign(&self, at: &mut Move, slot: Slot, term: &Term) -> bool {
        let evaluator = &self.rules.evaluator;
        let value = evaluator.value(term, &at.store);
        if value.is_nothing() {
            return false;
        }
        let gain = evaluator.lead_over(slot, term, &at.store);
        self.write(at, slot, value, gain);
        true
    }

    /// With no `gain`, that is worked out from the old bounds and the new.
    fn write(&self, at: &mut Move, slot: Slot, value: Possible, gain: Option<Bounds>) {
        if !self.rules.is_followed(slot) {
            return;
        }
        if !self.rules.analysis.is_local(slot) {
            let by_bounds = || Some(value.amount()?.plus(at.store.get(slot).amount()?.negated()));
            at.gains.push((slot, gain.or_else(by_bounds).unwrap_or(Bounds::ANY)));
        }
        at.store.set(slot, value);
    }

    fn count_visit(&self, at: &mut Move, node: NodeId, more: Bounds) {
        if let Some(slot) = self.rules.analysis.slots.find(SlotKind::Visits(node))
            && let Some(visits) = at.store.get(slot).as_range()
        {
            self.write(at, slot, Possible::Numbers(Range::whole(visits.bounds.plus(more))), Some(more));
        }
    }

    fn forget(&self, at: &mut Move, slot: Slot) {
        let analysis = self.rules.analysis;
        if let SlotKind::Visits(node) = analysis.slots.kind(slot) {
            return self.count_visit(at, node, Bounds::COUNT);
        }
        let anything = unknown(analysis, slot);
        if !(analysis.is_local(slot) && at.store.get(slot).has_all_of(&anything)) {
            self.write(at, slot, anything, None);
        }
    }

    fn forget_changed(&self, at: &mut Move, changed: &Changed) {
        let everything = self.rules.analysis.slots.all().take_while(|_| changed.is_everything);
        for slot in everything.chain(changed.slots.iter().copied()) {
            match &self.rules.constants[slot.index()] {
                Some(constants) => {
                    let value = at.store.get(slot).or(constants);
                    self.write(at, slot, value, None);
                }
                None => self.forget(at, slot),
            }
        }
    }

    fn forget_locals(&self, at: &mut Move, node: NodeId) {
        for &slot in self.rules.locals.get(&node).into_iter().flatten() {
            self.forget(at, slot);
        }
    }

    fn forget_all_locals(&self, at: &mut Move) {
        for &node in self.rules.locals.keys() {
            self.forget_locals(at, node);
        }
    }
}
