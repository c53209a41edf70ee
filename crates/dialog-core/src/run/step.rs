//! The interpreter: runs ops until there is something to tell the host.

use std::sync::Arc;

use ecow::{EcoString, EcoVec};

use super::{
    Fault, Functions, Host, State,
    state::{Cursor, Frame, Offer, Status},
};
use crate::{
    limits,
    program::{ChoiceId, Code, CommandId, NodeId, Op, OpId, Program, TextId},
    sparse_vec::SparseVec,
    story::{NodeKind, Order, Way},
    value::Value,
};

/// For how many steps before the limit the nodes of a loop are noted.
const WATCHED_STEPS: u32 = 100_000;

/// What the interpreter needs between steps that is no part of the story's state.
#[derive(Clone, Default)]
pub(crate) struct Work {
    pub stack: Vec<Value>,
    /// The arguments of the latest command, and how they print.
    pub values: Vec<Value>,
    pub args: Vec<EcoString>,
    pub silent_steps: u32,
    /// While `onload` nodes run, the version of the game that made the save.
    pub saved_version: Option<u32>,
    looping: Vec<NodeId>,
}

impl Work {
    #[inline]
    pub(super) fn end_silence(&mut self) {
        self.silent_steps = 0;
        self.looping.clear();
    }
}

pub(crate) struct Machine<'r, H: ?Sized> {
    pub program: &'r Program,
    pub state: &'r mut State,
    pub persistent: &'r mut SparseVec<Option<Value>>,
    /// While `StoryInit` runs, the persistent variables as they were before it.
    pub held: Option<&'r SparseVec<Option<Value>>>,
    pub work: &'r mut Work,
    pub functions: &'r Functions,
    /// Whether it plays on a copy of the state, and so must call none of those.
    pub is_looking_ahead: bool,
    pub host: &'r mut H,
}

