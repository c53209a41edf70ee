//! Maps in TOML, and the checks of maps against scripts.

use dialog_rpg::{Map, Position};

use crate::harness::compile;

fn errors(map: &str, script: &str) -> String {
    compile(&[("maps/town.toml", map), ("story.twee", script)]).unwrap_err().to_string()
}

#[test]
fn a_grid_reads_alike_however_it_is_indented_and_saved() {
    let events = "\n'''\nsolid = '#~'\nevents = [{ name = 'a', at = 'é', pages = [] }]";
    let clean = Map::from_toml(format!("grid = '''\n##~#\n#@ é\n##{events}")).unwrap();
    let messy =
        format!("\u{feff}grid = '''\n\n\t##~#  \n\t#@ e\u{301}\t\n\t##\n  {events}").replace('\n', "\r\n");
    assert_eq!(Map { source: clean.source.clone(), ..Map::from_toml(messy).unwrap() }, clean);
    assert_eq!((clean.entry, clean.events[0].at), (Some(Position::new(1, 1)), Position::new(3, 1)));
    let is_open = |x, y| clean.is_open(Position::new(x, y));
    assert_eq!(
        [is_open(2, 1), is_open(3, 1), is_open(2, 0), is_open(2, 2), is_open(-1, 1)],
        [true, true, false, false, false]
    );
}

#[test]
fn mistakes_in_a_grid_are_placed() {
    for (map, expected) in [
        ("grid = '@.@'", "town.toml:1:8: error: `@` stands in the grid 2 times"),
        ("grid = '@\t.'", "has a tab"),
        ("grid =\u{a0}'@'", "no-break"),
        ("```toml\ngrid = '@'\n```", "backticks"),
        (
            "grid = '@'\nevents = [{ name = 'a', at = 'A', pages = [] }]",
            "town.toml:2:30: error: `A` stands in the grid 0 times",
        ),
        ("grid = '@'\nevents = [{ name = 'a', at = 'AB', pages = [] }]", "one character of the grid"),
        (
            "grid = '@'\nevents = [{ name = 'a', at = '@', pages = [{ scirpt = 'A' }] }]",
            "unknown field `scirpt`",
        ),
        (
            "grid = '@'\nevents = [{ name = 'a', at = '@', pages = [{ route = ['hop'] }] }]",
            "`hop` is not a step",
        ),
    ] {
        assert!(errors(map, "").contains(expected), "{}", errors(map, ""));
    }
}

#[test]
fn maps_and_scripts_are_checked_against_each_other() {
    let map =
        |page: &str| format!("grid = '@#'\n[[events]]\nname = \"ann\"\nat = [0, 0]\npages = [{{ {page} }}]");
    let script = ":: Hello\n<<set $gate to true, $coins to 1>>\n";
    for (page, more, expected) in [
        (
            "script = 'Helo'",
            "",
            "town.toml:5:22: error: in the event `ann`: there is no node named `Helo`; did you mean `Hello`?",
        ),
        ("dialog = 'Hello'", "", "there is no dialog named `Hello`"),
        ("script = 'Hello', commands = [{ wait = 1 }]", "", "only one of"),
        ("when.switches = ['gat']", "", "nothing sets or declares `gat`; did you mean `gate`?"),
        ("when.variables.gate = 1", "", "the page needs a number, but `gate` holds true or false"),
        (
            "commands = [{ teleport.map = 'towm' }]",
            "",
            "event:town/ann/1: error: `<<teleport>>` cannot be followed: there is no map",
        ),
        (
            "",
            "<<teleport town 1 0>>",
            "story.twee:3:1: error: `<<teleport>>` cannot be followed: [1, 0] is a wall",
        ),
        ("", "<<teleport town 2 0>>", "[2, 0] is outside the map `town`"),
        ("", "<<move anne up>>", "no event named `anne`; did you mean `ann`?"),
    ] {
        let errors = errors(&map(page), &format!("{script}{more}"));
        assert!(errors.contains(expected), "{errors}");
    }
    let twice = errors(&(map("") + "\n[[events]]\nname = 'ann'\nat = [9, 0]\npages = []"), "");
    assert!(twice.contains("another event has this name") && twice.contains("[9, 0] is outside the map"));
}
