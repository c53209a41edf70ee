//! Skip, auto and rollback.

use dialog_vn::{Pace, Phase, Playthrough, Settings, Slot};

use crate::support::*;

const FORK: &str = ":: Start\nOne.\nTwo.\n-> Left\n    Moss.\n-> Right\n    Three.\n    Sand.\nEnd.";

#[test]
fn skipping_stops_at_menus_and_at_unread_lines() {
    let mut play = started(FORK);
    play.set_pace(Pace::Skip);
    assert_eq!(play.pace(), Pace::Manual);
    read_on(&mut play);
    play.choose(1);
    play.move_on();
    assert_eq!(play.profile().completion(), 0.5);

    play.start();
    play.set_pace(Pace::Skip);
    wait(&mut play, 1.0);
    assert_eq!((play.phase(), play.pace()), (Phase::Menu, Pace::Manual));
    play.choose(1);
    play.set_pace(Pace::Skip);
    wait(&mut play, 1.0);
    assert_eq!((text(&play), play.pace(), play.reveal().shown), ("Sand.", Pace::Manual, 0));

    play.set_settings(Settings { skip_unread: true, ..Settings::default() });
    play.set_pace(Pace::Skip);
    wait(&mut play, 1.0);
    assert_eq!(play.phase(), Phase::Ended);
}

#[test]
fn auto_waits_by_length_rests_at_menus_and_ends_on_input() {
    let mut play = started(&format!(":: Start\nHi.\n{}\n-> On\nAgain.\nLast.", "word ".repeat(30)));
    play.set_pace(Pace::Auto);
    let mut frames = Vec::new();
    while play.phase() == Phase::Line {
        let revision = play.revision();
        frames.push((0..).find(|_| (wait(&mut play, 0.1), play.revision()).1 != revision).unwrap());
    }
    assert!((9..12).contains(&frames[0]) && (95..100).contains(&frames[1]), "{frames:?}");
    wait(&mut play, 99.0);
    assert_eq!((play.phase(), play.next_update()), (Phase::Menu, None));
    play.choose(0);
    assert_eq!(play.pace(), Pace::Auto);
    play.advance();
    wait(&mut play, 99.0);
    assert_eq!((text(&play), play.pace()), ("Again.", Pace::Manual));
}

fn voiced() -> (Playthrough, Listener) {
    let script = ":: Start\n<<music tune>>\n@ann One. #voice:a\n<<sfx bell>><<music tune>>\n@ann Two. #voice:a\nThree.";
    let files = [("audio/tune.ogg", ""), ("audio/bell.wav", ""), ("audio/voice/a.mp3", "")];
    let mut play = Playthrough::new(game_with(script, &files));
    let listener = Listener::on(&mut play);
    play.start();
    assert_eq!(listener.heard(), ["audio/voice/a.mp3", "audio/tune.ogg"]);
    (play, listener)
}

#[test]
fn auto_waits_for_the_voice() {
    let (mut play, listener) = voiced();
    play.set_pace(Pace::Auto);
    wait(&mut play, 60.0);
    assert_eq!(text(&play), "One.");
    listener.end_voice();
    let nap = play.next_update().unwrap();
    play.update(nap);
    assert_eq!(text(&play), "Two.");
    assert_eq!(listener.heard(), ["audio/bell.wav", "audio/voice/a.mp3"]);
}

#[test]
fn skipping_rolling_back_and_loading_make_no_noise() {
    let (mut play, listener) = voiced();
    play.set_settings(Settings { skip_unread: true, ..Settings::default() });
    play.set_pace(Pace::Skip);
    wait(&mut play, 0.006);
    assert_eq!(text(&play), "Three.");
    assert!(play.roll_back());
    play.save(Slot::Quick).unwrap();
    play.load(Slot::Quick).unwrap();
    assert!(listener.heard().is_empty());
    play.leave();
    play.load(Slot::Quick).unwrap();
    play.replay_voice(&play.backlog().get(0, play.runner()).unwrap().line);
    assert_eq!(listener.heard(), ["audio/tune.ogg", "audio/voice/a.mp3"]);
}

#[test]
fn rollback_restores_variables_once_marks_rolls_and_the_stage() {
    let mut play = started(
        ":: Start\n<<bg white with cut>>\nHall.\n-> Roll <<once>>\n    <<set $n += random(1, 1000000)>><<bg black>>\n    Got $n.\n    <<again>>\n-> Stay",
    );
    let hall = play.stage();
    read_on(&mut play);
    play.choose(0);
    let rolled = read_on(&mut play);
    assert_eq!(options(&play), ["Stay"]);
    assert!(play.roll_back() && play.roll_back());
    assert_eq!((options(&play), play.stage(), backlog(&play).len()), (vec!["Roll", "Stay"], hall, 1));
    assert!(play.roll_forward());
    assert_eq!(text(&play), rolled[0]);
    assert!(play.roll_back() && play.choose(0) && !play.roll_forward());
    assert_eq!(read_on(&mut play), rolled);
}

#[test]
fn rollback_goes_200_steps_with_a_full_backlog() {
    let mut play = started(":: Start\n<<set $n += 1>>\nRound $n.\n[[Start]]");
    for _ in 0..1000 {
        play.move_on();
        play.choose(0);
    }
    assert!((0..200).all(|_| play.roll_back()));
    assert_eq!((text(&play), play.backlog().len()), ("Round 901.", 200));
    while play.roll_back() {}
    assert_eq!(play.backlog().len(), 200);
    assert_eq!(backlog(&play).last().unwrap(), text(&play));
}

#[test]
fn a_line_with_an_id_plays_the_clip_of_that_name_if_there_is_one() {
    let mut play =
        Playthrough::new(game_with(":: Start\nOne. #id:a\nTwo. #id:b", &[("audio/voice/a.mp3", "")]));
    let listener = Listener::on(&mut play);
    play.start();
    assert_eq!(listener.heard(), ["audio/voice/a.mp3"]);
    play.move_on();
    assert!(listener.heard().is_empty() && play.take_notices().is_empty());
}
