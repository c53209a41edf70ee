//! Each warning, beside the stories that look like it and are fine.

use crate::project;

/// Each finding as its code, its line and the text that it marks.
fn findings(files: &[(&str, &str)]) -> Vec<String> {
    let diagnostics = dialog_check::check(&project(files)).diagnostics;
    let marked = |it: &dialog_core::Diagnostic| match it.source.text() {
        "" => format!("{} {}", it.code, it.source.name()),
        _ => format!("{} {} {}", it.code, it.line(), it.source.slice(it.span)),
    };
    diagnostics.iter().map(marked).collect()
}

fn twee(script: &str) -> Vec<String> {
    findings(&[("a.twee", script)])
}

const CLEAN: [&str; 0] = [];

#[test]
fn errors_and_warnings_come_in_one_run() {
    assert_eq!(
        twee(":: Start\n<<set $a to 1>>\n[[Celar]]\n:: Cellar\nDark."),
        ["unread-variable 2 $a", "unknown-node 3 Celar", "unreachable-node 4 Cellar"]
    );
}

#[test]
fn an_island_is_unreachable_even_if_its_nodes_lead_to_each_other() {
    assert_eq!(
        twee(":: Start\nHi.\n:: A\n[[B]]\n:: B\n[[A]]"),
        ["unreachable-node 3 A", "unreachable-node 5 B"]
    );
    let fine = ":: StoryAuthor\nMe\n:: StoryInit\n<<include Setup>>\n:: Setup\n:: Start\nHi.\n:: Shop [entry]\n[[Till]]\n:: Till";
    assert_eq!(twee(fine), CLEAN);
    let handed = ":: Start\n<<minigame Won>><<bg black>>\n:: Won\n<<end>>\n:: black";
    let config = "commands = ['minigame NODE']";
    assert_eq!(findings(&[("a.twee", handed), ("dialog.toml", config)]), ["unreachable-node 5 black"]);
}

#[test]
fn a_start_that_is_only_the_first_passage() {
    assert_eq!(twee(":: Hall\nHi."), ["implicit-start 1 Hall"]);
    assert_eq!(twee(":: StoryData\n{\"start\": \"Hall\"}\n:: Hall\nHi."), CLEAN);
    assert_eq!(findings(&[("a.twee", ":: Hall\nHi."), ("dialog.toml", "start = 'Hall'")]), CLEAN);
    assert_eq!(findings(&[("a.dlg", "Hi.")]), CLEAN);
}

#[test]
fn a_temporary_variable_is_read_across_an_include_of_twine() {
    let story = ":: StoryData\n{\"format\": \"SugarCube\"}\n:: Start\n<<set _a to 1, _b to 2>><<include I>>\n:: I\n_a";
    assert_eq!(twee(story), ["unread-variable 4 _b"]);
}

#[test]
fn variables_that_only_feed_themselves_are_unread() {
    assert_eq!(
        twee(
            ":: Start\n<<set $a += 1, $b to $b + 1, _c to 2>>\n<<input $d \"Who?\">>\n[[Next]]\n:: Next\n<<set _c to 1>>_c"
        ),
        ["unread-variable 2 $a", "unread-variable 2 $b", "unread-variable 2 _c", "unread-variable 3 $d"]
    );
    let config = "[variables]\nscore = 0\n[characters.me]\nname = '$name'";
    let script = ":: Start\n<<set $name to 'A', $score to 1>>\n<<switch random(1, 2)>>\n<<default>>\n@me Hi.\n<</switch>>";
    assert_eq!(findings(&[("a.twee", script), ("dialog.toml", config)]), CLEAN);
}

#[test]
fn what_follows_a_jump_is_reported_once() {
    assert_eq!(twee(":: Start\n<<goto B>>\nOne.\nTwo.\n:: B"), ["after-jump 3 One."]);
    assert_eq!(
        twee(":: Start\n-> [[B]]\n    Lost.\n-> Stay\n    <<again>>\nOne.\n:: B"),
        ["after-jump 6 One."]
    );
    assert_eq!(
        twee(":: Start\n<<if random(0, 1)>><<leave>><<else>><<goto B>><</if>>\nOne.\n:: B"),
        ["after-jump 3 One."]
    );
    assert_eq!(
        twee(":: Start\n-> Ask <<once>>\n    <<again>>\nOne.\n<<if random(0, 1)>><<leave>><</if>>\nTwo."),
        CLEAN
    );
}

