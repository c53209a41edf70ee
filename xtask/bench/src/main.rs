//! Times dialog beside its peers, and each feature that has a speed target. Prints Markdown.

#[cfg(feature = "peers")]
mod beside_ink;
mod compare;
mod coverage;
mod engines;
mod features;
mod measure;
mod story;

use std::path::PathBuf;

use anyhow::Result;
use clap::Parser;

use crate::story::Shape;

/// Times dialog beside its peers, and each feature that has a speed target.
#[derive(Parser)]
struct Args {
    /// The parts to run: `coverage`, `engines`, `ink`, `yarn`, or a feature's name. All of them by default
    parts: Vec<String>,
    /// The sizes of the stories that the engines play, in lines
    #[arg(long, value_delimiter = ',', default_values_t = [1_000, 100_000, 1_000_000])]
    lines: Vec<usize>,
    /// Write the stories, as Twee, into this folder and time nothing
    #[arg(long, value_name = "DIR")]
    write: Option<PathBuf>,
    /// One engine's job, which runs in a process of its own
    #[arg(long, hide = true, num_args = 3)]
    job: Vec<String>,
    /// An `.ink` file for the `ink` part to play at random, and for the `coverage` part to explore
    #[arg(long, value_name = "FILE")]
    game: Vec<PathBuf>,
    /// A job of `bladeink` as a command, and its script
    #[cfg(feature = "peers")]
    #[arg(long, hide = true, num_args = 2)]
    peer: Vec<String>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    if let [engine, job, folder] = args.job.as_slice() {
        return engines::work(engine, job, folder.as_ref());
    }
    #[cfg(feature = "peers")]
    if let [job, script] = args.peer.as_slice() {
        return beside_ink::work(job, script.as_ref());
    }
    if let Some(folder) = args.write {
        for shape in Shape::ALL {
            for &lines in &args.lines {
                let folder = folder.join(format!("{}-{lines}", shape.name()));
                story::write(&folder, story::Syntax::Twee, shape, lines)?;
            }
        }
        return Ok(());
    }
    let is_wanted = |name: &str| args.parts.is_empty() || args.parts.iter().any(|part| part == name);
    // The features go first, since the explorer's memory is read as the peak of this process.
    features::run(is_wanted)?;
    if is_wanted("coverage") {
        coverage::run(&args.game)?;
    }
    if is_wanted("engines") {
        compare::run(engines::ALL, compare::ROWS, &args.lines)?;
    }
    if is_wanted("yarn") && !engines::ON_YARN.is_empty() {
        compare::run(engines::ON_YARN, compare::YARN_ROWS, &args.lines)?;
    }
    #[cfg(feature = "peers")]
    if is_wanted("ink") {
        beside_ink::run(&args.game)?;
    }
    Ok(())
}
