//! Draws the world and its messages as text.

use dialog_rpg::{
    EventRunner, Facing, Position,
    bevy_ecs::prelude::*,
    world::{Output, Player, Scene, Sprite},
};

/// The map with everyone on it, and beside it what the player carries.
pub(crate) fn scene(world: &mut World) -> String {
    let map = world.resource::<Scene>().map();
    let mut rows: Vec<Vec<char>> =
        map.rows.iter().map(|row| row.iter().map(|tile| tile.glyph).collect()).collect();
    let mut notes = vec![format!("The {}", map.name)];
    let mut draw = |at: &Position, glyph| {
        if let Some(cell) = rows.get_mut(at.y as usize).and_then(|row| row.get_mut(at.x as usize)) {
            *cell = glyph;
        }
    };
    for (at, Sprite(sprite)) in world.query::<(&Position, &Sprite)>().iter(world) {
        draw(at, sprite.chars().next().unwrap_or('?'));
    }
    for (at, facing) in world.query_filtered::<(&Position, &Facing), With<Player>>().iter(world) {
        draw(at, '@');
        notes.push(format!("You are @, facing {facing}."));
    }
    let items = world.resource::<EventRunner>().runner().state().items();
    let items: Vec<_> =
        items.map(|(item, count)| if count > 1 { format!("{item} x{count}") } else { item.into() }).collect();
    notes.extend((!items.is_empty()).then(|| format!("You carry: {}.", items.join(", "))));
    let beside = notes.iter().map(|note| format!("   {note}")).chain(std::iter::repeat(String::new()));
    rows.into_iter().zip(beside).map(|(row, note)| format!("  {}{note}\n", String::from_iter(row))).collect()
}

pub(crate) fn message(output: &Output) -> String {
    match output {
        Output::Line { name: Some(name), text, .. } => format!("{name}: {}\n", text.text),
        Output::Line { text, .. } => format!("{}\n", text.text),
        Output::Menu(answers) => {
            let numbered = answers.iter().zip(1..).map(|(answer, number)| {
                format!("  {number}. {}{}\n", answer.text, if answer.enabled { "" } else { " (you can't)" })
            });
            numbered.collect()
        }
        Output::Refused(refusal) => format!("No: {refusal}.\n"),
        Output::Error(error) => format!("error: {error}\n"),
        _ => String::new(),
    }
}
