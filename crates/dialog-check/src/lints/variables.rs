//! Warns of variables that are set and never read.

use dialog_core::{
    Character, Declarations, Diagnostic, Diagnostics, Format, Story,
    compile::SharedLocals,
    diagnostic::Suggester,
    story::{Expr, ExprKind, Node, StatementKind, Variable},
};
use foldhash::HashSet;

/// A variable's name, with the position of its node if it is local.
type Key<'a> = (Option<usize>, &'a str);

pub(super) fn check(story: &Story, declarations: &Declarations, found: &mut Diagnostics) {
    // The game reads what it declares, a name plate the variable that it follows, and a translation its grammar.
    let hosted = declarations.variables.keys().map(|name| name.as_str());
    let plates = declarations.characters.values().filter_map(Character::name_variable);
    let mut read: HashSet<Key<'_>> = hosted
        .chain(plates)
        .chain(declarations.grammar.iter().map(|name| name.as_str()))
        // A list of flags may be there only to name its items.
        .chain(story.flag_lists.iter().map(|list| list.name.text.as_str()))
        .map(|name| (None, name))
        .collect();
    let mut stores: Vec<(Key<'_>, &Variable, &Node)> = Vec::new();
    let shared = story.shared_locals();
    for (index, node) in story.nodes.iter().enumerate() {
        node.walk(|statement| {
            // A loop may only count its rounds.
            if let StatementKind::Loop(_) = statement.kind {
                read.extend(statement.changed_variables().map(|it| key(it, index, &shared)));
            }
            let is_unset = matches!(statement.kind, StatementKind::Unset { .. });
            let stored = statement.changed_variables().next().filter(|_| !is_unset);
            if let Some(variable) = stored.filter(|it| !it.is_hidden()) {
                stores.push((key(variable, index, &shared), variable, node));
            }
            // `$n to $n + 1` reads `$n` to no more purpose than `$n += 1` does.
            let is_set = matches!(statement.kind, StatementKind::Set(_));
            let own = stored.filter(|_| is_set).map(|it| key(it, index, &shared));
            statement.expressions(|expr| add_reads(expr, index, &shared, own, &mut read));
        });
    }
    for expr in story.glossary.iter().flat_map(|term| term.text.expressions()) {
        add_reads(expr, 0, &shared, None, &mut read);
    }

    let suggester = Suggester::default();
    let mut reported = HashSet::default();
    for (key, variable, node) in stores {
        if read.contains(&key) || !reported.insert(key) {
            continue;
        }
        // Those out of scope are blanked rather than skipped, so that they count against the budget.
        let others = read.iter().map(|&(owner, name)| if owner == key.0 { name } else { "" });
        let has_sigils = Format::of_language(node.language).is_some();
        let written = |name: &str| {
            if has_sigils {
                Variable { name: name.into(), ..variable.clone() }.to_string()
            } else {
                name.into()
            }
        };
        let help = match suggester.nearest(key.1, others).filter(|it| it.len() > 2) {
            Some(other) => format!("did you mean `{}`?", written(other)),
            None if variable.local && has_sigils => {
                "a variable that starts with `_` lasts only for its passage".into()
            }
            None if variable.local => "use it or remove it".into(),
            None => {
                "use it or remove it; if the game reads it, declare it under `[variables]` in dialog.toml"
                    .into()
            }
        };
        let message = format!("`{}` is set, but never read", written(key.1));
        found.push(Diagnostic::warning("unread-variable", &node.source, variable.span, message).help(help));
    }
}

fn key<'a>(variable: &'a Variable, node: usize, shared: &SharedLocals<'_>) -> Key<'a> {
    (variable.local.then(|| shared.owner(node, &variable.name)), &variable.name)
}

fn add_reads<'a>(
    expr: &'a Expr,
    node: usize,
    shared: &SharedLocals<'_>,
    except: Option<Key<'a>>,
    read: &mut HashSet<Key<'a>>,
) {
    expr.walk(&mut |inner| {
        if let ExprKind::Variable(variable) | ExprKind::Mention(variable) = &inner.kind {
            read.extend(Some(key(variable, node, shared)).filter(|&key| Some(key) != except));
        }
    });
}
