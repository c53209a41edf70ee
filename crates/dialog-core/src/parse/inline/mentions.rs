//! A variable in running text, with the members that follow it: `$name`, `$bag.length`, `$party[_i].name`.

use winnow::{
    Parser,
    ascii::digit1,
    combinator::{alt, delimited, preceded, repeat},
    token::{one_of, take_till},
};

use super::{Kind, Lexer};
use crate::{
    parse::{
        Syntax,
        expr::{self, ExprParser},
        scan::{self, eat},
    },
    program::Builtin,
    story::{Argument, Expr, ExprKind},
};

/// How many bytes a key in brackets may have. A line of `$a[` would otherwise be searched once for each.
const LONGEST_KEY: usize = 200;

impl<'s> Lexer<'s, '_> {
    pub(super) fn mention(&mut self) -> Option<()> {
        if self.rest.starts_with("$$") {
            return self.emit(2, Kind::Literal("$".into()));
        }
        let start = self.rest;
        let variable = expr::variable(&mut self.rest, self.report)?;
        if self.syntax == Syntax::Harlowe
            && (self.rest.starts_with('[') || self.name_tag(self.rest).is_some())
        {
            return self.variable_hook(start, variable);
        }
        let mut value = Expr::from(variable);
        if self.syntax == Syntax::Harlowe || !self.rest.starts_with(['.', '[']) {
            return self.emit_since(start, Kind::value(as_mention(value)));
        }

        while let Some((longer, rest)) = self.up_to_computed_key(start) {
            value = longer;
            self.rest = rest;
        }
        // Only its type can say whether the `.Then` of `$name.Then` is a member, so for now those are words.
        let members = plain_members(self.rest);
        let argument = Argument { members: members.into(), ..Argument::new(as_mention(value)) };
        self.emit_since(start, Kind::Value(Box::new(argument)));
        if !members.is_empty() {
            self.emit(members.len(), Kind::Text);
            self.report_method(start, members);
        }
        Some(())
    }

    /// The value from `start` to the next key in brackets that is a variable or a text, and what follows that.
    fn up_to_computed_key(&self, start: &'s str) -> Option<(Expr, &'s str)> {
        let mut rest = &self.rest[plain_members(self.rest).len()..];
        let plain = || take_till(..LONGEST_KEY, ['[', ']', '\n']);
        let inner_keys = repeat::<_, _, (), _, _>(..=4, ('[', plain(), ']', plain()));
        let inside = (one_of(['$', '_', '"', '\'']), plain(), inner_keys);
        eat(&mut rest, delimited('[', inside, ']'))?;
        Some((ExprParser::trial(scan::consumed(start, rest), self.syntax, self.report.source)?, rest))
    }

    /// Reports a method that has been read since `start`. SugarCube calls none in running text.
    fn report_method(&mut self, start: &'s str, members: &str) {
        let name = members.rsplit('.').next().unwrap_or_default();
        if self.rest.starts_with("()") || (self.rest.starts_with('(') && Builtin::method(name).is_some()) {
            let written = scan::consumed(start, self.rest);
            let help = format!("to show what it gives, write `<<= {written}(…)>>`");
            self.report.ambiguous(written, "a method is not called in running text", help);
        }
    }
}

/// The names and written positions at the start of a text, as in `.name[0]`.
fn plain_members(text: &str) -> &str {
    let member = alt((preceded('.', scan::name), delimited('[', digit1, ']')));
    scan::peek(text, repeat::<_, _, (), _, _>(..=16, member).take()).unwrap_or_default()
}

/// A variable or a part of one, as it stands in running text.
pub(in crate::parse) fn as_mention(place: Expr) -> Expr {
    let kind = match place.kind {
        ExprKind::Variable(variable) => ExprKind::Mention(variable),
        ExprKind::Member(whole, selector) => ExprKind::Member(Box::new(as_mention(*whole)), selector),
        other => other,
    };
    Expr { kind, span: place.span }
}
