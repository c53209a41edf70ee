//! The patch check, held against what loading a save really does.

use std::sync::Arc;

use dialog_check::{Fate, refusals, save_points};
use dialog_core::{Event, Fit, Program, Runner};

use crate::{
    explore::generate::{self, Extra},
    project,
};

const RELEASED: &str = ":: Start\nThe gate is open.\nYou walk in.\n-> Wipe your feet\nIt is warm.\n[[Hall]]\n\
                        :: Hall\nA long hall.\n<<goto Cave>>\n:: Cave\nDark in here.\nAnd wet.";

fn program(script: &str) -> Option<Arc<Program>> {
    Some(project(&[("a.twee", script)]).compile().ok()?.program().clone())
}

#[test]
fn each_point_has_the_fate_of_a_save_made_there() {
    let patches = [
        RELEASED.to_owned(),
        RELEASED.replace("You walk in.", "You walk inside."),
        RELEASED.replace("Hall", "Lobby"),
        RELEASED.replace("[[Hall]]", "<<goto Hall>>"),
        RELEASED.replace("-> Wipe your feet\n", ""),
        RELEASED.replace("<<goto Cave>>\n:: Cave\nDark in here.\nAnd wet.", ""),
    ];
    let released = program(RELEASED).unwrap();
    for patch in patches {
        let patched = program(&patch).unwrap();
        let mut runner = Runner::new(released.clone()).unwrap();
        let mut loads = Vec::new();
        loop {
            let is_menu = match runner.next().unwrap() {
                Event::End => break,
                event => matches!(event, Event::Menu(_)),
            };
            loads.push(Runner::new(patched.clone()).unwrap().restore(&runner.save()).ok());
            if is_menu {
                runner.choose(0).unwrap();
            }
        }
        let foretold = save_points(&released, &patched).into_iter().map(|point| match point.fate {
            Fate::Exact => Some(Fit::Exact),
            Fate::Moved(_) => Some(Fit::Moved),
            Fate::Refused => None,
        });
        assert_eq!(foretold.collect::<Vec<_>>(), loads, "{patch}");
    }
}

#[test]
fn a_lost_node_is_one_error_even_if_it_only_called_another() {
    let released =
        program(":: Start\n<<goto Hub>>\n:: Hub\n<<call Shop>>\n:: Shop\nBuy?\n:: Cave\nDark.\nWet.")
            .unwrap();
    let errors =
        refusals(&save_points(&released, &program(":: Start\n<<goto Shop>>\n:: Shop\nBuy?").unwrap()));
    assert_eq!(errors.iter().map(|error| error.line()).collect::<Vec<_>>(), [4, 8]);
}

#[test]
fn a_renamed_variable_is_reported_once() {
    let released = program(":: Start\n<<set $gold to 1, $hp to 2, _t to 3>>\n<<set $gold++>>").unwrap();
    let dropped = dialog_check::dropped_variables(
        &released,
        &program(":: Start\n<<set $cash to 1, $hp to 2>>").unwrap(),
    );
    assert_eq!(dropped.len(), 1);
    assert_eq!(dropped[0].message, "saves hold `$gold`, and the new version has no such variable");
}

/// The code, line and message of each warning about a patch. Each version is a script, then any other files.
fn warnings(released: &[(&str, &str)], patched: &[(&str, &str)]) -> Vec<String> {
    let [released, patched] = [released, patched].map(|files| project(files).compile().unwrap());
    let found = dialog_check::patch_warnings(&released, &patched);
    found.iter().map(|it| format!("{} at {}: {}", it.code, it.line(), it.message)).collect()
}

fn warnings_of_scripts(released: &str, patched: &str) -> Vec<String> {
    warnings(&[("a.twee", released)], &[("a.twee", patched)])
}

const CHEST: &str = ":: Start\nHello.\n<<set $gold += 100>>\nIt is full.\nGold: $gold.";
const LATE_CHEST: &str = ":: Start\nHello.\nIt is full.\n<<set $gold += 100>>\nGold: $gold.";

#[test]
fn a_reward_that_moved_across_a_line_is_paid_twice_or_never() {
    assert_eq!(
        warnings_of_scripts(CHEST, LATE_CHEST),
        ["repeated-reward at 4: a save made at a.twee:4 has had this already, and would have it twice: \
          `$gold` would be 200, where a new game has 100"]
    );
    assert_eq!(
        warnings_of_scripts(LATE_CHEST, CHEST),
        ["missed-reward at 3: a save made at a.twee:3 is past this, and would never have it: \
          `$gold` would be 0, where a new game has 100"]
    );
}

