//! A map with 10,000 events, each with pages that read switches of their own.

use std::hint::black_box;

use anyhow::{Context, Result, ensure};
use dialog_core::{Parsed, Stored};
use dialog_rpg::{
    Conditions, EventCommand, EventRunner, Map, MapEvent, Page, Position, Step, Trigger,
    bevy_ecs::prelude::{Schedule, World},
    world::{ActivePage, Atlas, Scene, WorldSave, systems},
};

use super::Row;
use crate::measure;

const SIDE: i32 = 100;

pub fn measure() -> Result<Vec<Row>> {
    let mut rows = Vec::new();
    let mut row = |work: &str, seconds, target| {
        rows.push(Row { work: work.into(), figure: measure::time(seconds), target });
    };

    let (_, mut world, mut schedule) = town(&Page::default())?;
    row("An idle tick with 10,000 events", tick(&mut world, &mut schedule)?, "50 µs");
    let (event, mut on) = (world.resource::<Scene>().event("e7").context("an event")?, false);
    let seconds = measure::best_batched(|| {
        on = !on;
        world.resource_mut::<EventRunner>().runner_mut().set_variable("met_7", on)?;
        schedule.run(&mut world);
        ensure!(world.get(event) == Some(&ActivePage(on.into())), "the page did not turn");
        Ok(())
    })?;
    row("A tick in which a switch turns one page of those", seconds, "");

    let commands = vec![EventCommand::Wait(1e9)];
    let (_, mut world, mut schedule) =
        town(&Page { trigger: Trigger::Parallel, commands, ..Page::default() })?;
    row("An idle tick with 10,000 waiting parallel events", tick(&mut world, &mut schedule)?, "50 µs");

    let route = ["down", "up"].map(str::parse::<Step>).into_iter().collect::<Result<_, _>>()?;
    let (atlas, mut world, mut schedule) = town(&Page { route, ..Page::default() })?;
    row("A mean tick with 10,000 events on patrol", tick(&mut world, &mut schedule)?, "");
    let save = |world: &World| Ok(WorldSave::of(world).context("a world")?.to_bytes()?);
    row("Save that world", measure::best(|| save(&world))?, "");
    let bytes = save(&world)?;
    row(
        "Load that save",
        measure::best(|| Ok(atlas.restore(&mut world, &WorldSave::from_bytes(&bytes)?)?))?,
        "",
    );
    Ok(rows)
}

fn tick(world: &mut World, schedule: &mut Schedule) -> Result<f64> {
    measure::best_batched(|| {
        schedule.run(black_box(world));
        Ok(())
    })
}

/// A running world in which every event begins on this page.
fn town(first: &Page) -> Result<(Atlas, World, Schedule)> {
    let mut map = Map::new("town", SIDE as usize, SIDE as usize + 1);
    for number in 0..SIDE * SIDE {
        let name = format!("met_{number}");
        let when = Conditions { switches: vec![name.clone()], ..Conditions::default() };
        let commands = vec![EventCommand::narrate("Again?"), EventCommand::SetSwitch { name, on: false }];
        let pages = vec![first.clone(), Page { when, commands, ..Page::default() }];
        let at = Position::new(number % SIDE, number / SIDE);
        map.events.push(MapEvent { name: format!("e{number}"), at, pages, ..MapEvent::default() });
    }
    let atlas = Atlas::compile(vec![map], Parsed::default(), &dialog_rpg::declarations())?;
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    atlas.start(&mut world, "town", 0)?;
    schedule.add_systems(systems()).run(&mut world);
    Ok((atlas, world, schedule))
}
