//! Saves that meet an edited story.

use std::sync::Arc;

use dialog_core::{Event, Fit, Runner, save::ReadMarks};
use fastrand::Rng;

use crate::play::{compile, describe, play, start};

/// Plays `before` up to the event `until`, and then the rest of `after` from a save made there.
pub(crate) fn resume(before: &str, answers: &[usize], until: &str, after: &str) -> String {
    let (mut runner, mut answers) = (start(before), answers.iter());
    loop {
        let event = runner.next().unwrap();
        assert!(!matches!(event, Event::End), "play never showed `{until}`");
        if describe(event) == until && answers.len() == 0 {
            break;
        } else if matches!(event, Event::Menu(_)) {
            runner.choose(answers.next().unwrap() - 1).unwrap();
        }
    }
    match runner.swap_program(compile(after)) {
        Ok(fit) => format!("{fit}: {}", play(&mut runner, &[]).join(" | ")),
        Err(error) => error.to_string(),
    }
}

#[test]
fn a_position_keeps_its_option_branch_and_call() {
    let [spare, kill] = ["-> Spare him\n  Fine.\n  He lives.\n", "-> Kill him\n  Fine.\n  He dies.\n"];
    assert_eq!(
        resume(&format!(":: A\n{spare}{kill}"), &[1], "Fine.", &format!(":: A\n{kill}{spare}")),
        "exact: Fine. | He lives. | END"
    );

    let before = ":: A\n<<set $n to 1>>\n<<if $n is 1>>\nFine.\nOne.\n<<else>>\nFine.\nOther.\n<</if>>";
    let after = ":: A\n<<set $n to 1>>\n<<if $n isnot 1>>\nFine.\nOther.\n<<else>>\nFine.\nOne.\n<</if>>";
    assert_eq!(resume(before, &[], "Fine.", after), "exact: Fine. | One. | END");

    let [spare, kill] = ["-> Spare\n  <<call F>>\n  Mercy.\n", "-> Kill\n  <<call F>>\n  Blood.\n"];
    assert_eq!(
        resume(
            &format!(":: A\n{spare}{kill}:: F\nFade."),
            &[1],
            "Fade.",
            &format!(":: A\n{kill}{spare}:: F\nFade.")
        ),
        "exact: Fade. | Mercy. | END"
    );
}

#[test]
fn a_position_keeps_its_branch_however_a_chain_of_them_is_rewritten() {
    let [red, blue, green] = ["Red", "Blue", "Green"].map(|colour| format!("\nShe nods.\n{colour}.\n"));
    let chain = format!("<<if $c is 1>>{red}<<elseif $c is 2>>{blue}<<else>>{green}<</if>>");
    let rewrites = [
        format!("<<if $c is 3>>{green}<<elseif $c is 2>>{blue}<<else>>{red}<</if>>"),
        format!("<<if $c gte 3>>{green}<<elseif $c lt 2>>{red}<<else>>{blue}<</if>>"),
        format!("<<switch $c>>\n<<case 3>>{green}<<case 2>>{blue}<<default>>{red}<</switch>>"),
        format!("<<if $c isnot 1>>\n<<if $c is 3>>{green}<<else>>{blue}<</if>>\n<<else>>{red}<</if>>"),
        format!("<<if $c is 3>>{green}<<end>>\n<</if>>\n<<if $c is 2>>{blue}<<end>>\n<</if>>{red}"),
    ];
    for (number, colour) in [(1, "Red"), (2, "Blue"), (3, "Green")] {
        let story = |body: &str| format!(":: A\n<<set $c to {number}>>\n{body}");
        for rewrite in &rewrites {
            let expected = format!("exact: She nods. | {colour}. | END");
            assert_eq!(resume(&story(&chain), &[], "She nods.", &story(rewrite)), expected, "{rewrite}");
        }
    }
}

#[test]
fn branches_that_become_gotos_to_one_ending_stay_apart() {
    let before = ":: A\n<<set $c to 1>>\n<<if $c is 1>>\nFine.\nRed.\n<<else>>\nFine.\nGreen.\n<</if>>\nBye.";
    let after = ":: A\n<<set $c to 1>>\n<<if $c is 2>>\nFine.\nGreen.\n<<goto Z>>\n<</if>>\nFine.\nRed.\n<<goto Z>>\n:: Z\nBye.";
    assert_eq!(resume(before, &[], "Fine.", after), "exact: Fine. | Red. | Bye. | END");
}

