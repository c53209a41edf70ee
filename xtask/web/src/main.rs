//! Builds the web player, and plays the demo with it in a browser.

mod browser;
mod order;
mod player;
mod saves;
mod server;
mod test;

use std::path::{self, Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use xshell::Shell;

/// Build the player that `dlg build --web` ships.
#[derive(Parser)]
#[command(bin_name = "cargo xtask web")]
struct Args {
    /// The `bin` folder of a Rust toolchain with the wasm32-unknown-unknown target [default: the one in use]
    #[arg(long, value_name = "DIR", env = "DIALOG_WASM_TOOLCHAIN")]
    toolchain: Option<PathBuf>,
    /// Where to put the player [default: where `dlg build --web` looks for it]
    #[arg(short, long, value_name = "DIR")]
    output: Option<PathBuf>,
    /// Instead of installing the player, play the demo with it in headless Chromium; needs `chromedriver`
    #[arg(long, conflicts_with = "output")]
    test: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let sh = Shell::new()?;
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).context("no workspace")?;
    sh.change_dir(root);
    let workspace = player::Workspace::read(&sh)?;
    let scratch = workspace.target.join("web-test");
    let output = match args.output {
        Some(output) => path::absolute(output)?,
        None if args.test => scratch.join("player"),
        None => {
            let data = dirs::data_dir().context("this user has no data directory; give --output")?;
            data.join("dialog").join(format!("web-player-{}", workspace.version))
        }
    };
    player::build(&sh, &workspace, args.toolchain.as_deref(), &output)?;
    if args.test { test::run(&sh, &output, &scratch) } else { Ok(()) }
}
