//! Refuses what would play differently here because a value is copied, where SugarCube gives it a second name.
//!
//! ```text
//! <<set _ann to $party[0]>>
//! <<set _ann.hp -= 1>>          In SugarCube this changes `$party` too.
//! ```
//!
//! SugarCube copies all its variables at each move to another passage, so only one passage has to be followed.

use ecow::EcoString;

use crate::{
    diagnostic::Diagnostic,
    parse::AMBIGUOUS,
    source::Span,
    story::{Expr, ExprKind, Node, Parameters, Rounds, Selector, Statement, StatementKind, Variable},
};

/// How many pairs of names are followed at once. Older ones are forgotten.
const MOST_ALIASES: usize = 64;

/// A variable or a part of one. A key that is computed has no name, and may be any.
#[derive(Clone, PartialEq)]
struct Place<'a> {
    variable: &'a Variable,
    keys: Vec<Option<EcoString>>,
}

impl<'a> Place<'a> {
    fn new<'s>(variable: &'a Variable, path: impl IntoIterator<Item = &'s Selector>) -> Self {
        let name = |selector: &Selector| match &selector.key.kind {
            ExprKind::Literal(key) => Some(key.printed()),
            _ => None,
        };
        Self { variable, keys: path.into_iter().map(name).collect() }
    }

    fn inner(&self, key: Option<EcoString>) -> Self {
        Self { variable: self.variable, keys: self.keys.iter().cloned().chain([key]).collect() }
    }

    /// Whether another place may be this one, or a part of it.
    fn holds(&self, other: &Self) -> bool {
        let may_be_same =
            |(own, other): (&Option<_>, &Option<_>)| own.is_none() || other.is_none() || own == other;
        self.variable.is(other.variable)
            && self.keys.len() <= other.keys.len()
            && self.keys.iter().zip(&other.keys).all(may_be_same)
    }
}

/// Two names for one value.
#[derive(Clone, PartialEq)]
struct Alias<'a> {
    copy: Place<'a>,
    /// A widget's argument has none: it is the caller's.
    original: Option<Place<'a>>,
    /// A change through one name, and the local that is the other name and has not seen it.
    unseen: Option<(Span, &'a Variable)>,
}

pub(super) fn check(node: &Node) -> Vec<Diagnostic> {
    let mut follower = Follower { node, aliases: Vec::new(), errors: Vec::new() };
    for parameter in node.parameters.variables() {
        let whole = Place::new(parameter, []);
        let copy = if let Parameters::List(_) = node.parameters { whole.inner(None) } else { whole };
        follower.add(copy, None);
    }
    follower.block(&node.body);
    follower.errors
}

struct Follower<'a> {
    node: &'a Node,
    aliases: Vec<Alias<'a>>,
    errors: Vec<Diagnostic>,
}

impl<'a> Follower<'a> {
    fn block(&mut self, body: &'a [Statement]) {
        for statement in body {
            self.statement(statement);
        }
    }

    fn statement(&mut self, statement: &'a Statement) {
        statement.terms(|term| self.term(term));
        if let StatementKind::Set(set) = &statement.kind {
            let target = Place::new(&set.variable, &set.path);
            match set.path.split_last() {
                Some((_, outer)) => self.change(&Place::new(&set.variable, outer), set.variable.span),
                None => self.forget(&set.variable),
            }
            // A parser's hidden local is only ever shown.
            if !set.variable.is_hidden() {
                self.store(&target, &set.value);
            }
        }
        let mut own = Vec::new();
        if let StatementKind::Loop(rounds) = &statement.kind
            && let Rounds::Each { value: Some(value), of, .. } = &rounds.rounds
        {
            self.forget(value);
            own.push(value);
            if let Some(list) = place_of(of) {
                self.add(Place::new(value, []), Some(list.inner(None)));
            }
        }

        // Each block may or may not run, and begins from what held before any of them.
        let mut afterwards = Vec::new();
        statement.blocks(|block| {
            let before = self.aliases.clone();
            self.block(block);
            afterwards.extend(std::mem::replace(&mut self.aliases, before));
        });
        for alias in afterwards {
            if !self.aliases.contains(&alias) {
                self.push(alias);
            }
        }
        for variable in own {
            self.forget(variable);
        }
    }

