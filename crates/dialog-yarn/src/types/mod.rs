//! Works out the type of each variable and function from how the story uses it, as Yarn does.
//!
//! `check` reads every expression once, and tells the `solver` which things have to be of one type. What can be
//! judged only when all that is known waits for `conclude`.

mod check;
mod conclude;
mod enums;
mod outside;
mod smart;
mod solver;

use dialog_core::{Declarations, Diagnostics, Source, Story, diagnostic::Suggester, story::Operator};
use foldhash::{HashMap, HashSet};

pub(crate) use self::{enums::Enum, solver::Kind};
use self::{
    enums::Enums,
    outside::Outside,
    solver::{Guess, Solver},
};
use crate::{
    builtins::Builtin,
    mistake::Mistake,
    syntax::{Expr, ExprKind, File, Infix, Variable},
};

/// What is known once the whole story has been read. A type is absent if only play can tell, or after an error.
pub(crate) struct Types<'s> {
    pub enums: Enums<'s>,
    variables: HashMap<&'s str, Option<Kind>>,
    /// What each smart variable stands for. One with a fault has nothing.
    pub smart: HashMap<&'s str, Option<&'s Expr<'s>>>,
    /// By file: the variables that nothing declares, and that are first written there.
    pub implicit: Vec<Vec<(Variable<'s>, Kind)>>,
    /// What each function that is not built in gives.
    pub functions: HashMap<&'s str, Option<Kind>>,
    /// The enum of each case that is written, by the address of its name.
    cases: HashMap<*const u8, usize>,
    /// The address of each expression that has been reported.
    faults: HashSet<*const u8>,
}

impl<'s> Types<'s> {
    pub(crate) fn new(
        files: &'s [File<'s>],
        declarations: &'s Declarations,
        others: &[&'s Story],
        found: &mut Diagnostics,
    ) -> Self {
        let mut checker = Checker {
            files,
            file: 0,
            enums: Enums::new(files, found),
            outside: Outside::new(declarations, others),
            solver: Solver::default(),
            variables: HashMap::default(),
            in_order: Vec::new(),
            smart: HashMap::default(),
            functions: HashMap::default(),
            cases: HashMap::default(),
            faults: HashSet::default(),
            waiting: Vec::new(),
            suggester: Suggester::default(),
            found,
        };
        checker.check_story();
        checker.conclude()
    }

    /// Whether an error has been reported at the start of this part of a script, so that the compiler need find no other.
    pub(crate) fn is_faulty(&self, written: &str) -> bool {
        !self.faults.is_empty() && self.faults.contains(&written.as_ptr())
    }

    fn of_variable(&self, variable: Variable<'_>) -> Option<Kind> {
        *self.variables.get(variable.name())?
    }

    pub(crate) fn of(&self, expr: &Expr<'_>) -> Option<Kind> {
        match &expr.kind {
            ExprKind::Bool(_) | ExprKind::Not(_) => Some(Kind::Bool),
            ExprKind::Number(_) | ExprKind::Negate(_) => Some(Kind::Number),
            ExprKind::Text(_) => Some(Kind::Text),
            ExprKind::Variable(variable) => self.of_variable(*variable),
            ExprKind::Case(_, case) => self.cases.get(&case.as_ptr()).map(|&position| Kind::Enum(position)),
            ExprKind::Call(name, _) => {
                Builtin::named(name).map(|it| it.gives).or_else(|| *self.functions.get(name)?)
            }
            ExprKind::Chain(first, rest) => match rest.last()? {
                (Infix::Plain(Operator::Add), last) => self.of(last).or_else(|| self.of(first)),
                (operator, _) if is_arithmetic(*operator) => Some(Kind::Number),
                _ => Some(Kind::Bool),
            },
        }
    }

    /// The enum that an expression's value is a case of, if it is one.
    pub(crate) fn enum_of(&self, expr: &Expr<'_>) -> Option<&Enum<'s>> {
        if let Kind::Enum(position) = self.of(expr)? { self.enums.all.get(position) } else { None }
    }
}

/// Whether an operator takes two numbers, and nothing else, and gives one.
fn is_arithmetic(operator: Infix) -> bool {
    matches!(
        operator,
        Infix::Plain(Operator::Subtract | Operator::Multiply | Operator::Divide | Operator::Remainder)
    )
}

struct Checker<'s, 'f> {
    files: &'s [File<'s>],
    /// The position of the one being checked.
    file: usize,
    enums: Enums<'s>,
    outside: Outside<'s>,
    solver: Solver,
    variables: HashMap<&'s str, Guess>,
    /// The variables that no script declares, each where it is first written, with the position of that file.
    in_order: Vec<(Variable<'s>, usize)>,
    smart: HashMap<&'s str, Option<&'s Expr<'s>>>,
    functions: HashMap<&'s str, Function>,
    cases: HashMap<*const u8, usize>,
    faults: HashSet<*const u8>,
    /// Each with the position of its file.
    waiting: Vec<(Waiting<'s>, usize)>,
    suggester: Suggester,
    found: &'f mut Diagnostics,
}

/// One of the game's functions, as its first call has it.
#[derive(Clone)]
struct Function {
    takes: Vec<Guess>,
    gives: Guess,
}

/// Something to judge once the whole story has been read.
enum Waiting<'s> {
    /// A side of a `+`, which has to be a number or a string.
    Summand(Guess, &'s str),
    /// A case with no enum before its dot, which several enums have.
    Case(Guess, &'s str),
    /// A call's argument, which has to be of the type that the first call gave.
    Argument { given: Guess, first: Guess, written: &'s str },
}

impl<'s> Checker<'s, '_> {
    fn source(&self) -> &'s Source {
        self.files[self.file].source
    }

    fn error(&mut self, mistake: Mistake<'_>) {
        self.faults.insert(mistake.at.as_ptr());
        self.found.push(mistake.error("type", self.source()));
    }

    fn describe(&self, kind: Kind) -> String {
        match kind {
            Kind::Bool => "true or false".into(),
            Kind::Number => "a number".into(),
            Kind::Text => "a string".into(),
            Kind::Enum(position) => format!("a case of `{}`", self.enums.all[position].name),
        }
    }
}
