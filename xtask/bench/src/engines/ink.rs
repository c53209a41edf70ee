//! `bladeink`, with the quickest of its settings for each piece of work.

use std::path::Path;

use anyhow::{Result, anyhow};
use bladeink::story::Story;
use bladeink_compiler::{Compiler, CompilerOptions};

use super::{Engine, Figures, Reader, figures, sources};
use crate::{measure, story::Syntax};

pub const ENGINE: Engine = Engine { name: "bladeink", syntax: Syntax::Ink, compile, play };

/// Compiling stops at JSON: turning that into an image is not timed.
fn compile(folder: &Path) -> Result<Figures> {
    let to_json = |count_all_visits| {
        let source: String = sources(folder, "ink")?.into_iter().map(|(_, text)| text).collect();
        let compiler = Compiler::with_options(CompilerOptions { count_all_visits, source_filename: None });
        compiler.compile(&source).map_err(|error| anyhow!("{error}"))
    };
    let (mut json, mut memory) = (String::new(), None);
    let seconds = measure::best(|| {
        json = to_json(false)?;
        memory = memory.or_else(measure::peak_memory);
        Ok(())
    })?;
    for (name, json) in [("plain", json), ("counted", to_json(true)?)] {
        let image =
            bladeink::image::compile_json_to_image(json.as_bytes()).map_err(|error| anyhow!("{error}"))?;
        std::fs::write(folder.join(name).with_extension("image"), image)?;
        std::fs::write(folder.join(name).with_extension("json"), json)?;
    }
    Ok(figures([("compile", seconds), ("memory", memory.unwrap_or(0.0))]))
}

fn play(folder: &Path) -> Result<Figures> {
    let read = |name: &str| Ok::<&'static [u8], anyhow::Error>(std::fs::read(folder.join(name))?.leak());
    let from_image = |bytes| Story::new_from_image_with_seed(bytes, 0).map_err(|error| anyhow!("{error}"));
    let from_json =
        |bytes: &[u8]| Story::new_from_reader_with_seed(bytes, 0).map_err(|error| anyhow!("{error}"));
    let load = measure::best(|| run(from_image(read("plain.image")?)?, Reader::up_to(1)))?;

    let (image, json) = (read("plain.image")?, read("plain.json")?);
    let timed = |story| run(story, Reader::default());
    let play =
        measure::best_with(|| from_image(image), timed)?.min(measure::best_with(|| from_json(json), timed)?);
    let (_, whole) = run(from_image(image)?, Reader::hashing())?;
    let midway = |story| anyhow::Ok(run(story, Reader::up_to(whole.lines / 2 + 1))?.0);
    let state = |story: &Story| story.save_state().map_err(|error| anyhow!("{error}"));

    let (mut save, mut restore) = (f64::MAX, f64::MAX);
    for story in [from_image(read("counted.image")?)?, from_json(read("counted.json")?)?] {
        let mut story = midway(story)?;
        let saved = state(&story)?;
        save = save.min(measure::best(|| state(&story))?);
        restore =
            restore.min(measure::best(|| story.load_state(&saved).map_err(|error| anyhow!("{error}")))?);
    }
    let uncounted = midway(from_image(image)?)?;
    let snapshot = measure::best_batched(|| state(&uncounted))?;
    let transcript = whole.transcript();
    Ok(figures([
        ("load", load),
        ("play", play),
        ("transcript", transcript),
        ("save", save),
        ("restore", restore),
        ("snapshot", snapshot),
    ]))
}

fn run(mut story: Story, mut reader: Reader) -> Result<(Story, Reader)> {
    while reader.wants_more() {
        if story.can_continue() {
            let line = story.cont().map_err(|error| anyhow!("{error}"))?;
            if !line.trim_end().is_empty() {
                reader.line(None, line.trim_end());
            }
            continue;
        }
        let choices = story.get_current_choices();
        if choices.is_empty() {
            break;
        }
        for choice in &choices {
            reader.read(&choice.text);
        }
        story.choose_choice_index(reader.pick()).map_err(|error| anyhow!("{error}"))?;
    }
    Ok((story, reader))
}