#[test]
fn a_reward_is_followed_to_another_passage_and_down_a_rare_route() {
    let story = |early: &str, late: &str| {
        format!(
            ":: Start\n-> Left\n-> Right\n  -> Up\n  -> Down\n    <<if random(1, 3) is 1>><<goto Vault>><</if>>\nHome.\n\
             :: Vault\n{early}\nA vault.\n[[On->Hall]]\n:: Hall\n{late}\nA hall."
        )
    };
    let found = warnings_of_scripts(&story("<<give gem>>", ""), &story("", "<<give gem>>"));
    assert_eq!(found.len(), 1);
    assert!(found[0].starts_with("repeated-reward at 13:"), "{found:?}");
    assert!(found[0].ends_with("`count(\"gem\")` would be 2, where a new game has 1"), "{found:?}");
}

#[test]
fn a_reward_whose_once_block_was_lost_is_paid_twice() {
    let story = |shop: &str| {
        format!(":: Start\n<<set $gold += 0>>Gold: $gold.\n[[Shop]]\n:: Shop\n{shop}\n[[Back->Start]]")
    };
    let released = story("<<once>><<set $gold += 50>><</once>>");
    let patched =
        story("<<if visited(\"Gift\") is 0>><<call Gift>><</if>>") + "\n:: Gift\n<<set $gold += 25 * 2>>";
    let found = warnings_of_scripts(&released, &patched);
    assert!(found.iter().any(|it| it.starts_with("repeated-reward at 8:")), "{found:?}");
}

#[test]
fn a_lacking_value_is_reported_until_its_cure_is_applied() {
    let released = [("a.twee", ":: Start\nHello.\nWe set out.\nThe end.")];
    let script = ":: Start\n<<set $party to 4>>\nHello.\nWe set out.\nEach gets <<= 12 / $party>>.";
    let lack = ["missing-value at 2: a save made at a.twee:2 is past this, and would lack the value: \
                 `$party` would be 0, where a new game has 4"];
    assert_eq!(warnings(&released, &[("a.twee", script)]), lack);

    let with_init = format!("{script}\n:: StoryInit\n<<set $party to 4>>");
    assert_eq!(warnings(&released, &[("a.twee", &with_init)]), [""; 0]);
    let with_onload =
        format!("{script}\n:: Fix [onload]\n<<if saved_version() lte 0>><<set $party to 4>><</if>>");
    let unraised =
        "wrong-conversion at 7: this `onload` passage would not run, since the game's version has not risen";
    assert_eq!(warnings(&released, &[("a.twee", &with_onload)]), [lack[0], unraised]);
    assert_eq!(warnings(&released, &[("a.twee", &with_onload), ("dialog.toml", "version = 1")]), [""; 0]);

    let failing = format!("{script}\n:: Fix [onload]\n<<set $party to 4 / $party>>");
    let found = warnings(&released, &[("a.twee", &failing), ("dialog.toml", "version = 1")]);
    assert!(
        found[0].starts_with("save-refused at 2: a save made here would be refused, since an `onload`"),
        "{found:?}"
    );
}

#[test]
fn an_answer_to_a_new_question_is_a_lacking_value() {
    let found = warnings_of_scripts(
        ":: Start\nHello.\nBye.",
        ":: Start\n-> Brave\n  <<set $kind to \"brave\">>\n-> Shy\n  <<set $kind to \"shy\">>\nHello.\nBye, $kind one.",
    );
    assert_eq!(found.len(), 1);
    assert!(found[0].contains("`$kind` would be \"\", where a new game has \""), "{found:?}");
}

#[test]
fn renamed_things_are_reported_until_they_are_declared() {
    let script = |gold: &str, key: &str, ann: &str, inn: &str| {
        format!(
            ":: Start\n<<set ${gold} to 3>>\n<<give \"{key}\">>\n<<bg {inn}>>\n@{ann} Hello.\n\
             <<if has(\"{key}\")>>Open, for ${gold}.<</if>>"
        )
    };
    let old = script("gold", "old key", "ann", "inn");
    let new = script("coins", "new key", "anna", "tavern");
    let released = [("a.twee", old.as_str()), ("images/inn.png", "")];
    let patched = [("a.twee", new.as_str()), ("images/tavern.png", "")];
    assert_eq!(
        warnings(&released, &patched),
        [
            "dropped-variable at 2: saves hold `$gold`, and the new version has no such variable",
            "dropped-name at 3: saves hold `old key`, and the new version has no such item",
            "dropped-name at 4: saves show `inn`, and the new version has no such picture",
            "dropped-name at 5: saves know `ann`, and the new version has no such speaker",
        ]
    );

    let games = [&released, &patched].map(|files| project(files).compile().unwrap());
    let advice = dialog_check::patch_warnings(&games[0], &games[1]);
    let entries = advice.iter().map(|it| it.help.as_ref().unwrap().split('`').nth(3).unwrap());
    let config = format!("[renamed]\n{}", entries.collect::<Vec<_>>().join("\n"));
    assert_eq!(warnings(&released, &[patched[0], patched[1], ("dialog.toml", &config)]), [""; 0]);
}

