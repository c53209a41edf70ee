//! Games of the kinds whose routes multiply, with numbers that a seed picks. The benchmark plays them too.
//!
//! Each is built so that the truth is known: no play shows a line that begins with `Never`, and some play shows every
//! other.

use fastrand::Rng;

/// The name and the script of each.
pub(crate) fn games(seed: u64) -> [(&'static str, String); 8] {
    let random = &mut Rng::with_seed(seed);
    [
        ("a dating sim", dating(random)),
        ("a calendar", calendar(random)),
        ("a calendar of weeks", weeks(random)),
        ("a shop", shop(random)),
        ("a hub of options", hub(random)),
        ("a hub of passages", rooms(random)),
        ("a mix of flags", flags(random)),
        ("a row of levers", levers(random)),
    ]
}

fn each(count: usize, part: impl FnMut(usize) -> String) -> String {
    (0..count).map(part).collect()
}

/// Lines that each show under a condition.
fn verdicts(lines: &[(String, &str)]) -> String {
    each(lines.len(), |at| format!("<<if {}>>\n{}\n<</if>>\n", lines[at].0, lines[at].1)) + "The end.\n"
}

/// Wages are a matter of luck, gifts cost them, and a tired player cannot go out.
fn dating(random: &mut Rng) -> String {
    let love = random.usize(30..40);
    let day = ":: Start\n<<set $day += 1>>\nDay $day.\n\
               -> Work\n    <<set $cash += random(8, 14), $tired += 2>>\n\
               -> Practise\n    <<set $music += 1, $tired += 1>>\n\
               -> Sleep\n    <<set $tired to max($tired - 4, 0)>>\n\
               -> Send a gift <<needs $cash gte 12>>\n    <<set $cash -= 12, $love += 3>>\n\
               -> Go out <<if $tired lt 5>>\n    <<set $love += 2>>\n\
               -> See a friend\n    <<set $friend += 1>>\n\
               <<if $day lt 30>><<goto \"Start\">><</if>>\n";
    day.to_owned()
        + &verdicts(&[
            (format!("$love gte {love} and $music gte 9 and $love gt $friend"), "A duet."),
            ("$friend gte 22".into(), "Friends for life."),
            ("$music gt 30".into(), "Never so famous."),
        ])
}

/// Each day raises one of five stats, which are clamped.
fn days(count: usize, steps: &[usize], more_options: &str) -> String {
    let train = |stat: usize| {
        format!("-> Train {stat}\n    <<set $s{stat} to min($s{stat} + {}, 999)>>\n", steps[stat])
    };
    format!(
        ":: Start\n<<set $day += 1>>\nDay $day.\n{}{more_options}<<if $day lt {count}>><<goto \"Start\">><</if>>\n",
        each(steps.len(), train)
    )
}

fn calendar(random: &mut Rng) -> String {
    let count = random.usize(28..45);
    let steps: Vec<_> = (0..5).map(|_| random.usize(1..5)).collect();
    let after = |stat: usize, days: usize| format!("$s{stat} gte {}", days * steps[stat]);
    let first = random.usize(8..16);
    days(count, &steps, "")
        + &verdicts(&[
            (after(0, count), "A master."),
            (format!("$s0 gt {}", count * steps[0]), "Never more than a master."),
            (
                format!("{} and {} and {}", after(1, first), after(2, 10), after(3, count - first - 10)),
                "Rounded.",
            ),
            (format!("{} and {}", after(3, first + 1), after(4, count - first)), "Never both."),
        ])
}

fn weeks(random: &mut Rng) -> String {
    let count = random.usize(30..50);
    let sundays = count / 7;
    let church = "-> Church <<if $day % 7 is 0>>\n    <<set $faith += 1>>\n";
    days(count, &[2, 3, 1, 2, 1], church)
        + &verdicts(&[
            (format!("$faith gte {sundays} and $s1 gte {}", 3 * (count - sundays)), "Devout and strong."),
            (format!("$faith gt {sundays}"), "Never so devout."),
            ("$s0 + $s2 + $s3 + $s4 gt 30".into(), "Busy."),
        ])
}

fn shop(random: &mut Rng) -> String {
    let prices: Vec<_> = (0..20).map(|_| random.usize(5..60)).collect();
    let gold: usize = prices[..14].iter().sum();
    let ware = |at: usize| {
        let price = prices[at];
        format!(
            "-> Buy {at} <<needs $gold gte {price} and not has(\"w{at}\")>>\n    <<set $gold -= {price}>>\n    \
             <<give w{at}>>\n    <<again>>\n"
        )
    };
    let has_first = |count| each(count, |at| format!("has(\"w{at}\") and ")) + "true";
    format!(":: Start\n<<set $gold to {gold}>>\nWelcome.\n{}-> Leave\n", each(prices.len(), ware))
        + &verdicts(&[
            (has_first(14), "The whole shelf."),
            (has_first(15), "Never that much."),
            ("$gold lt 0".into(), "Never in debt."),
        ])
}

fn hub(random: &mut Rng) -> String {
    let count = random.usize(22..32);
    let topic =
        |at| format!("-> Topic {at} <<once>>\n    Answer {at}.\n    <<set $asked += 1>>\n    <<again>>\n");
    format!(":: Start\nAsk.\n{}-> Leave\n", each(count, topic))
        + &verdicts(&[
            (format!("$asked is {count}"), "All asked."),
            (format!("$asked gt {count}"), "Never more."),
        ])
}

fn rooms(random: &mut Rng) -> String {
    let worths: Vec<_> = (0..26).map(|_| random.usize(1..4)).collect();
    let all: usize = worths.iter().sum();
    let door = |at| format!("<<if not $seen{at}>>[[Room {at}]]<</if>>\n");
    let room = |at: usize| {
        format!(
            ":: Room {at}\nA clue.\n<<set $seen{at} to true, $clues += {}>>\n[[Back->Start]]\n",
            worths[at]
        )
    };
    format!(":: Start\n{}[[Accuse]]\n{}:: Accuse\n", each(worths.len(), door), each(worths.len(), room))
        + &verdicts(&[
            (format!("$clues gte {all}"), "Solved."),
            (format!("$clues gte {all} and not $seen3"), "Never without it."),
        ])
}

/// A condition that wants each of 24 flags one way or the other.
fn mix(random: &mut Rng) -> String {
    each(24, |at| format!("{}$f{at} and ", if random.bool() { "not " } else { "" })) + "true"
}

fn flags(random: &mut Rng) -> String {
    let question = |at| format!("Question {at}.\n-> Yes\n    <<set $f{at} to true, $yeses += 1>>\n-> No\n");
    format!(":: Start\n{}<<set $is_heir to {}>>\n", each(24, question), mix(random))
        + &verdicts(&[
            (mix(random), "The gate opens."),
            ("$is_heir".into(), "The crown fits."),
            ("$yeses is 24 and not $f7".into(), "Never both."),
        ])
}

fn levers(random: &mut Rng) -> String {
    let lever = |at| format!("-> Pull {at}\n    <<set $f{at} to not $f{at}>>\n    <<again>>\n");
    format!(":: Start\nLevers.\n{}-> Try the door\n", each(24, lever))
        + &verdicts(&[(mix(random), "It opens.")])
}