#[test]
fn a_passage_runs_out_only_where_endings_are_marked() {
    let story = |body: &str| twee(&format!(":: Start\n[[A]] [[End]]\n:: End\n<<end>>\n:: A\n{body}"));
    for body in ["Hm.", "<<if random(0, 1)>>[[End]]<</if>>", "-> [[End]]\n-> Stay", "<<call B>>\n:: B\nHm."] {
        assert_eq!(story(body), ["runs-out 5 A"], "{body}");
    }
    for body in [
        "[[End]]",
        "<<call End>>",
        "<<include B>>\n:: B\n[[End]]",
        "<<call B>>\n<<end>>\n:: B\n[[C]]\n:: C\nBack.",
        "<<if visited() is 1>>[[End]]<</if>>\n<<if visited() gt 1>>[[Start]]<</if>>",
        "<<if visited() is 1>><<goto End>><<elseif visited() gt 1>><<goto Start>><</if>>",
    ] {
        assert_eq!(story(body), CLEAN, "{body}");
    }
    assert_eq!(twee(":: Start\n[[A]]\n:: A\nThe end."), CLEAN);
}

#[test]
fn links_that_look_like_options() {
    assert_eq!(twee(":: Start\n-> Go\n    [[B]]\n-> Stay\n:: B"), ["link-in-options 3 [[B]]"]);
    assert_eq!(twee(":: Start\n-> Go\n-> Stay\n[[B]]\n:: B"), ["link-after-options 4 [[B]]"]);
    assert_eq!(twee(":: Start\n-> [[Go->B]]\n-> Stay\nYou see a [[B]].\n:: B"), CLEAN);
}

#[test]
fn assets_that_are_missing_miscased_or_unused() {
    let script = ":: Start\n<<bg cafe>>\n<<bg pier>>\n<<bg pier>>\n<<show ann sad>>\n@ann(glad) Hi. #voice:a1\n<<show bo>>";
    let files =
        ["images/Cafe.png", "images/ann/body.png", "images/ann/face/sad.png", "audio/spare.ogg", "cover.png"];
    let files: Vec<_> = files.into_iter().map(|path| (path, "")).chain([("a.twee", script)]).collect();
    assert_eq!(
        findings(&files),
        [
            "asset-case 2 cafe",
            "missing-asset 3 pier",
            "missing-asset 6 glad",
            "missing-asset 6 a1",
            "missing-asset 7 bo",
            "unused-asset audio/spare.ogg"
        ]
    );
}

#[test]
fn assets_that_no_script_names_may_still_be_used() {
    let script = ":: Start\n<<bg black>>\n<<cg white>>\n<<cg off>>\n<<music stop>>\n<<bg a>>";
    let files =
        [("a.twee", script), ("images/a.png", ""), ("locales/fr/images/a.png", ""), ("audio/title.ogg", "")];
    assert_eq!(findings(&files), CLEAN);
    let theme = "[theme]\ntitle_image = 'logo'\ntitle_music = 'tune'";
    assert_eq!(
        findings(&[("a.dlg", "Hi."), ("dialog.toml", theme), ("images/logo.png", "")]),
        ["missing-asset 3 tune"]
    );
    let computed = ":: Start\n<<bg `either('a', 'b')`>>";
    assert_eq!(
        findings(&[("a.twee", computed), ("images/a.png", ""), ("audio/b.ogg", "")]),
        ["unused-asset audio/b.ogg"]
    );
}

#[test]
fn speakers_are_checked_once_characters_are_declared() {
    let script = ("a.twee", ":: Start\n@ann Hi.\n@anne Ho.\n@anne Hum.");
    assert_eq!(findings(&[script]), CLEAN);
    assert_eq!(findings(&[script, ("dialog.toml", "[characters.ann]")]), ["unknown-speaker 3 anne"]);
}