#[test]
fn harmless_patches_are_passed_in_silence() {
    let released = ":: Start\n<<set $gold += 10>>\n<<bg inn>>\nHello.\n<<once>><<give map>>A map.<</once>>\n\
        -> Buy <<once>>\n  <<set $gold -= random(1, 3)>>\n  Sold.\n  <<again>>\n-> Leave\n\
        <<if $gold gt 25>>Rich.<<else>>Poor: $gold.<</if>>\n[[Again->Start]] [[Yard]]\n\
        :: Yard\n<<if visited() is 1>><<set $gold += 5>><</if>>\nMud.\n[[Back->Start]]";
    let patches = [
        released.to_owned(),
        released.replace("Hello.", "Good morning.\nIt is cold."),
        released.replace("Yard", "Court").replace("Mud.", "Cobbles."),
        released.replace("+= 10", "+= 12"),
        released.replace("<<set $gold += 10>>", ""),
        released.replace("<<bg inn>>", "<<bg yard>>"),
        released.replace("gt 25>>Rich.<<else>>Poor: $gold.", "lte 25>>Poor: $gold.<<else>>Rich."),
        released.replace("Hello.\n", "Hello.\n<<goto Hall>>\n:: Hall\n"),
        released.replace("-> Leave", "-> Chat\n  Nice day.\n-> Leave"),
        released.replace("Mud.", "<<set $roll to random(1, 6)>>It shows $roll.\nMud."),
        released.replace("Mud.", "<<once>>A crow looks at you.<</once>>\nMud."),
    ];
    let pictures = [("images/inn.png", ""), ("images/yard.png", "")];
    for patch in patches {
        let found =
            warnings(&[("a.twee", released), pictures[0]], &[("a.twee", &patch), pictures[0], pictures[1]]);
        assert_eq!(found, [""; 0], "{patch}");
    }
}

#[test]
fn an_onload_passage_has_to_be_right_for_every_save() {
    let patched = |script: &str, onload: &str| {
        let script = format!("{script}\n:: Fix [onload]\n{onload}");
        warnings(&[("a.twee", CHEST)], &[("a.twee", &script), ("dialog.toml", "version = 1")])
    };
    assert_eq!(
        patched(LATE_CHEST, "<<set $gold -= 100>>"),
        ["wrong-conversion at 7: a save made at a.twee:2 does not need this, and would get it too: \
          `$gold` would be 0, where a new game has 100"]
    );
    // A gift to all who played the old version is no mistake.
    assert_eq!(patched(CHEST, "<<set $gold += 5>>"), [""; 0]);
    assert!(patched(CHEST, "<<set $gold to 1 / $gold>>")[0].starts_with("save-refused at 2:"));
}

#[test]
fn a_name_plate_can_lack_a_value() {
    let config = ("dialog.toml", "[characters.keeper]\nname = '$name'");
    let found = warnings(
        &[config, ("a.twee", ":: Start\nA door.\n<<set $name to \"Dorcas\">>\n@keeper Hello.")],
        &[config, ("a.twee", ":: Start\n<<set $name to \"Dorcas\">>\nA door.\n@keeper Hello.")],
    );
    assert!(found[0].starts_with("missing-value at 2:"), "{found:?}");
}

const SENTENCES: &str = ":: Start\nHello.\nYou see <<set $gold += 1>><<include \"Cat\">> here.\n\
    @ann I see <<include \"Colour\">> too.\nIt is <<include \"Mood\">>\nGold: $gold.\n\
    :: Cat\na <<include \"Colour\">> cat\n:: Colour\n<<if $gold gt 0>>\nblack\n<<else>>\nwhite\n<</if>>\n:: Mood\nasleep";

#[test]
fn a_joined_line_is_one_save_point() {
    let released = program(SENTENCES).unwrap();
    let texts: Vec<_> = save_points(&released, &released).into_iter().map(|point| point.text).collect();
    assert_eq!(texts, ["Hello.", "here.", "too.", "Gold: $gold.", "asleep"]);
}

