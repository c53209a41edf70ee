//! Gives each option or link that a loop or a widget makes its own values.
//!
//! The runner keeps only locals with an option. A story-wide variable is parked in one.

use foldhash::HashSet;

use super::{
    Lowerer,
    build::{change, hidden_global, only_if, read, set},
};
use crate::story::{Choice, Expr, ExprKind, NodeKind, Operator, Statement, StatementKind, Variable};

impl Lowerer<'_> {
    /// `offer` makes an option or a link of it again.
    pub(super) fn choice(
        &mut self,
        mut choice: Box<Choice>,
        offer: fn(Box<Choice>) -> StatementKind,
        out: &mut Vec<Statement>,
    ) {
        // An option's menu is answered before the loops around the menu go on. A link outlasts them all.
        let is_link = matches!(offer(Box::default()), StatementKind::Link(_));
        let first_loop = if is_link { 0 } else { self.first_loop_of_menu };
        let counters: Vec<_> = self.loops[first_loop..].iter().flat_map(|open| open.own.clone()).collect();

        self.shadow_captured(&mut choice, out);
        self.keep_counters(&mut choice, &counters, out);
        self.keep_locals(&mut choice, first_loop, is_link && self.node.kind == NodeKind::Widget);
        if choice.once && !counters.is_empty() {
            self.once_for_each_value(&mut choice, &counters);
        }

        if let Some(condition) = &mut choice.condition {
            self.hoist(condition, out);
        }
        let mut if_offered = Vec::new();
        if let Some(needs) = &mut choice.needs {
            self.hoist(needs, &mut if_offered);
        }
        self.hoist_text(&mut choice.label, &mut if_offered);
        choice.body = self.block(std::mem::take(&mut choice.body));
        let guard = choice.condition.take_if(|_| !if_offered.is_empty());
        if_offered.push(offer(choice).at(self.span));
        match guard {
            Some(condition) => self.emit(only_if(condition, if_offered), out),
            None => out.extend(if_offered),
        }
    }

    /// Has the body use a copy of each story-wide variable that was captured, and leave the variable alone.
    fn shadow_captured(&mut self, choice: &mut Choice, out: &mut Vec<Statement>) {
        for captured in choice.keeps.iter_mut().filter(|variable| !variable.local) {
            let copy = self.copy_of(captured, out);
            for statement in &mut choice.body {
                statement.replace_variable(captured, &copy);
            }
            *captured = copy;
        }
    }

    fn keep_counters(&mut self, choice: &mut Choice, counters: &[Variable], out: &mut Vec<Statement>) {
        for counter in counters {
            if counter.local {
                choice.keeps.push(counter.clone());
                continue;
            }
            let copy = self.copy_of(counter, out);
            if !choice.keeps.iter().any(|kept| kept.is(&copy)) {
                choice.body.insert(0, Statement { span: self.span, ..set(counter, read(&copy)) });
                choice.keeps.push(copy);
            }
        }
    }

    fn copy_of(&mut self, variable: &Variable, out: &mut Vec<Statement>) -> Variable {
        let copy = Variable::hidden(format_args!("kept {variable}"), variable.span);
        self.emit(set(&copy, read(variable)), out);
        copy
    }

    /// Keeps the locals that the body uses: `all` of them, or those that the loops from `first_loop` on set.
    fn keep_locals(&self, choice: &mut Choice, first_loop: usize, all: bool) {
        let changed = self.loops[first_loop..].iter().flat_map(|open| &open.changed);
        let changed: HashSet<_> = changed.map(|variable| &variable.name).collect();
        for statement in &choice.body {
            statement.variables(&mut |used| {
                if used.local && (all || changed.contains(&used.name)) {
                    choice.keeps.push(used.clone());
                }
            });
        }
    }

    /// A mark would hide all the options that this one makes, so a hidden list holds the values that were picked.
    fn once_for_each_value(&mut self, choice: &mut Choice, counters: &[Variable]) {
        self.once_options += 1;
        let picked = hidden_global(format_args!("once {} in {}", self.once_options, self.node.name));
        let values =
            Expr::from(ExprKind::List(counters.iter().map(read).collect())).method("toString", Vec::new());
        let is_new = !read(&picked).method("includes", vec![values.clone()]);
        choice.once = false;
        choice.condition = Some(match choice.condition.take() {
            Some(condition) => is_new.at(self.span).then(Operator::And, condition),
            None => is_new,
        });
        // The counters have their kept values once the statements that set them again have run.
        let after_counters = counters.iter().filter(|counter| !counter.local).count().min(choice.body.len());
        // In order, so that the order in which they were picked makes no new state for the play-tester.
        let noting = [change(&picked, "push", vec![values]), change(&picked, "sort", Vec::new())];
        choice
            .body
            .splice(after_counters..after_counters, noting.map(|it| Statement { span: self.span, ..it }));
    }
}
