//! Everything that changes as a story plays, as plain values that are cheap to copy.

use std::{collections::BTreeMap, sync::Arc};

use ecow::{EcoString, EcoVec};
use serde::{Deserialize, Serialize};

use super::{
    fragment::{Fragment, Joined},
    threads::{Stack, Threads},
};
use crate::{
    names::composed,
    program::{NodeId, OpId, Program, ProgramId, VariableId},
    sparse_vec::SparseVec,
    story::Glue,
    text::Seam,
    value::Value,
};

/// A moment of play, from [`Runner::snapshot`](crate::Runner::snapshot). A copy costs the same in a story of
/// any size. It is only good for the program that it came from; a [`Save`](crate::Save) outlives edits.
#[derive(Clone, Debug, Default)]
pub struct State {
    pub(crate) store: Shared<Store>,
    pub(crate) program: ProgramId,
    pub(crate) script: ScriptId,
    pub(crate) cursor: Cursor,
    /// The scripts that are running beside the current one.
    pub(crate) others: Option<Arc<BTreeMap<ScriptId, Cursor>>>,
}

/// One of the scripts that a [`Runner`](crate::Runner) plays side by side. The game picks the numbers, and the
/// story itself is the default, 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ScriptId(pub u64);

/// A value that copies share until one of them changes it. Most lines change nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Shared<T>(Arc<T>);

impl<T> std::ops::Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Clone> std::ops::DerefMut for Shared<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        Arc::make_mut(&mut self.0)
    }
}

/// What all scripts share.
#[derive(Clone, Debug, Default)]
pub(crate) struct Store {
    /// `None` is the blank value of the variable's type.
    pub variables: SparseVec<Option<Value>>,
    pub items: Option<Arc<BTreeMap<EcoString, u32>>>,
    /// By node.
    pub visits: SparseVec<u32>,
    /// By op: whether a once was used, or how far a `vary` has come.
    pub marks: SparseVec<u32>,
    pub random: u64,
}

/// Where one script is.
#[derive(Clone, Debug, Default)]
pub(crate) struct Cursor {
    pub frame: Frame,
    /// The nodes that wait for a return, outermost first.
    pub callers: EcoVec<Frame>,
    pub status: Status,
    /// The line that glue is joining. Once its last fragment is on screen, this is all of it.
    pub joined: Option<Arc<Joined>>,
    pub threads: Option<Arc<Threads>>,
    /// Whether the next step gives the waiting line again, as it does after a load.
    pub repeats: bool,
}

/// One node that a script is inside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frame {
    pub(crate) at: OpId,
    /// Whether it was entered by an include.
    pub(crate) included: bool,
    /// An op of its own node, while it runs the body of a link that another node has lent it.
    pub(crate) home: Option<OpId>,
    /// An op of the passage that was on screen before the one that is now.
    pub(crate) came_from: Option<OpId>,
    pub(crate) links: EcoVec<Offer>,
    /// Sorted by id.
    pub(crate) locals: EcoVec<(VariableId, Value)>,
}

/// What the op in hand is waiting for.
#[derive(Clone, Debug, Default)]
pub(crate) enum Status {
    /// Nothing: it has yet to run.
    Ready,
    /// The line is on screen, with these values.
    Line(EcoVec<Value>),
    /// It has yet to run, and the fragments that it did not join are on screen.
    Unfinished,
    Options(EcoVec<Offer>),
    /// A pick among the frame's links.
    Links,
    /// The values of the prompt and of the default.
    Input(EcoVec<Value>, EcoVec<Value>),
    #[default]
    Ended,
}

/// An option or link on offer.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Offer {
    /// The op that offered it.
    pub op: OpId,
    pub args: EcoVec<Value>,
    pub enabled: bool,
    /// The locals that it [keeps](Program::kept_by), with their values.
    pub kept: EcoVec<(VariableId, Value)>,
}

/// A difference between two [`State`]s.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change<'a> {
    /// A variable has another value.
    Variable(VariableId),
    /// The player holds another number of this item.
    Item(&'a str),
    /// A node has been entered.
    Visits(NodeId),
    /// A once or a `vary` has been used.
    Mark(OpId),
}

