//! Decides which `if`s and loops only say what a menu offers, and so are a part of it.

use crate::story::{Branch, Loop, Rounds, Statement, StatementKind};

/// If a statement is one of those, takes its options out of the menus of their own that they made, and says so.
#[inline]
pub(super) fn make_part_of_menu(statement: &mut Statement) -> bool {
    let is_part = match &statement.kind {
        StatementKind::Option(_) => return true,
        StatementKind::If { branches } => are_only_menus(branches),
        StatementKind::Loop(rounds) => makes_options(rounds),
        _ => false,
    };
    if is_part {
        unwrap_menus(statement);
    }
    is_part
}

/// Whether an `if` holds options, and nothing else.
fn are_only_menus(branches: &[Branch]) -> bool {
    let is_menu = |branch: &Branch| {
        matches!(branch.body.as_slice(), [Statement { kind: StatementKind::Menu { .. }, .. }])
    };
    branches.iter().any(is_menu) && branches.iter().all(|branch| branch.body.is_empty() || is_menu(branch))
}

/// Whether a loop ends in options, with nothing before them but their values. One that waits for an option to end
/// it, by a `<<break>>` or through its condition, offers a menu in each round instead.
fn makes_options(Loop { rounds, body }: &Loop) -> bool {
    let counts = !matches!(rounds, Rounds::While { step, .. } if step.is_empty());
    counts && body.last().is_some_and(ends_in_options) && body.iter().all(only_gathers)
}

fn ends_in_options(statement: &Statement) -> bool {
    let mut found = matches!(statement.kind, StatementKind::Menu { .. });
    if let StatementKind::If { branches } = &statement.kind {
        found = branches.iter().any(|branch| branch.body.last().is_some_and(ends_in_options));
    }
    found
}

fn only_gathers(statement: &Statement) -> bool {
    let mut all = true;
    match &statement.kind {
        StatementKind::If { .. } | StatementKind::Menu { .. } | StatementKind::Loop(_) => {
            statement.blocks(|block| all &= block.iter().all(only_gathers));
        }
        StatementKind::Option(choice) => all = !choice.body.iter().any(jumps_in_loop),
        other => all = other.can_build_menu(),
    }
    all
}

/// Whether it has a `<<break>>` or `<<continue>>` for a loop around it.
fn jumps_in_loop(statement: &Statement) -> bool {
    let mut found = matches!(statement.kind, StatementKind::LeaveLoop | StatementKind::ContinueLoop);
    if !matches!(statement.kind, StatementKind::Loop(_)) {
        statement.blocks(|block| found |= block.iter().any(jumps_in_loop));
    }
    found
}

fn unwrap_menus(statement: &mut Statement) {
    for block in statement.contents_mut().blocks {
        for mut inner in std::mem::take(block) {
            match inner.kind {
                StatementKind::Menu { body } if block.is_empty() => *block = body,
                StatementKind::Menu { body } => block.extend(body),
                _ => {
                    unwrap_menus(&mut inner);
                    block.push(inner);
                }
            }
        }
    }
}
