//! Pages, triggers and routes.

use dialog_rpg::{
    EventId, Facing, Position,
    bevy_ecs::prelude::*,
    world::{ActivePage, Blocking, Input, Output, Sprite},
};

use crate::harness::{Play, event};

fn autorun(script: &str, others: &str) -> Play {
    let pages = "{ trigger = 'autorun', script = 'Auto' }, { when.switches = ['done'] }";
    Play::corridor(&(event("intro", 5, pages) + others), &format!(":: Auto\n{script}"))
}

#[test]
fn the_last_page_whose_conditions_all_hold_is_active() {
    let pages = "{ when.switches = ['done'], sprite = 'a' }, { when = { variables.n = 2, items = ['key'] } }, \
        { when.self_switches = ['A'] }, { when.switches = ['seen'] }";
    let mut play = Play::corridor(&event("e", 1, pages), "");
    let entity = play.scene().event("e").unwrap();
    let page = |play: &mut Play| {
        play.keys(".");
        play.world.get::<ActivePage>(entity).map(|page| page.0)
    };
    assert_eq!(page(&mut play), None);
    play.events().runner_mut().set_variable("done", true).unwrap();
    play.events().runner_mut().set_variable("n", 2).unwrap();
    assert_eq!(page(&mut play), Some(0));
    assert_eq!((play.keys("r"), play.world.get(entity)), ("Bumped".into(), Some(&Sprite("a".into()))));
    play.events().runner_mut().set_item_count("key", 1);
    assert_eq!(page(&mut play), Some(1));
    assert!(play.world.get::<Blocking>(entity).is_none() && play.world.get::<Sprite>(entity).is_none());
    play.events().set_self_switch(&EventId::new("cave", "e"), "A", true);
    assert_eq!(page(&mut play), Some(1));
    play.events().set_self_switch(&EventId::new("town", "e"), "A", true);
    assert_eq!(page(&mut play), Some(2));
    play.events().set_self_switch(&EventId::new("town", "e"), "A", false);
    play.events().runner_mut().set_variable("n", 1).unwrap();
    assert_eq!(page(&mut play), Some(0));
    play.events().runner_mut().set_variable("seen", true).unwrap();
    assert_eq!(page(&mut play), Some(3));
}

#[test]
fn an_action_holds_the_player_until_it_ends() {
    let mut play =
        Play::corridor(&event("ann", 2, "{ script = 'Ann' }"), ":: Ann\nHi.\n<<wait 3>>\n-> A\n-> B\nBye.");
    assert_eq!(play.keys("xrrx"), "Bumped Hi.");
    assert_eq!(play.world.get(play.scene().event("ann").unwrap()), Some(&Facing::Left));
    assert_eq!(play.keys("l>l>"), "");
    assert_eq!(play.keys(".>5l1"), "[A|B] Refused(NoSuchOption(2)) Bye.");
    assert_eq!((play.at("player").x, play.keys(">l"), play.at("player").x), (1, String::new(), 0));
}

#[test]
fn events_that_share_a_script_keep_their_own_switches() {
    let chest = "{ script = 'Chest', blocking = false }";
    let script = ":: Chest\n<<if self_switch('open')>>Empty.<<else>>Gold.<</if>>\n<<self_switch open>>";
    let mut play = Play::corridor(&(event("a", 0, chest) + &event("b", 3, chest)), script);
    assert_eq!(play.keys("x>x>rrx>x>"), "Gold. Empty. Gold. Empty.");
}

#[test]
fn touch_fires_underfoot_on_a_bump_and_when_walked_into() {
    let events = event("trap", 1, "{ trigger = 'touch', script = 'Trap' }")
        + &event("door", 2, "{ trigger = 'touch', script = 'Door', sprite = '+' }");
    assert_eq!(Play::corridor(&events, ":: Trap\nClick.\n:: Door\nShut.").keys("r>.r>"), "Click. Shut.");
    let dog = event("dog", 2, "{ trigger = 'touch', script = 'Dog', sprite = 'd', route = ['left'] }");
    assert_eq!(Play::corridor(&dog, ":: Dog\nWoof.").keys("...."), "Woof.");
}

