//! Checks statements and the texts in them.

use std::{mem, ptr};

use super::{Checker, exprs::ONE_TYPE, shape::Shape};
use crate::{
    diagnostic::Diagnostic,
    files::GamePath,
    limits,
    program::{Code, Instr, NodeId},
    source::Span,
    story::{
        Branch, Choice, Destination, DivertKind, Expr, Input, Items, Loop, Mistake, NodeKind, Rounds,
        Statement, StatementKind, Target, Template, Text, Way,
    },
    text::{Case, Part},
    value::Type,
};

impl Checker<'_> {
    pub(super) fn block(&mut self, body: &[Statement]) {
        self.nested(body, Self::statement);
    }

    fn nested(&mut self, body: &[Statement], check: fn(&mut Self, &Statement)) {
        // A menu and its option are two levels here, and one to a writer.
        if self.depth > limits::NESTING * 2 {
            let span = body.first().map(|statement| statement.span).unwrap_or_default();
            return self.error("too-deep", span, "blocks are nested too deep", "move a part to another node");
        }
        self.depth += 1;
        for statement in body {
            check(self, statement);
        }
        self.depth -= 1;
    }

    fn statement(&mut self, statement: &Statement) {
        let span = statement.span;
        let start = self.start_code();
        match &statement.kind {
            StatementKind::Line { speaker, text } => {
                if let Some(id) = speaker {
                    self.speaker(id);
                }
                self.text(text, span);
            }
            StatementKind::Menu { body } => self.menu(body, span),
            StatementKind::Offers { body, .. } => {
                self.forbid_if_silent("a menu", span);
                self.nested(body, Self::deferred_option);
            }
            StatementKind::Quote(quote) => self.text(&quote.text, span),
            StatementKind::Visit(target) => _ = self.target(target),
            StatementKind::Divert(divert) => match &divert.to {
                Destination::Named(target) => _ = self.target(target),
                Destination::Computed(name) => {
                    self.value(name);
                    self.keep_operands(statement, start);
                }
            },
            StatementKind::Option(_) => self.menu(std::slice::from_ref(statement), span),
            StatementKind::Link(choice) => {
                self.forbid_if_silent("a link", span);
                self.choice(choice, span, false);
            }
            StatementKind::Set(assignment) => {
                let stored = self.stored_by(statement);
                if assignment.path.is_empty() {
                    self.store(&assignment.variable, stored.map(|(_, shape)| shape), assignment.value.span);
                }
                self.keep_operands(statement, start);
            }
            StatementKind::Evaluate { .. } => {
                self.stored_by(statement);
                self.keep_operands(statement, start);
            }
            StatementKind::Unset { variable } => {
                let shape = self.variable(variable).and_then(|id| self.shape_of(id));
                match shape.map_or(Type::Bool, |shape| shape.kind()) {
                    kind @ (Type::List | Type::Record) => self.checked.instrs.push(Instr::Blank(kind)),
                    kind => _ = self.literal(&kind.blank(), span),
                }
                self.keep_operands(statement, start);
            }
            StatementKind::Loop(rounds) => self.rounds(rounds, Self::statement),
            StatementKind::LeaveLoop | StatementKind::ContinueLoop if !self.is_in_loop => {
                let help = "put this inside a loop; a link is picked only once its loop is over";
                self.error("stray-macro", span, "there is no loop here to leave or go on with", help);
            }
            StatementKind::Silently { body } => self.silently(body),
            StatementKind::Input(input) => self.input(input, span),
            StatementKind::If { branches } => self.branches(branches, Self::statement),
            StatementKind::Once { body } => self.block(body),
            StatementKind::Vary { alternatives, .. } => {
                for alternative in alternatives {
                    self.block(alternative);
                }
            }
            StatementKind::Goto(target) => {
                self.forbid_goto_on_load(span);
                self.target(target);
            }
            StatementKind::Call(target) | StatementKind::Include(target) => {
                self.target(target);
            }
            StatementKind::Jump(jump) => {
                if jump.way == Way::Goto {
                    self.forbid_goto_on_load(span);
                }
                self.value_of_type(&jump.name, Type::Text, "the name of a node", ONE_TYPE);
                self.keep_operands(statement, start);
            }
            StatementKind::Again if !self.is_in_option => {
                let error =
                    Diagnostic::error("stray-macro", self.source, span, "there is no menu to offer again");
                self.explain(Mistake::AgainOutsideOption, error.help("put this inside an option"));
            }
            StatementKind::Give(items) | StatementKind::Take(items) => {
                self.items(items);
                self.keep_operands(statement, start);
            }
            StatementKind::Command { name, args } => {
                self.command(name, args, span);
                self.keep_operands(statement, start);
            }
            StatementKind::FreeCommand { text } => {
                self.value_of_type(text, Type::Text, "a command", ONE_TYPE);
                self.keep_operands(statement, start);
            }
            StatementKind::Glue(_)
            | StatementKind::Joint { .. }
            | StatementKind::Label(_)
            | StatementKind::Stop { .. }
            | StatementKind::EndTunnel
            | StatementKind::Unglue
            | StatementKind::Break
            | StatementKind::Again
            | StatementKind::Leave
            | StatementKind::LeaveLoop
            | StatementKind::ContinueLoop
            | StatementKind::End => {}
            // Lowering leaves none of these.
            StatementKind::When { .. } | StatementKind::Widget(_) | StatementKind::LeaveWith { .. } => {}
        }
    }

    /// It cannot move the player, and would run the rest of the story unseen.
    fn forbid_goto_on_load(&mut self, span: Span) {
        if self.node_kind() == NodeKind::OnLoad {
            let error =
                Diagnostic::error("onload", self.source, span, "an `onload` node cannot go to another");
            let help = "play goes on where it was saved; call the other node instead";
            self.explain(Mistake::GotoOnLoad, error.help(help));
        }
    }

    fn rounds(&mut self, Loop { rounds, body }: &Loop, check: fn(&mut Self, &Statement)) {
        let Rounds::While { start, condition, step } = rounds else { return };
        self.nested(start, check);
        if let Some(condition) = condition {
            self.keep_condition(condition);
        }
        let outer = mem::replace(&mut self.is_in_loop, true);
        self.nested(body, check);
        self.is_in_loop = outer;
        self.nested(step, check);
    }

    pub(super) fn target(&mut self, target: &Target) -> Option<NodeId> {
        let found = self.names.node(&target.node);
        if found.is_none() {
            self.unknown_node(target);
        }
        found
    }

    fn menu(&mut self, options: &[Statement], span: Span) {
        self.forbid_if_silent("a menu", span);
        let outer = mem::replace(&mut self.is_menu_in_loop, self.is_in_loop);
        self.nested(options, Self::option);
        self.is_menu_in_loop = outer;
    }

    fn option(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::Option(choice) => self.choice(choice, statement.span, true),
            StatementKind::If { branches } => self.branches(branches, Self::option),
            StatementKind::Loop(rounds) => self.rounds(rounds, Self::option),
            StatementKind::Call(_) => {
                self.call_in_menu(statement);
                self.statement(statement);
            }
            kind if kind.can_build_menu() => self.statement(statement),
            _ => {
                let help = "move this before the menu, or into an option";
                self.error("syntax", statement.span, "a menu holds only options", help);
            }
        }
    }

    fn deferred_option(&mut self, statement: &Statement) {
        match &statement.kind {
            StatementKind::If { branches } => self.branches(branches, Self::deferred_option),
            StatementKind::Vary { alternatives, .. } => {
                for alternative in alternatives {
                    self.nested(alternative, Self::deferred_option);
                }
            }
            StatementKind::Quote(_) => self.statement(statement),
            StatementKind::Divert(divert) if divert.kind == DivertKind::Call => self.statement(statement),
            _ => self.option(statement),
        }
    }

    fn choice(&mut self, choice: &Choice, span: Span, is_option: bool) {
        for condition in choice.condition.iter().chain(&choice.needs) {
            self.keep_condition(condition);
        }
        self.text(&choice.label, span);
        let outer = mem::replace(&mut self.is_in_option, is_option);
        let was_in_loop = mem::replace(&mut self.is_in_loop, is_option && self.is_menu_in_loop);
        self.block(&choice.body);
        self.is_in_loop = was_in_loop;
        self.is_in_option = outer;
    }

    fn branches(&mut self, branches: &[Branch], check: fn(&mut Self, &Statement)) {
        for branch in branches {
            if let Some(condition) = &branch.condition {
                self.keep_condition(condition);
            }
            self.nested(&branch.body, check);
        }
    }

    fn input(&mut self, input: &Input, span: Span) {
        self.forbid_if_silent("an input", span);
        self.store(&input.variable, Some(Shape::of(Type::Text)), span);
        self.text(&input.prompt, span);
        if let Some(default) = &input.default {
            self.text(default, span);
        }
    }

    fn items(&mut self, items: &Items) {
        self.value_of_type(&items.item, Type::Text, "an item", ONE_TYPE);
        let help = "put an item's name in quotes if it has a space in it";
        self.value_of_type(&items.count, Type::Number, "a count of items", help);
    }

    fn command(&mut self, name: &str, args: &[Expr], span: Span) {
        let Some(signature) = self.names.declarations.vocabulary.get(name) else {
            return self.unknown_command(name, span);
        };
        let words: Vec<_> = args.iter().map(Expr::word).collect();
        if let Err(misfit) = signature.bind(&words) {
            let arg = misfit.index.and_then(|index| args.get(index));
            // An argument that is built in Rust has no place.
            let at = arg.map(|arg| arg.span).filter(|at| *at != Span::default()).unwrap_or(span);
            let error = Diagnostic::error("arguments", self.source, at, misfit.message);
            self.explain(Mistake::Arguments(signature), error.help(format!("write `{signature}`")));
        }
        for arg in args {
            self.value(arg);
        }
    }

    fn speaker(&mut self, id: &str) {
        let character = self.names.declarations.characters.get(id);
        if let Some(name) = character.and_then(|character| character.name_variable()) {
            self.declared_variable(name, "$");
        }
    }

    pub(super) fn text(&mut self, text: &Text, span: Span) {
        if let Some(template) = &text.template {
            self.template(template);
        }
        for name in text.voice().into_iter().chain(text.look()) {
            if let Err(error) = GamePath::new(name) {
                self.error("path", span, error.to_string(), "name the file without its folder");
            }
        }
    }

    /// Arguments first appear in order, each in the part that decides its type.
    fn template(&mut self, template: &Template) {
        let mut next = 0;
        for part in &template.parts {
            let Some(arg) = template.args.get(next).filter(|_| part.arg() == Some(next as u32)) else {
                continue;
            };
            next += 1;
            let start = self.start_code();
            match part {
                Part::If { .. } => self.condition(&arg.expr),
                Part::Case { case: Case::Select(_), .. } => _ = self.value(&arg.expr),
                Part::Case { case, .. } => {
                    self.value_of_type(&arg.expr, Type::Number, &format!("`{}`", case.tag()), ONE_TYPE);
                }
                Part::Number { .. } => self.value_of_type(&arg.expr, Type::Number, "`number`", ONE_TYPE),
                _ => {
                    let members = self.shown(arg);
                    if members > 0 {
                        self.codes.members.insert(ptr::from_ref(&arg.expr), members);
                    }
                }
            }
            self.keep_code(&arg.expr, start);
        }
        for arg in &template.args[next..] {
            let start = self.start_code();
            if template.has_speaker {
                self.value_of_type(&arg.expr, Type::Text, "a speaker's id", ONE_TYPE);
            } else {
                self.value(&arg.expr);
            }
            self.keep_code(&arg.expr, start);
        }
    }

    fn forbid_if_silent(&mut self, what: &str, span: Span) {
        if self.node_kind() == NodeKind::Init {
            let message = format!("{what} cannot be shown before the story starts");
            let error = Diagnostic::error("init", self.source, span, message);
            self.explain(Mistake::AskingInInit, error.help("move it to the node that play begins in"));
        } else if self.node_kind() == NodeKind::OnLoad {
            let message = format!("{what} cannot be shown while a save loads");
            self.error("onload", span, message, "set a variable here, and test it in the story");
        }
    }

    fn node_kind(&self) -> NodeKind {
        self.names.written(self.node).kind
    }

    fn keep_condition(&mut self, condition: &Expr) {
        let start = self.start_code();
        self.condition(condition);
        self.keep_code(condition, start);
    }

    fn keep_code(&mut self, expr: &Expr, start: Code) {
        self.end_code();
        self.codes.by_expr.insert(ptr::from_ref(expr), start);
    }

    fn keep_operands(&mut self, statement: &Statement, start: Code) {
        self.end_code();
        self.codes.by_statement.insert(ptr::from_ref(statement), start);
    }
}
