//! Checks that each smart variable can be written out wherever it is read.

use dialog_core::limits;
use foldhash::HashMap;

use crate::{
    mistake::{Mistake, Reading},
    syntax::{Declaration, Expr, ExprKind},
};

/// How many values and operators one may come to.
const MOST_TERMS: usize = 2000;

/// How large an expression is, with the smart variables in it written out.
#[derive(Clone, Copy, Default)]
struct Size {
    terms: usize,
    depth: usize,
}

pub(super) struct Measurer<'a, 's> {
    declarations: &'a HashMap<&'s str, &'s Declaration<'s>>,
    sizes: HashMap<&'s str, Size>,
    /// Those that are being measured, outermost first.
    open: Vec<&'s str>,
}

impl<'a, 's> Measurer<'a, 's> {
    pub(super) fn new(declarations: &'a HashMap<&'s str, &'s Declaration<'s>>) -> Self {
        Self { declarations, sizes: HashMap::default(), open: Vec::new() }
    }

    pub(super) fn check(&mut self, declaration: &'s Declaration<'s>) -> Reading<'s, ()> {
        self.open.clear();
        self.variable(declaration, 0).map(|_| ()).map_err(|fault| {
            let written = declaration.variable.0;
            match fault {
                Fault::Loop => {
                    let message =
                        format!("`{written}` is worked out in a loop: ${}", self.open.join(" from $"));
                    Mistake::new(written, message, "give one of those a plain value, and `<<set>>` it")
                }
                Fault::TooLarge => {
                    let message = format!("`{written}` is worked out from too many values");
                    Mistake::new(written, message, "keep a part of it in a variable that is `<<set>>`")
                }
            }
        })
    }

    fn variable(&mut self, declaration: &'s Declaration<'s>, depth: usize) -> Result<Size, Fault> {
        let name = declaration.variable.name();
        if let Some(&size) = self.sizes.get(name) {
            return Ok(size);
        }
        let is_open = self.open.contains(&name);
        self.open.push(name);
        if is_open {
            return Err(Fault::Loop);
        }
        let size = self.expr(&declaration.value, depth + 1)?;
        self.open.pop();
        self.sizes.insert(name, size);
        Ok(size)
    }

    fn expr(&mut self, expr: &'s Expr<'s>, depth: usize) -> Result<Size, Fault> {
        if depth > limits::NESTING {
            return Err(Fault::TooLarge);
        }
        let mut parts = Vec::new();
        if let ExprKind::Variable(variable) = expr.kind
            && let Some(declaration) = self.declarations.get(variable.name())
        {
            parts.push(self.variable(declaration, depth)?);
        }
        let mut operands = Vec::new();
        expr.operands(|operand| operands.push(operand));
        for operand in operands {
            parts.push(self.expr(operand, depth + 1)?);
        }
        let size = Size {
            terms: 1 + parts.iter().map(|part| part.terms).sum::<usize>(),
            depth: 1 + parts.iter().map(|part| part.depth).max().unwrap_or(0),
        };
        if size.terms > MOST_TERMS || size.depth > limits::NESTING { Err(Fault::TooLarge) } else { Ok(size) }
    }
}

enum Fault {
    Loop,
    TooLarge,
}