#[test]
fn options_can_become_links_and_links_options() {
    let options = ":: A\nWell?\n-> Spare\n  Fine.\n  He lives.\n-> Kill\n  Fine.\n  He dies.\nFin.";
    let links = ":: A\nWell?\n[[Kill]] [[Spare]]\n:: Kill\nFine.\nHe dies.\n<<goto Z>>\n\
                 :: Spare\nFine.\nHe lives.\n<<goto Z>>\n:: Z\nFin.";
    assert_eq!(resume(options, &[1], "Fine.", links), "exact: Fine. | He lives. | Fin. | END");
    assert_eq!(resume(options, &[1], "Fin.", links), "exact: Fin. | END");
    assert_eq!(resume(options, &[], "? Spare / Kill", links), "moved: ? Kill / Spare");
    assert_eq!(resume(links, &[], "? Kill / Spare", options), "moved: ? Spare / Kill");
    let onward =
        resume(":: A\nOne.\n[[On->B]]\n:: B\nTwo.", &[], "? On", ":: A\nOne.\n<<goto B>>\n:: B\nTwo.");
    assert_eq!(onward, "moved: Two. | END");
}

#[test]
fn a_passage_that_is_copied_into_two_callers_goes_on_in_its_own() {
    let story = |pay: &str| format!(":: A\n-> Left\n  {pay}\n  Left.\n-> Right\n  {pay}\n  Right.");
    let before = story("<<call Pay>>") + "\n:: Pay\nA coin.\nPocketed.";
    assert_eq!(
        resume(&before, &[2], "A coin.", &story("A coin.\n  Pocketed.")),
        "exact: A coin. | Pocketed. | Right. | END"
    );
}

#[test]
fn a_local_that_is_renamed_or_new_has_its_value() {
    let story = |name: &str| {
        format!(":: A\n<<set $n to 4>><<set {name} to $n>><<set $n to 0>>\nHi.\nIt costs {name}.")
    };
    assert_eq!(resume(&story("_price"), &[], "Hi.", &story("_cost")), "exact: Hi. | It costs 4. | END");
    let with_new = |value: &str| format!(":: A\n<<set $n to 3>><<set _p to {value}>>\nHi.\n<<= 12 / _p>>");
    assert_eq!(resume(":: A\n<<set $n to 3>>\nHi.", &[], "Hi.", &with_new("4")), "exact: Hi. | 3 | END");
    assert_eq!(resume(":: A\n<<set $n to 3>>\nHi.", &[], "Hi.", &with_new("$n")), "moved: Hi. | 4 | END");
}

#[test]
fn a_new_once_around_what_was_played_is_used() {
    let story = |gift: &str| {
        format!(":: A\n{gift}\nHas $g, at visit <<= visited()>>.\n<<if visited() lt 2>><<goto A>><</if>>")
    };
    let gifts = [
        "<<once>>\nA fairy.\nShe pays.\n<<set $g += 5>>\n<</once>>",
        "<<if visited() is 1>>\nA fairy.\nShe pays.\n<<set $g += 5>>\n<</if>>",
        "A fairy.\nShe pays.\n<<set $g += 5>>",
    ];
    let after = story("<<once>>\nA fairy.\n<</once>>\n<<once>>\nShe pays.\n<<set $g += 5>>\n<</once>>");
    for gift in gifts {
        let resumed = resume(&story(gift), &[], "Has 5, at visit 1.", &after);
        assert!(resumed.ends_with(": Has 5, at visit 1. | Has 5, at visit 2. | END"), "{gift}: {resumed}");
    }
}

#[test]
fn the_same_words_in_another_option_are_not_the_saved_line() {
    let before = ":: A\n-> Spare\n  Fine.\n  He lives.\n-> Kill\n  He dies.";
    let after = ":: A\n-> Spare\n  He lives.\n-> Kill\n  Fine.\n  He dies.";
    assert_eq!(resume(before, &[1], "Fine.", after), "moved: He lives. | END");
}

#[test]
fn a_once_block_keeps_its_mark_in_a_passage_that_was_never_visited() {
    let gift = "<<once>><<set $gold += 50>>A gift.<</once>>\n";
    let story = |shop: &str, bank: &str| {
        format!(":: A\n{shop}Shop.\nWait.\n<<goto B>>\n:: B\nBank.\n{bank}Gold: $gold.")
    };
    assert_eq!(
        resume(&story(gift, ""), &[], "Wait.", &story("", gift)),
        "exact: Wait. | Bank. | Gold: 50. | END"
    );
}

