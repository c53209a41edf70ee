//! Rebuilds a saved call stack in a story whose edits may have added or removed calls.
//!
//! The saved frames are taken from the outermost in. For each:
//!
//! 1. The fitter finds where it goes on.
//! 2. The frame above it is dropped, if an edit has removed the call between them.
//! 3. A frame is added for each call that an edit has put on the way to where it goes on.
//! 4. The frame itself is added, with its locals and links.
//!
//! Say that a game was saved at "Two.", in the first story, and is loaded into the second:
//!
//! ```text
//! :: Start                :: Start
//! <<call "Talk">>         One.
//! Bye.                    <<call "Rest">>
//! :: Talk                 Bye.
//! One.                    :: Rest
//! Two.                    Two.
//! ```
//!
//! The saved stack is `Start` after its call, then `Talk` at "Two.". The call to `Talk` has been replaced by its
//! lines, so step 2 drops `Start`: returning to it would play them again. "Two." is now reached through the call to
//! `Rest`, so step 3 adds `Start` after that call. Step 4 adds `Rest` at "Two.".

use ecow::{EcoString, EcoVec};

use super::{
    FitError,
    fitter::{Fate, Fitter, Landing},
    frames::SavedFrame,
    links::{Gathered, Heir},
    locals,
};
use crate::{
    limits,
    program::{NodeId, Op, OpId, Program},
    run::{Runner, state::Frame},
    story::Way,
};

/// A rebuilt call stack.
#[derive(Default)]
pub(super) struct Stack {
    /// Outermost first.
    pub frames: EcoVec<Frame>,
    /// Where the last saved frame landed.
    pub innermost: Option<Landing>,
    /// Whether a call may return to the wrong place, or a local may have the wrong value.
    pub is_guessed: bool,
}

/// `scratch` holds the restored variables.
pub(super) fn restore(
    saved: &[SavedFrame],
    fitter: &dyn Fitter,
    scratch: &mut Runner,
) -> Result<Stack, FitError> {
    let program = scratch.program.clone();
    let mut builder = Builder {
        program: &program,
        fitter,
        scratch,
        stack: Stack::default(),
        first_of_latest: 0,
        is_included: false,
    };
    for frame in saved.iter().take(limits::CALL_DEPTH + 1) {
        builder.add(frame)?;
    }
    Ok(builder.stack)
}

struct Builder<'a> {
    program: &'a Program,
    fitter: &'a dyn Fitter,
    scratch: &'a mut Runner,
    stack: Stack,
    /// A saved frame may become several. This is the position of the first that the latest one has become.
    first_of_latest: usize,
    /// Whether the next frame to be added is entered by an include.
    is_included: bool,
}

