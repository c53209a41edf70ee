//! Feeds libFuzzer's input to the target that `FUZZ_TARGET` names.
#![cfg_attr(fuzzing, no_main)]

#[cfg(fuzzing)]
libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static TARGET: std::sync::LazyLock<String> = std::sync::LazyLock::new(|| std::env::var("FUZZ_TARGET").expect("FUZZ_TARGET"));
    dialog_fuzz::run(&TARGET, bytes);
});

#[cfg(not(fuzzing))]
fn main() {
    eprintln!("run this through `cargo xtask fuzz`");
}
