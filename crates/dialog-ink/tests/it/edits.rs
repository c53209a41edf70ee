//! Saves that are loaded into an edited story, and rollback.

use dialog_core::{Save, Stored};

use crate::play::{start, step, transcript};

/// Plays `script` through some picks and `lines` more steps, saves, and plays on in `edited`.
fn after_edit(
    script: &str,
    picks: &[usize],
    lines: usize,
    edited: &str,
    later_picks: &[usize],
) -> Vec<String> {
    let mut runner = start(script);
    if let Some((last, earlier)) = picks.split_last() {
        transcript(&mut runner, earlier);
        runner.choose(last - 1).unwrap();
    }
    for _ in 0..lines {
        step(&mut runner);
    }
    let save = Save::from_bytes(&runner.save().to_bytes().unwrap()).unwrap();
    let mut later = start(edited);
    later.restore(&save).unwrap();
    transcript(&mut later, later_picks)
}

const INN: &str = "
-> inn
== inn
The fire is low.
- (talk)
* (ale) [Ale] You drink. -> talk
* [Song] -> song(2) -> talk
+ [Leave] Visits: {inn}, {talk}, {ale}. -> END
== song(verses)
A first verse.
Then {verses} more.
->->
";

#[test]
fn used_choices_and_counts_outlive_new_names_and_lines() {
    let edited =
        INN.replace("inn", "tavern").replace("talk", "chat").replace("* (ale)", "* [Stew] -> chat\n* (ale)");
    assert_eq!(after_edit(INN, &[1], 2, &edited, &[3]), ["? Stew / Song / Leave", "Visits: 1, 2, 1."]);
}

#[test]
fn a_save_in_a_tunnel_keeps_its_argument_and_its_way_back() {
    let edited =
        INN.replace("A first verse.", "A cough.\nA first verse.").replace("The fire", "Hm.\nThe fire");
    assert_eq!(after_edit(INN, &[2], 1, &edited, &[]), ["A first verse.", "Then 2 more.", "? Ale / Leave"]);
}

#[test]
fn a_save_in_a_function_goes_on_in_the_expression_that_called_it() {
    let script =
        "VAR n = 0\n~ n = 10 + count(2)\nIt is {n}.\n== function count(by)\nOne.\nTwo.\n~ return by * 2";
    let edited = script.replace("Two.", "And.\nTwo.").replace("~ n =", "Start.\n~ n =");
    assert_eq!(after_edit(script, &[], 1, &edited, &[]), ["One.", "And.", "Two.", "It is 14."]);
}

#[test]
fn a_menu_of_threads_gains_what_an_edit_adds_to_one() {
    let script = "<- wares(3)\n* [Leave] -> END\n== wares(price)\n* [Rope] Rope for {price}. -> END";
    let edited = format!("{script}\n* [Lamp] Lamp for {{price}}. -> END");
    assert_eq!(after_edit(script, &[], 1, &edited, &[2]), ["? Rope / Lamp / Leave", "Lamp for 3."]);
}

#[test]
fn a_list_keeps_its_items_when_their_numbers_change() {
    let script = "LIST Bag = rope, lamp, map\n~ Bag = (lamp, map)\nWait.\n{Bag} {LIST_VALUE(LIST_MIN(Bag))}";
    let edited = script.replace("= rope,", "= knife, rope,");
    assert_eq!(after_edit(script, &[], 1, &edited, &[]), ["Wait.", "lamp, map 3"]);
}

#[test]
fn the_alternatives_of_a_label_keep_their_count() {
    let script = "- (top)\n+ [{&a|b|c}] -> top";
    assert_eq!(after_edit(script, &[1], 1, script, &[1]), ["? b", "? c"]);
    assert_eq!(after_edit(script, &[1], 1, &format!("New.\n{script}"), &[1]), ["? b", "? c"]);
}

#[test]
fn rolling_back_takes_back_counts_and_used_choices() {
    let mut runner = start(INN);
    transcript(&mut runner, &[]);
    let at_menu = runner.snapshot();
    transcript(&mut runner, &[1, 1]);
    runner.rewind(&at_menu).unwrap();
    assert_eq!(transcript(&mut runner, &[3]), ["? Ale / Song / Leave", "Visits: 1, 1, 0."]);
}

#[test]
fn a_saved_divert_target_follows_its_renamed_knot() {
    let story = "VAR back = -> hub.top\n-> hub\n== hub\n- (top) Square.\n<- pockets(-> hub)\n+ [Go] -> back\n\
                 == pockets(-> to)\n+ [Pockets] Empty.\n- -> to";
    let edited = story.replace("hub", "square");
    let menu = "? Pockets / Go";
    assert_eq!(
        after_edit(story, &[], 2, &edited, &[1, 2]),
        [menu, "Empty.", "Square.", menu, "Square.", menu]
    );
}

#[test]
fn saved_items_follow_a_renamed_list_or_item_and_never_take_a_neighbours_place() {
    let story = "LIST Bag = rope, lamp, key\nVAR found = ()\n~ Bag += lamp\n~ found = (lamp, key)\nHm.\n{Bag}; {found}.";
    for (edited, expected) in [
        (story.replace("lamp", "torch"), "torch; torch, key."),
        (story.replace("Bag", "Pack"), "lamp; lamp, key."),
        (story.replace("lamp, ", "").replace("lamp", "key"), "; key."),
    ] {
        assert_eq!(after_edit(story, &[], 1, &edited, &[]), ["Hm.", expected]);
    }
}
