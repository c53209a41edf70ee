//! Checks the reading of a value's parts, and the statements that store a value or change a part of one.

use foldhash::HashSet;

use super::{
    Checker,
    calls::gives,
    exprs::Side,
    shape::{Key, Shape},
};
use crate::{
    diagnostic::Diagnostic,
    program::{Edit, Instr},
    source::Span,
    story::{Argument, Assignment, Expr, ExprKind, Operator, Selector, Statement, StatementKind, Variable},
    value::Type,
};

/// The way from a variable to one of its parts, once the code of its keys has been made.
struct Path {
    keys: Vec<Key>,
    from_one: bool,
    /// The shape of the part. It is empty for a field that nothing else gives a value.
    part: Shape,
}

impl Checker<'_> {
    /// The member of a value whose code has been made. `whole` is how that is written.
    pub(super) fn member(
        &mut self,
        shape: Option<Shape>,
        whole: &Expr,
        selector: &Selector,
    ) -> Option<Shape> {
        let key = self.key(selector);
        let shape = shape?;
        let key = key?;
        let Some(member) = shape.member(&key) else {
            self.unknown_member(&shape, whole, &key, selector.key.span);
            return None;
        };
        let member = self.settled(member)?;
        // A record that is given fields by computed names is a table, in which a name may well be missing.
        let is_table = shape.record.as_ref().is_some_and(|fields| !fields.others.is_empty());
        let may_lack = !shape.is_unknown() && (key.name.is_some() || is_table);
        self.push(Instr::Member { from_one: selector.from_one, may_lack, returns: member.kind() }, member)
    }

    fn key(&mut self, selector: &Selector) -> Option<Key> {
        let shape = self.value(&selector.key)?;
        let help = "write a position in a list, or the name of a field";
        self.require(Some(&shape), &[Type::Number, Type::Text], selector.key.span, "a key", help);
        Some(match &selector.key.kind {
            ExprKind::Literal(key) => Key::written(key, selector.from_one),
            _ => Key { name: None, is_position: shape.may_be(Type::Number) },
        })
    }

    /// The shape of an item. While a list has none, more may be found. Once all are, it can be anything.
    pub(super) fn settled(&self, shape: Shape) -> Option<Shape> {
        if shape.is_empty() { self.is_settled.then(|| Shape::of(Type::Any)) } else { Some(shape) }
    }

    /// A value in a text, with as many of the members after it as it has. Returns the length of those.
    pub(super) fn shown(&mut self, arg: &Argument) -> usize {
        let mut shape = self.value(&arg.expr);
        let mut taken = 0;
        let members = if self.is_only_text(&arg.expr) { Vec::new() } else { arg.each_member() };
        for (key, length) in members {
            // A record cannot be shown, so what follows one has to be a field.
            let has_it =
                |it: &Shape| it.kind() == Type::Record || it.member(&Key::written(&key, false)).is_some();
            if !shape.as_ref().is_some_and(has_it) {
                break;
            }
            let whole = Variable {
                name: format!("{}{}", &arg.name[1..], &arg.members[..taken]).into(),
                local: arg.name.starts_with('_'),
                span: arg.expr.span,
            };
            let span =
                Span { start: arg.expr.span.end + taken as u32 + 1, end: arg.expr.span.end + length as u32 };
            shape = self.member(
                shape,
                &whole.into(),
                &Selector { key: Expr::literal(key).at(span), from_one: false },
            );
            taken = length;
        }
        if let Some(fields) =
            shape.filter(|shape| shape.kind() == Type::Record).and_then(|shape| shape.record)
        {
            let example = fields.named.keys().next().map_or("name", |name| name);
            let help =
                format!("show one of its fields, as in `{}{}.{example}`", arg.name, &arg.members[..taken]);
            self.error("type", arg.expr.span, "a record cannot be shown as it is", help);
        }
        taken
    }

    /// Makes the code of a statement that stores something. Returns the part that it stores to, and what it stores.
    pub(super) fn stored_by(&mut self, statement: &Statement) -> Option<(Vec<Key>, Shape)> {
        match &statement.kind {
            StatementKind::Set(assignment) if assignment.path.is_empty() && !self.adds_to_any(assignment) => {
                Some((Vec::new(), self.whole_value(assignment)?))
            }
            StatementKind::Set(assignment) => self.store_to_part(assignment),
            StatementKind::Evaluate { value } => self.change_by_method(value),
            StatementKind::Quote(_) => Some((Vec::new(), Shape::list_of(Shape::of(Type::Text)))),
            // An input.
            _ => Some((Vec::new(), Shape::of(Type::Text))),
        }
    }

    /// Whether it is a `+=` or its kin, on a variable whose type is known only in play. Unset, that takes the type of
    /// what is added, as a field does.
    fn adds_to_any(&mut self, assignment: &Assignment) -> bool {
        let id = assignment.operator.and_then(|_| self.names.variable(&assignment.variable, self.node));
        id.and_then(|id| self.shape_of(id)).is_some_and(|shape| shape.kind() == Type::Any)
    }

    fn whole_value(&mut self, Assignment { variable, operator, value, .. }: &Assignment) -> Option<Shape> {
        let Some(operator) = *operator else {
            let shape = self.value(value);
            self.keep_lists_of(variable, shape.as_ref());
            return shape;
        };
        let left = Side { shape: self.read(variable, Instr::Variable), span: variable.span };
        // A variable that is only ever added to takes the type of what is added.
        if left.shape.is_none() && operator == Operator::Add {
            return self.value(value);
        }
        self.operation(left, operator, value)
    }

    fn store_to_part(&mut self, assignment: &Assignment) -> Option<(Vec<Key>, Shape)> {
        let Assignment { variable, operator, value, .. } = assignment;
        let selectors: Vec<_> = assignment.path.iter().collect();
        // `$ann.helth -= 1` reads the field, and so cannot be what adds it.
        let path = self.path(variable, &selectors, operator.is_none());
        let right = Side { shape: self.value(value), span: value.span };
        let Path { keys, from_one, part } = path?;
        let (edit, stored) = match *operator {
            Some(operator) => {
                let shape = if part.is_empty() { right.shape.clone() } else { Some(part) };
                (
                    Edit::Operate(operator),
                    self.result(&Side { shape, span: variable.span }, operator, &right)?,
                )
            }
            None => (Edit::Store, right.shape?),
        };
        let variable = self.variable(variable)?;
        self.checked.instrs.push(Instr::Changed {
            variable,
            keys: keys.len() as u8,
            from_one,
            edit,
            args: 1,
        });
        Some((keys, stored))
    }

    fn change_by_method(&mut self, call: &Expr) -> Option<(Vec<Key>, Shape)> {
        let ExprKind::Method(name, args) = &call.kind else { return None };
        let (variable, selectors) = call.changed_place()?;
        let (builtin, function) = self.find_method(name, args, call.span)?;
        let path = self.path(variable, &selectors, false);
        let mut shapes = self.arguments(builtin, args, 1);
        let Path { keys, from_one, part } = path?;
        // The runner makes a list of a field that is missing.
        let subject = if part.is_empty() { Shape::list_of(Shape::default()) } else { part };
        self.require_argument(builtin, 0, Some(&subject), args[0].span);
        shapes.insert(0, Some(subject));
        let variable = self.variable(variable)?;
        let edit = Edit::Apply(function);
        self.checked.instrs.push(Instr::Changed {
            variable,
            keys: keys.len() as u8,
            from_one,
            edit,
            args: args.len() as u32 - 1,
        });
        Some((keys, gives(builtin, &shapes)?))
    }

    /// Makes the code of the keys on the way to a part. With `may_add`, the last can name a new field.
    fn path(&mut self, variable: &Variable, selectors: &[&Selector], may_add: bool) -> Option<Path> {
        let mut part = self.variable(variable).and_then(|id| self.shape_of(id))?;
        let mut whole = Expr::from(variable.clone());
        let mut keys = Vec::new();
        for (position, &selector) in selectors.iter().enumerate() {
            let key = self.key(selector)?;
            let adds = may_add && position + 1 == selectors.len() && key.name.is_some();
            let changeable = Shape::union([part.only(Type::List), part.only(Type::Record)]);
            let is_length = part.kind() == Type::List && !key.is_position;
            part = match changeable.member(&key).filter(|_| !is_length) {
                Some(member) => {
                    if adds {
                        self.report_if_misspelt(&part, &whole, &key, selector.key.span);
                    }
                    member
                }
                None if part.is_empty() || (adds && part.may_be(Type::Record)) => Shape::default(),
                None if part.member(&key).is_some() => {
                    let message =
                        format!("`{}` can be read, but not changed", whole.select(selector.clone()));
                    self.error(
                        "type",
                        selector.key.span,
                        message,
                        "store a whole new value, as `.slice(…)` makes one",
                    );
                    return None;
                }
                None => {
                    self.unknown_member(&part, &whole, &key, selector.key.span);
                    return None;
                }
            };
            whole = whole.select(selector.clone());
            keys.push(key);
        }
        Some(Path { keys, from_one: selectors.iter().any(|selector| selector.from_one), part })
    }

    /// A store adds the field that it names. If nothing reads that, and a record is written with one like it, it
    /// was meant for that one.
    fn report_if_misspelt(&mut self, shape: &Shape, whole: &Expr, key: &Key, span: Span) {
        let (Some(fields), Some(name)) = (&shape.record, &key.name) else { return };
        let is_only_stored = fields.named.get(name).is_some_and(|field| !field.is_written_out);
        if self.found.is_none() || !is_only_stored || name.len() < 4 {
            return;
        }
        let others =
            fields.named.iter().filter(|(_, field)| field.is_written_out).map(|(name, _)| name.as_str());
        let Some(near) = self.names.suggester.nearest(name, others) else { return };
        if !self.fields_read.get_or_init(|| fields_read(self)).contains(name.as_str()) {
            self.error(
                "unknown-field",
                span,
                format!("`{whole}` has no field `{name}`"),
                format!("did you mean `{near}`?"),
            );
        }
    }

    /// Reports a value that is not of its variable's type.
    pub(super) fn store(&mut self, variable: &Variable, stored: Option<Shape>, span: Span) {
        let Some(id) = self.variable(variable) else { return };
        let inferred = &self.variables[id.index()];
        let (Some(kind), Some(stored)) = (inferred.shape.as_ref().map(Shape::kind), stored) else { return };
        if stored.may_be(kind) {
            return self.expect(Some(&stored), kind);
        }
        let message = format!("`{variable}` holds {kind}, but this is {}", stored.kind());
        let error = Diagnostic::error("type", self.source, span, message)
            .help("a variable keeps one type; use a second variable");
        let declarations = self.names.declarations;
        self.report(match inferred.origin {
            Some((node, span)) => {
                error.related(&self.names.written(node).source, span, format!("{kind} is stored here"))
            }
            None => {
                error.related(&declarations.source, declarations.span_of(&variable.name), "declared here")
            }
        });
    }
}

/// The name of each field that the story reads anywhere.
fn fields_read<'a>(checker: &Checker<'a>) -> HashSet<&'a str> {
    let mut names = HashSet::default();
    for node in &checker.names.story.nodes {
        node.walk(|statement| {
            statement.terms(|term| {
                if let ExprKind::Member(_, selector) = &term.kind {
                    names.extend(selector.key.word());
                }
            });
            for arg in statement.texts().flat_map(|text| text.args()) {
                names.extend(arg.members.split(['.', '[']));
            }
        });
    }
    names
}
