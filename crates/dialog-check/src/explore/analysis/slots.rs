//! Numbers everything that a story can remember, so that one analysis serves variables, items and counts alike.

use dialog_core::{
    Program,
    program::{NodeId, OpId, VariableId},
};
use foldhash::HashMap;

/// The number of a [`Cell`].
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

/// Something that an expression reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cell<'p> {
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

pub(crate) struct Slots<'p> {
    cells: Vec<Cell<'p>>,
    by_cell: HashMap<Cell<'p>, Slot>,
    /// Whether [`Cell::Inventory`] stands for each item.
    pub pools_items: bool,
}

impl<'p> Slots<'p> {
    pub(crate) fn new(program: &Program, pools_items: bool) -> Self {
        let variables = program.variables().map(|variable| Cell::Variable(variable.id));
        let cells = [Cell::Draw, Cell::Outside, Cell::Inventory].into_iter().chain(variables).collect();
        Self { cells, by_cell: HashMap::default(), pools_items }
    }

    pub(crate) fn len(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.len() as u32).map(Slot)
    }

    pub(crate) fn cell(&self, slot: Slot) -> Cell<'p> {
        self.cells[slot.index()]
    }

    /// The slot of a cell, unless no op uses it.
    pub(crate) fn find(&self, cell: Cell<'_>) -> Option<Slot> {
        match cell {
            Cell::Variable(id) => Some(Slot::variable(id)),
            Cell::Inventory => Some(Slot::INVENTORY),
            Cell::Item(_) if self.pools_items => Some(Slot::INVENTORY),
            _ => self.by_cell.get(&cell).copied(),
        }
    }

    pub(crate) fn add(&mut self, cell: Cell<'p>) -> Slot {
        self.find(cell).unwrap_or_else(|| {
            let slot = Slot(self.len() as u32);
            self.cells.push(cell);
            self.by_cell.insert(cell, slot);
            slot
        })
    }
}
