//! Makes a passage's statements do what SugarCube's do: after a `<<goto>>`, and inside a `<<link>>`.

use crate::{
    parse::Reporter,
    source::Span,
    story::{Branch, Statement, StatementKind, Way},
};

pub(super) fn adapt(body: &mut Vec<Statement>, report: &mut Reporter<'_>) {
    adapt_block(body, None, report);
}

/// `link` is the place of the link that the block runs in, when that is picked.
fn adapt_block(body: &mut Vec<Statement>, link: Option<Span>, report: &mut Reporter<'_>) {
    if link.is_some() {
        drop_narration(body, report);
    }
    if let Some(goto) = body.iter().position(|it| it.kind.way() == Some(Way::Goto)) {
        run_effects_first(&mut body[goto..], link, report);
    }
    for statement in body {
        let link = match &statement.kind {
            StatementKind::Line { .. } => continue,
            StatementKind::Link(link) if !link.stays => Some(statement.span),
            StatementKind::Link(_) | StatementKind::Option(_) => None,
            _ => link,
        };
        for block in statement.contents_mut().blocks {
            adapt_block(block, link, report);
        }
    }
}

/// SugarCube runs a link's inside silently. A line with a speaker was not written for SugarCube, and stays.
fn drop_narration(body: &mut Vec<Statement>, report: &mut Reporter<'_>) {
    let is_narration =
        |statement: &mut Statement| matches!(statement.kind, StatementKind::Line { speaker: None, .. });
    for line in body.extract_if(.., is_narration) {
        let help = "move it to the passage that the link leads to, or use an option: `-> label`";
        let at = report.source.slice(line.span);
        report.warning("link-text", at, "SugarCube does not show the text inside a `<<link>>`", help);
    }
}

/// SugarCube goes on to the passage's end before it follows a `<<goto>>`. So the one that starts `statements` moves
/// below the effects straight after it. Any further down would be lost, and are reported.
fn run_effects_first(statements: &mut [Statement], link: Option<Span>, report: &mut Reporter<'_>) {
    let effects = statements[1..].iter().take_while(|it| is_only_effects(it)).count();
    statements[..=effects].rotate_left(1);
    let lost = first_effect(&statements[effects + 1..], link);
    if let Some(span) = lost {
        let message = "SugarCube would still run this, but play has left at the `<<goto>>` above";
        report.ambiguous(report.source.slice(span), message, "move it above the `<<goto>>`, or remove it");
    }
}

/// How a statement counts when it follows a `<<goto>>`.
enum AfterGoto<'a> {
    /// It changes a variable or an item.
    Effect,
    /// It runs another passage or a block, which may have effects.
    Passage,
    Branches(&'a [Branch]),
    /// It only shows something, waits for the player, or is a macro that SugarCube does not have.
    Nothing,
}

impl<'a> AfterGoto<'a> {
    fn of(statement: &'a Statement) -> Self {
        match &statement.kind {
            StatementKind::Set(set) if set.variable.is_hidden() => Self::Nothing,
            StatementKind::Set(_)
            | StatementKind::Evaluate { .. }
            | StatementKind::Unset { .. }
            | StatementKind::Give(_)
            | StatementKind::Take(_) => Self::Effect,
            StatementKind::Goto(_)
            | StatementKind::Include(_)
            | StatementKind::Jump(_)
            | StatementKind::Widget(_)
            | StatementKind::Loop(_)
            | StatementKind::Silently { .. } => Self::Passage,
            StatementKind::If { branches } => Self::Branches(branches),
            StatementKind::Line { .. }
            | StatementKind::Menu { .. }
            | StatementKind::Option(_)
            | StatementKind::Link(_)
            | StatementKind::Once { .. }
            | StatementKind::Vary { .. }
            | StatementKind::Glue(_)
            | StatementKind::Offers { .. }
            | StatementKind::Quote(_)
            | StatementKind::Divert(_)
            | StatementKind::Joint { .. }
            | StatementKind::Label(_)
            | StatementKind::Visit(_)
            | StatementKind::Stop { .. }
            | StatementKind::EndTunnel
            | StatementKind::Unglue
            | StatementKind::Break
            | StatementKind::Input(_)
            | StatementKind::Call(_)
            | StatementKind::Command { .. }
            | StatementKind::FreeCommand { .. }
            | StatementKind::LeaveLoop
            | StatementKind::ContinueLoop
            | StatementKind::When { .. }
            | StatementKind::LeaveWith { .. }
            | StatementKind::Again
            | StatementKind::Leave
            | StatementKind::End => Self::Nothing,
        }
    }
}

/// The place of the first effect or jump that runs without a choice of the player's.
fn first_effect(statements: &[Statement], link: Option<Span>) -> Option<Span> {
    statements.iter().find_map(|statement| {
        // A link's own jump has the link's place.
        let is_own_jump = statement.kind.way() == Some(Way::Goto) && Some(statement.span) == link;
        match AfterGoto::of(statement) {
            AfterGoto::Passage if is_own_jump => None,
            AfterGoto::Effect | AfterGoto::Passage => Some(statement.span),
            AfterGoto::Branches(branches) => branches.iter().find_map(|it| first_effect(&it.body, link)),
            AfterGoto::Nothing => None,
        }
    })
}

fn is_only_effects(statement: &Statement) -> bool {
    match AfterGoto::of(statement) {
        AfterGoto::Effect => true,
        AfterGoto::Branches(branches) => branches.iter().flat_map(|it| &it.body).all(is_only_effects),
        AfterGoto::Passage | AfterGoto::Nothing => false,
    }
}
