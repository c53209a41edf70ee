//! `bladeink` as a command, with the quickest of its settings.

use std::{
    fs,
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::{Result, anyhow, bail};
use bladeink::story::Story;
use bladeink_compiler::{Compiler, CompilerOptions};

pub(super) fn compile(script: &Path) -> Result<String> {
    let compiler = Compiler::with_options(CompilerOptions { count_all_visits: false, source_filename: None });
    let text = fs::read_to_string(script)?;
    compiler.compile(text.trim_start_matches('\u{feff}')).map_err(|error| anyhow!("{error}"))
}

pub(super) fn image(json: &str) -> Result<Vec<u8>> {
    bladeink::image::compile_json_to_image(json.as_bytes()).map_err(|error| anyhow!("{error}"))
}

pub(super) fn open(image: &'static [u8]) -> Result<Story> {
    Story::new_from_image_with_seed(image, 0).map_err(|error| anyhow!("{error}"))
}

/// Does one job on a script, or on the image beside it.
pub fn work(job: &str, script: &Path) -> Result<()> {
    let most_lines = match job {
        "compile" => return Ok(fs::write(script.with_extension("json"), compile(script)?)?),
        "first-line" => 1,
        "play" => usize::MAX,
        other => bail!("the peer has no job `{other}`"),
    };
    let mut story = open(fs::read(script.with_extension("image"))?.leak())?;
    let mut stdout = BufWriter::new(std::io::stdout().lock());
    for _ in 0..most_lines {
        if !story.can_continue() {
            let choices = story.get_current_choices();
            if choices.is_empty() {
                break;
            }
            for choice in &choices {
                writeln!(stdout, "{}", choice.text)?;
            }
            story.choose_choice_index(0).map_err(|error| anyhow!("{error}"))?;
        }
        write!(stdout, "{}", story.cont().map_err(|error| anyhow!("{error}"))?)?;
    }
    Ok(stdout.flush()?)
}
