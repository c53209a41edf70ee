//! A story's nodes and the ways between them, drawn as SVG, DOT or Mermaid.

mod edges;
mod layers;
mod layout;
mod model;
mod svg;
mod text;

use dialog_core::{Declarations, Story, story::NodeKind};
use foldhash::HashMap;

pub use self::model::Graph;
use self::model::{Edge, Mark, Node, legible};
use crate::flow::NodeFlow;

impl Graph {
    /// Maps a story.
    pub fn new(story: &Story) -> Self {
        Self::with_declarations(story, &Declarations::default())
    }

    /// As [`new`](Self::new). A computed name that the game can change may lead to any node.
    pub fn with_declarations(story: &Story, declarations: &Declarations) -> Self {
        let flow = NodeFlow::new(story, declarations);
        let mut nodes = Vec::new();
        // By a node's position in the story: its position in the graph.
        let mut positions = vec![None; story.nodes.len()];
        for (index, node) in story.nodes.iter().enumerate().filter(|(_, node)| node.is_written()) {
            positions[index] = Some(nodes.len());
            let marks = [
                flow.is_unreachable(index).then_some(Mark::Unreachable),
                (flow.start == Some(index)).then_some(Mark::Start),
                flow.is_ending(index).then_some(Mark::Ending),
                (node.kind == NodeKind::Init).then_some(Mark::Init),
                (node.kind == NodeKind::OnLoad).then_some(Mark::OnLoad),
            ];
            nodes.push(Node { name: legible(&node.name), marks: marks.into_iter().flatten().collect() });
        }

        let mut edges = Vec::new();
        let mut missing_nodes = HashMap::default();
        let mut edge_positions = HashMap::default();
        for (index, &position) in positions.iter().enumerate() {
            let Some(from) = position else { continue };
            for edges::Way { target, returns, caption } in edges::ways_out(index, &flow) {
                let to = match flow.find(target).map(|found| positions[found]) {
                    Some(Some(to)) => to,
                    Some(None) => continue,
                    None => *missing_nodes.entry(target).or_insert(nodes.len()),
                };
                if to == nodes.len() {
                    nodes.push(Node { name: legible(target), marks: vec![Mark::Missing] });
                }
                let position = *edge_positions.entry((from, to, returns)).or_insert(edges.len());
                if position == edges.len() {
                    edges.push(Edge { from, to, returns, captions: Vec::new() });
                }
                edges[position].captions.push(caption);
            }
        }
        for edge in &mut edges {
            edge.captions.dedup();
        }
        Self {
            title: story.title.as_ref().map(|title| legible(&title.text)).unwrap_or_default(),
            nodes,
            edges,
        }
    }
}
