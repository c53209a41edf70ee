//! Turns event commands into the statements of a story.

use dialog_core::{
    Action, Parsed, Story,
    story::{Branch, Choice, Expr, Statement, StatementKind},
    tree::Lowering,
};

use crate::{EventChoice, EventCommand, order::SELF_SWITCH};

/// A story with one node of this name, to merge with a game's scripts and dialogs.
pub fn lower_commands(node: &str, commands: &[EventCommand]) -> Parsed<Story> {
    let mut lowering = Lowering::new(node);
    let body = block(commands, &mut lowering);
    lowering.finish(body)
}

fn block(commands: &[EventCommand], lowering: &mut Lowering) -> Vec<Statement> {
    let mut body = Vec::new();
    for command in commands {
        if let EventCommand::Ask { text: Some(question), speaker, .. } = command {
            body.push(lowering.line(speaker.as_deref(), question).into());
        }
        body.push(statement(command, lowering).into());
    }
    body
}

fn statement(command: &EventCommand, lowering: &mut Lowering) -> StatementKind {
    use EventCommand as C;
    let action = match command {
        C::Say { text, speaker } => return lowering.line(speaker.as_deref(), text),
        C::Ask { choices, store, .. } => {
            let options =
                choices.iter().zip(0..).map(|(it, index)| option(it, index, store.as_deref(), lowering));
            return StatementKind::Menu { body: options.collect() };
        }
        C::If { condition, then, r#else } => {
            let then = Branch { condition: Some(lowering.condition(condition)), body: block(then, lowering) };
            let otherwise = Branch { condition: None, body: block(r#else, lowering) };
            return StatementKind::If { branches: vec![then, otherwise] };
        }
        C::Wait(seconds) => return StatementKind::command("wait", [seconds.to_string()]),
        C::SetSelfSwitch { name, on } => {
            return StatementKind::command(SELF_SWITCH, [name.as_str(), if *on { "on" } else { "off" }]);
        }
        C::MoveRoute(route) => return route.statement(),
        C::Teleport(teleport) => return teleport.statement(),
        C::Host { name, args } => return StatementKind::command(name, args),
        C::Call(node) => return StatementKind::Call(dialog_core::story::Target::new(node.as_str())),
        C::SetSwitch { name, on } => Action::Set { name: name.clone(), value: (*on).into() },
        C::SetVariable { name, value } => Action::Set { name: name.clone(), value: value.clone() },
        C::AddVariable { name, amount } => Action::Add { name: name.clone(), amount: *amount },
        C::Give { item, count } => Action::Give { item: item.clone(), count: *count },
        C::Take { item, count } => Action::Take { item: item.clone(), count: *count },
        C::Goto(node) => Action::Goto(node.clone()),
        C::RunDialog(name) => Action::RunDialog(name.clone()),
    };
    lowering.action(&action)
}

fn option(choice: &EventChoice, index: u32, store: Option<&str>, lowering: &mut Lowering) -> Statement {
    let value = choice.value.clone().unwrap_or(index.into());
    let stored = store.map(|name| lowering.action(&Action::Set { name: name.into(), value }).into());
    let body = stored.into_iter().chain(block(&choice.commands, lowering)).collect();
    let needs = choice.needs.as_ref().map(|needs| lowering.condition(needs));
    let needs = if choice.disabled { Some(Expr::literal(false)) } else { needs };
    StatementKind::Option(Box::new(Choice {
        label: lowering.text(&choice.text),
        needs,
        body,
        ..Choice::default()
    }))
    .into()
}
