//! The visual-novel layer, with its backlog, read marks and rollback all on.

use std::time::Duration;

use anyhow::{Result, ensure};
use dialog_core::{Declarations, Game, Stored, parse_twee};
use dialog_vn::{Pace, Phase, Playthrough, SavedGame};

use super::Row;
use crate::{
    measure,
    story::{self, Shape, Syntax},
};

const LINES: usize = 100_000;

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut row = |work: &str, figure, target| rows.push(Row { work: work.into(), figure, target });
    let rate = |seconds: f64| format!("{} million lines/s", measure::figure(LINES as f64 / seconds / 1e6));

    let mut play = played(Playthrough::new(game(Shape::Novel, LINES)?), LINES)?;
    let seconds = measure::best(|| Ok(play.capture().to_bytes()?))?;
    row("Encode a full save with 100,000 lines read", measure::time(seconds), "2 ms");
    let bytes = play.capture().to_bytes()?;
    let seconds = measure::best(|| Ok(play.restore(SavedGame::from_bytes(&bytes)?)?))?;
    row("Load that save", measure::time(seconds), "");
    row("Skip all those lines, 200 to an update", rate(measure::best(|| skip(&mut play))?), "");

    for (lines, size) in [(1_000, "1,000"), (LINES, "100,000")] {
        let mut play = played(Playthrough::new(game(Shape::Novel, lines)?), lines)?;
        let seconds = measure::best(|| {
            ensure!((0..200).all(|_| play.roll_back()) && (0..200).all(|_| play.roll_forward()));
            Ok(())
        })?;
        row(&format!("A rollback step in {size} lines"), measure::time(seconds / 400.0), "the same in both");
    }
    Ok(rows)
}

fn game(shape: Shape, lines: usize) -> Result<Game> {
    let script = story::files(Syntax::Twee, shape, lines).swap_remove(0).1;
    Ok(parse_twee(script).compile(&Declarations::default())?.into())
}

/// A new game, played until it has gone past so many lines.
fn played(mut play: Playthrough, mut lines: usize) -> Result<Playthrough> {
    play.start();
    while lines > 0 {
        if play.phase() == Phase::Line {
            play.move_on();
            lines -= 1;
        } else {
            ensure!(play.choose(0), "the story ended early");
        }
    }
    Ok(play)
}

fn skip(play: &mut Playthrough) -> Result<()> {
    play.start();
    while play.phase() != Phase::Ended {
        play.set_pace(Pace::Skip);
        ensure!(play.pace() == Pace::Skip, "a line has not been read");
        play.update(Duration::from_secs(1));
        play.choose(0);
    }
    Ok(())
}
