//! Emits the ops of menus and links.

use super::{Emitter, LATER, fingerprints};
use crate::{
    program::{ChoiceId, ChoiceInfo, Op, OpId, fingerprint::Kind, tables::Extent},
    source::Span,
    story::{Choice, NodeKind, Statement, StatementKind, Stop},
};

/// Options whose bodies are emitted after their menu.
type Offered<'a> = Vec<(ChoiceId, &'a Choice, Span)>;

impl<'a> Emitter<'a> {
    pub(super) fn menu(&mut self, options: &'a [Statement], span: Span) {
        self.any_menu(options, false, None, span);
    }

    /// A menu whose options wait for play to stop, which it does here if there is a `stop`.
    pub(super) fn deferred_menu(&mut self, options: &'a [Statement], stop: Option<Stop>, span: Span) {
        self.any_menu(options, true, stop, span);
    }

    fn any_menu(&mut self, options: &'a [Statement], defers: bool, stop: Option<Stop>, span: Span) {
        let gather = self.op(Op::Gather, Kind::Gather as u32, span);
        let mut offered = Offered::new();
        self.options(options, &mut offered);
        let fingerprint = self.menu_fingerprint(gather, &offered);
        let menu = self.op(Op::Menu { after: LATER, defers }, fingerprint, span);
        let outer = self.menu.replace(gather);
        let mut exits = vec![menu];
        match stop {
            Some(stop) => _ = self.op(Op::Stop(stop), Kind::Structure as u32, span),
            None if defers => exits.push(self.jump(span)),
            None => {}
        }
        for (id, choice, span) in offered {
            self.tables.choices[id.index()].body = self.here();
            self.block(&choice.body);
            exits.push(self.jump(span));
        }
        self.menu = outer;
        self.land(exits);
    }

    /// A hash of all that decides what a menu offers, whatever the order of its options.
    fn menu_fingerprint(&mut self, gather: OpId, offered: &Offered<'a>) -> u32 {
        let since_gather = self.tables.fingerprints[gather.next().index()..].to_vec();
        let with_conditions = since_gather.split_inclusive(|&fingerprint| Kind::Offer.has(fingerprint));
        let mut sum = 0_u32;
        for (ops, (_, choice, _)) in with_conditions.zip(offered) {
            let terms = self.terms_fingerprint(choice);
            self.hasher.count(terms);
            for &fingerprint in ops {
                self.hasher.count(fingerprint);
            }
            sum = sum.wrapping_add(self.hasher.finish(Kind::Structure));
        }
        Kind::Menu.with_hash(sum)
    }

    /// A hash of whether a choice can be picked only once, and of what it needs.
    fn terms_fingerprint(&mut self, choice: &Choice) -> u32 {
        let needs = choice.needs.as_ref().map_or(0, |needs| fingerprints::condition(&mut self.hasher, needs));
        needs ^ u32::from(choice.once)
    }

    /// A menu holds its options, the conditions and loops around them, and what sets their values.
    fn options(&mut self, options: &'a [Statement], offered: &mut Offered<'a>) {
        for statement in options {
            let span = statement.span;
            match &statement.kind {
                StatementKind::Option(choice) => offered.push((self.offer(choice, span), choice, span)),
                StatementKind::If { branches } => {
                    self.branches(branches, span, |this, body| this.options(body, offered))
                }
                StatementKind::Loop(rounds) => {
                    self.rounds(rounds, span, |this, body| this.options(body, offered))
                }
                _ => self.statement(statement),
            }
        }
    }

    fn offer(&mut self, choice: &Choice, span: Span) -> ChoiceId {
        let test = self.unless(choice.condition.as_ref(), span);
        let id = self.choice(choice);
        let node = self.names.written(self.node);
        let fingerprint = if node.kind == NodeKind::Built {
            // Without the name, the marks of a deleted node would pass to any other with as many options.
            let position = id.0 - self.first_choice.0;
            Kind::Offer.fingerprint(&format!("{} {position}", node.name))
        } else {
            Kind::Offer.fingerprint(&choice.label.key)
        };
        self.op(Op::Offer { choice: id }, fingerprint, span);
        self.land(test);
        id
    }

    pub(super) fn link(&mut self, choice: &'a Choice, span: Span) {
        let test = self.unless(choice.condition.as_ref(), span);
        let id = self.choice(choice);
        // These are no part of the link's identity, but its node has changed if they have.
        let terms = self.terms_fingerprint(choice);
        self.node_content.extend(terms.to_le_bytes());
        let fingerprint = Kind::Link.fingerprint(&choice.label.key);
        let link = self.op(Op::Link { choice: id, after: LATER }, fingerprint, span);
        self.tables.choices[id.index()].body = self.here();
        let outer = self.menu.take();
        self.block(&choice.body);
        self.menu = outer;
        if !choice.body.last().is_some_and(|last| last.kind.is_jump()) {
            self.op(if choice.stays { Op::Rejoin } else { Op::Leave }, Kind::Structure as u32, span);
        }
        self.land(test);
        self.land([link]);
    }

    fn choice(&mut self, choice: &Choice) -> ChoiceId {
        let label = self.text(&choice.label);
        let needs = choice.needs.as_ref().map(|needs| self.codes.of(needs));
        // A `_word` that is only text has no variable.
        let mut kept: Vec<_> =
            choice.keeps.iter().filter_map(|it| self.names.variable(it, self.node)).collect();
        kept.sort_unstable();
        kept.dedup();
        let keeps = Extent::extend(&mut self.tables.kept, kept);
        self.tables.choices.push(ChoiceInfo {
            label,
            needs,
            once: choice.once,
            keeps_place: choice.keeps_place,
            is_fallback: choice.is_fallback,
            stays: choice.stays,
            body: LATER,
            keeps,
        });
        ChoiceId::at(self.tables.choices.len() - 1)
    }
}
