//! Holds the play-tester's reports on random stories against brute force.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use dialog_check::explore::{Explorer, Report};
use dialog_core::{Program, program::OpId};

use super::{
    Outcome, brute, compile,
    generate::{self, Extra},
    replay,
};

#[test]
fn reports_agree_with_brute_force() {
    compare(0..100, 150, Extra::Nothing);
}

#[test]
fn reports_on_joined_lines_agree_with_brute_force() {
    compare(0..100, 150, Extra::Sentences);
}

#[test]
fn reports_on_lists_loops_widgets_and_storylets_agree_with_brute_force() {
    compare(0..100, 150, Extra::Data);
}

#[test]
#[ignore = "takes minutes; run it in a release build after changing the play-tester"]
fn reports_agree_with_brute_force_on_many_more_stories() {
    compare(1000..7_000, 1500, Extra::Nothing);
    compare(1000..4_000, 1500, Extra::Sentences);
}

#[test]
#[ignore = "takes minutes; run it in a release build after changing the play-tester"]
fn so_do_those_on_many_more_stories_with_data() {
    compare(1000..4_000, 1500, Extra::Data);
}

fn compare(seeds: std::ops::Range<u64>, limit: usize, extra: Extra) {
    // Each kind of finding has to turn up, or the comparison shows nothing.
    let mut counts = [0; 6];
    let mut with_joined_lines = 0;
    for seed in seeds.clone() {
        if seed % 500 == 0 {
            println!("story {seed}: {counts:?}");
        }
        let (config, script) = generate::story(seed, extra);
        let program = compile(&config, &script);
        let has_host = script.contains("$hosted");
        let truth = brute::play(&program, None, has_host, limit);
        with_joined_lines += u64::from(truth.joined > 0);
        let played = brute::play_at_random(&program, seed);
        // The second effort cuts most searches short, and the third leaves everything to the proofs.
        for effort @ (states, playthroughs) in [(limit * 2, 5), (5 + seed as usize % 40, 20), (0, 0)] {
            let report =
                Explorer::new(program.clone()).time(Duration::MAX).effort(states, playthroughs).run();
            let checked = check(&program, &report, &truth, &played, has_host);
            assert!(
                checked.is_ok(),
                "story {seed} with {effort:?}: {checked:?}\n{script}\n{report:#?}\n{truth:?}"
            );
            let proves =
                report.unreached.iter().any(|it| it.is_proven && program.place(it.op).node != "Names");
            let is_complete = report.is_complete();
            let traps = !report.traps.is_empty();
            let kinds = [
                is_complete && truth.is_exhaustive,
                !report.errors.is_empty(),
                is_complete && traps,
                !is_complete && traps,
                is_complete && proves,
                !is_complete && proves,
            ];
            for (count, is_one) in counts.iter_mut().zip(kinds) {
                *count += u64::from(is_one);
            }
        }
    }
    println!("exact, errors, traps when complete and not, proofs when complete and not: {counts:?}");
    assert!(counts.iter().all(|&count| count > (seeds.end - seeds.start) / 100), "{counts:?}");
    assert!(
        extra != Extra::Sentences || with_joined_lines > (seeds.end - seeds.start) / 3,
        "{with_joined_lines}"
    );
}

fn check(
    program: &Arc<Program>,
    report: &Report,
    truth: &brute::Truth,
    played: &BTreeSet<OpId>,
    has_host: bool,
) -> Result<(), String> {
    let require = |holds: bool, what: &str| if holds { Ok(()) } else { Err(what.to_owned()) };
    for unreached in report.unreached.iter().filter(|it| it.is_proven) {
        require(
            !truth.shown.contains(&unreached.op) && !played.contains(&unreached.op),
            &format!("{} is reached", program.place(unreached.op)),
        )?;
    }
    for ending in &report.endings {
        require(
            matches!(replay(program, &ending.route), Outcome::Ended(place) if place == ending.place),
            "an ending replays",
        )?;
    }
    for error in &report.errors {
        require(
            matches!(replay(program, &error.route), Outcome::Failed(it) if it == error.error),
            "an error replays",
        )?;
    }
    for trap in &report.traps {
        let Outcome::Stopped(runner, place) = replay(program, &trap.route) else {
            return Err("a trap replays".into());
        };
        require(place == trap.place, "a trap's replay stops at its place")?;
        require(
            brute::play(program, Some(*runner), has_host, 200).endings.is_empty(),
            "a trap has no way out",
        )?;
    }
    if !report.is_complete() {
        return Ok(());
    }
    let endings: BTreeSet<_> = report.endings.iter().map(|it| it.place.to_string()).collect();
    let errors: BTreeSet<_> = report.errors.iter().map(|it| it.error.place.to_string()).collect();
    require(report.unreached.iter().all(|it| it.is_proven), "a complete report leaves nothing undecided")?;
    require(endings.is_superset(&truth.endings), "every ending is found")?;
    require(errors.is_superset(&truth.errors), "every error is found")?;
    require(!truth.has_trap || !report.traps.is_empty(), "a trap is found")?;
    let reached = report.lines.reached + report.options.reached;
    let is_equal = (endings, errors, reached, !report.traps.is_empty())
        == (truth.endings.clone(), truth.errors.clone(), truth.shown.len(), truth.has_trap);
    require(is_equal || !truth.is_exhaustive, "nothing else is found")
}
