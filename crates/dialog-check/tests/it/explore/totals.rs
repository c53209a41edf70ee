//! Holds proofs by ranges and totals against brute force, on small stories that are all counting.

use std::time::Duration;

use dialog_check::explore::Explorer;
use fastrand::Rng;

use super::{brute, compile};

const STATS: [&str; 3] = ["$a", "$b", "count(\"c\")"];

fn change(random: &mut Rng) -> String {
    let stat = STATS[random.usize(..2)];
    let step = random.i32(1..4);
    match random.u8(..14) {
        0..=3 => format!("<<set {stat} += {step}>>"),
        4 => format!("<<set {stat} -= {step}>>"),
        5 => format!("<<set {stat} to max(0, min(7, {stat} + {}))>>", step - 2),
        6 => format!("<<set {stat} += random(0, {step})>>"),
        7 => format!("<<set {stat} += 0.5>>"),
        8 => format!(
            "<<set {stat} to {}>>",
            ["0", "$day", "$a + $b", "floor($a / 2)", "$b % 3", "$a * -1"][random.usize(..6)]
        ),
        9 => format!("<<give c {step}>>"),
        10 => format!("<<take c {step}>>"),
        11 => format!("<<set $f to {}>>", ["true", "not $f", "$a gt 2"][random.usize(..3)]),
        12 => format!("<<gain {step}>>"),
        _ => "<<include \"Aside\">>".into(),
    }
}

fn condition(random: &mut Rng) -> String {
    let stat = STATS[random.usize(..3)];
    let limit = random.i32(-1..9);
    match random.u8(..10) {
        0..=4 => format!("{stat} gte {limit}"),
        5 => format!("{stat} {} {limit}", ["lt", "is", "isnot"][random.usize(..3)]),
        6 => format!("$a + $b gt {limit}"),
        7 => format!("$day % 2 is {}", limit.rem_euclid(2)),
        8 => format!("visited(\"Aside\") gte {}", limit / 2),
        _ => ["$f", "not $f"][random.usize(..2)].into(),
    }
}

/// A few days, each a menu of options or of links, and then lines that ask for what was gathered.
fn story(seed: u64) -> String {
    let random = &mut Rng::with_seed(seed);
    let mut script =
        String::from(":: StoryInit\n<<set $a to 0, $b to 2, $f to false>>\n:: Start\nMorning.\n");
    let mut passages = String::new();
    let has_links = random.bool();
    for option in 0..random.usize(2..=4) {
        let (guard, effect) = (condition(random), change(random) + &change(random));
        if has_links {
            let guard = if option > 0 && random.bool() { guard } else { "true".into() };
            script += &format!("<<if {guard}>>[[P{option}]]<</if>>\n");
            // What follows a link runs before it is picked.
            if random.u8(..4) == 0 {
                script += &format!("{}\n", change(random));
            }
            passages += &format!(":: P{option}\n{effect}\n<<goto \"Night\">>\n");
        } else {
            script += &match random.u8(..5) {
                0 => format!("-> O{option} <<once>>\n    {effect}\n    <<again>>\n"),
                1 => format!("-> O{option} <<needs {guard}>>\n    {effect}\n"),
                2 => format!("-> O{option} <<if {guard}>> <<once>>\n    {effect}\n"),
                _ => format!("-> O{option}\n    {effect}\n"),
            };
        }
    }
    if !has_links {
        script += "<<goto \"Night\">>\n";
    }
    script += &format!(
        ":: Night\n<<set $day += 1>>\n<<if $day lt {}>><<goto \"Start\">><</if>>\n",
        random.u8(2..5)
    );
    for line in 0..8 {
        let joint = if random.u8(..5) == 0 { "or" } else { "and" };
        script += &format!("<<if {} {joint} {}>>Line {line}.<</if>>\n", condition(random), condition(random));
    }
    let aside = format!(":: Aside\n<<if {}>><<set $b += 1>><</if>>\n", condition(random));
    script + &passages + &aside + ":: Widgets [widget]\n<<widget \"gain\" _n>><<set $a += _n>><</widget>>\n"
}

fn compare(seeds: std::ops::Range<u64>) {
    let mut unreachable = 0;
    let mut proven = 0;
    for seed in seeds {
        let script = story(seed);
        let program = compile("", &script);
        let truth = brute::play(&program, None, false, 3_000);
        let report = Explorer::new(program.clone()).time(Duration::MAX).effort(0, 0).run();
        for found in report.unreached.iter().filter(|it| it.is_proven) {
            assert!(
                !truth.shown.contains(&found.op),
                "story {seed}: {} is reached\n{script}",
                program.place(found.op)
            );
            proven += usize::from(truth.is_exhaustive);
        }
        if truth.is_exhaustive {
            unreachable += report.lines.total + report.options.total - truth.shown.len();
        }
    }
    println!("{proven} of {unreachable} unreachable lines and options were proven so");
    assert!(proven > unreachable * 3 / 4, "{proven} of {unreachable}");
}

#[test]
fn proofs_are_true_and_cover_most_of_what_is_out_of_reach() {
    compare(0..20);
}

#[test]
#[ignore = "takes minutes; run it in a release build after changing the play-tester"]
fn so_are_those_on_many_more_stories() {
    compare(100..3_100);
}
