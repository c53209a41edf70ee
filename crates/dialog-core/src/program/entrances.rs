//! How each node can be entered.

use super::{NodeId, Op, OpId, Program};

#[derive(Clone, Copy, Default)]
pub(crate) struct Entrances {
    /// Whether a goto or a link leads to it, or the story starts in it.
    pub is_jumped_to: bool,
    calls: u32,
    last_call: OpId,
}

impl Entrances {
    /// The call or include that is the only way in.
    pub(crate) fn only_call(self) -> Option<OpId> {
        (self.calls == 1 && !self.is_jumped_to).then_some(self.last_call)
    }
}

impl Program {
    pub(crate) fn entrances(&self, node: NodeId) -> Entrances {
        let all = self.entrances.get_or_init(|| {
            let mut all = vec![Entrances::default(); self.nodes().len()];
            self.start().into_iter().for_each(|start| all[start.index()].is_jumped_to = true);
            for (at, op) in self.ops().iter().enumerate() {
                match *op {
                    Op::Goto { node } => all[node.index()].is_jumped_to = true,
                    Op::Call { node } | Op::Include { node } => {
                        let entrances = &mut all[node.index()];
                        (entrances.calls, entrances.last_call) = (entrances.calls + 1, OpId::at(at));
                    }
                    _ => {}
                }
            }
            all
        });
        all[node.index()]
    }
}
