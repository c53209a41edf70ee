//! Saves that are loaded into an edited story.

use dialog_core::{Runner, Save, Stored};

use crate::play::{runs, start, step, transcript};

fn carried_into(runner: &Runner, edited: &str) -> Runner {
    let mut later = start(edited);
    later.restore(&Save::from_bytes(&runner.save().to_bytes().unwrap()).unwrap()).unwrap();
    later
}

#[test]
fn a_save_inside_a_group_inside_a_detour_outlives_new_members_and_names() {
    let story = "<<detour Chat>>\nBack, {visited_count(\"Chat\")}.\n===\ntitle: Chat\nwhen: always\n---\n=> Hello.\n    How are you?\n    Fine?\nBye.";
    let mut runner = start(story);
    step(&mut runner);
    step(&mut runner);
    let with_members = story
        .replace("=> Hello.", "=> Hi. <<if true>>\n=> Hello there.")
        .replace("===\n", "===\ntitle: Chat\nwhen: true\n---\nNew.\n===\n");
    for edited in [with_members, story.replace("Chat", "Talk")] {
        assert_eq!(
            transcript(&mut carried_into(&runner, &edited), &[]),
            ["How are you?", "Fine?", "Bye.", "Back, 1."],
            "{edited}"
        );
    }
}

#[test]
fn what_has_been_seen_stays_seen() {
    let story = "<<once>>\nWelcome.\n<<else>>\nAgain.\n<<endonce>>\n=> Rain.\n=> Sun. #line:sun\n=> Fog.";
    let mut runner = start(story);
    assert_eq!(runs(&mut runner, 2), ["Welcome. Rain.", "Again. Sun."]);
    let edited =
        format!("Ah.\n{}", story.replace("=> Rain.", "=> Snow.\n=> Rain.").replace("Sun.", "Sunshine!"));
    assert_eq!(runs(&mut carried_into(&runner, &edited), 2), ["Ah. Again. Snow.", "Ah. Again. Fog."]);
}

#[test]
fn an_enum_keeps_its_case_and_a_new_variable_gets_its_first_value() {
    let story = "<<enum Food>>\n<<case Apple>>\n<<case Pear>>\n<<endenum>>\n<<set $food = .Pear>>\nHm.\n{$food == .Pear}";
    let mut runner = start(story);
    step(&mut runner);
    let edited =
        story.replace("<<case Apple>>", "<<case Fig>>\n<<case Apple>>") + " {$new}\n<<declare $new = 7>>";
    assert_eq!(transcript(&mut carried_into(&runner, &edited), &[]), ["Hm.", "True 7"]);
}

#[test]
fn a_member_whose_only_line_is_reworded_keeps_its_saves_and_stays_played() {
    let member = |line: &str| format!("\n===\ntitle: Bark\nwhen: once\n---\n{line}");
    let story = |lines: &[&str]| {
        let members: String = lines.iter().map(|line| member(line)).collect();
        format!("<<detour Bark>>\n<<detour Bark>>\nBye.{members}")
    };
    for (before, after) in [
        (["Halt, you.", "Move on."], &["Halt! You.", "Move on."][..]),
        (["Halt, you. #line:a", "Move on."], &["Halt! You. #line:a", "Move along.", "Ho."]),
    ] {
        let mut runner = start(&story(&before));
        step(&mut runner);
        let mut straight = start(&story(after));
        assert_eq!(
            transcript(&mut carried_into(&runner, &story(after)), &[]),
            transcript(&mut straight, &[])
        );
    }
}

#[test]
fn a_new_member_does_not_take_the_visits_of_one_that_was_cut_elsewhere() {
    let member = |line: &str| format!("\n===\ntitle: Bark\nwhen: once\n---\n{line}");
    let opening = "<<detour Bark>>\nHm.\n<<detour Bark>>\n<<detour Bark>>";
    let mut runner = start(&[opening, &member("Old."), &member("Kept.")].concat());
    step(&mut runner);
    step(&mut runner);
    let edited = [opening, &member("Kept."), &member("New.")].concat();
    assert_eq!(transcript(&mut carried_into(&runner, &edited), &[]), ["Hm.", "Kept.", "New."]);
}
