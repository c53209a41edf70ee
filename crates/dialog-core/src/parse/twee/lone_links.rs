//! What becomes of a link when it is all that a passage offers.

use crate::{
    source::Span,
    story::{Choice, Statement, StatementKind, Way},
};

pub(super) fn count_links(body: &[Statement]) -> usize {
    let mut count = 0;
    for statement in body {
        statement.walk(&mut |inner| count += usize::from(matches!(inner.kind, StatementKind::Link(_))));
    }
    count
}

/// Has a passage end by following the link at a place, if that is all that it offers.
pub(super) fn follow_if_only_link(body: &mut Vec<Statement>, place: Span) {
    let position = body.iter().position(|it| it.span == place && matches!(it.kind, StatementKind::Link(_)));
    if let Some(position) = position.filter(|_| count_links(body) == 1)
        && let StatementKind::Link(link) = body.remove(position).kind
    {
        body.extend(link.body);
    }
}

/// Makes an option of a link that stays, if only fixed words stand below it. Its own words are then read before
/// those, as on the page, and nothing else changes: the player had to pick it in any case.
pub(super) fn offer_in_place_if_only_link(body: &mut Vec<Statement>) {
    let Some(position) =
        body.iter().position(|it| matches!(&it.kind, StatementKind::Link(link) if link.stays))
    else {
        return;
    };
    let span = body[position].span;
    // A link inside a sentence stands before its line.
    let is_in_sentence = body.get(position + 1).is_some_and(|next| next.span.start <= span.start);
    let after_sentence = position + 1 + usize::from(is_in_sentence);
    let below = &body[after_sentence..];
    if count_links(body) > 1 || may_borrow_links(body) || below.is_empty() || !below.iter().all(is_fixed_line)
    {
        return;
    }
    if let StatementKind::Link(link) = body.remove(position).kind {
        let option = StatementKind::Option(Box::new(Choice { stays: false, ..*link })).at(span);
        body.insert(after_sentence - 1, StatementKind::Menu { body: vec![option] }.at(span));
    }
}

fn may_borrow_links(body: &[Statement]) -> bool {
    let mut found = false;
    for statement in body {
        statement.walk(&mut |inner| {
            found |= inner.kind.way() == Some(Way::Include) || matches!(inner.kind, StatementKind::Widget(_));
        });
    }
    found
}

fn is_fixed_line(statement: &Statement) -> bool {
    let mut is_fixed = matches!(statement.kind, StatementKind::Line { .. });
    statement.expressions(|_| is_fixed = false);
    is_fixed
}
