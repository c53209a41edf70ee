//! The rules of the language. The generated scripts cover version 2, so most of these are of version 3.

use std::collections::BTreeSet;

use dialog_core::{Event, Runner, Value};

use crate::play::{compile, play, runs, script, start, transcript};

fn shown(expression: &str) -> String {
    play(&format!("{{{expression}}}"), &[]).concat()
}

#[test]
fn expressions_come_out_as_in_yarn() {
    for (expression, expected) in [
        ("1 + 2 * 3 - -1", "8"),
        ("true or true and false", "False"),
        ("!false == true xor 2 gte 1", "False"),
        ("1 / 3", "0.33333334"),
        ("0.1 + 0.2 is 0.3", "True"),
        (r#""a\"" + "\\""#, r#"a"\"#),
        ("round(2.5) + round(3.5) + round(-0.6)", "5"),
        ("round_places(2.345, 1)", "2.3"),
        ("inc(1) + inc(1.2) * 10 + dec(5) * 100 + dec(5.5) * 1000", "5422"),
        ("int(-1.75) + decimal(-1.75)", "-1.75"),
        ("floor(-1.5) + ceil(1.2) + min(1, 2) + max(1, 2)", "3"),
        (r#"string(1.5) + string(true)"#, "1.5True"),
        (r#"number("12") + number(true)"#, "13"),
        (r#"bool("True") and bool(2) and not bool("false")"#, "True"),
        (
            r#"format("{0:F2}!", 1.5) + format(" {0:00} ", 7) + format("{0:P0}", 0.25) + format(" {0}", true)"#,
            "1.50! 07 25% True",
        ),
    ] {
        assert_eq!(shown(expression), expected, "{expression}");
    }
}

#[test]
fn chance_keeps_to_its_ranges() {
    let mut runner =
        start("{dice(3)} {random_range(-1, 0)} {random() < 1} {floor(random_range_float(0.5, 1.5))}");
    let seen: BTreeSet<_> = runs(&mut runner, 300).into_iter().collect();
    assert_eq!(seen.len(), 12);
    assert_eq!([seen.first().unwrap(), seen.last().unwrap()], ["1 -1 True 0", "3 0 True 1"]);
}

#[test]
fn a_jump_ends_the_detours_around_it_and_a_visit_counts_when_it_is_over() {
    let counts = "{visited_count(\"Start\")} {visited_count(\"Aside\")} {visited_count(\"Ot\" + \"her\")}";
    let body = format!(
        "<<detour Other>>\n<<detour Aside>>\nLost.\n===\ntitle: Aside\n---\n{counts}\n<<jump {{\"End\"}}>>\n===\n\
         title: Other\n---\n<<return>>\nLost.\n===\ntitle: End\n---\n{counts}"
    );
    assert_eq!(play(&body, &[]), ["0 0 1", "1 1 1"]);

    let recursion =
        "<<set $depth += 1>>\n<<if $depth < 3>>\n<<detour Start>>\n<<endif>>\n{visited_count(\"Start\")}";
    assert_eq!(play(recursion, &[]), ["0", "1", "2"]);
    let untracked = "<<detour A>>\n{visited(\"A\")}\n<<stop>>\nLost.\n===\ntitle: A\ntracking: never\n---";
    assert_eq!(play(untracked, &[]), ["False"]);
}

#[test]
fn a_missing_node_is_an_error_only_when_play_comes_to_it() {
    let played = play("Hi.\n<<jump Nowhere>>", &[]);
    assert!(played[0] == "Hi." && played[1].contains("Nowhere"), "{played:?}");
}

#[test]
fn once_holds_for_blocks_lines_and_options() {
    let body = "<<once if visited(\"Start\")>>\nA\n<<once if false>>\n<<else>>\nB\n<<endonce>>\n<<else>>\nC\n<<endonce>>\nD <<once>>";
    assert_eq!(runs(&mut start(body), 3), ["C D", "A B", "C"]);

    let menu = "-> Ale <<once>>\n-> Stew <<once if visited(\"Start\")>>\nOut.\n<<if visited_count(\"Start\") < 2>>\n<<jump Start>>\n<<endif>>";
    assert_eq!(play(menu, &[1, 2]), ["? Ale / (Stew)", "Out.", "? (Ale) / Stew", "Out.", "Out."]);
}

#[test]
fn each_strategy_picks_from_line_groups_and_node_groups_alike() {
    let lines =
        "=> plain\n=> once <<once>>\n=> never <<if false and false and false>>\n=> best <<if not false>>";
    let member = |when: &str, line: &str| format!("===\ntitle: Group\nwhen: {when}\n---\n{line}\n");
    let nodes = [
        ("always", "plain"),
        ("once", "once"),
        ("false and false and false", "never"),
        ("not false", "best"),
    ];
    let nodes = format!("<<jump Group>>\n{}", nodes.map(|(when, line)| member(when, line)).concat());
    for body in [lines, &nodes] {
        for (saliency, expected) in [
            ("first", "plain plain plain plain plain"),
            ("best", "best best best best best"),
            ("best-least-recent", "best once plain best plain"),
            ("random-best-least-recent", "best once plain best plain"),
        ] {
            let settings = format!("saliency = \"{saliency}\"");
            let mut runner =
                Runner::new(compile(&[("a.yarn", &script(body)), ("dialog.toml", &settings)])).unwrap();
            assert_eq!(runs(&mut runner, 5).join(" "), expected, "{saliency}");
        }
    }
}

#[test]
fn by_default_equals_come_in_any_order_and_none_twice_before_the_others() {
    let mut runner = Runner::new(compile(&[("a.yarn", &script("=> a\n=> b\n=> c"))])).unwrap();
    let rounds: BTreeSet<_> = runs(&mut runner, 120).chunks(3).map(<[String]>::concat).collect();
    assert_eq!(Vec::from_iter(rounds), ["abc", "acb", "bac", "bca", "cab", "cba"]);
}

#[test]
fn a_group_says_whether_it_has_content_and_counts_its_members() {
    let ask =
        "{has_any_content(\"G\")} {has_any_content(\"Start\")} {visited_count(\"G\")} {visited(\"G.only\")}";
    let body = format!(
        "{ask}\n-> Talk <<if has_any_content(\"G\")>>\n    <<detour G>>\n{ask}\n===\ntitle: G\nsubtitle: only\nwhen: once\n---\nHi."
    );
    assert_eq!(play(&body, &[1]), ["True True 0 False", "? Talk", "Hi.", "False True 1 True"]);
}

#[test]
fn a_visit_to_a_group_counts_once_its_member_is_over() {
    let body = "<<detour G>>\n<<detour G>>\n===\ntitle: G\nwhen: always\n---\n<<detour Gate>>\n{visited_count(\"G\")}\n\
                ===\ntitle: Gate\n---\n{visited_count(\"G\")}";
    assert_eq!(play(body, &[]), ["0", "0", "1", "1"]);
}

#[test]
fn content_is_asked_for_by_a_computed_name() {
    let ask =
        "{has_any_content($group)} {has_any_content($group + \"x\")} {has_any_content(\"Sta\" + \"rt\")}";
    let body =
        format!("<<declare $group = \"G\">>\n{ask}\n<<detour G>>\n{ask}\n===\ntitle: G\nwhen: once\n---");
    assert_eq!(play(&body, &[]), ["True False True", "False False True"]);
}

#[test]
fn a_smart_variable_follows_what_it_is_made_of_and_the_game_can_ask_for_it() {
    let mut runner = start(
        "<<declare $rich = $double > 10>>\n<<declare $double = $gold * 2>>\n{$rich}\n<<set $gold = 6>>\n{$rich}",
    );
    assert_eq!(transcript(&mut runner, &[]), ["False", "True"]);
    assert_eq!(runner.evaluate("$double", &[]).unwrap().value, Some(12.into()));
}

#[test]
fn the_game_gets_and_gives_the_raw_values_of_enums() {
    let enums = "<<enum Food>>\n<<case Apple>>\n<<case Pear>>\n<<endenum>>\n<<enum Size>>\n<<case Pear = \"m\">>\n<<endenum>>";
    let mut runner = start(&format!(
        "{enums}\n<<set $food = after(Food.Apple)>>\n<<if $food == .Pear and $food != Food.Apple>>\n{{$food}} {{Size.Pear}}\n<<endif>>"
    ));
    runner.define("after", |args| Ok(Value::from(args[0].as_number().unwrap() + 1.0)));
    assert_eq!(transcript(&mut runner, &[]), ["1 m"]);
    assert_eq!(runner.variable("food"), Some("Pear".into()));
}

#[test]
fn a_function_has_the_type_that_its_uses_imply() {
    let mut runner = start("<<call count(1)>>\n<<if has(\"key\")>>\n{pick() + 1}\n<<endif>>");
    let types: Vec<_> =
        runner.program().host_functions().iter().map(|(name, kind)| format!("{name}: {kind}")).collect();
    assert_eq!(types, ["count: any value", "has: true or false", "pick: a number"]);
    for (name, value) in [("count", Value::from("")), ("has", true.into()), ("pick", 2.into())] {
        runner.define(name, move |_| Ok(value.clone()));
    }
    assert_eq!(transcript(&mut runner, &[]), ["3"]);
}

#[test]
fn a_command_is_split_into_words_once_its_values_are_in() {
    let body = "<<set $who = \"Old Ann\">>\n<<walk {$who} \"{$who}\" x{1.5} {true}>> #tag\n<<{\"sit\"}>><<stop music>> // Both.";
    assert_eq!(play(body, &[]), ["! walk Old|Ann|Old Ann|x1.5|True", "! sit", "! stop music"]);
}

#[test]
fn only_a_command_that_fits_the_stage_is_the_stages() {
    let mut runner = start("<<wait {1 / 2}>>\n<<wait for Ann>>\n<<bg \"old pier\" with fade>>");
    let mut seen = Vec::new();
    while let Event::Command(command) = runner.next().unwrap() {
        seen.push((
            command.signature.is_free(),
            command.waits(),
            command.arguments().unwrap().number("SECONDS"),
        ));
    }
    assert_eq!(seen, [(false, true, Some(0.5)), (true, false, None), (false, false, None)]);
}

#[test]
fn indentation_counts_only_below_an_arrow() {
    let body = "  <<if true>>\nA\n      <<else>>\nB\n <<endif>>\n-> One\n\tC\n\t\n\tD\n  -> Two\n// A comment.\n-> Three\n\n-> Four";
    assert_eq!(play(body, &[1]), ["A", "? One / Two / Three", "C", "D", "? Four"]);
    assert_eq!(play("<<if true>>\n-> One\n    A\n    <<endif>>\nB", &[1]), ["? One", "A", "B"]);
}
