//! Makes one story of a world's events, for a play-tester.
//!
//! The world's own state becomes variables: the map, the running event, and each self-switch. A script reads and sets
//! the self-switches of whichever event runs it, so those are copied in before it runs, and back out afterwards.

use std::collections::BTreeSet;

use dialog_core::{
    Declarations, Diagnostic, Diagnostics, Parsed, Program, Source, Span, Story,
    names::composed,
    story::{Expr, ExprKind, Operator, Statement, StatementKind, Target, Variable},
    tree::Tour,
};
use ecow::{EcoString, eco_format};

use super::atlas::Atlas;
use crate::{
    map::{
        data::{Conditions, EventId, Map, MapEvent, Trigger},
        nodes::{lower_map, page_node},
    },
    map_command::{SELF_SWITCH, TELEPORT},
};

/// No script can spell these variables' names.
const MAP: &str = "the map";
const RUNNING_EVENT: &str = "the running event";

impl Atlas {
    /// Compiles maps and their story as one [`Tour`], for `dialog_check::explore::Explorer` to play. It begins on
    /// `first_map`, and at each turn offers the active page of each event on the map that the player is on.
    ///
    /// Where things stand is left out: every event is taken to be in reach, even behind a wall or a locked door. An
    /// autorun page holds the player as it does in the world, and a parallel one runs only between other scripts.
    pub fn tour(
        maps: &[Map],
        mut story: Parsed<Story>,
        declarations: &Declarations,
        first_map: &str,
    ) -> Result<Program, Diagnostics> {
        let atlas = Self::compile(maps.to_vec(), story.clone(), declarations)?;
        if let Err(error) = atlas.destination(first_map, None) {
            let source = Source::new(Tour::NODE, "");
            return Err(Diagnostic::error("map", &source, Span::default(), error.to_string()).into());
        }
        for map in maps {
            story.merge(lower_map(map));
        }
        let mut names = lower_world_commands(&mut story);
        let pages = maps.iter().flat_map(|map| &map.events).flat_map(|event| &event.pages);
        names.extend(pages.flat_map(|page| &page.when.self_switches).map(EcoString::from));

        let mut tour = Tour::default();
        let is_new_game = Expr::from(Variable::global(MAP)).then(Operator::Equal, Expr::literal(""));
        tour.before.push(
            StatementKind::only_if(is_new_game, vec![go_to_map(Expr::literal(&*composed(first_map))).into()])
                .into(),
        );
        let mut events = Vec::new();
        for map in maps {
            events.extend(map.events.iter().map(|event| (EventId::new(&map.name, &event.name), event)));
        }
        // Each is true while an autorun page is active. Of two such, the earlier runs.
        let mut autoruns = Vec::new();
        let mut by_player = Vec::new();
        for (id, event) in &events {
            tour.before.push(keep_switches(id, &names));
            for (number, page) in event.pages.iter().enumerate() {
                let Some(node) = page_node(id, number, page) else { continue };
                let label = format!("{id}, page {}", number + 1);
                let is_active = is_active(id, event, number);
                let body = run_page(id, &node, &names);
                match page.trigger {
                    Trigger::Parallel => tour.offer(&label, Some(is_active), body),
                    Trigger::Autorun => {
                        tour.offer(
                            &label,
                            Some(is_active.clone().then(Operator::And, !any(autoruns.clone()))),
                            body,
                        );
                        autoruns.push(is_active);
                    }
                    Trigger::Action | Trigger::Touch => by_player.push((label, is_active, body)),
                }
            }
        }
        let is_held = Variable::local("is held");
        tour.before.push(StatementKind::set(is_held.clone(), any(autoruns)).into());
        tour.before.push(StatementKind::set(Variable::global(RUNNING_EVENT), Expr::literal("")).into());
        for name in &names {
            tour.before.push(StatementKind::set(running_switch(name), Expr::literal(false)).into());
        }
        for (label, is_active, body) in by_player {
            tour.offer(&label, Some(is_active.then(Operator::And, !Expr::from(is_held.clone()))), body);
        }
        tour.is_held = Some(is_held.into());
        tour.compile(story, declarations)
    }
}

