//! Gives each variable the shape of what is stored in it.
//!
//! A store may read variables that have no shape yet, as `$b to $a + 1` does above `$a to "x"`, or whose shapes will
//! grow. So it is tried again whenever one of those changes.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::{
    Checker,
    shape::{Key, Shape},
    texts::{Candidate, Texts},
};
use crate::{
    compile::resolve::{Names, Store},
    program::NodeId,
    source::Span,
    story::{Expr, NodeKind, Operator, StatementKind, Typing},
    value::Type,
};

#[derive(Clone, Default)]
pub(in crate::compile) struct Inferred {
    /// `None` if only something with a fault sets it.
    pub shape: Option<Shape>,
    /// The store that gave it its type. A variable that the game declares has none.
    pub origin: Option<(NodeId, Span)>,
}

pub(in crate::compile) fn variable_types(names: &Names<'_>) -> Vec<Inferred> {
    // A plain value says more than a `+=`, and a node that runs before the story says the most.
    let mut stores: Vec<&Store<'_>> = names.stores.iter().collect();
    stores.sort_by_key(|store| {
        let adds =
            matches!(&store.statement.kind, StatementKind::Set(set) if set.operator == Some(Operator::Add));
        (adds, names.written(store.node).kind != NodeKind::Init)
    });
    let mut inference = Inference {
        names,
        variables: vec![Inferred::default(); names.variables.len()],
        first_stores: vec![None; names.variables.len()],
        readers: vec![Vec::new(); names.variables.len()],
        known_readers: HashSet::default(),
        is_settled: false,
        stores,
    };
    for (name, value) in &names.declarations.variables {
        if let Some(id) = names.global(name) {
            inference.variables[id.index()].shape = Some(Shape::like(value));
        }
    }

    inference.try_all();
    inference.shape_changed_collections();
    // Nothing more will be put in a list that is still empty, or passed to a widget that is never called.
    inference.is_settled = true;
    inference.shape_unset_variables();
    inference.try_all();
    inference.shape_counters();
    inference.variables
}

/// The texts that the name in a computed jump can be.
pub(in crate::compile) fn possible_texts(
    names: &Names<'_>,
    variables: &[Inferred],
    node: NodeId,
    name: &Expr,
) -> Vec<Candidate> {
    let shape = Checker::new(names, variables, node).value(name);
    // The runner takes any value as it prints.
    let Some(shape) = shape else { return Texts::ANY.candidates() };
    // A loose variable often holds 0 until it is given a place, and no number names one there.
    let is_loose = names.written(node).typing == Typing::Loose && !shape.is_unknown();
    if is_loose {
        shape.text.map_or(Vec::new(), |texts| texts.candidates())
    } else {
        shape.printed().candidates()
    }
}

/// A store is known by its position in `stores`.
struct Inference<'a> {
    names: &'a Names<'a>,
    stores: Vec<&'a Store<'a>>,
    variables: Vec<Inferred>,
    /// By variable: the store that gave it its type. Only that one can give it another.
    first_stores: Vec<Option<usize>>,
    /// By variable: the stores that read it.
    readers: Vec<Vec<usize>>,
    known_readers: HashSet<(usize, usize)>,
    is_settled: bool,
}

/// What one store says of its variable.
enum Verdict {
    /// The part that it stores to, and what it stores.
    Known(Vec<Key>, Shape),
    /// It depends on something that has no shape yet.
    Waiting,
    /// It has nothing to add, or has a fault, which is reported when its node is checked.
    Silent,
}

