//! Makes a shown line of its tokens: speaker, tags, and the logic that stands among the words.

use super::{
    body::Body,
    tags::{is_aside, take_tag, take_tail},
    turns::{Speaker, Turn},
};
use crate::{
    parse::{
        inline::{self, Kind, Token},
        speakers::Opening,
    },
    source::Span,
    story::{StatementKind, Tags, Text},
    text::Edges,
};

impl<'s> Body<'s, '_> {
    /// Adds a line that is only words: as [`speech`](Self::speech) would, without looking for what cannot be there.
    pub(super) fn words(&mut self, token: Token<'s>) {
        let span = self.lexer.report.span(token.written.trim_ascii());
        let mut tags = Tags::default();
        let mut tokens = [token];
        while take_tag(&mut tokens[0].written, &mut tags) {}
        let speaker = self.take_speaker(&mut tokens, &mut tags, false);
        if tokens[0].is_blank() {
            return self.report_unused_look(&tags, span);
        }
        let text = self.text(&tokens, tags);
        self.push_line(speaker, text, span);
    }

    /// Adds the line, and empties `tokens`. A piece of a sentence that has an include comes with its `edges`.
    pub(super) fn speech(&mut self, tokens: &mut Vec<Token<'s>>, edges: Option<Edges>) {
        let leading = tokens.iter().take_while(|token| is_aside(token)).count();
        for token in tokens.drain(..leading) {
            self.logic(token);
        }
        let Some(first) = tokens.first() else { return };
        let last = tokens.last().unwrap_or(first);
        let report = &self.lexer.report;
        let span = report.span(first.written.trim_start()).to(report.span(last.written.trim_end()));

        let (mut tags, trailing) = take_tail(tokens);
        self.join_computed_id(tokens);
        let speaker = self.take_speaker(tokens, &mut tags, edges.is_some());
        if tokens.iter().any(Token::shows) {
            let afterwards = self.hoist(tokens);
            let mut text = self.text(tokens, tags);
            text.pad(edges.unwrap_or_default());
            self.push_line(speaker, text, span);
            for statement in afterwards {
                self.blocks.push(statement);
            }
            self.speaking = Some((speaker.continued(), self.blocks.depth()));
            for token in tokens.drain(..) {
                self.carry(&token);
            }
        } else if edges.is_some() {
            // The speaker and the tags are for the included words.
            self.push_line(speaker, Text { tags: Some(Box::new(tags)), ..Text::wordless() }, span);
            self.speaking = Some((speaker.continued(), self.blocks.depth()));
            self.only_logic(tokens);
        } else {
            self.report_unused_look(&tags, span);
            self.speaking = Some((speaker, self.blocks.depth()));
            self.only_logic(tokens);
        }
        for token in trailing.into_iter().rev() {
            self.logic(token);
        }
    }

    fn push_line(&mut self, speaker: Speaker<'s>, text: Text, span: Span) {
        let speaker = match speaker {
            Speaker::Narrator => None,
            Speaker::Named(id) => Some(id.into()),
            Speaker::Dash(turn) => {
                self.unsettled.insert(span, turn);
                None
            }
        };
        self.blocks.push_plain(StatementKind::Line { speaker, text }.at(span));
    }

    fn report_unused_look(&mut self, tags: &Tags, span: Span) {
        if let Some(look) = &tags.look {
            let help = format!("add the line, or change the look alone with `<<show ID {look}>>`");
            let at = self.lexer.report.source.slice(span);
            self.lexer.report.warning("unused-look", at, "this look has no line to go with", &help);
        }
    }

    #[inline]
    pub(super) fn text(&mut self, tokens: &[Token<'s>], tags: Tags) -> Text {
        let mut text = inline::compose(tokens, &self.carried, self.lexer.report);
        if tags.id.is_some() || tags.voice.is_some() || tags.look.is_some() || !tags.others.is_empty() {
            text.tags = Some(Box::new(tags));
        }
        text
    }

    /// Makes one token of text from the opening of `@$who(sad) Hello`, which was read as a variable among words.
    fn join_computed_id(&self, tokens: &mut Vec<Token<'s>>) {
        let [sign, variable, rest @ ..] = tokens.as_slice() else { return };
        let is_sign = matches!(sign.kind, Kind::Text) && sign.written.trim_start() == "@";
        if !is_sign || !matches!(variable.kind, Kind::Value(_)) || !variable.written.starts_with(['$', '_']) {
            return;
        }
        let report = &self.lexer.report;
        let mut span = report.span(sign.written).to(report.span(variable.written));
        let mut count = 2;
        for words in rest {
            let next = report.span(words.written);
            if !matches!(words.kind, Kind::Text) || next.start != span.end {
                break;
            }
            span = span.to(next);
            count += 1;
        }
        tokens.splice(..count, [Kind::Text.at(report.source.slice(span))]);
    }

    fn take_speaker(&mut self, tokens: &mut [Token<'s>], tags: &mut Tags, has_include: bool) -> Speaker<'s> {
        let inherited = self.speaking.map_or(Speaker::Narrator, |(speaker, _)| speaker);
        let Some((Token { kind: Kind::Text, written }, others)) = tokens.split_first_mut() else {
            return inherited;
        };
        let mut rest = written.trim_start();
        let speaker = match Opening::take(&mut rest, true) {
            Opening::Id { id, look } => {
                self.speakers.register(id, self.lexer.report);
                tags.look = look.map(Into::into);
                Speaker::Named(id)
            }
            Opening::Dash(dash) if self.dashes && self.speaking.is_none() => {
                let has_text = has_include || !rest.is_empty() || others.iter().any(Token::shows);
                if self.speakers.dash(dash, has_text, self.lexer.report) {
                    Speaker::Dash(Turn::Next)
                } else {
                    Speaker::Narrator
                }
            }
            Opening::Narration if self.speaking.is_none() => {
                self.speakers.narration(rest, self.lexer.report);
                return inherited;
            }
            _ => return inherited,
        };
        *written = rest;
        speaker
    }
}
