//! Builds a passage's tree from the macros that open and close blocks, and from options' indentation.

use super::{
    lone_links::{count_links, follow_if_only_link, offer_in_place_if_only_link},
    menus::make_part_of_menu,
    timers::{self, Clock},
};
use crate::{
    limits,
    parse::{
        Reporter, Syntax, expr,
        inline::{self, Block, BlockKind, Destination, Link, Purpose},
        scan,
    },
    source::Span,
    story::{
        Branch, Choice, Expr, ExprKind, Jump, Loop, Operator, Order, Parameters, Rounds, Statement,
        StatementKind, Text, Variable, Way,
    },
};

/// How many statements above a loop are searched for an earlier use of its variable.
const NEARBY: usize = 1000;

#[derive(Default)]
pub(super) struct Blocks<'s> {
    /// Those of every open block, outermost first. Each block takes its own when it closes, in a list that fits.
    statements: Vec<Statement>,
    open: Vec<Open<'s>>,
    overflowed: bool,
    widgets: Vec<Definition<'s>>,
    clock: Clock,
    /// A timer that leads to another passage.
    leaving_timer: Option<&'s str>,
    /// What such timers do, if they are in no block. It goes last, so that the text below them is shown first.
    leaving: Vec<Statement>,
    /// The place of the link that a text box leads through.
    submit: Option<Span>,
    has_staying_link: bool,
    /// Each timer that stays where it is written, from its macro to its last statement.
    timers: Vec<Span>,
}

/// A widget, as a passage defines it.
pub(super) struct Definition<'s> {
    pub name: &'s str,
    pub parameters: Parameters,
    pub body: Vec<Statement>,
}

struct Open<'s> {
    kind: OpenKind<'s>,
    written: &'s str,
    /// Where the statements start that have been read since it opened, or since its latest branch did.
    start: usize,
    /// The time at which it opened.
    clock: Clock,
}

enum OpenKind<'s> {
    /// An `if`, or with a `subject` a `switch`. The last branch is the one being read.
    Branches {
        subject: Option<Expr>,
        branches: Vec<Branch>,
    },
    Once,
    Vary {
        order: Order,
        alternatives: Vec<Vec<Statement>>,
    },
    Link {
        choice: Box<Choice>,
        jump: Option<Statement>,
        purpose: Purpose,
    },
    Loop(Box<Rounds>),
    Capture(Vec<Variable>),
    Silently,
    /// With the delay before its latest part.
    Timed(f64),
    Widget(&'s str, Box<Parameters>),
    Option {
        choice: Box<Choice>,
        jump: Option<Statement>,
        indentation: &'s str,
        body_indentation: Option<&'s str>,
    },
}

impl OpenKind<'_> {
    /// The macro that closes it. An option is closed by indentation.
    fn closer(&self) -> Option<BlockKind> {
        match self {
            Self::Branches { subject: None, .. } => Some(BlockKind::If),
            Self::Branches { .. } => Some(BlockKind::Switch),
            Self::Once => Some(BlockKind::Once),
            Self::Vary { .. } => Some(BlockKind::Vary),
            Self::Link { .. } => Some(BlockKind::Link),
            Self::Loop(_) => Some(BlockKind::For),
            Self::Capture(_) => Some(BlockKind::Capture),
            Self::Silently => Some(BlockKind::Silently),
            Self::Timed(_) => Some(BlockKind::Timed),
            Self::Widget(..) => Some(BlockKind::Widget),
            Self::Option { .. } => None,
        }
    }
}

impl<'s> Blocks<'s> {
    pub(super) fn depth(&self) -> usize {
        self.open.len()
    }

    /// Whether the nesting limit was passed, after which nothing more is read.
    pub(super) fn overflowed(&self) -> bool {
        self.overflowed
    }

    /// Adds a statement. Options, and the `if`s and loops that make them, join the menu before them or start one.
    #[inline]
    pub(super) fn push(&mut self, mut statement: Statement) {
        if make_part_of_menu(&mut statement) {
            return self.push_option(statement);
        }
        if let StatementKind::Input(input) = &mut statement.kind
            && input.prompt == Text::wordless()
            && let Some(question) = self.take_narration()
        {
            input.prompt = question;
        }
        self.statements.push(statement);
    }

