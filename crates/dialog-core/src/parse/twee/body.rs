//! Reads a passage's body: decides what in each line is a shown line, an option, or only logic.

use ecow::EcoString;

use super::{
    blocks::{Blocks, Definition},
    look_alikes,
    sentence::has_include,
    tags::tag_last_link,
    turns::{self, Speaker, Unsettled},
};
use crate::{
    limits,
    parse::{
        Reporter, Syntax,
        inline::{self, Block, BlockKind, Kind, Lexer, Link, Neighbours, Setting, Token},
        speakers::Speakers,
    },
    story::{Statement, StatementKind, Way},
    text::Mark,
};

/// Room to work in, which is empty between passages.
#[derive(Default)]
pub(super) struct Scratch<'s> {
    blocks: Blocks<'s>,
    tokens: Vec<Token<'s>>,
}

/// How a passage is read.
#[derive(Clone, Copy)]
pub(super) struct Rules<'n> {
    pub syntax: Syntax,
    pub neighbours: &'n dyn Neighbours,
    /// Whether all its lines are joined, as by `<<nobr>>`.
    pub is_nobr: bool,
}

/// What a passage holds.
pub(super) struct Content<'s> {
    pub statements: Vec<Statement>,
    pub widgets: Vec<Definition<'s>>,
}

impl Content<'_> {
    pub(super) fn bodies(&mut self) -> impl Iterator<Item = &mut Vec<Statement>> {
        std::iter::once(&mut self.statements).chain(self.widgets.iter_mut().map(|widget| &mut widget.body))
    }
}

pub(super) fn parse<'s>(
    text: &'s str,
    rules: Rules<'_>,
    scratch: &mut Scratch<'s>,
    report: &mut Reporter<'s>,
) -> Content<'s> {
    look_alikes::report_guillemets(text, report);
    // A `-` is narration in a passage with no `@id`, which is known for sure only at its end. So when an `@`
    // turns out to be no speaker, the passage is read again.
    if memchr::memchr(b'@', text.as_bytes()).is_some() {
        let mut trial = Reporter::new(report.source);
        let Read { mut content, speakers, unsettled } = read(text, rules, true, scratch, &mut trial);
        if !speakers.is_empty() || !speakers.uses_dashes() {
            report.diagnostics.extend(trial.diagnostics);
            report.notes.extend(trial.notes);
            speakers.finish(report);
            for body in content.bodies() {
                if speakers.uses_dashes() {
                    turns::settle(body, &unsettled, &speakers, report);
                }
                turns::compute_speakers(body, &speakers, report);
            }
            return content;
        }
    }
    read(text, rules, false, scratch, report).content
}

struct Read<'s> {
    content: Content<'s>,
    speakers: Speakers<'s>,
    unsettled: Unsettled,
}

fn read<'s>(
    text: &'s str,
    Rules { syntax, neighbours, is_nobr }: Rules<'_>,
    dashes: bool,
    Scratch { blocks, tokens }: &mut Scratch<'s>,
    report: &mut Reporter<'s>,
) -> Read<'s> {
    let mut body = Body {
        lexer: Lexer::new(text, syntax, Setting::Passage, report),
        dashes,
        blocks,
        speakers: Speakers::default(),
        unsettled: Unsettled::default(),
        carried: Vec::new(),
        indentation: "",
        speaking: None,
    };
    body.lexer.neighbours = neighbours;
    if is_nobr {
        body.lexer.start_joining();
    }
    let may_be_wide = look_alikes::may_be_wide(text);
    while let Some(indentation) = body.lexer.line(tokens) {
        if may_be_wide {
            look_alikes::report_wide_signs(tokens, body.lexer.report);
        }
        if tokens.iter().any(|token| !token.is_blank() && !token.written.is_empty()) {
            body.blocks.start_line(indentation, body.lexer.report);
        }
        body.indentation = indentation;
        body.speaking = None;
        body.source_line(tokens);
        if body.blocks.overflowed() {
            break;
        }
    }
    let statements = body.blocks.finish(syntax, body.lexer.report);
    Read {
        content: Content { statements, widgets: body.blocks.take_widgets() },
        speakers: body.speakers,
        unsettled: body.unsettled,
    }
}

