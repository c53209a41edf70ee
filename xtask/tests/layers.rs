//! Holds the crates to their layers, as cargo resolves them.

use std::collections::BTreeSet;

use xshell::{Shell, cmd};

/// Every other crate that is compiled for a package with these flags.
fn compiled_for(package: &str, flags: &[&str]) -> anyhow::Result<BTreeSet<String>> {
    let sh = Shell::new()?;
    let tree = cmd!(sh, "cargo tree --package {package} {flags...} --edges normal,build --prefix none")
        .quiet()
        .read()?;
    Ok(tree
        .lines()
        .filter_map(|line| line.split(' ').next())
        .filter(|name| *name != package)
        .map(Into::into)
        .collect())
}

#[test]
fn each_layer_depends_on_core_alone() {
    for layer in ["dialog-core", "dialog-rpg", "dialog-vn", "dialog-check", "dialog-ink", "dialog-yarn"] {
        let mut ours = compiled_for(layer, &["--all-features"]).unwrap();
        ours.retain(|name| name.starts_with("dialog-") && name != "dialog-core");
        assert_eq!(ours, BTreeSet::new(), "{layer}");
    }
}

#[test]
fn editor_support_builds_on_the_checks_and_knows_no_protocol() {
    let crates = compiled_for("dialog-ide", &["--all-features"]).unwrap();
    let ours: Vec<_> = crates.iter().filter(|name| name.starts_with("dialog-")).collect();
    assert_eq!(ours, ["dialog-check", "dialog-core"]);
    assert!(["lsp-server", "lsp-types", "url"].iter().all(|name| !crates.contains(*name)), "{crates:?}");
}

#[test]
fn graphics_and_audio_stay_in_the_window() {
    let media = ["macroquad", "miniquad", "parley", "swash", "image", "kira", "maudio", "symphonia"];
    let headless = [
        ("dialog-core", "--all-features"),
        ("dialog-rpg", "--all-features"),
        ("dialog-check", "--all-features"),
        ("dialog-ide", "--all-features"),
        ("dialog-vn", "--no-default-features"),
    ];
    for (package, flag) in headless {
        let crates = compiled_for(package, &[flag]).unwrap();
        assert!(media.iter().all(|name| !crates.contains(*name)), "{package}: {crates:?}");
        assert!(package == "dialog-rpg" || !crates.contains("bevy_ecs"), "{package}");
    }
}

#[test]
fn no_peer_is_compiled_for_users() {
    let crates = compiled_for("dialog-cli", &["--all-features"]).unwrap();
    assert!(crates.contains("dialog-ink") && !crates.iter().any(|name| name.starts_with("bladeink")));
    assert!(crates.contains("dialog-yarn") && !crates.iter().any(|name| name.starts_with("yarnspinner")));
}

/// ICU4X is 24 of them. It gives the plural rules and number formats of CLDR, which a story needs with any features.
#[test]
fn parsing_compiling_and_running_takes_under_54_crates() {
    let crates = compiled_for("dialog-core", &["--no-default-features"]).unwrap();
    assert!(crates.contains("winnow") && crates.len() + 1 < 54, "{crates:?}");
}
