//! The answers that take play to one place.

use dialog_core::{Host, RunError, Runner, Value, value::PlainValue};

/// The seed of every game. The explorer decides each draw itself.
pub(super) const SEED: u64 = 0;

/// One answer. The rare kinds are boxed, since a search keeps millions.
#[derive(Clone)]
#[expect(clippy::box_collection, reason = "a bare `String` would make every step larger")]
pub(super) enum Step {
    Start(Box<String>),
    Choose(usize),
    Roll(i64),
    Type(Box<String>),
    Set(Box<(String, Value)>),
    Return(Box<(String, Value)>),
}

/// How to get somewhere from a new game. Each list is in the order in which play asks for it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Route {
    /// The node to begin at, if it is not the story's own start.
    pub start: Option<String>,
    /// What earlier playthroughs left in persistent variables, and what the host put in its own.
    pub variables: Vec<(String, Value)>,
    /// The option picked at each menu, counted from 0 among those shown.
    pub choices: Vec<usize>,
    /// The outcome of each random draw.
    pub rolls: Vec<i64>,
    /// What the player types at each prompt.
    pub inputs: Vec<String>,
    /// What each call of a host function gives, with the function's name.
    pub returns: Vec<(String, Value)>,
    /// The seed to begin with, where the count of lines depends on it.
    pub seed: Option<u64>,
    /// The line to stop on, counted from 1, where play would otherwise never stop.
    pub stop_after: Option<usize>,
}

impl Route {
    /// The arguments that make `dlg play` follow it.
    pub fn arguments(&self) -> Vec<String> {
        let mut arguments = Vec::new();
        let mut add = |flag: &str, value: String| arguments.extend([flag.into(), value]);
        if let Some(node) = &self.start {
            add("--start", node.clone());
        }
        for (name, value) in &self.variables {
            add("--set", setting(name, value));
        }
        if !self.choices.is_empty() {
            add("--choose", with_commas(self.choices.iter().map(|index| index + 1)));
        }
        if !self.rolls.is_empty() {
            add("--rolls", with_commas(self.rolls.iter()));
        }
        for text in &self.inputs {
            add("--input", text.clone());
        }
        for (function, value) in &self.returns {
            add("--returns", setting(function, value));
        }
        if let Some(seed) = self.seed {
            add("--seed", seed.to_string());
        }
        if let Some(line) = self.stop_after {
            add("--stop-after", line.to_string());
        }
        arguments
    }

    pub(super) fn of<'a>(steps: impl IntoIterator<Item = &'a Step>) -> Self {
        let mut route = Self::default();
        for step in steps {
            route.push(step.clone());
        }
        route
    }

    /// How many answers it has.
    pub(super) fn len(&self) -> usize {
        self.variables.len() + self.choices.len() + self.rolls.len() + self.inputs.len() + self.returns.len()
    }

    /// Begins as `dlg play` does. The runner refuses none of this, since each value is of its variable's type.
    pub(super) fn begin(&self, runner: &mut Runner, host: &mut impl Host) -> Result<(), RunError> {
        let set_variables = |runner: &mut Runner| {
            for (name, value) in &self.variables {
                runner.set_variable(name, value.clone()).ok();
            }
        };
        set_variables(runner);
        runner.initialise(SEED, host)?;
        set_variables(runner);
        match &self.start {
            Some(node) => _ = runner.start(node),
            None => runner.start_story(),
        }
        Ok(())
    }

    fn push(&mut self, step: Step) {
        match step {
            Step::Start(node) => self.start = Some(*node),
            Step::Choose(option) => self.choices.push(option),
            Step::Roll(roll) => self.rolls.push(roll),
            Step::Type(text) => self.inputs.push(*text),
            Step::Set(variable) => self.variables.push(*variable),
            Step::Return(call) => self.returns.push(*call),
        }
    }
}

/// `NAME=VALUE`. A list or a record is written as JSON.
fn setting(name: &str, value: &Value) -> String {
    match value {
        Value::List(_) | Value::Record(_) => format!("{name}={}", PlainValue::from(value)),
        Value::Bool(_) | Value::Number(_) | Value::Text(_) | Value::Float(_) | Value::Flags(_) => {
            format!("{name}={value}")
        }
    }
}

fn with_commas(numbers: impl Iterator<Item = impl ToString>) -> String {
    numbers.map(|number| number.to_string()).collect::<Vec<_>>().join(",")
}