#[test]
fn passages_that_swap_names_keep_their_own_visits() {
    let story = |inn: &str, mill: &str| {
        format!(
            ":: A\n<<call {inn}>>\nWait.\n<<= visited(\"{inn}\")>> <<= visited(\"{mill}\")>>\n\
             :: {inn}\nA fire.\n:: {mill}\nFlour."
        )
    };
    assert_eq!(resume(&story("X", "Y"), &[], "Wait.", &story("Y", "X")), "exact: Wait. | 1 0 | END");
}

#[test]
fn the_end_of_a_split_passage_counts_only_the_visits_that_got_there() {
    let story = |split: &str| {
        format!(
            ":: A\nTop <<= $n>>.\n<<set $n++>>\n{split}Visit <<= visited()>>.\n<<if $n lt 3>><<goto A>><</if>>"
        )
    };
    assert_eq!(
        resume(&story(""), &[], "Top 1.", &story("<<goto B>>\n:: B\n")),
        "exact: Top 1. | Visit 2. | Top 2. | Visit 3. | END"
    );
}

#[test]
fn a_long_passage_of_repeated_lines_is_lined_up() {
    let lines: Vec<_> =
        (0..3000_u32).map(|n| format!("Word {}.", n.wrapping_mul(2_654_435_761) >> 28)).collect();
    let script = |lines: &[String]| format!(":: A\n{}", lines.join("\n"));
    let mut runner = start(&script(&lines));
    (0..2000).for_each(|_| _ = runner.next().unwrap());
    let edited = [&["New.".into()], &lines[..1000], &lines[1010..]].concat();
    assert_eq!(runner.swap_program(compile(&script(&edited))), Ok(Fit::Exact));
    assert_eq!(play(&mut runner, &[])[..1001], lines[1999..]);
}

#[test]
fn a_rewording_is_told_from_a_new_line_beside_it() {
    let before = ":: A\nOne.\nThe ferry is late tonight.\nEnd.";
    let after = ":: A\nOne.\nA gull lands.\nThe ferry is very late tonight!\nEnd.";
    assert_eq!(
        resume(before, &[], "The ferry is late tonight.", after),
        "moved: The ferry is very late tonight! | End. | END"
    );
}

#[test]
fn effects_run_once_whichever_side_of_a_lost_line_they_are() {
    let before = ":: A\n<<set $g += 1>>\nLost.\n<<set $g += 10>>\nHas $g.";
    assert_eq!(
        resume(before, &[], "Lost.", ":: A\n<<set $g += 2>>\n<<set $g += 10>>\nHas $g."),
        "moved: Has 11. | END"
    );
    assert_eq!(
        resume(before, &[], "Lost.", ":: A\n<<set $g += 2>>\nNew.\n<<set $g += 20>>\nHas $g."),
        "moved: New. | Has 21. | END"
    );
}

#[test]
fn a_deleted_branch_does_not_lead_into_its_sibling() {
    let before = ":: A\n-> X\n  x\n-> Y\n  y\n-> Z\n  <<give z>>\n  z\nAfter.";
    assert_eq!(
        resume(before, &[2], "y", ":: A\n-> X\n  x\n-> Z\n  <<give z>>\n  z\nAfter."),
        "moved: After. | END"
    );
}

#[test]
fn a_deleted_line_is_not_mistaken_for_its_twin() {
    let before = ":: A\nAsk.\nYes.\nAsk again.\nYes.\nDone.\n:: B\nYes.";
    assert_eq!(
        resume(before, &[], "Yes.", ":: A\nAsk.\nAsk again.\nYes.\nDone.\n:: B\nYes."),
        "moved: Ask again. | Yes. | Done. | END"
    );
    let before = ":: A\nOne.\nYes.\nTwo.\n:: B\nOne.\nYes.\nTwo.\nElse.";
    assert_eq!(
        resume(before, &[], "Yes.", ":: A\nOne.\nTwo.\n:: B\nOne.\nYes.\nTwo.\nElse."),
        "moved: Two. | END"
    );
}

#[test]
fn a_passage_split_in_two_is_followed() {
    let after = ":: A\nOne.\n<<goto \"B\">>\n:: B\nTwo.\n-> X\n-> Y";
    assert_eq!(resume(":: A\nOne.\nTwo.\n-> X\n-> Y", &[], "Two.", after), "exact: Two. | ? X / Y");
    assert_eq!(resume(":: A\nOne.\nTwo.\n-> X\n-> Y", &[], "? X / Y", after), "exact: ? X / Y");
}