/// Turns each teleport and each use of a self-switch into one of a variable. It gives the names of the self-switches.
fn lower_world_commands(story: &mut Parsed<Story>) -> BTreeSet<EcoString> {
    let mut names = BTreeSet::new();
    for node in &mut story.value.nodes {
        let mut switch = |name: Option<&Expr>, span| {
            let Some(name) = name.and_then(Expr::word) else {
                let error = Diagnostic::error(
                    "map",
                    &node.source,
                    span,
                    "a tour cannot follow a self-switch whose name is computed",
                );
                story.diagnostics.push(error.help("write its name out"));
                return running_switch("");
            };
            names.insert(name.into());
            running_switch(name)
        };
        for statement in &mut node.body {
            statement.walk_mut(&mut |statement| {
                statement.terms_mut(|term| {
                    if let ExprKind::Call(function, args) = &term.kind
                        && function == SELF_SWITCH
                    {
                        term.kind = ExprKind::Variable(switch(args.first(), term.span));
                    }
                });
                let StatementKind::Command { name, args } = &statement.kind else { return };
                statement.kind = match (name.as_str(), args.first()) {
                    (SELF_SWITCH, name) => {
                        StatementKind::set(switch(name, statement.span), is_on(args.get(1)))
                    }
                    (TELEPORT, Some(map)) => {
                        go_to_map(map.word().map_or(map.clone(), |name| Expr::literal(&*composed(name))))
                    }
                    _ => return,
                };
            });
        }
    }
    names
}

fn go_to_map(name: Expr) -> StatementKind {
    StatementKind::set(Variable::global(MAP), name)
}

/// What the second argument of `self_switch` comes to.
fn is_on(state: Option<&Expr>) -> Expr {
    let Some(state) = state else { return Expr::literal(true) };
    if let Some(word) = state.word() {
        return Expr::literal(!matches!(word, "off" | "false"));
    }
    let words_for_off = Expr::from(ExprKind::List(vec![Expr::literal("off"), Expr::literal("false")]));
    !words_for_off.method("includes", vec![Expr::literal("").then(Operator::Add, state.clone())])
}

fn running_switch(name: &str) -> Variable {
    Variable::global(eco_format!("self-switch {name}"))
}

fn own_switch(event: &EventId, name: &str) -> Variable {
    Variable::global(eco_format!("self-switch {name} of {event}"))
}

fn run_page(event: &EventId, node: &str, names: &BTreeSet<EcoString>) -> Vec<Statement> {
    let mut body =
        vec![StatementKind::set(Variable::global(RUNNING_EVENT), Expr::literal(event.to_string())).into()];
    for name in names {
        body.push(StatementKind::set(running_switch(name), own_switch(event, name).into()).into());
    }
    body.push(StatementKind::Goto(Target::new(node)).into());
    body
}

/// Keeps what the last script did to the self-switches, if this event ran it.
fn keep_switches(event: &EventId, names: &BTreeSet<EcoString>) -> Statement {
    let has_run =
        Expr::from(Variable::global(RUNNING_EVENT)).then(Operator::Equal, Expr::literal(event.to_string()));
    let keep =
        |name: &EcoString| StatementKind::set(own_switch(event, name), running_switch(name).into()).into();
    StatementKind::only_if(has_run, names.iter().map(keep).collect()).into()
}

/// Whether the player is on an event's map, and this is the last of its pages whose conditions hold.
fn is_active(id: &EventId, event: &MapEvent, number: usize) -> Expr {
    let is_here = Expr::from(Variable::global(MAP)).then(Operator::Equal, Expr::literal(&*composed(&id.map)));
    let later = event.pages[number + 1..].iter().map(|page| holds(&page.when, id));
    is_here
        .then(Operator::And, holds(&event.pages[number].when, id))
        .then(Operator::And, !any(later.collect()))
}

fn holds(when: &Conditions, event: &EventId) -> Expr {
    let variable = |name: &str| Expr::from(Variable::global(name.trim_start_matches('$')));
    let mut all = Vec::new();
    all.extend(when.switches.iter().map(|name| variable(name)));
    all.extend(when.self_switches.iter().map(|name| Expr::from(own_switch(event, name))));
    all.extend(
        when.variables
            .iter()
            .map(|(name, &least)| variable(name).then(Operator::GreaterOrEqual, Expr::literal(least))),
    );
    all.extend(when.items.iter().map(|item| Expr::call("has", vec![Expr::literal(item.as_str())])));
    joined(Expr::literal(true), Operator::And, all)
}

fn any(conditions: Vec<Expr>) -> Expr {
    joined(Expr::literal(false), Operator::Or, conditions)
}

fn joined(first: Expr, operator: Operator, rest: Vec<Expr>) -> Expr {
    ExprKind::Chain(Box::new(first), rest.into_iter().map(|operand| (operator, operand)).collect()).into()
}
