//! What a game can supply while a story runs.

use crate::{program::OpId, value::Value};

/// Lends a [`Runner`](crate::Runner) the game's own knowledge for the length of one step. Functions that
/// borrow nothing are simpler to [`define`](crate::Runner::define).
pub trait Host {
    /// Computes one of the game's functions, or says why it cannot. `None` leaves it to a defined function.
    fn call(&mut self, _function: &str, _args: &[Value]) -> Option<Result<Value, String>> {
        None
    }

    /// Decides a random draw from `low` to `high`. `either`, `vary random` and the methods of lists draw a position counted from 1.
    /// `None`, or a number outside the range, leaves it to the runner's generator.
    fn roll(&mut self, _low: i64, _high: i64) -> Option<i64> {
        None
    }

    /// Is told of each op before it runs.
    fn trace(&mut self, _op: OpId) {}
}

/// The host that supplies nothing.
impl Host for () {}
