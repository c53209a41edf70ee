//! Extracting texts, and reading catalogs for play.

use std::sync::Arc;

use dialog_core::{Game, GamePath, Locale, MemoryFiles, PoFile, Project, Runner};

use crate::play::play;

pub(crate) fn project(files: &[(&str, &str)]) -> Project {
    let files: MemoryFiles = files.iter().map(|&(path, text)| (GamePath::new(path).unwrap(), text)).collect();
    Project::from_files(Arc::new(files), "game", None)
}

pub(crate) fn transcript(game: &Game, locale: &str) -> Vec<String> {
    let mut runner = Runner::new(game.program().clone()).unwrap();
    runner.set_language(game.language(&locale.parse().unwrap()).unwrap());
    play(&mut runner, &[])
}

#[test]
fn the_template_has_all_that_a_player_sees_and_nothing_else() {
    let script = ":: StoryInit\nUnseen.\n<<set $rank to _(\"Cadet\")>>\n:: StoryAuthor\nSomeone\n\
        :: Start\n@ann Tea? #id:tea\n-> Yes\n    @bo Good.\n-> No\n<<input $name \"Name?\" \"Sam\">>\nYes";
    let config = "title = \"Tea\"\n[characters.ann]\nname = \"Ann\"\n[characters.me]\nname = \"$name\"";
    let project =
        project(&[("my story.twee", script), ("dialog.toml", config), ("glossary/tea.txt", "Hot.")]);
    let mut template = PoFile::default();
    template.update(&project.messages(), None);
    let written = template.to_string().replace("\u{2068}my story.twee\u{2069}", "S");
    let entries: Vec<_> =
        written.split("\n\n").skip(1).map(|it| it.trim().replace("\nmsgstr \"\"", "")).collect();
    assert_eq!(
        entries,
        [
            "#. Title of the game\n#: dialog.toml:1\nmsgid \"Tea\"",
            "#. Name of @ann\n#: dialog.toml:3\nmsgid \"Ann\"",
            "#. Name of @bo\n#: S:9\nmsgid \"bo\"",
            "#. Phrase in StoryInit, shown as a value\n#: S:3\nmsgid \"Cadet\"",
            "#. Said by @ann in Start\n#: S:7\nmsgctxt \"tea\"\nmsgid \"Tea?\"",
            "#. Option in Start\n#. After @ann: Tea?\n#. Narration in Start\n#. After @ann: Tea?\n#: S:8\n#: S:12\n\
             msgid \"Yes\"",
            "#. Said by @bo in Start\n#. After: Yes\n#: S:9\nmsgid \"Good.\"",
            "#. Option in Start\n#. After @ann: Tea?\n#: S:10\nmsgid \"No\"",
            "#. Prompt in Start\n#. After @ann: Tea?\n#: S:11\nmsgid \"Name?\"",
            "#. Default answer in Start\n#. After @ann: Tea?\n#: S:11\nmsgid \"Sam\"",
            "#. Glossary entry for [url=tea]\n#: glossary/tea.txt:1\nmsgid \"Hot.\"",
        ]
    );
}

#[test]
fn play_falls_back_through_files_and_languages() {
    let brazil = "msgid \"One.\"\nmsgstr \"po\"\n#, fuzzy\nmsgid \"Three.\"\nmsgstr \"fuzzy\"\n\
        #~ msgid \"Four.\"\n#~ msgstr \"obsolete\"";
    let game = project(&[
        ("a.dlg", "One.\nTwo.\nThree.\nFour."),
        ("locales/pt_BR.po", brazil),
        ("locales/pt-BR.json", r#"{"messages": {"One.": "json", "Two.": "json", "Three.": null}}"#),
        ("locales/pt.po", "msgid \"Three.\"\nmsgstr \"pt\""),
    ]);
    assert_eq!(transcript(&game.compile().unwrap(), "pt-br"), ["po", "json", "pt", "Four.", "END"]);
}

#[test]
fn strings_are_read_as_gettext_reads_them() {
    let text = "\u{feff}  msgid \"\"\r\n \"a\" \"b\"\r\n\r\nmsgstr\"\\303\\xa9\\t\\\"\\\\\" # note\r\n";
    let file = PoFile::parse(text).unwrap();
    assert_eq!(file.to_catalog(Default::default()).get(None, "ab"), Some("é\t\"\\"));
    assert!(file.to_string().ends_with("\n# note\n"));
}

#[test]
fn a_broken_catalog_names_the_place_and_the_cause() {
    for (text, expected) in [
        ("msgid \"a\"\nmsgstr \"b", "2:8: error: this string is not closed"),
        ("msgid \"a\"\nmsgstr \"say \"hi\"\"", "2:14: error: this is not a PO keyword"),
        ("msgid \"a\"\nmsgstr “b”", "2:8: error: this string has the wrong quotes"),
        ("msgid \"a\"\n\nmsgid \"b\"\nmsgstr \"\"", "1:1: error: this entry has no `msgstr`"),
        ("msgid \"a\"", "1:1: error: this entry has no `msgstr`"),
        ("msgid \"a\"\nmsgstr", "2:1: error: this keyword has no string"),
        ("msgstr \"a\"", "1:1: error: this keyword is out of place"),
        ("msgid \"a\"\nmsgstr[0] \"b\"", "2:1: error: this keyword is out of place"),
        ("msgid \"a\"\nmsgstr \"\\[\"", "2:9: error: PO has no such escape"),
        ("msgid \"a\"\nmsgstr \"\\351\"", "2:8: error: these escapes are not UTF-8"),
        ("\"a\"", "1:1: error: this string belongs to no keyword"),
        ("<<<<<<< HEAD", "1:1: error: this file has a merge conflict"),
        ("msgid \"a\"\nmsgstr \"b\"\nmsgid \"a\"\nmsgstr \"c\"", "3:7: error: this text has two different"),
    ] {
        let error = PoFile::parse(text).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}\n{error}");
    }
    let error = PoFile::parse_json("{\"messages\": {\n\"é\": 1}}").unwrap_err().to_string();
    assert!(error.contains("2:6: error: this is not a text"), "{error}");
}

