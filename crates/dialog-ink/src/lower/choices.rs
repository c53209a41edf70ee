//! Lowers a row of choices. Each has two texts, both whole sentences: its label in the menu, and its echo after it.

use dialog_core::{
    story::{self, Expr, Operator, Statement, StatementKind, Stop, Text},
    text::{Joint, Spacing},
};
use foldhash::HashMap;

use super::{
    Lowerer,
    build::{read, visits},
    weave::Exit,
};
use crate::{
    names::Place,
    syntax::{Choice, FlowKind, Item, Piece},
};

impl<'s> Lowerer<'_, 's> {
    /// `items` begins with a choice, and has the others with all their bodies.
    pub(super) fn choices(
        &mut self,
        items: &[Item<'s>],
        depth: usize,
        exit: &Exit,
        stop: Option<Stop>,
        out: &mut Vec<Statement>,
    ) {
        if self.info().kind == FlowKind::Function {
            let help = "make this a knot, and enter it as a tunnel: `-> name ->`";
            return self.error("syntax", items[0].written(), "a function cannot offer a choice", help);
        }
        let span = self.span(items[0].written());
        let is_own_choice = |item: &Item<'_>| matches!(item, Item::Choice(choice) if choice.depth <= depth);
        let with_bodies: Vec<_> = items.chunk_by(|_, next| !is_own_choice(next)).collect();

        // Nothing can be shown while a menu is gathered, so a condition that may show something begins another.
        let groups: Vec<_> = with_bodies.chunk_by(|_, next| !self.condition_prints(&next[0])).collect();
        let gather =
            (groups.len() > 1 && matches!(exit, Exit::Onward)).then(|| self.hidden_name(items[0].written()));
        let exit = gather.clone().map_or(exit.clone(), Exit::Jump);
        for (position, group) in groups.iter().enumerate() {
            let mut body = Vec::with_capacity(group.len());
            for items in *group {
                let before = if self.condition_prints(&items[0]) { &mut *out } else { &mut body };
                let option = self.option(items, &exit, before);
                body.extend(option);
            }
            let stop = stop.filter(|_| position + 1 == groups.len());
            out.push(StatementKind::Offers { body, stop }.at(span));
        }
        out.extend(gather.map(|name| StatementKind::Label(story::Label { name }).at(span)));
    }

    fn condition_prints(&self, item: &Item<'s>) -> bool {
        let Item::Choice(choice) = item else { return false };
        choice.conditions.iter().any(|condition| self.output_of(condition).prints)
    }

    /// Lowers a choice and its body. What works out its label and its condition goes to `before`.
    fn option(&mut self, items: &[Item<'s>], exit: &Exit, before: &mut Vec<Statement>) -> Option<Statement> {
        let (item @ Item::Choice(choice), below) = items.split_first()? else { return None };
        let span = self.span(choice.written);
        let is_fallback = choice.start.is_empty() && choice.only.is_empty() && choice.inner.is_empty();
        self.begin_line();

        // The label and the echo step the same alternatives.
        let outer = self.shared_alternatives.take();
        self.shared_alternatives = (!choice.start.is_empty()).then(HashMap::default);
        let label = if is_fallback {
            let mut unseen = Text::plain(choice.written);
            unseen.verbatim = true;
            unseen
        } else {
            self.label_text(choice, before)
        };
        let condition = self.choice_condition(choice, before);

        let mut body = Vec::new();
        if !is_fallback {
            self.count_turn(span, &mut body);
        }
        if let Some(name) = choice.label {
            self.written_label(name, &mut body);
        }
        let echo = choice.start.iter().chain(&choice.inner).skip_while(|piece| piece.is_blank());
        let echo: Vec<_> = echo.chain(&choice.diverts).collect();
        self.begin_line();
        // After a menu the line is new anyway. Play may come to a fallback or a label in the middle of one.
        if echo.is_empty() && (is_fallback || choice.label.is_some()) {
            self.joint(Joint::NewLine, span, &mut body);
        } else if !echo.is_empty() {
            self.line(&echo, choice.written, true, &mut body);
        }
        self.shared_alternatives = outer;
        self.choice_body(item, below, exit, &mut body);

        let option =
            story::Choice { label, condition, once: choice.is_once, is_fallback, body, ..Default::default() };
        Some(StatementKind::Option(Box::new(option)).at(span))
    }

    fn label_text(&mut self, choice: &Choice<'s>, before: &mut Vec<Statement>) -> Text {
        let pieces: Vec<&Piece<'_>> = choice.start.iter().chain(&choice.only).collect();
        if pieces.iter().all(|piece| self.fits_in_text(piece)) {
            return self.label_sentence(&pieces, before);
        }
        let label =
            self.capture(choice.written, before, |this, out| this.line(&pieces, choice.written, false, out));
        let key: String = pieces.iter().map(|piece| piece.written).collect();
        let mut text = Text::of_value(read(&label.text));
        text.key = key.trim().into();
        text.spacing = Spacing::Trimmed;
        text
    }

    fn choice_condition(&mut self, choice: &Choice<'s>, before: &mut Vec<Statement>) -> Option<Expr> {
        let mut conditions = self.exprs(&choice.conditions, before);
        // A divert to a choice's label uses it up, as picking it does.
        if let Some(name) =
            choice.label.filter(|name| choice.is_once && self.survey.entered_labels.contains(name))
        {
            conditions.push(!visits(&self.names.full_name(Place { flow: self.flow, label: Some(name) })));
        }
        let mut conditions = conditions.into_iter();
        let first = conditions.next()?;
        let rest: Vec<_> = conditions.map(|condition| (Operator::And, condition)).collect();
        let span = first.span;
        Some(if rest.is_empty() {
            first
        } else {
            Expr::from(story::ExprKind::Chain(Box::new(first), rest)).at(span)
        })
    }
}
