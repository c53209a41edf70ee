//! The op of the patched story that each op of the released one has become.

use dialog_core::{
    Fit, Program,
    program::{Op, OpId},
};
use foldhash::HashSet;

pub(super) struct Counterparts {
    /// By released op.
    ops: Vec<Option<OpId>>,
    /// The patched menus that stand for released ones.
    old_menus: HashSet<OpId>,
}

impl Counterparts {
    pub(super) fn new(released: &Program, patched: &Program) -> Self {
        let all = || released.op_ids();
        let fits: Vec<_> = released.fit_into(patched, all()).collect();
        let mut is_taken = vec![false; patched.ops().len()];
        for fit in &fits {
            if let Ok((Fit::Exact, op)) = fit {
                is_taken[op.index()] = true;
            }
        }
        let mut counterparts = Self { ops: Vec::new(), old_menus: HashSet::default() };
        for (old, fit) in all().zip(fits) {
            // A deleted op lands on whatever follows it, which is of another kind or stands for another op.
            let new = match fit {
                Ok((Fit::Exact, new)) => Some(new),
                Ok((Fit::Moved, new)) if !is_taken[new.index()] => Some(new),
                Ok((Fit::Moved, _)) | Err(_) => None,
            };
            let new = new.filter(|&new| is_same_kind(released.op(old), patched.op(new)));
            if matches!(released.op(old), Op::Menu { .. } | Op::Return) {
                counterparts.old_menus.extend(new);
            }
            counterparts.ops.push(new);
        }
        counterparts
    }

    pub(super) fn of(&self, released: OpId) -> Option<OpId> {
        self.ops[released.index()]
    }

    /// Whether the released story had the menu at a patched op.
    pub(super) fn is_old_menu(&self, patched: OpId) -> bool {
        self.old_menus.contains(&patched)
    }
}

fn is_same_kind(old: Op, new: Op) -> bool {
    std::mem::discriminant(&old) == std::mem::discriminant(&new) || (old.is_line() && new.is_line())
}