#[test]
fn ids_and_terms() {
    assert_eq!(twee(":: Start\nA cat. #id:a\n-> A hat. #id:a"), ["duplicate-id 3 a"]);
    let script = ":: Start\n[url=cog]Cogs[/url] and [url=pin]pins[/url].";
    assert_eq!(findings(&[("a.twee", script), ("glossary/cog.txt", "A wheel.")]), ["unknown-term 2 pin"]);
}

#[test]
fn a_typographic_dash_is_suspect_only_where_a_hyphen_would_work() {
    assert_eq!(findings(&[("a.dlg", "@ann\n@bo\n— Hi.\n—5 degrees")]), ["typographic-dash 3 —"]);
    assert_eq!(findings(&[("a.dlg", "@ann\n@bo\n– Hi.")]), ["look-alike 3 –"]);
    assert_eq!(twee(":: Start\n@ann Hi.\n@bo Ho.\n— Hum."), ["typographic-dash 4 —"]);
    assert_eq!(twee(":: Start\n— Bonjour, dit-elle.\n@ann — Hi.\n@bo Ho."), CLEAN);
}

#[test]
fn what_other_formats_add_by_themselves_is_not_blamed_on_the_writer() {
    let cutscene = "(dirtyblobwars-cutscene (version 1) (page (text \"Long ago.\")))";
    assert_eq!(findings(&[("intro.cutscene", cutscene)]), CLEAN);
    let first = "Hi.\n@unnamed\n[Options]\n{script:b,jump:in}Go\n{jump:done}Stay\n@done\n@[exit]";
    assert_eq!(findings(&[("a.ez", first), ("b.ez", "[Fullscreen]\n@in\nInside.")]), CLEAN);
    assert_eq!(findings(&[("a.ez", "Hi.\n@[exit]\n@lost\nNever.")]), ["unreachable-node 3 lost"]);
}

/// The advice that goes with the first finding.
fn advice(files: &[(&str, &str)]) -> String {
    dialog_check::check(&project(files)).diagnostics[0].help.as_deref().unwrap_or_default().into()
}

#[test]
fn an_item_that_nothing_gives() {
    let slip = ":: Start\n<<give \"Ann’s key\">>\n<<if has(\"Ann's key\")>>Open.<</if>>";
    assert_eq!(twee(slip), ["ungiven-item 3 \"Ann's key\""]);
    assert_eq!(advice(&[("a.twee", slip)]), "did you mean `Ann’s key`?");
    let asks = ":: Start\n<<= count(\"map\")>> <<= has(\"map\")>>\n<<take \"coin\">>";
    assert_eq!(twee(asks), ["ungiven-item 2 \"map\"", "ungiven-item 3 coin"]);
    assert_eq!(twee(&format!("{asks}\n<<give `either(\"map\", \"coin\")`>>")), CLEAN);
    assert_eq!(twee(&format!("{asks}\n<<set $it to \"map\">><<give $it>>")), CLEAN);

    // A game with code of its own may give items there.
    let hosted = |script| findings(&[("a.twee", script), ("dialog.toml", "commands = ['shop']")]);
    assert_eq!(hosted(asks), CLEAN);
    assert_eq!(hosted(slip).len(), 1);
}

#[test]
fn hiding_someone_who_is_never_shown() {
    let files = |script| [("a.twee", script), ("images/sylvie/body.png", "")];
    let slip = files(":: Start\n<<show sylvie>>\n<<hide silvie>>");
    assert_eq!(findings(&slip), ["hide-unshown 3 silvie"]);
    assert_eq!(advice(&slip), "did you mean `sylvie`?");
    assert_eq!(findings(&files(":: Start\n<<hide sylvie>>\n[[B]]\n:: B\n<<show sylvie>>")), CLEAN);
    assert_eq!(findings(&files(":: Start\n<<set $who to \"sylvie\">><<show $who>><<hide sylvie>>")), CLEAN);
}

