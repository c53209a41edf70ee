//! How long a writer waits for `check`, and for the language server after a keystroke.

use std::{
    io::BufReader,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, anyhow, ensure};
use dialog_core::Project;
use lsp_server::{Message, Notification, Request};
use serde_json::{Value, json};

use super::Row;
use crate::{
    measure,
    story::{self, Shape, Syntax},
};

const LINES: usize = 100_000;

pub fn measure() -> Result<Vec<Row>> {
    let (dlg, mut rows) = (dlg()?, Vec::new());
    for shape in [Shape::Novel, Shape::Quest] {
        let folder = tempfile::tempdir()?;
        story::write(folder.path(), Syntax::Twee, shape, LINES)?;
        std::fs::write(folder.path().join("dialog.toml"), "")?;
        let check = measure::best(|| {
            let output = Command::new(&dlg).arg("check").arg(folder.path()).output()?;
            ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
            Ok(())
        })?;
        for (work, seconds) in
            [("`dlg check`", check), ("An edit to new diagnostics", edit(&dlg, folder.path())?)]
        {
            let work = format!("{work}, 100,000 lines, {}", shape.name());
            rows.push(Row { work, figure: measure::time(seconds), target: "300 ms" });
        }
    }
    Ok(rows)
}

/// The program that `DLG` names, or else a release build.
pub fn dlg() -> Result<PathBuf> {
    if let Some(path) = std::env::var_os("DLG") {
        return Ok(path.into());
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let mut cargo = Command::new(env!("CARGO"));
    cargo.current_dir(&root).args([
        "build",
        "--release",
        "--package",
        "dialog-cli",
        "--target-dir",
        "target",
    ]);
    ensure!(cargo.status()?.success(), "dlg did not build");
    Ok(root.join("target/release/dlg"))
}

/// From sending a keystroke that makes a new error to reading that error.
fn edit(dlg: &Path, folder: &Path) -> Result<f64> {
    let project = Project::open(folder, None)?;
    let script = &project.scripts.first().context("the story has no script")?.source;
    let uri = url::Url::from_file_path(script.name()).map_err(|()| anyhow!("the path is not absolute"))?;
    let uri = uri.as_str();
    let mut server = Command::new(dlg).arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    let (mut input, output) = server.stdin.take().zip(server.stdout.take()).context("no pipes")?;
    let mut output = BufReader::new(output);
    Message::from(Request::new(0.into(), "initialize".into(), json!({ "capabilities": {} })))
        .write(&mut input)?;
    let mut tell = |method: &str, params: Value| {
        Message::from(Notification::new(method.into(), params)).write(&mut input)
    };
    tell("initialized", json!({}))?;
    let document =
        json!({ "uri": uri, "languageId": "twee", "version": 0, "text": format!("{}\n", script.text()) });
    tell("textDocument/didOpen", json!({ "textDocument": document }))?;

    let (end, mut version) = (json!({ "line": script.line_starts().len(), "character": 0 }), 0);
    let seconds = measure::best(|| {
        version += 1;
        let name = format!("Nowhere {version}");
        let changes = json!([{ "range": { "start": end, "end": end }, "text": format!("[[{name}]]\n") }]);
        let document = json!({ "uri": uri, "version": version });
        tell("textDocument/didChange", json!({ "textDocument": document, "contentChanges": changes }))?;
        loop {
            let message = Message::read(&mut output)?.context("the server stopped")?;
            if matches!(message, Message::Notification(it) if it.params.to_string().contains(&name)) {
                return Ok(());
            }
        }
    });
    drop(input);
    server.wait()?;
    seconds
}
