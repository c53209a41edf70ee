//! Reads commands from standard input, typed or piped.

use std::io::{self, BufRead, IsTerminal, Write};

use dialog_core::printable;
use text_rpg::{Game, HELP, content};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut game = Game::new(content::compile(&content::FILES)?)?;
    let mut out = io::stdout();
    write!(out, "THE HARROW LIGHT\n\n{HELP}\n{}\n> ", game.command("look"))?;
    out.flush()?;
    for typed in io::stdin().lock().split(b'\n') {
        let typed = String::from_utf8_lossy(&typed?).trim_start_matches('\u{feff}').trim().to_owned();
        if !io::stdin().is_terminal() {
            writeln!(out, "{}", printable(&typed))?;
        }
        if ["quit", "q"].iter().any(|word| typed.eq_ignore_ascii_case(word)) {
            return Ok(());
        } else if !typed.is_empty() {
            writeln!(out, "{}", game.command(&typed))?;
        }
        if game.is_over() {
            return Ok(());
        }
        write!(out, "> ")?;
        out.flush()?;
    }
    Ok(writeln!(out)?)
}
