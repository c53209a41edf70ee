//! What the play-tester says of stories that each turn on one thing.

use std::time::Duration;

use dialog_check::explore::{Explorer, Gap, Report};
use dialog_core::Program;

use super::compile;

/// A report's findings, one a line.
fn findings(program: &Program, report: &Report) -> Vec<String> {
    let endings = report.endings.iter().map(|it| (format!("ending {}", it.node), &it.route));
    let errors = report.errors.iter().map(|it| (it.error.fault.to_string(), &it.route));
    let traps = report.traps.iter().map(|it| (format!("trap {}", it.place.node), &it.route));
    let routes = endings.chain(errors).chain(traps);
    let unreached = report.unreached.iter().map(|it| {
        let text = program.key(program.text_of(it.op).unwrap());
        format!("{} {text}", if it.is_proven { "proven" } else { "undecided" })
    });
    let routes =
        routes.map(|(what, route)| format!("{what} {}", route.arguments().join(" ")).trim().to_owned());
    routes.chain(unreached).chain((!report.is_complete()).then(|| "incomplete".into())).collect()
}

#[track_caller]
fn expect(config: &str, script: &str, expected: &[&str]) -> Report {
    let program = compile(config, &format!(":: Start\n{script}"));
    let report = Explorer::new(program.clone()).run();
    assert_eq!(findings(&program, &report), expected, "{:?}", report.gaps);
    report
}

#[test]
fn the_demo_is_clean_and_fully_covered() {
    let game = dialog_demo::game().unwrap();
    let report = Explorer::new(game.program().clone()).run();
    assert!(report.is_complete() && !report.has_faults(), "{:#?}", findings(game.program(), &report));
    assert_eq!(report.endings.len(), 3);
    assert!(
        [report.lines, report.options, report.nodes].iter().all(|it| it.reached == it.total && it.total > 0)
    );
}

#[test]
fn a_counter_that_only_grows_is_capped() {
    let script = "-> Smile\n  <<set $trust += 1>>\n  <<again>>\n-> Go\n<<if $trust gte 3>><<goto \"Pier\">><</if>>\n\
                  <<if $trust lt 0>>\nNever.\n<</if>>\n:: Pier\nGulls, $trust of them.";
    let report =
        expect("", script, &["ending Start --choose 2", "ending Pier --choose 1,1,1,2", "proven Never."]);
    assert!(report.states < 10);
}

#[test]
fn a_counter_that_goes_both_ways_is_not_capped() {
    let script = "-> Earn\n  <<set $gold += 1>>\n  <<again>>\n-> Go\n<<set $gold -= 5>>\n<<if $gold gte 1>><<goto \"Rich\">><</if>>\n:: Rich\nRich.";
    expect("", script, &["ending Start --choose 2", "ending Rich --choose 1,1,1,1,1,1,2"]);
}

#[test]
fn an_endless_counter_leaves_only_what_depends_on_it_undecided() {
    let script = "-> Earn\n  <<set $gold += 2>>\n  <<again>>\n-> Spend <<needs $gold gte 2>>\n  <<set $gold -= 2>>\n  <<again>>\n-> Go\n\
                  <<set $seen to false>>\n<<if $gold is 3>>\nOdd.\n<</if>>\n<<if $seen>>\nNever.\n<</if>>";
    let report =
        expect("", script, &["ending Start --choose 3", "undecided Odd.", "proven Never.", "incomplete"]);
    assert_eq!(report.gaps, [Gap::Endless("$gold".into())]);
}

#[test]
fn a_trap_is_found_in_spite_of_an_endless_counter() {
    let script = "<<set $key to false>>\n[[Cell]] [[Free]]\n:: Cell\n<<set $day += 1>>\n<<if $day % 2 is 0>>\nRain.\n<</if>>\n\
                  <<if $key>><<end>><</if>>\n[[Wait->Cell]]\n:: Free\nOut.";
    expect("", script, &["ending Free --choose 2", "trap Cell --choose 1", "incomplete"]);
}

#[test]
fn what_is_set_after_a_link_counts_when_it_is_picked() {
    let script = "-> A\n  <<set $a to 1>>\n-> B\n  <<set $a to 2>>\nThen.\n-> On\n<<include \"Exits\">>\n<<set $b to $a>>\n\
                  :: Exits\n[[Next]]\n:: Next\n<<if $b is 2>><<goto \"Two\">><</if>>\n:: Two\nTwo.";
    expect("", script, &["ending Next --choose 1,1,1", "ending Two --choose 2,1,1"]);
}

#[test]
fn values_that_are_only_shown_split_no_states() {
    let menu = "-> A\n  <<set $n += random(1, 1000000), $log to $log + \"a\">>\n-> B\nNow $n, and $log.\n";
    let route = format!("ending Start --choose {} --rolls {0}", ["1"; 30].join(","));
    let report = expect("", &format!("<<set $log to \"\">>\n{}", menu.repeat(30)), &[&route]);
    assert_eq!(report.states, 31);
}

