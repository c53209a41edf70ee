//! Makes one text of the pieces of a line, with its values, conditions, alternatives and tags in it.

use dialog_core::{
    Span,
    program::Function,
    story::{Argument, Branch, Expr, Key, Statement, StatementKind, Text, TextBuilder},
    text::{Joint, Spacing},
};
use ecow::EcoString;

use super::{
    Lowerer,
    build::{equals, only_if, read},
    capture::Sink,
    exprs::unmarked,
    tags::Tags,
};
use crate::{
    syntax::{Alternatives, Body, Conditional, Expr as Written, Part, Piece, PieceKind},
    texts::{alternatives_name, case_of, outcomes, test_name, unescaped, value_name},
};

/// A text as it is built.
#[derive(Default)]
struct Draft {
    parts: Vec<DraftPart>,
    tags: Tags,
    /// Whether working out a piece has an effect. If so, each value is kept in a hidden local in its turn.
    has_effects: bool,
    /// The lists of what functions have shown before its first words, and after its last.
    opening: Vec<Expr>,
    closing: Vec<Expr>,
    has_words: bool,
}

/// One call of a [`TextBuilder`]. A function's line is built twice: to be shown, and to be put into another line.
#[derive(Clone)]
enum DraftPart {
    Words(EcoString),
    Value(Argument),
    If,
    Branch(Option<Argument>),
    Cases(Argument),
    Case(dialog_core::text::Case),
    End,
}

