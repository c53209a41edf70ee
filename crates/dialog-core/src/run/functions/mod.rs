//! Computes the built-in functions and methods.

mod flags;
mod lists;
mod loose;
mod math;
mod texts;

use super::{
    Fault, Host,
    operands::{Args, list, room_for, within_limits},
    quotes::typeset,
    step::Machine,
};
use crate::{
    program::{Function, Query},
    value::Value,
};

/// Whole numbers are exact up to here.
const LARGEST_WHOLE: f64 = 9_007_199_254_740_991.0;

impl<H: Host + ?Sized> Machine<'_, H> {
    pub(super) fn builtin(&mut self, function: Function, args: Args<'_>) -> Result<Value, Fault> {
        let result = match function {
            Function::Random if args.0.len() == 1 => self.random(0.0, args.number(0)?)?,
            Function::Random => self.random(args.number(0)?, args.number(1)?)?,
            Function::Either if matches!(args.0, [Value::List(_)]) => self.query(Query::Random, args)?,
            Function::Either => args.value(self.pick(args.0.len() as u32) as usize).clone(),
            Function::Has => (self.state.store.count(args.text(0)?) > 0).into(),
            Function::Count => self.state.store.count(args.text(0)?).into(),
            Function::Items => Value::List(self.state.items().map(|(name, _)| name.into()).collect()),
            Function::Tags => {
                let name = args.text(0)?;
                let node = self.program.place_named(name).ok_or_else(|| Fault::UnknownNode(name.into()))?;
                Value::List(self.program.node_tags(node).map(Value::from).collect())
            }
            Function::Range => {
                let range = range(args.number(0)?.trunc(), args.number(1)?.trunc())?;
                self.spend_on(&range)?;
                range
            }
            Function::SavedVersion => self.work.saved_version.unwrap_or(self.program.version()).into(),
            Function::Math(function) => math::compute(function, args)?,
            Function::Text(method) => {
                self.spend_on(args.value(0))?;
                let result = texts::compute(method, args)?;
                self.spend_on(&result)?;
                result
            }
            Function::Seed => {
                self.state.store.random = args.number(0)? as i64 as u64;
                "".into()
            }
            Function::Offered => (self.offered() as u32).into(),
            Function::OpenVisits => {
                let wanted = args.value(0).as_text().unwrap_or_default();
                let with_parts = args.value(1).is_true();
                let names =
                    self.state.frames().map(|it| self.program.node_name(self.program.node_of(it.own_op())));
                let endings = names.filter_map(|name| name.strip_prefix(wanted));
                let open =
                    endings.filter(|ending| ending.is_empty() || (with_parts && ending.starts_with('.')));
                (open.count() as u32).into()
            }
            Function::ShortForm => short_form(args.value(0)),
            Function::Typeset => {
                self.spend_on(args.value(0))?;
                Value::Text(typeset(list(args.value(0))?).words)
            }
            Function::StartsGlued => typeset(list(args.value(0))?).starts_glued.into(),
            Function::EndsGlued => typeset(list(args.value(0))?).ends_glued.into(),
            Function::Loose(function) => {
                self.spend_on(args.value(0))?;
                loose::compute(self.program, function, args)?
            }
            Function::Flags(function) => self.of_flags(function, args)?,
            Function::Query(query) => self.query(query, args)?,
            Function::Change(change) => {
                let mut changed = args.value(0).clone();
                self.spend_on_copy(&changed)?;
                self.change(change, &mut changed, args.others())?;
                changed
            }
        };
        within_limits(&result)?;
        Ok(result)
    }

    fn random(&mut self, first: f64, last: f64) -> Result<Value, Fault> {
        let low = first.ceil();
        let high = last.floor();
        if low > high {
            return Err(Fault::EmptyRange(first, last));
        } else if low.abs().max(high.abs()) > LARGEST_WHOLE {
            return Err(Fault::NumberTooLarge);
        }
        Ok(Value::Number(self.roll(low as i64, high as i64) as f64))
    }

    fn roll(&mut self, low: i64, high: i64) -> i64 {
        let own = self.state.store.roll(low, high);
        self.host.roll(low, high).filter(|roll| (low..=high).contains(roll)).unwrap_or(own)
    }

    /// A random position among `count`, from 0.
    pub(super) fn pick(&mut self, count: u32) -> u32 {
        (self.roll(1, count.max(1).into()) - 1) as u32
    }
}

/// The whole numbers from one end to the other, rising.
fn range(one: f64, other: f64) -> Result<Value, Fault> {
    let steps = (one - other).abs() as usize;
    room_for(steps.saturating_add(2), 1)?;
    Ok(Value::List((0..=steps).map(|step| Value::Number(one.min(other) + step as f64)).collect()))
}

fn short_form(value: &Value) -> Value {
    match *value {
        Value::Bool(truth) => if truth { "True" } else { "False" }.into(),
        Value::Number(number) if number.fract() != 0.0 => Value::Float(number as f32),
        _ => value.clone(),
    }
}