pub(super) struct Body<'s, 'r> {
    pub lexer: Lexer<'s, 'r>,
    /// Whether `-` is a speaker's turn.
    pub dashes: bool,
    pub blocks: &'r mut Blocks<'s>,
    pub speakers: Speakers<'s>,
    pub unsettled: Unsettled,
    /// Twine's styles that earlier lines left open.
    pub carried: Vec<Mark<EcoString>>,
    pub indentation: &'s str,
    /// Who spoke earlier in this source line, and inside how many blocks.
    pub speaking: Option<(Speaker<'s>, usize)>,
}

impl<'s> Body<'s, '_> {
    /// Reads, and empties, the tokens of a whole line as the lexer gives them.
    #[inline]
    fn source_line(&mut self, tokens: &mut Vec<Token<'s>>) {
        // Nearly every line is plain words or one macro, and those have nothing to pair or cut.
        if tokens.len() == 1
            && let Some(token) = tokens.pop()
        {
            match token.kind {
                Kind::Do(_) | Kind::Block(_) => return self.logic(token),
                Kind::Text if !is_arrow(&token) => return self.words(token),
                _ => tokens.push(token),
            }
        }
        inline::pair(tokens, self.lexer.report);
        self.line(tokens);
    }

    /// Reads, and empties, the tokens of a line or of a branch within one. Blocks and jumps cut it into pieces.
    pub(super) fn line(&mut self, tokens: &mut Vec<Token<'s>>) {
        if !tokens.iter().any(|token| cuts(token) || is_arrow(token)) {
            return self.piece(tokens);
        }
        let mut piece = Vec::new();
        let mut shows = false;
        // How many more tokens belong to a loop among the words.
        let mut in_loop = 0;
        let mut tokens = tokens.drain(..);
        while let Some(token) = tokens.next() {
            if in_loop > 0 {
                in_loop -= 1;
                piece.push(token);
            } else if let Some(length) = loop_among_words(&token, tokens.as_slice()) {
                in_loop = length;
                shows = true;
                piece.push(token);
            } else if is_arrow(&token) && !shows && self.speaking.is_none() {
                self.piece(&mut piece);
                return self.option(token, tokens);
            } else if cuts(&token) {
                self.piece(&mut piece);
                self.logic(token);
                shows = false;
            } else {
                shows |= token.shows();
                piece.push(token);
            }
        }
        self.piece(&mut piece);
    }

    fn piece(&mut self, tokens: &mut Vec<Token<'s>>) {
        if tokens.iter().any(|token| matches!(token.kind, Kind::Block(_))) {
            return self.sentence(tokens);
        }
        if let [others @ .., _] = tokens.as_slice()
            && is_only_links(others)
        {
            tag_last_link(tokens);
        }
        if !tokens.iter().any(Token::shows) || is_only_links(tokens) {
            return self.only_logic(tokens);
        }
        // An `if` sits inside the line when there is text beside it. Otherwise its branches are lines.
        if has_text_outside_ifs(tokens) || is_one_sentence(tokens) {
            let is_around_include = tokens.iter().any(has_include);
            return if is_around_include { self.sentence(tokens) } else { self.speech(tokens, None) };
        }
        for token in tokens.drain(..) {
            self.unfold(token, |body, mut tokens| body.line(&mut tokens));
        }
    }

    /// Keeps what a token does, and drops what it shows.
    pub(super) fn logic(&mut self, token: Token<'s>) {
        self.unfold(token, |body, mut tokens| body.only_logic(&mut tokens));
    }

    /// As [`logic`](Self::logic) for each token, and empties `tokens`.
    pub(super) fn only_logic(&mut self, tokens: &mut Vec<Token<'s>>) {
        for token in tokens.drain(..) {
            self.logic(token);
        }
    }

    /// Adds what a token does. An `if` becomes a block, and `branch` reads each of its branches.
    pub(super) fn unfold(&mut self, token: Token<'s>, branch: impl Fn(&mut Self, Vec<Token<'s>>)) {
        match token.kind {
            Kind::Do(statement) => self.blocks.push(statement.at(self.lexer.report.span(token.written))),
            Kind::Block(block) => self.block(block, token.written),
            Kind::Link(link) => self.link(*link, token.written),
            Kind::If(inline) => {
                for (index, arm) in inline.arms.into_iter().enumerate() {
                    self.block(Block::of_arm(index, arm.condition), arm.written);
                    branch(self, arm.tokens);
                }
                self.block(Block::End(BlockKind::If), inline.end);
            }
            _ => self.carry(&token),
        }
    }

    pub(super) fn link(&mut self, mut link: Link<'s>, written: &'s str) {
        let mut body = std::mem::take(&mut link.body);
        let speaking = self.speaking.take();
        self.block(Block::Link(Box::new(link)), written);
        self.line(&mut body);
        self.block(Block::End(BlockKind::Link), written);
        self.speaking = speaking;
    }

    pub(super) fn block(&mut self, block: Block<'s>, written: &'s str) {
        let leaves_branch = matches!(block, Block::Else(_) | Block::Case(_) | Block::End(_));
        if leaves_branch && self.speaking.is_some_and(|(_, depth)| depth >= self.blocks.depth()) {
            self.speaking = None;
        }
        self.blocks.apply(block, written, self.lexer.report);
    }

    /// Notes a style that lasts past the line's end, or the end of one.
    pub(super) fn carry(&mut self, token: &Token<'s>) {
        match &token.kind {
            // A tag that is opened on each line and never closed is one style, not a deep nest.
            Kind::Open { mark, lasting: true } if self.carried.len() < limits::NESTING / 8 => {
                self.carried.push(mark.clone())
            }
            Kind::Close(kind) => {
                if let Some(latest) = self.carried.iter().rposition(|mark| mark.kind() == *kind) {
                    self.carried.remove(latest);
                }
            }
            _ => {}
        }
    }
}