#[test]
fn a_line_that_always_comes_out_empty_is_unreached() {
    let script = "-> A\n  <<set $a to true, $b to false>>\n-> B\nThen.\n-> On\n<<if $a>>Yes.<</if>>\n<<if $b>>No.<</if>>";
    let program = compile("", &format!(":: Start\n{script}"));
    let report = Explorer::new(program.clone()).run();
    assert_eq!(
        Vec::from_iter(report.unreached.iter().map(|it| (program.place(it.op).line, it.is_proven))),
        [(8, true)]
    );
}

#[test]
fn a_huge_draw_that_is_only_compared_is_covered_exactly() {
    let script = "<<if random(1, 1000000000) is 777>><<goto \"Win\">><</if>>\n<<if random(1, 1000000) lt 1>>\nNever.\n<</if>>\n:: Win\nWon.";
    expect("", script, &["ending Start --rolls 776,1", "ending Win --rolls 777", "proven Never."]);
}

#[test]
fn any_other_huge_draw_is_steered() {
    let script = "<<set $n to random(1, 1000000000)>>\n<<if $n * 3 is 3000003>>\nRare.\n<</if>>";
    expect("", script, &["ending Start --rolls 1", "incomplete"]);
}

#[test]
fn rolling_until_a_six_is_no_trap() {
    expect("", "<<if random(1, 6) lt 6>><<goto \"Start\">><</if>>\nSix.", &["ending Start --rolls 6"]);
}

#[test]
fn persistent_variables_carry_into_later_playthroughs() {
    let script = "<<if $runs gte 2>><<goto \"True End\">><</if>>\nAgain.\n<<set $runs += 1>>\n:: True End\nAt last.\n:: StoryInit\n<<set $runs to 0>>";
    expect("persistent = ['runs']", script, &["ending Start", "ending True End --set runs=2"]);
}

#[test]
fn a_player_who_quits_keeps_persistent_variables_too() {
    let script = "<<if $busy>><<goto \"Scold\">><</if>>\n<<set $busy to true>>\nDo not go.\n<<set $busy to false>>\n:: Scold\nYou left.";
    expect("persistent = ['busy']", script, &["ending Start", "ending Scold --set busy=true"]);
}

#[test]
fn a_loop_of_lines_is_a_trap_whose_replay_stops() {
    expect("", "Round.\n<<goto \"Start\">>", &["trap Start --stop-after 10"]);
}

#[test]
fn a_silent_loop_is_an_error() {
    let error = "the story loops for a million steps without showing anything, in `Start`";
    expect("", "<<goto \"Start\">>", &[error]);
}

#[test]
fn doubling_for_ever_is_an_error_even_if_it_is_only_shown() {
    let script = "<<set $n to $n * 1000000000 + 1>>\nNow $n.\n<<goto \"Start\">>";
    expect("", script, &["this number has grown too large", "incomplete"]);
}

#[test]
fn typing_finds_routes_but_proves_nothing() {
    let script = "<<input $word \"Password?\">>\n<<set $ok to $word is \"swordfish\", $trust to 1>>\n<<if $ok and $trust gte 2>>\nNever.\n<</if>>\n\
                  <<if $word + \"!\" is \"please!\">>\nPolite.\n<</if>>\n<<if not $ok>><<goto \"Start\">><</if>>";
    expect(
        "",
        script,
        &["ending Start --input swordfish", "proven Never.", "undecided Polite.", "incomplete"],
    );
}

#[test]
fn the_host_may_change_its_variables_at_any_time() {
    let config = "[variables]\nhour = 0\n[functions]\nlevel = 'number'";
    let script = "<<set $hour to 1>>\n<<if level() gte 10>><<goto \"Strong\">><</if>>\nWaiting.\n<<if $hour is 9>>\nLate.\n<<end>>\n<</if>>\n[[Start]]\n:: Strong\nYes.";
    expect(config, script, &["ending Strong --returns level=10", "undecided Late.", "incomplete"]);
}

#[test]
fn a_search_that_runs_out_still_covers_the_end_and_proves_what_it_can() {
    let menus: String = (0..40).map(|n| format!("-> Yes\n  <<set $f{n} to true>>\n-> No\nThen.\n")).collect();
    let reads: String = (0..40).map(|n| format!("<<if $f{n}>><<set $count += 1>><</if>>\n")).collect();
    let script = format!(
        ":: Start\n<<set $never to false>>\n{menus}{reads}<<if $count gte 0>>\nLast.\n<</if>>\n<<if $never>>\nNever.\n<</if>>"
    );
    let program = compile("", &script);
    let report = Explorer::new(program.clone()).effort(2_000, 100).run();
    assert_eq!(report.gaps, [Gap::TooMany]);
    assert_eq!(findings(&program, &report)[1..], ["proven Never.", "incomplete"]);

    let report = Explorer::new(program).time(Duration::ZERO).run();
    assert_eq!(report.gaps, [Gap::Time]);
}

