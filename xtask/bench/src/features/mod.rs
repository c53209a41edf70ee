//! The features that have a speed target of their own. One module each.

mod explore;
mod map_events;
mod merge;
mod parsers;
mod patch;
mod playthrough;
mod tools;

use anyhow::Result;

#[cfg(feature = "peers")]
pub use self::tools::dlg;

/// One measured piece of work.
pub struct Row {
    pub work: String,
    pub figure: String,
    pub target: &'static str,
}

type Feature = (&'static str, fn() -> Result<Vec<Row>>);

const ALL: &[Feature] = &[
    // One a line.
    ("explore", explore::measure),
    ("map-events", map_events::measure),
    ("merge", merge::measure),
    ("parsers", parsers::measure),
    ("patch", patch::measure),
    ("playthrough", playthrough::measure),
    ("tools", tools::measure),
];

pub fn run(is_wanted: impl Fn(&str) -> bool) -> Result<()> {
    let wanted: Vec<&Feature> = ALL.iter().filter(|(name, _)| is_wanted(name)).collect();
    if wanted.is_empty() {
        return Ok(());
    }
    println!("| Work | Measured | Target |\n| --- | --- | --- |");
    for (_, measure) in wanted {
        for Row { work, figure, target } in measure()? {
            println!("| {work} | {figure} | {target} |");
        }
    }
    println!();
    Ok(())
}
