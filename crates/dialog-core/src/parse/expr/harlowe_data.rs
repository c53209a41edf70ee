//! Harlowe's arrays and datamaps, and its macros that give a value.

use winnow::{
    Parser,
    ascii::{digit1, multispace1},
    combinator::{alt, opt, terminated},
    error::EmptyError,
};

use super::{ExprParser, compose_name, tokens::keyword};
use crate::{
    parse::scan::{self, consumed, eat},
    program::builtins::HISTORY,
    story::{Expr, ExprKind, Input, Operator, Selector, StatementKind, Text, VISITED, Variable},
};

/// The macros that are functions of the same name here.
const FUNCTIONS: [&str; 15] = [
    "random", "min", "max", "round", "floor", "ceil", "trunc", "abs", "sign", "sqrt", "pow", "range", "exp",
    VISITED, HISTORY,
];

/// `contains`, `is in` and their opposites.
#[derive(Clone, Copy)]
pub(super) struct Membership {
    holder_is_first: bool,
    is_negated: bool,
}

pub(super) fn membership(input: &mut &str) -> Result<Membership, EmptyError> {
    let spaced = |word| (keyword(word), multispace1);
    let contains = |is_negated| Membership { holder_is_first: true, is_negated };
    let is_in = |not: Option<_>| Membership { holder_is_first: false, is_negated: not.is_some() };
    alt((
        keyword("contains").value(contains(false)),
        (spaced("does"), spaced("not"), keyword("contain")).value(contains(true)),
        (spaced("is"), opt(spaced("not")), keyword("in")).map(|(_, not, _)| is_in(not)),
    ))
    .parse_next(input)
}

impl Membership {
    pub(super) fn of(self, left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        let (holder, mut sought) = if self.holder_is_first { (left, right) } else { (right, left) };
        let is_history = matches!(&holder.kind, ExprKind::Call(name, _) if name == HISTORY);
        let test = if is_history && sought.word().is_some() {
            // A count of visits says the same, and the play-tester can follow that.
            compose_name(&mut sought);
            let is_here = Expr::call("passage", Vec::new()).then(Operator::Equal, sought.clone());
            let this_visit = ExprKind::Conditional(Box::new([is_here, Expr::literal(1), Expr::literal(0)]));
            Expr::call(VISITED, vec![sought]).then(Operator::Greater, this_visit.into())
        } else {
            holder.method("includes", vec![sought])
        };
        if self.is_negated { !test.at(span) } else { test.at(span) }
    }
}

/// `whole's key`.
pub(super) fn select(whole: Expr, key: Expr) -> Expr {
    if key.word() == Some("random") {
        return whole.method("random", Vec::new());
    }
    whole.select(Selector { key, from_one: true })
}

/// `1st` or `2ndlast`, as 1 or -2.
fn ordinal(input: &mut &str) -> Result<f64, EmptyError> {
    let position = terminated(digit1.parse_to::<u32>(), alt(("st", "nd", "rd", "th")));
    let (position, last) = (position, opt("last")).parse_next(input)?;
    Ok(if last.is_some() { -f64::from(position) } else { position.into() })
}

fn bare_key(input: &mut &str) -> Result<Expr, EmptyError> {
    alt((
        ordinal.map(Expr::literal),
        scan::name.verify(|name: &str| !name.starts_with('_')).map(Expr::literal),
    ))
    .parse_next(input)
}

/// An argument of a macro, with whether `...` spreads it.
type Spread = (bool, Expr);

