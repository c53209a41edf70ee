//! Joins lines that glue stands between.
//!
//! In `You see <<include "Cat">> here.`, the last line of `Cat` does not know that ` here.` is coming. So a line that
//! may have glue after it first plays on in a copy of the state. If another fragment would join it, it is held and
//! play goes on for real.
//!
//! The copy tells the host nothing and calls none of its functions, so all that the host sees still happens once.
//! The host can make the real play go another way than the copy did. What is held is then shown as a line by itself.

use std::sync::Arc;

use ecow::EcoVec;

use super::{
    Functions, Host,
    fragment::Fragment,
    state::Status,
    step::{Machine, Work},
};
use crate::{
    program::{Op, OpId, Program},
    story::Way,
    value::Value,
};

impl<H: Host + ?Sized> Machine<'_, H> {
    /// Adds the line at an op to any that is held, and says whether play goes on without showing it.
    #[inline(never)]
    pub(super) fn holds_line(&mut self, at: OpId, args: &EcoVec<Value>) -> bool {
        let is_alone = self.state.cursor.joined.is_none();
        if is_alone && ends_any_line(self.program, at.next()) {
            return is_wordless(self.program, at);
        }
        let joined = self.state.cursor.joined.get_or_insert_default();
        Arc::make_mut(joined).push(Fragment::Live(at, args.clone()));
        // Each look ahead copies the line so far, and a loop can join fragments without end.
        self.work.silent_steps = self.work.silent_steps.saturating_add(joined.fragments.len() as u32 / 16);
        let goes_on = self.is_joined_later(at.next());
        if is_alone && !goes_on {
            self.state.cursor.joined = None;
            return is_wordless(self.program, at);
        }
        goes_on
    }

    /// Whether a line is held that has to be shown before the op at `at` can run.
    #[cold]
    pub(super) fn must_show_held(&self, at: OpId) -> bool {
        let Some(joined) = &self.state.cursor.joined else { return false };
        let frame = &self.state.cursor.frame;
        match self.program.op(at) {
            Op::Narrate { .. } | Op::Say { .. } => !joined.takes(self.program, at),
            Op::Break => joined.glue.is_none(),
            Op::Gather | Op::Input { .. } | Op::Rejoin | Op::End => true,
            Op::Command { command, .. } => self.program.signature(command).waits(),
            // It leaves the sentence that the include stands in.
            Op::Goto { .. } | Op::Enter { way: Way::Goto, .. } => frame.included,
            Op::Return | Op::Leave => {
                let offers_links = self.program.op(at) == Op::Return && frame.offers_links();
                offers_links || self.state.cursor.callers.is_empty()
            }
            Op::Glue(_)
            | Op::Unglue
            | Op::Offer { .. }
            | Op::Menu { .. }
            | Op::Link { .. }
            | Op::Set { .. }
            | Op::Unless { .. }
            | Op::Jump { .. }
            | Op::Once { .. }
            | Op::Vary { .. }
            | Op::Call { .. }
            | Op::Include { .. }
            | Op::Enter { .. }
            | Op::Items { .. } => false,
        }
    }

    /// Plays on from an op in a copy of the state, to see whether another fragment joins the held line.
    fn is_joined_later(&self, from: OpId) -> bool {
        let mut state = self.state.clone();
        state.cursor.frame.at = from;
        let mut copy = Machine {
            program: self.program,
            state: &mut state,
            persistent: &mut self.persistent.clone(),
            held: self.held,
            work: &mut Work::default(),
            functions: &Functions::default(),
            host: &mut (),
        };
        loop {
            let at = copy.state.cursor.frame.at;
            if copy.must_show_held(at) {
                return false;
            }
            if self.program.op(at).is_line() {
                return true;
            }
            let has_glue = copy.state.cursor.joined.as_ref().is_some_and(|joined| joined.glue.is_some());
            // Past a fault or one of the game's functions, nothing more can be known.
            if copy.run_ops::<true>().is_err() || !matches!(copy.state.cursor.status, Status::Ready) {
                return has_glue;
            }
        }
    }
}

/// See [`Text::wordless`](crate::story::Text::wordless).
fn is_wordless(program: &Program, line: OpId) -> bool {
    let text = program.text_of(line).map(|text| &program.tables.texts[text.index()]);
    text.is_some_and(|text| text.verbatim && text.key.len == 0)
}

/// Whether no line before this op can be joined to one after it. That is so for most lines, which need no copy.
fn ends_any_line(program: &Program, op: OpId) -> bool {
    let op = program.op(op);
    op.is_line() || matches!(op, Op::Gather | Op::Break | Op::End)
}
