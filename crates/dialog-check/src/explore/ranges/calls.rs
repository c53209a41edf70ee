//! The stacks of calls that play can be inside.
//!
//! Each stack is followed apart, so a function returns to where it was called from, with what that caller gave it.
//! Recursion would make stacks without end, so a stack is known only by its innermost few calls. One that stands for
//! several may return to any of them.

use dialog_core::program::OpId;
use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StackId(usize);

/// The innermost call of a stack.
#[derive(Clone)]
pub(super) struct Call {
    pub op: OpId,
    pub is_include: bool,
    /// The stacks that it may return to.
    pub callers: Vec<StackId>,
}

struct Stack {
    /// That of the [`bottom`](Stacks::bottom) under it.
    stage: usize,
    /// The ops of the calls that it is known by, innermost first.
    ops: Vec<OpId>,
    call: Option<Call>,
}

pub(super) struct Stacks {
    all: Vec<Stack>,
    /// By how many calls each is known.
    depth: usize,
    /// By their stage and ops.
    known: HashMap<(usize, Vec<OpId>), StackId>,
    /// Those that have got another caller since this was last emptied.
    pub with_new_callers: Vec<StackId>,
}

impl Stacks {
    /// Each node that runs before the story is a stage, and the story itself is the last.
    pub(super) fn new(stages: usize, depth: usize) -> Self {
        let all = (0..stages).map(|stage| Stack { stage, ops: Vec::new(), call: None }).collect();
        Self { all, depth, known: HashMap::default(), with_new_callers: Vec::new() }
    }

    /// The stack with no calls.
    pub(super) fn bottom(stage: usize) -> StackId {
        StackId(stage)
    }

    pub(super) fn stage(&self, stack: StackId) -> usize {
        self.all[stack.0].stage
    }

    pub(super) fn call(&self, stack: StackId) -> Option<&Call> {
        self.all[stack.0].call.as_ref()
    }

    /// The stack after an op has made its call.
    pub(super) fn push(&mut self, caller: StackId, op: OpId, is_include: bool) -> StackId {
        let Stack { stage, ops: outer, .. } = &self.all[caller.0];
        let stage = *stage;
        let ops: Vec<_> = std::iter::once(op).chain(outer.iter().copied()).take(self.depth).collect();
        let new_stack = StackId(self.all.len());
        let stack = *self.known.entry((stage, ops.clone())).or_insert(new_stack);
        if stack == new_stack {
            self.all.push(Stack { stage, ops, call: Some(Call { op, is_include, callers: vec![caller] }) });
        } else if let Some(call) =
            self.all[stack.0].call.as_mut().filter(|call| !call.callers.contains(&caller))
        {
            call.callers.push(caller);
            self.with_new_callers.push(stack);
        }
        stack
    }

    /// Ends calls for as long as they are of some kind. It gives the stacks that may be left, and the calls ended.
    pub(super) fn pop_while(
        &self,
        stack: StackId,
        is_ended: impl Fn(&Call) -> bool,
    ) -> (Vec<StackId>, Vec<OpId>) {
        let mut met = vec![stack];
        let mut left = Vec::new();
        let mut ended = Vec::new();
        let mut next = 0;
        while let Some(&stack) = met.get(next) {
            next += 1;
            let Some(call) = self.call(stack).filter(|call| is_ended(call)) else {
                left.push(stack);
                continue;
            };
            ended.push(call.op);
            for caller in &call.callers {
                if !met.contains(caller) {
                    met.push(*caller);
                }
            }
        }
        (left, ended)
    }
}