#[test]
fn a_renamed_passage_keeps_its_visits_marks_and_locals() {
    let body = "<<set _n to 4>>\n-> Ask <<once>>\n  <<again>>\n-> Go _n <<= visited()>>";
    let (before, after) = (format!(":: Old\n{body}"), format!(":: Start\n:: New\nAdded.\n{body}"));
    assert_eq!(resume(&before, &[1], "? Go 4 1", &after), "exact: ? Go 4 1");
}

#[test]
fn a_once_option_stays_used_when_reworded_below_a_new_one() {
    let before = ":: A\n-> Tape <<once>>\n  On tape.\n  <<again>>\n-> Go";
    let after = ":: A\n-> Map <<once>>\n  On map.\n-> That tape <<once>>\n  On tape.\n  <<again>>\n-> Go";
    assert_eq!(resume(before, &[1], "? Go", after), "exact: ? Map / Go");
}

#[test]
fn a_saved_menu_of_links_shows_the_links_of_today() {
    let rest = "\n:: In\n[[Lent->Z]]\n:: Z";
    let before = format!(
        ":: A\n<<set $on to true>>\n[[Keep->Z]] [[Cut->Z]] [[Old words->Z]]\n<<include \"In\">>{rest}"
    );
    let after = ":: A\n<<set $on to true>>\n<<if $on>>[[New->Z]]<<else>>[[Never->Z]]<</if>>\n[[Keep->Z]] [[New words->Z]]\n\
        <<include \"In\">>\n:: In\n[[Lent again->Z]]\n:: Z";
    assert_eq!(
        resume(&before, &[], "? Keep / Cut / Old words / Lent", after),
        "exact: ? New / Keep / New words / Lent again"
    );
}

#[test]
fn a_call_returns_although_it_was_renamed_or_removed() {
    let before = ":: A\n<<set $n++>>\n<<call \"Shop\">>\nBack $n.\n:: Shop\nIn.";
    assert_eq!(
        resume(before, &[], "In.", ":: A\n<<set $n++>>\n<<call \"Store\">>\nBack $n.\n:: Store\nIn."),
        "exact: In. | Back 1. | END"
    );
    assert_eq!(
        resume(before, &[], "In.", ":: A\n<<set $n++>>\nBack $n.\n:: Shop\nIn."),
        "exact: In. | Back 1. | END"
    );
}

#[test]
fn lines_moved_into_or_out_of_a_call_play_once_and_to_the_end() {
    let flat = ":: A\n[[Door->A]]\nOne.\nTwo.\n[[Gate->A]]\nThree.";
    let split =
        |how: &str| format!(":: A\n[[Door->A]]\nOne.\n<<{how} \"X\">>\nThree.\n:: X\nTwo.\n[[Gate->A]]");
    let whole = "exact: Two. | Three. | ? Door / Gate";
    assert_eq!(resume(flat, &[], "Two.", &split("include")), whole);
    assert_eq!(resume(&split("include"), &[], "Two.", flat), whole);
    assert_eq!(resume(&split("call"), &[], "Two.", flat), whole);

    let via = |how: &str| format!(":: A\nOne.\n<<{how} \"X\">>\nThree.\n:: X\nTwo.");
    assert_eq!(resume(":: A\nOne.\nTwo.\nThree.", &[], "Two.", &via("call")), "exact: Two. | Three. | END");
    assert_eq!(resume(&via("goto"), &[], "Two.", &via("call")), "exact: Two. | Three. | END");
    assert_eq!(resume(&via("call"), &[], "Two.", &via("goto")), "exact: Two. | END");
}

#[test]
fn a_variable_that_changed_type_keeps_what_it_can() {
    let after = ":: A\n<<set $met to 0, $n to \"\">>\nHi.\n$met <<= $n + 1>>";
    assert_eq!(
        resume(":: A\n<<set $met to true, $n to 4>>\nHi.", &[], "Hi.", after),
        "exact: Hi. | 1 41 | END"
    );
}

#[test]
fn a_refused_save_leaves_the_game_as_it_was() {
    let mut runner = start(":: A\nOne.\nTwo.");
    runner.next().unwrap();
    let error = runner.swap_program(compile(":: B\nOther.")).unwrap_err();
    assert_eq!(error.to_string(), "the save was made in `A`, and nothing of that is left in this story");
    assert_eq!(play(&mut runner, &[]), ["Two.", "END"]);
}

