//! The Harrow Light: a terminal RPG in which each typed command is a turn of a `dialog-rpg` world.

pub mod content;
mod view;

use std::{error::Error, path::PathBuf, time::Duration};

use dialog_core::{Event, Stored, limits, printable, read_at_most, write_atomically};
use dialog_rpg::{
    EventError, EventRunner, Facing,
    bevy_ecs::prelude::*,
    world::{Atlas, Input, Output, Pace, RestoreError, Scene, WorldSave, systems},
};

/// What the player can type.
pub const HELP: &str = "\
n, s, e, w [TILES]   walk, or turn towards whatever is in the way
talk, use            talk to or use what you face
1, 2, ...            answer
wait, look           pass a turn; draw the map
save, load [NAME]    in the middle of a conversation too
help, quit
";

/// A game in progress.
pub struct Game {
    atlas: Atlas,
    world: World,
    schedule: Schedule,
    is_over: bool,
}

impl Game {
    /// A new game, before its first [`look`](Self::command).
    pub fn new(atlas: Atlas) -> Result<Self, EventError> {
        let (mut world, mut schedule) = (World::new(), Schedule::default());
        world.insert_resource(Pace { tick: Duration::from_secs(1), step: Duration::from_secs(1) });
        schedule.add_systems(systems());
        atlas.start(&mut world, "village", 0)?;
        Ok(Self { atlas, world, schedule, is_over: false })
    }

    /// Whether the story has reached its end.
    pub fn is_over(&self) -> bool {
        self.is_over
    }

    /// Carries out what the player typed, and gives what they see.
    pub fn command(&mut self, typed: &str) -> String {
        let typed = typed.trim().to_lowercase();
        let (word, rest) = typed.split_once(' ').map_or((&*typed, ""), |(word, rest)| (word, rest.trim()));
        let seen = match (word, word.parse::<usize>(), direction(word)) {
            ("help" | "?", ..) => return HELP.into(),
            ("save", ..) => {
                return self.save_file(rest).unwrap_or_else(|error| format!("Not saved: {error}.\n"));
            }
            ("load", ..) => match self.load_file(rest) {
                Ok(seen) => seen,
                Err(error) => return format!("Not loaded: {error}.\n"),
            },
            (_, Ok(number), _) if self.is_asking() => self.turn(Input::Choose(number.wrapping_sub(1))),
            _ if self.is_asking() => return "Answer with a number.\n".into(),
            ("look" | "l", ..) => self.settle(),
            ("wait" | "z", ..) => self.turn(None),
            ("talk" | "t" | "use" | "u", ..) => match self.turn(Input::Interact) {
                seen if seen.is_empty() => "There is nothing there.\n".into(),
                seen => seen,
            },
            (_, _, Some(facing)) if rest.is_empty() => self.walk(facing, 1),
            (_, _, Some(facing)) if let Ok(tiles) = rest.parse() => self.walk(facing, tiles),
            _ => return format!("`{}` is not a command. Type `help`.\n", printable(&typed)),
        };
        match (self.is_over, self.is_asking()) {
            (true, _) => seen + "\nTHE END\n",
            (_, true) => seen,
            _ => seen + &view::scene(&mut self.world),
        }
    }

    /// The whole world as it is now.
    pub fn save(&self) -> WorldSave {
        WorldSave::of(&self.world).unwrap_or_default()
    }

    /// Goes on from a save, and gives what the player sees there.
    pub fn load(&mut self, save: &WorldSave) -> Result<String, RestoreError> {
        self.atlas.restore(&mut self.world, save)?;
        Ok(self.settle())
    }

    fn is_asking(&self) -> bool {
        matches!(self.world.resource::<EventRunner>().runner().current(), Some(Event::Menu(_)))
    }

    /// Walks until something happens.
    fn walk(&mut self, facing: Facing, tiles: u8) -> String {
        (0..tiles).map(|_| self.turn(Input::Walk(facing))).find(|seen| !seen.is_empty()).unwrap_or_default()
    }

    fn turn(&mut self, input: impl Into<Option<Input>>) -> String {
        self.world.write_message_batch(input.into());
        self.schedule.run(&mut self.world);
        self.settle()
    }

    /// Reads on through lines and waits, until the player has something to decide.
    fn settle(&mut self) -> String {
        let mut seen = String::new();
        loop {
            for output in self.world.resource_mut::<Messages<Output>>().drain() {
                seen += &view::message(&output);
                self.is_over |= matches!(output, Output::Command { name, .. } if name == "the_end");
            }
            if self.is_asking() || !self.world.resource::<Scene>().is_player_held() {
                return seen;
            }
            self.world.write_message(Input::Advance);
            self.schedule.run(&mut self.world);
        }
    }

    fn save_file(&self, name: &str) -> Result<String, Box<dyn Error>> {
        let path = save_path(name)?;
        write_atomically(&path, &self.save().to_bytes()?)?;
        Ok(format!("Saved to {}.\n", path.display()))
    }

    fn load_file(&mut self, name: &str) -> Result<String, Box<dyn Error>> {
        let path = save_path(name)?;
        let bytes = read_at_most(&path, limits::FILE_BYTES + 1)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        Ok(format!("Loaded {}.\n{}", path.display(), self.load(&WorldSave::from_bytes(&bytes)?)?))
    }
}

fn direction(word: &str) -> Option<Facing> {
    let initials = [("n", Facing::Up), ("s", Facing::Down), ("e", Facing::Right), ("w", Facing::Left)];
    initials.into_iter().find(|&(initial, _)| initial == word).map(|(_, facing)| facing).or(word.parse().ok())
}

fn save_path(name: &str) -> Result<PathBuf, &'static str> {
    if !name.chars().all(|c| c.is_alphanumeric() || matches!(c, '-' | '_')) {
        return Err("a save's name is one word");
    }
    Ok(format!("{}.sav", if name.is_empty() { "harrow" } else { name }).into())
}

// A published crate cannot see `docs/`, so the examples of these pages are run from here.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/dialog-trees.md")]
struct DialogTrees;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/map-events.md")]
struct MapEvents;
