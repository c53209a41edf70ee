//! The layer as a game uses it.

#![expect(clippy::unwrap_used, reason = "the tests' helpers fail as tests do")]

mod commands;
#[cfg(all(feature = "ecs", feature = "project"))]
mod harness;
#[cfg(all(feature = "ecs", feature = "project"))]
mod maps;
#[cfg(all(feature = "ecs", feature = "project"))]
mod saves;
#[cfg(feature = "tiled")]
mod tiled;
#[cfg(all(feature = "ecs", feature = "project"))]
mod tour;
#[cfg(all(feature = "ecs", feature = "project"))]
mod waits;
#[cfg(all(feature = "ecs", feature = "project"))]
mod world;
