//! Saves where a script is, and puts it back there in a story that may have changed.

use ecow::{EcoString, EcoVec};
use serde::{Deserialize, Serialize};

use super::{
    Fit, FitError,
    anchor::Landing,
    frames::{self, SavedFrame},
    links::SavedOffer,
    nodes::NodeFinder,
};
use crate::{
    Program, Runner, Value,
    program::{Op, OpId},
    run::state::{Cursor, Status},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedScript {
    /// Outermost first. A script that has ended has none.
    frames: Vec<SavedFrame>,
    waiting: Waiting,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Waiting {
    #[default]
    Nothing,
    Line(EcoVec<Value>),
    Options(Vec<SavedOffer>),
    Links,
    Input(EcoVec<Value>, EcoVec<Value>),
}

impl SavedScript {
    pub(super) fn new(program: &Program, cursor: &Cursor) -> Self {
        let waiting = match &cursor.status {
            Status::Ended => return Self::default(),
            Status::Ready => Waiting::Nothing,
            Status::Line(args) => Waiting::Line(args.clone()),
            Status::Options(offers) => {
                Waiting::Options(offers.iter().map(|it| SavedOffer::new(program, it)).collect())
            }
            Status::Links => Waiting::Links,
            Status::Input(prompt, default) => Waiting::Input(prompt.clone(), default.clone()),
        };
        // After a command it is the command that a player remembers, such as a wait, not whatever comes next.
        let previous = cursor.frame.at.0.checked_sub(1).map(|previous| program.op(OpId(previous)));
        let follows_command = waiting == Waiting::Nothing && matches!(previous, Some(Op::Command { .. }));
        let callers = cursor.callers.iter().map(|frame| SavedFrame::new(program, frame, true));
        Self {
            frames: callers.chain([SavedFrame::new(program, &cursor.frame, follows_command)]).collect(),
            waiting,
        }
    }

    /// `scratch` holds the restored variables, by which new links are judged.
    pub(super) fn restore(
        &self,
        finder: &NodeFinder<'_>,
        scratch: &mut Runner,
    ) -> Result<(Cursor, Fit), FitError> {
        let (mut callers, landing) = frames::restore(&self.frames, finder, scratch)?;
        let (program, Some((mut frame, landing))) = (finder.program, callers.pop().zip(landing)) else {
            return Ok((Cursor::default(), Fit::Exact));
        };
        let status = match (&self.waiting, program.op(frame.at)) {
            _ if !landing.is_exact() => Status::Ready,
            (Waiting::Line(args), op @ (Op::Narrate { text } | Op::Say { text, .. })) => {
                // An edit may have given the line a name plate that follows a variable, or taken one away.
                let is_named = matches!(op, Op::Say { speaker, .. } if program.tables.speakers[speaker.index()].variable.is_some());
                let wanted = program.tables.details(text).args.len as usize + usize::from(is_named);
                if args.len() == wanted { Status::Line(args.clone()) } else { Status::Ready }
            }
            (Waiting::Input(prompt, default), Op::Input { .. })
                if matches!(landing, Landing::Untouched(_)) =>
            {
                Status::Input(prompt.clone(), default.clone())
            }
            (Waiting::Options(saved), Op::Menu { .. }) if matches!(landing, Landing::Untouched(_)) => {
                let own = |op| {
                    matches!(program.op(op), Op::Offer { .. })
                        && program.node_of(op) == program.node_of(frame.at)
                };
                let offers: Option<EcoVec<_>> =
                    saved.iter().map(|it| it.restore(finder, None).filter(|it| own(it.op))).collect();
                offers
                    .filter(|offers| offers.iter().any(|offer| offer.enabled))
                    .map_or(Status::Ready, Status::Options)
            }
            (Waiting::Links, Op::Return)
                if !frame.included && frame.links.iter().any(|link| link.enabled) =>
            {
                Status::Links
            }
            _ => Status::Ready,
        };
        if matches!(status, Status::Ready) {
            frame.at = program.start_of_menu(frame.at);
        }
        // A menu of links has no op of its own: it is gone when its links are.
        let has_lost_menu = self.waiting == Waiting::Links && !matches!(status, Status::Links);
        let fit = if landing.is_exact() && !has_lost_menu { Fit::Exact } else { Fit::Moved };
        Ok((Cursor { frame, callers, status, repeats: true }, fit))
    }

    pub(super) fn node_names(&mut self) -> Vec<&mut EcoString> {
        let mut names: Vec<_> = self.frames.iter_mut().flat_map(SavedFrame::node_names).collect();
        if let Waiting::Options(offers) = &mut self.waiting {
            names.extend(offers.iter_mut().map(|offer| &mut offer.node));
        }
        names
    }
}