impl<'s> Lowerer<'_, 's> {
    /// Shows some pieces as one text. Only one that `is_first` in its line can name a speaker.
    pub(super) fn sentence(
        &mut self,
        pieces: &[&Piece<'s>],
        is_first: bool,
        spacing: Spacing,
        out: &mut Vec<Statement>,
    ) {
        let span = self.span_of(pieces);
        let mut draft = self.draft(pieces, !matches!(self.sink, Sink::Value { .. }), out);
        let key = self.key_of(pieces);
        for list in std::mem::take(&mut draft.opening) {
            self.glue_if(Expr::builtin(Function::StartsGlued, vec![list]), span, out);
        }

        let mut quoted = Vec::new();
        if self.sink != Sink::Screen {
            self.quote(draft.text(0, key.clone(), Spacing::Exact), spacing, span, &mut quoted);
        }
        let mut shown = Vec::new();
        if !matches!(self.sink, Sink::Value { .. }) {
            let (speaker, words) = if is_first { self.split_speaker(&key) } else { (None, &*key) };
            let name_length = key.len() - words.len();
            let own_key = if name_length == 0 { key.clone() } else { words.into() };
            let mut text = draft.text(name_length, own_key, spacing);
            if pieces.iter().all(|piece| piece.is_tag()) {
                // No glue after a tag can join the line before it.
                shown.push(StatementKind::Break.at(span));
            }
            std::mem::take(&mut draft.tags).give_to(&mut text);
            shown.push(StatementKind::Line { speaker, text }.at(span));
        }
        self.add_by_sink(quoted, shown, span, out);

        for list in draft.closing {
            self.glue_if(Expr::builtin(Function::EndsGlued, vec![list]), span, out);
        }
    }

    /// The text of a choice in its menu.
    pub(super) fn label_sentence(&mut self, pieces: &[&Piece<'s>], before: &mut Vec<Statement>) -> Text {
        let draft = self.draft(pieces, false, before);
        let mut text = draft.text(0, self.key_of(pieces), Spacing::Trimmed);
        draft.tags.give_to(&mut text);
        text
    }

    /// A text that is only these words, which have no escapes and no space at their ends.
    pub(super) fn plain_text(&self, words: &'s str, spacing: Spacing) -> Text {
        let is_spaced = words.contains("  ") || words.contains('\t');
        let key = if is_spaced { spacing.apply(words.into()).into() } else { self.info().script.key(words) };
        let mut text = Text::plain(key);
        text.markup = true;
        text.spacing = spacing;
        text
    }

    /// The character that words begin by naming, as in `Ann: Hello`, and the rest of them.
    pub(super) fn split_speaker<'w>(&self, words: &'w str) -> (Option<EcoString>, &'w str) {
        let characters = &self.declarations.characters;
        if let Some((name, rest)) = words.split_once(':').filter(|_| !characters.is_empty())
            && !rest.trim().is_empty()
        {
            let name = name.trim_end();
            let by_name = || characters.iter().find(|(_, character)| character.name.as_deref() == Some(name));
            if let Some((id, _)) = characters.get_key_value(name).or_else(by_name) {
                return (Some(id.clone()), rest.trim_start());
            }
        }
        (None, words)
    }

    fn span_of(&self, pieces: &[&Piece<'s>]) -> Span {
        let mut solid =
            pieces.iter().filter(|piece| !piece.is_blank()).map(|piece| self.span(piece.written.trim()));
        let first = solid.next().unwrap_or_default();
        first.to(solid.next_back().unwrap_or(first))
    }

    /// The pieces as they were typed, without their tags. A choice's words may meet with two spaces between them.
    fn key_of(&self, pieces: &[&Piece<'s>]) -> Key {
        if let [only] = pieces
            && !only.is_tag()
        {
            return self.info().script.key(only.written.trim());
        }
        let whole: String =
            pieces.iter().filter(|piece| !piece.is_tag()).map(|piece| piece.written).collect();
        whole.trim().into()
    }

    /// With `directs`, a tag that reads as a command is given as one too.
    fn draft(&mut self, pieces: &[&Piece<'s>], directs: bool, out: &mut Vec<Statement>) -> Draft {
        let has_effects = pieces.iter().any(|piece| self.has_effects(piece));
        let mut draft = Draft { has_effects, tags: Tags::new(directs), ..Draft::default() };
        let mut statements = Vec::new();
        for piece in pieces {
            self.add_piece(piece, &mut draft, &mut statements);
        }
        out.append(&mut draft.tags.beforehand);
        out.append(&mut statements);
        draft
    }

    fn has_effects(&self, piece: &Piece<'s>) -> bool {
        let is_plain_tag = matches!(&piece.kind, PieceKind::Tag(inside) if inside.iter().all(|it| matches!(it.kind, PieceKind::Words)));
        !is_plain_tag
            && Part::Piece(piece).any(|part| match part {
                Part::Piece(inner) => matches!(inner.kind, PieceKind::Alternatives(_) | PieceKind::Tag(_)),
                Part::Expr(expr) => self.needs_statements(expr),
                Part::Item(_) => true,
            })
    }

    fn add_piece(&mut self, piece: &Piece<'s>, draft: &mut Draft, out: &mut Vec<Statement>) {
        match &piece.kind {
            PieceKind::Words => {
                draft.parts.push(DraftPart::Words(unescaped(piece.written).into()));
                if !piece.is_blank() {
                    draft.has_words = true;
                    draft.closing.clear();
                }
            }
            PieceKind::Space => draft.parts.push(DraftPart::Words(" ".into())),
            PieceKind::Tag(inside) => self.tag(inside, piece.written, &mut draft.tags, out),
            PieceKind::Value(value) => self.add_value(value, draft, out),
            PieceKind::Conditional(conditional) => {
                self.add_conditional(conditional, piece.written, draft, out)
            }
            PieceKind::Alternatives(alternatives) => {
                self.add_alternatives(alternatives, piece.written, draft, out)
            }
            // These never fit in a text.
            PieceKind::Glue | PieceKind::Divert(_) => {}
        }
    }

    fn add_value(&mut self, value: &Written<'s>, draft: &mut Draft, out: &mut Vec<Statement>) {
        let output = self.output_of(value);
        let mut expr = if output.prints {
            let shown = self.capture_value(value, out);
            if output.has_glue && draft.tags.open_branches == 0 {
                draft.opening.extend((!draft.has_words).then(|| read(&shown.list)));
                draft.closing = vec![read(&shown.list)];
            }
            read(&shown.text)
        } else {
            draft.closing.clear();
            self.expr(value, out)
        };
        if draft.has_effects {
            self.park(&mut expr, value.written, out);
        }
        draft.parts.push(DraftPart::Value(Argument::named(value_name(value), expr)));
    }

    fn add_conditional(
        &mut self,
        conditional: &Conditional<'s>,
        written: &'s str,
        draft: &mut Draft,
        out: &mut Vec<Statement>,
    ) {
        draft.parts.push(DraftPart::If);
        let mut branches = Vec::new();
        for branch in &conditional.branches {
            let test = branch.test.as_ref().map(|test| {
                let mut condition = unmarked(self.expr(test, out));
                if draft.has_effects {
                    self.park(&mut condition, test.written, out);
                }
                Argument::named(test_name(test), condition)
            });
            let condition = test.as_ref().map(|test| test.expr.clone());
            draft.parts.push(DraftPart::Branch(test));
            branches.push(Branch { condition, body: self.add_body(&branch.body, draft) });
        }
        draft.parts.push(DraftPart::End);
        self.add_branches(branches, written, out);
    }

    fn add_alternatives(
        &mut self,
        alternatives: &Alternatives<'s>,
        written: &'s str,
        draft: &mut Draft,
        out: &mut Vec<Statement>,
    ) {
        let position = self.step_alternatives(alternatives, written, out);
        draft.parts.push(DraftPart::Cases(Argument::named(alternatives_name(alternatives), read(&position))));
        let mut branches = Vec::new();
        for outcome in 0..outcomes(alternatives) {
            draft.parts.push(DraftPart::Case(case_of(outcome, alternatives)));
            let body = alternatives.bodies.get(outcome).map_or(Vec::new(), |body| self.add_body(body, draft));
            let is_last = outcome + 1 == outcomes(alternatives);
            branches.push(Branch {
                condition: (!is_last).then(|| equals(read(&position), outcome as u32)),
                body,
            });
        }
        draft.parts.push(DraftPart::End);
        self.add_branches(branches, written, out);
    }

    /// Adds the pieces of one branch, and returns the statements that they need.
    fn add_body(&mut self, body: &Body<'s>, draft: &mut Draft) -> Vec<Statement> {
        let mut out = Vec::new();
        let Body::Inline(pieces) = body else { return out };
        draft.tags.open_branches += 1;
        for piece in pieces {
            self.add_piece(piece, draft, &mut out);
        }
        draft.tags.open_branches -= 1;
        out
    }

    fn add_branches(&self, branches: Vec<Branch>, written: &str, out: &mut Vec<Statement>) {
        if branches.iter().any(|branch| !branch.body.is_empty()) {
            out.push(StatementKind::If { branches }.at(self.span(written)));
        }
    }

    fn glue_if(&mut self, condition: Expr, span: Span, out: &mut Vec<Statement>) {
        let mut glue = Vec::new();
        self.joint(Joint::Glue, span, &mut glue);
        out.push(only_if(condition, glue, span));
    }
}

impl Draft {
    /// The text, less the speaker's name in its first `skipped` bytes.
    fn text(&self, skipped: usize, key: Key, spacing: Spacing) -> Text {
        let mut parts = self.parts.clone();
        if let Some(DraftPart::Words(first)) = parts.first_mut().filter(|_| skipped > 0) {
            *first = first.trim_start().get(skipped..).unwrap_or_default().into();
        }
        let key = if key.contains("  ") && spacing != Spacing::Trimmed {
            Spacing::Line.apply(key.to_string()).into()
        } else {
            key
        };
        let mut text = if is_only(&parts, &key, spacing) { Text::plain(key) } else { build(parts, key) };
        text.markup = true;
        text.verbatim = !self.has_words;
        text.spacing = spacing;
        text
    }
}

/// Whether some parts show just as a key reads.
fn is_only(parts: &[DraftPart], key: &str, spacing: Spacing) -> bool {
    let mut whole = String::new();
    for part in parts {
        let DraftPart::Words(words) = part else { return false };
        whole.push_str(words);
    }
    // Space at its ends shows when it is joined to another.
    let has_edges = whole.trim().len() < whole.len();
    (!has_edges || spacing == Spacing::Trimmed) && spacing.apply(whole) == key
}

fn build(parts: Vec<DraftPart>, key: Key) -> Text {
    let mut builder = TextBuilder::default();
    let is_one_part = parts.len() == 1;
    for part in parts {
        match part {
            DraftPart::Words(words) => builder.exact_words(&words),
            DraftPart::Value(value) => builder.value(value),
            DraftPart::If => builder.begin_if(),
            DraftPart::Branch(test) => builder.branch(test),
            DraftPart::Cases(subject) => builder.begin_cases(subject),
            DraftPart::Case(case) => builder.case(case),
            DraftPart::End => builder.end(),
        }
    }
    // One part would be taken for the key, and lose the space at its ends.
    if is_one_part {
        builder.exact_words("");
    }
    builder.finish(key)
}
