//! Says how the saves of a released story would fit a later draft of it.

use dialog_core::{
    Diagnostics, Fit, Program,
    program::{NodeId, Op, OpId, Place},
    story::Way,
};

use super::line_ends::line_ends;
use crate::digraph::Digraph;

/// A place in the released story where a player may have saved.
#[derive(Clone, Debug, PartialEq)]
pub struct SavePoint {
    /// Where it is in the released story.
    pub place: Place,
    /// The line or prompt there, or else a word for what it is, such as `(menu)`.
    pub text: String,
    /// What becomes of a save made there.
    pub fate: Fate,
}

/// What becomes of a save in a later draft.
#[derive(Clone, Debug, PartialEq)]
pub enum Fate {
    /// Its line or menu is still there.
    Exact,
    /// Its line or menu was reworded or deleted, and play resumes at this place.
    Moved(Place),
    /// Nothing is left of its node, and the save cannot be loaded.
    Refused,
}

/// Every line, menu, prompt and wait of `released`, in order, with its fate in `patched`.
///
/// A line that an include joins is listed by its last fragment.
///
/// A save made inside a call also holds the place of the call, so a call is listed if that would be refused.
/// Nodes that nothing leads to are listed too, since a game may start any node by name.
pub fn save_points(released: &Program, patched: &Program) -> Vec<SavePoint> {
    let points = possible_saves(released);
    let fits = released.fit_into(patched, points.iter().map(|&(op, _)| op));
    let mut judged = Vec::new();
    for (&(op, text), fit) in points.iter().zip(fits) {
        let fate = match fit {
            Err(_) => Fate::Refused,
            Ok(_) if released.op(op).target().is_some() => continue,
            // A menu of links has no op of its own: it is gone when its links are.
            Ok((_, at)) if released.op(op) == Op::Return && !has_links(patched, patched.node_of(at)) => {
                Fate::Moved(patched.place(at))
            }
            Ok((Fit::Exact, _)) => Fate::Exact,
            Ok((Fit::Moved, at)) => Fate::Moved(patched.place(at)),
        };
        judged.push(SavePoint { place: released.place(op), text: text.into(), fate });
    }
    judged
}

/// Each op that a save can hold, with a word for it.
fn possible_saves(program: &Program) -> Vec<(OpId, &str)> {
    let can_end_line = line_ends(program);
    let silent = [program.init_nodes(), program.onload_nodes()].concat();
    let mut points = Vec::new();
    let mut includes = Vec::new();
    let mut nodes_with_saves = Vec::new();
    for node in program.nodes().filter(|node| !silent.contains(node)) {
        for op in program.node_ops(node) {
            if program.op(op).is_line() && !can_end_line[op.index()] {
                continue;
            }
            let Some(text) = describe(program, op) else { continue };
            points.push((op, text));
            if let Some(included) = program.op(op).target().filter(|_| program.op(op).is_call()) {
                includes.push((node.index() as u32, included.index() as u32));
            } else {
                nodes_with_saves.push(node.index() as u32);
            }
        }
    }
    // No save holds an include of what is only ever the middle of a line, or a call of what shows nothing.
    let has_saves = Digraph::reversed(program.nodes().len(), &includes).reach(nodes_with_saves);
    points.retain(|&(op, _)| {
        let called = program.op(op).target().filter(|_| program.op(op).is_call());
        called.is_none_or(|node| {
            has_saves[node.index()]
                || program.op(op).divert_kind().is_some() && program.node_kind(node).is_place()
        })
    });
    points
}

/// An error for each node whose saves would be refused.
pub fn refusals(points: &[SavePoint]) -> Diagnostics {
    let refused: Vec<_> = points.iter().filter(|it| it.fate == Fate::Refused).map(|it| &it.place).collect();
    let mut errors = Diagnostics::default();
    for place in refused.chunk_by(|a, b| a.node == b.node).filter_map(|places| places.first()) {
        let node = &place.node;
        let message = format!("a save made in `{node}` would be refused: nothing of it is left");
        let help = format!(
            "if it has a new name, add that to `nodes` under `[renamed]` in dialog.toml; \
             if not, keep a node named `{node}` with only a jump to where play goes on"
        );
        errors.push(place.error("save-refused", message).help(help));
    }
    errors
}

/// What a player who saves at an op is looking at, if play can rest there.
fn describe(program: &Program, op: OpId) -> Option<&str> {
    match program.op(op) {
        Op::Narrate { text } | Op::Say { text, .. } | Op::Input { prompt: text, .. } => {
            Some(program.key(text))
        }
        Op::Menu { .. } => Some("(menu)"),
        Op::Return => has_links(program, program.node_of(op)).then_some("(links)"),
        Op::Command { command, .. } => program.signature(command).waits().then_some("(wait)"),
        Op::Call { .. } | Op::Include { .. } | Op::Enter { way: Way::Call | Way::Include, .. } => {
            Some("(call)")
        }
        Op::Divert { kind, .. } | Op::DivertTo { kind, .. } => (kind.way() == Way::Call).then_some("(call)"),
        Op::Glue(_)
        | Op::Joint(_)
        | Op::Quote { .. }
        | Op::Visit { .. }
        | Op::Land { .. }
        | Op::Stop(_)
        | Op::EndTunnel
        | Op::Unglue
        | Op::Break
        | Op::Gather
        | Op::Offer { .. }
        | Op::Link { .. }
        | Op::Set { .. }
        | Op::Unless { .. }
        | Op::Jump { .. }
        | Op::Once { .. }
        | Op::Vary { .. }
        | Op::Goto { .. }
        | Op::Enter { way: Way::Goto, .. }
        | Op::Items { .. }
        | Op::Leave
        | Op::Rejoin
        | Op::End => None,
    }
}

/// Whether a node has links of its own, or includes one that has.
fn has_links(program: &Program, node: NodeId) -> bool {
    let has_own = |node| program.node_ops(node).any(|op| matches!(program.op(op), Op::Link { .. }));
    let lends = |op| program.op(op).way() == Some(Way::Include) && program.targets(op).any(has_own);
    has_own(node) || program.node_ops(node).any(lends)
}