#[test]
fn what_is_written_reads_back_the_same() {
    let pieces = [
        "msgid \"a\"\n",
        "msgid \"é\\n\\033b\"\n",
        "msgstr \"x\\\\\"\n",
        "msgstr \"\"\n",
        "msgctxt \"c\"\n",
        "\"d\"\n",
        "msgid_plural \"p\"\nmsgstr[0] \"0\"\n",
        "#~ ",
        "#| ",
        "# c\\\n",
        "#, fuzzy\n",
        "#",
        "\\",
        "é",
        "\"",
    ];
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(7), 0);
    for _ in 0..20_000 {
        let text: String = (0..random.usize(2..7)).map(|_| pieces[random.usize(..pieces.len())]).collect();
        if let Ok(file) = PoFile::parse(text.as_str()) {
            let written = file.to_string();
            assert_eq!(PoFile::parse(written.as_str()).unwrap().to_string(), written, "{text}");
            accepted += usize::from(!file.entries.is_empty());
        }
    }
    assert!(accepted > 100);
}

#[test]
fn a_reader_gets_the_script_of_their_region() {
    for (reader, offered, expected) in [
        ("zh_TW", "zh_Hans zh_Hant", "zh-Hant"),
        ("zh_HK.UTF-8", "zh zh_Hans zh_Hant", "zh-Hant"),
        ("zh_HK", "zh zh_CN zh_TW", "zh-TW"),
        ("zh-Hant-HK", "zh_Hant zh_TW zh_HK", "zh-HK"),
        ("zh-Hans-HK", "zh_HK zh_CN", "zh-CN"),
        ("zh_CN", "zh_Hant zh_Hans", "zh-Hans"),
        ("zh", "zh_Hant zh_Hans", "zh-Hans"),
        ("zh_TW", "en zh_Hans", "zh-Hans"),
        ("sr-Latn-RS", "sr sr_Latn", "sr-Latn"),
        ("pt_PT", "pt_BR pt", "pt"),
        ("pt_PT", "en pt_BR", "pt-BR"),
        ("fr", "en de", ""),
    ] {
        let offered: Vec<Locale> = offered.split(' ').map(|tag| tag.parse().unwrap()).collect();
        let nearest = reader.parse::<Locale>().unwrap().nearest(&offered);
        assert_eq!(nearest.map_or("", Locale::as_str), expected, "{reader}");
    }
}

#[test]
fn a_retired_code_counts_as_its_language_does() {
    let categories = |tag: &str| tag.parse::<Locale>().unwrap().plural_categories();
    assert_eq!(categories("iw"), categories("he"));
    assert_eq!(categories("iw").len(), 3);
}

#[test]
fn a_language_runs_the_way_of_its_script() {
    for (tags, expected) in [
        ("ar he_IL fa ur ckb pa-PK ms-Arab", dialog_core::Direction::Rtl),
        ("en ms ha az uz pa sd-Deva", dialog_core::Direction::Ltr),
    ] {
        for tag in tags.split(' ') {
            assert_eq!(tag.parse::<Locale>().unwrap().direction(), expected, "{tag}");
        }
    }
}
