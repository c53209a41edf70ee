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
    Host,
    fragment::Fragment,
    line::tags,
    state::Status,
    step::{Machine, Work},
    wording,
};
use crate::{
    program::{Op, OpId, Program, TextId},
    story::{DivertKind, Way},
    text::{Joint, Seam, Spacing},
    value::Value,
};

/// How many ops are read to see whether a line needs the copy at all.
const SCANNED_OPS: u32 = 24;

impl<H: Host + ?Sized> Machine<'_, H> {
    /// Adds the line at an op to any that is held, and says whether play goes on without showing it.
    #[inline(never)]
    pub(super) fn holds_line(&mut self, at: OpId, args: &EcoVec<Value>) -> bool {
        let spacing = spacing_of(self.program, at);
        let is_alone = self.state.cursor.joined.is_none();
        let has_break = spacing != Spacing::Tidy && args.iter().any(has_line_break);
        if is_alone && !has_break && self.ends_any_line(at.next(), spacing) {
            return is_wordless(self.program, at);
        }
        let joined = Arc::make_mut(self.state.cursor.joined.get_or_insert_default());
        joined.push(Fragment::Live(at, args.clone()));
        joined.seam = Seam::after(spacing);
        // Each look ahead copies the line so far, and a loop can join fragments without end.
        self.work.silent_steps = self.work.silent_steps.saturating_add(joined.fragments.len() as u32 / 16);
        if self.is_joined_later(at.next()) {
            return true;
        }
        if is_alone && !has_break {
            self.state.cursor.joined = None;
            return is_wordless(self.program, at);
        }
        self.count_rows();
        false
    }

    pub(super) fn add_joint(&mut self, joint: Joint) {
        if let Some(joined) = &mut self.state.cursor.joined {
            Arc::make_mut(joined).seam.add(joint);
        }
    }

    /// Whether a text has nothing to show with these values. One that has a spacing of its own is shown for its tags.
    pub(super) fn comes_out_empty(&self, text: TextId, args: &[Value]) -> bool {
        let has_tags =
            self.program.spacing(text) != Spacing::Tidy && tags(self.program, text, args).next().is_some();
        !has_tags && wording::untranslated(self.program, text, args).is_empty()
    }

    /// A line with no words still has its space and its line break.
    pub(super) fn pass_empty_line(&mut self, text: TextId, args: &[Value]) {
        let spacing = self.program.spacing(text);
        if spacing == Spacing::Tidy || self.state.cursor.joined.is_none() {
            return;
        }
        if !wording::quoted(self.program, text, args).0.is_empty() {
            self.add_joint(Joint::Space);
        }
        if spacing == Spacing::Line {
            self.add_joint(Joint::NewLine);
        }
    }

    /// Whether an op is a line that [`pass_empty_line`](Self::pass_empty_line) would take. Its values must have no
    /// effect, since they are worked out again.
    fn is_empty_line(&mut self, at: OpId) -> bool {
        let Some(text) = self.program.text_of(at).filter(|_| self.program.may_be_empty(at)) else {
            return false;
        };
        self.program.spacing(text) != Spacing::Tidy
            && self.arguments(text).is_ok_and(|args| self.comes_out_empty(text, &args))
    }

    /// Splits the line that is about to be shown at the line breaks in its values.
    pub(crate) fn count_rows(&mut self) {
        let Some(joined) = &mut self.state.cursor.joined else { return };
        let mut breaks = 0;
        for (fragment, _) in &joined.fragments {
            if let Fragment::Live(op, args) = fragment
                && let Some(text) = self.program.text_of(*op)
                && self.program.spacing(text) != Spacing::Tidy
                && args.iter().any(has_line_break)
            {
                breaks += wording::untranslated(self.program, text, args).matches('\n').count() as u32;
            }
        }
        if breaks > 0 {
            Arc::make_mut(joined).rows = breaks + 1;
        }
    }

    /// Whether the line before an op can be joined to no later one, whatever the state. That is so for most lines,
    /// which then need no copy.
    fn ends_any_line(&self, at: OpId, spacing: Spacing) -> bool {
        let mut budget = SCANNED_OPS;
        spacing != Spacing::Piece
            && surely_ends(self.program, at, self.state.cursor.threads.is_none(), &mut budget)
    }

    /// Whether a line is held that has to be shown before the op at `at` can run.
    #[cold]
    pub(super) fn must_show_held(&mut self, at: OpId) -> bool {
        if self.is_empty_line(at) {
            return false;
        }
        let Some(joined) = &self.state.cursor.joined else { return false };
        let frame = &self.state.cursor.frame;
        match self.program.op(at) {
            Op::Narrate { .. } | Op::Say { .. } => !joined.takes(self.program, at),
            Op::Break => !joined.is_open(),
            Op::Gather => self.program.deferring_menu(at).is_none(),
            Op::Stop(_) => !self.state.cursor.goes_on_after_stop(self.program),
            Op::EndTunnel | Op::Divert { kind: DivertKind::Onward, .. } => {
                self.state.cursor.callers.is_empty()
            }
            Op::Input { .. } | Op::Rejoin | Op::End => true,
            Op::Command { command, .. } => self.program.signature(command).waits(),
            // It leaves the sentence that the include stands in.
            Op::Goto { .. }
            | Op::Enter { way: Way::Goto, .. }
            | Op::Divert { kind: DivertKind::Unwind, .. } => frame.included,
            Op::Return | Op::Leave => {
                let offers_links = self.program.op(at) == Op::Return && frame.offers_links();
                offers_links || self.state.cursor.callers.is_empty()
            }
            Op::Glue(_)
            | Op::Joint(_)
            | Op::Quote { .. }
            | Op::Divert { .. }
            | Op::DivertTo { .. }
            | Op::Visit { .. }
            | Op::Land { .. }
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
            functions: self.functions,
            is_looking_ahead: true,
            host: &mut (),
        };
        loop {
            let at = copy.state.cursor.frame.at;
            if copy.must_show_held(at) {
                return false;
            }
            if self.program.op(at).is_line() && !copy.is_empty_line(at) {
                return true;
            }
            let has_glue = copy.state.cursor.joined.as_ref().is_some_and(|joined| joined.is_open());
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
    text.is_some_and(|text| text.verbatim && text.key.len == 0 && text.spacing == Spacing::Tidy)
}

fn spacing_of(program: &Program, line: OpId) -> Spacing {
    program.text_of(line).map(|text| program.spacing(text)).unwrap_or_default()
}

fn has_line_break(value: &Value) -> bool {
    value.as_text().is_some_and(|text| text.contains('\n'))
}

/// Whether every way on from an op comes to the end of a line before it comes to any glue. It says no if that takes
/// more ops than the budget. With `is_unthreaded`, nothing has been set aside that a `Stop` could go on with.
fn surely_ends(program: &Program, mut at: OpId, is_unthreaded: bool, budget: &mut u32) -> bool {
    while *budget > 0 {
        *budget -= 1;
        at = match program.op(at) {
            Op::Narrate { text } | Op::Say { text, .. } => {
                if program.spacing(text) == Spacing::Tidy || !program.tables.details(text).may_be_empty {
                    return true;
                }
                at.next()
            }
            Op::Break | Op::End => return true,
            Op::Stop(_) => return is_unthreaded,
            Op::Gather => {
                let Some(menu) = program.deferring_menu(at) else { return true };
                let has_fallback = (at.0..menu.0).any(|op| program.is_fallback(OpId(op)));
                return is_unthreaded && !has_fallback && matches!(program.op(menu.next()), Op::Stop(_));
            }
            Op::Unless { to, .. } if surely_ends(program, to, is_unthreaded, budget) => at.next(),
            Op::Set { .. } | Op::Visit { .. } | Op::Joint(Joint::NewLine) => at.next(),
            Op::Jump { to } | Op::Land { to } => to,
            Op::Divert { kind: DivertKind::Jump | DivertKind::Call, node, .. } => program.entry(node),
            // Any other is left to the copy, which is never wrong.
            _ => return false,
        };
    }
    false
}
