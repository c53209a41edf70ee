//! Saves where a script is, and puts it back there in a story that may have changed.

use ecow::{EcoString, EcoVec};
use serde::{Deserialize, Serialize};

use super::{
    Fit, FitError,
    anchor::{Anchor, Landing},
    links::{self, SavedOffer},
    nodes::NodeFinder,
};
use crate::{
    Program, Runner, Value, limits,
    program::{Op, OpId, Scope},
    run::state::{Cursor, Frame, Status},
};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct SavedScript {
    /// Outermost first. A script that has ended has none.
    frames: Vec<SavedFrame>,
    waiting: Waiting,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
struct SavedFrame {
    anchor: Anchor,
    /// Whether the anchored op, a call or a command, has run.
    is_past: bool,
    included: bool,
    links: Vec<SavedOffer>,
    known_links: Vec<u32>,
    /// The node, name and value of each.
    locals: Vec<(EcoString, EcoString, Value)>,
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
        let Some((innermost, callers)) = self.frames.split_last() else {
            return Ok((Cursor::default(), Fit::Exact));
        };
        let program = finder.program;
        let callers =
            callers.iter().take(limits::CALL_DEPTH).map(|frame| Ok(frame.restore(finder, scratch)?.0));
        let callers = callers.collect::<Result<EcoVec<_>, _>>()?;
        let (mut frame, landing) = innermost.restore(finder, scratch)?;
        frame.included &= !callers.is_empty();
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
        let mut names = Vec::new();
        for SavedFrame { anchor, links, locals, .. } in &mut self.frames {
            names.push(&mut anchor.node);
            names.extend(
                links
                    .iter_mut()
                    .map(|link| &mut link.node)
                    .chain(locals.iter_mut().map(|local| &mut local.0)),
            );
        }
        if let Waiting::Options(offers) = &mut self.waiting {
            names.extend(offers.iter_mut().map(|offer| &mut offer.node));
        }
        names
    }
}

impl SavedFrame {
    fn new(program: &Program, frame: &Frame, is_past: bool) -> Self {
        let is_past = is_past && frame.at > program.entry(program.node_of(frame.at));
        let local = |(id, value): &(_, Value)| {
            let variable = program.variable_info(*id);
            let Scope::Local(node) = variable.scope else { return None };
            Some((program.node_name(node).into(), variable.name.into(), value.clone()))
        };
        Self {
            anchor: Anchor::new(program, OpId(frame.at.0 - u32::from(is_past))),
            is_past,
            included: frame.included,
            links: frame.links.iter().map(|link| SavedOffer::new(program, link)).collect(),
            known_links: links::known_links(program, frame),
            locals: frame.locals.iter().filter_map(local).collect(),
        }
    }

    fn restore(&self, finder: &NodeFinder<'_>, scratch: &mut Runner) -> Result<(Frame, Landing), FitError> {
        let program = finder.program;
        let landing = self.anchor.land(finder).ok_or_else(|| FitError::NodeGone(self.anchor.node.clone()))?;
        let (op, home) = (landing.op(), program.node_of(landing.op()));
        let at = match landing {
            Landing::Gone(_) if self.is_past => program.start_of_menu(op),
            _ if self.is_past && program.op(op) != Op::Return => op.next(),
            _ => op,
        };
        let is_link = |op| matches!(program.op(op), Op::Link { .. });
        let links = self
            .links
            .iter()
            .filter_map(|link| link.restore(finder, Some(home)))
            .filter(|link| is_link(link.op));
        // A link that now stands below the position is gathered when play gets there.
        let links = links.filter(|link| {
            link.op < at || program.node_of(link.op) != home || matches!(landing, Landing::Untouched(_))
        });
        let mut frame = Frame { at, included: self.included, links: links.collect(), locals: EcoVec::new() };
        for (node, name, value) in &self.locals {
            let node = if *node == self.anchor.node { Some(home) } else { program.node(node) };
            if let Some(id) = node.and_then(|node| program.variable_in(Some(node), name))
                && let Some(value) = super::convert(value, program.variable_info(id).kind)
            {
                frame.set_local(id, value);
            }
        }
        links::gather_new_links(scratch, &mut frame, &self.known_links);
        Ok((frame, landing))
    }
}
