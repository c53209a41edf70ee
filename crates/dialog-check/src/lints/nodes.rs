//! Warnings about whole nodes: no way in, no way out, and a start that is an accident.

use dialog_core::{
    Diagnostic, Diagnostics, Story,
    diagnostic::Suggester,
    story::{Node, NodeKind, StatementKind},
};

use crate::flow::{NodeFlow, has};

pub(super) fn check(story: &Story, flow: &NodeFlow<'_>, found: &mut Diagnostics) {
    found.extend(accidental_start(story));
    let suggester = Suggester::default();
    let marks_endings =
        story.nodes.iter().any(|node| node.kind == NodeKind::Passage && has(node, &StatementKind::End));
    for (index, node) in story.nodes.iter().enumerate() {
        if !flow.exits.destinations.is_empty() {
            unknown_names(index, flow, &suggester, found);
        }
        if flow.is_unreachable(index) {
            found.push(unreachable(node, flow.way_in(index)));
        } else if marks_endings && node.kind == NodeKind::Passage && flow.runs_out(index) {
            let message = format!("`{}` can run out, which ends the story without an `<<end>>`", node.name);
            let warning = Diagnostic::warning("runs-out", &node.source, node.span, message);
            found.push(warning.help("add a link or a `<<goto>>`, or `<<end>>` if this is an ending"));
        }
    }
}

/// Warns of each text that can be the name in a computed jump, and is no node's.
fn unknown_names(index: usize, flow: &NodeFlow<'_>, suggester: &Suggester, found: &mut Diagnostics) {
    let node = &flow.nodes[index];
    node.walk(|statement| {
        for name in flow.exits.destinations.unknown_names(index, statement) {
            let help = match suggester.nearest(name, flow.nodes.iter().map(|node| node.name.as_str())) {
                Some(near) => format!("did you mean `{near}`?"),
                None => "add that passage; if the text stands for no passage, use `\"\"`".into(),
            };
            let message = format!("this can lead to `{name}`, and there is no node of that name");
            found.push(
                Diagnostic::warning("unknown-destination", &node.source, statement.span, message).help(help),
            );
        }
    });
}

fn accidental_start(story: &Story) -> Option<Diagnostic> {
    let start = story.start_node()?;
    if story.start.is_some() || start.name == "Start" || start.kind != NodeKind::Passage {
        return None;
    }
    let message = format!("the story starts at `{}` only because it is the first passage", start.name);
    let help = "Twine reorders passages: call this one `Start`, or name it as `start` in StoryData";
    Some(Diagnostic::warning("implicit-start", &start.source, start.span, message).help(help))
}

fn unreachable(node: &Node, way_in: Option<&Node>) -> Diagnostic {
    let name = &node.name;
    let (message, help) = match way_in {
        Some(from) => (
            format!("only nodes that are never reached lead to `{name}`"),
            format!("`{}` leads here; give that a way in", from.name),
        ),
        None if let Some(widget) = node.as_widget() => {
            (format!("nothing uses the widget `{widget}`"), format!("call it with `{name}`, or remove it"))
        }
        None if node.storylet_conditions().next().is_some() => (
            format!("nothing picks the storylet `{name}`"),
            "tag it, and play the best with that tag: <<call `pick(\"tag\")`>>".into(),
        ),
        None if node.kind == NodeKind::Passage => (
            format!("nothing leads to `{name}`"),
            format!("link to it with `[[{name}]]`; if the game starts it by name, tag it `[entry]`"),
        ),
        None if node.kind == NodeKind::Knot => (
            format!("nothing leads to `{name}`"),
            format!("divert to it with `-> {name}`; if the game starts it by name, begin it with `# entry`"),
        ),
        None if node.kind == NodeKind::Widget => (
            format!("nothing calls `{name}`"),
            "call it or remove it; if the game calls it, begin it with `# entry`".into(),
        ),
        None => (format!("nothing leads to `{name}`"), "jump to it or call it, or remove it".into()),
    };
    Diagnostic::warning("unreachable-node", &node.source, node.span, message).help(help)
}
