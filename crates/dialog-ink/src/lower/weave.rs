//! Lowers the flow of a knot: its lines, and the choices and gathers that branch and join.
//!
//! A gather begins a section, which has some lines and then its choices. A choice's body is all that stands below it
//! up to the next choice or gather of its depth, and may be a deeper weave:
//!
//! ```text
//! "Well?"              lines
//! * Run                Offers, and stop
//!   * * Left             body: Offers, and stop
//!   * * Right
//!   - - You run.               lines, and then on to the next section
//! * Stay                 body: on to the next section
//! - Night falls.       lines
//! ```

use dialog_core::{
    Diagnostic, Span,
    story::{Label, Statement, StatementKind, Stop},
    text::Joint,
};
use ecow::EcoString;

use super::{Lowerer, build::jump};
use crate::{
    names::Place,
    syntax::{Arrow, FlowKind, Item, Part, PieceKind},
};

/// Where play goes when it comes to the end of what is written.
#[derive(Clone)]
pub(super) enum Exit {
    /// To the statement after the weave.
    Onward,
    Stop(Stop),
    /// To a hidden label.
    Jump(EcoString),
}

/// What follows a weave's first choices. After any later ones, play stops.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FirstChoices {
    Stop(Stop),
    /// Play goes on after the weave, as it does after choices in braces.
    GoOn,
}

