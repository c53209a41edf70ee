//! The rules of Twine's story formats that depend on types, or on the story as a whole. No other format has any.

use crate::{
    diagnostic::Diagnostic,
    parse::{AMBIGUOUS, Format},
    source::Span,
    story::{Expr, ExprKind, Facts, Node, NodeKind, Role, Statement, StatementKind, Way},
    value::Type,
};

/// SugarCube runs `StoryInit` last. Harlowe runs its special passages in the order of their names.
pub(in crate::parse) fn init_rank(format: Format, node: &Node) -> (u32, &str) {
    match format {
        Format::SugarCube if node.name == "StoryInit" => (2, ""),
        Format::Harlowe if node.tags.iter().any(|tag| tag == "startup") => (2, &node.name),
        Format::Harlowe if matches!(node.kind, NodeKind::Header | NodeKind::Footer) => (2, &node.name),
        _ if node.name == "PassageHeader" || node.name == "PassageDone" => (2, ""),
        // What other languages declare comes first, so that a passage can change it.
        _ => (1, ""),
    }
}

/// Checks what runs when each link of a node is picked, and the values that have two names.
pub(in crate::parse) fn check_node(format: Format, node: &Node, facts: &dyn Facts) -> Vec<Diagnostic> {
    let mut rules = Rules { facts, errors: Vec::new() };
    if !matches!(format, Format::SugarCube | Format::Harlowe) {
        return rules.errors;
    }
    if format == Format::SugarCube {
        rules.errors = super::aliases::check(node);
    }
    node.walk(|statement| {
        let StatementKind::Link(link) = &statement.kind else { return };
        for inside in &link.body {
            inside.walk(&mut |statement| {
                if format == Format::SugarCube && !link.stays {
                    rules.include_in_link(statement);
                }
                rules.visits_in_link(statement);
            });
        }
    });
    rules.errors
}

pub(in crate::parse) fn check_expr(
    format: Format,
    expr: &Expr,
    role: Role,
    facts: &dyn Facts,
) -> Vec<Diagnostic> {
    let mut rules = Rules { facts, errors: Vec::new() };
    if format == Format::SugarCube && role == Role::Value {
        rules.logic_as_value(expr);
    } else if format == Format::Harlowe {
        match &expr.kind {
            ExprKind::Implied(value, _, other) => rules.implied_comparison(value, other),
            ExprKind::Mention(_) => rules.hook_after_space(expr),
            _ => rules.left_out_comparisons(expr),
        }
    }
    rules.errors
}

struct Rules<'a> {
    facts: &'a dyn Facts,
    errors: Vec<Diagnostic>,
}

impl Rules<'_> {
    fn include_in_link(&mut self, statement: &Statement) {
        if statement.kind.way() == Some(Way::Include)
            && let Some(target) = statement.target()
            && self.facts.node(&target.node).is_some_and(narrates)
        {
            let message =
                format!("inside a `<<link>>`, SugarCube does not show the text of `{}`", target.node);
            let help = "to show it, use `<<call>>`; to hide it, include a passage that has only macros";
            self.refuse(statement.span, message, help);
        }
    }

    /// A link that an include has lent runs in the node that lent it, with no trace of the includer.
    fn visits_in_link(&mut self, statement: &Statement) {
        if !self.facts.is_included() {
            return;
        }
        statement.expressions(|expr| {
            expr.walk(&mut |term| {
                if term.visited_args().is_some_and(<[Expr]>::is_empty) {
                    let message =
                        "in a link of an included passage, it is not known which passage this counts";
                    self.refuse(term.span, message, "set a variable to it above the link, and use that");
                }
            });
        });
    }

    /// Refuses an `and` or `or` whose value is used, where SugarCube would give a number or text for it.
    fn logic_as_value(&mut self, expr: &Expr) {
        if logic_operands(expr).is_empty() {
            return;
        }
        let Some((operand, kind)) = self.first_not_boolean(expr) else { return };
        let test = if kind == Type::Text { "isnot \"\"" } else { "isnot 0" };
        let message = "SugarCube gives one of these values here, rather than true or false";
        let help = format!("choose the value with `<<if>>`, or test it by writing `{operand} {test}`");
        self.refuse(expr.span, message, help);
    }

    /// The first operand of an `and` or `or`, at any depth, that is a number or text.
    fn first_not_boolean<'e>(&self, expr: &'e Expr) -> Option<(&'e Expr, Type)> {
        let operands = logic_operands(expr);
        if operands.is_empty() {
            let kind = self.facts.type_of(expr).filter(|kind| !matches!(kind, Type::Bool | Type::Any))?;
            return Some((expr, kind));
        }
        operands.into_iter().find_map(|operand| self.first_not_boolean(operand))
    }

    /// Refuses a value that Harlowe would compare with one of another type.
    fn implied_comparison(&mut self, value: &Expr, other: &Expr) {
        let Some(kind) = self.facts.type_of(value) else { return };
        if kind != Type::Bool && Some(kind) != self.facts.type_of(other) {
            self.refuse_left_out_comparison(value);
        }
    }

    /// Refuses a number beside a comparison that the parser could not repeat for it, as it rolls dice.
    fn left_out_comparisons(&mut self, expr: &Expr) {
        let operands = logic_operands(expr);
        if !operands.iter().any(|operand| is_comparison(operand)) {
            return;
        }
        for operand in operands {
            // Harlowe's `(visited:)` is true or false.
            if operand.visited_args().is_none() && self.facts.type_of(operand) == Some(Type::Number) {
                self.refuse_left_out_comparison(operand);
            }
        }
    }

    fn refuse_left_out_comparison(&mut self, value: &Expr) {
        let message =
            format!("Harlowe would repeat the comparison beside it for `{value}`, which cannot be done here");
        self.refuse(value.span, message, "write each comparison in full");
    }

    /// Refuses `$flag [words]`. Harlowe takes that for a hook, and only the type tells it from `$name [sighs]`.
    fn hook_after_space(&mut self, mention: &Expr) {
        let after = self.facts.source().text().get(mention.span.end as usize..).unwrap_or_default();
        // A link below the line is no hook.
        let is_hook = after.trim_start_matches([' ', '\t']).starts_with('[')
            || after.trim_start().strip_prefix('[').is_some_and(|inside| !inside.starts_with('['));
        if is_hook && self.facts.type_of(mention) == Some(Type::Bool) {
            let message = "Harlowe takes the brackets after this variable for its hook";
            self.refuse(mention.span, message, "remove the space for a hook, or write `\\[` for text");
        }
    }

    fn refuse(&mut self, span: Span, message: impl Into<String>, help: impl Into<String>) {
        self.errors.push(Diagnostic::error(AMBIGUOUS, self.facts.source(), span, message).help(help));
    }
}

/// The values that an `and` or `or` joins. Any other expression has none.
fn logic_operands(expr: &Expr) -> Vec<&Expr> {
    match &expr.kind {
        ExprKind::Chain(first, rest) if rest.first().is_some_and(|(operator, _)| operator.is_logical()) => {
            std::iter::once(&**first).chain(rest.iter().map(|(_, operand)| operand)).collect()
        }
        _ => Vec::new(),
    }
}

fn is_comparison(expr: &Expr) -> bool {
    matches!(&expr.kind, ExprKind::Chain(_, rest) if rest.iter().any(|(operator, _)| operator.compares()))
}

fn narrates(node: &Node) -> bool {
    let mut narrates = false;
    node.walk(|statement| narrates |= matches!(statement.kind, StatementKind::Line { speaker: None, .. }));
    narrates
}
