//! Reads what stands in braces: a value, a conditional or alternatives, on one line or on several.

use winnow::ascii::space0;

use super::{Mistake, Parser, Reading, pieces::Setting, tokens};
use crate::syntax::{Alternatives, Body, Branch, Conditional, Ending, Expr, PieceKind};

impl<'s> Parser<'s> {
    pub(super) fn braces(&mut self, setting: Setting) -> Reading<'s, PieceKind<'s>> {
        let help = "add `}` after what it holds, or write `\\{` to show it";
        let unclosed = self.mistake("this `{` is not closed", help);
        self.eat("{");
        self.skip_space();
        let setting = if setting == Setting::Translation { Setting::Line } else { setting };
        let kind = self.inside_braces(setting, unclosed)?;
        self.skip_space();
        if self.eat("}") { Ok(kind) } else { Err(unclosed) }
    }

    fn inside_braces(&mut self, setting: Setting, unclosed: Mistake<'s>) -> Reading<'s, PieceKind<'s>> {
        if let Some((ending, is_shuffled)) = self.take(tokens::kind_of_alternatives) {
            let bodies = self.alternatives(setting)?;
            return Ok(PieceKind::Alternatives(Box::new(Alternatives { ending, is_shuffled, bodies })));
        }
        if self.take(tokens::line_break).is_some() {
            return self.block_conditional(None);
        }

        let start = self.input;
        let attempt = self.try_expr();
        let mistake = match attempt {
            Ok(test) if self.eat(":") => return self.conditional(test, setting),
            // In ink, `{a || b}` is three alternatives.
            Ok(value)
                if self.input.starts_with('}')
                    && (value.written.contains('"') || !value.written.contains('|')) =>
            {
                return Ok(PieceKind::Value(Box::new(value)));
            }
            Ok(_) if self.input.starts_with('=') => self.mistake("a lone `=` compares nothing", "write `==`"),
            Ok(_) => {
                self.mistake("the expression should end here", "put an operator here, or a `:` before a text")
            }
            Err(mistake) => mistake,
        };
        self.not_expressions.insert(start.len());
        self.input = start;
        let bodies = self.alternatives(setting)?;
        if !self.input.starts_with('}') {
            return Err(unclosed);
        } else if bodies.len() < 2 {
            return Err(mistake);
        }
        Ok(PieceKind::Alternatives(Box::new(Alternatives {
            ending: Ending::Stopping,
            is_shuffled: false,
            bodies,
        })))
    }

    /// Reads an expression where words may stand instead. If there is none, nothing is reported.
    fn try_expr(&mut self) -> Reading<'s, Expr<'s>> {
        if self.not_expressions.contains(&self.input.len()) {
            return Err(self.mistake("this is not an expression", "write `\\{` to show a brace"));
        }
        let reported = self.found.len();
        let attempt = self.expr();
        self.found.truncate(reported);
        attempt
    }

    fn alternatives(&mut self, setting: Setting) -> Reading<'s, Vec<Body<'s>>> {
        if self.take(tokens::line_break).is_none() {
            return self.inline_bodies(setting);
        }
        self.skip_space_and_lines();
        let mut bodies = Vec::new();
        while self.take(tokens::dash).is_some() {
            bodies.push(Body::Block(self.block_body()));
        }
        if bodies.is_empty() {
            let mistake = self.mistake("each alternative starts with a dash", "put `- ` before it");
            self.recover(mistake);
            bodies.push(Body::Block(self.block_body()));
        }
        Ok(bodies)
    }

    fn inline_bodies(&mut self, setting: Setting) -> Reading<'s, Vec<Body<'s>>> {
        let mut bodies = vec![Body::Inline(self.pieces_and_diverts(setting)?)];
        while self.eat("|") {
            bodies.push(Body::Inline(self.pieces_and_diverts(setting)?));
        }
        Ok(bodies)
    }

    /// Reads what follows `{test:`.
    fn conditional(&mut self, test: Expr<'s>, setting: Setting) -> Reading<'s, PieceKind<'s>> {
        if self.take(tokens::line_break).is_some() {
            return self.block_conditional(Some(test));
        }
        let start = self.input;
        let bodies = self.inline_bodies(setting)?;
        if bodies.len() > 2 {
            let help = "for more, put one conditional inside another, or write `\\|` to show the sign";
            return Err(Mistake {
                at: self.since(start),
                message: "a conditional has at most two branches",
                help,
            });
        }
        let tests = [Some(test), None];
        let branches = tests.into_iter().zip(bodies).map(|(test, body)| Branch { test, body }).collect();
        Ok(PieceKind::Conditional(Box::new(Conditional { subject: None, branches })))
    }

    /// Reads a conditional on several lines. `opening` is what stands after its brace.
    fn block_conditional(&mut self, opening: Option<Expr<'s>>) -> Reading<'s, PieceKind<'s>> {
        self.skip_space_and_lines();
        let start = self.input;
        let mut branches = Vec::new();
        let is_else_first = self.sees((tokens::dash, space0, "else", space0, ':'));
        if !self.sees(tokens::dash) || (is_else_first && opening.is_some()) {
            branches.push(Branch { test: None, body: Body::Block(self.block_body()) });
        }
        while self.take(tokens::dash).is_some() {
            branches.push(Branch { test: self.branch_test(), body: Body::Block(self.block_body()) });
        }

        // The opening is the first branch's test, unless that has its own to compare with it.
        let mut subject = opening;
        if let Some(first) = branches.first_mut().filter(|first| first.test.is_none()) {
            first.test = subject.take();
        }
        let is_else_too_early = branches.iter().rev().skip(1).any(|branch| branch.test.is_none());
        if is_else_too_early || branches.first().is_none_or(|first| first.test.is_none()) {
            let at = start.lines().next().unwrap_or(start);
            let help = "start each branch with `- condition:`; only the last can be `- else:`, and no gather can stand in braces";
            self.found.push(self.diagnostic(Mistake {
                at,
                message: "a branch of this block has no condition",
                help,
            }));
        }
        Ok(PieceKind::Conditional(Box::new(Conditional { subject, branches })))
    }

    /// Reads `test:` or `else:`, if either follows a branch's dash.
    fn branch_test(&mut self) -> Option<Expr<'s>> {
        if self.take((space0, "else", space0, ':')).is_some() {
            return None;
        }
        if self.sees((space0, "else", tokens::line_break)) {
            self.skip_space();
            let mistake = self.mistake("this `else` has no colon", "write `- else:`");
            self.found.push(self.diagnostic(mistake));
        }
        let start = self.input;
        match self.try_expr() {
            Ok(test) if self.eat(":") => Some(test),
            Ok(_) | Err(_) => {
                self.input = start;
                None
            }
        }
    }
}
