//! What stands in each kind of statement.

use super::{
    Branch, Destination, Expr, ExprKind, Loop, Rounds, Selector, Statement, StatementKind, Target, Text,
    Variable,
};

/// All that stands directly in a statement. What analyses a story asks here, so that it cannot miss a new kind.
#[derive(Default)]
struct Contents<'a> {
    texts: [Option<&'a Text>; 2],
    exprs: [Option<&'a Expr>; 2],
    args: &'a [Expr],
    path: &'a [Selector],
    /// The variables that it changes.
    variables: [Option<&'a Variable>; 2],
    target: Option<&'a Target>,
    bodies: [Option<&'a [Statement]>; 3],
    branches: &'a [Branch],
    alternatives: &'a [Vec<Statement>],
}

impl Statement {
    #[inline(always)]
    fn contents(&self) -> Contents<'_> {
        let nothing = Contents::default();
        match &self.kind {
            StatementKind::Line { text, .. } => Contents { texts: [Some(text), None], ..nothing },
            StatementKind::Menu { body }
            | StatementKind::Offers { body, .. }
            | StatementKind::Once { body }
            | StatementKind::Silently { body } => Contents { bodies: [Some(body), None, None], ..nothing },
            StatementKind::Option(choice) | StatementKind::Link(choice) => Contents {
                texts: [Some(&choice.label), None],
                exprs: [choice.condition.as_ref(), choice.needs.as_ref()],
                bodies: [Some(&choice.body), None, None],
                ..nothing
            },
            StatementKind::Set(set) => Contents {
                exprs: [Some(&set.value), None],
                path: &set.path,
                variables: [Some(&set.variable), None],
                ..nothing
            },
            StatementKind::Unset { variable } => Contents { variables: [Some(variable), None], ..nothing },
            StatementKind::Input(input) => Contents {
                texts: [Some(&input.prompt), input.default.as_ref()],
                variables: [Some(&input.variable), None],
                ..nothing
            },
            StatementKind::If { branches } => Contents { branches, ..nothing },
            StatementKind::Vary { alternatives, .. } => Contents { alternatives, ..nothing },
            StatementKind::Goto(target) | StatementKind::Call(target) | StatementKind::Include(target) => {
                Contents { target: Some(target), ..nothing }
            }
            StatementKind::Give(items) | StatementKind::Take(items) => {
                Contents { exprs: [Some(&items.item), Some(&items.count)], ..nothing }
            }
            StatementKind::Command { args, .. } => Contents { args, ..nothing },
            StatementKind::Evaluate { value }
            | StatementKind::LeaveWith { value }
            | StatementKind::FreeCommand { text: value }
            | StatementKind::When { condition: value } => Contents { exprs: [Some(value), None], ..nothing },
            StatementKind::Loop(rounds) => match &**rounds {
                Loop { rounds: Rounds::Each { key, value, of }, body } => Contents {
                    exprs: [Some(of), None],
                    variables: [key.as_ref(), value.as_ref()],
                    bodies: [Some(body), None, None],
                    ..nothing
                },
                Loop { rounds: Rounds::While { start, condition, step }, body } => Contents {
                    exprs: [condition.as_ref(), None],
                    bodies: [Some(start), Some(body), Some(step)],
                    ..nothing
                },
            },
            StatementKind::Quote(quote) => Contents {
                texts: [Some(&quote.text), None],
                variables: [Some(&quote.variable), None],
                ..nothing
            },
            StatementKind::Divert(divert) => {
                let any =
                    Contents { args: &divert.args, variables: [divert.result.as_ref(), None], ..nothing };
                match &divert.to {
                    Destination::Named(target) => Contents { target: Some(target), ..any },
                    Destination::Computed(name) => Contents { exprs: [Some(name), None], ..any },
                }
            }
            StatementKind::Jump(jump) => Contents { exprs: [Some(&jump.name), None], ..nothing },
            StatementKind::Widget(call) => {
                Contents { target: Some(&call.target), args: &call.args, ..nothing }
            }
            StatementKind::Glue(_)
            | StatementKind::LeaveLoop
            | StatementKind::ContinueLoop
            | StatementKind::Joint { .. }
            | StatementKind::Label(_)
            | StatementKind::Visit(_)
            | StatementKind::Stop { .. }
            | StatementKind::EndTunnel
            | StatementKind::Unglue
            | StatementKind::Break
            | StatementKind::Again
            | StatementKind::Leave
            | StatementKind::End => nothing,
        }
    }

    /// Calls `visit` on each list of statements directly inside this one.
    pub fn blocks<'a>(&'a self, mut visit: impl FnMut(&'a [Statement])) {
        let contents = self.contents();
        for body in contents.bodies.into_iter().flatten() {
            visit(body);
        }
        for branch in contents.branches {
            visit(&branch.body);
        }
        for alternative in contents.alternatives {
            visit(alternative);
        }
    }

    /// Calls `visit` on this statement and on each one inside it, in the order written.
    pub fn walk<'a>(&'a self, visit: &mut impl FnMut(&'a Self)) {
        visit(self);
        self.blocks(|block| {
            for statement in block {
                statement.walk(visit);
            }
        });
    }

    /// The texts of this statement itself.
    pub fn texts(&self) -> impl Iterator<Item = &Text> {
        self.contents().texts.into_iter().flatten()
    }

    /// Calls `visit` on each expression of this statement itself, those in its texts included.
    pub fn expressions<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        let contents = self.contents();
        for expr in self.texts().flat_map(Text::expressions) {
            visit(expr);
        }
        for selector in contents.path {
            visit(&selector.key);
        }
        for expr in contents.exprs.into_iter().flatten().chain(contents.args) {
            visit(expr);
        }
        for condition in contents.branches.iter().filter_map(|branch| branch.condition.as_ref()) {
            visit(condition);
        }
    }

    /// Calls `visit` on each of those [`expressions`](Self::expressions), and on each one inside them.
    pub fn terms<'a>(&'a self, mut visit: impl FnMut(&'a Expr)) {
        self.expressions(|expr| expr.walk(&mut visit));
    }

    /// The variables that this statement itself sets, whole or in part. A method such as `push` does not count.
    pub fn changed_variables(&self) -> impl Iterator<Item = &Variable> {
        self.contents().variables.into_iter().flatten()
    }

    /// Whether every way through a block leaves it by a jump.
    pub(crate) fn always_jump(block: &[Self]) -> bool {
        block.iter().any(|statement| {
            let StatementKind::If { branches } = &statement.kind else { return statement.kind.is_jump() };
            let has_else = branches.iter().any(|branch| branch.condition.is_none());
            has_else && branches.iter().all(|branch| Self::always_jump(&branch.body))
        })
    }

    /// The node that this statement itself goes to.
    pub fn target(&self) -> Option<&Target> {
        self.contents().target
    }
}

/// As [`Contents`], to change them.
#[derive(Default)]
pub(crate) struct ContentsMut<'a> {
    /// In the order in which they are worked out, those of its texts first.
    pub exprs: Vec<&'a mut Expr>,
    /// The variables that it changes or keeps.
    pub variables: Vec<&'a mut Variable>,
    pub blocks: Vec<&'a mut Vec<Statement>>,
}

