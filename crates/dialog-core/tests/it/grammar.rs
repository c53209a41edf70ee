//! What translations can do with numbers, members and the variables listed under `grammar`.

use crate::catalogs::{project, transcript};

/// The last line of a script, in a translation.
fn translated(logic: &str, source: &str, locale: &str, translation: &str) -> String {
    let catalog = serde_json::json!({"locale": locale, "messages": {source: translation}}).to_string();
    let script = format!(":: A\n<<set $gender to \"f\", {logic}>>\n{source}");
    let path = format!("locales/{locale}.json");
    let files = [("a.twee", &*script), (&path, &catalog), ("dialog.toml", "grammar = ['gender']")];
    transcript(&project(&files).compile().unwrap(), locale).remove(0)
}

#[test]
fn numbers_are_written_as_the_language_does() {
    let both = "[number $n decimals=2] $n";
    let expected = [
        ("de", "1.234.567,50 1234567,5!"),
        ("fr", "1\u{202f}234\u{202f}567,50 1234567,5!"),
        ("hi", "12,34,567.50 1234567.5!"),
        ("ja", "1,234,567.50 1234567.5!"),
    ];
    for (locale, written) in expected {
        assert_eq!(translated("$n to 1234567.5", both, locale, &format!("{both}!")), written);
    }
}

#[test]
fn ordinals_follow_the_rules_of_the_translation() {
    let french = "[ordinal $n one=\"%er\" other=\"%e\"]";
    assert_eq!(translated("$n to 1", "No. $n", "fr", french), "1er");
    assert_eq!(translated("$n to 21", "No. $n", "fr", french), "21e");
}

#[test]
fn a_translation_reads_only_the_listed_variables() {
    let select = |variable| format!("[select {variable} f=\"Spóźniłaś\" other=\"Spóźniłeś\"] się.");
    assert_eq!(translated("$other to \"f\"", "Late.", "pl", &select("$gender")), "Spóźniłaś się.");
    assert_eq!(translated("$other to \"f\"", "Late.", "pl", &select("$other")), "Late.");
}

#[test]
fn a_translation_shows_only_the_members_that_its_source_does() {
    let ann = "_p to {name: \"Ann\", hp: 3}";
    assert_eq!(translated(ann, "_p.name has _p.hp.", "de", "_p.hp hat _p.name."), "3 hat Ann.");
    assert_eq!(translated(ann, "Left: _p.hp.", "de", "Rest: _p.name."), "Left: 3.");
}

#[test]
fn phrases_in_a_list_are_translated() {
    let catalog = r#"{"locale": "de", "messages": {"rope": "Seil", "lamp": "Lampe"}}"#;
    let script = ":: A\n<<set $bag to [_(\"rope\"), _(\"lamp\")]>>\n$bag[1]; <<= $bag.join(\" & \")>>";
    let game = project(&[("a.twee", script), ("locales/de.json", catalog)]).compile().unwrap();
    assert_eq!(transcript(&game, "de")[0], "Lampe; Seil & Lampe");
}

#[test]
fn a_catalog_names_the_listed_variables_once() {
    let mut file = dialog_core::PoFile::default();
    file.list_grammar(&["rank".into()]);
    file.list_grammar(&["gender".into(), "age".into()]);
    assert!(file.to_string().starts_with("#. Any translation may read: $gender, $age\nmsgid \"\""), "{file}");
}
