//! Threads, and options that wait for play to stop.
//!
//! A thread plays on a copy of the call stack, and the original is taken up again when it stops. An option that is
//! deferred keeps the stack that offered it, so that picking it goes on from there:
//!
//! ```text
//! <- shop          The stack is set aside, and a copy of it enters `shop`.
//!   * Buy          This is deferred with the copy.
//!   -> DONE        The original is taken up again.
//! * Leave          This is deferred with the original. Play stops, and shows both.
//! ```

use std::sync::Arc;

use ecow::EcoVec;

use super::{
    Fault, Host,
    state::{Cursor, Frame, Offer, Status},
    step::Machine,
};
use crate::{
    limits,
    program::{NodeId, Op, OpId, Program, Scope, VariableId},
    story::{DivertKind, Stop},
    value::Value,
};

/// What a script has set aside.
#[derive(Clone, Debug, Default)]
pub(crate) struct Threads {
    /// Those that began a thread, outermost first.
    pub suspended: Vec<Stack>,
    /// Those that have offered options, in order. While a menu waits, its last options are the cursor's own.
    pub deferred: Vec<Stack>,
}

/// A call stack that has been set aside, with the options that it has offered.
#[derive(Clone, Debug)]
pub struct Stack {
    pub(crate) frame: Frame,
    pub(crate) callers: EcoVec<Frame>,
    pub(crate) offers: EcoVec<Offer>,
}

impl Stack {
    /// The nodes that it is inside, innermost first.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        std::iter::once(&self.frame).chain(self.callers.iter().rev())
    }

    /// The ops of its options, each with the values that it [keeps](Program::kept_by). One that began a thread has none.
    pub fn options(&self) -> impl Iterator<Item = (OpId, &[(VariableId, Value)])> {
        self.offers.iter().map(|offer| (offer.op, &offer.kept[..]))
    }
}

impl Cursor {
    pub(crate) fn threads_mut(&mut self) -> &mut Threads {
        Arc::make_mut(self.threads.get_or_insert_default())
    }

    pub(crate) fn deferred(&self) -> &[Stack] {
        self.threads.as_ref().map_or(&[], |threads| &threads.deferred)
    }

    pub(crate) fn suspended(&self) -> &[Stack] {
        self.threads.as_ref().map_or(&[], |threads| &threads.suspended)
    }

    /// A copy of its stack, with these options.
    pub(crate) fn stack(&self, offers: EcoVec<Offer>) -> Stack {
        Stack { frame: self.frame.clone(), callers: self.callers.clone(), offers }
    }

    fn take_up(&mut self, stack: Stack) {
        self.frame = stack.frame;
        self.callers = stack.callers;
    }

    /// Takes up the stack that offered the option at a position of the waiting menu, and forgets the others.
    pub(super) fn take_up_offerer(&mut self, mut position: usize) {
        let Some(threads) = self.threads.take() else { return };
        for stack in &threads.deferred {
            match position.checked_sub(stack.offers.len()) {
                Some(later) => position = later,
                None => return self.take_up(stack.clone()),
            }
        }
    }

    /// Makes the waiting menu of the deferred options, and says whether any can be shown. If not, nothing changes.
    pub(crate) fn show_deferred(&mut self, program: &Program) -> bool {
        let mut all = EcoVec::new();
        let mut stacks = Vec::new();
        for stack in self.deferred() {
            let shown: EcoVec<_> =
                stack.offers.iter().filter(|it| !program.is_fallback(it.op)).cloned().collect();
            if !shown.is_empty() {
                all.extend_from_slice(&shown);
                stacks.push(Stack { offers: shown, ..stack.clone() });
            }
        }
        let Some(last) = stacks.pop().filter(|_| all.iter().any(|offer| offer.enabled)) else { return false };
        self.take_up(last);
        self.threads =
            (!stacks.is_empty()).then(|| Arc::new(Threads { suspended: Vec::new(), deferred: stacks }));
        self.status = Status::Options(all);
        true
    }

    /// Whether play goes on by itself after a `Stop`.
    pub(super) fn goes_on_after_stop(&self, program: &Program) -> bool {
        let mut offers = self.deferred().iter().flat_map(|stack| &stack.offers).peekable();
        !self.suspended().is_empty()
            || (offers.peek().is_some() && offers.all(|it| program.is_fallback(it.op)))
    }
}