#[test]
fn an_arrow_typed_as_one_sign() {
    assert_eq!(twee(":: Start\nWell?\n→ Yes\n  ➜No"), ["look-alike 3 →", "look-alike 4 ➜"]);
    let slips = ["look-alike 2 -->", "look-alike 3 =>", "look-alike 4 - >"];
    assert_eq!(twee(":: Start\n--> Left\n=> Up\n- > Down"), slips);
    assert_eq!(twee(":: Start\nA → B\n&#8594; Exit\n@ann → there\n→ [[B]]\n:: B\nHi."), CLEAN);
}

#[test]
fn another_engines_markup() {
    for (line, tag) in [
        ("This is {b}loud{/b}.", "{b}"),
        ("Wait{w=0.5} for it.", "{w=0.5}"),
        ("-> {color=#f00}Run", "{color=#f00}"),
        ("<<set $n to 1>>You have {$n}.", "{$n}"),
        ("[wave amp=5]Whee[/wave]", "[/wave]"),
        ("<color=red>Stop</color>", "<color=red>"),
        ("\\C[2]Red", "\\C[2]"),
    ] {
        assert_eq!(twee(&format!(":: Start\n{line}")), [format!("foreign-markup 2 {tag}")]);
    }
    assert_eq!(twee(":: Start\n<<set $n to 1>>\\C\\[2]Red \\{$n}"), CLEAN);
    assert!(advice(&[("a.twee", ":: Start\n{i}So{/i}")]).starts_with("write `[i]…[/i]`"));
    assert_eq!(findings(&[("a.dlg", "[b]Loud[/b]")]), ["foreign-markup 1 [/b]"]);
    assert_eq!(findings(&[("a.ez", "Ann:<b>Loud</b>")]), ["foreign-markup 1 </b>"]);
    let fine = ":: Start\n[b]A[/b] <b>b</b> [sighs] {hm} <sigh> <a bit sad> [1/2]\n\\{b} and \\[/wave]\n{{{[/wave]}}}";
    assert_eq!(twee(fine), CLEAN);
}

#[test]
fn a_speaker_in_quotes() {
    assert_eq!(twee(":: Start\n@\"Old Man\" Hello."), ["quoted-speaker 2 \"Old"]);
    assert_eq!(twee(":: Start\n\"Old Man\" \"Hello.\""), ["quoted-speaker 2 \"Old Man\""]);
    assert_eq!(findings(&[("a.dlg", "@“Ann” Hello.")]), ["quoted-speaker 1 “Ann”"]);
    let declared = [("a.twee", ":: Start\nann \"Hello.\""), ("dialog.toml", "[characters.ann]")];
    assert_eq!(findings(&declared), ["quoted-speaker 2 ann"]);
    assert_eq!(
        twee(":: Start\n\"Well,\" she said. \"Go.\"\n\"Yes.\" \"No.\"\nIt says \"Go\"\n@'Arry \"Hi.\""),
        CLEAN
    );
}

#[test]
fn an_options_body_that_is_not_indented() {
    assert_eq!(twee(":: Start\n-> Yes\nGood.\n-> No\nPity."), ["unindented-body 3 Good."]);
    assert_eq!(twee(":: Start\n-> Yes\n  Good.\n-> Maybe\nHm.\n-> No\n  Pity."), ["unindented-body 5 Hm."]);
    for fine in [
        "-> Yes\n  Good.\n-> No\nAnyway.",
        "-> Yes\n-> No\nAnyway.\n-> Go on\nDone.",
        "-> Knock\n\nNothing.\n-> Knock again\nDone.",
    ] {
        assert_eq!(twee(&format!(":: Start\n{fine}")), CLEAN, "{fine}");
    }
}