impl Builder<'_> {
    fn add(&mut self, saved: &SavedFrame) -> Result<(), FitError> {
        let mut landing = self.fitter.land(saved).ok_or_else(|| FitError::NodeGone(saved.node().clone()))?;
        let root = landing.root(self.program);

        self.is_included = saved.included;
        if let Some(call) = self.stack.innermost.take() {
            self.follow_call(&call, root);
        }

        self.first_of_latest = self.stack.frames.len();
        if let Some(call) = self.new_call_to(root, saved) {
            landing.through.insert(0, call);
        }
        let mut links = Gathered::new(&saved.links, &saved.known_links, self.fitter, root);
        for &jump in &landing.through {
            self.pass_through(jump, saved, root, &mut links);
        }

        self.add_own_frame(&landing, saved, root, &mut links);
        self.stack.innermost = Some(landing);
        Ok(())
    }

    /// Looks at what has become of the call that led to a frame which now goes on in `callee`.
    fn follow_call(&mut self, call: &Landing, callee: NodeId) {
        if call.fate == Fate::Untouched {
            return;
        }
        if let Some(first_dropped) = self.first_frame_to_drop(call, callee) {
            // The callee takes the place of that frame, and so is entered as it was.
            self.is_included = self.stack.frames[first_dropped].included;
            self.stack.frames.truncate(first_dropped);
            return;
        }
        let op = self.program.op(call.op);
        let calls_another =
            call.fate == Fate::Reworded && !self.program.targets(call.op).any(|node| node == callee);
        self.stack.is_guessed |= !call.is_sure || calls_another;
        // A call may have become an include, or the other way round.
        if call.has_run && matches!(op.way(), Some(Way::Call | Way::Include)) {
            self.is_included = op.way() == Some(Way::Include);
        }
    }

    /// A caller has to go if its call has been replaced by the lines that it called, or has become a goto.
    fn first_frame_to_drop(&self, call: &Landing, callee: NodeId) -> Option<usize> {
        if call.fate == Fate::Same {
            return None;
        }
        let program = self.program;
        if call.root(program) == callee {
            return Some(self.first_of_latest).filter(|&first| first < self.stack.frames.len());
        }
        let caller = program.node_of(call.op);
        let goes_to_callee = |op: Op| op.is_goto() && op.target() == Some(callee);
        let is_now_a_goto = || program.node_ops(caller).any(|op| goes_to_callee(program.op(op)));
        if caller == callee || is_now_a_goto() { self.stack.frames.len().checked_sub(1) } else { None }
    }

    /// The call that an edit has put around a frame, unless the stack has it already. Either the frame's lines were
    /// moved to `root`, which their old node calls, or the goto that led to it has become a call.
    fn new_call_to(&self, root: NodeId, saved: &SavedFrame) -> Option<OpId> {
        let program = self.program;
        let calls_root = |op: &OpId| program.op(*op).is_call() && program.op(*op).target() == Some(root);
        let old_node = self.fitter.node(saved.node()).filter(|&node| node != root);
        let mut call = old_node.and_then(|node| program.node_ops(node).find(calls_root));
        if call.is_none() && saved.was_jumped_to {
            call = program.only_call(root).filter(|&op| program.op(op).is_call());
        }
        let returns_to = self.stack.frames.last().map(|caller| caller.at);
        call.filter(|call| returns_to != Some(call.next()))
    }

    /// Does to the stack what play would have done at a goto, call or include.
    fn pass_through(&mut self, jump: OpId, saved: &SavedFrame, root: NodeId, links: &mut Gathered<'_>) {
        let op = self.program.op(jump);
        if op.is_goto() {
            // A goto leaves any includes.
            while self.is_included {
                self.is_included = self.stack.frames.pop().is_some_and(|includer| includer.included);
            }
            return;
        }
        let mut caller = self.frame_at(jump, saved);
        locals::restore(&mut caller, &saved.locals, (saved.node(), root), self.fitter, self.program);
        links.hand_to(&mut caller, Heir::NewCaller, self.scratch);
        caller.at = jump.next();
        self.push(caller);
        self.is_included = matches!(op, Op::Include { .. });
    }

    fn add_own_frame(
        &mut self,
        landing: &Landing,
        saved: &SavedFrame,
        root: NodeId,
        links: &mut Gathered<'_>,
    ) {
        let mut frame = self.frame_at(landing.op, saved);
        let lost =
            locals::restore(&mut frame, &saved.locals, (saved.node(), root), self.fitter, self.program);
        if landing.fate != Fate::Untouched {
            self.stack.is_guessed |= locals::set_new(&mut frame, &lost, self.fitter, self.scratch);
            if landing.has_run {
                locals::pass_arguments(&frame, self.scratch);
            }
        }
        let is_untouched = landing.fate == Fate::Untouched && landing.through.is_empty();
        links.hand_to(&mut frame, if is_untouched { Heir::Untouched } else { Heir::Edited }, self.scratch);
        if landing.has_run {
            frame.at = frame.at.next();
        }
        self.push(frame);
    }

    fn frame_at(&self, at: OpId, saved: &SavedFrame) -> Frame {
        let entry_of = |name: &Option<EcoString>| {
            let name = name.as_ref()?;
            Some(self.program.entry(self.fitter.node(name).or_else(|| self.program.node(name))?))
        };
        Frame { at, home: entry_of(&saved.home), came_from: entry_of(&saved.came_from), ..Frame::default() }
    }

    fn push(&mut self, mut frame: Frame) {
        // The outermost frame has nothing that could include it.
        frame.included = self.is_included && !self.stack.frames.is_empty();
        self.stack.frames.push(frame);
    }
}
