//! Turns the tokens of one shown line into its catalog key and its template.

use super::{Cases, InlineIf, Kind, Token};
use crate::{
    limits,
    parse::Reporter,
    story::{Argument, Key, Text, TextBuilder},
    text::{Mark, MarkKind},
};

/// `carried` holds the styles that earlier lines left open.
#[inline]
pub(in crate::parse) fn compose<'s>(
    tokens: &[Token<'s>],
    carried: &[Mark],
    report: &mut Reporter<'s>,
) -> Text {
    if let ([Token { kind: Kind::Text, written }], []) = (tokens, carried) {
        return Text { markup: true, ..Text::plain(Key::within(report.source, written.trim())) };
    }
    compose_template(tokens, carried, report)
}

fn compose_template<'s>(tokens: &[Token<'s>], carried: &[Mark], report: &mut Reporter<'s>) -> Text {
    let mut key = String::with_capacity(128);
    write_key(tokens, &mut key);
    let mut composer = Composer { builder: TextBuilder::default(), open: Vec::new(), report };
    for mark in carried {
        composer.builder.open(mark.clone());
        composer.open.push(mark.kind());
    }
    composer.tokens(tokens);
    composer.builder.finish(key.trim())
}

fn write_key(tokens: &[Token<'_>], key: &mut String) {
    // A macro may span lines, but a key is one line.
    let write_macro = |written: &str, key: &mut String| {
        for (index, line) in written.split('\n').enumerate() {
            key.push_str(if index == 0 { line.trim_end() } else { line.trim() });
        }
    };
    for token in tokens {
        match &token.kind {
            Kind::Text if key.ends_with(' ') => key.push_str(token.written.trim_start_matches(' ')),
            Kind::Text => key.push_str(token.written),
            Kind::Space if key.ends_with(' ') => {}
            Kind::Space => key.push(' '),
            Kind::Do(_) | Kind::Decoration | Kind::Block(_) => {}
            Kind::If(inline) => {
                for arm in &inline.arms {
                    write_macro(arm.written, key);
                    write_key(&arm.tokens, key);
                }
                key.push_str(inline.end);
            }
            _ => write_macro(token.written, key),
        }
    }
}

struct Composer<'s, 'r> {
    builder: TextBuilder,
    /// The styles that are open, up to one more than may be.
    open: Vec<MarkKind>,
    report: &'r mut Reporter<'s>,
}

impl Composer<'_, '_> {
    fn tokens(&mut self, tokens: &[Token<'_>]) {
        for token in tokens {
            match &token.kind {
                Kind::Text => self.builder.words(token.written),
                Kind::Literal(words) => self.builder.words(words),
                Kind::Space => self.builder.words(" "),
                Kind::Open { mark, .. } => self.open(mark, token.written),
                Kind::Close(kind) => self.close(*kind),
                Kind::Pause(seconds) => self.builder.pause(*seconds),
                Kind::Value(value) => self.builder.value((**value).clone()),
                Kind::Count => self.builder.count(),
                Kind::Link(link) => self.tokens(&link.label),
                Kind::Number(number, decimals) => self.builder.number((**number).clone(), *decimals),
                Kind::Cases(cases) => self.cases(cases),
                Kind::If(inline) => self.branches(inline),
                Kind::Do(_) | Kind::Decoration | Kind::Block(_) => {}
            }
        }
    }

    fn open(&mut self, mark: &Mark, written: &str) {
        if self.open.len() == limits::NESTING {
            self.report.too_deep(written, "styles are");
        }
        if self.open.len() <= limits::NESTING {
            self.open.push(mark.kind());
        }
        self.builder.open(mark.clone());
    }

    fn close(&mut self, kind: MarkKind) {
        if let Some(latest) = self.open.iter().rposition(|&open| open == kind) {
            self.open.remove(latest);
        }
        self.builder.close(kind);
    }

    fn cases(&mut self, Cases { subject, cases }: &Cases<'_>) {
        self.builder.begin_cases(subject.clone());
        for (case, tokens) in cases {
            self.builder.case(case.clone());
            self.tokens(tokens);
        }
        self.builder.end();
    }

    fn branches(&mut self, inline: &InlineIf<'_>) {
        self.builder.begin_if();
        for arm in &inline.arms {
            let mut condition = arm.condition.clone().map(Argument::new);
            if let (Some(condition), Some(taken)) = (&mut condition, &arm.taken) {
                condition.expr = taken.clone().into();
            }
            self.builder.branch(condition);
            self.tokens(&arm.tokens);
        }
        self.builder.end();
    }
}
