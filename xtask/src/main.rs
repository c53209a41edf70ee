//! The project's chores. Run `cargo xtask` to list them.

mod checks;
mod fuzz;
mod notices;
mod routes;

use std::path::Path;

use anyhow::Result;
use clap::Parser;
use xshell::{Shell, cmd};

/// The project's chores.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build `dlg` for release
    Build,
    /// Run every test; those of the window need `xvfb-run` and `xdotool`
    Test {
        /// Fail where a test would be skipped for want of a program
        #[arg(long)]
        no_skip: bool,
    },
    /// Check formatting, lints, docs and each crate's features
    Lint,
    /// Time dialog beside its peers, and each feature that has a speed target
    #[command(disable_help_flag = true)]
    Bench {
        /// Passed on to the benchmark: try `--help`
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Fuzz the parsers, the loaders and the runner
    Fuzz(fuzz::Args),
    /// Render the demo's pictures and sounds from their sources
    Assets,
    /// Build the player that `dlg build --web` ships
    #[command(disable_help_flag = true)]
    Web {
        /// Passed on: try `--help`
        #[arg(allow_hyphen_values = true)]
        args: Vec<String>,
    },
    /// Try each way of installing `dlg` and of depending on the crates
    Routes {
        /// Only these
        routes: Vec<routes::Route>,
    },
    /// Gather the licence notices that go with a shipped game, after a change of dependencies
    Notices {
        /// Only fail if they are out of date
        #[arg(long)]
        check: bool,
    },
}

fn main() -> Result<()> {
    let task = Task::parse();
    let sh = Shell::new()?;
    sh.change_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    match task {
        Task::Build => Ok(cmd!(sh, "cargo build --release --package dialog-cli").run()?),
        Task::Test { no_skip } => checks::test(&sh, no_skip),
        Task::Lint => checks::lint(&sh),
        Task::Bench { args } => Ok(cmd!(
            sh,
            "cargo run --release --manifest-path xtask/bench/Cargo.toml --features peers -- {args...}"
        )
        .run()?),
        Task::Fuzz(args) => fuzz::run(&sh, &args),
        Task::Web { args } => {
            Ok(cmd!(sh, "cargo run --manifest-path xtask/web/Cargo.toml -- {args...}").run()?)
        }
        Task::Routes { routes } => routes::run(&sh, &routes),
        Task::Notices { check } => notices::run(&sh, check),
        Task::Assets => Ok(cmd!(sh, "cargo run --release --manifest-path xtask/assets/Cargo.toml").run()?),
    }
}
