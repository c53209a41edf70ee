//! Rebuilds statements from the ops of layout 1. The blocks were laid out so:
//!
//! ```text
//! if    Unless → b   body   Jump → end   b: Unless → c   body   Jump → end   c: body   end:
//! menu  Gather   Offer   Offer   Menu → end   body   Jump → end   body   Jump → end   end:
//! vary  Vary   Jump → a   Jump → b   a: body   Jump → end   b: body   Jump → end   end:
//! link  Link → end   body   end:
//! once  Once → end   body   end:
//! ```
//!
//! So a jump forward always ends a body, and the only jump back is `<<again>>`.

use super::{Reader, tables::Op};
use crate::{
    limits,
    source::Span,
    story::{Branch, Choice, Input, Items, Statement, StatementKind, Target},
};

/// The fingerprint of an op that the compiler added by itself.
const NOT_WRITTEN: u32 = 0;

pub(super) struct Block {
    pub statements: Vec<Statement>,
    /// The first op that is no part of it.
    end: u32,
}

impl Reader<'_> {
    /// Reads from `start` up to `limit`, or to an op that ends a body.
    pub(super) fn block(&mut self, start: u32, limit: u32) -> Option<Block> {
        // A menu, a condition and its option can be three blocks for one level of a script.
        if self.depth > limits::NESTING * 3 {
            return None;
        }
        self.depth += 1;
        let mut block = Block { statements: Vec::new(), end: start };
        while block.end < limit {
            let at = block.end;
            let op = *self.tables.ops.get(at as usize)?;
            if matches!(op, Op::Return | Op::Menu { .. }) || self.forward_jump(at).is_some() {
                break;
            }
            if matches!(op, Op::Leave) && *self.tables.fingerprints.get(at as usize)? == NOT_WRITTEN {
                block.end += 1;
                continue;
            }
            let op = self.begin(at)?;
            let span = self.span;
            let (kind, next) = self.statement(op, at)?;
            if next <= at {
                return None;
            }
            block.statements.push(kind.at(span));
            block.end = next;
        }
        self.depth -= 1;
        Some(block)
    }

    fn begin(&mut self, at: u32) -> Option<Op> {
        let offset = *self.tables.offsets.get(at as usize)?;
        self.span = Span { start: offset, end: offset };
        self.ops_read.take(&self.tables.ops, at).copied()
    }

    /// The statement that starts with this op, and the op that follows it.
    fn statement(&mut self, op: Op, at: u32) -> Option<(StatementKind, u32)> {
        let tables = self.tables;
        let mut next = at + 1;
        let kind = match op {
            Op::Narrate { text } => StatementKind::Line { speaker: None, text: self.text(text)? },
            Op::Say { speaker, text } => {
                let speaker = tables.str(tables.speakers.get(speaker as usize)?.id)?;
                StatementKind::Line { speaker: Some(speaker.into()), text: self.text(text)? }
            }
            Op::Gather => {
                let options = self.block(next, u32::MAX)?;
                let Op::Menu { after } = self.begin(options.end)? else { return None };
                next = after;
                StatementKind::Menu { body: options.statements }
            }
            Op::Offer { choice } => StatementKind::Option(self.choice(choice, u32::MAX)?),
            Op::Link { choice, after } => {
                next = after;
                StatementKind::Link(self.choice(choice, after)?)
            }
            Op::Set { variable, value } => StatementKind::set(self.variable(variable)?, self.expr(value)?),
            Op::Input { variable, prompt, has_default } => StatementKind::Input(Box::new(Input {
                variable: self.variable(variable)?,
                prompt: self.text(prompt)?,
                default: if has_default { Some(self.text(prompt + 1)?) } else { None },
            })),
            Op::Unless { condition, to } => return self.branches(at, condition, to),
            Op::Jump { .. } => StatementKind::Again,
            Op::Once { after } => {
                let body = self.block(next, after)?.statements;
                next = after;
                StatementKind::Once { body }
            }
            Op::Vary { order, count } => {
                let mut alternatives = Vec::new();
                for entry in (next..).take(count as usize) {
                    let Op::Jump { to } = self.begin(entry)? else { return None };
                    let body = self.block(to, u32::MAX)?;
                    next = self.forward_jump(body.end)?;
                    alternatives.push(body.statements);
                }
                StatementKind::Vary { order, alternatives }
            }
            Op::Goto { node } => StatementKind::Goto(self.target(node)?),
            Op::Call { node } => StatementKind::Call(self.target(node)?),
            Op::Include { node } => StatementKind::Include(self.target(node)?),
            Op::Items { give, code } => {
                let [item, count] = self.exprs(code)?.try_into().ok()?;
                let items = Box::new(Items { item, count });
                if give { StatementKind::Give(items) } else { StatementKind::Take(items) }
            }
            Op::Command { name, args } => {
                StatementKind::Command { name: tables.name(name)?.into(), args: self.exprs(args)? }
            }
            Op::Leave => StatementKind::Leave,
            Op::End => StatementKind::End,
            Op::Menu { .. } | Op::Return => return None,
        };
        Some((kind, next))
    }

    /// The `if` whose first test is at `at`, and the op that follows it.
    fn branches(&mut self, mut at: u32, mut condition: u32, mut to: u32) -> Option<(StatementKind, u32)> {
        let mut branches = Vec::new();
        loop {
            let test = self.expr(condition)?;
            let body = self.block(at + 1, to)?;
            branches.push(Branch { condition: Some(test), body: body.statements });
            if body.end == to {
                return Some((StatementKind::If { branches }, to));
            }

            let end = self.forward_jump(body.end)?;
            if !self.is_else_if(to, end) {
                branches.push(Branch { condition: None, body: self.block(to, end)?.statements });
                return Some((StatementKind::If { branches }, end));
            }
            at = to;
            let Op::Unless { condition: next_condition, to: next_to } = self.begin(at)? else { return None };
            condition = next_condition;
            to = next_to;
        }
    }

    /// Whether the ops from `at` to `end` are one `if` and nothing more.
    fn is_else_if(&self, at: u32, end: u32) -> bool {
        match self.tables.ops.get(at as usize) {
            Some(&Op::Unless { to, .. }) if at < end => {
                to == end || self.forward_jump(to.saturating_sub(1)) == Some(end)
            }
            _ => false,
        }
    }

    fn forward_jump(&self, at: u32) -> Option<u32> {
        match *self.tables.ops.get(at as usize)? {
            Op::Jump { to } if to > at => Some(to),
            _ => None,
        }
    }

    /// An option or a link. If it had a condition, that is the `if` around it.
    fn choice(&mut self, choice: u32, limit: u32) -> Option<Box<Choice>> {
        let entry = self.tables.choices.get(choice as usize)?;
        let label = self.text(entry.label)?;
        let needs = match entry.needs {
            Some(code) => Some(self.expr(code)?),
            None => None,
        };
        let body = self.block(entry.body, limit)?.statements;
        Some(Box::new(Choice {
            is_fallback: false,
            stays: false,
            label,
            condition: None,
            needs,
            once: entry.once,
            keeps_place: false,
            keeps: Vec::new(),
            body,
        }))
    }

    fn target(&self, node: u32) -> Option<Target> {
        Some(Target { node: self.tables.node_name(node)?.into(), span: self.span })
    }
}