#[test]
fn it_can_begin_at_another_node() {
    let program = compile("", ":: Start\nOne.\n:: Shop\nTwo.");
    let report = Explorer::new(program.clone()).start(program.node("Shop").unwrap()).run();
    assert_eq!(findings(&program, &report), ["ending Shop --start Shop", "proven One."]);
}

#[test]
fn an_empty_story_has_no_ending() {
    let report = Explorer::new(dialog_core::Story::default().compile(&Default::default()).unwrap()).run();
    assert!(report.is_complete() && report.has_faults() && report.states == 0);
}

#[test]
fn decimals_are_followed_as_the_runner_adds_them() {
    // In floats the limit is a hair under 1, so that 1 would seem to stand for all that is above it.
    let script = "<<set $n to 0>>\n<<goto Loop>>\n:: Loop\n<<if $n gt 0.7 + 0.2 + 0.1>><<goto Over>><</if>>\n\
        -> More\n  <<set $n += 1>><<goto Loop>>\n:: Over\nOver.";
    expect("", script, &["ending Over --choose 1,1"]);
    let purse =
        "<<set $purse to 0.3 - 0.1 - 0.1>>\n<<if $purse gte 0.1>>\nBought.\n<<else>>\nShort.\n<</if>>";
    expect("", purse, &["ending Start", "proven Short."]);
}

#[test]
fn an_include_of_twine_sees_the_visits_and_locals_of_its_includer() {
    let script = "<<set _n to 0>><<include \"Sign\">>\n[[Start]] [[Out]]\n\
        :: Out\n-> Low\n-> High\n    <<set _n to 2>>\nPause.\n<<include \"Sign\">>\n\
        :: Sign\n<<if visited() is 3>>Third.<</if>>\n<<if _n is 2>>Two.<</if>>\n<<if visited(\"Sign\")>>Never.<</if>>\n\
        :: StoryData\n{\"format\": \"SugarCube\"}";
    expect("", script, &["ending Out --choose 2,1", "proven Never."]);
}

#[test]
fn every_fragment_of_a_joined_line_is_reached() {
    let script = "<<if random(0, 1)>>\nA <<include \"Cat\">> here.\n<<else>>\nOne <<include \"Cat\">> there.\n<</if>>\n\
        :: Cat\n<<if random(0, 1)>>\nblack\n<<else>>\nwhite\n<</if>>";
    let report = expect("", script, &["ending Start --rolls 0,0"]);
    assert_eq!(report.lines.reached, 6);
}

#[test]
fn a_fragment_before_an_error_is_not_called_unreachable() {
    let script = "<<set $n to 0>>\nYou get <<include \"Share\">>\n:: Share\n<<set $n to 6 / $n>>";
    let program = compile("", &format!(":: Start\n{script}"));
    let report = Explorer::new(program).run();
    assert!(report.errors.len() == 1 && report.unreached.is_empty(), "{report:?}");
}

#[test]
fn the_dice_in_one_long_sentence_do_not_multiply_states() {
    let script = format!(
        ":: Start\nYou see{}.\n:: Cat\n<<vary random>>\na cat\na dog\n<</vary>>",
        " <<include \"Cat\">>".repeat(30)
    );
    let report = Explorer::new(compile("", &script)).run();
    assert!(report.is_complete() && !report.has_faults() && report.states < 100, "{report:?}");
}

#[test]
fn a_player_can_quit_wherever_the_dice_may_end_a_line() {
    // Whichever way the runner's own dice fall, one of these lines is joined for it and ends early for a player.
    for roll in [0, 1] {
        let script = format!(
            ":: Start\n<<if $busy>>\nYou left.\n<</if>>\n<<set $busy to true>>\nWait <<include \"More\">>\n\
             :: More\n<<set $busy to false>>\n<<if random(0, 1) is {roll}>>\nfor me\n<</if>>"
        );
        let report = Explorer::new(compile("persistent = ['busy']", &script)).run();
        assert!(report.is_complete() && report.unreached.is_empty(), "{report:?}");
    }
}

#[test]
fn each_end_is_an_ending_of_its_own() {
    let script = "-> Stay\n  <<end>>\n-> Go\n  <<end>>\n-> Wait\nLater.";
    let report = expect(
        "",
        script,
        &["ending Start --choose 1", "ending Start --choose 2", "ending Start --choose 3"],
    );
    assert_eq!(Vec::from_iter(report.endings.iter().map(|it| it.place.line)), [3, 5, 7]);
}
