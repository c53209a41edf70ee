//! Saves where a script is, and puts it back there in a story that may have changed.

use std::sync::Arc;

use ecow::EcoVec;
use serde::{Deserialize, Serialize};

use super::{
    Fit, FitError, Save, SavedLine,
    fitter::{Fate, Fitter},
    frames::SavedFrame,
    links::SavedOffer,
    locals,
    memory::Recorder,
    stack, threads,
};
use crate::{
    program::{Op, OpId, Program},
    run::{
        Runner,
        fragment::{Fragment, Joined},
        state::{Cursor, Frame, Offer, Status},
    },
    story::Glue,
    text::{Seam, Spacing},
    value::Value,
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedScript {
    /// Outermost first. A script that has ended has none.
    pub frames: Vec<SavedFrame>,
    waiting: Waiting,
    /// The fingerprint of the waiting menu, which changes with anything that decides what it offers.
    menu: u32,
    /// The start of a joined line, and the glue that joins the next fragment to it.
    held: Option<(SavedLine, Option<Glue>)>,
    /// The joints that stand beside that glue.
    seam: Seam,
    /// Which row is on screen, of a line that has several.
    row: u32,
    /// The stacks that began threads.
    pub suspended: Vec<SavedScript>,
    /// Those whose options are waiting, each as if it waited at its menu.
    pub deferred: Vec<SavedScript>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Waiting {
    #[default]
    Nothing,
    Line(Vec<Value>),
    Options(Vec<SavedOffer>),
    Links,
    Input(Vec<Value>, Vec<Value>),
}

impl SavedScript {
    pub(super) fn new(runner: &Runner, recorder: &mut Recorder<'_>, cursor: &Cursor) -> Self {
        let mut menu = 0;
        let waiting = match &cursor.status {
            Status::Ended => return Self::default(),
            Status::Ready | Status::Unfinished => Waiting::Nothing,
            Status::Line(args) => Waiting::Line(args.to_vec()),
            Status::Options(offers) => {
                menu = recorder.program.fingerprint(cursor.frame.at);
                let of_others: usize = cursor.deferred().iter().map(|stack| stack.offers.len()).sum();
                Waiting::Options(SavedOffer::all(recorder, offers.get(of_others..).unwrap_or_default()))
            }
            Status::Links => Waiting::Links,
            Status::Input(prompt, default) => Waiting::Input(prompt.to_vec(), default.to_vec()),
        };
        let mut frames = Vec::with_capacity(cursor.callers.len() + 1);
        for caller in &cursor.callers {
            frames.push(SavedFrame::new(recorder, caller, false));
        }
        frames.push(SavedFrame::new(recorder, &cursor.frame, waiting != Waiting::Nothing));
        let held = cursor.joined.as_ref().filter(|_| !cursor.held().is_empty());
        let held = held.map(|joined| {
            (runner.save_fragments(cursor.held()), glue_after_held(&runner.program, cursor, joined))
        });
        Self {
            frames,
            waiting,
            menu,
            held,
            seam: seam_after_held(cursor),
            row: cursor.joined.as_ref().map_or(0, |joined| joined.row),
            suspended: threads::save(runner, recorder, cursor.suspended()),
            deferred: threads::save(runner, recorder, cursor.deferred()),
        }
    }

    /// Its own frames, and those of the stacks that it has set aside.
    pub(super) fn all_frames(&self) -> impl Iterator<Item = &SavedFrame> {
        let set_aside = self.suspended.iter().chain(&self.deferred);
        self.frames.iter().chain(set_aside.flat_map(|stack| &stack.frames))
    }

    pub(super) fn waits_for_option(&self) -> bool {
        matches!(self.waiting, Waiting::Options(_))
    }

    /// Its own stack, without those that it has set aside.
    ///
    /// `scratch` holds the restored variables, by which new links are judged. If an `onload` node has changed
    /// them, the save `is_converted`, and what was on screen is worked out again.
    pub(super) fn restore_stack(
        &self,
        save: &Save,
        fitter: &dyn Fitter,
        scratch: &mut Runner,
        is_converted: bool,
    ) -> Result<(Cursor, Fit), FitError> {
        let program = scratch.program.clone();
        let mut stack = stack::restore(&self.frames, fitter, scratch)?;
        let (Some(mut frame), Some(landing)) = (stack.frames.pop(), stack.innermost) else {
            return Ok((Cursor::default(), Fit::Exact));
        };
        let is_as_shown = matches!(landing.fate, Fate::Untouched | Fate::Same) && !is_converted;
        let is_untouched = is_as_shown && landing.fate == Fate::Untouched;
        let status = match (&self.waiting, program.op(frame.at)) {
            (Waiting::Line(args), _)
                if is_as_shown && value_count(&program, frame.at) == Some(args.len()) =>
            {
                Status::Line(args.as_slice().into())
            }
            (Waiting::Input(prompt, default), Op::Input { .. }) if is_untouched => {
                Status::Input(prompt.as_slice().into(), default.as_slice().into())
            }
            (Waiting::Options(saved), Op::Menu { .. })
                if is_untouched || (is_as_shown && program.fingerprint(frame.at) == self.menu) =>
            {
                options(saved, frame.at, fitter, &program).map_or(Status::Ready, Status::Options)
            }
            (Waiting::Links, Op::Return) if frame.offers_links() => Status::Links,
            _ => Status::Ready,
        };
        if matches!(status, Status::Ready) {
            frame.at = program.start_of_menu(frame.at);
            if landing.fate != Fate::Untouched {
                frame.at = locals::start_of_statement(&program, &frame);
            }
        }
        // A menu of links has no op of its own: it is gone when its links are.
        let has_lost_menu = self.waiting == Waiting::Links && !frame.links.iter().any(|link| link.enabled);
        let is_exact = landing.is_exact() && !stack.is_guessed && !has_lost_menu;
        let mut cursor = Cursor { frame, callers: stack.frames, status, repeats: true, ..Cursor::default() };
        if let Some((line, glue)) = &self.held {
            // If the rest of the sentence is gone, what follows it is no part of it.
            let glue = glue.filter(|_| landing.fate != Fate::Gone);
            let seam = if landing.fate == Fate::Gone { Seam::default() } else { self.seam };
            let fragments = scratch.restore_shown_fragments(save, line);
            let joined = Joined { fragments, glue, seam, ..Joined::default() };
            hold_again(&program, &mut cursor, joined, matches!(self.waiting, Waiting::Line(_)));
        }
        if program.tables.has_glue {
            split_into_rows(&mut cursor, self.row, scratch);
        }
        Ok((cursor, if is_exact { Fit::Exact } else { Fit::Moved }))
    }
}

/// Shows the saved row of a line whose values have line breaks in them.
fn split_into_rows(cursor: &mut Cursor, row: u32, scratch: &mut Runner) {
    let Status::Line(args) = &cursor.status else { return };
    let alone = || Joined {
        fragments: vec![(Fragment::Live(cursor.frame.at, args.clone()), false)],
        ..Joined::default()
    };
    scratch.state.cursor.joined = Some(cursor.joined.clone().unwrap_or_else(|| Arc::new(alone())));
    scratch.machine(&mut ()).count_rows();
    if let Some(mut joined) = scratch.state.cursor.joined.take().filter(|joined| joined.rows > 0) {
        Arc::make_mut(&mut joined).row = row.min(joined.rows - 1);
        cursor.joined = Some(joined);
    }
}

/// The joints between the held fragments and what comes after them.
fn seam_after_held(cursor: &Cursor) -> Seam {
    let Some(joined) = &cursor.joined else { return Seam::default() };
    match joined.fragments.get(cursor.held().len()) {
        // `glue_after_held` joins the fragment on screen.
        Some(_) => Seam::default(),
        None => joined.seam,
    }
}

/// Gives a cursor back the start of its line, unless an edit has made whole lines of the pieces.
fn hold_again(program: &Program, cursor: &mut Cursor, mut joined: Joined, ends_at_cursor: bool) {
    let is_whole_line = |op: OpId| {
        let is_in_its_node = |frame: &Frame| program.node_of(frame.at) == program.node_of(op);
        let is_included = cursor
            .callers
            .iter()
            .chain([&cursor.frame])
            .filter(|it| is_in_its_node(it))
            .all(|it| it.included);
        // Joints can reach across diverts and calls, so the ops beside such a line say nothing.
        let is_tidy = program.text_of(op).is_some_and(|text| program.spacing(text) == Spacing::Tidy);
        program.op(op).is_line() && is_tidy && !is_included && !is_beside_glue(program, op)
    };
    let mut held = joined.fragments.iter().filter_map(|(fragment, _)| fragment.op());
    if (ends_at_cursor && is_whole_line(cursor.frame.at)) || held.any(is_whole_line) {
        return;
    }
    if let Status::Line(args) = &cursor.status {
        joined.push(Fragment::Live(cursor.frame.at, args.clone()));
    } else if !matches!(cursor.status, Status::Ready) {
        cursor.frame.at = program.start_of_menu(cursor.frame.at);
        cursor.status = Status::Ready;
    }
    cursor.joined = Some(Arc::new(joined));
}

/// Whether glue stands between a line and the one above or below it in its node.
fn is_beside_glue(program: &Program, line: OpId) -> bool {
    let own = program.node_range(program.node_of(line));
    let is_between = |op: &&Op| !op.is_line() && !matches!(op, Op::Break | Op::Unglue);
    let above = program.ops()[own.start..line.index()].iter().rev().take_while(is_between);
    let below = program.ops()[line.index() + 1..own.end].iter().take_while(is_between);
    above.chain(below).any(|op| matches!(op, Op::Glue(_)))
}

/// The glue between the held fragments and what comes after them.
fn glue_after_held(program: &Program, cursor: &Cursor, joined: &Joined) -> Option<Glue> {
    match joined.fragments.get(cursor.held().len()) {
        Some((on_screen, has_space)) => {
            // Speech that has joined narration was resuming its own sentence.
            Some(Glue { space: *has_space, resumes: on_screen.speaker(program).is_some() })
        }
        None => joined.glue,
    }
}

/// How many values the line at an op shows. An edit may have given it a name plate that follows a variable.
fn value_count(program: &Program, op: OpId) -> Option<usize> {
    let text = program.text_of(op).filter(|_| program.op(op).is_line())?;
    let own = program.tables.details(text).args.len as usize;
    Some(own + program.tables.grammar.len() + usize::from(program.has_plate_value(op)))
}

/// The saved options in today's order, if they all belong to the menu at an op.
fn options(
    saved: &[SavedOffer],
    menu: OpId,
    fitter: &dyn Fitter,
    program: &Program,
) -> Option<EcoVec<Offer>> {
    let own_ops = program.start_of_menu(menu)..menu;
    let mut offers = Vec::with_capacity(saved.len());
    for offer in saved {
        let op = fitter.offer(offer, program.node_of(menu))?;
        if !own_ops.contains(&op) || !offer.is_of(program, op) || !offer.keeps_all_for(program, op) {
            return None;
        }
        offers.push(offer.at(program, op));
    }
    // The options of a loop take turns, and so are in no order of their ops.
    if offers.iter().all(|offer| offer.kept.is_empty()) {
        offers.sort_by_key(|offer| offer.op);
    }
    offers.iter().any(|offer| offer.enabled).then(|| offers.into())
}
