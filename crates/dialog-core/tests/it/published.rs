//! Stories that Twine has published as web pages.

use dialog_core::Runner;

use crate::{catalogs::project, play::play};

const PAGE: &str = r#"<!DOCTYPE html>
<html><head><script>var tag = "<tw-passagedata name='No'>";</script></head><body>
<tw-storydata name="Tea &amp; Cake" startnode="2" format="SugarCube" ifid="A1"><style role="stylesheet"></style>
<tw-passagedata pid="1" name="Zoë&#39;s" tags="">Cups: $cups.</tw-passagedata><tw-passagedata pid="2" name="Door" tags="">&lt;&lt;set $cups to 2&gt;&gt;
&quot;Come in.&quot;
[[Enter-&gt;Zoë&#39;s]]</tw-passagedata></tw-storydata></body></html>"#;

fn errors(page: &str) -> String {
    project(&[("story.html", page)]).compile().unwrap_err().to_string()
}

#[test]
fn a_page_plays_from_its_start_however_it_was_saved() {
    for page in [PAGE.into(), PAGE.replace('\n', "\r\n"), format!("\u{feff}{PAGE}")] {
        let game = project(&[("story.html", &page)]).compile().unwrap();
        assert_eq!(game.title(), "Tea & Cake");
        let played = play(&mut Runner::new(game.program().clone()).unwrap(), &["1"]);
        assert_eq!(played, ["\"Come in.\"", "? Enter", "Cups: 2.", "END"]);
    }
}

#[test]
fn beside_a_script_a_page_is_left_alone() {
    let game = project(&[("story.html", PAGE), ("a.twee", ":: Door\nOurs.")]).compile().unwrap();
    assert_eq!(game.program().nodes().len(), 1);
}

#[test]
fn a_mistake_is_reported_on_its_line_of_the_page() {
    let found = errors(&PAGE.replace("Enter-&gt;Zoë", "Enter-&gt;Zo"));
    assert!(found.starts_with("story.html:6:"), "{found}");
}

#[test]
fn a_page_that_is_cut_short_is_refused() {
    let found = errors(PAGE.split_once("&quot;Come").unwrap().0);
    assert!(found.contains("ends in the middle of its story"), "{found}");
}
