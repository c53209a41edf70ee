//! Reads each declaration and expression for what it says of types.

use dialog_core::story::Operator;
use foldhash::HashMap;

use super::{Checker, Function, Guess, Kind, Waiting, is_arithmetic, smart::Measurer};
use crate::{
    builtins::Builtin,
    mistake::{Mistake, span_in},
    syntax::{Assignment, Declaration, Expr, ExprKind, Infix, Part, Target, Variable},
};

const CONVERT: &str = "convert one with `string(…)` or `number(…)`";

impl<'s> Checker<'s, '_> {
    pub(super) fn check_story(&mut self) {
        self.declare_all();
        for (position, file) in self.files.iter().enumerate() {
            self.file = position;
            for node in &file.nodes {
                node.walk(&mut |part| self.part(part));
            }
        }
    }

    /// Plain values come first, since they say the most.
    fn declare_all(&mut self) {
        let mut firsts = HashMap::<&str, (&Declaration<'s>, usize)>::default();
        let mut declared = Vec::new();
        for (position, file) in self.files.iter().enumerate() {
            self.file = position;
            for declaration in &file.declarations {
                let name = declaration.variable.name();
                if let Some(&(first, first_file)) = firsts.get(name) {
                    self.declared_twice(declaration.variable, first.variable, first_file);
                    continue;
                }
                firsts.insert(name, (declaration, position));
                declared.push((declaration, position));
                let guess = self.declared_type(declaration);
                self.variables.insert(name, guess);
            }
        }
        declared.sort_by_key(|(declaration, _)| !declaration.value.is_constant());
        let is_smart = |declaration: &&Declaration<'s>| !declaration.value.is_constant();
        let smart =
            declared.iter().map(|&(it, _)| it).filter(is_smart).map(|it| (it.variable.name(), it)).collect();
        let mut measurer = Measurer::new(&smart);
        for &(declaration, position) in &declared {
            self.file = position;
            self.store(declaration.variable, &declaration.value);
            if is_smart(&declaration) {
                let checked = measurer.check(declaration);
                self.smart.insert(declaration.variable.name(), checked.is_ok().then_some(&declaration.value));
                if let Err(mistake) = checked {
                    self.error(mistake);
                }
            }
        }
    }

    fn declared_twice(&mut self, variable: Variable<'s>, first: Variable<'s>, first_file: usize) {
        let help = "one `<<declare>>` holds for the whole story; to change the value here, use `<<set>>`";
        let mistake = Mistake::new(variable.0, format!("`{}` is declared twice", variable.0), help);
        let source = self.files[first_file].source;
        let error = mistake.error("duplicate-variable", self.source());
        self.found.push(error.related(source, span_in(source, first.0), "the first one"));
    }

    fn declared_type(&mut self, declaration: &Declaration<'s>) -> Guess {
        let Some(name) = declaration.type_name else { return self.solver.unknown() };
        Guess::Known(match (name.to_lowercase().as_str(), self.enums.named(name)) {
            (_, Some(position)) => Kind::Enum(position),
            ("bool" | "boolean", _) => Kind::Bool,
            ("number", _) => Kind::Number,
            ("string", _) => Kind::Text,
            _ => {
                let help = "write `number`, `string`, `bool` or the name of an enum";
                self.error(Mistake::new(name, format!("there is no type named `{name}`"), help));
                return self.solver.faulty();
            }
        })
    }

    fn part(&mut self, part: Part<'s, 's>) {
        match part {
            Part::Line(_) => {}
            Part::Value(value) => _ = self.expr(value),
            Part::Test(test) => self.require(test, Kind::Bool, "a condition"),
            Part::Set(assignment) => self.assignment(assignment),
            Part::Jump(jump) => {
                if let Target::Computed(name) = &jump.target {
                    self.require(name, Kind::Text, "the name of a node");
                }
            }
        }
    }

    fn assignment(&mut self, Assignment { variable, operator, value, .. }: &'s Assignment<'s>) {
        if self.smart.contains_key(variable.name()) {
            let message = format!("`{}` is worked out from its declaration, so it cannot be set", variable.0);
            return self.error(Mistake::new(
                variable.0,
                message,
                "set the variables that it is worked out from",
            ));
        }
        let Some(operator) = operator else { return self.store(*variable, value) };
        let own = self.variable(*variable);
        self.operation(own, variable.0, Infix::Plain(*operator), value);
    }

    fn store(&mut self, variable: Variable<'s>, value: &'s Expr<'s>) {
        let held = self.variable(variable);
        let given = self.expr(value);
        if let Err((held, given)) = self.solver.unite(held, given) {
            let (held, given) = (self.describe(held), self.describe(given));
            let message = format!("`{}` holds {held}, but this is {given}", variable.0);
            self.error(Mistake::new(
                value.written,
                message,
                "a variable keeps one type throughout the story",
            ));
        }
    }

    fn variable(&mut self, variable: Variable<'s>) -> Guess {
        *self.variables.entry(variable.name()).or_insert_with(|| {
            self.in_order.push((variable, self.file));
            self.solver.unknown()
        })
    }

    fn require(&mut self, expr: &'s Expr<'s>, wanted: Kind, asker: &str) {
        let guess = self.expr(expr);
        self.require_of(guess, expr.written, wanted, asker);
    }

    fn require_of(&mut self, guess: Guess, written: &'s str, wanted: Kind, asker: &str) {
        let Err((found, _)) = self.solver.unite(guess, Guess::Known(wanted)) else { return };
        let help = match (wanted, found) {
            (Kind::Bool, Kind::Number) => format!("compare it with something, as in `{written} > 0`"),
            (Kind::Bool, _) => format!("compare it with something, as in `{written} == …`"),
            (Kind::Number, _) => format!("write `number({written})` to convert it"),
            (Kind::Text | Kind::Enum(_), _) => format!("write `string({written})` to convert it"),
        };
        let message =
            format!("{asker} needs {}, but this is {}", self.describe(wanted), self.describe(found));
        self.error(Mistake::new(written, message, help));
    }

    fn expr(&mut self, expr: &'s Expr<'s>) -> Guess {
        match &expr.kind {
            ExprKind::Bool(_) => Guess::Known(Kind::Bool),
            ExprKind::Number(_) => Guess::Known(Kind::Number),
            ExprKind::Text(_) => Guess::Known(Kind::Text),
            ExprKind::Variable(variable) => self.variable(*variable),
            ExprKind::Case(enumeration, case) => self.case(*enumeration, case),
            ExprKind::Call(name, args) => match Builtin::named(name) {
                Some(builtin) => self.built_in_call(builtin, args, expr.written),
                None => self.games_call(name, args, expr.written),
            },
            ExprKind::Not(inner) => {
                self.require(inner, Kind::Bool, "`not`");
                Guess::Known(Kind::Bool)
            }
            ExprKind::Negate(inner) => {
                self.require(inner, Kind::Number, "`-`");
                Guess::Known(Kind::Number)
            }
            ExprKind::Chain(first, rest) => {
                let mut left = self.expr(first);
                let mut written = first.written;
                for (operator, right) in rest {
                    left = self.operation(left, written, *operator, right);
                    written = expr.written;
                }
                left
            }
        }
    }

    /// An operator, given the type of its left side and how that is written.
    fn operation(&mut self, left: Guess, written: &'s str, operator: Infix, right: &'s Expr<'s>) -> Guess {
        let (takes, gives, asker) = match operator {
            Infix::Plain(Operator::Add) => {
                self.require_alike(left, right, "adds");
                if !matches!(self.solver.kind(left), Some(Kind::Number | Kind::Text)) {
                    self.waiting.push((Waiting::Summand(left, written), self.file));
                }
                return left;
            }
            Infix::Plain(Operator::Equal | Operator::NotEqual) => {
                self.require_alike(left, right, "compares");
                return Guess::Known(Kind::Bool);
            }
            _ if operator.is_logical() => (Kind::Bool, Kind::Bool, "each side of `and`, `or` and `xor`"),
            _ if is_arithmetic(operator) => (Kind::Number, Kind::Number, "arithmetic"),
            _ => (Kind::Number, Kind::Bool, "a test for less or greater"),
        };
        self.require_of(left, written, takes, asker);
        self.require(right, takes, asker);
        Guess::Known(gives)
    }

    fn require_alike(&mut self, left: Guess, right: &'s Expr<'s>, verb: &str) {
        let other = self.expr(right);
        if let Err((left, other)) = self.solver.unite(left, other) {
            let message = format!("this {verb} {} and {}", self.describe(left), self.describe(other));
            self.error(Mistake::new(
                right.written,
                message,
                format!("both have to be of one type; {CONVERT}"),
            ));
        }
    }

    fn case(&mut self, enumeration: Option<&'s str>, case: &'s str) -> Guess {
        let candidates = self.enums.with_case(case);
        let position = match (enumeration, candidates) {
            (Some(name), _) => self.enums.named(name).filter(|position| candidates.contains(position)),
            (None, []) => None,
            (None, &[only]) => Some(only),
            (None, _) => {
                let guess = self.solver.unknown();
                self.waiting.push((Waiting::Case(guess, case), self.file));
                return guess;
            }
        };
        let Some(position) = position else {
            self.unknown_case(enumeration, case);
            return self.solver.faulty();
        };
        self.cases.insert(case.as_ptr(), position);
        Guess::Known(Kind::Enum(position))
    }

    fn unknown_case(&mut self, enumeration: Option<&'s str>, case: &'s str) {
        let all = &self.enums.all;
        let (written, message, near) = match enumeration.map(|name| (name, self.enums.named(name))) {
            Some((name, Some(own))) => {
                let near = self.suggester.nearest(case, all[own].cases.iter().copied());
                (case, format!("`{name}` has no case `{case}`"), near)
            }
            Some((name, None)) => {
                let near = self.suggester.nearest(name, all.iter().map(|it| it.name));
                (name, format!("there is no enum named `{name}`"), near)
            }
            None => {
                let near = self.suggester.nearest(case, all.iter().flat_map(|it| &it.cases).copied());
                (case, format!("no enum has a case `{case}`"), near)
            }
        };
        let help = match near {
            Some(near) => format!("did you mean `{near}`?"),
            None => "declare it between `<<enum Name>>` and `<<endenum>>`".into(),
        };
        self.error(Mistake::new(written, message, help));
    }

    fn built_in_call(&mut self, builtin: &Builtin, args: &'s [Expr<'s>], written: &'s str) -> Guess {
        let Builtin { name, takes, example, .. } = builtin;
        if args.len() != takes.len() {
            let message = format!("`{name}` takes {}, not {}", arguments(takes.len()), args.len());
            self.error(Mistake::new(written, message, format!("write, for example, `{name}({example})`")));
        }
        for (position, arg) in args.iter().enumerate() {
            let given = self.expr(arg);
            if let Some(&Some(wanted)) = takes.get(position) {
                let given = self.as_raw(given);
                self.require_of(given, arg.written, wanted, "this argument");
            }
        }
        Guess::Known(builtin.gives)
    }

    fn games_call(&mut self, name: &'s str, args: &'s [Expr<'s>], written: &'s str) -> Guess {
        let takes: Vec<_> = args.iter().map(|arg| self.expr(arg)).collect();
        let Some(first) = self.functions.get(name).cloned() else {
            let gives = self.solver.unknown();
            self.functions.insert(name, Function { takes, gives });
            return gives;
        };
        // One that the game declares may take any arguments.
        if self.outside.functions.contains_key(name) {
            return first.gives;
        }
        if takes.len() != first.takes.len() {
            let message =
                format!("`{name}` has {} here, and {} above", arguments(takes.len()), first.takes.len());
            let help = "if it takes any number of them, list it under `[functions]` in dialog.toml";
            self.error(Mistake::new(written, message, help));
            return first.gives;
        }
        for ((arg, given), first) in args.iter().zip(takes).zip(first.takes) {
            self.waiting.push((Waiting::Argument { given, first, written: arg.written }, self.file));
        }
        first.gives
    }

    /// The type that a function gets for a value. That of an enum is the type of its raw values.
    pub(super) fn as_raw(&mut self, guess: Guess) -> Guess {
        match self.solver.kind(guess) {
            Some(Kind::Enum(position)) => Guess::Known(self.enums.all[position].raw_kind),
            _ => guess,
        }
    }
}

fn arguments(count: usize) -> String {
    if count == 1 { "1 argument".into() } else { format!("{count} arguments") }
}
