//! Catalogs, and the translations that Yarn's own tools have made.

use dialog_core::{Pack, PoFile, Runner, ScriptLanguage};
use dialog_yarn::Yarn;

use crate::play::{project, script, transcript};

/// Plays in a language, both from the scripts and from a pack that is opened with no parser.
fn translated(source: &str, language: &str, catalog: &str) -> Vec<String> {
    let project = project(&[("a.yarn", source), (&format!("locales/{language}.po"), catalog)]);
    let pack = Pack::from_bytes(project.pack().unwrap()).unwrap();
    let [from_scripts, from_pack] = [project.compile().unwrap(), pack.compiled_game().unwrap()].map(|game| {
        let mut runner = Runner::new(game.program().clone()).unwrap();
        runner.set_language(game.language(&language.parse().unwrap()).unwrap());
        transcript(&mut runner, &[])
    });
    assert_eq!(from_scripts, from_pack);
    from_scripts
}

/// The catalog that is started from the strings files among these, which begin with the script.
fn imported(files: &[(&str, &str)], language: &str) -> String {
    let project = project(files);
    let locale = language.parse().unwrap();
    let scripts: Vec<_> = project.scripts.iter().map(|script| &script.source).collect();
    let entries = Yarn.import_translations(&scripts, &*project.files, &locale).into_result().unwrap();
    let mut catalog = PoFile::default();
    catalog.entries.extend(entries.into_iter().map(Into::into));
    catalog.update(&project.messages(), Some(&locale));
    catalog.to_string()
}

#[test]
fn a_translation_moves_values_and_has_plurals_and_markup_of_its_own() {
    let source = script(
        "<<declare $n = 5>>\nAnn: {$n} oars, {$n > 1}. #line:oars\nRain. #line:rain\nRain. #shadow:rain\nHi {$n}.",
    );
    let catalog = r#"
        msgctxt "oars"
        msgid "{$n} oars, {$n > 1}."
        msgstr "{$n>1}: [wave][plural value={$n} one=\"% wiosło\" few=\"% wiosła\" many=\"% wioseł\"/][/wave] #1."

        msgctxt "rain"
        msgid "Rain."
        msgstr "Deszcz."

        msgid "Hi {$n}."
        msgstr "Cześć {$other}."
    "#;
    assert_eq!(
        translated(&source, "pl", catalog),
        ["Ann: True: 5 wioseł #1.", "Deszcz.", "Deszcz.", "Hi 5."]
    );
}

const SCRIPT: &str = "title: Start
---
<<declare $n = 2>>
<<declare $cat = \"Tom\">>
Ann: I have {$n} oars for {$cat}. #line:oars
{$cat}: Mew, {$n}. #line:mew
No id.
Changed. #line:changed
-> Ann: Go \\{now\\}. #line:go
===";

#[test]
fn a_strings_file_starts_a_catalog_and_nothing_in_it_is_lost() {
    let strings = "language,id,text,file,node,lineNumber,lock,comment
fr,line:oars,\"Anne : Pour {1}, j’ai {0} rames.\",a.yarn,Start,5,0,
fr,line:mew,\"{0}: Miaou, {1}.\",a.yarn,Start,6,0,
fr,line:a.yarn-Start-2,Sans nom.,a.yarn,Start,7,0,
fr,line:changed,(NEEDS UPDATE) Changé.,a.yarn,Start,8,0,
fr,line:go,Anne : Va {vite}.,a.yarn,Start,9,0,
fr,line:gone,Disparu.,a.yarn,Start,30,0,
de,line:oars,Ruder.,a.yarn,Start,5,0,
";
    let catalog = imported(
        &[("a.yarn", SCRIPT), ("all strings.csv", strings), ("items.csv", "name,price\nrope,3")],
        "fr",
    );
    assert_eq!(
        translated(SCRIPT, "fr", &catalog),
        ["Anne: Pour Tom, j’ai 2 rames.", "Tom: Miaou, 2.", "Sans nom.", "Changed.", "? Anne : Va {vite}."]
    );
    assert!(catalog.contains("#, fuzzy") && catalog.contains("msgstr \"Changé.\""), "{catalog}");
    assert!(catalog.contains("#~ msgstr \"Disparu.\""), "{catalog}");
}

#[test]
fn a_strings_file_is_found_by_its_name_or_by_the_project() {
    let strings = "\u{feff}id;text\r\nline:oars;アン：{1}に{0}本。\r\n";
    let listing = r#"{"localisation": {"ja": {"strings": "./Text/Japanese.csv"}}}"#;
    for files in
        [&[("ja.strings.csv", strings)][..], &[("Text/Japanese.csv", strings), ("a.yarnproject", listing)]]
    {
        let catalog = imported(&[&[("a.yarn", SCRIPT)], files].concat(), "ja");
        assert_eq!(translated(SCRIPT, "ja", &catalog)[0], "アン: Tomに2本。");
    }
}

#[test]
fn a_name_that_a_catalog_cannot_hold_is_reported_and_kept() {
    let source = script("<<declare $n = 2>>\nGuard: A. #line:a\nGuard: B. #line:b\nGuard {$n}: C. #line:c");
    let files = [("a.yarn", &*source), ("fr.csv", "id,text\na,Garde: A!\nb,Gardienne: B!\nc,Garde {0}: C!")];
    assert_eq!(
        import_findings(&files),
        [
            "`Guard` is already `Garde`, so `Gardienne` is kept only as an obsolete entry",
            "a name with a value in it is not translated, so `Garde {$n}` is kept only as an obsolete entry",
        ]
    );
    let catalog = imported(&files, "fr");
    assert!(catalog.contains("#~ msgstr \"Gardienne\"") && catalog.contains("#~ msgstr \"Garde {$n}\""));
}

#[test]
fn a_strings_file_that_the_project_names_has_to_be_there() {
    let listing = r#"{"localisation": {"fr": {"strings": "French.csv"}}}"#;
    assert_eq!(
        import_findings(&[("a.yarn", SCRIPT), ("a.yarnproject", listing)]),
        ["the strings of `fr` are not in the folder that was opened"]
    );
}

fn import_findings(files: &[(&str, &str)]) -> Vec<String> {
    let project = project(files);
    let scripts: Vec<_> = project.scripts.iter().map(|script| &script.source).collect();
    let imported = Yarn.import_translations(&scripts, &*project.files, &"fr".parse().unwrap());
    imported.diagnostics.iter().map(|it| it.message.clone()).collect()
}
