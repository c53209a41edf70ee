//! The play-tester and an editor, on Yarn.

use std::fs;

use dialog_check::explore::{Explorer, Gap, Report};
use dialog_ide::Workspace;

use crate::play::{compile, loader, script};

fn explore(body: &str) -> (Report, Vec<String>) {
    let program = compile(&[("a.yarn", &script(body))]);
    let report = Explorer::new(program.clone()).run();
    let unreached = report.unreached.iter().map(|it| {
        let text = program.key(program.text_of(it.op).unwrap());
        if it.is_proven { text.to_owned() } else { format!("{text}?") }
    });
    let unreached = unreached.collect();
    (report, unreached)
}

#[test]
fn exploring_starts_at_each_node_that_nothing_leads_to_and_at_each_loop() {
    let (report, unreached) = explore(
        "=> A\n=> B\nNever. <<if false>>\n===\ntitle: Bark\n---\nWoof.\n===\n\
         title: Shop\n---\n-> Buy\n    <<jump Till>>\n-> Leave\n===\ntitle: Till\n---\nThanks.\n<<jump Shop>>",
    );
    assert!(report.is_complete());
    assert_eq!(unreached, ["Never."]);
    let replays: Vec<_> = report.endings.iter().map(|ending| ending.route.start.as_deref()).collect();
    assert_eq!(replays, [None, Some("Bark"), Some("Shop")]);
}

#[test]
fn a_gap_has_no_name_that_the_script_lacks() {
    let (report, unreached) = explore("=> A\n=> B\n-> Again\n    <<jump Start>>\n-> Leave");
    assert!(unreached.is_empty());
    assert_eq!(report.gaps, [Gap::EndlessUnnamed]);
}

#[test]
fn what_an_earlier_conversation_can_open_is_never_called_unreachable() {
    for other in [
        "Later. <<if $met>>\n<<set $met = true>>",
        "<<once>>\n<<else>>\nLater.\n<<endonce>>",
        "Later. <<if visited(\"Start\")>>",
        "=> First. <<once>>\n=> Later.",
    ] {
        let (report, unreached) = explore(&format!("Never. <<if false>>\n===\ntitle: Ann\n---\n{other}"));
        assert_eq!(unreached, ["Never.", "Later.?"], "{other}");
        assert!(matches!(report.gaps[..], [Gap::Order(_)]));
    }
}

#[test]
fn an_editor_completes_follows_and_renames() {
    const START: &str =
        "title: Start\n---\n<<declare $rich = $gold > 1>>\n{$rich} {visited(\"Pier\")}\n<<jump Pier>>\n===\n";
    const PIER: &str =
        "title: Pier\nwhen: $gold > 0\n---\n<<set $gold += 1>>\n===\ntitle: Pier\nwhen: once\n---\n===\n";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("start.yarn");
    fs::write(&path, START).unwrap();
    fs::write(folder.path().join("pier.yarn"), PIER).unwrap();
    fs::write(folder.path().join("a.yarnproject"), "{}").unwrap();
    let mut workspace = Workspace::new(loader());
    workspace.open(&path, START, None);
    let at = |words: &str| START.find(words).unwrap() as u32;

    let findings = workspace.check().files.into_values().flatten().map(|it| it.message.to_string());
    assert_eq!(findings.collect::<Vec<_>>(), [""; 0]);
    assert_eq!(workspace.definition(&path, at("Pier>>")).unwrap().source.stem(), "pier");
    for (place, expected) in [("Pier>>", &["Pier", "Start"][..]), ("gold >", &["gold", "rich"])] {
        let completions = workspace.complete(&path, at(place)).unwrap();
        let mut labels: Vec<_> = completions.items.iter().map(|item| item.label.as_str()).collect();
        labels.sort_unstable();
        assert_eq!(labels, expected);
    }
    for old in ["Pier", "gold", "rich"] {
        let edits = workspace.rename(&path, at(old), "other").unwrap().unwrap();
        let scripts: Vec<_> = edits.iter().filter(|edit| edit.source.name().ends_with(".yarn")).collect();
        assert_eq!(scripts.len(), if old == "rich" { 1 } else { 2 });
        for edit in scripts {
            assert_eq!(edit.new_text(), edit.source.text().replace(old, "other"));
        }
    }
}