#[test]
fn a_patrol_waits_for_its_way_and_stands_still_to_talk() {
    let guard = event("guard", 3, "{ script = 'Guard', route = ['left', 'left', 'right', 'right'] }");
    let mut play = Play::corridor(&guard, ":: Guard\nHalt.");
    let mut trail = |keys: &str| {
        let mut columns = Vec::new();
        for key in keys.chars() {
            play.keys(&key.to_string());
            columns.push(play.at("guard").x);
        }
        columns
    };
    assert_eq!(trail("r..l"), [2, 2, 2, 1]);
    assert_eq!(trail("...."), [2, 3, 2, 1]);
    let mut play = Play::corridor(&guard, ":: Guard\nHalt.");
    assert_eq!((play.keys("..."), play.at("guard").x), (String::new(), 2));
    assert_eq!((play.keys("r.x..."), play.at("guard").x), ("Halt.".into(), 2));
}

#[test]
fn a_foreground_route_skips_what_blocks_it() {
    let mut play = autorun(
        "<<move player up right right right>>\n<<set $done to true>>\nThere.",
        &event("rock", 3, "{ sprite = 'o' }"),
    );
    assert_eq!((play.keys("....."), play.at("player").x), ("There.".into(), 2));
}

#[test]
fn a_games_own_entities_block_and_move() {
    let mut play = Play::corridor(&event("ann", 2, "{ script = 'Ann', route = ['left'] }"), ":: Ann\nHi.");
    let boulder = play.world.spawn((Position::new(1, 0), Blocking)).id();
    assert_eq!(play.keys("r"), "Bumped");
    play.world.entity_mut(boulder).insert(Position::new(4, 0));
    play.world.despawn(play.scene().event("ann").unwrap());
    assert_eq!((play.keys("rxrrr"), play.at("player").x), ("Bumped".into(), 3));
}

#[test]
fn a_parallel_event_runs_beside_the_player_and_waits_its_turn_to_speak() {
    let events =
        event("clock", 5, "{ trigger = 'parallel', script = 'Clock' }, { when.switches = ['done'] }")
            + &event("ann", 2, "{ script = 'Ann' }");
    let script = ":: Clock\n<<wait 1>><<set $n++>>\n<<if $n is 2>>\n<<set $done to true>>\nDing.\nDong.\n<</if>>\n:: Ann\nOne.\nTwo.";
    let mut play = Play::corridor(&events, script);
    assert_eq!(play.keys("rx....>>l>>"), "One. Two. Ding. Dong.");
    assert_eq!((play.keys("....l"), play.at("player").x), (String::new(), 0));
    assert_eq!(play.events().runner().variable("n"), Some(2.into()));
}

#[test]
fn a_teleport_stops_parallel_events_and_not_the_one_that_asked() {
    let events = event("rain", 5, "{ trigger = 'parallel', script = 'Rain' }")
        + &event("pit", 1, "{ trigger = 'touch', script = 'Pit' }");
    let mut play = Play::corridor(&events, ":: Rain\n<<ping>>\n:: Pit\n<<teleport cave 4 0 up>>\nOuch.");
    assert_eq!(play.keys("..r>.."), "<ping> <ping> <cave> Ouch.");
    assert_eq!((play.scene().map().name.as_str(), play.at("player").x), ("cave", 4));
    assert_eq!(play.world.query::<&EventId>().iter(&play.world).count(), 0);
}

#[test]
fn an_autorun_that_changes_nothing_is_named_and_lets_the_player_go() {
    let busy = event("clock", 4, "{ trigger = 'parallel', script = 'Clock' }");
    for (script, others, shown) in [
        ("Hello.", "", "Hello. "),
        ("<<set $n to 0>>", "", ""),
        ("<<set $n to 1>>\nHello.", "", "Hello. Hello. "),
        ("-> A\n-> B", "", "[A|B] "),
        ("Hello.\n:: Clock\n<<set $n++>>", &*busy, "Hello. "),
    ] {
        let mut play = autorun(script, others);
        let said = play.keys(if script.contains("->") { ".0>>>>>r" } else { ".>>>>>>r" });
        assert!(
            said.starts_with(&format!("{shown}Error(the autorun event `town/intro` changes nothing")),
            "{said}"
        );
        assert_eq!((said.matches("Error").count(), play.at("player").x), (1, 1));
    }
}

