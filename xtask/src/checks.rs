//! Tests and lints.

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

/// Crates outside the workspace, so that no user compiles what they depend on.
const OUTSIDE: [&str; 4] = ["xtask/assets", "xtask/bench", "xtask/web", "xtask/fuzz"];

pub(crate) fn test(sh: &Shell, no_skip: bool) -> Result<()> {
    let missing: Vec<_> =
        ["xvfb-run", "xdotool"].into_iter().filter(|program| !is_installed(program)).collect();
    if missing.is_empty() {
        let screen = "--server-args=-screen 0 1920x1080x24";
        return Ok(cmd!(sh, "xvfb-run --auto-servernum {screen} cargo test --workspace")
            .env("DLG_WINDOW_TESTS", "1")
            .run()?);
    }
    ensure!(!no_skip, "the window tests need {}", missing.join(" and "));
    cmd!(sh, "cargo test --workspace").run()?;
    eprintln!("The window tests were skipped: they need {}.", missing.join(" and "));
    Ok(())
}

pub(crate) fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --workspace --all-targets -- --deny warnings").run()?;
    for package in ["dialog-core", "dialog-rpg", "dialog-vn"] {
        cmd!(sh, "cargo check --package {package} --no-default-features").run()?;
    }
    cmd!(sh, "cargo doc --workspace --no-deps --lib").env("RUSTDOCFLAGS", "--deny warnings").run()?;
    for folder in OUTSIDE {
        cmd!(sh, "cargo fmt --manifest-path {folder}/Cargo.toml --check").run()?;
        cmd!(
            sh,
            "cargo clippy --manifest-path {folder}/Cargo.toml --all-targets --all-features -- --deny warnings"
        )
        .run()?;
    }
    Ok(())
}

pub(crate) fn is_installed(program: &str) -> bool {
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default())
        .any(|folder| folder.join(program).is_file())
}
