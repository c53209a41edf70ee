//! Reads an `-> option` line.

use super::{
    body::{Body, after_arrow},
    speech::take_tail,
};
use crate::{
    parse::{
        inline::{Block, Kind, Token},
        scan::consumed,
    },
    story::{Choice, Expr, Operator, StatementKind},
};

impl<'s> Body<'s, '_> {
    /// Opens an option. `arrow` is the text that starts with `->`, and `rest` is what follows it on the line.
    pub(super) fn option(&mut self, arrow: Token<'s>, mut rest: std::vec::Drain<'_, Token<'s>>) {
        let first = after_arrow(arrow.written).unwrap_or_default();
        let written = consumed(arrow.written.trim_start(), first);
        let mut choice = Choice::default();
        let (mut label, mut actions, mut afterwards) = (vec![Kind::Text.at(first)], Vec::new(), Vec::new());
        let is_only_shown =
            first.trim().is_empty() && rest.as_slice().iter().filter(|token| token.shows()).count() == 1;
        // The `<<if>>`s on the line need no `<</if>>`, but may have one.
        let mut open_conditions = 0;
        for token in rest.by_ref() {
            let shows = token.shows();
            match token.kind {
                Kind::Block(Block::If(condition)) => {
                    require(&mut choice.condition, condition);
                    open_conditions += 1;
                }
                Kind::Block(Block::End("if")) if open_conditions > 0 => open_conditions -= 1,
                Kind::Block(Block::Needs(condition)) => require(&mut choice.needs, condition),
                Kind::Block(Block::Once) => choice.once = true,
                Kind::Block(Block::End("once")) if choice.once => {}
                Kind::Block(_) => {
                    afterwards.push(token);
                    break;
                }
                Kind::If(mut inline) if matches!(inline.arms.as_slice(), [arm] if (shows && is_only_shown) || arm.tokens.iter().all(Token::is_blank)) => {
                    for arm in inline.arms.drain(..) {
                        arm.condition
                            .into_iter()
                            .for_each(|condition| require(&mut choice.condition, condition));
                        arm.tokens.into_iter().for_each(|token| sort(token, &mut label, &mut actions));
                    }
                }
                _ => sort(token, &mut label, &mut actions),
            }
        }
        afterwards.extend(rest);

        let (tags, _) = take_tail(&mut label);
        let mut links = label
            .iter()
            .filter_map(|token| if let Kind::Link(link) = &token.kind { Some(link) } else { None });
        let link = links.next().cloned();
        let hides_logic = |it: &Token<'_>| {
            matches!(it.kind, Kind::If(_)) && it.any(&|it| matches!(it.kind, Kind::Do(_) | Kind::Link(_)))
        };
        if links.next().is_some() || label.iter().any(hides_logic) {
            let help = "give the option one link at most, and move other logic to an indented body below it";
            self.lexer.report.error("syntax", written, "this option's label does too much", help);
        }
        if let Some(link) = link.as_ref().filter(|_| label.iter().filter(|token| token.shows()).count() == 1)
        {
            label.clone_from(&link.label);
        }
        if !label.iter().any(Token::shows) {
            self.lexer.report.error(
                "syntax",
                written,
                "this option has no label",
                "write what the player picks after `->`",
            );
        }
        choice.label = self.text(&label, tags);

        let mut jump = None;
        if let Some(link) = link {
            actions.extend(link.body);
            jump = link
                .target
                .map(|target| StatementKind::Goto(target).at(self.lexer.report.span(arrow.written)));
        }
        self.blocks.open_option(
            choice,
            jump,
            arrow.written.trim_start(),
            self.indentation,
            self.lexer.report,
        );
        actions.into_iter().for_each(|token| self.logic(token));
        if afterwards.is_empty() {
            return;
        }
        // An arrow in what is left is text: a line holds one option.
        self.speaking = Some((super::turns::Speaker::Narrator, 0));
        self.line(&mut afterwards);
    }
}

fn sort<'s>(token: Token<'s>, label: &mut Vec<Token<'s>>, actions: &mut Vec<Token<'s>>) {
    let is_action = matches!(token.kind, Kind::Do(_) | Kind::If(_)) && !token.shows();
    if is_action { actions } else { label }.push(token);
}

fn require(slot: &mut Option<Expr>, condition: Expr) {
    *slot = Some(match slot.take() {
        Some(Expr { kind: crate::story::ExprKind::Chain(first, mut rest), span }) => {
            rest.push((Operator::And, condition));
            Expr { kind: crate::story::ExprKind::Chain(first, rest), span }
        }
        Some(earlier) => earlier.then(Operator::And, condition),
        None => condition,
    });
}