    /// As [`push`](Self::push), for a statement that is neither a part of a menu nor an input.
    #[inline]
    pub(super) fn push_plain(&mut self, statement: Statement) {
        self.statements.push(statement);
    }

    /// Takes the latest statement of the innermost block, if it is narration.
    fn take_narration(&mut self) -> Option<Text> {
        let has_any = self.statements.len() > self.open.last().map_or(0, |open| open.start);
        let is_narration =
            |last: &mut Statement| has_any && matches!(last.kind, StatementKind::Line { speaker: None, .. });
        let StatementKind::Line { text, .. } = self.statements.pop_if(is_narration)?.kind else {
            return None;
        };
        Some(text)
    }

    pub(super) fn take_widgets(&mut self) -> Vec<Definition<'s>> {
        std::mem::take(&mut self.widgets)
    }

    fn push_option(&mut self, option: Statement) {
        let start = self.open.last().map_or(0, |open| open.start);
        if let [.., Statement { kind: StatementKind::Menu { body }, .. }] = &mut self.statements[start..] {
            return body.push(option);
        }
        let span = option.span;
        let mut body = Vec::with_capacity(3);
        body.push(option);
        self.statements.push(StatementKind::Menu { body }.at(span));
    }

    /// Ends the options that a line's indentation leaves, and the alternative of a `vary`.
    pub(super) fn start_line(&mut self, line: &'s str, report: &mut Reporter<'s>) {
        while let Some(Open { kind: OpenKind::Option { indentation, body_indentation, .. }, .. }) =
            self.open.last_mut()
        {
            let is_inside = line.chars().count() > indentation.chars().count();
            let bytes =
                || [line, indentation, body_indentation.unwrap_or_default()].into_iter().flat_map(str::bytes);
            if !line.is_empty() && bytes().any(|byte| byte == b'\t') && bytes().any(|byte| byte != b'\t') {
                let help = "indent an option and its body with spaces only, or with tabs only";
                report.error("mixed-indentation", line, "this indentation mixes tabs and spaces", help);
            }
            if is_inside {
                body_indentation.get_or_insert(line);
                break;
            }
            self.close(report);
        }
        if let Some(Open { kind: OpenKind::Vary { alternatives, .. }, start, .. }) = self.open.last_mut()
            && self.statements.len() > *start
        {
            alternatives.push(self.statements.split_off(*start));
        }
    }

    pub(super) fn open_option(
        &mut self,
        choice: Choice,
        jump: Option<Statement>,
        written: &'s str,
        indentation: &'s str,
        report: &mut Reporter<'s>,
    ) {
        self.open(
            OpenKind::Option { choice: Box::new(choice), jump, indentation, body_indentation: None },
            written,
            report,
        );
    }

    pub(super) fn apply(&mut self, block: Block<'s>, written: &'s str, report: &mut Reporter<'s>) {
        let span = report.span(written);
        let kind = match block {
            _ if self.overflowed => return,
            Block::If(condition) => OpenKind::Branches {
                subject: None,
                branches: vec![Branch { condition: Some(condition), body: Vec::new() }],
            },
            Block::Switch(subject @ Expr { kind: ExprKind::Variable(_), .. }) => {
                OpenKind::Branches { subject: Some(subject), branches: Vec::new() }
            }
            Block::Switch(subject) => {
                let parked = Variable::hidden(&subject, subject.span);
                self.push(StatementKind::set(parked.clone(), subject).at(span));
                OpenKind::Branches { subject: Some(parked.into()), branches: Vec::new() }
            }
            Block::Once => OpenKind::Once,
            Block::Vary(order) => OpenKind::Vary { order, alternatives: Vec::new() },
            Block::Link(link) => self.link(*link, span, report),
            Block::For(rounds) => OpenKind::Loop(rounds),
            Block::Capture(variables) => OpenKind::Capture(variables),
            Block::Silently => OpenKind::Silently,
            Block::Timed(delay) => {
                self.open(OpenKind::Timed(delay), written, report);
                return self.statements.extend(self.clock.wait(delay, span));
            }
            Block::Next(delay) => {
                if self.reach(BlockKind::Timed, written, report)
                    && let Some(Open { kind: OpenKind::Timed(latest), .. }) = self.open.last_mut()
                {
                    *latest = delay.unwrap_or(*latest);
                    self.statements.extend(self.clock.wait(*latest, span));
                }
                return;
            }
            Block::Widget(name, parameters) => {
                if !self.open.is_empty() {
                    let help = "move it out, to a passage tagged `widget`";
                    report.error("stray-macro", written, "a widget cannot be defined inside a block", help);
                }
                OpenKind::Widget(name, parameters)
            }
            Block::Else(condition) => return self.next_branch(BlockKind::If, |_| condition, written, report),
            Block::Case(values) => {
                return self.next_branch(
                    BlockKind::Switch,
                    |subject| inline::any_of(subject?, values),
                    written,
                    report,
                );
            }
            Block::Needs(_) => {
                let help = "write it on an option's line, as in `-> Buy <<needs $gold gte 5>>`";
                return report.error("stray-macro", written, "`<<needs>>` is not on an option", help);
            }
            Block::End(kind) => {
                if self.reach(kind, written, report) {
                    self.close(report);
                }
                return;
            }
        };
        self.open(kind, written, report);
    }

    fn link(&mut self, mut link: Link<'s>, span: Span, report: &mut Reporter<'s>) -> OpenKind<'s> {
        let mut label =
            link.default_label.map_or_else(|| inline::compose(&link.label, &[], report), Text::plain);
        label.tags = link.tags.take();
        let mut choice = Choice { label, ..Choice::default() };
        // A computed passage is the one that is named when the link is shown.
        if let Some(Destination::Computed(name)) = &mut link.target {
            let parked = Variable::hidden(&name, name.span);
            let name = std::mem::replace(name, parked.clone().into());
            self.push(StatementKind::set(parked.clone(), name).at(span));
            choice.keeps.push(parked);
        }
        if link.purpose == Purpose::Submit {
            self.submit = Some(span);
        }
        let jump = link.jump(span, &mut choice).map(|jump| jump.at(span));
        OpenKind::Link { choice: Box::new(choice), jump, purpose: link.purpose }
    }

    pub(super) fn finish(&mut self, syntax: Syntax, report: &mut Reporter<'s>) -> Vec<Statement> {
        while let Some(open) = self.open.last() {
            if !self.overflowed {
                report_unclosed(open, syntax == Syntax::Harlowe && !open.written.starts_with('<'), report);
            }
            self.close(report);
        }
        self.overflowed = false;
        self.clock = Clock::default();
        let mut statements = self.statements.split_off(0);
        if let Some(submit) = self.submit.take() {
            follow_if_only_link(&mut statements, submit);
        }
        if std::mem::take(&mut self.has_staying_link) {
            offer_in_place_if_only_link(&mut statements);
        }
        if !self.timers.is_empty() {
            timers::report_overtaking(&std::mem::take(&mut self.timers), &statements, report);
        }
        if let Some(timer) = self.leaving_timer.take().filter(|_| count_links(&statements) > 0) {
            timers::report_race(timer, report);
        }
        statements.append(&mut self.leaving);
        statements
    }

    fn open(&mut self, kind: OpenKind<'s>, written: &'s str, report: &mut Reporter<'s>) {
        if self.open.len() < limits::NESTING {
            let clock = self.clock;
            if matches!(
                kind,
                OpenKind::Option { .. } | OpenKind::Link { .. } | OpenKind::Loop(_) | OpenKind::Widget(..)
            ) {
                self.clock.restart();
            }
            self.open.push(Open { kind, written, start: self.statements.len(), clock });
        } else if !self.overflowed {
            self.overflowed = true;
            report.too_deep(written, "blocks are");
        }
    }

    /// Closes what stands inside the innermost block of this kind, and says whether there is one.
    fn reach(&mut self, kind: BlockKind, written: &'s str, report: &mut Reporter<'s>) -> bool {
        let Some(index) = self.open.iter().rposition(|open| open.kind.closer() == Some(kind)) else {
            let name = kind.name();
            let message = format!("`{}` has no `{name}` before it", written.trim_start_matches(']').trim());
            report.error(
                "stray-macro",
                written,
                message,
                format!("remove it, or open the block with `<<{name}>>`"),
            );
            return false;
        };
        while let Some(open) = self.open[index + 1..].last() {
            report_unclosed(open, false, report);
            self.close(report);
        }
        true
    }

    fn next_branch(
        &mut self,
        kind: BlockKind,
        condition: impl FnOnce(Option<&Expr>) -> Option<Expr>,
        written: &'s str,
        report: &mut Reporter<'s>,
    ) {
        if !self.reach(kind, written, report) {
            return;
        }
        if let Some(Open { kind: OpenKind::Branches { subject, branches }, start, clock, .. }) =
            self.open.last_mut()
        {
            self.clock = *clock;
            if branches.last().is_some_and(|branch| branch.condition.is_none()) {
                inline::report_second_else(written, report);
            }
            end_branch(branches, self.statements.split_off(*start), report);
            // Most have two branches, and growing by itself would make room for four.
            if branches.len() == 1 {
                branches.reserve_exact(1);
            }
            branches.push(Branch { condition: condition(subject.as_ref()), body: Vec::new() });
        }
    }

    /// The variable of Harlowe's `(for:)` belongs to its hook, so any other of that name gets its value back.
    fn push_loop(&mut self, rounds: Loop, is_harlowe: bool, span: Span) {
        let mut restoring = None;
        if is_harlowe
            && let Rounds::Each { value: Some(own), .. } = &rounds.rounds
            && self.has_set(own)
        {
            let outer = Variable::hidden(format_args!("{own} outside {}", self.depth()), own.span);
            self.push(StatementKind::set(outer.clone(), own.clone().into()).at(span));
            restoring = Some(StatementKind::set(own.clone(), outer.into()).at(span));
        }
        self.push(StatementKind::Loop(Box::new(rounds)).at(span));
        self.statements.extend(restoring);
    }

    /// Whether an open loop, or an assignment in an open block, has given a variable a value.
    fn has_set(&self, variable: &Variable) -> bool {
        let counts_with_it = |open: &Open<'_>| {
            matches!(&open.kind, OpenKind::Loop(rounds)
                if matches!(&**rounds, Rounds::Each { value: Some(own), .. } if own.is(variable)))
        };
        let sets_it = |statement: &Statement| matches!(&statement.kind, StatementKind::Set(set) if set.variable.is(variable));
        self.open.iter().any(counts_with_it) || self.statements.iter().rev().take(NEARBY).any(sets_it)
    }

    fn close(&mut self, report: &mut Reporter<'s>) {
        let Some(Open { mut kind, written, start, clock }) = self.open.pop() else { return };
        if let OpenKind::Option { choice, jump, .. } | OpenKind::Link { choice, jump, .. } = &mut kind {
            self.statements.extend(jump.take());
            for open in &self.open {
                if let OpenKind::Capture(variables) = &open.kind {
                    choice.keeps.extend_from_slice(variables);
                }
            }
        }
        let time_inside = std::mem::replace(&mut self.clock, clock);
        let mut statements = self.statements.split_off(start);
        let kind = match kind {
            OpenKind::Option { mut choice, .. } => {
                choice.body = statements;
                StatementKind::Option(choice)
            }
            OpenKind::Link { mut choice, purpose, .. } => {
                choice.body = statements;
                choice.stays = purpose == Purpose::Reveal;
                self.has_staying_link |= choice.stays;
                if !choice.stays && !Statement::always_jump(&choice.body) {
                    let help = "name a passage after the label, or use an option: `-> label`";
                    report.unsupported(written, "a `<<link>>` that goes to no passage", help);
                }
                StatementKind::Link(choice)
            }
            OpenKind::Loop(rounds) => {
                let rounds = Loop { rounds: *rounds, body: statements };
                return self.push_loop(rounds, written.starts_with('('), report.span(written));
            }
            OpenKind::Capture(_) => return self.statements.append(&mut statements),
            OpenKind::Silently => {
                drop_shown(&mut statements);
                StatementKind::Silently { body: statements }
            }
            OpenKind::Timed(_) => {
                let leaves = timers::may_jump(&statements);
                self.leaving_timer = self.leaving_timer.or(leaves.then_some(written));
                if leaves && self.open.is_empty() {
                    return self.leaving.append(&mut statements);
                }
                if let Some(last) = statements.last() {
                    self.timers.push(report.span(written).to(last.span));
                }
                self.clock = time_inside;
                self.clock.leave_timer(clock);
                return self.statements.append(&mut statements);
            }
            OpenKind::Widget(name, parameters) => {
                return self.widgets.push(Definition { name, parameters: *parameters, body: statements });
            }
            OpenKind::Once => StatementKind::Once { body: statements },
            OpenKind::Vary { order, mut alternatives } => {
                if !statements.is_empty() {
                    alternatives.push(statements);
                }
                StatementKind::Vary { order, alternatives }
            }
            OpenKind::Branches { mut branches, .. } => {
                end_branch(&mut branches, statements, report);
                branches.shrink_to_fit();
                StatementKind::If { branches }
            }
        };
        self.push(kind.at(report.span(written)));
    }
}

