//! Catalogs of ink stories.

use dialog_core::{Pack, Runner};

use crate::play::{project, transcript};

fn keys(script: &str) -> Vec<String> {
    project(&[("a.ink", script)]).messages().iter().map(|message| message.text.key.to_string()).collect()
}

/// Plays in French, both from the scripts and from a pack that is opened with no parser.
fn in_french(script: &str, entries: &[(&str, &str)], picks: &[usize]) -> Vec<String> {
    let mut catalog = String::from("msgid \"\"\nmsgstr \"Language: fr\\n\"\n");
    for (source, translation) in entries {
        catalog += &format!("\nmsgid {source:?}\nmsgstr {translation:?}\n");
    }
    let project = project(&[("a.ink", script), ("locales/fr.po", &catalog)]);
    let pack = Pack::from_bytes(project.pack().unwrap()).unwrap();
    let [from_scripts, from_pack] = [project.compile().unwrap(), pack.compiled_game().unwrap()].map(|game| {
        let mut runner = Runner::new(game.program().clone()).unwrap();
        runner.set_language(game.language(&"fr".parse().unwrap()).unwrap());
        transcript(&mut runner, picks)
    });
    assert_eq!(from_scripts, from_pack);
    from_scripts
}

#[test]
fn a_line_is_one_message_as_it_is_typed() {
    let line = "{name} has {n} {n == 1:coin|coins}, {&so|and} on.";
    let script = format!("VAR n = 2\nVAR name = 7\n- (top) {line} # tag\n{{top < 2: -> top}}");
    assert_eq!(keys(&script), [line]);
    let french = "{&Donc|Et}, {n} {n == 1:pièce|pièces} pour {name}.";
    let played = in_french(&script, &[(line, french)], &[]);
    assert_eq!(played, ["Donc, 2 pièces pour 7. #tag", "Et, 2 pièces pour 7. #tag"]);
}

#[test]
fn a_choice_gives_two_whole_sentences() {
    let script = "* \"I am tired[.\"],\" I said.";
    assert_eq!(keys(script), ["\"I am tired.\"", "\"I am tired,\" I said."]);
    let entries = [("\"I am tired.\"", "Las."), ("\"I am tired,\" I said.", "Je me dis las.")];
    assert_eq!(in_french(script, &entries, &[1]), ["? Las.", "Je me dis las."]);
}

#[test]
fn the_words_of_a_function_are_translated_inside_their_sentence() {
    let script = "A {colour()} cat.\n== function colour\nblack";
    let entries = [("A {colour()} cat.", "Un chat {colour()}."), ("black", "noir")];
    assert_eq!(in_french(script, &entries, &[]), ["Un chat noir."]);
}

#[test]
fn a_translated_string_still_compares_as_it_is_written() {
    let script = "VAR fruit = \"apple\"\n{fruit == \"apple\": It is an {fruit}.}";
    let entries = [
        ("apple", "pomme"),
        ("{fruit == \"apple\": It is an {fruit}.}", "{fruit == \"apple\": Une {fruit}.}"),
    ];
    assert_eq!(in_french(script, &entries, &[]), ["Une pomme."]);
}

#[test]
fn glued_pieces_know_each_of_their_neighbours() {
    let project = project(&[(
        "a.ink",
        "Well?\n* [Pay] You cross <>\n* [Swim] You wade <>\n- to the island.\nIt rains.",
    )]);
    let mut glued = Vec::new();
    for message in project.messages().iter().filter(|it| it.continues || it.is_continued) {
        let [before, after] = [&message.continues_from, &message.continued_by]
            .map(|keys| keys.iter().map(ToString::to_string).collect::<Vec<_>>().join("|"));
        glued.push(format!("{before} < {} > {after}", message.text.key));
    }
    let expected = [
        " < You cross > to the island.",
        " < You wade > to the island.",
        "You cross|You wade < to the island. > ",
    ];
    assert_eq!(glued, expected);
}

#[test]
fn a_translation_can_have_its_own_languages_plurals() {
    let line = "{n} {n == 1:coin|coins}.";
    let script = format!("VAR n = 0\n{line}");
    let french = "[plural $n one=\"% pièce\" other=\"% pièces\"], [select $n 0=\"hélas\" other=\"oui\"].";
    assert_eq!(in_french(&script, &[(line, french)], &[]), ["0 pièce, hélas."]);
    assert_eq!(in_french(&script, &[(line, "[plural $n one=pièce].")], &[]), ["0 coins."]);
}
