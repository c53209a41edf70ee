//! A world's events, explored as a game's own test would.

use std::sync::Arc;

use dialog_check::explore::{Explorer, Report};
use dialog_core::{Diagnostics, GamePath, MemoryFiles, Program, Project};
use dialog_rpg::{read_maps, world::Atlas};

use crate::harness::event;

/// The player begins in `town`, and there is a `cave`.
fn tour(town: &str, cave: &str, script: &str) -> Result<Program, Diagnostics> {
    let map = |events| format!("grid = '@.....'\nevents = [{events}]");
    let files = [("maps/town.toml", map(town)), ("maps/cave.toml", map(cave)), ("s.twee", script.into())];
    let files: MemoryFiles =
        files.into_iter().map(|(path, text)| (GamePath::new(path).unwrap(), text)).collect();
    let project = Project::from_files(Arc::new(files), "game", None);
    Atlas::tour(&read_maps(&*project.files)?, project.story, &project.declarations, "town")
}

/// The report, and the text of all that it finds out of reach.
fn explore(town: &str, cave: &str, script: &str) -> (Report, Vec<String>) {
    let program = Arc::new(tour(town, cave, script).unwrap());
    let report = Explorer::new(program.clone()).run();
    assert!(report.is_complete(), "{:?}", report.gaps);
    let unreached =
        report.unreached.iter().map(|it| program.key(program.text_of(it.op).unwrap()).into()).collect();
    (report, unreached)
}

#[test]
fn pages_turn_by_switches_items_and_variables() {
    let pages = "{ script = 'Ask' }, { script = 'Thank', when.items = ['key'] }, \
                 { script = 'Rich', when.variables.coins = 3 }, { script = 'Lost', when.switches = ['is_lost'] }";
    let events = event("ann", 1, pages) + &event("pot", 2, "{ script = 'Pot' }");
    let script = ":: Ask\nFind it.\n:: Thank\nThanks.\n:: Rich\nRich.\n:: Lost\nLost.\n\
                  :: Pot\n<<once>><<give key>><<set $coins += 2, $is_lost to false>><</once>>";
    let (_, unreached) = explore(&events, "", script);
    assert_eq!(unreached, ["Rich.", "Lost.", "town/ann, page 3", "town/ann, page 4"]);
}

#[test]
fn events_that_share_a_script_have_their_own_self_switches() {
    let chests = event("left", 1, "{ script = 'Chest' }") + &event("right", 2, "{ script = 'Chest' }");
    let script = ":: Chest\n<<if not self_switch(\"open\")>><<self_switch open on>><<set $gems += 1>><<end>><</if>>\n\
                  <<if $gems is 2>>Two.<</if>>\n<<if $gems is 3>>Three.<</if>>";
    let (report, unreached) = explore(&chests, "", script);
    assert!(matches!(&unreached[..], [only] if only.contains("Three.")), "{unreached:?}");
    assert_eq!(report.endings.len(), 1, "an `end` ends only its script");
}

#[test]
fn a_map_is_played_only_after_a_teleport_leads_there() {
    let bat = event("bat", 1, "{ script = 'Bat' }");
    let door = event("door", 1, "{ trigger = 'touch', commands = [{ teleport = { map = 'cave' } }] }");
    assert!(explore(&door, &bat, ":: Bat\nSqueak.").1.is_empty());
    assert_eq!(explore("", &bat, ":: Bat\nSqueak.").1, ["Squeak.", "cave/bat, page 1"]);
}

#[test]
fn an_autorun_comes_first_and_one_that_never_stops_is_a_trap() {
    let ann = event("ann", 1, "{ script = 'Ann' }");
    let intro =
        event("intro", 2, "{ trigger = 'autorun', script = 'Intro' }, { when.self_switches = ['A'] }");
    let script =
        ":: Ann\n<<if not $is_dusk>>\nToo early.\n<</if>>\n:: Intro\nDusk.\n<<set $is_dusk to true>>\n";
    let (report, unreached) = explore(&(ann.clone() + &intro), "", &format!("{script}<<self_switch A>>"));
    assert!(unreached == ["Too early."] && report.traps.is_empty(), "{unreached:?}");
    let (report, _) = explore(&(ann + &intro), "", script);
    assert!(report.traps.len() == 1 && report.endings.is_empty());
}

#[test]
fn what_a_tour_cannot_follow_is_an_error() {
    let errors = tour("", "", ":: Lever\n<<set $name to \"A\">><<self_switch $name on>>").unwrap_err();
    assert!(
        errors.to_string().contains("s.twee:2") && errors.to_string().contains("is computed"),
        "{errors}"
    );
}
