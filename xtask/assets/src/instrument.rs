//! Additive synthesis: an instrument is a few sine partials, each dying away at its own rate.

use std::collections::BTreeMap;
use std::f32::consts::TAU;

use anyhow::{Context, Result};
use serde::Deserialize;

use crate::score::Pitch;

const VIBRATO_HERTZ: f32 = 4.8;

/// The contents of `sources/instruments.toml`.
#[derive(Deserialize)]
pub struct Instruments(BTreeMap<String, Instrument>);

impl Instruments {
    pub fn get(&self, name: &str) -> Result<&Instrument> {
        self.0.get(name).with_context(|| format!("instruments.toml has no `{name}`"))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Instrument {
    /// Seconds that a note takes to swell.
    attack: f32,
    /// Seconds that a note takes to fade once it is let go.
    pub release: f32,
    /// How far the pitch wavers, as a fraction of itself.
    #[serde(default)]
    vibrato: f32,
    partials: Vec<Partial>,
}

#[derive(Deserialize)]
struct Partial {
    /// A multiple of the note's frequency.
    ratio: f32,
    level: f32,
    /// Seconds that it takes to fall to half its level.
    half_life: f32,
}

impl Instrument {
    /// One note, held for `held` seconds and then let go, at `rate` samples a second.
    pub fn play(&self, pitch: Pitch, held: f32, rate: f32) -> Vec<f32> {
        let hertz = pitch.hertz();
        // A partial above half the rate would fold back as an unrelated tone.
        let partials: Vec<_> =
            self.partials.iter().filter(|partial| partial.ratio * hertz < rate / 2.0).collect();
        let sample = |time: f32| {
            let waver =
                self.vibrato * time.min(1.0) * (TAU * VIBRATO_HERTZ * time).sin() / (TAU * VIBRATO_HERTZ);
            let phase = TAU * hertz * (time + waver);
            let tone: f32 = partials
                .iter()
                .map(|partial| {
                    partial.level * (-time / partial.half_life).exp2() * (phase * partial.ratio).sin()
                })
                .sum();
            tone * ease(time / self.attack) * (1.0 - ease((time - held) / self.release))
        };
        (0..((held + self.release) * rate) as usize).map(|index| sample(index as f32 / rate)).collect()
    }
}

/// Rises smoothly from 0 to 1, so that no note starts or stops with a click.
fn ease(progress: f32) -> f32 {
    let x = progress.clamp(0.0, 1.0);
    x * x * (3.0 - 2.0 * x)
}

/// The size of the largest sample.
pub fn peak<'a>(samples: impl IntoIterator<Item = &'a f32>) -> f32 {
    samples.into_iter().fold(0.0, |most, sample| sample.abs().max(most))
}
