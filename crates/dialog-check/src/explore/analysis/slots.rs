//! Numbers everything that a story can remember, so that one analysis serves variables, items and counts alike.

use dialog_core::{
    Program, Runner, Value,
    program::{NodeId, OpId, VariableId},
};
use foldhash::HashMap;

/// The number of something that an expression reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot(pub u32);

impl Slot {
    pub(crate) const DRAW: Self = Self(0);
    pub(crate) const OUTSIDE: Self = Self(1);
    pub(crate) const INVENTORY: Self = Self(2);
    const FIRST_VARIABLE: u32 = 3;

    pub(crate) fn variable(id: VariableId) -> Self {
        Self(Self::FIRST_VARIABLE + id.index() as u32)
    }

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    /// Whether it holds a value from one op to the next.
    pub(crate) fn is_stored(self) -> bool {
        self >= Self::INVENTORY
    }
}

/// What a [`Slot`] stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum SlotKind<'p> {
    /// The outcome of a random draw.
    Draw,
    /// What the host answers or the player types.
    Outside,
    /// Every item at once, in a story that computes items' names.
    Inventory,
    Variable(VariableId),
    Item(&'p str),
    Visits(NodeId),
    Mark(OpId),
}

impl SlotKind<'_> {
    /// What it holds now, if it is stored.
    pub(crate) fn value_in(self, runner: &Runner) -> Option<Value> {
        let state = runner.state();
        Some(match self {
            Self::Draw | Self::Outside => return None,
            Self::Inventory => format!("{:?}", state.items().collect::<Vec<_>>()).into(),
            Self::Variable(id) => runner.value_of(id),
            Self::Item(name) => runner.item_count(name).into(),
            Self::Visits(node) => state.visits(node).into(),
            Self::Mark(op) => state.mark(op).into(),
        })
    }
}

pub(crate) struct SlotTable<'p> {
    kinds: Vec<SlotKind<'p>>,
    by_kind: HashMap<SlotKind<'p>, Slot>,
    /// Whether [`SlotKind::Inventory`] stands for each item.
    pools_items: bool,
}

impl<'p> SlotTable<'p> {
    pub(crate) fn new(program: &Program, pools_items: bool) -> Self {
        let variables = program.variables().map(|variable| SlotKind::Variable(variable.id));
        let kinds =
            [SlotKind::Draw, SlotKind::Outside, SlotKind::Inventory].into_iter().chain(variables).collect();
        Self { kinds, by_kind: HashMap::default(), pools_items }
    }

    pub(crate) fn len(&self) -> usize {
        self.kinds.len()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.len() as u32).map(Slot)
    }

    pub(crate) fn kind(&self, slot: Slot) -> SlotKind<'p> {
        self.kinds[slot.index()]
    }

    /// The slot that stands for something, unless no op uses it.
    pub(crate) fn find(&self, kind: SlotKind<'_>) -> Option<Slot> {
        match kind {
            SlotKind::Variable(id) => Some(Slot::variable(id)),
            SlotKind::Inventory => Some(Slot::INVENTORY),
            SlotKind::Item(_) if self.pools_items => Some(Slot::INVENTORY),
            SlotKind::Draw => Some(Slot::DRAW),
            SlotKind::Outside => Some(Slot::OUTSIDE),
            SlotKind::Item(_) | SlotKind::Visits(_) | SlotKind::Mark(_) => self.by_kind.get(&kind).copied(),
        }
    }

    pub(crate) fn add(&mut self, kind: SlotKind<'p>) -> Slot {
        if let Some(slot) = self.find(kind) {
            return slot;
        }
        let slot = Slot(self.len() as u32);
        self.kinds.push(kind);
        self.by_kind.insert(kind, slot);
        slot
    }
}
