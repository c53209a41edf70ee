//! Emits the ops of diverts and labels.

use super::{Emitter, fingerprints};
use crate::{
    program::{NodeId, Op, OpId, fingerprint::Kind},
    source::Span,
    story::{Destination, Divert, Label, Statement, Way},
};

impl Emitter<'_> {
    pub(super) fn divert(&mut self, divert: &Divert, statement: &Statement) -> (Op, u32) {
        let kind = divert.kind;
        let of_fingerprint = if kind.way() == Way::Goto { Kind::Goto } else { Kind::Call };
        match &divert.to {
            Destination::Named(target) => {
                let op = Op::Divert { kind, node: self.target(target), counts: divert.counts };
                (op, of_fingerprint.fingerprint(&target.node))
            }
            Destination::Computed(name) => {
                let op = Op::DivertTo {
                    kind,
                    name: self.codes.operands_of(statement),
                    among: self.node_set(statement),
                };
                (op, fingerprints::of_expr(&mut self.hasher, name, of_fingerprint))
            }
        }
    }

    pub(super) fn label(&mut self, label: &Label, span: Span) {
        let node = self.names.node(&label.name).unwrap_or_default();
        // Its node's name is left out, since that may change.
        let own_name = label.name.rsplit('.').next().unwrap_or_default();
        let visit = self.op(Op::Visit { node }, Kind::Label.fingerprint(own_name), span);
        self.labels.insert(node, visit);
        self.nodes_with_labels.insert(self.node);
    }

    /// The op of a label's node. Entering that has counted the visit, so it lands after the label.
    pub(super) fn landing(&mut self, label: NodeId, span: Span) {
        let to = self.labels.get(&label).map_or(OpId::default(), |visit| visit.next());
        // The words after it are what a save knows it by, if it is renamed.
        let after = self.tables.fingerprints.iter().skip(to.index()).take_while(|&&it| !Kind::Return.has(it));
        let words = after.copied().find(|&it| crate::program::fingerprint::is_distinctive(it));
        self.op(Op::Land { to }, Kind::Label.with_hash(words.unwrap_or(0)), span);
    }
}
