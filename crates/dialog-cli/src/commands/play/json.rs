//! `dlg play --json`: one object a line, for tests and tools.

use std::{
    io::{self, BufWriter, StdoutLock, Write},
    path::Path,
    sync::mpsc,
};

use dialog_core::{Event, Fit, Game, Line, OwnedEvent, Stored, run::OwnedLine, write_atomically};
use dialog_vn::{Mode, Notice, Phase, Playthrough};
use serde::Serialize;

use super::{args::Args, opening::read_save};
use crate::{failure::Failure, output};

#[derive(Serialize)]
#[serde(tag = "event", rename = "restored")]
struct Restored {
    fit: Fit,
}

/// A line, and how the stage shows it.
#[derive(Serialize)]
struct StagedLine<'a> {
    #[serde(flatten)]
    line: OwnedEvent,
    mode: Mode,
    /// Only a cutscene's page has this, and it is null for one that waits for input.
    #[serde(skip_serializing_if = "Option::is_none")]
    timeout: Option<Option<Seconds>>,
    /// Taken out of the line, since transcripts have it last.
    #[serde(skip_serializing_if = "Option::is_none")]
    voice: Option<&'a str>,
}

impl<'a> StagedLine<'a> {
    fn new(line: Line<'a>, play: &Playthrough) -> Self {
        let mode = play.mode();
        Self {
            line: OwnedEvent::Line(OwnedLine { voice: None, ..line.into() }).plain(),
            mode,
            timeout: if mode == Mode::Page { Some(play.script_delay().map(Seconds::new)) } else { None },
            voice: line.voice(),
        }
    }
}

/// Printed whole when whole, as the script has it.
#[derive(Serialize)]
#[serde(untagged)]
enum Seconds {
    Whole(u32),
    Fraction(f32),
}

impl Seconds {
    fn new(seconds: f32) -> Self {
        let whole = seconds as u32;
        if whole as f32 == seconds { Self::Whole(whole) } else { Self::Fraction(seconds) }
    }
}

struct Printer {
    stdout: BufWriter<StdoutLock<'static>>,
    /// Whether play goes on when the reader has gone, since a save is still wanted.
    outlasts_reader: bool,
}

impl Printer {
    fn print(&mut self, event: &impl Serialize) -> io::Result<()> {
        match output::write_json(&mut self.stdout, &serde_json::to_string(event)?) {
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && self.outlasts_reader => Ok(()),
            other => other,
        }
    }

    /// Prints the line, menu or prompt that the story waits on, or its end.
    fn print_current(&mut self, play: &Playthrough) -> io::Result<()> {
        match (play.phase(), play.runner().current()) {
            (Phase::Title | Phase::Wait | Phase::Command | Phase::Failed, _) | (_, None) => Ok(()),
            (_, Some(Event::Line(line))) => self.print(&StagedLine::new(line, play)),
            (_, Some(event)) => self.print(&OwnedEvent::from(event).plain()),
        }
    }
}

pub(super) fn play(game: Game, args: &Args) -> Result<(), Failure> {
    if let Some(path) = &args.save {
        check_replaceable(path)?;
    }
    let mut play = Playthrough::new(game);
    play.stop_at_lone_tags();
    let (sender, commands) = mpsc::channel();
    play.on_command(move |command| {
        // These two show in the `mode` of lines.
        if !matches!(command.signature.name(), "mode" | "cutscene") {
            sender.send(OwnedEvent::from(Event::Command(command)).plain()).ok();
        }
    });
    args.opening.prepare(&mut play)?;
    let fit = args.opening.begin(&mut play, Some(0))?;

    let stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut printer = Printer { stdout, outlasts_reader: args.save.is_some() };
    if let Some(fit) = fit {
        printer.print(&Restored { fit })?;
    }
    args.answers.follow(&mut play, args.opening.seed(), false, |play| {
        for command in commands.try_iter() {
            printer.print(&command)?;
        }
        Ok(printer.print_current(play)?)
    })?;
    let flushed = printer.stdout.flush();
    for notice in play.take_notices() {
        if matches!(notice, Notice::Command(_)) {
            output::warning(notice);
        }
    }
    if let Some(error) = play.error() {
        return Err(error.clone().into());
    }
    if let Some(path) = &args.save {
        write_save(&play, path)
            .map_err(|error| Failure::Files(format!("cannot save to {}: {error}", path.display())))?;
    }
    Ok(flushed?)
}

fn write_save(play: &Playthrough, path: &Path) -> io::Result<()> {
    let bytes = play.capture().to_bytes().map_err(io::Error::other)?;
    write_atomically(path, &bytes)
}

/// A slip of the hand must not cost a script, nor an old `dlg` a newer one's save.
fn check_replaceable(path: &Path) -> Result<(), Failure> {
    if !path.metadata().is_ok_and(|file| file.len() > 0) {
        return Ok(());
    }
    read_save(path).map(drop).map_err(|failure| {
        Failure::Files(format!("`--save` only replaces a save that it can read, and it {failure}"))
    })
}
