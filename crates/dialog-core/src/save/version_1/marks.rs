//! Carries used once-options, `once` blocks and `vary` counts over edits: by content first, then by place.

use ecow::EcoString;
use serde::{Deserialize, Serialize};

use crate::{
    names::NameKind,
    program::{NodeId, Op, OpId, Program, fingerprint::same_kind},
    save::{Save, align, nodes::NodeFinder},
    sparse_vec::SparseVec,
};

/// A node that has marks: its name and hash, and everything in it that could have one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::save) struct NodeMarks(EcoString, u64, Vec<Site>);

/// The fingerprints of an op and of what it leads to, and its mark.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
struct Site(u32, u32, u32);

pub(super) fn restore(save: &Save, finder: &NodeFinder<'_>) -> SparseVec<u32> {
    let program = finder.program;
    let mut marks = SparseVec::default();
    for NodeMarks(name, hash, old) in &save.marks {
        let name = save.name_in(program, NameKind::Node, name);
        let node = finder.find(name, *hash, old.iter().map(|site| site.0));
        let new: Vec<_> = node.into_iter().flat_map(|node| sites(program, node)).collect();
        let pairs = if node.is_some_and(|node| program.node_hash(node) == *hash) && new.len() == old.len() {
            new.into_iter().map(Some).collect()
        } else {
            pair(program, node, old, &new)
        };
        for (&Site(.., mark), op) in old.iter().zip(pairs) {
            if let Some(op) = op
                && mark > 0
            {
                *marks.get_mut(op.index()) = mark;
            }
        }
    }
    marks
}

/// The op that each old site has become.
fn pair(program: &Program, node: Option<NodeId>, old: &[Site], new: &[OpId]) -> Vec<Option<OpId>> {
    let mut pairs = vec![None; old.len()];
    let now: Vec<_> = new.iter().map(|&op| Site(program.fingerprint(op), sequel(program, op), 0)).collect();
    let keys = [
        |it: &Site| Some((it.0, it.1)),
        |it: &Site| Some((it.0, 0)),
        |it: &Site| (it.1 != 0).then_some((0, it.1)),
    ];
    for key in keys {
        align::pair_by_key(&mut pairs, old.iter().map(key), now.iter().map(key));
    }
    // One that has left the node keeps its mark if its words and what follows them went together.
    let moved_out = |site: &Site| {
        let mut found = program.ops_like(site.0).take(32).filter(|&op| sequel(program, op) == site.1);
        found.next().filter(|&op| site.1 != 0 && found.next().is_none() && Some(program.node_of(op)) != node)
    };
    let moved: Vec<_> =
        old.iter().zip(&pairs).map(|(site, pair)| moved_out(site).filter(|_| pair.is_none())).collect();
    align::pair_by_place(&mut pairs, new.len(), |then, at| {
        moved[then].is_none() && same_kind(old[then].0, now[at].0)
    });
    pairs.into_iter().zip(moved).map(|(pair, moved)| pair.map(|position| new[position]).or(moved)).collect()
}

fn sites(program: &Program, node: NodeId) -> impl Iterator<Item = OpId> {
    program.node_ops(node).filter(|&op| match program.op(op) {
        Op::Offer { .. } | Op::Once { .. } | Op::Vary { .. } => true,
        Op::Link { choice, .. } => program.choice(choice).once,
        _ => false,
    })
}

/// The fingerprint of the first thing that an option does, or 0. It names an option whose label was reworded.
/// The options of a node built in Rust go by position alone.
fn sequel(program: &Program, op: OpId) -> u32 {
    match program.op(op) {
        Op::Offer { choice }
            if program.text_of(op).is_some_and(|label| is_named_by_label(program, op, label)) =>
        {
            program.fingerprint(program.choice(choice).body)
        }
        _ => 0,
    }
}

fn is_named_by_label(program: &Program, op: OpId, label: crate::program::TextId) -> bool {
    program.fingerprint(op) == crate::program::fingerprint::Kind::Offer.fingerprint(program.key(label))
}
