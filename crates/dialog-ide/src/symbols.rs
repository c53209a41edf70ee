//! Every place where a story names a node, a widget or a variable.

use std::collections::{HashMap, HashSet};

use dialog_core::{
    Format, Project, ScriptLanguage, Source, Span,
    compile::SharedLocals,
    story::{ExprKind, Meaning, Node, NodeKind, Statement, StatementKind, VISITED, Variable, WrittenName},
};
use toml::de::{DeTable, DeValue};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Symbol<'a> {
    Node(&'a str),
    Widget(&'a str),
    /// A variable, with the position of the node that it belongs to if it is local.
    Variable(&'a str, Option<usize>),
}

impl<'a> Symbol<'a> {
    pub(crate) fn name(self) -> &'a str {
        match self {
            Self::Node(name) | Self::Widget(name) | Self::Variable(name, _) => name,
        }
    }

    pub(crate) fn with_name(self, name: &str) -> Symbol<'_> {
        match self {
            Self::Node(_) => Symbol::Node(name),
            Self::Widget(_) => Symbol::Widget(name),
            Self::Variable(_, owner) => Symbol::Variable(name, owner),
        }
    }
}

/// What a mention does for its symbol. The later, the better it serves as the definition.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Use,
    Store,
    Definition,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mention<'a> {
    pub symbol: Symbol<'a>,
    pub source: &'a Source,
    pub span: Span,
    pub role: Role,
}

