//! Times whole processes of `dlg` and of the peer.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    time::Instant,
};

use anyhow::{Result, ensure};
use serde_json::Value;

use super::{Row, peer};
use crate::measure;

const RUNS: usize = 11;

pub(super) fn measure(twee: &Path, ink: &Path) -> Result<Vec<Row>> {
    let dlg = crate::features::dlg()?;
    let this = std::env::current_exe()?;
    let pack = |story: &Path| -> PathBuf { story.with_extension("dlgpack") };
    let build = |story: &Path| {
        let mut command = Command::new(&dlg);
        command.arg("build").arg(story).arg("-o").arg(pack(story));
        command
    };
    let play = |story: &Path, options: &[&str]| {
        let mut command = Command::new(&dlg);
        command.arg("play").arg(story).arg("--json").args(options);
        command
    };
    let play_all = |story: &Path| play(&pack(story), &["--auto", "first"]);
    let peer = |job: &str| {
        let mut command = Command::new(&this);
        command.args(["--peer", job]).arg(ink);
        command
    };

    let json = peer::compile(ink)?;
    fs::write(ink.with_extension("image"), peer::image(&json)?)?;
    let mut rows = vec![
        row("`dlg build`", [build(twee), build(ink), peer("compile")], "6x")?,
        row("Source to first line", [play(twee, &[]), play(ink, &[]), peer("compile")], "10x")?,
        row("Pack to first line", [play(&pack(twee), &[]), play(&pack(ink), &[]), peer("first-line")], "8x")?,
        row("Play it all, printing", [play_all(twee), play_all(ink), peer("play")], "15x")?,
    ];

    let theirs = String::from_utf8(peer("play").output()?.stdout)?;
    let theirs: Vec<_> = theirs.lines().filter(|line| !line.is_empty()).collect();
    for story in [twee, ink] {
        let ours = texts(&play_all(story).output()?.stdout)?;
        ensure!(ours == theirs, "the transcript of {} differs from the peer's", story.display());
    }

    let size = |story: &Path| anyhow::Ok(pack(story).metadata()?.len() as f64);
    rows.push(Row {
        work: "The pack's size, beside ink's JSON".into(),
        twee: Some(size(twee)?),
        ink: size(ink)?,
        peer: json.len() as f64,
        show: measure::memory,
        target: "1x",
    });
    Ok(rows)
}

/// The commands take turns, so that all meet the same machine.
fn row(work: &str, mut commands: [Command; 3], target: &'static str) -> Result<Row> {
    let mut times = [const { Vec::new() }; 3];
    for _ in 0..RUNS {
        for (command, times) in commands.iter_mut().zip(&mut times) {
            let start = Instant::now();
            let status = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
            times.push(start.elapsed());
            ensure!(status.success(), "{command:?} failed");
        }
    }
    let [twee, ink, peer] = times.map(|mut times| {
        times.sort();
        times[RUNS / 2].as_secs_f64()
    });
    Ok(Row { work: work.into(), twee: Some(twee), ink, peer, show: measure::time, target })
}

/// The lines and labels among the events of `dlg play --json`.
fn texts(events: &[u8]) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for event in serde_json::Deserializer::from_slice(events).into_iter::<Value>() {
        let event = event?;
        let speaker = event["speaker"].as_str().map(|id| format!("{id}: ")).unwrap_or_default();
        texts.extend(event["text"].as_str().map(|text| speaker + text));
        let options = event["options"].as_array().into_iter().flatten();
        texts.extend(options.filter_map(|option| Some(option["text"].as_str()?.to_owned())));
    }
    Ok(texts)
}