impl Statement {
    pub(crate) fn contents_mut(&mut self) -> ContentsMut<'_> {
        let mut all = ContentsMut::default();
        match &mut self.kind {
            StatementKind::Line { text, .. } => all.exprs.extend(text.expressions_mut()),
            StatementKind::Menu { body }
            | StatementKind::Offers { body, .. }
            | StatementKind::Once { body }
            | StatementKind::Silently { body } => {
                all.blocks.push(body);
            }
            StatementKind::Option(choice) | StatementKind::Link(choice) => {
                all.exprs.extend(choice.label.expressions_mut());
                all.exprs.extend(choice.condition.iter_mut().chain(&mut choice.needs));
                all.variables.extend(&mut choice.keeps);
                all.blocks.push(&mut choice.body);
            }
            StatementKind::Set(set) => {
                all.exprs.extend(set.path.iter_mut().map(|selector| &mut selector.key));
                all.exprs.push(&mut set.value);
                all.variables.push(&mut set.variable);
            }
            StatementKind::Unset { variable } => all.variables.push(variable),
            StatementKind::Input(input) => {
                all.exprs.extend(input.prompt.expressions_mut());
                all.exprs.extend(input.default.iter_mut().flat_map(Text::expressions_mut));
                all.variables.push(&mut input.variable);
            }
            StatementKind::If { branches } => {
                for branch in branches {
                    all.exprs.extend(&mut branch.condition);
                    all.blocks.push(&mut branch.body);
                }
            }
            StatementKind::Vary { alternatives, .. } => all.blocks.extend(alternatives),
            StatementKind::Give(items) | StatementKind::Take(items) => {
                all.exprs.extend([&mut items.item, &mut items.count]);
            }
            StatementKind::Command { args, .. } => all.exprs.extend(args),
            StatementKind::Evaluate { value }
            | StatementKind::LeaveWith { value }
            | StatementKind::FreeCommand { text: value }
            | StatementKind::When { condition: value } => {
                all.exprs.push(value);
            }
            StatementKind::Loop(rounds) => match &mut **rounds {
                Loop { rounds: Rounds::Each { key, value, of }, body } => {
                    all.exprs.push(of);
                    all.variables.extend(key.iter_mut().chain(value));
                    all.blocks.push(body);
                }
                Loop { rounds: Rounds::While { start, condition, step }, body } => {
                    all.exprs.extend(condition);
                    all.blocks.extend([start, body, step]);
                }
            },
            StatementKind::Quote(quote) => {
                all.exprs.extend(quote.text.expressions_mut());
                all.variables.push(&mut quote.variable);
            }
            StatementKind::Divert(divert) => {
                if let Destination::Computed(name) = &mut divert.to {
                    all.exprs.push(name);
                }
                all.exprs.extend(&mut divert.args);
                all.variables.extend(&mut divert.result);
            }
            StatementKind::Jump(jump) => all.exprs.push(&mut jump.name),
            StatementKind::Widget(call) => all.exprs.extend(&mut call.args),
            StatementKind::Glue(_)
            | StatementKind::Joint { .. }
            | StatementKind::Label(_)
            | StatementKind::Visit(_)
            | StatementKind::Stop { .. }
            | StatementKind::EndTunnel
            | StatementKind::Unglue
            | StatementKind::Break
            | StatementKind::LeaveLoop
            | StatementKind::ContinueLoop
            | StatementKind::Goto(_)
            | StatementKind::Call(_)
            | StatementKind::Include(_)
            | StatementKind::Again
            | StatementKind::Leave
            | StatementKind::End => {}
        }
        all
    }

    /// Calls `change` on this statement, and then on each one inside it.
    pub fn walk_mut(&mut self, change: &mut impl FnMut(&mut Self)) {
        change(self);
        for statement in self.contents_mut().blocks.into_iter().flatten() {
            statement.walk_mut(change);
        }
    }

    /// As [`terms`](Self::terms), to change them. Those inside an expression come before it.
    pub fn terms_mut(&mut self, mut change: impl FnMut(&mut Expr)) {
        for expr in self.contents_mut().exprs {
            expr.walk_mut(&mut change);
        }
    }

    /// Calls `visit` on each variable that it or a statement inside it reads or changes.
    pub(crate) fn variables<'a>(&'a self, visit: &mut impl FnMut(&'a Variable)) {
        self.walk(&mut |statement| {
            for variable in statement.changed_variables() {
                visit(variable);
            }
            statement.terms(|term| {
                if let ExprKind::Variable(variable) | ExprKind::Mention(variable) = &term.kind {
                    visit(variable);
                }
            });
        });
    }

    /// Puts one variable in place of another, in it and in each statement inside it.
    pub(crate) fn replace_variable(&mut self, old: &Variable, new: &Variable) {
        let replace = |variable: &mut Variable| {
            if variable.is(old) {
                *variable = Variable { span: variable.span, ..new.clone() };
            }
        };
        self.walk_mut(&mut |statement| {
            let contents = statement.contents_mut();
            for variable in contents.variables {
                replace(variable);
            }
            for expr in contents.exprs {
                expr.walk_mut(&mut |term| {
                    if let ExprKind::Variable(variable) | ExprKind::Mention(variable) = &mut term.kind {
                        replace(variable);
                    }
                });
            }
        });
    }
}
