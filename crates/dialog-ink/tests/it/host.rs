//! What a game does with a story from Rust.

use std::sync::{Arc, Mutex};

use dialog_core::{ScriptId, Value};

use crate::play::{start, step, transcript};

#[test]
fn an_external_is_called_once_and_its_fallback_only_without_it() {
    let script = "EXTERNAL roll()\nA line.\n<> Then {roll()}.\nLast.\n== function roll()\n~ return 1";
    assert_eq!(transcript(&mut start(script), &[]), ["A line. Then 1.", "Last."]);

    let mut runner = start(script);
    let calls = Arc::new(Mutex::new(0));
    let counted = calls.clone();
    runner.define("roll", move |_| {
        *counted.lock().unwrap() += 1;
        Ok(Value::from(6))
    });
    assert_eq!(transcript(&mut runner, &[]), ["A line. Then 6.", "Last."]);
    assert_eq!(*calls.lock().unwrap(), 1);
}

#[test]
fn a_watcher_hears_of_a_change_only_when_play_has_come_to_it() {
    let mut runner = start("VAR gold = 0\nOne.\n~ gold = 5\nTwo.\n~ gold = 5\nThree.");
    let heard = Arc::new(Mutex::new(Vec::new()));
    let notes = heard.clone();
    runner.watch("gold", move |gold| notes.lock().unwrap().push(gold.to_string())).unwrap();
    step(&mut runner);
    assert!(heard.lock().unwrap().is_empty());
    transcript(&mut runner, &[]);
    assert_eq!(*heard.lock().unwrap(), ["5"]);
}

#[test]
fn a_function_gives_its_value_and_lines_and_play_stays_where_it_was() {
    let mut runner =
        start("VAR n = 0\nOne.\nTwo {n}.\n== function add(by)\n~ n += by\nAdded {by}.\n~ return n * 2");
    step(&mut runner);
    let called = runner.evaluate("add", &[4.into()]).unwrap();
    assert_eq!((called.value, called.lines), (Some(8.into()), vec!["Added 4.".to_owned()]));
    assert_eq!(transcript(&mut runner, &[]), ["Two 4."]);
    assert!(runner.evaluate("add", &[]).is_err() && runner.evaluate("missing", &[]).is_err());
}

#[test]
fn flows_have_their_own_places_and_one_state() {
    let mut runner = start(
        "VAR n = 0\n* Main\n- Main has {n}, {radio}.\n-> END\n== radio(by)\n~ n += by\n* Tune\n- -> DONE",
    );
    assert_eq!(transcript(&mut runner, &[]), ["? Main"]);
    runner.switch_to(ScriptId(1));
    runner.start_with("radio", &[3.into()]).unwrap();
    assert_eq!(transcript(&mut runner, &[]), ["? Tune"]);
    runner.switch_to(ScriptId(0));
    assert_eq!(transcript(&mut runner, &[1]), ["? Main", "Main", "Main has 3, 1."]);
}