    fn term(&mut self, term: &'a Expr) {
        if let ExprKind::Variable(read) | ExprKind::Mention(read) = &term.kind {
            let is_stale = |alias: &mut Alias<'_>| {
                alias.unseen.is_some_and(|(span, other)| other.is(read) && span.end <= read.span.start)
            };
            let stale: Vec<_> =
                self.aliases.extract_if(.., is_stale).filter_map(|alias| alias.unseen).collect();
            for (span, other) in stale {
                self.refuse(span, &format!("`{other}`"));
            }
        }
        if let (Some((variable, path)), ExprKind::Method(name, args)) = (term.changed_place(), &term.kind) {
            let list = Place::new(variable, path);
            self.change(&list, term.span);
            if matches!(name.as_str(), "push" | "pushUnique" | "unshift") {
                for item in &args[1..] {
                    self.store(&list.inner(None), item);
                }
            }
        }
    }

    /// Notes the names that a value has already, as it is given another.
    fn store(&mut self, target: &Place<'a>, value: &'a Expr) {
        match &value.kind {
            ExprKind::List(items) => {
                for item in items {
                    self.store(&target.inner(None), item);
                }
            }
            ExprKind::Record(fields) => {
                for (name, field) in fields {
                    self.store(&target.inner(Some(name.clone())), field);
                }
            }
            ExprKind::Conditional(parts) => {
                self.store(target, &parts[1]);
                self.store(target, &parts[2]);
            }
            // These make a new list of the same items.
            ExprKind::Method(name, args) if matches!(name.as_str(), "slice" | "concat") => {
                for list in args.iter().filter_map(place_of).filter(|it| !it.variable.is(target.variable)) {
                    self.add(target.inner(None), Some(list.inner(None)));
                }
            }
            _ => {
                // To swap two items of a list leaves each with one name.
                if let Some(original) =
                    place_of(value).filter(|original| !original.variable.is(target.variable))
                {
                    self.add(target.clone(), Some(original));
                }
            }
        }
    }

    fn add(&mut self, copy: Place<'a>, original: Option<Place<'a>>) {
        self.push(Alias { copy, original, unseen: None });
    }

    fn push(&mut self, alias: Alias<'a>) {
        if self.aliases.len() == MOST_ALIASES {
            self.aliases.remove(0);
        }
        self.aliases.push(alias);
    }

    /// A variable has been given another value.
    fn forget(&mut self, variable: &Variable) {
        let names = |place: &Place<'_>| place.variable.is(variable);
        self.aliases.retain(|alias| !names(&alias.copy) && !alias.original.as_ref().is_some_and(names));
    }

    /// A list or record is changed in place.
    fn change(&mut self, changed: &Place<'_>, span: Span) {
        let mut refusal = None;
        for alias in &mut self.aliases {
            let other = if alias.copy.holds(changed) {
                alias.original.as_ref()
            } else if alias.original.as_ref().is_some_and(|original| original.holds(changed)) {
                Some(&alias.copy)
            } else {
                continue;
            };
            match other.map(|other| other.variable) {
                Some(local) if local.local => alias.unseen = Some((span, local)),
                Some(variable) => refusal = Some(format!("`{variable}`")),
                None => refusal = Some("the caller's value".into()),
            }
        }
        if let Some(other) = refusal {
            self.refuse(span, &other);
        }
    }

    fn refuse(&mut self, span: Span, other: &str) {
        let message =
            format!("in SugarCube this would change {other} too, but here each name has its own copy");
        let help = "change the value under one name, as in `$party[_i].hp`; if a copy is meant, store `clone(…)` of it";
        self.errors.push(Diagnostic::error(AMBIGUOUS, &self.node.source, span, message).help(help));
    }
}

/// The place that an expression gives, if it gives the value there rather than a new one.
fn place_of(value: &Expr) -> Option<Place<'_>> {
    match &value.kind {
        ExprKind::Method(name, args) if matches!(name.as_str(), "first" | "last" | "random") => {
            Some(place_of(args.first()?)?.inner(None))
        }
        _ => value.place().map(|(variable, path)| Place::new(variable, path)),
    }
}
