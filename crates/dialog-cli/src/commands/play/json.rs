//! `dlg play --json`: one object a line, for tests and tools.

use std::{
    io::{self, BufWriter, Write},
    path::Path,
    sync::mpsc,
};

use dialog_core::{Fit, Game, Stored, write_atomically};
use dialog_vn::{Mode, Notice, Phase, Playthrough};
use serde::Serialize;

use super::{Args, opening::read_save};
use crate::{failure::Failure, output};

#[derive(Serialize)]
#[serde(tag = "event", rename_all = "lowercase")]
enum Event<'a> {
    Restored {
        fit: Fit,
    },
    Command {
        name: String,
        args: Vec<String>,
    },
    Line {
        speaker: Option<&'a str>,
        name: Option<&'a str>,
        text: &'a str,
        mode: Mode,
        /// Only a cutscene's page has this, and it is null for one that waits for input.
        #[serde(skip_serializing_if = "Option::is_none")]
        timeout: Option<Option<Seconds>>,
        #[serde(skip_serializing_if = "Option::is_none")]
        voice: Option<&'a str>,
    },
    Choices {
        options: Vec<Choice<'a>>,
    },
    Input {
        prompt: &'a str,
        default: &'a str,
    },
    End,
}

#[derive(Serialize)]
struct Choice<'a> {
    text: &'a str,
    enabled: bool,
}

/// Printed whole when whole, as the script has it.
#[derive(Serialize)]
#[serde(untagged)]
enum Seconds {
    Whole(u32),
    Fraction(f32),
}

pub(super) fn play(game: Game, args: &Args) -> Result<(), Failure> {
    args.save.as_deref().map(check_replaceable).transpose()?;
    let mut play = Playthrough::new(game);
    let (sender, commands) = mpsc::channel();
    play.on_command(move |command| {
        // These two show in the `mode` of lines.
        if !matches!(command.name, "mode" | "cutscene") {
            let args = command.args.iter().map(ToString::to_string).collect();
            sender.send(Event::Command { name: command.name.into(), args }).ok();
        }
    });
    args.opening.prepare(&mut play)?;
    let fit = args.opening.begin(&mut play, Some(0))?;

    let mut stdout = BufWriter::with_capacity(1 << 16, io::stdout().lock());
    let mut print = |event: Event<'_>| {
        match output::write_json(&mut stdout, &serde_json::to_string(&event)?) {
            // The reader has gone, but the save is still wanted.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe && args.save.is_some() => Ok(()),
            other => other,
        }
    };
    fit.map(|fit| print(Event::Restored { fit })).transpose()?;
    args.route.follow(&mut play, args.opening.seed(), false, |play| {
        commands.try_iter().try_for_each(&mut print)?;
        Ok(event(play).map_or(Ok(()), &mut print)?)
    })?;
    let flushed = stdout.flush();
    play.take_notices()
        .iter()
        .filter(|notice| matches!(notice, Notice::Command(_)))
        .for_each(output::warning);
    super::check(&play)?;
    if let Some(path) = &args.save {
        let bytes = play.capture().to_bytes().map_err(io::Error::other);
        let written = bytes.and_then(|bytes| write_atomically(path, &bytes));
        written.map_err(|error| Failure::Files(format!("cannot save to {}: {error}", path.display())))?;
    }
    Ok(flushed?)
}

fn event(play: &Playthrough) -> Option<Event<'_>> {
    Some(match play.phase() {
        Phase::Line => {
            let line = play.line()?;
            let seconds = |seconds: f32| match seconds as u32 {
                whole if whole as f32 == seconds => Seconds::Whole(whole),
                _ => Seconds::Fraction(seconds),
            };
            Event::Line {
                speaker: line.speaker.as_deref(),
                name: line.name.as_deref(),
                text: &line.text.text,
                mode: play.mode(),
                timeout: (play.mode() == Mode::Page).then(|| play.script_delay().map(seconds)),
                voice: line.voice.as_deref(),
            }
        }
        Phase::Menu => {
            let options = play.menu().iter().map(|it| Choice { text: &it.text.text, enabled: it.enabled });
            Event::Choices { options: options.collect() }
        }
        Phase::Prompt => {
            play.prompt().map(|it| Event::Input { prompt: &it.text.text, default: &it.default })?
        }
        Phase::Ended => Event::End,
        Phase::Title | Phase::Wait | Phase::Failed => return None,
    })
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
