//! The play-tester, on stories of 100 three-way menus with two counters and 100 flags, and on very large ones.

use std::{fmt::Write, sync::Arc};

use anyhow::{Result, ensure};
use dialog_check::explore::Explorer;
use dialog_core::{Declarations, parse_twee};

use super::Row;
use crate::measure;

/// How the menus of a story treat its counters.
struct Menus {
    name: &'static str,
    /// What an option may add to a counter.
    steps: &'static [i32],
    /// Whether each menu is a passage of links that includes a status line, rather than a group of options.
    has_passages: bool,
    /// How many menus lie between tests of the counters.
    tests_every: usize,
    ending: &'static str,
}

const THRESHOLDS: &str = "<<if $a gte 40 and $b gte 30>>\nBoth.\n<<elseif $a gte 60>>\nOne.\n<</if>>";

const MENUS: [Menus; 5] = [
    Menus { name: "rising counters", steps: &[1], has_passages: false, tests_every: 100, ending: THRESHOLDS },
    Menus {
        name: "uneven steps",
        steps: &[1, 2, 3],
        has_passages: true,
        tests_every: 10,
        ending: THRESHOLDS,
    },
    Menus {
        name: "counters that go both ways",
        steps: &[1, 1, -1, 2],
        has_passages: true,
        tests_every: 7,
        ending: THRESHOLDS,
    },
    Menus {
        name: "counters compared with each other",
        steps: &[1],
        has_passages: false,
        tests_every: 100,
        ending: "<<if $a gt $b>>\nOne.\n<</if>>",
    },
    Menus {
        name: "a link back to the start",
        steps: &[1],
        has_passages: true,
        tests_every: 20,
        ending: "<<if $a gte 40 and $b gte 30>>\nBoth.\n<</if>>\n[[Again->Start]]\n-> Stop\n  <<end>>\n-> Go on",
    },
];

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    for menus in MENUS {
        rows.push(row(&format!("100 menus, {}", menus.name), menus.script()?, "5 s")?);
    }
    let peak = measure::peak_memory().map_or("not known".into(), measure::memory);
    rows.push(Row { work: "Memory at the worst of those".into(), figure: peak, target: "1 GiB" });
    for (count, size) in [(1_000, "1,000"), (10_000, "10,000")] {
        for (name, script) in large(count) {
            rows.push(row(&name.replace('#', size), script, "in proportion")?);
        }
    }
    Ok(rows)
}

fn row(story: &str, script: String, target: &'static str) -> Result<Row> {
    let explorer = Explorer::new(Arc::new(parse_twee(script).compile(&Declarations::default())?));
    let mut states = 0;
    let seconds = measure::best(|| {
        let report = explorer.run();
        ensure!(report.is_complete(), "{story}: {:?} at {} states", report.gaps, report.states);
        states = report.states;
        Ok(())
    })?;
    Ok(Row {
        work: format!("Explore {story}"),
        figure: format!("{}, {states} states", measure::time(seconds)),
        target,
    })
}

impl Menus {
    /// One option of each menu sets its flag, which is read before the next menu or the one after.
    fn script(&self) -> Result<String> {
        let mut random = fastrand::Rng::with_seed(1);
        let mut script = String::from(":: Status\nYou have $a and $b.\n:: Start\n<<set $a to 0, $b to 0>>\n");
        for menu in 0..=100_usize {
            if self.has_passages {
                writeln!(
                    script,
                    "{}:: P{menu}\n<<include \"Status\">>",
                    if menu == 0 { "[[P0]]\n" } else { "" }
                )?;
            }
            for flag in
                (menu.saturating_sub(2)..menu).filter(|flag| menu - flag == 1 + flag % 2 || menu == 100)
            {
                writeln!(script, "<<if $f{flag}>>\nYou remember {flag}.\n<</if>>")?;
            }
            if menu == 100 {
                break;
            }
            if menu % self.tests_every == self.tests_every - 1 {
                writeln!(
                    script,
                    "<<if $a gte {}>>\nGood.\n<<elseif $b lt {}>>\nBad.\n<</if>>",
                    menu / 3,
                    menu / 4
                )?;
            }
            writeln!(script, "Scene {menu}.\n<<set $f{menu} to false>>")?;
            let mut step =
                |counter| format!("${counter} += {}", self.steps[random.usize(..self.steps.len())]);
            for (option, set) in [step('a'), step('b'), format!("$f{menu} to true")].iter().enumerate() {
                if self.has_passages {
                    writeln!(script, "[[Way {option}->P{}][{set}]]", menu + 1)?;
                } else {
                    writeln!(script, "-> Way {option}\n  <<set {set}>>\n  So be it.")?;
                }
            }
        }
        Ok(script + self.ending)
    }
}

fn large(count: usize) -> [(&'static str, String); 4] {
    let each = |part: &dyn Fn(usize) -> String| (0..count).map(part).collect::<String>();
    let scene = |n| {
        format!(
            "{}-> Yes\n  <<set $f to true>>\n-> No\n<<if $f>>\nScene {n}.\n<</if>>\n",
            "A line.\n".repeat(9)
        )
    };
    let init = format!(":: StoryInit\n{}", each(&|n| format!("<<set $v{n} to {n}>>\n")));
    let test = |n| format!("<<if $v{n} is {n}>>\nRight.\n<</if>>\n");
    [
        (
            "# passages of ten lines",
            each(&|n| format!(":: P{n}\n{}[[P{}]]\n", scene(n), n + 1)) + &format!(":: P{count}\nEnd."),
        ),
        ("one node of # such scenes", format!(":: Start\n{}", each(&scene))),
        (
            "# variables, read one by one",
            format!("{init}:: Start\n{}", each(&|n| test(n) + "-> Yes\n-> No\n")),
        ),
        (
            "a hub of # rooms, each with a variable",
            format!(
                "{init}:: Start\n<<goto \"Hub\">>\n:: Out\nEnd.\n:: Hub\n[[Out]]\n{}{}",
                each(&|n| format!("[[R{n}]]\n")),
                each(&|n| format!(":: R{n}\n{}[[Out]]\n", test(n)))
            ),
        ),
    ]
}
