//! Plays in a window.

use std::io;

use dialog_vn::{Player, Playthrough, ShownText, WindowError};
use serde_json::json;

use super::watch::Watch;
use crate::{failure::Failure, output};

pub(super) enum Outcome {
    Played,
    NoDisplay,
}

/// Calls `prepare` and `watch` only if there is a display.
pub(super) fn play(
    prepare: impl FnOnce() -> Result<Playthrough, Failure>,
    watch: impl FnOnce() -> Result<Option<Watch>, Failure>,
) -> Result<Outcome, Failure> {
    if Player::check_display().is_err() {
        return Ok(Outcome::NoDisplay);
    }
    match run(prepare()?, watch()?) {
        Ok(()) => Ok(Outcome::Played),
        Err(error @ WindowError::NoDisplay(_)) => {
            output::warning(error);
            Ok(Outcome::NoDisplay)
        }
        Err(WindowError::Theme(diagnostics)) => Err(diagnostics.into()),
        Err(error) => Err(Failure::Files(error.to_string())),
    }
}

fn run(mut play: Playthrough, watch: Option<Watch>) -> Result<(), WindowError> {
    play.set_mixer(dialog_vn::audio::Speakers::open());
    let mut player = Player::with_playthrough(play)?;
    if std::env::var_os("DLG_SCREEN_LOG").is_some_and(|value| value == "1") {
        player.on_screen_change(log_screen);
    }
    if let Some(watch) = watch {
        let reloader = player.reloader();
        watch.spawn(move |edit| match edit {
            Ok(game) => reloader.reload(game),
            Err(failure) => {
                reloader.report(&failure);
                failure.print();
            }
        });
    }
    player.run()
}

/// The game plays on if nobody reads the log any more.
fn log_screen(screen: &[ShownText]) {
    let texts = screen.iter().map(|shown| json!({ "text": shown.text, "position": shown.position }));
    _ = output::write_json(&mut io::stdout().lock(), &texts.collect::<serde_json::Value>().to_string());
}