#[test]
fn a_node_that_is_only_the_middle_of_lines_can_go() {
    let released = program(SENTENCES).unwrap();
    let (start, _) = SENTENCES.split_once(":: Cat").unwrap();
    let patch = start.replace("Cat", "Dog").replace("Colour", "Dog") + ":: Dog\nsome dog\n:: Mood\nasleep";
    let patched = program(&patch).unwrap();
    assert!(refusals(&save_points(&released, &patched)).is_empty());

    let mut runner = Runner::new(released).unwrap();
    while let Event::Line(_) = runner.next().unwrap() {
        assert!(Runner::new(patched.clone()).unwrap().restore(&runner.save()).is_ok());
    }
}

#[test]
fn harmless_patches_of_joined_lines_are_passed_in_silence() {
    let patches = [
        SENTENCES.to_owned(),
        SENTENCES.replace("You see", "You notice").replace("black", "grey"),
        SENTENCES.replace("<<set $gold += 1>><<include \"Cat\">>", "<<include \"Cat\">><<set $gold += 1>>"),
        SENTENCES.replace(" here.", " here. <<include \"Mood\">>, it seems."),
        SENTENCES.replace("<<include \"Mood\">>", "<<include \"Mood\">> by now."),
        SENTENCES.replace("It is <<include", "It is.\n<<include"),
        SENTENCES.replace(" here.", ""),
    ];
    for patch in patches {
        assert_eq!(warnings_of_scripts(SENTENCES, &patch), [""; 0], "{patch}");
        assert_eq!(warnings_of_scripts(&patch, SENTENCES), [""; 0], "{patch}");
    }
}

#[test]
fn a_reward_that_moved_out_of_a_joined_line_is_paid_twice() {
    let patch = SENTENCES.replace("<<set $gold += 1>>", "").replace("Gold:", "<<set $gold += 1>>Gold:");
    let found = warnings_of_scripts(SENTENCES, &patch);
    assert!(
        found.len() == 1 && found[0].starts_with("repeated-reward at 6: a save made at a.twee:3"),
        "{found:?}"
    );
}

#[test]
fn rewording_random_stories_with_joined_lines_is_harmless() {
    for seed in 0..40 {
        let (config, script) = generate::story(seed, Extra::Sentences);
        let patch = script.replace("You see", "You notice").replace("\nwords\n", "\nother words\n");
        let found = warnings(
            &[("dialog.toml", &config), ("a.twee", &script)],
            &[("dialog.toml", &config), ("a.twee", &patch)],
        );
        assert_eq!(found, [""; 0], "story {seed}\n{script}");
    }
}

#[test]
fn every_line_of_a_random_story_is_shown_at_a_save_point() {
    let mut joined = 0;
    for seed in 0..150 {
        let (config, script) = generate::story(seed, Extra::Sentences);
        let game = project(&[("dialog.toml", &config), ("a.twee", &script)]).compile().unwrap();
        let program = game.program();
        let points = save_points(program, program);
        let mut random = fastrand::Rng::with_seed(seed);
        let mut runner = Runner::idle(program.clone());
        runner.define("lucky", |_| Ok(true.into()));
        runner.define("level", |_| Ok(2.into()));
        if runner.initialise(seed, &mut ()).is_err() {
            continue;
        }
        runner.start_story();
        for _ in 0..200 {
            match runner.next() {
                Ok(Event::Line(line)) => {
                    joined += usize::from(line.ops().count() > 1);
                    let place = program.place(line.op().unwrap());
                    assert!(points.iter().any(|point| point.place == place), "{place} of {seed}\n{script}");
                }
                Ok(Event::Menu(menu)) => {
                    let open = (0..).zip(menu.options()).filter(|(_, option)| option.enabled);
                    let open: Vec<_> = open.map(|(index, _)| index).collect();
                    runner.choose(random.choice(open).unwrap()).unwrap();
                }
                Ok(Event::Input(_)) => runner.answer("b").unwrap(),
                Ok(Event::Command(_)) => {}
                Ok(Event::End) | Err(_) => break,
            }
        }
    }
    assert!(joined > 100, "{joined}");
}

#[test]
fn names_inside_values_are_missed_too() {
    let released = ":: Start\n<<set $ann to {hp: 3}, $next to \"Inn\">>\nHi.\nLeft: $ann.hp.\n<<goto $next>>\n:: Inn\nWarm.";
    let has = |patch: &str, words| warnings_of_scripts(released, patch).iter().any(|it| it.contains(words));
    assert!(has(&released.replace("hp", "health"), "saves hold a field `hp`"));
    assert!(has(&released.replace("Inn", "Tavern"), "saves may hold `Inn`"));
    assert_eq!(warnings_of_scripts(released, &released.replace("Hi.", "Hello.")), [""; 0]);
}