fn end_branch(branches: &mut [Branch], statements: Vec<Statement>, report: &mut Reporter<'_>) {
    match (branches.last_mut(), statements.first()) {
        (Some(branch), _) => branch.body = statements,
        (None, Some(first)) => {
            let at = report.source.slice(first.span);
            report.error(
                "syntax",
                at,
                "this stands before the first `<<case>>`, where it never runs",
                "move it above the `<<switch>>`",
            );
        }
        (None, None) => {}
    }
}

fn report_unclosed(open: &Open<'_>, is_hook: bool, report: &mut Reporter<'_>) {
    let Some(name) = open.kind.closer().map(BlockKind::name) else { return };
    if is_hook {
        report.error("unclosed", open.written, "this hook is never closed", "end it with `]`");
    } else {
        let name =
            open.written.strip_prefix("<<").and_then(|it| scan::peek(it, expr::macro_name)).unwrap_or(name);
        let message = format!("this `<<{name}>>` is never closed");
        report.error("unclosed", open.written, message, format!("end it with `<</{name}>>`"));
    }
}

/// Takes out of a silent part all that it would show.
pub(super) fn drop_shown(body: &mut Vec<Statement>) {
    use StatementKind::{Break, Glue, Line, Link, Menu, Unglue};
    body.retain(|statement| {
        !matches!(statement.kind, Line { .. } | Link(_) | Menu { .. } | Glue(_) | Unglue | Break)
    });
    for statement in body {
        for block in statement.contents_mut().blocks {
            drop_shown(block);
        }
    }
}

impl Link<'_> {
    /// The jump that ends its body. A way back is offered only if there is a passage to go back to.
    pub(super) fn jump(&self, span: Span, choice: &mut Choice) -> Option<StatementKind> {
        if !matches!(self.purpose, Purpose::Return | Purpose::Back) {
            return Some(self.target.clone()?.entered_by(Way::Goto));
        }
        let previous = Expr::call("previous", Vec::new()).at(span);
        let is_there = previous.clone().then(Operator::NotEqual, Expr::literal("")).at(span);
        choice.condition = Some(match choice.condition.take() {
            Some(condition) => condition.then(Operator::And, is_there),
            None => is_there,
        });
        Some(StatementKind::Jump(Box::new(Jump {
            way: Way::Goto,
            name: previous,
            undoes: self.purpose == Purpose::Back,
        })))
    }
}
