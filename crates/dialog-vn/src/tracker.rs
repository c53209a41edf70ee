//! Plays XM and MOD modules, for any mixer.

use dialog_core::GamePath;
use xmrs::prelude::Module;
use xmrsplayer::xmrsplayer::XmrsPlayer;

self_cell::self_cell! {
    struct Playing {
        owner: Module,
        #[not_covariant]
        dependent: XmrsPlayer,
    }
}

/// The sound of a tracker module, as pairs of a left and a right sample from -1 to 1.
pub struct Tracker(Playing);

impl Tracker {
    /// Pairs a second.
    pub const SAMPLE_RATE: u32 = 48_000;

    /// Whether a file is named as a module.
    pub fn plays(path: &GamePath) -> bool {
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("xm") || it.eq_ignore_ascii_case("mod"))
    }

    /// `None` if the bytes are no module. One that is opened `looping` never ends, since it knows where to
    /// loop to.
    pub fn open(bytes: &[u8], looping: bool) -> Option<Self> {
        Some(Self(Playing::new(Module::load(bytes).ok()?, |module| {
            let mut player = XmrsPlayer::new(module, Self::SAMPLE_RATE, 0);
            player.set_max_loop_count(usize::from(!looping));
            player
        })))
    }
}

impl Iterator for Tracker {
    type Item = (f32, f32);

    fn next(&mut self) -> Option<(f32, f32)> {
        let (left, right) = self.0.with_dependent_mut(|_, player| player.sample(true))?;
        Some((f32::from(left) / 32768.0, f32::from(right) / 32768.0))
    }
}