impl<H: Host + ?Sized> Machine<'_, H> {
    /// Sets the options that were just gathered aside. If play would only stop and show them, it gives them back.
    pub(super) fn defer(
        &mut self,
        menu: OpId,
        mut offers: EcoVec<Offer>,
    ) -> Result<Option<EcoVec<Offer>>, Fault> {
        let program = self.program;
        let cursor = &mut self.state.cursor;
        let is_shown = |offer: &Offer| !program.is_fallback(offer.op);
        let is_alone = cursor.threads.is_none() && cursor.joined.is_none();
        if is_alone
            && matches!(program.op(menu.next()), Op::Stop(_))
            && offers.iter().any(|it| it.enabled && is_shown(it))
        {
            if !offers.iter().all(is_shown) {
                offers.retain(|offer| is_shown(offer));
            }
            return Ok(Some(offers));
        }
        if cursor.deferred().len() >= limits::CALL_DEPTH {
            return Err(Fault::TooManyOptions);
        }
        if !offers.is_empty() {
            let stack = cursor.stack(offers);
            cursor.threads_mut().deferred.push(stack);
        }
        Ok(None)
    }

    /// Runs a `Stop`. Returns where play goes on, unless it waits for an option or has ended.
    pub(super) fn stop(&mut self, stop: Stop) -> Result<Option<OpId>, Fault> {
        let program = self.program;
        let cursor = &mut self.state.cursor;
        if !cursor.suspended().is_empty()
            && let Some(stack) = cursor.threads_mut().suspended.pop()
        {
            cursor.take_up(stack);
            cursor.threads.take_if(|threads| threads.suspended.is_empty() && threads.deferred.is_empty());
            return Ok(Some(cursor.frame.at));
        }
        if cursor.show_deferred(program) {
            return Ok(None);
        }
        if let Some(fallback) = cursor.deferred().first().and_then(|stack| stack.offers.first()).cloned() {
            cursor.take_up_offerer(0);
            self.state.enter_option(program, fallback.op, &fallback.kept);
            return Ok(Some(self.state.cursor.frame.at));
        }
        if stop == Stop::RanOut {
            return Err(Fault::RanOut { is_in_tunnel: !cursor.callers.is_empty() });
        }
        cursor.status = Status::Ended;
        Ok(None)
    }

    #[inline]
    pub(super) fn divert(&mut self, kind: DivertKind, node: NodeId, counts: bool) -> Result<OpId, Fault> {
        let cursor = &mut self.state.cursor;
        match kind {
            DivertKind::Jump => {}
            DivertKind::Unwind => return Ok(self.unwind_to(node)),
            DivertKind::Onward => _ = self.pop_frame().ok_or(Fault::NoTunnel)?,
            DivertKind::Call if cursor.callers.len() < limits::CALL_DEPTH => {
                let caller = std::mem::take(&mut cursor.frame);
                cursor.callers.push(Frame { at: caller.at.next(), ..caller });
            }
            DivertKind::Thread if cursor.suspended().len() < limits::CALL_DEPTH => {
                let mut stack = cursor.stack(EcoVec::new());
                stack.frame.at = stack.frame.at.next();
                cursor.threads_mut().suspended.push(stack);
            }
            DivertKind::Call | DivertKind::Thread => return Err(Fault::TooManyCalls),
        }
        let variables = &self.program.tables.variables;
        let is_kept = |id: VariableId| {
            let variable = &variables[id.index()];
            variable.outlasts_diverts || variable.scope == Scope::Local(node)
        };
        let locals = &mut self.state.cursor.frame.locals;
        if !locals.iter().all(|(id, _)| is_kept(*id)) {
            locals.retain(|(id, _)| is_kept(*id));
        }
        Ok(if counts { self.enter(node) } else { self.program.entry(node) })
    }

    /// How many options have been offered and not yet shown.
    pub(super) fn offered(&self) -> usize {
        let cursor = &self.state.cursor;
        let in_hand = if let Status::Options(offers) = &cursor.status { offers.len() } else { 0 };
        in_hand + cursor.deferred().iter().map(|stack| stack.offers.len()).sum::<usize>()
    }
}
