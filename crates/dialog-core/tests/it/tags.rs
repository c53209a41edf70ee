//! The tags of lines, options and passages, as a game sees them.

use dialog_core::{Event, OwnedEvent};

use crate::play::start;

/// The first line's text and tags.
fn line(written: &str) -> (String, Vec<String>) {
    let mut runner = start(&format!(":: A\n<<set $m to 1>>\n{written}"));
    let Event::Line(line) = runner.next().unwrap() else { panic!("`{written}` is no line") };
    (line.to_string(), line.tags().into_iter().map(Into::into).collect())
}

#[test]
fn a_tag_reaches_the_game_as_it_is_written() {
    for tag in
        ["mood:sad", "time:12:30", "bg:img/cafe.png", "url:http://x.y/z", "color:#fff", "m:$m", "気分:悲しい"]
    {
        assert_eq!(line(&format!("Hi $m #a:b #{tag}")), ("Hi 1".into(), vec!["a:b".into(), tag.into()]));
    }
}

#[test]
fn what_is_no_tag_stays_text() {
    for words in ["So #blessed", "At #10:30", "See #a:b now", "C#minor:key"] {
        assert_eq!(line(words), (words.into(), Vec::new()));
    }
    assert_eq!(line("Room #no:$m is free").0, "Room #no:1 is free");
}

#[test]
fn options_links_and_passages_have_tags_too() {
    let mut runner =
        start(":: A [night rain]\nHi.\n-> Duck #icon:shield\n-> Run\nSo.\n[[B]] #icon:door\n:: B\nB.");
    let mut next = |pick: bool| {
        let json = serde_json::to_value(OwnedEvent::from(runner.next().unwrap())).unwrap();
        if pick {
            runner.choose(0).unwrap();
        }
        json
    };
    assert_eq!(next(false)["node"], serde_json::json!({"name": "A", "tags": ["night", "rain"]}));
    let menu = next(true);
    assert_eq!(menu["options"][0]["tags"], serde_json::json!(["icon:shield"]));
    assert!(menu["options"][1].get("tags").is_none());
    next(false);
    assert_eq!(next(true)["options"][0]["tags"], serde_json::json!(["icon:door"]));
    assert!(next(false).get("node").is_none());
}
