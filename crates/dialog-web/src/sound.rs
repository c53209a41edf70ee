//! Sound through the browser, which decodes all but tracker modules itself.

use dialog_vn::{Channel, Clip, Mixer, Tracker};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    #[wasm_bindgen(js_name = playFile)]
    fn play_file(channel: &str, path: &str, bytes: Vec<u8>);
    #[wasm_bindgen(js_name = playModule)]
    fn play_module(channel: &str, path: &str, module: Option<Module>, sample_rate: u32);
    fn stop(channel: &str);
    #[wasm_bindgen(js_name = setVolume)]
    fn set_volume(channel: &str, volume: f32);
    #[wasm_bindgen(js_name = isSpeaking)]
    fn is_speaking() -> bool;
}

/// The page reports a sound that cannot be played on the browser's console, where a writer looks for it.
pub(crate) struct BrowserMixer;

impl Mixer for BrowserMixer {
    fn play(&mut self, channel: Channel, Clip { path, bytes }: Clip) {
        if Tracker::plays(&path) {
            let module = Tracker::open(&bytes, channel == Channel::Music).map(Module);
            play_module(name(channel), path.as_str(), module, Tracker::SAMPLE_RATE);
        } else {
            play_file(name(channel), path.as_str(), bytes);
        }
    }

    fn stop(&mut self, channel: Channel) {
        stop(name(channel));
    }

    fn set_volume(&mut self, channel: Channel, volume: f32) {
        set_volume(name(channel), volume);
    }

    fn is_speaking(&self) -> bool {
        is_speaking()
    }
}

fn name(channel: Channel) -> &'static str {
    match channel {
        Channel::Music => "music",
        Channel::Effects => "effects",
        Channel::Voice => "voice",
    }
}

/// A tracker module that the page pulls samples from.
#[wasm_bindgen]
struct Module(Tracker);

#[wasm_bindgen]
impl Module {
    /// Up to this many frames: all the left samples, then all the right ones.
    #[expect(unreachable_pub, reason = "only public methods reach JavaScript")]
    pub fn pull(&mut self, frames: usize) -> Vec<f32> {
        let (left, right): (Vec<_>, Vec<_>) = self.0.by_ref().take(frames).unzip();
        [left, right].concat()
    }
}
