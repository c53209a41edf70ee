//! Lints, the graph and the play-tester, on ink.

use std::{collections::HashSet, sync::Arc};

use dialog_check::{Graph, explore::Explorer};
use dialog_core::{Event, Runner};
use fastrand::Rng;

use crate::{
    play::{compile, project},
    writer::{self, Style},
};

const PIER: &str = "
VAR gold = 0
LIST Keys = brass, iron
-> pier
== pier
- (top)
* [Dig]
  ~ gold++
  -> top
* {gold > 5} [Buy] -> shop
+ [Leave] -> road
- (never) -> top
== shop
Bought {brass}. -> END
== road
Gone. -> DONE
";

fn warnings(script: &str) -> Vec<String> {
    let checked = dialog_check::check(&project(&[("a.ink", script)]));
    checked.diagnostics.iter().map(|it| it.message.to_string()).collect()
}

#[test]
fn warnings_speak_of_ink_and_a_sound_story_has_none() {
    assert_eq!(warnings(PIER), [""; 0]);
    assert_eq!(warnings("VAR gold = 0\nHi."), ["`gold` is set, but never read"]);
    assert_eq!(warnings("Hi.\n-> END\nLost."), ["this is never reached"]);
    assert_eq!(
        warnings("Hi.\n== lost\n-> END\n== function f\n~ return 1"),
        ["nothing leads to `lost`", "nothing calls `f`"]
    );
    assert_eq!(warnings("Hi.\n== lost\n# entry\n-> END"), [""; 0]);
}

#[test]
fn the_graph_has_what_the_writer_wrote() {
    let drawing = Graph::new(&project(&[("a.ink", PIER)]).story.value).mermaid();
    assert!(drawing.contains("pier") && drawing.contains("if gold #62; 5"), "{drawing}");
    assert!(!drawing.contains("variables"), "{drawing}");
}

#[test]
fn the_play_tester_proves_what_cannot_be_reached() {
    let program = Arc::new(compile(PIER));
    let report = Explorer::new(program.clone()).run();
    assert_eq!(report.endings.iter().map(|ending| &ending.node).collect::<Vec<_>>(), ["road"]);
    let proven = report.unreached.iter().filter(|it| it.is_proven);
    assert_eq!(proven.map(|it| program.place(it.op).line).collect::<Vec<_>>(), [10, 14]);
}

#[test]
fn ranges_follow_threads_tunnels_and_fallbacks() {
    // In each, only what runs between an offer and its pick, or after a return, lets the first line show.
    for (script, nevers) in [
        ("<- side\n~ n = 5\n* [Main] -> END\n= side\n* [Side]\n{n == 5: Yes.}\n{m > 0: Never.}\n-> END", 1),
        ("<- side\n{n == 2: Yes.}\n{m > 0: Never.}\n* [Main] -> END\n= side\n~ n = 2\n-> DONE", 1),
        ("-> side ->\n-> side ->\n{n == 2: Yes.}\n{n > 2: Never.}\n-> END\n= side\n~ n++\n->->", 1),
        ("-> side ->\nNever.\n-> END\n= side\n~ n++\n->-> out\n= out\n{n == 1: Yes.}\n-> END", 1),
        (
            "- (top)\n* [A]\n~ n++\n-> top\n* [B]\n~ n++\n-> top\n* ->\n{n == 2: Yes.}\n{n > 2: Never.}\n-> END",
            1,
        ),
        ("~ raise(n)\n~ raise(n)\n{n == 2: Yes.}\n{m > 0: Never.}\n{n > 2: Never.}\n-> END", 2),
    ] {
        let script =
            format!("VAR n = 0\nVAR m = 0\n-> main\n== function raise(ref x)\n~ x++\n== main\n{script}");
        let program = Arc::new(compile(&script));
        let proven = |report: dialog_check::explore::Report| -> Vec<_> {
            report.unreached.iter().filter(|it| it.is_proven).map(|it| program.place(it.op).line).collect()
        };
        let searched = proven(Explorer::new(program.clone()).run());
        assert_eq!(searched.len(), nevers, "{script}");
        assert_eq!(proven(Explorer::new(program.clone()).effort(0, 0).run()), searched, "{script}");
    }
}

#[test]
#[ignore = "takes minutes; run it in a release build after changing the play-tester"]
fn no_line_that_random_play_shows_is_proven_unreachable() {
    let mut proofs = 0;
    for seed in 0..100 {
        let script = writer::story(seed, Style::Tangled);
        let program = Arc::new(compile(&script));
        // With nothing played, no false proof can hide behind a line that was reached.
        let report =
            Explorer::new(program.clone()).effort(0, 0).time(std::time::Duration::from_secs(3)).run();
        let unreachable: HashSet<_> =
            report.unreached.iter().filter(|it| it.is_proven).map(|it| it.op).collect();
        proofs += unreachable.len();
        let mut random = Rng::with_seed(seed);
        for _ in 0..20 {
            let mut runner = Runner::new(program.clone()).unwrap();
            for _ in 0..200 {
                match runner.next() {
                    Ok(Event::Line(line)) => {
                        assert!(line.ops().all(|op| !unreachable.contains(&op)), "{seed}: {line}\n{script}");
                    }
                    Ok(Event::Menu(menu)) => {
                        let mut ops = menu.options().filter_map(|it| it.label.op());
                        assert!(ops.all(|op| !unreachable.contains(&op)), "{seed}:\n{script}");
                        drop(ops);
                        let pick = random.usize(..menu.options().len());
                        runner.choose(pick).unwrap();
                    }
                    Ok(Event::Command(_)) => {}
                    Ok(Event::Input(_) | Event::End) | Err(_) => break,
                }
            }
        }
    }
    assert!(proofs > 0, "nothing was proven, so nothing was tested");
}
