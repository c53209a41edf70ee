//! Times seeded random plays from start to end, in this process.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use bladeink::story::Story;
use dialog_core::{Event, Loader, Runner};
use dialog_ink::Ink;
use fastrand::Rng;

use super::{Row, peer};
use crate::{engines::Reader, measure};

pub(super) fn measure(
    work: String,
    twee: Option<&Path>,
    ink: &Path,
    routes: u64,
    target: &'static str,
) -> Result<Row> {
    // A game whose JSON lies beside it is not left to the peer's compiler, which misreads some.
    let json = std::fs::read_to_string(ink.with_extension("ink.json")).or_else(|_| peer::compile(ink))?;
    let mut story = peer::open(peer::image(json.trim_start_matches('\u{feff}'))?.leak())?;
    let transcript = theirs(&mut story, routes, Reader::hashing())?.transcript();
    let peer = measure::best(|| theirs(&mut story, routes, Reader::default()))?;

    let time = |path: &Path| {
        let fresh = Runner::new(Loader::default().with(&Ink).game(path)?.program().clone())?;
        let is_equal = ours(&fresh, routes, Reader::hashing())?.transcript() == transcript;
        ensure!(is_equal, "the transcripts of {} differ from the peer's", path.display());
        measure::best(|| ours(&fresh, routes, Reader::default()))
    };
    Ok(Row { work, twee: twee.map(time).transpose()?, ink: time(ink)?, peer, show: measure::time, target })
}

fn ours(fresh: &Runner, routes: u64, mut reader: Reader) -> Result<Reader> {
    for route in 0..routes {
        let mut runner = fresh.clone();
        let mut random = Rng::with_seed(route);
        loop {
            match runner.next()? {
                Event::Line(line) => reader.line(line.speaker(), &line.text()),
                Event::Menu(menu) => {
                    menu.options().for_each(|option| reader.read(&option.label.text()));
                    let pick = random.usize(..menu.options().len());
                    runner.choose(pick)?;
                }
                Event::Command(_) => {}
                Event::Input(_) | Event::End => break,
            }
        }
    }
    Ok(reader)
}

fn theirs(story: &mut Story, routes: u64, mut reader: Reader) -> Result<Reader> {
    let failed = |error| anyhow!("{error}");
    for route in 0..routes {
        story.reset_state().map_err(failed)?;
        let mut random = Rng::with_seed(route);
        loop {
            while story.can_continue() {
                reader.line(None, story.cont().map_err(failed)?.trim_end());
            }
            let choices = story.get_current_choices();
            if choices.is_empty() {
                break;
            }
            choices.iter().for_each(|choice| reader.read(&choice.text));
            story.choose_choice_index(random.usize(..choices.len())).map_err(failed)?;
        }
    }
    Ok(reader)
}
