//! Saves the stacks that a script has set aside, each as a script of its own, and fits them as any other.

use ecow::EcoVec;

use super::{Fit, FitError, Save, fitter::Fitter, memory::Recorder, script::SavedScript};
use crate::{
    program::Op,
    run::{
        Runner,
        state::{Cursor, Status},
        threads::Stack,
    },
};

pub(super) fn save(runner: &Runner, recorder: &mut Recorder<'_>, stacks: &[Stack]) -> Vec<SavedScript> {
    let mut saved = Vec::new();
    for Stack { frame, callers, offers } in stacks.iter().cloned() {
        let status = if offers.is_empty() { Status::Ready } else { Status::Options(offers) };
        saved.push(SavedScript::new(
            runner,
            recorder,
            &Cursor { frame, callers, status, ..Cursor::default() },
        ));
    }
    saved
}

impl SavedScript {
    /// As [`restore_stack`](Self::restore_stack), with all that it has set aside.
    pub(super) fn restore(
        &self,
        save: &Save,
        fitter: &dyn Fitter,
        scratch: &mut Runner,
        is_converted: bool,
    ) -> Result<(Cursor, Fit), FitError> {
        let (mut cursor, mut fit) = self.restore_stack(save, fitter, scratch, is_converted)?;
        for saved in &self.suspended {
            let (restored, own_fit) = saved.restore_stack(save, fitter, scratch, is_converted)?;
            fit = fit.max(own_fit);
            if !matches!(restored.status, Status::Ended) {
                cursor.threads_mut().suspended.push(restored.stack(EcoVec::new()));
            }
        }
        for saved in &self.deferred {
            // Options whose node is gone are only gone from the menu.
            let Ok((restored, own_fit)) = saved.restore_stack(save, fitter, scratch, is_converted) else {
                fit = Fit::Moved;
                continue;
            };
            fit = fit.max(own_fit);
            if let Some(stack) = with_options(restored, &cursor, scratch) {
                cursor.threads_mut().deferred.push(stack);
            }
        }
        if self.waits_for_option() && waits_at_deferring_menu(&cursor, scratch) {
            let mut whole = cursor.clone();
            if let Some(own) = with_options(cursor.clone(), &cursor, scratch) {
                whole.threads_mut().deferred.push(own);
            }
            if whole.show_deferred(&scratch.program) {
                cursor = whole;
            }
        }
        Ok((cursor, fit))
    }
}

fn waits_at_deferring_menu(cursor: &Cursor, scratch: &Runner) -> bool {
    let gather = scratch.program.start_of_menu(cursor.frame.at);
    let is_at_one =
        scratch.program.op(gather) == Op::Gather && scratch.program.deferring_menu(gather).is_some();
    is_at_one || !cursor.deferred().is_empty()
}

/// The stack of a cursor that was saved at a menu, with what that offers now. `owner` has the earlier options.
fn with_options(cursor: Cursor, owner: &Cursor, scratch: &mut Runner) -> Option<Stack> {
    if let Status::Options(offers) = &cursor.status {
        return Some(cursor.stack(offers.clone()));
    }
    // The menu was edited, so it is gathered again. The ops after it must not run, since play has been past them.
    if scratch.program.op(cursor.frame.at) != Op::Gather {
        return None;
    }
    scratch.program.deferring_menu(cursor.frame.at)?;
    scratch.state.cursor = Cursor { threads: owner.threads.clone(), ..cursor };
    let earlier = scratch.state.cursor.threads_mut().deferred.len();
    scratch.machine(&mut ()).run_ops::<true>().ok()?;
    scratch.state.cursor.deferred().get(earlier).cloned()
}
