//! The rules that generated stories do not come to.

use dialog_core::Declarations;

use crate::play::play;

#[test]
fn numbers_keep_their_kind() {
    assert_eq!(
        play("{7 / 2} {7 / 2.0} {-7 % 3} {1.0 / 3} {2.5 + 2.5} {true + 1}", &[]),
        ["3 3.5 -1 0.33333334 5 2"]
    );
    assert_eq!(
        play("{FLOOR(-1.5)} {CEILING(1.2)} {INT(-1.5)} {POW(2, 10)} {FLOAT(1) / 4}", &[]),
        ["-2 2 -1 1024 0.25"]
    );
    assert_eq!(play("{3 * 5 / 2}", &[]), ["6"], "ink divides before it multiplies");
}

#[test]
fn a_variable_can_change_its_type() {
    assert_eq!(play("VAR x = 1\n{x}\n~ x = \"one\"\n{x + 1}\n~ x = 0.5\n{x * 2}", &[]), ["1", "one1", "1"]);
}

#[test]
fn escapes_and_comments_are_not_shown() {
    let script = "A \\{brace\\} and \\# sign. // gone\n/* gone\ntoo */\nTODO: gone\n\\* no choice";
    assert_eq!(play(script, &[]), ["A {brace} and # sign.", "* no choice"]);
}

#[test]
fn a_file_from_windows_plays_the_same() {
    let script = "VAR n = 1\n* Go[.] on <>\n  {n:\n  - 1: once\n  }\n- -> END\n";
    assert_eq!(play(&script.replace('\n', "\r\n"), &[1]), ["? Go.", "Go on once"]);
    assert_eq!(play(script, &[1]), ["? Go.", "Go on once"]);
}

#[test]
fn a_label_and_its_echo_each_take_the_next_alternative() {
    let script = "- (top)\n+ \\ {&Tea|Rum|Ale}[?], please.\n-> top";
    assert_eq!(play(script, &[1, 1]), ["? Tea?", "Rum, please.", "? Ale?", "Tea, please.", "? Rum?"]);
}

#[test]
fn a_shuffle_shows_each_alternative_before_any_again() {
    let mut lines = play("- (top) {~a|b|c}\n{top < 6: -> top}", &[]);
    lines[..3].sort();
    lines[3..].sort();
    assert_eq!(lines, ["a", "b", "c", "a", "b", "c"]);
}

#[test]
fn items_of_two_lists_share_a_variable() {
    let script =
        "LIST A = x, y\nLIST B = (p), x\nVAR both = (A.x, p)\n{both} / {LIST_ALL(both)} / {both ? B.x}";
    assert_eq!(play(script, &[]), ["x, p / x, p, y, x / false"]);
}

#[test]
fn a_thread_s_choice_goes_on_in_the_tunnel_that_offered_it() {
    let script =
        "-> shop ->\nOutside.\n== shop\n<- wares(2)\n* Leave\n->->\n== wares(price)\n* Buy for {price}\n->->";
    assert_eq!(play(script, &[1]), ["? Buy for 2 / Leave", "Buy for 2", "Outside."]);
}

#[test]
fn running_out_of_content_is_an_error() {
    assert_eq!(play("-> hall\n== hall\nEmpty.", &[]), ["Empty.", "error: the story ran out of content"]);
    let used_up = play("-> hall\n== hall\n* Once -> hall", &[1]);
    assert_eq!(used_up, ["? Once", "Once", "error: the story ran out of content"]);
}

#[test]
fn a_tag_that_reads_as_a_command_directs_the_stage_before_its_line() {
    let script = "VAR place = \"inn\"\nRain. # bg: pier # mood: low\nDry. # bg {place} # bg";
    assert_eq!(
        play(script, &[]),
        ["! bg pier", "Rain. #bg: pier #mood: low", "! bg inn", "Dry. #bg inn #bg"]
    );
}

#[test]
fn each_mistake_is_named_where_it_is_with_its_cure() {
    let mistakes = [
        ("-> peir\n== pier\n-> END", "1:4", "did you mean `pier`?"),
        ("-> steps\n== pier\n= steps\n-> END", "1:4", "write `pier.steps`"),
        ("VAR gold = 1\n{glod}", "2:2", "did you mean `gold`?"),
        ("* {&a|b}", "1:4", "put `\\ ` first"),
        ("CONST A = 1\n~ A = 2", "2:3", "declare it with `VAR`"),
        ("-> f\n== function f\n~ return 1", "1:4", "call it: `~ f()`"),
        ("== a\n-> END\n== a\n-> END", "3:4", "rename one"),
    ];
    for (script, place, cure) in mistakes {
        let errors = dialog_ink::parse(script).compile(&Declarations::default()).unwrap_err().to_string();
        assert!(
            errors.contains(&format!("story.ink:{place}: error")) && errors.contains(cure),
            "{script}\n{errors}"
        );
    }
}

#[test]
fn any_part_of_a_story_is_read_without_a_panic() {
    let script = crate::writer::story(0, crate::writer::Style::Tangled);
    let mut random = fastrand::Rng::with_seed(1);
    let mut refused = 0;
    for _ in 0..40 {
        let start = random.usize(..script.len());
        let end = script.len().min(start + random.usize(1..40));
        let damaged = format!("{}{}", &script[..start], &script[end..]);
        refused += usize::from(dialog_ink::parse(&damaged).compile(&Declarations::default()).is_err());
    }
    assert!(refused > 8, "most cuts break the story, and {refused} did");
}