fn has_text_outside_ifs(tokens: &[Token<'_>]) -> bool {
    tokens.iter().any(|token| match token.kind {
        Kind::If(_) => false,
        Kind::Open { .. } => true,
        _ => token.shows(),
    })
}

/// Whether several `if`s each show a part of one sentence.
fn is_one_sentence(tokens: &[Token<'_>]) -> bool {
    let mut showing = 0;
    for token in tokens {
        let Kind::If(inline) = &token.kind else { continue };
        if inline.arms.iter().any(|arm| is_only_links(&arm.tokens) || opens_a_line(&arm.tokens)) {
            return false;
        }
        if token.shows() {
            showing += 1;
        }
    }
    showing > 1
}

fn opens_a_line(tokens: &[Token<'_>]) -> bool {
    let Some(first) = tokens.iter().find(|token| token.shows()) else { return false };
    matches!(first.kind, Kind::Text) && first.written.trim_start().starts_with(['@', '-'])
}

/// Whether a statement takes play away from the line that it stands in. An include does not: it joins the line.
pub(super) fn is_flow(token: &Token<'_>) -> bool {
    let Kind::Do(kind) = &token.kind else { return false };
    kind.is_jump() || kind.way() == Some(Way::Call) || matches!(kind, StatementKind::Input(_))
}

/// If a token opens a loop that shows words and ends on its line, how many of those that follow belong to it.
fn loop_among_words(token: &Token<'_>, following: &[Token<'_>]) -> Option<usize> {
    let Kind::Block(Block::For(_)) = token.kind else { return None };
    let mut open = 1;
    for (position, token) in following.iter().enumerate() {
        match token.kind {
            Kind::Block(Block::For(_)) if open == limits::NESTING => return None,
            Kind::Block(Block::For(_)) => open += 1,
            Kind::Block(Block::End(BlockKind::For)) if open > 1 => open -= 1,
            Kind::Block(Block::End(BlockKind::For)) => {
                let inside = &following[..position];
                let shows =
                    inside.iter().any(Token::shows) && !is_only_links(inside) && !inside.iter().any(is_arrow);
                return shows.then_some(position + 1);
            }
            _ => {}
        }
    }
    None
}

/// Whether the text before a token and the text after it cannot be one shown line.
pub(super) fn cuts(token: &Token<'_>) -> bool {
    match token.kind {
        Kind::Block(_) => true,
        Kind::If(_) => token.any(&is_flow) && !token.shows(),
        _ => is_flow(token),
    }
}

fn is_arrow(token: &Token<'_>) -> bool {
    matches!(token.kind, Kind::Text) && after_arrow(token.written).is_some()
}

/// What follows `->` at the start of a text. A word processor may have made a dash of its hyphen.
#[inline]
pub(super) fn after_arrow(text: &str) -> Option<&str> {
    text.trim_start().strip_prefix(['-', '–', '—', '－'])?.strip_prefix(['>', '＞'])
}

fn is_only_links(tokens: &[Token<'_>]) -> bool {
    let is_link = |token: &Token<'_>| matches!(token.kind, Kind::Link(_));
    let is_separator = |token: &Token<'_>| {
        token.written.chars().all(|c| c.is_whitespace() || matches!(c, '|' | '｜' | '*' | '-'))
    };
    tokens.iter().any(|token| token.any(&is_link))
        && !tokens.iter().any(|token| token.any(&|it| it.shows() && !is_link(it) && !is_separator(it)))
}
