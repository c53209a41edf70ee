//! Reads what stands between `<<` and `>>`.

use super::{
    exprs::expr,
    lines::{Setting, braces, close, wording},
    tokens::{self, keyword, take, taken, unexpected},
};
use crate::{
    mistake::{Mistake, Reading},
    syntax::{Assignment, Condition, Declaration, Expr, ExprKind, Item, Jump, Target, Variable},
};

/// The first words of the commands that are Yarn's own.
#[rustfmt::skip]
pub(crate) const KEYWORDS: [&str; 16] = [
    "if", "elseif", "else", "endif", "once", "endonce", "set", "declare", "call", "jump", "detour", "return", "stop",
    "enum", "case", "endenum",
];

pub(super) enum Command<'s> {
    /// One that stands by itself.
    Item(Item<'s>),
    Declare(Declaration<'s>),
    If(Expr<'s>),
    ElseIf(Expr<'s>),
    Else,
    EndIf,
    Once(Condition<'s>),
    EndOnce,
    Enum(&'s str),
    Case(&'s str, Option<Expr<'s>>),
    EndEnum,
}

/// Reads a command, and the space after it.
pub(super) fn command<'s>(input: &mut &'s str) -> Reading<'s, Command<'s>> {
    let start = *input;
    let word = take_keyword(input);
    let mut command = match word {
        Some("if") => Command::If(expr(input)?),
        Some("elseif") => Command::ElseIf(expr(input)?),
        Some("else") if take(&mut &**input, keyword("if")).is_some() => {
            return Err(unexpected(input, "`>>`", "write `elseif` as one word"));
        }
        Some("else") => Command::Else,
        Some("endif") => Command::EndIf,
        Some("once") => {
            let test = if take(input, keyword("if")).is_some() { Some(expr(input)?) } else { None };
            Command::Once(Condition { written: start, is_once: true, test })
        }
        Some("endonce") => Command::EndOnce,
        Some("set") => Command::Item(Item::Set(Box::new(assignment(input)?))),
        Some("declare") => Command::Declare(declaration(input)?),
        Some("call") => Command::Item(Item::Call(Box::new(call(input)?))),
        Some(word @ ("jump" | "detour")) => {
            let jump = Jump { written: start, target: target(input)?, is_detour: word == "detour" };
            Command::Item(Item::Jump(Box::new(jump)))
        }
        Some("return") => Command::Item(Item::Return(start)),
        Some("stop") => Command::Item(Item::Stop(start)),
        Some("enum") => Command::Enum(name(input, "write, for example, `<<enum Food>>`")?),
        Some("case") => {
            let name = name(input, "write, for example, `<<case Apple>>`")?;
            let raw_value = if take(input, tokens::becomes).is_some() { Some(expr(input)?) } else { None };
            Command::Case(name, raw_value)
        }
        Some("endenum") => Command::EndEnum,
        _ => Command::Item(games_command(input)?),
    };
    close(input)?;
    if let Some(written) = command.written_mut() {
        *written = taken(start, input);
    }
    Ok(command)
}

impl<'s> Command<'s> {
    /// Where it keeps its whole text, which is known only once its end has been read.
    fn written_mut(&mut self) -> Option<&mut &'s str> {
        match self {
            Self::Once(condition) => Some(&mut condition.written),
            Self::Item(Item::Set(assignment)) => Some(&mut assignment.written),
            Self::Item(Item::Jump(jump)) => Some(&mut jump.written),
            Self::Item(Item::Return(written) | Item::Stop(written)) => Some(written),
            _ => None,
        }
    }
}

/// Takes the `<<`, and the word after it if that is one of Yarn's own.
pub(super) fn take_keyword<'s>(input: &mut &'s str) -> Option<&'s str> {
    take(input, "<<");
    let mut rest = *input;
    let word = take(&mut rest, tokens::name).filter(|word| KEYWORDS.contains(word))?;
    // `<<stop music>>` and `<<set-mood calm>>` are the game's.
    let is_games = if word == "stop" {
        !rest.starts_with(">>")
    } else {
        input[word.len()..].starts_with(['-', '.', ':'])
    };
    if is_games {
        return None;
    }
    *input = rest;
    Some(word)
}

fn games_command<'s>(input: &mut &'s str) -> Reading<'s, Item<'s>> {
    let wording = wording(input, Setting::Command)?;
    if wording.written.is_empty() {
        return Err(unexpected(input, "a command", "write its name, as in `<<wait 1>>`"));
    }
    Ok(Item::Command(wording))
}

fn assignment<'s>(input: &mut &'s str) -> Reading<'s, Assignment<'s>> {
    const HELP: &str = "write, for example, `<<set $gold to 5>>` or `<<set $gold += 1>>`";
    let variable = variable(input, HELP)?;
    let operator = take(input, tokens::assignment).ok_or_else(|| unexpected(input, "`to` or `=`", HELP))?;
    Ok(Assignment { written: variable.0, variable, operator, value: expr(input)? })
}

fn declaration<'s>(input: &mut &'s str) -> Reading<'s, Declaration<'s>> {
    const HELP: &str = "write, for example, `<<declare $gold = 0>>`";
    let variable = variable(input, HELP)?;
    take(input, tokens::becomes).ok_or_else(|| unexpected(input, "`=` and a first value", HELP))?;
    let value = expr(input)?;
    let mut type_name = None;
    if take(input, keyword("as")).is_some() {
        type_name = Some(name(input, "write `number`, `string`, `bool` or the name of an enum")?);
    }
    Ok(Declaration { variable, value, type_name })
}

fn call<'s>(input: &mut &'s str) -> Reading<'s, Expr<'s>> {
    let call = expr(input)?;
    if !matches!(call.kind, ExprKind::Call(..)) {
        let help = "write, for example, `<<call open_door(\"cellar\")>>`";
        return Err(Mistake::new(call.written, "`call` takes a function and its arguments", help));
    }
    Ok(call)
}

fn target<'s>(input: &mut &'s str) -> Reading<'s, Target<'s>> {
    if input.starts_with('{') {
        let name = braces(input)?.expr;
        *input = input.trim_start();
        return Ok(Target::Computed(name));
    }
    let help = "write a node's title, or an expression in braces, as in `<<jump {$next}>>`";
    take(input, tokens::title).map(Target::Named).ok_or_else(|| unexpected(input, "a node", help))
}

fn variable<'s>(input: &mut &'s str, help: &'static str) -> Reading<'s, Variable<'s>> {
    take(input, tokens::variable).ok_or_else(|| unexpected(input, "a `$variable`", help))
}

fn name<'s>(input: &mut &'s str, help: &'static str) -> Reading<'s, &'s str> {
    take(input, tokens::name).ok_or_else(|| unexpected(input, "a name", help))
}
