//! Compiles the player and gathers its files.

use std::{
    env,
    io::Write,
    path::{self, Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};
use serde_json::Value;
use wasm_bindgen_cli_support::Bindgen;
use xshell::{Shell, cmd};

use crate::order;

const TARGET: &str = "wasm32-unknown-unknown";
/// What a reader downloads before the game itself, gzipped.
const LARGEST_WASM: usize = 1_500_000;

pub(crate) struct Workspace {
    pub target: PathBuf,
    pub version: String,
    /// The script that miniquad draws through. It has to be from the very release that is compiled in.
    gl_js: PathBuf,
}

impl Workspace {
    pub(crate) fn read(sh: &Shell) -> Result<Self> {
        let metadata = cmd!(sh, "cargo metadata --format-version 1 --filter-platform {TARGET}").read()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let field = |package: &str, field: &str| {
            let found =
                metadata["packages"].as_array().into_iter().flatten().find(|it| it["name"] == package);
            found.and_then(|it| it[field].as_str()).with_context(|| format!("cargo does not list {package}"))
        };
        Ok(Self {
            target: metadata["target_directory"].as_str().context("cargo names no target folder")?.into(),
            version: field("dialog-web", "version")?.into(),
            gl_js: Path::new(field("miniquad", "manifest_path")?).with_file_name("js").join("gl.js"),
        })
    }
}

pub(crate) fn build(
    sh: &Shell,
    workspace: &Workspace,
    toolchain: Option<&Path>,
    output: &Path,
) -> Result<()> {
    // One at a time, or cargo would give the tracker the window's features.
    for (package, name) in [("dialog-web-tracker", "tracker"), ("dialog-web", "player")] {
        let built = compile(sh, package, &workspace.target.join("wasm"), toolchain)?;
        let mut bindgen = Bindgen::new();
        let bound = sh.create_temp_dir()?;
        bindgen.input_path(built).out_name(name).bundler(true)?;
        bindgen.generate(bound.path())?;
        sh.copy_file(bound.path().join(format!("{name}_bg.js")), sh.create_dir(output)?)?;
        let wasm = order::by_name(&sh.read_binary_file(bound.path().join(format!("{name}_bg.wasm")))?)?;
        sh.write_file(output.join(format!("{name}.wasm")), &wasm)?;

        let mut gzip = GzEncoder::new(Vec::new(), Compression::default());
        gzip.write_all(&wasm)?;
        let gzipped = gzip.finish()?.len();
        eprintln!("{name}.wasm has {} bytes, and {gzipped} gzipped.", wasm.len());
        ensure!(gzipped < LARGEST_WASM, "that is over the limit of {LARGEST_WASM}");
    }
    for file in sh.read_dir("crates/dialog-web/page")?.iter().chain([&workspace.gl_js]) {
        sh.copy_file(file, output)?;
    }
    eprintln!("The web player is in {}.", output.display());
    Ok(())
}

fn compile(sh: &Shell, package: &str, target_dir: &Path, toolchain: Option<&Path>) -> Result<PathBuf> {
    let toolchain = toolchain.map(path::absolute).transpose()?;
    let [cargo, rustc] = ["cargo", "rustc"].map(|name| toolchain.clone().unwrap_or_default().join(name));
    let library = cmd!(sh, "{rustc} --print target-libdir --target {TARGET}").read()?;
    ensure!(
        Path::new(&library).is_dir(),
        "this Rust toolchain cannot build for the web. Run `rustup target add {TARGET}`. Without rustup, install \
         conda-forge's `rust` and `rust-std-{TARGET}` at one version, and give their `bin` folder with --toolchain"
    );
    let inherited = env::var_os("PATH").unwrap_or_default();
    let search = env::join_paths(toolchain.into_iter().chain(env::split_paths(&inherited)))?;
    // wasm-bindgen and `order` read what stripping removes, and leave it out of the result.
    let unstripped = format!("profile.web.package.{package}.strip=false");
    cmd!(sh, "{cargo} build --package {package} --profile web --target {TARGET} --target-dir {target_dir}")
        .args(["--config", &unstripped])
        .env("PATH", search)
        .env("RUSTC", rustc)
        .run()?;
    Ok(target_dir.join(TARGET).join("web").join(package.replace('-', "_")).with_extension("wasm"))
}