#[test]
fn read_marks_and_kept_lines_outlive_edits() {
    let mut runner = start(
        ":: A\n<<set $n to 1>>\nKept $n.\nYes.\nReworded.\nMoved.\n<<set $n to 2>><<end>>\nYes.\nUnread.",
    );
    let (mut marks, mut kept) = (ReadMarks::new(runner.program().clone()), Vec::new());
    while let Event::Line(line) = runner.next().unwrap() {
        assert!(marks.insert(line.op().unwrap()));
        kept.push(line.keep());
    }
    assert_eq!(marks.completion(), 4.0 / 6.0);

    let mut later = start(
        ":: B\n<<set $n to 3>>\nNew.\nKept $n.\nYes.\nReworded!\nYes.\nUnread.\n<<goto \"C\">>\n:: C\nMoved.",
    );
    let mut carried = ReadMarks::new(later.program().clone());
    carried.merge(&marks.save());
    let redrawn: Vec<_> = kept
        .iter()
        .map(|line| later.line(&later.restore_line(&runner.save_line(line))).to_string())
        .collect();
    assert_eq!(redrawn, ["Kept 1.", "Yes.", "Reworded.", "Moved."]);
    let mut read = Vec::new();
    while let Event::Line(line) = later.next().unwrap() {
        read.push(carried.contains(line.op().unwrap()));
    }
    assert_eq!(read, [false, true, true, false, false, false, true]);
}

/// A story as named lists of lines. Each line has a number that edits keep, written as an `#id:` tag, which plays
/// no part in how a save finds it.
#[derive(Clone)]
struct Draft(Vec<(String, Vec<(u32, String)>)>);

impl Draft {
    fn line(random: &mut Rng) -> (u32, String) {
        let repeated = ["Yes.", "No.", "...", "I see.", "What?"];
        let text = if random.u8(..10) < 3 {
            repeated[random.usize(..5)].into()
        } else {
            format!("Line {}.", random.u32(..))
        };
        (random.u32(..), text)
    }

    fn node(random: &mut Rng) -> (String, Vec<(u32, String)>) {
        (format!("N{}", random.u32(..)), (0..random.usize(3..30)).map(|_| Self::line(random)).collect())
    }

    fn runner(&self) -> Runner {
        let lines = |lines: &[(u32, String)]| {
            lines.iter().map(|(id, text)| format!("{text} #id:{id}\n")).collect::<String>()
        };
        let script: String =
            self.0.iter().map(|(name, body)| format!(":: {name}\n{}", lines(body))).collect();
        Runner::idle(Arc::new(compile(&script)))
    }

    /// Makes one edit that leaves the line `kept` alone. Half of them are in its own node.
    fn edit(&mut self, kept: u32, random: &mut Rng) {
        let home = self.0.iter().position(|(_, lines)| lines.iter().any(|line| line.0 == kept)).unwrap();
        let [node, other] = [(); 2].map(|()| if random.bool() { home } else { random.usize(..self.0.len()) });
        let at = random.usize(..=self.0[node].1.len());
        let is_free = self.0[node].1.get(at).is_some_and(|line| line.0 != kept);
        match random.u8(..16) {
            0..4 => self.0[node].1.insert(at, Self::line(random)),
            4..7 if is_free => _ = self.0[node].1.remove(at),
            7..10 if is_free => self.0[node].1[at].1 += "!",
            10..12 if is_free => {
                let line = self.0[node].1.remove(at);
                let to = random.usize(..=self.0[other].1.len());
                self.0[other].1.insert(to, line);
            }
            12 => self.0.swap(node, other),
            13 => self.0[node].0 += "x",
            14 if node != home => _ = self.0.remove(node),
            _ => self.0.push(Self::node(random)),
        }
    }
}

#[test]
fn random_edits_leave_saves_exact_and_never_wrongly_so() {
    const SAVES: u64 = 1000;
    let mut exact = 0;
    for seed in 0..SAVES {
        let mut random = Rng::with_seed(seed);
        let mut draft = Draft((0..4).map(|_| Draft::node(&mut random)).collect());
        let (mut runner, at) = (draft.runner(), random.usize(..draft.0[0].1.len()));
        runner.start(&draft.0[0].0).unwrap();
        (0..=at).for_each(|_| _ = runner.next().unwrap());
        let kept = draft.0[0].1[at].0;
        (0..random.u8(1..10)).for_each(|_| draft.edit(kept, &mut random));

        let mut later = draft.runner();
        if later.restore(&runner.save()) == Ok(Fit::Exact) {
            let Ok(Event::Line(line)) = later.next() else { panic!("seed {seed} resumed on no line") };
            assert_eq!(
                line.id(),
                Some(kept.to_string().as_str()),
                "seed {seed} claimed to be exact on another line"
            );
            exact += 1;
        }
    }
    assert!(exact * 100 >= SAVES * 99, "only {exact} of {SAVES} saves were exact");
}
