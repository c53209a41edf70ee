//! An ink story in an editor, with only its included file open.

use std::{fs, path::PathBuf};

use dialog_ide::Workspace;
use tempfile::TempDir;

use crate::play::loader;

const MAIN: &str =
    "INCLUDE act/pier.ink\nVAR gold = 0\nVAR way = -> pier.steps\n{pier.steps.slip} {gold}\n-> way\n";
const PIER: &str = "== pier\n= steps\n- (slip) {TURNS_SINCE(-> pier)} {slip}\n~ add(gold)\n-> END\n== function add(ref n)\n~ n++\n";

struct Editor {
    _folder: TempDir,
    pier: PathBuf,
    workspace: Workspace,
}

fn editor() -> Editor {
    let folder = TempDir::new().unwrap();
    let pier = folder.path().join("act").join("pier.ink");
    fs::create_dir(folder.path().join("act")).unwrap();
    fs::write(folder.path().join("main.ink"), MAIN).unwrap();
    fs::write(&pier, PIER).unwrap();
    let mut workspace = Workspace::new(loader());
    workspace.open(&pier, PIER, None);
    Editor { _folder: folder, pier, workspace }
}

fn at(words: &str) -> u32 {
    PIER.find(words).unwrap() as u32
}

#[test]
fn an_included_file_is_checked_as_a_part_of_its_story_before_it_is_saved() {
    let Editor { pier, mut workspace, _folder } = editor();
    assert!(workspace.check().files.values().all(Vec::is_empty));
    workspace.set_text(&pier, PIER.replace("add(gold)", "add(glod)"));
    assert_eq!(
        workspace.check().files[&pier].iter().map(|it| it.code).collect::<Vec<_>>(),
        ["unknown-variable"]
    );
}

#[test]
fn each_kind_of_name_leads_to_its_definition() {
    let Editor { pier, mut workspace, _folder } = editor();
    for (words, expected) in
        [("gold", "main:2"), ("add(", "pier:6"), ("slip}", "pier:3"), ("pier)", "pier:1"), ("n++", "pier:6")]
    {
        let found = workspace.definition(&pier, at(words)).unwrap();
        assert_eq!(format!("{}:{}", found.source.stem(), found.source.line(found.span.start)), expected);
    }
    let outline: Vec<_> = workspace.outline(&pier).unwrap().into_iter().map(|node| node.name).collect();
    assert_eq!(outline, ["pier", "pier.steps", "add"]);
}

#[test]
fn a_rename_changes_every_place_that_has_the_name() {
    for (words, old) in
        [("pier\n", "pier"), ("steps", "steps"), ("slip", "slip"), ("gold", "gold"), ("add", "add")]
    {
        let Editor { pier, mut workspace, _folder } = editor();
        let edits = workspace.rename(&pier, at(words), "other").unwrap().unwrap();
        for edit in &edits {
            let expected = edit.source.text().replace(old, "other").replace("other.ink", "pier.ink");
            assert_eq!(edit.new_text(), expected);
        }
        assert_eq!(edits.len(), if old == "add" { 1 } else { 2 });
    }
}

#[test]
fn a_divert_is_completed_with_places() {
    let Editor { pier, mut workspace, _folder } = editor();
    let completions = workspace.complete(&pier, at("END")).unwrap();
    let labels: Vec<_> = completions.items.iter().map(|item| item.label.as_str()).collect();
    assert!(["END", "pier", "pier.steps"].iter().all(|name| labels.contains(name)), "{labels:?}");
}