/// The mentions that `keep` accepts, each once, by file and place.
pub(crate) fn mentions<'a>(project: &'a Project, keep: impl Fn(&Mention<'a>) -> bool) -> Vec<Mention<'a>> {
    let story = &project.story.value;
    let mut found = Vec::new();
    let mut add = |symbol, source, span, role| {
        let mention = Mention { symbol, source, span, role };
        if keep(&mention) {
            found.push(mention);
        }
    };
    let mut self_describing = Vec::new();
    for &language in project.loader.languages() {
        if let Some(own) = told_by(language, project) {
            self_describing.push(language);
            own.into_iter().for_each(|it| add(it.symbol, it.source, it.span, it.role));
        }
    }
    let shared = story.shared_locals();
    let widgets: HashSet<_> = story.nodes.iter().filter_map(Node::as_widget).collect();
    for (index, node) in story.nodes.iter().enumerate() {
        if self_describing.contains(&node.language) {
            continue;
        }
        add(
            node.as_widget().map_or(Symbol::Node(&node.name), Symbol::Widget),
            &node.source,
            node.span,
            Role::Definition,
        );
        for parameter in node.parameters.variables().iter().filter(|it| is_spelt_out(it, node)) {
            add(
                Symbol::Variable(&parameter.name, Some(index)),
                &node.source,
                parameter.span,
                Role::Definition,
            );
        }
        node.walk(|it| {
            in_statement(it, node, index, &shared, &widgets, |symbol, span, role| {
                add(symbol, &node.source, span, role)
            })
        });
    }
    for term in &story.glossary {
        for variable in term.text.expressions().filter_map(|it| variable_of(&it.kind)) {
            add(Symbol::Variable(&variable.name, None), &term.source, variable.span, Role::Use);
        }
    }
    if let Some(start) = story.start.as_ref().filter(|start| start.span.start < start.span.end) {
        add(Symbol::Node(&start.text), &start.source, start.span, Role::Use);
    }
    let config = &project.declarations.source;
    for (span, role) in variables_in_config(config) {
        let name = config.slice(span).trim_matches(['"', '\'']).trim_start_matches('$');
        add(Symbol::Variable(name, None), config, Span::of(name, config.text()), role);
    }
    // A parser may use one piece of text several times, as a `switch` does its subject.
    found.sort_by_key(|it| (it.source.name(), it.span.start, std::cmp::Reverse(it.role)));
    found.dedup_by_key(|it| (it.source.name(), it.span));
    found
}

/// The mentions in a language's scripts, if it can tell them itself.
fn told_by<'a>(language: &'static dyn ScriptLanguage, project: &'a Project) -> Option<Vec<Mention<'a>>> {
    let scripts = project.scripts.iter().filter(|script| script.language == language);
    let sources: Vec<_> = scripts.map(|script| &script.source).collect();
    if sources.is_empty() {
        return None;
    }
    let names = language.written_names(&sources)?;
    // By the name of each node and label, the position of its node.
    let mut places = HashMap::new();
    for (index, node) in project.story.value.nodes.iter().enumerate() {
        places.insert(node.name.as_str(), index);
        places.extend(node.labels().into_iter().map(|(label, _)| (label.name.as_str(), index)));
    }
    let mention = |name: WrittenName| {
        let source = *sources.get(name.script)?;
        let written = source.slice(name.span);
        let symbol = match &name.meaning {
            Meaning::Place(whole) => Symbol::Node(places.get_key_value(whole.as_str())?.0),
            Meaning::Variable => Symbol::Variable(written, None),
            Meaning::Local(node) => Symbol::Variable(written, Some(*places.get(node.as_str())?)),
        };
        let role = if name.is_definition { Role::Definition } else { Role::Use };
        Some(Mention { symbol, source, span: name.span, role })
    };
    Some(names.into_iter().filter_map(mention).collect())
}

fn in_statement<'a>(
    statement: &'a Statement,
    node: &'a Node,
    index: usize,
    shared: &SharedLocals<'_>,
    widgets: &HashSet<&str>,
    mut add: impl FnMut(Symbol<'a>, Span, Role),
) {
    let mut variables = Vec::new();
    for variable in statement.changed_variables() {
        let role = if matches!(statement.kind, StatementKind::Unset { .. }) {
            Role::Use
        } else if node.kind == NodeKind::Init {
            Role::Definition
        } else {
            Role::Store
        };
        variables.push((variable, role));
    }
    if let StatementKind::Option(choice) | StatementKind::Link(choice) = &statement.kind {
        variables.extend(choice.keeps.iter().map(|kept| (kept, Role::Use)));
    }
    if let StatementKind::Widget(call) = &statement.kind {
        add(Symbol::Widget(node.source.slice(call.target.span)), call.target.span, Role::Use);
    } else if let Some(target) = statement.target() {
        add(Symbol::Node(&target.node), target.span, Role::Use);
    }
    statement.expressions(|expr| {
        expr.walk(&mut |inner| {
            if let Some(variable) = variable_of(&inner.kind) {
                variables.push((variable, Role::Use));
            }
            if let ExprKind::Call(name, _) = &inner.kind
                && widgets.contains(name.as_str())
            {
                // Its place takes in any parentheses around it.
                let written = node.source.slice(inner.span).matches(name.as_str()).next();
                add(
                    Symbol::Widget(name),
                    written.map_or(inner.span, |it| Span::of(it, node.source.text())),
                    Role::Use,
                );
            }
            if let ExprKind::Call(function, args) = &inner.kind
                && function == VISITED
            {
                for arg in args {
                    if let Some(name) = arg.word() {
                        add(Symbol::Node(name), arg.span, Role::Use);
                    }
                }
            }
        });
    });
    for (variable, role) in variables {
        if is_spelt_out(variable, node) {
            let owner = variable.local.then(|| shared.owner(index, &variable.name));
            add(Symbol::Variable(&variable.name, owner), variable.span, role);
        }
    }
}

/// Whether a variable's name stands at its place, with or without a sigil. A parser's hidden locals do not.
fn is_spelt_out(variable: &Variable, node: &Node) -> bool {
    let written = node.source.slice(variable.span);
    // Harlowe's `it` stands for a variable, and names none.
    if written == "it" && Format::of_language(node.language).is_some_and(Format::is_twee) {
        return false;
    }
    written == variable.name || written.get(1..) == Some(&variable.name)
}

fn variable_of(kind: &ExprKind) -> Option<&Variable> {
    if let ExprKind::Variable(variable) | ExprKind::Mention(variable) = kind { Some(variable) } else { None }
}

/// Where `dialog.toml` declares a variable, lists one as persistent or as grammar, or has a name plate follow one.
fn variables_in_config(config: &Source) -> Vec<(Span, Role)> {
    let Ok(root) = DeTable::parse(config.text()) else { return Vec::new() };
    let get = |key: &str| root.get_ref().get(key).map(|value| value.get_ref());
    let mut found = Vec::new();
    if let Some(variables) = get("variables").and_then(DeValue::as_table) {
        for name in variables.keys() {
            found.push((name.span().into(), Role::Definition));
        }
    }
    for names in ["persistent", "grammar"].into_iter().filter_map(get).filter_map(DeValue::as_array) {
        for name in names {
            found.push((name.span().into(), Role::Use));
        }
    }
    if let Some(characters) = get("characters").and_then(DeValue::as_table) {
        for character in characters.values() {
            if let Some(name) = character.get_ref().as_table().and_then(|fields| fields.get("name"))
                && name.get_ref().as_str().is_some_and(|name| name.starts_with('$'))
            {
                found.push((name.span().into(), Role::Use));
            }
        }
    }
    found
}
