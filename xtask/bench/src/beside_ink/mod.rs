//! What a user waits for beside `bladeink`: on the novel as Twee, and on the very `.ink` file that the peer gets.

mod peer;
mod processes;
mod routes;

use std::{fs, path::Path};

use anyhow::Result;

pub use self::peer::work;
use crate::{
    measure,
    story::{self, Shape, Syntax},
};

const LINES: usize = 100_000;

/// One piece of work, by how much it costs us and the peer.
struct Row {
    work: String,
    /// Some work is only done on ink.
    twee: Option<f64>,
    ink: f64,
    peer: f64,
    show: fn(f64) -> String,
    target: &'static str,
}

/// Each of `games` is an `.ink` file to play at random.
pub fn run(games: &[impl AsRef<Path>]) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (twee, parts) = (folder.path().join("twee"), folder.path().join("parts"));
    story::write(&twee, Syntax::Twee, Shape::Novel, LINES)?;
    story::write(&parts, Syntax::Ink, Shape::Novel, LINES)?;
    let ink = folder.path().join("story.ink");
    let script: String = crate::engines::sources(&parts, "ink")?.into_iter().map(|(_, text)| text).collect();
    fs::write(&ink, script)?;

    let mut rows = processes::measure(&twee, &ink)?;
    rows.push(routes::measure("The runner alone, in process".into(), Some(&twee), &ink, 1, "40x")?);
    for game in games.iter().map(AsRef::as_ref) {
        let name = game.file_stem().unwrap_or_default().to_string_lossy();
        rows.push(routes::measure(
            format!("200 random plays of {name}, in process"),
            None,
            game,
            200,
            "20x",
        )?);
    }

    println!("| Work | Twee | ink | bladeink | Lead, Twee | Lead, ink | Target |\n|{}", " --- |".repeat(7));
    for Row { work, twee, ink, peer, show, target } in rows {
        let lead = |ours: f64| format!("{}x", measure::figure(peer / ours));
        let [twee, twee_lead] = twee.map_or(["–".into(), "–".into()], |twee| [show(twee), lead(twee)]);
        println!(
            "| {work} | {twee} | {} | {} | {twee_lead} | {} | {target} |",
            show(ink),
            show(peer),
            lead(ink)
        );
    }
    println!();
    Ok(())
}
