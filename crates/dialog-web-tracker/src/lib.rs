//! XM and MOD for the web player. Few games have any, so the page downloads this only when one is played.
#![cfg(target_arch = "wasm32")]

use dialog_vn::Tracker;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

/// A tracker module that the page pulls samples from.
#[wasm_bindgen]
pub struct Module(Tracker);

#[wasm_bindgen]
impl Module {
    /// Reads a module's file.
    #[wasm_bindgen(constructor)]
    pub fn new(bytes: &[u8], looping: bool) -> Result<Self, JsError> {
        let tracker = Tracker::open(bytes, looping);
        tracker.map(Self).ok_or_else(|| JsError::new("it is damaged, or is not an XM or MOD module"))
    }

    /// Frames a second.
    pub fn rate(&self) -> u32 {
        Tracker::SAMPLE_RATE
    }

    /// Up to this many frames: all the left samples, then all the right ones.
    pub fn pull(&mut self, frames: usize) -> Vec<f32> {
        let (left, right): (Vec<_>, Vec<_>) = self.0.by_ref().take(frames).unzip();
        [left, right].concat()
    }
}
