//! Updating a PO file after its story was edited.

use dialog_core::{
    Declarations, PoFile, PoStatus, Story, parse_twee,
    story::{Node, StatementKind, Text},
};

fn update(story: &Story, po: &str) -> PoFile {
    let mut file = PoFile::parse(po).unwrap();
    file.update(&story.messages(&Declarations::default()), Some(&"fr".parse().unwrap()));
    file
}

/// The updated file without its header and what was extracted. A second update must change nothing.
fn merged(script: &str, po: &str) -> String {
    let story = parse_twee(format!(":: Start\n{script}")).into_result().unwrap();
    let written = update(&story, po).to_string();
    assert_eq!(update(&story, &written).to_string(), written);
    let is_extracted = |line: &str| ["#: ", "#. Narration", "#. After"].iter().any(|it| line.starts_with(it));
    let lines = written.lines().skip_while(|line| !line.is_empty());
    lines.filter(|line| !line.is_empty() && !is_extracted(line)).collect::<Vec<_>>().join("\n")
}

#[test]
fn all_that_a_translator_wrote_stays() {
    let po = "# Mine.\n#. By hand.\n#, no-wrap\nmsgid \"Cup\"\nmsgid_plural \"Cups\"\nmsgstr[0] \"Tasse\"\n\
        msgstr[1] \"Tasses\"\nmsgctxt \"Start\"\nmsgid \"Cup\"\nmsgstr \"Coupe\"\n\
        #, fuzzy\n#~| msgid \"Older\"\n#~ msgid \"Old\"\n#~ msgstr \"Vieux\"\n# The end.";
    assert_eq!(merged("Cup", po), po);
}

#[test]
fn the_header_keeps_its_fields_and_gains_the_rest() {
    let po =
        "# Licence.\nmsgid \"\"\nmsgstr \"X-Generator: Poedit\\ncontent-type: text/plain; charset=ASCII\"";
    let written = update(&Story::default(), po).to_string();
    assert!(written.starts_with("# Licence.\nmsgid \"\"\nmsgstr \"\"\n\"X-Generator: Poedit\\n\"\n"));
    assert!(
        written.contains("charset=UTF-8") && !written.contains("ASCII") && written.contains("Language: fr")
    );
}

#[test]
fn an_edit_is_fuzzy_and_a_cut_is_obsolete() {
    let po = "# Gruff.\nmsgid \"Helo, friend.\"\nmsgstr \"Salut.\"\nmsgid \"Cut.\"\nmsgstr \"Coupé.\"\n\
        msgid \"Never translated.\"\nmsgstr \"\"";
    assert_eq!(
        merged("Something new.\nHello, friend.", po),
        "msgid \"Something new.\"\nmsgstr \"\"\n\
         # Gruff.\n#, fuzzy\n#| msgid \"Helo, friend.\"\nmsgid \"Hello, friend.\"\nmsgstr \"Salut.\"\n\
         #~ msgid \"Cut.\"\n#~ msgstr \"Coupé.\""
    );
}

#[test]
fn a_second_edit_remembers_the_wording_that_was_translated() {
    let po = "#, fuzzy\n#| msgid \"雨が降る。\"\nmsgid \"雨が降った。\"\nmsgstr \"Il pleut.\"";
    assert_eq!(merged("また雨が降った。", po), po.replace("\"雨が降った", "\"また雨が降った"));
}

#[test]
fn a_line_that_comes_back_has_its_translation() {
    assert_eq!(merged("Back.", "#~ msgid \"Back.\"\n#~ msgstr \"Là.\""), "msgid \"Back.\"\nmsgstr \"Là.\"");
}

#[test]
fn ids_can_be_added_kept_and_dropped() {
    let tagged = "msgctxt \"a\"\nmsgid \"Go.\"\nmsgstr \"Va.\"";
    assert_eq!(merged("Go. #id:a", "msgid \"Go.\"\nmsgstr \"Va.\""), tagged);
    let was = "#, fuzzy\n#| msgctxt \"a\"\n#| msgid \"Go.\"";
    assert_eq!(
        merged("Leave! #id:a", tagged),
        format!("{was}\nmsgctxt \"a\"\nmsgid \"Leave!\"\nmsgstr \"Va.\"")
    );
    assert_eq!(merged("Go.", tagged), format!("{was}\nmsgid \"Go.\"\nmsgstr \"Va.\""));
}

#[test]
fn a_split_follows_its_text_through_an_edit() {
    let po = "msgctxt \"Fork\"\nmsgid \"Right.\"\nmsgstr \"À droite.\"\nmsgid \"Right.\"\nmsgstr \"Bon.\"";
    assert_eq!(
        merged("Right!\n:: Fork\nRight!", po),
        "#, fuzzy\n#| msgid \"Right.\"\nmsgid \"Right!\"\nmsgstr \"Bon.\"\n\
         #, fuzzy\n#| msgctxt \"Fork\"\n#| msgid \"Right.\"\nmsgctxt \"Fork\"\nmsgid \"Right!\"\nmsgstr \"À droite.\""
    );
}

#[test]
fn editing_one_use_of_a_shared_text_keeps_both() {
    let po = "msgid \"The door is shut.\"\nmsgstr \"Fermé.\"";
    assert_eq!(
        merged("The door is shut.\nThe door is shut!", po),
        format!("{po}\n#, fuzzy\n#| msgid \"The door is shut.\"\n{}", po.replace("shut.", "shut!"))
    );
}

#[test]
fn a_repeated_entry_is_joined_with_nothing_lost() {
    let po =
        "#~ msgid \"A\"\n#~ msgstr \"old\"\nmsgid \"A\"\nmsgstr \"new\"\n# Hm.\nmsgid \"A\"\nmsgstr \"\"";
    assert_eq!(merged("A", po), "# Also translated as: old\n# Hm.\nmsgid \"A\"\nmsgstr \"new\"");
}

#[test]
fn a_translation_written_in_rust_fills_its_entry() {
    let mut text = Text::plain("Hello.");
    text.tags_mut().translations.push(("fr".parse().unwrap(), "Bonjour.".into()));
    let story = Story::from(Node::built("greet", vec![StatementKind::Line { speaker: None, text }.into()]));
    assert!(update(&story, "").to_string().ends_with("#: greet\nmsgid \"Hello.\"\nmsgstr \"Bonjour.\"\n"));
}

#[test]
fn edited_lines_find_their_own_translations_even_when_moved() {
    let mut random = fastrand::Rng::with_seed(7);
    let words = ["the", "ferry", "is", "late", "again", "clock", "tower", "you", "never", "said", "bun", "a"];
    let line =
        |random: &mut fastrand::Rng| (0..14).map(|_| words[random.usize(..12)]).collect::<Vec<_>>().join(" ");
    let lines: Vec<_> = (0..2000).map(|_| line(&mut random)).collect();
    let po: String =
        lines.iter().map(|it| format!("msgid \"{it}\"\nmsgstr \"{}\"\n", it.to_uppercase())).collect();
    let mut script = lines.clone();
    script.iter_mut().step_by(20).for_each(|line| line.insert(random.usize(1..line.len()), 'X'));
    random.shuffle(&mut script);

    let file = update(&parse_twee(format!(":: Start\n{}", script.join("\n"))).value, &po);
    assert_eq!(file.entries.iter().filter(|entry| entry.status() == PoStatus::Fuzzy).count(), 100);
    for entry in &file.entries {
        assert_eq!(entry.translation(), entry.key.text.replace("X", "").to_uppercase());
    }
}
