//! Says what can be written at an editor's cursor.

use dialog_core::{
    Source, Span, Story,
    story::{Completion, Node, NodeKind, Wanted},
};

use crate::{lower::BUILT_IN_FUNCTIONS, parse::is_name_letter};

pub(crate) fn complete<'a>(line: &'a str, script: &Source, story: &Story) -> Option<Completion<'a>> {
    let before = line.trim_end_matches(|letter| is_name_letter(letter) || letter == '.');
    let typed = &line[before.len()..];
    let cursor = Span::of(line, script.text()).end;
    let own_nodes = story.nodes.iter().filter(|node| node.source == *script && is_written(node));
    let here = own_nodes.filter(|node| node.span.start <= cursor).max_by_key(|node| node.span.start);

    let mut names = places(story, here);
    if before.trim_end().ends_with("->") || before.trim_end().ends_with("<-") {
        names.extend(["END", "DONE"].map(String::from));
    } else if is_in_logic(before) {
        names.extend(values(story, here));
    } else {
        return None;
    }
    Some(Completion::new(typed, Wanted::Place(names)))
}

fn is_written(node: &Node) -> bool {
    matches!(node.kind, NodeKind::Knot | NodeKind::Widget | NodeKind::Script)
}

fn is_in_logic(before: &str) -> bool {
    let in_braces = before.rsplit_once('{').is_some_and(|(_, inside)| !inside.contains(['}', ':', '|']));
    in_braces || before.trim_start().starts_with('~')
}

/// Each knot, stitch and label by its whole name, and those of the knot at the cursor by their short ones too.
fn places(story: &Story, here: Option<&Node>) -> Vec<String> {
    let mut whole_names = Vec::new();
    for node in &story.nodes {
        whole_names.extend((node.kind == NodeKind::Knot).then_some(node.name.as_str()));
        whole_names.extend(node.labels().into_iter().map(|(label, _)| label.name.as_str()));
    }
    whole_names.retain(|name| !name.contains('#'));
    let knot = here.and_then(|node| node.name.split('.').next());
    let in_knot =
        whole_names.iter().filter(|name| name.split_once('.').is_some_and(|(own, _)| Some(own) == knot));
    let short_names: Vec<_> = in_knot.filter_map(|name| name.rsplit('.').next()).collect();
    whole_names.into_iter().chain(short_names).map(String::from).collect()
}

/// The variables, list items and functions that can be named in a node.
fn values(story: &Story, here: Option<&Node>) -> Vec<String> {
    let mut names: Vec<&str> = BUILT_IN_FUNCTIONS.iter().map(|&(name, ..)| name).collect();
    names.extend(story.functions.iter().map(|function| function.name.as_str()));
    names.extend(story.flag_lists.iter().flat_map(|list| &list.flags).map(|(name, _)| name.as_str()));
    for node in &story.nodes {
        let is_here = here.is_some_and(|here| here.name == node.name);
        names.extend((node.kind == NodeKind::Widget).then_some(node.name.as_str()));
        names.extend(node.parameters.variables().iter().filter(|_| is_here).map(|it| it.name.as_str()));
        if is_here || node.kind == NodeKind::Init {
            node.walk(|statement| {
                names.extend(
                    statement.changed_variables().filter(|it| !it.is_hidden()).map(|it| it.name.as_str()),
                );
            });
        }
    }
    names.into_iter().map(String::from).collect()
}