#[test]
fn advice_about_a_file_can_be_followed() {
    let about = |command: &str, file| advice(&[("a.twee", &format!(":: Start\n<<{command}>>")), (file, "")]);
    let convert = "convert it to Ogg Vorbis, MP3 or WAV, as `audio/rain.ogg`";
    assert_eq!(about("music rain", "audio/rain.opus"), convert);
    assert_eq!(about("music rain.opus", "audio/rain.opus"), format!("{convert}, and write `rain` here"));
    assert_eq!(about("music rain.opus", "notes.txt"), "add `audio/rain.ogg`, and write `rain` here");
    assert_eq!(about("sfx rain.01", "notes.txt"), "add `audio/rain.01.ogg`");
    assert_eq!(about("bg rain", "audio/rain.ogg"), "add `images/rain.png`");
    let convert = "convert it to PNG, JPEG or WebP, as `images/ann/sad.png`";
    assert_eq!(about("show ann sad", "images/ann/sad.gif"), convert);
    assert!(about("juggle", "notes.txt").contains("without such code a command does nothing"));
}

#[test]
fn a_sentence_around_an_include_is_one_line_to_the_lints() {
    let with_cat = |body: &str| twee(&format!(":: Start\n{body}\n:: Cat\na cat\n:: Out [entry]\n<<end>>"));
    let cat = "<<include \"Cat\">>";
    for body in [
        format!("You see {cat} here.<<goto Out>>"),
        format!("You see {cat}<<goto Out>>"),
        format!("You see <<if random(0, 1)>>{cat} leave.<<goto Out>><<else>>none.<<end>><</if>>"),
        format!("@ann Hi.\n@bo Hi.\nThere is {cat}\u{2014}a black one.\n<<end>>"),
        format!("@ann Hi.\n@bo Hi.\n{cat} \u{2015} a black one.\n<<end>>"),
        format!("A kitten {cat} \u{2192} a tiger.\n<<end>>"),
        format!("-> Look\n  You see {cat} here.\n-> Wait\n  {cat} comes.\n[[Out]] is past {cat}."),
        format!("-> Look\n\nYou see {cat} here.\n-> Wait\n<<end>>"),
    ] {
        assert_eq!(with_cat(&body), CLEAN, "{body}");
    }
    assert_eq!(twee(":: Start\nGo <<include \"Way\">> now.\n:: Way\n\u{2192} east"), CLEAN);

    assert_eq!(with_cat(&format!("<<end>>\nYou see {cat} here.")), ["after-jump 3 You see"]);
    assert_eq!(
        with_cat(&format!("-> Look\nYou see {cat}.\n-> Wait\n<<end>>")),
        ["unindented-body 3 You see"]
    );
    assert_eq!(with_cat(&format!("Hi.\n\u{2192} Pet {cat}.\n<<end>>")), ["look-alike 3 \u{2192}"]);
}

#[test]
fn computed_names_reach_only_what_they_can_stand_for() {
    let script =
        ":: Start\n<<set $next to either(\"Hall\", \"Yrad\")>>\n<<goto $next>>\n:: Hall\nHi.\n:: Yard\nHo.";
    assert_eq!(twee(script), ["unknown-destination 3 <<goto $next>>", "unreachable-node 6 Yard"]);
    assert_eq!(twee(":: Start\n<<input $next \"Where?\">>\n<<goto $next>>\n:: Hall\nHi."), CLEAN);
}

#[test]
fn widgets_and_storylets_that_nothing_uses() {
    let script = ":: Start\n<<used>>\n<<call `pick(\"chat\")`>>\n:: Rain [chat]\nWet.\n:: Snow [winter]\n<<when true>>\nCold.\n\
                  :: W [widget]\n<<widget used>>Hi.<</widget>>\n<<widget spare>>Ho.<</widget>>";
    assert_eq!(twee(script), ["unreachable-node 6 Snow", "unreachable-node 11 spare"]);
}

#[test]
fn a_change_to_the_copy_that_a_loop_has() {
    let script = |body| {
        format!(
            ":: Start\n<<set $all to [{{hp: 1}}]>>\n<<for _i, _one range $all>>{body}<</for>>\n$all[0].hp"
        )
    };
    assert_eq!(twee(&script("<<set _one.hp += 1>>")), ["changed-copy 3 _one"]);
    assert_eq!(twee(&script("<<set _one.hp += 1, $all[_i] to _one>>")), CLEAN);
}
