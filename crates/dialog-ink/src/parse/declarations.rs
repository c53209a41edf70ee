//! Reads headings, and the lines that start with `VAR`, `CONST`, `LIST` and `EXTERNAL`.

use winnow::{
    ascii::{space0, space1},
    combinator::{alt, opt},
    token::take_while,
};

use super::{Parser, Reading, tokens};
use crate::syntax::{Declaration, Flow, FlowKind, ListItem, Parameter};

impl<'s> Parser<'s> {
    pub(super) fn is_at_heading(&self) -> bool {
        self.input.starts_with('=')
            && (self.input.starts_with("==") || self.sees(('=', space0, tokens::name)))
    }

    /// Reads the line that begins a knot, a stitch or a function.
    pub(super) fn heading(&mut self) -> Reading<'s, Flow<'s>> {
        let signs = self.take(take_while(1.., '=')).unwrap_or_default();
        self.skip_space();
        let kind = if self.take(("function", space1)).is_some() {
            FlowKind::Function
        } else if signs.len() == 1 {
            FlowKind::Stitch
        } else {
            FlowKind::Knot
        };
        let name = self.name("a heading needs a name")?;
        let parameters = self.parameters()?;
        self.take((space0, take_while(0.., '=')));
        if self.end_of_line().is_err() {
            let help = "a name has only letters, digits and `_`, as in `=== the_old_pier ===`";
            self.recover(self.mistake("the heading should end here", help));
        }
        Ok(Flow { kind, name, parameters, body: Vec::new() })
    }

    fn name(&mut self, message: &'static str) -> Reading<'s, &'s str> {
        self.skip_space();
        self.take(tokens::name).ok_or_else(|| self.mistake(message, "write one, of letters, digits and `_`"))
    }

    fn parameters(&mut self) -> Reading<'s, Vec<Parameter<'s>>> {
        let mut parameters = Vec::new();
        if self.take((space0, '(')).is_none() {
            return Ok(parameters);
        }
        while self.take((space0, ')')).is_none() {
            let is_ref = self.take((space0, tokens::keyword("ref"))).is_some();
            self.take((space0, "->"));
            parameters.push(Parameter { name: self.name("a parameter needs a name")?, is_ref });
            self.skip_space();
            if !self.eat(",") && !self.input.starts_with(')') {
                return Err(
                    self.mistake("a `,` or a `)` should stand here", "close the parameters with a `)`")
                );
            }
        }
        Ok(parameters)
    }

    /// Reads a declaration, and says whether one came next.
    pub(super) fn declaration(&mut self) -> Reading<'s, bool> {
        let [variable, constant, list, external] = ["VAR", "CONST", "LIST", "EXTERNAL"].map(tokens::keyword);
        let Some(keyword) = self.take(alt((variable, constant, list, external))) else { return Ok(false) };
        let name = self.name("a declaration needs a name")?;
        if keyword == "EXTERNAL" {
            let parameters = self.parameters()?.len();
            self.declarations.push(Declaration::External { name, parameters });
            return Ok(true);
        }
        self.expect(
            "=",
            "a declaration needs a first value",
            "add one, as in `VAR gold = 0` or `LIST mood = glad, sad`",
        )?;
        let declaration = match keyword {
            "LIST" => Declaration::List { name, items: self.list_items()? },
            "CONST" => Declaration::Constant { name, value: self.expr()? },
            _ => Declaration::Variable { name, value: self.expr()? },
        };
        self.declarations.push(declaration);
        if self.input.starts_with(',') {
            return Err(
                self.mistake("a `VAR` has one value", "to declare a list, write `LIST` in place of `VAR`")
            );
        }
        Ok(true)
    }

    /// Reads `a, (b), c = 5, (d = 7), (e) = 9`, on one line or on several.
    fn list_items(&mut self) -> Reading<'s, Vec<ListItem<'s>>> {
        let mut items: Vec<ListItem<'s>> = Vec::new();
        loop {
            self.skip_space_and_lines();
            let is_set = self.eat("(");
            let name = self.name("an item of a list needs a name")?;
            let is_closed = !is_set || self.take((space0, ')')).is_some();
            let mut number = items.last().map_or(1, |last| last.number.saturating_add(1));
            if self.take((space0, '=', space0)).is_some() {
                let written = self.take(tokens::signed_whole);
                number =
                    written.ok_or_else(|| self.mistake("an item's value is a whole number", "write one"))?;
            }
            if !is_closed {
                self.expect(")", "the item's `(` is not closed", "add `)`")?;
            }
            items.push(ListItem { name, number, is_set });

            let after_item = self.input;
            self.skip_space_and_lines();
            if self.take((',', opt(space0))).is_none() {
                self.input = after_item;
                return Ok(items);
            }
        }
    }
}
