//! The play-tester.

#![expect(clippy::unwrap_used, reason = "a test's helpers may fail as the test does")]

mod brute;
mod games;
pub(crate) mod generate;
mod kinds;
mod random;
mod stories;
mod totals;
mod trees;

use std::sync::Arc;

use dialog_check::explore::Route;
use dialog_core::{
    Event, Host, Program, RunError, Runner, Value,
    program::{OpId, Place},
};

fn compile(config: &str, script: &str) -> Arc<Program> {
    let game = crate::project(&[("dialog.toml", config), ("a.twee", script)]).compile();
    game.unwrap_or_else(|errors| panic!("{errors}\n{script}")).program().clone()
}

enum Outcome {
    Ended(Place),
    Failed(RunError),
    Stopped(Box<Runner>, Place),
}

struct Answers(Route, OpId);

impl Host for Answers {
    fn call(&mut self, function: &str, _: &[Value]) -> Option<Result<Value, String>> {
        let (name, value) = self.0.returns.remove(0);
        assert_eq!(name, function);
        Some(Ok(value))
    }

    fn roll(&mut self, low: i64, high: i64) -> Option<i64> {
        let roll = (!self.0.rolls.is_empty()).then(|| self.0.rolls.remove(0));
        roll.inspect(|roll| assert!((low..=high).contains(roll)))
    }

    fn trace(&mut self, op: OpId) {
        self.1 = op;
    }
}

/// Follows a route as `dlg play` does.
fn replay(program: &Arc<Program>, route: &Route) -> Outcome {
    let mut runner = Runner::idle(program.clone());
    let mut answers = Answers(route.clone(), OpId::default());
    let set = |runner: &mut Runner| {
        for (name, value) in &route.variables {
            runner.set_variable(name, value.clone()).unwrap();
        }
    };
    set(&mut runner);
    if let Err(error) = runner.initialise(route.seed.unwrap_or(7), &mut answers) {
        return Outcome::Failed(error);
    }
    runner.start_story();
    set(&mut runner);
    if let Some(node) = &route.start {
        runner.start(node).unwrap();
    }
    let mut picks = route.choices.iter();
    let mut inputs = route.inputs.iter();
    let mut lines = 0;
    loop {
        match runner.next_with(&mut answers) {
            Err(error) => return Outcome::Failed(error),
            Ok(Event::End) => return Outcome::Ended(program.place(answers.1)),
            Ok(Event::Menu(_)) => {
                let Some(&option) = picks.next() else { break };
                runner.choose(option).unwrap();
            }
            Ok(Event::Input(_)) => {
                let Some(text) = inputs.next() else { break };
                runner.answer(text).unwrap();
            }
            Ok(Event::Command(_)) => {}
            Ok(Event::Line(line)) => {
                lines += 1;
                assert!(lines < 1_000_000, "the replay never stops");
                if route.stop_after == Some(lines) {
                    answers.1 = line.op().unwrap();
                    break;
                }
            }
        }
    }
    Outcome::Stopped(Box::new(runner), program.place(answers.1))
}
