//! How fast a large catalog follows an edited story, beside gettext's `msgmerge`.

use std::{
    io::ErrorKind,
    path::Path,
    process::Command,
    time::{Duration, Instant},
};

use anyhow::{Result, ensure};
use dialog_core::{Locale, PoFile, Project, Source, po::PoStatus, write_atomically};
use wait_timeout::ChildExt;

use super::Row;
use crate::measure;

const ENTRIES: usize = 100_000;
/// One line in this many is edited.
const EDITED_EVERY: usize = 20;
const PATIENCE: Duration = Duration::from_secs(30);

pub fn measure() -> Result<Vec<Row>> {
    let folder = tempfile::tempdir()?;
    let [script, old, template, new] =
        ["a.twee", "old.po", "new.pot", "new.po"].map(|name| folder.path().join(name));
    let french: Locale = "fr".parse()?;
    let extract = |mut file: PoFile, locale| -> Result<PoFile> {
        file.update(&Project::open(&script, None)?.messages(), locale);
        Ok(file)
    };

    let mut random = fastrand::Rng::with_seed(7);
    let mut lines = lines(&mut random);
    write_script(&script, &lines)?;
    let mut translated = extract(PoFile::default(), Some(&french))?;
    for entry in &mut translated.entries {
        entry.translations = vec![entry.key.text.to_uppercase()];
    }
    std::fs::write(&old, translated.to_string())?;
    for line in lines.iter_mut().step_by(EDITED_EVERY) {
        line.insert_str(random.usize(1..line.len()), " [well] ");
    }
    write_script(&script, &lines)?;
    std::fs::write(&template, extract(PoFile::default(), None)?.to_string())?;

    // Ours also reads the story and extracts it, where `msgmerge` is handed the template.
    let read =
        |path: &Path| -> Result<PoFile> { Ok(PoFile::parse(Source::decode("po", std::fs::read(path)?)?)?) };
    let ours = measure::best(|| {
        Ok(write_atomically(&new, extract(read(&old)?, Some(&french))?.to_string().as_bytes())?)
    })?;
    let carried = read(&new)?.entries.into_iter().filter(|entry| {
        entry.status() == PoStatus::Fuzzy
            && entry.translation().replace(' ', "")
                == entry.key.text.replace("[well]", "").replace(" ", "").to_uppercase()
    });
    ensure!(carried.count() == ENTRIES / EDITED_EVERY, "an edited line did not keep its own translation");

    let start = Instant::now();
    let mut msgmerge = Command::new("msgmerge");
    let theirs = match msgmerge.args(["--quiet", "--previous", "-o"]).args([&new, &old, &template]).spawn() {
        Err(error) if error.kind() == ErrorKind::NotFound => "not installed".into(),
        started => {
            let mut child = started?;
            let status = child.wait_timeout(PATIENCE)?;
            let seconds = start.elapsed().as_secs_f64();
            child.kill()?;
            child.wait()?;
            ensure!(status.is_none_or(|status| status.success()), "msgmerge failed");
            let bound = if status.is_none() { "over " } else { "" };
            format!("{bound}{}, {}x ours", measure::time(seconds), measure::figure(seconds / ours))
        }
    };
    Ok(vec![
        Row { work: "Merge 100,000 entries, 5% edited".into(), figure: measure::time(ours), target: "2 s" },
        Row { work: "The same with `msgmerge`".into(), figure: theirs, target: "2x ours" },
    ])
}

/// Sentences of made-up words, of which a few are common and most are rare, as in a real language.
fn lines(random: &mut fastrand::Rng) -> Vec<String> {
    let word = |_| (0..random.usize(2..9)).map(|_| random.lowercase()).collect();
    let words: Vec<String> = (0..5000).map(word).collect();
    let line = |_| {
        let length = random.usize(8..18);
        let picks = (0..length).map(|_| words[(words.len() as f64).powf(random.f64()) as usize - 1].as_str());
        picks.collect::<Vec<_>>().join(" ") + "."
    };
    (0..ENTRIES).map(line).collect()
}

fn write_script(path: &Path, lines: &[String]) -> Result<()> {
    let passages =
        lines.chunks(20).enumerate().map(|(n, lines)| format!(":: Scene {n}\n{}\n", lines.join("\n")));
    Ok(std::fs::write(path, passages.collect::<String>())?)
}
