//! Evaluates expressions, and the values that go into a text.

use ecow::EcoVec;

use super::{
    Fault, Host,
    members::{Path, member},
    operands::{Args, number, within_limits, wrong_type},
    operators::of_numbers,
    step::Machine,
};
use crate::{
    program::{Code, Instr, NodeId, Scope, TextId, VariableId},
    text::Part,
    value::{Type, Value, Words},
};

impl<H: Host + ?Sized> Machine<'_, H> {
    #[inline]
    pub(crate) fn value(&mut self, code: Code) -> Result<Value, Fault> {
        if let Some(value) = self.value_without_stack(code) {
            return Ok(value);
        }
        self.run(code)?;
        Ok(self.pop())
    }

    /// Most expressions are a variable and then sums or comparisons with numbers, as `$day % 7 is 0` is. Anything
    /// else, and any fault, is left to [`run`](Self::run).
    fn value_without_stack(&self, code: Code) -> Option<Value> {
        let [Instr::Variable(id), rest @ ..] = &self.program.tables.code[code.index()..] else { return None };
        let mut value = self.read(*id);
        let mut rest = rest;
        while let [Instr::Number(right), Instr::Binary { operator, .. }, later @ ..] = rest {
            value = of_numbers(*operator, value.as_number()?, *right).ok()?;
            rest = later;
        }
        matches!(rest, [Instr::Done, ..]).then_some(value)
    }

    /// Runs code, which leaves its results as all that is on the stack.
    #[inline]
    pub(super) fn run(&mut self, code: Code) -> Result<(), Fault> {
        self.work.stack.clear();
        self.run_instrs(&self.program.tables.code[code.index()..])
    }

    /// Runs instructions on what the stack holds, up to any `Done`.
    pub(super) fn run_instrs(&mut self, instrs: &[Instr]) -> Result<(), Fault> {
        let program = self.program;
        let mut instrs = instrs.iter();
        while let Some(instr) = instrs.next() {
            let value = match *instr {
                Instr::Bool(value) => Value::Bool(value),
                Instr::Number(value) => Value::Number(value),
                Instr::Text(text) => program.name(text).into(),
                Instr::Phrase(text) => Value::Text(Words::marked(program.name(text))),
                Instr::Blank(kind) => kind.blank(),
                Instr::NodeName(node) => program.node_name(node).into(),
                Instr::Passage => self.name_of(self.on_screen()),
                Instr::Previous => {
                    self.name_of(self.state.cursor.frame.came_from.map(|op| program.node_of(op)))
                }
                Instr::Variable(id) => self.read(id),
                Instr::Received(id) => self.receive(id),
                Instr::Visited(node) => self.state.visits(node).into(),
                Instr::VisitedOnScreen(node) => self.state.visits(self.on_screen().unwrap_or(node)).into(),
                Instr::Not => Value::Bool(!self.pop().is_true()),
                Instr::Truth => Value::Bool(self.pop().is_true()),
                Instr::Negate => Value::Number(-number(&self.pop())?),
                Instr::Binary { operator, .. } => {
                    let right = self.pop();
                    let left = self.pop();
                    self.binary(operator, left, right)?
                }
                Instr::ShortCircuit { when, skip } => {
                    if self.pop().is_true() != when {
                        continue;
                    }
                    instrs = instrs.as_slice().get(skip as usize..).unwrap_or_default().iter();
                    Value::Bool(when)
                }
                Instr::Then { .. } if self.work.stack.last().is_some_and(Value::is_true) => continue,
                Instr::Then { skip } | Instr::Else { skip } => {
                    instrs = instrs.as_slice().get(skip as usize..).unwrap_or_default().iter();
                    Value::default()
                }
                Instr::Chosen { .. } => {
                    let otherwise = self.pop();
                    let then = self.pop();
                    if self.pop().is_true() { then } else { otherwise }
                }
                Instr::Expect(kind) => of_type(kind, self.pop())?,
                Instr::List { items } => self.with_args(items, |_, items| list_of(items))?,
                Instr::Record { fields } => {
                    self.with_args(fields.saturating_mul(2), |_, it| record_of(it))?
                }
                Instr::Member { from_one, may_lack, returns } => self.member(from_one, may_lack, returns)?,
                Instr::Changed { variable, keys, from_one, edit, args } => {
                    self.with_args(args.saturating_add(keys.into()), |this, operands| {
                        let (keys, args) = operands.split_at(operands.len().min(keys.into()));
                        this.changed(variable, Path { keys, from_one }, edit, Args(args))
                    })?
                }
                Instr::Builtin { function, args, .. } => {
                    self.with_args(args, |this, args| this.builtin(function, Args(args)))?
                }
                Instr::Host { name, args, returns, is_optional } => {
                    let name = program.name(name);
                    let answer = self.with_args(args, |this, args| this.ask_host(name, args, returns))?;
                    match answer {
                        _ if is_optional => Value::List(answer.into_iter().collect()),
                        Some(value) => value,
                        None => return Err(function_fault(name, "the game has not provided it".into())),
                    }
                }
                Instr::Done => break,
            };
            self.work.stack.push(value);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Value {
        self.work.stack.pop().unwrap_or_default()
    }

    fn with_args<T>(&mut self, count: u32, call: impl FnOnce(&mut Self, &[Value]) -> T) -> T {
        let mut stack = std::mem::take(&mut self.work.stack);
        let first = stack.len().saturating_sub(count as usize);
        let result = call(self, &stack[first..]);
        stack.truncate(first);
        self.work.stack = stack;
        result
    }

    /// Gives nothing if the game lacks the function.
    fn ask_host(&mut self, name: &str, args: &[Value], returns: Type) -> Result<Option<Value>, Fault> {
        if self.is_looking_ahead && self.functions.contains_key(name) {
            return Err(function_fault(name, "it cannot be called ahead of its time".into()));
        }
        let reason = match self.host.call(name, args).or_else(|| Some(self.functions.get(name)?(args))) {
            Some(Ok(value)) if !returns.accepts(&value) => {
                format!("it should give {returns}, not {}", value.kind())
            }
            Some(Ok(value)) => match super::check_value(&value) {
                Ok(()) => return Ok(Some(value)),
                Err(refusal) => refusal.to_string(),
            },
            Some(Err(reason)) => reason,
            None => return Ok(None),
        };
        Err(function_fault(name, reason))
    }

    #[inline]
    pub(super) fn read(&self, id: VariableId) -> Value {
        super::read(self.program, self.state, self.persistent, id)
    }

    #[inline]
    pub(crate) fn write(&mut self, id: VariableId, value: Value) {
        match self.program.tables.variables[id.index()].scope {
            Scope::Story => *self.state.store.variables.get_mut(id.index()) = Some(value),
            Scope::Local(_) => self.state.cursor.frame.set_local(id, value),
            // `StoryInit` gives a first value, which must not wipe what earlier playthroughs left.
            Scope::Persistent
                if self.held.is_some_and(|held| held.get(id.index()).is_some_and(Option::is_some)) => {}
            Scope::Persistent => *self.persistent.get_mut(id.index()) = Some(value),
        }
    }

    #[inline(never)]
    fn receive(&mut self, id: VariableId) -> Value {
        let carried = self.state.store.variables.get_mut(id.index()).take();
        carried.unwrap_or_else(|| self.program.variable_info(id).kind.blank())
    }

    #[inline(never)]
    fn member(&mut self, from_one: bool, may_lack: bool, returns: Type) -> Result<Value, Fault> {
        let key = self.pop();
        let whole = self.pop();
        if whole.as_text().is_some() {
            self.spend_on(&whole)?;
        }
        match member(&whole, &key, from_one)? {
            Some(value) => of_type(returns, value),
            None if may_lack => Ok(returns.blank()),
            None => Err(Fault::NoSuchField(key.printed())),
        }
    }

    fn on_screen(&self) -> Option<NodeId> {
        self.state.on_screen(self.program)
    }

    fn name_of(&self, node: Option<NodeId>) -> Value {
        node.map_or("", |node| self.program.node_name(node)).into()
    }

    /// The values of a text. Those in a branch that is not taken are not computed, since they may fail or roll
    /// dice. A plain variable there is still read, for a translation that moves it.
    #[inline]
    pub(crate) fn arguments(&mut self, text: TextId) -> Result<EcoVec<Value>, Fault> {
        if self.program.tables.texts[text.index()].details == 0 && self.program.tables.grammar.is_empty() {
            Ok(EcoVec::new())
        } else {
            self.evaluate_arguments(text)
        }
    }

    fn evaluate_arguments(&mut self, text: TextId) -> Result<EcoVec<Value>, Fault> {
        let tables = &self.program.tables;
        let details = tables.details(text);
        let args = details.args.of(&tables.args);
        let mut values = EcoVec::<Value>::with_capacity(args.len() + tables.grammar.len());
        let mut skipped_until = 0;
        for (index, part) in details.parts.of(&tables.parts).iter().copied().enumerate() {
            let is_skipped = index < skipped_until;
            if let Some(arg) = args.get(values.len()).filter(|_| part.arg() == Some(values.len() as u32)) {
                let is_needed = !is_skipped || matches!(self.program.code(arg.code), [Instr::Variable(_)]);
                values.push(if is_needed { self.value(arg.code)? } else { "".into() });
            }
            match part {
                _ if is_skipped => {}
                Part::If { arg, skip } if !values.get(arg as usize).is_some_and(Value::is_true) => {
                    skipped_until = index + 1 + skip as usize;
                }
                Part::EndBranch { skip } => skipped_until = index + 1 + skip as usize,
                _ => {}
            }
        }
        // One that is in no part is the id of a computed speaker, or a tag.
        for arg in args.iter().skip(values.len()) {
            values.push(self.value(arg.code)?);
        }
        for &variable in &tables.grammar {
            values.push(self.read(variable));
        }
        Ok(values)
    }
}

fn function_fault(name: &str, reason: String) -> Fault {
    Fault::Function { name: name.into(), reason }
}

fn of_type(kind: Type, value: Value) -> Result<Value, Fault> {
    if kind.accepts(&value) { Ok(value) } else { Err(wrong_type(kind, &value)) }
}

fn list_of(items: &[Value]) -> Result<Value, Fault> {
    let list = items.to_vec().into();
    within_limits(&list)?;
    Ok(list)
}

/// `fields` has each name and then its value.
fn record_of(fields: &[Value]) -> Result<Value, Fault> {
    let pairs = fields.as_chunks::<2>().0.iter();
    let record = Value::Record(pairs.map(|[name, value]| (name.printed(), value.clone())).collect());
    within_limits(&record)?;
    Ok(record)
}