impl State {
    /// The nodes that the current script is inside, innermost first. A script that has ended is in none.
    pub fn frames(&self) -> impl Iterator<Item = &Frame> {
        let is_running = !matches!(self.cursor.status, Status::Ended);
        std::iter::once(&self.cursor.frame)
            .chain(self.cursor.callers.iter().rev())
            .filter(move |_| is_running)
    }

    /// The other call stacks that the current script can go on from: those that began threads, and those whose
    /// options are waiting.
    pub fn set_aside(&self) -> impl Iterator<Item = &Stack> {
        self.cursor.suspended().iter().chain(self.cursor.deferred())
    }

    /// Goes to the body of the option or link that an op offers.
    pub(super) fn enter_option(&mut self, program: &Program, op: OpId, kept: &[(VariableId, Value)]) {
        let Some(choice) = program.op(op).operands().choice.map(|id| program.choice(id)) else { return };
        self.cursor.frame.recall(kept);
        self.cursor.frame.at = choice.body;
        if choice.once {
            *self.store.marks.get_mut(op.index()) = 1;
        }
    }

    /// The passage on screen: the innermost node that is neither included nor a widget.
    pub(crate) fn on_screen(&self, program: &Program) -> Option<NodeId> {
        let mut nodes =
            self.frames().filter(|frame| !frame.included).map(|frame| program.node_of(frame.own_op()));
        nodes.find(|&node| program.node_kind(node).is_place())
    }

    /// How often a node has been entered.
    pub fn visits(&self, node: NodeId) -> u32 {
        self.store.visits.get(node.index()).copied().unwrap_or(0)
    }

    /// The mark of a once-option, a `once` or a `vary`: 0 until it is used.
    pub fn mark(&self, op: OpId) -> u32 {
        self.store.marks.get(op.index()).copied().unwrap_or(0)
    }

    /// Whether the current script holds the start of a line, which glue is joining to more.
    pub fn is_inside_line(&self) -> bool {
        self.cursor.joined.is_some() && matches!(self.cursor.status, Status::Ready)
    }

    /// The ops of the fragments of that line so far.
    pub fn held_ops(&self) -> impl DoubleEndedIterator<Item = OpId> {
        let held = if self.is_inside_line() { self.cursor.held() } else { &[] };
        held.iter().filter_map(|(fragment, _)| fragment.op())
    }

    /// The glue that has been met since the last of them.
    pub fn held_glue(&self) -> Option<Glue> {
        self.cursor.joined.as_ref()?.glue
    }

    /// The joints that have been met since then.
    pub fn held_seam(&self) -> Seam {
        self.cursor.joined.as_ref().map(|joined| joined.seam).unwrap_or_default()
    }

    /// Each item that the player holds, by name, with its count.
    pub fn items(&self) -> impl Iterator<Item = (&str, u32)> {
        self.store.items.iter().flat_map(|items| items.iter()).map(|(name, &count)| (name.as_str(), count))
    }

    /// A copy of only what all scripts share, which is all that [`changes_since`](Self::changes_since) compares.
    #[must_use]
    pub fn without_scripts(&self) -> Self {
        Self { store: self.store.clone(), program: self.program, ..Self::default() }
    }

    /// Calls `visit` on each way in which this state differs from an earlier one, scripts' positions and
    /// persistent variables apart. The cost follows what has changed, not the size of the story.
    pub fn changes_since<'a>(&'a self, earlier: &'a Self, mut visit: impl FnMut(Change<'a>)) {
        let now = &self.store;
        let then = &earlier.store;
        now.variables
            .changes_since(&then.variables, |index, _| visit(Change::Variable(VariableId::at(index))));
        now.visits.changes_since(&then.visits, |index, _| visit(Change::Visits(NodeId::at(index))));
        now.marks.changes_since(&then.marks, |index, _| visit(Change::Mark(OpId::at(index))));
        if now.items.as_ref().map(Arc::as_ptr) != then.items.as_ref().map(Arc::as_ptr) {
            let changed = self.items().filter(|&(name, count)| then.count(name) != count);
            let gone = earlier.items().filter(|(name, _)| now.count(name) == 0);
            for (name, _) in changed.chain(gone) {
                visit(Change::Item(name));
            }
        }
    }
}

