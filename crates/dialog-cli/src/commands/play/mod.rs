//! `dlg play`

mod answers;
mod args;
mod json;
mod opening;
mod terminal;
mod watch;
mod window;

use dialog_core::Game;
use dialog_vn::{FolderStorage, Playthrough};

pub(crate) use self::{args::Args, opening::find_node};
use self::{watch::Watch, window::Outcome};
use crate::{failure::Failure, output};

pub(crate) fn run(mut args: Args) -> Result<(), Failure> {
    args.read_route()?;
    let args = &args;
    let game = match &args.path {
        Some(path) if args.json => {
            let (game, project) = args.options.loader().game_and_project(path)?;
            // The process is soon over, and freeing a large story takes a tenth of the run.
            std::mem::forget(project);
            game
        }
        Some(path) => args.options.loader().game(path)?,
        None => {
            dialog_demo::game().map_err(|error| Failure::Files(format!("cannot open the demo: {error}")))?
        }
    };
    if args.json {
        return json::play(game, args);
    }
    let watch = || match &args.path {
        Some(path) if args.watch => Watch::new(path, args.options.loader()).map(Some),
        _ => Ok(None),
    };
    if !args.text {
        match window::play(|| prepare(game.clone(), args), watch)? {
            Outcome::Played => return Ok(()),
            Outcome::NoDisplay => output::note("there is no display, so the story plays in the terminal"),
        }
    }
    terminal::play(prepare(game, args)?, watch()?)
}

/// A playthrough at the title screen, or wherever the flags lead.
fn prepare(game: Game, args: &Args) -> Result<Playthrough, Failure> {
    let mut play = open(game);
    args.opening.prepare(&mut play)?;
    if args.opening.is_given() || args.answers.is_given() {
        args.opening.begin(&mut play, None)?;
        play.saves_mut().mark_as_replay();
        args.answers.fast_forward(&mut play, args.opening.seed())?;
    }
    Ok(play)
}

/// A playthrough with the player's own saves and settings.
fn open(game: Game) -> Playthrough {
    match FolderStorage::for_game(&game) {
        Ok(storage) => Playthrough::open(game, storage),
        Err(error) => {
            output::warning(format_args!("saves will last only until you quit: {error}"));
            Playthrough::new(game)
        }
    }
}
