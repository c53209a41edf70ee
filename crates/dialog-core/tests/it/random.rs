//! Seeded random stories that use every construct and always compile.

use std::fmt::Write;

use dialog_core::{Event, Runner};
use fastrand::Rng;

use crate::play::describe;

const NODES: usize = 5;

pub(crate) fn story(random: &mut Rng) -> String {
    let mut script = String::from(":: StoryInit\n<<set $n to 1, $flag to false, $name to _(\"Kit\")>>\n");
    for node in 0..NODES {
        writeln!(script, ":: N{node}\n<<set _local to $n>>\nEntering {node}.").unwrap();
        block(random, node, 0, false, &mut script);
    }
    script
}

fn block(random: &mut Rng, node: usize, depth: usize, in_option: bool, script: &mut String) {
    for _ in 0..random.usize(1..if depth == 0 { 8 } else { 3 }) {
        let (indent, any, word) = ("  ".repeat(depth), random.usize(..NODES), random.u8(..6));
        // Calls only go forward, so that they end.
        let later = (node + 1 < NODES).then(|| random.usize(node + 1..NODES));
        let condition = ["$flag", "$n % 2 is 0", "has(\"key\")", "random(1, 2) is 1", "visited(\"N1\") gt 1"]
            [random.usize(..5)];
        let line = match (random.u8(..if depth < 2 { 19 } else { 14 }), later) {
            (0, _) => format!("@kit Word {word}, $name: $n _local <<= random(1, 99)>>"),
            (1, _) => "<<set $n += random(1, 3), $flag to not $flag>>".into(),
            (2, _) => ["<<give key>>", "<<take key>>", "<<sfx bell>>"][random.usize(..3)].into(),
            (3, _) => format!("[[Go $n->N{any}][$n += _local]]"),
            (4, _) => format!("A <<if {condition}>>[[door->N{any}]]<<set $n++>><<else>>wall<</if>> $n."),
            (5, Some(later)) => format!("<<call \"N{later}\">>"),
            (6, Some(later)) => format!("<<include \"N{later}\">>"),
            (7, _) => "<<input $name \"Name $n?\" \"Ro\">>".into(),
            (8, _) if depth > 0 => format!("<<goto \"N{any}\">>"),
            (9, _) if in_option => "<<again>>".into(),
            (10, _) => format!(
                "<<vary {}>>\n{indent}One.\n{indent}Two.\n{indent}<</vary>>",
                ["cycle", "sequence", "random"][random.usize(..3)]
            ),
            (14 | 15, _) => {
                let (opener, closer) =
                    if word < 2 { ("once".into(), "once") } else { (format!("if {condition}"), "if") };
                writeln!(script, "{indent}<<{opener}>>").unwrap();
                block(random, node, depth + 1, in_option, script);
                format!("<</{closer}>>")
            }
            (16.., _) => {
                for option in 0..random.u8(1..4) {
                    let modifier =
                        ["", "<<once>>", &format!("<<if {condition}>>"), &format!("<<needs {condition}>>")]
                            [random.usize(..4)]
                        .to_owned();
                    writeln!(script, "{indent}-> Option {option} $n {modifier}").unwrap();
                    block(random, node, depth + 1, true, script);
                }
                continue;
            }
            _ => format!("Word {word}."),
        };
        writeln!(script, "{indent}{line}").unwrap();
    }
}

/// Takes one step, answering at random, and describes it. The end and errors give `None`.
pub(crate) fn step(
    runner: &mut Runner,
    random: &mut Rng,
    mut before_answer: impl FnMut(&mut Runner, &str),
) -> Option<String> {
    let event = runner.next().ok().filter(|event| !matches!(event, Event::End))?;
    let described = describe(event);
    let enabled: Option<Vec<_>> = match event {
        Event::Menu(menu) => {
            Some(menu.options().enumerate().filter(|(_, it)| it.enabled).map(|(index, _)| index).collect())
        }
        _ => None,
    };
    let is_input = matches!(event, Event::Input(_));
    before_answer(runner, &described);
    if let Some(enabled) = enabled {
        runner.choose(enabled[random.usize(..enabled.len())]).unwrap();
    } else if is_input {
        runner.answer(["", "Ash"][random.usize(..2)]).unwrap();
    }
    Some(described)
}
