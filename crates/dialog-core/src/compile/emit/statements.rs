//! Emits the ops of statements.

use super::{Emitter, LATER, LoopExits, fingerprints};
use crate::{
    program::{
        CommandId, NodeId, NodeSetId, Op, OpId, VariableId,
        fingerprint::{END_OF_ROUND, Kind},
    },
    source::Span,
    story::{
        Branch, Expr, ExprKind, Input, Loop, Order, Rounds, Statement, StatementKind, Target, Text, Variable,
        Way,
    },
    text::Joint,
};

impl<'a> Emitter<'a> {
    pub(super) fn block(&mut self, body: &'a [Statement]) {
        for statement in body {
            self.statement(statement);
        }
    }

    pub(super) fn statement(&mut self, statement: &'a Statement) {
        let span = statement.span;
        let (op, fingerprint) = match &statement.kind {
            StatementKind::Line { speaker, text } => self.line(speaker.as_deref(), text),
            StatementKind::Glue(glue) => {
                self.tables.has_glue = true;
                (Op::Glue(*glue), Kind::Structure as u32)
            }
            StatementKind::Unglue => (Op::Unglue, Kind::Structure as u32),
            StatementKind::Break => (Op::Break, Kind::Structure as u32),
            StatementKind::Joint { joint } => {
                self.tables.has_glue |= matches!(joint, Joint::Glue | Joint::EndCall);
                (Op::Joint(*joint), Kind::Structure as u32)
            }
            StatementKind::Quote(quote) => {
                // What is quoted may have line breaks in it.
                self.tables.has_glue = true;
                let op = Op::Quote { variable: self.variable(&quote.variable), text: self.text(&quote.text) };
                (op, Kind::Set.fingerprint(&quote.text.key))
            }
            StatementKind::Divert(divert) => self.divert(divert, statement),
            StatementKind::Label(label) => return self.label(label, span),
            StatementKind::Visit(target) => (Op::Visit { node: self.target(target) }, Kind::Structure as u32),
            StatementKind::Stop { stop } => (Op::Stop(*stop), Kind::Goto.fingerprint("-> DONE")),
            StatementKind::EndTunnel => (Op::EndTunnel, Kind::Goto.fingerprint("->->")),
            StatementKind::Offers { body, stop } => return self.deferred_menu(body, *stop, span),
            StatementKind::Menu { body } => return self.menu(body, span),
            StatementKind::Option(_) => return self.menu(std::slice::from_ref(statement), span),
            StatementKind::Link(choice) => return self.link(choice, span),
            StatementKind::Set(assignment) => {
                (self.set(&assignment.variable, statement), fingerprints::set(&mut self.hasher, assignment))
            }
            StatementKind::Evaluate { value } => {
                let Some((variable, _)) = value.changed_place() else { return };
                (self.set(variable, statement), fingerprints::of_expr(&mut self.hasher, value, Kind::Set))
            }
            StatementKind::Unset { variable } => {
                (self.set(variable, statement), fingerprints::unset(&mut self.hasher, variable))
            }
            StatementKind::Loop(rounds) => return self.rounds(rounds, span, Self::block),
            StatementKind::LeaveLoop | StatementKind::ContinueLoop => return self.jump_in_loop(statement),
            StatementKind::Silently { body } => return self.block(body),
            StatementKind::Jump(jump) => {
                let op = Op::Enter {
                    way: jump.way,
                    name: self.codes.operands_of(statement),
                    among: self.node_set(statement),
                };
                let kind = if jump.way == Way::Goto { Kind::Goto } else { Kind::Call };
                (op, fingerprints::of_expr(&mut self.hasher, &jump.name, kind))
            }
            // Lowering leaves none of these.
            StatementKind::When { .. } | StatementKind::Widget(_) | StatementKind::LeaveWith { .. } => return,
            StatementKind::Input(input) => self.input(input),
            StatementKind::If { branches } => return self.branches(branches, span, Self::block),
            StatementKind::Once { body } => {
                let once = self.op(Op::Once { after: LATER }, Kind::Once as u32, span);
                self.block(body);
                return self.land([once]);
            }
            StatementKind::Vary { order, alternatives } => return self.vary(*order, alternatives, span),
            StatementKind::Goto(to) => (Op::Goto { node: self.target(to) }, Kind::Goto.fingerprint(&to.node)),
            StatementKind::Call(to) => (Op::Call { node: self.target(to) }, Kind::Call.fingerprint(&to.node)),
            StatementKind::Include(to) => {
                (Op::Include { node: self.target(to) }, Kind::Call.fingerprint(&to.node))
            }
            // Saves hold hashes of these three words, whatever the language calls them.
            StatementKind::Again => {
                (Op::Jump { to: self.menu.unwrap_or(LATER) }, Kind::Goto.fingerprint("<<again>>"))
            }
            StatementKind::Leave => (Op::Leave, Kind::Goto.fingerprint("<<leave>>")),
            StatementKind::End => (Op::End, Kind::Goto.fingerprint("<<end>>")),
            StatementKind::Give(items) | StatementKind::Take(items) => {
                let give = matches!(statement.kind, StatementKind::Give(_));
                let op = Op::Items { give, code: self.codes.operands_of(statement) };
                (op, fingerprints::items(&mut self.hasher, items, give))
            }
            StatementKind::Command { name, args } => {
                let op = Op::Command {
                    command: self.command(Some(name)),
                    args: self.codes.operands_of(statement),
                };
                (op, fingerprints::command(&mut self.hasher, name, args))
            }
            StatementKind::FreeCommand { text } => {
                let op = Op::Command { command: self.command(None), args: self.codes.operands_of(statement) };
                (op, fingerprints::of_expr(&mut self.hasher, text, Kind::Command))
            }
        };
        self.op(op, fingerprint, span);
    }

