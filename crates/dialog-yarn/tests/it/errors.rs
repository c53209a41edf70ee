//! What a writer is told about a mistake.

use crate::play::{project, script};

/// Each finding, with its line in the body.
fn findings(body: &str) -> Vec<String> {
    let checked = dialog_check::check(&project(&[("a.yarn", &script(body))]));
    let findings = checked.diagnostics.iter().filter(|it| it.code != "unread-variable");
    findings.map(|it| format!("{}: {}", it.line() - 2, it.message)).collect()
}

#[test]
fn each_mistake_is_reported_once_at_its_place() {
    for (body, expected) in [
        ("<<if $a = 3>>\nHi.\n<<endif>>", "1: expected `>>`, found `=`"),
        ("<<if true>>\nHi.", "1: this `<<if>>` is never closed"),
        ("<<once>>\n<<endif>>\n<<endonce>>", "2: there is no `<<if>>` to end here"),
        ("-> Go <<jump Start>>", "1: expected `if` or `once`, found `jump`"),
        ("-> Go\n    ", "2: an indented line below an option is empty"),
        (
            "-> Go\n    A\n\n    B",
            "3: this line ends the option above it, so what follows plays after any option",
        ),
        ("We are #1 here", "1: expected a hashtag or the end of the line, found `here`"),
        ("Hi.\ntitle: Next\n---\nHo.", "3: this is inside a node, so it is shown as a line of text"),
        (
            "{has_any_content(\"G\")}\n===\ntitle: G\nwhen: visited(\"Nope\")\n---",
            "4: there is no node named `Nope`",
        ),
        ("<<wave", "1: expected `>>` before the end of the line"),
        ("Hi {gold}", "1: `gold` is not a value"),
        ("[wave]Hi", "1: `[wave]` is never closed, so the markup of this line is shown as it is written"),
        ("<<jump Strat>>", "1: this can lead to `Strat`, and there is no node of that name"),
        ("<<declare $a = 1>>\n<<set $a = \"x\">>", "2: `$a` holds a number, but this is a string"),
        ("<<declare $a = 1 as string>>", "1: `$a` holds a string, but this is a number"),
        ("<<declare $a = 1>>\n<<declare $a = 2>>", "2: `$a` is declared twice"),
        ("{$a}", "1: nothing says whether `$a` is a number, a string, or true or false"),
        ("<<if 1>>\n<<endif>>", "1: a condition needs true or false, but this is a number"),
        ("{\"a\" + 1}", "1: this adds a string and a number"),
        ("{true + true}", "1: `+` needs numbers or strings, but this is true or false"),
        ("{f(1)} {f(1, 2)}", "1: `f` has 2 arguments here, and 1 above"),
        ("{f(1)} {f(\"a\")}", "1: this is a string, and an earlier call gives a number in its place"),
        ("{f() + 1} {not f()}", "1: `not` needs true or false, but this is a number"),
        ("{dice()}", "1: `dice` takes 1 argument, not 0"),
        ("<<declare $a = not $a>>", "1: `$a` is worked out in a loop: $a from $a"),
        (
            "<<declare $a = 1 + 1>>\n<<set $a = 3>>",
            "2: `$a` is worked out from its declaration, so it cannot be set",
        ),
        ("<<enum A>>\n<<endenum>>", "1: `A` has no cases"),
        ("<<enum A>>\n<<case B = 1>>\n<<case C = 1>>\n<<endenum>>", "3: another case has this value"),
        ("<<enum A>>\n<<case B = \"b\">>\n<<case C>>\n<<endenum>>", "3: `C` has no value"),
        ("<<enum A>>\n<<case B>>\n<<endenum>>\n{A.C}", "4: `A` has no case `C`"),
        ("A #line:a\nB #line:a", "2: two lines have the id `a`"),
        ("A #shadow:a", "1: no line has the id `a`"),
        ("A {1} #line:a\nA {1} #shadow:a", "2: a shadow line cannot show a value"),
        ("===\ntitle: Start\nwhen: always\n---", "2: two nodes are named `Start`, and only one has a `when`"),
        ("===\n---", "2: this node has no title"),
    ] {
        assert_eq!(findings(body), [expected], "{body}");
    }
}

#[test]
fn a_shadow_has_the_words_of_its_line() {
    assert_eq!(findings("A #line:a\nB #shadow:a")[0], "2: this differs from the line that it is a shadow of");
}

#[test]
fn a_sound_story_has_no_warnings() {
    let body = "<<declare $cat = \"Tom\">>\n{$cat}: I am {$cat}.\nHi. #line:hi\nHi. #shadow:hi\n=> A\n=> B <<once>>\n\
                <<dance>>\n===\ntitle: Bark\n---\n<<detour Chat>>\n===\ntitle: Chat\nwhen: once\n---\nHm.";
    assert_eq!(findings(body), [""; 0]);
}

#[test]
fn what_is_too_deep_or_too_large_is_an_error() {
    let doubling: String = (1..40).map(|n| format!("<<declare $v{n} = $v{0} + $v{0}>>\n", n - 1)).collect();
    let long_chain: String = (0..5000).map(|n| format!("<<declare $v{n} = $v{} + 1>>\n", n + 1)).collect();
    let options: String = (0..300).map(|depth| format!("{}-> A\n", " ".repeat(depth))).collect();
    for (body, expected) in [
        (format!("{{{}1}}", "(".repeat(100_000)), "nested too deep"),
        (format!("{{{}1}}", "-".repeat(100_000)), "nested too deep"),
        ("<<if true>>\n".repeat(10_000), "nested too deep"),
        (options, "nested too deep"),
        ("[a]".repeat(10_000), "too much markup"),
        (doubling + "{$v39 + 1}", "too many values"),
        (long_chain, "too many values"),
    ] {
        assert!(findings(&body).iter().any(|finding| finding.contains(expected)), "{expected}");
    }
}
