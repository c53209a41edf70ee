//! Reads scripts for this layer, and checks their commands.

use dialog_core::{
    Declarations, Diagnostic, Diagnostics, Parsed, Program, Source, Story, Type, Value, Vocabulary,
    parse_dialogue_lines, parse_twee,
    story::{Expr, ExprKind, StatementKind},
};

use crate::{
    EventCommand,
    order::{Order, SELF_SWITCH},
};

/// Reads the `.dlg` format as [`EventCommand::Say`]s, plain and untranslated.
pub fn parse_dialogue_text(source: impl Into<Source>) -> Result<Vec<EventCommand>, Diagnostics> {
    let lines = parse_dialogue_lines(source).into_result()?.into_iter();
    Ok(lines.map(|line| EventCommand::Say { text: line.text.into(), speaker: line.speaker }).collect())
}

/// Reads Twee, and checks it against this layer's [`declarations`]. A script that needs other files, dialogs or
/// the game's own commands is read with [`parse_twee`], and checked when the whole game compiles.
pub fn import_twee(source: impl Into<Source>) -> Result<Story, Diagnostics> {
    let mut story = parse_twee(source);
    compile(&mut story, &declarations(), |_| Ok(()))?;
    Ok(story.value)
}

/// What this layer provides: the [map's commands](Vocabulary::map), and the function `self_switch("A")`.
pub fn declarations() -> Declarations {
    with_functions(&Vocabulary::map().into())
}

fn with_functions(declarations: &Declarations) -> Declarations {
    let mut declarations = declarations.clone();
    declarations.functions.insert(SELF_SWITCH.into(), Type::Bool);
    declarations
}

/// Compiles a story, and checks the map's commands beyond their shapes. `judge` adds its own rules.
pub(crate) fn compile(
    story: &mut Parsed<Story>,
    declarations: &Declarations,
    judge: impl Fn(Order) -> Result<(), String>,
) -> Result<Program, Diagnostics> {
    let (diagnostics, vocabulary) = (&mut story.diagnostics, &declarations.vocabulary);
    for node in &story.value.nodes {
        node.walk(|statement| {
            if let StatementKind::Command { name, args } = &statement.kind
                && let words = args.iter().map(word).collect::<Vec<_>>()
                && vocabulary.get(name).is_some_and(|signature| signature.bind(&words).is_ok())
                && let Some(words) = words.into_iter().collect::<Option<Vec<_>>>()
                && let Err(reason) = Order::parse(name, &words).and_then(|order| order.map_or(Ok(()), &judge))
            {
                let message = format!("`<<{name}>>` cannot be followed: {reason}");
                diagnostics.push(Diagnostic::error("arguments", &node.source, statement.span, message));
            }
        });
    }
    story.compile(&with_functions(declarations))
}

fn word(arg: &Expr) -> Option<&str> {
    if let ExprKind::Literal(Value::Text(text)) = &arg.kind { Some(text) } else { None }
}
