//! Records, members and methods in SugarCube's spelling, and what it has of `Math` and `Object`.

use winnow::{
    Parser,
    combinator::{alt, preceded},
};

use super::{ExprParser, NO_CODE, harlowe_data, tokens::digits};
use crate::{
    diagnostic::Suggester,
    parse::scan::{self, consumed, eat},
    program::{Builtin, Function, Meaning},
    story::{Expr, ExprKind, Operator},
};

/// How many outcomes `Math.random()` has.
const RANDOM_STEPS: u32 = 1_000_000;

impl<'s> ExprParser<'s, '_> {
    /// A value that has been read since `start`, with the members and methods that follow it.
    #[inline]
    pub(super) fn with_members(&mut self, value: Expr, start: &'s str) -> Option<Expr> {
        let follows =
            if self.is_harlowe() { self.rest.starts_with("'s ") } else { self.rest.starts_with(['.', '[']) };
        if !follows {
            return Some(value);
        }
        self.nested(|this| {
            let member = this.member(value)?;
            this.with_members(member.at(this.report.span(consumed(start, this.rest))), start)
        })
    }

    fn member(&mut self, whole: Expr) -> Option<Expr> {
        let start = self.rest;
        if eat(&mut self.rest, "'s ").is_some() {
            return Some(harlowe_data::select(whole, self.harlowe_key()?));
        }
        if eat(&mut self.rest, '[').is_some() {
            let key = self.value()?;
            self.close(']', start)?;
            return Some(whole.member(key));
        }
        let Some(name) = eat(&mut self.rest, preceded('.', scan::name)) else {
            self.report.error(
                "syntax",
                &start[..1],
                "expected the name of a field after this dot",
                "write, for example, `$ann.health`",
            );
            return None;
        };
        if eat(&mut self.rest, '(').is_some() {
            return Some(whole.method(name, self.values_until(')', name)?));
        }
        Some(whole.member(Expr::literal(name).at(self.report.span(name))))
    }

    /// What follows `def`, if it is a field or an item: the test for whether that is there.
    pub(super) fn has_part(&mut self) -> Option<Expr> {
        self.rest.trim_start().starts_with(['$', '_']).then_some(())?;
        let part = self.unary()?;
        let ExprKind::Member(whole, selector) = part.kind else { return None };
        Some(whole.method("keys", Vec::new()).method("includes", vec![selector.key]).at(part.span))
    }

    /// What follows the `{` at `start`.
    pub(super) fn record(&mut self, start: &'s str) -> Option<ExprKind> {
        let mut fields = Vec::new();
        self.items_until('}', start, |this| {
            let syntax = this.syntax;
            let quoted = scan::quoted.map(|text| scan::string_value(text, syntax));
            let Some(name) = this.token(alt((quoted, scan::name.map(Into::into), digits.map(Into::into))))
            else {
                this.report_expected("the name of a field");
                return None;
            };
            if this.token(':').is_none() {
                this.report_expected("`:`");
                return None;
            }
            fields.push((name, this.value()?));
            Some(())
        })?;
        Some(ExprKind::Record(fields))
    }

    /// What follows `Math` or `Object`.
    pub(super) fn library_member(&mut self, library: &'s str) -> Option<ExprKind> {
        let start = self.rest;
        let name = eat(&mut self.rest, preceded('.', scan::name)).unwrap_or_default();
        let written = consumed(start, self.rest);
        let args = match self.token('(') {
            Some(_) => Some(self.values_until(')', name)?),
            None => None,
        };
        let is_math = |builtin: &Builtin| matches!(builtin.meaning, Meaning::Computed(Function::Math(_)));
        match (library, name, args) {
            ("Math", "PI", None) => Some(ExprKind::Literal(std::f64::consts::PI.into())),
            ("Math", "E", None) => Some(ExprKind::Literal(std::f64::consts::E.into())),
            ("Math", "random", Some(args)) if args.is_empty() => {
                let roll = Expr::call("random", vec![Expr::literal(0), Expr::literal(RANDOM_STEPS - 1)]);
                Some(roll.then(Operator::Divide, Expr::literal(RANDOM_STEPS)).kind)
            }
            ("Math", _, Some(args)) if Builtin::named(name).is_some_and(is_math) => {
                Some(ExprKind::Call(name.into(), args))
            }
            ("Object", "keys" | "values", Some(args)) if args.len() == 1 => {
                Some(ExprKind::Method(name.into(), args.into()))
            }
            _ => {
                let known = Builtin::functions().filter(|it| library == "Math" && is_math(it));
                let near = Suggester::default().nearest(name, known.map(|it| it.name));
                let help = near.map_or(NO_CODE.into(), |near| format!("did you mean `Math.{near}(…)`?"));
                self.report.unsupported(written, format_args!("`{library}{written}`"), &help);
                None
            }
        }
    }
}