#[test]
fn an_autorun_that_can_still_end_is_left_alone() {
    let timer = event("timer", 4, "{ trigger = 'parallel', script = 'Timer' }");
    for (script, others, keys) in [
        ("<<set $n++>><<set $done to $n gte 3>>", "", "...."),
        ("<<if visited() gte 4>><<set $done to true>><</if>>", "", "....."),
        ("-> No\n-> Yes\n    <<set $done to true>>", "", ".0.0.0.1"),
        ("<<wait 1>>\n:: Timer\n<<wait 6>><<set $done to true>>", &*timer, "........."),
    ] {
        let mut play = autorun(script, others);
        assert!(!play.keys(keys).contains("Error") && !play.scene().is_player_held(), "{script}");
    }
    let mut play = autorun("Hello.\n<<ping>>", "");
    assert_eq!(play.keys(".>"), "Hello. <ping>");
    play.events().runner_mut().set_variable("done", true).unwrap();
    assert_eq!(play.keys(".."), "");
}

#[test]
fn a_fault_is_reported_once_and_the_game_goes_on() {
    for (script, expected) in [
        ("<<set $n to 1 / $n>>", "division by zero"),
        ("<<goto 'Auto'>>", "loops for a million steps"),
        ("<<set _to to 'moon'>><<teleport _to>>", "there is no map named `moon`"),
        ("<<teleport cave>><<move intro up>><<ping>>", "no such event) <ping>"),
    ] {
        let mut play = autorun(script, "");
        let said = play.keys("...r");
        assert!(
            said.contains(expected) && said.matches("Error").count() == 1 && play.at("player").x == 1,
            "{said}"
        );
    }
}

#[test]
fn a_games_systems_read_each_message_once_and_old_ones_are_dropped() {
    #[derive(Resource, Default)]
    struct Lines(usize);
    let mut world = Play::corridor("", ":: Use\nGlug.\nGlug.").world;
    let mut schedule = Schedule::default();
    let press = |mut input: MessageWriter<'_, Input>| {
        input.write_batch([Input::Run("Use".into()), Input::Advance]);
    };
    let count = |mut outputs: MessageReader<'_, '_, Output>, mut lines: ResMut<'_, Lines>| {
        lines.0 += outputs.read().filter(|output| matches!(output, Output::Line { .. })).count();
    };
    schedule.add_systems((press, dialog_rpg::world::systems(), count).chain());
    world.init_resource::<Lines>();
    for _ in 0..100 {
        schedule.run(&mut world);
    }
    assert_eq!(world.resource::<Lines>().0, 100);
    assert!(world.resource::<Messages<Output>>().len() + world.resource::<Messages<Input>>().len() < 10);
}

#[test]
fn maps_scripts_and_items_are_found_in_either_unicode_form() {
    let pages =
        "{ trigger = 'autorun', script = 'Cle\u{301}' }, { when.items = ['cle\u{301}'], sprite = 'open' }";
    let town = format!("grid = '@.....'\nevents = [{}]", event("door", 5, pages));
    let script = ":: Cl\u{e9}\n<<give cl\u{e9}>>\n:: Go\n<<teleport caf\u{e9}>>";
    let files = [("maps/town.toml", &*town), ("maps/cafe\u{301}.toml", "grid = '@'"), ("s.twee", script)];
    let atlas = crate::harness::compile(&files).unwrap();
    assert!(atlas.map("caf\u{e9}").is_some());
    let mut play = Play::new(&atlas);
    play.keys("...");
    let door = play.scene().event("door").unwrap();
    assert_eq!(play.world.get::<ActivePage>(door).map(|page| page.0), Some(1));
}

#[test]
fn tags_reach_the_game() {
    let script = ":: Ann\nHi. #mood:glad\n-> A #icon:key\n-> B";
    let mut play = Play::corridor(&event("ann", 1, "{ script = 'Ann' }"), script);
    assert_eq!(play.keys("rx>"), "Bumped Hi.{mood:glad} [A{icon:key}|B]");
}
