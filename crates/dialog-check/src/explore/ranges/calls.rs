//! The stacks of calls that play can be inside.
//!
//! Each stack is followed apart, so a function returns to where it was called from, with what that caller gave it. A
//! call that is made inside itself shares the stack of its outer self, which then has several callers.

use dialog_core::program::OpId;
use foldhash::HashMap;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct StackId(usize);

/// The innermost call of a stack.
#[derive(Clone)]
pub(super) struct Call {
    pub op: OpId,
    pub is_include: bool,
    /// The stacks that it may return to. The first is the one that it was first made in.
    pub callers: Vec<StackId>,
}

struct Stack {
    /// That of the [`bottom`](Stacks::bottom) under it.
    stage: usize,
    call: Option<Call>,
}

pub(super) struct Stacks {
    all: Vec<Stack>,
    known: HashMap<(StackId, OpId), StackId>,
    /// Whether a stack has got another caller since this was last cleared.
    pub has_new_caller: bool,
}

impl Stacks {
    /// Each node that runs before the story is a stage, and the story itself is the last.
    pub(super) fn new(stages: usize) -> Self {
        let all = (0..stages).map(|stage| Stack { stage, call: None }).collect();
        Self { all, known: HashMap::default(), has_new_caller: false }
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
        if let Some(&known) = self.known.get(&(caller, op)) {
            return known;
        }
        let mut outward = std::iter::successors(Some(caller), |&stack| Some(self.call(stack)?.callers[0]));
        let outer_self = outward.find(|&stack| self.call(stack).is_some_and(|call| call.op == op));
        let stack = outer_self.unwrap_or(StackId(self.all.len()));
        match self.all.get_mut(stack.0).and_then(|outer| outer.call.as_mut()) {
            Some(call) => {
                call.callers.push(caller);
                self.has_new_caller = true;
            }
            None => {
                let call = Call { op, is_include, callers: vec![caller] };
                self.all.push(Stack { stage: self.stage(caller), call: Some(call) });
            }
        }
        self.known.insert((caller, op), stack);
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
