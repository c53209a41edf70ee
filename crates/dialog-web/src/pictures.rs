//! Pictures decoded by the browser, which does it faster than wasm can, and between frames.

use dialog_vn::PictureDecoder;
use wasm_bindgen::prelude::wasm_bindgen;

#[wasm_bindgen(raw_module = "./pictures.js")]
extern "C" {
    type Finished;
    #[wasm_bindgen(method, getter)]
    fn width(this: &Finished) -> u32;
    #[wasm_bindgen(method, getter)]
    fn rgba(this: &Finished) -> Option<Vec<u8>>;

    fn start(bytes: Vec<u8>);
    fn take() -> Option<Finished>;
}

pub(crate) struct BrowserDecoder;

impl PictureDecoder for BrowserDecoder {
    fn start(&self, bytes: Vec<u8>) {
        start(bytes);
    }

    fn take(&self) -> Option<Result<(u32, Vec<u8>), String>> {
        let finished = take()?;
        Some(
            finished
                .rgba()
                .map(|rgba| (finished.width(), rgba))
                .ok_or_else(|| "the browser cannot read it".into()),
        )
    }
}