    fn line(&mut self, speaker: Option<&'a str>, written: &Text) -> (Op, u32) {
        if !self.names.written(self.node).kind.is_silent() {
            self.tables.line_count += 1;
        }
        let text = self.text(written);
        let op = match speaker {
            Some(id) => Op::Say { speaker: self.speaker(id, written.computes_speaker()), text },
            None => Op::Narrate { text },
        };
        (op, Kind::Line.fingerprint(&written.key))
    }

    fn set(&self, variable: &Variable, statement: &Statement) -> Op {
        Op::Set { variable: self.variable(variable), value: self.codes.operands_of(statement) }
    }

    fn input(&mut self, input: &Input) -> (Op, u32) {
        let prompt = self.text(&input.prompt);
        if let Some(default) = &input.default {
            self.text(default);
        }
        let op = Op::Input {
            variable: self.variable(&input.variable),
            prompt,
            has_default: input.default.is_some(),
        };
        (op, Kind::Input.fingerprint(&input.prompt.key))
    }

    pub(super) fn branches(
        &mut self,
        branches: &'a [Branch],
        span: Span,
        mut body: impl FnMut(&mut Self, &'a [Statement]),
    ) {
        let mut exits = Vec::new();
        for (index, branch) in branches.iter().enumerate() {
            let test = self.unless(branch.condition.as_ref(), span);
            body(self, &branch.body);
            if index + 1 < branches.len() {
                exits.push(self.jump(span));
            }
            self.land(test);
        }
        self.land(exits);
    }

    /// A loop is laid out as an `if` whose one branch ends by jumping back to the test.
    pub(super) fn rounds(
        &mut self,
        rounds: &'a Loop,
        span: Span,
        emit_body: impl FnOnce(&mut Self, &'a [Statement]),
    ) {
        let Rounds::While { start, condition, step } = &rounds.rounds else { return };
        self.block(start);
        let top = self.here();
        let test = self.unless(condition.as_ref(), span);
        self.loops.push(LoopExits::default());
        emit_body(self, &rounds.body);
        let exits = self.loops.pop().unwrap_or_default();
        self.land(exits.continuing);
        self.block(step);
        self.op(Op::Jump { to: top }, Kind::Goto.fingerprint(END_OF_ROUND), span);
        self.land(exits.leaving.into_iter().chain(test));
    }

    fn jump_in_loop(&mut self, statement: &Statement) {
        let leaves = statement.kind == StatementKind::LeaveLoop;
        let fingerprint = Kind::Goto.fingerprint(if leaves { "<<break>>" } else { "<<continue>>" });
        let jump = self.op(Op::Jump { to: LATER }, fingerprint, statement.span);
        if let Some(exits) = self.loops.last_mut() {
            if leaves { exits.leaving.push(jump) } else { exits.continuing.push(jump) }
        }
    }

    pub(super) fn node_set(&mut self, jump: &Statement) -> NodeSetId {
        *self.node_sets.entry(self.targets.of(jump)).or_insert_with_key(|nodes| {
            self.tables.node_sets.push(nodes.clone());
            NodeSetId::at(self.tables.node_sets.len() - 1)
        })
    }

    /// The test of a condition, if there is one.
    pub(super) fn unless(&mut self, condition: Option<&Expr>, span: Span) -> Option<OpId> {
        let condition = condition?;
        let op = Op::Unless { condition: self.codes.of(condition), to: LATER };
        let fingerprint = fingerprints::condition(&mut self.hasher, condition);
        // An `elseif` has a line of its own. A condition built in Rust has no place at all.
        let is_hidden = matches!(&condition.kind, ExprKind::Variable(variable) if variable.is_hidden());
        let span = if condition.span.start >= span.start && !is_hidden { condition.span } else { span };
        Some(self.op(op, fingerprint, span))
    }

    fn vary(&mut self, order: Order, alternatives: &'a [Vec<Statement>], span: Span) {
        if alternatives.is_empty() {
            return;
        }
        self.op(Op::Vary { order, count: alternatives.len() as u32 }, Kind::Vary as u32, span);
        let entries: Vec<_> = alternatives.iter().map(|_| self.jump(span)).collect();
        let mut exits = Vec::new();
        for (entry, alternative) in entries.into_iter().zip(alternatives) {
            self.land([entry]);
            self.block(alternative);
            exits.push(self.jump(span));
        }
        self.land(exits);
    }

    // The checks have found each name that is looked up from here on.

    /// All free commands have one id, and no name.
    fn command(&mut self, name: Option<&'a str>) -> CommandId {
        *self.commands.entry(name).or_insert_with(|| {
            let signature = name.and_then(|name| self.names.declarations.vocabulary.get(name));
            let usage = signature.map(|signature| self.tables.add_str(&signature.declaration()));
            self.tables.commands.push(usage);
            CommandId::at(self.tables.commands.len() - 1)
        })
    }

    fn variable(&self, variable: &Variable) -> VariableId {
        self.names.variable(variable, self.node).unwrap_or_default()
    }

    pub(super) fn target(&self, target: &Target) -> NodeId {
        self.names.node(&target.node).unwrap_or_default()
    }
}
