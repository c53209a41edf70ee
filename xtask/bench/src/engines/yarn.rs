//! `yarnspinner`. It cannot save inside a node, and its snapshot is a clone.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use prost::Message;
use yarnspinner::{
    compiler::{Compiler, File},
    core::{LineId, Program},
    runtime::{Dialogue, DialogueEvent, MemoryVariableStorage, StringTableTextProvider},
};

use super::{Engine, Figures, Reader, figures, sources};
use crate::{measure, story::Syntax};

pub const ENGINE: Engine = Engine { name: "yarnspinner", syntax: Syntax::Yarn, compile, play };

fn compile(folder: &Path) -> Result<Figures> {
    let (mut compiled, mut memory) = (None, None);
    let seconds = measure::best(|| {
        let files =
            sources(folder, "yarn")?.into_iter().map(|(file_name, source)| File { file_name, source });
        compiled = Some(Compiler::new().add_files(files).compile().map_err(|error| anyhow!("{error}"))?);
        memory = memory.or_else(measure::peak_memory);
        Ok(())
    })?;
    let compiled = compiled.context("nothing was compiled")?;
    std::fs::write(folder.join("program"), compiled.program.context("no program")?.encode_to_vec())?;
    let strings: String =
        compiled.string_table.iter().map(|(id, info)| format!("{}\t{}\n", id.0, info.text)).collect();
    std::fs::write(folder.join("strings"), strings)?;
    Ok(figures([("compile", seconds), ("memory", memory.unwrap_or(0.0))]))
}

fn play(folder: &Path) -> Result<Figures> {
    let open = || {
        let (strings, mut provider) =
            (std::fs::read_to_string(folder.join("strings"))?, StringTableTextProvider::new());
        let rows = strings.lines().filter_map(|row| row.split_once('\t'));
        provider.extend_base_language(rows.map(|(id, text)| (LineId(id.to_owned()), text.to_owned())));
        let mut dialogue = Dialogue::new(Box::new(MemoryVariableStorage::new()), Box::new(provider));
        dialogue
            .add_program(Program::decode(std::fs::read(folder.join("program"))?.as_slice())?)
            .set_node("Start")?;
        Ok(dialogue)
    };
    let load = measure::best(|| run(open()?, Reader::up_to(1)))?;
    let play = measure::best_with(open, |dialogue| run(dialogue, Reader::default()))?;
    let (ended, whole) = run(open()?, Reader::hashing())?;
    let snapshot = measure::best(|| Ok(ended.clone()))?;
    Ok(figures([("load", load), ("play", play), ("transcript", whole.transcript()), ("snapshot", snapshot)]))
}

fn run(mut dialogue: Dialogue, mut reader: Reader) -> Result<(Dialogue, Reader)> {
    while reader.wants_more() {
        for event in dialogue.continue_()? {
            match event {
                DialogueEvent::Line(line) => reader.line(None, &line.text),
                DialogueEvent::Options(options) => {
                    for option in &options {
                        reader.read(&option.line.text);
                    }
                    dialogue.set_selected_option(options[reader.pick()].id)?;
                }
                DialogueEvent::DialogueComplete => return Ok((dialogue, reader)),
                _ => {}
            }
        }
    }
    Ok((dialogue, reader))
}
