//! How a playthrough answers where it has no plan.
//!
//! Picking at random gives every stat about the same, and leaves a hub early. Real players lean one way.

use fastrand::Rng;
use xxhash_rust::xxh3::xxh3_64_with_seed;

#[derive(Clone, Copy)]
pub(super) struct Habit {
    pub picking: Picking,
    pub luck: Luck,
    /// How often the player comes back to a menu before giving up, with no plan and with nothing new on the way. For the
    /// second half of that, the habit is dropped to look for a way to the end.
    pub patience: usize,
}

#[derive(Clone, Copy)]
pub(super) enum Picking {
    Any,
    First,
    Last,
    /// What this playthrough has picked least.
    Untried,
    /// What all playthroughs have picked least.
    Rare,
    /// Always the best liked, in an order that this number gives.
    Favourite(u64),
    /// Any, but the better liked much more often.
    Leaning(u64),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Luck {
    Fair,
    Lowest,
    Highest,
}

/// An option that can be picked.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    /// What tells it from the others, whichever of them are shown.
    pub id: i64,
    /// Its position in the menu.
    pub position: usize,
    /// How often this playthrough has picked it.
    pub picks: u32,
    /// How often all have.
    pub picks_ever: u32,
}

impl Habit {
    /// That of a player who wants to get to the end.
    pub(super) const LEAVING: Self = Self { picking: Picking::Untried, luck: Luck::Fair, patience: 200 };

    /// That of the playthrough with this number. The first few are what a writer would try by hand.
    pub(super) fn numbered(number: usize, patience: usize, random: &mut Rng) -> Self {
        let liking = random.u64(..);
        let pickings = [
            Picking::First,
            Picking::Any,
            Picking::Last,
            Picking::Untried,
            Picking::Rare,
            Picking::Favourite(liking),
            Picking::Leaning(liking),
            Picking::Favourite(liking),
            Picking::Leaning(liking),
        ];
        let luck = match random.u8(..8) {
            0 if number >= pickings.len() => Luck::Lowest,
            1 if number >= pickings.len() => Luck::Highest,
            _ => Luck::Fair,
        };
        Self { picking: pickings[number % pickings.len()], luck, patience }
    }

    /// Picks among some offers. There has to be one.
    pub(super) fn pick(self, offers: &[Offer], random: &mut Rng) -> Offer {
        let mut best = (f64::NEG_INFINITY, offers[0]);
        for &offer in offers {
            // Chance is below 1, so between counts it only breaks ties.
            let chance = random.f64();
            let score = match self.picking {
                Picking::Any => chance,
                Picking::First => -(offer.position as f64),
                Picking::Last => offer.position as f64,
                Picking::Untried => chance - f64::from(offer.picks),
                Picking::Rare => chance - f64::from(offer.picks_ever),
                Picking::Favourite(seed) => liking(seed, offer),
                Picking::Leaning(seed) => liking(seed, offer) + chance / 2.0,
            };
            if score > best.0 {
                best = (score, offer);
            }
        }
        best.1
    }

    pub(super) fn roll(self, low: i64, high: i64, random: &mut Rng) -> i64 {
        match self.luck {
            Luck::Fair => random.i64(low..=high),
            Luck::Lowest => low,
            Luck::Highest => high,
        }
    }
}

/// From 0 to 1.
fn liking(seed: u64, offer: Offer) -> f64 {
    xxh3_64_with_seed(&offer.id.to_le_bytes(), seed) as f64 / u64::MAX as f64
}
