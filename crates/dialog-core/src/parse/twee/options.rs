//! Reads an `-> option` line.

use std::vec::Drain;

use super::{
    body::{Body, after_arrow},
    tags::take_tail,
    turns::Speaker,
};
use crate::{
    parse::{
        inline::{Block, BlockKind, Kind, Link, Token},
        scan::consumed,
    },
    story::{Choice, Expr, ExprKind, Operator},
};

/// The tokens of an option's line, by what they are for.
#[derive(Default)]
struct OptionLine<'s> {
    /// Its conditions, and whether it is offered once.
    choice: Choice,
    label: Vec<Token<'s>>,
    /// What runs when it is picked.
    actions: Vec<Token<'s>>,
    /// The rest of the line, from the first block that is not about the option.
    afterwards: Vec<Token<'s>>,
}

impl<'s> OptionLine<'s> {
    /// `first` is the text right after the arrow.
    fn new(first: &'s str, mut rest: Drain<'_, Token<'s>>) -> Self {
        let mut line = Self { label: vec![Kind::Text.at(first)], ..Self::default() };
        let has_one_shown_token =
            first.trim().is_empty() && rest.as_slice().iter().filter(|token| token.shows()).count() == 1;
        // The `<<if>>`s on the line need no `<</if>>`, but may have one.
        let mut open_conditions = 0;
        for token in rest.by_ref() {
            let is_condition = is_condition(&token, has_one_shown_token);
            match token.kind {
                Kind::Block(Block::If(condition)) => {
                    require(&mut line.choice.condition, condition);
                    open_conditions += 1;
                }
                Kind::Block(Block::End(BlockKind::If)) if open_conditions > 0 => open_conditions -= 1,
                Kind::Block(Block::Needs(condition)) => require(&mut line.choice.needs, condition),
                Kind::Block(Block::Once) => line.choice.once = true,
                Kind::Block(Block::End(BlockKind::Once)) if line.choice.once => {}
                Kind::Block(_) => {
                    line.afterwards.push(token);
                    break;
                }
                Kind::If(inline) if is_condition => {
                    for arm in inline.arms {
                        if let Some(condition) = arm.condition {
                            require(&mut line.choice.condition, condition);
                        }
                        for token in arm.tokens {
                            line.add(token);
                        }
                    }
                }
                _ => line.add(token),
            }
        }
        line.afterwards.extend(rest);
        line
    }

    fn add(&mut self, token: Token<'s>) {
        if token.is_only_logic() {
            self.actions.push(token);
        } else {
            self.label.push(token);
        }
    }
}

/// Whether a token is an `if` about the option as a whole: one that is empty, or that holds all of the label.
fn is_condition(token: &Token<'_>, has_one_shown_token: bool) -> bool {
    let Kind::If(inline) = &token.kind else { return false };
    let [arm] = inline.arms.as_slice() else { return false };
    (has_one_shown_token && token.shows()) || arm.tokens.iter().all(Token::is_blank)
}

impl<'s> Body<'s, '_> {
    /// Opens an option. `arrow` is the text that starts with `->`, and `rest` is what follows it on the line.
    pub(super) fn option(&mut self, arrow: Token<'s>, rest: Drain<'_, Token<'s>>) {
        let first = after_arrow(arrow.written).unwrap_or_default();
        let written = consumed(arrow.written.trim_start(), first);
        let OptionLine { mut choice, mut label, mut actions, mut afterwards } = OptionLine::new(first, rest);

        if let Some(token) = afterwards.first().filter(|it| matches!(it.kind, Kind::Block(Block::For(_)))) {
            let help = "use `.join(\", \")` in the label, or move the loop to an indented body below it";
            self.lexer.report.error(
                "syntax",
                token.written,
                "a loop cannot stand in an option's label",
                help,
            );
        }
        let (tags, _) = take_tail(&mut label);
        let link = self.link_in_label(&label, written);
        if let Some(link) = &link
            && label.iter().filter(|token| token.shows()).count() == 1
        {
            label.clone_from(&link.label);
        }
        if !label.iter().any(Token::shows) {
            let help = "write what the player picks after `->`";
            self.lexer.report.error("syntax", written, "this option has no label", help);
        }
        choice.label = self.text(&label, tags);

        let mut jump = None;
        if let Some(link) = link {
            let span = self.lexer.report.span(arrow.written);
            jump = link.jump(span, &mut choice).map(|jump| jump.at(span));
            actions.extend(link.body);
        }
        self.blocks.open_option(
            choice,
            jump,
            arrow.written.trim_start(),
            self.indentation,
            self.lexer.report,
        );
        self.only_logic(&mut actions);
        if afterwards.is_empty() {
            return;
        }
        // An arrow in what is left is text: a line holds one option.
        self.speaking = Some((Speaker::Narrator, 0));
        self.line(&mut afterwards);
    }

    /// The link that an option leads through. A second link, and logic inside an `if`, are reported at `arrow`.
    fn link_in_label(&mut self, label: &[Token<'s>], arrow: &'s str) -> Option<Box<Link<'s>>> {
        let mut first = None;
        let mut does_too_much = false;
        for token in label {
            match &token.kind {
                Kind::Link(link) if first.is_none() => first = Some(link.clone()),
                Kind::Link(_) => does_too_much = true,
                Kind::If(_) => {
                    does_too_much |= token.any(&|it| matches!(it.kind, Kind::Do(_) | Kind::Link(_)))
                }
                _ => {}
            }
        }
        if does_too_much {
            let help = "give the option one link at most, and move other logic to an indented body below it";
            self.lexer.report.error("syntax", arrow, "this option's label does too much", help);
        }
        first
    }
}

fn require(slot: &mut Option<Expr>, condition: Expr) {
    *slot = Some(match slot.take() {
        Some(Expr { kind: ExprKind::Chain(first, mut rest), span }) => {
            rest.push((Operator::And, condition));
            Expr { kind: ExprKind::Chain(first, rest), span }
        }
        Some(earlier) => earlier.then(Operator::And, condition),
        None => condition,
    });
}
