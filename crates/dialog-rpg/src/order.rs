//! The map's vocabulary: `move`, `self_switch`, `teleport` and `wait`, read from and written as a script's words.

use std::{iter::once, time::Duration};

use dialog_core::story::StatementKind;
use serde::{Deserialize, Serialize};

use crate::{Facing, Position, Step};

/// The name of both the command that sets a self-switch and the function that reads one.
pub(crate) const SELF_SWITCH: &str = "self_switch";

/// `<<move TARGET STEP...>>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Route {
    /// Who moves: [`PLAYER`](Self::PLAYER), [`SELF`](Self::SELF), or an event of the current map.
    pub target: String,
    /// The steps, in order.
    pub steps: Vec<Step>,
}

/// `<<teleport MAP [X Y [FACING]]>>`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Teleport {
    /// The map's name.
    pub map: String,
    /// The tile. Without one, the map's [`entry`](crate::Map::entry).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub to: Option<Position>,
    /// Which way the player looks there, which needs a tile. Without one, as before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facing: Option<Facing>,
}

/// A command of the map's vocabulary.
pub(crate) enum Order {
    Move(Route),
    SelfSwitch(String, bool),
    Teleport(Teleport),
    Wait(Duration),
}

impl Route {
    /// The target that stands for the player.
    pub const PLAYER: &str = "player";
    /// The target that stands for the running event.
    pub const SELF: &str = "self";

    pub(crate) fn statement(&self) -> StatementKind {
        StatementKind::command(
            "move",
            once(self.target.clone()).chain(self.steps.iter().map(Step::to_string)),
        )
    }
}

impl Teleport {
    pub(crate) fn statement(&self) -> StatementKind {
        let tile = self.to.into_iter().flat_map(<[i32; 2]>::from).map(|number| number.to_string());
        StatementKind::command(
            "teleport",
            once(self.map.clone()).chain(tile).chain(self.facing.map(String::from)),
        )
    }
}

impl Order {
    /// Reads a command, or says what is wrong with it. One that is not the map's gives `None`.
    pub(crate) fn parse(name: &str, args: &[&str]) -> Result<Option<Self>, String> {
        let whole = |word: &str| word.parse().map_err(|_| format!("`{word}` is not a whole number"));
        Ok(Some(match (name, args) {
            ("move", [target, steps @ ..]) if !steps.is_empty() => {
                let steps: Result<_, _> = steps.iter().map(|step| step.parse::<Step>()).collect();
                Self::Move(Route {
                    target: (*target).into(),
                    steps: steps.map_err(|error| error.to_string())?,
                })
            }
            (SELF_SWITCH, [name] | [name, "on" | "true"]) => Self::SelfSwitch((*name).into(), true),
            (SELF_SWITCH, [name, "off" | "false"]) => Self::SelfSwitch((*name).into(), false),
            ("teleport", [map]) => Self::Teleport(Teleport { map: (*map).into(), to: None, facing: None }),
            ("teleport", [map, x, y, facing @ ..]) if facing.len() < 2 => {
                let facing = facing.first().map(|facing| facing.parse::<Facing>()).transpose();
                let to = Some(Position::new(whole(x)?, whole(y)?));
                Self::Teleport(Teleport {
                    map: (*map).into(),
                    to,
                    facing: facing.map_err(|it| it.to_string())?,
                })
            }
            ("wait", [word]) => {
                let seconds = word.parse::<f64>().ok().filter(|seconds| *seconds >= 0.0);
                let seconds = seconds.ok_or_else(|| format!("`{word}` is not a number of seconds"))?;
                Self::Wait(Duration::from_micros((seconds * 1e6).round() as u64))
            }
            ("move", _) => return Err("it takes a target and steps".into()),
            (SELF_SWITCH, _) => return Err("it takes a name, then `on` or `off`".into()),
            ("teleport", _) => return Err("it takes a map, then both X and Y, then a direction".into()),
            ("wait", _) => return Err("it takes a number of seconds".into()),
            _ => return Ok(None),
        }))
    }
}