impl Inference<'_> {
    fn try_all(&mut self) {
        for store in 0..self.stores.len() {
            if let Verdict::Known(path, shape) = self.judge(store) {
                self.settle(store, &path, &shape);
            }
        }
    }

    /// A variable that is only ever changed in part begins as an empty list or record.
    fn shape_changed_collections(&mut self) {
        let mut is_set_whole = vec![false; self.variables.len()];
        for store in &self.stores {
            is_set_whole[store.id.index()] |=
                matches!(&store.statement.kind, StatementKind::Set(set) if set.path.is_empty());
        }
        for store in 0..self.stores.len() {
            let Store { id, statement, .. } = *self.stores[store];
            if is_set_whole[id.index()] || self.variables[id.index()].shape.is_some() {
                continue;
            }
            let is_list = matches!(&statement.kind, StatementKind::Evaluate { value }
                if value.changed_place().is_some_and(|(_, path)| path.is_empty()));
            let empty =
                if is_list { Shape::list_of(Shape::default()) } else { Shape::record_of(Default::default()) };
            self.settle(store, &[], &empty);
        }
    }

    fn shape_unset_variables(&mut self) {
        let mut is_set = vec![false; self.variables.len()];
        for store in &self.stores {
            is_set[store.id.index()] = true;
        }
        for (index, variable) in self.variables.iter_mut().enumerate() {
            if !is_set[index] && self.names.variables[index].is_flexible {
                variable.shape = Some(Shape::of(Type::Any));
            }
        }
    }

    /// What still waits adds to itself or to others like it, as counters do. In a widget, it is passed on unchanged.
    fn shape_counters(&mut self) {
        for is_flexible in [false, true] {
            for store in 0..self.stores.len() {
                let id = self.stores[store].id.index();
                if self.variables[id].shape.is_none()
                    && self.names.variables[id].is_flexible == is_flexible
                    && matches!(self.judge(store), Verdict::Waiting)
                {
                    self.settle(store, &[], &Shape::of(if is_flexible { Type::Any } else { Type::Number }));
                }
            }
        }
    }

    fn judge(&mut self, store: usize) -> Verdict {
        let Store { id, node, statement, .. } = *self.stores[store];
        if !self.can_widen(store) && self.variables[id.index()].shape.as_ref().is_some_and(is_whole) {
            return Verdict::Silent;
        }
        let mut checker = Checker::new(self.names, &self.variables, node);
        checker.is_settled = self.is_settled;
        let stored = checker.stored_by(statement);
        let Checker { read, has_met_fault, .. } = checker;
        for variable in read {
            if self.known_readers.insert((variable.index(), store)) {
                self.readers[variable.index()].push(store);
            }
        }
        match stored {
            Some((path, shape)) => Verdict::Known(path, shape),
            None if has_met_fault => Verdict::Silent,
            None => Verdict::Waiting,
        }
    }

    /// Whether a store may give its variable a further type. Any other store of another type is an error.
    fn can_widen(&self, store: usize) -> bool {
        let id = self.stores[store].id.index();
        self.names.variables[id].is_flexible || self.first_stores[id] == Some(store)
    }

    /// Adds what a store says to its variable, and then tries each store that this bears on.
    fn settle(&mut self, store: usize, path: &[Key], shape: &Shape) {
        let mut pending = VecDeque::from(self.add(store, path, shape));
        let mut is_pending: HashSet<_> = pending.iter().copied().collect();
        while let Some(store) = pending.pop_front() {
            is_pending.remove(&store);
            if let Verdict::Known(path, shape) = self.judge(store) {
                pending
                    .extend(self.add(store, &path, &shape).into_iter().filter(|&it| is_pending.insert(it)));
            }
        }
    }

    /// Returns the stores that read the variable, if its shape has grown.
    fn add(&mut self, store: usize, path: &[Key], stored: &Shape) -> Vec<usize> {
        let Store { id, node, variable: written, .. } = *self.stores[store];
        if self.variables[id.index()].shape.is_none() {
            self.variables[id.index()].origin = Some((node, written.span));
            self.first_stores[id.index()] = Some(store);
        }
        let can_widen = self.can_widen(store) || !path.is_empty();
        let shape = self.variables[id.index()].shape.get_or_insert_default();
        let has_grown =
            if can_widen { shape.absorb_at(path, stored) } else { shape.absorb(&stored.only(shape.kind())) };
        if has_grown { self.readers[id.index()].clone() } else { Vec::new() }
    }
}

/// Whether a shape already holds every value of its type.
fn is_whole(shape: &Shape) -> bool {
    match shape.kind() {
        Type::Bool | Type::Number => true,
        Type::Text => shape.printed().is_any(),
        Type::List | Type::Record | Type::Flags | Type::Any => shape.is_unknown(),
    }
}