impl<H: Host + ?Sized> Machine<'_, H> {
    /// Runs until the script waits or ends, or up to a command, which it returns. With `ONE`, it also stops
    /// after any op that is not in the middle of a menu.
    #[inline]
    pub(crate) fn run_ops<const ONE: bool>(&mut self) -> Result<Option<CommandId>, Fault> {
        loop {
            let at = self.state.cursor.frame.at;
            self.work.silent_steps = self.work.silent_steps.saturating_add(1);
            if self.work.silent_steps > limits::SILENT_STEPS - WATCHED_STEPS {
                self.watch_for_loop(at)?;
            }
            if self.state.cursor.joined.is_some() && self.must_show_held(at) {
                self.count_rows();
                return self.wait(Status::Unfinished);
            }
            self.host.trace(at);
            self.state.cursor.frame.at = match self.program.op(at) {
                op @ (Op::Narrate { .. } | Op::Say { .. }) => match self.line_values(op)? {
                    Some(args) if !(self.program.tables.has_glue && self.holds_line(at, &args)) => {
                        return self.wait(Status::Line(args));
                    }
                    Some(_) | None => at.next(),
                },
                Op::Glue(glue) => {
                    if let Some(joined) = &mut self.state.cursor.joined {
                        Arc::make_mut(joined).add_glue(glue);
                    }
                    at.next()
                }
                Op::Unglue => {
                    if let Some(joined) = &mut self.state.cursor.joined {
                        Arc::make_mut(joined).glue = None;
                    }
                    at.next()
                }
                Op::Break => at.next(),
                Op::Joint(joint) => {
                    self.add_joint(joint);
                    at.next()
                }
                Op::Quote { variable, text } => {
                    self.quote(variable, text)?;
                    at.next()
                }
                Op::Gather => {
                    self.state.cursor.status = Status::Options(EcoVec::with_capacity(4));
                    at.next()
                }
                Op::Offer { choice } => {
                    if let (Some(offer), Status::Options(offers)) =
                        (self.offer(at, choice)?, &mut self.state.cursor.status)
                    {
                        offers.push(offer);
                    }
                    at.next()
                }
                Op::Menu { after, defers } => {
                    match std::mem::replace(&mut self.state.cursor.status, Status::Ready) {
                        Status::Options(offers) if defers => match self.defer(at, offers)? {
                            Some(offers) => return self.wait(Status::Options(offers)),
                            None => at.next(),
                        },
                        Status::Options(offers) if offers.iter().any(|it| it.enabled) => {
                            return self.wait(Status::Options(offers));
                        }
                        _ => after,
                    }
                }
                Op::Link { choice, after } => {
                    let link = self.offer(at, choice)?;
                    self.state.cursor.frame.links.extend(link);
                    after
                }
                Op::Set { variable, value } => {
                    let value = self.value(value)?;
                    self.write(variable, value);
                    at.next()
                }
                Op::Input { prompt, has_default, .. } => {
                    let args = self.arguments(prompt)?;
                    let default =
                        if has_default { self.arguments(TextId(prompt.0 + 1))? } else { EcoVec::new() };
                    return self.wait(Status::Input(args, default));
                }
                Op::Unless { condition, to } => {
                    if self.value(condition)?.is_true() {
                        at.next()
                    } else {
                        to
                    }
                }
                Op::Jump { to } => to,
                Op::Once { after } if self.state.mark(at) > 0 => after,
                Op::Once { .. } => {
                    *self.state.store.marks.get_mut(at.index()) = 1;
                    at.next()
                }
                Op::Vary { order, count } => OpId(at.0 + 1 + self.vary(at, order, count)),
                Op::Goto { node } => self.go_to(node),
                Op::Call { node } => self.push_frame(node, false)?,
                Op::Include { node } => self.push_frame(node, true)?,
                Op::Enter { way, name, .. } => self.enter_named(way, name)?,
                Op::Divert { kind, node, counts } => self.divert(kind, node, counts)?,
                Op::DivertTo { kind, name, .. } => {
                    let name = self.value(name)?.into_words();
                    self.divert(kind, self.place_named(&name)?, true)?
                }
                Op::Visit { node } => {
                    self.enter(node);
                    at.next()
                }
                Op::Land { to } => to,
                Op::Stop(stop) => match self.stop(stop)? {
                    Some(at) => at,
                    None if matches!(self.state.cursor.status, Status::Ended)
                        && let Some(home) = self.go_home(at) =>
                    {
                        home
                    }
                    None => return self.wait(self.state.cursor.status.clone()),
                },
                Op::EndTunnel => self.pop_frame().ok_or(Fault::NoTunnel)?,
                Op::Items { give, code } => {
                    self.run(code)?;
                    self.change_items(give)?;
                    at.next()
                }
                Op::Command { command, args } => return self.command(command, args).map(Some),
                Op::Return if self.state.cursor.frame.offers_links() => return self.wait(Status::Links),
                Op::Return | Op::Leave => match self.pop_frame().or_else(|| self.go_home(at)) {
                    Some(at) => at,
                    None => return self.wait(Status::Ended),
                },
                Op::Rejoin => {
                    let own_op = self.state.cursor.frame.home.take().unwrap_or(at);
                    self.program.end_of(self.program.node_of(own_op))
                }
                Op::End => match self.go_home(at) {
                    Some(at) => at,
                    None => return self.wait(Status::Ended),
                },
            };
            if ONE && matches!(self.state.cursor.status, Status::Ready) {
                return Ok(None);
            }
        }
    }

    #[inline]
    fn wait(&mut self, status: Status) -> Result<Option<CommandId>, Fault> {
        // `StoryInit` shows no lines, so there they do not end a silence.
        if self.held.is_none() {
            self.work.end_silence();
        }
        self.state.cursor.status = status;
        Ok(None)
    }

    /// In a tour, begins its menu in place of the script that an op has ended.
    #[cold]
    fn go_home(&mut self, end: OpId) -> Option<OpId> {
        let home = self.program.home_after(end).filter(|_| self.held.is_none())?;
        let entry = self.enter(home);
        self.state.cursor = Cursor::at(entry);
        Some(entry)
    }

    /// The values of a line, with its name plate's last, unless it comes out empty.
    #[inline]
    pub(crate) fn line_values(&mut self, op: Op) -> Result<Option<EcoVec<Value>>, Fault> {
        let (Op::Narrate { text } | Op::Say { text, .. }) = op else { return Ok(None) };
        let mut args = self.arguments(text)?;
        if self.program.tables.details(text).may_be_empty && self.comes_out_empty(text, &args) {
            self.pass_empty_line(text, &args);
            return Ok(None);
        }
        if let Op::Say { speaker, .. } = op {
            let speaker = &self.program.tables.speakers[speaker.index()];
            if let Some(name) = speaker.variable {
                args.push(self.read(name));
            } else if speaker.is_computed {
                args.push(self.computed_plate(text, &args));
            }
        }
        Ok(Some(args))
    }

    /// The value of the variable that a computed speaker's name plate follows. It is unused if there is none.
    #[cold]
    fn computed_plate(&self, text: TextId, args: &[Value]) -> Value {
        let speaker =
            super::line::computed_id(self.program, text, args).and_then(|id| self.program.speaker_named(id));
        speaker.and_then(|speaker| speaker.variable).map(|name| self.read(name)).unwrap_or_default()
    }

    pub(crate) fn offer(&mut self, op: OpId, id: ChoiceId) -> Result<Option<Offer>, Fault> {
        let choice = self.program.choice(id);
        let is_spent = choice.once && self.state.mark(op) > 0;
        if is_spent && !choice.keeps_place {
            return Ok(None);
        }
        let enabled = !is_spent
            && choice.needs.map(|needs| self.value(needs)).transpose()?.is_none_or(|value| value.is_true());
        let mut kept = EcoVec::new();
        for &local in self.program.kept_by(id) {
            kept.push((local, self.read(local)));
        }
        Ok(Some(Offer { op, args: self.arguments(choice.label)?, enabled, kept }))
    }

    fn vary(&mut self, at: OpId, order: Order, count: u32) -> u32 {
        let seen = self.state.mark(at);
        let (index, mark) = match order {
            Order::Random => return self.pick(count),
            Order::Sequence => (seen.min(count - 1), seen.saturating_add(1).min(count)),
            Order::Cycle => (seen % count, (seen % count + 1) % count),
        };
        *self.state.store.marks.get_mut(at.index()) = mark;
        index
    }

    fn change_items(&mut self, give: bool) -> Result<(), Fault> {
        let count = self.pop().as_number().unwrap_or_default();
        let item = self.pop().into_words();
        if count < 0.0 || count.fract() != 0.0 {
            return Err(Fault::BadCount(count));
        }
        let held = self.state.store.count(&item);
        let now = if give { f64::from(held) + count } else { (f64::from(held) - count).max(0.0) };
        if now > u32::MAX.into() {
            return Err(Fault::NumberTooLarge);
        }
        self.state.store.set_count(&item, now as u32);
        Ok(())
    }

    fn command(&mut self, command: CommandId, args: Code) -> Result<CommandId, Fault> {
        self.run(args)?;
        std::mem::swap(&mut self.work.values, &mut self.work.stack);
        // A command that is waited for takes time, so a loop around it is a patrol or an animation, not a hang.
        if self.held.is_none() && self.program.signature(command).waits() {
            self.work.end_silence();
        }
        self.state.cursor.frame.at = self.state.cursor.frame.at.next();
        Ok(command)
    }

    #[inline]
    pub(super) fn enter(&mut self, node: NodeId) -> OpId {
        let visits = self.state.store.visits.get_mut(node.index());
        *visits = visits.saturating_add(1);
        self.program.entry(node)
    }

    #[inline]
    fn go_to(&mut self, node: NodeId) -> OpId {
        while self.state.cursor.frame.included && self.pop_frame().is_some() {}
        let left = &self.state.cursor.frame;
        let stays = self.program.node_range(node).contains(&left.own_op().index());
        let came_from = if stays { left.came_from } else { Some(left.own_op()) };
        self.state.cursor.frame = Frame { came_from, ..Frame::default() };
        self.enter(node)
    }

    pub(super) fn unwind_to(&mut self, node: NodeId) -> OpId {
        let program = self.program;
        let is_conversation =
            |frame: &Frame| program.node_kind(program.node_of(frame.at)) == NodeKind::Conversation;
        while self.state.cursor.callers.last().is_some_and(is_conversation) {
            self.pop_frame();
        }
        self.go_to(node)
    }

    #[inline(never)]
    fn enter_named(&mut self, way: Way, name: Code) -> Result<OpId, Fault> {
        let name = self.value(name)?.into_words();
        if name.is_empty() && way != Way::Goto {
            return Ok(self.state.cursor.frame.at.next());
        }
        let node = self.place_named(&name)?;
        match way {
            Way::Goto => Ok(self.go_to(node)),
            Way::Call | Way::Include => self.push_frame(node, way == Way::Include),
        }
    }

    fn place_named(&self, name: &str) -> Result<NodeId, Fault> {
        self.program.place_named(name).ok_or_else(|| Fault::UnknownNode(name.chars().take(100).collect()))
    }

    fn push_frame(&mut self, node: NodeId, included: bool) -> Result<OpId, Fault> {
        let cursor = &mut self.state.cursor;
        if cursor.callers.len() >= limits::CALL_DEPTH {
            return Err(Fault::TooManyCalls);
        }
        let callee = Frame { included, came_from: cursor.frame.came_from, ..Frame::default() };
        let caller = std::mem::replace(&mut cursor.frame, callee);
        let is_same_visit = included && self.program.tables.includes_share_visit;
        if is_same_visit {
            share_locals(self.program, &caller, &mut cursor.frame);
        }
        cursor.callers.push(Frame { at: caller.at.next(), ..caller });
        let is_counted = !is_same_visit && self.program.node_kind(node) != NodeKind::Hidden;
        Ok(if is_counted { self.enter(node) } else { self.program.entry(node) })
    }

    /// Goes back to the caller, if there is one, and returns where it goes on.
    pub(super) fn pop_frame(&mut self) -> Option<OpId> {
        let cursor = &mut self.state.cursor;
        let left = std::mem::replace(&mut cursor.frame, cursor.callers.pop()?);
        if left.included {
            share_locals(self.program, &left, &mut cursor.frame);
        }
        if left.included && !left.links.is_empty() {
            // A lent link's setter may read the locals of the node that it came from.
            if self.program.node_of(left.at) != self.program.node_of(cursor.frame.at) {
                for (id, value) in left.locals {
                    cursor.frame.set_local(id, value);
                }
            }
            self.work.silent_steps = self.work.silent_steps.saturating_add(left.links.len() as u32 / 8);
            cursor.frame.links.extend(left.links);
        }
        Some(cursor.frame.at)
    }

    /// Counts work on a whole value as many steps, so that a loop which does it is stopped as soon as any other.
    #[inline]
    pub(super) fn spend_on(&mut self, value: &Value) -> Result<(), Fault> {
        self.spend_steps(value.as_text().map_or(value.size() / 32, |text| text.len() / 256))
    }

    /// As [`spend_on`](Self::spend_on), if a change to the value has to copy all of it first.
    pub(super) fn spend_on_copy(&mut self, value: &Value) -> Result<(), Fault> {
        self.spend_steps(
            value.as_record().filter(|record| record.is_shared()).map_or(0, |record| record.len() / 16),
        )
    }

    #[inline]
    pub(super) fn spend_steps(&mut self, steps: usize) -> Result<(), Fault> {
        self.work.silent_steps = self.work.silent_steps.saturating_add(steps.try_into().unwrap_or(u32::MAX));
        if self.work.silent_steps > limits::SILENT_STEPS {
            return self.watch_for_loop(self.state.cursor.frame.at);
        }
        Ok(())
    }

    #[cold]
    fn watch_for_loop(&mut self, at: OpId) -> Result<(), Fault> {
        let node = self.program.node_of(at);
        let work = &mut *self.work;
        if work.looping.len() < 8 && !work.looping.contains(&node) {
            work.looping.push(node);
        }
        if work.silent_steps <= limits::SILENT_STEPS {
            return Ok(());
        }
        work.looping.sort_unstable();
        let nodes = work.looping.iter().map(|&node| self.program.node_name(node).into()).collect();
        work.end_silence();
        Err(Fault::EndlessLoop(nodes))
    }
}

/// Carries the locals that cross an include into it, or back out.
fn share_locals(program: &Program, from: &Frame, to: &mut Frame) {
    for (id, value) in &from.locals {
        if program.tables.variables[id.index()].is_shared {
            to.set_local(*id, value.clone());
        }
    }
}
