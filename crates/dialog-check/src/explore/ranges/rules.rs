//! What every chart of one story goes by.

use std::sync::Arc;

use dialog_core::{
    Program,
    program::{Code, NodeId, OpId},
};
use foldhash::HashMap;

use super::{
    evaluate::Evaluator,
    followed::{Followed, constants},
    moves::Point,
    possible::Possible,
    store::Store,
};
use crate::explore::{
    analysis::{Analysis, Slot, numbers},
    goals::{GoalId, GoalKind, Goals},
    term::Term,
};

pub(super) struct Rules<'a> {
    pub analysis: &'a Analysis<'a>,
    pub goals: &'a Goals,
    pub starts: &'a [NodeId],
    pub evaluator: Evaluator,
    /// The followed locals of each node.
    pub locals: HashMap<NodeId, Vec<Slot>>,
    /// See [`constants`].
    pub constants: Vec<Option<Possible>>,
    pub first_store: Store,
    /// The whole numbers at and beside each that the story has, rising.
    pub literals: Vec<f64>,
    /// By goal: whether it is proven never to come true.
    pub is_ruled_out: Vec<bool>,
    /// By op: its place in an order in which ops come before those that follow them, as far as loops allow.
    ranks: Vec<u32>,
}

impl<'a> Rules<'a> {
    pub(super) fn new(
        program: &Arc<Program>,
        analysis: &'a Analysis,
        goals: &'a Goals,
        starts: &'a [NodeId],
    ) -> Self {
        let mut literals = vec![0.0];
        for number in analysis.flow.ops.iter().flat_map(|&op| numbers(program, op)) {
            literals.extend([number.ceil() - 1.0, number.round(), number.floor() + 1.0]);
        }
        literals.sort_by(f64::total_cmp);
        literals.dedup();

        let graph = &analysis.flow.graph;
        let entries =
            starts.iter().chain(program.init_nodes()).map(|&node| program.entry(node).index() as u32);
        let mut ranks = vec![0; graph.len()];
        let mut rank = graph.len() as u32;
        graph.components(entries.chain(0..graph.len() as u32), |members| {
            for &member in members {
                ranks[member as usize] = rank;
                rank -= 1;
            }
        });

        let followed = Followed::new(analysis);
        Self {
            analysis,
            goals,
            starts,
            first_store: followed.first_store(analysis),
            evaluator: Evaluator::new(program, followed.is_followed),
            locals: followed.locals,
            constants: constants(analysis),
            literals,
            is_ruled_out: vec![false; goals.all.len()],
            ranks,
        }
    }

    pub(super) fn is_followed(&self, slot: Slot) -> bool {
        self.evaluator.is_followed[slot.index()]
    }

    /// A new game has no point, and comes first.
    pub(super) fn rank(&self, point: Option<Point>) -> u32 {
        point.map_or(0, |point| self.ranks[point.op.index()])
    }

    /// The cases in which a goal may come true.
    pub(super) fn cases(&self, goal: GoalId, store: &Store) -> Vec<Store> {
        if self.is_ruled_out[goal] {
            return Vec::new();
        }
        self.evaluator.assume(&self.goals.all[goal].condition, true, store)
    }

    /// The cases in which the option that an op offers can be picked, and those in which it cannot.
    pub(super) fn open_and_closed(&self, op: OpId, store: &Store) -> (Vec<Store>, Vec<Store>) {
        match self.goals.at(op).find(|&goal| self.goals.all[goal].kind == GoalKind::Shown) {
            Some(goal) => (
                self.cases(goal, store),
                self.evaluator.assume(&self.goals.all[goal].condition, false, store),
            ),
            None => (vec![store.clone()], Vec::new()),
        }
    }

    /// The nodes that an op may enter, and whether its computed `name` may be that of none.
    pub(super) fn targets(&self, op: OpId, name: Option<Code>, store: &Store) -> (Vec<NodeId>, bool) {
        let program = self.analysis.program;
        let mut nodes: Vec<_> = program.targets(op).collect();
        let Some(name) = name else { return (nodes, false) };
        let Some(names) = self.evaluator.value(&Term::of(self.analysis, name), store).listed() else {
            return (nodes, true);
        };
        let may_be_empty = names.iter().any(|name| name.to_string().is_empty());
        let written = names.iter().map(ToString::to_string).filter(|name| !name.is_empty());
        // Any other may be the name from before a rename.
        if let Some(named) = written.map(|name| program.node(&name)).collect::<Option<Vec<_>>>() {
            nodes.retain(|node| named.contains(node));
        }
        (nodes, may_be_empty)
    }
}
