//! Games with far too many states to search, whose truth is known from how they are built.

use std::{sync::Arc, time::Duration};

use dialog_check::explore::{Explorer, Report};
use dialog_core::{Program, run::Fault};

use super::{Outcome, compile, kinds, replay};

/// The search is soon given up, and the playthroughs stop when nothing is undecided.
fn explore(script: &str, states: usize) -> (Arc<Program>, Report) {
    let program = compile("", script);
    let report = Explorer::new(program.clone()).time(Duration::MAX).effort(states, 100_000).run();
    assert!(!report.is_complete());
    for ending in &report.endings {
        assert!(matches!(replay(&program, &ending.route), Outcome::Ended(place) if place == ending.place));
    }
    (program, report)
}

fn decide_all(seed: u64) {
    for (name, script) in kinds::games(seed) {
        let (program, report) = explore(&script, 3_000);
        let unreached =
            report.unreached.iter().map(|it| (program.key(program.text_of(it.op).unwrap()), it.is_proven));
        let nevers = script.lines().filter(|line| line.starts_with("Never")).map(|line| (line, true));
        assert_eq!(Vec::from_iter(unreached), Vec::from_iter(nevers), "{name} of seed {seed}\n{script}");
        assert_eq!(report.endings.len(), 1);
    }
}

#[test]
fn every_line_of_each_kind_of_game_is_reached_or_proven_out_of_reach() {
    decide_all(0);
}

#[test]
#[ignore = "takes minutes; run it in a release build after changing the play-tester"]
fn so_is_every_line_with_many_other_numbers() {
    for seed in 1..30 {
        decide_all(seed);
    }
}

/// Twenty days of three options, and then the `ending`.
fn month(ending: &str) -> String {
    let options =
        "-> Run\n  <<set $speed += 1>>\n-> Read\n  <<set $wit += 1>>\n-> Rest\n  <<set $calm += 1>>\n";
    format!(":: Start\n{options}<<set $day += 1>>\n<<if $day lt 20>><<goto \"Start\">><</if>>\n{ending}")
}

#[test]
fn the_first_playthroughs_find_what_one_habit_leads_to() {
    let program = compile(
        "",
        &month("<<if $calm is 20>><<end>><</if>>\nShares of <<print 9 / ($speed - 20)>>.\n$wit."),
    );
    let report = Explorer::new(program).time(Duration::MAX).effort(0, 8).run();
    assert_eq!(report.errors[0].route.choices, [0; 20]);
    assert_eq!(report.endings.len(), 2);
}

#[test]
fn a_divisor_is_steered_to_0() {
    let (program, report) =
        explore(&month("Shares of <<print 9 / (abs($speed - 3) + abs($wit - 16))>>."), 100);
    assert_eq!(report.errors[0].error.fault, Fault::DivisionByZero);
    assert!(matches!(replay(&program, &report.errors[0].route), Outcome::Failed(_)));
}

#[test]
fn flags_that_hard_conditions_set_are_both_set() {
    let ending = "<<if $speed gte 9>><<set $is_fast to true>><</if>>\n<<if $wit gte 11>><<set $is_wise to true>><</if>>\n\
                  -> Go on\n<<if $is_fast and $is_wise>>\nBoth.\n<</if>>\n<<if $calm gt 5>>Calm.<</if>>";
    assert!(explore(&month(ending), 100).1.unreached.is_empty());
}

#[test]
fn a_trap_beyond_the_search_is_found() {
    let script =
        month("<<if $speed + $wit gt $calm>><<end>><</if>>\n[[Cell]]\n:: Cell\nDark.\n[[Wait->Cell]]");
    let (program, report) = explore(&script, 100);
    assert_eq!(report.traps[0].place.node, "Cell");
    assert!(
        matches!(replay(&program, &report.traps[0].route), Outcome::Stopped(_, place) if place.node == "Cell")
    );
}

#[test]
fn a_route_has_no_answer_that_it_can_do_without() {
    let levers: String =
        (0..20).map(|at| format!("-> Pull {at}\n  <<set $f{at} to not $f{at}>>\n  <<again>>\n")).collect();
    let reads: String = (0..20).map(|at| format!("<<if $f{at}>>Up.<</if>>\n")).collect();
    let door = "<<if $f3 and $f11 and $f17 and not $f0>><<end>><</if>>\n";
    let (_, report) = explore(&format!(":: Start\n{levers}-> Go\n{door}{reads}"), 100);
    let mut picks = report.endings[0].route.choices.clone();
    picks.sort_unstable();
    assert_eq!(picks, [3, 11, 17, 20]);
}

#[test]
fn a_later_playthrough_begins_with_what_a_long_one_left() {
    let script =
        month("<<if $has_won and $wit gt $speed + $calm>>\nWelcome back.\n<</if>>\n<<set $has_won to true>>");
    let program = compile("persistent = ['has_won']", &script);
    assert!(Explorer::new(program).time(Duration::MAX).effort(500, 5_000).run().unreached.is_empty());
}

#[test]
fn progress_ends_at_what_is_reported() {
    let program =
        compile("", &month("<<if $wit gt 20>>\nNever.\n<</if>>\n<<if $speed gt $calm>><<end>><</if>>"));
    let mut last = None;
    let report = Explorer::new(program)
        .time(Duration::MAX)
        .effort(500, 5_000)
        .run_with(|progress| last = Some(progress));
    let last = last.unwrap();
    assert_eq!((last.endings, last.reached, last.undecided), (2, 3, 0));
    assert_eq!(last.playthroughs, report.playthroughs);
}