impl<'s> Lowerer<'_, 's> {
    /// An included file with nothing above its knots has no node.
    pub(super) fn top_of_file(&mut self) -> Option<Vec<Statement>> {
        let items = self.info().body;
        let mut out = Vec::new();
        if self.flow == 0 {
            self.weave(items, 1, &Exit::Stop(Stop::Done), FirstChoices::Stop(Stop::Done), &mut out);
            return Some(out);
        }
        let back = self.returns_of_includes.remove(&self.flow)?;
        self.weave(items, 1, &Exit::Jump(back.clone()), FirstChoices::GoOn, &mut out);
        self.leave(&Exit::Jump(back), items, &mut out);
        Some(out)
    }

    pub(super) fn knot(&mut self) -> Vec<Statement> {
        let info = self.info();
        let mut out = Vec::with_capacity(info.body.len() + 1);
        let first_stitch = self.names.flows.get(self.flow + 1).filter(|it| it.knot == Some(self.flow));
        if info.body.is_empty() && first_stitch.is_some_and(|stitch| stitch.parameters.is_empty()) {
            self.enter_first_stitch(&mut out);
        } else {
            self.weave(info.body, 1, &Exit::Stop(Stop::RanOut), FirstChoices::Stop(Stop::RanOut), &mut out);
        }
        out
    }

    /// Lowers the lines of one branch in braces.
    pub(super) fn block(&mut self, items: &[Item<'s>], out: &mut Vec<Statement>) {
        let depth = items.iter().find_map(Item::depth).unwrap_or(1);
        self.weave(items, depth, &Exit::Stop(Stop::RanOut), FirstChoices::GoOn, out);
    }

    /// Lowers what stands below a choice.
    pub(super) fn choice_body(
        &mut self,
        choice: &Item<'s>,
        items: &[Item<'s>],
        exit: &Exit,
        out: &mut Vec<Statement>,
    ) {
        match items.iter().find_map(Item::depth) {
            Some(depth) => self.weave(items, depth, exit, FirstChoices::Stop(Stop::RanOut), out),
            None => {
                self.items(items, out);
                let written = if items.is_empty() { std::slice::from_ref(choice) } else { items };
                self.leave(exit, written, out);
            }
        }
    }

    /// Lowers a weave, whose own choices and gathers are those that are no deeper than `depth`.
    fn weave(
        &mut self,
        items: &[Item<'s>],
        depth: usize,
        exit: &Exit,
        first: FirstChoices,
        out: &mut Vec<Statement>,
    ) {
        if self.is_too_deep(items, depth) {
            return;
        }
        let is_own_gather =
            |item: &Item<'_>| matches!(item, Item::Gather { depth: own, .. } if *own <= depth);
        let mut sections = items.chunk_by(|_, next| !is_own_gather(next)).peekable();
        if items.is_empty() && first != FirstChoices::GoOn {
            self.leave(exit, items, out);
        }
        let mut next_choices = first;
        let mut after_weave = None;
        while let Some(section) = sections.next() {
            let is_last = sections.peek().is_none();
            let own_exit = if is_last { exit.clone() } else { Exit::Onward };
            let first_choice =
                section.iter().position(|item| matches!(item, Item::Choice(it) if it.depth <= depth));
            let (lead, choices) = section.split_at(first_choice.unwrap_or(section.len()));
            let gather_of_deeper = self.lead(lead, depth, &own_exit, out);

            match next_choices {
                _ if choices.is_empty() => {}
                FirstChoices::Stop(stop) => self.choices(choices, depth, &own_exit, Some(stop), out),
                FirstChoices::GoOn if is_last => self.choices(choices, depth, exit, None, out),
                FirstChoices::GoOn => {
                    let written = choices[0].written();
                    let gather = self.hidden_name(written);
                    let end = self.hidden_name(written);
                    self.choices(choices, depth, &Exit::Jump(gather.clone()), None, out);
                    out.push(jump(&end, self.span(written)));
                    out.push(label(gather, self.span(written)));
                    after_weave = Some(label(end, self.span(written)));
                }
            }
            if !choices.is_empty() {
                next_choices = FirstChoices::Stop(Stop::RanOut);
            } else if is_last && next_choices != FirstChoices::GoOn {
                // Deeper choices that were offered on the way have to be shown first.
                let has_choices = lead.iter().any(|item| matches!(item, Item::Choice(_)));
                let stops = has_choices && !matches!(exit, Exit::Stop(_));
                self.leave(if stops { &Exit::Stop(Stop::RanOut) } else { exit }, section, out);
            }
            out.extend(gather_of_deeper);
        }
        out.extend(after_weave);
    }

    /// Lowers a section up to its own choices. If it has deeper ones, play goes straight on past those, and this
    /// returns any label that they need at the section's end.
    fn lead(
        &mut self,
        lead: &[Item<'s>],
        depth: usize,
        exit: &Exit,
        out: &mut Vec<Statement>,
    ) -> Option<Statement> {
        let first_deeper = lead.iter().position(|item| item.depth().is_some_and(|own| own > depth));
        let (lines, deeper) = lead.split_at(first_deeper.unwrap_or(lead.len()));
        self.items(lines, out);
        let first = deeper.first()?;
        let name = matches!(exit, Exit::Onward).then(|| self.hidden_name(first.written()));
        let exit = name.clone().map_or(exit.clone(), Exit::Jump);
        self.weave(deeper, first.depth()?, &exit, FirstChoices::GoOn, out);
        Some(label(name?, self.span(first.written())))
    }

    fn is_too_deep(&mut self, items: &[Item<'s>], depth: usize) -> bool {
        const DEEPEST: usize = dialog_core::limits::NESTING / 2;
        let Some(point) = items.iter().find(|item| item.depth().is_some()).filter(|_| depth > DEEPEST) else {
            return false;
        };
        let message = format!("choices are nested more than {DEEPEST} deep");
        self.error("too-deep", point.written(), message, "move a part of this into a knot of its own");
        true
    }

    /// Lowers lines among which there is no choice.
    pub(super) fn items(&mut self, items: &[Item<'s>], out: &mut Vec<Statement>) {
        for item in items {
            self.begin_line();
            match item {
                Item::Words(written) => self.plain_line(written, out),
                Item::Line { written, pieces, ends_line } => {
                    self.line(&pieces.iter().collect::<Vec<_>>(), written, *ends_line, out);
                }
                Item::Logic { written, logic } => self.logic(logic, written, out),
                Item::Gather { label: Some(name), .. } => self.written_label(name, out),
                Item::Include { written, position } => self.include(written, *position, out),
                Item::Gather { label: None, .. } | Item::Choice(_) => {}
            }
        }
    }

    pub(super) fn written_label(&mut self, name: &'s str, out: &mut Vec<Statement>) {
        let whole = self.names.full_name(Place { flow: self.flow, label: Some(name) });
        out.push(label(whole, self.span(name)));
    }

    /// Plays what an included file has above its knots.
    fn include(&mut self, written: &'s str, position: usize, out: &mut Vec<Statement>) {
        let Some(file) = self.names.files.get(self.flow).filter(|_| self.info().kind == FlowKind::Top) else {
            return;
        };
        let included = file.included.get(position).copied().flatten();
        let Some(included) = included.filter(|&it| !self.names.files[it].top.is_empty()) else { return };
        let back = self.hidden_name(written);
        let span = self.span(written);
        out.push(jump(&self.names.flows[included].name, span));
        out.push(label(back.clone(), span));
        self.joint(Joint::NewLine, span, out);
        self.returns_of_includes.insert(included, back);
    }

    /// Ends a run of lines, unless play has left it already.
    fn leave(&mut self, exit: &Exit, items: &[Item<'s>], out: &mut Vec<Statement>) {
        if out.last().is_some_and(|last| last.kind.is_jump()) {
            return;
        }
        let last = items.last().map_or(self.info().written, Item::written);
        let span = self.span(last.lines().next().unwrap_or(last));
        match exit {
            Exit::Onward => {}
            Exit::Jump(name) => out.push(jump(name, span)),
            Exit::Stop(stop) => {
                out.push(StatementKind::Stop { stop: *stop }.at(span));
                if *stop == Stop::RanOut && !items.iter().any(may_lead_on) {
                    let source = self.info().script.source;
                    let warning = Diagnostic::warning(
                        "runs-out",
                        source,
                        span,
                        "the story runs out of content after this",
                    );
                    self.diagnostics.push(
                        warning.help("add a divert, a choice or a gather, or `-> END` if this is an ending"),
                    );
                }
            }
        }
    }
}

fn label(name: EcoString, span: Span) -> Statement {
    StatementKind::Label(Label { name }).at(span)
}

/// Whether a line has something in it that play may go on by.
fn may_lead_on(item: &Item<'_>) -> bool {
    Part::Item(item).any(|part| match part {
        Part::Piece(piece) => {
            matches!(&piece.kind, PieceKind::Divert(divert) if divert.kind != Arrow::Tunnel)
        }
        Part::Item(inner) => matches!(inner, Item::Choice(_)) && !std::ptr::eq(inner, item),
        Part::Expr(_) => false,
    })
}
