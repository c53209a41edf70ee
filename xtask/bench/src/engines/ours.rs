//! dialog.

use std::path::Path;

use anyhow::Result;
use dialog_core::{Event, Game, Loader, Runner, Save, Stored};
use dialog_vn::Playthrough;
use dialog_yarn::Yarn;

use super::{Engine, Figures, Reader, figures};
use crate::{measure, story::Syntax};

pub const ENGINE: Engine = Engine { name: "dialog", syntax: Syntax::Twee, compile, play };

/// The same, on the very files that `yarnspinner` gets.
#[cfg(feature = "peers")]
pub const ON_YARN: Engine = Engine { name: "dialog-yarn", syntax: Syntax::Yarn, compile, play };

fn compile(folder: &Path) -> Result<Figures> {
    let loader = Loader::default().with(&Yarn);
    let began = std::time::Instant::now();
    drop(loader.game(folder)?);
    let first_run = began.elapsed();
    let memory = measure::peak_memory().unwrap_or(0.0);
    // Another thread frees the tree of a large story, and the next run is not to compete with it.
    let let_it_finish = || {
        std::thread::sleep(first_run / 2);
        Ok(())
    };
    let seconds = measure::best_with(let_it_finish, |()| Ok(loader.game(folder)?))?;
    std::fs::write(folder.join("story.dlgpack"), loader.project(folder)?.pack()?)?;
    Ok(figures([("compile", seconds), ("memory", memory)]))
}

fn play(folder: &Path) -> Result<Figures> {
    let pack = folder.join("story.dlgpack");
    let open = || anyhow::Ok(Runner::new(Game::open(&pack)?.program().clone())?);
    let load = measure::best(|| run(open()?, Reader::up_to(1)))?;
    let fresh = open()?;
    let play = measure::best(|| run(fresh.clone(), Reader::default()))?;
    let (_, whole) = run(fresh.clone(), Reader::hashing())?;
    let game = Game::open(&pack)?;
    let playthrough =
        measure::best_with(|| Ok(Playthrough::new(game.clone())), |play| Ok(read(play, Reader::default())))?;
    let transcript = read(Playthrough::new(game), Reader::hashing()).1.transcript();
    anyhow::ensure!(
        transcript == whole.transcript(),
        "the playthrough's transcript differs from the runner's"
    );
    let (midway, _) = run(fresh.clone(), Reader::up_to(whole.lines / 2 + 1))?;
    let bytes = midway.save().to_bytes()?;
    let mut restored = fresh.clone();
    Ok(figures([
        ("load", load),
        ("play", play),
        ("playthrough", playthrough),
        ("transcript", whole.transcript()),
        ("save", measure::best(|| Ok(midway.save().to_bytes()?))?),
        ("restore", measure::best(|| Ok(restored.restore(&Save::from_bytes(&bytes)?)?))?),
        ("snapshot", measure::best_batched(|| Ok(midway.snapshot()))?),
    ]))
}

fn run(mut runner: Runner, mut reader: Reader) -> Result<(Runner, Reader)> {
    while reader.wants_more() {
        match runner.next()? {
            Event::Line(line) => reader.line(line.speaker(), &line.text()),
            Event::Menu(menu) => {
                for option in menu.options() {
                    reader.read(&option.label.text());
                }
                runner.choose(reader.pick())?;
            }
            _ => break,
        }
    }
    Ok((runner, reader))
}

/// Plays with the backlog, read marks and rollback on, and reads each text as [`run`] does.
fn read(mut play: Playthrough, mut reader: Reader) -> (Playthrough, Reader) {
    play.start();
    loop {
        match play.runner().current() {
            Some(Event::Line(line)) => {
                reader.line(line.speaker(), &line.text());
                play.move_on();
            }
            Some(Event::Menu(menu)) => {
                for option in menu.options() {
                    reader.read(&option.label.text());
                }
                play.choose(reader.pick());
            }
            _ => return (play, reader),
        }
    }
}
