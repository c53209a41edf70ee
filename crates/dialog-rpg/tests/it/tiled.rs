//! Maps made in Tiled.

use dialog_core::{Diagnostics, GamePath, MemoryFiles};
use dialog_rpg::{Facing, Map, Position, Step, Trigger, read_maps};

const TILESET: &str = r#"<tileset name="t" tilewidth="16" tileheight="16" tilecount="3" columns="0">
 <tile id="0"><properties><property name="solid" type="bool" value="true"/></properties></tile>
 <tile id="1"/>
 <tile id="2"><properties><property name="script" value="Chest"/></properties></tile>
</tileset>"#;

const MAP: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16">
 <tileset firstgid="1" source="../tiles/t.tsx"/>
 <layer width="3" height="2"><data encoding="csv">1,2,2,2,2,2</data></layer>
 <group offsetx="16">
  <layer width="3" height="2">
   <properties><property name="solid" type="bool" value="true"/></properties>
   <data encoding="csv">0,0,2,0,0,0</data>
  </layer>
  <objectgroup>
   <object id="1" name="Entry" x="3" y="5"><point/></object>
   <object id="2" gid="3" x="0" y="32" width="16" height="16"/>
   <object id="3" name="ann" x="15" y="15.5" width="16" height="16"><properties>
    <property name="facing" value="Left"/>
    <property name="hp" type="int" value="3"/>
    <property name="page10.trigger" value="Touch"/>
    <property name="page2.when.variables" value="coins >= 3, days>=1"/>
    <property name="route" value="up, face_player"/>
   </properties></object>
   <object id="4" name="a note to self" x="0" y="0"/>
  </objectgroup>
 </group>
</map>"#;

fn read(map: &str) -> Result<Map, Diagnostics> {
    let files = [
        ("maps/town.tmx", map),
        ("tiles/t.tsx", TILESET),
        ("maps/loop.tx", r#"<template><object template="loop.tx"/></template>"#),
    ]
    .map(|(path, text)| (GamePath::new(path).unwrap(), text));
    read_maps(&MemoryFiles::from_iter(files)).map(|mut maps| maps.remove(0))
}

#[test]
fn walls_the_entry_and_events_are_read() {
    let map = read(MAP).unwrap();
    let rows: Vec<String> = map.rows.iter().map(|row| row.iter().map(|tile| tile.glyph).collect()).collect();
    assert_eq!((rows.join("/"), map.entry), ("#.#/...".into(), Some(Position::new(1, 0))));
    let [chest, ann] = &map.events[..] else { panic!("{:?}", map.events) };
    assert_eq!(
        (&*chest.name, chest.at, chest.pages[0].script.as_deref()),
        ("object2", Position::new(1, 1), Some("Chest"))
    );
    assert_eq!((ann.at, ann.facing), (Position::new(2, 1), Facing::Left));
    assert_eq!(ann.pages[0].route, [Step::Walk(Facing::Up), Step::FacePlayer]);
    assert_eq!(ann.pages[1].when.variables, [("coins".into(), 3.0), ("days".into(), 1.0)].into());
    assert_eq!(ann.pages[2].trigger, Trigger::Touch);
}

#[test]
fn what_cannot_be_played_is_named() {
    for (from, to, expected) in [
        (
            "\"route\"",
            "\"scrpit\"",
            "in the object `ann`: there is no property `scrpit`; did you mean `script`?",
        ),
        ("page10.trigger", "page10.colour", "a page has no `colour`"),
        ("Touch", "Poke", "`Poke` is not a trigger"),
        (">= 3", "= 3", "`coins = 3` is not of the form"),
        ("orthogonal", "isometric", "only orthogonal"),
        ("\"orthogonal\"", "\"orthogonal\" infinite=\"1\"", "infinite"),
        ("width=\"3\" height=\"2\" tile", "width=\"99999\" height=\"99999\" tile", "99999 by 99999"),
        ("1,2,2,2,2,2", "1,2", "damaged"),
        ("../tiles", "../../tiles", "outside the game's folder"),
        ("t.tsx", "u.tsx", "u.tsx"),
        ("id=\"4\"", "template=\"loop.tx\"", "refers to itself"),
        ("<property name=\"route", "<property\u{a0}name=\"route", "line 17 has a no-break space"),
    ] {
        let errors = read(&MAP.replace(from, to)).unwrap_err().to_string();
        assert!(errors.starts_with("maps/town.tmx") && errors.contains(expected), "{errors}");
    }
}

#[test]
fn a_solid_rectangle_is_a_wall_and_a_tileset_says_how_its_objects_are_placed() {
    let wall = r#"<object x="-99" y="15" width="100" height="20"><properties><property name="solid" value="true"/></properties></object>"#;
    let aligned = TILESET.replace("name=\"t\"", r#"name="t" firstgid="1" objectalignment="topright""#);
    let map = MAP.replace("</objectgroup>", &format!("{wall}</objectgroup>"));
    let map = read(&map.replace(r#"<tileset firstgid="1" source="../tiles/t.tsx"/>"#, &aligned)).unwrap();
    assert_eq!(map.rows[1].iter().map(|tile| tile.glyph).collect::<String>(), "#..");
    assert_eq!(map.events[0].at, Position::new(0, 2));
}
