//! Feeds libFuzzer's input to the target that `FUZZ_TARGET` names, after seeding `corpus/<target>`.
#![no_main]

use std::sync::LazyLock;

static TARGET: LazyLock<String> =
    LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("run this through `cargo xtask fuzz`"));

libfuzzer_sys::fuzz_target!(
    init: {
        for (index, seed) in dialog_fuzz::seeds(&TARGET).iter().enumerate() {
            std::fs::write(format!("corpus/{}/seed-{index}", *TARGET), seed).expect("the corpus is writable");
        }
    },
    |bytes: &[u8]| dialog_fuzz::run(&TARGET, bytes)
);
