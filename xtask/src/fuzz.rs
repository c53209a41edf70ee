//! Runs the fuzz targets.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

const TARGETS: [&str; 11] =
    ["lines", "twee", "harlowe", "ezlang", "cutscene", "ink", "yarn", "run", "catalog", "save", "pack"];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The targets [default: all]
    #[arg(value_parser = TARGETS)]
    targets: Vec<String>,
    /// How long each runs
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

pub(crate) fn run(sh: &Shell, args: &Args) -> Result<()> {
    ensure!(crate::checks::is_installed("cargo-fuzz"), "fuzzing needs `cargo install --locked cargo-fuzz`");
    sh.change_dir("xtask/fuzz");
    let limits = [
        &format!("-max_total_time={}", args.seconds),
        "-timeout=10",
        "-max_len=8192",
        "-print_final_stats=1",
    ];
    for target in TARGETS
        .into_iter()
        .filter(|target| args.targets.is_empty() || args.targets.iter().any(|it| it == target))
    {
        sh.create_dir(format!("corpus/{target}"))?;
        // Nothing here is unsafe, so no sanitizer is needed, and a stable compiler will do.
        cmd!(sh, "cargo fuzz run --fuzz-dir . --sanitizer none --debug-assertions fuzz corpus/{target} -- {limits...}")
            .env("FUZZ_TARGET", target)
            .run()?;
    }
    Ok(())
}
