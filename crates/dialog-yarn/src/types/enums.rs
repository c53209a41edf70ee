//! The story's enums.

use dialog_core::{Diagnostics, Value};
use foldhash::{HashMap, HashSet};

use super::Kind;
use crate::{
    mistake::{Mistake, Reading},
    syntax::{self, Expr, ExprKind, File},
};

#[derive(Default)]
pub(crate) struct Enums<'s> {
    pub all: Vec<Enum<'s>>,
    by_name: HashMap<&'s str, usize>,
    /// The enums that have a case of each name.
    by_case: HashMap<&'s str, Vec<usize>>,
}

pub(crate) struct Enum<'s> {
    pub name: &'s str,
    pub cases: Vec<&'s str>,
    /// What a variable holds for each case: its raw value or, where those are not written, its name. A save then
    /// keeps its meaning when cases are added or moved.
    pub values: HashMap<&'s str, Value>,
    /// Whether it holds names. The raw value of a case is then its position.
    pub holds_names: bool,
    /// The type of its raw values.
    pub raw_kind: Kind,
}

impl<'s> Enums<'s> {
    pub(super) fn new(files: &'s [File<'s>], found: &mut Diagnostics) -> Self {
        let mut enums = Self::default();
        for file in files {
            for written in &file.enums {
                if let Err(mistake) = enums.add(written) {
                    found.push(mistake.error("enum", file.source));
                }
            }
        }
        enums
    }

    pub(crate) fn named(&self, name: &str) -> Option<usize> {
        self.by_name.get(name).copied()
    }

    pub(super) fn with_case(&self, case: &str) -> &[usize] {
        self.by_case.get(case).map_or(&[], Vec::as_slice)
    }

    /// One with a mistake in its values is added all the same, so that its uses are not errors too.
    fn add(&mut self, written: &'s syntax::Enum<'s>) -> Reading<'s, ()> {
        let name = written.name;
        if self.named(name).is_some() {
            return Err(Mistake::new(name, format!("two enums are named `{name}`"), "rename one"));
        }
        let first_value = written.cases.iter().find_map(|(_, raw)| constant(raw.as_ref()?));
        let mut added = Enum {
            name,
            cases: Vec::new(),
            values: HashMap::default(),
            holds_names: written.cases.iter().all(|(_, raw)| raw.is_none()),
            raw_kind: if matches!(first_value, Some(Value::Text(_))) { Kind::Text } else { Kind::Number },
        };
        for (case, raw) in &written.cases {
            let value = raw.as_ref().and_then(constant).unwrap_or_else(|| (*case).into());
            if added.values.insert(case, value).is_none() {
                added.cases.push(case);
                self.by_case.entry(case).or_default().push(self.all.len());
            }
        }
        let checked = check(written, &added);
        self.by_name.insert(name, self.all.len());
        self.all.push(added);
        checked
    }
}

fn check<'s>(written: &syntax::Enum<'s>, added: &Enum<'s>) -> Reading<'s, ()> {
    let name = written.name;
    if written.cases.is_empty() {
        return Err(Mistake::new(name, format!("`{name}` has no cases"), "add a `<<case Name>>` for each"));
    }
    let mut cases = HashSet::default();
    let mut values = HashSet::default();
    for (case, raw) in &written.cases {
        if !cases.insert(case) {
            return Err(Mistake::new(case, format!("`{name}` has `{case}` twice"), "remove or rename one"));
        }
        if added.holds_names {
            continue;
        }
        let Some(raw) = raw else {
            return Err(Mistake::new(
                case,
                format!("`{case}` has no value"),
                "give every case a value, or none",
            ));
        };
        let Some(value) = constant(raw) else {
            let help = "write a number, or a text in quotes";
            return Err(Mistake::new(
                raw.written,
                "the value of a case cannot be worked out from others",
                help,
            ));
        };
        if matches!(value, Value::Text(_)) != (added.raw_kind == Kind::Text) {
            let message = format!("`{name}` has both numbers and strings as values");
            return Err(Mistake::new(raw.written, message, "give every case a value of one type"));
        }
        if !values.insert(value.to_string()) {
            return Err(Mistake::new(raw.written, "another case has this value", "give each case its own"));
        }
    }
    Ok(())
}

/// The number or text that an expression is, if it is no more.
fn constant(expr: &Expr<'_>) -> Option<Value> {
    match &expr.kind {
        ExprKind::Number(number) => Some((*number).into()),
        ExprKind::Text(text) => Some(text.clone().into()),
        ExprKind::Negate(inner) => Some((-constant(inner)?.as_number()?).into()),
        _ => None,
    }
}
