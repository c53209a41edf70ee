//! A story that is part of the program, which so needs no files when it runs.

use dialog_core::{Event, Runner, embedded_game};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let game = embedded_game!()?;
    let mut runner = Runner::new(game.program().clone())?;
    loop {
        match runner.next()? {
            Event::Line(line) => println!("{line}"),
            Event::Menu(_) => runner.choose(0)?,
            Event::Input(_) => runner.answer("")?,
            Event::Command(_) => {}
            Event::End => return Ok(()),
        }
    }
}