impl<'s> ExprParser<'s, '_> {
    /// Whether a word begins the test or the step of a lambda, as in `_x where _x > 1`.
    pub(super) fn is_lambda(&self, word: &str) -> bool {
        self.is_harlowe() && matches!(word, "where" | "via" | "making" | "when")
    }

    pub(super) fn report_lambda(&mut self, word: &'s str) {
        let help = "go through the values with `(for: each _x, ...$all)[…]`, and test each with `(if:)`";
        self.report.unsupported(word, format_args!("a lambda with `{word}`"), help);
    }

    /// What follows `'s`.
    pub(super) fn harlowe_key(&mut self) -> Option<Expr> {
        self.rest = self.rest.trim_start();
        let start = self.rest;
        let kind = match eat(&mut self.rest, bare_key) {
            Some(key) => key.kind,
            None => self.nested(Self::operand)?,
        };
        Some(Expr { kind, span: self.report.span(consumed(start, self.rest)) })
    }

    /// The `1st` of `1st of $bag`, with its `of`.
    pub(super) fn key_before_of(&mut self) -> Option<Expr> {
        let (key, written) = self.token(terminated(bare_key.with_taken(), (multispace1, keyword("of"))))?;
        if matches!(written, "any" | "some" | "all") {
            let help = "use `contains`, or test each value in a `(for:)`";
            self.report.unsupported(written, format_args!("`{written} of`"), help);
            return Some(ExprKind::Error.into());
        }
        Some(key.at(self.report.span(written)))
    }

    /// Arguments up to the end of the input, as one list.
    pub(super) fn spread_list(&mut self) -> Option<Expr> {
        let mut args = Vec::new();
        while !self.rest.trim().is_empty() {
            args.push(self.spread()?);
            if self.token(',').is_none() {
                break;
            }
        }
        let span = args.first()?.1.span;
        Some(list(args).at(span))
    }

    fn spread(&mut self) -> Option<Spread> {
        Some((self.token("...").is_some(), self.value()?))
    }

    /// What follows the `(name:` at `start`.
    pub(super) fn macro_call(&mut self, written_name: &'s str, start: &'s str) -> Option<ExprKind> {
        let head = consumed(start, self.rest);
        let name = written_name.replace(['-', '_'], "").to_lowercase();
        let mut args = Vec::new();
        if self.is_harlowe() {
            self.items_until(')', written_name, |this| {
                args.push(this.spread()?);
                Some(())
            })?;
        }
        let value = match name.as_str() {
            _ if !self.is_harlowe() => None,
            "prompt" => return self.prompt(args, head),
            "dm" | "datamap" => return self.datamap(args, head),
            _ => of_list(&name, &args).or_else(|| of_values(&name, args)),
        };
        if value.is_none() {
            let help = "the manual's page on Twine lists the Harlowe macros that run";
            self.report.unsupported(head, format_args!("the macro `({written_name}:)`"), help);
        }
        Some(value?.kind)
    }

    fn datamap(&mut self, args: Vec<Spread>, head: &'s str) -> Option<ExprKind> {
        let mut fields = Vec::new();
        for pair in args.chunks(2) {
            let [(false, Expr { kind: ExprKind::Literal(name), .. }), (false, value)] = pair else {
                let help = "write `(dm: \"name\", 1)`, and add a computed name afterwards: `(set: $map's ($name) to 1)`";
                self.report.error(
                    "syntax",
                    head,
                    "a datamap takes names that are written out, each with a value",
                    help,
                );
                return None;
            };
            fields.push((name.printed(), value.clone()));
        }
        Some(ExprKind::Record(fields))
    }

    /// Adds the input that a `(prompt:)` stands for, and gives the local that gets its answer.
    fn prompt(&mut self, args: Vec<Spread>, head: &'s str) -> Option<ExprKind> {
        let mut texts = args.into_iter().map(|(_, value)| as_text(value));
        let (Some(prompts), Some(prompt)) = (&mut self.prompts, texts.next()) else {
            let help = "write `(set: $name to (prompt: \"Your name?\", \"Sam\"))`";
            self.report.error(
                "syntax",
                head,
                "a `(prompt:)` needs a question, and a `(set:)` around it",
                help,
            );
            return None;
        };
        let variable = Variable::hidden(format_args!("answer to {}", prompt.key), self.report.span(head));
        let default = texts.next().filter(|default| !default.key.is_empty());
        prompts.push(StatementKind::Input(Box::new(Input { variable: variable.clone(), prompt, default })));
        Some(ExprKind::Variable(variable))
    }
}

fn as_text(value: Expr) -> Text {
    match value.word() {
        Some(words) => Text::plain(words),
        None => Text::of_value(value),
    }
}

/// A new list of these arguments.
fn list(args: Vec<Spread>) -> Expr {
    if args.iter().all(|(is_spread, _)| !is_spread) {
        return ExprKind::List(args.into_iter().map(|(_, value)| value).collect()).into();
    }
    let items = |(is_spread, value): Spread| match is_spread {
        true => value.method("values", Vec::new()),
        false => ExprKind::List(vec![value]).into(),
    };
    Expr::from(ExprKind::List(Vec::new())).method("concat", args.into_iter().map(items).collect())
}

/// The macros that take any number of values.
fn of_list(name: &str, args: &[Spread]) -> Option<Expr> {
    let method = match name {
        "a" | "array" => return Some(list(args.to_vec())),
        "str" | "string" | "text" => {
            return Some(list(args.to_vec()).method("join", vec![Expr::literal("")]));
        }
        "joined" => {
            let ((_, separator), rest) = args.split_first()?;
            return Some(list(rest.to_vec()).method("join", vec![separator.clone()]));
        }
        "either" if args.iter().any(|(is_spread, _)| *is_spread) => "random",
        "shuffled" => "shuffle",
        "sorted" => "sort",
        "reversed" => "reverse",
        _ => return None,
    };
    Some(list(args.to_vec()).method(method, Vec::new()))
}

/// The macros whose values are not spread.
fn of_values(name: &str, args: Vec<Spread>) -> Option<Expr> {
    let mut args: Vec<_> =
        args.into_iter().map(|(is_spread, value)| (!is_spread).then_some(value)).collect::<Option<_>>()?;
    let method = |name: &str, args: Vec<Expr>| Some(ExprKind::Method(name.into(), args.into()).into());
    // Harlowe lists a datamap by name.
    let sorted = |args| Expr::call("clone", args).method("sort", Vec::new());
    match name {
        "count" => method("count", args),
        "uppercase" => method("toUpperCase", args),
        "lowercase" => method("toLowerCase", args),
        "upperfirst" => method("toUpperFirst", args),
        "datanames" | "dmnames" => method("keys", vec![sorted(args)]),
        "datavalues" | "dmvalues" => method("values", vec![sorted(args)]),
        "num" | "number" => Some(Expr::call("Number", args)),
        "cond" if args.len() == 3 => Some(ExprKind::Conditional(args.try_into().ok()?).into()),
        "passage" if args.is_empty() => {
            let field = |name: &str, function| (name.into(), Expr::call(function, Vec::new()));
            Some(ExprKind::Record(vec![field("name", "passage"), field("tags", "tags")]).into())
        }
        _ if name == "either" || FUNCTIONS.contains(&name) => {
            if let (VISITED, [passage]) = (name, args.as_mut_slice()) {
                compose_name(passage);
            }
            Some(Expr::call(name, args))
        }
        _ => None,
    }
}
