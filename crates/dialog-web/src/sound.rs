//! Sound through the browser.

use dialog_vn::{Channel, Clip, Mixer};
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./sound.js")]
extern "C" {
    #[wasm_bindgen(js_name = playFile)]
    fn play_file(channel: &str, path: &str, bytes: Vec<u8>);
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
        play_file(name(channel), path.as_str(), bytes);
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