impl Cursor {
    /// A script that is about to run an op.
    pub(crate) fn at(at: OpId) -> Self {
        Self { frame: Frame { at, ..Frame::default() }, status: Status::Ready, ..Self::default() }
    }

    /// Goes past the line or input in hand.
    #[inline]
    pub(crate) fn pass(&mut self) {
        self.frame.at = self.frame.at.next();
        self.status = Status::Ready;
    }

    /// The fragments of a joined line that come before the op in hand.
    pub(crate) fn held(&self) -> &[(Fragment, bool)] {
        let all = self.joined.as_ref().map_or(&[][..], |joined| &joined.fragments);
        let own = usize::from(matches!(self.status, Status::Line(_)));
        &all[..all.len().saturating_sub(own)]
    }

    /// Goes past the line on screen, and says whether there was one.
    #[inline]
    pub(crate) fn leave_line(&mut self) -> bool {
        if let Some(joined) = self.joined.as_mut().filter(|joined| joined.row + 1 < joined.rows) {
            Arc::make_mut(joined).row += 1;
            return true;
        }
        match self.status {
            Status::Line(_) => self.pass(),
            Status::Unfinished => self.status = Status::Ready,
            Status::Ready | Status::Options(_) | Status::Links | Status::Input(..) | Status::Ended => {
                return false;
            }
        }
        self.joined = None;
        true
    }
}

impl Frame {
    /// The op in hand or, in a node that has called another, the op that the call returns to.
    pub fn at(&self) -> OpId {
        self.at
    }

    /// Whether it was entered by an include.
    pub fn is_included(&self) -> bool {
        self.included
    }

    /// The ops of the links gathered so far, each with whether it can be picked.
    pub fn links(&self) -> impl Iterator<Item = (OpId, bool)> {
        self.links.iter().map(|link| (link.op, link.enabled))
    }

    /// The values that each of those links keeps.
    pub fn kept_values(&self) -> impl Iterator<Item = &[(VariableId, Value)]> {
        self.links.iter().map(|link| &link.kept[..])
    }

    /// An op of its own node. That is the op in hand, unless a link that an include has lent it is running.
    #[inline]
    pub fn own_op(&self) -> OpId {
        self.home.unwrap_or(self.at)
    }

    /// An op of the passage that `previous()` names.
    pub fn came_from(&self) -> Option<OpId> {
        self.came_from
    }

    /// The locals that have been set.
    pub fn locals(&self) -> &[(VariableId, Value)] {
        &self.locals
    }

    /// Whether the end of its node is a menu of links.
    pub(crate) fn offers_links(&self) -> bool {
        !self.included && self.links.iter().any(|link| link.enabled)
    }

    pub(crate) fn local(&self, id: VariableId) -> Option<&Value> {
        self.locals.binary_search_by_key(&id, |(id, _)| *id).ok().map(|index| &self.locals[index].1)
    }

    /// Gives the locals that an option has kept their values again.
    pub(crate) fn recall(&mut self, kept: &[(VariableId, Value)]) {
        for (id, value) in kept {
            self.set_local(*id, value.clone());
        }
    }

    pub(crate) fn set_local(&mut self, id: VariableId, value: Value) {
        match self.locals.binary_search_by_key(&id, |(id, _)| *id) {
            Ok(index) => self.locals.make_mut()[index].1 = value,
            Err(index) => self.locals.insert(index, (id, value)),
        }
    }
}

impl Store {
    pub(crate) fn count(&self, item: &str) -> u32 {
        self.items.as_ref().and_then(|items| items.get(&*composed(item))).copied().unwrap_or(0)
    }

    pub(crate) fn set_count(&mut self, item: &str, count: u32) {
        let items = Arc::make_mut(self.items.get_or_insert_default());
        let item = composed(item);
        if count == 0 {
            items.remove(&*item)
        } else {
            items.insert(item.into(), count)
        };
    }

    /// A whole number from `low` to `high`. Saves hold the generator's state, so this is SplitMix64 for good.
    pub(crate) fn roll(&mut self, low: i64, high: i64) -> i64 {
        self.random = self.random.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.random;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        let outcomes = u128::from(high.abs_diff(low)) + 1;
        low.wrapping_add(((u128::from(bits ^ (bits >> 31)) * outcomes) >> 64) as i64)
    }
}
