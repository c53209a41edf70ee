//! Tries each way of getting dialog as a user would, outside the checkout.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, Shell, cmd};

const PUBLISHED: [&str; 9] = [
    "dialog-core",
    "dialog-rpg",
    "dialog-vn",
    "dialog-check",
    "dialog-ide",
    "dialog-ink",
    "dialog-yarn",
    "dialog-demo",
    "dialog-cli",
];

/// For each layer, a program that names no other and prints `Hello.`
const LAYERS: [(&str, &str); 3] = [
    ("dialog-core", r#"print!("{}", dialog_core::parse_dialogue_lines("@ann Hello.").value[0].text);"#),
    ("dialog-rpg", r#"print!("{:?}", dialog_rpg::parse_dialogue_text("@ann Hello."));"#),
    (
        "dialog-vn",
        r#"let story = dialog_vn::import_twee(":: Start\nHello.").unwrap();
        let mut play = dialog_vn::Playthrough::new(story.compile(&Default::default()).unwrap());
        play.start();
        print!("{}", play.line().unwrap().text.text);"#,
    ),
];

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub(crate) enum Route {
    /// Package each crate, and install `dlg` from the packages
    Packages,
    /// Install `dlg` from the last commit, by a git URL
    Git,
    /// Depend on each layer alone, with the README's line for it
    Layers,
    /// Compile a story in, edit it and break it
    CompiledIn,
}

pub(crate) fn run(sh: &Shell, chosen: &[Route]) -> Result<()> {
    let checkout = sh.current_dir().canonicalize()?;
    // Debug builds in one folder, so that the routes share what they compile.
    let _target = sh.push_env("CARGO_TARGET_DIR", checkout.join("target/routes"));
    let all: &[Route] = clap::ValueEnum::value_variants();
    for route in all.iter().filter(|route| chosen.is_empty() || chosen.contains(route)) {
        let outside = sh.create_temp_dir()?;
        let _outside = sh.push_dir(outside.path());
        match route {
            Route::Packages => packages(sh, &checkout),
            Route::Git => {
                install(sh, &["--git".into(), format!("file://{}", checkout.display()), "dialog-cli".into()])
            }
            Route::Layers => layers(sh, &checkout),
            Route::CompiledIn => compiled_in(sh, &checkout),
        }
        .with_context(|| format!("the route {route:?} is broken"))?;
        eprintln!("The route {route:?} works.");
    }
    Ok(())
}

fn packages(sh: &Shell, checkout: &Path) -> Result<()> {
    let chosen = PUBLISHED.iter().flat_map(|name| ["--package", name]);
    // The packages are built below, so packaging need not.
    cmd!(sh, "cargo package --no-verify --allow-dirty --manifest-path {checkout}/Cargo.toml {chosen...}")
        .run()?;
    let unpacked = |name: &str| sh.current_dir().join(format!("{name}-{}", env!("CARGO_PKG_VERSION")));
    let mut patches = Vec::new();
    for name in PUBLISHED {
        let folder = unpacked(name);
        let package = folder.file_name().unwrap_or_default();
        // With the times that are in a package, cargo would take an earlier run's build for this one's.
        cmd!(sh, "tar -xmzf {checkout}/target/routes/package/{package}.crate").run()?;
        for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
            ensure!(folder.join(file).is_file(), "{name} is packaged without {file}");
        }
        patches.extend(["--config".into(), format!("patch.crates-io.{name}.path='{}'", folder.display())]);
    }
    // `dlg` has every other package in it.
    let rpg = unpacked("dialog-rpg");
    let patches = &patches[..];
    cmd!(sh, "cargo check --manifest-path {rpg}/Cargo.toml {patches...}").run()?;
    install(sh, &[&["--path".into(), unpacked("dialog-cli").display().to_string()], patches].concat())
}

/// Without `--locked`, as people type it, so this also tries the newest release of each dependency.
fn install(sh: &Shell, source: &[String]) -> Result<()> {
    cmd!(sh, "cargo install --debug --root installed {source...}").run()?;
    let dlg = sh.current_dir().join("installed/bin/dlg");
    let _empty = sh.push_dir(sh.create_dir("empty")?);
    let transcript = cmd!(sh, "{dlg} play --json --auto first").read()?;
    ensure!(transcript.ends_with(r#"{"event":"end"}"#), "the demo did not play to its end");
    Ok(())
}

fn layers(sh: &Shell, checkout: &Path) -> Result<()> {
    let readme = sh.read_file(checkout.join("README.md"))?;
    let blocks = readme.split("```toml").skip(1).filter_map(|rest| rest.split("```").next());
    let lines: Vec<_> = blocks.flat_map(str::lines).collect();
    for (layer, program) in LAYERS {
        let line = lines.iter().find(|line| line.starts_with(layer));
        let line = line.with_context(|| format!("the README has no line for {layer}"))?;
        let folder = new_crate(sh, layer, &format!("[dependencies]\n{}", with_path(line, checkout)?))?;
        sh.write_file(folder.join("src/main.rs"), format!("fn main() {{ {program} }}"))?;
        let printed = cargo_run(sh, &folder).read()?;
        ensure!(printed.contains("Hello."), "a program on {layer} printed {printed:?}");
    }
    Ok(())
}

/// A dependency line with the `path` that the README says to add.
fn with_path(line: &str, checkout: &Path) -> Result<String> {
    let (name, value) = line.split_once(" = ").context("this is no dependency")?;
    let fields = value.strip_prefix('{').map_or_else(|| format!("version = {value} }}"), String::from);
    Ok(format!("{name} = {{ path = '{}', {fields}", checkout.join("crates").join(name).display()))
}

fn compiled_in(sh: &Shell, checkout: &Path) -> Result<()> {
    let core = with_path(r#"dialog-core = { features = ["pack"] }"#, checkout)?;
    let folder = new_crate(sh, "embed", &format!("[dependencies]\n{core}\n[build-dependencies]\n{core}"))?;
    for file in ["build.rs", "src/main.rs", "story/dialog.toml"] {
        sh.write_file(folder.join(file), sh.read_file(checkout.join("examples/compiled-in").join(file))?)?;
    }
    let run = || -> Result<String> {
        let output = cargo_run(sh, &folder).env("CARGO_TERM_COLOR", "never").ignore_status().output()?;
        Ok(String::from_utf8([output.stderr, output.stdout].concat())?)
    };
    for (file, script, expected) in [
        ("a.twee", ":: Start\nFirst draft.", "First draft."),
        ("a.twee", ":: Start\nSecond draft.", "Second draft."),
        ("b.twee", ":: Attic\n[[Strat]]", "b.twee:2:"),
        ("b.twee", ":: Attic\n[[Start]]", "Second draft."),
    ] {
        sh.write_file(folder.join("story").join(file), script)?;
        let printed = run()?;
        ensure!(printed.contains(expected), "expected {expected:?} in:\n{printed}");
    }
    let printed = run()?;
    ensure!(!printed.contains("Compiling"), "nothing changed, and yet:\n{printed}");
    Ok(())
}

fn new_crate(sh: &Shell, name: &str, dependencies: &str) -> Result<PathBuf> {
    let manifest = format!("[package]\nname = \"uses-{name}\"\nedition = \"2024\"\n{dependencies}\n");
    sh.write_file(Path::new(name).join("Cargo.toml"), manifest)?;
    Ok(sh.current_dir().join(name))
}

fn cargo_run<'a>(sh: &'a Shell, folder: &Path) -> Cmd<'a> {
    cmd!(sh, "cargo run --manifest-path {folder}/Cargo.toml")
}
