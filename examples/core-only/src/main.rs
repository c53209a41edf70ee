//! Plays a story with `dialog-core` alone, as your own engine would: `cargo run -p example-core-only`.

use std::{error::Error, io};

use dialog_core::{Declarations, Event, Runner, parse_twee};

fn main() -> Result<(), Box<dyn Error>> {
    let mut declarations = Declarations::default();
    declarations.vocabulary.insert("splash NUMBER".parse()?);
    let mut runner = Runner::new(parse_twee(include_str!("ferry.twee")).compile(&declarations)?)?;
    let mut typed = io::stdin().lines();
    loop {
        match runner.next()? {
            Event::Line(line) => println!("{line}"),
            Event::Command(command) => println!("({} {})", command.name, command.args.join(" ")),
            Event::Input(prompt) => {
                println!("{}?", prompt.question);
                let Some(answer) = typed.next() else { return Ok(()) };
                runner.answer(&answer?)?;
            }
            Event::Menu(menu) => {
                menu.options()
                    .enumerate()
                    .for_each(|(index, option)| println!("  {index}. {}", option.label));
                let Some(answer) = typed.next() else { return Ok(()) };
                // A pick that is refused changes nothing, so the next step gives the menu again.
                if let Err(refusal) = runner.choose(answer?.trim().parse().unwrap_or(usize::MAX)) {
                    println!("({refusal})");
                }
            }
            Event::End => return Ok(()),
        }
    }
}
