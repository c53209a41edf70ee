//! Plays the example as a user would.

use std::{
    io::Write,
    process::{Command, Stdio},
};

#[test]
fn it_plays_to_the_end() {
    let mut game = Command::new(env!("CARGO_BIN_EXE_example-core-only"))
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    game.stdin.take().unwrap().write_all(b"Kit\n0\nnonsense\n0\n").unwrap();
    let said = String::from_utf8(game.wait_with_output().unwrap().stdout).unwrap();
    assert!(said.contains("Ferryman: Much like this one, Kit, but with you on it."), "{said}");
    assert!(said.ends_with("(splash 2)\nYou cross with 1 coin left.\n"), "{said}");
}
