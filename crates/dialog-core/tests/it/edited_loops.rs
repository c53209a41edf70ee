//! Saves made inside loops, widgets and links that stay, which meet an edited story.

use crate::edits::resume;

const GREETINGS: &str = ":: A\n<<for _x range [\"a\", \"b\", \"c\"]>>\nHi _x.\nBye _x.\n<</for>>\nDone.";

/// What plays after an edit, whatever the fit.
fn after(before: &str, answers: &[usize], until: &str, edited: &str) -> String {
    resume(before, answers, until, edited).split_once(": ").unwrap().1.into()
}

#[test]
fn a_loop_goes_on_from_its_round_whatever_is_done_to_it() {
    let rest = "Hi b. | Bye b. | Hi c. | Bye c. | Done. | END";
    let edits = [
        GREETINGS.replace("<<for", "New.\n<<for"),
        GREETINGS.replace("_x", "_name"),
        GREETINGS.replace("for _x", "for _i, _x"),
        GREETINGS.replace("\"c\"]", "\"c\", \"d\"]"),
        GREETINGS.replace("<<for", "<<for _x range [1]>>\nOne.\n<</for>>\n<<for"),
        GREETINGS.replace("<<for", "<<for _n range 1>>\n<<for").replace("Done.", "<</for>>\nDone."),
    ];
    for edited in edits {
        assert_eq!(after(GREETINGS, &[], "Hi b.", &edited), rest, "{edited}");
    }
}

#[test]
fn a_loop_that_gets_a_position_knows_it() {
    for name in ["_x", "_name"] {
        let edited =
            GREETINGS.replace("for _x", "for _i, _x").replace("Bye _x", "Bye _i _x").replace("_x", name);
        assert_eq!(
            after(GREETINGS, &[], "Hi b.", &edited),
            "Hi b. | Bye 1 b. | Hi c. | Bye 2 c. | Done. | END"
        );
    }
}

#[test]
fn a_loop_that_has_to_count_afresh_is_no_exact_fit() {
    let counting = ":: A\n<<for _i to 0; _i lt 2; _i++>>\nHi _x.\nBye _i.\n<</for>>\nDone.";
    assert!(resume(GREETINGS, &[], "Hi b.", counting).starts_with("moved: "));
}

#[test]
fn a_widget_keeps_its_arguments_when_its_parameters_change() {
    let before =
        ":: A\n<<greet \"a\">>\nDone.\n:: W [widget]\n<<widget greet _who>>\nHi.\nBye _who.\n<</widget>>";
    assert_eq!(after(before, &[], "Hi.", &before.replace("_who", "_name")), "Hi. | Bye a. | Done. | END");
    let longer =
        before.replace("\"a\"", "\"a\" 5").replace("_who>>", "_who _n>>").replace("_who.", "_who _n.");
    assert_eq!(after(before, &[], "Hi.", &longer), "Hi. | Bye a 5. | Done. | END");
}

#[test]
fn a_recursive_widget_unwinds_after_an_edit() {
    let before = ":: A\n<<down 2>>\n:: W [widget]\n<<widget down _n>>\nIn _n.\n<<if _n gt 0>>\n<<down `_n - 1`>>\n<</if>>\n\
        Out _n.\n<</widget>>";
    let edited = before.replace("Out _n.", "Leaving _n.");
    assert_eq!(after(before, &[], "In 0.", &edited), "In 0. | Leaving 0. | Leaving 1. | Leaving 2. | END");
}

#[test]
fn options_made_by_a_loop_keep_their_values_after_an_edit() {
    let before = ":: A\n<<for _x range [\"a\", \"b\"]>>\n-> Take _x\n    Wait.\n    Took _x.\n<</for>>";
    let edited = before.replace("<<for", "New.\n<<for");
    assert_eq!(after(before, &[], "? Take a / Take b", &edited), "? Take a / Take b");
    assert_eq!(after(before, &[2], "Wait.", &edited), "Wait. | Took b. | END");
}

#[test]
fn a_link_that_stays_is_still_used_up_and_leaves_the_others() {
    let links =
        "<<linkreplace \"Desk\">>A pen.<</linkreplace>>\n<<linkreplace \"Bed\">>A sock.<</linkreplace>>";
    let own = format!(":: A\nA room.\n{links}\n[[Out]]\n:: Out\nOut.");
    let lent = format!(":: A\nA room.\n<<include L>>\n[[Out]]\n:: L\nThings.\n{links}\n:: Out\nOut.");
    for before in [own, lent] {
        let edited = before.replace("A room.", "A hall.\nDark.").replace("Things.", "Old things.\nDusty.");
        assert_eq!(after(&before, &[2], "A sock.", &edited), "A sock. | ? Desk / Out", "{before}");
        assert_eq!(after(&before, &[1], "? Bed / Out", &edited), "? Bed / Out", "{before}");
        assert_eq!(after(&before, &[2, 1], "A pen.", &edited), "A pen. | ? Out", "{before}");
    }
}

#[test]
fn a_saved_record_gets_the_fields_that_an_edit_adds() {
    let before = ":: StoryInit\n<<set $ann to {hp: 3}>>\n:: A\n<<set $ann.hp -= 1>>\nOw.\nHealth $ann.hp.";
    let edited = before.replace("hp: 3", "hp: 3, luck: 7") + "\nLuck $ann.luck.";
    assert_eq!(after(before, &[], "Ow.", &edited), "Ow. | Health 2. | Luck 7. | END");
}

#[test]
fn links_made_by_a_loop_keep_their_values_when_its_variable_is_renamed() {
    let before =
        ":: A\n<<for _x range [\"a\", \"b\"]>>\n[[Take _x->B][$took to _x]]\n<</for>>\nWell?\n:: B\n$took";
    assert_eq!(after(before, &[], "Well?", &before.replace("_x", "_item")), "Well? | ? Take a / Take b");
}

#[test]
fn links_from_earlier_rounds_are_kept() {
    let before = ":: A\n<<for _x range [1, 2]>>\nRound _x.\n<<include L>>\n<</for>>\n:: L\n[[B]]\n:: B\nB.";
    assert_eq!(after(before, &[], "Round 2.", &before.replace("<<for", "New.\n<<for")), "Round 2. | ? B / B");
}
